//! Regexps as trees, and as machine code.
//!
//! Oniguruma defines what a pattern means. This crate takes only patterns that Oniguruma has accepted, and refuses
//! those on which it might disagree.

extern crate alloc;

mod bytes;
mod emit;
#[allow(unsafe_code)]
mod native;
mod outlook;
mod syntax;
pub mod tree;

pub use native::{Native, Outcome};
pub use syntax::{Context, parse};

/// The options of a pattern, with the bits that Ruby gives them.
pub const IGNORE_CASE: u32 = 1;
pub const EXTENDED: u32 = 2;
pub const MULTILINE: u32 = 4;
