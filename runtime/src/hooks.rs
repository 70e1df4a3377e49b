//! The calls that go upward, to the crates that know nodes and compiled code.

use crate::backtrace::Location;
use crate::call::Activation;
use crate::code::Code;
use crate::{Args, Cx, Env, Result, Scope, Value};
use std::ops::ControlFlow;

/// One of the Ruby frames that a frame of compiled code stands for.
#[derive(Clone, Copy)]
pub struct InlinedFrame {
    /// The compiled frame's base.
    pub base: usize,
    /// Counted from the innermost.
    pub index: usize,
}

pub type CompiledVisitor<'a> = dyn FnMut(Location, InlinedFrame) -> ControlFlow<()> + 'a;

pub struct Hooks {
    /// Binds the arguments and runs the code. They are bound as for a method, unless the activation is of a block
    /// that is not a lambda.
    pub invoke: fn(Cx, &Activation, Args) -> Result,
    /// A copy of the code, with a tree that has never run, in another lexical scope.
    pub copy_code: fn(&'static Code, Scope) -> &'static Code,
    /// Visits the Ruby frames of the compiled frames from the given base outward. Gives the top that follows them.
    pub walk_compiled: fn(usize, &mut CompiledVisitor) -> ControlFlow<(), usize>,
    /// Deoptimizes the compiled frame, and gives the environment that the Ruby frame continues with.
    pub reify: fn(InlinedFrame) -> Env,
    /// Reads a slot, by depth and index, that never holds an object which the compiler has removed.
    /// Gives its environment too, if that exists.
    pub read_slot: fn(InlinedFrame, usize, usize) -> (Value, Option<Env>),
    /// The special variables for a call from the compiled frame at this base, if they can be found without a walk.
    pub special_variables: fn(usize) -> Option<crate::Array>,
    /// Deoptimizes every live frame of compiled code on every stack, so that removed objects exist.
    pub reify_all: fn(),
    /// Throws away the compiled code with these ids, since what is described no longer holds.
    pub invalidate: fn(&[u32], &str),
    /// Tracing has been switched on or off.
    pub tracing_changed: fn(bool),
    /// Writes all buffered output, without allocating on the heap or running Ruby code.
    pub flush_output: fn(),
}
