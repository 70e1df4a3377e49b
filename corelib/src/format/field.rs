//! The room that a directive gives its value.

use super::template::Flags;
use crate::output::reserve;
use truby_runtime::Result;

#[derive(Clone, Copy)]
pub struct Field {
    pub flags: Flags,
    pub width: usize,
    pub precision: Option<usize>,
}

pub fn pad(out: &mut Vec<u8>, filler: u8, count: usize) -> Result<()> {
    insert(out, out.len(), filler, count)
}

#[inline]
pub fn insert(out: &mut Vec<u8>, position: usize, filler: u8, count: usize) -> Result<()> {
    if count > 0 {
        let end = out.len();
        reserve(out, count)?;
        out.resize(end + count, filler);
        out.copy_within(position..end, position + count);
        out[position..position + count].fill(filler);
    }
    Ok(())
}

impl Field {
    pub fn write_sign(self, out: &mut Vec<u8>, is_negative: bool) {
        match self.flags {
            _ if is_negative => out.push(b'-'),
            Flags { plus: true, .. } => out.push(b'+'),
            Flags { space: true, .. } => out.push(b' '),
            _ => {}
        }
    }

    /// Widens the number that ends `out` and begins at `start`. `digits` says where the zero flag fills, and with what.
    pub fn justify(self, out: &mut Vec<u8>, start: usize, digits: Option<(usize, u8)>) -> Result<()> {
        let missing = self.width.saturating_sub(out.len() - start);
        match digits {
            _ if self.flags.left => pad(out, b' ', missing),
            Some((position, filler)) if self.flags.zero => insert(out, position, filler, missing),
            _ => insert(out, start, b' ', missing),
        }
    }
}
