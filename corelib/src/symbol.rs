//! Symbol. What treats a symbol as its text is Ruby, over `Symbol#name`.

use crate::encoding::{self, Charset, CodeRange, Text};
use crate::string::inspect::{is_printable, quoted};
use truby_runtime::{Array, Encoding, Hash, Result, Str, Symbol, Value, builtin, gc, primitive, raise, vm};

#[primitive("String#to_sym", "String#intern")]
fn to_sym(this: Str) -> Result<Symbol> {
    if this.is_valid() {
        return Ok(Symbol::from_bytes(this.bytes(), this.encoding()));
    }
    let shown = quoted(this.bytes(), this.encoding()).to_text();
    Err(raise(builtin::ENCODING_ERROR, format!("invalid symbol in encoding {} :{shown}", this.encoding().name())))
}

#[primitive("Symbol#to_s", "Symbol#id2name", "Symbol#__text")]
fn to_s(this: Symbol) -> Str {
    let text = Str::new(this.bytes(), this.encoding());
    text.is_ascii();
    text
}

/// What `name` has answered, by symbol.
struct Names(Hash);

impl Default for Names {
    fn default() -> Names {
        Names(gc::keep(Hash::empty()))
    }
}

#[primitive("Symbol#name")]
fn name(this: Symbol) -> Value {
    let names = vm().state::<Names>().0;
    names.get_simple(this).unwrap_or_else(|| {
        let name = to_s(this).interned();
        names.insert_simple(this, name);
        name.into()
    })
}

#[primitive("Symbol#==", "Symbol#===")]
fn equal(this: Value, other: Value) -> bool {
    this == other
}

pub fn sort_key(symbol: Symbol) -> (&'static [u8], u8) {
    (symbol.bytes(), symbol.encoding().0)
}

#[primitive("Symbol#<=>")]
fn compare(this: Symbol, other: Value) -> Option<i32> {
    other.cast().map(|other| sort_key(this).cmp(&sort_key(other)) as i32)
}

#[primitive("Symbol#encoding")]
fn encoding_of(this: Symbol) -> Value {
    this.encoding().object()
}

#[primitive("Symbol.all_symbols")]
fn all_symbols() -> Array {
    Symbol::all().filter(|symbol| !symbol.is_internal()).collect()
}

fn is_identifier(name: &[u8], encoding: Encoding) -> bool {
    let is_part = |char: &[u8]| match char {
        [byte @ ..0x80] => byte.is_ascii_alphanumeric() || *byte == b'_',
        _ => encoding == encoding::for_inspect() && is_printable(char, encoding),
    };
    name.first().is_some_and(|first| !first.is_ascii_digit()) && encoding.scheme().chars(name).all(is_part)
}

fn is_operator(name: &[u8]) -> bool {
    const OPERATORS: &str = "+ - * / % ** +@ -@ ~ ! != !~ == === =~ < <= <=> << > >= >> & | ^ [] []= `";
    OPERATORS.split(' ').any(|operator| operator.as_bytes() == name)
}

/// Whether the symbol can be written with a colon and no quotes.
pub fn is_plain(symbol: Symbol) -> bool {
    let is_name = |name| is_identifier(name, symbol.encoding());
    symbol.encoding().is_ascii_compatible()
        && match symbol.bytes() {
            [b'$', special] if b"~*$?!@/\\;,.=:<>\"&`'+0".contains(special) => true,
            [b'$', b'1'..=b'9', digits @ ..] => digits.iter().all(u8::is_ascii_digit),
            [b'$', b'-', option @ ..] => {
                symbol.encoding().scheme().chars(option).count() == 1 && (option[0].is_ascii_digit() || is_name(option))
            }
            [b'@', b'@', name @ ..] | [b'@' | b'$', name @ ..] => is_name(name),
            [name @ .., b'?' | b'!' | b'='] if is_name(name) => true,
            name => is_name(name) || is_operator(name),
        }
}

#[primitive("Symbol#inspect")]
pub fn inspect(this: Symbol) -> Result<Str> {
    let text = if is_plain(this) { to_s(this) } else { quoted(this.bytes(), this.encoding()) };
    let result = Str::with_capacity(text.len() + 1, text.encoding());
    result.append(b":")?;
    result.set_code_range(CodeRange::Ascii);
    result.append_string(text).map(|()| result)
}
