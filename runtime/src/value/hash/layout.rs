//! How a Hash lies in memory.
//!
//! After the entries come the low halves of their codes, unless the hash is small and all its keys are immediates.
//! An indexed hash goes on with the index, and then with a position before which all entries are gaps.

use crate::Value;
use crate::value::key::identity_code;
use std::mem::offset_of;

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// [`Value::MISSING`] in a gap.
    pub key: Value,
    pub value: Value,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub header: u64,
    pub entries: *mut Entry,
    pub length: u32,
    /// How many entries are in use, gaps included.
    pub used: u32,
    pub default: Value,
    pub iterations: u32,
    pub flags: u16,
    pub room: Room,
}

pub const ENTRIES_OFFSET: usize = offset_of!(Layout, entries);
pub const LENGTH_OFFSET: usize = offset_of!(Layout, length);
pub const USED_OFFSET: usize = offset_of!(Layout, used);
pub const ITERATIONS_OFFSET: usize = offset_of!(Layout, iterations);
/// An entry is its key and then its value.
pub const ENTRY_WORDS: usize = size_of::<Entry>() / 8;
pub(super) const LARGEST_UNINDEXED: usize = 8;

/// What the storage of a hash has room for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Room {
    /// This many entries whose keys are immediates, and so need no code kept.
    Bare(u8),
    Coded(u8),
    /// Two to this power of entries.
    Indexed(u8),
}

impl Room {
    #[inline(always)]
    pub fn new(capacity: usize, is_bare: bool) -> Room {
        match capacity {
            0..=LARGEST_UNINDEXED if is_bare => Room::Bare(capacity as u8),
            0..=LARGEST_UNINDEXED => Room::Coded(capacity as u8),
            _ => Room::Indexed(capacity.next_power_of_two().ilog2() as u8),
        }
    }

    #[inline(always)]
    pub fn capacity(self) -> usize {
        match self {
            Room::Bare(capacity) | Room::Coded(capacity) => capacity.into(),
            Room::Indexed(power) => 1 << power,
        }
    }

    #[inline(always)]
    pub fn bytes(self) -> usize {
        let entries = self.capacity() * size_of::<Entry>();
        match self {
            Room::Bare(_) => entries,
            Room::Coded(_) => entries + self.capacity().next_multiple_of(2) * 4,
            Room::Indexed(_) => entries + self.capacity() * 12 + 8,
        }
    }
}

impl Layout {
    #[inline(always)]
    pub fn entries<'a>(&self) -> &'a mut [Entry] {
        // SAFETY: that many entries are initialized, and no method lets the slice outlive one of its own steps.
        unsafe { std::slice::from_raw_parts_mut(self.entries, self.used as usize) }
    }

    #[inline(always)]
    fn codes(&self) -> Option<*mut u32> {
        (!matches!(self.room, Room::Bare(_))).then(|| self.entries.wrapping_add(self.room.capacity()).cast())
    }

    /// The code at a position that is in use.
    #[inline(always)]
    pub fn code_at(&self, position: usize) -> u32 {
        let key = self.entries()[position].key;
        // SAFETY: each entry in use has its code.
        self.codes().map_or_else(|| identity_code(key) as u32, |codes| unsafe { *codes.add(position) })
    }

    /// Open addressing over twice the capacity: an entry's position plus one, or zero. With it, the position before
    /// which all entries are gaps.
    #[inline(always)]
    pub fn index<'a>(&self) -> Option<(&'a mut [u32], &'a mut u32)> {
        let Room::Indexed(power) = self.room else { return None };
        let start = self.codes()?.wrapping_add(1 << power);
        // SAFETY: as in `entries`; both follow the codes.
        Some(unsafe { (std::slice::from_raw_parts_mut(start, 2 << power), &mut *start.add(2 << power)) })
    }

    /// Puts an entry after the last, without entering it in the index.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry, code: impl FnOnce() -> u32) {
        let position = self.used as usize;
        assert!(position < self.room.capacity());
        // SAFETY: there is room for one more entry, and for its code if codes are kept.
        unsafe {
            self.entries.add(position).write(entry);
            if let Some(codes) = self.codes() {
                codes.add(position).write(code());
            }
        }
        self.used += 1;
        self.length += 1;
    }

    /// Takes the entries of `source`, with their codes and index, as they are. It has other storage with the same room.
    pub fn copy_from(&mut self, source: &Layout) {
        assert!(self.room == source.room && self.entries != source.entries);
        // SAFETY: both have storage of this size, and they are apart.
        unsafe { self.entries.cast::<u8>().copy_from_nonoverlapping(source.entries.cast(), source.room.bytes()) };
        (self.length, self.used) = (source.length, source.used);
    }
}
