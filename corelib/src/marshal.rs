//! Marshal, in CRuby's format 4.8.
//!
//! A core class whose instances are plain objects takes part through internal methods, which `marshal/classes.rb`
//! describes. Names in a dump are never internal ones, in either direction.

mod dump;
mod load;
mod number;

use truby_runtime::convert::Exact;
use truby_runtime::{Kind, Symbol, Value, class, primitive};

const VERSION: [u8; 2] = [4, 8];

/// The byte that starts each kind of value.
mod tag {
    pub const NIL: u8 = b'0';
    pub const TRUE: u8 = b'T';
    pub const FALSE: u8 = b'F';
    pub const FIXNUM: u8 = b'i';
    pub const BIGNUM: u8 = b'l';
    pub const FLOAT: u8 = b'f';
    pub const SYMBOL: u8 = b':';
    pub const SYMBOL_LINK: u8 = b';';
    pub const LINK: u8 = b'@';
    pub const STRING: u8 = b'"';
    pub const REGEXP: u8 = b'/';
    pub const ARRAY: u8 = b'[';
    pub const HASH: u8 = b'{';
    pub const HASH_WITH_DEFAULT: u8 = b'}';
    pub const STRUCT: u8 = b'S';
    pub const OBJECT: u8 = b'o';
    pub const CLASS: u8 = b'c';
    pub const MODULE: u8 = b'm';
    pub const CLASS_OR_MODULE: u8 = b'M';
    /// What `_dump` gave.
    pub const USER_BYTES: u8 = b'u';
    /// What `marshal_dump` gave.
    pub const USER_VALUE: u8 = b'U';
    /// What `_dump_data` gave.
    pub const USER_DATA: u8 = b'd';
    /// Prefixes: fields follow the value; a module extends it; it is of a subclass.
    pub const WITH_FIELDS: u8 = b'I';
    pub const EXTENDED: u8 = b'e';
    pub const SUBCLASS: u8 = b'C';
}

/// Whether an object has state that only its own `_dump_data` could dump.
fn is_opaque(value: Value) -> bool {
    value.kind() != Kind::Object || value.is_a(class!("IO")) || value.is_a(class!("Dir"))
}

fn visible_fields(value: Value) -> Vec<(Symbol, Value)> {
    let mut fields = value.fields();
    fields.retain(|(name, _)| !name.is_internal());
    fields
}

/// Fields of dumps need not be named like instance variables.
#[primitive("Primitive.dumped_field")]
fn dumped_field(holder: Value, name: Exact<Symbol>) -> Option<Value> {
    holder.field(name.0)
}

#[primitive("Primitive.set_dumped_field")]
fn set_dumped_field(holder: Value, name: Exact<Symbol>, value: Value) {
    holder.init_field(name.0, value);
}

/// Copies instance variables, and gives `to`.
#[primitive("Primitive.copy_dumped_fields")]
fn copy_dumped_fields(from: Value, to: Value) -> Value {
    let variables = from.fields().into_iter().filter(|(name, _)| name.bytes().starts_with(b"@"));
    variables.for_each(|(name, value)| to.init_field(name, value));
    to
}
