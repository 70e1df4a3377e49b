//! Integer. The operators here cover every case; the intrinsics in front of them take only the common ones.

pub mod arithmetic;
mod bits;
pub mod digits;

use truby_runtime::Result;
use truby_runtime::allocator;
use truby_runtime::error::no_memory;

/// No Integer gets more bits than this, so that an absurd size raises before the allocator gives up.
const MOST_BITS: u128 = 1 << 34;
/// Nothing can interrupt the computing of a power, so that has a lower limit.
const MOST_BITS_OF_A_POWER: u128 = 1 << 30;

/// The arithmetic cannot survive a failed allocation, so a large result is tried first, with room for the working.
#[inline]
pub fn check_size(bits: u128) -> Result<()> {
    if bits > MOST_BITS {
        return Err(no_memory());
    }
    if bits < 1 << 24 { Ok(()) } else { allocator::reserve(std::hint::black_box(&mut Vec::new()), bits as usize / 2) }
}
