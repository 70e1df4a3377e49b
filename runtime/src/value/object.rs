//! Plain objects, and the instance variables of every value.
//!
//! A value that is not a plain object keeps its instance variables in a companion that is one.

use super::header;
use crate::gc::{self, Tracer};
use crate::shape::{Place, Shape};
use crate::{Array, Class, Hash, Kind, Result, Symbol, Value, builtin, vm};

/// The header of a new plain object.
pub fn object_header(class: crate::class::ClassId, shape: Shape) -> u64 {
    header(class, Kind::Object) | u64::from(shape.key(false)) << 32
}

impl Class {
    /// A plain object of this class, with no fields.
    #[inline]
    pub fn allocate_object(self) -> Value {
        let capacity = self.field_capacity();
        gc::allocate(object_header(self.id, Shape::empty(capacity)), 8 + capacity * 8)
    }
}

/// A plain object with its present shape.
#[derive(Clone, Copy)]
struct Fields(Value, Shape);

impl Fields {
    fn word(self, index: usize) -> Value {
        // SAFETY: callers name only words that the shape says are in use.
        unsafe { *self.0.word(index) }
    }

    fn set_word(self, index: usize, value: Value) {
        // SAFETY: callers name only words within the shape's capacity.
        unsafe { *self.0.word(index) = value };
        self.0.barrier(value);
    }

    fn overflow(self, word: usize) -> Array {
        self.word(word).cast().expect("the last word holds the overflow")
    }

    fn dictionary(self) -> Option<Hash> {
        (self.1 == Shape::DICTIONARY).then(|| self.word(1).cast()).flatten()
    }

    fn reshape(self, shape: Shape) {
        self.0.set_shape_key(shape.key(self.0.is_frozen()));
    }

    fn get(self, name: Symbol) -> Option<Value> {
        match self.1.find(name) {
            Some(Place::Inline(word)) => Some(self.word(word)),
            Some(Place::Overflow { word, index }) => self.overflow(word).get(index),
            None => self.dictionary()?.get_simple(name),
        }
    }

    fn set(self, name: Symbol, value: Value) {
        match self.1.find(name) {
            Some(Place::Inline(word)) => self.set_word(word, value),
            Some(Place::Overflow { word, index }) => self.overflow(word).modify(|fields| fields[index] = value),
            None if let Some(dictionary) = self.dictionary() => dictionary.insert_simple(name, value),
            None => self.add(name, value),
        }
    }

    fn add(self, name: Symbol, value: Value) {
        let Some(next) = self.1.with(name) else {
            let dictionary = Hash::allocate(builtin::INTERNAL, 0);
            self.all()
                .into_iter()
                .chain([(name, value)])
                .for_each(|(name, value)| dictionary.insert_simple(name, value));
            self.set_word(1, dictionary.into());
            return self.reshape(Shape::DICTIONARY);
        };
        let (count, capacity) = self.1.count_and_capacity();
        if count < capacity {
            self.set_word(1 + count, value);
        } else {
            if count == capacity {
                // Stores to these are not guarded, so no program may find the array and share its storage.
                let overflow = Array::allocate(crate::builtin::INTERNAL);
                overflow.push(self.word(capacity));
                self.set_word(capacity, overflow.into());
            }
            self.overflow(capacity).push(value);
            self.0.class().expect_fields(count + 1);
        }
        self.reshape(next);
    }

    fn all(self) -> Vec<(Symbol, Value)> {
        match self.dictionary() {
            Some(dictionary) => dictionary.iter().filter_map(|(name, value)| Some((name.cast()?, value))).collect(),
            None => self.1.names().into_iter().filter_map(|name| Some((name, self.get(name)?))).collect(),
        }
    }
}

impl Value {
    #[inline]
    fn own_fields(self) -> Option<Fields> {
        Shape::of_key(self.shape_key()).map(|shape| Fields(self, shape))
    }

    /// The plain object that holds this value's instance variables, if there is one yet.
    #[inline]
    pub fn field_holder(self) -> Option<Value> {
        match self.kind() {
            Kind::Object => Some(self),
            _ if let Some(class) = self.cast::<Class>() => Some(class.companion),
            _ => vm().companions.borrow().get(&self).copied(),
        }
    }

    /// The instance variable or internal field `name`.
    #[inline]
    pub fn field(self, name: Symbol) -> Option<Value> {
        self.field_holder()?.own_fields()?.get(name)
    }

    /// Raises if this is frozen.
    pub fn set_field(self, name: Symbol, value: impl Into<Value>) -> Result<()> {
        self.check_mutable()?;
        self.init_field(name, value);
        Ok(())
    }

    /// Sets a field whether or not this is frozen. An immediate has none.
    pub fn init_field(self, name: Symbol, value: impl Into<Value>) {
        if self.is_pointer() {
            let holder = self.field_holder().unwrap_or_else(|| {
                let companion = new_companion();
                gc::add_companion(self, companion);
                companion
            });
            holder.own_fields().expect("a holder is a plain object").set(name, value.into());
        }
    }

    /// All fields in the order of their first assignment, internal ones too.
    pub fn fields(self) -> Vec<(Symbol, Value)> {
        self.field_holder().and_then(Value::own_fields).map(Fields::all).unwrap_or_default()
    }

    pub fn remove_field(self, name: Symbol) -> Option<Value> {
        let fields = self.field_holder()?.own_fields()?;
        let (removed, all) = (fields.get(name)?, fields.all());
        fields.reshape(Shape::empty(fields.1.count_and_capacity().1));
        all.into_iter().filter(|field| field.0 != name).for_each(|(name, value)| fields.0.init_field(name, value));
        Some(removed)
    }

    /// Gives this all the fields of `source`.
    pub fn copy_fields(self, source: Value) {
        if let (Some(to), Some(from)) = (self.own_fields(), source.own_fields())
            && let (count, capacity) = from.1.count_and_capacity()
            && count <= capacity
            && from.1 != Shape::DICTIONARY
            && to.1 == Shape::empty(capacity)
        {
            (1..=count).for_each(|word| to.set_word(word, from.word(word)));
            return to.reshape(from.1);
        }
        source.fields().into_iter().for_each(|(name, value)| self.init_field(name, value));
    }
}

pub(crate) fn new_companion() -> Value {
    const CAPACITY: usize = 4;
    gc::allocate(object_header(builtin::INTERNAL, Shape::empty(CAPACITY)), 8 + CAPACITY * 8)
}

#[inline]
pub(crate) fn trace(object: Value, tracer: &mut Tracer) {
    if let Some(Fields(_, shape)) = object.own_fields() {
        let (count, capacity) = shape.count_and_capacity();
        // SAFETY: the shape says that these words are in use.
        tracer.mark_all(unsafe { std::slice::from_raw_parts(object.word(1), count.min(capacity)) });
    }
}
