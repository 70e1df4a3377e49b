//! Integer, Float and Math.

use super::case;
use crate::machine::{Comparison, FloatOp, IntOp, Machine};

pub trait OnInts {
    const OP: IntOp;
}

pub trait OnFloats {
    const OP: FloatOp;
}

pub trait Compares {
    const OP: Comparison;
}

/// The operators as types, so that each case is compiled for one.
pub mod op {
    use super::{Compares, Comparison, FloatOp, IntOp, OnFloats, OnInts};

    macro_rules! operators {
        ($($name:ident: $($role:ident $kind:ty = $op:expr),*;)*) => {$(
            pub struct $name;
            $(impl $role for $name {
                const OP: $kind = $op;
            })*
        )*};
    }

    macro_rules! function {
        ($function:expr) => {{
            extern "C" fn function(a: f64, b: f64) -> f64 {
                ($function as fn(f64, f64) -> f64)(a, b)
            }
            FloatOp::Call(function)
        }};
    }

    operators! {
        Add: OnInts IntOp = IntOp::Add, OnFloats FloatOp = FloatOp::Add;
        Sub: OnInts IntOp = IntOp::Sub, OnFloats FloatOp = FloatOp::Sub;
        Mul: OnInts IntOp = IntOp::Mul, OnFloats FloatOp = FloatOp::Mul;
        Div: OnInts IntOp = IntOp::Div, OnFloats FloatOp = FloatOp::Div;
        Mod: OnInts IntOp = IntOp::Mod, OnFloats FloatOp = function!(|a, b| match a % b {
            rest if rest * b < 0.0 => rest + b,
            rest => rest,
        });
        And: OnInts IntOp = IntOp::And;
        Or: OnInts IntOp = IntOp::Or;
        Xor: OnInts IntOp = IntOp::Xor;
        ShiftLeft: OnInts IntOp = IntOp::ShiftLeft;
        ShiftRight: OnInts IntOp = IntOp::ShiftRight;
        Negate: OnFloats FloatOp = FloatOp::Negate;
        Abs: OnFloats FloatOp = FloatOp::Abs;
        Floor: OnFloats FloatOp = FloatOp::Floor;
        Ceil: OnFloats FloatOp = FloatOp::Ceil;
        Round: OnFloats FloatOp = function!(|a, _| a.round());
        Power: OnFloats FloatOp = function!(f64::powf);
        Sin: OnFloats FloatOp = function!(|a, _| a.sin());
        Cos: OnFloats FloatOp = function!(|a, _| a.cos());
        Exp: OnFloats FloatOp = function!(|a, _| a.exp());
        Log: OnFloats FloatOp = function!(|a, _| a.ln());
        Equal: Compares Comparison = Comparison::Equal;
        Less: Compares Comparison = Comparison::Less;
        LessOrEqual: Compares Comparison = Comparison::LessOrEqual;
        Greater: Compares Comparison = Comparison::Greater;
        GreaterOrEqual: Compares Comparison = Comparison::GreaterOrEqual;
    }
}

/// A way to take an operand as a float.
pub trait Operand {
    fn get<M: Machine>(m: &mut M, value: M::Val) -> Option<M::Float>;
}

pub struct Float;
/// A small Integer, rounded if need be.
pub struct Int;
/// An Integer that a float holds exactly.
pub struct Exact;

impl Operand for Float {
    #[inline(always)]
    fn get<M: Machine>(m: &mut M, value: M::Val) -> Option<M::Float> {
        m.as_float(value)
    }
}

impl Operand for Int {
    #[inline(always)]
    fn get<M: Machine>(m: &mut M, value: M::Val) -> Option<M::Float> {
        let number = m.as_int(value)?;
        Some(m.int_to_float(number))
    }
}

impl Operand for Exact {
    #[inline(always)]
    fn get<M: Machine>(m: &mut M, value: M::Val) -> Option<M::Float> {
        let number = m.as_int(value)?;
        guard_int(m, number, Comparison::Less, 1 << 53, "an Integer that a Float can hold")?;
        guard_int(m, number, Comparison::Greater, -(1 << 53), "an Integer that a Float can hold")?;
        Some(m.int_to_float(number))
    }
}

#[inline(always)]
pub(super) fn guard_int<M: Machine>(
    m: &mut M,
    number: M::Int,
    comparison: Comparison,
    bound: i64,
    expected: &'static str,
) -> Option<()> {
    let bound = m.int(bound);
    let test = m.compare_ints(comparison, number, bound);
    m.guard(test, expected)
}

