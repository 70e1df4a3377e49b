//! The core classes: Ruby source (`corelib/ruby`) over Rust primitives. Each primitive registers itself.

pub mod encoding;
pub mod range_bounds;
pub mod regexp;
