//! What `rescue` clauses and failed jumps need.

use truby_runtime::convert::Exact;
use truby_runtime::error::raise_with;
use truby_runtime::unwind::Pending;
use truby_runtime::{Result, Symbol, Value, builtin, primitive, sym, vm};

/// Sets `$!`, and gives what it was.
#[primitive("Primitive.swap_current_exception")]
fn swap_current_exception(exception: Value) -> Value {
    vm().error_info.replace(exception)
}

/// Goes on unwinding, with the exception's backtrace and cause as they are.
#[primitive("Primitive.raise_again")]
fn raise_again(exception: Value) -> Result {
    Err(Pending::Raise(exception).start())
}

/// For a `break` or a `return` whose destination has ended.
#[primitive("Primitive.orphan_jump")]
fn orphan_jump(reason: Exact<Symbol>, value: Value) -> Result {
    let message = if reason.0 == sym!("break") { "break from proc-closure" } else { "unexpected return" };
    Err(raise_with(
        builtin::LOCAL_JUMP_ERROR,
        message,
        &[(sym!("%reason"), reason.0.into()), (sym!("%exit_value"), value)],
    ))
}
