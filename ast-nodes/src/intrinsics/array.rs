//! Array.

use super::number::{guard_int, with_constant};
use super::{case, done, guarded_leaf, leaf_case, span};
use crate::machine::{Changes, Comparison, IntOp, Leaf, Machine, Region};
use truby_runtime::shape::{Place, Shape};
use truby_runtime::value::array::SHARED;
use truby_runtime::value::class_key;
use truby_runtime::{Array, Kind, Value, builtin, sym, vm};

#[inline(always)]
fn inside<M: Machine>(m: &mut M, array: M::Val, index: M::Int) -> Option<M::Int> {
    let length = m.array_length(array);
    let is_inside = m.is_below(index, length);
    m.guard(is_inside, "an index inside the Array").map(|()| index)
}

#[inline(always)]
fn from_end<M: Machine>(m: &mut M, array: M::Val, index: M::Int) -> Option<M::Int> {
    guard_int(m, index, Comparison::Less, 0, "a negative index")?;
    let length = m.array_length(array);
    let index = m.int_op(IntOp::Add, length, index)?;
    inside(m, array, index)
}

#[inline(always)]
fn mutable<M: Machine>(m: &mut M, array: M::Val) -> Option<()> {
    m.guard_shape(array, Kind::Array as u32, "an Array that is neither frozen nor shared")
}

#[inline(always)]
fn shared<M: Machine>(m: &mut M, array: M::Val) -> Option<()> {
    m.guard_shape(array, Kind::Array as u32 | SHARED, "a shared Array that is not frozen")
}

#[inline(always)]
fn last_index<M: Machine>(m: &mut M, array: M::Val) -> Option<M::Int> {
    let length = m.array_length(array);
    guard_int(m, length, Comparison::Greater, 0, "an Array that is not empty")?;
    with_constant(m, IntOp::Sub, length, 1)
}

case!(Length(m, this) {
    let length = m.array_length(this);
    Some(m.integer(length))
});

case!(IsEmpty(m, this) {
    let length = m.array_length(this);
    Some(super::is_zero(m, length))
});

case!(At(m, this, index) {
    let index = m.as_int(index)?;
    inside(m, this, index).map(|index| m.array_element(this, index))
});

case!(AtFromEnd(m, this, index) {
    let index = m.as_int(index)?;
    from_end(m, this, index).map(|index| m.array_element(this, index))
});

case!(Beyond(m, this, index) {
    let (index, length) = (m.as_int(index)?, m.array_length(this));
    let is_beyond = m.compare_ints(Comparison::GreaterOrEqual, index, length);
    m.guard(is_beyond, "an index beyond the Array").map(|()| m.nil())
});

case!(Set(m, this, index, value) {
    let index = m.as_int(index)?;
    mutable(m, this)?;
    inside(m, this, index).map(|index| m.set_array_element(this, index, value))?;
    Some(value)
});

case!(SetFromEnd(m, this, index, value) {
    let index = m.as_int(index)?;
    mutable(m, this)?;
    from_end(m, this, index).map(|index| m.set_array_element(this, index, value))?;
    Some(value)
});

case!(SetNext(m, this, index, value) {
    let (index, length) = (m.as_int(index)?, m.array_length(this));
    mutable(m, this)?;
    let is_next = m.compare_ints(Comparison::Equal, index, length);
    m.guard(is_next, "the index just beyond the Array")?;
    m.array_push(this, value);
    Some(value)
});

case!(Push(m, this, value) {
    mutable(m, this)?;
    m.array_push(this, value);
    Some(this)
});

#[inline(always)]
fn pop<M: Machine>(m: &mut M, array: M::Val) -> Option<M::Val> {
    let index = last_index(m, array)?;
    let last = m.array_element(array, index);
    m.array_truncate(array, index);
    Some(last)
}

case!(Pop(m, this) { mutable(m, this).and_then(|()| pop(m, this)) });

case!(PopShared(m, this) { shared(m, this).and_then(|()| pop(m, this)) });

case!(First(m, this) {
    let zero = m.int(0);
    inside(m, this, zero).map(|index| m.array_element(this, index))
});

case!(NilIfEmpty(m, this) {
    let length = m.array_length(this);
    guard_int(m, length, Comparison::Equal, 0, "an empty Array").map(|()| m.nil())
});

case!(PopNothing(m, this) {
    mutable(m, this)?;
    NilIfEmpty::run(m, this, &[])
});

case!(Last(m, this) { last_index(m, this).map(|index| m.array_element(this, index)) });

type This = Array;
const CHANGES: Changes = Changes::Arrays;

#[inline(always)]
fn unfrozen(array: Array) -> Option<Array> {
    (!array.is_frozen()).then_some(array)
}

leaf_case!(Slice(start, count) "a start and a count inside the Array" => |array, start, count| {
    Some(array.part(span(array.len(), start.as_fixnum()?, count.as_fixnum()?)?).into())
});

// These two leave the array with storage of its own, so the site's next store is an ordinary one.
leaf_case!(SetShared(index, value) "an index inside a shared Array" => |array, index, value| {
    let (index, length) = (index.as_fixnum()?, unfrozen(array)?.len() as i64);
    (array.is_shared() && (-length..=length).contains(&index)).then_some(())?;
    done(array.set((if index < 0 { index + length } else { index }) as usize, value), value)
});

