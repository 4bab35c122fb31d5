//! A crowd's work before the render pass: pack, upload, compute.

use super::counter::Cost;
use super::pack::LeftOut;
use super::passes::Inputs;
use super::plan::Plan;
use super::retained::{Census, Retained};
use super::state::State;
use super::{Crowd, MAX_CHARACTERS, MAX_VIEWS, Prepare, Prepared};
use crate::animation::view::Frustum;
use crate::animation::{Frame, View};
use crate::renderer::appearance;
use crate::renderer::meter::{Work, span};
use crate::renderer::sdl::{Buffer, Commands, Rows};
use crate::renderer::{RenderError, Uploads};
use crate::rig::Rigs;

const MAX_ROWS: usize = Buffer::MAX_STORAGE / Rows::ROW_BYTES;

/// What the compute passes need.
pub(super) struct Uploaded {
    plan: Plan,
    frustums: [Frustum; MAX_VIEWS],
}

impl Crowd {
    pub(super) fn prepare_on(
        &mut self,
        commands: Commands,
        rigs: &Rigs,
        request: &Prepare,
    ) -> Result<(), RenderError> {
        span!("Crowd::prepare");
        self.gpu.meter().begin_frame();
        let polling = self.gpu.meter().time(Work::Record);
        self.counter.poll(&self.gpu)?;
        drop(polling);
        let uploaded = self.upload_on(commands, rigs, request)?;
        let _timer = self.gpu.meter().time(Work::Record);
        let plan =
            uploaded.map(|uploaded| self.compute(commands, request, uploaded)).transpose()?;
        self.count(request, plan);
        self.prepared = Some(Prepared {
            views: std::array::from_fn(|index| request.views.get(index).copied()),
            has_occluders: request.occluders.map(|own| own.is_some() && self.options.cull),
            plan,
        });
        Ok(())
    }

    /// Returns `None` if the compute passes have nothing to do. All of throng's own command buffers are
    /// submitted before `commands` gets anything, since a submit may move buffers.
    pub(super) fn upload_on(
        &mut self,
        commands: Commands,
        rigs: &Rigs,
        request: &Prepare,
    ) -> Result<Option<Uploaded>, RenderError> {
        self.prepared = None;
        request.check()?;
        check_count(request.frame.map_or(0, Frame::len), request)?;
        self.library.release_missing(rigs);
        self.directory.clear_if_stale(&self.library);
        self.library.install_new(&self.gpu, rigs);
        self.serial += 1;
        self.usage.begin(&self.library);
        self.follow_population(rigs, request)?;

        let mut kept = std::mem::take(&mut self.frames);
        let members = request.population.zip(self.census(request));
        let frames = kept.gather(&self.gpu, rigs, request, members);
        let uploaded = self.upload_frames(commands, rigs, request, &frames[..request.instants()]);
        self.frames = kept;
        uploaded
    }

    fn follow_population(&mut self, rigs: &Rigs, request: &Prepare) -> Result<(), RenderError> {
        let Some(population) = request.population else { return Ok(()) };
        let retained = match &mut self.retained {
            Some(retained) => retained,
            none => none.insert(Retained::new(&self.gpu)?),
        };
        let _timer = self.gpu.meter().time(Work::Pack);
        let bytes = retained.follow(&self.gpu, population, (rigs, &self.library, &self.usage))?;
        self.gpu.meter().count(|stats| stats.uploads.changes = bytes);
        Ok(())
    }

    fn retained(&self, request: &Prepare) -> Option<&Retained> {
        request.population.and(self.retained.as_ref())
    }

    fn census(&self, request: &Prepare) -> Option<&Census> {
        self.retained(request).map(|retained| &retained.census)
    }

    fn upload_frames(
        &mut self,
        commands: Commands,
        rigs: &Rigs,
        request: &Prepare,
        frames: &[&Frame],
    ) -> Result<Option<Uploaded>, RenderError> {
        check_count(frames[0].len(), request)?;
        let packing = self.gpu.meter().time(Work::Pack);
        self.pack_states(rigs, request, frames)?;
        if self.directory.rigs.is_empty() {
            return Ok(None);
        }
        let (views, frustums) = (request.views, self.frustums(request.views));
        self.pack_extras(rigs, frames, &frustums[..views.len()])?;
        let settings = (&self.directory, &self.options);
        self.blended.arrange(&self.packer, settings, frames[0], views, &frustums);
        self.blended_lists.outbox.copy_from(&self.gpu, &self.blended.lists)?;
        self.indirect.blended.copy_from(&self.gpu, &self.blended.commands)?;
        drop(packing);

        let _timer = self.gpu.meter().time(Work::Record);
        let plan = self.plan_for(request, frames[0])?;
        self.indirect.begin(&self.gpu, plan.draws() + self.blended.commands.len() as u32)?;
        self.upload(commands, &plan)?;
        Ok(Some(Uploaded { plan, frustums }))
    }

