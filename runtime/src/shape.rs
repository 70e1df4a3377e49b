//! Shapes: which fields an object has, in which order, and how many fit in its cell.
//!
//! A shape is independent of the class. Objects that gained the same fields in the same order share one.

use crate::value::FROZEN;
use crate::{Kind, Symbol, vm};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Shape(u32);

pub const LARGEST_CAPACITY: usize = 127;
/// Past these limits an object keeps its fields in a dictionary.
const MOST_FIELDS: u16 = 512;
const MOST_SHAPES: usize = 1 << 18;

struct Data {
    parent: Shape,
    name: Option<Symbol>,
    count: u16,
    capacity: u16,
}

pub(crate) struct Shapes {
    all: Vec<Data>,
    transitions: FxHashMap<(Shape, Symbol), Shape>,
}

impl Default for Shapes {
    /// The first shapes are the empty ones, by capacity. There being none for capacity 0, its place is the dictionary's.
    fn default() -> Shapes {
        let empty = |capacity: u16| Data {
            parent: Shape::DICTIONARY,
            name: None,
            count: u16::from(capacity == 0),
            capacity: capacity.max(1),
        };
        Shapes { all: (0..=LARGEST_CAPACITY as u16).map(empty).collect(), transitions: FxHashMap::default() }
    }
}

/// Where a field is kept.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    /// At this word of the object.
    Inline(usize),
    /// At `index` of the Array that is at `word` of the object.
    Overflow { word: usize, index: usize },
}

impl Shape {
    /// One field, which is a Hash of all the others.
    pub const DICTIONARY: Shape = Shape(0);

    pub fn empty(capacity: usize) -> Shape {
        assert!((1..=LARGEST_CAPACITY).contains(&capacity));
        Shape(capacity as u32)
    }

    /// The shape of the values that have this shape key, if they are plain objects.
    #[inline(always)]
    pub fn of_key(key: u32) -> Option<Shape> {
        (key as u8 == Kind::Object as u8).then_some(Shape(key >> 9))
    }

    #[inline(always)]
    pub fn key(self, frozen: bool) -> u32 {
        self.0 << 9 | if frozen { FROZEN } else { 0 } | Kind::Object as u32
    }

    /// How many fields there are, and how many words the object has for them.
    #[inline]
    pub fn count_and_capacity(self) -> (usize, usize) {
        let data = &vm().shapes.borrow().all[self.0 as usize];
        (data.count.into(), data.capacity.into())
    }

    pub fn names(self) -> Vec<Symbol> {
        let shapes = vm().shapes.borrow();
        let chain =
            std::iter::successors(Some(&shapes.all[self.0 as usize]), |data| shapes.all.get(data.parent.0 as usize));
        let mut names: Vec<_> = chain.map_while(|data| data.name).collect();
        names.reverse();
        names
    }

    pub fn find(self, name: Symbol) -> Option<Place> {
        let shapes = vm().shapes.borrow();
        let mut data = &shapes.all[self.0 as usize];
        while data.name? != name {
            data = &shapes.all[data.parent.0 as usize];
        }
        Some(self.place(usize::from(data.count) - 1))
    }

    /// When fields outgrow the object, its last word becomes an Array of that word's field and all later ones.
    pub fn place(self, position: usize) -> Place {
        let (count, capacity) = self.count_and_capacity();
        if count <= capacity || position + 1 < capacity {
            Place::Inline(1 + position)
        } else {
            Place::Overflow { word: capacity, index: position + 1 - capacity }
        }
    }

    /// The shape that has `name` as a further field, unless that is past the limits.
    pub fn with(self, name: Symbol) -> Option<Shape> {
        let shapes = &mut *vm().shapes.borrow_mut();
        if let Some(&known) = shapes.transitions.get(&(self, name)) {
            return Some(known);
        }
        let Data { count, capacity, .. } = shapes.all[self.0 as usize];
        if self == Shape::DICTIONARY || count == MOST_FIELDS || shapes.all.len() == MOST_SHAPES {
            return None;
        }
        let next = Shape(shapes.all.len() as u32);
        shapes.all.push(Data { parent: self, name: Some(name), count: count + 1, capacity });
        shapes.transitions.insert((self, name), next);
        Some(next)
    }
}
