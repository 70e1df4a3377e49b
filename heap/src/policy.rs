//! When to collect.

const SMALLEST_NURSERY: usize = 4 << 20;
const LARGEST_NURSERY: usize = 64 << 20;
const SMALLEST_OLD_LIMIT: usize = 12 << 20;

pub struct Policy {
    pub allocated: usize,
    pub nursery: usize,
    pub old: usize,
    pub old_limit: usize,
    fixed: bool,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy { allocated: 0, nursery: SMALLEST_NURSERY, old: 0, old_limit: SMALLEST_OLD_LIMIT, fixed: false }
    }
}

impl Policy {
    pub fn fix_nursery(&mut self, bytes: usize) {
        (self.nursery, self.fixed) = (bytes, true);
    }

    pub fn free_nursery(&mut self) {
        (self.nursery, self.fixed) = (SMALLEST_NURSERY, false);
    }

    /// A small nursery stays in the cache, but a minor collection that had `work` bytes to trace is only cheap when
    /// several times as much was allocated for it. The nursery stays in proportion to the heap.
    pub fn after_minor(&mut self, work: usize) {
        if !self.fixed {
            let largest = (self.old / 2).clamp(2 * SMALLEST_NURSERY, LARGEST_NURSERY).max(work);
            self.nursery = ((self.nursery * 3 + work * 16) / 4).clamp(SMALLEST_NURSERY, largest);
        }
    }

    pub fn after_full(&mut self) {
        self.old_limit = (self.old * 2).max(SMALLEST_OLD_LIMIT);
    }
}
