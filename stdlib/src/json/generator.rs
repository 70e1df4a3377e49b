//! `JSON.generate`. Only direct instances of the core's classes are written here; the state is asked for the rest.

use super::plain_length;
use std::io::Write;
use truby_corelib::encoding::{CodeRange, Text};
use truby_corelib::output;
use truby_runtime::{Array, Cx, Encoding, Hash, Result, Str, Symbol, Value, builtin, primitive, sym};

/// Bits of the flags, as `lib/json/state.rb` sets them.
const ASCII_ONLY: i64 = 1;
const SCRIPT_SAFE: i64 = 2;

/// Room for the number, word or punctuation that may follow a check.
const SPARE: usize = 128;

struct Generator {
    cx: Cx,
    /// The `JSON::State`.
    state: Value,
    out: Vec<u8>,
    flags: i64,
    depth: usize,
    max_nesting: usize,
    indent: Vec<u8>,
    colon: Vec<u8>,
    object_newline: Vec<u8>,
    array_newline: Vec<u8>,
}

impl Generator {
    fn ask(&self, name: Symbol, value: Value) -> Result<Str> {
        self.cx.convert(self.cx.call(self.state, name, &[value, self.depth.into()])?)
    }

    #[inline(always)]
    fn make_room(&mut self, count: usize) -> Result<()> {
        if self.out.capacity() - self.out.len() >= count + SPARE {
            return Ok(());
        }
        std::hint::cold_path();
        output::reserve(&mut self.out, count + SPARE)
    }

