//! Counting through the lists of positions that combinations, permutations, products and samples pick.
//!
//! A list is an Array of small Integers. Each `__next_` primitive changes it to the following one in lexical order,
//! and answers whether there was one.

use crate::string::Offset;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Value, primitive};

fn number(position: Value) -> usize {
    position.as_fixnum().unwrap_or_default() as usize
}

/// The elements at the first `count` of `positions`.
#[primitive("Array#__at_all")]
fn at_all(this: Array, positions: Exact<Array>, count: Offset) -> Array {
    let elements = Array::with_capacity(count.0);
    positions.0.iter().take(count.0).for_each(|position| elements.push(this.get(number(position))));
    elements
}

/// For an Array of Arrays, the element of each at its position.
#[primitive("Array#__one_of_each")]
fn one_of_each(this: Array, positions: Exact<Array>) -> Array {
    let elements = Array::with_capacity(this.len());
    for (list, position) in this.iter().zip(positions.0.iter()) {
        elements.push(list.cast::<Array>().and_then(|list| list.get(number(position))));
    }
    elements
}

/// Each position is below `size`, and at least `gap` beyond the one before.
#[primitive("Array#__next_rising")]
fn next_rising(this: Array, size: Offset, gap: Offset) -> bool {
    this.modify(|positions| {
        let can_rise = |place: &usize| number(positions[*place]) + (positions.len() - 1 - place) * gap.0 + 1 < size.0;
        let Some(place) = (0..positions.len()).rfind(can_rise) else { return false };
        let first = number(positions[place]) + 1;
        positions[place..].iter_mut().zip(0..).for_each(|(position, step)| *position = (first + step * gap.0).into());
        true
    })
}

/// The list has every position once. The first `count` are the chosen ones, and the others rise.
#[primitive("Array#__next_arrangement")]
fn next_arrangement(this: Array, count: Offset) -> bool {
    this.modify(|positions| {
        positions.get_mut(count.0..).unwrap_or_default().reverse();
        let Some(place) = positions.windows(2).rposition(|pair| number(pair[0]) < number(pair[1])) else {
            return false;
        };
        let larger = positions.iter().rposition(|&other| number(other) > number(positions[place]));
        positions.swap(place, larger.unwrap_or(place));
        positions[place + 1..].reverse();
        true
    })
}

/// Each position is in the Array at its place in `lists`.
#[primitive("Array#__next_choice")]
fn next_choice(this: Array, lists: Exact<Array>) -> bool {
    this.modify(|positions| {
        positions.iter_mut().zip(lists.0.as_slice()).rev().any(|(position, list)| {
            let next = Some(number(*position) + 1).filter(|&next| next < list.cast().map_or(0, Array::len));
            *position = next.unwrap_or(0).into();
            next.is_some()
        })
    })
}

/// For an Array of Arrays, adds to `result` every way to take one element from each.
#[primitive("Array#__add_choices")]
fn add_choices(this: Array, result: Exact<Array>) -> Array {
    let positions: Array = this.iter().map(|_| Value::fixnum(0)).collect();
    let mut has_more = this.iter().all(|list| list.cast::<Array>().is_some_and(|list| !list.is_empty()));
    while has_more {
        result.0.push(one_of_each(this, Exact(positions)));
        has_more = next_choice(positions, Exact(this));
    }
    result.0
}

/// The elements that `draws` pick from the first `total`, as in CRuby. Each of a few draws is a rank among the
/// positions not yet taken. Each of many is one step of a shuffle of all positions.
#[primitive("Array#__drawn")]
fn drawn(this: Array, draws: Exact<Array>, total: Offset) -> Array {
    const FEW: usize = 10;
    let (count, draws) = (draws.0.len(), draws.0.iter().map(number).enumerate());
    let elements = Array::with_capacity(count);
    if count <= FEW {
        let mut taken = SmallVec::<[usize; FEW]>::new();
        for (_, draw) in draws {
            let rank = taken.iter().zip(draw..).take_while(|&(&position, next)| position <= next).count();
            taken.insert(rank, draw + rank);
            elements.push(this.get(draw + rank));
        }
    } else if count * 16 > total.0 {
        let mut positions: Vec<usize> = (0..total.0).collect();
        for (step, draw) in draws {
            positions.swap(step, step + draw);
            elements.push(this.get(positions[step]));
        }
    } else {
        let mut moved = FxHashMap::default();
        for (step, draw) in draws {
            let displaced = moved.get(&step).copied().unwrap_or(step);
            elements.push(this.get(moved.insert(step + draw, displaced).unwrap_or(step + draw)));
        }
    }
    elements
}
