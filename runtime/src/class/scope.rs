//! Lexical scopes: the `class` and `module` bodies around a piece of code, and what a bare `private` has set.

use crate::gc::{self, Tracer};
use crate::{Class, Foreign, Gc, Result, Value, Visibility, builtin, vm};
use std::cell::Cell;

pub type Scope = Gc<ScopeData>;

pub struct ScopeData {
    /// The module, or for `instance_eval` the object whose singleton class it is.
    subject: Value,
    is_singleton_of_subject: bool,
    pub parent: Option<Scope>,
    pub visibility: Cell<Visibility>,
    pub module_function: Cell<bool>,
}

impl Foreign for ScopeData {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.subject);
        tracer.mark(self.parent);
    }
}

impl Scope {
    fn make(subject: Value, is_singleton_of_subject: bool, parent: Option<Scope>) -> Scope {
        let visibility = Cell::new(if parent.is_some() { Visibility::Public } else { Visibility::Private });
        Gc::new(
            builtin::INTERNAL,
            ScopeData { subject, is_singleton_of_subject, parent, visibility, module_function: Cell::new(false) },
        )
    }

    /// The scope of code that was given none.
    pub fn top() -> Scope {
        *vm().classes.top_scope.get_or_init(|| gc::keep(Scope::for_file()))
    }

    pub fn for_file() -> Scope {
        Scope::make(builtin::OBJECT.get().into(), false, None)
    }

    pub fn nested(self, module: Class) -> Scope {
        Scope::make(module.into(), false, Some(self))
    }

    /// A scope for the singleton class of `object`, which is made only if something is defined in it.
    pub fn nested_in_singleton(self, object: Value) -> Scope {
        Scope::make(object, true, Some(self))
    }

    /// Where constants are looked up.
    pub fn module(self) -> Class {
        self.subject.cast().filter(|_| !self.is_singleton_of_subject).unwrap_or_else(|| self.subject.dispatch_class())
    }

    /// Where methods and constants are defined.
    pub fn definee(self) -> Result<Class> {
        if self.is_singleton_of_subject { self.subject.singleton_class() } else { Ok(self.module()) }
    }

    /// The modules of this scope and those around it, as `Module.nesting` gives them.
    pub fn nesting(self) -> impl Iterator<Item = Class> {
        std::iter::successors(Some(self), |scope| scope.parent)
            .filter(|scope| scope.parent.is_some())
            .map(Scope::module)
    }
}
