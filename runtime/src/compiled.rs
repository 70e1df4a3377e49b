//! How values pass between Rust and compiled code.

use crate::code::Tier;
use crate::{Code, Env, Result, Unwind, Value, vm};
use std::marker::PhantomData;

/// How many words compiled code takes in registers: the fixed slots of its environment, then parameters.
pub const REGISTER_ARGUMENTS: usize = 10;
/// How many further parameters compiled code can take through memory.
pub const SPILLED_ARGUMENTS: usize = 64;

pub type EnterCompiled = extern "C" fn(usize, &[u64; REGISTER_ARGUMENTS]) -> u64;

/// Runs the machine code of `code`, which has some. `fixed` is the slots from `SELF` to `BLOCK`.
#[inline(never)]
pub fn call(code: &Code, fixed: &[Value; 4], parameters: &[Value]) -> Result {
    let mut registers = [0; REGISTER_ARGUMENTS];
    let (direct, spilled) = parameters.split_at(parameters.len().min(REGISTER_ARGUMENTS - fixed.len()));
    registers.iter_mut().zip(fixed.iter().chain(direct)).for_each(|(register, value)| *register = value.bits());
    vm().spilled_arguments.iter().zip(spilled).for_each(|(place, value)| place.set(value.bits()));
    enter(&code.tier, &registers)
}

/// Runs the machine code of a loop, which has some, on an environment that is on the heap.
#[inline(always)]
pub fn call_loop(tier: &Tier, env: Env) -> Result {
    let mut registers = [0; REGISTER_ARGUMENTS];
    registers[0] = env.bits();
    enter(tier, &registers)
}

#[inline(always)]
fn enter(tier: &Tier, registers: &[u64; REGISTER_ARGUMENTS]) -> Result {
    let enter = vm().enter_compiled.get().expect("there is compiled code");
    match enter(tier.compiled.get(), registers) {
        0 => Err(Unwind),
        // SAFETY: compiled code returns zero or a value.
        bits => Ok(unsafe { Value::from_bits(bits) }),
    }
}

/// Values that compiled code passes as two arguments in a row: their number and their address. Rust cannot make one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Passed<'a> {
    count: usize,
    first: *const Value,
    lifetime: PhantomData<&'a [Value]>,
}

impl<'a> Passed<'a> {
    #[inline(always)]
    pub fn values(self) -> &'a [Value] {
        // SAFETY: compiled code passes the number and address of values that it keeps until the call returns.
        unsafe { std::slice::from_raw_parts(self.first, self.count) }
    }
}
