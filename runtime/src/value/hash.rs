//! The storage of a Hash: entries in insertion order, and an index into them once there are more than a few.
//!
//! A removed entry stays as a gap until the entries next move, so positions are stable while no key is added.
//! Nothing here checks for frozenness, iteration or defaults.

use super::key::{self, identity_code};
use super::{handle, header};
use crate::class::ClassId;
use crate::gc::{self, Tracer};
use crate::{Cx, Kind, Result, Str, Value, builtin};

handle!(Hash, Hash);

#[repr(C)]
#[derive(Clone, Copy)]
struct Entry {
    /// [`Value::MISSING`] in a gap.
    key: Value,
    value: Value,
    code: u64,
}

#[repr(C)]
struct Layout {
    header: u64,
    entries: *mut Entry,
    /// Open addressing over twice the capacity: an entry's position plus one, or zero. Null while small.
    index: *mut u32,
    length: u32,
    /// How many entries are in use, gaps included.
    used: u32,
    /// All entries before this one are gaps.
    first: u32,
    capacity: u32,
    default: Value,
    iterations: u32,
    flags: u32,
}

pub const ENTRIES_OFFSET: usize = 8;
pub const LENGTH_OFFSET: usize = 24;
pub const USED_OFFSET: usize = 28;
pub const ITERATIONS_OFFSET: usize = std::mem::offset_of!(Layout, iterations);
pub const ENTRY_WORDS: usize = size_of::<Entry>() / 8;
const LARGEST_UNINDEXED: usize = 8;

/// Keys are compared with `equal?`.
pub const BY_IDENTITY: u32 = 1;
/// The default is a Proc to call.
pub const DEFAULT_IS_PROC: u32 = 2;
/// Passes as keywords when it ends a splat.
pub const RUBY2_KEYWORDS: u32 = 4;

impl Hash {
    #[inline(always)]
    fn layout<'a>(self) -> &'a mut Layout {
        // SAFETY: the cell has this layout, and no method lets the reference outlive one of its own steps.
        unsafe { &mut *self.0.word(0) }
    }

    #[inline(always)]
    fn entries<'a>(self) -> &'a mut [Entry] {
        // SAFETY: as in `layout`; that many entries are initialized.
        unsafe { std::slice::from_raw_parts_mut(self.layout().entries, self.layout().used as usize) }
    }

    #[inline(always)]
    fn index<'a>(self) -> Option<&'a mut [u32]> {
        let Layout { index, capacity, .. } = *self.layout();
        // SAFETY: as in `layout`; an index has two initialized places for each entry.
        (!index.is_null()).then(|| unsafe { std::slice::from_raw_parts_mut(index, capacity as usize * 2) })
    }

    pub fn empty() -> Hash {
        Hash::with_capacity(2)
    }

    #[inline]
    pub fn with_capacity(capacity: usize) -> Hash {
        Hash::allocate(builtin::HASH, capacity)
    }

    /// An empty instance of Hash or of a subclass.
    #[inline]
    pub fn allocate(class: impl Into<ClassId>, capacity: usize) -> Hash {
        let inline = if capacity <= LARGEST_UNINDEXED { capacity } else { 0 };
        let header = header(class.into(), Kind::Hash);
        let hash = Hash(gc::allocate(header, size_of::<Layout>() + inline * size_of::<Entry>()));
        *hash.layout() = Layout {
            header,
            entries: hash.0.word(size_of::<Layout>() / 8),
            index: std::ptr::null_mut(),
            length: 0,
            used: 0,
            first: 0,
            capacity: inline as u32,
            default: Value::NIL,
            iterations: 0,
            flags: 0,
        };
        if capacity > inline {
            hash.relocate(capacity);
        }
        hash
    }

    /// `keys` are distinct symbols.
    pub fn of_symbols(keys: &[Value], values: &[Value]) -> Hash {
        let hash = if keys.is_empty() { Hash::empty() } else { Hash::with_capacity(keys.len()) };
        for (&key, &value) in keys.iter().zip(values) {
            hash.append(Entry { key, value, code: identity_code(key) });
        }
        hash
    }

    /// A new Hash with the same entries and way of comparing, and no default.
    pub fn duplicate(self) -> Hash {
        let copy = Hash::with_capacity(self.len());
        copy.replace_entries(self);
        copy
    }

