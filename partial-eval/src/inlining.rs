//! Which calls to inline.

use crate::evaluator::Evaluator;
use truby_ast_nodes::unit;
use truby_deopt::state::{Layout, Val};
use truby_runtime::Code;
use truby_runtime::backtrace::Subject;

/// Sizes of callees, in nodes that have run. A tiny one costs no more than the call would.
const TINY: usize = 12;
const SMALL: usize = 45;
const LARGE: usize = 260;
const HUGE: usize = 1200;
/// Sizes of the graph, in instructions, past which ordinary calls and then all but tiny ones stay calls.
const BUDGET: usize = 1800;
const LIMIT: usize = 5000;
const DEEPEST: usize = 24;
/// Runs for each run of the root.
const RARE: f32 = 0.02;
const COMMON: f32 = 0.2;

impl Evaluator {
    /// Why a call is not inlined, if it is not.
    fn objection(&mut self, code: &'static Code, fixed: &[Val; 4], parameters: &[Val]) -> Option<&'static str> {
        let size = *self.sizes.entry(code as *const Code as usize).or_insert_with(|| unit::size_in_use(code));
        let frames =
            || std::iter::successors(Some(&*self.frame), |frame| frame.caller.as_ref().map(|caller| &*caller.0));
        let (depth, repeats) = (frames().count(), frames().filter(|frame| std::ptr::eq(frame.code, code)).count());
        let layouts: Vec<Layout> = fixed
            .iter()
            .chain(parameters)
            .filter_map(|&value| self.virtual_key(value).map(|key| self.virtual_object(key).layout))
            .collect();
        // A call would put the caller's variables on the heap.
        let takes_closure = layouts.iter().any(|layout| matches!(layout, Layout::Env(_) | Layout::Proc(..)));
        let (graph, frequency) = (self.builder.size, self.path().frequency);
        let is_block = code.parent.get().is_some();
        let allowed = match () {
            _ if depth >= DEEPEST => return Some("too deep"),
            _ if repeats > usize::from(size <= SMALL && frequency >= COMMON && graph < BUDGET / 4) => {
                return Some("recursive");
            }
            _ if size <= TINY && graph < 2 * LIMIT => return None,
            _ if graph >= LIMIT => return Some("the compilation is too large"),
            _ if takes_closure => HUGE,
            _ if frequency < RARE => return Some("rarely called"),
            _ if size <= SMALL && (frequency >= COMMON || !layouts.is_empty()) => return None,
            _ if graph >= BUDGET => return Some("the compilation is too large"),
            _ if is_block && frequency > 2.0 => HUGE,
            _ if frequency >= COMMON || !layouts.is_empty() => LARGE,
            _ => SMALL,
        };
        (size > allowed).then_some("too large")
    }

    pub fn should_inline(&mut self, code: &'static Code, fixed: &[Val; 4], parameters: &[Val]) -> bool {
        let objection = self.objection(code, fixed, parameters);
        if self.settings.explains {
            let depth = std::iter::successors(self.frame.caller.as_ref(), |caller| caller.0.caller.as_ref()).count();
            let (label, place) =
                (Subject::Code(code).label(), format!("{}:{}", self.frame.code.source.path, self.line));
            let verdict = objection
                .map_or(format!("inlined {label} at {place}"), |why| format!("called {label} at {place}: {why}"));
            self.decisions.push(format!("{:indent$}{verdict}", "", indent = 2 * depth + 2));
        }
        objection.is_none()
    }
}
