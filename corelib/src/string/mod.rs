//! String: making one, its identity and its encoding. Each topic has a module of its own.

mod building;
mod case;
mod comparison;
mod dump;
pub mod inspect;
mod lines;
mod parts;
pub mod search;
mod selector;
mod slicing;
mod successor;
mod translation;
mod trimming;
mod unicode;

use crate::encoding::{Charset, CodeRange, Named, Text, compatibility_error};
use std::ops::Range;
use truby_runtime::convert::FromArgument;
use truby_runtime::error::{argument_error, type_error};
use truby_runtime::{Class, Cx, Encoding, Keywords, Result, Str, Value, builtin, primitive, sym};

/// A byte offset from the core's own Ruby. It needs no conversion, so a primitive that takes one stays a leaf.
#[derive(Clone, Copy)]
pub struct Offset(pub usize);

impl FromArgument for Offset {
    const CALLS_RUBY: bool = false;
    #[inline(always)]
    fn from_argument(_: Cx, value: Value) -> Result<Offset> {
        let offset = value.as_fixnum().and_then(|offset| usize::try_from(offset).ok());
        offset.map(Offset).ok_or_else(|| type_error("not a byte offset"))
    }
}

/// What a method ending in `!` does with its result: takes it, or answers `nil` if it is no change.
fn update(this: Str, result: impl FnOnce() -> Result<Str>) -> Result<Option<Str>> {
    this.check_mutable()?;
    let result = result()?;
    if result.bytes() == this.bytes() {
        return Ok(None);
    }
    this.replace_with(result).map(|()| Some(this))
}

/// The same for a method that only removes from the ends.
fn shorten(this: Str, kept: impl FnOnce() -> Result<Range<usize>>) -> Result<Option<Str>> {
    this.check_mutable()?;
    let (kept, was_valid) = (kept()?, this.code_range() == CodeRange::Valid);
    if kept.len() == this.len() {
        return Ok(None);
    }
    this.narrow(kept);
    if was_valid {
        this.assume_valid();
    }
    Ok(Some(this))
}

#[primitive("String.__allocate")]
fn allocate(this: Class) -> Str {
    Str::allocate(this)
}

#[primitive("String#initialize", private)]
fn initialize(cx: Cx, this: Str, original: Option<Str>, keywords: Keywords) -> Result<Str> {
    let [encoding, capacity] = keywords.only([sym!("encoding"), sym!("capacity")])?;
    if let Some(original) = original {
        replace(this, original)?;
    }
    if let Some(capacity) = cx.convert::<Option<i64>>(capacity.into())? {
        this.check_mutable()?;
        // Only a hint: storage that is never filled would still count towards collections.
        this.reserve((capacity.clamp(0, 1024) as usize).saturating_sub(this.len()))?;
    }
    if let Some(encoding) = cx.convert(encoding.into())? {
        force_encoding(this, encoding)?;
    }
    Ok(this)
}

#[primitive("String#replace", "String#__replace")]
fn replace(this: Str, other: Str) -> Result<Str> {
    this.check_mutable()?;
    this.replace_with(other).map(|()| this)
}

#[primitive("String#clear")]
fn clear(this: Str) -> Result<Str> {
    this.check_mutable()?;
    this.narrow(0..0);
    Ok(this)
}

/// A new String with the same content, whatever the class of this one.
#[primitive("String#__copy")]
fn copy(this: Str) -> Str {
    this.duplicate()
}

/// The content as it is now, safe from what a block may do to the receiver.
#[primitive("String#__snapshot")]
fn snapshot(this: Str) -> Str {
    this.scan();
    if this.is_frozen() && this.class_id() == builtin::STRING { this } else { this.duplicate() }
}

/// Whether there is nothing to this String but its content.
fn is_bare(string: Str) -> bool {
    string.class_id() == builtin::STRING && string.field_holder().is_none()
}

#[primitive("String#+@")]
fn unfrozen(this: Str) -> Result<Str> {
    if this.is_frozen() || this.is_chilled() { copy_in_class(this) } else { Ok(this) }
}

fn copy_in_class(string: Str) -> Result<Str> {
    if string.class_id() == builtin::STRING {
        return Ok(string.duplicate());
    }
    replace(Str::allocate(string.class()), string)
}

#[primitive("String#-@", "String#dedup")]
fn deduplicate(this: Str) -> Result<Value> {
    Ok(match this.is_frozen() {
        true if !is_bare(this) => this.into(),
        false if this.class().id != builtin::STRING => copy_in_class(this)?.freeze(),
        _ => this.interned().into(),
    })
}

#[primitive("String#to_s", "String#to_str")]
fn to_s(this: Str) -> Str {
    if this.class_id() == builtin::STRING || this.class().id == builtin::STRING { this } else { this.duplicate() }
}

#[primitive("String#bytesize")]
fn bytesize(this: Str) -> usize {
    this.len()
}

#[primitive("String#length", "String#size")]
fn length(this: Str) -> usize {
    this.char_count()
}

#[primitive("String#empty?")]
fn is_empty(this: Str) -> bool {
    this.is_empty()
}

#[primitive("String#encoding")]
fn encoding(this: Str) -> Value {
    this.encoding().object()
}

#[primitive("String#force_encoding")]
fn force_encoding(this: Str, encoding: Named) -> Result<Str> {
    this.check_mutable()?;
    if encoding.0 != this.encoding() {
        this.set_encoding(encoding.0);
    }
    Ok(this)
}

#[primitive("String#b")]
fn binary(this: Str) -> Str {
    let copy = this.duplicate();
    copy.set_encoding(Encoding::BINARY);
    copy
}

#[primitive("String#valid_encoding?")]
fn is_valid(this: Str) -> bool {
    this.is_valid()
}

#[primitive("String#ascii_only?")]
fn is_ascii(this: Str) -> bool {
    this.scan() == CodeRange::Ascii
}

#[primitive("String#ord")]
fn ord(this: Str) -> Result<u32> {
    if this.is_empty() {
        return Err(argument_error("empty string"));
    }
    this.scan();
    Ok(this.code_point_at(0)?.0)
}

#[primitive("String#sum")]
fn sum(this: Str, bits: Option<i64>) -> u64 {
    let total: u64 = this.bytes().iter().map(|&byte| u64::from(byte)).sum();
    match bits.unwrap_or(16) {
        bits @ 1..64 => total & ((1 << bits) - 1),
        _ => total,
    }
}

fn check_not_dummy(string: Str) -> Result<()> {
    if !string.encoding().is_dummy() {
        return Ok(());
    }
    Err(compatibility_error(format!("incompatible encoding with this operation: {}", string.encoding().name())))
}
