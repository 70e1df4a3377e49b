//! Integer. The operators here cover every case; the intrinsics in front of them take only the common ones.

pub mod arithmetic;
mod bits;
pub mod digits;

use truby_runtime::Result;
use truby_runtime::error::no_memory;

/// No Integer gets more bits than this, so that an absurd size raises before the allocator gives up.
const MOST_BITS: u128 = 1 << 34;

fn check_size(bits: u128) -> Result<()> {
    if bits > MOST_BITS { Err(no_memory()) } else { Ok(()) }
}
