//! Class variables. One lives in the furthest ancestor that has it.

use crate::name;
use indexmap::IndexSet;
use truby_runtime::error::name_error;
use truby_runtime::{Array, Class, Cx, Result, Symbol, Value, builtin, primitive, raise};

/// The tables that `module` sees, nearest first. The singleton class of a module sees that module's.
fn holders(module: Class) -> impl Iterator<Item = Class> {
    let inherited = module.attached().and_then(Value::cast).unwrap_or(module);
    [module].into_iter().chain(inherited.ancestors().filter(move |&other| other != module))
}

/// The module that has the variable, if any does.
pub fn holder(module: Class, name: Symbol) -> Result<Option<Class>> {
    let mut having = holders(module).filter(|holder| holder.variables.read().contains_key(&name));
    let Some(nearest) = having.next() else { return Ok(None) };
    match having.last().filter(|&furthest| furthest != nearest) {
        Some(furthest) => {
            Err(raise(builtin::RUNTIME_ERROR, format!("class variable {name} of {nearest} is overtaken by {furthest}")))
        }
        None => Ok(Some(nearest)),
    }
}

pub fn is_defined(module: Class, name: Symbol) -> bool {
    holders(module).any(|holder| holder.variables.read().contains_key(&name))
}

pub fn get(module: Class, name: Symbol) -> Result {
    let value = holder(module, name)?.and_then(|holder| holder.variables.read().get(&name).copied());
    value.ok_or_else(|| name_error(format!("uninitialized class variable {name} in {module}"), name, module.into()))
}

pub fn set(module: Class, name: Symbol, value: Value) -> Result {
    let holder = holder(module, name)?.unwrap_or(module);
    crate::object::check_frozen(holder.into())?;
    holder.variables.write(holder).insert(name, value);
    Ok(value)
}

fn variable_name(cx: Cx, module: Class, given: Value) -> Result<Symbol> {
    name::checked(cx, module, given, name::is_class_variable, |name| {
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
    let holders = holders(this).take(if inherited.unwrap_or(true) { usize::MAX } else { 1 });
    let names: IndexSet<Symbol> = holders.flat_map(|holder| holder.variables.read().clone().into_keys()).collect();
    names.into_iter().collect()
}

#[primitive("Module#remove_class_variable")]
fn remove_class_variable(cx: Cx, this: Class, name: Value) -> Result {
    let name =
        name::checked(cx, this, name, name::is_class_variable, |name| format!("wrong class variable name {name}"))?;
    crate::object::check_frozen(this.into())?;
    let removed = this.variables.write(this).shift_remove(&name);
    removed.ok_or_else(|| {
        let message = match is_defined(this, name) {
            true => format!("cannot remove {name} for {this}"),
            false => format!("class variable {name} not defined for {this}"),
        };
        name_error(message, name, this.into())
    })
}
