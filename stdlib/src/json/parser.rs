//! `JSON.parse`. Open containers wait on a Ruby Array, so no input can overflow the native stack.

use super::plain_length;
use truby_runtime::{Array, BigInt, Cx, Encoding, Hash, Result, Str, Symbol, Unwind, Value, primitive, sym};

/// Bits of the flags, as `lib/json/parser.rb` sets them.
const ALLOW_NAN: i64 = 1;
const ALLOW_TRAILING_COMMA: i64 = 2;
const ALLOW_CONTROL_CHARACTERS: i64 = 4;
const SYMBOLIZE_NAMES: i64 = 8;
const FREEZE: i64 = 16;
const CONVERT_DECIMALS: i64 = 32;
const CONVERT_VALUES: i64 = 64;
const REFUSE_DUPLICATES: i64 = 128;

const RECENT_KEYS: usize = 128;
/// An object starts with room for as many members as the last one at its depth had, within these bounds.
const GUESSED_DEPTHS: usize = 8;
const LARGEST_GUESS: usize = 32;

struct Parser<'a> {
    cx: Cx,
    /// The `JSON::Parser`.
    owner: Value,
    text: &'a [u8],
    at: usize,
    flags: i64,
    unescaped: Vec<u8>,
    /// Keys recur, and are frozen, so they are shared. The collector sees these, as the parser is on the stack.
    keys: [Option<Str>; RECENT_KEYS],
}

impl<'a> Parser<'a> {
    fn has(&self, flag: i64) -> bool {
        self.flags & flag != 0
    }

    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    /// `%s` in the message stands for the text at `at`.
    #[cold]
    fn fail_at(&self, at: usize, message: &str) -> Unwind {
        self.cx.call(self.owner, sym!("%fail"), &[message.into(), at.into()]).err().unwrap_or(Unwind)
    }

    fn fail(&self, message: &str) -> Unwind {
        self.fail_at(self.at, message)
    }

    #[inline]
    fn skip_space(&mut self) -> Result<()> {
        loop {
            match self.peek() {
                Some(b' ' | b'\n' | b'\t' | b'\r') => self.at += 1,
                Some(b'/') => self.skip_comment()?,
                _ => return Ok(()),
            }
        }
    }

