//! What a `BigDecimal` holds. The modes, coercions and whatever raises for them are in Ruby.

mod arithmetic;
mod text;

use dashu_int::ops::BitTest;
use truby_corelib::integer::arithmetic::natural_power;
use truby_runtime::convert::Exact;
use truby_runtime::gc::Tracer;
use truby_runtime::{BigInt, Cx, Foreign, Gc, Integer, Result, Value, class, primitive, sym};

/// The greatest exponent.
const RANGE: i128 = 9_223_372_036_854_775_800;
/// Beyond this an exponent overflows or underflows, whatever the digits.
const FAR: i128 = 1 << 80;

/// `digits` times ten to the power `shift`, where `digits` does not end in a zero.
struct Decimal {
    digits: Integer,
    shift: i64,
    /// For NaN, the infinities and the zeros, the Float that they behave like. Their `digits` is 0.
    special: Option<f64>,
}

impl Foreign for Decimal {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.digits);
    }
}

impl Decimal {
    fn into_value(self) -> Value {
        Gc::new(class!("BigDecimal"), self).value().freeze()
    }

    fn is_negative(&self) -> bool {
        match self.digits {
            Integer::Small(small) => small < 0,
            Integer::Big(big) => *big < BigInt::ZERO,
        }
    }

    /// A Float that combines with the special values as this does.
    fn stand_in(&self) -> f64 {
        self.special.unwrap_or(if self.is_negative() { -1.0 } else { 1.0 })
    }

    fn length(&self) -> i128 {
        match self.digits {
            Integer::Small(small) => small.unsigned_abs().checked_ilog10().map_or(0, |log| i128::from(log) + 1),
            Integer::Big(big) => length(&big),
        }
    }

    fn exponent(&self) -> i128 {
        self.length() + i128::from(self.shift)
    }

    fn scale(&self) -> i128 {
        (-i128::from(self.shift)).max(0)
    }
}

/// How many digits a number other than zero has.
fn length(number: &BigInt) -> i128 {
    match i128::try_from(number) {
        Ok(wide) => i128::from(wide.unsigned_abs().ilog10()) + 1,
        Err(_) => number.ilog(&10u8.into()) as i128 + 1,
    }
}

/// `count` is not negative.
fn ten_to(count: i128) -> Result<BigInt> {
    if count <= i128::from(u128::MAX.ilog10()) {
        return Ok(10u128.pow(count as u32).into());
    }
    let integer = |value: Value| value.cast::<Integer>().expect("it is an Integer");
    natural_power(Integer::Small(10), integer(count.into())).map(|power| integer(power).to_big())
}

/// A count of digits or places, which means the same from `FAR` on.
fn count(number: Exact<Integer>) -> i128 {
    match number.0 {
        Integer::Small(small) => small.into(),
        Integer::Big(big) => (*big).clone().clamp((-FAR).into(), FAR.into()).try_into().expect("it was clamped"),
    }
}

/// A special value, unless the program's modes forbid it.
fn special(cx: Cx, float: f64) -> Result {
    if float == 0.0 { Ok(new_special(float)) } else { cx.call(class!("BigDecimal"), sym!("%special"), &[float.into()]) }
}

/// Zero is positive.
fn make(cx: Cx, mut digits: BigInt, mut shift: i128) -> Result {
    if digits.is_zero() {
        return Ok(new_special(0.0));
    } else if let Ok(mut small) = i64::try_from(&digits) {
        while small % 10 == 0 {
            (small, shift) = (small / 10, shift + 1);
        }
        digits = small.into();
    } else if !digits.bit(0) && &digits % 5i32 == 0 {
        let (sign, mut size) = digits.into_parts();
        shift += size.remove(&10u8.into()).unwrap_or(0) as i128;
        digits = BigInt::from_parts(sign, size);
    }
    match i64::try_from(shift) {
        Ok(near) if near < 1 << 60 || shift + length(&digits) <= RANGE => {
            let digits = Value::from(digits).cast().expect("it is an Integer");
            Ok(Decimal { digits, shift: near, special: None }.into_value())
        }
        _ => cx.call(class!("BigDecimal"), sym!("%out_of_range"), &[digits.signum().into(), shift.into()]),
    }
}

#[primitive("BigDecimal.__make")]
fn from_parts(cx: Cx, digits: Exact<Integer>, shift: Exact<Integer>) -> Result {
    make(cx, digits.0.to_big(), count(shift))
}

#[primitive("BigDecimal.__new_special")]
fn new_special(float: f64) -> Value {
    Decimal { digits: Integer::Small(0), shift: 0, special: Some(float) }.into_value()
}

#[primitive("BigDecimal#__digits")]
fn digits(this: Gc<Decimal>) -> Integer {
    this.digits
}

#[primitive("BigDecimal#__shift")]
fn shift(this: Gc<Decimal>) -> i64 {
    this.shift
}

#[primitive("BigDecimal#__special")]
fn special_value(this: Gc<Decimal>) -> Option<f64> {
    this.special
}

#[primitive("BigDecimal#__stand_in")]
fn stand_in(this: Gc<Decimal>) -> f64 {
    this.stand_in()
}

#[primitive("BigDecimal#n_significant_digits")]
fn significant_digits(this: Gc<Decimal>) -> i128 {
    this.length()
}

#[primitive("BigDecimal#exponent")]
fn exponent(this: Gc<Decimal>) -> i128 {
    this.exponent()
}

#[primitive("BigDecimal#precision")]
fn precision(this: Gc<Decimal>) -> i128 {
    this.exponent().max(0) + this.scale()
}

#[primitive("BigDecimal#scale")]
fn scale(this: Gc<Decimal>) -> i128 {
    this.scale()
}
