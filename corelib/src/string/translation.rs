//! Counting, deleting, squeezing and translating the characters that selectors take.

use super::parts::code_points;
use super::selector::{Selection, Selector};
use super::update;
use crate::encoding::{Charset, CodeRange, Text, compatible};
use truby_runtime::{Cx, Encoding, Result, Str, Value, primitive};

#[primitive("String#count")]
fn count(cx: Cx, this: Str, selectors: &[Value]) -> Result<usize> {
    if let [only] = selectors
        && let Some(&[byte @ 0..0x80]) = only.cast::<Str>().filter(|only| only.is_ascii()).map(Str::bytes)
        && (this.is_ascii() || this.encoding() == Encoding::UTF_8 && this.is_valid())
    {
        return Ok(bytecount::count(this.bytes(), byte));
    }
    let selection = Selection::of(cx, this, selectors)?;
    this.check_valid()?;
    if this.is_single_byte() {
        return Ok(this.bytes().iter().filter(|&&byte| selection.contains(byte.into())).count());
    }
    code_points(this).map(|code| Ok(usize::from(selection.contains(code?)))).sum()
}

/// A new String of what `change` makes of each character.
#[inline]
fn rewrite(string: Str, encoding: Encoding, mut change: impl FnMut(u32) -> Option<u32>) -> Result<Str> {
    let mut bytes = Vec::with_capacity(string.len());
    let scheme = encoding.scheme();
    let one_byte = if scheme.is_single_byte() {
        0x100
    } else if encoding.is_ascii_compatible() {
        0x80
    } else {
        0
    };
    let mut put = |code| {
        match change(code) {
            Some(code) if code < one_byte => bytes.push(code as u8),
            Some(code) if scheme.is_unicode() && scheme.put(code, &mut bytes).is_some() => {}
            Some(code) => bytes.extend_from_slice(&encoding.code_point_bytes(code.into())?),
            None => {}
        }
        Ok(())
    };
    if string.is_single_byte() {
        string.bytes().iter().try_for_each(|&byte| put(byte.into()))?;
    } else {
        code_points(string).try_for_each(|code| put(code?))?;
    }
    Ok(Str::new(&bytes, encoding))
}

/// A new String of the characters that `keeps` accepts.
#[inline]
fn filter(string: Str, mut keeps: impl FnMut(u32) -> bool) -> Result<Str> {
    if !string.is_single_byte() {
        return rewrite(string, string.encoding(), |code| keeps(code).then_some(code));
    }
    // Every byte is stored, so that the loop has no branch to mispredict.
    let result = Str::new(string.bytes(), string.encoding());
    let length = result.modify(|bytes| {
        string.bytes().iter().fold(0, |length, &byte| {
            bytes[length] = byte;
            length + usize::from(keeps(byte.into()))
        })
    })?;
    result.narrow(0..length);
    Ok(result)
}

#[primitive("String#delete")]
fn delete(cx: Cx, this: Str, selectors: &[Value]) -> Result<Str> {
    let selection = Selection::of(cx, this, selectors)?;
    this.check_valid()?;
    filter(this, |code| !selection.contains(code))
}

#[primitive("String#delete!")]
fn delete_in_place(cx: Cx, this: Str, selectors: &[Value]) -> Result<Option<Str>> {
    update(this, || delete(cx, this, selectors))
}

/// Copies whole blocks in which no byte repeats the one before.
fn squeeze_bytes(string: Str, selection: &Selection) -> Result<Str> {
    const BLOCK: usize = 8;
    let (source, result) = (string.bytes(), Str::new(string.bytes(), string.encoding()));
    let block_at = |index: usize| source.get(index..)?.first_chunk::<BLOCK>();
    let length = result.modify(|bytes| {
        let (mut index, mut length) = (1, source.len().min(1));
        while index < source.len() {
            if let Some((block, before)) = block_at(index).zip(block_at(index - 1))
                && !block.iter().zip(before).fold(false, |repeats, (a, b)| repeats | (a == b))
            {
                bytes[length..length + BLOCK].copy_from_slice(block);
                length += BLOCK;
            } else {
                for pair in source[index - 1..].windows(2).take(BLOCK) {
                    bytes[length] = pair[1];
                    length += usize::from((pair[0] != pair[1]) | !selection.contains(pair[1].into()));
                }
            }
            index += BLOCK;
        }
        length
    })?;
    result.narrow(0..length);
    Ok(result)
}

