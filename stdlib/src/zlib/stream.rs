//! A safe interface to one of zlib's streams.
//!
//! zlib's state points back at the `z_stream`, so that never moves. Between calls its buffers dangle, and every call
//! that reads them sets them first. zlib refuses a stream that has ended or failed to start.

use libz_sys as z;
use std::ffi::{CStr, c_int, c_uint, c_void};
use std::ptr::{NonNull, null_mut};
use truby_runtime::gc;

const FIELDS_SIZE: c_int = size_of::<z::z_stream>() as c_int;

unsafe extern "C" {
    fn inflateSyncPoint(stream: z::z_streamp) -> c_int;
}

extern "C" fn allocate(_: *mut c_void, count: c_uint, size: c_uint) -> *mut c_void {
    let size = count as usize * size as usize;
    gc::account(size);
    // SAFETY: any size may be asked for.
    unsafe { libc::malloc(size) }
}

unsafe extern "C" fn free(_: *mut c_void, memory: *mut c_void) {
    // SAFETY: zlib passes what `allocate` gave it, once.
    unsafe { libc::free(memory) }
}

pub fn version() -> String {
    // SAFETY: the version is a static C string.
    unsafe { CStr::from_ptr(z::zlibVersion()) }.to_string_lossy().into_owned()
}

pub struct Stream {
    fields: NonNull<z::z_stream>,
    deflates: bool,
}

impl Stream {
    fn start(deflates: bool, initialize: impl FnOnce(z::z_streamp) -> c_int) -> Result<Stream, c_int> {
        let fields = Box::new(z::z_stream {
            next_in: null_mut(),
            avail_in: 0,
            total_in: 0,
            next_out: null_mut(),
            avail_out: 0,
            total_out: 0,
            msg: null_mut(),
            state: null_mut(),
            zalloc: allocate,
            zfree: free,
            opaque: null_mut(),
            data_type: 0,
            adler: 0,
            reserved: 0,
        });
        let stream = Stream { fields: Box::leak(fields).into(), deflates };
        match initialize(stream.fields.as_ptr()) {
            z::Z_OK => Ok(stream),
            status => Err(status),
        }
    }

    pub fn deflater(level: c_int, bits: c_int, memory_level: c_int, strategy: c_int) -> Result<Stream, c_int> {
        // SAFETY: the fields are fresh, and zlib checks the settings.
        Stream::start(true, |fields| unsafe {
            z::deflateInit2_(fields, level, z::Z_DEFLATED, bits, memory_level, strategy, z::zlibVersion(), FIELDS_SIZE)
        })
    }

    pub fn inflater(bits: c_int) -> Result<Stream, c_int> {
        // SAFETY: the fields are fresh, and zlib checks the setting.
        Stream::start(false, |fields| unsafe { z::inflateInit2_(fields, bits, z::zlibVersion(), FIELDS_SIZE) })
    }

    pub fn copy(&mut self) -> Result<Stream, c_int> {
        let copy = if self.deflates { z::deflateCopy } else { z::inflateCopy };
        // SAFETY: the target is fresh, and the source is of the function's kind.
        Stream::start(self.deflates, |fields| unsafe { copy(fields, self.fields.as_ptr()) })
    }

    pub fn fields(&self) -> &z::z_stream {
        // SAFETY: they live as long as `self`, and change only through `&mut self`.
        unsafe { self.fields.as_ref() }
    }

    pub fn message(&self) -> Option<String> {
        let message = self.fields().msg;
        // SAFETY: a message is a static C string.
        (!message.is_null()).then(|| unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned())
    }

    /// Runs `call` with `input` to read, and the spare capacity of `output` to write.
    fn with_buffers(&mut self, input: &[u8], output: &mut Vec<u8>, call: impl FnOnce(z::z_streamp) -> c_int) -> c_int {
        let (fields, spare) = (self.fields.as_ptr(), output.spare_capacity_mut());
        let (Ok(length), Ok(room)) = (c_uint::try_from(input.len()), c_uint::try_from(spare.len())) else {
            return z::Z_STREAM_ERROR;
        };
        // SAFETY: both buffers outlive the call, and zlib initializes as much of the room as it counts off.
        unsafe {
            ((*fields).next_in, (*fields).avail_in) = (input.as_ptr().cast_mut(), length);
            ((*fields).next_out, (*fields).avail_out) = (spare.as_mut_ptr().cast(), room);
            let status = call(fields);
            output.set_len(output.len() + (room - (*fields).avail_out) as usize);
            status
        }
    }

    pub fn step(&mut self, input: &[u8], flush: c_int, output: &mut Vec<u8>) -> c_int {
        let step = if self.deflates { z::deflate } else { z::inflate };
        // SAFETY: the stream is of the function's kind, and has its buffers.
        self.with_buffers(input, output, |fields| unsafe { step(fields, flush) })
    }

    pub fn params(&mut self, level: c_int, strategy: c_int, output: &mut Vec<u8>) -> c_int {
        if !self.deflates {
            return z::Z_STREAM_ERROR;
        }
        // SAFETY: the stream deflates, and has its buffers.
        self.with_buffers(&[], output, |fields| unsafe { z::deflateParams(fields, level, strategy) })
    }

    pub fn sync(&mut self, input: &[u8]) -> c_int {
        if self.deflates {
            return z::Z_STREAM_ERROR;
        }
        // SAFETY: the stream inflates, and has its buffers.
        self.with_buffers(input, &mut Vec::new(), |fields| unsafe { z::inflateSync(fields) })
    }

    pub fn sync_point(&mut self) -> c_int {
        // SAFETY: the stream inflates, and the call uses no buffer.
        if self.deflates { z::Z_STREAM_ERROR } else { unsafe { inflateSyncPoint(self.fields.as_ptr()) } }
    }

    pub fn set_dictionary(&mut self, dictionary: &[u8]) -> c_int {
        let set = if self.deflates { z::deflateSetDictionary } else { z::inflateSetDictionary };
        let Ok(length) = dictionary.len().try_into() else { return z::Z_STREAM_ERROR };
        // SAFETY: the stream is of the function's kind, which copies the dictionary and uses no other buffer.
        unsafe { set(self.fields.as_ptr(), dictionary.as_ptr(), length) }
    }

    pub fn reset(&mut self) -> c_int {
        let reset = if self.deflates { z::deflateReset } else { z::inflateReset };
        // SAFETY: the stream is of the function's kind, which uses no buffer.
        unsafe { reset(self.fields.as_ptr()) }
    }

    /// Frees the state without waiting for the collector.
    pub fn end(&mut self) {
        let end = if self.deflates { z::deflateEnd } else { z::inflateEnd };
        // SAFETY: the stream is of the function's kind, which does nothing a second time.
        unsafe { end(self.fields.as_ptr()) };
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.end();
        // SAFETY: `start` leaked this box, and zlib no longer points at it.
        drop(unsafe { Box::from_raw(self.fields.as_ptr()) });
    }
}
