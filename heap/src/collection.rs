//! The heap's side of a collection: telling cells from other words, marking, and reusing what was not marked.

use crate::blocks::{BLOCK_SIZE, Use};
use crate::size_class::CLASS_SIZES;
use crate::{Heap, Run};
use std::ops::Range;

impl Heap {
    /// Starts a collection. A full one first makes every cell young.
    pub fn begin(&mut self, full: bool) {
        if full {
            self.blocks.clear_marks();
        }
    }

    /// Marks the cell at `cell`, and says whether it was unmarked.
    #[inline(always)]
    pub fn mark(&mut self, cell: usize) -> bool {
        self.blocks.mark(cell)
    }

    #[inline(always)]
    pub fn is_marked(&self, cell: usize) -> bool {
        self.blocks.is_marked(cell)
    }

    /// The start of the cell around `address`, which is either inside a cell in use or outside the heap.
    #[inline]
    pub fn enclosing(&self, address: usize) -> Option<usize> {
        self.blocks.locate(address).map(|(_, cell)| cell.start)
    }

    /// The cell in use that `word`, which may be any bits, points into.
    pub fn find(&self, word: usize) -> Option<Range<usize>> {
        let (block, cell) = self.blocks.locate(word)?;
        let info = self.blocks.info[block];
        let handed_out = match info.usage {
            Use::Small { class, .. } => {
                !(self.runs[class as usize].cursor..self.block_ends[class as usize]).contains(&cell.start)
            }
            _ => true,
        };
        let is_young = info.fresh && handed_out;
        (is_young || self.blocks.is_marked(cell.start) || self.blocks.was_marked(cell.start)).then_some(cell)
    }

    /// Ends a collection: every unmarked cell is now free. `rescanned` is how many bytes of old cells were traced,
    /// and `outside` how many the cells that it marked own outside the heap.
    pub fn finish(&mut self, full: bool, rescanned: usize, outside: usize) {
        let before = self.policy.old;
        let mut blocks = std::mem::take(&mut self.fresh);
        if full {
            self.blocks.forget_earlier_marks();
            self.partial.iter_mut().for_each(Vec::clear);
            self.blocks.info.iter_mut().for_each(|info| info.old = 0);
            self.policy.old = 0;
            blocks = (0..self.blocks.info.len() as u32).collect();
        }
        blocks.into_iter().rev().for_each(|block| self.review(block as usize));
        self.policy.old += outside;
        self.runs.fill(Run::default());
        self.block_ends.fill(0);
        if full {
            self.policy.after_full(self.blocks.capacity(), rescanned);
            self.blocks.release_beyond(self.policy.old_limit + self.policy.nursery);
        } else {
            self.policy.after_minor(self.blocks.capacity(), self.policy.old - before, rescanned);
        }
        self.policy.allocated = 0;
    }

    fn review(&mut self, block: usize) {
        self.blocks.info[block].fresh = false;
        match self.blocks.info[block].usage {
            Use::Small { class, .. } => {
                let old = self.blocks.count_marked(block) * CLASS_SIZES[class as usize] as usize;
                self.policy.old += old - self.blocks.info[block].old as usize;
                self.blocks.info[block].old = old as u32;
                if old == 0 {
                    self.blocks.free(block, 1);
                } else if old <= BLOCK_SIZE * 3 / 4 {
                    self.partial[class as usize].push(block as u32);
                }
            }
            Use::Large { blocks } if self.blocks.is_marked(self.blocks.address(block as u32)) => {
                self.policy.old += blocks as usize * BLOCK_SIZE;
            }
            Use::Large { blocks } => self.blocks.free(block, blocks as usize),
            Use::Free | Use::Continuation { .. } => {}
        }
    }

    /// The address of every old cell.
    pub fn marked_cells(&self) -> Vec<usize> {
        let end = self.blocks.address(self.blocks.info.len() as u32);
        let next = |from: usize| Some(self.blocks.next_marked(from, end)).filter(|&cell| cell < end);
        std::iter::successors(next(self.blocks.address(0)), |&cell| next(cell + 8)).collect()
    }
}
