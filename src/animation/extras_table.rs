//! Where a frame keeps its characters' extras.

use super::Extras;
use crate::parallel::{self, STATES_PER_TASK};

/// Characters to a block. Each block has its own lists, so that a thread can fill it alone.
const BLOCK: usize = STATES_PER_TASK;
const NO_EXTRAS: u16 = u16::MAX;
const _: () = assert!(BLOCK <= NO_EXTRAS as usize);

/// Extras by character index. Clearing it keeps the memory of every list in it.
#[derive(Debug, Default)]
pub(crate) struct ExtrasTable {
    blocks: Vec<Block>,
}

/// Aligned, so that no two threads write to one cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Block {
    /// For each character, its place in `extras` or [`NO_EXTRAS`]. It ends after the last that has any.
    places: Vec<u16>,
    /// Those past `len` are stale.
    extras: Vec<Extras>,
    len: usize,
}

/// One character's place in an [`ExtrasTable`]. Left alone, the character has no extras.
pub(crate) struct Slot<'a> {
    block: &'a mut Block,
    row: usize,
}

impl ExtrasTable {
    pub fn clear(&mut self) {
        for block in &mut self.blocks {
            block.places.clear();
            block.len = 0;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.iter().all(|block| block.len == 0)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&Extras> {
        let block = self.blocks.get(index / BLOCK)?;
        block.extras.get(usize::from(*block.places.get(index % BLOCK)?))
    }

    /// Empty at first.
    pub fn get_or_insert(&mut self, index: usize) -> &mut Extras {
        self.grow_to(index + 1);
        let (block, row) = (&mut self.blocks[index / BLOCK], index % BLOCK);
        match block.places.get(row) {
            Some(&place) if place != NO_EXTRAS => &mut block.extras[usize::from(place)],
            _ => Slot { block, row }.empty(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Extras)> {
        (0..).step_by(BLOCK).zip(&self.blocks).flat_map(|(first, block)| {
            let places = (first..).zip(&block.places);
            places.filter_map(|(index, &at)| Some((index, block.extras.get(usize::from(at))?)))
        })
    }

    /// Calls `write` from many threads, with the index, source and slot of each character from
    /// `first` on. They must have no extras yet.
    pub fn fill_from<S: Send>(
        &mut self,
        first: usize,
        sources: &mut [S],
        write: impl Fn(usize, &mut S, Slot) + Sync,
    ) {
        let end = first + sources.len();
        self.grow_to(end);
        let fill_block = |first: usize, sources: &mut [S], block: &mut Block| {
            for (index, source) in (first..).zip(sources) {
                write(index, source, Slot { block, row: index % BLOCK });
            }
        };
        let aligned = first.next_multiple_of(BLOCK).min(end);
        let (head, rest) = sources.split_at_mut(aligned - first);
        if !head.is_empty() {
            fill_block(first, head, &mut self.blocks[first / BLOCK]);
        }
        let blocks = &mut self.blocks[aligned.div_ceil(BLOCK)..end.div_ceil(BLOCK)];
        parallel::for_each_chunk_with(rest, BLOCK, blocks, |offset, sources, block| {
            fill_block(aligned + offset, sources, block);
        });
    }

    /// [`fill_from`](Self::fill_from), for the first `count` characters and with no sources.
    pub fn fill(&mut self, count: usize, write: impl Fn(usize, Slot) + Sync) {
        self.fill_from(0, &mut vec![(); count], |index, (), slot| write(index, slot));
    }

    fn grow_to(&mut self, characters: usize) {
        let blocks = characters.div_ceil(BLOCK).max(self.blocks.len());
        self.blocks.resize_with(blocks, Block::default);
    }
}

impl<'a> Slot<'a> {
    /// Gives the character a copy of `extras`.
    #[inline]
    pub fn set(self, extras: &Extras) {
        self.stale().clone_from(extras);
    }

    /// Gives the character extras, to fill in.
    #[inline]
    pub fn empty(self) -> &'a mut Extras {
        let extras = self.stale();
        extras.clear();
        extras
    }

    #[inline(always)]
    fn stale(self) -> &'a mut Extras {
        let Self { block: Block { places, extras, len }, row } = self;
        if places.len() <= row {
            places.resize(row + 1, NO_EXTRAS);
        }
        places[row] = *len as u16;
        if extras.len() == *len {
            extras.push(Extras::default());
        }
        *len += 1;
        &mut extras[*len - 1]
    }
}
