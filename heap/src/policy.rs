//! When to collect.

const SMALLEST_NURSERY: usize = 4 << 20;
const LARGEST_NURSERY: usize = 64 << 20;
const SMALLEST_OLD_GROWTH: usize = 10 << 20;

pub struct Policy {
    pub allocated: usize,
    pub nursery: usize,
    pub old: usize,
    pub old_limit: usize,
    /// In a crowded heap, how much more may be allocated before a full collection, whatever survives.
    reprieve: Option<usize>,
    fixed: bool,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy {
            allocated: 0,
            nursery: SMALLEST_NURSERY,
            old: 0,
            old_limit: SMALLEST_OLD_GROWTH,
            reprieve: None,
            fixed: false,
        }
    }
}

impl Policy {
    pub fn fix_nursery(&mut self, bytes: usize) {
        (self.nursery, self.fixed) = (bytes, true);
    }

    pub fn free_nursery(&mut self) {
        (self.nursery, self.fixed) = (SMALLEST_NURSERY, false);
    }

    pub fn wants_full(&self) -> bool {
        self.old >= self.old_limit || self.reprieve.is_some_and(|bytes| self.allocated >= bytes)
    }

    /// A small nursery stays in the cache, but a minor collection is only cheap when several times as much was
    /// allocated as it had to trace. What `survived` costs the same in any nursery unless a larger one lets it die,
    /// so for that the nursery stays a small part of the heap. What was `rescanned` costs each time. It must also fit
    /// well into what is left of the heap's `capacity`.
    pub fn after_minor(&mut self, capacity: usize, survived: usize, rescanned: usize) {
        self.reprieve = self.reprieve.map(|bytes| bytes.saturating_sub(self.allocated));
        if !self.fixed {
            let largest = (self.old / 5).clamp(2 * SMALLEST_NURSERY, LARGEST_NURSERY).max(rescanned);
            let largest = largest.min(capacity.saturating_sub(self.old) / 8).max(SMALLEST_NURSERY);
            self.nursery = ((self.nursery * 3 + (survived + rescanned) * 16) / 4).clamp(SMALLEST_NURSERY, largest);
        }
    }

    /// The next full collection comes while the heap, of `capacity` bytes, still has room. Allocation cannot
    /// collect, so a crowded heap also looks for room as often as the bytes that it `traced` make affordable.
    pub fn after_full(&mut self, capacity: usize, traced: usize) {
        self.reprieve = (self.old > capacity / 2).then_some(traced);
        self.old_limit = self.old + (self.old / 2).min(capacity.saturating_sub(self.old) / 2).max(SMALLEST_OLD_GROWTH);
    }
}
