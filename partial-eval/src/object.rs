//! Escape analysis. Environments, Procs, Arrays and plain objects start virtual, and are allocated on the paths
//! where they escape.

use crate::evaluator::Evaluator;
use crate::memory::{Part, fixed_load};
use smallvec::SmallVec;
use std::rc::Rc;
use truby_deopt::state::{Layout, Object, Val, Virtual};
use truby_heap::Heap;
use truby_ir::{OnUnwind, Op, ValueId, Width};
use truby_runtime::compiled::Passed;
use truby_runtime::value::{array, header};
use truby_runtime::vm::HEAP_OFFSET;
use truby_runtime::{Array, Code, Env, Hash, Kind, Proc, Value, builtin, env};

/// Longer arrays are allocated at once.
pub const LONGEST_VIRTUAL_ARRAY: usize = 16;

extern "C" fn make_array(elements: Passed) -> Value {
    Array::from_slice(elements.values()).into()
}

extern "C" fn make_hash(keys: Passed, values: Passed) -> Value {
    Hash::of_symbols(keys.values(), values.values()).into()
}

extern "C" fn make_env(code: &'static Code, slots: Passed) -> Value {
    let (fixed, locals) = slots.values().split_first_chunk().expect("an environment has the fixed slots");
    Env::new(code, *fixed, locals).into()
}

extern "C" fn patch_hash(hash: Hash, key: Value, value: Value) -> Value {
    hash.insert_simple(key, value);
    value
}

impl Evaluator {
    pub fn new_virtual(&mut self, layout: Layout, fields: Vec<Val>) -> Val {
        let key = self.next_object;
        self.next_object += 1;
        // One node makes a few objects, such as a rest parameter and an environment, but hardly two of one layout.
        let kind = match layout {
            Layout::Env(code) | Layout::Proc(code, _) => {
                code as *const Code as u64 + u64::from(matches!(layout, Layout::Env(_)))
            }
            Layout::Object { .. } => 2,
            Layout::Array => 3,
            Layout::Hash(_) => 4,
        };
        let object = Virtual { layout, fields, origin: self.position ^ kind };
        Rc::make_mut(&mut self.path().objects.0).push((key, Object::Virtual(Rc::new(object))));
        Val::Virtual(key)
    }

    pub fn new_env(&mut self, code: &'static Code, fixed: [Val; 4], parameters: &[Val]) -> Val {
        let mut fields = [&fixed, parameters].concat();
        fields.resize(fixed.len() + code.local_count as usize, Val::Constant(Value::NIL));
        if code.sets_special_variables.get() {
            let variables = self.new_virtual(Layout::Array, vec![Val::Constant(Value::NIL); 2]);
            fields[env::PARENT - env::SELF] = Val::Tagged(self.tagged(variables));
        }
        let env = self.new_virtual(Layout::Env(code), fields);
        if code.is_reflected_on.get() {
            self.tagged(env);
        }
        env
    }

    /// `value`, as the word that it is if it has been allocated on this path.
    pub fn resolve(&mut self, value: Val) -> Val {
        match value {
            Val::Virtual(key) if let Object::Allocated(id) = self.path().objects.get(key) => Val::Tagged(*id),
            _ => value,
        }
    }

    /// The key of `value`, if it is virtual on this path.
    pub fn virtual_key(&mut self, value: Val) -> Option<u32> {
        if let Val::Virtual(key) = self.resolve(value) { Some(key) } else { None }
    }

    pub fn virtual_object(&mut self, key: u32) -> &Rc<Virtual> {
        let Object::Virtual(object) = self.path().objects.get(key) else { unreachable!("the object is virtual") };
        object
    }

    pub fn object_entry(&mut self, key: u32) -> &mut Object {
        let objects = &mut self.path().objects;
        let position = objects.position(key).expect("an object in use is in the table");
        &mut Rc::make_mut(&mut objects.0)[position].1
    }

    pub fn virtual_object_mut(&mut self, key: u32) -> &mut Virtual {
        let Object::Virtual(object) = self.object_entry(key) else { unreachable!("the object is virtual") };
        Rc::make_mut(object)
    }

    /// Allocates a virtual object, and all that it refers to.
    pub fn allocate(&mut self, key: u32) -> ValueId {
        let mut cycles = Vec::new();
        let result = self.allocate_inside(key, &mut SmallVec::new(), &mut cycles);
        for (owner, layout, index, target) in cycles {
            let (owner, target) = (self.tagged(Val::Virtual(owner)), self.tagged(Val::Virtual(target)));
            if let Layout::Hash(keys) = layout {
                let key = self.builder.word(keys[index].bits() as i64);
                self.call_leaf(patch_hash as *const () as usize, &[owner, key, target]);
            } else {
                self.emit(
                    Op::Store { width: Width::Word, offset: (first_word(layout) + index) as i32 * 8 },
                    &[target, owner],
                );
            }
        }
        result
    }

