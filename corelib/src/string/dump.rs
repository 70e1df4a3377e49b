//! `String#dump` and its inverse.

use super::inspect::{NAMED_ESCAPES, write_ascii, write_escape};
use crate::encoding::{self, Charset, Text, from_ascii};
use truby_runtime::{Encoding, Result, Str, Unwind, builtin, primitive, raise};

#[primitive("String#dump")]
fn dump(this: Str) -> Str {
    let (mut bytes, encoding, mut out) = (this.bytes(), this.encoding(), vec![b'"']);
    while let [byte, rest @ ..] = bytes {
        let unicode = (encoding == Encoding::UTF_8 && !byte.is_ascii()).then(|| encoding.scheme().decode(bytes));
        if let Some((code, length)) = unicode.flatten() {
            write_escape(&mut out, code, true);
            bytes = &bytes[length..];
            continue;
        }
        if !write_ascii(&mut out, *byte, || rest.first().map(|&next| next.into())) {
            write_escape(&mut out, (*byte).into(), false);
        }
        bytes = rest;
    }
    out.push(b'"');
    if encoding.is_ascii_compatible() {
        return from_ascii(&out, encoding);
    }
    out.extend(format!(".dup.force_encoding(\"{}\")", encoding.name()).bytes());
    from_ascii(&out, Encoding::BINARY)
}

const MALFORMED: &str = r#"invalid dumped string; not wrapped with '"' nor '"...".force_encoding("...")' form"#;
const MIXED: &str = "hex escape and Unicode escape are mixed";

fn failure(message: &str) -> Unwind {
    raise(builtin::RUNTIME_ERROR, message)
}

#[derive(Default)]
struct Undumped {
    bytes: Vec<u8>,
    has_unicode: bool,
    has_high_bytes: bool,
}

fn hexadecimal(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

impl Undumped {
    fn add_unicode(&mut self, digits: Option<&str>) -> Result<()> {
        let digits = digits.filter(|digits| digits.len() <= 6);
        let code = digits.and_then(hexadecimal).ok_or_else(|| failure("invalid Unicode escape"))?;
        let problem = if code > 0x10ffff { "invalid Unicode range" } else { "invalid Unicode codepoint" };
        self.bytes.extend(char::from_u32(code).ok_or_else(|| failure(problem))?.encode_utf8(&mut [0; 4]).bytes());
        self.has_unicode = true;
        Ok(())
    }

    /// Reads what follows a backslash, and gives the rest.
    fn add_escape<'a>(&mut self, text: &'a str) -> Result<&'a str> {
        let (kind, rest) = text.split_at_checked(1).ok_or_else(|| failure("invalid escape"))?;
        match kind.as_bytes()[0] {
            b'u' if let Some(braced) = rest.strip_prefix('{') => {
                let (codes, rest) = braced.split_once('}').ok_or_else(|| failure("invalid Unicode escape"))?;
                codes.split_ascii_whitespace().try_for_each(|digits| self.add_unicode(Some(digits)))?;
                return Ok(rest);
            }
            b'u' => return self.add_unicode(rest.get(..4)).map(|()| &rest[4..]),
            b'x' => {
                let byte = rest.get(..2).and_then(hexadecimal).ok_or_else(|| failure("invalid hex escape"))?;
                self.has_high_bytes |= byte >= 0x80;
                self.bytes.push(byte as u8);
                return Ok(&rest[2..]);
            }
            b'#' => self.bytes.push(b'#'),
            letter => match NAMED_ESCAPES.iter().find(|escape| escape.1 == letter) {
                Some(&(byte, _)) => self.bytes.push(byte),
                None => self.bytes.extend([b'\\', letter]),
            },
        }
        Ok(rest)
    }
}

#[primitive("String#undump")]
fn undump(this: Str) -> Result<Str> {
    this.check_ascii_compatible()?;
    let text = this.as_str().filter(|_| this.is_ascii()).ok_or_else(|| failure("non-ASCII character detected"))?;
    if text.contains('\0') {
        return Err(failure("string contains null byte"));
    }
    let mut rest = text.strip_prefix('"').filter(|rest| !rest.is_empty()).ok_or_else(|| failure(MALFORMED))?;
    let mut undumped = Undumped::default();
    let suffix = loop {
        let special = rest.find(['"', '\\']).ok_or_else(|| failure("unterminated dumped string"))?;
        undumped.bytes.extend(rest[..special].bytes());
        if rest[special..].starts_with('"') {
            break &rest[special + 1..];
        }
        rest = undumped.add_escape(&rest[special + 1..])?;
        if undumped.has_unicode && undumped.has_high_bytes {
            return Err(failure(MIXED));
        }
    };
    if suffix.is_empty() {
        return Ok(Str::new(&undumped.bytes, if undumped.has_unicode { Encoding::UTF_8 } else { this.encoding() }));
    }
    if undumped.has_unicode {
        return Err(failure("dumped string contained Unicode escape but used force_encoding"));
    }
    let call = suffix.strip_prefix(".dup").unwrap_or(suffix).strip_prefix(".force_encoding(\"");
    let name = call.and_then(|call| call.strip_suffix("\")")).ok_or_else(|| failure(MALFORMED))?;
    let encoding = encoding::find(name.as_bytes()).ok_or_else(|| failure("dumped string has unknown encoding name"))?;
    Ok(Str::new(&undumped.bytes, encoding))
}
