//! The compute passes that turn states into draws.

use super::directory::Directory;
use super::plan::{Plan, SEGMENT, WORD};
use super::{MAX_CHARACTERS, MAX_VIEWS};
use crate::animation::view::Frustum;
use crate::renderer::RenderError;
use crate::renderer::appearance::ShownAppearance;
use crate::renderer::memory::{Scratch, ScratchRows};
use crate::renderer::sdl::{Bindings, Buffer, Commands, ComputePipeline, Gpu, Groups, Rows};
use crate::renderer::shaders::{self, constants};

const _: () = {
    assert!(ComputePipeline::GROUP == constants::GROUP as usize);
    use std::mem::offset_of;

    use shaders::layout::Frustum as glsl;
    assert!(offset_of!(Frustum, origin) == glsl::origin);
    assert!(offset_of!(Frustum, pixels_per_metre) == glsl::pixels_per_metre);
    assert!(offset_of!(Frustum, size) == glsl::size);
    assert!(offset_of!(Frustum, mask) == glsl::mask);
    assert!(offset_of!(Frustum, clipped) == glsl::clipped);
    assert!(offset_of!(Frustum, samples) == glsl::samples);
    assert!(offset_of!(Frustum, pyramid) == glsl::pyramid);
    assert!(offset_of!(Frustum, away) == glsl::away);
    assert!(offset_of!(Frustum, depth_step) == glsl::depth_step);
    assert!(size_of::<Frustum>() == glsl::SIZE);
    assert!(
        Frustum::SIDES == constants::CLIPPED_SIDES && Frustum::DEPTH == constants::CLIPPED_DEPTH
    );
};

/// What the CPU uploaded for the passes to read.
pub(super) struct Inputs<'a> {
    pub directory: &'a Directory,
    pub poses: &'a Rows,
    pub states: &'a Buffer,
    pub extensions: &'a Buffer,
    pub appearances: &'a Buffer,
    pub pyramids: &'a Buffer,
    pub tally: &'a Buffer,
    pub commands: &'a Buffer,
    pub frustums: &'a [Frustum; MAX_VIEWS],
    pub any_extended: bool,
    pub any_overrides: bool,
}

impl Inputs<'_> {
    /// What `shaders/include/library.glsl` reads.
    fn library(&self) -> [&Buffer; 4] {
        let Directory { rig_buffer, clip_buffer, .. } = self.directory;
        [self.states, self.extensions, rig_buffer.buffer(), clip_buffer.buffer()]
    }

    fn is_plain(&self) -> bool {
        !self.any_extended && !self.directory.uses_appearances
    }
}

pub(super) struct Passes {
    clear: ComputePipeline,
    classify: ComputePipeline,
    classify_plain: ComputePipeline,
    sum: ComputePipeline,
    scan: ComputePipeline,
    draws: ComputePipeline,
    scatter: ComputePipeline,
    scatter_plain: ComputePipeline,
    /// By whether there are overrides, then by whether a skeleton is deep. Few are, so those wait until needed.
    pose: [[Option<ComputePipeline>; 2]; 2],
    cells: Scratch,
    keys: Scratch,
    pub instances: ScratchRows,
    pub appearances: Scratch,
    pub lists: Scratch,
    /// The most that the rasteriser's rounding moves a vertex, in pixels.
    pub snap: f32,
}

