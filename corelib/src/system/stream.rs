//! A file descriptor with its read and write buffers: the part of an IO that outlives `reopen` and dies with it.

use super::outcome;
use crate::encoding::{default_external, from_object};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use truby_runtime::convert::Exact;
use truby_runtime::value::string::MAX_LENGTH;
use truby_runtime::{Array, Encoding, Foreign, Gc, Result, Str, Symbol, Value, builtin, gc, primitive, vm};

/// As in CRuby, where programs can see when a buffer fills.
const BUFFER_SIZE: usize = 8192;
const AGAIN: i64 = -(libc::EAGAIN as i64);

#[derive(Default)]
struct Buffers {
    /// Negative once closed.
    descriptor: Cell<i32>,
    autoclose: Cell<bool>,
    /// Whether the descriptor is known to be a regular file, which is always ready.
    is_file: Cell<bool>,
    input: RefCell<Vec<u8>>,
    /// How much of the input has been consumed.
    start: Cell<usize>,
    output: RefCell<Vec<u8>>,
}

struct Stream(Rc<Buffers>);

impl Foreign for Stream {}

/// Every stream that is not yet collected, for flushing at exit.
#[derive(Default)]
struct Streams(RefCell<Vec<Weak<Buffers>>>);

fn write(descriptor: i32, bytes: &[u8]) -> i64 {
    // SAFETY: the pointer and the length are those of a slice.
    outcome(unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) })
}

fn is_ready(descriptor: i32, events: i16, timeout: i32) -> bool {
    let mut request = libc::pollfd { fd: descriptor, events, revents: 0 };
    // SAFETY: there is one request.
    unsafe { libc::poll(&mut request, 1, timeout) > 0 }
}

impl Buffers {
    /// Zero, or a negated `errno` with what is not yet written still in the buffer.
    fn flush(&self) -> i64 {
        let mut output = self.output.borrow_mut();
        while !output.is_empty() {
            match write(self.descriptor.get(), &output) {
                error @ ..0 => return error,
                count => drop(output.drain(..count as usize)),
            }
        }
        0
    }

    fn fill(&self, most: usize) -> Result<i64> {
        let (descriptor, mut input) = (self.descriptor.get(), self.input.borrow_mut());
        if !self.is_file.get() && !is_ready(descriptor, libc::POLLIN, 0) {
            return Ok(AGAIN);
        }
        input.drain(..self.start.take());
        truby_runtime::allocator::reserve(&mut input, most)?;
        // SAFETY: that much room was just reserved.
        let count = outcome(unsafe { libc::read(descriptor, input.spare_capacity_mut().as_mut_ptr().cast(), most) });
        let length = input.len() + count.max(0) as usize;
        // SAFETY: `read` initialized that many more bytes.
        unsafe { input.set_len(length) };
        Ok(count)
    }

    fn available(&self) -> usize {
        self.input.borrow().len() - self.start.get()
    }

    fn find(&self, separator: &[u8], from: usize) -> Option<usize> {
        let input = self.input.borrow();
        let rest = input.get(self.start.get() + from..)?;
        let found = match separator {
            &[byte] => memchr::memchr(byte, rest),
            bytes => memchr::memmem::find(rest, bytes),
        };
        found.map(|offset| from + offset)
    }

    fn take(&self, count: usize, encoding: Encoding) -> Str {
        let (start, count) = (self.start.get(), count.min(self.available()));
        self.start.set(start + count);
        Str::new(&self.input.borrow()[start..][..count], encoding)
    }
}

impl Drop for Buffers {
    fn drop(&mut self) {
        self.flush();
        if self.autoclose.get() && self.descriptor.get() > 2 {
            // SAFETY: the stream owns the descriptor.
            unsafe { libc::close(self.descriptor.get()) };
        }
    }
}

#[primitive("Primitive.stream_new")]
fn new(descriptor: i64) -> Gc<Stream> {
    let buffers = Rc::new(Buffers::default());
    buffers.descriptor.set(descriptor as i32);
    buffers.autoclose.set(true);
    let mut all = vm().state::<Streams>().0.borrow_mut();
    if all.len() == all.capacity() {
        all.retain(|stream| stream.strong_count() > 0);
        let live = all.len();
        all.reserve(live);
    }
    all.push(Rc::downgrade(&buffers));
    gc::account(BUFFER_SIZE);
    Gc::new(builtin::INTERNAL, Stream(buffers))
}

/// Forgets the descriptor, without closing it, and what is buffered.
#[primitive("Primitive.stream_detach")]
fn detach(stream: Gc<Stream>) {
    stream.0.descriptor.set(-1);
    stream.0.start.set(0);
    stream.0.input.take();
    stream.0.output.take();
}

#[primitive("Primitive.stream_autoclose")]
fn autoclose(stream: Gc<Stream>, on: bool) {
    stream.0.autoclose.set(on);
}

#[primitive("Primitive.stream_is_file")]
fn is_file(stream: Gc<Stream>, on: bool) {
    stream.0.is_file.set(on);
}

/// Buffers the text, unless that would fill the buffer. Says whether it did.
#[primitive("Primitive.stream_buffer")]
fn buffer(stream: Gc<Stream>, text: Exact<Str>) -> bool {
    let mut output = stream.0.output.borrow_mut();
    let fits = output.len() + text.0.len() < BUFFER_SIZE;
    if fits {
        output.extend_from_slice(text.0.bytes());
    }
    fits
}

#[primitive("Primitive.stream_flush")]
fn flush(stream: Gc<Stream>) -> i64 {
    stream.0.flush()
}

#[primitive("Primitive.stream_discard_output")]
fn discard_output(stream: Gc<Stream>) {
    stream.0.output.take();
}

