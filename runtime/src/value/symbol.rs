//! Interned names.
//!
//! An internal name, shown as `%name`, is interned under an encoding that no String has. So no symbol that a program
//! makes from text equals one, and `:"%name"` is as ordinary as any other.

use super::{Handle, SYMBOL_TAG};
use crate::{Encoding, Value, vm};
use indexmap::IndexSet;
use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

pub(crate) type SymbolTable = IndexSet<(&'static [u8], Encoding), foldhash::fast::RandomState>;

const INTERNAL: Encoding = Encoding(u8::MAX);

/// The symbol for a string literal, looked up once for each place that it is written. `"%name"` is an internal name.
#[macro_export]
macro_rules! sym {
    ($name:expr) => {{
        static CACHE: ::std::sync::OnceLock<$crate::Symbol> = ::std::sync::OnceLock::new();
        *CACHE.get_or_init(|| $crate::Symbol::written($name))
    }};
}

#[derive(Hash)]
struct Probe<'a>(&'a [u8], Encoding);

impl indexmap::Equivalent<(&'static [u8], Encoding)> for Probe<'_> {
    fn equivalent(&self, key: &(&'static [u8], Encoding)) -> bool {
        self.0 == key.0 && self.1 == key.1
    }
}

fn is_word(bytes: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    bytes.first().is_some_and(|first| !first.is_ascii_digit()) && bytes.iter().all(is_letter)
}

impl Symbol {
    pub fn new(name: &str) -> Symbol {
        Symbol::from_bytes(name.as_bytes(), Encoding::UTF_8)
    }

    /// A name that is all ASCII is US-ASCII, if `encoding` is compatible with that.
    pub fn from_bytes(name: &[u8], encoding: Encoding) -> Symbol {
        let encoding = if encoding.is_ascii_compatible() && name.is_ascii() { Encoding::US_ASCII } else { encoding };
        Symbol::intern(name, encoding)
    }

    fn intern(name: &[u8], encoding: Encoding) -> Symbol {
        let mut table = vm().symbols.borrow_mut();
        let known = table.get_index_of(&Probe(name, encoding));
        Symbol(known.unwrap_or_else(|| table.insert_full((Box::leak(name.into()), encoding)).0) as u32)
    }

    /// The name that the core library spells `__name`.
    pub fn internal(name: &str) -> Symbol {
        Symbol::intern(&[b"%", name.as_bytes()].concat(), INTERNAL)
    }

    /// What [`sym!`] gives. `name` must not come from a program.
    pub fn written(name: &'static str) -> Symbol {
        name.strip_prefix('%').filter(|rest| !rest.is_empty()).map_or_else(|| Symbol::new(name), Symbol::internal)
    }

    /// The method name that `name` stands for in the core library: `__name` is internal, `__name__` is not.
    pub fn in_core(name: &str) -> Symbol {
        match name.strip_prefix("__") {
            Some(rest) if !rest.ends_with("__") => Symbol::internal(rest),
            _ => Symbol::new(name),
        }
    }

    pub fn is_internal(self) -> bool {
        vm().symbols.borrow()[self.0 as usize].1 == INTERNAL
    }

    /// Whether it could name a local variable or a constant.
    pub fn is_identifier(self) -> bool {
        is_word(self.bytes())
    }

    pub fn is_instance_variable(self) -> bool {
        self.bytes().strip_prefix(b"@").is_some_and(is_word)
    }

    pub fn is_class_variable(self) -> bool {
        self.bytes().strip_prefix(b"@@").is_some_and(is_word)
    }

    pub fn all() -> impl Iterator<Item = Symbol> {
        (0..vm().symbols.borrow().len() as u32).map(Symbol)
    }

    pub fn bytes(self) -> &'static [u8] {
        vm().symbols.borrow()[self.0 as usize].0
    }

    pub fn encoding(self) -> Encoding {
        if self.is_internal() { Encoding::US_ASCII } else { vm().symbols.borrow()[self.0 as usize].1 }
    }

    /// For messages: invalid bytes are replaced.
    pub fn to_text(self) -> Cow<'static, str> {
        String::from_utf8_lossy(self.bytes())
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        Value::immediate(u64::from(self.0) << 8 | SYMBOL_TAG)
    }
}

impl Handle for Symbol {
    #[inline(always)]
    fn from_value(value: Value) -> Option<Symbol> {
        (value.bits() & 0xff == SYMBOL_TAG).then_some(Symbol((value.bits() >> 8) as u32))
    }
}

impl From<Symbol> for Value {
    #[inline(always)]
    fn from(symbol: Symbol) -> Value {
        symbol.value()
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.to_text())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, ":{self}")
    }
}