    fn frustums(&self, views: &[View]) -> [Frustum; MAX_VIEWS] {
        let mut frustums = [bytemuck::Zeroable::zeroed(); MAX_VIEWS];
        for (frustum, view) in frustums.iter_mut().zip(views) {
            *frustum = Frustum::new(view);
            if !self.options.cull {
                (frustum.clipped, frustum.samples) = (0, 0);
            }
        }
        frustums
    }

    /// Also brings the directory up to date with the rigs and clips that they use.
    fn pack_states(
        &mut self,
        rigs: &Rigs,
        request: &Prepare,
        frames: &[&Frame],
    ) -> Result<(), RenderError> {
        let (frame, count) = (frames[0], frames.len() * frames[0].len());
        self.states.outbox.write(&self.gpu, count, |out: &mut [State]| {
            self.packer.pack(rigs, &self.usage, frames, out);
        })?;
        let invalid = self.left_out(request).invalid;
        self.gpu.meter().count(|stats| stats.invalid_characters = invalid);
        let appearances = self.appearance_count(request, frame);
        self.appearances.outbox.write(&self.gpu, appearances.min(frame.len()), |out| {
            self.packer.write_appearances(frame, out);
        })?;
        // The other half is for characters near enough to need their own.
        let max_shared_rows = self.options.pose_budget / Rows::ROW_BYTES / 2;
        self.directory.update(
            &self.gpu,
            &self.library,
            &self.usage,
            appearances > 0,
            max_shared_rows,
        )
    }

    /// How many characters, from the first, have a place among the appearances.
    fn appearance_count(&self, request: &Prepare, frame: &Frame) -> usize {
        match self.census(request) {
            Some(census) if census.with_appearances > 0 => frame.len() + request.slots(),
            _ => self.packer.appearance_count(frame),
        }
    }

    fn left_out(&self, request: &Prepare) -> LeftOut {
        self.packer.left_out() + self.census(request).map(Census::left_out).unwrap_or_default()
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
        let (packer, first_row) = (&self.packer, self.first_cpu_row());
        self.rows_outbox.write(&self.gpu, packer.row_count(), |out| packer.write_rows(out))?;
        let words = packer.extension_words();
        self.extensions
            .outbox
            .write(&self.gpu, words, |out| packer.write_extensions(out, first_row))
    }

    /// An upload starts a line.
    fn first_cpu_row(&self) -> usize {
        let step = if self.packer.row_count() > 0 { Rows::PER_LINE } else { 1 };
        self.directory.shared_poses.rows.next_multiple_of(step)
    }

    /// What is left for more poses, once the CPU's have taken `posed` rows. User data and hidden meshes
    /// share the texture, but do not count against the budget.
    fn spare_rows(&self, posed: usize) -> usize {
        let shared = self.directory.shared_poses.rows;
        let in_budget = (self.options.pose_budget / Rows::ROW_BYTES).saturating_sub(shared + posed);
        in_budget.min(MAX_ROWS.saturating_sub(shared + self.packer.row_count()))
    }

    /// Also makes room for the frame's poses and extensions.
    fn plan_for(&mut self, request: &Prepare, frame: &Frame) -> Result<Plan, RenderError> {
        let (directory, characters) = (&self.directory, frame.len() + request.slots());
        let states = request.instants() * characters;
        let first_own_row = self.first_cpu_row() + self.packer.row_count();
        let own_rows = (states * directory.largest_pose).min(self.spare_rows(self.cpu_poses.rows));
        // User data and hidden meshes may take it past the budget, and must not make it grow each frame.
        let (rows, budget) = (first_own_row + own_rows, self.options.pose_budget / Rows::ROW_BYTES);
        self.poses.reserve(&self.gpu, rows, if rows <= budget { budget } else { MAX_ROWS })?;
        let for_members =
            self.retained(request).map_or(0, |it| it.extension_words(request.slots()));
        let words = self.packer.extension_words() + request.instants() * for_members;
        self.extensions.on_gpu.reserve(&self.gpu, words * size_of::<u32>())?;

        let any_mirrored =
            self.packer.any_mirrored() || self.census(request).is_some_and(|it| it.mirrored > 0);
        let plan = Plan {
            characters: characters as u32,
            framed: frame.len() as u32,
            states: states as u32,
            chunks: self.packer.chunks().len() as u32,
            rigs: directory.rig_numbers() as u32,
            views: request.views.len() as u32,
            appearances: self.appearance_count(request, frame) as u32,
            lists_per_side: directory.list_count() as u32,
            lists_per_view: ((1 + usize::from(any_mirrored)) * directory.list_count()) as u32,
            batches: directory.batch_count() as u32,
            shared_poses: directory.shared_poses.poses as u32,
            first_own_row: first_own_row as u32,
            own_rows: own_rows as u32,
            serial: self.serial as u32,
            pose_error: self.options.pose_error,
            level_error: self.options.level_error,
            snap: self.passes.snap,
            ..Plan::default()
        };
        Ok(plan.with_blocks().with_entries(directory.most_part_lists))
    }

