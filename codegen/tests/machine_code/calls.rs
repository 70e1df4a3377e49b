//! Calls between compiled code and the runtime, and leaving frames by exits, polls and diversion.

use crate::builder::{function, holds};
use crate::mock::{Event, RESUMED, divert, mock, read};
use crate::reference::{check, runtime_call};
use truby_ir::*;

fn cell(address: usize) -> usize {
    Box::leak(Box::new(address)) as *mut usize as usize
}

/// Calls `cell` with its parameters reversed, and adds its first parameter to the result.
fn caller(cell: usize) -> usize {
    mock().install(&function(|b, parameters: [_; 10]| {
        let reversed: Vec<_> = parameters.into_iter().rev().collect();
        let result = b.with_state(
            Op::CallCode { cell, indirect: false, on_unwind: OnUnwind::Propagate },
            &reversed,
            &parameters[..2],
        );
        b.op(Op::Add, &[result, parameters[0]])
    }))
}

fn calling(function_address: *const ()) -> usize {
    let op =
        Op::CallRuntime { address: function_address as usize, direct: 0, reenters: true, on_unwind: OnUnwind::Exit };
    mock().install(&function(|b, [x]| b.with_state(op, &[], &[x])))
}

const DIGITS: [i64; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0];

#[test]
fn compiled_code_passes_ten_arguments() {
    let callee = mock().install(&function(|b, digits: [_; 10]| {
        let append = |number, digit| {
            let shifted = b.op_with(Op::Mul, number, 10);
            b.op(Op::Add, &[shifted, digit])
        };
        digits.into_iter().reduce(append).unwrap()
    }));
    assert_eq!(mock().run(caller(cell(callee)), &DIGITS), (987_654_322, vec![]));
    assert_eq!(mock().run(caller(cell(callee)), &[]), (0, vec![]));
}

#[test]
fn an_empty_cell_runs_the_interpreter() {
    let cell = cell(mock().stubs.interpret);
    let reversed = DIGITS.into_iter().rev().collect();
    // The interpreter returns the zero that it is given, which unwinds the caller.
    assert_eq!(mock().run(caller(cell), &DIGITS), (0, vec![Event::Interpret(cell, reversed)]));
}

#[test]
fn an_exit_resumes_into_the_compiled_caller() {
    let callee = mock().install(&function(|b, [x, y]| {
        let context = b.context();
        b.with_state(Op::Guard { condition: holds(Test::Equal) }, &[x, y], &[y, context, x, y]);
        x
    }));
    let exit = Event::Exit(StateId(0), vec![9, mock().runtime.context as i64, 0, 9]);
    assert_eq!(mock().run(caller(cell(callee)), &DIGITS), (RESUMED + 1, vec![exit]));
}

#[test]
fn a_diverted_frame_resumes_into_its_caller() {
    extern "C" fn divert_top() -> i64 {
        divert(mock().context.top.get());
        7
    }
    let callee = calling(divert_top as *const ());
    assert_eq!(mock().run(callee, &[5]), (RESUMED, vec![Event::Diverted(vec![5], 7)]));
    assert_eq!(mock().run(caller(cell(callee)), &DIGITS), (RESUMED + 1, vec![Event::Diverted(vec![0], 7)]));
}

#[test]
fn frames_are_walked_by_their_sizes_down_to_the_entry() {
    extern "C" fn divert_second() -> i64 {
        let below = |base| base + mock().frame(base).0.frame_size as usize + 8;
        let second = below(mock().context.top.get());
        let entry = below(second);
        assert_eq!([read(entry - 8), read(entry)], [mock().stubs.enter_return as i64, 0x1230]);
        divert(second);
        7
    }
    mock().context.top.set(0x1230);
    let outcome = mock().run(caller(cell(calling(divert_second as *const ()))), &DIGITS);
    assert_eq!(outcome, (RESUMED, vec![Event::Diverted(vec![1, 2], 7)]));
    assert_eq!(mock().context.top.get(), 0x1230);
}

#[test]
fn a_zero_result_unwinds_as_the_call_says() {
    for on_unwind in [OnUnwind::Propagate, OnUnwind::Exit, OnUnwind::Continue] {
        for reenters in [false, true] {
            let graph = function(|b, [x, y]| {
                let result = b.with_state(runtime_call(reenters, on_unwind), &[x, x, x], &[x, y]);
                b.op(Op::Add, &[result, y])
            });
            check(&graph, [[0, 3], [1, 3]]);
        }
    }
}

#[test]
fn a_poll_preserves_registers_until_it_exits() {
    let graph = function(|b, [count]| {
        let initial: Vec<_> = (0..36).map(|i| if i % 2 == 0 { b.word(i) } else { b.float(i as f64) }).collect();
        b.repeat(count, &initial, |b, _, carried| {
            let add = |i: usize| b.op([Op::Add, Op::FloatAdd][i % 2], &[carried[i], carried[(i + 2) % 36]]);
            (0..36).map(add).collect()
        })[0]
    });
    mock().context.poll.set(usize::MAX);
    mock().polls_left.set(5);
    check(&graph, [[5], [6]]);
}
