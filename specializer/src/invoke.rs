//! Starting a run of some code, in whichever tier it is in.

use crate::{heat, tracing};
use std::mem::MaybeUninit;
use truby_ast_nodes::node::{Loop, tree_of};
use truby_runtime::frame::Frame;
use truby_runtime::vm::REGISTER_ARGUMENTS;
use truby_runtime::{Code, Cx, Env, Result, Unwind, Value, env, vm};

/// An environment with more locals than this starts on the heap.
const MOST_STACK_LOCALS: usize = 14;

/// Runs `code`. `fixed` is the slots from `SELF` to `BLOCK`.
#[inline(always)]
pub(crate) fn run(code: &'static Code, fixed: &[Value; 4], parameters: &[Value]) -> Result {
    match code.tier.compiled.get() {
        0 => interpret(code, fixed, parameters),
        address => enter(address, fixed, parameters),
    }
}

/// Runs `code` in the interpreter, unless this call is the one that gets it compiled.
#[inline(never)]
pub fn interpret(code: &'static Code, fixed: &[Value; 4], parameters: &[Value]) -> Result {
    if heat::code_became_ready(code) {
        return enter(code.tier.compiled.get(), fixed, parameters);
    }
    let mut words = MaybeUninit::<[u64; env::FIRST_LOCAL + MOST_STACK_LOCALS]>::uninit();
    let env = if code.captured || code.local_count as usize > MOST_STACK_LOCALS {
        Env::new(code, *fixed, parameters)
    } else {
        // SAFETY: there is room for the locals, and only the frame below refers to an environment that is not captured.
        unsafe { Env::init(words.as_mut_ptr().cast(), code, *fixed, parameters) }
    };
    Frame::enter(env, |frame| {
        Cx::assume().poll()?;
        if vm().is_tracing.get() {
            tracing::entered(frame)?;
        }
        let tree = tree_of(code);
        tracing::leave(frame, (tree.action.get())(frame, tree))
    })
}

#[inline(never)]
fn enter(address: usize, fixed: &[Value; 4], parameters: &[Value]) -> Result {
    let mut registers = [0; REGISTER_ARGUMENTS];
    let (direct, spilled) = parameters.split_at(parameters.len().min(REGISTER_ARGUMENTS - fixed.len()));
    registers.iter_mut().zip(fixed.iter().chain(direct)).for_each(|(register, value)| *register = value.bits());
    vm().spilled_arguments.iter().zip(spilled).for_each(|(place, value)| place.set(value.bits()));
    call_compiled(address, &registers)
}

#[inline(always)]
fn call_compiled(address: usize, registers: &[u64; REGISTER_ARGUMENTS]) -> Result {
    let enter = vm().enter_compiled.get().expect("there is compiled code");
    match enter(address, registers) {
        0 => Err(Unwind),
        // SAFETY: compiled code returns zero or a value.
        bits => Ok(unsafe { Value::from_bits(bits) }),
    }
}

/// Runs a compiled loop on the frame's environment, and says whether it deoptimized with iterations left.
#[inline(never)]
pub(crate) fn enter_loop(frame: &Frame, repeat: &Loop) -> Result<bool> {
    let mut registers = [0; REGISTER_ARGUMENTS];
    registers[0] = frame.capture().bits();
    frame.stand_aside(|| call_compiled(repeat.tier.compiled.get(), &registers)).map(Value::is_truthy)
}
