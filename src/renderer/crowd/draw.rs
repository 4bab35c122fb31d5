//! A crowd's draw calls.

use super::Crowd;
use super::blended::Run;
use super::passes::Plan;
use super::resident::Resident;
use crate::renderer::mesh::GpuMesh;
use crate::renderer::meter::span;
use crate::renderer::painter::{Draw, HostPass, Painter};
use crate::renderer::pipeline::Sides;
use crate::renderer::sdl::{Buffer, RenderPass};
use crate::renderer::{Pipeline, RenderError};

impl Crowd {
    pub(super) fn paint(
        &self,
        host: HostPass,
        index: usize,
        pipeline: &Pipeline,
    ) -> Result<(), RenderError> {
        span!("Crowd::draw");
        let views = self
            .views
            .as_ref()
            .ok_or(RenderError::OutOfOrder { first: "prepare", then: "draw" })?;
        let Some(Some(view)) = views.get(index) else {
            return Err(RenderError::NoSuchView { index, count: views.iter().flatten().count() });
        };
        let mut painter = Painter::begin(
            host,
            (&self.gpu, &self.library.storage.samplers, &self.look),
            view,
            pipeline,
        )?;
        let Some(plan) = &self.plan else { return Ok(()) };
        if painter.is_blending() {
            self.bind_characters(host.pass, self.blended_lists.buffer());
            self.paint_blended(&mut painter, plan, index)
        } else {
            self.bind_characters(host.pass, self.passes.lists.buffer());
            self.paint_opaque(&mut painter, plan, index as u32)
        }
    }

    /// One indirect draw for each level and material of each rig in use.
    fn paint_opaque<'a>(
        &'a self,
        painter: &mut Painter<'a>,
        plan: &Plan,
        view: u32,
    ) -> Result<(), RenderError> {
        let sides = (view * plan.sides()..).zip([Sides::Front, Sides::Back]);
        for (side, outside) in sides.take(plan.sides() as usize) {
            let all = self.directory.opaque_draws.iter();
            for opaque in all.filter(|draw| draw.level == 0 || plan.level_error > 0.0) {
                let (resident, mesh, material) = self.directory.parts_of(opaque);
                let list = side * plan.levels + opaque.list;
                let draw = draw_of(plan, resident, opaque.level, 2 * list);
                let command = Plan::command_offset(side * plan.batches + opaque.command);
                let pass = painter.set_up(mesh, material, outside, &draw)?;
                pass.draw_indirect(self.passes.commands.buffer(), command);
            }
        }
        Ok(())
    }

    fn paint_blended<'a>(
        &'a self,
        painter: &mut Painter<'a>,
        plan: &Plan,
        view: usize,
    ) -> Result<(), RenderError> {
        for run in self.blended.runs.iter().filter(|run| run.view == view) {
            let outside = if run.key.mirrored { Sides::Back } else { Sides::Front };
            for (resident, mesh) in self.meshes_of(run) {
                let draw = draw_of(plan, resident, run.key.level, run.range);
                let pass =
                    painter.set_up(mesh, &resident.materials[mesh.material], outside, &draw)?;
                pass.draw(
                    mesh.first_index(),
                    mesh.index_count * run.count.min(mesh.copies),
                    run.count.div_ceil(mesh.copies),
                );
            }
        }
        Ok(())
    }

    /// What the blended phase draws of a run's characters.
    pub(super) fn meshes_of(&self, run: &Run) -> impl Iterator<Item = (&Resident, &GpuMesh)> {
        let (resident, key) = (self.directory.resident(run.key.rig), run.key);
        (resident.levels[key.level].iter())
            .filter(move |mesh| key.ghost || resident.materials[mesh.material].is_blended())
            .map(move |mesh| (resident, mesh))
    }

    fn bind_characters(&self, pass: RenderPass, lists: &Buffer) {
        pass.storage(0, [self.poses.buffer(), self.passes.instances.buffer(), lists]);
    }

    /// In a crowd of one character and one view: binds it, and returns its meshes at full detail.
    pub(in crate::renderer) fn all_meshes(&self, pass: RenderPass) -> Vec<(&GpuMesh, Draw)> {
        let Some((plan, used)) = self.plan.as_ref().zip(self.directory.rigs.first()) else {
            return Vec::new();
        };
        self.bind_characters(pass, self.passes.lists.buffer());
        let draw = draw_of(plan, &used.resident, 0, 2 * (plan.sides() - 1) * plan.levels);
        used.resident.levels[0].iter().map(|mesh| (mesh, draw)).collect()
    }
}

fn draw_of(plan: &Plan, resident: &Resident, level: usize, range: u32) -> Draw {
    Draw {
        first: range,
        level: level as u32,
        weights_row: 3 * resident.record.joints,
        previous: plan.states - plan.characters,
        ..Draw::default()
    }
}
