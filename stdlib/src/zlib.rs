//! Checksums, and single steps of zlib's streams. Buffers, errors and gzip files are in Ruby.
//! A status is zlib's own: 0 for success, 1 at the end, 2 for want of a dictionary, and less for an error.

#[allow(unsafe_code)]
mod stream;

use libz_sys::{Z_BUF_ERROR, Z_OK};
use std::cell::RefCell;
use stream::Stream;
use truby_runtime::convert::Exact;
use truby_runtime::{Foreign, Gc, Result, Str, Value, builtin, primitive};

/// The most that one step writes.
const CHUNK: usize = 16_384;
/// A status that zlib does not use.
const FULL: i32 = 3;

struct Shared(RefCell<Stream>);

impl Foreign for Shared {}

#[primitive("Primitive.crc32")]
fn crc32(data: Str, initial: i64) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(initial as u32);
    hasher.update(data.bytes());
    hasher.finalize()
}

/// The checksum of two texts in a row, from that of each and the length of the second.
#[primitive("Primitive.crc32_combine")]
fn crc32_combine(first: i64, second: i64, length: i64) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(first as u32);
    hasher.combine(&crc32fast::Hasher::new_with_initial_len(second as u32, length as u64));
    hasher.finalize()
}

#[primitive("Primitive.adler32")]
fn adler32(data: Str, initial: i64) -> u32 {
    let mut hasher = adler2::Adler32::from_checksum(initial as u32);
    hasher.write_slice(data.bytes());
    hasher.checksum()
}

#[primitive("Primitive.zlib_version")]
fn version() -> String {
    stream::version()
}

/// A number that does not fit becomes one that zlib refuses.
fn setting(number: i64) -> i32 {
    number.try_into().unwrap_or(i32::MAX)
}

fn stream_or_status(outcome: std::result::Result<Stream, i32>) -> Value {
    outcome.map_or_else(Value::from, |stream| Gc::new(builtin::OBJECT, Shared(stream.into())).into())
}

#[primitive("Primitive.zlib_deflater")]
fn deflater(level: i64, bits: i64, memory_level: i64, strategy: i64) -> Value {
    stream_or_status(Stream::deflater(setting(level), setting(bits), setting(memory_level), setting(strategy)))
}

#[primitive("Primitive.zlib_inflater")]
fn inflater(bits: i64) -> Value {
    stream_or_status(Stream::inflater(setting(bits)))
}

#[primitive("Primitive.zlib_copy")]
fn copy(stream: Gc<Shared>) -> Value {
    stream_or_status(stream.0.borrow_mut().copy())
}

#[primitive("Primitive.zlib_reset")]
fn reset(stream: Gc<Shared>) -> i32 {
    stream.0.borrow_mut().reset()
}

#[primitive("Primitive.zlib_end")]
fn end(stream: Gc<Shared>) {
    stream.0.borrow_mut().end();
}

/// Consumes what it can from the front of `input`, and appends to `output`. That gets at most a chunk, or with
/// `in_chunks` what completes one. The status is `FULL` if it got that much, and 0 if more input is wanted.
#[primitive("Primitive.zlib_step")]
fn step(stream: Gc<Shared>, input: Exact<Str>, flush: i64, output: Exact<Str>, in_chunks: bool) -> Result<i32> {
    let (mut stream, input, output) = (stream.0.borrow_mut(), input.0, output.0);
    let mut written = Vec::with_capacity(CHUNK - if in_chunks { output.len() % CHUNK } else { 0 });
    let status = match stream.step(input.bytes(), setting(flush), &mut written) {
        Z_OK | Z_BUF_ERROR if written.len() == written.capacity() => FULL,
        Z_BUF_ERROR => Z_OK,
        status => status,
    };
    consume(&stream, input);
    output.append(&written).map(|()| status)
}

/// Leaves in `input` what the stream's last call did not read.
fn consume(stream: &Stream, input: Str) {
    input.narrow(input.len().saturating_sub(stream.fields().avail_in as usize)..input.len());
}

/// Changes a deflater's settings, appending to `output` what it held back.
#[primitive("Primitive.zlib_params")]
fn params(stream: Gc<Shared>, level: i64, strategy: i64, output: Exact<Str>) -> Result<i32> {
    let mut written = Vec::with_capacity(CHUNK);
    let status = stream.0.borrow_mut().params(setting(level), setting(strategy), &mut written);
    output.0.append(&written).map(|()| status)
}

#[primitive("Primitive.zlib_set_dictionary")]
fn set_dictionary(stream: Gc<Shared>, dictionary: Str) -> i32 {
    stream.0.borrow_mut().set_dictionary(dictionary.bytes())
}

/// Consumes input up to a full flush.
#[primitive("Primitive.zlib_sync")]
fn sync(stream: Gc<Shared>, input: Exact<Str>) -> i32 {
    let status = stream.0.borrow_mut().sync(input.0.bytes());
    consume(&stream.0.borrow(), input.0);
    status
}

#[primitive("Primitive.zlib_sync_point")]
fn sync_point(stream: Gc<Shared>) -> i32 {
    stream.0.borrow_mut().sync_point()
}

#[primitive("Primitive.zlib_message")]
fn message(stream: Gc<Shared>) -> Option<String> {
    stream.0.borrow().message()
}

/// The bytes read, the bytes written, the checksum or the type of the data.
#[primitive("Primitive.zlib_field")]
fn field(stream: Gc<Shared>, index: i64) -> Option<i64> {
    let stream = stream.0.borrow();
    let fields = stream.fields();
    let all = [fields.total_in as i64, fields.total_out as i64, fields.adler as i64, fields.data_type.into()];
    all.get(index as usize).copied()
}
