//! The stack that parsing runs on. It is sized for the worst text of a given length, so nothing checks it.

use crate::DEEPEST;
use corosensei::stack::{Stack, StackPointer};
use std::cell::Cell;

/// Bounds on the stack that a level of nesting takes, and that a link of a long chain of alternatives does.
const PER_LEVEL: usize = 32 << 10;
const PER_BYTE: usize = 512;
const SMALLEST: usize = 8 << 20;
const LARGEST_KEPT: usize = 512 << 20;
/// A multiple of every page size.
const GUARD: usize = 64 << 10;

/// Unlike corosensei's own stack, this may be larger than the machine's memory.
struct Mapping {
    start: StackPointer,
    size: usize,
}

impl Mapping {
    fn new(size: usize) -> Option<Mapping> {
        let size = size.next_multiple_of(GUARD) + GUARD;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: the system chooses the address, so nothing is replaced.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), size, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
        let mapping = Mapping { start: StackPointer::new(start as usize).filter(|_| start != libc::MAP_FAILED)?, size };
        // SAFETY: the guard is the start of the new mapping.
        (unsafe { libc::mprotect(start, GUARD, libc::PROT_NONE) } == 0).then_some(mapping)
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the mapping is this value's, and whatever ran on it has returned.
        unsafe { libc::munmap(self.start.get() as *mut _, self.size) };
    }
}

// SAFETY: both ends are aligned to pages, the lowest pages are a guard, and the rest is writable.
unsafe impl Stack for Mapping {
    fn base(&self) -> StackPointer {
        self.start.saturating_add(self.size)
    }

    fn limit(&self) -> StackPointer {
        self.start
    }
}

/// Runs `parse` on a stack that is enough whatever `text` holds. `None` if there is no address space for one.
pub fn run_for<T>(text: &[u8], parse: impl FnOnce() -> T) -> Option<T> {
    // Every level of nesting takes a byte of source.
    let size = (text.len() + 32).min(DEEPEST) * PER_LEVEL + text.len() * PER_BYTE;
    // Mapping a stack and touching its pages costs more than parsing most texts does, so one is kept.
    thread_local!(static SPARE: Cell<Option<Mapping>> = const { Cell::new(None) });
    let spare = SPARE.take().filter(|spare| spare.size >= size + GUARD);
    let mut stack = spare.or_else(|| Mapping::new(size.max(SMALLEST)))?;
    let parsed = corosensei::on_stack(&mut stack, parse);
    if stack.size <= LARGEST_KEPT {
        SPARE.set(Some(stack));
    }
    Some(parsed)
}
