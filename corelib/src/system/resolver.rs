//! Host and service names, for the `socket` library.
//!
//! An answer is bytes, so that a lookup that may take long can run on a thread of its own and send them to a socket that
//! Ruby waits on. They are an `i32` code, then a message if that is not zero.

use super::{Text, outcome};
use libc::{c_char, c_int, socklen_t};
use std::ffi::CStr;
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixDatagram;
use std::ptr;
use truby_runtime::{Encoding, Result, Str, Value, primitive};

/// Gives the answer if there is no descriptor. Otherwise sends it there later, and gives zero or a failure.
fn answer(descriptor: Value, lookup: impl FnOnce(&mut Vec<u8>) -> c_int + Send + 'static) -> Value {
    let run = move || {
        let mut bytes = Vec::new();
        let code = lookup(&mut bytes);
        if code != 0 {
            // SAFETY: it gives a static C string for any code.
            unsafe { append_text(&mut bytes, libc::gai_strerror(code)) };
        }
        [&code.to_ne_bytes()[..], &bytes].concat()
    };
    let Some(descriptor) = descriptor.as_fixnum() else { return Str::new(&run(), Encoding::BINARY).into() };
    // The thread has a descriptor of its own, since Ruby closes its one on a timeout.
    // SAFETY: any number may be asked for.
    let copy = outcome(unsafe { libc::fcntl(descriptor as _, libc::F_DUPFD_CLOEXEC, 3) });
    if copy < 0 {
        return copy.into();
    }
    // SAFETY: the descriptor is new, and has no other owner.
    let socket = unsafe { UnixDatagram::from_raw_fd(copy as _) };
    let started = std::thread::Builder::new().spawn(move || socket.send(&run()));
    started.map_or(-i64::from(libc::EAGAIN), |_| 0).into()
}

/// Appends the string and a zero.
///
/// # Safety
/// `text` is null or a C string.
unsafe fn append_text(bytes: &mut Vec<u8>, text: *const c_char) {
    // SAFETY: the caller vouches for it.
    bytes.extend(if text.is_null() { c"" } else { unsafe { CStr::from_ptr(text) } }.to_bytes_with_nul());
}

/// Each entry of the answer is three `i32`s (type, protocol and the address's size), the address and a terminated name.
#[primitive("Primitive.sys_getaddrinfo")]
fn getaddrinfo(reply: Value, host: Value, service: Value, family: i64, kind: i64, protocol: i64, flags: i64) -> Result {
    let (host, service) = (host.non_nil().map(Text::of).transpose()?, service.non_nil().map(Text::of).transpose()?);
    Ok(answer(reply, move |bytes| {
        let [host, service] = [&host, &service].map(|text| text.as_ref().map_or(ptr::null(), Text::pointer));
        // SAFETY: zeros are valid hints, the strings are null or terminated, and the list is read before it is freed.
        unsafe {
            let hints = libc::addrinfo {
                ai_family: family as _,
                ai_socktype: kind as _,
                ai_protocol: protocol as _,
                ai_flags: flags as _,
                ..std::mem::zeroed()
            };
            let mut list = ptr::null_mut();
            let code = libc::getaddrinfo(host, service, &hints, &mut list);
            if code == 0 {
                for entry in std::iter::successors(list.as_ref(), |entry| entry.ai_next.as_ref()) {
                    let numbers = [entry.ai_socktype, entry.ai_protocol, entry.ai_addrlen as c_int];
                    bytes.extend(numbers.into_iter().flat_map(c_int::to_ne_bytes));
                    bytes.extend(std::slice::from_raw_parts(entry.ai_addr.cast::<u8>(), entry.ai_addrlen as usize));
                    append_text(bytes, entry.ai_canonname);
                }
                libc::freeaddrinfo(list);
            }
            code
        }
    }))
}

/// The answer is the host and the service, each terminated.
#[primitive("Primitive.sys_getnameinfo")]
fn getnameinfo(reply: Value, address: Str, flags: i64) -> Value {
    const ROOM: socklen_t = libc::NI_MAXHOST;
    let address = address.bytes().to_vec();
    answer(reply, move |bytes| {
        let (mut host, mut service) = ([0; ROOM as usize], [0; ROOM as usize]);
        let (host, service, length) = (host.as_mut_ptr(), service.as_mut_ptr(), address.len() as socklen_t);
        // SAFETY: the sizes are those of the buffers, which the call terminates.
        unsafe {
            let code = libc::getnameinfo(address.as_ptr().cast(), length, host, ROOM, service, ROOM, flags as _);
            if code == 0 {
                append_text(bytes, host);
                append_text(bytes, service);
            }
            code
        }
    })
}
