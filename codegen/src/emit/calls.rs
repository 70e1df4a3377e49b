//! Calls. The allocator has already put the arguments that are not constants in their registers.

use super::Emitter;
use crate::lir::Argument;
use crate::x64::convention::{C_ARGUMENTS, CONTEXT, RAX, RSP, SCRATCH};
use crate::x64::{Address, Flags, Place};
use regalloc2::{Allocation, Inst};
use truby_ir::OnUnwind;

impl Emitter<'_> {
    pub(super) fn call_leaf(&mut self, inst: Inst, address: usize) {
        self.preset_registers(inst);
        self.asm.call(address);
    }

    pub(super) fn call_runtime(&mut self, inst: Inst, address: usize, direct: usize, others: &[Place]) {
        // These come first, because they may be in registers that are about to get a constant.
        for (&argument, index) in others.iter().zip(0..) {
            self.asm.mov(Address::new(RSP, 8 * index), argument);
        }
        self.preset_registers(inst);
        self.asm.mov(C_ARGUMENTS[direct], RSP);
        self.asm.mov(Address::new(CONTEXT, self.runtime.top_offset), RSP);
        self.asm.call(address);
    }

    pub(super) fn call_code(&mut self, inst: Inst, cell: usize) {
        self.preset_registers(inst);
        self.asm.mov(SCRATCH, cell as i64);
        self.asm.call_indirect(Address::new(SCRATCH, 0));
    }

    /// Follows a call that has a state.
    pub(super) fn returned(&mut self, inst: Inst, on_unwind: OnUnwind) {
        self.record_site(inst);
        let unwind = match (on_unwind, self.unwind) {
            (OnUnwind::Continue, _) => return,
            (OnUnwind::Exit, _) => self.exit(inst),
            (OnUnwind::Propagate, Some(shared)) => shared,
            (OnUnwind::Propagate, None) => {
                let shared = self.out_of_line(Emitter::leave);
                *self.unwind.insert(shared)
            }
        };
        self.asm.test(RAX, RAX);
        self.asm.jump_if(Flags::Equal, unwind);
    }

    pub(super) fn preset_registers(&mut self, inst: Inst) {
        for &argument in self.function.arguments_of(inst) {
            if let Argument::Preset(register, bits) = argument {
                self.asm.set(self.assignment.place(Allocation::reg(register)), bits.into());
            }
        }
    }
}
