//! Refinements: modules whose methods stand in for those of a class, for the calls in some scopes.
//!
//! A refinement has the internal field `refined`. A [`Scope`] never changes which ones it sees: `using` gives the
//! running code a new scope, so the methods that were defined before keep the old one.

use crate::backtrace::Subject;
use crate::{Array, Assumption, Body, Class, Code, Method, Scope, Symbol, Value, frame, sym, vm};

/// Holds until a refinement or one of its methods comes or goes.
pub fn unchanged() -> Assumption {
    vm().classes.refinements.get()
}

pub fn changed(cause: impl FnOnce() -> String) {
    vm().classes.has_refinements.set(true);
    vm().classes.refinements.invalidate(cause);
}

pub(super) fn method_changed(name: Symbol, cause: impl FnOnce() -> String) {
    vm().classes.refined_names.borrow_mut().insert(name);
    changed(cause);
}

/// Whether any refinement has had such a method. For other names, nobody need look for the caller.
#[inline]
fn may_be_refined(name: Symbol) -> bool {
    vm().classes.has_refinements.get() && vm().classes.refined_names.borrow().contains(&name)
}

/// The refined method that a call from the innermost code of the program's own would run, if any.
#[inline]
pub fn find_for_caller(receiver: Value, name: Symbol) -> Option<Method> {
    may_be_refined(name).then(|| find_in_class_for_caller(receiver.dispatch_class(), name))?
}

/// The same for any instance of `class`.
#[inline]
pub fn find_in_class_for_caller(class: Class, name: Symbol) -> Option<Method> {
    may_be_refined(name).then(|| frame::caller()?.0.scope().find_refined(class, name))?
}

/// The same for a call from the innermost Ruby code, which may be the core library's.
#[inline]
pub fn find_for_site(receiver: Value, name: Symbol) -> Option<Method> {
    let code = || {
        frame::walk(vm().top.get(), |location, _| {
            matches!(location.subject, Subject::Code(_)).then(|| location.program_code())
        })
        .flatten()
    };
    may_be_refined(name).then(|| code()?.scope().find_refined(receiver.dispatch_class(), name))?
}

impl Class {
    /// The class or module that this is a refinement of.
    pub fn refined(self) -> Option<Class> {
        self.companion.field(sym!("%refined"))?.cast()
    }
}

impl Code {
    /// Whether its calls may find refined methods.
    #[inline]
    pub fn is_refined(&self) -> bool {
        vm().classes.has_refinements.get() && self.scope().refinements.is_some()
    }
}

impl Scope {
    /// The active refinements, the latest first.
    pub fn active_refinements(self) -> Vec<Class> {
        let groups = self.refinements.into_iter().flat_map(Array::iter).filter_map(Value::cast::<Array>);
        let mut all: Vec<Class> = groups.flat_map(Array::iter).filter_map(Value::cast).collect();
        all.reverse();
        all
    }

    /// The refined method that a call of `name` on an instance of `class` runs here, unless an ordinary one comes first.
    pub fn find_refined(self, class: Class, name: Symbol) -> Option<Method> {
        let candidates: Vec<Method> =
            self.active_refinements().into_iter().filter_map(|refinement| refinement.own_method(name)).collect();
        let refining = |module| candidates.iter().copied().find(|method| method.owner.refined() == Some(module));
        for class in class.superclasses().take_while(|_| !candidates.is_empty()) {
            // A class's refinements come before the modules that it prepends.
            for module in class.own_ancestors() {
                let refined = refining(class).or_else(|| refining(module));
                if refined.is_some() || module.own_method(name).is_some_and(|own| !matches!(own.body, Body::Inherited))
                {
                    return refined;
                }
            }
        }
        None
    }
}
