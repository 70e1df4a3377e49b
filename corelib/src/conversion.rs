//! The slow halves of the conversions in `ruby/primitive/conversion.rb`, and questions that any value answers.

use truby_runtime::error::{self, argument_error};
use truby_runtime::{Class, Cx, Integer, Result, Str, Symbol, Value, primitive, sym};

/// What `method` gives, if `value` has it, checked to be a `target`. With `lenient`, `nil` passes too.
fn converted(cx: Cx, value: Value, target: Class, method: Symbol, lenient: bool) -> Result<Option<Value>> {
    match cx.call_if_responds(value, method, &[])? {
        Some(result) if !(result.is_a(target) || lenient && result.is_nil()) => {
            Err(truby_runtime::convert::wrong_result(value, method, &target.to_string(), result))
        }
        result => Ok(result),
    }
}

#[primitive("Primitive.coerce_to")]
fn coerce_to(cx: Cx, value: Value, target: Class, method: Symbol) -> Result {
    converted(cx, value, target, method, false)?.ok_or_else(|| error::inconvertible(value, method, &target.to_string()))
}

#[primitive("Primitive.try_coerce_to")]
fn try_coerce_to(cx: Cx, value: Value, target: Class, method: Symbol) -> Result<Option<Value>> {
    converted(cx, value, target, method, true)
}

/// What the method gives, or `absent` if the receiver does not respond to it.
#[primitive("Primitive.call_if_responds")]
fn call_if_responds(cx: Cx, receiver: Value, name: Symbol, absent: Value, arguments: &[Value]) -> Result {
    Ok(cx.call_if_responds(receiver, name, arguments)?.unwrap_or(absent))
}

#[primitive("Primitive.coerce_to_long")]
fn coerce_to_long(value: i64) -> i64 {
    value
}

#[primitive("Primitive.coerce_to_float")]
fn coerce_to_float(value: f64) -> f64 {
    value
}

#[primitive("Primitive.coerce_to_symbol")]
fn coerce_to_symbol(value: Symbol) -> Symbol {
    value
}

#[primitive("Primitive.inspect")]
fn inspect(cx: Cx, value: Value) -> Result<Str> {
    cx.inspect(value).map(crate::string::inspect::joinable)
}

#[primitive("Primitive.any_to_s")]
fn any_to_s(value: Value) -> String {
    error::default_inspect(value)
}

#[primitive("Primitive.type_name")]
fn type_name(value: Value) -> String {
    error::type_name(value)
}

#[primitive("Primitive.responds?")]
fn responds(cx: Cx, value: Value, name: Symbol, include_private: Option<bool>) -> Result<bool> {
    cx.responds_to(value, name, include_private.unwrap_or(false))
}

#[primitive("Primitive.raise_frozen")]
fn raise_frozen(value: Value) -> Result {
    Err(error::frozen(value))
}

/// Raises the error for two values that have no order.
pub fn comparison_failed(cx: Cx, left: Value, right: Value) -> Result {
    let right = crate::numeric::coerce::describe(cx, right)?;
    Err(argument_error(format!("comparison of {} with {right} failed", left.class())))
}

/// What `<=>` or a block gave for `left` and `right`, as an ordering.
pub fn order(cx: Cx, result: Value, left: Value, right: Value) -> Result<std::cmp::Ordering> {
    if let Some(small) = result.as_fixnum() {
        return Ok(small.cmp(&0));
    }
    if let Some(big) = result.cast::<Integer>() {
        return Ok(big.to_big().cmp(&0.into()));
    }
    if result.is_nil() {
        comparison_failed(cx, left, right)?;
    }
    let holds = |operator| cx.call(result, operator, &[Value::fixnum(0)]).map(Value::is_truthy);
    Ok(if holds(sym!(">"))? { 1 } else { -i8::from(holds(sym!("<"))?) }.cmp(&0))
}

#[primitive("Primitive.order_of_result")]
fn order_of_result(cx: Cx, result: Value, left: Value, right: Value) -> Result<i64> {
    Ok(order(cx, result, left, right)? as i64)
}

/// A copy in US-ASCII of a literal.
#[primitive("Primitive.ascii_text")]
fn ascii_text(text: Str) -> Str {
    Str::new(text.bytes(), truby_runtime::Encoding::US_ASCII)
}

#[primitive("Primitive.ascii_constant")]
fn ascii_constant(text: Str) -> Value {
    ascii_text(text).freeze()
}
