//! A pattern as machine code, and running that.

use crate::bytes::Bytes;
use crate::emit;
use crate::outlook::Outlook;
use crate::tree::Tree;
use dynasmrt::mmap::{ExecutableBuffer, MutableBuffer};
use std::cell::UnsafeCell;
use std::mem::MaybeUninit;

/// The words that a search has for its choices. Only those that it uses take memory.
const STACK_WORDS: usize = 1 << 19;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u32)]
pub enum Outcome {
    Mismatch,
    Match,
    /// It met a character that it knows too little about, or ran out of stack.
    Unsure,
    OutOfSteps,
}

/// What the code needs besides its first arguments.
#[repr(C)]
pub(crate) struct Search {
    pub tables: *const u8,
    pub stack: *mut u64,
    /// A loop gives up past this. Above it, there is room for all that the code can push without looping.
    pub stack_limit: *mut u64,
    pub steps: i64,
    pub is_anchored: bool,
}

type Entry = unsafe extern "C" fn(*const u8, usize, usize, *mut i32, &Search) -> Outcome;

pub struct Native {
    code: ExecutableBuffer,
    entry: usize,
    tables: Box<[u8]>,
    groups: usize,
    first: Bytes,
}

impl Native {
    /// `None` for a pattern that is too large or that Oniguruma has rules of its own for, and on other processors.
    pub fn compile(tree: &Tree) -> Option<Native> {
        if !cfg!(all(target_arch = "x86_64", unix)) {
            return None;
        }
        let emit::Program { code, entry, tables } = emit::program(tree)?;
        let mut buffer = MutableBuffer::new(code.len()).ok()?;
        buffer.set_len(code.len());
        buffer.copy_from_slice(&code);
        let first = Outlook::of(&tree.root, tree.is_unicode).before(Bytes::ALL);
        Some(Native { code: buffer.make_exec().ok()?, entry, tables: tables.into(), groups: tree.groups, first })
    }

    pub fn memory_usage(&self) -> usize {
        self.code.len().next_multiple_of(4096) + self.tables.len()
    }

    /// Whether a match may start with `byte`.
    #[inline]
    pub fn may_start_with(&self, byte: u8) -> bool {
        self.first.contains(byte)
    }

    /// Looks for a match at `offset`, or from there on. `groups` is their starts and then their ends, all -1 at first.
    #[inline]
    pub fn search(&self, subject: &[u8], offset: usize, is_anchored: bool, steps: u64, groups: &mut [i32]) -> Outcome {
        thread_local!(static STACK: UnsafeCell<Box<[MaybeUninit<u64>]>> = Box::new_uninit_slice(STACK_WORDS).into());
        assert!(offset <= subject.len() && subject.len() <= i32::MAX as usize && groups.len() == 2 * self.groups);
        STACK.with(|stack| {
            // SAFETY: the code calls nothing, so it has the stack to itself. It checks each offset against the
            // subject's length, and writes only to the groups and to the stack, as `emit` describes.
            unsafe {
                let stack = (*stack.get()).as_mut_ptr().cast::<u64>();
                let stack_limit = stack.add(STACK_WORDS - emit::MOST_PUSHES);
                let steps = steps.min(1 << 62) as i64;
                let search = Search { tables: self.tables.as_ptr(), stack, stack_limit, steps, is_anchored };
                let entry = std::mem::transmute::<*const u8, Entry>(self.code.as_ptr().add(self.entry));
                entry(subject.as_ptr(), subject.len(), offset, groups.as_mut_ptr(), &search)
            }
        })
    }
}
