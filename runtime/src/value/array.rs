//! The storage of an Array.
//!
//! Elements start inside the array's own cell and move to a separate one when they outgrow it. Capacity counts from
//! the first element, so `shift` only advances a pointer. Nothing here checks for frozenness.
//!
//! A long slice shares the storage of its source. Both are then [`SHARED`], and nothing writes that storage again: an
//! array that is to change, other than by losing elements at its ends, first moves to storage of its own.

use super::{handle, header};
use crate::class::ClassId;
use crate::gc::{self, Tracer};
use crate::{Kind, Result, Value, builtin, error};
use std::ops::Range;

handle!(Array, Array);

#[repr(C)]
struct Layout {
    header: u64,
    elements: *mut Value,
    length: u32,
    capacity: u32,
}

pub const ELEMENTS_OFFSET: usize = 8;
pub const LENGTH_OFFSET: usize = 16;
pub const CAPACITY_OFFSET: usize = 20;
pub const INLINE_OFFSET: usize = size_of::<Layout>();
pub const MAX_LENGTH: usize = u32::MAX as usize;
pub const LARGEST_INLINE: usize = 29;
/// In the shape key of an array, and of its storage, so that a compiled store fails the guard that it has anyway.
pub const SHARED: u32 = 1 << 9;
const LONGEST_ALWAYS_COPIED: usize = 64;
/// From this bit up, the shape key of storage counts the elements copied out of it, in [`LONGEST_ALWAYS_COPIED`]s.
const COPIED_SHIFT: u32 = 10;

/// How many elements fit inside the cell of an array made for `length`, which is at most [`LARGEST_INLINE`].
#[inline(always)]
pub fn inline_capacity(length: usize) -> usize {
    let wanted = if length == 0 { 4 } else { length };
    (truby_heap::cell_size(INLINE_OFFSET + wanted * 8) - INLINE_OFFSET) / 8
}

impl Array {
    #[inline(always)]
    fn layout<'a>(self) -> &'a mut Layout {
        // SAFETY: the cell has this layout, and no method lets the reference outlive one of its own steps.
        unsafe { &mut *self.0.word(0) }
    }

    #[inline(always)]
    fn inline(class: ClassId, length: usize) -> Array {
        let capacity = inline_capacity(length);
        let array = Array(gc::allocate(header(class, Kind::Array), INLINE_OFFSET + capacity * 8));
        let layout = array.layout();
        (layout.elements, layout.length, layout.capacity) = (array.0.word(INLINE_OFFSET / 8), 0, capacity as u32);
        array
    }

    #[inline]
    pub fn empty() -> Array {
        Array::inline(builtin::ARRAY, 0)
    }

    /// An empty instance of Array or of a subclass.
    pub fn allocate(class: impl Into<ClassId>) -> Array {
        Array::inline(class.into(), 0)
    }

    /// For a capacity that a program chose: too large a one raises.
    #[inline]
    pub fn try_with_capacity(capacity: usize) -> Result<Array> {
        if capacity <= LARGEST_INLINE {
            return Ok(Array::inline(builtin::ARRAY, capacity));
        }
        let array = Array::inline(builtin::ARRAY, 1);
        array.relocate(0, capacity)?;
        Ok(array)
    }

