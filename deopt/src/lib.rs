//! Leaving compiled code. This crate knows no node kind: it turns a frame state into a trail, and replay does the rest.
//!
//! A frame leaves in one of two ways. It takes an *exit*, when a guard fails. Or it is *diverted* while it waits for a
//! call: its return address is replaced, so that the call returns into the interpreter.

mod activation;
mod leave;
#[allow(unsafe_code)]
mod native;
mod rebuild;
pub mod registry;
mod special_variables;
pub mod state;
pub mod trace;

pub use activation::{read_slot, reify, reify_all, walk_compiled};
pub use leave::{Forcing, diverted, exit, poll, resume};
pub use registry::{Installed, invalidate, registry};
pub use special_variables::special_variables;
