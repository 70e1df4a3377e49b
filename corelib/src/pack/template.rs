//! Templates, each parsed once into a list of directives.

use pest::Parser;
use pest::iterators::Pair;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;
use truby_runtime::error::argument_error;
use truby_runtime::{Result, Str, Unwind, builtin, raise, vm};

#[derive(pest_derive::Parser)]
#[grammar = "pack/template.pest"]
struct Grammar;

const MOST_CACHED: usize = 512;
const TAKE_MODIFIERS: &str = "sSiIlLqQjJ";
const NATIVE_IS_BIG: bool = cfg!(target_endian = "big");

/// A number of `size` bytes.
#[derive(Clone, Copy)]
pub struct Width {
    pub size: usize,
    pub is_big_endian: bool,
}

impl Width {
    pub const POINTER: Width = Width { size: size_of::<usize>(), is_big_endian: NATIVE_IS_BIG };

    #[inline]
    pub fn write(self, bits: u64, out: &mut Vec<u8>) {
        let bits = if self.is_big_endian { bits.swap_bytes() >> (64 - 8 * self.size) } else { bits };
        out.extend_from_slice(&bits.to_le_bytes()[..self.size]);
    }

    #[inline]
    pub fn read(self, bytes: &[u8]) -> u64 {
        let next = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, next) } else { bytes.iter().rfold(0, next) }
    }
}

#[derive(Clone, Copy)]
pub enum Action {
    Integer {
        width: Width,
        is_signed: bool,
    },
    Float(Width),
    /// `a`, `A` and `Z`.
    Text {
        padding: u8,
        is_terminated: bool,
    },
    /// Binary or hexadecimal digits.
    Digits {
        bits: usize,
        high_first: bool,
    },
    Utf8,
    Ber,
    Base64,
    Uuencoded,
    QuotedPrintable,
    /// `p` and `P`.
    Pointer {
        is_terminated: bool,
    },
    Forward,
    Back,
    Absolute,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Absent,
    All,
    Of(usize),
}

impl Count {
    /// The number, which is `all` for `*` and 1 when there is none.
    pub fn or(self, all: usize) -> usize {
        match self {
            Count::Absent => 1,
            Count::All => all,
            Count::Of(count) => count,
        }
    }
}

pub type Template = Rc<[(Action, Count)]>;

#[derive(Default)]
struct Cache(RefCell<FxHashMap<Box<[u8]>, Template>>);

/// `user` is `pack` or `unpack`, for messages.
pub fn parse(source: Str, user: &str) -> Result<Template> {
    let cache = &mut *vm().state::<Cache>().0.borrow_mut();
    if let Some(known) = cache.get(source.bytes()) {
        return Ok(known.clone());
    }
    let text: String = source.bytes().iter().copied().map(char::from).collect();
    let pairs = Grammar::parse(Rule::template, &text).map_err(|error| argument_error(error.to_string()))?;
    let directives = pairs.filter(|pair| pair.as_rule() == Rule::directive);
    let template: Template = directives.map(|pair| directive(pair, source, user)).collect::<Result<_>>()?;
    if cache.len() == MOST_CACHED {
        cache.clear();
    }
    cache.insert(source.bytes().into(), template.clone());
    Ok(template)
}

fn directive(pair: Pair<Rule>, source: Str, user: &str) -> Result<(Action, Count)> {
    let letter = pair.as_str().chars().next().unwrap_or_default();
    let (mut is_native, mut is_big_endian, mut count) = (false, None, Count::Absent);
    for part in pair.into_inner() {
        match (part.as_rule(), part.as_str()) {
            (Rule::all, _) => count = Count::All,
            (Rule::count, digits) => {
                let number = digits.parse::<i64>().map_err(|_| raise(builtin::RANGE_ERROR, "pack length too big"))?;
                count = Count::Of(number as usize);
            }
            (_, modifier) if !TAKE_MODIFIERS.contains(letter) => {
                return Err(argument_error(format!("'{modifier}' allowed only after types {TAKE_MODIFIERS}")));
            }
            (_, "_" | "!") => is_native = true,
            _ if is_big_endian.is_some() => return Err(raise(builtin::RANGE_ERROR, "Can't use both '<' and '>'")),
            (_, modifier) => is_big_endian = Some(modifier == ">"),
        }
    }
    let action = action(letter, is_native, is_big_endian.unwrap_or(NATIVE_IS_BIG));
    Ok((action.ok_or_else(|| unknown(letter, source, user))?, count))
}

fn action(letter: char, is_native: bool, is_big_endian: bool) -> Option<Action> {
    let (is_lower, width) = (letter.is_ascii_lowercase(), |size, is_big_endian| Width { size, is_big_endian });
    let integer = |size| Action::Integer { width: width(size, is_big_endian), is_signed: is_lower };
    let portable = |is_big| Action::Integer { width: width(if is_lower { 2 } else { 4 }, is_big), is_signed: false };
    let float = |is_big| Action::Float(width(if is_lower { 4 } else { 8 }, is_big));
    Some(match letter {
        'c' | 'C' => integer(1),
        's' | 'S' => integer(2),
        'l' | 'L' if is_native => integer(size_of::<std::ffi::c_long>()),
        'i' | 'I' | 'l' | 'L' => integer(4),
        'q' | 'Q' => integer(8),
        'j' | 'J' => integer(size_of::<usize>()),
        'n' | 'N' => portable(true),
        'v' | 'V' => portable(false),
        'f' | 'F' => Action::Float(width(4, NATIVE_IS_BIG)),
        'd' | 'D' => Action::Float(width(8, NATIVE_IS_BIG)),
        'e' | 'E' => float(false),
        'g' | 'G' => float(true),
        'a' | 'A' | 'Z' => Action::Text { padding: if letter == 'A' { b' ' } else { 0 }, is_terminated: letter == 'Z' },
        'b' | 'B' => Action::Digits { bits: 1, high_first: !is_lower },
        'h' | 'H' => Action::Digits { bits: 4, high_first: !is_lower },
        'p' | 'P' => Action::Pointer { is_terminated: is_lower },
        'U' => Action::Utf8,
        'w' => Action::Ber,
        'm' => Action::Base64,
        'u' => Action::Uuencoded,
        'M' => Action::QuotedPrintable,
        'x' => Action::Forward,
        'X' => Action::Back,
        '@' => Action::Absolute,
        _ => return None,
    })
}

fn unknown(letter: char, source: Str, user: &str) -> Unwind {
    if letter == '%' {
        return argument_error("% is not supported");
    }
    let show = |byte: u8| if matches!(byte, b' '..=b'~') { char::from(byte).into() } else { format!("\\x{byte:02X}") };
    let quote = |&byte: &u8| match b"\0\t\n\r".iter().position(|&control| control == byte) {
        Some(place) => ["\\0", "\\t", "\\n", "\\r"][place].into(),
        None => show(byte),
    };
    let source: String = source.bytes().iter().map(quote).collect();
    argument_error(format!("unknown {user} directive '{}' in '{source}'", show(letter as u8)))
}
