//! The storage of a String: bytes, an encoding and a cached code range.
//!
//! Bytes start inside the string's own cell. A string with no capacity shares its bytes, and copies them before it
//! writes. Nothing here checks for frozenness.

use super::{handle, header};
use crate::class::ClassId;
use crate::gc::{self, Tracer};
use crate::{Kind, Result, Value, builtin};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

handle!(Str, String);

/// An index into the core library's table of encodings.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Encoding(pub u8);

impl Encoding {
    pub const BINARY: Encoding = Encoding(0);
    pub const UTF_8: Encoding = Encoding(1);
    pub const US_ASCII: Encoding = Encoding(2);
    /// Encodings from this index on, such as UTF-16, are not compatible with ASCII.
    pub const FIRST_WIDE: u8 = 128;

    #[inline(always)]
    pub fn is_ascii_compatible(self) -> bool {
        self.0 < Encoding::FIRST_WIDE
    }
}

/// What is known about the bytes. Any change to them or to the encoding resets it to `Unknown`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum CodeRange {
    Unknown,
    /// Only ASCII, in an encoding that is compatible with it.
    Ascii,
    Valid,
    Broken,
}

#[repr(C)]
struct Layout {
    header: u64,
    bytes: *mut u8,
    length: usize,
    capacity: u32,
    encoding: Encoding,
    code_range: CodeRange,
    flags: u16,
}

pub const BYTES_OFFSET: usize = 8;
pub const LENGTH_OFFSET: usize = 16;
pub const CAPACITY_OFFSET: usize = 24;
pub const ENCODING_OFFSET: usize = 28;
pub const CODE_RANGE_OFFSET: usize = 29;
pub const SIZE: usize = size_of::<Layout>();
pub const MAX_LENGTH: usize = u32::MAX as usize;
const CHILLED: u16 = 1;
const LARGEST_INLINE: usize = 224;
/// Copying fewer bytes than this is cheaper than making the original copy on its next write.
const SMALLEST_SHARED: usize = 64;

impl Str {
    #[inline(always)]
    fn layout<'a>(self) -> &'a mut Layout {
        // SAFETY: the cell has this layout, and no method lets the reference outlive one of its own steps.
        unsafe { &mut *self.0.word(0) }
    }

    #[inline(always)]
    fn inline(class: ClassId, capacity: usize, encoding: Encoding) -> Str {
        let size = truby_heap::cell_size(SIZE + capacity);
        let header = header(class, Kind::String);
        let string = Str(gc::allocate(header, size));
        let (bytes, capacity) = (string.0.word(SIZE / 8), (size - SIZE) as u32);
        let layout = Layout { header, bytes, length: 0, capacity, encoding, code_range: CodeRange::Unknown, flags: 0 };
        // SAFETY: the cell is at least as large as its layout.
        unsafe { string.0.word::<Layout>(0).write(layout) };
        string
    }

    /// An empty binary instance of String or of a subclass.
    pub fn allocate(class: impl Into<ClassId>) -> Str {
        Str::inline(class.into(), 16, Encoding::BINARY)
    }

    /// For a capacity that a program chose: too large a one raises.
    #[inline]
    pub fn try_with_capacity(capacity: usize, encoding: Encoding) -> Result<Str> {
        if capacity <= LARGEST_INLINE {
            return Ok(Str::inline(builtin::STRING, capacity, encoding));
        }
        let string = Str::inline(builtin::STRING, 0, encoding);
        string.relocate(capacity)?;
        Ok(string)
    }

    /// For a capacity in proportion to what is already in memory.
    #[inline]
    pub fn with_capacity(capacity: usize, encoding: Encoding) -> Str {
        Str::try_with_capacity(capacity, encoding).unwrap_or_else(|_| gc::out_of_memory())
    }

