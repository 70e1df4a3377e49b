//! Loads and stores, and remembering on each path what memory holds, so that it is not loaded again.

use crate::evaluator::{Edge, Evaluator};
use crate::facts::{FLOAT_KEY, is_immediate_key};
use crate::object::{LONGEST_VIRTUAL_ARRAY, first_word};
use crate::range::Range;
use std::rc::Rc;
use truby_ast_nodes::machine::{Changes, IntOp, Leaf, RawField, Region};
use truby_deopt::state::{Layout, Val};
use truby_ir::{Effect, Op, Test, Type, ValueId, Width};
use truby_runtime::value::{SHAPE_KEY_OFFSET, array, raw, string};
use truby_runtime::{Array, Kind, Value, gc};

const MOST_REMEMBERED: usize = 64;

/// A part of an object. Parts of different [`Part::family`] are never the same memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Part {
    Local(usize),
    Field(usize),
    Class,
    Shape,
    Length,
    /// An array's pointer to its elements, or its capacity.
    Storage(usize),
    Element(ValueId),
    Raw(usize),
}

impl Part {
    pub fn family(self) -> Part {
        match self {
            Part::Element(_) => Part::Element(ValueId(0)),
            other => other,
        }
    }
}

/// The values are never virtual. A plain number or address is a `Val::Integer`.
#[derive(Clone, Default)]
pub struct Memory(pub Rc<Vec<(ValueId, Part, Val)>>);

impl Memory {
    pub fn recall(&self, object: ValueId, part: Part) -> Option<Val> {
        self.0.iter().find(|entry| entry.0 == object && entry.1 == part).map(|entry| entry.2)
    }

    pub fn remember(&mut self, object: ValueId, part: Part, value: Val) {
        let entries = Rc::make_mut(&mut self.0);
        entries.retain(|entry| entry.0 != object || entry.1 != part);
        if entries.len() == MOST_REMEMBERED {
            // Shapes guard most other loads, so they are the last to go.
            entries.remove(entries.iter().position(|entry| entry.1 != Part::Shape).unwrap_or(0));
        }
        entries.push((object, part, value));
    }

    pub fn forget(&mut self, is_stale: impl Fn(Part, Val) -> bool) {
        if self.0.iter().any(|entry| is_stale(entry.1, entry.2)) {
            Rc::make_mut(&mut self.0).retain(|entry| !is_stale(entry.1, entry.2));
        }
    }

    /// Notes a store, which any object may have seen.
    fn store(&mut self, object: ValueId, part: Part, value: Val) {
        self.forget(|other, _| other.family() == part.family());
        self.remember(object, part, value);
    }
}

pub fn fixed_load(word: usize) -> Op {
    Op::Load { width: Width::Word, offset: word as i32 * 8 }
}

fn part_of(region: Region, word: usize) -> Part {
    if region == Region::Environment { Part::Local(word) } else { Part::Field(word) }
}

fn width_of(bytes: usize) -> Width {
    match bytes {
        1 => Width::Byte,
        4 => Width::Half,
        _ => Width::Word,
    }
}

extern "C" fn grow(array: Array) -> Array {
    array.reserve(1).map_or_else(|_| gc::out_of_memory(), |()| array)
}

impl Evaluator {
    pub fn remembered_constant(&mut self, object: ValueId, part: Part) -> Option<i64> {
        let Val::Integer(id) = self.path().memory.recall(object, part)? else { return None };
        self.builder.graph.constant(id)
    }

    fn frozen_constant(&mut self, object: Val) -> Option<Value> {
        self.as_constant(object).filter(|constant| constant.is_frozen())
    }

    /// A path that cannot run may take any constant for an array, so this checks.
    fn frozen_array(&mut self, array: Val) -> Option<Array> {
        self.frozen_constant(array)?.cast()
    }

    fn load(&mut self, object: ValueId, part: Part, load: impl FnOnce(&mut Evaluator) -> Val) -> Val {
        self.path().memory.recall(object, part).unwrap_or_else(|| {
            let value = load(self);
            self.path().memory.remember(object, part, value);
            value
        })
    }

    fn load_number(&mut self, object: Val, part: Part, field: RawField) -> ValueId {
        let object = self.tagged(object);
        let loaded = self.load(object, part, |this| {
            let id = this.emit(Op::Load { width: width_of(field.bytes), offset: field.offset as i32 }, &[object]);
            if field.bytes < 8 {
                this.info(id).range = Range::up_to((1 << (field.bytes * 8)) - 1);
            }
            Val::Integer(id)
        });
        let Val::Integer(id) = loaded else { unreachable!("a number is remembered as one") };
        id
    }