    /// The transfer buffers cycle. The GPU's own need not, since it runs frames in order.
    fn upload(&mut self, commands: Commands, plan: &Plan) -> Result<(), RenderError> {
        let (gpu, first_row) = (&self.gpu, self.first_cpu_row());
        let [states, characters, appearances] =
            [plan.states, plan.characters, plan.appearances].map(|count| count as usize);
        self.appearances.on_gpu.reserve(gpu, appearances * size_of::<appearance::Words>())?;
        let state_buffer = self.states.on_gpu.reserve(gpu, states * size_of::<State>())?;
        // A population's members go after each frame's characters.
        let (instants, stride) = (states / characters, characters * size_of::<State>());
        let _group = commands.group(c"throng: upload states");
        let uploads = commands.copy(|pass| {
            self.indirect.upload_blended(pass, plan);
            Ok::<_, RenderError>(Uploads {
                palettes: self.rows_outbox.send_rows(pass, self.poses.rows(), first_row),
                states: self.states.outbox.send_apart(pass, state_buffer, instants, stride)
                    + self.appearances.upload(gpu, pass, false)?,
                extensions: self.extensions.upload(gpu, pass, false)?,
                blended_lists: self.blended_lists.upload(gpu, pass, false)?,
                ..gpu.meter().stats().uploads
            })
        })??;
        gpu.meter().count(|stats| stats.uploads = uploads);
        Ok(())
    }

    fn compute(
        &mut self,
        commands: Commands,
        request: &Prepare,
        Uploaded { plan, mut frustums }: Uploaded,
    ) -> Result<Plan, RenderError> {
        let frame_words = self.packer.extension_words();
        let any_extended =
            frame_words > 0 || self.census(request).is_some_and(|it| it.extended > 0);
        let occluders = request.occluders.map(|own| own.filter(|_| self.options.cull));
        let inputs = Inputs {
            pyramids: self.pyramids.record(&self.gpu, commands, &occluders, &mut frustums)?,
            tally: self.counter.tally.reserve(&self.gpu, plan.tally_words() * size_of::<u32>())?,
            commands: self.indirect.buffer(),
            directory: &self.directory,
            poses: self.poses.rows(),
            states: self.states.buffer(),
            extensions: self.extensions.buffer(),
            appearances: self.appearances.buffer(),
            frustums: &frustums,
            any_extended,
            any_overrides: self.packer.any_overrides(),
        };
        if let Some((population, retained)) = request.population.zip(self.retained.as_ref())
            && plan.framed < plan.characters
        {
            retained.advance(commands, population, (&plan, &inputs), frame_words)?;
        }
        self.passes.record(&self.gpu, commands, &plan, &inputs).map(|()| plan)
    }

    /// Notes what the CPU knows of the frame's counts.
    fn count(&mut self, request: &Prepare, plan: Option<Plan>) {
        let members = request.population.map_or(0, |population| population.len());
        let left_out = self.left_out(request);
        let known = self.counter.begin();
        known.frame = self.serial;
        known.characters = request.frame.map_or(0, Frame::len) + members;
        (known.left_out, known.view_count) = (left_out, request.views.len());
        let Some(plan) = plan else { return };
        known.over_budget = self.cpu_poses.refused;
        known.plan = Some(plan);
        known.legend.copy_from(&self.directory.legend);
        known.blended.extend(self.blended.runs.iter().map(|run| {
            let (rig, count) = (self.directory.place_of(run.key.rig), run.count as usize);
            let resident = &self.directory.rigs[rig].resident;
            let indices: u64 =
                run.draws(resident).map(|draw| u64::from(draw.mesh.index_count)).sum();
            let level = resident.levels.all[run.key.level].header.number.into();
            // The GPU counts everybody else.
            let characters = if run.key.ghost { count } else { 0 };
            (run.view, Cost { rig, level, characters, triangles: count as u64 * indices / 3 })
        }));
    }
}

fn check_count(framed: usize, request: &Prepare) -> Result<(), RenderError> {
    let (count, max) = (framed + request.slots(), MAX_CHARACTERS / request.instants());
    RenderError::within("characters (`MAX_CHARACTERS`)", count, max)
}
