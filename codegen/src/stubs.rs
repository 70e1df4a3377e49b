//! The routines that all compiled functions share, to pass between them and the runtime.

use crate::x64::convention::*;
use crate::x64::{Address, Alu, Assembler, Flags, Label, Place, Register, Xmm};
use crate::{CodeRegion, Compiled};
use std::mem::offset_of;
use std::ops::Range;
use truby_ir::abi::{REGISTER_ARGUMENTS, Runtime, SavedRegisters};

type Enter = extern "C" fn(target: usize, arguments: &[u64; REGISTER_ARGUMENTS]) -> u64;

#[derive(Clone, Copy)]
pub struct Stubs {
    /// Calls the installed function at `target`, and then restores the context's top word.
    pub enter: Enter,
    /// The return address of the outermost compiled frame. The word above it is the top word that `enter` found.
    pub enter_return: usize,
    /// What an entry cell holds while there is no code for it.
    pub interpret: usize,
    /// Replaces the return address of a call that must not return to its frame.
    pub divert: usize,
    pub(crate) exit: usize,
    /// Returns with every register preserved, or goes on as `exit`.
    pub(crate) poll: usize,
    // These four take their argument and give their result in the scratch register, and preserve the others.
    pub(crate) allocate: usize,
    pub(crate) box_integer: usize,
    pub(crate) box_float: usize,
    pub(crate) remember: usize,
    region: (usize, usize),
}

impl Stubs {
    /// # Panics
    /// If the region has no room for a page of code. A new one always has.
    pub fn install(region: &mut CodeRegion, runtime: &Runtime) -> Stubs {
        let bounds = region.bounds();
        let mut builder = Builder { asm: Assembler::new(runtime.context, bounds.clone()), runtime };
        let (enter, enter_return) = builder.enter();
        let interpret = builder.interpret();
        let divert = builder.divert();
        let (exit, exit_label) = builder.exit();
        let poll = builder.poll(exit_label);
        let allocate = builder.slow_path(runtime.allocate as usize, RDI.into());
        let box_integer = builder.slow_path(runtime.box_integer as usize, RDI.into());
        let box_float = builder.slow_path(runtime.box_float as usize, Xmm(0).into());
        let remember = builder.slow_path(runtime.remember as usize, RDI.into());

        let compiled = Compiled::new(builder.asm, 0, Vec::new()).expect("the stubs bind all of their labels");
        let start = region.install(&compiled).expect("the region has room for the stubs");
        Stubs {
            // SAFETY: the code at this address follows the C convention with this signature.
            enter: unsafe { std::mem::transmute::<usize, Enter>(start + enter) },
            enter_return: start + enter_return,
            interpret: start + interpret,
            divert: start + divert,
            exit: start + exit,
            poll: start + poll,
            allocate: start + allocate,
            box_integer: start + box_integer,
            box_float: start + box_float,
            remember: start + remember,
            region: (bounds.start, bounds.end),
        }
    }

    pub(crate) fn region(&self) -> Range<usize> {
        self.region.0..self.region.1
    }
}

const SAVED_SIZE: i32 = size_of::<SavedRegisters>() as i32;

/// Each method that builds a stub gives its offset.
struct Builder<'a> {
    asm: Assembler,
    runtime: &'a Runtime,
}

