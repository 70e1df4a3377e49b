//! A small cache for what is slow to look up about a character. A text mostly repeats a few of them.

const LINES: usize = 128;

pub struct Memo<T>([Option<(u32, T)>; LINES]);

impl<T: Copy> Default for Memo<T> {
    #[inline]
    fn default() -> Memo<T> {
        Memo([None; LINES])
    }
}

impl<T: Copy> Memo<T> {
    #[inline]
    pub fn get(&mut self, code: u32, look_up: impl FnOnce() -> T) -> T {
        // Accented Latin letters would otherwise share their lines with plain ones.
        match &mut self.0[(code ^ code >> 1 & 0x40) as usize % LINES] {
            Some((known, answer)) if *known == code => *answer,
            line => line.insert((code, look_up())).1,
        }
    }
}
