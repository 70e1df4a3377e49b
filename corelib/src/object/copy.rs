//! `dup` and `clone`: allocate, copy the fields, and let `initialize_copy` do the rest.

use crate::class::{allocate, singleton_class};
use crate::elements::has_core_method;
use truby_runtime::error::argument_error;
use truby_runtime::{Args, Class, Cx, Hash, Keywords, Kind, Proc, Result, Str, Value, builtin, primitive, sym};

/// Whether a value is its own copy.
fn is_unique(value: Value) -> bool {
    matches!(value.kind(), Kind::Immediate | Kind::Float) || value.as_bignum().is_some()
}

/// A new object of the same class, with the same fields.
fn blank_copy(cx: Cx, original: Value) -> Result {
    let class = original.class();
    let copy = match original.kind() {
        Kind::Object if class.value().class_id().find_method(sym!("%allocate")).is_none() => class.allocate_object(),
        _ if let Some(block) = original.cast::<Proc>() => {
            Proc::new(class, block.code(), block.env(), block.is_lambda()).into()
        }
        // Programs cannot allocate these, but may copy them.
        Kind::Object if original.field(sym!("%entry")).is_some() => class.allocate_object(),
        _ => allocate(cx, class)?,
    };
    copy.copy_fields(original);
    crate::object_space::finalizer::copy(copy, original).map(|()| copy)
}

/// The copy of an Array, a String or a Hash, if the usual steps would run only the core's methods.
fn copy_collection(original: Value) -> Option<Value> {
    [builtin::ARRAY, builtin::STRING, builtin::HASH].contains(&original.class_id()).then_some(())?;
    let is_core = |name| has_core_method(original, name);
    (is_core(sym!("initialize_dup")) && is_core(sym!("initialize_copy"))).then_some(())?;
    let array = original.cast().map(|array: truby_runtime::Array| array.part(0..array.len()).into());
    let string = || original.cast().map(|string| Str::duplicate(string).into());
    let copy: Value = array.or_else(string).or_else(|| Some(crate::hash::full_copy(original.cast()?).into()))?;
    copy.copy_fields(original);
    Some(copy)
}

#[primitive("Kernel#dup")]
pub fn dup(cx: Cx, this: Value) -> Result {
    if is_unique(this) {
        return Ok(this);
    }
    if let Some(copy) = copy_collection(this) {
        return Ok(copy);
    }
    let copy = blank_copy(cx, this)?;
    // Kernel's own versions would only pass the call on, and then check what is known to hold.
    let is_default = |name| {
        copy.class_id().find_method(name).is_some_and(|method| method.owner.id == builtin::KERNEL && method.is_core())
    };
    if !is_default(sym!("initialize_dup")) {
        cx.call(copy, sym!("initialize_dup"), &[this])?;
    } else if !is_default(sym!("initialize_copy")) {
        cx.call(copy, sym!("initialize_copy"), &[this])?;
    }
    Ok(copy)
}

fn freeze_option(keywords: Keywords) -> Result<Option<bool>> {
    match keywords.only([sym!("freeze")])?[0].and_then(Value::non_nil) {
        Some(other) if other != Value::TRUE && other != Value::FALSE => {
            Err(argument_error(format!("unexpected value for freeze: {}", other.class())))
        }
        option => Ok(option.map(Value::is_truthy)),
    }
}

#[primitive("Kernel#clone")]
pub fn clone(cx: Cx, this: Value, keywords: Keywords) -> Result {
    let freeze = freeze_option(keywords)?;
    if is_unique(this) {
        return match freeze {
            Some(false) => Err(argument_error(format!("can't unfreeze {}", this.class()))),
            _ => Ok(this),
        };
    }
    let copy = blank_copy(cx, this)?;
    // A module's `initialize_copy` copies its singleton class, for `dup` too.
    if let Some(singleton) = this.existing_singleton_class().filter(|_| this.cast::<Class>().is_none()) {
        crate::module::copy_contents(singleton_class(copy)?, singleton)?;
    }
    match freeze {
        None => cx.call(copy, sym!("initialize_clone"), &[this])?,
        Some(freeze) => {
            let values = [this, Hash::of_symbols(&[sym!("freeze").into()], &[freeze.into()]).into()];
            cx.send(copy, sym!("initialize_clone"), Args { values: &values, keywords: true, block: None })?
        }
    };
    Ok(if freeze.unwrap_or(this.is_frozen()) { copy.freeze() } else { copy })
}

#[primitive("Kernel#initialize_dup", private)]
fn initialize_dup(cx: Cx, this: Value, original: Value) -> Result {
    cx.call(this, sym!("initialize_copy"), &[original]).map(|_| this)
}

#[primitive("Kernel#initialize_clone", private)]
fn initialize_clone(cx: Cx, this: Value, original: Value, keywords: Keywords) -> Result {
    freeze_option(keywords)?;
    initialize_dup(cx, this, original)
}

#[primitive("Kernel#initialize_copy", private)]
pub fn initialize_copy(this: Value, original: Value) -> Result {
    if this != original {
        super::check_frozen(this)?;
        if this.class() != original.class() {
            return Err(super::different_class());
        }
    }
    Ok(this)
}
