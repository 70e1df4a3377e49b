//! Instance variables, cached by shape.

use crate::cache::{Cache, Entry};
use crate::machine::{Changes, Leaf, Machine, Out, Probe, Region, Routine};
use std::cell::OnceCell;
use truby_runtime::class::{CLASS_SHAPE_KEY, COMPANION_WORD};
use truby_runtime::shape::{Place, Shape};
use truby_runtime::value::FROZEN;
use truby_runtime::{Cx, Result, Symbol, Value};

const MOST_SHAPES: usize = 8;

/// One place in a program that reads a field, or one that writes it.
pub struct FieldAccess {
    pub name: Symbol,
    pub cache: Cache<Access>,
    in_companion: OnceCell<Box<FieldAccess>>,
}

#[derive(Clone, Copy)]
pub enum Access {
    At(Place),
    Absent,
    /// The object is a class or module, whose companion has the field.
    InCompanion,
    /// A write that gives the object its next field, and with it this shape key.
    Add {
        word: usize,
        shape_key: u32,
    },
    Generic,
}

fn plain_shape(key: u64) -> Option<Shape> {
    Shape::of_key(key as u32).filter(|&shape| shape != Shape::DICTIONARY)
}

/// The access for a shape key that is not a plain object's.
fn for_other(key: u64) -> Access {
    if key == CLASS_SHAPE_KEY.into() { Access::InCompanion } else { Access::Generic }
}

extern "C" fn read_any(object: Value, name: Value, _: Value) -> Value {
    name.cast().and_then(|name| object.field(name)).into()
}

impl FieldAccess {
    pub fn new(name: Symbol) -> FieldAccess {
        FieldAccess { name, cache: Cache::default(), in_companion: OnceCell::new() }
    }

    #[inline(always)]
    pub fn read<M: Machine>(&'static self, m: &mut M, object: M::Val) -> Out<M> {
        let make = |key| {
            let access = |shape: Shape| shape.find(self.name).map_or(Access::Absent, Access::At);
            Entry::lasting(key, plain_shape(key).map_or_else(|| for_other(key & !u64::from(FROZEN)), access))
        };
        let hit = |m: &mut M, access: &Access| self.read_with(m, object, *access);
        m.select(&self.cache, MOST_SHAPES, Probe::Shape(object), make, hit, |m| {
            self.read_with(m, object, Access::Generic)
        })
    }

    #[inline(always)]
    pub fn read_with<M: Machine>(&'static self, m: &mut M, object: M::Val, access: Access) -> Out<M> {
        let value = match access {
            Access::At(Place::Inline(word)) => m.read(object, Region::Object, word),
            Access::At(Place::Overflow { word, index }) => {
                let (overflow, index) = (m.read(object, Region::Object, word), m.int(index as i64));
                m.array_element(overflow, index)
            }
            Access::Absent => m.nil(),
            Access::InCompanion => return self.in_companion(m, object, None),
            Access::Add { .. } | Access::Generic => {
                let name = m.constant(self.name.into());
                m.leaf(Leaf { function: read_any, changes: Changes::Nothing }, [object, name, name])
            }
        };
        m.give(value)
    }

    #[inline(always)]
    pub fn write<M: Machine>(&'static self, m: &mut M, object: M::Val, value: M::Val) -> Out<M> {
        let make = |key| Entry::lasting(key, self.plan_write(key).unwrap_or_else(|| for_other(key)));
        let hit = |m: &mut M, access: &Access| self.write_with(m, object, value, *access);
        let generic = |m: &mut M| self.write_with(m, object, value, Access::Generic);
        m.select(&self.cache, MOST_SHAPES, Probe::Shape(object), make, hit, generic)
    }

    /// Reads the field of a class, or writes `value` to it.
    #[inline(never)]
    fn in_companion<M: Machine>(&'static self, m: &mut M, class: M::Val, value: Option<M::Val>) -> Out<M> {
        let companion = m.read(class, Region::Fixed, COMPANION_WORD);
        let inner = self.in_companion.get_or_init(|| FieldAccess::new(self.name).into());
        match value {
            Some(value) => inner.write(m, companion, value),
            None => inner.read(m, companion),
        }
    }

    fn plan_write(&self, key: u64) -> Option<Access> {
        let shape = plain_shape(key).filter(|_| key as u32 & FROZEN == 0)?;
        if let Some(place) = shape.find(self.name) {
            return Some(Access::At(place));
        }
        let next = shape.with(self.name)?;
        let Place::Inline(word) = next.find(self.name)? else { return None };
        Some(Access::Add { word, shape_key: next.key(false) })
    }

    #[inline(always)]
    pub fn write_with<M: Machine>(&'static self, m: &mut M, object: M::Val, value: M::Val, access: Access) -> Out<M> {
        match access {
            Access::At(Place::Inline(word)) => m.write(object, Region::Object, word, value),
            Access::At(Place::Overflow { word, index }) => {
                let (overflow, index) = (m.read(object, Region::Object, word), m.int(index as i64));
                m.set_array_element(overflow, index, value);
            }
            Access::Add { word, shape_key } => {
                m.write(object, Region::Object, word, value);
                m.set_shape(object, shape_key);
            }
            Access::InCompanion => return self.in_companion(m, object, Some(value)),
            Access::Absent | Access::Generic => return m.routine(self, [object, value, value], &[]),
        }
        m.give(value)
    }
}

impl Routine for FieldAccess {
    fn run(&self, _: Cx, [object, value, _]: [Value; 3], _: &[Value]) -> Result {
        object.set_field(self.name, value).map(|()| value)
    }
}
