//! Calls on sockets, for the `socket` library. An address is the bytes of a `sockaddr`, and no new socket blocks.

use super::{Text, binary, failure, outcome, plain_calls};
use libc::{c_int, sockaddr, socklen_t};
use std::ptr;
use truby_runtime::{Array, Encoding, Result, Str, Value, primitive};

const NEW: c_int = libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK;

plain_calls! {
    "Primitive.sys_listen" listen(descriptor: i64, backlog: i64);
    "Primitive.sys_shutdown" shutdown(descriptor: i64, how: i64);
}

fn start<T>(bytes: Str) -> *const T {
    if bytes.is_empty() { ptr::null() } else { bytes.bytes().as_ptr().cast() }
}

/// Gives a call room for an address or an option. The result is a pair of its outcome and those bytes, or a failure.
fn with_room(call: impl FnOnce(*mut sockaddr, *mut socklen_t) -> i64) -> Value {
    let mut room = [0u8; 256];
    let mut size = room.len() as socklen_t;
    match call(room.as_mut_ptr().cast(), &raw mut size) {
        error @ ..0 => error.into(),
        result => {
            let bytes = Str::new(&room[..room.len().min(size as usize)], Encoding::BINARY);
            Array::from_slice(&[result.into(), bytes.into()]).into()
        }
    }
}

#[primitive("Primitive.sys_socket")]
fn socket(family: i64, kind: i64, protocol: i64) -> i64 {
    // SAFETY: any numbers may be asked for.
    outcome(unsafe { libc::socket(family as _, kind as c_int | NEW, protocol as _) })
}

#[primitive("Primitive.sys_socketpair")]
fn socketpair(family: i64, kind: i64, protocol: i64) -> Value {
    let mut ends = [0; 2];
    // SAFETY: there is room for both.
    match unsafe { libc::socketpair(family as _, kind as c_int | NEW, protocol as _, ends.as_mut_ptr()) } {
        0 => ends.into_iter().map(i64::from).collect::<Array>().into(),
        _ => failure().into(),
    }
}

#[primitive("Primitive.sys_bind")]
fn bind(descriptor: i64, address: Str) -> i64 {
    // SAFETY: the length is that of the bytes.
    outcome(unsafe { libc::bind(descriptor as _, start(address), address.len() as _) })
}

#[primitive("Primitive.sys_connect")]
fn connect(descriptor: i64, address: Str) -> i64 {
    // SAFETY: the length is that of the bytes.
    outcome(unsafe { libc::connect(descriptor as _, start(address), address.len() as _) })
}

#[primitive("Primitive.sys_accept")]
fn accept(descriptor: i64) -> Value {
    // SAFETY: the size is that of the room.
    with_room(|room, size| outcome(unsafe { libc::accept4(descriptor as _, room, size, NEW) }))
}

#[primitive("Primitive.sys_socket_address")]
fn address(descriptor: i64, of_peer: bool) -> Value {
    let function = if of_peer { libc::getpeername } else { libc::getsockname };
    // SAFETY: the size is that of the room.
    with_room(|room, size| outcome(unsafe { function(descriptor as _, room, size) }))
}

#[primitive("Primitive.sys_getsockopt")]
fn getsockopt(descriptor: i64, level: i64, name: i64) -> Value {
    with_room(|room, size| {
        // SAFETY: the size is that of the room.
        outcome(unsafe { libc::getsockopt(descriptor as _, level as _, name as _, room.cast(), size) })
    })
}

#[primitive("Primitive.sys_setsockopt")]
fn setsockopt(descriptor: i64, level: i64, name: i64, value: Str) -> i64 {
    // SAFETY: the length is that of the bytes.
    outcome(unsafe { libc::setsockopt(descriptor as _, level as _, name as _, start(value), value.len() as _) })
}

/// An empty address means the peer.
#[primitive("Primitive.sys_sendto")]
fn sendto(descriptor: i64, data: Str, flags: i64, to: Str) -> i64 {
    let flags = flags as c_int | libc::MSG_DONTWAIT;
    // SAFETY: the lengths are those of the bytes.
    outcome(unsafe { libc::sendto(descriptor as _, start(data), data.len(), flags, start(to), to.len() as _) })
}

/// Fills the start of the buffer, and gives the message's length and sender.
#[primitive("Primitive.sys_recvfrom")]
fn recvfrom(descriptor: i64, buffer: Str, flags: i64) -> Result {
    let flags = flags as c_int | libc::MSG_DONTWAIT;
    buffer.modify(|bytes| {
        let (data, length) = (bytes.as_mut_ptr().cast(), bytes.len());
        // SAFETY: the sizes are those of the buffer and the room.
        with_room(|room, size| outcome(unsafe { libc::recvfrom(descriptor as _, data, length, flags, room, size) }))
    })
}

fn resolution_failure(code: c_int) -> Value {
    // SAFETY: it gives a static C string for any code.
    let message = unsafe { binary(libc::gai_strerror(code)) };
    Array::from_slice(&[i64::from(code).into(), message.into()]).into()
}

/// A list of `[address, type, protocol, canonical name]`, or else a code and a message. Looking up a name makes every
/// thread wait.
#[primitive("Primitive.sys_getaddrinfo")]
fn getaddrinfo(host: Value, service: Value, family: i64, kind: i64, protocol: i64, flags: i64) -> Result {
    let (host, service) = (host.non_nil().map(Text::of).transpose()?, service.non_nil().map(Text::of).transpose()?);
    let [host_text, service_text] = [&host, &service].map(|text| text.as_ref().map_or(ptr::null(), Text::pointer));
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
        let code = libc::getaddrinfo(host_text, service_text, &hints, &mut list);
        if code != 0 {
            return Ok(resolution_failure(code));
        }
        let entries = std::iter::successors(list.as_ref(), |entry| entry.ai_next.as_ref()).map(|entry| {
            let address = std::slice::from_raw_parts(entry.ai_addr.cast(), entry.ai_addrlen as usize);
            let [kind, protocol] = [entry.ai_socktype, entry.ai_protocol].map(|number| i64::from(number).into());
            let address = Str::new(address, Encoding::BINARY).into();
            Array::from_slice(&[address, kind, protocol, binary(entry.ai_canonname).into()])
        });
        let entries: Array = entries.collect();
        libc::freeaddrinfo(list);
        Ok(entries.into())
    }
}

/// The host and the service, or else a code and a message.
#[primitive("Primitive.sys_getnameinfo")]
fn getnameinfo(address: Str, flags: i64) -> Value {
    const ROOM: socklen_t = libc::NI_MAXHOST;
    let (mut host, mut service) = ([0; ROOM as usize], [0; ROOM as usize]);
    let (host, service, length) = (host.as_mut_ptr(), service.as_mut_ptr(), address.len() as socklen_t);
    // SAFETY: the sizes are those of the buffers, which the call terminates.
    unsafe {
        match libc::getnameinfo(start(address), length, host, ROOM, service, ROOM, flags as _) {
            0 => Array::from_slice(&[binary(host).into(), binary(service).into()]).into(),
            code => resolution_failure(code),
        }
    }
}
