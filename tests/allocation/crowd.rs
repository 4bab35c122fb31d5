//! The CPU's share of a GPU-posed frame.

use throng::glam::Mat4;
use throng::*;

use crate::{counted, varied_world};

pub fn prepare_and_draw_allocate_nothing(rigs: &Rigs, id: RigId) {
    let (mut world, mut frame) = (varied_world(&rigs[id], id), Frame::new());
    let mut gpu = Headless::new().unwrap();
    let mut target = Offscreen::new(gpu.device(), [16, 16], Targets::default()).unwrap();
    let mut crowd = Crowd::new(gpu.device(), CrowdOptions::default()).unwrap();
    let lit = crowd.pipeline(PipelineDesc::opaque(Targets::default())).unwrap();
    let far_away = Mat4::from_scale([0.01; 3].into());
    let view = View::new(far_away, Mat4::IDENTITY, target.size());

    let mut allocations = [0; 8];
    for count in &mut allocations {
        let commands = gpu.begin().unwrap();
        *count += counted(|| ecs::animate(&mut world, rigs, 0.5, &mut frame));
        *count += counted(|| crowd.prepare(&commands, rigs, &frame, &[view]).unwrap());
        let drawn = target.pass(&commands, |pass| {
            Ok::<_, RenderError>(counted(|| crowd.draw(pass, &commands, 0, &lit).unwrap()))
        });
        *count += drawn.unwrap();
        gpu.submit(commands).unwrap();
    }
    assert_eq!(allocations[4..], [0; 4], "in the last of {allocations:?}");
}
