//! Levels of detail must get coarser with distance, and keep a crowd's area and colour.

use anyhow::Result;
use throng::glam::camera::rh::{proj::directx::orthographic, view::look_at_mat4};
use throng::glam::{Vec3, Vec4};
use throng::*;

use crate::args::Poses;
use crate::doctor::compare::panels;
use crate::doctor::context::Context;
use crate::doctor::fixtures::{SIZE, grid};
use crate::doctor::reference;
use crate::doctor::renderer::Setup;

/// The manual promises a tenth. The rest is for where the samples happen to fall.
const TOLERANCE: f32 = 0.15;

pub fn levels(context: &mut Context) -> Result<()> {
    let mut rigs = Rigs::new();
    let rig = rigs.add(Rig::mannequin());
    let triangles = rigs[rig].level_triangle_counts();
    let mut triangles_before = f32::INFINITY;
    for (pixels_per_metre, side) in [(40_u8, 3), (10, 10), (2, 24)] {
        let case = &format!("{pixels_per_metre} pixels a metre");
        let [x, y] = SIZE.map(|pixels| pixels as f32 / f32::from(pixels_per_metre) / 2.0);
        let eye = look_at_mat4(Vec3::new(20.0, 60.0, 80.0), Vec3::Y, Vec3::Y);
        let view = View::new(eye, orthographic(-x, x, -y, y, 0.0, 200.0), SIZE);
        let setup = Setup { options: CrowdOptions::default(), ..Setup::new(view) };
        let frame = grid(&rigs, rig, side, 1.87);
        let mut crowd = context.renderer(Poses::Gpu, &setup)?;
        let drawn = crowd.submit(&context.gpu, &rigs, (&frame).into(), None)?.read()?.to_linear();
        let full = reference::pixels(&rigs, &frame, &setup)?;
        context.keep_picture(case, || panels(SIZE, &[&drawn, &full]));

        let shares = drawn.iter().sum::<Vec4>() / full.iter().sum::<Vec4>();
        if !shares.abs_diff_eq(Vec4::ONE, TOLERANCE) {
            let what = format!("its red, green, blue and area are {shares:.2} of the full rig's");
            context.fault(case, what);
        }
        let counts = crowd.counts()?.views[0];
        let due: usize = counts.levels().iter().zip(&triangles).map(|(a, b)| a * b).sum();
        if counts.triangles != due as u64 {
            let (found, levels) = (counts.triangles, counts.levels());
            context.fault(case, format_args!("{found} triangles, where {levels:?} make {due}"));
        }
        let each = counts.triangles as f32 / counts.drawn as f32;
        if each >= triangles_before {
            context.fault(case, format_args!("{each} triangles each, no fewer than from nearer"));
        }
        triangles_before = each;
    }
    Ok(())
}
