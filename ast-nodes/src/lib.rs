//! Node kinds and intrinsics, and the meaning of each, written once against the [`Machine`] trait.
//!
//! The interpreter, the partial evaluator and replay all run [`semantics::execute`]. Replay can resume a node in
//! the middle only because every action keeps to these rules:
//!
//! 1. It evaluates its children, then guards, then has its one effect. Nothing follows a call.
//! 2. Specializing changes a node's caches, never its children or their order.
//! 3. If it may call, it asks [`Machine::resume`] after its children and before any guard.

#[allow(unsafe_code)]
pub mod cache;
pub mod intrinsics;
pub mod machine;
pub mod node;
pub mod print;
pub mod semantics;
pub mod unit;

pub use machine::{Machine, Out};
pub use node::{Call, Callee, Kind, Node, Site, Tree};
pub use unit::Unit;
