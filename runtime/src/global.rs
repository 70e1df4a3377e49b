//! Global variables.

use crate::assumption::Renewable;
use crate::{Array, Cx, Proc, Result, Symbol, Value, builtin, gc, vm};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::cell::{Cell, RefCell};

#[derive(Default)]
pub(crate) struct Globals(RefCell<IndexMap<Symbol, &'static Global, FxBuildHasher>>);

pub struct Global {
    /// A plain object whose first word after the header is the value.
    pub cell: Value,
    assigned: Cell<bool>,
    /// Gives the value, in place of the cell.
    getter: Cell<Option<Proc>>,
    /// Takes a new value and the name used, and gives what to put in the cell.
    setter: Cell<Option<Proc>>,
    /// What `trace_var` added.
    pub traces: Array,
    /// Holds while names lead here, and [`Global::reads_cell`] and [`Global::writes_cell`] keep their answers.
    pub unchanged: Renewable,
}

impl Global {
    /// The variable that `name` means, which is made if need be.
    pub fn named(name: Symbol) -> &'static Global {
        vm().globals.0.borrow_mut().entry(name).or_insert_with(|| {
            let cell = gc::keep(builtin::INTERNAL.get().allocate_object());
            cell.init_field(crate::sym!("%value"), Value::NIL);
            let (assigned, getter, setter, unchanged) = Default::default();
            Box::leak(Box::new(Global { cell, assigned, getter, setter, traces: gc::keep(Array::empty()), unchanged }))
        })
    }

    pub fn names() -> Vec<Symbol> {
        vm().globals.0.borrow().keys().copied().collect()
    }

    pub fn alias(new: Symbol, old: Symbol) {
        let global = Global::named(old);
        let replaced = vm().globals.0.borrow_mut().insert(new, global);
        if let Some(replaced) = replaced {
            replaced.unchanged.invalidate(|| format!("{new} became an alias of {old}"));
        }
    }

    pub fn is_defined(&self) -> bool {
        self.assigned.get() || self.getter.get().is_some()
    }

    pub fn reads_cell(&self) -> bool {
        self.getter.get().is_none() && !self.warns_when_read()
    }

    /// Whether it has no value yet and `$VERBOSE` is true.
    pub fn warns_when_read(&self) -> bool {
        !self.is_defined() && verbosity() == Value::TRUE
    }

    pub fn writes_cell(&self) -> bool {
        self.assigned.get() && self.setter.get().is_none() && self.traces.is_empty()
    }

    pub fn hook(&self, getter: Option<Proc>, setter: Option<Proc>) {
        self.getter.set(gc::keep(getter));
        self.setter.set(gc::keep(setter));
        self.unchanged.invalidate(|| "a global variable became special".into());
    }

    /// What is in the cell, without the getter.
    pub fn stored(&self) -> Value {
        self.cell.field(crate::sym!("%value")).into()
    }

    /// Fills the cell, without the setter or traces.
    pub fn store(&self, value: impl Into<Value>) {
        if !self.assigned.replace(true) {
            self.unchanged.invalidate(|| "a global variable got its first value".into());
        }
        self.cell.init_field(crate::sym!("%value"), value);
    }

    pub fn get(&self, cx: Cx) -> Result {
        self.getter.get().map_or_else(|| Ok(self.stored()), |getter| cx.yield_to(getter, &[]))
    }

    pub fn set(&self, cx: Cx, name: Symbol, value: Value) -> Result<()> {
        self.store(self.setter.get().map_or(Ok(value), |setter| cx.yield_to(setter, &[value, name.into()]))?);
        let traces = Array::from_slice(self.traces.as_slice());
        (0..traces.len())
            .rev()
            .try_for_each(|index| cx.call(traces.get(index), crate::sym!("call"), &[value]).map(drop))
    }
}

/// `$VERBOSE`: `nil`, `false` or `true`.
pub fn verbosity() -> Value {
    Global::named(crate::sym!("$VERBOSE")).stored()
}