#[primitive("Primitive.stream_unflushed")]
fn unflushed(stream: Gc<Stream>) -> i64 {
    stream.0.output.borrow().len() as i64
}

/// Writes what every stream has buffered, for the end of the process.
#[primitive("Primitive.flush_all_streams")]
pub fn flush_all_streams() {
    // When memory ends, that may be in the middle of a change to the list or to a buffer.
    let Ok(all) = vm().state::<Streams>().0.try_borrow() else { return };
    for stream in all.iter().filter_map(Weak::upgrade).filter(|stream| stream.output.try_borrow_mut().is_ok()) {
        while stream.flush() == AGAIN && stream.descriptor.get() <= 2 {
            is_ready(stream.descriptor.get(), libc::POLLOUT, -1);
        }
    }
}

/// Writes the text from a byte offset, past any buffer.
#[primitive("Primitive.sys_write")]
fn sys_write(descriptor: i64, text: Exact<Str>, offset: i64) -> i64 {
    write(descriptor as i32, text.0.bytes().get(offset as usize..).unwrap_or_default())
}

/// Reads at most `most` more bytes into the buffer, and gives their count. A descriptor that would block gives
/// `EAGAIN`, whatever its mode.
#[primitive("Primitive.stream_fill")]
fn fill(stream: Gc<Stream>, most: i64) -> Result<i64> {
    stream.0.fill(most as usize)
}

/// Removes exactly `count` bytes, if they are buffered or one short read of a file brings them.
#[primitive("Primitive.stream_read")]
fn read(stream: Gc<Stream>, count: Value) -> Result<Option<Str>> {
    let Some(count @ 1..=BUFFER_SIZE) = count.as_fixnum().map(|count| count as usize) else { return Ok(None) };
    if stream.0.is_file.get() && stream.0.available() < count {
        stream.0.fill(count - stream.0.available())?;
    }
    Ok((stream.0.available() >= count).then(|| stream.0.take(count, Encoding::BINARY)))
}

#[primitive("Primitive.stream_available")]
fn available(stream: Gc<Stream>) -> i64 {
    stream.0.available() as i64
}

/// Removes at most `count` buffered bytes, as a binary String.
#[primitive("Primitive.stream_take")]
fn take(stream: Gc<Stream>, count: i64) -> Result<Str> {
    if (count as usize).min(stream.0.available()) > MAX_LENGTH {
        return Err(truby_runtime::error::no_memory());
    }
    let bytes = stream.0.take(count as usize, Encoding::BINARY);
    if stream.0.available() == 0 && stream.0.input.borrow().capacity() > 16 * BUFFER_SIZE {
        stream.0.input.take();
        stream.0.start.set(0);
    }
    Ok(bytes)
}

/// The buffered byte at `index`.
#[primitive("Primitive.stream_peek")]
fn peek(stream: Gc<Stream>, index: i64) -> Value {
    stream.0.input.borrow().get(stream.0.start.get() + index as usize).map(|&byte| i64::from(byte)).into()
}

#[primitive("Primitive.stream_skip")]
fn skip(stream: Gc<Stream>, count: i64) {
    stream.0.start.set(stream.0.start.get() + (count as usize).min(stream.0.available()));
}

/// The offset in the buffered input, from `from` on, at which `separator` next starts.
#[primitive("Primitive.stream_find")]
fn find(stream: Gc<Stream>, separator: Exact<Str>, from: i64) -> Option<i64> {
    stream.0.find(separator.0.bytes(), from as usize).map(|offset| offset as i64)
}

/// Removes the next line if all of it is buffered and the separator can be matched as plain bytes. `encoding` is
/// `nil` for the default.
#[primitive("Primitive.stream_line")]
fn line(stream: Gc<Stream>, separator: Value, chomp: bool, encoding: Value) -> Option<Str> {
    let encoding = from_object(encoding).unwrap_or_else(default_external);
    let is_plain = |separator: &Str| !separator.is_empty() && separator.is_ascii() && encoding.is_ascii_compatible();
    let separator = separator.cast().filter(is_plain)?.bytes();
    let (start, size) = (stream.0.start.get(), stream.0.find(separator, 0)?);
    let input = stream.0.input.borrow();
    let line = match &input[start..][..size + separator.len()] {
        [text @ .., b'\r', b'\n'] if chomp && separator == b"\n" => text,
        whole if chomp => &whole[..size],
        whole => whole,
    };
    (line.len() <= MAX_LENGTH).then(|| {
        stream.0.start.set(start + size + separator.len());
        Str::new(line, encoding)
    })
}

/// Adds every such line to `lines`, and gives their count.
#[primitive("Primitive.stream_lines")]
fn lines(stream: Gc<Stream>, separator: Value, chomp: bool, encoding: Value, lines: Exact<Array>) -> usize {
    std::iter::from_fn(|| line(stream, separator, chomp, encoding)).map(|line| lines.0.push(line)).count()
}

/// Puts bytes in front of the buffered input.
#[primitive("Primitive.stream_unread")]
fn unread(stream: Gc<Stream>, text: Exact<Str>) {
    let (bytes, end) = (text.0.bytes(), stream.0.start.get());
    let start = end.saturating_sub(bytes.len());
    stream.0.input.borrow_mut().splice(start..end, bytes.iter().copied());
    stream.0.start.set(start);
}

/// Whether the receiver's method `name` is Ruby code with one required parameter and no other.
#[primitive("Primitive.takes_one_argument?")]
fn takes_one_argument(receiver: Value, name: Exact<Symbol>) -> bool {
    let code =
        receiver.class_id().find_method(name.0).filter(|method| !method.is_core()).and_then(|method| method.code());
    code.is_some_and(|code| {
        code.parameters.required == 1 && code.parameter_slots == 1 + u32::from(code.parameters.block)
    })
}
