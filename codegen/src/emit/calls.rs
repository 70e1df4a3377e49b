//! Calls, and the passing of their arguments.

use super::Emitter;
use crate::x64::convention::{ARGUMENTS, C_ARGUMENTS, CONTEXT, RAX, RSP, SCRATCH, c_arguments};
use crate::x64::{Address, Flags, Place};
use regalloc2::Inst;
use truby_ir::OnUnwind;

impl Emitter<'_> {
    pub(super) fn receive(&mut self, parameters: &[Place]) {
        let moves = parameters.iter().copied().zip(ARGUMENTS.map(Place::Word));
        self.asm.set_all(moves.filter(|(parameter, _)| !matches!(parameter, Place::Constant(_))));
    }

    pub(super) fn call_leaf(&mut self, address: usize, floats: u8, arguments: &[Place]) {
        self.asm.set_all(c_arguments(floats).zip(arguments.iter().copied()));
        self.asm.call(address);
    }

    pub(super) fn call_runtime(&mut self, address: usize, direct: usize, arguments: &[Place]) {
        for (&argument, index) in arguments[direct..].iter().zip(0..) {
            self.asm.mov(Address::new(RSP, 8 * index), argument);
        }
        let sources = arguments[..direct].iter().copied().chain([RSP.into()]);
        self.asm.set_all(C_ARGUMENTS.map(Place::Word).into_iter().zip(sources));
        self.asm.mov(Address::new(CONTEXT, self.runtime.top_offset), RSP);
        self.asm.call(address);
    }

    pub(super) fn call_code(&mut self, cell: usize, indirect: bool, arguments: &[Place]) {
        self.asm.set_all(ARGUMENTS.map(Place::Word).into_iter().zip(arguments.iter().copied()));
        self.asm.mov(SCRATCH, cell as i64);
        if indirect {
            self.asm.mov(SCRATCH, Address::new(SCRATCH, 0));
        }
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
}
