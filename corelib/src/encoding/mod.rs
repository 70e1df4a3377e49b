//! Encodings, and strings seen as characters.
//!
//! - [`Charset`] adds to an [`Encoding`] its names, its Ruby object and its [`Scheme`], which works on raw bytes.
//! - [`Text`] adds to a [`Str`](truby_runtime::Str) its code range, character offsets and encoding-aware appending.
//! - [`compatible`] gives the encoding that two strings would have together.

mod codec;
mod compatibility;
mod memo;
mod object;
mod scheme;
mod table;
mod text;
mod transcoder;

pub use codec::Codec;
pub use compatibility::{compatibility_error, compatible, incompatible, try_compatible};
pub use memo::Memo;
pub use object::{Named, from_object};
pub use scheme::{CharBytes, Order, Scheme, Start};
pub use text::{Text, from_ascii, from_code_point, invalid};
pub use truby_runtime::value::string::CodeRange;

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use table::TABLE;
use truby_runtime::{Encoding, Result, Value, builtin, raise};

const fn at(position: usize) -> Encoding {
    Encoding(position as u8 + if TABLE[position].1.is_ascii_compatible() { 0 } else { Encoding::FIRST_WIDE })
}

#[inline(always)]
fn position(encoding: Encoding) -> usize {
    usize::from(encoding.0 % Encoding::FIRST_WIDE)
}

pub fn all() -> impl Iterator<Item = Encoding> {
    (0..TABLE.len()).map(at)
}

/// The encoding with this name or alias, in any case. `"internal"` finds nothing while that is not set.
pub fn find(name: &[u8]) -> Option<Encoding> {
    let is = |known: &&str| known.as_bytes().eq_ignore_ascii_case(name);
    all().find(|encoding| encoding.names().iter().any(is)).or_else(|| match &name.to_ascii_lowercase()[..] {
        b"external" | b"filesystem" => Some(default_external()),
        b"locale" => Some(locale()),
        b"internal" => default_internal(),
        _ => None,
    })
}

pub trait Charset: Copy {
    fn names(self) -> &'static [&'static str];
    fn scheme(self) -> Scheme;
    /// The instance of `Encoding`.
    fn object(self) -> Value;
    /// The name as messages have it.
    fn shown_name(self) -> &'static str;
    /// The bytes of a character, or a `RangeError`.
    fn code_point_bytes(self, code: i64) -> Result<CharBytes>;

    fn name(self) -> &'static str {
        self.names()[0]
    }

    fn is_dummy(self) -> bool {
        self.scheme() == Scheme::Dummy
    }
}

impl Charset for Encoding {
    fn names(self) -> &'static [&'static str] {
        TABLE[position(self)].0
    }

    #[inline(always)]
    fn scheme(self) -> Scheme {
        TABLE[position(self)].1
    }

    #[inline]
    fn object(self) -> Value {
        object::objects()[position(self)]
    }

    fn shown_name(self) -> &'static str {
        if self == Encoding::BINARY { "BINARY (ASCII-8BIT)" } else { self.name() }
    }

    fn code_point_bytes(self, code: i64) -> Result<CharBytes> {
        let scheme = self.scheme();
        let fitting = u32::try_from(code).ok().filter(|&code| code < 0x100 || !scheme.is_single_byte());
        fitting.and_then(|code| scheme.encode(code)).ok_or_else(|| {
            let is_too_long = match scheme {
                Scheme::ShiftJis => code > 0xffff,
                Scheme::EucJp => code > 0xff_ffff,
                Scheme::Utf8 => code > u32::from(char::MAX).into(),
                _ => scheme.is_single_byte(),
            };
            let message = match fitting {
                Some(_) if !is_too_long => format!("invalid codepoint 0x{code:X} in {}", self.name()),
                _ => format!("{code} out of char range"),
            };
            raise(builtin::RANGE_ERROR, message)
        })
    }
}

const UNSET: u8 = u8::MAX;
static EXTERNAL: AtomicU8 = AtomicU8::new(UNSET);
static INTERNAL: AtomicU8 = AtomicU8::new(UNSET);

fn read(setting: &AtomicU8) -> Option<Encoding> {
    Some(Encoding(setting.load(Relaxed))).filter(|encoding| encoding.0 != UNSET)
}

/// The encoding that the environment's locale names.
pub fn locale() -> Encoding {
    static LOCALE: std::sync::LazyLock<Encoding> = std::sync::LazyLock::new(|| {
        let mut settings = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
        let locale = settings.find(|setting| !setting.is_empty()).unwrap_or_default();
        let plain = |name: &str| name.to_ascii_lowercase().replace(['-', '_'], "");
        let codeset = locale.split(['.', '@']).nth(1).map(plain);
        let named = |codeset| all().find(|encoding| encoding.names().iter().any(|name| plain(name) == codeset));
        codeset.and_then(named).unwrap_or(Encoding::US_ASCII)
    });
    *LOCALE
}

#[inline]
pub fn default_external() -> Encoding {
    read(&EXTERNAL).unwrap_or_else(locale)
}

#[inline]
pub fn default_internal() -> Option<Encoding> {
    read(&INTERNAL)
}

pub fn set_default_external(encoding: Encoding) {
    EXTERNAL.store(encoding.0, Relaxed);
}

pub fn set_default_internal(encoding: Option<Encoding>) {
    INTERNAL.store(encoding.map_or(UNSET, |encoding| encoding.0), Relaxed);
}

/// The encoding of what `inspect` gives.
pub fn for_inspect() -> Encoding {
    Some(default_internal().unwrap_or_else(default_external))
        .filter(|encoding| encoding.is_ascii_compatible())
        .unwrap_or(Encoding::US_ASCII)
}
