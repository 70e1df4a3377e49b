//! The native stacks that Ruby runs on.

use crate::gc::Tracer;
use crate::{Cx, safepoint, vm};
use corosensei::stack::{DefaultStack, Stack};

const MAIN_STACK: usize = 16 << 20;
/// Kept free below the limit for primitives, replay and the compiler.
pub const RESERVE: usize = 1 << 20;
pub(crate) const OVERFLOW_MARGIN: usize = 16 << 10;

/// About where the stack pointer is.
#[inline(always)]
pub fn pointer() -> usize {
    #[cfg(target_arch = "x86_64")]
    {
        let pointer: usize;
        // SAFETY: this only reads a register.
        unsafe { std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
        pointer
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        let local = 0u8;
        std::hint::black_box(&raw const local) as usize
    }
}

/// Runs `program` on the main Ruby stack. All Ruby values must be made and used inside it.
pub fn run_main<T>(program: impl FnOnce(Cx) -> T) -> T {
    let stack = DefaultStack::new(MAIN_STACK + RESERVE).unwrap_or_else(|_| crate::gc::out_of_memory());
    vm().stack_base.set(stack.base().get());
    safepoint::set_stack_limit(stack.limit().get() + RESERVE);
    corosensei::on_stack(stack, || program(Cx::assume()))
}

/// Scans the running stack and the registers.
#[inline(never)]
pub(crate) fn scan_current(tracer: &mut Tracer) {
    let mut registers = std::mem::MaybeUninit::<libc::ucontext_t>::zeroed();
    // SAFETY: `getcontext` fills the buffer, which is on the running stack, and all from there to the base is mapped.
    unsafe {
        libc::getcontext(registers.as_mut_ptr());
        tracer.scan(pointer().min(registers.as_ptr() as usize)..vm().stack_base.get());
    }
}
