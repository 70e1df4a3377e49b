//! The plans that generic calls have used lately, since making one costs more than the rest of such a call.

use std::cell::RefCell;
use std::rc::Rc;
use truby_ast_nodes::semantics::call::binder::{Layout, Plan};
use truby_runtime::Value;
use truby_runtime::code::Parameters;

const LINES: usize = 127;

/// A plan, with all that it was made from.
struct Line {
    parameters: Parameters,
    strict: bool,
    count: usize,
    keywords: Box<[Value]>,
    plan: Rc<Plan>,
}

thread_local!(static RECENT: RefCell<[Option<Line>; LINES]> = const { RefCell::new([const { None }; LINES]) });

/// As [`Plan::new`].
#[inline]
pub(crate) fn find(parameters: &Parameters, strict: bool, layout: Layout) -> Result<Rc<Plan>, String> {
    let Layout { count, keywords } = layout;
    let names = keywords.iter().fold(0_usize, |mixed, name| mixed.wrapping_mul(31).wrapping_add(name.bits() as usize));
    let shape = parameters.slots() * 5 + parameters.required * 23 + count * 61 + usize::from(parameters.rest);
    let index = names.wrapping_add(shape) % LINES;
    let fits = |line: &&Line| {
        (line.strict, line.count) == (strict, count) && *line.keywords == *keywords && line.parameters == *parameters
    };
    if let Some(plan) = RECENT.with_borrow(|lines| lines[index].as_ref().filter(fits).map(|line| line.plan.clone())) {
        return Ok(plan);
    }
    let plan = Rc::new(Plan::new(parameters, strict, layout)?);
    // The collector does not see the lines.
    if !keywords.iter().any(|name| name.is_pointer()) {
        let line =
            Line { parameters: parameters.clone(), strict, count, keywords: keywords.into(), plan: plan.clone() };
        RECENT.with_borrow_mut(|lines| lines[index] = Some(line));
    }
    Ok(plan)
}
