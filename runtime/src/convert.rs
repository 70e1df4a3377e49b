//! Ruby's implicit conversions, as the types of a primitive's parameters.

use crate::error::{type_error, type_name, wrong_type};
use crate::value::Handle;
use crate::{Array, Cx, Foreign, Gc, Hash, Integer, Proc, Result, Str, Symbol, Value, builtin, raise, sym};

pub trait FromReceiver: Sized {
    /// `None` is unwinding.
    fn from_receiver(value: Value) -> Option<Self>;
}

impl FromReceiver for Value {
    #[inline(always)]
    fn from_receiver(value: Value) -> Option<Value> {
        Some(value)
    }
}

impl<T: Handle> FromReceiver for T {
    #[inline(always)]
    fn from_receiver(value: Value) -> Option<T> {
        value.cast().or_else(|| {
            uninitialized(value);
            None
        })
    }
}

#[cold]
fn uninitialized(value: Value) {
    type_error(format!("uninitialized {}", value.class()));
}

pub trait FromArgument: Sized {
    /// Whether the conversion may run Ruby code.
    const CALLS_RUBY: bool = true;
    fn from_argument(cx: Cx, value: Value) -> Result<Self>;
}

impl Cx {
    /// Converts as an argument of type `T` would be.
    #[inline(always)]
    pub fn convert<T: FromArgument>(self, value: Value) -> Result<T> {
        T::from_argument(self, value)
    }

    /// Converts to `T`, which Ruby calls `target`, through `method`.
    #[cold]
    pub fn convert_with<T: Handle>(self, value: Value, method: Symbol, target: &str) -> Result<T> {
        let Some(result) = self.call_if_responds(value, method, &[])? else {
            return Err(crate::error::inconvertible(value, method, target));
        };
        result.cast().ok_or_else(|| wrong_result(value, method, target, result))
    }

    /// As [`Cx::convert_with`], but `None` if there is no such method or it gives `nil`.
    #[inline]
    pub fn try_convert<T: Handle>(self, value: Value, method: Symbol, target: &str) -> Result<Option<T>> {
        if let Some(already) = value.cast() {
            return Ok(Some(already));
        }
        let result = self.call_if_responds(value, method, &[])?.and_then(Value::non_nil);
        result.map(|result| result.cast().ok_or_else(|| wrong_result(value, method, target, result))).transpose()
    }

    #[inline(always)]
    pub fn try_to_str(self, value: Value) -> Result<Option<Str>> {
        self.try_convert(value, sym!("to_str"), "String")
    }

    #[inline(always)]
    pub fn try_to_ary(self, value: Value) -> Result<Option<Array>> {
        self.try_convert(value, sym!("to_ary"), "Array")
    }

    /// `to_s`, as interpolation calls it.
    pub fn to_s(self, value: Value) -> Result<Str> {
        if let Some(string) = value.cast() {
            return Ok(string);
        }
        let result = self.call(value, sym!("to_s"), &[])?;
        Ok(result.cast().unwrap_or_else(|| Str::utf8(&crate::error::default_inspect(value))))
    }

    pub fn inspect(self, value: Value) -> Result<Str> {
        self.to_s(self.call(value, sym!("inspect"), &[])?)
    }

    /// The error for a value that comes before `::` and is no module.
    #[cold]
    pub fn not_a_module<T>(self, value: Value) -> Result<T> {
        Err(type_error(format!("{} is not a class/module", self.inspect(value)?.to_text())))
    }

    /// Identity or `==`, as collections compare their elements.
    #[inline]
    pub fn equal(self, a: Value, b: Value) -> Result<bool> {
        if a == b || a.as_fixnum().is_some() && b.as_fixnum().is_some() {
            return Ok(a == b);
        }
        Ok(self.call(a, sym!("=="), &[b])?.is_truthy())
    }
}

/// Raises the error for a conversion `method` that gave something other than a `target`.
#[cold]
pub fn wrong_result(value: Value, method: Symbol, target: &str, result: Value) -> crate::Unwind {
    let class = value.class();
    type_error(format!("can't convert {class} to {target} ({class}#{method} gives {})", result.class()))
}

impl FromArgument for Value {
    const CALLS_RUBY: bool = false;
    #[inline(always)]
    fn from_argument(_: Cx, value: Value) -> Result {
        Ok(value)
    }
}

/// Truthiness.
impl FromArgument for bool {
    const CALLS_RUBY: bool = false;
    #[inline(always)]
    fn from_argument(_: Cx, value: Value) -> Result<bool> {
        Ok(value.is_truthy())
    }
}

