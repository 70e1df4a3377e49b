//! The memory behind an `IO::Buffer` or a `StringIO`: the bytes of a String, or a mapping of a file.
//! Every access checks its range.

use super::failure;
use truby_runtime::convert::Exact;
use truby_runtime::error::argument_error;
use truby_runtime::{Encoding, Foreign, Gc, Result, Str, Value, builtin, gc, primitive};

struct Mapping {
    start: *mut u8,
    length: usize,
    is_writable: bool,
}

impl Foreign for Mapping {}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the whole of a mapping that nothing else refers to.
        unsafe { libc::munmap(self.start.cast(), self.length) };
    }
}

#[primitive("Primitive.sys_mmap")]
fn map(descriptor: i64, length: i64, offset: i64, is_writable: bool, is_shared: bool) -> Value {
    let protection = libc::PROT_READ | if is_writable { libc::PROT_WRITE } else { 0 };
    let (sharing, length) = (if is_shared { libc::MAP_SHARED } else { libc::MAP_PRIVATE }, length as usize);
    // SAFETY: the system chooses an address that is not in use.
    let start = unsafe { libc::mmap(std::ptr::null_mut(), length, protection, sharing, descriptor as i32, offset) };
    if start == libc::MAP_FAILED {
        return failure().into();
    }
    gc::account(length);
    Gc::new(builtin::INTERNAL, Mapping { start: start.cast(), length, is_writable }).into()
}

#[primitive("Primitive.page_size")]
fn page_size() -> i64 {
    // SAFETY: the call takes an integer.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) }
}

fn bytes<'a>(memory: Value) -> &'a [u8] {
    match memory.cast::<Gc<Mapping>>() {
        // SAFETY: the mapping is readable, and lasts while the caller holds it.
        Some(mapping) => unsafe { std::slice::from_raw_parts(mapping.start, mapping.length) },
        None => memory.cast().map_or(&[], Str::bytes),
    }
}

fn part(memory: Value, offset: i64, length: usize) -> Result<std::ops::Range<usize>> {
    let range = offset as usize..(offset as usize).saturating_add(length);
    let outside = || argument_error("Specified offset+length is bigger than the buffer size!");
    bytes(memory).get(range.clone()).map(|_| range).ok_or_else(outside)
}

#[primitive("Primitive.memory_address")]
fn address(memory: Value) -> i64 {
    if memory.is_nil() { 0 } else { bytes(memory).as_ptr() as i64 }
}

#[primitive("Primitive.memory_read")]
fn read(memory: Value, offset: i64, length: i64) -> Result<Str> {
    let range = part(memory, offset, length as usize)?;
    let text = Str::try_with_capacity(range.len(), Encoding::BINARY)?;
    text.append(&bytes(memory)[range]).map(|()| text)
}

#[primitive("Primitive.memory_write")]
fn write(memory: Value, offset: i64, text: Exact<Str>) -> Result<()> {
    let (range, source) = (part(memory, offset, text.0.len())?, text.0.bytes().to_vec());
    if let Some(string) = memory.cast::<Str>() {
        memory.check_mutable()?;
        string.modify(|all| all[range].copy_from_slice(&source))?;
    } else if let Some(mapping) = memory.cast::<Gc<Mapping>>().filter(|mapping| mapping.is_writable) {
        // SAFETY: the range was checked, and the source is a copy.
        unsafe { mapping.start.add(range.start).copy_from_nonoverlapping(source.as_ptr(), source.len()) };
    }
    Ok(())
}

/// Replaces up to `count` bytes, whatever the encodings.
#[primitive("Primitive.splice_bytes")]
fn splice(text: Exact<Str>, offset: i64, count: i64, new: Exact<Str>) -> Result<()> {
    Value::from(text.0).check_mutable()?;
    let start = (offset as usize).min(text.0.len());
    text.0.splice(start..start.saturating_add(count as usize).min(text.0.len()), new.0.bytes())
}
