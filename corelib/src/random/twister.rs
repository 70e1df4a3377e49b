//! The Mersenne Twister, seeded and drawn from so that a seed gives the numbers that it gives on CRuby.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

pub const WORDS: usize = 624;
const REACH: usize = 397;

#[derive(Clone)]
pub struct Twister {
    pub state: [u32; WORDS],
    /// How many words of the state have been given out.
    pub used: usize,
}

/// Lowest first, and at least one.
pub fn words_of(number: &UBig) -> Vec<u32> {
    let halves = number.as_words().iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
    halves.chain([0]).take(number.bit_len().div_ceil(32).max(1)).collect()
}

pub fn from_words(words: &[u32]) -> UBig {
    UBig::from_le_bytes(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>())
}

fn spread(word: u32, factor: u32) -> u32 {
    (word ^ word >> 30).wrapping_mul(factor)
}

impl Twister {
    pub fn new(seed: &UBig) -> Twister {
        match words_of(seed).as_slice() {
            &[word] => Twister::of_word(word),
            [key @ .., 1] | key => Twister::of_key(key),
        }
    }

    fn of_word(seed: u32) -> Twister {
        let mut state = [seed; WORDS];
        for index in 1..WORDS {
            state[index] = spread(state[index - 1], 1_812_433_253).wrapping_add(index as u32);
        }
        Twister { state, used: WORDS }
    }

    fn of_key(key: &[u32]) -> Twister {
        let mut state = Twister::of_word(19_650_218).state;
        let absorbing = WORDS.max(key.len());
        for (round, index) in (1..WORDS).cycle().take(absorbing + WORDS - 1).enumerate() {
            let (factor, addend) = match round % key.len() {
                position if round < absorbing => (1_664_525, key[position].wrapping_add(position as u32)),
                _ => (1_566_083_941, (index as u32).wrapping_neg()),
            };
            state[index] = (state[index] ^ spread(state[index - 1], factor)).wrapping_add(addend);
            state[0] = state[WORDS - 1];
        }
        state[0] = 1 << 31;
        Twister { state, used: WORDS }
    }

    #[cold]
    fn twist(&mut self) {
        let wrapped = |index: usize| if index < WORDS { index } else { index - WORDS };
        for index in 0..WORDS {
            let joined = self.state[index] & 1 << 31 | self.state[wrapped(index + 1)] & u32::MAX >> 1;
            self.state[index] = self.state[wrapped(index + REACH)] ^ (joined >> 1) ^ ((joined & 1) * 0x9908_b0df);
        }
        self.used = 0;
    }

    #[inline]
    pub fn word(&mut self) -> u32 {
        if self.used >= WORDS {
            self.twist();
        }
        let mut word = self.state[self.used];
        self.used += 1;
        word ^= word >> 11;
        word ^= word << 7 & 0x9d2c_5680;
        word ^= word << 15 & 0xefc6_0000;
        word ^ word >> 18
    }

    /// From 0 up to 1, which it never is.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        let (high, low) = (u64::from(self.word() >> 5), u64::from(self.word() >> 6));
        (high << 26 | low) as f64 / (1u64 << 53) as f64
    }

    /// From 0 to 1, both included.
    pub fn closed_fraction(&mut self) -> f64 {
        let bits = u128::from(self.word()) << 32 | u128::from(self.word());
        ((bits * (1 << 53 | 1)) >> 64) as f64 / (1u64 << 53) as f64
    }

    /// Fills `drawn` with a number from 0 to `most`. Both have their lowest word first, and the last of `most` is not
    /// zero. Drawing starts over at the first word that makes the number too large.
    #[inline(always)]
    pub fn at_most(&mut self, most: &[u32], drawn: &mut [u32]) {
        'attempt: loop {
            let mut is_at_bound = true;
            for (index, &bound) in most.iter().enumerate().rev() {
                let unused_bits = if index + 1 == most.len() { bound.leading_zeros() } else { 0 };
                drawn[index] = self.word() & u32::MAX >> unused_bits;
                if is_at_bound && drawn[index] > bound {
                    continue 'attempt;
                }
                is_at_bound &= drawn[index] == bound;
            }
            return;
        }
    }

    /// From 0 to `most`, both included.
    #[inline]
    pub fn small_at_most(&mut self, most: u64) -> u64 {
        let mut drawn = [0; 2];
        match [most as u32, (most >> 32) as u32] {
            [0, 0] => {}
            [low, 0] => self.at_most(&[low], &mut drawn),
            both => self.at_most(&both, &mut drawn),
        }
        u64::from(drawn[1]) << 32 | u64::from(drawn[0])
    }
}
