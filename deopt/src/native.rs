//! The words of a frame of compiled code on the native stack. Nothing else in this crate touches raw memory.

use truby_ir::abi::{Location, SavedRegisters};
use truby_runtime::Value;

/// A frame, by its base. Make one only of a base that the runtime's chain of frames gave, and use it only while that
/// frame is on its stack.
#[derive(Clone, Copy)]
pub(crate) struct NativeFrame(pub usize);

impl NativeFrame {
    #[inline(always)]
    pub fn return_address(self) -> usize {
        // SAFETY: a frame base has a return address below it.
        unsafe { *(self.0 as *const usize).sub(1) }
    }

    /// Makes the call that the frame waits for return to `stub`, which finds the original address in the registry.
    pub fn return_to(self, stub: usize) {
        // SAFETY: a frame base has a return address below it, which nothing but the return reads as code.
        unsafe { *(self.0 as *mut usize).sub(1) = stub }
    }

    #[inline(always)]
    fn word(self, offset: u32) -> u64 {
        // SAFETY: offsets come from the code generator, and lie in the frame.
        unsafe { *((self.0 + offset as usize) as *const u64) }
    }

    /// For the frame of the entry stub: the top that it replaced.
    pub fn earlier_top(self) -> usize {
        self.word(0) as usize
    }

    /// The bits at a location of the frame's site. Only an exit has any in `registers`.
    #[inline(always)]
    pub fn bits(self, location: Location, registers: Option<&SavedRegisters>) -> u64 {
        let registers = || registers.expect("only an exit has values in registers");
        match location {
            Location::Word(number) => registers().words[usize::from(number)],
            Location::Float(number) => registers().floats[usize::from(number)],
            Location::Stack(offset) => self.word(offset),
            Location::Constant(bits) => bits as u64,
        }
    }

    /// The same, for a location that the site's state says is tagged.
    #[inline(always)]
    pub fn value(self, location: Location, registers: Option<&SavedRegisters>) -> Value {
        // SAFETY: the compiler knows these bits to be a value, which the frame has kept alive.
        unsafe { Value::from_bits(self.bits(location, registers)) }
    }
}
