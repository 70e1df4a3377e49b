//! The process's environment variables, as binary Strings.

use super::{Text, binary, plain_calls};
use truby_runtime::{Array, Encoding, Str, primitive};

plain_calls! {
    "Primitive.sys_setenv" setenv(name: Text, value: Text, overwrite: i64);
    "Primitive.sys_unsetenv" unsetenv(name: Text);
}

#[primitive("Primitive.sys_getenv")]
fn getenv(name: Text) -> Option<Str> {
    // SAFETY: the result is null or a C string, and only this thread changes the environment.
    unsafe { binary(libc::getenv(name.pointer())) }
}

/// Pairs of a name and a value.
#[primitive("Primitive.sys_environ")]
fn environ() -> Array {
    let text = |text: std::ffi::OsString| Str::new(text.as_encoded_bytes(), Encoding::BINARY);
    std::env::vars_os().map(|(name, value)| [text(name), text(value)].into_iter().collect::<Array>()).collect()
}
