//! Counting calls and iterations, and telling the compiler what has become hot.

use std::cell::Cell;
use truby_ast_nodes::Tree;
use truby_ast_nodes::node::Loop;
use truby_runtime::code::Tier;
use truby_runtime::frame::Frame;
use truby_runtime::{Code, vm};

/// What the compiler compiles.
#[derive(Clone, Copy)]
pub enum Root {
    Code(&'static Code),
    /// A loop of the code, entered while it runs.
    Loop(&'static Code, Tree, &'static Loop),
}

impl Root {
    pub fn code(self) -> &'static Code {
        let (Root::Code(code) | Root::Loop(code, ..)) = self;
        code
    }

    pub fn line(self) -> i32 {
        match self {
            Root::Code(code) => code.line,
            Root::Loop(_, node, _) => node.line,
        }
    }

    pub fn tier(self) -> &'static Tier {
        match self {
            Root::Code(code) => &code.tier,
            Root::Loop(_, _, repeat) => &repeat.tier,
        }
    }
}

/// Called when the heat of a root reaches its `due`, which this then moves on.
pub type Observer = fn(Root);

#[derive(Default)]
struct Watch(Cell<Option<Observer>>);

pub fn set_observer(observer: Observer) {
    vm().state::<Watch>().0.set(Some(observer));
}

#[inline(always)]
fn warm(tier: &Tier) -> bool {
    tier.heat.update(|heat| heat.wrapping_add(1));
    tier.heat.get() > tier.due.get()
}

/// Says whether there is compiled code now.
#[cold]
fn report(root: Root) -> bool {
    match vm().state::<Watch>().0.get() {
        Some(observer) => observer(root),
        None => root.tier().due.update(|due| due.saturating_add(1000)),
    }
    root.tier().compiled.get() != 0
}

/// Counts a call.
#[inline(always)]
pub(crate) fn code_became_ready(code: &'static Code) -> bool {
    warm(&code.tier) && report(Root::Code(code))
}

/// Counts an iteration, and says whether compiled code can run it.
#[inline(always)]
pub(crate) fn loop_is_ready(frame: &Frame, node: Tree, repeat: &'static Loop) -> bool {
    if repeat.tier.compiled.get() != 0 {
        // Compiled code would only leave again for an interrupt that is waiting.
        return !truby_runtime::safepoint::is_due();
    }
    warm(&repeat.tier) && report(Root::Loop(frame.env().code(), node, repeat))
}
