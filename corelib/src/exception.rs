//! Starting and catching unwinds: `raise`, `catch` and `throw`. The exception classes are in `ruby/exception`.

mod backtrace;
mod errno;

use truby_runtime::backtrace::Backtrace;
use truby_runtime::convert::Exact;
use truby_runtime::error::{argument_error, arity_message, type_error};
use truby_runtime::global::Global;
use truby_runtime::unwind::Pending;
use truby_runtime::{Args, Block, Cx, Result, Symbol, Value, builtin, primitive, sym, vm};

/// The arguments of `raise` without the `cause:` keyword, and its value.
fn take_cause<'a>(cx: Cx, args: Args<'a>) -> Result<(Args<'a>, Option<Value>)> {
    let (positional, Some(keywords)) = args.split_keywords() else { return Ok((args, None)) };
    let cause = keywords.remove(cx, sym!("cause").into())?;
    Ok((if keywords.is_empty() { Args::new(positional) } else { args }, cause))
}

fn instantiate(cx: Cx, args: Args) -> Result {
    let (source, message) = match *args.values {
        [] => {
            let unhandled = || cx.call(builtin::RUNTIME_ERROR.get(), sym!("new"), &["".into()]);
            return vm().error_info.get().non_nil().map_or_else(unhandled, Ok);
        }
        [only] if only.is_a(builtin::EXCEPTION) && !overrides(only, sym!("exception")) => return Ok(only),
        [only] if let Some(text) = cx.try_to_str(only)? => {
            return cx.call(builtin::RUNTIME_ERROR.get(), sym!("new"), &[text.into()]);
        }
        [only] => (only, Args::default()),
        [source, _] => (source, Args { block: None, ..args.skip(1) }),
        [source, _, _] => (source, Args::new(&args.values[1..2])),
        _ => return Err(argument_error(arity_message(args.values.len(), 0, 3))),
    };
    let exception = if source.class_id().find_method(sym!("exception")).is_some() {
        Some(cx.send(source, sym!("exception"), message)?)
    } else {
        cx.call_if_responds(source, sym!("exception"), message.values)?
    };
    let exception = exception.ok_or_else(|| type_error("exception class/object expected"))?;
    if !exception.is_a(builtin::EXCEPTION) {
        return Err(type_error("exception object expected"));
    }
    if let [_, _, backtrace] = *args.values {
        cx.call(exception, sym!("set_backtrace"), &[backtrace])?;
    }
    Ok(exception)
}

fn overrides(exception: Value, name: Symbol) -> bool {
    exception.class_id().find_method(name).is_none_or(|method| !method.is_core())
}

fn causes(exception: Value) -> impl Iterator<Item = Value> {
    std::iter::successors(exception.non_nil(), |effect| effect.field(sym!("%cause"))?.non_nil())
}

/// The exception that `raise` would raise for these arguments, with its cause and not yet a backtrace.
#[primitive("Primitive.make_exception")]
fn make_exception(cx: Cx, args: Args) -> Result {
    let (args, given) = take_cause(cx, args)?;
    if let Some(cause) = given {
        if args.values.is_empty() {
            return Err(argument_error("only cause is given with no arguments"));
        }
        if !cause.is_nil() && !cause.is_a(builtin::EXCEPTION) {
            return Err(type_error("exception object expected"));
        }
    }
    let exception = instantiate(cx, args)?;
    let is_first_raise = exception.field(sym!("%cause")).is_none();
    match given.filter(|cause| is_first_raise || !cause.is_nil()).or(is_first_raise.then(|| vm().error_info.get())) {
        Some(cause) if cause == exception || exception.is_frozen() => {}
        Some(cause) if causes(cause).all(|earlier| earlier != exception) => exception.init_field(sym!("%cause"), cause),
        Some(_) if given.is_some() => return Err(argument_error("circular causes")),
        _ => {}
    }
    Ok(exception)
}

/// Raises an exception from here, and leaves its cause alone.
#[primitive("Primitive.raise_exception")]
pub fn raise_exception(cx: Cx, exception: Value) -> Result {
    let has_backtrace = if overrides(exception, sym!("backtrace")) {
        !cx.call(exception, sym!("backtrace"), &[])?.is_nil()
    } else {
        exception.field(sym!("%backtrace")).or(exception.field(sym!("%locations"))).is_some_and(Value::is_truthy)
    };
    if !has_backtrace && !exception.is_frozen() {
        exception.remove_field(sym!("%backtrace"));
        exception.init_field(sym!("%locations"), Backtrace::capture());
        if overrides(exception, sym!("set_backtrace")) {
            let lines = cx.call(exception, sym!("%backtrace"), &[])?;
            cx.call(exception, sym!("set_backtrace"), &[lines])?;
        }
    }
    if Global::named(sym!("$DEBUG")).stored().is_truthy() && !exception.is_a(builtin::SYSTEM_EXIT) {
        cx.call(exception, sym!("%report_raise"), &[])?;
    }
    Err(Pending::Raise(exception).start())
}

#[primitive("Kernel#raise", "Kernel#fail", module_function)]
fn kernel_raise(cx: Cx, args: Args) -> Result {
    raise_exception(cx, make_exception(cx, args)?)
}

#[primitive("Primitive.current_exception")]
fn current_exception() -> Value {
    vm().error_info.get()
}

#[primitive("Primitive.set_current_exception")]
fn set_current_exception(exception: Value) {
    vm().error_info.set(exception);
}

/// Whether an object has the internal field `name`, even if that holds `nil`.
#[primitive("Primitive.has_field?")]
fn has_field(object: Value, name: Exact<Symbol>) -> bool {
    object.field(name.0).is_some()
}

/// Sets an internal field even of a frozen object.
#[primitive("Primitive.cache_field")]
fn cache_field(object: Value, name: Exact<Symbol>, value: Value) -> Value {
    object.init_field(name.0, value);
    value
}

/// Yields the tag, and gives what is thrown to it.
#[primitive("Primitive.catch_tag")]
fn catch_tag(cx: Cx, tag: Value, block: Block) -> Result {
    let block = block.required()?;
    let tags = vm().state::<Tags>();
    let entry = (vm().stack_base.get(), tag);
    tags.0.borrow_mut().push(entry);
    let result = cx.yield_to(block, &[tag]);
    let position = tags.0.borrow().iter().rposition(|&other| other == entry);
    position.map(|position| tags.0.borrow_mut().remove(position));
    result.or_else(|unwind| match unwind.take() {
        Pending::Throw { tag: thrown, value } if thrown == tag => Ok(value),
        other => Err(other.start()),
    })
}

/// The tags of the running `catch` calls, each with the stack that it is on. That stack keeps the tag alive.
#[derive(Default)]
struct Tags(std::cell::RefCell<Vec<(usize, Value)>>);

/// Forgets the tags of a stack that is discarded without being unwound.
pub fn forget_stack(base: usize) {
    vm().state::<Tags>().0.borrow_mut().retain(|entry| entry.0 != base);
}

/// Unwinds to the `catch` of `tag`. Returns only if this fiber has none.
#[primitive("Primitive.throw_tag")]
fn throw_tag(tag: Value, value: Value) -> Result<()> {
    let entry = (vm().stack_base.get(), tag);
    if vm().state::<Tags>().0.borrow().contains(&entry) { Err(Pending::Throw { tag, value }.start()) } else { Ok(()) }
}
