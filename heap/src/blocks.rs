//! The reserved range: which blocks are in use and for what, and one mark bit for each word.

use crate::mapping::Mapping;
use crate::size_class::CLASS_SIZES;
use std::io;
use std::ops::Range;

pub const BLOCK_SIZE: usize = 32 << 10;
const BYTES_PER_MARK_WORD: usize = 8 * 64;
const LARGEST_HEAP: usize = 64 << 30;
const SMALLEST_HEAP: usize = 32 << 20;
/// About what a processor's TLB reaches with small pages. Below that, huge pages would save only page faults, and in a
/// virtual machine the first touch of one can stall for milliseconds.
const SMALL_PAGES: usize = 16 << 20;
const SMALLEST_RELEASE: usize = 2 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Free,
    /// `reciprocal` divides an offset in the block by the cell size.
    Small {
        class: u8,
        reciprocal: u32,
    },
    Large {
        blocks: u32,
    },
    Continuation {
        first: u32,
    },
}

#[derive(Clone, Copy)]
pub struct Info {
    pub usage: Use,
    /// Allocated in since the last collection.
    pub fresh: bool,
    /// Bytes that were marked at the last collection, for blocks of small cells.
    pub old: u32,
}

const FREE: Info = Info { usage: Use::Free, fresh: false, old: 0 };

pub struct Blocks {
    cells: Mapping,
    marks: Mapping,
    /// During a full collection, the marks as they were before it.
    earlier_marks: Vec<u64>,
    /// One entry for each block that has ever been used.
    pub info: Vec<Info>,
    /// No block below this one is free.
    first_free: usize,
}

impl Blocks {
    /// Takes as much address space as the process's limits allow.
    pub fn reserve() -> io::Result<Blocks> {
        let mut size = LARGEST_HEAP;
        let cells = loop {
            match Mapping::new(size) {
                Ok(all) if size < LARGEST_HEAP => {
                    // Half is left for stacks, machine code and Rust's allocator.
                    drop(all);
                    break Mapping::new(size / 2)?;
                }
                Ok(cells) => break cells,
                Err(error) if size <= SMALLEST_HEAP => return Err(error),
                Err(_) => size /= 2,
            }
        };
        cells.prefer_huge_pages(cells.start + SMALL_PAGES);
        let marks = Mapping::new(cells.size / 64)?;
        Ok(Blocks { cells, marks, earlier_marks: Vec::new(), info: Vec::new(), first_free: 0 })
    }

    pub fn capacity(&self) -> usize {
        self.cells.size
    }

    pub fn address(&self, block: u32) -> usize {
        self.cells.start + block as usize * BLOCK_SIZE
    }

    pub fn take_small(&mut self, class: usize) -> Option<u32> {
        let block = self.find_free(1)?;
        let reciprocal = (1u64 << 32).div_ceil(CLASS_SIZES[class].into()) as u32;
        self.info[block].usage = Use::Small { class: class as u8, reciprocal };
        Some(block as u32)
    }

    pub fn take_large(&mut self, count: usize) -> Option<u32> {
        let first = self.find_free(count)?;
        self.info[first..first + count].fill(Info { usage: Use::Continuation { first: first as u32 }, ..FREE });
        self.info[first].usage = Use::Large { blocks: count as u32 };
        Some(first as u32)
    }

    /// The lowest `count` free blocks in a row: low blocks are the ones most likely to be in the cache.
    fn find_free(&mut self, count: usize) -> Option<usize> {
        while self.info.get(self.first_free).is_some_and(|info| info.usage != Use::Free) {
            self.first_free += 1;
        }
        let (mut start, mut next) = (self.first_free, self.first_free);
        while next < self.info.len() && next - start < count {
            match self.info[next].usage {
                Use::Free => next += 1,
                Use::Large { blocks } => (start, next) = (next + blocks as usize, next + blocks as usize),
                _ => (start, next) = (next + 1, next + 1),
            }
        }
        let end = start.checked_add(count).filter(|&end| end <= self.cells.size / BLOCK_SIZE)?;
        if end > self.info.len() {
            self.info.resize(end, FREE);
        }
        Some(start)
    }