    #[inline]
    pub fn new(bytes: &[u8], encoding: Encoding) -> Str {
        let string = Str::with_capacity(bytes.len(), encoding);
        // SAFETY: the new storage has room for them.
        unsafe { string.layout().bytes.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        string.layout().length = bytes.len();
        string
    }

    pub fn utf8(text: &str) -> Str {
        Str::new(text.as_bytes(), Encoding::UTF_8)
    }

    /// A new String of these bytes. Long ones are shared.
    #[inline]
    pub fn byte_slice(self, range: Range<usize>) -> Str {
        let whole = range.len() == self.len();
        let bytes = &self.bytes()[range];
        // The original pays for sharing with a copy of all of itself, so a small part of a writable one is copied.
        let worth_sharing = self.layout().capacity == 0 || bytes.len() >= self.len() / 2;
        let part = if bytes.len() < SMALLEST_SHARED || !worth_sharing {
            Str::new(bytes, self.encoding())
        } else {
            let part = Str::inline(builtin::STRING, 0, self.encoding());
            (part.layout().bytes, part.layout().length) = (bytes.as_ptr().cast_mut(), bytes.len());
            self.layout().capacity = 0;
            part
        };
        if whole || self.code_range() == CodeRange::Ascii {
            part.set_code_range(self.code_range());
        }
        part
    }

    /// A new String with the same content.
    #[inline]
    pub fn duplicate(self) -> Str {
        self.byte_slice(0..self.len())
    }

    /// Marks a frozen template, so that the literals made from it are chilled.
    pub fn chill(self) -> Str {
        self.layout().flags |= CHILLED;
        self
    }

    /// Whether this came from a literal that a later Ruby will freeze, and is unchanged.
    pub fn is_chilled(self) -> bool {
        self.layout().flags & CHILLED != 0
    }

    /// The words of a new String that shares the bytes of this one, which is frozen.
    #[inline(always)]
    pub fn shared_words(self) -> [u64; SIZE / 8] {
        let Layout { bytes, length, encoding, code_range, flags, .. } = *self.layout();
        let last = u64::from(encoding.0) << 32 | (code_range as u64) << 40 | u64::from(flags) << 48;
        [header(builtin::STRING, Kind::String), bytes as u64, length as u64, last]
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.layout().length
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The bytes as they are now. Do not hold the slice while the string may change.
    #[inline(always)]
    pub fn bytes<'a>(self) -> &'a [u8] {
        // SAFETY: that many bytes are initialized, and the slice keeps their storage alive.
        unsafe { std::slice::from_raw_parts(self.layout().bytes, self.len()) }
    }

    /// For messages: invalid bytes are replaced.
    pub fn to_text<'a>(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }

    #[inline(always)]
    pub fn encoding(self) -> Encoding {
        self.layout().encoding
    }

    pub fn set_encoding(self, encoding: Encoding) {
        self.layout().encoding = encoding;
        self.set_code_range(CodeRange::Unknown);
    }

    #[inline(always)]
    pub fn code_range(self) -> CodeRange {
        self.layout().code_range
    }

    #[inline(always)]
    pub fn set_code_range(self, code_range: CodeRange) {
        self.layout().code_range = code_range;
    }

    #[inline]
    pub fn is_ascii(self) -> bool {
        if self.code_range() == CodeRange::Unknown && self.encoding().is_ascii_compatible() && self.bytes().is_ascii() {
            self.set_code_range(CodeRange::Ascii);
        }
        self.code_range() == CodeRange::Ascii
    }

    /// Whether this is valid and not ASCII, as far as that can be told without the table of encodings.
    pub(crate) fn is_known_valid(self) -> bool {
        if self.code_range() == CodeRange::Unknown && !self.is_ascii() {
            let is_utf8 = self.encoding() == Encoding::UTF_8 && str::from_utf8(self.bytes()).is_ok();
            if is_utf8 || self.encoding() == Encoding::BINARY {
                self.set_code_range(CodeRange::Valid);
            }
        }
        self.code_range() == CodeRange::Valid
    }

    /// `String#<=>`.
    #[inline]
    pub fn order(self, other: Str) -> Ordering {
        match self.bytes().cmp(other.bytes()) {
            Ordering::Equal if !self.same_text(other) => self.encoding().0.cmp(&other.encoding().0),
            order => order,
        }
    }

    /// `String#eql?`.
    #[inline]
    pub fn same_text(self, other: Str) -> bool {
        self.bytes() == other.bytes()
            && (self.encoding() == other.encoding() || self.is_empty() || self.is_ascii() && other.is_ascii())
    }

    /// Lets `change` overwrite the bytes. It must not run Ruby code or use the string otherwise.
    #[inline]
    pub fn modify<T>(self, change: impl FnOnce(&mut [u8]) -> T) -> Result<T> {
        self.reserve(0)?;
        // SAFETY: the bytes are initialized and not shared, and nothing else reaches them meanwhile.
        Ok(change(unsafe { std::slice::from_raw_parts_mut(self.layout().bytes, self.len()) }))
    }

    /// Appends `bytes`, which may be the string's own.
    #[inline]
    pub fn append(self, bytes: &[u8]) -> Result<()> {
        self.reserve(bytes.len())?;
        // SAFETY: there is room for them after the present bytes.
        unsafe { self.layout().bytes.add(self.len()).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        self.layout().length += bytes.len();
        Ok(())
    }

    /// Appends `other`, keeping what is known of the code range. The encoding stays.
    #[inline]
    pub fn append_string(self, other: Str) -> Result<()> {
        let code_range = match self.code_range() {
            _ if self.is_empty() && other.encoding() == self.encoding() => other.code_range(),
            known @ (CodeRange::Ascii | CodeRange::Valid) if other.is_ascii() => known,
            CodeRange::Ascii | CodeRange::Valid if other.is_known_valid() => CodeRange::Valid,
            _ => CodeRange::Unknown,
        };
        self.append(other.bytes())?;
        self.set_code_range(code_range);
        Ok(())
    }

    /// A new String of this one followed by `other`, in this one's encoding.
    #[inline]
    pub fn followed_by(self, other: Str) -> Result<Str> {
        let both = Str::try_with_capacity(self.len() + other.len(), self.encoding())?;
        both.append_string(self)?;
        both.append_string(other).map(|()| both)
    }

    /// Takes the bytes and the encoding of `other`. Long ones are shared.
    pub fn replace_with(self, other: Str) -> Result<()> {
        let Layout { bytes, length, encoding, code_range, .. } = *other.layout();
        if self == other {
            return Ok(());
        } else if length < SMALLEST_SHARED {
            self.layout().length = 0;
            self.append(other.bytes())?;
        } else {
            (self.layout().bytes, self.layout().length) = (bytes, length);
            (self.layout().capacity, other.layout().capacity) = (0, 0);
            self.touch();
        }
        (self.layout().encoding, self.layout().code_range) = (encoding, code_range);
        Ok(())
    }

    /// Drops the bytes outside `range` without moving any.
    pub fn narrow(self, range: Range<usize>) {
        let start = if range.is_empty() { 0 } else { range.start };
        let length = self.bytes()[range].len();
        let layout = self.layout();
        (layout.bytes, layout.length) = (layout.bytes.wrapping_add(start), length);
        layout.capacity = layout.capacity.saturating_sub(start as u32);
        if layout.code_range != CodeRange::Ascii {
            layout.code_range = CodeRange::Unknown;
        }
    }

    /// Shortens the string, or pads it with zeros.
    pub fn resize(self, length: usize) -> Result<()> {
        if let Some(more @ 1..) = length.checked_sub(self.len()) {
            self.reserve(more)?;
            // SAFETY: there is room for them after the present bytes.
            unsafe { self.layout().bytes.add(self.len()).write_bytes(0, more) };
        }
        self.layout().length = length;
        self.layout().flags &= !CHILLED;
        self.set_code_range(CodeRange::Unknown);
        Ok(())
    }

    /// Replaces `range`, which lies inside the string, with `bytes`, which may be the string's own.
    pub fn splice(self, range: Range<usize>, bytes: &[u8]) -> Result<()> {
        if self.bytes().as_ptr_range().contains(&bytes.as_ptr()) {
            return self.splice(range, &Vec::from(bytes));
        }
        let (old, new) = (self.len(), self.len() - range.len() + bytes.len());
        self.resize(old.max(new))?;
        self.modify(|all| {
            all.copy_within(range.end..old, range.start + bytes.len());
            all[range.start..][..bytes.len()].copy_from_slice(bytes);
        })?;
        self.resize(new)
    }

    /// Makes the bytes the string's own, with room for `more`, and forgets the code range.
    #[inline(always)]
    pub fn reserve(self, more: usize) -> Result<()> {
        self.set_code_range(CodeRange::Unknown);
        let needed = self.len().saturating_add(more);
        if needed <= self.layout().capacity as usize {
            return Ok(());
        }
        self.relocate(if more == 0 { needed } else { needed.max((self.len() * 2 + 24).min(MAX_LENGTH)) })
    }

    #[cold]
    fn relocate(self, capacity: usize) -> Result<()> {
        if capacity > MAX_LENGTH {
            return Err(crate::error::no_memory());
        }
        // A literal shares its bytes, so its first write comes here.
        self.layout().flags &= !CHILLED;
        let (storage, capacity) = gc::allocate_storage(Kind::Bytes, capacity)?;
        // SAFETY: the new storage holds at least the present bytes.
        unsafe { storage.copy_from_nonoverlapping(self.layout().bytes, self.len()) };
        (self.layout().bytes, self.layout().capacity) = (storage, capacity as u32);
        self.touch();
        Ok(())
    }

    #[inline]
    pub(crate) fn trace(self, tracer: &mut Tracer) {
        let Layout { bytes, length, capacity, .. } = *self.layout();
        // With neither length nor capacity the pointer may be just past its cell.
        let is_elsewhere = if capacity == 0 { length != 0 } else { bytes as usize != self.bits() as usize + SIZE };
        if is_elsewhere {
            tracer.mark_storage(bytes as usize);
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Str::utf8(text).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Str::utf8(&text).into()
    }
}
