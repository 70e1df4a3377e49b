//! `String#crypt`, which is whatever the system's `crypt(3)` makes of a key and a salt.

use crate::encoding::Text;
use std::ffi::{CStr, CString, c_char};
use truby_runtime::error::argument_error;
use truby_runtime::{Encoding, Result, Str, builtin, primitive, raise};

type Crypt = unsafe extern "C" fn(*const c_char, *const c_char) -> *const c_char;

/// Loaded on demand, so that neither building nor starting needs the library.
fn system_crypt() -> Option<Crypt> {
    // SAFETY: the names end in NUL, and `crypt` has this signature wherever it exists.
    unsafe {
        let library = libc::dlopen(c"libcrypt.so.1".as_ptr(), libc::RTLD_LAZY);
        std::mem::transmute::<*mut libc::c_void, Option<Crypt>>(libc::dlsym(library, c"crypt".as_ptr()))
    }
}

/// `nil` if the system rejects the salt.
#[primitive("String#__crypt")]
fn crypt(this: Str, salt: Str) -> Result<Option<Str>> {
    this.check_ascii_compatible()?;
    salt.check_ascii_compatible()?;
    let salt = salt.bytes().split(|&byte| byte == 0).next().filter(|salt| salt.len() >= 2);
    let salt = salt
        .and_then(|salt| CString::new(salt).ok())
        .ok_or_else(|| argument_error("salt too short (need >=2 bytes)"))?;
    let key = CString::new(this.bytes()).map_err(|_| argument_error("string contains null byte"))?;
    let missing = || raise(builtin::NOT_IMPLEMENTED_ERROR, "crypt() function is unimplemented on this machine");
    let crypt = system_crypt().ok_or_else(missing)?;
    // SAFETY: both end in NUL. So does the result, unless it is null, and it is copied before the next call.
    let hashed = unsafe {
        Some(crypt(key.as_ptr(), salt.as_ptr())).filter(|text| !text.is_null()).map(|text| CStr::from_ptr(text))
    };
    Ok(hashed.map(|hashed| Str::new(hashed.to_bytes(), Encoding::BINARY)))
}