    /// For a capacity in proportion to what is already in memory.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Array {
        Array::try_with_capacity(capacity).unwrap_or_else(|_| gc::out_of_memory())
    }

    #[inline]
    pub fn from_slice(values: &[Value]) -> Array {
        let array = Array::with_capacity(values.len());
        // SAFETY: the new storage has room for them. The array is young, so it needs no barrier.
        unsafe { array.layout().elements.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
        array.layout().length = values.len() as u32;
        array
    }

    /// A new Array of the elements in `range`, which lies inside this one, in amortized constant time.
    #[inline]
    pub fn part(self, range: Range<usize>) -> Array {
        let values = &self.as_slice()[range];
        if !self.share(values.len()) {
            return Array::from_slice(values);
        }
        let part = Array::inline(builtin::ARRAY, 1);
        part.adopt(values);
        part
    }

    /// Takes the elements of `other`, in amortized constant time.
    pub fn replace(self, other: Array) -> Result<()> {
        if self == other {
            return Ok(());
        }
        if other.share(other.len()) {
            self.adopt(other.as_slice());
            return Ok(());
        }
        self.truncate(0);
        self.extend(other.as_slice())
    }

    /// Whether `count` of the elements are to be shared rather than copied, in which case this is now shared.
    #[inline(always)]
    fn share(self, count: usize) -> bool {
        count > LONGEST_ALWAYS_COPIED && (self.is_shared() || self.start_sharing(count))
    }

    /// Sharing makes the next store copy the whole array, so it waits until slices have copied half as much.
    fn start_sharing(self, count: usize) -> bool {
        let Some(storage) = gc::enclosing(self.layout().elements as usize) else { return false };
        let copied = (storage.shape_key() >> COPIED_SHIFT) as usize + count / LONGEST_ALWAYS_COPIED;
        if (copied * LONGEST_ALWAYS_COPIED).max(count) < self.len() / 2 && copied >> (32 - COPIED_SHIFT) == 0 {
            storage.set_shape_key((copied as u32) << COPIED_SHIFT | Kind::Values as u32);
            return false;
        }
        storage.set_shape_key(SHARED | Kind::Values as u32);
        self.0.set_shape_key(self.0.shape_key() | SHARED);
        true
    }

    /// Makes `values`, which lie in shared storage, the elements.
    fn adopt(self, values: &[Value]) {
        let (layout, length) = (self.layout(), values.len() as u32);
        (layout.elements, layout.length, layout.capacity) = (values.as_ptr().cast_mut(), length, length);
        self.0.set_shape_key(self.0.shape_key() | SHARED);
        self.touch();
    }

    #[inline(always)]
    pub fn is_shared(self) -> bool {
        self.0.shape_key() & SHARED != 0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.layout().length as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The elements as they are now. Do not hold the slice while the array may change: use [`Array::iter`].
    #[inline(always)]
    pub fn as_slice<'a>(self) -> &'a [Value] {
        // SAFETY: that many elements are initialized, and the slice keeps their storage alive.
        unsafe { std::slice::from_raw_parts(self.layout().elements, self.len()) }
    }

    /// Lets `change` rearrange or replace the elements. It must not run Ruby code or use the array otherwise.
    #[inline]
    pub fn modify<T>(self, change: impl FnOnce(&mut [Value]) -> T) -> T {
        self.reserve(0).unwrap_or_else(|_| gc::out_of_memory());
        self.touch();
        // SAFETY: as in `as_slice`, and nothing else reaches the elements meanwhile.
        change(unsafe { std::slice::from_raw_parts_mut(self.layout().elements, self.len()) })
    }

    /// Reads the array afresh at each step, so it may change on the way.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Value> {
        (0..).map_while(move |index| self.get(index))
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<Value> {
        self.as_slice().get(index).copied()
    }

    /// Stores `value`, padding with `nil` when `index` is beyond the end.
    #[inline]
    pub fn set(self, index: usize, value: Value) -> Result<()> {
        if index >= self.len() {
            self.resize(index.saturating_add(1), Value::NIL)?;
        } else {
            self.reserve(0)?;
        }
        // SAFETY: the index is now inside the array, which is not shared.
        unsafe { *self.layout().elements.add(index) = value };
        self.barrier(value);
        Ok(())
    }

    #[inline]
    pub fn push(self, value: impl Into<Value>) {
        let (value, length) = (value.into(), self.len());
        self.reserve(1).unwrap_or_else(|_| gc::out_of_memory());
        // SAFETY: there is room for one more.
        unsafe { *self.layout().elements.add(length) = value };
        self.layout().length += 1;
        self.barrier(value);
    }

    #[inline]
    pub fn pop(self) -> Option<Value> {
        let last = *self.as_slice().last()?;
        self.layout().length -= 1;
        Some(last)
    }

    /// Removes up to `count` elements from the front, in constant time.
    #[inline]
    pub fn drop_front(self, count: usize) {
        let count = count.min(self.len());
        let layout = self.layout();
        layout.elements = layout.elements.wrapping_add(count);
        layout.length -= count as u32;
        layout.capacity -= count as u32;
    }

    #[inline]
    pub fn shift(self) -> Option<Value> {
        self.get(0).inspect(|_| self.drop_front(1))
    }

    /// Removes `range`, which lies inside the array, by moving the shorter side.
    #[inline]
    pub fn remove(self, range: Range<usize>) {
        let (count, length) = (range.len(), self.len());
        if range.end == length || count == 0 {
            self.truncate(length - count);
        } else if range.start == 0 {
            self.drop_front(count);
        } else if range.start < (length - range.end) / 2 {
            self.modify(|values| values.copy_within(..range.start, count));
            self.drop_front(count);
        } else {
            self.modify(|values| values.copy_within(range.end.., range.start));
            self.truncate(length - count);
        }
    }

    /// Moves the elements `count` places towards the front, or the back if that is negative, wrapping around.
    #[inline]
    pub fn rotate(self, count: i64) {
        if let Some(count) = count.checked_rem_euclid(self.len() as i64) {
            self.modify(|values| values.rotate_left(count as usize));
        }
    }

    /// Puts `values` in front, in amortized constant time for each.
    pub fn prepend(self, values: &[Value]) -> Result<()> {
        let count = values.len();
        if self.len() < 16 {
            return self.splice(0..0, values);
        }
        if self.is_shared() || self.room_in_front() < count {
            self.relocate(count + self.len() / 2, self.len() + 4)?;
        }
        let layout = self.layout();
        layout.elements = layout.elements.wrapping_sub(count);
        layout.length += count as u32;
        layout.capacity += count as u32;
        // SAFETY: the storage has that much room before the first element.
        unsafe { layout.elements.copy_from(values.as_ptr(), count) };
        self.touch();
        Ok(())
    }

    fn room_in_front(self) -> usize {
        let elements = self.layout().elements as usize;
        match gc::enclosing(elements) {
            Some(_) if self.layout().capacity == 0 => 0,
            Some(cell) if cell == self.0 => (elements - cell.bits() as usize - INLINE_OFFSET) / 8,
            Some(cell) => (elements - cell.bits() as usize) / 8 - 1,
            None => 0,
        }
    }

    #[inline]
    pub fn truncate(self, length: usize) {
        self.layout().length = length.min(self.len()) as u32;
    }

    pub fn resize(self, length: usize, filler: Value) -> Result<()> {
        let old = self.len();
        if length > old {
            self.reserve(length - old)?;
            // SAFETY: the capacity reaches `length`.
            (old..length).for_each(|index| unsafe { *self.layout().elements.add(index) = filler });
            self.barrier(filler);
        }
        self.layout().length = length as u32;
        Ok(())
    }

    #[inline]
    pub fn extend(self, values: &[Value]) -> Result<()> {
        self.splice(self.len()..self.len(), values)
    }

    /// Replaces `range`, which lies inside the array, with `values`, which may be the array's own.
    pub fn splice(self, range: Range<usize>, values: &[Value]) -> Result<()> {
        let tail = self.as_slice()[range.start..][range.len()..].len();
        if tail > 0 && range.len() != values.len() && self.as_slice().as_ptr_range().contains(&values.as_ptr()) {
            return self.splice(range, Array::from_slice(values).as_slice());
        }
        self.reserve(values.len().saturating_sub(range.len()))?;
        let layout = self.layout();
        // SAFETY: the range is inside the array, and the capacity reaches the new length.
        unsafe {
            let start = layout.elements.add(range.start);
            if tail > 0 && range.len() != values.len() {
                start.add(values.len()).copy_from(start.add(range.len()), tail);
            }
            start.copy_from(values.as_ptr(), values.len());
        }
        layout.length = (range.start + values.len() + tail) as u32;
        self.touch();
        Ok(())
    }

    /// Makes room for `more` elements at the end, in storage that is not shared.
    #[inline(always)]
    pub fn reserve(self, more: usize) -> Result<()> {
        let fits = more <= (self.layout().capacity - self.layout().length) as usize;
        if fits && !self.is_shared() { Ok(()) } else { self.grow(more) }
    }

    #[cold]
    fn grow(self, more: usize) -> Result<()> {
        let length = self.len();
        if more == 0 {
            return self.relocate(0, length);
        }
        let ample = if length < 1 << 16 { length * 2 + 7 } else { length + length / 2 };
        self.relocate(0, length.saturating_add(more).max(ample.min(MAX_LENGTH)))
    }

    /// Moves the elements to new storage with `front` free places before them.
    fn relocate(self, front: usize, capacity: usize) -> Result<()> {
        if front.saturating_add(capacity) > MAX_LENGTH {
            return Err(error::no_memory());
        }
        let (storage, bytes) = gc::allocate_storage(Kind::Values, (front + capacity) * 8)?;
        let elements = storage.cast::<Value>().wrapping_add(front);
        // SAFETY: the new storage holds at least the present elements.
        unsafe { elements.copy_from_nonoverlapping(self.layout().elements, self.len()) };
        (self.layout().elements, self.layout().capacity) = (elements, (bytes / 8 - front) as u32);
        self.0.set_shape_key(self.0.shape_key() & !SHARED);
        self.touch();
        Ok(())
    }

    #[inline]
    pub(crate) fn trace(self, tracer: &mut Tracer) {
        let elements = self.layout().elements as usize;
        if self.layout().capacity != 0 && elements != self.bits() as usize + INLINE_OFFSET {
            tracer.mark_storage(elements);
        }
        tracer.mark_all(self.as_slice());
    }
}

impl<T: Into<Value>> FromIterator<T> for Array {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Array {
        let values = values.into_iter();
        let array = Array::with_capacity(values.size_hint().0);
        values.for_each(|value| array.push(value));
        array
    }
}
