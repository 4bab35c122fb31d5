//! A crowd's draw calls.

use super::Crowd;
use super::blended::Run;
use super::geometry::Batch;
use super::passes::Plan;
use super::resident::Resident;
use crate::renderer::meter::span;
use crate::renderer::painter::{Draw, HostPass, Painter};
use crate::renderer::pipeline::Sides;
use crate::renderer::sdl::{Buffer, RenderPass};
use crate::renderer::vertices::GpuMesh;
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
        let mut painter =
            Painter::begin(host, (&self.gpu, &self.library.workshop, &self.look), view, pipeline)?;
        match &self.plan {
            Some(plan) if painter.is_blending() => self.paint_blended(&mut painter, plan, index)?,
            Some(plan) => self.paint_opaque(&mut painter, plan, index as u32)?,
            None => {}
        }
        Ok(())
    }

    /// One indirect draw for each rig, level and material. Fine levels are near, so going first they
    /// hide the most.
    fn paint_opaque(
        &self,
        painter: &mut Painter,
        plan: &Plan,
        view: u32,
    ) -> Result<(), RenderError> {
        for (side, outside) in
            (view * plan.sides()..).zip([Sides::Front, Sides::Back]).take(plan.sides() as usize)
        {
            let mut commands = side * plan.batches..;
            for resident in self.library.residents() {
                let levels = (0..).zip(&resident.levels);
                let batches = levels
                    .flat_map(|(level, batches)| batches.iter().map(move |batch| (level, batch)));
                for ((level, batch), command) in batches.zip(&mut commands) {
                    let material = &resident.materials[batch.mesh.material];
                    if material.is_blended() || (level > 0 && plan.level_error <= 0.0) {
                        continue;
                    }
                    let list = side * plan.levels + resident.record.first_level + level;
                    let draw = draw_of(plan, resident, batch, level, 2 * list);
                    let pass = painter.set_up(&batch.mesh, material, outside, &draw)?;
                    self.bind_characters(pass, self.passes.lists.buffer());
                    pass.draw_indirect(
                        self.passes.commands.buffer(),
                        Plan::command_offset(command),
                    );
                }
            }
        }
        Ok(())
    }

    fn paint_blended(
        &self,
        painter: &mut Painter,
        plan: &Plan,
        view: usize,
    ) -> Result<(), RenderError> {
        for run in self.blended.runs.iter().filter(|run| run.view == view) {
            let outside = if run.kind.mirrored { Sides::Back } else { Sides::Front };
            for (resident, batch) in self.batches_of(run) {
                let draw = draw_of(plan, resident, batch, run.kind.level as u32, run.range);
                let pass = painter.set_up(
                    &batch.mesh,
                    &resident.materials[batch.mesh.material],
                    outside,
                    &draw,
                )?;
                self.bind_characters(pass, self.blended_lists.buffer());
                pass.draw(
                    batch.index_count * run.count.min(batch.copies),
                    run.count.div_ceil(batch.copies),
                );
            }
        }
        Ok(())
    }

    /// What the blended phase draws of a run's characters.
    pub(super) fn batches_of(&self, run: &Run) -> impl Iterator<Item = (&Resident, &Batch)> {
        let (resident, kind) = (self.library.get(run.kind.rig).expect("prepared"), run.kind);
        (resident.levels[kind.level].iter())
            .filter(move |batch| kind.ghost || resident.materials[batch.mesh.material].is_blended())
            .map(move |batch| (resident, batch))
    }

    fn bind_characters(&self, pass: RenderPass, lists: &Buffer) {
        pass.storage(0, [&self.library.poses.buffer, self.passes.instances.buffer(), lists]);
    }

    /// In a crowd of one character and one view: binds it, and returns its meshes at full detail.
    pub(in crate::renderer) fn all_meshes(&self, pass: RenderPass) -> Vec<(&GpuMesh, Draw)> {
        let Some((plan, resident)) = self.plan.as_ref().zip(self.library.residents().next()) else {
            return Vec::new();
        };
        self.bind_characters(pass, self.passes.lists.buffer());
        let list = (plan.sides() - 1) * plan.levels;
        resident.levels[0]
            .iter()
            .map(|batch| (&batch.mesh, draw_of(plan, resident, batch, 0, 2 * list)))
            .collect()
    }
}

fn draw_of(plan: &Plan, resident: &Resident, batch: &Batch, level: u32, range: u32) -> Draw {
    Draw {
        first: range,
        copies: batch.copies,
        level,
        weights_row: 3 * resident.record.joints,
        previous: plan.states - plan.characters,
        ..Draw::default()
    }
}
