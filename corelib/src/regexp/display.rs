//! Regexps as text, and text as regexps: `inspect`, `to_s` and `Regexp.escape`.

use super::pattern::Pattern;
use super::{EXTENDED, IGNORE_CASE, MULTILINE, NO_ENCODING, Regexp, SYNTAX_OPTIONS, oniguruma};
use crate::encoding::Charset;
use std::ops::Range;
use truby_runtime::error::default_inspect;
use truby_runtime::{Cx, Encoding, Gc, Result, Str, Value, primitive};

const LETTERS: [(u8, u32); 3] = [(b'm', MULTILINE), (b'i', IGNORE_CASE), (b'x', EXTENDED)];

pub fn option(letter: u8) -> Option<u32> {
    LETTERS.iter().find(|known| known.0 == letter).map(|known| known.1)
}

fn letters(options: u32) -> Vec<u8> {
    LETTERS.iter().filter(|known| options & known.1 != 0).map(|known| known.0).collect()
}

/// Text in any encoding, put together from ASCII and from characters that are in that encoding already.
struct Writer(Vec<u8>, Encoding);

impl Writer {
    fn ascii(&mut self, text: impl AsRef<[u8]>) {
        let scheme = self.1.scheme();
        self.0.extend(text.as_ref().iter().filter_map(|&byte| scheme.encode(byte.into())).flatten());
    }

    /// Writes a source so that it can stand between slashes.
    fn source(&mut self, source: &[u8], encoding: Encoding) {
        let mut is_escaped = false;
        for (span, ascii) in characters(source, encoding) {
            let character = &source[span];
            match ascii {
                Some(b'/') if !is_escaped => self.ascii(r"\/"),
                Some(byte) if is_escaped || matches!(byte, b'\t'..=b'\r' | b' '..=b'~') => self.ascii([byte]),
                Some(byte) => self.ascii(format!(r"\x{byte:02X}")),
                None if encoding == self.1 && encoding.scheme().decode(character).is_some() => self.0.extend(character),
                None if character.len() == 1 => self.ascii(format!(r"\x{:02X}", character[0])),
                None => {
                    let digits: String = character.iter().map(|byte| format!("{byte:02X}")).collect();
                    self.ascii(format!(r"\x{{{digits}}}"));
                }
            }
            is_escaped = !is_escaped && ascii == Some(b'\\');
        }
    }

    fn finish(self) -> Str {
        Str::new(&self.0, self.1)
    }
}

/// Where each character is, with its code if that is ASCII.
pub fn characters(bytes: &[u8], encoding: Encoding) -> impl Iterator<Item = (Range<usize>, Option<u8>)> {
    let scheme = encoding.scheme();
    scheme.chars(bytes).scan(0, move |end, character| {
        let ascii = scheme.decode(character).and_then(|(code, _)| u8::try_from(code).ok()).filter(u8::is_ascii);
        Some((std::mem::replace(end, *end + character.len())..*end, ascii))
    })
}

/// Such as `/a+/ix`.
pub fn literal(source: &[u8], encoding: Encoding, options: u32) -> Str {
    let is_readable = encoding == Encoding::UTF_8 || source.is_ascii() && encoding.is_ascii_compatible();
    let mut out = Writer(vec![b'/'], if is_readable { encoding } else { Encoding::US_ASCII });
    out.source(source, encoding);
    out.ascii("/");
    out.ascii(letters(options));
    out.ascii(if options & NO_ENCODING == 0 { "" } else { "n" });
    out.finish()
}

#[primitive("Regexp#inspect")]
fn inspect(this: Gc<Regexp>) -> Str {
    match this.pattern.get() {
        Some(pattern) => literal(&pattern.source, pattern.encoding, pattern.options),
        None => Str::utf8(&default_inspect(this.value())),
    }
}

/// If option groups span all of `source`: what is inside them, and the options that hold there.
fn unwrap_options(mut source: &[u8], encoding: Encoding, mut options: u32) -> Option<(&[u8], u32)> {
    loop {
        source = source.strip_prefix(b"(?")?;
        let mut on = true;
        let ending = loop {
            match *source.split_off_first()? {
                b'-' if on => on = false,
                letter if let Some(bit) = option(letter) => options = if on { options | bit } else { options & !bit },
                other => break other,
            }
        };
        match ending {
            b')' if source.starts_with(b"(?") => {}
            b')' => return Some((source, options)),
            b':' => {
                let inside = source.strip_suffix(b")")?;
                let stands_alone = Pattern::compile(Str::new(inside, encoding), options).is_ok();
                oniguruma::take_warnings();
                return stands_alone.then_some((inside, options));
            }
            _ => return None,
        }
    }
}

#[primitive("Regexp#to_s", "Regexp#__to_s")]
fn to_s(this: Gc<Regexp>) -> Result<Str> {
    let Pattern { source, encoding, options, .. } = &**this.pattern()?;
    let (source, options) = unwrap_options(source, *encoding, *options).unwrap_or((source, *options));
    let mut out = Writer(Vec::new(), *encoding);
    out.ascii("(?");
    out.ascii(letters(options));
    out.ascii(if options & SYNTAX_OPTIONS == SYNTAX_OPTIONS { "" } else { "-" });
    out.ascii(letters(!options));
    out.ascii(":");
    out.source(source, *encoding);
    out.ascii(")");
    Ok(out.finish())
}

pub fn quote(text: Str) -> Str {
    let mut out = Writer(Vec::new(), if text.is_ascii() { Encoding::US_ASCII } else { text.encoding() });
    let escape = |byte: u8| match byte {
        b'\t'..=b'\r' => Some(b"tnvfr"[usize::from(byte - b'\t')]),
        b'[' | b']' | b'{' | b'}' | b'(' | b')' | b'|' | b'-' | b'*' | b'.' | b'\\' | b'?' | b'+' | b'^' | b'$'
        | b'#' | b' ' => Some(byte),
        _ => None,
    };
    if text.is_ascii() || text.encoding() == Encoding::UTF_8 {
        // No byte of a longer character looks like ASCII here.
        text.bytes().iter().for_each(|&byte| match escape(byte) {
            Some(letter) => out.0.extend([b'\\', letter]),
            None => out.0.push(byte),
        });
        return out.finish();
    }
    for (span, ascii) in characters(text.bytes(), text.encoding()) {
        match ascii.and_then(escape) {
            Some(letter) => out.ascii([b'\\', letter]),
            None => out.0.extend(&text.bytes()[span]),
        }
    }
    out.finish()
}

#[primitive("Regexp.escape", "Regexp.quote", "Regexp.__escape")]
fn escape(cx: Cx, text: Value) -> Result<Str> {
    Ok(quote(super::searching::subject(cx, text)?))
}
