//! Rounding a Float to some number of decimal digits.
//!
//! Scaling by a power of ten is inexact, so results are checked by scaling them back, exactly where CRuby does so.

use super::{decompose, truncate};
use crate::numeric::to_c_int;
use truby_runtime::error::argument_error;
use truby_runtime::{Cx, Keywords, Result, Str, Symbol, Value, primitive, sym};

/// Where a number goes that lies halfway.
#[derive(Clone, Copy, PartialEq)]
enum Half {
    Up,
    Even,
    Down,
}

impl Half {
    fn of(cx: Cx, option: Value) -> Result<Half> {
        let name = match option.cast::<Symbol>() {
            _ if option.is_nil() => return Ok(Half::Up),
            Some(symbol) => Some(symbol.bytes()),
            None => cx.try_to_str(option)?.map(Str::bytes),
        };
        match name.map(<[u8]>::to_ascii_lowercase).as_deref() {
            Some(b"up") => Ok(Half::Up),
            Some(b"even") => Ok(Half::Even),
            Some(b"down") => Ok(Half::Down),
            _ => Err(argument_error(format!("invalid rounding mode: {}", cx.to_s(option)?.to_text()))),
        }
    }

    fn name(self) -> Symbol {
        match self {
            Half::Up => sym!("up"),
            Half::Even => sym!("even"),
            Half::Down => sym!("down"),
        }
    }

    /// The whole number nearest to `number * scale`.
    fn round(self, number: f64, scale: f64) -> f64 {
        let magnitude = number.abs();
        let nearest = (magnitude * scale).round();
        let rounded = match self {
            Half::Up if scale != 1.0 && (nearest + 0.5) / scale <= magnitude => nearest + 1.0,
            Half::Down if (nearest - 0.5) / scale >= magnitude => nearest - 1.0,
            Half::Even => {
                let fraction = magnitude.fract() * scale;
                let below = magnitude.trunc() * scale + fraction.trunc();
                match fraction.fract() {
                    rest if rest > 0.5 => below + 1.0,
                    rest if rest == 0.5 || (below + 0.5) / scale <= magnitude => below + below % 2.0,
                    _ => below,
                }
            }
            _ => nearest,
        };
        rounded.copysign(number)
    }
}

/// `:up`, `:even` or `:down`, for the `half:` option of `round`.
#[primitive("Primitive.rounding_mode")]
fn rounding_mode(cx: Cx, option: Value) -> Result<Symbol> {
    Half::of(cx, option).map(Half::name)
}

/// The most digits for which scaling in floats is precise enough.
const MOST_SCALED_DIGITS: i32 = 14;

/// Whether `number` has no digits beyond that many.
fn is_unaffected(number: f64, digits: i32) -> bool {
    let exponent = decompose(number).1 + 53;
    let whole_digits = if exponent > 0 { exponent / 4 } else { exponent / 3 - 1 };
    number == 0.0 || !number.is_finite() || i64::from(digits) >= 17 - whole_digits
}

/// Whether the first digit of `number` comes well after that many.
fn is_negligible(number: f64, digits: i32) -> bool {
    let exponent = decompose(number).1 + 53;
    i64::from(digits) < -(if exponent > 0 { exponent / 3 + 1 } else { exponent / 4 })
}

fn digits_of(cx: Cx, digits: Option<Value>) -> Result<i32> {
    digits.map_or(Ok(0), |digits| to_c_int(cx, digits))
}

#[primitive("Float#round")]
fn round(cx: Cx, this: f64, digits: Option<Value>, keywords: Keywords) -> Result {
    let digits = digits_of(cx, digits)?;
    let half = match keywords.0 {
        Some(_) => Half::of(cx, keywords.only([sym!("half")])?[0].into())?,
        None => Half::Up,
    };
    let values = || [digits.into(), half.name().into()];
    match digits {
        0 => truncate(half.round(this, 1.0)),
        ..0 => cx.call(truncate(this)?, sym!("%round"), &values()),
        _ if is_unaffected(this, digits) => Ok(this.into()),
        _ if is_negligible(this, digits) => Ok(0f64.into()),
        1..=MOST_SCALED_DIGITS => {
            let scale = 10f64.powi(digits);
            Ok((half.round(this, scale) / scale).into())
        }
        _ => cx.call(cx.call(cx.call(this, sym!("to_r"), &[])?, sym!("%round"), &values())?, sym!("to_f"), &[]),
    }
}

/// Rounds up if `sign` is 1, and down if it is -1.
fn toward(cx: Cx, number: f64, digits: i32, sign: f64) -> Result {
    let up = |number: f64| (number * sign).ceil() * sign;
    let method = || if sign > 0.0 { sym!("ceil") } else { sym!("floor") };
    match digits {
        0 => truncate(up(number)),
        ..0 => cx.call(truncate(up(number))?, method(), &[digits.into()]),
        _ if is_unaffected(number, digits) => Ok(number.into()),
        _ if number * sign < 0.0 && is_negligible(number, digits) => Ok(0f64.into()),
        1..=MOST_SCALED_DIGITS => {
            let scale = 10f64.powi(digits);
            let scaled = up(number * scale);
            let is_short = sign < 0.0 && (scaled + 1.0) / scale <= number;
            Ok((if is_short { scaled + 1.0 } else { scaled } / scale).into())
        }
        _ => cx.call(cx.call(cx.call(number, sym!("to_r"), &[])?, method(), &[digits.into()])?, sym!("to_f"), &[]),
    }
}

#[primitive("Float#floor")]
fn floor(cx: Cx, this: f64, digits: Option<Value>) -> Result {
    toward(cx, this, digits_of(cx, digits)?, -1.0)
}

#[primitive("Float#ceil")]
fn ceil(cx: Cx, this: f64, digits: Option<Value>) -> Result {
    toward(cx, this, digits_of(cx, digits)?, 1.0)
}

#[primitive("Float#truncate")]
fn truncate_to(cx: Cx, this: f64, digits: Option<Value>) -> Result {
    toward(cx, this, digits_of(cx, digits)?, -this.signum())
}
