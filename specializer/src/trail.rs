//! Replay: re-entering trees in the middle, where compiled code left off.
//!
//! A trail says, from the outermost node inward, which children had finished and which was running. The interpreter
//! runs each action again from its start, taking those children's results from the trail, until the trail ends.

use crate::interpreter::Interpreter;
use std::cell::Cell;
use truby_ast_nodes::Tree;
use truby_ast_nodes::machine::After;
use truby_ast_nodes::node::Loop;
use truby_runtime::frame::Frame;
use truby_runtime::{Env, Result, Value};

#[derive(Clone, Copy)]
pub enum Step<V> {
    /// This operand was running.
    Enter,
    /// This operand, or the body of an `ensure`, had given the value.
    Gave(V),
    /// This step of a sequence was running.
    At(u32),
    /// The test had come out this way. For `rescue` and `ensure`, `false` is the body and `true` the clause.
    Took(bool),
    /// The cleanup was running for unwinding that this `Suspended` holds.
    Suspended(V),
    /// The cleanup was running for a jump.
    Jumping {
        env: Option<V>,
        label: u32,
        value: V,
    },
    After(After<V>),
    /// A callee was running, with this environment.
    Frame(V),
    /// A call out of compiled code was under way. Its result comes with the trail.
    Called,
    /// A loop was at the poll between two iterations.
    Poll,
    /// A frame was at the poll before its first node.
    Starting,
}

impl<V> Step<V> {
    pub fn map<W>(self, mut change: impl FnMut(V) -> W) -> Step<W> {
        match self {
            Step::Enter => Step::Enter,
            Step::Gave(value) => Step::Gave(change(value)),
            Step::At(index) => Step::At(index),
            Step::Took(way) => Step::Took(way),
            Step::Suspended(value) => Step::Suspended(change(value)),
            Step::Jumping { env, label, value } => {
                Step::Jumping { env: env.map(&mut change), label, value: change(value) }
            }
            Step::After(After::Replace(value)) => Step::After(After::Replace(change(value))),
            Step::After(After::Negate) => Step::After(After::Negate),
            Step::Frame(env) => Step::Frame(change(env)),
            Step::Called => Step::Called,
            Step::Poll => Step::Poll,
            Step::Starting => Step::Starting,
        }
    }
}

pub(crate) trait Trail: Copy {
    const REPLAYS: bool;
    fn peek(self) -> Option<Step<Value>>;
    fn next(self) -> Option<Step<Value>>;
    /// What the call of [`Step::Called`] gave. `None` is unwinding.
    fn result(self) -> Option<Value>;
}

/// No trail: all that the interpreter does for replay folds away.
#[derive(Clone, Copy)]
pub(crate) struct Fresh;

impl Trail for Fresh {
    const REPLAYS: bool = false;

    #[inline(always)]
    fn peek(self) -> Option<Step<Value>> {
        None
    }

    #[inline(always)]
    fn next(self) -> Option<Step<Value>> {
        None
    }

    fn result(self) -> Option<Value> {
        None
    }
}

/// Its values must be kept alive by whoever made it, until the descent ends.
pub struct Replay<'a> {
    steps: Cell<&'a [Step<Value>]>,
    result: Option<Value>,
}

impl Trail for &Replay<'_> {
    const REPLAYS: bool = true;

    fn peek(self) -> Option<Step<Value>> {
        self.steps.get().first().copied()
    }

    fn next(self) -> Option<Step<Value>> {
        let (first, rest) = self.steps.get().split_first()?;
        self.steps.set(rest);
        Some(*first)
    }

    fn result(self) -> Option<Value> {
        self.result
    }
}

impl<'a> Replay<'a> {
    /// The steps start with a [`Step::Frame`].
    pub fn new(steps: &'a [Step<Value>], result: Option<Value>) -> Replay<'a> {
        Replay { steps: Cell::new(steps), result }
    }

    /// Finishes the code of the outermost frame.
    pub fn finish_code(&self) -> Result {
        crate::interpreter::resume_call(self).expect("a trail starts with a frame")
    }

    /// Finishes the present iteration of a loop that was compiled by itself, and says whether the loop goes on. The
    /// frame that entered the compiled loop takes over from there, so deoptimizing again never deepens the stack.
    pub fn finish_iteration(&self, node: Tree, repeat: &'static Loop) -> Result<bool> {
        let Some(Step::Frame(env)) = self.next() else { unreachable!("a trail starts with a frame") };
        let env: Env = env.cast().expect("a frame has an environment");
        Frame::enter(env, |frame| {
            frame.line.set(node.line);
            Interpreter { frame, trail: self }.iterate(repeat)
        })
    }
}
