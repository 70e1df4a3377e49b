//! The core classes: Ruby source (`corelib/ruby`) over Rust primitives. Each primitive registers itself.

pub mod class;
pub mod conversion;
pub mod encoding;
mod exception;
pub mod float;
mod global;
pub mod integer;
mod math;
pub mod method;
pub mod module;
pub mod name;
pub mod numeric;
pub mod object;
pub mod proc;
pub mod range_bounds;
pub mod recursion;
pub mod regexp;
mod system;
pub mod warning;
