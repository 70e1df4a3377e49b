//! Module: names, ancestry, mixing in and copying.

pub mod class_variable;
pub mod constant;
pub mod definition;
pub mod eval;
mod refinement;
pub mod reflection;
pub mod visibility;

use crate::class::singleton_class;
use truby_runtime::convert::Exact;
use truby_runtime::error::{self, argument_error, type_error, wrong_type};
use truby_runtime::{Args, Array, Block, Body, Class, Cx, Result, Str, Symbol, Value, builtin, primitive, sym};

/// Tells `receiver` of an event, such as `inherited` or `method_added`.
pub fn call_hook(cx: Cx, receiver: impl Into<Value>, hook: Symbol, subject: impl Into<Value>) -> Result<()> {
    let receiver = receiver.into();
    match receiver.class_id().find_method(hook).map(|method| method.body) {
        Some(Body::Primitive(_)) => Ok(()),
        _ => cx.call(receiver, hook, &[subject.into()]).map(drop),
    }
}

#[primitive("Class#inherited", "Module#included", "Module#extended", "Module#prepended", private)]
#[primitive("Module#const_added", "Module#method_added", "Module#method_removed", "Module#method_undefined", private)]
#[primitive("BasicObject#singleton_method_added", "BasicObject#singleton_method_removed", private)]
#[primitive("BasicObject#singleton_method_undefined", private)]
fn ignore_event(_subject: Value) {}

/// Raises `FrozenError` if the methods or ancestors of `module` may not change.
pub fn check_modifiable(module: Class) -> Result<()> {
    let subject = module.attached().unwrap_or(module.into());
    if crate::object::is_frozen(module.into()) { Err(error::frozen(subject)) } else { Ok(()) }
}

#[primitive("Module.__allocate")]
fn allocate(this: Class) -> Class {
    Class::new_module(this)
}

#[primitive("Module#initialize", private)]
fn initialize(cx: Cx, this: Class, block: Block) -> Result<()> {
    block.0.map_or(Ok(()), |block| eval::run_in_module(cx, this, block, Args::new(&[this.into()])).map(drop))
}

/// Gives `copy`, which is new, the mixins, methods, constants and class variables of `original`.
pub fn copy_contents(copy: Class, original: Class) -> Result<()> {
    let chain = original.own_ancestors();
    let position = chain.iter().position(|&module| module == original).unwrap_or_default();
    chain[position + 1..].iter().rev().try_for_each(|&module| copy.include(module))?;
    chain[..position].iter().rev().try_for_each(|&module| copy.prepend(module))?;
    for method in original.own_methods() {
        copy.add_method(method.changed(|data| {
            data.owner = copy;
            if data.origin == original {
                data.origin = copy;
            }
            // Constants and class variables in the copy's methods are the copy's.
            if let Some(code) = data.body.written_code()
                && let Some(parent) = code.scope().parent.filter(|_| code.scope().module() == original)
            {
                data.body = Body::Ruby(code.in_scope(parent.nested(copy)));
            }
        }));
    }
    for name in original.constant_names() {
        original.own_constant(name).into_iter().for_each(|constant| copy.put_constant(name, constant));
    }
    for (name, value) in class_variable::own(original) {
        copy.store_variable(name, value);
    }
    Ok(())
}

#[primitive("Module#initialize_copy", private)]
fn initialize_copy(this: Class, original: Class) -> Result<Class> {
    if this == original {
        return Ok(this);
    }
    check_modifiable(this)?;
    if original.id == builtin::BASIC_OBJECT {
        return Err(type_error("can't copy the root class"));
    }
    if this.superclass().is_some() || this.id == builtin::BASIC_OBJECT {
        return Err(type_error("already initialized class"));
    }
    if original.attached().is_some() {
        return Err(type_error("can't copy singleton class"));
    }
    if this.is_module() != original.is_module() {
        return Err(crate::object::different_class());
    }
    original.superclass().into_iter().for_each(|superclass| this.set_superclass(superclass));
    copy_contents(this, original)?;
    copy_contents(this.metaclass(), original.metaclass())?;
    Ok(this)
}

#[primitive("Module#name", "Module#__name")]
fn name(this: Class) -> Option<Value> {
    let name = this.name()?;
    let known = this.value().field(sym!("%name_string")).and_then(Value::cast::<Str>);
    Some(known.filter(|known| known.bytes() == name.bytes()).map(Value::from).unwrap_or_else(|| {
        let string = Str::new(name.bytes(), name.encoding()).freeze();
        this.value().init_field(sym!("%name_string"), string);
        string
    }))
}

#[primitive("Module#to_s", "Module#inspect")]
fn to_s(cx: Cx, this: Class) -> Result<Str> {
    let refinement = this.value().field(sym!("%refined")).zip(this.value().field(sym!("%defined_at")));
    let text = match (this.attached().and_then(Value::cast::<Class>), this.name()) {
        (Some(module), _) => format!("#<Class:{}>", cx.inspect(module.into())?.to_text()),
        _ if let Some((refined, holder)) = refinement => {
            format!("#<refinement:{}@{}>", cx.inspect(refined)?.to_text(), cx.inspect(holder)?.to_text())
        }
        (None, Some(name)) if this.attached().is_none() => return Ok(Str::new(name.bytes(), name.encoding())),
        _ => this.to_string(),
    };
    Ok(Str::utf8(&text))
}

