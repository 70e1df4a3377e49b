//! Allocation, boxing and the write barrier.

use crate::builder::function;
use crate::mock::{Event, RUN, allocate, mock, read, write};
use crate::operations::{FLOATS, WORDS};
use crate::reference::{box_float, unbox_float};
use truby_ir::abi::NEEDS_BARRIER;
use truby_ir::*;

#[test]
fn allocation_fills_a_run_and_then_asks_for_another() {
    let code = mock().install(&function(|b, [x]| {
        let words = [b.word(1 << 40), x, b.word(24)];
        b.op(Op::Allocate { size: 64, run: RUN, interior: 2 }, &words)
    }));
    let objects = [0, 1, 2, 3, 4, 5].map(|x| mock().run(code, &[x]).0);
    for (x, object) in (0..).zip(objects) {
        assert_eq!([0, 8, 16].map(|offset| read(object as usize + offset)), [1 << 40, x, object + 24]);
        assert_eq!(object == objects[0] + 64 * x, x < 5);
    }
}

#[test]
fn only_an_integer_that_needs_all_bits_goes_on_the_heap() {
    let code = mock().install(&function(|b, [x]| b.op(Op::BoxInteger, &[x])));
    for word in WORDS.into_iter().chain([(1 << 62) - 1, -(1 << 62), -(1 << 62) - 1]) {
        let boxed = mock().run(code, &[word]).0;
        match word.checked_mul(2) {
            Some(doubled) => assert_eq!(boxed, doubled + 1),
            None => assert_eq!(read(boxed as usize + 8), word),
        }
    }
}

#[test]
fn a_float_is_immediate_where_it_can_be() {
    let code = mock().install(&function(|b, [x]| {
        let float = b.op(Op::UnboxFloat, &[x]);
        b.op(Op::BoxFloat, &[float])
    }));
    for given in FLOATS.map(box_float) {
        let boxed = mock().run(code, &[given]).0;
        assert_eq!((unbox_float(boxed), boxed & 7), (unbox_float(given), given & 7));
    }
}

#[test]
fn the_barrier_reports_only_pointers_stored_in_flagged_objects() {
    let [young, old] = [16, 16].map(|size| allocate(size) as i64);
    write(old as usize, NEEDS_BARRIER.into());
    for (object, stored, is_reported) in [(old, young, true), (old, 5, false), (old, 4, false), (young, old, false)] {
        for is_constant in [false, true] {
            let code = mock().install(&function(|b, [object, given]| {
                let stored = if is_constant { b.word(stored) } else { given };
                b.op(Op::Barrier, &[object, stored]);
                given
            }));
            let events = Vec::from_iter(is_reported.then_some(Event::Remember(object)));
            assert_eq!(mock().run(code, &[object, stored]), (stored, events));
        }
    }
}
