//! Rust's allocator, made to end the process as a full heap does instead of aborting it.

use crate::{Result, error, gc};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

// Set on the machine's thread, except while a caller can handle a refusal.
thread_local!(static REFUSAL_IS_FATAL: Cell<bool> = const { Cell::new(false) });

/// The system's allocator, for the binary to make global.
pub struct Allocator;

pub(crate) fn adopt_thread() {
    REFUSAL_IS_FATAL.set(true);
}

/// Makes room for `count` more bytes, or raises `NoMemoryError`. Plain `try_reserve` would end the process.
#[inline]
pub fn reserve(bytes: &mut Vec<u8>, count: usize) -> Result<()> {
    if bytes.capacity() - bytes.len() >= count {
        return Ok(());
    }
    let was_fatal = REFUSAL_IS_FATAL.replace(false);
    let outcome = bytes.try_reserve(count);
    REFUSAL_IS_FATAL.set(was_fatal);
    outcome.map_err(|_| error::no_memory())
}

#[inline(always)]
fn checked(memory: *mut u8) -> *mut u8 {
    if memory.is_null() && REFUSAL_IS_FATAL.replace(false) {
        gc::out_of_memory();
    }
    memory
}

// SAFETY: every request goes to the system's allocator as it is.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as for `alloc`.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as for `alloc`.
        checked(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as for `alloc`.
        unsafe { System.dealloc(memory, layout) }
    }
}
