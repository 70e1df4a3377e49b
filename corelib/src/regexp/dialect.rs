//! From Ruby's regexp syntax to Oniguruma's, which is nearly the same.
//!
//! Escapes that name bytes or code points are resolved here, since they decide a pattern's encoding. Beyond that,
//! Ruby's `\d`, `\h`, `\s` and `\w` are ASCII-only while its `\b` and POSIX brackets are not, and `(?a)`, `(?d)` and
//! `(?u)` change that. No option of Oniguruma's says so, and these are spelled out.

use super::{EXTENDED, IGNORE_CASE};
use crate::encoding::{Charset, Start};
use std::ops::Range;
use truby_runtime::Encoding;

type Result<T = ()> = std::result::Result<T, &'static str>;

/// What POSIX counts as punctuation, in Unicode.
const PUNCTUATION: &str = r"\p{P}$+<=>^`|~";

/// The properties that tell the cases of a letter apart, and so mean more where case is ignored.
const CASE_PROPERTIES: &str = "lower lowercase ll lowercaseletter upper uppercase lu uppercaseletter lt titlecaseletter \
    cwl changeswhenlowercased cwu changeswhenuppercased cwt changeswhentitlecased cwcf changeswhencasefolded";

fn is_case_property(name: &[u8]) -> bool {
    let letters = || name.iter().filter(|byte| !b" _-".contains(byte)).map(u8::to_ascii_lowercase);
    CASE_PROPERTIES.split(' ').any(|known| known.bytes().eq(letters()))
}

#[derive(Default)]
pub struct Translation {
    pub text: Vec<u8>,
    /// The encoding that the pattern's characters, escapes or properties tie it to.
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Repertoire {
    Default,
    Ascii,
    Unicode,
}

#[derive(Clone, Copy)]
struct Mode {
    extended: bool,
    ignore_case: bool,
    repertoire: Repertoire,
}

struct Translator<'a> {
    rest: &'a [u8],
    encoding: Encoding,
    /// Whether the program will see only ASCII or bytes, for which the shorthand classes already agree.
    is_plain: bool,
    mode: Mode,
    /// For each open group: the mode around it, and where it starts in the translation.
    enclosing: Vec<(Mode, usize)>,
    /// The latest assertion in the translation, or the latest group around that.
    assertion: Option<Range<usize>>,
    class_depth: usize,
    has_property: bool,
    out: Translation,
}

/// Translates `source`, which is valid in `encoding`, for subjects in `target`.
pub fn translate(source: &[u8], encoding: Encoding, options: u32, target: Encoding) -> Result<Translation> {
    if !encoding.is_ascii_compatible() {
        return Ok(Translation { text: source.into(), encoding: Some(encoding) });
    }
    let (extended, ignore_case) = (options & EXTENDED != 0, options & IGNORE_CASE != 0);
    let mut translator = Translator {
        rest: source,
        encoding,
        is_plain: matches!(target, Encoding::US_ASCII | Encoding::BINARY),
        mode: Mode { extended, ignore_case, repertoire: Repertoire::Default },
        enclosing: Vec::new(),
        assertion: None,
        class_depth: 0,
        has_property: false,
        out: Translation::default(),
    };
    while !translator.rest.is_empty() {
        translator.step(target)?;
    }
    if translator.has_property {
        translator.out.encoding.get_or_insert(encoding);
    }
    Ok(translator.out)
}

