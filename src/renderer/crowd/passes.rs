//! The compute passes that turn states into draws. See `shaders/include/plan.glsl`.

use super::MAX_VIEWS;
use super::directory::Directory;
use crate::animation::view::Frustum;
use crate::renderer::RenderError;
use crate::renderer::appearance::ShownAppearance;
use crate::renderer::instance::Instance;
use crate::renderer::memory::Scratch;
use crate::renderer::sdl::{Buffer, Commands, ComputePipeline, Gpu, Groups};
use crate::renderer::shaders::{self, constants, shader_struct};

shader_struct!(Plan {
    characters: u32,
    states: u32,
    chunks: u32,
    appearances: u32,
    views: u32,
    lists_per_side: u32,
    lists_per_view: u32,
    batches: u32,
    block_size: u32,
    blocks: u32,
    cells: u32,
    shared_poses: u32,
    first_entry: u32,
    view_entries: u32,
    first_own_row: u32,
    own_rows: u32,
    serial: u32,
    pose_error: f32,
    level_error: f32,
});

const _: () = {
    assert!(ComputePipeline::GROUP == constants::GROUP as usize);
    use shaders::layout::Frustum as glsl;
    assert!(std::mem::offset_of!(Frustum, w_row) == glsl::w_row);
    assert!(std::mem::offset_of!(Frustum, pixels_per_metre) == glsl::pixels_per_metre);
    assert!(std::mem::offset_of!(Frustum, mask) == glsl::mask);
    assert!(size_of::<Frustum>() == glsl::SIZE.next_multiple_of(16));
};

const POSE_CLASSES: usize = constants::POSE_CLASSES as usize;
const SEGMENT: usize = constants::SEGMENT as usize;
const WORD: usize = size_of::<u32>();

impl Plan {
    /// Cells to aim for. Fewer cells mean longer blocks, which one thread walks.
    const CELLS: usize = 1 << 19;
    const BLOCK_SIZES: (usize, usize) = (32, 8192);
    /// Past this, blocks grow longer than is good for speed, so that the cells still fit a buffer.
    const MAX_CELLS: usize = Buffer::MAX_STORAGE / 8;

    /// Parts in sight, over all views. No GPU draws so many in a frame; past them, the last views' lists
    /// are cut short.
    const MAX_PART_ENTRIES: usize = 1 << 23;

    /// Fills in the sizes of the counting sort, from the others.
    pub fn with_blocks(self) -> Self {
        let first_rows_list = (self.views * self.lists_per_view) as usize + POSE_CLASSES;
        let (lists, states) = (first_rows_list + POSE_CLASSES, self.states as usize);
        let block_size =
            (states * lists / Self::CELLS).clamp(Self::BLOCK_SIZES.0, Self::BLOCK_SIZES.1);
        let block_size = block_size.max(states.div_ceil(Self::MAX_CELLS / lists));
        let blocks = states.div_ceil(block_size);
        Self {
            block_size: block_size as u32,
            blocks: blocks as u32,
            cells: (lists * blocks).next_multiple_of(SEGMENT) as u32,
            shared_poses: self.shared_poses.next_multiple_of(constants::SEGMENT),
            first_entry: 2 * (first_rows_list as u32 + 1),
            ..self
        }
    }

    /// Makes room in the lists for each character, and for up to `parts` more entries for each.
    pub fn with_entries(self, parts: usize) -> Self {
        let characters = self.views as usize * self.characters as usize;
        let room = Buffer::MAX_STORAGE / WORD - (self.first_entry + self.states) as usize;
        let entries = characters + characters.saturating_mul(parts).min(Self::MAX_PART_ENTRIES);
        Self { view_entries: entries.min(room) as u32, ..self }
    }

    /// Two if any character is mirrored: those need the other faces culled, so lists of their own.
    pub fn sides(&self) -> u32 {
        self.lists_per_view / self.lists_per_side
    }

    /// Where the indirect command of a draw, counted over all views and sides, starts.
    pub fn command_offset(draw: u32) -> usize {
        (3 + 5 * draw as usize) * WORD
    }
}

/// What the CPU uploaded for the passes to read.
pub(super) struct Inputs<'a> {
    pub directory: &'a Directory,
    pub poses: &'a Buffer,
    pub states: &'a Buffer,
    pub extensions: &'a Buffer,
    pub appearances: &'a Buffer,
    pub tally: &'a Buffer,
    pub frustums: &'a [Frustum; MAX_VIEWS],
    pub any_extended: bool,
    pub any_overrides: bool,
}

pub(super) struct Passes {
    clear: ComputePipeline,
    classify: ComputePipeline,
    classify_plain: ComputePipeline,
    sum: ComputePipeline,
    draws: ComputePipeline,
    scatter: ComputePipeline,
    scatter_plain: ComputePipeline,
    pose: ComputePipeline,
    pose_with_overrides: ComputePipeline,
    cells: Scratch,
    keys: Scratch,
    pub instances: Scratch,
    pub appearances: Scratch,
    pub lists: Scratch,
    pub commands: Scratch,
}

