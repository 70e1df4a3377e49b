//! From a frame state and the machine's registers and stack to real values: objects, environments and a trail.

use crate::activation::Activation;
use crate::native::NativeFrame;
use crate::state::{Layout, Object, Slot, State, Val};
use truby_ir::ValueId;
use truby_ir::abi::{Location, SavedRegisters, Site};
use truby_runtime::value::raw;
use truby_runtime::{Array, Env, Hash, Proc, Value, builtin, env};
use truby_specializer::trail::Step;

pub(crate) struct Rebuilt {
    pub steps: Vec<Step<Value>>,
    /// Holds the values of the steps, for the collector.
    pub holder: Array,
}

impl Rebuilt {
    /// Outermost first.
    pub fn envs(&self) -> Vec<Env> {
        self.steps.iter().filter_map(|step| if let Step::Frame(env) = step { env.cast() } else { None }).collect()
    }
}

pub(crate) struct Reader<'a> {
    frame: NativeFrame,
    registers: Option<&'a SavedRegisters>,
    site: &'a Site,
    state: &'a State,
    /// By position in the state's objects: each is made once, so that identity holds.
    made: Vec<Option<Value>>,
    numbers: rustc_hash::FxHashMap<ValueId, Value>,
}

impl<'a> Reader<'a> {
    pub fn new(activation: &'a Activation, registers: Option<&'a SavedRegisters>) -> Reader<'a> {
        let (site, state) = activation.site();
        Reader {
            frame: NativeFrame(activation.base),
            registers,
            site,
            state,
            made: Vec::new(),
            numbers: Default::default(),
        }
    }

    fn location(&self, value: ValueId) -> Location {
        self.state.location(self.site, value).expect("a state lists its values")
    }

    fn bits(&self, value: ValueId) -> u64 {
        self.frame.bits(self.location(value), self.registers)
    }

    pub fn value(&mut self, value: Val) -> Value {
        match value {
            Val::Constant(value) => value,
            Val::Tagged(id) => self.frame.value(self.location(id), self.registers),
            Val::Integer(id) => self.once(id, (self.bits(id) as i64).into()),
            Val::Float(id) => self.once(id, f64::from_bits(self.bits(id)).into()),
            Val::Virtual(key) => self.object(key),
        }
    }

    /// A number that needs the heap is one object, however many variables hold it.
    fn once(&mut self, id: ValueId, number: Value) -> Value {
        if number.is_pointer() { *self.numbers.entry(id).or_insert(number) } else { number }
    }

    /// An object is recorded before its fields are made, since they may lead back to it.
    fn object(&mut self, key: u32) -> Value {
        let position = self.state.objects.position(key).expect("a state has its objects");
        self.made.resize(self.state.objects.0.len(), None);
        let object = match &self.state.objects.0[position].1 {
            Object::Allocated(id) => return self.value(Val::Tagged(*id)),
            Object::Virtual(_) if let Some(made) = self.made[position] => return made,
            Object::Virtual(object) => object,
        };
        let nils = vec![Value::NIL; object.fields.len()];
        let made: Value = match object.layout {
            Layout::Env(code) => Env::new(code, [Value::NIL; 4], &[]).into(),
            Layout::Proc(code, is_lambda) => {
                Proc::new(builtin::PROC, code, Env::new(code, [Value::NIL; 4], &[]), is_lambda).into()
            }
            Layout::Object { header, capacity } => raw::allocate(&[header], 8 + capacity * 8),
            Layout::Array => Array::from_slice(&nils).into(),
            Layout::Hash(keys) => Hash::of_symbols(keys, &nils).into(),
        };
        self.made[position] = Some(made);
        for (index, &field) in object.fields.iter().enumerate() {
            let value = self.value(field);
            match object.layout {
                Layout::Env(_) => raw::set_word(made, env::SELF + index, value),
                Layout::Proc(..) => raw::set_word(made, env::PROC_ENV, value),
                Layout::Object { .. } => raw::set_word(made, 1 + index, value),
                Layout::Array => raw::assume::<Array>(made).modify(|elements| elements[index] = value),
                Layout::Hash(keys) => raw::assume::<Hash>(made).insert_simple(keys[index], value),
            }
        }
        made
    }

    pub fn rebuild(&mut self) -> Rebuilt {
        let (holder, state) = (Array::empty(), self.state);
        let mut keep = |value| {
            let value = self.value(value);
            holder.push(value);
            value
        };
        let mut steps: Vec<_> = state.trail.backwards().map(|step| step.map(&mut keep)).collect();
        steps.reverse();
        Rebuilt { steps, holder }
    }

    /// A slot of the environment that is `depth` parents up from `env`, without making any environment.
    pub fn slot(&mut self, env: Val, depth: usize, slot: usize) -> (Value, Option<Env>) {
        match self.state.objects.slot(env, depth, slot) {
            Slot::Virtual(value) => (self.value(value), None),
            Slot::Beyond { env, depth } => raw::assume::<Env>(self.value(env)).slot_at(depth, slot),
        }
    }
}
