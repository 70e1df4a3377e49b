//! Class variables as programs use them, with their errors. `runtime/src/class/variable.rs` stores them.

use crate::name;
use indexmap::IndexSet;
use truby_runtime::error::name_error;
use truby_runtime::{Array, Class, Cx, Result, Symbol, Value, builtin, primitive, raise};

/// The variables of `module` itself, oldest first.
pub fn own(module: Class) -> impl Iterator<Item = (Symbol, Value)> {
    module.value().fields().into_iter().filter(|field| field.0.is_class_variable())
}

/// The module that has the variable, if any does.
fn holder(module: Class, name: Symbol) -> Result<Option<Class>> {
    match module.holders_of(name) {
        Some((nearest, furthest)) if nearest != furthest => {
            Err(raise(builtin::RUNTIME_ERROR, format!("class variable {name} of {nearest} is overtaken by {furthest}")))
        }
        found => Ok(found.map(|holders| holders.0)),
    }
}

pub fn is_defined(module: Class, name: Symbol) -> bool {
    module.holders_of(name).is_some()
}

pub fn get(module: Class, name: Symbol) -> Result {
    let value = holder(module, name)?.and_then(|holder| holder.value().field(name));
    value.ok_or_else(|| name_error(format!("uninitialized class variable {name} in {module}"), name, module.into()))
}

pub fn set(module: Class, name: Symbol, value: Value) -> Result {
    let holder = holder(module, name)?.unwrap_or(module);
    crate::object::check_frozen(holder.into())?;
    holder.store_variable(name, value);
    Ok(value)
}

fn variable_name(cx: Cx, module: Class, given: Value) -> Result<Symbol> {
    name::checked(cx, module, given, Symbol::is_class_variable, |name| {
        format!("'{name}' is not allowed as a class variable name")
    })
}

#[primitive("Module#class_variable_get")]
fn class_variable_get(cx: Cx, this: Class, name: Value) -> Result {
    get(this, variable_name(cx, this, name)?)
}

#[primitive("Module#class_variable_set")]
fn class_variable_set(cx: Cx, this: Class, name: Value, value: Value) -> Result {
    set(this, variable_name(cx, this, name)?, value)
}

#[primitive("Module#class_variable_defined?")]
fn class_variable_defined(cx: Cx, this: Class, name: Value) -> Result<bool> {
    Ok(is_defined(this, variable_name(cx, this, name)?))
}

#[primitive("Module#class_variables")]
fn class_variables(this: Class, inherited: Option<bool>) -> Array {
    let holders = this.variable_holders().take(if inherited.unwrap_or(true) { usize::MAX } else { 1 });
    let names: IndexSet<Symbol> = holders.flat_map(own).map(|variable| variable.0).collect();
    names.into_iter().collect()
}

#[primitive("Module#remove_class_variable")]
fn remove_class_variable(cx: Cx, this: Class, name: Value) -> Result {
    let name =
        name::checked(cx, this, name, Symbol::is_class_variable, |name| format!("wrong class variable name {name}"))?;
    crate::object::check_frozen(this.into())?;
    this.remove_variable(name).ok_or_else(|| {
        let message = match is_defined(this, name) {
            true => format!("cannot remove {name} for {this}"),
            false => format!("class variable {name} not defined for {this}"),
        };
        name_error(message, name, this.into())
    })
}