/// `nil` is `None`, so a parameter `Option<Option<T>>` tells `nil` from no argument.
impl<T: FromArgument> FromArgument for Option<T> {
    const CALLS_RUBY: bool = T::CALLS_RUBY;
    #[inline(always)]
    fn from_argument(cx: Cx, value: Value) -> Result<Option<T>> {
        value.non_nil().map(|value| cx.convert(value)).transpose()
    }
}

/// An argument that must already be a `T`, which keeps a primitive a leaf.
pub struct Exact<T>(pub T);

impl<T: Handle> FromArgument for Exact<T> {
    const CALLS_RUBY: bool = false;
    #[inline(always)]
    fn from_argument(_: Cx, value: Value) -> Result<Exact<T>> {
        value.cast().map(Exact).ok_or_else(|| type_error(format!("wrong argument type {}", type_name(value))))
    }
}

impl<T: Foreign> FromArgument for Gc<T> {
    const CALLS_RUBY: bool = false;
    fn from_argument(cx: Cx, value: Value) -> Result<Gc<T>> {
        cx.convert(value).map(|Exact(handle)| handle)
    }
}

impl FromArgument for Proc {
    const CALLS_RUBY: bool = false;
    fn from_argument(_: Cx, value: Value) -> Result<Proc> {
        value.cast().ok_or_else(|| wrong_type(value.class(), "Proc"))
    }
}

macro_rules! convert_by_method {
    ($($handle:ty, $method:literal, $name:literal;)*) => {$(
        impl FromArgument for $handle {
            #[inline(always)]
            fn from_argument(cx: Cx, value: Value) -> Result<$handle> {
                value.cast().map_or_else(|| cx.convert_with(value, sym!($method), $name), Ok)
            }
        }
    )*};
}
convert_by_method! {
    Str, "to_str", "String";
    Array, "to_ary", "Array";
    Hash, "to_hash", "Hash";
    Integer, "to_int", "Integer";
}

/// A Symbol, or a String as one.
impl FromArgument for Symbol {
    #[inline]
    fn from_argument(cx: Cx, value: Value) -> Result<Symbol> {
        if let Some(symbol) = value.cast() {
            return Ok(symbol);
        }
        match cx.try_to_str(value)? {
            Some(string) => Ok(Symbol::from_bytes(string.bytes(), string.encoding())),
            None => Err(type_error(format!("{} is not a symbol nor a string", cx.inspect(value)?.to_text()))),
        }
    }
}

impl FromArgument for i64 {
    #[inline(always)]
    fn from_argument(cx: Cx, value: Value) -> Result<i64> {
        value.as_fixnum().map_or_else(|| to_long(cx, value), Ok)
    }
}

#[cold]
fn to_long(cx: Cx, value: Value) -> Result<i64> {
    if value.is_nil() {
        return Err(type_error("no implicit conversion from nil to integer"));
    }
    if let Some(float) = value.as_float().filter(|float| !(-(2f64.powi(63))..2f64.powi(63)).contains(float)) {
        let text = if float.is_finite() {
            cx.to_s(value)?.to_text().replace(".0e", "e")
        } else {
            format!("{float}").replace("inf", "Inf")
        };
        let class = if float.is_finite() { builtin::RANGE_ERROR } else { builtin::FLOAT_DOMAIN_ERROR };
        let message = if float.is_finite() {
            format!("float {text} out of range of integer")
        } else {
            text.replace("Inf", "Infinity")
        };
        return Err(raise(class, message));
    }
    let integer: Integer = cx.convert(value)?;
    i64::try_from(integer.to_big()).map_err(|_| raise(builtin::RANGE_ERROR, "bignum too big to convert into 'long'"))
}

/// Any Numeric.
impl FromArgument for f64 {
    #[inline(always)]
    fn from_argument(cx: Cx, value: Value) -> Result<f64> {
        value.as_float().or_else(|| value.as_fixnum().map(|small| small as f64)).map_or_else(|| to_float(cx, value), Ok)
    }
}

#[cold]
fn to_float(cx: Cx, value: Value) -> Result<f64> {
    match value.as_bignum() {
        Some(big) => Ok(big.to_f64().value()),
        None if value.is_a(builtin::NUMERIC) => cx.convert_with(value, sym!("to_f"), "Float"),
        None => Err(type_error(format!("can't convert {} into Float", type_name(value)))),
    }
}
