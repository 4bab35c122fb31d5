//! Safe calls in a wrong order, or across devices.

use throng::glam::Vec3;
use throng::sdl3::gpu::TextureFormat;
use throng::*;

use crate::studio::*;

#[test]
fn a_draw_after_a_cancelled_prepare_draws_nothing() {
    let mut studio = Studio::new();
    let one = studio.add(plain_card());
    let frame = Frame::from_iter([one, one.with_position(Vec3::X).with_ghost(true)]);
    let phases = [PipelineDesc::opaque, PipelineDesc::blended].map(|it| studio.pipeline(it(hdr())));
    let mut target = studio.target(&front(), hdr());
    for cancels in [true, false, false, true, true, true, false] {
        let mut prepared = studio.prepare(Poses::Gpu, &frame, &[front()]);
        if cancels {
            prepared.cancel()
        } else {
            prepared.submit().unwrap()
        }
        let commands = studio.gpu.begin().unwrap();
        let draw = |pass: &_| {
            phases.iter().try_for_each(|phase| studio.crowd.draw(pass, &commands, 0, phase))
        };
        target.pass(&commands, draw).unwrap();
        commands.submit().unwrap();
        assert_eq!(Shot::of(&target).covered(), if cancels { 0 } else { 512 });
    }
}

/// What it then draws is whatever its buffers held.
#[test]
fn a_skinned_renderer_outlives_a_draw_after_its_first_upload_is_cancelled() {
    let mut studio = Studio::new();
    let frame = Frame::from_iter([studio.add(plain_card())]);
    let lit = studio.pipeline(PipelineDesc::opaque(hdr()));
    let mut target = studio.target(&front(), hdr());
    studio.prepare(Poses::Cpu, &frame, &[front()]).cancel();
    let commands = studio.gpu.begin().unwrap();
    let draw = |pass: &_| studio.draw(Poses::Cpu, (pass, &commands), &[front()], 0, &lit);
    target.pass(&commands, draw).unwrap();
    commands.submit().unwrap();

    let moved = Frame::from_iter([frame.characters()[0].with_position(Vec3::X)]);
    assert_eq!(studio.shoot(Poses::Cpu, &moved, front()).covered(), 256);
}

fn depth() -> Targets {
    Targets::depth_only(TextureFormat::D32Float)
}

fn try_draw(studio: &mut Studio, poses: Poses) -> Result<(), RenderError> {
    let frame = Frame::from_iter([studio.add(plain_card())]);
    let lit = studio.pipeline(PipelineDesc::opaque(hdr()));
    let mut target = studio.target(&front(), hdr());
    let commands = studio.prepare(poses, &frame, &[front()]);
    let drew =
        target.pass(&commands, |pass| studio.draw(poses, (pass, &commands), &[front()], 0, &lit));
    commands.submit().unwrap();
    drew
}

#[test]
fn a_shadow_map_and_occluders_from_a_device_that_is_gone_are_refused() {
    let lost = Studio::new();
    let target = lost.target(&front(), depth());
    let map = ShadowMap::new(target.depth().unwrap(), &front());
    let occluders = Occluders::new(target.depth().unwrap(), &depth()).unwrap();
    drop((target, lost));

    let mut studio = Studio::new();
    studio.look.shadow_map = Some(map);
    for poses in BOTH {
        assert!(matches!(try_draw(&mut studio, poses), Err(RenderError::OtherDevice)));
    }
    let (frame, views) = (Frame::from_iter([studio.add(plain_card())]), [front()]);
    let prepare = Prepare::new(&views).frame(&frame).occluders(0, &occluders);
    let mut commands = studio.gpu.begin().unwrap();
    let prepared = studio.crowd.prepare_with(&commands, &studio.rigs, prepare);
    assert!(matches!(prepared, Err(RenderError::OtherDevice)));
    commands.cancel();
}

#[test]
fn a_hosts_texture_belongs_to_the_first_device_that_draws_with_it() {
    let (mut first, mut second) = (Studio::new(), Studio::new());
    let mut target = first.target(&front(), depth());
    let commands = first.gpu.begin().unwrap();
    target.pass(&commands, |_| Ok::<_, RenderError>(())).unwrap();
    commands.submit().unwrap();
    let texture = target.depth().unwrap().clone();
    drop(target);

    first.look.shadow_map = Some(ShadowMap::new(&texture, &front()));
    second.look.shadow_map = Some(ShadowMap::new(&texture, &front()));
    try_draw(&mut first, Poses::Gpu).unwrap();
    assert!(matches!(try_draw(&mut second, Poses::Gpu), Err(RenderError::OtherDevice)));
}

#[test]
fn devices_may_be_dropped_before_their_crowds_on_many_threads() {
    let churn = || {
        for _ in 0..3 {
            let gpu = Headless::new().unwrap();
            let crowd = Crowd::new(gpu.device(), CrowdOptions::default()).unwrap();
            drop(gpu);
            crowd.pipeline(PipelineDesc::opaque(hdr())).unwrap();
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(churn)));
}
