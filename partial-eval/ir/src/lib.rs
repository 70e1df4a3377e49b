//! The SSA graph that the partial evaluator builds and the code generator consumes.
//!
//! A graph is plain data that never points into the Ruby heap, so it can cross to a compiler thread.

pub mod abi;
mod graph;
mod op;

pub use graph::*;
pub use op::*;
