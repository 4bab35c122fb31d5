//! The sizes of one frame's work. See `shaders/include/plan.glsl`.

use crate::renderer::sdl::Buffer;
use crate::renderer::shaders::{constants, shader_struct};

shader_struct!(Plan {
    characters: u32,
    framed: u32,
    states: u32,
    chunks: u32,
    appearances: u32,
    rigs: u32,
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
    snap: f32,
});

const POSE_CLASSES: usize = constants::POSE_CLASSES as usize;
pub(super) const SEGMENT: usize = constants::SEGMENT as usize;
pub(super) const WORD: usize = size_of::<u32>();

impl Plan {
    /// One thread walks a block, waiting for memory at each step, while shorter blocks mean more cells
    /// to clear and sum. A step is reckoned to take as long as this many cells.
    const CELLS_PER_STEP: usize = 8192;
    const MIN_BLOCK_SIZE: usize = 32;
    /// Past this, blocks grow longer than is good for speed, so that the cells still fit a buffer.
    const MAX_CELLS: usize = Buffer::MAX_STORAGE / 8;

    /// Parts in sight, over all views. No GPU draws so many in a frame; past them, the last views' lists
    /// are cut short.
    const MAX_PART_ENTRIES: usize = 1 << 23;

    /// Fills in the sizes of the counting sort, from the others.
    pub fn with_blocks(self) -> Self {
        let first_rows_list = self.first_pose_list() + POSE_CLASSES;
        let further_bands = self.views * self.lists_per_view * (constants::BANDS - 1);
        let bands = first_rows_list + POSE_CLASSES + further_bands as usize;
        let states = self.states as usize;
        let block_size = (states * bands / Self::CELLS_PER_STEP).isqrt().max(Self::MIN_BLOCK_SIZE);
        let block_size = block_size.max(states.div_ceil((Self::MAX_CELLS / bands).max(1)));
        let blocks = states.div_ceil(block_size);
        Self {
            block_size: block_size as u32,
            blocks: blocks as u32,
            cells: (bands * blocks).next_multiple_of(SEGMENT) as u32,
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

    pub fn first_pose_list(&self) -> usize {
        (self.views * (self.lists_per_view + constants::CULL_CAUSES)) as usize
    }

    pub fn first_list_tally(&self) -> usize {
        (constants::TALLY_HEADER_WORDS + self.rigs * constants::POSE_CAUSES) as usize
    }

    pub fn tally_words(&self) -> usize {
        self.first_list_tally() + self.first_pose_list()
    }

    /// Two if any character is mirrored: those need the other faces culled, so lists of their own.
    pub fn sides(&self) -> u32 {
        self.lists_per_view / self.lists_per_side
    }

    /// Over all views and sides.
    pub fn draws(&self) -> u32 {
        self.views * self.sides() * self.batches
    }

    /// Where the indirect command of a draw, counted over all views and sides, starts.
    pub fn command_offset(draw: u32) -> usize {
        (3 + 5 * draw as usize) * WORD
    }
}