    pub fn free(&mut self, first: usize, count: usize) {
        self.info[first..first + count].fill(FREE);
        self.first_free = self.first_free.min(first);
    }

    /// Returns to the system the free blocks that are left once `keep` bytes of them are set aside.
    pub fn release_beyond(&mut self, keep: usize) {
        let (mut keep, mut block) = (keep / BLOCK_SIZE, 0);
        for run in self.info.chunk_by(|a, b| (a.usage == Use::Free) == (b.usage == Use::Free)) {
            if run[0].usage == Use::Free {
                let kept = keep.min(run.len());
                keep -= kept;
                if (run.len() - kept) * BLOCK_SIZE >= SMALLEST_RELEASE {
                    self.cells.release(self.address((block + kept) as u32), (run.len() - kept) * BLOCK_SIZE);
                }
            }
            block += run.len();
        }
    }

    /// The first block and the bounds of the cell that would hold `address`, in use or not.
    #[inline]
    pub fn locate(&self, address: usize) -> Option<(usize, Range<usize>)> {
        let offset = address.wrapping_sub(self.cells.start);
        let mut block = offset / BLOCK_SIZE;
        loop {
            let start = self.address(u32::try_from(block).ok()?);
            match self.info.get(block)?.usage {
                Use::Free => return None,
                Use::Small { class, reciprocal } => {
                    let size = CLASS_SIZES[class as usize] as usize;
                    let cell = ((offset % BLOCK_SIZE * reciprocal as usize) >> 32) * size;
                    return (cell + size <= BLOCK_SIZE).then_some((block, start + cell..start + cell + size));
                }
                Use::Large { blocks } => return Some((block, start..start + blocks as usize * BLOCK_SIZE)),
                Use::Continuation { first } => block = first as usize,
            }
        }
    }

    #[inline(always)]
    fn mark_bit(&self, cell: usize) -> (usize, u64) {
        let word = cell.wrapping_sub(self.cells.start) / 8;
        (word / 64, 1 << (word % 64))
    }

    #[inline(always)]
    pub fn is_marked(&self, cell: usize) -> bool {
        let (index, bit) = self.mark_bit(cell);
        self.marks.words()[index] & bit != 0
    }

    pub fn was_marked(&self, cell: usize) -> bool {
        let (index, bit) = self.mark_bit(cell);
        self.earlier_marks.get(index).is_some_and(|word| word & bit != 0)
    }

    /// Marks `cell`, and says whether it was unmarked.
    #[inline(always)]
    pub fn mark(&mut self, cell: usize) -> bool {
        let (index, bit) = self.mark_bit(cell);
        let word = &mut self.marks.words_mut()[index];
        let unmarked = *word & bit == 0;
        *word |= bit;
        unmarked
    }

    /// The first marked cell from `start` on, or `end`.
    pub fn next_marked(&self, start: usize, end: usize) -> usize {
        let (mut index, bit) = self.mark_bit(start);
        let mut word = self.marks.words()[index] & !(bit - 1);
        while word == 0 {
            index += 1;
            if self.cells.start + index * BYTES_PER_MARK_WORD >= end {
                return end;
            }
            word = self.marks.words()[index];
        }
        end.min(self.cells.start + index * BYTES_PER_MARK_WORD + word.trailing_zeros() as usize * 8)
    }

    pub fn count_marked(&self, block: usize) -> usize {
        const WORDS: usize = BLOCK_SIZE / BYTES_PER_MARK_WORD;
        self.marks.words()[block * WORDS..][..WORDS].iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn clear_marks(&mut self) {
        let used = &mut self.marks.words_mut()[..self.info.len() * BLOCK_SIZE / BYTES_PER_MARK_WORD];
        self.earlier_marks = used.to_vec();
        used.fill(0);
    }

    pub fn forget_earlier_marks(&mut self) {
        self.earlier_marks = Vec::new();
    }
}