#[inline(always)]
fn guard_float<M: Machine>(
    m: &mut M,
    number: M::Float,
    comparison: Comparison,
    bound: f64,
    expected: &'static str,
) -> Option<()> {
    let bound = m.real(bound);
    let test = m.compare_floats(comparison, number, bound);
    m.guard(test, expected)
}

#[inline(always)]
pub(super) fn with_constant<M: Machine>(m: &mut M, op: IntOp, number: M::Int, constant: i64) -> Option<M::Int> {
    let constant = m.int(constant);
    m.int_op(op, number, constant)
}

#[inline(always)]
fn negated<M: Machine>(m: &mut M, number: M::Int) -> Option<M::Int> {
    let zero = m.int(0);
    m.int_op(IntOp::Sub, zero, number)
}

#[inline(always)]
fn shifted<M: Machine>(m: &mut M, op: IntOp, number: M::Int, count: M::Int) -> Option<M::Int> {
    let width = m.int(64);
    let fits = m.is_below(count, width);
    m.guard(fits, "a shift by 0 to 63")?;
    m.int_op(op, number, count)
}

#[inline(always)]
fn truncated<M: Machine>(m: &mut M, number: M::Float) -> Option<M::Val> {
    let magnitude = m.float_op(FloatOp::Abs, number, number);
    guard_float(m, magnitude, Comparison::Less, (1u64 << 62) as f64, "a Float that a small Integer can hold")?;
    let number = m.float_to_int(number);
    Some(m.integer(number))
}

#[inline(always)]
fn order<M: Machine>(m: &mut M, less: M::Bool, greater: M::Bool) -> M::Val {
    let [minus, zero, plus] = [-1, 0, 1].map(|number| m.int(number));
    let not_less = m.choose_int(greater, plus, zero);
    let order = m.choose_int(less, minus, not_less);
    m.integer(order)
}

case!(Ints<O: OnInts>(m, a, b) {
    let (a, b) = (m.as_int(a)?, m.as_int(b)?);
    m.int_op(O::OP, a, b).map(|result| m.integer(result))
});

case!(Divide<O: OnInts>(m, a, b) {
    let (a, b) = (m.as_int(a)?, m.as_int(b)?);
    guard_int(m, b, Comparison::Greater, 0, "a positive divisor")?;
    m.int_op(O::OP, a, b).map(|result| m.integer(result))
});

case!(DivMod(m, a, b) {
    let pair = [<Divide<op::Div> as super::Case>::run(m, a, &[b])?, <Divide<op::Mod> as super::Case>::run(m, a, &[b])?];
    Some(m.new_array(&pair))
});

case!(Shift<O: OnInts>(m, a, count) {
    let (a, count) = (m.as_int(a)?, m.as_int(count)?);
    shifted(m, O::OP, a, count).map(|result| m.integer(result))
});

case!(
    /// A shift by a negative count, which goes the other way.
    ShiftBack<O: OnInts>(m, a, count) {
        let (a, count) = (m.as_int(a)?, m.as_int(count)?);
        let count = negated(m, count)?;
        shifted(m, O::OP, a, count).map(|result| m.integer(result))
    }
);

case!(Bit(m, a, index) {
    let (a, index) = (m.as_int(a)?, m.as_int(index)?);
    let rest = shifted(m, IntOp::ShiftRight, a, index)?;
    with_constant(m, IntOp::And, rest, 1).map(|bit| m.integer(bit))
});

case!(Negate(m, a) {
    let a = m.as_int(a)?;
    negated(m, a).map(|result| m.integer(result))
});

case!(Invert(m, a) {
    let a = m.as_int(a)?;
    with_constant(m, IntOp::Xor, a, -1).map(|result| m.integer(result))
});

case!(Abs(m, a) {
    let (a, zero) = (m.as_int(a)?, m.int(0));
    let (opposite, is_negative) = (negated(m, a)?, m.compare_ints(Comparison::Less, a, zero));
    let magnitude = m.choose_int(is_negative, opposite, a);
    Some(m.integer(magnitude))
});

case!(Square(m, a, exponent) {
    let (a, exponent) = (m.as_int(a)?, m.as_int(exponent)?);
    guard_int(m, exponent, Comparison::Equal, 2, "the exponent 2")?;
    m.int_op(IntOp::Mul, a, a).map(|result| m.integer(result))
});

