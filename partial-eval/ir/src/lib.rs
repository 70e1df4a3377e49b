//! The SSA graph that the partial evaluator builds and the code generator consumes.
//!
//! A graph is plain data that never points into the Ruby heap, so it can cross to a compiler thread.

pub mod abi;
mod display;
mod flow;
mod graph;
mod op;
mod passes;
mod uses;
mod verify;

pub use flow::ControlFlow;
pub use graph::*;
pub use op::*;
pub use passes::optimize;
pub use verify::verify;
