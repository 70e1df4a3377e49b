//! Where a search looks and what it finds, in the form that every engine shares.

use smallvec::{SmallVec, smallvec};
use std::ffi::c_int;
use std::ops::Range;

/// Where to look for a match, from a byte offset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
    Here,
}

/// The starts of all groups, then their ends. A group that took no part has -1 for both.
pub struct Groups(pub SmallVec<[c_int; INLINE_EDGES]>);

const INLINE_EDGES: usize = 20;

impl Groups {
    #[inline(always)]
    pub fn unset(count: usize) -> Groups {
        let fits = count * 2 <= INLINE_EDGES;
        Groups(if fits { SmallVec::from_buf_and_len([-1; INLINE_EDGES], count * 2) } else { smallvec![-1; count * 2] })
    }

    #[inline]
    pub fn whole_only(range: Range<usize>) -> Groups {
        let mut groups = Groups::unset(1);
        groups.0.copy_from_slice(&[range.start as c_int, range.end as c_int]);
        groups
    }

    /// How many there are, the whole match included.
    #[inline]
    pub fn count(&self) -> usize {
        self.0.len() / 2
    }

    #[inline]
    pub fn get(&self, group: usize) -> Option<Range<usize>> {
        let end = usize::try_from(*self.0.get(self.count().checked_add(group)?)?).ok()?;
        // `\K` in a lookahead can put the start after the end.
        Some(usize::try_from(self.0[group]).ok()?.min(end)..end)
    }

    #[inline]
    pub fn whole(&self) -> Range<usize> {
        self.get(0).unwrap_or_default()
    }
}
