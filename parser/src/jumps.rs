//! Catching jumps, and removing those that only leave by the normal way out.
//!
//! `return x if c; rest` becomes `c ? x : rest`, which needs no unwinding.

use crate::expr::{Expr, Label, Op, ensure, jump, literal, nil, repeat, sequence};
use crate::scope::Variable;

/// `body`, with a `Catch` for `label` if it needs one.
pub fn catch(label: Label, mut body: Expr) -> Expr {
    if !jumps_to(&body, label) {
        return body;
    }
    remove_tail_jumps(&mut body, label);
    if jumps_to(&body, label) { Op::Catch { label, remote: false, body: body.into() }.into() } else { body }
}

/// `body`, which blocks may leave by `label` for as long as `armed` is true.
pub fn catch_remote(label: Label, armed: Variable, mut body: Expr) -> Expr {
    remove_tail_jumps(&mut body, label);
    let catch = Op::Catch { label, remote: true, body: body.into() }.into();
    sequence(vec![armed.write(literal(true)), ensure(catch, armed.write(literal(false)))])
}

/// `body`, which starts again on a jump to `again`. `done` is a label that nothing else uses.
pub fn restartable(again: Label, done: Label, body: Expr) -> Expr {
    if !jumps_to(&body, again) {
        return body;
    }
    catch(done, repeat(literal(true), catch(again, jump(done, body))))
}

pub fn jumps_to(expr: &Expr, label: Label) -> bool {
    expr.contains(&|op| matches!(op, Op::Jump(target, _) if *target == label))
}

fn may_end_in_jump(expr: &Expr, label: Label) -> bool {
    match &expr.op {
        Op::Jump(target, _) => *target == label,
        Op::Sequence(steps) => steps.last().is_some_and(|last| may_end_in_jump(last, label)),
        Op::Branch(_, arms) => arms.iter().flatten().any(|arm| may_end_in_jump(arm, label)),
        _ => false,
    }
}

/// In how many places control can reach the end of `expr`.
fn exits(expr: &Expr) -> usize {
    match &expr.op {
        Op::Jump(..) => 0,
        Op::Sequence(steps) => steps.last().map_or(1, exits),
        Op::Branch(_, arms) => arms.iter().map(|arm| arm.as_deref().map_or(1, exits)).sum(),
        _ => 1,
    }
}

/// Puts `rest` at the one exit of `expr`.
fn graft(expr: &mut Expr, rest: Expr) {
    match &mut expr.op {
        Op::Sequence(steps) => graft(steps.last_mut().expect("a sequence has a step"), rest),
        Op::Branch(_, arms) => match &mut arms[usize::from(arms[0].as_deref().map_or(1, exits) == 0)] {
            Some(arm) => graft(arm, rest),
            absent => *absent = Some(rest.into()),
        },
        _ => *expr = sequence(vec![std::mem::replace(expr, nil()), rest]),
    }
}

fn remove_tail_jumps(expr: &mut Expr, label: Label) {
    match &mut expr.op {
        Op::Jump(target, value) if *target == label => {
            let value = std::mem::replace(&mut **value, nil());
            *expr = Expr { line: value.line.or(expr.line), starts_line: expr.starts_line, op: value.op };
            remove_tail_jumps(expr, label);
        }
        Op::Sequence(steps) => {
            // Each graft copies the rest and nests it, so the early jumps of a very long sequence stay.
            const LONGEST_REST: usize = 500;
            let is_guard = |index: &usize| may_end_in_jump(&steps[*index], label) && exits(&steps[*index]) <= 1;
            if let Some(index) = (steps.len().saturating_sub(LONGEST_REST)..steps.len()).find(is_guard) {
                let rest = steps.split_off(index + 1);
                if !rest.is_empty() && exits(&steps[index]) == 1 {
                    graft(&mut steps[index], Op::Sequence(rest).into());
                }
            }
            steps.last_mut().into_iter().for_each(|last| remove_tail_jumps(last, label));
        }
        Op::Branch(_, arms) => arms.iter_mut().flatten().for_each(|arm| remove_tail_jumps(arm, label)),
        Op::Catch { body, .. } | Op::Ensure(body, _) => remove_tail_jumps(body, label),
        Op::Rescue(body, _, clause) => [body, clause].into_iter().for_each(|part| remove_tail_jumps(part, label)),
        _ => {}
    }
}
