//! Room in the buffer that output is gathered in, for a size that the program decides.

use truby_runtime::error::no_memory;
use truby_runtime::value::string::MAX_LENGTH;
use truby_runtime::{Encoding, Result, Str, allocator};

/// A long run gets this much more, since the small writes after it would double the buffer and could not raise.
const SLACK: usize = 1 << 20;

/// Makes room for `count` more bytes, unless no String could hold them or the system has none.
#[inline]
pub fn reserve(out: &mut Vec<u8>, count: usize) -> Result<()> {
    if out.len().saturating_add(count) > MAX_LENGTH {
        return Err(no_memory());
    }
    allocator::reserve(out, if count > SLACK { count + SLACK } else { count })
}

/// Copies what was gathered to a String, unless the heap has no room.
#[inline]
pub fn finish(out: &[u8], encoding: Encoding) -> Result<Str> {
    let string = Str::try_with_capacity(out.len(), encoding)?;
    string.append(out).map(|()| string)
}
