//! Allocation, the write barrier and boxing. Their slow paths call stubs that preserve every register.

use super::Emitter;
use super::conditions::test_flonum;
use crate::x64::convention::{CONTEXT, SCRATCH};
use crate::x64::{Address, Alu, Flags, Place, Register, Xmm};
use regalloc2::Inst;
use truby_ir::abi::{BOXED_FLOAT_OFFSET, FLONUM_BIAS, FLONUM_ROTATION, NEEDS_BARRIER, POINTER_MASK};
use truby_ir::{Condition, Width};

impl Emitter<'_> {
    pub(super) fn allocate(&mut self, to: Register, size: u32, run: i32) {
        self.with_slow_path(
            |asm, slow| {
                asm.mov(to, Address::new(CONTEXT, run));
                asm.lea(SCRATCH, Address::new(to, size as i32));
                asm.alu(Alu::Compare, SCRATCH, Address::new(CONTEXT, run + 8));
                asm.jump_if(Flags::Above, slow);
                asm.mov(Address::new(CONTEXT, run), SCRATCH);
            },
            move |emitter| emitter.call_slow_path(emitter.stubs.allocate, i64::from(size).into(), to),
        );
    }

    pub(super) fn initialize(&mut self, object: Register, words: &[Place], interior: usize) {
        for (index, &word) in words.iter().enumerate() {
            let field = Address::new(object, 8 * index as i32);
            if index == interior && interior != 0 {
                self.add(SCRATCH, object, word);
                self.asm.mov(field, SCRATCH);
            } else {
                self.asm.mov(field, word);
            }
        }
    }

    /// `stored` is a constant only if it is a pointer.
    pub(super) fn barrier(&mut self, object: Register, stored: Place) {
        self.with_slow_path(
            |asm, slow| {
                let not_pointer = (!matches!(stored, Place::Constant(_))).then(|| {
                    asm.test(stored, POINTER_MASK);
                    asm.skip_if(Flags::NotEqual)
                });
                asm.test(Address::new(object, 0).with_width(Width::Byte), i64::from(NEEDS_BARRIER));
                asm.jump_if(Flags::NotEqual, slow);
                if let Some(skip) = not_pointer {
                    asm.land(skip);
                }
            },
            move |emitter| emitter.call_slow_path(emitter.stubs.remember, object.into(), SCRATCH),
        );
    }

    pub(super) fn box_integer(&mut self, to: Register, from: Register) {
        self.with_slow_path(
            |asm, slow| {
                asm.mov(SCRATCH, from);
                asm.alu(Alu::Add, SCRATCH, SCRATCH);
                asm.jump_if(Flags::Overflow, slow);
                asm.lea(to, Address::new(SCRATCH, 1));
            },
            move |emitter| emitter.call_slow_path(emitter.stubs.box_integer, from.into(), to),
        );
    }

    pub(super) fn box_float(&mut self, to: Register, from: Xmm) {
        self.with_slow_path(
            |asm, slow| {
                asm.compare_floats(from, from);
                asm.jump_if(Flags::Unordered, slow);
                asm.mov(to, from);
                asm.alu(Alu::Add, to, FLONUM_BIAS as i64);
                asm.rotate_right(to, to, 64 - FLONUM_ROTATION);
                test_flonum(asm, to);
                asm.jump_if(Flags::NotEqual, slow);
            },
            move |emitter| emitter.call_slow_path(emitter.stubs.box_float, from.into(), to),
        );
    }

    pub(super) fn unbox_float(&mut self, inst: Inst, to: Xmm, from: Register) {
        let exit = self.exit_if_any(inst);
        self.with_slow_path(
            |asm, not_immediate| {
                if exit.is_some() {
                    test_flonum(asm, from);
                    asm.jump_if(Flags::NotEqual, not_immediate);
                } else {
                    asm.test(from, POINTER_MASK);
                    asm.jump_if(Flags::Equal, not_immediate);
                }
                asm.rotate_right(SCRATCH, from, FLONUM_ROTATION);
                asm.alu(Alu::Sub, SCRATCH, FLONUM_BIAS as i64);
                asm.mov(to, SCRATCH);
            },
            move |emitter| {
                if let Some(exit) = exit {
                    let is_boxed = Condition { test: emitter.heap_float_test(), negated: false };
                    emitter.jump_unless(is_boxed, [from.into(); 2], exit);
                }
                emitter.asm.mov(to, Address::new(from, BOXED_FLOAT_OFFSET));
            },
        );
    }

    fn call_slow_path(&mut self, stub: usize, argument: Place, result: Register) {
        self.asm.mov(SCRATCH, argument);
        self.asm.call(stub);
        self.asm.mov(result, SCRATCH);
    }
}
