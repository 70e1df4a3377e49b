//! When to compile, and when to compile again.

use truby::options::{JitMode, JitOptions};
use truby_runtime::backtrace::Subject;
use truby_runtime::{Code, frame};
use truby_specializer::heat::Root;

/// Calls, or iterations, before code is compiled.
const THRESHOLD: u32 = 600;
const EAGER_THRESHOLD: u32 = 2;
/// How many thresholds a callee waits once it has been inlined, since the caller's code will soon take its calls.
const INLINED_DELAY: u32 = 30;
/// A root is compiled again this often before each further time waits twice as long as the last.
const FREE_RECOMPILATIONS: u32 = 4;

fn threshold(options: &JitOptions) -> u32 {
    options.threshold.unwrap_or(if options.mode() == JitMode::Eager { EAGER_THRESHOLD } else { THRESHOLD }).max(1)
}

/// Looks at a root whose heat has passed its `due`. A hot one is not reported again until it is [`rewarm`]ed.
pub fn is_hot(root: Root, options: &JitOptions) -> bool {
    let tier = root.tier();
    let is_hot = tier.due.get() != 0;
    // A loop goes before the block that it yields to, which it will inline.
    let first_due = if let Root::Loop(..) = root { threshold(options).div_ceil(4) * 3 } else { threshold(options) };
    tier.due.set(if is_hot { u32::MAX } else { first_due });
    is_hot
}

pub fn postpone(root: Root, options: &JitOptions) {
    root.tier().due.set(root.tier().heat.get().saturating_add(threshold(options)));
}

pub fn may_compile(root: Root, options: &JitOptions) -> bool {
    let is_chosen = options.only.as_ref().is_none_or(|pattern| Subject::Code(root.code()).label().contains(pattern));
    is_chosen && (matches!(root, Root::Loop(..)) || truby_partial_eval::can_take_parameters(root.code()))
}

/// Moves the turns of the code around a root that is being compiled.
pub fn compiling(root: Root, inlined: &[&'static Code], options: &JitOptions) {
    if options.mode() == JitMode::On {
        let delay = threshold(options).saturating_mul(INLINED_DELAY);
        inlined.iter().for_each(|code| code.tier.due.update(|due| due.max(code.tier.heat.get().saturating_add(delay))));
    }
    // Compiled with the code around it, a loop need not keep its variables in memory. That pays if the code runs again.
    if let (Root::Loop(..), Some((code, _))) = (root, frame::caller())
        && code.tier.compilations.get() == 0
    {
        code.tier.due.update(|due| if due == u32::MAX { due } else { due.min(code.tier.heat.get() + 1) });
    }
}

/// Gives a root that has lost its code time to update its profiles.
pub fn rewarm(root: Root, options: &JitOptions) {
    let tier = root.tier();
    tier.compilations.update(|count| count + 1);
    let doublings = tier.compilations.get().saturating_sub(FREE_RECOMPILATIONS).min(31);
    tier.heat.set(0);
    tier.due.set(threshold(options).div_ceil(4).saturating_mul(1 << doublings));
}

/// How many exits cost about as much as compiling this many bytes again.
pub fn exits_allowed(bytes: usize, options: &JitOptions) -> u32 {
    if options.mode() == JitMode::Eager { 1 } else { 8 + (bytes / 400) as u32 }
}
