//! The parser's outlines and errors, for the prompt and for RSpec's reports. A place is `[start, end]`, in bytes.

use std::ops::Range;
use truby_parser::outline::{self, Part};
use truby_runtime::{Array, Str, Symbol, Value, primitive};

fn place(range: Range<u32>) -> Value {
    [range.start, range.end].map(i64::from).into_iter().collect::<Array>().into()
}

/// `[message, place]` for each error, in the order found.
#[primitive("Primitive.syntax_errors")]
fn errors(text: Str, locals: Array) -> Array {
    let locals = locals.iter().filter_map(Value::cast::<Symbol>).map(|name| name.bytes().to_vec()).collect();
    let errors = outline::errors(text.bytes(), locals).into_iter();
    errors.map(|(message, extent)| Array::from_slice(&[message.into(), place(extent)])).collect()
}

/// `[kind, depth, place, marks]` for each part, or `nil` for a text with errors.
#[primitive("Primitive.syntax_outline")]
fn parts(text: Str) -> Option<Array> {
    let row = |Part { kind, depth, extent, marks }| {
        let marks: Array = marks.into_iter().map(|mark| mark.map(place)).collect();
        Array::from_slice(&[Symbol::new(kind).into(), depth.into(), place(extent), marks.into()])
    };
    Some(outline::of(text.bytes())?.into_iter().map(row).collect())
}
