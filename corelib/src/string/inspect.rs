//! `String#inspect`, and the escapes that it shares with `dump`.

use crate::encoding::{self, Charset, Codec, Memo, Scheme};
use std::io::Write;
use truby_runtime::{Encoding, Str, primitive};
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// The characters that are escaped as a letter, and their letters.
pub(super) const NAMED_ESCAPES: [(u8, u8); 10] = [
    (b'"', b'"'),
    (b'\\', b'\\'),
    (b'\n', b'n'),
    (b'\r', b'r'),
    (b'\t', b't'),
    (0x0c, b'f'),
    (0x0b, b'v'),
    (0x08, b'b'),
    (0x07, b'a'),
    (0x1b, b'e'),
];

/// Writes an ASCII character as a literal has it. The answer is `false` if it needs a numeric escape.
#[inline]
pub(super) fn write_ascii(out: &mut Vec<u8>, byte: u8, next: impl FnOnce() -> Option<u32>) -> bool {
    match byte {
        b'#' if matches!(next().and_then(char::from_u32), Some('{' | '$' | '@')) => out.extend(b"\\#"),
        b' '..=b'~' if byte != b'"' && byte != b'\\' => out.push(byte),
        _ if let Some(&(_, letter)) = NAMED_ESCAPES.iter().find(|escape| escape.0 == byte) => {
            out.extend([b'\\', letter])
        }
        _ => return false,
    }
    true
}

pub(super) fn write_escape(out: &mut Vec<u8>, code: u32, is_unicode: bool) {
    match code {
        ..0x10000 if is_unicode => write!(out, "\\u{code:04X}"),
        _ if is_unicode => write!(out, "\\u{{{code:X}}}"),
        ..0x100 => write!(out, "\\x{code:02X}"),
        _ => write!(out, "\\x{{{code:X}}}"),
    }
    .expect("a Vec takes any bytes");
}

/// Whether a valid character beyond ASCII can be shown as it is.
pub fn is_printable(char: &[u8], encoding: Encoding) -> bool {
    use GeneralCategory::{Control, LineSeparator, ParagraphSeparator, Unassigned};
    if !encoding.scheme().is_unicode() && !encoding.scheme().is_single_byte() {
        return true;
    }
    let category = Codec::of(encoding).and_then(|codec| codec.decode(char)).map(char::general_category);
    !matches!(category, None | Some(Control | Unassigned | LineSeparator | ParagraphSeparator))
}

/// The text between quotes, as a literal that reads back as it.
pub fn quoted(mut bytes: &[u8], source: Encoding) -> Str {
    let (target, scheme) = (encoding::for_inspect(), source.scheme());
    let mut out = Vec::with_capacity(bytes.len() + 2);
    let mut printable = None::<Memo<bool>>;
    let mut shows = |code, char| printable.get_or_insert_default().get(code, || is_printable(char, source));
    out.push(b'"');
    while !bytes.is_empty() {
        let is_plain = |byte: &&u8| matches!(byte, b' ' | b'!' | b'$'..=b'[' | b']'..=b'~');
        if source.is_ascii_compatible()
            && let plain @ 1.. = bytes.iter().take_while(is_plain).count()
        {
            out.extend_from_slice(&bytes[..plain]);
            bytes = &bytes[plain..];
            continue;
        }
        let (char, rest) = bytes.split_at(scheme.char_len(bytes));
        let next = || scheme.decode(rest).map(|(code, _)| code);
        match scheme.decode(char).filter(|&(code, _)| scheme != Scheme::Dummy || code < 0x20) {
            None => char.iter().for_each(|&byte| write_escape(&mut out, byte.into(), false)),
            Some((code @ ..0x80, _)) if write_ascii(&mut out, code as u8, next) => {}
            Some((code @ 0x80.., _)) if source == target && shows(code, char) => out.extend(char.iter()),
            Some((code, _)) => write_escape(&mut out, code, scheme.is_unicode()),
        }
        bytes = rest;
    }
    out.push(b'"');
    Str::new(&out, target)
}

/// What some object's `inspect` gave, escaped if it could not be joined with what others give.
pub fn joinable(text: Str) -> Str {
    if text.is_ascii() || text.encoding() == encoding::for_inspect() {
        return text;
    }
    let (scheme, mut bytes, mut out) = (text.encoding().scheme(), text.bytes(), Vec::new());
    while !bytes.is_empty() {
        let char;
        (char, bytes) = bytes.split_at(scheme.char_len(bytes));
        match scheme.decode(char) {
            None => char.iter().for_each(|&byte| write_escape(&mut out, byte.into(), false)),
            Some((code @ 0x20..0x7f, _)) => out.push(code as u8),
            Some((code @ ..0x20, _)) if write_ascii(&mut out, code as u8, || None) => {}
            Some((code, _)) => write_escape(&mut out, code, scheme.is_unicode()),
        }
    }
    Str::new(&out, Encoding::US_ASCII)
}

#[primitive("String#inspect")]
fn inspect(this: Str) -> Str {
    quoted(this.bytes(), this.encoding())
}