/// Renames `module` and the modules in it whose names are not permanent.
fn rename(module: Class, name: Option<Symbol>, seen: &mut Vec<Class>) {
    module.set_name(name, false);
    seen.push(module);
    for member in module.constant_names() {
        let inner = module.own_constant(member).and_then(|constant| constant.value.cast::<Class>());
        if let Some(inner) = inner.filter(|inner| !inner.has_permanent_name() && !seen.contains(inner)) {
            rename(inner, name.map(|name| Symbol::new(&format!("{name}::{member}"))), seen);
        }
    }
}

#[primitive("Module#set_temporary_name")]
fn set_temporary_name(cx: Cx, this: Class, name: Value) -> Result<Class> {
    if this.has_permanent_name() {
        return Err(error::raise(builtin::RUNTIME_ERROR, "can't change permanent name"));
    }
    let name = cx.convert::<Option<Str>>(name)?.map(|name| Symbol::from_bytes(name.bytes(), name.encoding()));
    if let Some(text) = name.map(Symbol::to_text) {
        if text.is_empty() {
            return Err(argument_error("empty class/module name"));
        }
        if text.strip_prefix("::").unwrap_or(&text).split("::").map(Symbol::new).all(crate::name::is_constant) {
            return Err(argument_error("the temporary name must not be a constant path to avoid confusion"));
        }
    }
    rename(this, name, &mut Vec::new());
    Ok(this)
}

#[primitive("Module#===")]
fn has_instance(this: Class, object: Value) -> bool {
    object.is_a(this)
}

#[primitive("Module#__inherits?")]
fn inherits(this: Class, other: Class) -> bool {
    this.inherits(other)
}

#[primitive("Module#ancestors")]
fn ancestors(this: Class) -> Array {
    this.ancestors().filter(|&module| !crate::class::is_hidden(module)).collect()
}

#[primitive("Module#included_modules")]
fn included_modules(this: Class) -> Array {
    this.ancestors()
        .filter(|&module| module.is_module() && module != this && !crate::class::is_hidden(module))
        .collect()
}

#[primitive("Module#singleton_class?")]
fn is_singleton_class(this: Class) -> bool {
    this.attached().is_some()
}

/// `value`, if it is a module and not a class.
pub fn module_argument(value: Value) -> Result<Class> {
    let module = value.cast::<Class>().filter(|module| module.is_module());
    module.ok_or_else(|| wrong_type(error::type_name(value), "Module"))
}

#[primitive("Module#include?")]
fn includes(this: Class, module: Value) -> Result<bool> {
    module_argument(module).map(|module| module != this && this.inherits(module))
}

/// `include`, `prepend` or `extend`, which `verb` names: `action` does the work and `hook` hears of it.
fn mix_in(cx: Cx, target: Value, modules: &[Value], verb: &str, action: Symbol, hook: Symbol) -> Result {
    if modules.is_empty() {
        return Err(argument_error(error::arity_message(0, 1, usize::MAX)));
    }
    if action != sym!("extend_object") && target.cast().and_then(Class::refined).is_some() {
        return Err(type_error(format!("Refinement#{verb} has been removed")));
    }
    for &module in modules {
        if module_argument(module)?.refined().is_some() {
            return Err(type_error(format!("Cannot {verb} refinement")));
        }
    }
    for &module in modules.iter().rev() {
        cx.call(module, action, &[target])?;
        call_hook(cx, module, hook, target)?;
    }
    Ok(target)
}

#[primitive("Module#include")]
fn include(cx: Cx, this: Value, modules: &[Value]) -> Result {
    mix_in(cx, this, modules, "include", sym!("append_features"), sym!("included"))
}

#[primitive("Module#prepend")]
fn prepend(cx: Cx, this: Value, modules: &[Value]) -> Result {
    mix_in(cx, this, modules, "prepend", sym!("prepend_features"), sym!("prepended"))
}

#[primitive("Kernel#extend")]
fn extend(cx: Cx, this: Value, modules: &[Value]) -> Result {
    mix_in(cx, this, modules, "extend object with", sym!("extend_object"), sym!("extended"))
}

fn host(target: Value) -> Result<Class> {
    let host = target.cast().ok_or_else(|| wrong_type(error::type_name(target), "Class"))?;
    check_modifiable(host).map(|()| host)
}

#[primitive("Module#append_features", private)]
fn append_features(this: Value, target: Value) -> Result {
    host(target)?.include(module_argument(this)?).map(|()| this)
}

#[primitive("Module#prepend_features", private)]
fn prepend_features(this: Value, target: Value) -> Result {
    host(target)?.prepend(module_argument(this)?).map(|()| this)
}

#[primitive("Module#extend_object", private)]
fn extend_object(this: Value, object: Value) -> Result {
    if object.is_pointer() {
        object.check_mutable()?;
    }
    singleton_class(object)?.include(module_argument(this)?).map(|()| object)
}

/// Gives `target` the singleton methods of `source`.
#[primitive("Primitive.copy_functions")]
fn copy_functions(source: Exact<Class>, target: Exact<Class>) {
    let owner = target.0.metaclass();
    for method in source.0.metaclass().own_methods() {
        owner.add_method(method.changed(|copy| copy.owner = owner));
    }
}

/// Gives a class a name that is not that of its constant.
#[primitive("Primitive.name_class")]
fn name_class(class: Exact<Class>, name: Exact<Symbol>) {
    class.0.set_name(Some(name.0), true);
}
