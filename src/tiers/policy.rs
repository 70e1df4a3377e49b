//! When to compile, and when to compile again.

use super::versions;
use crate::options::{JitMode, JitOptions};
use std::time::Duration;
use truby_corelib::language::source::LatestLoad;
use truby_ir::Graph;
use truby_partial_eval::Compilation;
use truby_runtime::backtrace::Subject;
use truby_runtime::code::CodeKind;
use truby_runtime::{Code, frame, trace, vm};
use truby_specializer::heat::Root;

/// Calls, or iterations, before code is compiled.
const THRESHOLD: u32 = 1000;
const EAGER_THRESHOLD: u32 = 2;
/// How many thresholds a callee waits once it has been inlined. Calls that go on coming are from other callers.
const INLINED_DELAY: u32 = 3;
/// How many thresholds a root may wait for a compilation that has inlined it, or for the program to stop loading files.
const LONGEST_DELAY: u32 = 32;
/// A program counts as loading for this long after each file.
const LOADING: Duration = Duration::from_millis(30);
/// A host with this share of the threshold is compiled in place of code in it that has reached several thresholds.
const BUSY_SHARE: u32 = 25;
const HOSTED_DELAY: u32 = 8;
/// A root is compiled again this often before each further time waits twice as long as the last.
const FREE_RECOMPILATIONS: u32 = 4;
/// The same for new versions of one piece of code, up to a wait that costs several times what compiling does.
const FREE_VERSIONS: u32 = 8;
const MOST_DOUBLINGS_FOR_VERSIONS: u32 = 7;
const SHORTEST_PAYOFF: Duration = Duration::from_millis(20);
/// Generating code for a graph up to this size takes about as long as another thread may take to wake.
const FOREGROUND_INSTRUCTIONS: usize = 200;

/// How long code must live to have paid off, given how long generating it took.
pub fn payoff(generation: Duration) -> Duration {
    (generation * 4).max(SHORTEST_PAYOFF)
}

fn threshold(options: &JitOptions) -> u32 {
    options.threshold.unwrap_or(if options.mode() == JitMode::Eager { EAGER_THRESHOLD } else { THRESHOLD }).max(1)
}

/// Looks at a root whose heat has passed its `due`. A hot one is not reported again until it is [`rewarm`]ed.
pub fn is_hot(root: Root, options: &JitOptions) -> bool {
    let (tier, threshold) = (root.tier(), threshold(options));
    if tier.due.get() == 0 {
        // A loop goes before the block that it yields to, which it will inline.
        tier.due.set(if let Root::Loop(..) = root { threshold.div_ceil(4) * 3 } else { threshold });
        return false;
    }
    let doublings = versions::in_a_row(root).saturating_sub(FREE_VERSIONS).min(MOST_DOUBLINGS_FOR_VERSIONS);
    if doublings > 0 && tier.heat.get() < threshold.saturating_mul(1 << doublings) {
        tier.due.set(threshold.saturating_mul(1 << doublings));
        return false;
    }
    let patience = threshold.saturating_mul(HOSTED_DELAY);
    if options.mode() != JitMode::Eager
        && tier.heat.get() <= patience.saturating_add(1)
        && let Some(host) = busy_host(root, threshold)
    {
        if tier.heat.get() > patience {
            hurry(host);
        }
        tier.due.set(if tier.heat.get() > patience { patience.saturating_mul(2) } else { patience });
        return false;
    }
    tier.due.set(u32::MAX);
    true
}

/// The code around a loop, a block or a copy of a core method, if that is run often enough to be compiled instead.
fn busy_host(root: Root, threshold: u32) -> Option<&'static Code> {
    let around = |code: &&'static Code| code.host.or(code.parent.get());
    let first = if let Root::Loop(code, ..) = root { Some(code) } else { around(&root.code()) };
    let is_busy = |code: &&Code| code.tier.heat.get() >= threshold / BUSY_SHARE && code.tier.compiled.get() == 0;
    std::iter::successors(first, around).take_while(is_busy).last()
}

