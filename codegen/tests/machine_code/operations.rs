//! Each operation and test on boundary values, with operands in registers and as constants.

use crate::builder::{Builder, function, holds};
use crate::mock::{FLOAT_KEY, MEMORY, box_integer};
use crate::reference::{box_float, check};
use truby_ir::*;

#[rustfmt::skip]
pub const WORDS: [i64; 24] = [
    0, 1, -1, 2, 3, 4, 5, 7, -7, 9, 12, 63, 127, 128, 255, 1_000_000_007, 0x7fff_ffff, 0x8000_0000, -0x8000_0000,
    0xffff_ffff, 1 << 62, 0x1234_5678_9abc_def1, i64::MAX, i64::MIN,
];
#[rustfmt::skip]
pub const FLOATS: [f64; 12] =
    [0.0, -0.0, 1.0, -2.5, 4.0, 1e150, 1e300, 1e-300, 5e-324, f64::MIN_POSITIVE, f64::INFINITY, f64::NAN];
pub const WORD_TESTS: [Test; 7] =
    [Test::Equal, Test::Less, Test::Below, Test::NoBits, Test::AddOverflows, Test::SubOverflows, Test::MulOverflows];
pub const FLOAT_TESTS: [Test; 3] = [Test::FloatEqual, Test::FloatLess, Test::FloatLessOrEqual];

type Body<'a> = &'a dyn Fn(&mut Builder, [ValueId; 2]) -> ValueId;

fn check_words(is_allowed: impl Fn(i64, i64) -> bool, body: Body) {
    let pairs = || WORDS.into_iter().flat_map(|a| WORDS.map(|b| [a, b])).filter(|&[a, b]| is_allowed(a, b));
    check(&function(body), pairs());
    check(&function(|b, [x]| body(b, [x, x])), pairs().filter(|[a, b]| a == b));
    for (side, constant) in [0, 1].into_iter().flat_map(|side| WORDS.map(|constant| (side, constant))) {
        let graph = function(|b, mut operands: [_; 2]| {
            operands[side] = b.word(constant);
            body(b, operands)
        });
        check(&graph, pairs().filter(|pair| pair[side] == constant));
    }
}

fn check_floats(body: Body) {
    let pairs: Vec<_> = FLOATS.into_iter().flat_map(|a| FLOATS.map(|b| [a, b].map(box_float))).collect();
    let constants = [0, 1].into_iter().flat_map(|side| FLOATS.map(|constant| Some((side, constant))));
    for constant in constants.chain([None]) {
        let graph = function(|b, boxed: [_; 2]| {
            let mut operands = boxed.map(|word| b.op(Op::UnboxFloat, &[word]));
            if let Some((side, constant)) = constant {
                operands[side] = b.float(constant);
            }
            body(b, operands)
        });
        check(&graph, &pairs);
    }
}

/// Exits with `value`, so that a float is seen as it is.
fn reveal(b: &mut Builder, value: ValueId) -> ValueId {
    let one = b.word(1);
    b.with_state(Op::Guard { condition: holds(Test::Less) }, &[one, one], &[value]);
    one
}

/// Uses the test and its negation in a selection, a branch and a guard.
fn use_test(b: &mut Builder, test: Test, operands: [ValueId; 2]) -> ValueId {
    let mut results = Vec::new();
    for (negated, share) in [(false, 0.9), (true, 0.9), (false, 0.1), (true, 0.1)] {
        let (condition, yes, no) = (Condition { test, negated }, b.word(1 << 40), b.word(0));
        results.push(b.op(Op::Select { condition }, &[operands[0], operands[1], yes, no]));
        let [first, second] = b.branch(condition, operands, share);
        results.extend(b.merge(&[(first, vec![yes]), (second, vec![no])]));
    }
    for negated in [false, true] {
        b.with_state(Op::Guard { condition: Condition { test, negated } }, &operands, &results);
    }
    results[0]
}

#[test]
fn wrapping_arithmetic() {
    for op in [Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor] {
        check_words(|_, _| true, &|b, operands| b.op(op, &operands));
    }
    for op in [Op::ShiftLeft, Op::ShiftRight] {
        check_words(|_, count| (0..64).contains(&count), &|b, operands| b.op(op, &operands));
    }
    check(&function(|b, [x]| b.op(Op::TagInteger, &[x])), [[0], [-5], [(1 << 62) - 1]]);
}

