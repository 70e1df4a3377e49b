//! `Array#pack`.

use super::template::{self, Action, Count, Width};
use super::transfer;
use crate::output::reserve;
use truby_runtime::error::{argument_error, type_error};
use truby_runtime::{
    Array, BigInt, Cx, Encoding, Integer, Keywords, Result, Str, Value, builtin, primitive, raise, sym,
};

struct Writer {
    cx: Cx,
    items: Array,
    next: usize,
    out: Vec<u8>,
    /// The Strings whose addresses have been written.
    pointees: Array,
}

#[primitive("Array#pack")]
fn pack(cx: Cx, this: Array, template: Str, keywords: Keywords) -> Result<Str> {
    let [buffer] = keywords.only([sym!("buffer")])?;
    let result = match buffer.and_then(Value::non_nil) {
        Some(buffer) => {
            buffer.cast().ok_or_else(|| type_error(format!("buffer must be String, not {}", buffer.class())))?
        }
        None => Str::new(b"", Encoding::BINARY),
    };
    result.check_mutable()?;
    let template = template::parse(template, "pack")?;
    // Only a move needs what the buffer already holds, so appending to a long one takes no longer than to a short one.
    let moves = template.iter().any(|(action, _)| matches!(action, Action::Back | Action::Absolute));
    let out = if moves { result.bytes().to_vec() } else { Vec::new() };
    let mut writer = Writer { cx, items: this, next: 0, out, pointees: Array::empty() };
    template.iter().try_for_each(|&(action, count)| writer.write(action, count))?;
    result.check_mutable()?;
    result.splice(if moves { 0 } else { result.len() }..result.len(), &writer.out)?;
    let is_ascii = |action: &Action| matches!(action, Action::Base64 | Action::Uuencoded | Action::QuotedPrintable);
    match template.iter().map(|&(action, _)| action).find(|action| !is_ascii(action)) {
        None => result.set_encoding(Encoding::US_ASCII),
        Some(Action::Utf8) => result.set_encoding(Encoding::UTF_8),
        Some(_) => {}
    }
    if !writer.pointees.is_empty() {
        result.init_field(sym!("%pointees"), writer.pointees);
    }
    Ok(result)
}

impl Writer {
    fn item(&mut self) -> Result {
        self.next += 1;
        self.items.get(self.next - 1).ok_or_else(|| argument_error("too few arguments"))
    }

    fn converted<T: primitive::FromArgument>(&mut self) -> Result<T> {
        self.cx.convert(self.item()?)
    }

    fn repeat(&mut self, count: Count, write: impl Fn(&mut Writer) -> Result<()>) -> Result<()> {
        (0..count.or(self.items.len().saturating_sub(self.next))).try_for_each(|_| write(self))
    }

    fn pad(&mut self, count: usize, padding: u8) -> Result<()> {
        reserve(&mut self.out, count)?;
        self.out.resize(self.out.len() + count, padding);
        Ok(())
    }

    fn write(&mut self, action: Action, count: Count) -> Result<()> {
        match action {
            Action::Integer { width, .. } => self.repeat(count, |writer| writer.integer(width))?,
            Action::Float(width) => self.repeat(count, |writer| writer.float(width))?,
            Action::Utf8 => self.repeat(count, Writer::utf8)?,
            Action::Ber => self.repeat(count, Writer::ber)?,
            Action::Pointer { is_terminated: true } => self.repeat(count, |writer| writer.pointer(None))?,
            Action::Pointer { .. } => self.pointer(Some(count.or(1)))?,
            Action::Text { padding, is_terminated } => {
                let text = self.converted::<Option<Str>>()?.map_or(&[][..], Str::bytes);
                let length = count.or(text.len() + usize::from(is_terminated));
                reserve(&mut self.out, length)?;
                self.out.extend_from_slice(&text[..length.min(text.len())]);
                self.pad(length.saturating_sub(text.len()), padding)?;
            }
            Action::Digits { bits, high_first } => self.digits(bits, high_first, count)?,
            Action::Base64 => transfer::encode_base64(self.converted::<Str>()?.bytes(), count.or(1), &mut self.out),
            Action::Uuencoded => transfer::uuencode(self.converted::<Str>()?.bytes(), count.or(0), &mut self.out),
            Action::QuotedPrintable => {
                transfer::encode_quoted_printable(self.cx.to_s(self.item()?)?.bytes(), count.or(1), &mut self.out);
            }
            Action::Forward => self.pad(count.or(0), 0)?,
            Action::Back => {
                let length = self.out.len().checked_sub(count.or(0));
                self.out.truncate(length.ok_or_else(|| argument_error("X outside of string"))?);
            }
            Action::Absolute => {
                self.out.truncate(count.or(0));
                self.pad(count.or(0) - self.out.len(), 0)?;
            }
        }
        Ok(())
    }

