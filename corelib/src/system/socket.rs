//! Calls on sockets, for the `socket` library. An address is the bytes of a `sockaddr`, and no new socket blocks.

use super::{binary, failure, outcome, plain_calls};
use libc::{c_int, c_void, sockaddr, socklen_t};
use std::ptr;
use truby_runtime::{Array, Encoding, Str, Value, primitive};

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
    // SAFETY: there is room for both.
    super::descriptor_pair(|ends| unsafe {
        libc::socketpair(family as _, kind as c_int | NEW, protocol as _, ends.as_mut_ptr())
    })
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

/// An empty address means the peer. `control` is a series of `cmsghdr`s with their data.
#[primitive("Primitive.sys_sendmsg")]
fn sendmsg(descriptor: i64, data: Str, flags: i64, to: Str, control: Str) -> i64 {
    let mut part = libc::iovec { iov_base: start::<c_void>(data).cast_mut(), iov_len: data.len() };
    // SAFETY: zeros are a valid header, the lengths are those of the bytes, and the call only reads them.
    unsafe {
        let mut header: libc::msghdr = std::mem::zeroed();
        (header.msg_iov, header.msg_iovlen) = (&raw mut part, 1);
        (header.msg_name, header.msg_namelen) = (start::<c_void>(to).cast_mut(), to.len() as _);
        (header.msg_control, header.msg_controllen) = (start::<c_void>(control).cast_mut(), control.len() as _);
        outcome(libc::sendmsg(descriptor as _, &header, flags as c_int | libc::MSG_DONTWAIT))
    }
}

/// Gives the message's length, its bytes, its sender, its flags and its control data, or a failure.
#[primitive("Primitive.sys_recvmsg")]
fn recvmsg(descriptor: i64, length: i64, flags: i64, control_length: i64) -> Value {
    // No socket gives more at once, and a program may ask for any amount.
    let [length, control_length] = [length, control_length].map(|length| length.clamp(0, 1 << 26) as usize);
    let (mut data, mut control, mut sender) = (Vec::<u8>::with_capacity(length), vec![0u8; control_length], [0u8; 256]);
    let mut part = libc::iovec { iov_base: data.as_mut_ptr().cast(), iov_len: length };
    // Discarding a stream's bytes counts them without writing them.
    if flags as c_int & libc::MSG_TRUNC != 0 {
        data.resize(length, 0u8);
    }
    let flags = flags as c_int | libc::MSG_DONTWAIT | libc::MSG_CMSG_CLOEXEC;
    // SAFETY: zeros are a valid header, the sizes are those of the buffers, and `data` keeps only what was written.
    let (count, header) = unsafe {
        let mut header: libc::msghdr = std::mem::zeroed();
        (header.msg_iov, header.msg_iovlen) = (&raw mut part, 1);
        (header.msg_name, header.msg_namelen) = (sender.as_mut_ptr().cast(), sender.len() as _);
        (header.msg_control, header.msg_controllen) = (control.as_mut_ptr().cast(), control.len() as _);
        let count = outcome(libc::recvmsg(descriptor as _, &mut header, flags));
        data.set_len(length.min(count.max(0) as usize));
        (count, header)
    };
    if count < 0 {
        return count.into();
    }
    let first = |bytes: &[u8], size: usize| Str::new(&bytes[..size.min(bytes.len())], Encoding::BINARY).into();
    let (sender, control) = (first(&sender, header.msg_namelen as _), first(&control, header.msg_controllen as _));
    let flags = i64::from(header.msg_flags & !libc::MSG_CMSG_CLOEXEC);
    Array::from_slice(&[count.into(), first(&data, data.len()), sender, flags.into(), control]).into()
}

/// A list of `[name, index, flags, address, netmask, broadcast or peer address]`, or a failure.
#[primitive("Primitive.sys_getifaddrs")]
fn getifaddrs() -> Value {
    let mut list = ptr::null_mut();
    // SAFETY: an address is null or as long as its family says, and the list is read before it is freed.
    unsafe {
        if libc::getifaddrs(&mut list) != 0 {
            return failure().into();
        }
        let bytes = |address: *mut sockaddr| {
            let size = address.as_ref().map(|address| match address.sa_family.into() {
                libc::AF_INET => size_of::<libc::sockaddr_in>(),
                libc::AF_INET6 => size_of::<libc::sockaddr_in6>(),
                libc::AF_PACKET => size_of::<libc::sockaddr_ll>(),
                _ => size_of::<libc::sa_family_t>(),
            });
            size.map(|size| Str::new(std::slice::from_raw_parts(address.cast(), size), Encoding::BINARY)).into()
        };
        let entries = std::iter::successors(list.as_ref(), |entry| entry.ifa_next.as_ref()).map(|entry| {
            let [index, flags] = [libc::if_nametoindex(entry.ifa_name), entry.ifa_flags].map(|it| i64::from(it).into());
            let [address, netmask, other] = [entry.ifa_addr, entry.ifa_netmask, entry.ifa_ifu].map(bytes);
            Array::from_slice(&[binary(entry.ifa_name).into(), index, flags, address, netmask, other])
        });
        let entries: Array = entries.collect();
        libc::freeifaddrs(list);
        entries.into()
    }
}
