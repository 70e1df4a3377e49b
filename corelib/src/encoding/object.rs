//! The class `Encoding` and its instances.

use super::{Charset, Text, all, default_external, default_internal, find, from_ascii, locale};
use std::sync::LazyLock;
use truby_runtime::convert::FromArgument;
use truby_runtime::error::argument_error;
use truby_runtime::{Array, Class, Cx, Encoding, Foreign, Gc, Result, Str, Symbol, Value, class, gc, primitive};

struct Instance {
    encoding: Encoding,
}

impl Foreign for Instance {}

pub(super) fn objects() -> &'static [Value] {
    static OBJECTS: LazyLock<Vec<Value>> = LazyLock::new(|| {
        let class = class!("Encoding").id;
        all().map(|encoding| gc::keep(Gc::new(class, Instance { encoding }).value().freeze())).collect()
    });
    &OBJECTS
}

/// The encoding that `value` is the object of, if it is one.
#[inline]
pub fn from_object(value: Value) -> Option<Encoding> {
    value.cast::<Gc<Instance>>().map(|instance| instance.encoding)
}

/// An argument that is an Encoding or the name of one.
#[derive(Clone, Copy)]
pub struct Named(pub Encoding);

impl FromArgument for Named {
    fn from_argument(cx: Cx, value: Value) -> Result<Named> {
        if let Some(encoding) = from_object(value) {
            return Ok(Named(encoding));
        }
        let name: Str = cx.convert(value)?;
        if !name.encoding().is_ascii_compatible() {
            return Err(argument_error("invalid encoding name (non ASCII)"));
        }
        if name.bytes().contains(&0) {
            return Err(argument_error("invalid encoding name (NUL byte)"));
        }
        // An unset internal encoding stands for raw bytes.
        let unset = name.bytes().eq_ignore_ascii_case(b"internal").then_some(Encoding::BINARY);
        let unknown = || argument_error(format!("unknown encoding name - {}", name.to_text()));
        find(name.bytes()).or(unset).map(Named).ok_or_else(unknown)
    }
}

/// Each name gives a constant in capitals, and one in mixed case gives another as it is spelled.
#[primitive("Encoding.__define_constants")]
fn define_constants(this: Class) {
    for encoding in all() {
        for name in encoding.names().iter().filter(|name| name.starts_with(char::is_alphabetic)) {
            let mut constant = name.replace(['-', '.', ':'], "_");
            if constant.contains(char::is_uppercase) && constant.contains(char::is_lowercase) {
                constant[..1].make_ascii_uppercase();
                this.store_constant(Symbol::new(&constant), encoding.object());
            }
            constant.make_ascii_uppercase();
            this.store_constant(Symbol::new(&constant), encoding.object());
        }
    }
    let (major, minor, update) = char::UNICODE_VERSION;
    this.store_constant(Symbol::new("UNICODE_VERSION"), frozen_name(&format!("{major}.{minor}.{update}")));
}

fn frozen_name(name: &str) -> Value {
    from_ascii(name.as_bytes(), Encoding::US_ASCII).freeze()
}

#[primitive("Encoding.list")]
fn list() -> Array {
    Array::from_slice(objects())
}

/// The Encoding for an argument that is one or names one.
#[primitive("Primitive.to_encoding")]
fn to_encoding(encoding: Named) -> Value {
    encoding.0.object()
}

/// The Encoding with this name, or `nil`.
#[primitive("Primitive.find_encoding")]
fn find_encoding(name: Str) -> Option<Value> {
    name.as_str().and_then(|name| find(name.as_bytes())).map(Charset::object)
}

#[primitive("Encoding.default_external")]
fn external() -> Value {
    default_external().object()
}

#[primitive("Encoding.default_internal")]
fn internal() -> Option<Value> {
    default_internal().map(Charset::object)
}

#[primitive("Encoding.__set_external")]
fn set_external(encoding: Named) {
    super::set_default_external(encoding.0);
}

#[primitive("Encoding.__set_internal")]
fn set_internal(encoding: Option<Option<Named>>) {
    super::set_default_internal(encoding.flatten().map(|named| named.0));
}

#[primitive("Encoding.locale_charmap")]
fn locale_charmap() -> Str {
    let name = if locale() == Encoding::US_ASCII { "ANSI_X3.4-1968" } else { locale().name() };
    from_ascii(name.as_bytes(), Encoding::US_ASCII)
}

#[primitive("Encoding#name", "Encoding#to_s")]
fn name(this: Gc<Instance>) -> Value {
    frozen_name(this.encoding.name())
}

#[primitive("Encoding#names")]
fn names(this: Gc<Instance>) -> Array {
    let roles = ["locale", "external", "filesystem", "internal"];
    let held = roles.iter().filter(|role| find(role.as_bytes()) == Some(this.encoding));
    this.encoding.names().iter().chain(held).map(|name| frozen_name(name)).collect()
}

#[primitive("Encoding#inspect")]
fn inspect(this: Gc<Instance>) -> Str {
    let dummy = if this.encoding.is_dummy() { " (dummy)" } else { "" };
    from_ascii(format!("#<Encoding:{}{dummy}>", this.encoding.shown_name()).as_bytes(), Encoding::US_ASCII)
}

#[primitive("Encoding#dummy?")]
fn is_dummy(this: Gc<Instance>) -> bool {
    this.encoding.is_dummy()
}

#[primitive("Encoding#ascii_compatible?")]
fn is_ascii_compatible(this: Gc<Instance>) -> bool {
    this.encoding.is_ascii_compatible()
}

#[primitive("Encoding#__unicode?")]
fn is_unicode(this: Gc<Instance>) -> bool {
    this.encoding.scheme().is_unicode()
}

#[primitive("Encoding#__shown_name")]
fn shown_name(this: Gc<Instance>) -> Value {
    frozen_name(this.encoding.shown_name())
}