impl<'a> Translator<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(count.min(self.rest.len()));
        taken
    }

    fn take_while(&mut self, most: usize, accept: impl Fn(&u8) -> bool) -> &'a [u8] {
        self.take(self.rest.iter().take(most).take_while(|byte| accept(byte)).count())
    }

    fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix.as_bytes()).map(|rest| self.rest = rest).is_some()
    }

    fn take_character(&mut self) -> Result<&'a [u8]> {
        Ok(self.take(self.encoding.scheme().decode(self.rest).ok_or("invalid multibyte character")?.1))
    }

    /// The value of at most `most` digits, and how many there were.
    fn take_number(&mut self, radix: u32, most: usize) -> (u32, usize) {
        let digits = self.take_while(most, |&byte| char::from(byte).is_digit(radix));
        let values = digits.iter().filter_map(|&byte| char::from(byte).to_digit(radix));
        (values.fold(0, |sum: u32, digit| sum.saturating_mul(radix).saturating_add(digit)), digits.len())
    }

    fn emit(&mut self, text: impl AsRef<[u8]>) {
        self.out.text.extend_from_slice(text.as_ref());
    }

    fn tie_to(&mut self, encoding: Encoding, conflict: &'static str) -> Result {
        if *self.out.encoding.get_or_insert(encoding) == encoding { Ok(()) } else { Err(conflict) }
    }

    fn step(&mut self, target: Encoding) -> Result {
        let in_class = self.class_depth > 0;
        if !self.rest[0].is_ascii() {
            let character = self.take_character()?;
            self.emit(character);
            return self.tie_to(self.encoding, "non ASCII character in UTF-8 regexp");
        }
        match self.take(1)[0] {
            b'\\' => return self.escape(target),
            b'(' if !in_class => return self.group(),
            b')' if !in_class => self.close_group(),
            anchor @ (b'^' | b'$') if !in_class => self.emit_assertion([anchor]),
            quantifier @ (b'*' | b'+' | b'?' | b'{') if !in_class => self.emit_quantifier(quantifier),
            b'#' if !in_class && self.mode.extended => _ = self.take_while(usize::MAX, |&byte| byte != b'\n'),
            b'[' if in_class && self.posix_bracket(target) => return self.refuse_range(),
            b'[' => {
                self.class_depth += 1;
                let opening = if self.skip("^") { "[^" } else { "[" };
                self.emit(opening);
                if self.rest.starts_with(b"]") && self.rest[1..].contains(&b']') && self.skip("]") {
                    self.emit("]");
                }
            }
            b']' if in_class => {
                self.class_depth -= 1;
                self.emit("]");
            }
            other => self.emit([other]),
        }
        Ok(())
    }

    fn emit_assertion(&mut self, text: impl AsRef<[u8]>) {
        let start = self.out.text.len();
        self.emit(text);
        self.assertion = Some(start..self.out.text.len());
    }

    /// Oniguruma refuses to repeat an assertion, unless a group with options hides it.
    fn emit_quantifier(&mut self, first: u8) {
        let text = &mut self.out.text;
        if let Some(assertion) =
            self.assertion.clone().filter(|assertion| text[assertion.end..].trim_ascii().is_empty())
        {
            text.insert(assertion.end, b')');
            text.splice(assertion.start..assertion.start, *b"(?-W:");
        }
        text.push(first);
    }

    fn close_group(&mut self) {
        self.emit(")");
        let Some((mode, start)) = self.enclosing.pop() else { return };
        let is_lookaround =
            matches!(self.out.text[start..], [_, b'?', b'=' | b'!', ..] | [_, b'?', b'<', b'=' | b'!', ..]);
        if is_lookaround || self.assertion.as_ref().is_some_and(|assertion| assertion.start > start) {
            self.assertion = Some(start..self.out.text.len());
        }
        self.mode = mode;
    }

    fn group(&mut self) -> Result {
        if self.skip("?#") {
            while !self.skip(")") {
                self.skip("\\");
                if self.rest.is_empty() {
                    return Err("end pattern in group");
                }
                self.take_character()?;
            }
            self.emit("(?#)");
            return Ok(());
        }
        if self.absent_text() {
            return Ok(());
        }
        let outer = (self.mode, self.out.text.len());
        self.emit("(");
        if self.skip("?(") {
            let condition = self.take_while(usize::MAX, |&byte| byte != b')');
            // Oniguruma would take any pattern as a condition.
            if !matches!(condition, [b'0'..=b'9' | b'<' | b'\'', ..]) {
                return Err("invalid backref number/name");
            }
            let closing = self.take(1);
            self.emit([b"?(", condition, closing].concat());
        } else if matches!(self.rest, [b'?', letter, ..] if letter.is_ascii_alphabetic() || *letter == b'-') {
            self.options()?;
            if self.skip(")") {
                self.emit(")");
                return Ok(());
            }
        }
        self.enclosing.push(outer);
        Ok(())
    }

    /// Handles `(?~text)`. Ruby lets it take all but the last character of the text, where Oniguruma stops before it.
    fn absent_text(&mut self) -> bool {
        let Some(inside) = self.rest.strip_prefix(b"?~") else { return false };
        let (mut end, mut count) = (0, 0usize);
        loop {
            end += match inside[end..] {
                [b')', ..] if count > 0 => break,
                [b'\\', escaped, ..] if escaped.is_ascii_punctuation() => 2,
                [plain, ..] if plain.is_ascii_graphic() && !br"\()[]{}|.*+?^$#".contains(&plain) => 1,
                _ => return false,
            };
            count += 1;
        }
        let text = String::from_utf8_lossy(&self.take(end + 3)[2..end + 2]);
        self.emit(format!("(?m:(?:(?!{text}).)*(?:(?={text}).{{0,{}}}|))", count - 1));
        true
    }

    /// The `?imx-imx` at the start of a group.
    fn options(&mut self) -> Result {
        self.take(1);
        self.emit("?");
        let (mut on, start) = (true, self.out.text.len());
        for &letter in self.take_while(usize::MAX, |byte| !b":)".contains(byte)) {
            match letter {
                b'-' => on = false,
                b'i' => self.mode.ignore_case = on,
                b'x' => self.mode.extended = on,
                b'm' => {}
                b'a' if on => self.mode.repertoire = Repertoire::Ascii,
                b'd' if on => self.mode.repertoire = Repertoire::Default,
                b'u' if on => self.mode.repertoire = Repertoire::Unicode,
                _ => return Err("undefined group option"),
            }
            if !b"adu".contains(&letter) {
                self.emit([letter]);
            }
        }
        // An option that changes nothing stands in for those that were dropped.
        if self.out.text.len() == start {
            self.emit("-W");
        }
        Ok(())
    }

    /// Handles `[:name:]`, if that is what the bracket just taken opens.
    fn posix_bracket(&mut self, target: Encoding) -> bool {
        let Some(inside) = self.rest.strip_prefix(b":") else { return false };
        let length = inside.iter().take_while(|&&byte| byte.is_ascii_lowercase() || byte == b'^').count();
        if !inside[length..].starts_with(b":]") {
            return false;
        }
        let name = String::from_utf8_lossy(&self.take(length + 3)[1..=length]);
        let (negation, bare) = name.strip_prefix('^').map_or(("", &*name), |bare| ("^", bare));
        self.emit(match bare {
            _ if self.is_plain => format!("[:{name}:]"),
            _ if self.mode.repertoire == Repertoire::Ascii => format!(r"[{negation}[:{bare}:]&&\x00-\x7F]"),
            "word" if target == Encoding::UTF_8 => format!(r"[{negation}[:word:]\p{{Join_Control}}]"),
            "punct" if target == Encoding::UTF_8 => format!("[{negation}{PUNCTUATION}]"),
            _ => format!("[:{name}:]"),
        });
        true
    }

    /// A set of characters starts no range, even where it is spelled out as a class.
    fn refuse_range(&self) -> Result {
        let starts_range = matches!(self.rest, [b'-', next, ..] if *next != b']') && !self.rest.starts_with(b"-&&");
        if self.class_depth > 0 && starts_range { Err("unmatched range specifier in char-class") } else { Ok(()) }
    }

    fn escape(&mut self, target: Encoding) -> Result {
        let outside = self.class_depth == 0;
        let letter = *self.rest.first().ok_or("too short escape sequence")?;
        match letter {
            // Up to \177 these may be back references, which Oniguruma decides.
            b'1'..=b'9' if !matches!(self.rest, [b'2'..=b'7', b'0'..=b'7', b'0'..=b'7', ..]) => self.emit("\\"),
            b'0'..=b'7' | b'x' | b'c' | b'C' | b'M' => return self.byte_escapes(),
            b'u' => return self.unicode_escape(),
            b'd' | b'D' | b'h' | b'H' | b's' | b'S' | b'w' | b'W' => return self.shorthand(target),
            b'p' | b'P' if self.rest.get(1) == Some(&b'{') => {
                self.has_property = true;
                let (property, closing) = (self.take_while(usize::MAX, |&byte| byte != b'}'), self.take(1));
                let (is_inverted, name) =
                    property[2..].strip_prefix(b"^").map_or((false, &property[2..]), |name| (true, name));
                if target == Encoding::UTF_8 && property[1..].eq_ignore_ascii_case(b"{XPosixPunct") {
                    self.emit(format!("[{}{PUNCTUATION}]", if letter == b'P' { "^" } else { "" }));
                } else if outside && self.mode.ignore_case && !closing.is_empty() && is_case_property(name) {
                    // Oniguruma folds a property only inside a class.
                    self.emit(if is_inverted == (letter == b'P') { "[" } else { "[^" });
                    self.emit([br"\p{", name, b"}]"].concat());
                } else {
                    self.emit([b"\\", property, closing].concat());
                }
                return self.refuse_range();
            }
            b'b' | b'B' if outside && self.mode.repertoire == Repertoire::Ascii => {
                self.take(1);
                self.emit(format!(r"(?W:\{})", char::from(letter)));
            }
            b'A' | b'z' | b'Z' | b'b' | b'B' | b'G' | b'K' if outside => {
                self.take(1);
                self.emit_assertion([b'\\', letter]);
            }
            // Oniguruma gives these a meaning, and Ruby does not.
            b'y' | b'Y' => {}
            0x80.. => {}
            _ => {
                self.take(1);
                self.emit([b'\\', letter]);
            }
        }
        Ok(())
    }

    fn shorthand(&mut self, target: Encoding) -> Result {
        let letter = char::from(self.take(1)[0]);
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9",
            'h' => "0-9A-Fa-f",
            's' => r"\t-\r\x20",
            _ => "0-9A-Z_a-z",
        };
        let negation = if letter.is_ascii_uppercase() { "^" } else { "" };
        let folds = self.mode.ignore_case;
        self.emit(match letter {
            _ if self.is_plain || self.mode.repertoire == Repertoire::Unicode => format!("\\{letter}"),
            _ if folds && self.class_depth == 0 => format!("(?-i:[{negation}{members}])"),
            // Through the long s and the Kelvin sign, folding would let `s` and `k` in.
            'W' if folds && target == Encoding::UTF_8 => format!("[^{members}\u{17f}\u{212a}]"),
            _ => format!("[{negation}{members}]"),
        });
        self.refuse_range()
    }

    /// The byte that the escape after a backslash names.
    fn escaped_byte(&mut self) -> Result<u8> {
        const TOO_SHORT: &str = "too short escape sequence";
        let (mut control, mut meta) = (false, false);
        let code = loop {
            if matches!(self.rest, [b'0'..=b'7', ..]) {
                break u8::try_from(self.take_number(8, 3).0).map_err(|_| "invalid escape code")?;
            }
            match *self.take(1).first().ok_or(TOO_SHORT)? {
                b'x' => match self.take_number(16, 2) {
                    (_, 0) => return Err("invalid hex escape"),
                    (code, _) => break code as u8,
                },
                b'M' if meta => return Err("duplicate meta prefix escape"),
                b'M' if self.skip("-") => meta = true,
                b'M' => return Err("too short meta escape"),
                b'C' if !self.skip("-") => return Err(TOO_SHORT),
                b'C' | b'c' if control => return Err("duplicate ctrl prefix escape"),
                b'C' | b'c' => control = true,
                letter => {
                    let known = b"\\ntrfvae".iter().position(|&known| known == letter);
                    break b"\\\n\t\r\x0c\x0b\x07\x1b"[known.ok_or("unexpected escape sequence")?];
                }
            }
            if !self.skip("\\") {
                break *self.take(1).first().filter(|byte| byte.is_ascii()).ok_or(TOO_SHORT)?;
            }
        };
        Ok((if control { code & 0x1f } else { code }) | u8::from(meta) << 7)
    }

    /// One character, written as one escape for each of its bytes.
    fn byte_escapes(&mut self) -> Result {
        let mut bytes = vec![self.escaped_byte()?];
        if bytes[0].is_ascii() || self.encoding == Encoding::US_ASCII {
            self.emit(format!(r"\x{:02X}", bytes[0]));
            return Ok(());
        }
        while self.encoding.scheme().start(&bytes) == Start::Truncated {
            if !self.skip("\\") {
                return Err("too short escaped multibyte character");
            }
            bytes.push(self.escaped_byte()?);
        }
        self.encoding.scheme().decode(&bytes).ok_or("invalid multibyte escape")?;
        self.emit(bytes);
        self.tie_to(self.encoding, "escaped non ASCII character in UTF-8 regexp")
    }

    fn unicode_escape(&mut self) -> Result {
        self.take(1);
        if !self.skip("{") {
            return match self.take_number(16, 4) {
                (code, 4) => self.code_point(code),
                _ => Err("invalid Unicode escape"),
            };
        }
        let mut is_empty = true;
        loop {
            self.take_while(usize::MAX, u8::is_ascii_whitespace);
            match self.take_number(16, usize::MAX) {
                (_, 0) if !is_empty && self.skip("}") => return Ok(()),
                (_, 0) => return Err("invalid Unicode list"),
                (_, 7..) => return Err("invalid Unicode range"),
                (code, _) => self.code_point(code)?,
            }
            is_empty = false;
        }
    }

    fn code_point(&mut self, code: u32) -> Result {
        let character = char::from_u32(code).ok_or("invalid Unicode range")?;
        if character.is_ascii() {
            self.emit(format!(r"\x{code:02X}"));
            return Ok(());
        }
        self.emit(character.to_string());
        self.tie_to(Encoding::UTF_8, "UTF-8 character in non UTF-8 regexp")
    }
}
