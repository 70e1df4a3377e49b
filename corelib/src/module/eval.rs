//! Running a block or a string with another `self`, and another place for `def`.

use truby_runtime::call::Activation;
use truby_runtime::error::{argument_error, arity_message};
use truby_runtime::{Args, Block, Class, Cx, Proc, Result, Str, Value, primitive, sym};

/// Runs `block` as if it were part of the body of `module`, apart from how it finds constants.
pub fn run_in_module(cx: Cx, module: Class, block: Proc, args: Args) -> Result {
    let context = block.code().scope().nested(module).into();
    cx.run(&Activation { receiver: module.into(), context, ..Activation::of_block(block) }, args.with_block(None))
}

#[primitive("Module#module_exec", "Module#class_exec")]
fn module_exec(cx: Cx, this: Class, args: Args) -> Result {
    run_in_module(cx, this, Block(args.block).required()?, args)
}

#[primitive("BasicObject#instance_exec")]
fn instance_exec(cx: Cx, this: Value, args: Args) -> Result {
    let activation = Activation::of_block(Block(args.block).required()?);
    cx.run(&Activation { receiver: this, context: Value::TRUE, ..activation }, args.with_block(None))
}

fn check_count(args: Args) -> Result<()> {
    let (least, most) = if args.block.is_some() { (0, 0) } else { (1, 3) };
    let given = args.values.len();
    if (least..=most).contains(&given) { Ok(()) } else { Err(argument_error(arity_message(given, least, most))) }
}

fn eval_string(cx: Cx, receiver: Value, module: Option<Class>, arguments: &[Value]) -> Result {
    let source: Str = cx.convert(arguments[0])?;
    let line = arguments.get(2).map_or(Ok(1), |&line| cx.convert::<i64>(line))?;
    let file: Option<Str> = cx.convert(arguments.get(1).copied().into())?;
    let values = [receiver, module.into(), source.into(), file.into(), line.into()];
    cx.call_helper(sym!("eval_in"), &values)
}

#[primitive("Module#module_eval", "Module#class_eval")]
fn module_eval(cx: Cx, this: Class, args: Args) -> Result {
    check_count(args)?;
    match args.block {
        Some(block) => run_in_module(cx, this, block, Args::new(&[this.into()])),
        None => eval_string(cx, this.into(), Some(this), args.values),
    }
}

#[primitive("BasicObject#instance_eval")]
fn instance_eval(cx: Cx, this: Value, args: Args) -> Result {
    check_count(args)?;
    match args.block {
        Some(_) => instance_exec(cx, this, Args::new(&[this]).with_block(args.block)),
        None => eval_string(cx, this, None, args.values),
    }
}
