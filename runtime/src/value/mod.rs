//! The one word that every Ruby value is, and the header of those on the heap.
//!
//! | Low bits | Value |
//! |---|---|
//! | `1` | a 63-bit integer |
//! | `10` | a float |
//! | `100` | `nil`, `false`, `true`, a symbol |
//! | `000` | a pointer |
//!
//! A header is one byte for the collector, three for the class id, one for the [`Kind`] and three for the shape.
//! So one 32-bit compare tests class and kind (the *class key*), and another kind and shape (the *shape key*).

pub mod array;
pub mod foreign;
pub mod hash;
mod interned;
pub mod key;
pub mod number;
pub mod object;
pub mod raw;
pub mod string;
pub mod symbol;

use crate::class::{ClassId, builtin};
use crate::{Class, Result, error, gc};
use std::num::NonZeroU64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(NonZeroU64);

/// How a value is laid out.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Kind {
    /// A small integer, a symbol, `nil`, `true` or `false`.
    Immediate,
    Object,
    Array,
    String,
    Hash,
    /// On the heap or not.
    Float,
    Proc,
    Env,
    /// A Rust value: see [`foreign`].
    Foreign,
    /// Storage of a string or hash index.
    Bytes,
    /// Storage of an array or hash, traced by its owner.
    Values,
}

pub const CLASS_KEY_OFFSET: usize = 1;
pub const SHAPE_KEY_OFFSET: usize = 4;
/// The bit of a shape key that says frozen.
pub const FROZEN: u32 = 1 << 8;
/// The bit of a header that says: old, and not in the remembered set.
pub const NEEDS_BARRIER: u8 = 1;
pub const SYMBOL_TAG: u64 = 0x1c;

#[inline(always)]
pub const fn class_key(class: ClassId, kind: Kind) -> u32 {
    class.0 | (kind as u32) << 24
}

/// The header of a new object that has no fields.
#[inline(always)]
pub const fn header(class: ClassId, kind: Kind) -> u64 {
    (class_key(class, kind) as u64) << 8
}

impl Value {
    pub const NIL: Value = Value::immediate(0x04);
    pub const FALSE: Value = Value::immediate(0x0c);
    pub const TRUE: Value = Value::immediate(0x14);
    /// An argument that was not passed, or an entry that was removed. Ruby programs never see it.
    pub const MISSING: Value = Value::immediate(0x24);

    #[inline(always)]
    const fn immediate(bits: u64) -> Value {
        Value(NonZeroU64::new(bits).expect("a tag is never zero"))
    }

    /// # Safety
    /// `bits` came from [`Value::bits`] of a value that is still alive, or is the address of an initialized cell.
    #[inline(always)]
    pub const unsafe fn from_bits(bits: u64) -> Value {
        // SAFETY: no value is zero.
        Value(unsafe { NonZeroU64::new_unchecked(bits) })
    }

    /// The value that has these bits, unless they are the address of no cell in use. This asks the heap.
    pub fn from_word(bits: u64) -> Option<Value> {
        Value::from_immediate(bits).or_else(|| crate::gc::find(bits as usize).filter(|value| value.bits() == bits))
    }

    /// The value that has these bits, unless they are a pointer.
    #[inline(always)]
    pub const fn from_immediate(bits: u64) -> Option<Value> {
        if bits & 7 == 0 { None } else { Some(Value::immediate(bits)) }
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0.get()
    }

    #[inline(always)]
    pub fn is_nil(self) -> bool {
        self == Value::NIL
    }

    /// `None` for `nil`.
    #[inline(always)]
    pub fn non_nil(self) -> Option<Value> {
        (!self.is_nil()).then_some(self)
    }

    #[inline(always)]
    pub fn is_truthy(self) -> bool {
        self.bits() | 8 != Value::FALSE.bits()
    }

    #[inline(always)]
    pub fn is_pointer(self) -> bool {
        self.bits() & 7 == 0
    }

    /// The address of the word at `index` of a value on the heap.
    #[inline(always)]
    pub(crate) fn word<T>(self, index: usize) -> *mut T {
        debug_assert!(self.is_pointer());
        (self.bits() as usize + index * 8) as *mut T
    }

    #[inline(always)]
    fn header_part(self, offset: usize) -> *mut u32 {
        self.word::<u8>(0).wrapping_add(offset).cast()
    }

    /// Whether this is on the heap with the given layout.
    #[inline(always)]
    pub fn has_kind(self, kind: Kind) -> bool {
        self.is_pointer() && self.kind() == kind
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        if self.is_pointer() {
            // SAFETY: a pointer leads to a header, which holds a valid kind.
            unsafe { *self.header_part(SHAPE_KEY_OFFSET).cast::<Kind>() }
        } else if self.bits() & 3 == 2 {
            Kind::Float
        } else {
            Kind::Immediate
        }
    }

    /// What call sites dispatch on.
    #[inline(always)]
    pub fn class_key(self) -> u32 {
        let bits = self.bits();
        if bits & 1 == 1 {
            return class_key(builtin::INTEGER, Kind::Immediate);
        }
        if self.is_pointer() {
            // SAFETY: a pointer leads to a header.
            return unsafe { self.header_part(CLASS_KEY_OFFSET).read_unaligned() };
        }
        if bits & 2 != 0 {
            return class_key(builtin::FLOAT, Kind::Float);
        }
        const BY_TAG: [ClassId; 4] = [builtin::NIL, builtin::FALSE, builtin::TRUE, builtin::SYMBOL];
        class_key(BY_TAG[(bits >> 3 & 3) as usize], Kind::Immediate)
    }

