//! A crowd's work before the render pass: pack, upload, compute.

use super::arena::ROW_BYTES;
use super::counts::Known;
use super::extras::ExtraRows;
use super::passes::{Inputs, Plan};
use super::state::State;
use super::{Crowd, MAX_CHARACTERS, MAX_VIEWS};
use crate::animation::view::Frustum;
use crate::animation::{Frame, View};
use crate::renderer::meter::Work;
use crate::renderer::sdl::Commands;
use crate::renderer::{RenderError, Uploads};
use crate::rig::Rigs;

impl Crowd {
    /// A second frame holds the same characters as the first, in the same order, a frame ago.
    pub(super) fn prepare_frames(
        &mut self,
        commands: Commands,
        rigs: &Rigs,
        frames: &[&Frame],
        views: &[View],
    ) -> Result<(), RenderError> {
        let uploaded = self.upload_frames(commands, rigs, frames, views)?;
        let _timer = self.gpu.meter().time(Work::Record);
        self.counter.poll(&self.gpu)?;
        let mut known = Known {
            frame: self.serial,
            characters: frames[0].len(),
            invalid: self.gpu.stats().invalid_characters,
            view_count: views.len(),
            ..Known::default()
        };
        if let Some((plan, frustums)) = uploaded {
            let inputs = Inputs {
                library: &self.library,
                states: self.states.buffer(),
                extensions: self.extensions.buffer(),
                tally: &self.counter.tally,
                frustums: &frustums,
            };
            self.passes.record(&self.gpu, commands, &plan, &inputs)?;
            self.count_blended(&mut known);
            (known.reached_gpu, self.plan) = (true, Some(plan));
        }
        self.counter.prepared = Some(known);
        self.views = Some(std::array::from_fn(|index| views.get(index).copied()));
        Ok(())
    }

    /// Returns what the compute passes need, unless they have nothing to do.
    pub(super) fn upload_frames(
        &mut self,
        commands: Commands,
        rigs: &Rigs,
        frames: &[&Frame],
        views: &[View],
    ) -> Result<Option<(Plan, [Frustum; MAX_VIEWS])>, RenderError> {
        let frame = frames[0];
        (self.views, self.plan) = (None, None);
        RenderError::within("views (`MAX_VIEWS`)", views.len(), MAX_VIEWS)?;
        RenderError::within(
            "characters (`MAX_CHARACTERS`)",
            frame.len(),
            MAX_CHARACTERS / frames.len(),
        )?;
        self.library.follow(&self.gpu, rigs)?;
        self.serial += 1;
        if frame.is_empty() || self.library.directory().level_count == 0 {
            self.gpu.meter().count(|stats| stats.invalid_characters = frame.len());
            return Ok(None);
        }

        let packing = self.gpu.meter().time(Work::Pack);
        let frustums = self.frustums(views);
        self.pack(rigs, frames)?;
        self.gpu.meter().count(|stats| stats.invalid_characters = self.packer.invalid());
        self.blended.arrange(
            self.packer.blended(),
            (&self.library, &self.options),
            frame,
            views,
            &frustums,
        );
        self.extras_outbox.copy_from(&self.gpu, &self.extras.rows)?;
        self.blended_lists.outbox.copy_from(&self.gpu, &self.blended.lists)?;
        drop(packing);

        let _timer = self.gpu.meter().time(Work::Record);
        let plan = self.plan_for(frames, views.len())?;
        let uploads = self.upload(commands, &plan)?;
        self.gpu.meter().count(|stats| stats.uploads = uploads);
        Ok(Some((plan, frustums)))
    }

    fn frustums(&self, views: &[View]) -> [Frustum; MAX_VIEWS] {
        let mut frustums = [bytemuck::Zeroable::zeroed(); MAX_VIEWS];
        for (frustum, view) in frustums.iter_mut().zip(views) {
            *frustum = Frustum::new(view);
            if !self.options.cull {
                frustum.planes = Default::default();
            }
        }
        frustums
    }

    fn pack(&mut self, rigs: &Rigs, frames: &[&Frame]) -> Result<(), RenderError> {
        let extra_rows: usize = frames.iter().map(|frame| ExtraRows::needed(rigs, frame)).sum();
        self.library.poses.reserve(&self.gpu, self.library.poses.top() + extra_rows)?;
        self.extras.rows.clear();
        self.packer.begin(rigs);
        self.states.outbox.write(
            &self.gpu,
            frames.len() * frames[0].len(),
            |states: &mut [State]| {
                for (frame, states) in frames.iter().zip(states.chunks_mut(frames[0].len())) {
                    let posing = self.gpu.meter().time(Work::Pose);
                    self.extras.add(rigs, frame);
                    drop(posing);
                    self.packer.pack(rigs, frame, &self.extras.owners, states);
                }
            },
        )?;
        let words = self.packer.extension_words();
        self.extensions.outbox.write(&self.gpu, words, |out| self.packer.write_extensions(out))
    }

    /// Also makes room for the frame's poses: above the shared ones its extras, then its own.
    fn plan_for(&mut self, frames: &[&Frame], views: usize) -> Result<Plan, RenderError> {
        let (directory, poses) = (self.library.directory(), &self.library.poses);
        let states = frames.len() * frames[0].len();
        let first_own_row = poses.top() + self.extras.rows.len();
        let own_rows = (states * directory.largest_pose).min(poses.max_rows - first_own_row);
        let sides = 1 + usize::from(self.packer.any_mirrored());
        let plan = Plan {
            characters: frames[0].len() as u32,
            states: states as u32,
            views: views as u32,
            levels: directory.level_count as u32,
            lists_per_view: (sides * directory.level_count) as u32,
            batches: directory.batch_count as u32,
            first_extras_row: poses.top() as u32,
            first_own_row: first_own_row as u32,
            own_rows: own_rows as u32,
            serial: self.serial as u32,
            pose_error: self.options.pose_error,
            level_error: self.options.level_error,
            ..Plan::default()
        };
        self.library.poses.reserve(&self.gpu, first_own_row + own_rows)?;
        plan.with_blocks()
    }

    /// The transfer buffers cycle. The GPU's own need not, since it runs frames in order.
    fn upload(&mut self, commands: Commands, plan: &Plan) -> Result<Uploads, RenderError> {
        let _group = commands.group(c"throng: upload states");
        let offset = plan.first_extras_row as usize * ROW_BYTES;
        commands.copy(|pass| {
            Ok(Uploads {
                palettes: self.extras_outbox.send(pass, &self.library.poses.buffer, offset, false),
                states: self.states.upload(&self.gpu, pass, false)?,
                extensions: self.extensions.upload(&self.gpu, pass, false)?,
                blended_lists: self.blended_lists.upload(&self.gpu, pass, false)?,
                instances: 0,
            })
        })?
    }

    fn count_blended(&self, known: &mut Known) {
        for run in &self.blended.runs {
            let counts = &mut known.views[run.view];
            let indices: u64 =
                self.batches_of(run).map(|(_, batch)| u64::from(batch.index_count)).sum();
            counts.triangles += u64::from(run.count) * indices / 3;
            // The GPU counts everybody else.
            counts.levels[run.kind.level] += if run.kind.ghost { run.count as usize } else { 0 };
        }
    }
}
