//! The draw calls of a [`SkinnedRenderer`](super::SkinnedRenderer).

use std::ops::Range;

use super::SkinnedRenderer;
use super::installed::Installed;
use super::staging::Staging;
use crate::animation::View;
use crate::renderer::RenderError;
use crate::renderer::materials::GpuMaterial;
use crate::renderer::mesh::GpuMesh;
use crate::renderer::painter::{Draw, Painter};
use crate::renderer::sdl::RenderPass;
use crate::renderer::shaders::constants::GHOST;
use crate::renderer::variant::Sides;

impl SkinnedRenderer {
    /// In a frame of one character: binds it, and returns its meshes.
    pub(in crate::renderer) fn all_meshes(
        &self,
        pass: RenderPass,
    ) -> Result<Vec<(&GpuMesh, Draw)>, RenderError> {
        let live = self.live()?;
        let Some((rig, (page, ..))) = live.rig.as_ref().zip(live.frame.spans().next()) else {
            return Ok(Vec::new());
        };
        live.frame.bind(page, pass);
        let (weights_row, last_row) = (3 * rig.joints as u32, page.last_row());
        Ok((0..)
            .zip(&rig.meshes)
            .map(|(mesh, own)| (own, Draw { mesh, weights_row, last_row, ..Draw::default() }))
            .collect())
    }
}

pub(super) struct Drawing<'a> {
    pub rig: &'a Installed,
    pub frame: &'a Staging,
    pub view: &'a View,
    pub painter: Painter<'a>,
}

impl<'a> Drawing<'a> {
    fn sees(&self, instance: usize) -> bool {
        self.frame.views.get(instance).unwrap_or(&u16::MAX) & self.view.mask != 0
    }

    /// One instanced draw for each mesh, unless view masks break the instances into runs.
    pub fn opaque(&mut self) -> Result<(), RenderError> {
        let mut drawn = 0;
        for (_, first, count) in self.frame.spans() {
            let (mut next, end) = (first, first + count);
            while let Some(start) = (next..end).find(|&instance| self.sees(instance)) {
                let all_seen = self.frame.views.is_empty();
                next = if all_seen {
                    end
                } else {
                    (start..end).find(|&i| !self.sees(i)).unwrap_or(end)
                };
                self.run(start..next, GHOST, Painter::solid_part)?;
                drawn += next - start;
            }
        }
        self.painter.meter.count(|stats| {
            stats.drawn += drawn;
            stats.culled += self.frame.hidden + self.frame.instances.len() - drawn;
        });
        Ok(())
    }

    /// Characters one by one, from the back.
    pub fn blended(&mut self, order: &mut Vec<(f32, usize)>) -> Result<(), RenderError> {
        let all_blend = self.rig.materials.iter().any(GpuMaterial::is_blended);
        order.clear();
        for (index, instance) in self.frame.instances.iter().enumerate() {
            if (all_blend || instance.is_ghost()) && self.sees(index) {
                order.push((self.view.distance_to(instance.position()), index));
            }
        }
        order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        order.iter().try_for_each(|&(_, index)| {
            let ghost = self.frame.instances[index].is_ghost();
            self.run(index..index + 1, 0, |_, material| {
                (ghost || material.is_blended()).then_some(material)
            })
        })
    }

    /// Draws instances that share a page.
    fn run(
        &mut self,
        instances: Range<usize>,
        skipped: u32,
        wanted: impl Fn(&Painter<'a>, &'a GpuMaterial) -> Option<&'a GpuMaterial>,
    ) -> Result<(), RenderError> {
        let Self { rig, frame, .. } = *self;
        let (page, first, count) =
            frame.spans().nth(instances.start / frame.per_page).expect("staged");
        let outside = if frame.any_mirrored { Sides::Both } else { Sides::Front };
        for own in &rig.draws {
            let (mesh, material) = (&rig.meshes[own.mesh as usize], &rig.materials[own.material]);
            if let Some(material) = wanted(&self.painter, material)
                && frame.in_use.is_none_or(|used| used.may_meet(own.condition))
            {
                let draw = Draw {
                    first: (instances.start - first) as u32,
                    mesh: own.mesh,
                    weights_row: 3 * rig.joints as u32,
                    previous: if frame.previous.is_empty() { 0 } else { count as u32 },
                    skipped,
                    last_row: page.last_row(),
                    ..Draw::default()
                };
                let draw = match frame.in_use {
                    Some(_) => draw.only_for(own.condition).colored(own.color),
                    None => draw,
                };
                let pass = self.painter.set_up(mesh, material, outside, &draw)?;
                frame.bind(page, pass);
                pass.draw(
                    [mesh.first_index(), mesh.base_vertex],
                    mesh.index_count,
                    instances.len() as u32,
                );
                let triangles = u64::from(mesh.index_count / 3) * instances.len() as u64;
                self.painter.meter.count(|stats| stats.triangles += triangles);
            }
        }
        Ok(())
    }
}
