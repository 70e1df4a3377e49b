//! Binding, and the methods of Kernel that look at their caller's frame.

use super::source::{self, Text};
use indexmap::IndexSet;
use truby_parser::Role;
use truby_runtime::code::{CodeKind, Source};
use truby_runtime::error::name_error;
use truby_runtime::gc::Tracer;
use truby_runtime::{Array, Code, Cx, Env, Field, Foreign, Gc, Hash, Proc, Result, Scope, Symbol, Value};
use truby_runtime::{builtin, env, frame, primitive, raise, sym};

pub struct Binding {
    /// A variable that is added gets a new environment inside the present one.
    env: Field<Env>,
    source: &'static Source,
    line: i32,
}

impl Foreign for Binding {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.env.get());
    }
}

impl Binding {
    pub fn create(env: Env, source: &'static Source, line: i32) -> Gc<Binding> {
        Gc::new(builtin::BINDING, Binding { env: Field::new(env), source, line })
    }

    pub fn env(&self) -> Env {
        self.env.get()
    }
}

pub fn caller_env(cx: Cx) -> Result<Env> {
    cx.caller_env().ok_or_else(|| raise(builtin::RUNTIME_ERROR, "Can't create Binding Object on top of Fiber."))
}

/// The environment of a script with nothing in it.
pub fn empty_env(cx: Cx, source: &'static Source) -> Result<Env> {
    let code = source::parse(cx, &Text::new(b"", source), Role::Main)?.code.in_scope(Scope::top());
    Ok(Env::new(code, [builtin::main_object(), Value::NIL, Scope::top().into(), Value::NIL], &[]))
}

#[primitive("Kernel#binding", module_function)]
fn binding(cx: Cx) -> Result<Gc<Binding>> {
    let env = caller_env(cx)?;
    Ok(Binding::create(env, env.code().source, frame::caller().map_or(0, |(_, line)| line)))
}

#[primitive("Primitive.binding_of")]
fn binding_of(block: Proc) -> Gc<Binding> {
    Binding::create(block.env(), block.code().source, block.code().line)
}

/// The first step of the main script, and of an `eval` that has variables.
#[primitive("Primitive.enter_binding")]
fn enter_binding(binding: Value, env: Value) {
    let (Some(binding), Some(env)) = (binding.cast::<Gc<Binding>>(), env.cast::<Env>()) else { return };
    let earlier = binding.env();
    binding.env.set(binding, env);
    // The files that `-r` loads may have given the top level variables before the main script starts.
    for name in
        env.parent().is_none().then(|| names_in(earlier)).into_iter().flat_map(Array::iter).filter_map(Value::cast)
    {
        if let (None, Some((holder, slot))) = (env.find_local(name), earlier.find_local(name)) {
            add_variable(binding, name, holder.get(slot));
        }
    }
}

fn add_variable(binding: Gc<Binding>, name: Symbol, value: Value) {
    let outer = binding.env();
    let code = truby_parser::holder_of(name, outer.code());
    binding.env.set(binding, Env::new(code, [outer.receiver(), outer.into(), Value::NIL, Value::FALSE], &[value]));
}

#[primitive("Binding#dup")]
fn duplicate(this: Gc<Binding>) -> Result<Gc<Binding>> {
    let copy = Binding::create(this.env(), this.source, this.line);
    copy.value().copy_fields(this.into());
    crate::object_space::finalizer::copy(copy.into(), this.into()).map(|()| copy)
}

#[primitive("Binding#receiver")]
fn receiver(this: Gc<Binding>) -> Value {
    this.env().receiver()
}

#[primitive("Binding#source_location")]
fn source_location(this: Gc<Binding>) -> Array {
    Array::from_slice(&[this.source.path.as_str().into(), this.line.into()])
}

fn is_numbered(name: Symbol) -> bool {
    matches!(name.bytes(), [b'_', b'1'..=b'9'])
}

