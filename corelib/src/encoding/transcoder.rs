//! The engine under `Encoding::Converter`: it decodes to Unicode, decorates, and encodes, until something is in the
//! way. What to do about that is decided in Ruby.

use super::{Charset, Codec, Memo, Order, Scheme, Start, find, from_object};
use crate::string::Offset;
use std::cell::Cell;
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Class, Encoding, Foreign, Gc, Result, Str, Symbol, Value, primitive, sym};
use unicode_normalization::char::{compose, decompose_canonical};

// These are the constants of `Encoding::Converter`.
const UNIVERSAL_NEWLINE: usize = 0x100;
const CRLF_NEWLINE: usize = 0x1000;
const CR_NEWLINE: usize = 0x2000;
const LF_NEWLINE: usize = 0x4000;
const XML_TEXT: usize = 0x8000;
const XML_ATTR_CONTENT: usize = 0x10000;
const XML_ATTR_QUOTE: usize = 0x100000;

const BYTE_ORDER_MARK: u32 = 0xfeff;
const TO_ASCII: &[u8] = b"\x1b(B";
const TO_KANJI: &[u8] = b"\x1b$B";

/// One side of a conversion, with its state.
enum Side {
    Plain(Scheme, Codec),
    /// UTF-8 as macOS names files: accents apart from their letters.
    Decomposed,
    /// UTF-16 or UTF-32, whose order is known once a byte order mark has passed.
    Marked(fn(Order) -> Scheme, Cell<Option<Order>>),
    /// ISO-2022-JP, which is EUC-JP without the high bits while an escape has shifted it to kanji.
    Shifted(Codec, Cell<bool>),
}

enum Decoded {
    Char(char, usize),
    /// So many bytes that only change the state.
    Control(usize),
    Undefined(usize),
    Truncated,
    /// How many bytes are wrong, and how many after them were looked at.
    Invalid(usize, usize),
}

fn decode_plain(scheme: Scheme, codec: Codec, bytes: &[u8]) -> Decoded {
    match scheme.start(bytes) {
        Start::Char(length) => {
            codec.decode(&bytes[..length]).map_or(Decoded::Undefined(length), |char| Decoded::Char(char, length))
        }
        Start::Invalid(0) if bytes.len() >= scheme.unit() => Decoded::Invalid(scheme.unit(), 0),
        Start::Invalid(begun @ 1..) => Decoded::Invalid(begun, scheme.unit().min(bytes.len() - begun)),
        _ => Decoded::Truncated,
    }
}

fn decode_unicode(scheme: Scheme, bytes: &[u8]) -> Decoded {
    decode_plain(scheme, Codec::Unicode(scheme), bytes)
}

impl Side {
    /// With no encoding, every byte passes as it is.
    fn of(encoding: Option<Encoding>) -> Option<Side> {
        let codec = |name: &str| Codec::of(find(name.as_bytes())?);
        let Some(encoding) = encoding else { return Some(Side::Plain(Scheme::SingleByte, codec("ISO-8859-1")?)) };
        Some(match encoding.name() {
            "UTF8-MAC" => Side::Decomposed,
            "UTF-16" => Side::Marked(Scheme::Utf16, Cell::new(None)),
            "UTF-32" => Side::Marked(Scheme::Utf32, Cell::new(None)),
            "ISO-2022-JP" => Side::Shifted(codec("EUC-JP")?, Cell::new(false)),
            _ => Side::Plain(encoding.scheme(), Codec::of(encoding)?),
        })
    }

    fn decode(&self, bytes: &[u8]) -> Decoded {
        match self {
            Side::Plain(scheme, codec) => decode_plain(*scheme, *codec, bytes),
            Side::Decomposed => {
                let mut decoded = decode_unicode(Scheme::Utf8, bytes);
                while let Decoded::Char(base, length) = decoded
                    && let Decoded::Char(mark, more) = decode_unicode(Scheme::Utf8, &bytes[length..])
                    && let Some(composed) = compose(base, mark)
                {
                    decoded = Decoded::Char(composed, length + more);
                }
                decoded
            }
            Side::Marked(scheme, order) if let Some(order) = order.get() => decode_unicode(scheme(order), bytes),
            Side::Marked(scheme, order) => {
                let unit = scheme(Order::Big).unit();
                let is_marked = |&order: &Order| scheme(order).decode(bytes) == Some((BYTE_ORDER_MARK, unit));
                order.set([Order::Big, Order::Little].into_iter().find(is_marked));
                match order.get() {
                    Some(_) => Decoded::Control(unit),
                    None if bytes.len() < unit => Decoded::Truncated,
                    None => Decoded::Invalid(unit, 0),
                }
            }
            Side::Shifted(codec, in_kanji) => match *bytes {
                [0x1b, b'(', b'B' | b'J', ..] | [0x1b, b'$', b'B' | b'@', ..] => {
                    in_kanji.set(bytes[1] == b'$');
                    Decoded::Control(3)
                }
                [0x1b] | [0x1b, b'(' | b'$'] => Decoded::Truncated,
                [byte @ ..0x80, ..] if byte != 0x1b && !in_kanji.get() => Decoded::Char(byte.into(), 1),
                [0x21..0x7f] => Decoded::Truncated,
                [row @ 0x21..0x7f, cell @ 0x21..0x7f, ..] => {
                    decode_plain(Scheme::EucJp, *codec, &[row | 0x80, cell | 0x80])
                }
                _ => Decoded::Invalid(1, 0),
            },
        }
    }

