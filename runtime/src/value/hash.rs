//! The table of a Hash: entries in insertion order, and an index into them once there are more than a few.
//!
//! A removed entry stays as a gap until the entries next move, so positions are stable while no key is added.
//! Nothing here checks for frozenness, iteration or defaults.

mod layout;

use super::key::{self, identity_code};
use super::{handle, header};
use crate::class::ClassId;
use crate::gc::{self, Tracer};
use crate::{Cx, Kind, Result, Str, Value, builtin};
pub use layout::{ENTRIES_OFFSET, ENTRY_WORDS, ITERATIONS_OFFSET, LENGTH_OFFSET, USED_OFFSET};
use layout::{Entry, LARGEST_UNINDEXED, Layout, Room};

handle!(Hash, Hash);

/// Keys are compared with `equal?`.
pub const BY_IDENTITY: u16 = 1;
/// The default is a Proc to call.
pub const DEFAULT_IS_PROC: u16 = 2;
/// Passes as keywords when it ends a splat.
pub const RUBY2_KEYWORDS: u16 = 4;

impl Hash {
    #[inline(always)]
    fn layout<'a>(self) -> &'a mut Layout {
        // SAFETY: the cell has this layout, and no method lets the reference outlive one of its own steps.
        unsafe { &mut *self.0.word(0) }
    }

    #[inline(always)]
    fn entries<'a>(self) -> &'a mut [Entry] {
        self.layout().entries()
    }

    #[inline(always)]
    fn index<'a>(self) -> Option<&'a mut [u32]> {
        self.layout().index().map(|(index, _)| index)
    }

    #[inline(always)]
    fn capacity(self) -> usize {
        self.layout().room.capacity()
    }

    #[inline(always)]
    fn is_bare(self) -> bool {
        matches!(self.layout().room, Room::Bare(_))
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
        Hash::with_room(class.into(), capacity, false)
    }

    #[inline]
    fn with_room(class: ClassId, capacity: usize, is_bare: bool) -> Hash {
        let room = Room::new(if capacity <= LARGEST_UNINDEXED { capacity } else { 0 }, is_bare);
        let header = header(class, Kind::Hash);
        let hash = Hash(gc::allocate(header, size_of::<Layout>() + room.bytes()));
        let entries = hash.0.word(size_of::<Layout>() / 8);
        *hash.layout() =
            Layout { header, entries, length: 0, used: 0, default: Value::NIL, iterations: 0, flags: 0, room };
        hash.reserve(capacity);
        hash
    }

    /// An empty hash that compares as this one does, with room for `capacity` keys such as this one has.
    #[inline]
    pub fn blank(self, class: impl Into<ClassId>, capacity: usize) -> Hash {
        let blank = Hash::with_room(class.into(), if capacity == 0 { 2 } else { capacity }, self.is_bare());
        blank.set_flag(BY_IDENTITY, self.has_flag(BY_IDENTITY));
        blank
    }

    /// `keys` are distinct symbols.
    pub fn of_symbols(keys: &[Value], values: &[Value]) -> Hash {
        let hash = if keys.is_empty() { Hash::empty() } else { Hash::with_room(builtin::HASH, keys.len(), true) };
        for (&key, &value) in keys.iter().zip(values) {
            hash.layout().push(Entry { key, value }, || identity_code(key) as u32);
            hash.enter_in_index(hash.len() - 1, |_| false);
        }
        hash
    }

    /// A new Hash with the same entries and way of comparing, and no default.
    pub fn duplicate(self) -> Hash {
        let copy = self.blank(builtin::HASH, self.len());
        copy.replace_entries(self);
        copy
    }

    /// Takes the entries of `other` and its way of comparing.
    pub fn replace_entries(self, other: Hash) {
        if self == other {
            return;
        }
        self.set_flag(BY_IDENTITY, other.has_flag(BY_IDENTITY));
        if other.len() < self.capacity() / 4 {
            self.clear();
        }
        if other.len() > self.capacity() || self.is_bare() && !other.is_bare() {
            self.new_storage(Room::new(other.len(), other.is_bare()));
        }
        self.fill_with(*other.layout());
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
    pub fn has_flag(self, flag: u16) -> bool {
        self.layout().flags & flag != 0
    }

    pub fn set_flag(self, flag: u16, on: bool) {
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
            if self.layout().code_at(position) == code as u32 && entry.key != Value::MISSING && matches(entry.key)? {
                return Ok(self.entries().get(position).is_some_and(|now| now.key == entry.key).then_some(position));
            }
            step += 1;
        }
    }

