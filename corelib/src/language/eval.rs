//! `eval`, and the forms of `instance_eval` and `class_eval` that take a string.

use super::binding::{Binding, caller_env};
use super::source::{self, Text};
use truby_parser::Role;
use truby_runtime::call::Activation;
use truby_runtime::error::{type_name, wrong_type};
use truby_runtime::{Args, Class, Code, Cx, Env, Gc, Result, Str, Value, builtin, frame, primitive, raise};

fn parse(cx: Cx, env: Env, text: Str, file: Option<Str>, line: Option<i64>) -> Result<&'static Code> {
    let place =
        || frame::caller().map_or("(eval)".into(), |(code, line)| format!("(eval at {}:{line})", code.source.path));
    let mut path = file.map_or_else(place, |file| file.to_text().into());
    // RubyGems hides its `require` from backtraces in this way, but only on the engines that it knows.
    if path.ends_with("/rubygems/core_ext/kernel_require.rb") {
        path = format!("<internal:{path}>");
    }
    let source = source::new(path, None, false);
    let line = line.unwrap_or(1);
    let line = i32::try_from(line)
        .map_err(|_| raise(builtin::RANGE_ERROR, format!("integer {line} too big to convert to 'int'")))?;
    let text = Text { encoding: text.encoding(), line, ..Text::new(text.bytes(), source) };
    Ok(source::parse(cx, &text, Role::Eval(env.code()))?.code)
}

fn activation(code: &'static Code, env: Env) -> Activation {
    Activation { code, receiver: env.receiver(), parent: env.into(), context: Value::NIL, is_lambda: false }
}

#[primitive("Kernel#eval", module_function)]
fn eval(
    cx: Cx,
    this: Value,
    text: Str,
    binding: Option<Value>,
    file: Option<Option<Str>>,
    line: Option<Option<i64>>,
) -> Result {
    let wrong = |given| wrong_type(type_name(given).replace("Proc", "proc"), "binding");
    let binding = binding.and_then(Value::non_nil).map(|given| given.cast::<Gc<Binding>>().ok_or_else(|| wrong(given)));
    let binding = binding.transpose()?;
    let env = binding.map_or_else(|| caller_env(cx), |binding| Ok(binding.env()))?;
    let code = parse(cx, env, text, file.flatten(), line.flatten())?;
    cx.report(truby_runtime::sym!("script_compiled"), text.into())?;
    let receiver = if binding.is_some() { env.receiver() } else { this };
    cx.run(&Activation { receiver, ..activation(code, env) }, Args::new(&[binding.into()]))
}

#[primitive("Binding#eval")]
fn eval_in_binding(
    cx: Cx,
    this: Gc<Binding>,
    text: Str,
    file: Option<Option<Str>>,
    line: Option<Option<i64>>,
) -> Result {
    eval(cx, Value::NIL, text, Some(this.into()), file, line)
}

/// Runs `text` with the caller's variables, for `receiver` and inside `module` or else the receiver's singleton class.
#[primitive("Primitive.eval_in")]
fn eval_in(
    cx: Cx,
    receiver: Value,
    module: Value,
    text: Str,
    file: Option<Option<Str>>,
    line: Option<Option<i64>>,
) -> Result {
    let env = caller_env(cx)?;
    let outer = env.code().scope();
    let scope =
        module.cast::<Class>().map_or_else(|| outer.nested_in_singleton(receiver), |module| outer.nested(module));
    let code = parse(cx, env, text, file.flatten(), line.flatten())?.in_scope(scope);
    cx.run(&Activation { receiver, context: scope.into(), ..activation(code, env) }, Args::new(&[Value::NIL]))
}
