//! System calls, as thin functions named `Primitive.sys_*`. What they mean to Ruby is in `ruby/{io,file,dir,process}`.
//!
//! A call that fails gives its `errno`, negated, for `Primitive.check` to raise. None of them may wait for long,
//! since all of Ruby's threads would wait with it.

mod accounts;
mod configuration;
mod constants;
mod crypt;
mod descriptor;
mod environment;
mod file;
mod memory;
mod process;
mod resolver;
mod socket;
mod spawn;
pub(crate) mod stream;

use std::ffi::{CStr, CString, c_char};
use truby_runtime::convert::FromArgument;
use truby_runtime::error::{argument_error, type_error};
use truby_runtime::{Array, Cx, Encoding, Result, Str, Value, primitive};

/// The latest `errno`, negated.
fn failure() -> i64 {
    -i64::from(std::io::Error::last_os_error().raw_os_error().unwrap_or(libc::EIO))
}

/// The result of a call that gives -1 when it fails.
fn outcome(result: impl TryInto<i64>) -> i64 {
    result.try_into().ok().filter(|&result| result != -1).unwrap_or_else(failure)
}

/// The two descriptors that `call` makes, or the negated `errno` of its failure.
fn descriptor_pair(call: impl FnOnce(&mut [i32; 2]) -> i32) -> Value {
    let mut ends = [0; 2];
    match call(&mut ends) {
        0 => ends.into_iter().map(i64::from).collect::<Array>().into(),
        _ => failure().into(),
    }
}

#[primitive("Primitive.strerror")]
fn strerror(number: i64) -> Str {
    // SAFETY: the result is a C string, and is copied before any other call can change it.
    Str::new(unsafe { CStr::from_ptr(libc::strerror(number as i32)) }.to_bytes(), Encoding::US_ASCII)
}

#[primitive("Primitive.truby_version")]
fn version() -> Value {
    env!("CARGO_PKG_VERSION").into()
}

/// Such as `x86_64-linux`.
#[primitive("Primitive.platform")]
fn platform() -> String {
    format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS)
}

/// A String as a C string.
struct Text(CString);

impl Text {
    fn of(value: Value) -> Result<Text> {
        let string: Str = value.cast().ok_or_else(|| type_error("wrong argument type (expected String)"))?;
        CString::new(string.bytes()).map(Text).map_err(|_| argument_error("string contains null byte"))
    }

    fn pointer(&self) -> *const c_char {
        self.0.as_ptr()
    }
}

impl FromArgument for Text {
    const CALLS_RUBY: bool = false;
    fn from_argument(_: Cx, value: Value) -> Result<Text> {
        Text::of(value)
    }
}

/// A binary String of a C string.
///
/// # Safety
/// `text` is null or a C string.
unsafe fn binary(text: *const c_char) -> Option<Str> {
    // SAFETY: the caller vouches for it.
    (!text.is_null()).then(|| Str::new(unsafe { CStr::from_ptr(text) }.to_bytes(), Encoding::BINARY))
}

/// A path as a binary String, or the negated `errno` of the failure to get it.
fn path_outcome(result: std::io::Result<std::path::PathBuf>) -> Value {
    match result {
        Ok(path) => Str::new(path.as_os_str().as_encoded_bytes(), Encoding::BINARY).into(),
        Err(error) => (-i64::from(error.raw_os_error().unwrap_or(libc::EINVAL))).into(),
    }
}

/// Declares primitives that only pass integers and C strings to the C function of the same name.
macro_rules! plain_calls {
    ($($name:tt $function:ident($($parameter:ident: $kind:ident),*);)*) => {$(
        #[truby_runtime::primitive($name)]
        fn $function($($parameter: $kind),*) -> i64 {
            // SAFETY: the function reads only these arguments, and its strings are terminated.
            $crate::system::outcome(unsafe { libc::$function($(plain_calls!(@pass $parameter $kind)),*) })
        }
    )*};
    (@pass $parameter:ident Text) => { $parameter.pointer() };
    (@pass $parameter:ident i64) => { $parameter as _ };
}
use plain_calls;
