//! GPU buffers that many rigs share. SDL looks each bound buffer up by linear search, so a buffer for
//! each mesh would make recording quadratic.

use std::cell::{Ref, RefCell};
use std::ffi::CStr;
use std::ops::Range;
use std::rc::{Rc, Weak};

use sdl3_sys::gpu::SDL_GPUBufferUsageFlags as Usage;

use super::RenderError;
use super::memory::grow;
use super::sdl::{Buffer, Gpu};

/// Blocks start at a multiple of this, which is the size of the largest record that shaders index.
const ALIGNMENT: usize = 32;

/// Hands out blocks from as few buffers as hold them.
pub(super) struct Heap {
    name: &'static CStr,
    usage: Usage,
    /// A page lives as long as any of its blocks.
    pages: Vec<Weak<Page>>,
}

/// One of a heap's buffers. It grows with its blocks, up to what a shader can bind.
pub(super) struct Page {
    name: &'static CStr,
    usage: Usage,
    space: RefCell<FreeList>,
    /// `None` until the first [`commit`](Self::commit).
    buffer: RefCell<Option<Buffer>>,
}

/// A range of a page, given back when dropped.
pub(super) struct Block {
    pub page: Rc<Page>,
    range: Range<usize>,
}

impl Heap {
    pub const fn new(name: &'static CStr, usage: Usage) -> Self {
        Self { name, usage, pages: Vec::new() }
    }

    /// Takes the first gap that fits. Nothing happens on the GPU until the page is committed.
    pub fn allocate(&mut self, bytes: usize) -> Block {
        let bytes = bytes.max(1).next_multiple_of(ALIGNMENT);
        let take = |page: Rc<Page>| {
            let range = page.space.borrow_mut().take(bytes)?;
            Some(Block { page, range })
        };
        self.pages.retain(|page| page.strong_count() > 0);
        self.pages.iter().filter_map(Weak::upgrade).find_map(take).unwrap_or_else(|| {
            let space = FreeList::new(bytes.max(Buffer::MAX_STORAGE)).into();
            let page =
                Rc::new(Page { name: self.name, usage: self.usage, space, buffer: None.into() });
            self.pages.push(Rc::downgrade(&page));
            take(page).expect("a new page has room")
        })
    }
}

impl Page {
    /// Makes its buffer hold every block, keeping what earlier command buffers stored.
    pub fn commit(&self, gpu: &Gpu) -> Result<(), RenderError> {
        let (space, mut buffer) = (self.space.borrow(), self.buffer.borrow_mut());
        let held = buffer.as_ref().map_or(0, Buffer::bytes);
        if held < space.top() {
            let bytes = grow(gpu, held, space.top(), space.capacity);
            let larger = Buffer::new(gpu, self.name, self.usage, bytes)?;
            if let Some(smaller) = &*buffer {
                let commands = gpu.commands()?;
                commands.copy(|pass| pass.duplicate(smaller, &larger, held))?;
                commands.submit()?;
            }
            *buffer = Some(larger);
        }
        Ok(())
    }

    /// # Panics
    /// If it was never committed.
    pub fn buffer(&self) -> Ref<'_, Buffer> {
        Ref::map(self.buffer.borrow(), |buffer| buffer.as_ref().expect("committed before use"))
    }
}

impl Block {
    /// In bytes, from the start of its page.
    pub fn offset(&self) -> usize {
        self.range.start
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.page.space.borrow_mut().give_back(self.range.clone());
    }
}

struct FreeList {
    capacity: usize,
    /// In order; none is empty, and none touches the next.
    gaps: Vec<Range<usize>>,
}

impl FreeList {
    fn new(capacity: usize) -> Self {
        Self { capacity, gaps: Vec::from_iter(std::iter::once(0..capacity)) }
    }

    /// The end of the last range that is taken.
    fn top(&self) -> usize {
        self.gaps
            .last()
            .filter(|gap| gap.end == self.capacity)
            .map_or(self.capacity, |gap| gap.start)
    }

    fn take(&mut self, length: usize) -> Option<Range<usize>> {
        let at = self.gaps.iter().position(|gap| gap.len() >= length)?;
        let start = self.gaps[at].start;
        self.gaps[at].start += length;
        if self.gaps[at].is_empty() {
            self.gaps.remove(at);
        }
        Some(start..start + length)
    }

    fn give_back(&mut self, mut range: Range<usize>) {
        let at = self.gaps.partition_point(|gap| gap.end < range.start);
        while self.gaps.get(at).is_some_and(|gap| gap.start <= range.end) {
            let touching = self.gaps.remove(at);
            range = range.start.min(touching.start)..range.end.max(touching.end);
        }
        self.gaps.insert(at, range);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_never_overlap_and_all_space_comes_back() {
        let (mut heap, mut rng) = (Heap::new(c"test", Buffer::VERTEX), fastrand::Rng::with_seed(1));
        let (kept, mut blocks) = (heap.allocate(0), Vec::<Block>::new());
        for _ in 0..2000 {
            if blocks.len() > rng.usize(..60) {
                blocks.swap_remove(rng.usize(..blocks.len()));
                continue;
            }
            let bytes = rng.usize(..Buffer::MAX_STORAGE / 8) >> rng.u32(..4);
            let new = heap.allocate(bytes);
            assert!(new.range.len() >= bytes && new.range.end <= new.page.space.borrow().top());
            for old in blocks.iter().filter(|old| Rc::ptr_eq(&old.page, &new.page)) {
                assert!(old.range.end <= new.range.start || new.range.end <= old.range.start);
            }
            blocks.push(new);
        }
        assert!(heap.pages.len() > 1);
        blocks.clear();
        let space = kept.page.space.borrow();
        assert_eq!((space.top(), space.gaps.len()), (ALIGNMENT, 1));
        assert_eq!(heap.pages.iter().filter_map(Weak::upgrade).count(), 1);
    }
}
