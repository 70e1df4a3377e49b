//! The core classes: Ruby source (`corelib/ruby`) over Rust primitives. Each primitive registers itself.

// The parsers that pest generates name it.
extern crate alloc;

mod array;
pub mod boot;
pub mod class;
pub mod conversion;
mod elements;
pub mod encoding;
mod enumerable;
mod exception;
mod fiber;
pub mod float;
pub mod format;
mod global;
mod hash;
pub mod integer;
pub mod language;
pub mod marshal;
mod math;
mod members;
pub mod method;
pub mod module;
pub mod name;
pub mod numeric;
pub mod object;
pub mod object_space;
mod output;
mod pack;
pub mod proc;
mod random;
mod range;
pub mod range_bounds;
pub mod recursion;
pub mod regexp;
pub mod string;
pub mod symbol;
#[allow(unsafe_code)]
mod system;
mod thread;
pub mod time;
mod trace_point;
pub mod warning;

pub use system::stream::flush_all_streams;
