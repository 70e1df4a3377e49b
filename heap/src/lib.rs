//! A non-moving generational heap that knows nothing of what it stores.
//!
//! Memory is one reserved range cut into blocks. A block holds cells of one size, or is part of one large cell.
//! Mark bits are sticky: a marked cell is old, and a minor collection marks only what was allocated since the last
//! one. Nothing is swept: allocation bumps through the runs between marked cells.
//!
//! Allocation never collects. The owner asks [`Heap::wants_collection`] and then drives one:
//! [`Heap::begin`], [`Heap::mark`] for all that it reaches, [`Heap::finish`].

mod blocks;
mod collection;
#[allow(unsafe_code)]
mod mapping;
mod policy;
mod size_class;

use blocks::{BLOCK_SIZE, Blocks};
use policy::Policy;
use size_class::{CLASS_COUNT, CLASS_SIZES};
pub use size_class::{LARGEST_SMALL_CELL, cell_size, class_of};

/// Free cells of one size, side by side. Compiled code bumps `cursor` itself.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Run {
    cursor: usize,
    limit: usize,
}

#[repr(C)]
pub struct Heap {
    runs: [Run; CLASS_COUNT],
    /// For each size class, the end of the last cell of the block that its run is in.
    block_ends: [usize; CLASS_COUNT],
    /// For each size class, the blocks that have both old and free cells.
    partial: [Vec<u32>; CLASS_COUNT],
    /// The blocks allocated in since the last collection.
    fresh: Vec<u32>,
    blocks: Blocks,
    policy: Policy,
    on_pressure: fn(),
}

impl Heap {
    /// Reserves address space. `on_pressure` is called from allocation once a collection is due.
    pub fn new(on_pressure: fn()) -> std::io::Result<Heap> {
        Ok(Heap {
            runs: [Run::default(); CLASS_COUNT],
            block_ends: [0; CLASS_COUNT],
            partial: std::array::from_fn(|_| Vec::new()),
            fresh: Vec::new(),
            blocks: Blocks::reserve()?,
            policy: Policy::default(),
            on_pressure,
        })
    }

    /// Where, in a `Heap`, the [`Run`] for cells of `size` bytes is.
    pub fn run_offset(size: usize) -> usize {
        class_of(size) * size_of::<Run>()
    }

    /// The address of an uninitialized cell of [`cell_size`]`(size)` bytes, or `None` if memory has run out.
    #[inline(always)]
    pub fn allocate(&mut self, size: usize) -> Option<usize> {
        if size > LARGEST_SMALL_CELL {
            return self.allocate_large(size);
        }
        let class = class_of(size);
        let run = &mut self.runs[class];
        let cell = run.cursor;
        let next = cell + CLASS_SIZES[class] as usize;
        if next > run.limit {
            return self.refill(class);
        }
        run.cursor = next;
        Some(cell)
    }

    #[cold]
    fn refill(&mut self, class: usize) -> Option<usize> {
        let size = CLASS_SIZES[class] as usize;
        let mut start = self.runs[class].limit;
        loop {
            let end = self.block_ends[class];
            while start < end && self.blocks.is_marked(start) {
                start += size;
            }
            if start < end {
                let limit = self.blocks.next_marked(start, end);
                self.runs[class] = Run { cursor: start + size, limit };
                self.account(limit - start);
                return Some(start);
            }
            let block = self.partial[class].pop().or_else(|| self.blocks.take_small(class))?;
            start = self.enter(block);
            self.block_ends[class] = start + BLOCK_SIZE / size * size;
        }
    }

    #[cold]
    fn allocate_large(&mut self, size: usize) -> Option<usize> {
        let block = self.blocks.take_large(size.div_ceil(BLOCK_SIZE))?;
        self.account(size);
        Some(self.enter(block))
    }

    fn enter(&mut self, block: u32) -> usize {
        self.blocks.info[block as usize].fresh = true;
        self.fresh.push(block);
        self.blocks.address(block)
    }

    /// Counts `bytes` towards the next collection. Memory from other allocators that cells own goes here too.
    pub fn account(&mut self, bytes: usize) {
        self.policy.allocated += bytes;
        if self.wants_collection() {
            (self.on_pressure)();
        }
    }

    pub fn wants_collection(&self) -> bool {
        self.policy.allocated >= self.policy.nursery
    }

    /// Whether the old generation has grown enough that the next collection should mark everything.
    pub fn wants_full_collection(&self) -> bool {
        self.policy.wants_full()
    }

    pub fn is_nearly_full(&self) -> bool {
        self.policy.old > self.blocks.capacity() / 4 * 3
    }

    /// Bytes in old cells.
    pub fn old_bytes(&self) -> usize {
        self.policy.old
    }

    /// Makes a collection due after `bytes` of allocation, whatever survives.
    pub fn fix_nursery(&mut self, bytes: usize) {
        self.policy.fix_nursery(bytes);
    }

    /// Undoes [`Heap::fix_nursery`].
    pub fn free_nursery(&mut self) {
        self.policy.free_nursery();
    }
}