    /// The position of a key that has the [`Hash::simple_code`] `code`.
    #[inline(always)]
    pub fn find_simple(self, key: Value, code: u64) -> Option<usize> {
        if key.kind() == Kind::Immediate && self.index().is_none() {
            return self.entries().iter().position(|entry| entry.key == key);
        }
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
        let is_bare = self.is_bare() && key.kind() == Kind::Immediate;
        if self.entries().len() == self.capacity() {
            self.relocate(Room::new((self.len() + self.len() / 2 + 1).max(4).next_power_of_two(), is_bare));
        } else if is_bare != self.is_bare() {
            self.relocate(Room::new(self.capacity(), is_bare));
        }
        self.layout().push(Entry { key, value }, || code as u32);
        // The place of a gap is taken again, or a key that comes and goes would make its probe ever longer.
        let has_gaps = self.layout().used != self.layout().length;
        self.enter_in_index(self.entries().len() - 1, |place| {
            has_gaps && self.key_at(place as usize - 1) == Value::MISSING
        });
        self.barrier(key);
        self.barrier(value);
    }

    /// Makes room for `capacity` entries in all, which may move them.
    #[inline]
    pub fn reserve(self, capacity: usize) {
        if capacity > self.capacity() {
            self.relocate(Room::new(capacity, self.is_bare()));
        }
    }

    #[inline(always)]
    fn enter_in_index(self, position: usize, is_free: impl Fn(u32) -> bool) {
        if let Some(index) = self.index() {
            let mut place = self.layout().code_at(position) as usize & (index.len() - 1);
            while index[place] != 0 && !is_free(index[place]) {
                place = (place + 1) & (index.len() - 1);
            }
            index[place] = position as u32 + 1;
        }
    }

    /// Moves the entries, without their gaps, to new storage.
    #[cold]
    fn relocate(self, room: Room) {
        let old = *self.layout();
        self.new_storage(room);
        self.fill_with(old);
    }

    /// Must be followed by [`Hash::fill_with`].
    fn new_storage(self, room: Room) {
        let (storage, _) = gc::allocate_storage(Kind::Values, room.bytes()).unwrap_or_else(|_| gc::out_of_memory());
        (self.layout().entries, self.layout().room) = (storage.cast(), room);
    }

    /// Makes the entries of `source`, without their gaps, the only ones. They lie in other storage.
    fn fill_with(self, source: Layout) {
        let layout = self.layout();
        if layout.room == source.room && source.length == source.used && source.index().is_some() {
            layout.copy_from(&source);
            return self.touch();
        }
        (layout.length, layout.used) = (0, 0);
        for (position, &entry) in source.entries().iter().enumerate() {
            if entry.key != Value::MISSING {
                layout.push(entry, || source.code_at(position));
            }
        }
        if let Some((index, first)) = layout.index() {
            index.fill(0);
            *first = 0;
            (0..self.len()).for_each(|position| self.enter_in_index(position, |_| false));
        }
        self.touch();
    }

    pub fn clear(self) {
        let layout = self.layout();
        (layout.length, layout.used) = (0, 0);
        if let Room::Indexed(_) = layout.room {
            layout.room = Room::Coded(0);
        }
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
        let next = self.index().map(|_| self.next_position(0).unwrap_or(self.entries().len()));
        if let Some(((_, first), next)) = self.layout().index().zip(next) {
            *first = next as u32;
        }
        value
    }

    /// The first position from `start` on that holds an entry.
    #[inline]
    pub fn next_position(self, start: usize) -> Option<usize> {
        let entries = self.entries();
        let first = self.layout().index().map_or(0, |(_, first)| *first as usize);
        (start.max(first)..entries.len()).find(|&position| entries[position].key != Value::MISSING)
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

    /// A key or a value, by its place among the words of the entries.
    #[inline(always)]
    pub fn entry_word(self, index: usize) -> Value {
        let Entry { key, value } = self.entries()[index / ENTRY_WORDS];
        [key, value][index % ENTRY_WORDS]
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

    /// An Array of what `element` makes of each key and value. It must not change the hash.
    #[inline]
    pub fn list(self, element: impl Fn(Value, Value) -> Value) -> crate::Array {
        let list = crate::Array::with_capacity(self.len());
        list.resize(self.len(), Value::NIL).unwrap_or_else(|_| gc::out_of_memory());
        let present = self.entries().iter().filter(|entry| entry.key != Value::MISSING);
        list.modify(|places| {
            places.iter_mut().zip(present).for_each(|(place, entry)| *place = element(entry.key, entry.value))
        });
        list
    }

    pub(crate) fn trace(self, tracer: &mut Tracer) {
        if self.capacity() != 0 {
            tracer.mark_storage(self.layout().entries as usize);
        }
        tracer.mark(self.default());
        self.entries().iter().for_each(|entry| tracer.mark_all(&[entry.key, entry.value]));
    }
}
