//! Equality, hashing and order of Arrays, and sorting those that hold one built-in type.

use crate::elements::{
    CYCLIC_CODE, Likeness, are_fixnums, fold_codes, have_plain_order, known_order, plain_order, string_order,
};
use crate::recursion::recursive;
use crate::string::Offset;
use std::cmp::Ordering;
use truby_runtime::convert::Exact;
use truby_runtime::value::key;
use truby_runtime::{Array, Cx, Kind, Result, Str, Value, primitive, sym};

/// A count of leading elements that are the same objects. It goes by blocks, which compare without a branch.
fn identical_prefix(a: &[Value], b: &[Value]) -> usize {
    const BLOCK: usize = 16;
    let blocks = a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK));
    BLOCK
        * blocks.take_while(|(a, b)| a.iter().zip(*b).fold(0, |bits, (a, b)| bits | (a.bits() ^ b.bits())) == 0).count()
}

fn alike(cx: Cx, likeness: Likeness, a: Array, b: Array) -> Result<bool> {
    if a == b || a.len() != b.len() {
        return Ok(a == b);
    }
    let skipped = identical_prefix(a.as_slice(), b.as_slice());
    let answers = a.as_slice()[skipped..].iter().zip(&b.as_slice()[skipped..]).map(|(&a, &b)| likeness.known(a, b));
    let Some((start, answer)) = (skipped..).zip(answers).find(|&(_, answer)| answer != Some(true)) else {
        return Ok(true);
    };
    if answer.is_some() {
        return Ok(false);
    }
    recursive(likeness.name(), *a, *b, |is_recursive| {
        for (a, b) in a.iter().zip(b.iter()).skip(start).take_while(|_| !is_recursive) {
            if !likeness.holds(cx, a, b)? {
                return Ok(false);
            }
        }
        Ok(a.len() == b.len())
    })
}

#[primitive("Array#==")]
fn equal(cx: Cx, this: Array, other: Value) -> Result<bool> {
    match other.cast() {
        Some(other) => alike(cx, Likeness::Equal, this, other),
        None => Likeness::Equal.ask_other(cx, *this, other, sym!("to_ary")),
    }
}

#[primitive("Array#eql?")]
fn eql(cx: Cx, this: Array, other: Value) -> Result<bool> {
    other.cast().map_or(Ok(false), |other| alike(cx, Likeness::Eql, this, other))
}

#[primitive("Array#hash")]
fn hash(cx: Cx, this: Array) -> Result {
    let fold =
        |is_recursive| if is_recursive { Ok(CYCLIC_CODE) } else { fold_codes(cx, this.len() as u64, this.iter()) };
    key::known_code(*this).map_or_else(|| recursive(sym!("hash"), *this, Value::NIL, fold), Ok).map(key::hash_of_code)
}

#[primitive("Array#<=>")]
fn order(cx: Cx, this: Array, other: Value) -> Result {
    let Some(other) = cx.try_to_ary(other)? else { return Ok(Value::NIL) };
    let by_length = || this.len().cmp(&other.len());
    let answers = this.as_slice().iter().zip(other.as_slice()).map(|(&a, &b)| known_order(a, b));
    let start = match answers.enumerate().find(|&(_, answer)| answer != Some(Ordering::Equal)) {
        Some((_, Some(order))) => return Ok((order as i64).into()),
        Some((start, None)) if this != other => start,
        _ => return Ok((by_length() as i64).into()),
    };
    recursive(sym!("<=>"), *this, *other, |is_recursive| {
        for (a, b) in this.iter().zip(other.iter()).skip(start).take_while(|_| !is_recursive) {
            let answer = cx.call(a, sym!("<=>"), &[b])?;
            if answer != Value::fixnum(0) {
                return Ok(answer);
            }
        }
        Ok((by_length() as i64).into())
    })
}

/// Sorts in place, if the order of the elements is built in and total. Answers whether it was.
#[primitive("Array#__sort_built_in")]
fn sort_built_in(this: Array) -> bool {
    if !have_plain_order(this.as_slice()) {
        return this.len() < 2;
    }
    this.modify(|values| match are_fixnums(values) {
        true => values.sort_unstable_by_key(|value| value.bits() as i64),
        false => values.sort_by(|&a, &b| plain_order(a, b)),
    });
    true
}

/// The first of the greatest elements, or of the least, if their order is built in and total.
#[primitive("Array#__built_in_extreme")]
fn built_in_extreme(this: Array, greatest: bool) -> Option<Value> {
    let values = Some(this.as_slice()).filter(|values| have_plain_order(&values[..values.len().min(1)]))?;
    if values[0].as_fixnum().is_some() {
        // Flipping every bit reverses the order, and only a fixnum has its lowest bit set.
        let flip = -i64::from(greatest);
        let step =
            |(least, tags): (i64, u64), value: &Value| (least.min(value.bits() as i64 ^ flip), tags & value.bits());
        if let (least, 1) = values.iter().fold((i64::MAX, 1), step) {
            return Some(Value::fixnum((least ^ flip) >> 1));
        }
    }
    if values[0].has_kind(Kind::String) {
        let strings = values.iter().filter_map(|value| value.cast::<Str>());
        let is_better = |new: Str, best: Str| {
            if greatest { string_order(new, best).is_gt() } else { string_order(new, best).is_lt() }
        };
        let choose = |best, new| if is_better(new, best) { new } else { best };
        return have_plain_order(values).then(|| strings.reduce(choose))?.map(Value::from);
    }
    let better = if greatest { Ordering::Greater } else { Ordering::Less };
    let choose = |best, value| if plain_order(value, best) == better { value } else { best };
    have_plain_order(values).then(|| values.iter().copied().reduce(choose))?
}

/// The `count` greatest elements, or least, in that order, if there are more and their order is built in and total.
#[primitive("Array#__built_in_extremes")]
fn built_in_extremes(this: Array, greatest: bool, count: Offset) -> Option<Array> {
    let mut values =
        Some(this.as_slice()).filter(|values| count.0 < values.len() && have_plain_order(values))?.to_vec();
    let order = |&a: &Value, &b: &Value| if greatest { plain_order(b, a) } else { plain_order(a, b) };
    let (chosen, ..) = values.select_nth_unstable_by(count.0, order);
    chosen.sort_by(order);
    Some(Array::from_slice(chosen))
}

/// Whether `list` begins with the very objects that `start` holds.
#[primitive("Primitive.starts_identically?")]
fn starts_identically(list: Exact<Array>, start: Exact<Array>) -> bool {
    list.0.as_slice().starts_with(start.0.as_slice())
}
