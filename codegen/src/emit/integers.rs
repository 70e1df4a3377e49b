//! Integer arithmetic.

use super::Emitter;
use crate::lir::Whereabouts;
use crate::x64::convention::{RAX, RDX, SCRATCH};
use crate::x64::{Address, Alu, Flags, Place, Register, Shift};
use regalloc2::Inst;

impl Emitter<'_> {
    pub(super) fn add(&mut self, to: Register, left: Register, right: Place) {
        match (right, right.immediate()) {
            _ if to == left => self.asm.alu(Alu::Add, to, right),
            (Place::Word(right), _) => self.asm.lea(to, Address::new(left, 0).indexed(right, 0)),
            (_, Some(offset)) => self.asm.lea(to, Address::new(left, offset)),
            _ => {
                self.asm.mov(to, right);
                self.asm.alu(Alu::Add, to, left);
            }
        }
    }

    pub(super) fn alu(&mut self, inst: Inst, op: Alu, target: Register, source: Place) {
        self.asm.alu(op, target, source);
        let Some(mut exit) = self.exit_if_any(inst) else { return };
        if self
            .function
            .whereabouts_at(inst)
            .iter()
            .any(|whereabouts| matches!(whereabouts, Whereabouts::Overwritten(_)))
        {
            exit = self.out_of_line(move |Emitter { asm, .. }| {
                match op {
                    // Doubling moved the top bit into the carry flag.
                    Alu::Add if source == target.into() => asm.shift(Shift::RotateRightThroughCarry, target, 1),
                    Alu::Add => asm.alu(Alu::Sub, target, source),
                    _ => asm.alu(Alu::Add, target, source),
                }
                asm.jump(exit);
            });
        }
        self.asm.jump_if(Flags::Overflow, exit);
    }

    pub(super) fn multiply(&mut self, inst: Inst, to: Register, left: Place, right: Place) {
        self.asm.multiply(to, left, right);
        if let Some(exit) = self.exit_if_any(inst) {
            self.asm.jump_if(Flags::Overflow, exit);
        }
    }

    pub(super) fn shift(&mut self, left: bool, to: Register, from: Place, count: Place) {
        match count {
            Place::Constant(count) => {
                self.asm.shift(if left { Shift::Left } else { Shift::RightSigned }, to, count as u32 % 64);
            }
            _ => self.asm.shift_by(left, to, from, count.word()),
        }
    }

    /// Leaves the quotient in `rax` and the remainder in `rdx`. Small operands take the quicker 32-bit division.
    pub(super) fn divide(&mut self, floored: bool, dividend: Place, divisor: Register) {
        self.with_slow_path(
            |asm, wide| {
                asm.mov(RAX, dividend);
                asm.mov(RDX, RAX);
                asm.alu(Alu::Or, RDX, divisor);
                asm.shift(Shift::Right, RDX, 32);
                asm.jump_if(Flags::NotEqual, wide);
                asm.divide_half(divisor);
            },
            move |Emitter { asm, .. }| {
                asm.divide(divisor);
                if floored {
                    asm.test(RDX, RDX);
                    let exact = asm.skip_if(Flags::Equal);
                    asm.mov(SCRATCH, RDX);
                    asm.alu(Alu::Xor, SCRATCH, divisor);
                    let same_signs = asm.skip_if(Flags::NoSign);
                    asm.alu(Alu::Sub, RAX, 1);
                    asm.alu(Alu::Add, RDX, divisor);
                    asm.land(exact);
                    asm.land(same_signs);
                }
            },
        );
    }

    /// Multiplies by a reciprocal that is exact for 63 bits. The floored quotient of a negative `n` is `!(!n / d)`.
    pub(super) fn divide_by_constant(
        &mut self,
        floored: bool,
        remainder: bool,
        to: Register,
        dividend: Register,
        divisor: i64,
    ) {
        let asm = &mut self.asm;
        let shift = divisor.ilog2();
        let reciprocal = (1u128 << (64 + shift)).div_ceil(divisor as u128) as i64;
        asm.mov(RDX, dividend);
        if floored {
            asm.mov(SCRATCH, dividend);
            asm.shift(Shift::RightSigned, SCRATCH, 63);
            asm.alu(Alu::Xor, RDX, SCRATCH);
        }
        asm.multiply_high(RDX, reciprocal.into());
        asm.shift(Shift::Right, RDX, shift);
        if floored {
            asm.alu(Alu::Xor, RDX, SCRATCH);
        }
        if remainder {
            asm.multiply(RDX, RDX.into(), (-divisor).into());
            self.add(to, RDX, dividend.into());
        } else {
            asm.mov(to, RDX);
        }
    }
}