    /// The same as comparing [`Value::class_key`], but later tests of the tag fold away.
    #[inline(always)]
    pub fn has_class_key(self, key: u64) -> bool {
        if self.bits() & 1 == 1 {
            return key == class_key(builtin::INTEGER, Kind::Immediate).into();
        }
        key == self.class_key().into()
    }

    #[inline(always)]
    pub fn class_id(self) -> ClassId {
        ClassId::of_key(self.class_key())
    }

    /// Where method lookup starts: the singleton class if there is one.
    #[inline]
    pub fn dispatch_class(self) -> Class {
        self.class_id().get()
    }

    /// What `Kernel#class` answers.
    pub fn class(self) -> Class {
        self.dispatch_class().real()
    }

    pub fn is_a(self, class: impl Into<Class>) -> bool {
        self.dispatch_class().inherits(class.into())
    }

    pub(crate) fn set_class_id(self, class: ClassId) {
        assert!(self.is_pointer());
        // SAFETY: a pointer leads to a header, and the kind stays.
        unsafe { self.header_part(CLASS_KEY_OFFSET).write_unaligned(class_key(class, self.kind())) }
    }

    /// What field accesses dispatch on. An immediate has the key of a frozen value with no fields.
    #[inline(always)]
    pub fn shape_key(self) -> u32 {
        // SAFETY: a pointer leads to a header.
        if self.is_pointer() { unsafe { *self.header_part(SHAPE_KEY_OFFSET) } } else { FROZEN }
    }

    /// The caller has made the fields fit the shape.
    #[inline(always)]
    pub(crate) fn set_shape_key(self, key: u32) {
        assert!(self.is_pointer() && key as u8 == self.kind() as u8);
        // SAFETY: a pointer leads to a header, and the kind stays.
        unsafe { *self.header_part(SHAPE_KEY_OFFSET) = key }
    }

    #[inline(always)]
    pub fn is_frozen(self) -> bool {
        self.shape_key() & FROZEN != 0
    }

    #[inline]
    pub fn freeze(self) -> Value {
        if self.is_pointer() {
            self.set_shape_key(self.shape_key() | FROZEN);
        }
        self
    }

    /// Raises `FrozenError` if this may not be changed.
    #[inline(always)]
    pub fn check_mutable(self) -> Result<()> {
        if self.is_frozen() { Err(error::frozen(self)) } else { Ok(()) }
    }

    /// Must follow a store of `stored` into this object.
    #[inline(always)]
    pub fn barrier(self, stored: Value) {
        if stored.is_pointer() {
            self.touch();
        }
    }

    /// Must follow any store of pointers into this object.
    #[inline(always)]
    pub fn touch(self) {
        // SAFETY: a pointer leads to a header.
        if self.is_pointer() && unsafe { *self.word::<u8>(0) } & NEEDS_BARRIER != 0 {
            gc::remember(self);
        }
    }

    /// This value as one of the typed handles, if it is of that type. Nothing is converted.
    #[inline(always)]
    pub fn cast<T: Handle>(self) -> Option<T> {
        T::from_value(self)
    }
}

/// A value whose type is known.
pub trait Handle: Copy + Into<Value> {
    fn from_value(value: Value) -> Option<Self>;
}

/// Declares the handle for one [`Kind`]. It dereferences to its [`Value`].
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $kind:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        #[repr(transparent)]
        pub struct $name($crate::Value);

        impl $crate::value::Handle for $name {
            #[inline(always)]
            fn from_value(value: $crate::Value) -> Option<$name> {
                value.has_kind($crate::Kind::$kind).then_some($name(value))
            }
        }

        impl From<$name> for $crate::Value {
            #[inline(always)]
            fn from(handle: $name) -> $crate::Value {
                handle.0
            }
        }

        impl std::ops::Deref for $name {
            type Target = $crate::Value;
            #[inline(always)]
            fn deref(&self) -> &$crate::Value {
                &self.0
            }
        }
    };
}
pub(crate) use handle;

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Value {
        if truth { Value::TRUE } else { Value::FALSE }
    }
}

impl From<()> for Value {
    fn from((): ()) -> Value {
        Value::NIL
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline(always)]
    fn from(option: Option<T>) -> Value {
        option.map_or(Value::NIL, Into::into)
    }
}

/// Describes a value without running Ruby code.
impl std::fmt::Debug for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Value::NIL => out.write_str("nil"),
            Value::TRUE => out.write_str("true"),
            Value::FALSE => out.write_str("false"),
            Value::MISSING => out.write_str("missing"),
            value if let Some(integer) = value.cast::<crate::Integer>() => write!(out, "{}", integer.to_big()),
            value if let Some(float) = value.as_float() => write!(out, "{float:?}"),
            value if let Some(symbol) = value.cast::<crate::Symbol>() => write!(out, ":{symbol}"),
            value if let Some(string) = value.cast::<crate::Str>() => write!(out, "{:?}", string.to_text()),
            value if let Some(class) = value.cast::<Class>() => write!(out, "{class}"),
            value => write!(out, "#<{}>", value.class()),
        }
    }
}
