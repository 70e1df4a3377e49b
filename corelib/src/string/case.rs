//! Case mapping: Unicode's full rules for Unicode and the main alphabets of one byte, and ASCII's for the rest.

use super::{check_not_dummy, update};
use crate::encoding::{Charset, CodeRange, Codec, Memo, Scheme, Text};
use caseless::Caseless;
use std::iter::once;
use truby_runtime::error::{argument_error, wrong_type};
use truby_runtime::{Encoding, Result, Str, Symbol, Value, primitive};

#[derive(Clone, Copy, PartialEq)]
enum Mapping {
    Upper,
    Lower,
    Swap,
    /// Title case for the first character and lower case for the rest.
    Title,
    Fold,
}

#[derive(Clone, Copy, PartialEq)]
enum Rules {
    Unicode,
    Turkic,
    Ascii,
}

fn parse_options(mapping: Mapping, options: &[Value]) -> Result<(Mapping, Rules)> {
    let name = |option: &Value| {
        let not_a_symbol = || wrong_type(option.class(), "Symbol");
        option.cast::<Symbol>().map(Symbol::bytes).ok_or_else(not_a_symbol)
    };
    let problem = match options.iter().map(name).collect::<Result<Vec<_>>>()?[..] {
        [] | [b"lithuanian"] => return Ok((mapping, Rules::Unicode)),
        [b"turkic"] | [b"turkic", b"lithuanian"] | [b"lithuanian", b"turkic"] => return Ok((mapping, Rules::Turkic)),
        [b"ascii"] => return Ok((mapping, Rules::Ascii)),
        [b"fold"] if mapping == Mapping::Lower => return Ok((Mapping::Fold, Rules::Unicode)),
        [_, _, _, ..] => "too many options".into(),
        [b"turkic" | b"lithuanian", second] => format!("invalid second option: {}", String::from_utf8_lossy(second)),
        [_, _] => "no option after first option".into(),
        [b"fold"] => "option :fold only allowed for downcasing".into(),
        [unknown] => format!("invalid option: {}", String::from_utf8_lossy(unknown)),
    };
    Err(argument_error(problem))
}

impl Mapping {
    fn at(self, index: usize) -> Mapping {
        if self == Mapping::Title && index > 0 { Mapping::Lower } else { self }
    }

    #[inline]
    fn apply_to_ascii(self, bytes: &mut [u8]) {
        match self {
            Mapping::Upper => bytes.make_ascii_uppercase(),
            Mapping::Lower | Mapping::Fold => bytes.make_ascii_lowercase(),
            Mapping::Swap => bytes.iter_mut().for_each(|byte| *byte ^= u8::from(byte.is_ascii_alphabetic()) << 5),
            Mapping::Title => {
                bytes.make_ascii_lowercase();
                bytes.first_mut().into_iter().for_each(u8::make_ascii_uppercase);
            }
        }
    }

    fn apply(self, char: char, rules: Rules, out: &mut String) {
        match (self, char) {
            (Mapping::Swap, _) if char.is_uppercase() => Mapping::Lower.apply(char, rules, out),
            (Mapping::Swap, _) if char.is_lowercase() => Mapping::Upper.apply(char, rules, out),
            (Mapping::Swap, _) => swap_title_case(char, out),
            (Mapping::Upper | Mapping::Title, 'i') if rules == Rules::Turkic => out.push('İ'),
            (Mapping::Lower, 'I') if rules == Rules::Turkic => out.push('ı'),
            (Mapping::Lower, 'İ') if rules == Rules::Turkic => out.push('i'),
            // Georgian has capitals, but no word starts with one.
            (Mapping::Title, '\u{1c90}'..='\u{1cbf}') => out.extend(char.to_lowercase()),
            (Mapping::Upper, _) => out.extend(char.to_uppercase()),
            (Mapping::Lower, _) => out.extend(char.to_lowercase()),
            (Mapping::Fold, _) => out.extend(once(char).default_case_fold()),
            (Mapping::Title, _) => match unicode_case_mapping::to_titlecase(char) {
                [0, ..] => out.push(char),
                codes => out.extend(codes.into_iter().take_while(|&code| code != 0).filter_map(char::from_u32)),
            },
        }
    }
}

/// A title-case character, such as `ǅ`, stands for a capital and a small letter, each of which is swapped.
fn swap_title_case(char: char, out: &mut String) {
    match char {
        'ǅ' => out.push_str("dŽ"),
        'ǈ' => out.push_str("lJ"),
        'ǋ' => out.push_str("nJ"),
        'ǲ' => out.push_str("dZ"),
        _ => {
            let mut capitals = char.to_uppercase();
            out.extend(capitals.next().into_iter().flat_map(char::to_lowercase).chain(capitals));
        }
    }
}

