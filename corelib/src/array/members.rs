//! Arrays as sets, whose members are told apart by `eql?`.

use truby_runtime::value::key;
use truby_runtime::{Array, Cx, Hash, Result, Value, primitive};

/// Up to this size no `hash` is called, which programs can see: their objects may define only `eql?`.
const FEW: usize = 16;

#[derive(Clone, Copy)]
enum Members {
    Few(Array),
    Many(Hash),
}

impl Members {
    fn none(are_few: bool) -> Members {
        if are_few { Members::Few(Array::empty()) } else { Members::Many(Hash::with_capacity(FEW / 2)) }
    }

    fn of(cx: Cx, array: Array, are_few: bool) -> Result<Members> {
        if are_few {
            return Ok(Members::Few(array));
        }
        let members = Members::Many(Hash::with_capacity(array.len()));
        array.iter().try_for_each(|value| members.add(cx, value).map(drop)).map(|()| members)
    }

    fn contains(self, cx: Cx, value: Value) -> Result<bool> {
        match self {
            Members::Many(hash) => Ok(hash.find(cx, value)?.1.is_some()),
            Members::Few(array) => any(array, |member| key::eql(cx, value, member)),
        }
    }

    /// Whether `value` is new.
    fn add(self, cx: Cx, value: Value) -> Result<bool> {
        match self {
            Members::Many(hash) => {
                let (code, position) = hash.find(cx, value)?;
                Ok(position.is_none().then(|| hash.add(code, value, Value::NIL)).is_some())
            }
            Members::Few(array) => Ok((!self.contains(cx, value)?).then(|| array.push(value)).is_some()),
        }
    }
}

fn any(array: Array, mut test: impl FnMut(Value) -> Result<bool>) -> Result<bool> {
    array.iter().map(&mut test).find(|outcome| !matches!(outcome, Ok(false))).unwrap_or(Ok(false))
}

fn select(array: Array, mut test: impl FnMut(Value) -> Result<bool>) -> Result<Array> {
    let result = Array::empty();
    for value in array.iter() {
        if test(value)? {
            result.push(value);
        }
    }
    Ok(result)
}

fn fold(cx: Cx, first: Array, others: &[Value], step: fn(Cx, Array, Array) -> Result<Array>) -> Result<Array> {
    others.iter().try_fold(super::copy(first), |result, &other| step(cx, result, cx.convert(other)?))
}

#[primitive("Array#-")]
fn minus(cx: Cx, this: Array, other: Array) -> Result<Array> {
    let unwanted = Members::of(cx, other, this.len().min(other.len()) <= FEW)?;
    select(this, |value| Ok(!unwanted.contains(cx, value)?))
}

#[primitive("Array#difference")]
fn difference(cx: Cx, this: Array, others: &[Value]) -> Result<Array> {
    fold(cx, this, others, minus)
}

#[primitive("Array#&")]
fn and(cx: Cx, this: Array, other: Array) -> Result<Array> {
    let are_few = this.len().max(other.len()) <= FEW;
    let (wanted, taken) = (Members::of(cx, other, are_few)?, Members::none(are_few));
    select(this, |value| Ok(wanted.contains(cx, value)? && taken.add(cx, value)?))
}

#[primitive("Array#intersection")]
fn intersection(cx: Cx, this: Array, others: &[Value]) -> Result<Array> {
    fold(cx, this, others, and)
}

#[primitive("Array#intersect?")]
fn intersects(cx: Cx, this: Array, other: Array) -> Result<bool> {
    let are_few = this.len().max(other.len()) <= FEW;
    let (longer, shorter) = if are_few || this.len() >= other.len() { (this, other) } else { (other, this) };
    let wanted = Members::of(cx, shorter, are_few)?;
    any(longer, |value| wanted.contains(cx, value))
}

#[primitive("Array#|")]
fn or(cx: Cx, this: Array, other: Value) -> Result<Array> {
    union(cx, this, &[other])
}

#[primitive("Array#union")]
fn union(cx: Cx, this: Array, others: &[Value]) -> Result<Array> {
    let all = super::copy(this);
    others.iter().try_for_each(|&other| all.extend(cx.convert::<Array>(other)?.as_slice()))?;
    let taken = Members::none(all.len() <= FEW);
    select(all, |value| taken.add(cx, value))
}

#[primitive("Array#__uniq")]
fn uniq(cx: Cx, this: Array) -> Result<Array> {
    let taken = Members::none(this.len() <= 1);
    select(this, |value| taken.add(cx, value))
}
