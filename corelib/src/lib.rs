//! The core classes: Ruby source (`corelib/ruby`) over Rust primitives. Each primitive registers itself.

pub mod encoding;
mod exception;
pub mod float;
mod global;
pub mod integer;
mod math;
pub mod numeric;
pub mod range_bounds;
pub mod regexp;
mod system;
