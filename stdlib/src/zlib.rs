//! Checksums, and single steps of zlib's streams. Buffers and gzip files are in Ruby.

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use std::cell::RefCell;
use truby_runtime::{Array, Encoding, Foreign, Gc, Result, Str, Unwind, Value, builtin, class, primitive, raise};

/// The most that one step writes.
const CHUNK: usize = 16_384;

enum Codec {
    Deflate(Compress),
    Inflate(Decompress),
}

struct Stream(RefCell<Codec>);

impl Foreign for Stream {}

fn stream_error() -> Unwind {
    raise(class!("Zlib::StreamError"), "stream error")
}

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

fn compression(level: i64) -> Result<Compression> {
    match level {
        -1 => Ok(Compression::default()),
        0..=9 => Ok(Compression::new(level as u32)),
        _ => Err(stream_error()),
    }
}

/// A stream that deflates at a level, or with none inflates. Negative `bits` mean no header, and 16 more a gzip one.
#[primitive("Primitive.zlib_stream")]
fn stream(bits: i64, level: Option<i64>) -> Result<Gc<Stream>> {
    if !matches!(bits, -15..=-8 | 8..=15 | 24..=31) {
        return Err(stream_error());
    }
    let window = (bits.abs() % 16).max(9) as u8;
    let codec = match level.map(compression).transpose()? {
        Some(level) if bits > 15 => Codec::Deflate(Compress::new_gzip(level, window)),
        Some(level) => Codec::Deflate(Compress::new_with_window_bits(level, bits > 0, window)),
        None if bits > 15 => Codec::Inflate(Decompress::new_gzip(window)),
        None => Codec::Inflate(Decompress::new_with_window_bits(bits > 0, window)),
    };
    Ok(Gc::new(builtin::OBJECT, Stream(codec.into())))
}

/// Returns what was written, how much of the input was read, and whether the stream has ended. In place of the last,
/// an Integer is the checksum of a dictionary that the stream needs.
#[primitive("Primitive.zlib_step")]
fn step(stream: Gc<Stream>, input: Str, offset: i64, flush: i64, room: i64) -> Result<Array> {
    let input = input.bytes().get(offset as usize..).unwrap_or_default();
    let mut out = Vec::with_capacity((room as usize).clamp(1, CHUNK));
    let (read, outcome): (u64, Value) = match &mut *stream.0.borrow_mut() {
        Codec::Deflate(codec) => {
            let flush = match flush {
                0 => FlushCompress::None,
                1 => FlushCompress::Partial,
                2 => FlushCompress::Sync,
                3 => FlushCompress::Full,
                4 => FlushCompress::Finish,
                _ => return Err(stream_error()),
            };
            let before = codec.total_in();
            let status = codec.compress_vec(input, &mut out, flush).map_err(|_| stream_error())?;
            (codec.total_in() - before, (status == Status::StreamEnd).into())
        }
        Codec::Inflate(codec) => {
            let before = codec.total_in();
            let outcome = match codec.decompress_vec(input, &mut out, FlushDecompress::Sync) {
                Ok(status) => (status == Status::StreamEnd).into(),
                Err(error) => match error.needs_dictionary() {
                    Some(checksum) => checksum.into(),
                    None => return Err(raise(class!("Zlib::DataError"), error.message().unwrap_or("data error"))),
                },
            };
            (codec.total_in() - before, outcome)
        }
    };
    Ok(Array::from_slice(&[Str::new(&out, Encoding::BINARY).into(), (read as i64).into(), outcome]))
}

#[primitive("Primitive.zlib_set_dictionary")]
fn set_dictionary(stream: Gc<Stream>, dictionary: Str) -> Result<u32> {
    match &mut *stream.0.borrow_mut() {
        Codec::Deflate(codec) => codec.set_dictionary(dictionary.bytes()).map_err(|_| stream_error()),
        Codec::Inflate(codec) => codec.set_dictionary(dictionary.bytes()).map_err(|_| stream_error()),
    }
}
