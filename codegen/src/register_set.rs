//! A set of virtual registers.

use regalloc2::VReg;

#[derive(Clone, Default)]
pub struct RegisterSet(Vec<u64>);

impl RegisterSet {
    /// Returns whether any of them is new.
    pub fn add_all(&mut self, other: &RegisterSet) -> bool {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        let mut new = 0;
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            new |= other & !*word;
            *word |= other;
        }
        new != 0
    }

    pub fn add(&mut self, register: VReg) {
        self.0.resize(self.0.len().max(register.vreg() / 64 + 1), 0);
        self.0[register.vreg() / 64] |= 1 << (register.vreg() % 64);
    }

    pub fn remove(&mut self, register: VReg) {
        if let Some(word) = self.0.get_mut(register.vreg() / 64) {
            *word &= !(1 << (register.vreg() % 64));
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn contains(&self, register: VReg) -> bool {
        self.0.get(register.vreg() / 64).is_some_and(|word| word >> (register.vreg() % 64) & 1 != 0)
    }

    /// The numbers of the registers, in order.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let without_lowest = |&rest: &u64| Some(rest & rest.wrapping_sub(1));
            let rests = std::iter::successors(Some(word), without_lowest).take_while(|&rest| rest != 0);
            rests.map(move |rest| index * 64 + rest.trailing_zeros() as usize)
        })
    }
}