#[primitive("String#squeeze")]
fn squeeze(cx: Cx, this: Str, selectors: &[Value]) -> Result<Str> {
    let selection = if selectors.is_empty() { Selection::everything() } else { Selection::of(cx, this, selectors)? };
    if this.is_single_byte() {
        return squeeze_bytes(this, &selection);
    }
    let mut previous = u32::MAX;
    filter(this, |code| std::mem::replace(&mut previous, code) != code || !selection.contains(code))
}

#[primitive("String#squeeze!")]
fn squeeze_in_place(cx: Cx, this: Str, selectors: &[Value]) -> Result<Option<Str>> {
    update(this, || squeeze(cx, this, selectors))
}

/// What `tr` replaces each character with.
struct Translation {
    from: Selector,
    to: Selector,
    low: [Option<u32>; 256],
}

impl Translation {
    fn new(from: Str, to: Str) -> Result<Translation> {
        let (from, to) = (Selector::parse(from, true)?, Selector::parse(to, false)?);
        let mut low = [to.at(usize::MAX).filter(|_| from.is_negated); 256];
        for (position, code) in from.low_entries() {
            low[usize::from(code)] = to.at(position).filter(|_| !from.is_negated);
        }
        Ok(Translation { from, to, low })
    }

    /// `None` for a character that is left alone.
    #[inline]
    fn of(&self, code: u32) -> Option<u32> {
        self.low.get(code as usize).copied().unwrap_or_else(|| match self.from.position(code) {
            None if self.from.is_negated => self.to.at(usize::MAX),
            Some(position) if !self.from.is_negated => self.to.at(position),
            _ => None,
        })
    }
}

fn translate(cx: Cx, this: Str, from: Str, to: Str, squeezes: bool) -> Result<Str> {
    if to.is_empty() {
        return delete(cx, this, &[from.into()]);
    }
    let encoding = match (compatible(this, from)?, compatible(this, to)?) {
        (first, second) if first == second => first,
        _ => compatible(from, to)?,
    };
    if let (&[old @ ..0x80], &[new @ ..0x80]) = (from.bytes(), to.bytes())
        && !squeezes
        && (this.is_ascii() || this.encoding() == Encoding::UTF_8 && this.is_valid())
    {
        let result = Str::new(this.bytes(), this.encoding());
        result.modify(|bytes| bytes.iter_mut().for_each(|byte| *byte = if *byte == old { new } else { *byte }))?;
        result.set_code_range(this.code_range());
        return Ok(result);
    }
    let (translation, mut previous) = (Translation::new(from, to)?, None);
    if !squeezes && this.is_ascii() && to.is_ascii() {
        let result = Str::new(this.bytes(), this.encoding());
        let change = |byte: &mut u8| *byte = translation.low[usize::from(*byte)].map_or(*byte, |code| code as u8);
        result.modify(|bytes| bytes.iter_mut().for_each(change))?;
        result.set_code_range(CodeRange::Ascii);
        return Ok(result);
    }
    let result = rewrite(this, encoding, |code| {
        let translated = translation.of(code);
        let repeats = std::mem::replace(&mut previous, translated) == translated && translated.is_some();
        (!(squeezes && repeats)).then_some(translated.unwrap_or(code))
    })?;
    if result.is_ascii() && this.encoding().is_ascii_compatible() {
        result.set_encoding(this.encoding());
    }
    Ok(result)
}

#[primitive("String#tr")]
fn tr(cx: Cx, this: Str, from: Str, to: Str) -> Result<Str> {
    translate(cx, this, from, to, false)
}

#[primitive("String#tr!")]
fn tr_in_place(cx: Cx, this: Str, from: Str, to: Str) -> Result<Option<Str>> {
    update(this, || tr(cx, this, from, to))
}

#[primitive("String#tr_s")]
fn tr_s(cx: Cx, this: Str, from: Str, to: Str) -> Result<Str> {
    translate(cx, this, from, to, true)
}

#[primitive("String#tr_s!")]
fn tr_s_in_place(cx: Cx, this: Str, from: Str, to: Str) -> Result<Option<Str>> {
    update(this, || tr_s(cx, this, from, to))
}
