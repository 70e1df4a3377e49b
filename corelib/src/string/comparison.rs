//! Equality, order and hashing.

use super::case::folded;
use crate::encoding::{Charset, Text, try_compatible};
use truby_runtime::value::key;
use truby_runtime::{Cx, Result, Str, Value, primitive, sym};

#[primitive("String#==", "String#===")]
fn equal(cx: Cx, this: Str, other: Value) -> Result<bool> {
    match other.cast() {
        Some(other) => Ok(this.same_text(other)),
        None => Ok(cx.responds_to(other, sym!("to_str"), false)? && cx.equal(other, this.into())?),
    }
}

#[primitive("String#eql?")]
fn eql(this: Str, other: Value) -> bool {
    other.cast().is_some_and(|other| this.same_text(other))
}

#[primitive("String#hash")]
fn hash(this: Value) -> Option<Value> {
    key::simple_code(this).map(key::hash_of_code)
}

#[primitive("String#<=>")]
fn compare(cx: Cx, this: Str, other: Value) -> Result {
    match cx.try_to_str(other)? {
        Some(other) => Ok((this.order(other) as i32).into()),
        None => cx.call(this, sym!("%compare_inversely"), &[other]),
    }
}

fn comparable(cx: Cx, this: Str, other: Value) -> Result<Option<Str>> {
    Ok(cx.try_to_str(other)?.filter(|&other| try_compatible(this, other).is_some()))
}

#[primitive("String#casecmp")]
fn casecmp(cx: Cx, this: Str, other: Value) -> Result<Option<i32>> {
    let Some(other) = comparable(cx, this, other)? else { return Ok(None) };
    if this.is_single_byte() && other.is_single_byte() {
        const BLOCK: usize = 16;
        let blocks = this.bytes().as_chunks::<BLOCK>().0.iter().zip(other.bytes().as_chunks::<BLOCK>().0);
        let lower = |block: &[u8; BLOCK]| block.map(|byte| byte.to_ascii_lowercase());
        let same = BLOCK * blocks.take_while(|(a, b)| lower(a) == lower(b)).count();
        let lowered = |string: Str| string.bytes()[same..].iter().map(u8::to_ascii_lowercase);
        return Ok(Some(lowered(this).cmp(lowered(other)) as i32));
    }
    let lowered = |string: Str| {
        let scheme = string.encoding().scheme();
        scheme.chars(string.bytes()).map(move |char| match scheme.decode(char) {
            Some((code @ 0..0x80, _)) => (u8::to_ascii_lowercase(&(code as u8)), &char[..0]),
            _ => (u8::MAX, char),
        })
    };
    Ok(Some(lowered(this).cmp(lowered(other)) as i32))
}

#[primitive("String#casecmp?")]
fn is_same_when_folded(cx: Cx, this: Str, other: Value) -> Result<Option<bool>> {
    let Some(other) = comparable(cx, this, other)? else { return Ok(None) };
    if this.is_ascii() && other.is_ascii() {
        return Ok(Some(this.bytes().eq_ignore_ascii_case(other.bytes())));
    }
    Ok(Some(folded(this)?.same_text(folded(other)?)))
}
