//! `String#unpack` and `String#unpack1`.

use super::template::{self, Action, Count, Width};
use super::transfer;
use crate::output;
use truby_runtime::error::argument_error;
use truby_runtime::{Array, BigInt, Block, Cx, Encoding, Keywords, Result, Str, Value, primitive, sym};

struct Reader<'a> {
    source: Str,
    rest: &'a [u8],
    items: Array,
    /// Whether numbers that the String is too short for come out as `nil`.
    pads: bool,
    /// No more items than this are wanted.
    limit: usize,
}

fn read(cx: Cx, source: Str, template: Str, keywords: Keywords, pads: bool, limit: usize) -> Result<Array> {
    let [offset] = keywords.only([sym!("offset")])?;
    let offset = usize::try_from(offset.map_or(Ok(0), |offset| cx.convert::<i64>(offset))?);
    let offset = offset.map_err(|_| argument_error("offset can't be negative"))?;
    let rest = source.bytes().get(offset..).ok_or_else(|| argument_error("offset outside of string"))?;
    let mut reader = Reader { source, rest, items: Array::empty(), pads, limit };
    for &(action, count) in template::parse(template, "unpack")?.iter() {
        if reader.items.len() < limit {
            reader.items.reserve(1)?;
            reader.read(action, count)?;
        }
    }
    Ok(reader.items)
}

#[primitive("String#unpack")]
fn unpack(cx: Cx, this: Str, template: Str, keywords: Keywords, block: Block) -> Result<Option<Array>> {
    let items = read(cx, this, template, keywords, block.0.is_none(), usize::MAX)?;
    let Some(block) = block.0 else { return Ok(Some(items)) };
    items.iter().try_for_each(|item| cx.yield_to(block, &[item]).map(drop)).map(|()| None)
}

#[primitive("String#unpack1")]
fn unpack_first(cx: Cx, this: Str, template: Str, keywords: Keywords) -> Result<Option<Value>> {
    read(cx, this, template, keywords, false, 1).map(|items| items.get(0))
}