    fn store_number(&mut self, object: Val, part: Part, field: RawField, number: ValueId) {
        let object = self.tagged(object);
        self.emit(Op::Store { width: width_of(field.bytes), offset: field.offset as i32 }, &[number, object]);
        self.path().memory.store(object, part, Val::Integer(number));
    }

    /// Stores a Ruby value at `address`, which is in `object` or its storage, with the barrier if that may be needed.
    fn store_value(&mut self, object: ValueId, part: Part, offset: usize, address: &[ValueId], value: Val) {
        let tagged = self.tagged(value);
        let operands: Vec<ValueId> = [tagged].iter().chain(address).copied().collect();
        self.emit(Op::Store { width: Width::Word, offset: offset as i32 }, &operands);
        let is_immediate = match self.as_constant(Val::Tagged(tagged)).or_else(|| self.as_constant(value)) {
            Some(constant) => !constant.is_pointer(),
            None => {
                self.info(tagged).test.is_some()
                    || self
                        .known_class(Val::Tagged(tagged))
                        .is_some_and(|key| is_immediate_key(key) && key != FLOAT_KEY)
            }
        };
        if !is_immediate {
            self.emit(Op::Barrier, &[object, tagged]);
        }
        let value = self.resolve(value);
        self.path().memory.store(object, part, value);
    }

    pub fn read_word(&mut self, object: Val, region: Region, word: usize) -> Val {
        if let Some(key) = self.virtual_key(object) {
            let object = self.virtual_object(key);
            return object.fields[word - first_word(object.layout)];
        }
        let fixed = if region == Region::Fixed { self.as_constant(object) } else { self.frozen_constant(object) };
        // On a path that cannot run, the constant may be anything.
        if let Some(constant) = fixed.filter(|constant| constant.is_pointer()) {
            return self.known(raw::word(constant, word));
        }
        let object = self.tagged(object);
        if region != Region::Fixed {
            return self
                .load(object, part_of(region, word), |this| Val::Tagged(this.emit(fixed_load(word), &[object])));
        }
        let id = self.pure(fixed_load(word), &[object]);
        let constant = self.builder.graph.constant(id).and_then(|bits| Value::from_word(bits as u64));
        constant.map_or(Val::Tagged(id), Val::Constant)
    }

    pub fn write_word(&mut self, object: Val, region: Region, word: usize, value: Val) {
        if let Some(key) = self.virtual_key(object) {
            let object = self.virtual_object_mut(key);
            let index = word - first_word(object.layout);
            return if index == object.fields.len() { object.fields.push(value) } else { object.fields[index] = value };
        }
        let object = self.tagged(object);
        self.store_value(object, part_of(region, word), word * 8, &[object], value);
    }

    pub fn read_number(&mut self, object: Val, field: RawField) -> ValueId {
        match self.virtual_key(object).map(|key| self.virtual_object(key).layout) {
            Some(Layout::Hash(keys)) if field.offset == truby_runtime::value::hash::LENGTH_OFFSET => {
                self.builder.word(keys.len() as i64)
            }
            _ => self.load_number(object, Part::Raw(field.offset), field),
        }
    }

    pub fn write_number(&mut self, object: Val, field: RawField, number: ValueId) {
        self.store_number(object, Part::Raw(field.offset), field, number);
    }

    pub fn write_shape(&mut self, object: Val, shape_key: u32) {
        if let Some(key) = self.virtual_key(object)
            && let Layout::Object { header, .. } = &mut self.virtual_object_mut(key).layout
        {
            *header = *header & 0xffff_ffff | u64::from(shape_key) << 32;
            return;
        }
        // Only an object that had the same shape can be this one.
        let old = self.known_shape(object).map(|key| Val::Integer(self.builder.word(key.into())));
        let (object, key) = (self.tagged(object), self.builder.word(shape_key.into()));
        self.emit(Op::Store { width: Width::Half, offset: SHAPE_KEY_OFFSET as i32 }, &[key, object]);
        self.path().memory.forget(|part, value| part == Part::Shape && old.is_none_or(|old| old == value));
        self.path().memory.remember(object, Part::Shape, Val::Integer(key));
    }

    pub fn string_bytes(&mut self, string: Val) -> ValueId {
        self.read_number(string, RawField { offset: string::BYTES_OFFSET, bytes: 8 })
    }

    pub fn length_of(&mut self, array: Val) -> ValueId {
        if let Some(key) = self.virtual_key(array) {
            self.loops.saw_virtual_length = true;
            let length = self.virtual_object(key).fields.len();
            return self.builder.word(length as i64);
        }
        match self.frozen_array(array) {
            Some(constant) => self.builder.word(constant.len() as i64),
            None => self.load_number(array, Part::Length, RawField { offset: array::LENGTH_OFFSET, bytes: 4 }),
        }
    }

