//! The interpreter: the machine whose values are real, the rewriting of nodes as they learn, and the counting that
//! says when code is worth compiling.

mod dynamic;
pub mod heat;
mod interpreter;
mod invoke;
mod plans;
mod rewrite;
pub mod tracing;
pub mod trail;

pub use dynamic::invoke;
pub use invoke::interpret;
pub use truby_ast_nodes::intrinsics::EXITED;

/// Makes trees runnable.
pub fn install() {
    truby_ast_nodes::unit::set_first_action(rewrite::link);
}