impl<'a> Reader<'a> {
    /// Up to `count` bytes.
    fn take(&mut self, count: usize) -> &'a [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(count.min(self.rest.len()));
        taken
    }

    fn push_bytes(&self, bytes: &[u8]) {
        self.items.push(Str::new(bytes, Encoding::BINARY));
    }

    fn go_to(&mut self, position: Option<usize>, letter: char) -> Result<()> {
        let rest = position.and_then(|position| self.source.bytes().get(position..));
        self.rest = rest.ok_or_else(|| argument_error(format!("{letter} outside of string")))?;
        Ok(())
    }

    /// Reads items of varying size for as long as there are bytes.
    fn repeat(&mut self, count: Count, item: impl Fn(&mut Self) -> Result<Option<Value>>) -> Result<()> {
        let mut left = count.or(usize::MAX).min(self.limit);
        while left > 0 && !self.rest.is_empty() {
            item(self)?.into_iter().for_each(|item| self.items.push(item));
            left -= 1;
        }
        Ok(())
    }

    fn numbers(&mut self, width: Width, count: Count, number: impl Fn(u64) -> Value) -> Result<()> {
        let available = self.rest.len() / width.size;
        let wanted = count.or(available).min(self.limit);
        let (length, present) = (self.items.len().saturating_add(wanted), wanted.min(available));
        self.items.reserve(present)?;
        for bytes in self.take(present * width.size).chunks_exact(width.size) {
            self.items.push(number(width.read(bytes)));
        }
        if self.pads { self.items.resize(length, Value::NIL) } else { Ok(()) }
    }

    fn read(&mut self, action: Action, count: Count) -> Result<()> {
        let (left, position) = (self.rest.len(), self.source.len() - self.rest.len());
        match action {
            Action::Integer { width, is_signed: false } => self.numbers(width, count, Value::from)?,
            Action::Integer { width, .. } => {
                let unused = 64 - 8 * width.size;
                self.numbers(width, count, |bits| Value::from((bits << unused) as i64 >> unused))?;
            }
            Action::Float(width @ Width { size: 4, .. }) => {
                self.numbers(width, count, |bits| f64::from(f32::from_bits(bits as u32)).into())?;
            }
            Action::Float(width) => self.numbers(width, count, |bits| f64::from_bits(bits).into())?,
            Action::Text { padding, is_terminated } => self.text(padding, is_terminated, count),
            Action::Digits { bits, high_first } => self.digits(bits, high_first, count)?,
            Action::Utf8 => self.repeat(count, |reader| reader.utf8().map(Some))?,
            Action::Ber => self.repeat(count, |reader| Ok(reader.ber()))?,
            Action::Pointer { is_terminated: true } => self.repeat(count, |reader| reader.pointee(None))?,
            Action::Pointer { .. } => self.repeat(Count::Absent, |reader| reader.pointee(Some(count.or(left))))?,
            Action::Base64 => {
                let text = self.take(left);
                let bytes = match count {
                    Count::Of(0) => transfer::decode_strict_base64(text),
                    _ => Some(transfer::decode_base64(text)),
                };
                self.push_bytes(&bytes.ok_or_else(|| argument_error("invalid base64"))?);
            }
            Action::Uuencoded => {
                let bytes = transfer::uudecode(&mut self.rest);
                self.push_bytes(&bytes);
            }
            Action::QuotedPrintable => {
                let bytes = transfer::decode_quoted_printable(self.take(left));
                self.items.push(Str::new(&bytes, if bytes.is_ascii() { Encoding::US_ASCII } else { Encoding::BINARY }));
            }
            Action::Forward => self.go_to(position.checked_add(count.or(left)), 'x')?,
            Action::Back => self.go_to(position.checked_sub(count.or(left)), 'X')?,
            Action::Absolute => self.go_to(Some(if count == Count::Absent { 0 } else { count.or(left) }), '@')?,
        }
        Ok(())
    }

    fn text(&mut self, padding: u8, is_terminated: bool, count: Count) {
        let field = &self.rest[..count.or(usize::MAX).min(self.rest.len())];
        let length = if is_terminated {
            field.iter().position(|&byte| byte == 0).unwrap_or(field.len())
        } else {
            field.iter().rposition(|&byte| padding == 0 || byte != padding && byte != 0).map_or(0, |last| last + 1)
        };
        self.take(if is_terminated && count == Count::All { length + 1 } else { field.len() });
        self.push_bytes(&field[..length]);
    }

    fn digits(&mut self, bits: usize, high_first: bool, count: Count) -> Result<()> {
        let per_byte = 8 / bits;
        let length = count.or(usize::MAX).min(self.rest.len() * per_byte);
        let bytes = self.take(length.div_ceil(per_byte));
        let mut digits = Vec::new();
        output::reserve(&mut digits, bytes.len() * per_byte)?;
        digits.resize(bytes.len() * per_byte, 0);
        for place in 0..per_byte {
            let shift = bits * if high_first { per_byte - 1 - place } else { place };
            for (group, byte) in digits.chunks_exact_mut(per_byte).zip(bytes) {
                group[place] = b"0123456789abcdef"[usize::from(byte >> shift) & ((1 << bits) - 1) & 15];
            }
        }
        output::finish(&digits[..length], Encoding::US_ASCII).map(|digits| self.items.push(digits))
    }

    fn utf8(&mut self) -> Result {
        const MALFORMED: &str = "malformed UTF-8 character";
        const SMALLEST: [u32; 7] = [0, 0, 0x80, 0x800, 0x1_0000, 0x20_0000, 0x400_0000];
        let size = match self.rest[0].leading_ones() as usize {
            0 => return Ok(self.take(1)[0].into()),
            size @ 2..=6 => size,
            _ => return Err(argument_error(MALFORMED)),
        };
        let bytes = self.take(size);
        if bytes.len() < size {
            return Err(argument_error(format!("{MALFORMED} (expected {size} bytes, given {} bytes)", bytes.len())));
        }
        let next = |point: u32, &byte: &u8| (byte & 0xc0 == 0x80).then_some(point << 6 | u32::from(byte & 0x3f));
        match bytes[1..].iter().try_fold(u32::from(bytes[0] & 0x7f >> size), next) {
            Some(point) if point >= SMALLEST[size] => Ok(point.into()),
            Some(_) => Err(argument_error("redundant UTF-8 sequence")),
            None => Err(argument_error(MALFORMED)),
        }
    }

    /// `None` if the String ends before the number does.
    fn ber(&mut self) -> Option<Value> {
        let last = self.rest.iter().position(|&byte| byte < 0x80);
        let bytes = self.take(last.map_or(usize::MAX, |last| last + 1));
        let groups: Vec<dashu_int::UBig> = bytes.iter().rev().map(|byte| (byte & 0x7f).into()).collect();
        last.map(|_| BigInt::from(dashu_int::UBig::from_chunks(groups.iter(), 7)).into())
    }

    /// Follows an address only to a String that `pack` put there. It has `size` bytes, or else ends at a null byte.
    fn pointee(&mut self, size: Option<usize>) -> Result<Option<Value>> {
        let bytes = self.take(Width::POINTER.size);
        let address = Width::POINTER.read(bytes);
        if bytes.len() < Width::POINTER.size || address == 0 {
            return Ok((bytes.len() == Width::POINTER.size).then_some(Value::NIL));
        }
        let pointees = self.source.field(sym!("%pointees")).and_then(Value::cast::<Array>);
        let pointees = pointees.ok_or_else(|| argument_error("no associated pointer"))?;
        let found =
            pointees.iter().filter_map(Value::cast::<Str>).find(|string| string.bytes().as_ptr() as u64 == address);
        let string = found.ok_or_else(|| argument_error("non associated pointer"))?;
        let length = size.or_else(|| string.bytes().iter().position(|&byte| byte == 0)).unwrap_or(usize::MAX);
        Ok(Some(
            if length < string.len() { Str::new(&string.bytes()[..length], Encoding::BINARY) } else { string }.into(),
        ))
    }
}