    fn escape(&mut self, char: char) {
        match char {
            '"' | '\\' | '/' => self.out.extend([b'\\', char as u8]),
            '\u{8}' => self.out.extend(b"\\b"),
            '\u{c}' => self.out.extend(b"\\f"),
            '\n' => self.out.extend(b"\\n"),
            '\r' => self.out.extend(b"\\r"),
            '\t' => self.out.extend(b"\\t"),
            _ => char.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(self.out, "\\u{unit:04x}")),
        }
    }

    fn string(&mut self, mut string: Str) -> Result<()> {
        if !string.is_ascii() && (string.encoding() != Encoding::UTF_8 || string.scan() == CodeRange::Broken) {
            string = self.ask(sym!("%utf8"), string.into())?;
        }
        let is_special = |byte: u8| byte < b' ' || byte == b'"' || byte == b'\\';
        self.make_room(string.len())?;
        self.out.push(b'"');
        if self.flags == 0 {
            let mut rest = string.bytes();
            while let length = plain_length(rest)
                && length < rest.len()
            {
                self.make_room(rest.len())?;
                self.out.extend_from_slice(&rest[..length]);
                self.escape(rest[length].into());
                rest = &rest[length + 1..];
            }
            self.out.extend_from_slice(rest);
        } else {
            for char in string.to_text().chars() {
                self.make_room(0)?;
                if self.flags & SCRIPT_SAFE != 0 && matches!(char, '/' | '\u{2028}' | '\u{2029}')
                    || if char.is_ascii() { is_special(char as u8) } else { self.flags & ASCII_ONLY != 0 }
                {
                    self.escape(char);
                } else {
                    self.out.extend(char.encode_utf8(&mut [0; 4]).as_bytes());
                }
            }
        }
        self.out.push(b'"');
        Ok(())
    }

    fn float(&mut self, number: f64) {
        let start = self.out.len();
        if number == 0.0 || (1e-9..1e15).contains(&number.abs()) || number.abs() > 1.0 && number.fract() != 0.0 {
            _ = write!(self.out, "{number}{}", if number.fract() == 0.0 { ".0" } else { "" });
        } else {
            _ = write!(self.out, "{number:e}");
            if let Some(mark) = memchr::memchr(b'e', &self.out[start..]).filter(|_| number.abs() > 1.0) {
                self.out.insert(start + mark + 1, b'+');
            }
        }
    }

    fn open(&mut self, bracket: u8) -> Result<()> {
        self.depth += 1;
        if self.max_nesting != 0 && self.depth > self.max_nesting {
            self.cx.call(self.state, sym!("%too_deep"), &[])?;
        }
        self.out.push(bracket);
        self.cx.poll()
    }

    /// Starts the line of a member, or of a closing bracket.
    #[inline(always)]
    fn line(&mut self, in_object: bool, is_member: bool) -> Result<()> {
        let newline = if in_object { &self.object_newline } else { &self.array_newline };
        let indents = !self.indent.is_empty() && (is_member || !newline.is_empty());
        if indents || !newline.is_empty() {
            // A program can start at any depth.
            output::reserve(&mut self.out, self.depth.saturating_mul(self.indent.len()).saturating_add(newline.len()))?;
            self.out.extend_from_slice(newline);
            (0..if indents { self.depth } else { 0 }).for_each(|_| self.out.extend_from_slice(&self.indent));
        }
        Ok(())
    }

    /// Every member has left a comma.
    fn close(&mut self, bracket: u8) -> Result<()> {
        self.depth -= 1;
        if self.out.pop_if(|last| *last == b',').is_some() {
            self.line(bracket == b'}', false)?;
        }
        self.out.push(bracket);
        Ok(())
    }

    fn array(&mut self, array: Array) -> Result<()> {
        self.open(b'[')?;
        for element in array.iter() {
            self.make_room(0)?;
            self.line(false, true)?;
            self.value(element, false)?;
            self.out.push(b',');
        }
        self.close(b']')
    }

    fn object(&mut self, hash: Hash) -> Result<()> {
        self.open(b'{')?;
        for (key, value) in hash.iter() {
            self.line(true, true)?;
            let name = match (key.cast::<Str>(), key.cast::<Symbol>()) {
                (Some(name), _) if key.class_id() == builtin::STRING => name,
                (_, Some(name)) => Str::new(name.bytes(), name.encoding()),
                _ => self.ask(sym!("%key"), key)?,
            };
            self.string(name)?;
            match self.colon[..] {
                [only] => self.out.push(only),
                _ => self.make_room(self.colon.len()).map(|()| self.out.extend_from_slice(&self.colon))?,
            }
            self.value(value, false)?;
            self.out.push(b',');
        }
        self.close(b'}')
    }

    /// `is_plain` writes an instance of a subclass as its core class would.
    fn value(&mut self, value: Value, is_plain: bool) -> Result<()> {
        let is = |class| is_plain || value.class_id() == class;
        if let Some(number) = value.as_fixnum() {
            self.out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        } else if let Some(string) = value.cast().filter(|_| is(builtin::STRING)) {
            self.string(string)?;
        } else if let Some(hash) = value.cast().filter(|_| is(builtin::HASH)) {
            self.object(hash)?;
        } else if let Some(array) = value.cast().filter(|_| is(builtin::ARRAY)) {
            self.array(array)?;
        } else if let Some(number) = value.as_float().filter(|number| number.is_finite()) {
            self.float(number);
        } else if !value.is_truthy() || value == Value::TRUE {
            let word = if value.is_truthy() { "true" } else { value.non_nil().map_or("null", |_| "false") };
            self.out.extend_from_slice(word.as_bytes());
        } else {
            let text = self.ask(sym!("%other"), value)?;
            self.make_room(text.len())?;
            self.out.extend_from_slice(text.bytes());
        }
        Ok(())
    }
}

/// `layout` is the indentation, what follows a key, and the line breaks of objects and of arrays.
/// `numbers` is the flags, the depth and its limit.
#[primitive("Primitive.generate_json")]
fn generate(cx: Cx, state: Value, value: Value, is_plain: bool, layout: Array, numbers: Array) -> Result<Str> {
    let [indent, colon, object_newline, array_newline] = [0, 1, 2, 3]
        .map(|index| layout.get(index).and_then(Value::cast::<Str>).map_or(vec![], |text| text.bytes().into()));
    let [flags, depth, max_nesting] = [0, 1, 2].map(|index| numbers.get(index).and_then(Value::as_fixnum).unwrap_or(0));
    let (depth, max_nesting, out) = (depth.max(0) as usize, max_nesting as usize, Vec::with_capacity(256));
    let mut generator =
        Generator { cx, state, out, flags, depth, max_nesting, indent, colon, object_newline, array_newline };
    generator.value(value, is_plain)?;
    output::finish(&generator.out, Encoding::UTF_8)
}