#[test]
fn an_overflow_exits_with_the_operands_intact() {
    for op in [Op::Add, Op::Sub, Op::Mul] {
        check_words(|_, _| true, &|b, operands| b.with_state(op, &operands, &[operands, operands].concat()));
    }
}

#[test]
fn division() {
    for op in [Op::FloorDiv, Op::FloorMod] {
        check_words(|a, b| a.checked_div(b).is_some(), &|b, operands| b.op(op, &operands));
    }
    for op in [Op::UnsignedDiv, Op::UnsignedMod] {
        check_words(|a, b| a >= 0 && b > 0, &|b, operands| b.op(op, &operands));
    }
}

#[test]
fn division_by_a_constant_is_exact_next_to_its_largest_multiples() {
    for divisor in (3..40).chain([641, 1_000_003, (1 << 32) + 1, (1 << 62) - 1, (1 << 62) + 1, i64::MAX - 1]) {
        let largest = i64::MAX / divisor * divisor;
        let dividends = [largest - 1, largest, i64::MAX, -largest, -largest - 1, 1 - largest];
        check(&function(|b, [x]| b.op_with(Op::FloorDiv, x, divisor)), dividends.map(|dividend| [dividend]));
    }
}

#[test]
fn float_arithmetic() {
    let unary = [Op::FloatNegate, Op::FloatAbs, Op::FloatSqrt, Op::FloatFloor, Op::FloatCeil];
    for op in [Op::FloatAdd, Op::FloatSub, Op::FloatMul, Op::FloatDiv].into_iter().chain(unary) {
        check_floats(&|b, operands| {
            let result = b.op(op, &operands[..op.signature().operands.unwrap().len()]);
            reveal(b, result)
        });
    }
    let halve = function(|b, [x]| {
        let operands = [b.op(Op::IntegerToFloat, &[x]), b.float(2.0)];
        let half = b.op(Op::FloatDiv, &operands);
        b.op(Op::FloatToInteger, &[half])
    });
    check(&halve, WORDS.map(|word| [word]));
}

#[test]
fn comparisons() {
    for test in WORD_TESTS {
        check_words(|_, _| true, &|b, operands| use_test(b, test, operands));
    }
    for test in FLOAT_TESTS {
        check_floats(&|b, operands| use_test(b, test, operands));
    }
}

#[test]
fn tests_of_one_value() {
    let pointers = [box_float(f64::NAN), box_integer(1) as i64];
    let values = || [1, 4, 12, 20, 0x1c, -1, box_float(1.5), box_float(0.0)].into_iter().chain(pointers).map(|v| [v]);
    let header = |is_pointer| Test::Header { offset: 1, expected: FLOAT_KEY, is_pointer };
    for test in [Test::Truthy, Test::IsFloat, header(false)] {
        check(&function(|b, [x]| use_test(b, test, [x, x])), values());
    }
    check(&function(|b, [x]| use_test(b, header(true), [x, x])), pointers.map(|pointer| [pointer]));
    let unbox = function(|b, [x]| {
        let float = b.with_state(Op::UnboxFloat, &[x], &[x]);
        reveal(b, float)
    });
    check(&unbox, values());
}

#[test]
fn a_comparison_that_reads_memory_agrees_with_a_load() {
    for width in [Width::Byte, Width::Half, Width::Word] {
        for test in &WORD_TESTS[..4] {
            check_words(|_, _| true, &|b, [left, right]| {
                let context = b.context();
                let [yes, no] = [1, 0].map(|bits| b.word(bits));
                let [first, second] = [0, 1].map(|side| {
                    b.op(Op::Store { width, offset: MEMORY }, &[left, context]);
                    let mut operands = [right, right, yes, no];
                    operands[side] = b.op(Op::Load { width, offset: MEMORY }, &[context]);
                    b.op(Op::Select { condition: holds(*test) }, &operands)
                });
                let second = b.op_with(Op::ShiftLeft, second, 1);
                b.op(Op::Add, &[first, second])
            });
        }
    }
}