/// Whether Ruby maps this encoding's letters beyond ASCII.
fn knows_case(encoding: Encoding) -> bool {
    let name = encoding.name();
    encoding.scheme().is_unicode()
        || name.starts_with("ISO-8859")
        || matches!(name.strip_prefix("Windows-125"), Some("0" | "1" | "2" | "3" | "4" | "7"))
}

fn map_text(text: &str, mapping: Mapping, rules: Rules) -> String {
    let (mut mapped, mut chars, mut singles) = (String::with_capacity(text.len()), text.chars(), Memo::default());
    chars.next().into_iter().for_each(|first| mapping.apply(first, rules, &mut mapped));
    let mapping = mapping.at(1);
    for char in chars {
        let single = singles.get(char.into(), || {
            let start = mapped.len();
            mapping.apply(char, rules, &mut mapped);
            let mut added = mapped.drain(start..);
            added.next().filter(|_| added.next().is_none())
        });
        match single {
            Some(single) => mapped.push(single),
            None => mapping.apply(char, rules, &mut mapped),
        }
    }
    mapped
}

fn map(string: Str, mapping: Mapping, rules: Rules) -> Result<Str> {
    check_not_dummy(string)?;
    let (encoding, scheme) = (string.encoding(), string.encoding().scheme());
    let is_ascii = string.scan() == CodeRange::Ascii;
    let has_only_ascii_letters = matches!(encoding, Encoding::BINARY | Encoding::US_ASCII);
    if has_only_ascii_letters
        || is_ascii && rules != Rules::Turkic
        || rules == Rules::Ascii && (scheme == Scheme::Utf8 || scheme.is_single_byte())
    {
        let result = Str::new(string.bytes(), encoding);
        result.modify(|bytes| mapping.apply_to_ascii(bytes))?;
        result.set_code_range(string.code_range());
        return Ok(result);
    }
    if !string.is_valid() {
        return Err(argument_error("input string invalid"));
    }
    if let (Encoding::UTF_8, Some(text)) = (encoding, string.as_str()) {
        return Ok(Str::new(map_text(text, mapping, rules).as_bytes(), encoding));
    }
    let codec = Codec::of(encoding).filter(|_| knows_case(encoding));
    let (mut bytes, mut mapped) = (Vec::with_capacity(string.len()), String::new());
    for (index, original) in scheme.chars(string.bytes()).enumerate() {
        let mapping = mapping.at(index);
        let char =
            codec.unwrap_or(Codec::Ascii).decode(original).filter(|char| rules != Rules::Ascii || char.is_ascii());
        mapped.clear();
        char.into_iter().for_each(|char| mapping.apply(char, rules, &mut mapped));
        if !scheme.is_unicode() {
            // The small form of `İ` has a combining dot, which only Unicode can write.
            mapped.retain(|char| char != '\u{307}');
        }
        let start = bytes.len();
        let encode = |char| codec.unwrap_or(Codec::Ascii).encode(char).map(|encoded| bytes.extend(encoded));
        if mapped.is_empty() || mapped.chars().try_for_each(encode).is_none() {
            bytes.splice(start.., original.iter().copied());
        }
    }
    Ok(Str::new(&bytes, encoding))
}

pub(super) fn folded(string: Str) -> Result<Str> {
    map(string, Mapping::Fold, Rules::Unicode)
}

macro_rules! mappings {
    ($($copying:ident $name:tt, $in_place:ident $bang:tt, $mapping:expr;)*) => {$(
        #[primitive($name)]
        fn $copying(this: Str, options: &[Value]) -> Result<Str> {
            let (mapping, rules) = if options.is_empty() { ($mapping, Rules::Unicode) } else { parse_options($mapping, options)? };
            map(this, mapping, rules)
        }

        #[primitive($bang)]
        fn $in_place(this: Str, options: &[Value]) -> Result<Option<Str>> {
            update(this, || $copying(this, options))
        }
    )*};
}

mappings! {
    upcase "String#upcase", upcase_in_place "String#upcase!", Mapping::Upper;
    downcase "String#downcase", downcase_in_place "String#downcase!", Mapping::Lower;
    swapcase "String#swapcase", swapcase_in_place "String#swapcase!", Mapping::Swap;
    capitalize "String#capitalize", capitalize_in_place "String#capitalize!", Mapping::Title;
}
