//! A crowd's draw calls.

use super::passes::Passes;
use super::plan::Plan;
use super::resident::Drawable;
use super::{Crowd, Prepared};
use crate::animation::View;
use crate::renderer::mesh::GpuMesh;
use crate::renderer::meter::span;
use crate::renderer::painter::{Draw, HostPass, Painter};
use crate::renderer::sdl::{Buffer, RenderPass};
use crate::renderer::variant::Sides;
use crate::renderer::{Phase, Pipeline, PipelineDesc, RenderError};

impl Crowd {
    pub(super) fn paint(
        &self,
        host: HostPass,
        index: usize,
        pipeline: &Pipeline,
    ) -> Result<(), RenderError> {
        span!("Crowd::draw");
        let Prepared { views, has_occluders, plan } = (self.prepared.as_ref())
            .ok_or(RenderError::OutOfOrder { first: "prepare", then: "draw" })?;
        let Some(Some(view)) = views.get(index) else {
            return Err(RenderError::NoSuchView { index, count: views.iter().flatten().count() });
        };
        check_culling(view, has_occluders[index], &pipeline.desc)?;
        let mut painter = Painter::begin(
            host,
            (&self.gpu, &self.library.storage.samplers, &self.look),
            view,
            pipeline,
        )?;
        let Some(plan) = plan else { return Ok(()) };
        if painter.is_blending() {
            self.bind_characters(host.pass, self.blended_lists.buffer());
            self.paint_blended(&mut painter, plan, index)
        } else {
            self.bind_characters(host.pass, self.passes.lists.buffer());
            self.paint_opaque(&mut painter, plan, index as u32)
        }
    }

    /// One indirect draw for each level, material and part of each rig in use.
    fn paint_opaque<'a>(
        &'a self,
        painter: &mut Painter<'a>,
        plan: &Plan,
        view: u32,
    ) -> Result<(), RenderError> {
        let sides = (view * plan.sides()..).zip([Sides::Front, Sides::Back]);
        for (side, outside) in sides.take(plan.sides() as usize) {
            for opaque in &self.directory.opaque_draws {
                let own = self.directory.drawable(opaque);
                if own.level.header.number > 0 && plan.level_error <= 0.0 {
                    continue;
                }
                let Some(material) = painter.solid_part(own.material) else { continue };
                let draw = draw_of(plan, &own, 2 * (side * plan.lists_per_side + opaque.list));
                let command = Plan::command_offset(side * plan.batches + opaque.command);
                let pass = painter.set_up(own.mesh, material, outside, &draw)?;
                pass.draw_indirect(self.indirect.buffer(), command);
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
            let draws = run.draws(self.directory.resident(run.key.rig));
            for (command, own) in (plan.draws() + run.first_command..).zip(draws) {
                let draw = draw_of(plan, &own, run.range).only_for(own.condition());
                let pass = painter.set_up(own.mesh, own.material, outside, &draw)?;
                pass.draw_indirect(self.indirect.buffer(), Plan::command_offset(command));
            }
        }
        Ok(())
    }

    fn bind_characters(&self, pass: RenderPass, lists: &Buffer) {
        let Passes { instances, appearances, .. } = &self.passes;
        pass.rows([self.poses.rows(), instances.rows()]);
        pass.storage(0, [appearances.buffer(), lists]);
    }

    /// In a crowd of one character and one view: binds it, and returns its meshes at full detail.
    pub(in crate::renderer) fn all_meshes(&self, pass: RenderPass) -> Vec<(&GpuMesh, Draw)> {
        let plan = self.prepared.as_ref().and_then(|prepared| prepared.plan.as_ref());
        let Some((plan, used)) = plan.zip(self.directory.rigs.first()) else {
            return Vec::new();
        };
        self.bind_characters(pass, self.passes.lists.buffer());
        let (first, joints) =
            (2 * (plan.sides() - 1) * plan.lists_per_side, used.resident.record.joints);
        let draw = Draw { first, weights_row: 3 * joints, ..Draw::default() };
        let full = used.resident.rig.packed.batches().take_while(|batch| batch.level == 0);
        full.zip(&used.resident.levels.meshes).map(|(_, mesh)| (mesh, draw)).collect()
    }
}

/// Refuses a pipeline that would have shown characters which the view has left out.
fn check_culling(view: &View, has_occluders: bool, desc: &PipelineDesc) -> Result<(), RenderError> {
    let samples = 1 << desc.targets.samples as u32;
    let cause = match view.samples {
        _ if has_occluders && desc.phase == Phase::Silhouette => {
            "silhouettes show hidden characters, so they need a view without occluders".into()
        }
        Some(said) if said != samples => {
            format!("the view has {said} samples to a pixel, but the pipeline has {samples}")
        }
        _ => return Ok(()),
    };
    Err(RenderError::Targets(cause))
}

fn draw_of(plan: &Plan, own: &Drawable, range: u32) -> Draw {
    let draw = Draw {
        first: range,
        level: own.level.header.number.into(),
        weights_row: 3 * own.resident.record.joints,
        previous: plan.states - plan.characters,
        is_aggregate: own.level.header.is_aggregate.into(),
        ..Draw::default()
    };
    draw.colored(own.draw.color)
}