    /// `None`, with nothing written, if there is no such character.
    fn encode(&self, char: char, out: &mut Vec<u8>) -> Option<()> {
        match self {
            Side::Plain(_, codec) => out.extend(codec.encode(char)?),
            Side::Decomposed => {
                let mut put = |char: char| out.extend(char.encode_utf8(&mut [0; 4]).bytes());
                let stays = matches!(u32::from(char), 0x2000..0x3000 | 0xf900..0xfb00 | 0x2f800..0x2fb00);
                if stays { put(char) } else { decompose_canonical(char, put) }
            }
            Side::Marked(scheme, order) => {
                if order.replace(Some(Order::Big)).is_none() {
                    out.extend(scheme(Order::Big).encode(BYTE_ORDER_MARK)?);
                }
                out.extend(scheme(Order::Big).encode(char.into())?);
            }
            Side::Shifted(codec, _) => {
                let bytes = codec.encode(char).filter(|bytes| !matches!(bytes[0], 0x8e | 0x8f))?;
                self.shift(!char.is_ascii(), out);
                out.extend(bytes.iter().map(|byte| byte & 0x7f));
            }
        }
        Some(())
    }

    fn shift(&self, to_kanji: bool, out: &mut Vec<u8>) {
        if matches!(self, Side::Shifted(_, in_kanji) if in_kanji.replace(to_kanji) != to_kanji) {
            out.extend(if to_kanji { TO_KANJI } else { TO_ASCII });
        }
    }
}

/// Converts characters up to the first that is invalid, or undefined with no `substitute` code for it, and gives how
/// many bytes they took.
fn convert_plain(
    input: &[u8],
    from: (Scheme, Codec),
    to: (Scheme, Codec),
    substitute: Option<u32>,
    out: &mut Vec<u8>,
) -> usize {
    let (mut offset, mut decoded, mut encoded) = (0, Memo::default(), Memo::default());
    let mut convert = |rest: &[u8]| {
        let (code, length) = from.0.decode(rest)?;
        let code = match from.1 {
            Codec::Unicode(_) => Some(code),
            _ if code < 0x80 => Some(code),
            codec => decoded.get(code, || codec.decode(&rest[..length])).map(u32::from),
        };
        let code = code.and_then(|code| match to.1 {
            Codec::Unicode(_) => Some(code),
            _ if code < 0x80 => Some(code),
            codec => encoded.get(code, || Some(to.0.decode(&codec.encode(char::from_u32(code)?)?)?.0)),
        });
        to.0.put(code.or(substitute)?, out).map(|()| length)
    };
    while let Some(length) = convert(&input[offset..]) {
        offset += length;
    }
    offset
}

struct Transcoder {
    source: Side,
    destination: Side,
    decorators: usize,
    after_return: Cell<bool>,
    has_opened_quote: Cell<bool>,
}

impl Foreign for Transcoder {}

impl Transcoder {
    fn has(&self, decorators: usize) -> bool {
        self.decorators & decorators != 0
    }

    fn put_text(&self, text: &str, out: &mut Vec<u8>) -> Option<()> {
        text.chars().try_for_each(|char| self.destination.encode(char, out))
    }

    fn open_quote(&self, out: &mut Vec<u8>) {
        if self.has(XML_ATTR_QUOTE) && !self.has_opened_quote.replace(true) {
            self.put_text("\"", out);
        }
    }

    fn put_decorated(&self, char: char, out: &mut Vec<u8>) -> Option<()> {
        let (after_return, normalizes) =
            (self.after_return.replace(char == '\r'), self.has(UNIVERSAL_NEWLINE | LF_NEWLINE));
        let escapes = self.has(XML_TEXT | XML_ATTR_CONTENT);
        let text = match char {
            '\r' if normalizes => "\n",
            '\n' if normalizes && after_return => "",
            '\n' if self.has(CRLF_NEWLINE) => "\r\n",
            '\n' if self.has(CR_NEWLINE) => "\r",
            '&' if escapes => "&amp;",
            '<' if escapes => "&lt;",
            '>' if escapes => "&gt;",
            '"' if self.has(XML_ATTR_CONTENT) => "&quot;",
            '\'' if self.has(XML_ATTR_CONTENT) => "&apos;",
            _ => return self.destination.encode(char, out),
        };
        self.put_text(text, out)
    }

