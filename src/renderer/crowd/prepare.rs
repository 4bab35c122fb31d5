//! A crowd's work before the render pass: pack, upload, compute.

use super::counts::CpuCounts;
use super::passes::{Inputs, Plan};
use super::state::State;
use super::{Crowd, MAX_CHARACTERS, MAX_VIEWS};
use crate::animation::palettes::Row;
use crate::animation::view::Frustum;
use crate::animation::{Frame, View};
use crate::renderer::meter::Work;
use crate::renderer::sdl::{Buffer, Commands};
use crate::renderer::{RenderError, Uploads};
use crate::rig::Rigs;

const ROW_BYTES: usize = size_of::<Row>();
const MAX_ROWS: usize = Buffer::MAX_STORAGE / ROW_BYTES;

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
        let mut known = CpuCounts {
            frame: self.serial,
            characters: frames[0].len(),
            left_out: if frames[0].is_empty() {
                Default::default()
            } else {
                self.packer.left_out()
            },
            view_count: views.len(),
            ..CpuCounts::default()
        };
        if let Some((plan, frustums)) = uploaded {
            let inputs = Inputs {
                directory: &self.directory,
                poses: self.poses.buffer(),
                states: self.states.buffer(),
                extensions: self.extensions.buffer(),
                appearances: self.appearances.buffer(),
                tally: &self.counter.tally,
                frustums: &frustums,
                any_extended: self.packer.extension_words() > 0,
                any_overrides: self.packer.any_overrides(),
            };
            self.passes.record(&self.gpu, commands, &plan, &inputs)?;
            self.count_blended(&mut known);
            known.over_budget = self.cpu_poses.refused;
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
        self.library.release_missing(rigs);
        self.directory.clear_if_stale(&self.library);
        self.library.install_new(&self.gpu, rigs);
        self.serial += 1;
        if frame.is_empty() {
            return Ok(None);
        }

        let packing = self.gpu.meter().time(Work::Pack);
        self.pack_states(rigs, frames)?;
        if self.directory.rigs.is_empty() {
            return Ok(None);
        }
        let frustums = self.frustums(views);
        self.pack_extras(rigs, frames, &frustums[..views.len()])?;
        self.blended.arrange(
            &self.packer,
            (&self.directory, &self.options),
            frame,
            views,
            &frustums,
        );
        self.blended_lists.outbox.copy_from(&self.gpu, &self.blended.lists)?;
        drop(packing);

        let _timer = self.gpu.meter().time(Work::Record);
        let plan = self.plan_for(frames, views.len())?;
        let uploads = self.upload(commands)?;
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

    /// Also brings the directory up to date with the rigs and clips that they use.
    fn pack_states(&mut self, rigs: &Rigs, frames: &[&Frame]) -> Result<(), RenderError> {
        self.usage.begin(&self.library);
        self.states.outbox.write(
            &self.gpu,
            frames.len() * frames[0].len(),
            |out: &mut [State]| {
                self.packer.pack(rigs, &self.usage, frames, out);
            },
        )?;
        self.gpu.meter().count(|stats| stats.invalid_characters = self.packer.left_out().invalid);
        let (count, packer) = (self.packer.appearance_count(frames[0]), &mut self.packer);
        self.appearances
            .outbox
            .write(&self.gpu, count, |out| packer.write_appearances(frames[0], out))?;
        // The other half is for characters near enough to need their own.
        let max_shared_rows = self.options.pose_budget / ROW_BYTES / 2;
        self.directory.update(&self.gpu, &self.library, &self.usage, count > 0, max_shared_rows)
    }

    fn pack_extras(
        &mut self,
        rigs: &Rigs,
        frames: &[&Frame],
        frustums: &[Frustum],
    ) -> Result<(), RenderError> {
        let (posing, spare_rows) = (self.gpu.meter().time(Work::Pose), self.spare_rows(0));
        self.cpu_poses.pose(&mut self.packer, rigs, frames, frustums, spare_rows);
        drop(posing);
        let (packer, first_row) = (&self.packer, self.directory.shared_poses.rows);
        self.rows_outbox.write(&self.gpu, packer.row_count(), |out| packer.write_rows(out))?;
        let words = packer.extension_words();
        self.extensions
            .outbox
            .write(&self.gpu, words, |out| packer.write_extensions(out, first_row))
    }

    /// What is left for more poses, once the CPU's have taken `posed` rows. User data and hidden meshes
    /// share the buffer, but do not count against the budget.
    fn spare_rows(&self, posed: usize) -> usize {
        let shared = self.directory.shared_poses.rows;
        let in_budget = (self.options.pose_budget / ROW_BYTES).saturating_sub(shared + posed);
        in_budget.min(MAX_ROWS.saturating_sub(shared + self.packer.row_count()))
    }

    /// Also makes room for the frame's poses.
    fn plan_for(&mut self, frames: &[&Frame], views: usize) -> Result<Plan, RenderError> {
        let (directory, states) = (&self.directory, frames.len() * frames[0].len());
        let first_own_row = directory.shared_poses.rows + self.packer.row_count();
        let own_rows = (states * directory.largest_pose).min(self.spare_rows(self.cpu_poses.rows));
        let bytes = (first_own_row + own_rows) * ROW_BYTES;
        // User data and hidden meshes may take it past the budget, and must not make it grow each frame.
        let budget = Some(self.options.pose_budget).filter(|&budget| bytes <= budget);
        self.poses.reserve_within(&self.gpu, bytes, budget.unwrap_or(Buffer::MAX_STORAGE))?;
        let sides = 1 + usize::from(self.packer.any_mirrored());
        let plan = Plan {
            characters: frames[0].len() as u32,
            states: states as u32,
            chunks: self.packer.chunks().len() as u32,
            views: views as u32,
            appearances: self.packer.appearance_count(frames[0]) as u32,
            lists_per_side: directory.list_count as u32,
            lists_per_view: (sides * directory.list_count) as u32,
            batches: directory.batch_count() as u32,
            shared_poses: directory.shared_poses.poses as u32,
            first_own_row: first_own_row as u32,
            own_rows: own_rows as u32,
            serial: self.serial as u32,
            pose_error: self.options.pose_error,
            level_error: self.options.level_error,
            ..Plan::default()
        };
        Ok(plan.with_blocks().with_entries(directory.most_part_lists))
    }

    /// The transfer buffers cycle. The GPU's own need not, since it runs frames in order.
    fn upload(&mut self, commands: Commands) -> Result<Uploads, RenderError> {
        let _group = commands.group(c"throng: upload states");
        let offset = self.directory.shared_poses.rows * ROW_BYTES;
        commands.copy(|pass| {
            Ok(Uploads {
                palettes: self.rows_outbox.send(pass, self.poses.buffer(), offset, false),
                states: self.states.upload(&self.gpu, pass, false)?
                    + self.appearances.upload(&self.gpu, pass, false)?,
                extensions: self.extensions.upload(&self.gpu, pass, false)?,
                blended_lists: self.blended_lists.upload(&self.gpu, pass, false)?,
                instances: 0,
            })
        })?
    }

    fn count_blended(&self, known: &mut CpuCounts) {
        for run in &self.blended.runs {
            let counts = &mut known.views[run.view];
            let indices: u64 =
                self.draws_of(run).map(|draw| u64::from(draw.mesh.index_count)).sum();
            counts.triangles += u64::from(run.count) * indices / 3;
            // The GPU counts everybody else.
            let level = &self.directory.resident(run.key.rig).levels.all[run.key.level];
            counts.levels[usize::from(level.header.number)] +=
                if run.key.ghost { run.count as usize } else { 0 };
        }
    }
}
