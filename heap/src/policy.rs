//! When to collect.

const SMALLEST_NURSERY: usize = 4 << 20;
const LARGEST_NURSERY: usize = 64 << 20;
const SMALLEST_OLD_GROWTH: usize = 10 << 20;

pub struct Policy {
    pub allocated: usize,
    pub nursery: usize,
    pub old: usize,
    pub old_limit: usize,
    fixed: bool,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy { allocated: 0, nursery: SMALLEST_NURSERY, old: 0, old_limit: SMALLEST_OLD_GROWTH, fixed: false }
    }
}

impl Policy {
    pub fn fix_nursery(&mut self, bytes: usize) {
        (self.nursery, self.fixed) = (bytes, true);
    }

    pub fn free_nursery(&mut self) {
        (self.nursery, self.fixed) = (SMALLEST_NURSERY, false);
    }

    /// A small nursery stays in the cache, but a minor collection is only cheap when several times as much was
    /// allocated as it had to trace. What `survived` costs the same in any nursery unless a larger one lets it die,
    /// so for that the nursery stays a small part of the heap. What was `rescanned` costs each time.
    pub fn after_minor(&mut self, survived: usize, rescanned: usize) {
        if !self.fixed {
            let largest = (self.old / 5).clamp(2 * SMALLEST_NURSERY, LARGEST_NURSERY).max(rescanned);
            self.nursery = ((self.nursery * 3 + (survived + rescanned) * 16) / 4).clamp(SMALLEST_NURSERY, largest);
        }
    }

    /// The next full collection comes while the heap, of `capacity` bytes, still has room.
    pub fn after_full(&mut self, capacity: usize) {
        self.old_limit = self.old + (self.old / 2).min(capacity.saturating_sub(self.old) / 2).max(SMALLEST_OLD_GROWTH);
    }
}
