//! The shape of the code for patterns that programs spend their time in.

use crate::builder::{Builder, fails, function, holds};
use crate::mock::mock;
use crate::reference::runtime_call;
use truby_ir::*;

/// The instructions from the target of the first backward branch to that branch.
fn first_loop(graph: &Graph) -> Vec<String> {
    let listing = mock().listing(graph);
    let hex = |text: &str| usize::from_str_radix(text.strip_prefix("0x")?, 16).ok();
    let lines: Vec<_> =
        listing.lines().filter_map(|l| l.split_once("  ")).map(|(at, l)| (hex(at).unwrap(), l)).collect();
    let span = lines.iter().find_map(|&(address, line)| {
        let target = hex(line.strip_prefix('j')?.split_once(' ')?.1)?;
        (target <= address).then_some(target..=address)
    });
    let span = span.unwrap();
    lines.iter().filter(|(address, _)| span.contains(address)).map(|(_, line)| line.to_string()).collect()
}

fn mnemonics(lines: &[String]) -> String {
    lines.iter().filter_map(|line| line.split(' ').next()).collect::<Vec<_>>().join(" ")
}

fn load(b: &mut Builder, offset: i32, operands: &[ValueId]) -> ValueId {
    b.op(Op::Load { width: Width::Word, offset }, operands)
}

fn call(b: &mut Builder, argument: ValueId, state: &[ValueId]) -> ValueId {
    b.with_state(runtime_call(true, OnUnwind::Propagate), &[argument; 3], state)
}

/// Sums an array of tagged integers, with `others` in every state.
fn sum(b: &mut Builder, array: ValueId, count: ValueId, others: &[ValueId], has_rare_call: bool) -> ValueId {
    let [zero, one] = [0, 1].map(|bits| b.word(bits));
    b.repeat(count, &[zero], |b, index, carried| {
        let state = [&[array, count, index, carried[0]], others].concat();
        let length = load(b, 8, &[array]);
        b.with_state(Op::Guard { condition: holds(Test::Below) }, &[index, length], &state);
        let elements = load(b, 16, &[array]);
        let mut element = load(b, 0, &[elements, index]);
        if has_rare_call {
            let [rare, usual] = b.branch(holds(Test::NoBits), [element, one], 0.1);
            b.block = rare;
            let converted = call(b, element, &state);
            element = b.merge(&[(rare, vec![converted]), (usual, vec![element])])[0];
        } else {
            b.with_state(Op::Guard { condition: fails(Test::NoBits) }, &[element, one], &state);
        }
        let untagged = b.op(Op::ShiftRight, &[element, one]);
        vec![b.with_state(Op::Add, &[carried[0], untagged], &state)]
    })[0]
}

const SUM: &str = "cmp jge cmp jnb mov mov test jz sar add jo add cmp jnb";

#[test]
fn a_loop_has_no_needless_instruction() {
    for has_rare_call in [false, true] {
        let graph = function(|b, [array, count]| sum(b, array, count, &[], has_rare_call));
        assert_eq!(mnemonics(&first_loop(&graph)), SUM);
    }
}

#[test]
fn values_that_only_states_need_leave_a_loop_its_registers() {
    let lines = first_loop(&function(|b, [array, count]| {
        let others: Vec<_> = (0..40).map(|index| load(b, 8 * index, &[array])).collect();
        sum(b, array, count, &others, false)
    }));
    assert_eq!(mnemonics(&lines), SUM);
    assert!(!lines.concat().contains("[rsp"), "{lines:#?}");
}

#[test]
fn calls_around_a_loop_leave_it_its_registers() {
    let lines = first_loop(&function(|b, [array, count]| {
        for _ in 0..4 {
            call(b, array, &[array, count]);
        }
        let total = sum(b, array, count, &[], false);
        (0..4).fold(total, |_, _| call(b, total, &[array, count, total]))
    }));
    assert_eq!(mnemonics(&lines), SUM);
    assert!(!lines.concat().contains("[rsp"), "{lines:#?}");
}

#[test]
fn values_that_are_saved_at_different_times_share_the_frame() {
    let graph = function(|b, [x]| (0..100).fold(x, |x, _| call(b, x, &[x])));
    assert!(mock().compile(&graph).frame_size <= 40);
}

#[test]
fn a_constant_divisor_needs_no_division() {
    for op in [Op::FloorDiv, Op::FloorMod, Op::UnsignedDiv, Op::UnsignedMod] {
        for divisor in [8, 10] {
            assert!(!mock().listing(&function(|b, [x]| b.op_with(op, x, divisor))).contains("div"));
        }
    }
}

#[test]
fn guards_that_share_a_state_share_an_exit() {
    let graph = function(|b, [x, y]| {
        let state = Some(b.graph.add_state(vec![x, y]));
        for test in [Test::Less, Test::Below, Test::NoBits] {
            b.place(Op::Guard { condition: holds(test) }, &[x, y], state);
        }
        x
    });
    assert_eq!(mock().compile(&graph).sites.len(), 1);
}
