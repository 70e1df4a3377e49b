//! The core classes: Ruby source (`corelib/ruby`) over Rust primitives. Each primitive registers itself.

// The parsers that pest generates name it.
extern crate alloc;

mod array;
pub mod boot;
mod class;
mod conversion;
mod elements;
pub mod encoding;
mod enumerable;
mod exception;
mod fiber;
mod float;
mod format;
mod global;
mod hash;
pub mod integer;
pub mod language;
mod marshal;
mod math;
mod members;
mod method;
mod module;
mod name;
mod numeric;
mod object;
mod object_space;
pub mod output;
mod pack;
mod path;
mod proc;
mod random;
mod range;
mod range_bounds;
mod recursion;
pub mod regexp;
mod string;
mod symbol;
#[allow(unsafe_code)]
mod system;
mod thread;
pub mod time;
mod trace_point;
mod warning;

pub use system::stream::flush_all_streams;