    fn storage_of(&mut self, array: Val) -> ValueId {
        match self.frozen_array(array) {
            Some(constant) => self.builder.word(constant.as_slice().as_ptr() as i64),
            None => self.load_number(array, Part::Storage(0), RawField { offset: array::ELEMENTS_OFFSET, bytes: 8 }),
        }
    }

    /// The key of a virtual array, and a known index that is inside it.
    fn virtual_element(&mut self, array: Val, index: ValueId) -> Option<(u32, usize)> {
        let (key, index) = self.virtual_key(array).zip(self.range(index).single())?;
        Some((key, index as usize)).filter(|&(_, index)| index < self.virtual_object(key).fields.len())
    }

    pub fn element(&mut self, array: Val, index: ValueId) -> Val {
        if let Some((key, index)) = self.virtual_element(array, index) {
            return self.virtual_object(key).fields[index];
        }
        let known = self.frozen_array(array).zip(self.range(index).single());
        if let Some(element) = known.and_then(|(array, index)| array.get(index as usize)) {
            return self.known(element);
        }
        let object = self.tagged(array);
        self.load(object, Part::Element(index), |this| {
            let storage = this.storage_of(array);
            Val::Tagged(this.emit(fixed_load(0), &[storage, index]))
        })
    }

    pub fn set_element(&mut self, array: Val, index: ValueId, value: Val) {
        if let Some((key, index)) = self.virtual_element(array, index) {
            self.virtual_object_mut(key).fields[index] = value;
            return;
        }
        let (object, storage) = (self.tagged(array), self.storage_of(array));
        self.store_value(object, Part::Element(index), 0, &[storage, index], value);
    }

    pub fn push(&mut self, array: Val, value: Val) {
        if let Some(key) =
            self.virtual_key(array).filter(|&key| self.virtual_object(key).fields.len() < LONGEST_VIRTUAL_ARRAY)
        {
            return self.virtual_object_mut(key).fields.push(value);
        }
        let (object, length) = (self.tagged(array), self.length_of(array));
        let capacity = self.load_number(array, Part::Storage(1), RawField { offset: array::CAPACITY_OFFSET, bytes: 4 });
        let is_full = self.test(Test::Equal, length, capacity);
        let [roomy, full] = self.split(is_full, 0.02);
        let grown = full.map(|path| {
            self.current = Some(path);
            self.call_leaf(grow as *const () as usize, &[object]);
            self.path().memory.forget(|part, _| matches!(part, Part::Storage(_)));
            self.take_path()
        });
        self.merge_within_action(roomy.into_iter().chain(grown).map(|path| Edge { path, value: array }).collect());
        let one = self.builder.word(1);
        let longer = self.integer_op(IntOp::Add, length, one).expect("a length has room for one more");
        self.set_element(array, length, value);
        self.set_length(array, longer);
    }

    pub fn set_length(&mut self, array: Val, length: ValueId) {
        match self.virtual_key(array).zip(self.range(length).single()) {
            Some((key, length)) => self.virtual_object_mut(key).fields.truncate(length as usize),
            None => self.store_number(array, Part::Length, RawField { offset: array::LENGTH_OFFSET, bytes: 4 }, length),
        }
    }

    pub fn call_leaf(&mut self, address: usize, operands: &[ValueId]) -> ValueId {
        self.emit(Op::CallLeaf { address, result: Type::Word, effect: Effect::Writes }, operands)
    }

    /// The shape key of an array says whether its storage is shared.
    fn forget_array_shapes(&mut self) {
        let mut memory = std::mem::take(&mut self.path().memory);
        let is_of_other = |key| matches!(key, Val::Integer(id) if self.builder.graph.constant(id).is_some_and(|key| key as u8 != Kind::Array as u8));
        memory.forget(|part, key| part == Part::Shape && !is_of_other(key));
        self.path().memory = memory;
    }

    pub fn run_leaf(&mut self, leaf: Leaf, arguments: [Val; 3]) -> Val {
        let operands = arguments.map(|argument| self.tagged(argument));
        let effect = if leaf.changes == Changes::Nothing { Effect::Reads } else { Effect::Writes };
        let result = self.emit(Op::CallLeaf { address: leaf.function as usize, result: Type::Word, effect }, &operands);
        if leaf.changes == Changes::Arrays {
            self.forget_array_shapes();
        }
        self.path().memory.forget(|part, _| match leaf.changes {
            // Whoever reads a string may fill in its code range.
            _ if part == Part::Raw(string::CODE_RANGE_OFFSET) => true,
            Changes::Nothing => false,
            Changes::Arrays => matches!(part, Part::Length | Part::Storage(_) | Part::Element(_)),
            Changes::RawFields => matches!(part, Part::Raw(_)),
        });
        Val::Tagged(result)
    }
}
