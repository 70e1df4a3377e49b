//! What CRuby ships as C extensions. `require "name"` runs `lib/name.rb`, which is embedded here and keeps to the
//! conventions of the core's Ruby.

mod cipher;
mod date;
mod decimal;
mod digest;
mod escape;
mod json;
mod line_editor;
mod stringio;
mod strscan;
mod syntax;
mod yaml;
mod zlib;

use truby_runtime::convert::Exact;
use truby_runtime::{Class, Str, primitive};

const LIBRARIES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/libraries.rs"));

/// The source of a file such as `io/wait.rb`. A development build embeds none, and reads it from the source tree.
#[primitive("Primitive.library_source")]
fn source(name: Exact<Str>) -> Option<String> {
    let name = name.0.to_text();
    let Some(checkout) = truby_corelib::boot::checkout() else {
        return LIBRARIES.iter().find(|library| library.0 == name).map(|library| library.1.to_owned());
    };
    let is_inside = name.split('/').all(|part| !["", ".", ".."].contains(&part));
    is_inside.then(|| std::fs::read_to_string(checkout.join("stdlib/lib").join(&*name)).ok())?
}

/// Gives a library's class the primitives that are declared as its methods.
#[primitive("Primitive.attach_primitives")]
fn attach(class: Exact<Class>) {
    truby_runtime::primitive::attach(class.0);
}
