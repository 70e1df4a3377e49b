//! What CRuby ships as C extensions. `require "name"` runs `lib/name.rb`, which is embedded here and keeps to the
//! conventions of the core's Ruby.

use truby_runtime::convert::Exact;
use truby_runtime::{Str, primitive};

const LIBRARIES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/libraries.rs"));

/// The source of a file such as `io/wait.rb`.
#[primitive("Primitive.library_source")]
fn source(name: Exact<Str>) -> Option<&'static str> {
    LIBRARIES.iter().find(|library| library.0.as_bytes() == name.0.bytes()).map(|library| library.1)
}
