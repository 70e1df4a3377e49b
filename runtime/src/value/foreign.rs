//! Rust values on the Ruby heap: classes, methods, bignums, regexps, files.
//!
//! A [`Gc`] gives only shared access. Whatever holds Ruby values and changes is a [`Field`] or a [`Table`], which
//! cannot be written without naming the owner, and so without the write barrier.

use super::{Handle, header};
use crate::class::ClassId;
use crate::gc::{self, Tracer};
use crate::{Kind, Value};
use std::any::TypeId;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// A type that can live on the heap. Its `Drop` runs after a collection, and must not touch other heap values.
pub trait Foreign: 'static {
    /// Whether it must outlast the `Drop` of the other values that die with it.
    const DROPS_LAST: bool = false;

    /// Reports every Ruby value that this holds.
    fn trace(&self, _tracer: &mut Tracer) {}
}

pub(crate) struct Operations {
    type_id: TypeId,
    pub trace: fn(Value, &mut Tracer),
    pub drop: unsafe fn(Value),
    pub drops_last: bool,
}

/// The word at which the Rust value starts, after the header and its [`Operations`].
pub const PAYLOAD: usize = 2;

#[repr(transparent)]
pub struct Gc<T>(Value, PhantomData<*const T>);

impl<T> Clone for Gc<T> {
    fn clone(&self) -> Gc<T> {
        *self
    }
}
impl<T> Copy for Gc<T> {}
impl<T> PartialEq for Gc<T> {
    fn eq(&self, other: &Gc<T>) -> bool {
        self.0 == other.0
    }
}
impl<T> Eq for Gc<T> {}
impl<T> std::hash::Hash for Gc<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

#[inline(always)]
pub(crate) fn operations(value: Value) -> &'static Operations {
    debug_assert!(value.has_kind(Kind::Foreign));
    // SAFETY: `Gc::new` put the reference there.
    unsafe { *value.word::<&'static Operations>(1) }
}

impl<T: Foreign> Gc<T> {
    const OPERATIONS: &'static Operations = &Operations {
        type_id: TypeId::of::<T>(),
        trace: |value, tracer| Gc::<T>(value, PhantomData).trace(tracer),
        // SAFETY: the collector calls this once, for a dead value of this type.
        drop: |value| unsafe { value.word::<T>(PAYLOAD).drop_in_place() },
        drops_last: T::DROPS_LAST,
    };

    pub fn new(class: impl Into<ClassId>, payload: T) -> Gc<T> {
        let handle = Gc::never_dropped(class, payload);
        if std::mem::needs_drop::<T>() {
            gc::drop_when_dead(handle.0);
        }
        handle
    }

    /// For a payload that owns nothing, so that its death costs nothing.
    #[inline]
    pub(crate) fn never_dropped(class: impl Into<ClassId>, payload: T) -> Gc<T> {
        const { assert!(align_of::<T>() <= 8) };
        let value = gc::allocate(header(class.into(), Kind::Foreign), PAYLOAD * 8 + size_of::<T>());
        // SAFETY: the cell has room for both, and is aligned for them.
        unsafe {
            value.word::<&Operations>(1).write(Self::OPERATIONS);
            value.word::<T>(PAYLOAD).write(payload);
        }
        Gc(value, PhantomData)
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        self.0
    }

    /// The Rust value. Like the handle, the reference keeps it alive only from a stack.
    #[inline(always)]
    pub fn payload(self) -> &'static T {
        // SAFETY: a `Gc<T>` is only made for a cell that holds a `T`, and a pointer into the cell keeps it alive.
        unsafe { &*self.0.word::<T>(PAYLOAD) }
    }

    /// The one whose cell `address` points into, if there is one. This asks the heap.
    pub fn containing(address: usize) -> Option<Gc<T>> {
        crate::gc::find(address)?.cast()
    }

    /// # Safety
    /// `payload` is that of a `Gc`.
    #[inline(always)]
    pub(crate) unsafe fn around(payload: &T) -> Gc<T> {
        // SAFETY: the caller vouches that a cell starts there.
        Gc(unsafe { Value::from_bits((std::ptr::from_ref(payload) as usize - PAYLOAD * 8) as u64) }, PhantomData)
    }
}

impl<T: Foreign> Deref for Gc<T> {
    type Target = T;
    #[inline(always)]
    fn deref(&self) -> &T {
        self.payload()
    }
}

impl<T: Foreign> Handle for Gc<T> {
    #[inline]
    fn from_value(value: Value) -> Option<Gc<T>> {
        (value.has_kind(Kind::Foreign) && operations(value).type_id == TypeId::of::<T>())
            .then_some(Gc(value, PhantomData))
    }
}

impl<T> From<Gc<T>> for Value {
    #[inline(always)]
    fn from(handle: Gc<T>) -> Value {
        handle.0
    }
}

/// A `Cell` for something that is or holds a Ruby value.
#[derive(Default)]
#[repr(transparent)]
pub struct Field<T>(Cell<T>);

impl<T: Copy> Field<T> {
    pub fn new(content: T) -> Field<T> {
        Field(Cell::new(content))
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        self.0.get()
    }

    #[inline]
    pub fn set(&self, owner: impl Into<Value>, content: T) {
        self.0.set(content);
        owner.into().touch();
    }
}

/// A `RefCell` for a collection that holds Ruby values. Do not hold a borrow while Ruby code runs.
#[derive(Default)]
pub struct Table<T>(RefCell<T>);

pub struct TableMut<'a, T>(RefMut<'a, T>);

impl<T> Table<T> {
    #[inline]
    pub fn read(&self) -> Ref<'_, T> {
        self.0.borrow()
    }

    #[inline]
    pub fn write(&self, owner: impl Into<Value>) -> TableMut<'_, T> {
        owner.into().touch();
        TableMut(self.0.borrow_mut())
    }
}

impl<T> Deref for TableMut<'_, T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for TableMut<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