impl Builder<'_> {
    /// Also gives the offset that the compiled function returns to.
    fn enter(&mut self) -> (usize, usize) {
        let start = self.start();
        let saved = || PRESERVED.into_iter().chain([CONTEXT]);
        saved().for_each(|register| self.asm.push(register));
        // A plain `mov` would assume that the context register is already set.
        self.asm.push(self.runtime.context as i64);
        self.asm.pop(CONTEXT);
        self.asm.push(self.top());
        self.asm.mov(SCRATCH, RDI);
        let array = ARGUMENTS[REGISTER_ARGUMENTS - 1];
        self.asm.mov(array, RSI);
        for (register, index) in ARGUMENTS.into_iter().zip(0..) {
            self.asm.mov(register, Address::new(array, 8 * index));
        }
        self.asm.call_indirect(SCRATCH);
        let returned = self.asm.offset() as usize;
        self.asm.pop(self.top());
        saved().rev().for_each(|register| self.asm.pop(register));
        self.asm.ret();
        (start, returned)
    }

    fn interpret(&mut self) -> usize {
        let start = self.start();
        let size = (8 * REGISTER_ARGUMENTS as i64) | 8;
        self.publish_caller();
        self.asm.alu(Alu::Sub, RSP, size);
        for (register, index) in ARGUMENTS.into_iter().zip(0..) {
            self.asm.mov(Address::new(RSP, 8 * index), register);
        }
        self.asm.mov(RDI, SCRATCH);
        self.asm.mov(RSI, RSP);
        self.asm.call(self.runtime.interpret as usize);
        self.asm.alu(Alu::Add, RSP, size);
        self.asm.ret();
        start
    }

    fn divert(&mut self) -> usize {
        let start = self.start();
        self.asm.mov(self.top(), RSP);
        self.asm.mov(RDI, RSP);
        self.asm.mov(RSI, RAX);
        // The word below the base keeps saying that the frame is diverted.
        self.asm.alu(Alu::Sub, RSP, 16);
        self.asm.call(self.runtime.diverted as usize);
        self.pop_and_resume(Address::new(RSP, 16));
        start
    }

    fn exit(&mut self) -> (usize, Label) {
        let start = (self.start(), self.asm.here());
        self.publish_caller();
        self.save(&PRESERVED);
        self.asm.mov(RDI, RBX);
        self.asm.call(self.runtime.exit as usize);
        self.pop_and_resume(Address::new(RBX, SAVED_SIZE + 8));
        start
    }

    fn poll(&mut self, exit: Label) -> usize {
        let start = self.start();
        self.publish_caller();
        self.save(&PRESERVED);
        self.asm.call(self.runtime.poll as usize);
        self.asm.test(RAX, 0xff);
        self.restore();
        self.asm.jump_if(Flags::NotEqual, exit);
        self.asm.ret();
        start
    }

    fn slow_path(&mut self, function: usize, argument: Place) -> usize {
        let start = self.start();
        self.save(&[RBX]);
        self.asm.mov(argument, SCRATCH);
        self.asm.call(function);
        self.asm.mov(SCRATCH, RAX);
        self.restore();
        self.asm.ret();
        start
    }

    fn start(&mut self) -> usize {
        self.asm.align(16);
        self.asm.offset() as usize
    }

    fn top(&self) -> Address {
        Address::new(CONTEXT, self.runtime.top_offset)
    }

    /// Makes the frame whose return address is on top of the stack the top frame. Changes no register.
    fn publish_caller(&mut self) {
        self.asm.mov(self.top(), RSP);
        self.asm.alu(Alu::Add, self.top(), 8);
    }

    /// Pops the frame at `base`, whose size is in `rax`, and runs `resume` with that frame's return address.
    fn pop_and_resume(&mut self, base: Address) {
        self.asm.lea(RSP, base.indexed(RAX, 0));
        self.publish_caller();
        self.asm.mov(RAX, self.runtime.resume as usize as i64);
        self.asm.jump_indirect(RAX);
    }

    /// Pushes [`SavedRegisters`] with the volatile registers and `others`, points `rbx` at it, and aligns the stack.
    fn save(&mut self, others: &[Register]) {
        self.asm.alu(Alu::Sub, RSP, i64::from(SAVED_SIZE));
        for (register, slot) in saved_slots(others) {
            self.asm.mov(slot, register);
        }
        self.asm.mov(RBX, RSP);
        self.asm.alu(Alu::And, RSP, -16);
    }

    /// Undoes [`Self::save`] after a call of C, and leaves the flags alone.
    fn restore(&mut self) {
        self.asm.mov(RSP, RBX);
        for (register, slot) in saved_slots(&[RBX]) {
            self.asm.mov(register, slot);
        }
        self.asm.lea(RSP, Address::new(RSP, SAVED_SIZE));
    }
}

fn saved_slots(others: &[Register]) -> impl Iterator<Item = (Place, Address)> {
    let slot = |array: usize, number: u8| Address::new(RSP, array as i32 + 8 * i32::from(number));
    let words = VOLATILE.iter().chain(others).map(move |&r| (r.into(), slot(offset_of!(SavedRegisters, words), r.0)));
    words.chain(floats().map(move |r| (r.into(), slot(offset_of!(SavedRegisters, floats), r.0))))
}
