//! Cascaded shadow maps, drawn and filtered.

use throng::View;
use throng::glam::{IVec2, Mat4, UVec2, Vec2, Vec3, Vec4};

use super::instance::Instance;
use super::raster::rasterize;
use super::surface::base_color;
use super::texture::bilinear;
use crate::doctor::renderer::NORMAL_OFFSET;

pub struct Shadows(Vec<Cascade>);

struct Cascade {
    to_clip: Mat4,
    size: IVec2,
    normal_offset: f32,
    depths: Vec<f32>,
}

impl Shadows {
    /// With each texel's sample moved by `shift`.
    pub fn new(instances: &[Instance], views: &[View], shift: Vec2) -> Self {
        let fineness = |view: &View| view.view_projection().row(0).truncate().length();
        let draw = |view: &View| {
            let size = UVec2::from(view.size()).as_ivec2();
            let mut depths = vec![1.0_f32; size.element_product() as usize];
            for instance in instances.iter().filter(|instance| !instance.is_blended()) {
                rasterize(instance, view, shift + 0.5, |fragment| {
                    if base_color(instance, &fragment).is_some() {
                        depths[fragment.pixel] = depths[fragment.pixel].min(fragment.depth);
                    }
                });
            }
            let normal_offset = NORMAL_OFFSET * fineness(&views[0]) / fineness(view);
            Cascade { to_clip: view.view_projection(), size, normal_offset, depths }
        };
        Self(views.iter().map(draw).collect())
    }

    /// The share of the sun's light that arrives, by the first cascade that holds the point.
    pub fn sunlight(&self, position: Vec3, normal: Vec3) -> f32 {
        self.0.iter().find_map(|cascade| cascade.sunlight(position, normal)).unwrap_or(1.0)
    }
}

impl Cascade {
    fn sunlight(&self, position: Vec3, normal: Vec3) -> Option<f32> {
        let clip = self.to_clip.project_point3(position + normal * self.normal_offset);
        let at = Vec3::new(0.5 + clip.x / 2.0, 0.5 - clip.y / 2.0, clip.z);
        if at != at.clamp(Vec3::ZERO, Vec3::ONE) {
            return None;
        }
        let size = self.size.as_vec2();
        let center = (at.truncate() * size).clamp(Vec2::ONE, size - 1.0);
        let is_lit = |texel: IVec2| {
            let texel = texel.clamp(IVec2::ZERO, self.size - 1);
            Vec4::splat(f32::from(at.z <= self.depths[(texel.y * self.size.x + texel.x) as usize]))
        };
        let taps = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]].map(Vec2::from);
        Some(taps.iter().map(|&tap| bilinear(center + tap, is_lit).x).sum::<f32>() / 4.0)
    }
}
