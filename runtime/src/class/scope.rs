//! Lexical scopes: the `class` and `module` bodies around a piece of code, and what a bare `private` has set.

use crate::gc::{self, Tracer};
use crate::{Array, Class, Foreign, Gc, Result, Value, Visibility, builtin, vm};
use std::cell::Cell;

pub type Scope = Gc<ScopeData>;

#[derive(Clone)]
pub struct ScopeData {
    /// The module, or for `instance_eval` the object whose singleton class it is.
    subject: Value,
    is_singleton_of_subject: bool,
    pub parent: Option<Scope>,
    /// Where `def` inside a method goes, if that was defined by a block of `class_eval` or the like.
    inner_definee: Option<Class>,
    /// Arrays of the refinements that are active, the latest last.
    pub(super) refinements: Option<Array>,
    pub visibility: Cell<Visibility>,
    pub module_function: Cell<bool>,
}

impl Foreign for ScopeData {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.subject);
        tracer.mark(self.parent);
        tracer.mark(self.inner_definee);
        tracer.mark(self.refinements);
    }
}

impl Scope {
    fn make(subject: Value, is_singleton_of_subject: bool, parent: Option<Scope>) -> Scope {
        let visibility = Cell::new(if parent.is_some() { Visibility::Public } else { Visibility::Private });
        let refinements = parent.and_then(|parent| parent.refinements);
        Gc::new(
            builtin::INTERNAL,
            ScopeData {
                subject,
                is_singleton_of_subject,
                parent,
                inner_definee: None,
                refinements,
                visibility,
                module_function: Cell::new(false),
            },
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

    /// A scope like this one, in which the refinements in `group` are active too.
    pub fn refined_by(self, group: Array) -> Scope {
        let refinements = Some(self.refinements.into_iter().flat_map(Array::iter).chain([group.into()]).collect());
        Gc::new(builtin::INTERNAL, ScopeData { refinements, ..ScopeData::clone(&self) })
    }

    /// A scope like this one, for a method whose own `def`s go to `definee`.
    pub fn defining_in(self, definee: Class) -> Scope {
        Gc::new(builtin::INTERNAL, ScopeData { inner_definee: Some(definee), ..ScopeData::clone(&self) })
    }

    /// Where `def` inside a method of this scope goes.
    pub fn inner_definee(self) -> Result<Class> {
        self.inner_definee.map_or_else(|| self.definee(), Ok)
    }

    /// Where constants are looked up.
    pub fn module(self) -> Class {
        self.subject.cast().filter(|_| !self.is_singleton_of_subject).unwrap_or_else(|| self.subject.dispatch_class())
    }

    /// Where methods and constants are defined.
    pub fn definee(self) -> Result<Class> {
        if self.is_singleton_of_subject { self.subject.singleton_class() } else { Ok(self.module()) }
    }

    /// The module whose class variables this scope sees. Singleton classes are passed over, even if not made yet.
    pub fn class_variable_base(self) -> Option<Class> {
        let scopes = std::iter::successors(Some(self), |scope| scope.parent).filter(|scope| scope.parent.is_some());
        scopes
            .filter(|scope| !scope.is_singleton_of_subject)
            .map(Scope::module)
            .find(|module| module.attached().is_none())
    }

    /// The modules of this scope and those around it, as `Module.nesting` gives them.
    pub fn nesting(self) -> impl Iterator<Item = Class> {
        std::iter::successors(Some(self), |scope| scope.parent)
            .filter(|scope| scope.parent.is_some())
            .map(Scope::module)
    }
}
