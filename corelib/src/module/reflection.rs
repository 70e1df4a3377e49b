//! Listing the methods of modules and of objects.

use rustc_hash::FxHashSet;
use truby_runtime::{Array, Body, Class, Symbol, Value, Visibility, primitive};

type Filter = fn(Visibility) -> bool;
const VISIBLE: Filter = |visibility| visibility != Visibility::Private;
const PUBLIC: Filter = |visibility| visibility == Visibility::Public;
const PROTECTED: Filter = |visibility| visibility == Visibility::Protected;
const PRIVATE: Filter = |visibility| visibility == Visibility::Private;

/// The names whose first entry in `modules` passes `filter`.
fn list(modules: impl IntoIterator<Item = Class>, filter: Filter) -> Array {
    let mut seen = FxHashSet::default();
    let entries = modules.into_iter().flat_map(Class::own_methods).filter(|method| seen.insert(method.name));
    let listed = entries.filter(|method| filter(method.visibility) && !matches!(method.body, Body::Undefined));
    listed.map(|method| method.name).filter(|name| !name.is_internal()).collect()
}

fn of_instances(module: Class, inherited: Option<bool>, filter: Filter) -> Array {
    if inherited.unwrap_or(true) {
        list(module.ancestors().chain(module.refined().into_iter().flat_map(Class::ancestors)), filter)
    } else {
        list([module], filter)
    }
}

/// The ancestors of an object that come from singleton classes.
fn singleton_ancestors(object: Value) -> impl Iterator<Item = Class> {
    object.dispatch_class().superclasses().take_while(|class| class.attached().is_some()).flat_map(Class::own_ancestors)
}

fn of_object(object: Value, inherited: Option<bool>, filter: Filter) -> Array {
    if inherited.unwrap_or(true) {
        return list(object.dispatch_class().ancestors(), filter);
    }
    let class = object.class();
    list(object.dispatch_class().ancestors().take_while(|&module| module != class).chain([class]), filter)
}

fn is_defined(module: Class, name: Symbol, inherited: Option<bool>, filter: Filter) -> bool {
    let own = || module.own_method(name).filter(|method| !matches!(method.body, Body::Undefined));
    if inherited.unwrap_or(true) { module.find_method(name) } else { own() }
        .is_some_and(|method| filter(method.visibility))
}

macro_rules! by_visibility {
    ($($module:ident $filter:ident $instances:tt $defined:tt [$($object:tt)?];)*) => {$(
        mod $module {
            use super::*;

            #[primitive($instances)]
            fn instance_methods(this: Class, inherited: Option<bool>) -> Array {
                of_instances(this, inherited, $filter)
            }

            #[primitive($defined)]
            fn method_defined(this: Class, name: Symbol, inherited: Option<bool>) -> bool {
                is_defined(this, name, inherited, $filter)
            }

            $(#[primitive($object)]
            fn methods(this: Value, inherited: Option<bool>) -> Array {
                of_object(this, inherited, $filter)
            })?
        }
    )*};
}

by_visibility! {
    visible VISIBLE "Module#instance_methods" "Module#method_defined?" [];
    public PUBLIC "Module#public_instance_methods" "Module#public_method_defined?" ["Kernel#public_methods"];
    protected PROTECTED "Module#protected_instance_methods" "Module#protected_method_defined?" ["Kernel#protected_methods"];
    private PRIVATE "Module#private_instance_methods" "Module#private_method_defined?" ["Kernel#private_methods"];
}

#[primitive("Kernel#methods")]
fn methods(this: Value, regular: Option<bool>) -> Array {
    if regular.unwrap_or(true) { of_object(this, None, VISIBLE) } else { singleton_methods(this, Some(false)) }
}

#[primitive("Kernel#singleton_methods")]
fn singleton_methods(this: Value, inherited: Option<bool>) -> Array {
    if inherited.unwrap_or(true) {
        list(singleton_ancestors(this), VISIBLE)
    } else {
        list(this.existing_singleton_class(), VISIBLE)
    }
}

#[primitive("Module#undefined_instance_methods")]
fn undefined_instance_methods(this: Class) -> Array {
    this.own_methods()
        .into_iter()
        .filter(|method| matches!(method.body, Body::Undefined))
        .map(|method| method.name)
        .collect()
}
