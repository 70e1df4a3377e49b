//! What `def`, `class`, `module`, `alias`, `undef` and the assignment of constants and class variables do.

use super::source::run_script;
use crate::class::{inheritable, singleton_class};
use crate::module::{call_hook, class_variable, constant, definition};
use truby_runtime::class::constant::Reference;
use truby_runtime::class::draft::Draft;
use truby_runtime::convert::Exact;
use truby_runtime::error::{name_error, type_error};
use truby_runtime::global::Global;
use truby_runtime::{Body, Class, Code, Cx, Env, Gc, Method, Result, Scope, Symbol, Value, Visibility};
use truby_runtime::{builtin, primitive, raise, sym};

type CodeValue = Gc<Code>;

/// The name and the body of a method that is defined in `env`, from its code or its draft. `defines` says that it may
/// define methods itself.
fn bind(cx: Cx, written: Value, env: Env, owner: Class, defines: bool) -> Result<(Symbol, Body)> {
    let scope = env.code().scope();
    let definee = defines.then(|| env.definee()).transpose()?.map(|(definee, _)| definee);
    let scope = definee.filter(|&definee| definee != scope.module()).map_or(scope, |other| scope.defining_in(other));
    let code = match written.cast::<Gc<Draft>>() {
        Some(draft) if draft.settle(scope, owner) => return Ok((draft.name, Body::Draft(draft))),
        Some(draft) => draft.code(),
        None => cx.convert::<CodeValue>(written)?.payload(),
    };
    Ok((code.name, Body::Ruby(code.in_scope(scope))))
}

#[primitive("Primitive.define_in_place")]
fn define_in_place(cx: Cx, env: Exact<Env>, written: Value, defines: bool) -> Result<Symbol> {
    let (owner, defaults) = env.0.definee()?;
    let (name, body) = bind(cx, written, env.0, owner, defines)?;
    let visibility = defaults.map_or(Visibility::Public, |scope| scope.visibility.get());
    let method = Method::define(owner, name, visibility, body);
    definition::add(cx, method)?;
    if defaults.is_some_and(|scope| scope.module_function.get()) {
        definition::add_module_function(cx, owner, method)?;
    }
    Ok(name)
}

#[primitive("Primitive.define_on_singleton")]
fn define_on_singleton(cx: Cx, env: Exact<Env>, object: Value, written: Value, defines: bool) -> Result<Symbol> {
    let owner = object.singleton_class()?;
    let (name, body) = bind(cx, written, env.0, owner, defines)?;
    definition::add(cx, Method::define(owner, name, Visibility::Public, body)).map(|()| name)
}

#[primitive("Primitive.define_alias")]
fn define_alias(cx: Cx, env: Exact<Env>, new: Symbol, old: Symbol) -> Result<()> {
    definition::alias(cx, env.0.definee()?.0, new, old).map(drop)
}

#[primitive("Primitive.undefine")]
fn undefine(cx: Cx, env: Exact<Env>, name: Symbol) -> Result<()> {
    definition::undefine(cx, env.0.definee()?.0, name)
}

#[primitive("Primitive.define_global_alias")]
fn define_global_alias(new: Exact<Symbol>, old: Exact<Symbol>) {
    Global::alias(new.0, old.0);
}

/// The module that gets a constant: that of a scope, or what comes before `::`.
fn holder_of(cx: Cx, place: Value) -> Result<Class> {
    match (place.cast::<Scope>(), place.cast()) {
        (Some(scope), _) => scope.definee(),
        (_, Some(module)) => Ok(module),
        _ => cx.not_a_module(place),
    }
}

#[primitive("Primitive.write_constant")]
fn write_constant(cx: Cx, place: Value, name: Symbol, value: Value) -> Result {
    constant::assign(cx, holder_of(cx, place)?, name, value)
}

/// The class or module to open again, if the name is taken.
fn existing(cx: Cx, place: Value, name: Symbol, wants_module: bool) -> Result<Option<Class>> {
    let holder = holder_of(cx, place)?;
    let Some((_, constant)) = Reference::Own(holder).resolve(cx, name)? else { return Ok(None) };
    if constant.private && place.cast::<Scope>().is_none() {
        return Err(name_error(format!("private constant {holder}::{name} referenced"), name, holder.into()));
    }
    if let Some(module) = constant.value.cast::<Class>().filter(|module| module.is_module() == wants_module) {
        return Ok(Some(module));
    }
    let earlier = constant
        .location
        .map(|(source, line)| format!("\n{}:{line}: previous definition of {name} was here", source.path));
    Err(type_error(format!(
        "{name} is not a {}{}",
        if wants_module { "module" } else { "class" },
        earlier.unwrap_or_default()
    )))
}

fn introduce(cx: Cx, place: Value, name: Symbol, module: Class) -> Result<Class> {
    let holder = holder_of(cx, place)?;
    constant::store(cx, holder, name, module.into())?;
    if crate::boot::is_booting() {
        truby_runtime::primitive::attach(module);
    }
    call_hook(cx, holder, sym!("const_added"), name)?;
    module
        .superclass()
        .map_or(Ok(()), |superclass| call_hook(cx, superclass, sym!("inherited"), module))
        .map(|()| module)
}

#[primitive("Primitive.open_class")]
pub fn open_class(cx: Cx, place: Value, name: Symbol, superclass: Option<Value>) -> Result<Class> {
    if let Some(given) = superclass.filter(|given| !given.is_a(builtin::CLASS)) {
        inheritable(given)?;
    }
    match existing(cx, place, name, false)? {
        Some(class) if superclass.is_some_and(|given| given != class.superclass().into()) => {
            Err(type_error(format!("superclass mismatch for class {name}")))
        }
        Some(class) => Ok(class),
        None => introduce(
            cx,
            place,
            name,
            Class::new_class(Some(superclass.map_or(Ok(builtin::OBJECT.get()), inheritable)?)),
        ),
    }
}

#[primitive("Primitive.open_module")]
pub fn open_module(cx: Cx, place: Value, name: Symbol) -> Result<Class> {
    existing(cx, place, name, true)?.map_or_else(|| introduce(cx, place, name, Class::new_module(builtin::MODULE)), Ok)
}

#[primitive("Primitive.open_singleton_class")]
fn open_singleton_class(object: Value) -> Result<Class> {
    singleton_class(object)
}

#[primitive("Primitive.run_module_body")]
fn run_module_body(cx: Cx, module: Class, outer: Scope, code: CodeValue) -> Result {
    run_script(cx, code.payload(), outer.nested(module), module.into(), &[])
}

fn required_base(scope: Scope) -> Result<Class> {
    scope.class_variable_base().ok_or_else(|| raise(builtin::RUNTIME_ERROR, "class variable access from toplevel"))
}

#[primitive("Primitive.read_class_variable")]
fn read_class_variable(scope: Scope, name: Exact<Symbol>) -> Result {
    class_variable::get(required_base(scope)?, name.0)
}

#[primitive("Primitive.write_class_variable")]
fn write_class_variable(scope: Scope, name: Exact<Symbol>, value: Value) -> Result {
    class_variable::set(required_base(scope)?, name.0, value)
}
