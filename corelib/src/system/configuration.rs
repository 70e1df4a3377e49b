//! What the system says of its limits and its name.

use super::{binary, failure};
use std::ffi::c_int;
use truby_runtime::{Array, Encoding, Str, Value, primitive};

/// For a call that gives `absent` both when it fails and when there is no value. Only `errno` tells which.
fn ask<T: PartialEq>(absent: T, call: impl FnOnce() -> T) -> Result<Option<T>, i64> {
    // SAFETY: this is the running thread's `errno`.
    unsafe { *libc::__errno_location() = 0 };
    match call() {
        answer if answer != absent => Ok(Some(answer)),
        _ if failure() == 0 => Ok(None),
        _ => Err(failure()),
    }
}

/// The number, `nil` if there is no limit, or the negated `errno`.
#[primitive("Primitive.sys_sysconf")]
fn system_limit(name: i64) -> Option<i64> {
    // SAFETY: the call takes an integer.
    ask(-1, || unsafe { libc::sysconf(name as c_int) }).unwrap_or_else(Some)
}

#[primitive("Primitive.sys_fpathconf")]
fn file_limit(descriptor: i64, name: i64) -> Option<i64> {
    // SAFETY: the call takes integers.
    ask(-1, || unsafe { libc::fpathconf(descriptor as c_int, name as c_int) }).unwrap_or_else(Some)
}

#[primitive("Primitive.sys_confstr")]
fn system_text(name: i64) -> Value {
    // SAFETY: the call writes no more than the length that it is given.
    let read = |text: &mut [u8]| unsafe { libc::confstr(name as c_int, text.as_mut_ptr().cast(), text.len()) };
    let text = |size| {
        let mut text = vec![0; size];
        read(&mut text);
        Str::new(&text[..size - 1], Encoding::BINARY)
    };
    ask(0, || read(&mut [])).map_or_else(Value::from, |size| size.map(text).into())
}

/// The names of the system, the node, the release, the version and the machine.
#[primitive("Primitive.sys_uname")]
fn names() -> Array {
    // SAFETY: zeros are empty C strings, and the call leaves C strings.
    unsafe {
        let mut all: libc::utsname = std::mem::zeroed();
        libc::uname(&mut all);
        Array::from_iter([all.sysname, all.nodename, all.release, all.version, all.machine].map(|n| binary(n.as_ptr())))
    }
}
