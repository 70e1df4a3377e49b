//! Running code for a caller that has no cached plan: the runtime, or a site's generic path.

use crate::interpreter::Interpreter;
use crate::invoke::run;
use crate::plans;
use smallvec::SmallVec;
use truby_ast_nodes::semantics::call::binder::{self, Layout};
use truby_runtime::call::Activation;
use truby_runtime::code::CodeKind;
use truby_runtime::error::argument_error;
use truby_runtime::frame::Frame;
use truby_runtime::{Args, Array, Cx, Env, Hash, Result, Value};

/// Binds `args` to the parameters of the activation's code, and runs it.
pub fn invoke(cx: Cx, activation: &Activation, args: Args) -> Result {
    let &Activation { code, receiver, parent, context, is_lambda } = activation;
    let is_block = matches!(code.kind, CodeKind::Block | CodeKind::Eval);
    let fixed = [receiver, parent, context, if is_block { is_lambda.into() } else { args.block.into() }];
    if code.takes_plainly(args.values.len()) && !args.keywords {
        return run(code, &fixed, args.values);
    }
    let strict = is_lambda || !is_block;
    // Enumerable gives such blocks to every `each`, whose `yield` soon has met too many to cache them.
    match code.parameter_slots {
        0 if !strict && !args.keywords => run(code, &fixed, &[]),
        1 if code.parameters.rest && !args.keywords => run(code, &fixed, &[Array::from_slice(args.values).into()]),
        _ => bind_and_run(cx, activation, fixed, strict, args),
    }
}

#[inline(never)]
fn bind_and_run(cx: Cx, activation: &Activation, fixed: [Value; 4], strict: bool, args: Args) -> Result {
    let (code, parameters) = (activation.code, &activation.code.parameters);
    let (mut values, keywords) = args.split_keywords();
    if !strict
        && binder::spreads(parameters, Layout { count: args.values.len(), keywords: &args.values[values.len()..] })
        && let Some(array) = cx.try_to_ary(values[0])?
    {
        values = array.as_slice();
    }
    let mut keys = SmallVec::<[Value; 8]>::new();
    if let Some(keywords) = keywords {
        keywords.iter().for_each(|(key, _)| keys.push(key));
        values = values.iter().copied().chain(keywords.iter().map(|(_, value)| value)).collect::<Array>().as_slice();
    }
    // The callee is in the backtrace of an error in its arguments.
    let plan = match plans::find(parameters, strict, Layout { count: values.len(), keywords: &keys }) {
        Ok(plan) => plan,
        Err(message) => return Frame::enter(Env::new(code, fixed, &[]), |_| Err(argument_error(message))),
    };
    let hash = match (plan.hash_values(values), keywords) {
        (None, _) => None,
        (Some(_), Some(all)) if plan.keys.len() == all.len() => Some(all),
        (Some(rest), _) => {
            let hash = Hash::with_capacity(rest.len());
            plan.keys.iter().zip(rest).try_for_each(|(&key, value)| hash.insert(cx, key, value))?;
            std::hint::black_box(keywords);
            Some(hash)
        }
    };
    let bound = Frame::detached(|frame| {
        plan.apply(&mut Interpreter::on(frame), values, hash.map(Value::from), args.block.into())
    });
    drop(plan);
    run(code, &fixed, &bound)
}