    /// Takes the entries of `other` and its way of comparing.
    pub fn replace_entries(self, other: Hash) {
        if self == other {
            return;
        }
        self.set_flag(BY_IDENTITY, other.has_flag(BY_IDENTITY));
        if self.index().is_none() || other.len() < self.layout().capacity as usize / 4 {
            self.clear();
        }
        if other.len() > self.layout().capacity as usize {
            self.new_storage(other.len());
        }
        self.fill_with(other.entries());
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.layout().length as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn has_flag(self, flag: u32) -> bool {
        self.layout().flags & flag != 0
    }

    pub fn set_flag(self, flag: u32, on: bool) {
        self.layout().flags = self.layout().flags & !flag | if on { flag } else { 0 };
    }

    /// The default value, or the default Proc.
    #[inline(always)]
    pub fn default(self) -> Value {
        self.layout().default
    }

    pub fn set_default(self, default: Value, is_proc: bool) {
        self.layout().default = default;
        self.set_flag(DEFAULT_IS_PROC, is_proc);
        self.barrier(default);
    }

    /// How many iterations are under way.
    #[inline(always)]
    pub fn iterations(self) -> u32 {
        self.layout().iterations
    }

    #[inline(always)]
    pub fn set_iterations(self, count: u32) {
        self.layout().iterations = count;
    }

    /// The code of `key` in this hash, if finding it needs no Ruby code.
    #[inline(always)]
    pub fn simple_code(self, key: Value) -> Option<u64> {
        if key.kind() == Kind::Immediate || self.has_flag(BY_IDENTITY) {
            Some(identity_code(key))
        } else {
            key::known_code(key)
        }
    }

    /// The first position whose entry has `code` and a key that `matches`, which may change the hash.
    #[inline(always)]
    fn search(self, code: u64, mut matches: impl FnMut(Value) -> Result<bool>) -> Result<Option<usize>> {
        let mut step = 0;
        loop {
            let position = match self.index() {
                None => step,
                Some(index) => match index[(code as usize).wrapping_add(step) & (index.len() - 1)] {
                    0 => return Ok(None),
                    place => place as usize - 1,
                },
            };
            let Some(&entry) = self.entries().get(position) else { return Ok(None) };
            if entry.code == code && entry.key != Value::MISSING && matches(entry.key)? {
                return Ok(self.entries().get(position).is_some_and(|now| now.key == entry.key).then_some(position));
            }
            step += 1;
        }
    }

    /// The position of a key that has the [`Hash::simple_code`] `code`.
    #[inline(always)]
    pub fn find_simple(self, key: Value, code: u64) -> Option<usize> {
        let matches = |other| Ok(key == other || !self.has_flag(BY_IDENTITY) && key::known_eql(key, other));
        self.search(code, matches).ok().flatten()
    }

    /// The code of `key`, and its position if it is present.
    #[inline]
    pub fn find(self, cx: Cx, key: Value) -> Result<(u64, Option<usize>)> {
        if let Some(code) = self.simple_code(key) {
            return Ok((code, self.find_simple(key, code)));
        }
        let code = key::ask_code(cx, key)?;
        Ok((code, self.search(code, |other| key::eql(cx, key, other))?))
    }

    #[inline]
    pub fn get(self, cx: Cx, key: Value) -> Result<Option<Value>> {
        Ok(self.find(cx, key)?.1.map(|position| self.value_at(position)))
    }

    /// The value for a symbol, a number or a string. A key that needs Ruby code is not found.
    #[inline]
    pub fn get_simple(self, key: impl Into<Value>) -> Option<Value> {
        let key = key.into();
        self.find_simple(key, self.simple_code(key)?).map(|position| self.value_at(position))
    }

    #[inline]
    pub fn insert(self, cx: Cx, key: Value, value: Value) -> Result<()> {
        let (code, position) = self.find(cx, key)?;
        self.put(position, code, key, value);
        Ok(())
    }

    /// Inserts under a symbol, a number or a string.
    #[inline]
    pub fn insert_simple(self, key: impl Into<Value>, value: impl Into<Value>) {
        let key = key.into();
        let code = self.simple_code(key).expect("the key is simple");
        self.put(self.find_simple(key, code), code, key, value.into());
    }

    /// Stores at what a search for `key` just gave. A new key that is a mutable String is copied and frozen.
    #[inline]
    pub fn put(self, position: Option<usize>, code: u64, key: Value, value: Value) {
        if let Some(position) = position {
            return self.set_value_at(position, value);
        }
        let is_plain = || key.class_id() == builtin::STRING || key.class().id == builtin::STRING;
        let needs_copy = |_: &Str| !key.is_frozen() && is_plain() && !self.has_flag(BY_IDENTITY);
        let key = key.cast().filter(needs_copy).map_or(key, |string| string.duplicate().freeze());
        self.add(code, key, value);
    }

    /// Adds a key that a search has just not found, as it is.
    #[inline]
    pub fn add(self, code: u64, key: Value, value: Value) {
        self.append(Entry { key, value, code });
    }

    /// Makes room for `capacity` entries in all, which may move them.
    pub fn reserve(self, capacity: usize) {
        if capacity > self.layout().capacity as usize {
            self.relocate(capacity);
        }
    }

    #[inline]
    fn append(self, entry: Entry) {
        if self.layout().used == self.layout().capacity {
            self.relocate((self.len() + self.len() / 2 + 1).max(4));
        }
        let position = self.layout().used;
        // SAFETY: there is room for one more entry.
        unsafe { self.layout().entries.add(position as usize).write(entry) };
        self.layout().used += 1;
        self.layout().length += 1;
        // The place of a gap is taken again, or a key that comes and goes would make its probe ever longer.
        let has_gaps = self.layout().used != self.layout().length;
        self.enter_in_index(position, |place| has_gaps && self.key_at(place as usize - 1) == Value::MISSING);
        self.barrier(entry.key);
        self.barrier(entry.value);
    }

    #[inline(always)]
    fn enter_in_index(self, position: u32, is_free: impl Fn(u32) -> bool) {
        if let Some(index) = self.index() {
            let mut place = self.entries()[position as usize].code as usize & (index.len() - 1);
            while index[place] != 0 && !is_free(index[place]) {
                place = (place + 1) & (index.len() - 1);
            }
            index[place] = position + 1;
        }
    }

    /// Moves the entries, without their gaps, to storage for at least `capacity`.
    #[cold]
    fn relocate(self, capacity: usize) {
        let old = &*self.entries();
        self.new_storage(capacity);
        self.fill_with(old);
    }

    /// Must be followed by [`Hash::fill_with`].
    fn new_storage(self, capacity: usize) {
        let capacity = capacity.next_power_of_two();
        let storage = |kind, bytes| gc::allocate_storage(kind, bytes).unwrap_or_else(|_| gc::out_of_memory()).0;
        let layout = self.layout();
        layout.entries = storage(Kind::Values, capacity * size_of::<Entry>()).cast();
        layout.index =
            if capacity > LARGEST_UNINDEXED { storage(Kind::Bytes, capacity * 8).cast() } else { std::ptr::null_mut() };
        layout.capacity = capacity as u32;
    }

    /// Makes `entries`, without their gaps, the only ones. They lie in other storage.
    fn fill_with(self, entries: &[Entry]) {
        let mut count = 0;
        for entry in entries.iter().filter(|entry| entry.key != Value::MISSING) {
            assert!(count < self.layout().capacity);
            // SAFETY: the storage has room for this one.
            unsafe { self.layout().entries.add(count as usize).write(*entry) };
            count += 1;
        }
        let layout = self.layout();
        (layout.length, layout.used, layout.first) = (count, count, 0);
        if let Some(index) = self.index() {
            index.fill(0);
            (0..count).for_each(|position| self.enter_in_index(position, |_| false));
        }
        self.touch();
    }

    pub fn clear(self) {
        if self.index().is_some() {
            (self.layout().index, self.layout().capacity) = (std::ptr::null_mut(), 0);
        }
        self.fill_with(&[]);
    }

    pub fn remove(self, cx: Cx, key: Value) -> Result<Option<Value>> {
        Ok(self.find(cx, key)?.1.map(|position| self.remove_at(position)))
    }

    /// Removes the entry at a position that holds one, and gives its value.
    pub fn remove_at(self, position: usize) -> Value {
        let entry = &mut self.entries()[position];
        entry.key = Value::MISSING;
        let value = std::mem::replace(&mut entry.value, Value::NIL);
        self.layout().length -= 1;
        self.layout().first = self.next_position(0).unwrap_or(self.entries().len()) as u32;
        value
    }

    /// The first position from `start` on that holds an entry.
    #[inline]
    pub fn next_position(self, start: usize) -> Option<usize> {
        let entries = self.entries();
        (start.max(self.layout().first as usize)..entries.len())
            .find(|&position| entries[position].key != Value::MISSING)
    }

    #[inline(always)]
    pub fn key_at(self, position: usize) -> Value {
        self.entries()[position].key
    }

    #[inline(always)]
    pub fn value_at(self, position: usize) -> Value {
        self.entries()[position].value
    }

    #[inline(always)]
    pub fn set_value_at(self, position: usize, value: Value) {
        self.entries()[position].value = value;
        self.barrier(value);
    }

    /// The key and the value at any position, if it holds an entry.
    #[inline(always)]
    pub fn entry_at(self, position: usize) -> Option<(Value, Value)> {
        self.entries().get(position).filter(|entry| entry.key != Value::MISSING).map(|entry| (entry.key, entry.value))
    }

    /// Keys and values in order. Reads the hash afresh at each step, so it may change on the way.
    pub fn iter(self) -> impl Iterator<Item = (Value, Value)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let position = self.next_position(next)?;
            next = position + 1;
            Some((self.key_at(position), self.value_at(position)))
        })
    }

    pub(crate) fn trace(self, tracer: &mut Tracer) {
        let Layout { entries, index, capacity, default, .. } = *self.layout();
        if capacity != 0 {
            tracer.mark_storage(entries as usize);
        }
        if !index.is_null() {
            tracer.mark_storage(index as usize);
        }
        tracer.mark(default);
        self.entries().iter().for_each(|entry| tracer.mark_all(&[entry.key, entry.value]));
    }
}
