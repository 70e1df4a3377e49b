//! The partial evaluator: the machine that runs the node semantics on what is known at compile time, and emits IR
//! for the rest. It knows no node kind.
//!
//! It optimizes as it goes, in one pass over the trees. Constants fold, equal operations are shared, what a guard has
//! shown is not tested again, loads are remembered, and objects stay virtual until they escape. Only loops are
//! evaluated more than once.

mod builder;
mod call;
mod control;
mod evaluator;
mod facts;
mod guard;
mod handler;
mod inlining;
mod loops;
mod machine;
mod memory;
mod merge;
mod number;
mod object;
mod range;
mod select;

pub use call::can_take_parameters;
use evaluator::Evaluator;
use truby_deopt::registry::Description;
use truby_ir::Graph;
use truby_specializer::heat::Root;

#[derive(Clone, Copy)]
pub struct Settings {
    /// Make guards, polls and returns leave on the schedule of `--stress=deopt`.
    pub forces_exits: bool,
    /// Keep the words that `--trace-deopt` and `--trace-compile` need.
    pub explains: bool,
}

pub struct Compilation {
    pub graph: Graph,
    pub description: Description,
    /// How many instructions the graph has.
    pub size: usize,
    /// The counters of the code and the loops that it holds.
    pub inlined: Vec<&'static truby_runtime::code::Tier>,
    /// Whether any of that is the program's own code.
    pub inlines_program: bool,
    /// A line for each call that was inlined or not, if the settings ask for that.
    pub decisions: Vec<String>,
}

/// Evaluates `root` into a graph. A loop's graph takes the environment, and gives whether iterations are left.
pub fn evaluate(id: u32, root: Root, settings: Settings) -> Compilation {
    Evaluator::new(root, settings).run(id, root)
}