    /// A field that leads back to an object in `open` starts as `nil`, and is listed in `cycles`.
    fn allocate_inside(
        &mut self,
        key: u32,
        open: &mut SmallVec<[u32; 8]>,
        cycles: &mut Vec<(u32, Layout, usize, u32)>,
    ) -> ValueId {
        let object = self.virtual_object(key).clone();
        open.push(key);
        let field = |(index, &field): (usize, &Val)| match self.virtual_key(field) {
            Some(inner) if open.contains(&inner) => {
                cycles.push((key, object.layout, index, inner));
                self.tagged(Val::Constant(Value::NIL))
            }
            Some(inner) => self.allocate_inside(inner, open, cycles),
            None => self.tagged(field),
        };
        let fields: Vec<ValueId> = object.fields.iter().enumerate().map(field).collect();
        open.pop();
        let (class, shape) = (self.known_class(Val::Virtual(key)), self.known_shape(Val::Virtual(key)));
        let id = self.emit_allocation(object.layout, &fields);
        *self.object_entry(key) = Object::Allocated(id);
        class.into_iter().for_each(|class| self.learn_class(id, class));
        self.remember_content(id, &object, shape);
        id
    }

    pub fn emit_allocation(&mut self, layout: Layout, fields: &[ValueId]) -> ValueId {
        let count = fields.len();
        let (head, size, interior): (&[u64], usize, u8) = match layout {
            Layout::Env(code) if count > 200 => {
                return self.call_builder(make_env as *const (), &[code as *const Code as i64], fields);
            }
            Layout::Array if count > array::LARGEST_INLINE => {
                return self.call_builder(make_array as *const (), &[], fields);
            }
            Layout::Hash(keys) => {
                return self.call_builder(make_hash as *const (), &[count as i64, keys.as_ptr() as i64], fields);
            }
            Layout::Env(code) => (&[env::ENV_HEADER, code as *const Code as u64], (env::SELF + count) * 8, 0),
            Layout::Proc(code, is_lambda) => {
                (&[env::PROC_HEADER, Proc::key_for(code, is_lambda) as u64], env::PROC_SIZE, 0)
            }
            Layout::Object { header, capacity } => (&[header], 8 + capacity * 8, 0),
            Layout::Array => {
                let capacity = array::inline_capacity(count);
                let head =
                    [header(builtin::ARRAY, Kind::Array), array::INLINE_OFFSET as u64, (count | capacity << 32) as u64];
                (&{ head }, array::INLINE_OFFSET + capacity * 8, 1)
            }
        };
        self.emit_cell(head, fields, size, interior)
    }

    pub fn emit_cell(&mut self, head: &[u64], fields: &[ValueId], size: usize, interior: u8) -> ValueId {
        let mut words: Vec<ValueId> = head.iter().map(|&bits| self.builder.word(bits as i64)).collect();
        words.extend_from_slice(fields);
        let (size, run) = (truby_heap::cell_size(size), HEAP_OFFSET + Heap::run_offset(size));
        self.emit(Op::Allocate { size: size as u32, run: run as i32, interior }, &words)
    }

    /// Calls a function of the `constants`, and of the `fields` as a [`Passed`].
    fn call_builder(&mut self, function: *const (), constants: &[i64], fields: &[ValueId]) -> ValueId {
        let mut operands: Vec<ValueId> =
            constants.iter().chain(&[fields.len() as i64]).map(|&bits| self.builder.word(bits)).collect();
        let op = Op::CallRuntime {
            address: function as usize,
            direct: operands.len() as u8,
            reenters: false,
            on_unwind: OnUnwind::Continue,
        };
        operands.extend_from_slice(fields);
        let state = self.unseen_state();
        self.emit_with(op, &operands, Some(state))
    }

    /// What was known of the object stays known, as far as memory goes.
    fn remember_content(&mut self, id: ValueId, object: &Virtual, shape: Option<u32>) {
        let mut number = |part, number: i64| {
            let number = self.builder.word(number);
            self.path().memory.remember(id, part, Val::Integer(number));
        };
        match object.layout {
            Layout::Array => number(Part::Length, object.fields.len() as i64),
            Layout::Object { .. } => shape.into_iter().for_each(|shape| number(Part::Shape, shape.into())),
            Layout::Proc(code, is_lambda) => {
                let key = self.builder.word(Proc::key_for(code, is_lambda));
                self.record_result(fixed_load(env::PROC_KEY), &[id], key);
            }
            Layout::Env(_) | Layout::Hash(_) => {}
        }
        for (word, &field) in (first_word(object.layout)..).zip(&object.fields) {
            match (object.layout, self.resolve(field)) {
                (_, Val::Virtual(_)) | (Layout::Array | Layout::Hash(_), _) => {}
                (Layout::Object { .. }, field) => self.path().memory.remember(id, Part::Field(word), field),
                (Layout::Env(_), field) if word >= env::FIRST_LOCAL => {
                    self.path().memory.remember(id, Part::Local(word), field)
                }
                (_, field) => {
                    let field = self.tagged(field);
                    self.record_result(fixed_load(word), &[id], field);
                }
            }
        }
    }
}

/// The word of the allocated object that its first field is.
pub fn first_word(layout: Layout) -> usize {
    match layout {
        Layout::Env(_) => env::SELF,
        Layout::Proc(..) => env::PROC_ENV,
        Layout::Object { .. } | Layout::Hash(_) => 1,
        Layout::Array => array::INLINE_OFFSET / 8,
    }
}