    #[cold]
    fn skip_comment(&mut self) -> Result<()> {
        self.at += match &self.text[self.at + 1..] {
            [b'/', rest @ ..] => 2 + memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'*', rest @ ..] => {
                let length = memchr::memmem::find(rest, b"*/");
                4 + length.ok_or_else(|| self.fail("unterminated comment, expected closing '*/'"))?
            }
            _ => return Err(self.fail("unexpected token %s")),
        };
        Ok(())
    }

    fn hex_unit(&self, at: usize) -> Option<u32> {
        let digits = self.text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)?))
    }

    fn unicode_escape(&mut self) -> Result<()> {
        let unit = self.hex_unit(self.at);
        let mut code = unit.ok_or_else(|| self.fail("incomplete unicode character escape sequence at %s"))?;
        if (0xD800..0xDC00).contains(&code) {
            let low = self.hex_unit(self.at + 6).ok_or_else(|| self.fail("incomplete surrogate pair at %s"))?;
            if !(0xDC00..0xE000).contains(&low) {
                return Err(self.fail("invalid surrogate pair at %s"));
            }
            code = 0x10000 + ((code & 0x3FF) << 10 | low & 0x3FF);
            self.at += 6;
        }
        self.at += 6;
        match char::from_u32(code) {
            Some(char) => self.unescaped.extend(char.encode_utf8(&mut [0; 4]).as_bytes()),
            None => self.unescaped.extend([0xED, 0x80 | (code >> 6 & 0x3F) as u8, 0x80 | (code & 0x3F) as u8]),
        }
        Ok(())
    }

    /// The content of the string whose opening quote is next, or `None` if that is in `unescaped`.
    #[inline]
    fn string(&mut self) -> Result<Option<&'a [u8]>> {
        let rest = &self.text[self.at + 1..];
        let (run, after) = rest.split_at(plain_length(rest));
        if after.first() != Some(&b'"') {
            return self.unescape().map(|()| None);
        }
        self.at += run.len() + 2;
        Ok(Some(run))
    }

    fn unescape(&mut self) -> Result<()> {
        let (text, start) = (self.text, self.at + 1);
        self.at = start;
        self.unescaped.clear();
        loop {
            let rest = &text[self.at..];
            let run = &rest[..plain_length(rest)];
            self.at += run.len();
            self.unescaped.extend_from_slice(run);
            let (byte, width) = match text[self.at..] {
                [b'"', ..] => {
                    self.at += 1;
                    return Ok(());
                }
                [] | [b'\\'] => return Err(self.fail_at(text.len(), "unexpected end of input, expected closing \"")),
                [b'\\', b'u', ..] => {
                    self.unicode_escape()?;
                    continue;
                }
                [b'\\', b'b', ..] => (8, 2),
                [b'\\', b'f', ..] => (12, 2),
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b'r', ..] => (b'\r', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', byte @ (b'"' | b'\\' | b'/'), ..] => (byte, 2),
                [b'\\', ..] => return Err(self.fail("invalid escape character in string: %s")),
                [byte, ..] if self.has(ALLOW_CONTROL_CHARACTERS) => (byte, 1),
                _ => return Err(self.fail("invalid ASCII control character in string: %s")),
            };
            self.unescaped.push(byte);
            self.at += width;
        }
    }

    /// A member's name, with its colon.
    fn key(&mut self, complaint: &str) -> Result {
        if self.peek() != Some(b'"') {
            return Err(self.fail(complaint));
        }
        let (is_symbol, start) = (self.has(SYMBOLIZE_NAMES), self.at);
        let name = self.string()?.unwrap_or(&self.unescaped);
        let key = match is_symbol {
            true if str::from_utf8(name).is_err() => return Err(self.fail_at(start, "invalid UTF-8 in the key %s")),
            true => Symbol::from_bytes(name, Encoding::UTF_8).value(),
            false => {
                let byte = |index: usize| usize::from(name.get(index).copied().unwrap_or(0));
                let code = name.len() + byte(0) * 31 + byte(name.len() / 2) * 7 + byte(name.len().wrapping_sub(1)) * 17;
                let recent = &mut self.keys[code % RECENT_KEYS];
                recent.take_if(|known| known.bytes() != name);
                Value::from(*recent.get_or_insert_with(|| Str::new(name, Encoding::UTF_8))).freeze()
            }
        };
        self.skip_space()?;
        if self.eat(b':') { self.finish(key) } else { Err(self.fail("expected ':' after object key")) }
    }

    fn digits(&mut self) -> usize {
        let count = self.text[self.at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        count
    }

    fn number(&mut self) -> Result {
        let start = self.at;
        self.eat(b'-');
        let has_zero = self.peek() == Some(b'0');
        let count = self.digits();
        let mut is_valid = count == 1 || count > 1 && !has_zero;
        let whole_end = self.at;
        if self.eat(b'.') {
            is_valid &= self.digits() > 0;
        }
        if self.eat(b'e') || self.eat(b'E') {
            self.at += usize::from(matches!(self.peek(), Some(b'+' | b'-')));
            is_valid &= self.digits() > 0;
        }
        let text = str::from_utf8(&self.text[start..self.at]).unwrap_or_default();
        let number = if !is_valid {
            None
        } else if self.at == whole_end {
            text.parse::<i64>().map(Value::from).ok().or_else(|| text.parse::<BigInt>().map(Value::from).ok())
        } else if self.has(CONVERT_DECIMALS) {
            Some(self.cx.call(self.owner, sym!("%decimal"), &[text.into()])?)
        } else {
            text.parse::<f64>().map(Value::from).ok()
        };
        number.ok_or_else(|| self.fail_at(start, "invalid number: %s"))
    }

    fn word(&mut self, word: &str, value: Value) -> Result {
        if !self.text[self.at..].starts_with(word.as_bytes()) || value.as_float().is_some() && !self.has(ALLOW_NAN) {
            return Err(self.fail("unexpected token %s"));
        }
        self.at += word.len();
        Ok(value)
    }

    fn scalar(&mut self) -> Result {
        match self.text[self.at..] {
            [b'"', ..] => Ok(Str::new(self.string()?.unwrap_or(&self.unescaped), Encoding::UTF_8).into()),
            [b'-', b'I', ..] => self.word("-Infinity", f64::NEG_INFINITY.into()),
            [b'-' | b'0'..=b'9', ..] => self.number(),
            [b't', ..] => self.word("true", true.into()),
            [b'f', ..] => self.word("false", false.into()),
            [b'n', ..] => self.word("null", ().into()),
            [b'N', ..] => self.word("NaN", f64::NAN.into()),
            [b'I', ..] => self.word("Infinity", f64::INFINITY.into()),
            [] => Err(self.fail("unexpected end of input")),
            _ => Err(self.fail("unexpected character: %s")),
        }
    }

    #[inline]
    fn finish(&self, mut value: Value) -> Result {
        if self.has(CONVERT_VALUES) {
            value = self.cx.call(self.owner, sym!("%convert"), &[value])?;
        }
        Ok(if self.has(FREEZE) { value.freeze() } else { value })
    }

    /// Reads what follows a member, and tells whether it closes the container.
    #[inline(always)]
    fn closes(&mut self, bracket: u8, complaint: &str) -> Result<bool> {
        if self.eat(b',') {
            self.skip_space()?;
            return Ok(self.has(ALLOW_TRAILING_COMMA) && self.eat(bracket));
        }
        if self.eat(bracket) { Ok(true) } else { Err(self.fail(complaint)) }
    }

    fn document(&mut self, max_nesting: usize) -> Result {
        let nil = Value::from(());
        // The innermost open container and the key that awaits its value. `outer` has such a pair for each other.
        let (outer, mut container, mut key) = (Array::empty(), nil, nil);
        let mut sizes = [4; GUESSED_DEPTHS];
        loop {
            self.skip_space()?;
            let mut value = if let Some(bracket @ (b'[' | b'{')) = self.peek() {
                self.at += 1;
                self.skip_space()?;
                let (fresh, closer): (Value, u8) = match bracket {
                    b'[' => (Array::empty().into(), b']'),
                    _ if self.peek() == Some(b'}') => (Hash::empty().into(), b'}'),
                    _ => (Hash::with_capacity(sizes[(outer.len() / 2 + 1) % GUESSED_DEPTHS]).into(), b'}'),
                };
                if !self.eat(closer) {
                    if max_nesting != 0 && outer.len() / 2 >= max_nesting {
                        return self.cx.call(self.owner, sym!("%too_deep"), &[]);
                    }
                    outer.extend(&[container, key])?;
                    container = fresh;
                    if bracket == b'{' {
                        key = self.key("expected object key, got %s")?;
                    }
                    continue;
                }
                fresh
            } else {
                self.scalar()?
            };
            loop {
                value = self.finish(value)?;
                self.skip_space()?;
                if let Some(array) = container.cast::<Array>() {
                    array.push(value);
                    if !self.closes(b']', "expected ',' or ']' after array value")? {
                        break;
                    }
                } else if let Some(hash) = container.cast::<Hash>() {
                    let size = hash.len();
                    hash.insert(self.cx, key, value)?;
                    if hash.len() == size && self.has(REFUSE_DUPLICATES) {
                        return Err(self.fail(&format!("duplicate key {}", self.cx.inspect(key)?.to_text())));
                    }
                    if !self.closes(b'}', "expected ',' or '}' after object value, got: %s")? {
                        key = self.key("expected object key, got: %s")?;
                        break;
                    }
                    sizes[outer.len() / 2 % GUESSED_DEPTHS] = hash.len().min(LARGEST_GUESS);
                } else if self.peek().is_some() {
                    return Err(self.fail("unexpected token at end of stream %s"));
                } else {
                    return Ok(value);
                }
                value = container;
                key = outer.pop().unwrap_or(nil);
                container = outer.pop().unwrap_or(nil);
            }
        }
    }
}

#[primitive("Primitive.parse_json")]
fn parse(cx: Cx, owner: Value, source: Str, flags: i64, max_nesting: i64) -> Result {
    // A callback could change the source, but not this copy.
    let text = source.duplicate().bytes();
    Parser { cx, owner, text, at: 0, flags, unescaped: Vec::new(), keys: [None; RECENT_KEYS] }
        .document(max_nesting as usize)
}