    fn integer(&mut self, width: Width) -> Result<()> {
        let bits = match self.converted()? {
            Integer::Small(small) => small as u64,
            Integer::Big(big) => u64::try_from(&*big & BigInt::from(u64::MAX)).unwrap_or_default(),
        };
        width.write(bits, &mut self.out);
        Ok(())
    }

    fn float(&mut self, width: Width) -> Result<()> {
        let number: f64 = self.converted()?;
        let single = if number.is_nan() { f32::NAN } else { number as f32 };
        width.write(if width.size == 4 { single.to_bits().into() } else { number.to_bits() }, &mut self.out);
        Ok(())
    }

    /// The original UTF-8, which reaches 31 bits and has no gap for surrogates.
    fn utf8(&mut self) -> Result<()> {
        let point: i64 = self.cx.convert(self.converted::<Integer>()?.into())?;
        match point {
            0..0x80 => self.out.push(point as u8),
            0x80..=0x7fff_ffff => {
                let following = (point.ilog2() - 1) / 5;
                self.out.push(!(0x7f >> following) | (point >> (6 * following)) as u8);
                self.out.extend((0..following).rev().map(|place| 0x80 | (point >> (6 * place)) as u8 & 0x3f));
            }
            _ => return Err(raise(builtin::RANGE_ERROR, "pack(U): value out of range")),
        }
        Ok(())
    }

    fn ber(&mut self) -> Result<()> {
        let number = dashu_int::UBig::try_from(self.converted::<Integer>()?.to_big());
        let groups = number.map_err(|_| argument_error("can't compress negative numbers"))?.to_chunks(7);
        let mut bytes = groups.iter().map(|group| u8::try_from(group).unwrap_or_default());
        let last = bytes.next().unwrap_or(0);
        self.out.extend(bytes.rev().map(|byte| byte | 0x80).chain([last]));
        Ok(())
    }

    /// The address of a String that has at least `size` bytes, or else ends at a null byte.
    fn pointer(&mut self, size: Option<usize>) -> Result<()> {
        let string: Option<Str> = self.converted()?;
        match (string, size) {
            (Some(string), Some(size)) if string.len() < size => {
                return Err(argument_error(format!("too short buffer for P({} for {size})", string.len())));
            }
            (Some(string), None) if string.bytes().contains(&0) => {
                return Err(argument_error("string contains null byte"));
            }
            _ => string.into_iter().for_each(|string| self.pointees.push(string)),
        }
        Width::POINTER.write(string.map_or(0, |string| string.bytes().as_ptr() as u64), &mut self.out);
        Ok(())
    }

    fn digits(&mut self, bits: usize, high_first: bool, count: Count) -> Result<()> {
        let text = self.converted::<Option<Str>>()?.map_or(&[][..], Str::bytes);
        let wanted = count.or(text.len());
        let value =
            |digit: u8| if bits == 4 && digit.is_ascii_alphabetic() { digit + 9 } else { digit } & ((1 << bits) - 1);
        let shift = |place: usize| if high_first { 8 - bits * (place + 1) } else { bits * place };
        let byte =
            |digits: &[u8]| digits.iter().enumerate().map(|(place, &digit)| value(digit) << shift(place)).sum::<u8>();
        self.out.extend(text[..wanted.min(text.len())].chunks(8 / bits).map(byte));
        // Missing digits count two to a byte, binary ones too.
        let odd = if bits == 4 { text.len() % 2 } else { 0 };
        self.pad(wanted.saturating_sub(text.len() + odd).div_ceil(2), 0)
    }
}
