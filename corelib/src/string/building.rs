//! Joining, repeating, padding and reversing.

use crate::encoding::{Charset, CodeRange, Named, Text, compatible, default_internal, from_ascii, from_code_point};
use truby_runtime::error::{argument_error, wrong_type};
use truby_runtime::{Cx, Encoding, Integer, Result, Str, Value, builtin, primitive, raise};

#[primitive("String#+")]
fn plus(this: Str, other: Str) -> Result<Str> {
    let (encoding, both) = (compatible(this, other)?, this.followed_by(other)?);
    if encoding != both.encoding() {
        both.set_encoding(encoding);
    }
    Ok(both)
}

/// Appends `length` bytes of `unit` over and over.
fn append_cycle(string: Str, unit: &[u8], length: usize) -> Result<()> {
    let start = string.len();
    string.resize(start.saturating_add(length))?;
    string.modify(|bytes| {
        let cycle = &mut bytes[start..];
        let mut filled = unit.len().min(length);
        cycle[..filled].copy_from_slice(&unit[..filled]);
        while filled < length {
            let more = filled.min(length - filled);
            cycle.copy_within(..more, filled);
            filled += more;
        }
    })
}

#[primitive("String#*")]
fn repeat(this: Str, count: i64) -> Result<Str> {
    if count < 0 {
        return Err(argument_error("negative argument"));
    }
    let length = count.checked_mul(this.len() as i64).ok_or_else(|| argument_error("argument too big"))? as usize;
    let result = Str::try_with_capacity(length, this.encoding())?;
    append_cycle(result, this.bytes(), length)?;
    if length > 0 && this.is_valid() {
        result.set_code_range(this.code_range());
    }
    Ok(result)
}

#[primitive("String#<<")]
fn append(cx: Cx, this: Str, other: Value) -> Result<Str> {
    let other = match other.cast::<Integer>() {
        Some(_) => character(this, other)?,
        None => cx.convert(other)?,
    };
    this.check_mutable()?;
    this.append_text(other).map(|()| this)
}

fn code_point(integer: Value) -> Result<i64> {
    integer.as_fixnum().ok_or_else(|| raise(builtin::RANGE_ERROR, "bignum out of char range"))
}

/// The character for a code point that is to follow `string`. A byte beyond ASCII turns a US-ASCII string binary.
fn character(string: Str, code: Value) -> Result<Str> {
    let code = code_point(code)?;
    if string.encoding() == Encoding::US_ASCII && (0x80..0x100).contains(&code) {
        string.check_mutable()?;
        string.set_encoding(Encoding::BINARY);
    }
    from_code_point(code, string.encoding())
}

#[primitive("Integer#chr")]
fn integer_to_char(this: Value, encoding: Option<Named>) -> Result<Str> {
    let code = code_point(this)?;
    let encoding = match (encoding, code) {
        (None, 0..0x80) => return Ok(from_ascii(&[code as u8], Encoding::US_ASCII)),
        (Some(Named(encoding)), 0..0x80) if encoding.is_ascii_compatible() => {
            return Ok(from_ascii(&[code as u8], encoding));
        }
        (None, 0x80..0x100) => Encoding::BINARY,
        (None, _) => default_internal().unwrap_or(Encoding::BINARY),
        (Some(Named(encoding)), _) => encoding,
    };
    from_code_point(code, encoding)
}

#[primitive("String#concat")]
fn concat(cx: Cx, this: Str, others: &[Value]) -> Result<Str> {
    this.check_mutable()?;
    if let [other] = others {
        return append(cx, this, *other);
    }
    let all = Str::new(b"", this.encoding());
    others.iter().try_for_each(|&other| append(cx, all, other).map(drop))?;
    append(cx, this, all.into())
}

#[primitive("String#prepend")]
fn prepend(cx: Cx, this: Str, others: &[Value]) -> Result<Str> {
    this.check_mutable()?;
    let all = Str::new(b"", this.encoding());
    others.iter().try_for_each(|&other| all.append_text(cx.convert(other)?))?;
    super::slicing::substitute(this, 0..0, all).map(|()| this)
}

#[primitive("String#append_as_bytes")]
fn append_as_bytes(this: Str, others: &[Value]) -> Result<Str> {
    this.check_mutable()?;
    let mut bytes = Vec::new();
    for other in others {
        match (other.cast::<Str>(), other.cast::<Integer>()) {
            (Some(string), _) => bytes.extend_from_slice(string.bytes()),
            (_, Some(integer)) => bytes.push(integer.to_big() & 0xffu8),
            _ => return Err(wrong_type(other.class(), "String or Integer")),
        }
    }
    this.append(&bytes).map(|()| this)
}

/// Pads to `width` characters. `on_left` says how many of those that are missing go there.
fn justify(this: Str, width: i64, padding: Option<Str>, on_left: fn(usize) -> usize) -> Result<Str> {
    let padding = padding.map_or_else(|| from_code_point(b' '.into(), this.encoding()), Ok)?;
    let encoding = compatible(this, padding)?;
    if padding.is_empty() {
        return Err(argument_error("zero width padding"));
    }
    let missing = usize::try_from(width).unwrap_or(0).saturating_sub(this.char_count());
    if missing == 0 {
        return Ok(this.duplicate());
    }
    let period = padding.char_count();
    let size = |count: usize| {
        (count / period).saturating_mul(padding.len()).saturating_add(padding.offset_of(count % period).unwrap_or(0))
    };
    let (left, right) = (size(on_left(missing)), size(missing - on_left(missing)));
    let result = Str::try_with_capacity(left.saturating_add(right).saturating_add(this.len()), encoding)?;
    append_cycle(result, padding.bytes(), left)?;
    result.append(this.bytes())?;
    append_cycle(result, padding.bytes(), right)?;
    if this.is_ascii() && padding.is_ascii() {
        result.set_code_range(CodeRange::Ascii);
    }
    Ok(result)
}

#[primitive("String#ljust")]
fn ljust(this: Str, width: i64, padding: Option<Str>) -> Result<Str> {
    justify(this, width, padding, |_| 0)
}

#[primitive("String#rjust")]
fn rjust(this: Str, width: i64, padding: Option<Str>) -> Result<Str> {
    justify(this, width, padding, |missing| missing)
}

#[primitive("String#center")]
fn center(this: Str, width: i64, padding: Option<Str>) -> Result<Str> {
    justify(this, width, padding, |missing| missing / 2)
}

#[primitive("String#reverse")]
fn reverse(this: Str) -> Result<Str> {
    let (result, is_single_byte) = (Str::new(this.bytes(), this.encoding()), this.is_single_byte());
    result.modify(|bytes| {
        if is_single_byte {
            return bytes.reverse();
        }
        let mut end = bytes.len();
        for char in this.encoding().scheme().chars(this.bytes()) {
            end -= char.len();
            bytes[end..][..char.len()].copy_from_slice(char);
        }
    })?;
    if this.is_valid() {
        result.set_code_range(this.code_range());
    }
    Ok(result)
}

#[primitive("String#reverse!")]
fn reverse_in_place(this: Str) -> Result<Str> {
    super::update(this, || reverse(this)).map(|_| this)
}
