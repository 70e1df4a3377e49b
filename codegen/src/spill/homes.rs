//! Gives each saved value a word of the frame, sharing words between values that are never saved at the same time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// For each value, the first and the last instruction at which its home matters.
pub struct Homes(Vec<Option<(usize, usize)>>);

impl Homes {
    pub fn new(values: usize) -> Homes {
        Homes(vec![None; values])
    }

    pub fn touch(&mut self, value: usize, position: usize) {
        let (first, last) = self.0[value].unwrap_or((position, position));
        self.0[value] = Some((first.min(position), last.max(position)));
    }

    /// Makes the home of `value`, if it has one yet, last until `position`.
    pub fn prolong(&mut self, value: usize, position: usize) {
        if self.0[value].is_some() {
            self.touch(value, position);
        }
    }

    /// Gives the word of each value, and the number of words.
    pub fn assign(self) -> (Vec<u32>, u32) {
        let mut spans: Vec<_> = self.0.iter().enumerate().filter_map(|(value, span)| Some(((*span)?, value))).collect();
        spans.sort_unstable();
        let (mut words, mut count) = (vec![0; self.0.len()], 0);
        let (mut taken, mut free) = (BinaryHeap::new(), BinaryHeap::new());
        for ((first, last), value) in spans {
            while let Some(&Reverse((until, word))) = taken.peek()
                && until < first
            {
                taken.pop();
                free.push(Reverse(word));
            }
            words[value] = free.pop().map_or(count, |Reverse(word)| word);
            count = count.max(words[value] + 1);
            taken.push(Reverse((last, words[value])));
        }
        (words, count)
    }
}