    /// Gives why it stopped and two numbers about that, with `offset` where it did.
    fn run(&self, input: &[u8], offset: &mut usize, out: &mut Vec<u8>, room: usize) -> (Symbol, usize, usize) {
        if let (&Side::Plain(a, b), &Side::Plain(c, d)) = (&self.source, &self.destination)
            && self.decorators < UNIVERSAL_NEWLINE
            && room == usize::MAX
        {
            *offset += convert_plain(input.get(*offset..).unwrap_or_default(), (a, b), (c, d), None, out);
        }
        while *offset < input.len() && out.len() <= room {
            self.open_quote(out);
            *offset += match self.source.decode(&input[*offset..]) {
                Decoded::Char(char, length) if self.put_decorated(char, out).is_none() => {
                    return (sym!("unencodable"), length, char as usize);
                }
                Decoded::Char(_, length) | Decoded::Control(length) => length,
                Decoded::Undefined(length) => return (sym!("undecodable"), length, 0),
                Decoded::Truncated => return (sym!("incomplete_input"), input.len() - *offset, 0),
                Decoded::Invalid(length, seen) => return (sym!("invalid_byte_sequence"), length, seen),
            };
        }
        (sym!("done"), 0, 0)
    }
}

/// All of this String converted between two encodings that keep no state, or `nil` if something is in the way.
/// With `replaces`, the usual replacement stands in for an undefined character.
#[primitive("String#__convert_plain")]
fn convert_string(this: Str, source: Value, destination: Value, replaces: bool) -> Result<Option<Str>> {
    let side = |object| from_object(object).and_then(|encoding| Some((encoding, Side::of(Some(encoding))?)));
    let (Some((_, Side::Plain(a, b))), Some((encoding, Side::Plain(c, d)))) = (side(source), side(destination)) else {
        return Ok(None);
    };
    let substitute = replaces.then(|| u32::from(if c.is_unicode() { char::REPLACEMENT_CHARACTER } else { '?' }));
    let mut out = Vec::with_capacity(this.len().min(256) * 2);
    if convert_plain(this.bytes(), (a, b), (c, d), substitute, &mut out) < this.len() {
        return Ok(None);
    }
    let converted = Str::try_with_capacity(out.len(), encoding)?;
    converted.append(&out).map(|()| Some(converted))
}

/// `nil` if there is no conversion between the two, each of which is an Encoding or `nil`.
#[primitive("Primitive::Transcoder.between")]
fn between(this: Class, source: Value, destination: Value, decorators: Offset) -> Option<Gc<Transcoder>> {
    let (source, destination) = (Side::of(from_object(source))?, Side::of(from_object(destination))?);
    let (after_return, has_opened_quote) = Default::default();
    Some(Gc::new(this, Transcoder { source, destination, decorators: decorators.0, after_return, has_opened_quote }))
}

/// Converts `input` from `start` onto `output`, until that is longer than `limit`. The answer is the reason for
/// stopping, the offset, the number of bytes at fault, and a code point or the number of bytes to read again.
#[primitive("Primitive::Transcoder#run")]
fn run(
    this: Gc<Transcoder>,
    input: Exact<Str>,
    start: Offset,
    output: Exact<Str>,
    limit: Option<Option<Offset>>,
) -> Result<Array> {
    let (mut offset, mut out) = (start.0, Vec::with_capacity(input.0.len().min(256) * 2));
    let room = limit.flatten().map_or(usize::MAX, |limit| limit.0.saturating_sub(output.0.len()));
    let (reason, length, detail) = this.run(input.0.bytes(), &mut offset, &mut out, room);
    output.0.append(&out)?;
    Ok(Array::from_slice(&[reason.into(), offset.into(), length.into(), detail.into()]))
}

/// Adds UTF-8 `text` to `output`, undecorated. The answer is `false` if the destination lacks one of its characters.
#[primitive("Primitive::Transcoder#insert")]
fn insert(this: Gc<Transcoder>, text: Exact<Str>, output: Exact<Str>) -> Result<bool> {
    let mut out = Vec::new();
    if this.put_text(&text.0.to_text(), &mut out).is_none() {
        return Ok(false);
    }
    output.0.append(&out).map(|()| true)
}

#[primitive("Primitive::Transcoder#finish")]
fn finish(this: Gc<Transcoder>, output: Exact<Str>) -> Result<()> {
    let mut out = Vec::new();
    this.open_quote(&mut out);
    if this.has(XML_ATTR_QUOTE) {
        this.put_text("\"", &mut out);
    }
    this.destination.shift(false, &mut out);
    output.0.append(&out)
}
