//! Class variables. One is a field, under its own name, of the furthest ancestor that has it.

use super::constant;
use crate::{Assumption, Class, Symbol, Value};

/// Holds until a class variable called `name` is added or removed anywhere.
pub fn unchanged(name: Symbol) -> Assumption {
    constant::unchanged(name)
}

impl Class {
    /// The modules whose class variables this sees, nearest first. The singleton class of a module sees that module's.
    pub fn variable_holders(self) -> impl Iterator<Item = Class> {
        let inherited = self.attached().and_then(Value::cast).unwrap_or(self);
        [self].into_iter().chain(inherited.ancestors().filter(move |&other| other != self))
    }

    /// The nearest and the furthest module that has the variable. A program may use it only while they are the same.
    pub fn holders_of(self, name: Symbol) -> Option<(Class, Class)> {
        let mut having = self.variable_holders().filter(|holder| holder.value().field(name).is_some());
        let nearest = having.next()?;
        Some((nearest, having.last().unwrap_or(nearest)))
    }

    pub fn store_variable(self, name: Symbol, value: Value) {
        if self.value().field(name).is_none() {
            constant::changed(name, || format!("the class variable {name} was set in {self}"));
        }
        self.value().init_field(name, value);
    }

    pub fn remove_variable(self, name: Symbol) -> Option<Value> {
        constant::changed(name, || format!("the class variable {name} was removed from {self}"));
        self.value().remove_field(name)
    }
}
