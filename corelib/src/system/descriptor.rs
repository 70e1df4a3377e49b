//! Calls on file descriptors. Every new descriptor closes on `exec`.

use super::{Text, outcome, plain_calls};
use truby_runtime::convert::Exact;
use truby_runtime::{Encoding, Result, Str, Value, primitive};

plain_calls! {
    "Primitive.sys_close" close(descriptor: i64);
    "Primitive.sys_dup2" dup2(from: i64, to: i64);
    "Primitive.sys_lseek" lseek(descriptor: i64, offset: i64, whence: i64);
    "Primitive.sys_fsync" fsync(descriptor: i64);
    "Primitive.sys_fdatasync" fdatasync(descriptor: i64);
    "Primitive.sys_flock" flock(descriptor: i64, operation: i64);
    "Primitive.sys_ftruncate" ftruncate(descriptor: i64, length: i64);
    "Primitive.sys_fchmod" fchmod(descriptor: i64, mode: i64);
    "Primitive.sys_fchown" fchown(descriptor: i64, owner: i64, group: i64);
    "Primitive.sys_fchdir" fchdir(descriptor: i64);
    "Primitive.sys_fadvise" posix_fadvise(descriptor: i64, offset: i64, length: i64, advice: i64);
}

#[primitive("Primitive.sys_open")]
fn open(path: Text, flags: i64, permissions: i64) -> i64 {
    // SAFETY: the path is terminated.
    outcome(unsafe { libc::open(path.pointer(), flags as i32 | libc::O_CLOEXEC, permissions as libc::mode_t) })
}

#[primitive("Primitive.sys_isatty")]
fn isatty(descriptor: i64) -> bool {
    // SAFETY: any number may be asked about.
    unsafe { libc::isatty(descriptor as i32) == 1 }
}

/// The reading and the writing end, neither of which blocks.
#[primitive("Primitive.sys_pipe")]
fn pipe() -> Value {
    // SAFETY: there is room for both.
    super::descriptor_pair(|ends| unsafe { libc::pipe2(ends.as_mut_ptr(), libc::O_CLOEXEC | libc::O_NONBLOCK) })
}

/// Calls with an integer, or with the address of the bytes of a String.
fn control(argument: Value, call: impl FnOnce(usize) -> i32) -> Result<i64> {
    match argument.cast::<Str>() {
        Some(buffer) => buffer.modify(|bytes| outcome(call(bytes.as_mut_ptr() as usize))),
        None => Ok(outcome(call(argument.as_fixnum().unwrap_or(0) as usize))),
    }
}

#[primitive("Primitive.sys_fcntl")]
fn fcntl(descriptor: i64, command: i64, argument: Value) -> Result<i64> {
    // SAFETY: the Ruby side pads a buffer to more than any command uses.
    control(argument, |argument| unsafe { libc::fcntl(descriptor as i32, command as i32, argument) })
}

#[primitive("Primitive.sys_ioctl")]
fn ioctl(descriptor: i64, request: i64, argument: Value) -> Result<i64> {
    // SAFETY: the Ruby side pads a buffer to the size that the request declares.
    control(argument, |argument| unsafe { libc::ioctl(descriptor as i32, request as _, argument) })
}

#[primitive("Primitive.sys_pread")]
fn pread(descriptor: i64, length: i64, offset: i64) -> Result {
    let text = Str::new(b"", Encoding::BINARY);
    text.resize(length as usize)?;
    // SAFETY: the pointer and the length are those of a slice.
    let read =
        |bytes: &mut [u8]| unsafe { libc::pread(descriptor as i32, bytes.as_mut_ptr().cast(), bytes.len(), offset) };
    match outcome(text.modify(read)?) {
        error @ ..0 => Ok(error.into()),
        count => text.resize(count as usize).map(|()| text.into()),
    }
}

#[primitive("Primitive.sys_pwrite")]
fn pwrite(descriptor: i64, text: Exact<Str>, offset: i64) -> i64 {
    // SAFETY: the pointer and the length are those of a slice.
    outcome(unsafe { libc::pwrite(descriptor as i32, text.0.bytes().as_ptr().cast(), text.0.len(), offset) })
}
