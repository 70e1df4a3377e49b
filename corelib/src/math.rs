//! Math. The functions are the C library's, as CRuby's are, so the two agree to the last bit.

#[allow(unsafe_code)]
mod c;

use crate::float::{self, decompose};
use crate::numeric::{is_complex, to_c_int};
use dashu_int::ops::BitTest;
use std::f64::consts::{LN_2, LOG10_2};
use truby_runtime::{Array, Cx, Result, Str, Unwind, Value, primitive, sym};

#[cold]
fn out_of_domain(cx: Cx, name: &str) -> Unwind {
    let raised = cx.call_helper(sym!("out_of_domain"), &[Str::utf8(name).into()]);
    raised.err().unwrap_or(Unwind)
}

macro_rules! functions {
    ($($method:tt $name:ident($x:ident) $(unless $outside:expr)? => $result:expr;)*) => {$(
        #[primitive($method, module_function)]
        fn $name(_cx: Cx, $x: f64) -> Result<f64> {
            $(if $outside {
                return Err(out_of_domain(_cx, stringify!($name)));
            })?
            Ok($result)
        }
    )*};
}

functions! {
    "Math#sin" sin(x) => x.sin();
    "Math#cos" cos(x) => x.cos();
    "Math#tan" tan(x) => x.tan();
    "Math#asin" asin(x) unless x.abs() > 1.0 => x.asin();
    "Math#acos" acos(x) unless x.abs() > 1.0 => x.acos();
    "Math#atan" atan(x) => x.atan();
    "Math#sinh" sinh(x) => x.sinh();
    "Math#cosh" cosh(x) => x.cosh();
    "Math#tanh" tanh(x) => x.tanh();
    "Math#asinh" asinh(x) => c::asinh(x);
    "Math#acosh" acosh(x) unless x < 1.0 => c::acosh(x);
    "Math#atanh" atanh(x) unless x.abs() > 1.0 => c::atanh(x);
    "Math#exp" exp(x) => x.exp();
    "Math#expm1" expm1(x) => x.exp_m1();
    "Math#cbrt" cbrt(x) => cube_root(x);
    "Math#erf" erf(x) => c::erf(x);
    "Math#erfc" erfc(x) => c::erfc(x);
    "Math#gamma" gamma(x) unless x < 0.0 && x == x.floor() => exact_gamma(x);
}

#[primitive("Math#sqrt", module_function)]
fn sqrt(cx: Cx, number: Value) -> Result {
    if is_complex(number) {
        return cx.call(number, sym!("%sqrt"), &[]);
    }
    // Adding zero makes the root of -0.0 positive.
    match cx.convert::<f64>(number)? {
        ..0.0 => Err(out_of_domain(cx, "sqrt")),
        x => Ok((x.sqrt() + 0.0).into()),
    }
}

/// One step of Newton's method makes the roots of exact cubes exact.
fn cube_root(x: f64) -> f64 {
    let root = x.cbrt();
    if root.is_finite() && root != 0.0 { (2.0 * root + x / root / root) / 3.0 } else { root }
}

/// Exact for the factorials that a float can hold.
fn exact_gamma(x: f64) -> f64 {
    if (1.0..=23.0).contains(&x) && x == x.floor() { (1..x as u32).map(f64::from).product() } else { c::tgamma(x) }
}

#[primitive("Math#lgamma", module_function)]
fn lgamma(cx: Cx, x: f64) -> Result<Array> {
    if x == f64::NEG_INFINITY {
        return Err(out_of_domain(cx, "lgamma"));
    }
    let mut sign = 1;
    let logarithm = c::lgamma_r(x, &mut sign);
    Ok(Array::from_slice(&[logarithm.into(), sign.into()]))
}

#[primitive("Math#atan2", module_function)]
fn atan2(y: f64, x: f64) -> f64 {
    y.atan2(x)
}

#[primitive("Math#hypot", module_function)]
fn hypot(x: f64, y: f64) -> f64 {
    x.hypot(y)
}

#[primitive("Math#frexp", module_function)]
fn frexp(x: f64) -> Array {
    let exponent = if x.is_finite() { decompose(x).1 + 53 } else { 0 };
    Array::from_slice(&[float::scale(x, -exponent).into(), exponent.into()])
}

#[primitive("Math#ldexp", module_function)]
fn ldexp(cx: Cx, x: f64, exponent: Value) -> Result<f64> {
    Ok(float::scale(x, to_c_int(cx, exponent)?.into()))
}

/// The argument of a logarithm as `(x, n)`, meaning `x * 2**n`, so that no Integer is too large for it.
fn split(cx: Cx, value: Value, name: &str) -> Result<(f64, f64)> {
    let (x, bits) = match value.as_bignum() {
        Some(big) if big.bit_len() >= f64::MAX_EXP as usize => {
            let excess = big.bit_len() - f64::MANTISSA_DIGITS as usize;
            ((&*big >> excess).to_f64().value(), excess as f64)
        }
        _ => (cx.convert(value)?, 0.0),
    };
    if x < 0.0 { Err(out_of_domain(cx, name)) } else { Ok((x, bits)) }
}

#[primitive("Math#log", module_function)]
fn log(cx: Cx, number: Value, base: Option<Value>) -> Result<f64> {
    let (x, bits) = split(cx, number, "log")?;
    let Some(base) = base else { return Ok(x.ln() + bits * LN_2) };
    let (base, base_bits) = split(cx, base, "log")?;
    let divisor = base.log2() + base_bits;
    Ok(match (x, base) {
        (0.0, 0.0) => f64::NAN,
        (0.0, _) => f64::NEG_INFINITY,
        (_, 0.0) => -0.0,
        _ => x.log2() / divisor + bits / divisor,
    })
}

#[primitive("Math#log1p", module_function)]
fn log1p(cx: Cx, number: Value) -> Result<f64> {
    match cx.convert::<f64>(number)? {
        ..-1.0 => Err(out_of_domain(cx, "log1p")),
        f64::INFINITY => log(cx, number, None),
        x => Ok(x.ln_1p()),
    }
}

#[primitive("Math#log2", module_function)]
fn log2(cx: Cx, number: Value) -> Result<f64> {
    split(cx, number, "log2").map(|(x, bits)| bits + x.log2())
}

#[primitive("Math#log10", module_function)]
fn log10(cx: Cx, number: Value) -> Result<f64> {
    split(cx, number, "log10").map(|(x, bits)| x.log10() + bits * LOG10_2)
}