fn is_local(name: Symbol) -> bool {
    Symbol::is_identifier(name) && !crate::name::is_constant(name)
}

fn names_in(env: Env) -> Array {
    names_of(env.nesting().map(Env::code))
}

/// The variables of these scopes that a program can name.
pub fn names_of<'a>(scopes: impl Iterator<Item = &'a Code>) -> Array {
    let names = scopes.flat_map(|code| &code.outline.locals).copied();
    names.filter(|&name| is_local(name) && !is_numbered(name)).collect::<IndexSet<_>>().into_iter().collect()
}

#[primitive("Binding#local_variables")]
fn local_variables(this: Gc<Binding>) -> Array {
    names_in(this.env())
}

#[primitive("Kernel#local_variables", module_function)]
fn callers_local_variables(cx: Cx) -> Array {
    cx.caller_env().map_or_else(Array::empty, names_in)
}

fn find(cx: Cx, binding: Gc<Binding>, name: Symbol) -> Result<Option<(Env, usize)>> {
    let message = match name {
        _ if is_numbered(name) => format!("numbered parameter '{name}' is not a local variable"),
        _ if is_local(name) => return Ok(binding.env().find_local(name)),
        _ => format!("wrong local variable name '{name}' for {}", cx.inspect(binding.into())?.to_text()),
    };
    Err(name_error(message, name, binding.into()))
}

#[primitive("Binding#local_variable_defined?")]
fn is_defined(cx: Cx, this: Gc<Binding>, name: Symbol) -> Result<bool> {
    find(cx, this, name).map(|found| found.is_some())
}

#[primitive("Binding#local_variable_get")]
fn get(cx: Cx, this: Gc<Binding>, name: Symbol) -> Result {
    if let Some((env, slot)) = find(cx, this, name)? {
        return Ok(env.get(slot));
    }
    let message = format!("local variable '{name}' is not defined for {}", cx.inspect(this.into())?.to_text());
    Err(name_error(message, name, this.into()))
}

#[primitive("Binding#local_variable_set")]
fn set(cx: Cx, this: Gc<Binding>, name: Symbol, value: Value) -> Result {
    let found = find(cx, this, name)?;
    this.value().check_mutable()?;
    match found {
        Some((env, slot)) => env.set(slot, value),
        None => add_variable(this, name, value),
    }
    Ok(value)
}

/// The numbered parameters or the `it` of the binding's block, with the value of each.
fn implicit_parameters(binding: Gc<Binding>) -> impl Iterator<Item = (Symbol, Value)> {
    let is_eval = |code: &Code| code.kind == CodeKind::Eval;
    let env = binding.env().nesting().find(|env| !is_eval(env.code())).unwrap_or(binding.env());
    let locals = env.code().outline.locals.iter().zip(env::FIRST_LOCAL..);
    locals.filter_map(move |(&name, slot)| match name {
        _ if name == sym!("%it") => Some((sym!("it"), env.get(slot))),
        _ => is_numbered(name).then(|| (name, env.get(slot))),
    })
}

#[primitive("Binding#__implicit_parameters")]
fn implicit_parameter_table(this: Gc<Binding>) -> Hash {
    let (names, values): (Vec<_>, Vec<_>) =
        implicit_parameters(this).map(|(name, value)| (name.value(), value)).unzip();
    Hash::of_symbols(&names, &values)
}

#[primitive("Kernel#block_given?", module_function)]
fn is_block_given(cx: Cx) -> bool {
    cx.caller_env().and_then(Env::block).is_some()
}

#[primitive("Kernel#__method__", module_function)]
fn method_name(cx: Cx) -> Option<Symbol> {
    Some(cx.caller_env()?.method()?.original_name)
}

#[primitive("Kernel#__callee__", module_function)]
fn callee_name(cx: Cx) -> Option<Symbol> {
    Some(cx.caller_env()?.method()?.name)
}
