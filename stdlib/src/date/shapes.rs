//! The commonest shapes of a date, which every reader that takes them understands alike. Text that differs from them
//! in any way is left to the general rules.

use truby_corelib::time::{DAYS, MONTHS};
use truby_runtime::convert::Exact;
use truby_runtime::{Hash, Str, Symbol, Value, primitive, sym};

/// Each step gives `None` if the text does not go on as it expects.
struct Reader {
    text: Str,
    position: usize,
    parts: Hash,
}

impl Reader {
    fn rest(&self) -> &'static [u8] {
        &self.text.bytes()[self.position..]
    }

    fn skip(&mut self, word: &str) -> Option<()> {
        self.rest().starts_with(word.as_bytes()).then(|| self.position += word.len())
    }

    fn run(&mut self, test: fn(&u8) -> bool) -> &'static [u8] {
        let run = &self.rest()[..self.rest().iter().take_while(|byte| test(byte)).count()];
        self.position += run.len();
        run
    }

    fn digits(&mut self, least: usize, most: usize) -> Option<i64> {
        let digits = Some(self.run(u8::is_ascii_digit)).filter(|digits| (least..=most).contains(&digits.len()))?;
        Some(digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0')))
    }

    fn number(&mut self, key: Symbol, least: usize, most: usize) -> Option<()> {
        self.digits(least, most).map(|number| self.parts.insert_simple(key, number))
    }

    /// A name in full, or its first three letters. Nothing is consumed if there is none.
    fn name(&mut self, key: Symbol, names: &[&str], first: usize) -> Option<()> {
        let word = &self.rest()[..self.rest().iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
        let is_it = |name: &&str| [name, &name[..3]].iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()));
        self.parts.insert_simple(key, names.iter().position(is_it)? + first);
        self.position += word.len();
        Some(())
    }

    fn keep_text(&self, key: Symbol, start: usize) {
        self.parts.insert_simple(key, Value::from(self.text.byte_slice(start..self.position)));
    }

    fn clock(&mut self) -> Option<()> {
        self.number(sym!("hour"), 2, 2)?;
        self.skip(":").and_then(|()| self.number(sym!("min"), 2, 2))?;
        self.skip(":").and_then(|()| self.number(sym!("sec"), 2, 2))
    }

    fn sign(&mut self) -> Option<()> {
        self.skip("+").or_else(|| self.skip("-"))
    }

    fn is_done(&self) -> bool {
        self.rest().is_empty()
    }

    /// `2020-03-04`, `2020-03-04T05:06:07`, `2020-03-04T05:06:07.89Z` or `2020-03-04T05:06:07+02:00`.
    fn in_digits(&mut self) -> Option<()> {
        self.number(sym!("year"), 4, 4)?;
        self.skip("-").and_then(|()| self.number(sym!("mon"), 2, 2))?;
        self.skip("-").and_then(|()| self.number(sym!("mday"), 2, 2))?;
        if self.is_done() {
            return Some(());
        }
        self.skip("T").and_then(|()| self.clock())?;
        if self.skip(".").is_some() {
            let start = self.position;
            self.run(u8::is_ascii_digit).first()?;
            self.keep_text(sym!("sec_fraction"), start);
        }
        let start = self.position;
        if !self.is_done() {
            let offset =
                |this: &mut Reader| this.sign().and(this.digits(2, 2)).and(this.skip(":")).and(this.digits(2, 2));
            self.skip("Z").or_else(|| offset(self).map(drop))?;
            self.keep_text(sym!("zone"), start);
        }
        Some(())
    }

    /// `March 4, 2020` or `4 Mar 2020`, perhaps after `Wed, ` and before ` 05:06:07`, and then ` GMT` or ` +0200`.
    fn in_words(&mut self) -> Option<()> {
        let gap = |this: &mut Reader| this.skip(", ").or_else(|| this.skip(" "));
        if self.name(sym!("wday"), &DAYS, 0).is_some() {
            gap(self)?;
        }
        if self.name(sym!("mon"), &MONTHS, 1).is_some() {
            self.skip(" ").and_then(|()| self.number(sym!("mday"), 1, 2)).and_then(|()| gap(self))?;
        } else {
            self.number(sym!("mday"), 1, 2).and_then(|()| self.skip(" "))?;
            self.name(sym!("mon"), &MONTHS, 1).and_then(|()| self.skip(" "))?;
        }
        self.number(sym!("year"), 4, 4)?;
        if !self.is_done() {
            self.skip(" ").and_then(|()| self.clock())?;
        }
        if self.skip(" ").is_some() {
            let start = self.position;
            self.skip("GMT").or_else(|| self.skip("UTC")).or_else(|| self.sign().and(self.digits(4, 4)).map(drop))?;
            self.keep_text(sym!("zone"), start);
        }
        Some(())
    }
}

/// The parts, or `nil`. `:sec_fraction` is the digits after the point, and there is no `:offset`.
#[primitive("Primitive.common_date")]
fn common_date(text: Exact<Str>, takes_words: bool) -> Option<Hash> {
    let mut reader = Reader { text: text.0, position: 0, parts: Hash::with_capacity(8) };
    if reader.rest().get(4) == Some(&b'-') { reader.in_digits() } else { takes_words.then(|| reader.in_words())? }?;
    reader.is_done().then_some(reader.parts)
}
