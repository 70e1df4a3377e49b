//! Reflection on instance variables.

use crate::name;
use truby_runtime::error::{default_inspect, name_error};
use truby_runtime::{Array, Cx, Result, Symbol, Value, primitive};

fn variable_name(cx: Cx, this: Value, given: Value) -> Result<Symbol> {
    name::checked(cx, this, given, Symbol::is_instance_variable, |name| {
        format!("'{name}' is not allowed as an instance variable name")
    })
}

#[primitive("Kernel#instance_variable_get")]
fn get(cx: Cx, this: Value, name: Value) -> Result<Option<Value>> {
    Ok(this.field(variable_name(cx, this, name)?))
}

#[primitive("Kernel#instance_variable_set")]
fn set(cx: Cx, this: Value, name: Value, value: Value) -> Result {
    let name = variable_name(cx, this, name)?;
    super::check_frozen(this)?;
    this.init_field(name, value);
    Ok(value)
}

#[primitive("Kernel#instance_variable_defined?")]
fn is_defined(cx: Cx, this: Value, name: Value) -> Result<bool> {
    Ok(get(cx, this, name)?.is_some())
}

#[primitive("Kernel#remove_instance_variable")]
fn remove(cx: Cx, this: Value, name: Value) -> Result {
    let name = variable_name(cx, this, name)?;
    super::check_frozen(this)?;
    this.remove_field(name).ok_or_else(|| {
        name_error(format!("instance variable {name} not defined for {}", default_inspect(this)), name, this)
    })
}

#[primitive("Kernel#instance_variables", "BasicObject#__instance_variables")]
fn names(this: Value) -> Array {
    this.fields()
        .into_iter()
        .map(|field| field.0)
        .filter(|name| !name.is_internal() && !name.is_class_variable())
        .collect()
}

/// Any field of any object, internal ones too.
#[primitive("Primitive.field")]
fn field(object: Value, name: Symbol) -> Option<Value> {
    object.field(name)
}
