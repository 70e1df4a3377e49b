//! What each register is for.
//!
//! A compiled function takes [`ARGUMENTS`], returns in `rax` and preserves only [`CONTEXT`]. The stack is aligned as
//! in C at every call, apart from those of stubs that align it themselves.

use super::{Place, Register, Xmm};
use truby_ir::abi::REGISTER_ARGUMENTS;

pub const RAX: Register = Register(0);
pub const RCX: Register = Register(1);
pub const RDX: Register = Register(2);
pub const RBX: Register = Register(3);
pub const RSP: Register = Register(4);
pub const RBP: Register = Register(5);
pub const RSI: Register = Register(6);
pub const RDI: Register = Register(7);
pub const R8: Register = Register(8);
pub const R9: Register = Register(9);
pub const R10: Register = Register(10);

/// Holds nothing between instructions. It also carries a call's entry cell, and a slow path's argument and result.
pub const SCRATCH: Register = Register(11);
pub const FLOAT_SCRATCH: Xmm = Xmm(15);
pub const CONTEXT: Register = Register(15);

pub const ARGUMENTS: [Register; REGISTER_ARGUMENTS] = [RDI, RSI, RDX, RCX, R8, R9, RAX, R10, RBX, RBP];
pub const C_ARGUMENTS: [Register; 6] = [RDI, RSI, RDX, RCX, R8, R9];

/// The registers for values that a C function may overwrite. It may also overwrite every float register.
pub const VOLATILE: [Register; 8] = [RAX, RCX, RDX, RSI, RDI, R8, R9, R10];
/// The registers for values that a C function preserves.
pub const PRESERVED: [Register; 5] = [RBX, RBP, Register(12), Register(13), Register(14)];

/// The float registers for values.
pub fn floats() -> impl Iterator<Item = Xmm> {
    (0..FLOAT_SCRATCH.0).map(Xmm)
}

/// The registers for the arguments of a C function. Bit `n` of `floats` says that argument `n` is a float.
pub fn c_arguments(floats: u8) -> impl Iterator<Item = Place> {
    (0..C_ARGUMENTS.len()).map(move |index| {
        let earlier_floats = (floats & ((1 << index) - 1)).count_ones() as u8;
        if floats >> index & 1 == 1 {
            Xmm(earlier_floats).into()
        } else {
            C_ARGUMENTS[index - usize::from(earlier_floats)].into()
        }
    })
}

/// The offset that reaches `address` from the context, if there is one.
pub fn context_offset(context: usize, address: i64) -> Option<i32> {
    address.wrapping_sub(context as i64).try_into().ok()
}