impl Passes {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        let working = Buffer::COMPUTE_READS | Buffer::COMPUTE_WRITES;
        let pose = |code| ComputePipeline::new(gpu, code).map(Some);
        Ok(Self {
            clear: ComputePipeline::new(gpu, &shaders::CLEAR)?,
            classify: ComputePipeline::new(gpu, &shaders::CLASSIFY)?,
            classify_plain: ComputePipeline::new(gpu, &shaders::CLASSIFY_PLAIN)?,
            sum: ComputePipeline::new(gpu, &shaders::SUM)?,
            scan: ComputePipeline::new(gpu, &shaders::SCAN)?,
            draws: ComputePipeline::new(gpu, &shaders::DRAWS)?,
            scatter: ComputePipeline::new(gpu, &shaders::SCATTER)?,
            scatter_plain: ComputePipeline::new(gpu, &shaders::SCATTER_PLAIN)?,
            pose: [[pose(&shaders::POSE)?, None], [pose(&shaders::POSE_OVERRIDES)?, None]],
            cells: Scratch::new(c"throng cells", working),
            keys: Scratch::new(c"throng keys", working),
            instances: ScratchRows::new(c"throng instances"),
            appearances: Scratch::new(c"throng shown appearances", working | Buffer::DRAW_READS),
            lists: Scratch::new(c"throng lists", working | Buffer::DRAW_READS),
            snap: snap_of(&gpu.adapter()),
        })
    }

    pub fn record(
        &mut self,
        gpu: &Gpu,
        on: Commands,
        plan: &Plan,
        inputs: &Inputs,
    ) -> Result<(), RenderError> {
        self.reserve(gpu, plan, inputs.directory)?;
        on.compute_uniform(0, plan);
        self.classify(on, plan, inputs)?;
        self.sort(on, plan, inputs)?;
        self.pose(gpu, on, inputs)
    }

    fn reserve(
        &mut self,
        gpu: &Gpu,
        plan: &Plan,
        directory: &Directory,
    ) -> Result<(), RenderError> {
        let [characters, states, cells] =
            [plan.characters, plan.states, plan.cells].map(|count| count as usize);
        self.cells
            .reserve(gpu, (cells + plan.shared_poses as usize + 4 * cells / SEGMENT) * WORD)?;
        self.keys.reserve(gpu, (plan.views as usize * characters + states) * WORD)?;
        let rows = constants::INSTANCE_ROWS as usize;
        self.instances.reserve(gpu, states * rows, MAX_CHARACTERS * rows)?;
        self.lists
            .reserve(gpu, (plan.first_entry + plan.states + plan.view_entries) as usize * WORD)?;
        let shown = usize::from(directory.uses_appearances) * characters;
        self.appearances.reserve(gpu, shown * size_of::<ShownAppearance>()).map(drop)
    }

    fn classify(&self, on: Commands, plan: &Plan, inputs: &Inputs) -> Result<(), RenderError> {
        let cells = self.cells.buffer();
        let threads = (plan.cells + plan.shared_poses) / constants::CLEARED_PER_THREAD;
        let groups = Groups::covering(plan.first_list_tally().max(threads as usize), 1);
        on.compute(
            c"throng: clear",
            &self.clear,
            Bindings::buffers(&[], &[cells, inputs.tally]),
            groups,
        )?;

        let [states, extensions, rigs, clips] = inputs.library();
        let tables = inputs.directory.table_buffer.buffer();
        let bindings = Bindings {
            sampled: None,
            read_rows: Some(inputs.poses),
            read: &[states, extensions, rigs, clips, inputs.appearances, tables, inputs.pyramids],
            write_rows: &[self.instances.rows()],
            write: &[cells, self.keys.buffer(), self.appearances.buffer()],
        };
        let classify = if inputs.is_plain() { &self.classify_plain } else { &self.classify };
        on.compute_uniform(1, inputs.frustums);
        on.compute(
            c"throng: classify",
            classify,
            bindings,
            Groups::covering(plan.states as usize, 1),
        )
    }

    fn sort(&self, on: Commands, plan: &Plan, inputs: &Inputs) -> Result<(), RenderError> {
        let (cells, lists) = (self.cells.buffer(), self.lists.buffer());
        let Inputs { directory, tally, .. } = *inputs;
        let in_place = Bindings { write: &[cells], ..Bindings::default() };
        on.compute(
            c"throng: sum",
            &self.sum,
            in_place,
            Groups::covering(plan.cells as usize / SEGMENT, 1),
        )?;
        on.compute(c"throng: scan", &self.scan, in_place, Groups::covering(1, 1))?;
        on.compute(
            c"throng: draws",
            &self.draws,
            Bindings::buffers(
                &[directory.batch_buffer.buffer(), cells],
                &[lists, inputs.commands, tally],
            ),
            Groups::covering(plan.first_pose_list().max(plan.draws() as usize).max(1), 1),
        )?;
        on.compute(
            c"throng: scatter",
            if inputs.is_plain() { &self.scatter_plain } else { &self.scatter },
            Bindings::buffers(
                &[self.appearances.buffer(), directory.table_buffer.buffer()],
                &[cells, lists, self.keys.buffer(), tally],
            ),
            Groups::covering(plan.blocks as usize, plan.views + 1),
        )
    }

    fn pose(&mut self, gpu: &Gpu, on: Commands, inputs: &Inputs) -> Result<(), RenderError> {
        use shaders::{POSE, POSE_DEEP, POSE_OVERRIDES, POSE_OVERRIDES_DEEP};
        let [overrides, deep] = [inputs.any_overrides, inputs.directory.any_deep].map(usize::from);
        let code = [[&POSE, &POSE_DEEP], [&POSE_OVERRIDES, &POSE_OVERRIDES_DEEP]][overrides][deep];
        let pipeline = match &mut self.pose[overrides][deep] {
            Some(made) => made,
            none => none.insert(ComputePipeline::new(gpu, code)?),
        };
        let [states, extensions, rigs, clips] = inputs.library();
        let (lists, keys) = (self.lists.buffer(), self.keys.buffer());
        for (number, page) in (0_u32..).zip(&inputs.directory.pages) {
            let baked = page.buffer();
            let bindings = Bindings {
                read: &[states, extensions, rigs, clips, &baked, &baked, lists, keys],
                write_rows: &[inputs.poses, self.instances.rows()],
                write: &[self.cells.buffer(), inputs.tally],
                ..Bindings::default()
            };
            on.compute_uniform(1, &number);
            on.compute(c"throng: pose", pipeline, bindings, Groups::Indirect(inputs.commands))?;
        }
        Ok(())
    }
}

/// Vulkan promises only four sub-pixel bits, and SDL does not say how many there are. Direct3D requires
/// eight of these makers' cards, and lavapipe has as many.
fn snap_of(adapter: &str) -> f32 {
    let name = adapter.to_lowercase();
    let precise = ["nvidia", "geforce", "amd", "radeon", "intel", "llvmpipe"];
    if precise.iter().any(|maker| name.contains(maker)) { 1.0 / 128.0 } else { 3.0 / 64.0 }
}