impl Passes {
    pub fn new(gpu: &Gpu) -> Result<Self, RenderError> {
        let working = Buffer::COMPUTE_READS | Buffer::COMPUTE_WRITES;
        Ok(Self {
            clear: ComputePipeline::new(gpu, &shaders::CLEAR)?,
            classify: ComputePipeline::new(gpu, &shaders::CLASSIFY)?,
            classify_plain: ComputePipeline::new(gpu, &shaders::CLASSIFY_PLAIN)?,
            sum: ComputePipeline::new(gpu, &shaders::SUM)?,
            draws: ComputePipeline::new(gpu, &shaders::DRAWS)?,
            scatter: ComputePipeline::new(gpu, &shaders::SCATTER)?,
            scatter_plain: ComputePipeline::new(gpu, &shaders::SCATTER_PLAIN)?,
            pose: ComputePipeline::new(gpu, &shaders::POSE)?,
            pose_with_overrides: ComputePipeline::new(gpu, &shaders::POSE_OVERRIDES)?,
            cells: Scratch::new(c"throng cells", working),
            keys: Scratch::new(c"throng keys", working),
            instances: Scratch::new(c"throng instances", working | Buffer::DRAW_READS),
            appearances: Scratch::new(c"throng shown appearances", working | Buffer::DRAW_READS),
            lists: Scratch::new(c"throng lists", working | Buffer::DRAW_READS),
            commands: Scratch::new(
                c"throng indirect draws",
                Buffer::COMPUTE_WRITES | Buffer::INDIRECT,
            ),
        })
    }

    pub fn record(
        &mut self,
        gpu: &Gpu,
        on: Commands,
        plan: &Plan,
        inputs: &Inputs,
    ) -> Result<(), RenderError> {
        let (segments, state_count) = (plan.cells as usize / SEGMENT, plan.states as usize);
        let cleared = (plan.cells + plan.shared_poses) as usize;
        let key_count = plan.views as usize * plan.characters as usize + state_count;
        let cells = self.cells.reserve(gpu, (cleared + 4 * segments) * WORD)?;
        let keys = self.keys.reserve(gpu, key_count * WORD)?;
        let instances = self.instances.reserve(gpu, state_count * size_of::<Instance>())?;
        let lists = self
            .lists
            .reserve(gpu, (plan.first_entry + plan.states + plan.view_entries) as usize * WORD)?;
        let shown = usize::from(inputs.directory.uses_appearances) * plan.characters as usize;
        let shown = self.appearances.reserve(gpu, shown * size_of::<ShownAppearance>())?;
        let commands = self
            .commands
            .reserve(gpu, Plan::command_offset(plan.views * plan.sides() * plan.batches))?;

        let Inputs {
            directory,
            poses,
            states,
            extensions,
            appearances,
            tally,
            frustums,
            any_extended,
            any_overrides,
        } = *inputs;
        let (rigs, clips) = (directory.rig_buffer.buffer(), directory.clip_buffer.buffer());
        let tables = directory.table_buffer.buffer();
        let (classify, scatter) = if any_extended || directory.uses_appearances {
            (&self.classify, &self.scatter)
        } else {
            (&self.classify_plain, &self.scatter_plain)
        };
        let groups = |threads: usize, rows| {
            Groups::Counted([threads.div_ceil(ComputePipeline::GROUP) as u32, rows])
        };
        on.compute_uniform(0, plan);
        on.compute_uniform(1, frustums);

        on.compute(
            c"throng: clear",
            &self.clear,
            [],
            [cells, tally],
            groups(cleared / SEGMENT, 1),
        )?;
        let read = [states, extensions, rigs, clips, poses, appearances, tables];
        on.compute(
            c"throng: classify",
            classify,
            read,
            [cells, keys, instances, shown],
            groups(state_count, 1),
        )?;
        on.compute(c"throng: sum", &self.sum, [], [cells], groups(segments, 1))?;
        on.compute(
            c"throng: draws",
            &self.draws,
            [directory.batch_buffer.buffer()],
            [cells, lists, commands, tally],
            groups(1, 1),
        )?;
        let each_block = groups(plan.blocks as usize, plan.views + 1);
        on.compute(
            c"throng: scatter",
            scatter,
            [keys, shown, tables],
            [cells, lists, instances, tally],
            each_block,
        )?;
        let pose = if any_overrides { &self.pose_with_overrides } else { &self.pose };
        for (number, page) in (0_u32..).zip(&directory.pages) {
            let baked = page.buffer();
            let read = [states, extensions, rigs, clips, &baked, &baked, lists, instances];
            on.compute_uniform(1, &number);
            on.compute(c"throng: pose", pose, read, [poses, cells], Groups::Indirect(commands))?;
        }
        Ok(())
    }
}