/// Has `code` compiled when it is next called.
fn hurry(code: &Code) {
    let tier = &code.tier;
    if tier.compilations.get() <= FREE_RECOMPILATIONS && tier.due.get() != u32::MAX {
        tier.due.update(|due| due.min(tier.heat.get().max(1)));
    }
}

/// Whether compiling `root` now would probably be wasted. What runs while files load mostly ends with that, and is
/// undone by their definitions.
pub fn is_premature(root: Root, is_being_inlined: impl FnOnce() -> bool, options: &JitOptions) -> bool {
    let (tier, latest_load) = (root.tier(), vm().state::<LatestLoad>().0.get());
    options.mode() == JitMode::On
        && tier.due.get() != 0
        && tier.heat.get() < threshold(options).saturating_mul(LONGEST_DELAY)
        && (latest_load.is_some_and(|time| time.elapsed() < LOADING) || is_being_inlined())
}

/// Whether `root` has events to report, which compiled code cannot.
pub fn is_traced(root: Root) -> bool {
    trace::watches_every_frame() || vm().is_tracing.get() && root.code().kind == CodeKind::Module
}

pub fn postpone(root: Root, options: &JitOptions) {
    root.tier().due.set(root.tier().heat.get().saturating_add(threshold(options)));
}

pub fn may_compile(root: Root, options: &JitOptions) -> bool {
    let is_chosen = options.only.as_ref().is_none_or(|pattern| Subject::Code(root.code()).label().contains(pattern));
    is_chosen && (matches!(root, Root::Loop(..)) || truby_partial_eval::can_take_parameters(root.code()))
}

/// Whether another thread generates the code, while this one goes on interpreting.
pub fn is_for_background(graph: &Graph, options: &JitOptions) -> bool {
    options.mode() == JitMode::On && graph.instructions.len() > FOREGROUND_INSTRUCTIONS
}

/// Moves the turns of the code in and around a root that is being compiled.
pub fn compiling(root: Root, compilation: &Compilation, options: &JitOptions) {
    if root.tier().compilations.get() == 0 && options.mode() != JitMode::Eager {
        versions::count(root, if options.mode() == JitMode::On { SHORTEST_PAYOFF } else { Duration::MAX });
    }
    if options.mode() == JitMode::On {
        let delay = threshold(options).saturating_mul(INLINED_DELAY);
        compilation
            .inlined
            .iter()
            .for_each(|tier| tier.due.update(|due| due.max(tier.heat.get().saturating_add(delay))));
    }
    // Compiled with the code around it, a loop need not keep its variables in memory. That pays if the code runs again,
    // unless the loop is wholly the core's and so has none of them.
    if let (Root::Loop(..), Some((code, _))) = (root, frame::caller())
        && code.tier.compilations.get() == 0
        && (compilation.inlines_program || !root.code().source.is_core)
    {
        code.tier.due.update(|due| if due == u32::MAX { due } else { due.min(code.tier.heat.get() + 1) });
    }
}

/// Gives a root that has lost its code time to update its profiles.
pub fn rewarm(root: Root, has_paid_off: bool, options: &JitOptions) {
    let tier = root.tier();
    // The modes that compile in the foreground are for repeatable runs, so they ignore the clock.
    let is_free = has_paid_off && options.mode() == JitMode::On;
    tier.compilations.update(|count| if is_free { count.max(1) } else { count + 1 });
    let doublings = tier.compilations.get().saturating_sub(FREE_RECOMPILATIONS).min(31);
    tier.heat.set(0);
    // An iterator whose new callers get copies has to show afresh that it is hot.
    let share = if root.code().has_too_many_blocks.get() { 1 } else { 4 };
    tier.due.set(threshold(options).div_ceil(share).saturating_mul(1 << doublings));
}

/// How many exits cost about as much as compiling this many bytes again.
pub fn exits_allowed(bytes: usize, options: &JitOptions) -> u32 {
    if options.mode() == JitMode::Eager { 1 } else { 8 + (bytes / 400) as u32 }
}