case!(PowerOfTwo(m, a, exponent) {
    let (a, exponent, one) = (m.as_int(a)?, m.as_int(exponent)?, m.int(1));
    guard_int(m, a, Comparison::Equal, 2, "the base 2")?;
    shifted(m, IntOp::ShiftLeft, one, exponent).map(|result| m.integer(result))
});

case!(ToFloat(m, a) { Int::get(m, a).map(|number| m.float(number)) });

case!(CompareInts<O: Compares>(m, a, b) {
    let (a, b) = (m.as_int(a)?, m.as_int(b)?);
    let test = m.compare_ints(O::OP, a, b);
    Some(m.boolean(test))
});

case!(EqualsNil(m, _, other) {
    let nil = m.nil();
    let is_nil = m.identical(other, nil);
    m.guard(is_nil, "nil").map(|()| m.constant(false.into()))
});

case!(OrderInts(m, a, b) {
    let (a, b) = (m.as_int(a)?, m.as_int(b)?);
    let (less, greater) = (m.compare_ints(Comparison::Less, a, b), m.compare_ints(Comparison::Greater, a, b));
    Some(order(m, less, greater))
});

case!(Floats<O: OnFloats, A: Operand, B: Operand>(m, a, b) {
    let (a, b) = (A::get(m, a)?, B::get(m, b)?);
    let result = m.float_op(O::OP, a, b);
    Some(m.float(result))
});

case!(CompareFloats<O: Compares, A: Operand, B: Operand>(m, a, b) {
    let (a, b) = (A::get(m, a)?, B::get(m, b)?);
    let test = m.compare_floats(O::OP, a, b);
    Some(m.boolean(test))
});

case!(OrderFloats<A: Operand, B: Operand>(m, a, b) {
    let (a, b) = (A::get(m, a)?, B::get(m, b)?);
    for number in [a, b] {
        let is_number = m.compare_floats(Comparison::Equal, number, number);
        m.guard(is_number, "a number, not NaN")?;
    }
    let (less, greater) = (m.compare_floats(Comparison::Less, a, b), m.compare_floats(Comparison::Greater, a, b));
    Some(order(m, less, greater))
});

case!(OfFloat<O: OnFloats>(m, a) {
    let a = m.as_float(a)?;
    let result = m.float_op(O::OP, a, a);
    Some(m.float(result))
});

case!(FloatSquare(m, a, exponent) {
    let (a, exponent) = (m.as_float(a)?, m.as_int(exponent)?);
    guard_int(m, exponent, Comparison::Equal, 2, "the exponent 2")?;
    let result = m.float_op(FloatOp::Mul, a, a);
    Some(m.float(result))
});

case!(
    /// A negative base can give a Complex.
    FloatPower(m, a, exponent) {
        let (a, exponent) = (m.as_float(a)?, m.as_float(exponent)?);
        guard_float(m, a, Comparison::GreaterOrEqual, 0.0, "a base that is not negative")?;
        let result = m.float_op(<op::Power as OnFloats>::OP, a, exponent);
        Some(m.float(result))
    }
);

case!(FloatModulo<B: Operand>(m, a, b) {
    let (a, b) = (m.as_float(a)?, B::get(m, b)?);
    guard_float(m, b, Comparison::Greater, 0.0, "a positive divisor")?;
    let result = m.float_op(<op::Mod as OnFloats>::OP, a, b);
    Some(m.float(result))
});

case!(Truncate(m, a) {
    let a = m.as_float(a)?;
    truncated(m, a)
});

case!(ToInteger<O: OnFloats>(m, a) {
    let a = m.as_float(a)?;
    let whole = m.float_op(O::OP, a, a);
    truncated(m, whole)
});

case!(Math<O: OnFloats, A: Operand>(m, _, a) {
    let a = A::get(m, a)?;
    let result = m.float_op(O::OP, a, a);
    Some(m.float(result))
});

case!(Sqrt<A: Operand>(m, _, a) {
    let (a, zero) = (A::get(m, a)?, m.real(0.0));
    guard_float(m, a, Comparison::GreaterOrEqual, 0.0, "a number that is not negative")?;
    // Adding zero turns -0.0 into 0.0, as CRuby answers.
    let root = m.float_op(FloatOp::Sqrt, a, a);
    let root = m.float_op(FloatOp::Add, root, zero);
    Some(m.float(root))
});

case!(Log<A: Operand>(m, _, a) {
    let a = A::get(m, a)?;
    guard_float(m, a, Comparison::GreaterOrEqual, 0.0, "a number that is not negative")?;
    let result = m.float_op(<op::Log as OnFloats>::OP, a, a);
    Some(m.float(result))
});