leaf_case!(PushShared(value) "a shared Array that is not frozen" => |array, value, _| {
    done(unfrozen(array).filter(|array| array.is_shared())?.extend(&[value]), array)
});

leaf_case!(SplicePacked(packed, values) "an Array to put inside the Array" => |array, packed, values| {
    let range = span(array.len(), packed.as_fixnum()? >> SPLICE_BITS, packed.as_fixnum()? & ((1 << SPLICE_BITS) - 1))?;
    done(unfrozen(array)?.splice(range, values.cast::<Array>()?.as_slice()), values)
});

/// A leaf takes three values, so a splice's start and count travel as one.
const SPLICE_BITS: i64 = 30;

case!(Splice(m, this, start, count, values) {
    let (start, count, limit) = (m.as_int(start)?, m.as_int(count)?, m.int(1 << SPLICE_BITS));
    for number in [start, count] {
        let fits = m.is_below(number, limit);
        m.guard(fits, "a start and a count that are not negative")?;
    }
    let high = m.int_op(IntOp::Mul, start, limit)?;
    let packed = m.int_op(IntOp::Add, high, count)?;
    let packed = m.integer(packed);
    SplicePacked::run(m, this, &[packed, values])
});

/// The shape key of a Range, and the words of its beginning, its end and whether it excludes that.
struct RangeLayout(Option<(u32, [usize; 3])>);

impl Default for RangeLayout {
    fn default() -> RangeLayout {
        let (range, names) =
            (builtin::RANGE.get().allocate_object(), [sym!("%begin"), sym!("%end"), sym!("%exclude_end")]);
        for name in names {
            range.init_field(name, Value::NIL);
        }
        let key = range.freeze().shape_key();
        let word = |name| match Shape::of_key(key)?.find(name)? {
            Place::Inline(word) => Some(word),
            Place::Overflow { .. } => None,
        };
        let [first, last, excludes] = names.map(word);
        RangeLayout(first.zip(last).zip(excludes).map(|((first, last), excludes)| (key, [first, last, excludes])))
    }
}

/// The start and the count that a Range of Integers names in `array`. It is only read, so it may stay virtual.
#[inline(always)]
fn start_and_count<M: Machine>(m: &mut M, array: M::Val, range: M::Val, is_endless: bool) -> Option<[M::Val; 2]> {
    let is_range = m.has_class(range, class_key(builtin::RANGE, Kind::Object));
    m.guard(is_range, "a Range")?;
    let (shape_key, words) = vm().state::<RangeLayout>().0?;
    m.guard_shape(range, shape_key, "a Range")?;
    let [first, last, excludes] = words.map(|word| m.read(range, Region::Object, word));
    let (length, zero, one) = (m.array_length(array), m.int(0), m.int(1));
    let position = |m: &mut M, index| {
        let index = m.as_int(index)?;
        let is_negative = m.compare_ints(Comparison::Less, index, zero);
        let base = m.choose_int(is_negative, length, zero);
        m.int_op(IntOp::Add, base, index)
    };
    let start = position(m, first)?;
    let end = if is_endless {
        let nil = m.nil();
        let is_nil = m.identical(last, nil);
        m.guard(is_nil, "an endless Range").map(|()| length)?
    } else {
        let (last, excludes) = (position(m, last)?, m.truthy(excludes));
        let more = m.choose_int(excludes, zero, one);
        m.int_op(IntOp::Add, last, more)?
    };
    let count = m.int_op(IntOp::Sub, end, start)?;
    let is_negative = m.compare_ints(Comparison::Less, count, zero);
    let count = m.choose_int(is_negative, zero, count);
    Some([m.integer(start), m.integer(count)])
}

case!(SliceRange(m, this, range) { start_and_count(m, this, range, false).and_then(|span| Slice::run(m, this, &span)) });

case!(SliceRest(m, this, range) { start_and_count(m, this, range, true).and_then(|span| Slice::run(m, this, &span)) });

case!(SpliceRange(m, this, range, values) {
    let [start, count] = start_and_count(m, this, range, false)?;
    Splice::run(m, this, &[start, count, values])
});

leaf_case!(Shift() "an Array that is not frozen" => |array, _, _| Some(unfrozen(array)?.shift().into()));

leaf_case!(Unshift(value) "an Array that is not frozen" => |array, value, _| {
    done(unfrozen(array)?.prepend(&[value]), array)
});

leaf_case!(Insert(index, value) "an index inside the Array" => |array, index, value| {
    done(unfrozen(array)?.splice(span(array.len(), index.as_fixnum()?, 0)?, &[value]), array)
});

leaf_case!(DeleteAt(index) "an index inside the Array" => |array, index, _| {
    let range = span(unfrozen(array)?.len(), index.as_fixnum()?, 1)?;
    array.get(range.start).inspect(|_| array.remove(range))
});

leaf_case!(Rotate(count) "a small Integer" => |array, count, _| {
    unfrozen(array)?.rotate(count.as_fixnum()?);
    Some(array.into())
});

leaf_case!(Concat(other) "an Array to append" => |array, other, _| {
    done(unfrozen(array)?.extend(other.cast::<Array>()?.as_slice()), array)
});
