//! The instructions that compiled code uses, each in its shortest form for the operands at hand.
//!
//! An instruction is as wide as its memory operand. Where the processor has no form for a pair of operands, the
//! source goes through the scratch register.

use super::assembler::Vex;
use super::convention::{CONTEXT, FLOAT_SCRATCH, SCRATCH, context_offset};
use super::{Address, Assembler, Place, Register, Xmm};
use smallvec::SmallVec;
use truby_ir::Width::{self, Byte, Half, Word};

/// A condition on the flags, numbered as the processor does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Flags {
    Overflow,
    NoOverflow,
    Below,
    AboveOrEqual,
    Equal,
    NotEqual,
    BelowOrEqual,
    Above,
    Sign,
    NoSign,
    Unordered,
    Ordered,
    Less,
    GreaterOrEqual,
    LessOrEqual,
    Greater,
}

impl Flags {
    pub fn negated_if(self, negate: bool) -> Flags {
        use Flags::*;
        #[rustfmt::skip]
        const ALL: [Flags; 16] = [
            Overflow, NoOverflow, Below, AboveOrEqual, Equal, NotEqual, BelowOrEqual, Above,
            Sign, NoSign, Unordered, Ordered, Less, GreaterOrEqual, LessOrEqual, Greater,
        ];
        ALL[self as usize ^ usize::from(negate)]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Alu {
    Add = 0,
    Or = 1,
    And = 4,
    Sub = 5,
    Xor = 6,
    Compare = 7,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Shift {
    RotateRightThroughCarry = 3,
    Left = 4,
    Right = 5,
    RightSigned = 7,
}

/// A float instruction with two sources. Those that need one take their upper lane from the first.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FloatOp {
    Sqrt = 0x51,
    And = 0x54,
    Xor = 0x57,
    Add = 0x58,
    Mul = 0x59,
    Sub = 0x5c,
    Div = 0x5e,
}

const PACKED: u8 = 1;
const SCALAR: u8 = 3;

const fn vex(prefix: u8, table: u8, wide: bool, opcode: u8) -> Vex {
    Vex { prefix, table, wide, opcode }
}

/// The byte form of an opcode is one less than the others.
fn sized(opcode: u8, width: Width) -> u8 {
    opcode - u8::from(width == Byte)
}

impl Assembler {
    /// Copies any place to any other, and leaves the flags alone.
    pub fn mov(&mut self, to: impl Into<Place>, from: impl Into<Place>) {
        self.copy(to.into(), from.into());
    }

    /// Like [`Self::mov`], but may change the flags.
    pub fn set(&mut self, to: Place, from: Place) {
        match (to, from) {
            (Place::Word(register), Place::Constant(0)) => self.encode(Half, &[0x33], register.0, to, &[]),
            _ => self.copy(to, from),
        }
    }

    /// Sets each register to what its source held before any of them was set. May change the flags.
    pub fn set_all(&mut self, moves: impl Iterator<Item = (Place, Place)>) {
        let mut pending: SmallVec<[(Place, Place); 10]> = moves.filter(|(to, from)| to != from).collect();
        while let Some(&(blocked, _)) = pending.first() {
            if let Some(ready) = pending.iter().position(|&(to, _)| pending.iter().all(|&(_, from)| from != to)) {
                let (to, from) = pending.remove(ready);
                self.set(to, from);
            } else {
                // Only cycles are left. One that is broken here is finished before the next is.
                let spare = if matches!(blocked, Place::Float(_)) { FLOAT_SCRATCH.into() } else { SCRATCH.into() };
                self.copy(spare, blocked);
                pending.iter_mut().filter(|(_, from)| *from == blocked).for_each(|(_, from)| *from = spare);
            }
        }
    }

    fn copy(&mut self, to: Place, from: Place) {
        match (to, from) {
            _ if to == from => {}
            (Place::Word(to), Place::Constant(bits)) => self.load_constant(to, bits),
            (Place::Word(_), Place::Float(from)) => self.encode_vex(vex(PACKED, 1, true, 0x7e), from.0, 0, to, &[]),
            (Place::Word(to), _) if from.width() == Byte => self.encode(Half, &[0x0f, 0xb6], to.0, from, &[]),
            (Place::Word(to), _) => self.encode(from.width(), &[0x8b], to.0, from, &[]),
            (Place::Float(to), Place::Constant(0)) => self.float(FloatOp::Xor, to, to, to),
            (Place::Float(to), Place::Float(_)) => self.encode_vex(vex(0, 1, false, 0x28), to.0, 0, from, &[]),
            (Place::Float(to), Place::Word(_)) => self.encode_vex(vex(PACKED, 1, true, 0x6e), to.0, 0, from, &[]),
            (Place::Float(to), _) => self.encode_vex(vex(SCALAR, 1, false, 0x10), to.0, 0, from, &[]),
            (_, Place::Float(from)) => self.encode_vex(vex(SCALAR, 1, false, 0x11), from.0, 0, to, &[]),
            (_, Place::Word(from)) => self.encode(to.width(), &[sized(0x89, to.width())], from.0, to, &[]),
            (_, Place::Constant(bits)) if to.width() != Word || from.immediate().is_some() => {
                let immediate = &bits.to_le_bytes()[..(to.width() as usize).min(4)];
                self.encode(to.width(), &[sized(0xc7, to.width())], 0, to, immediate);
            }
            _ => {
                let register = self.in_register(from);
                self.copy(to, register.into());
            }
        }
    }

    fn load_constant(&mut self, to: Register, bits: i64) {
        let opcode = 0xb8 | to.0 & 7;
        if let Ok(bits) = u32::try_from(bits) {
            self.bytes(&[0x41, opcode][usize::from(to.0 < 8)..]);
            self.bytes(&bits.to_le_bytes());
        } else if let Ok(bits) = i32::try_from(bits) {
            self.encode(Word, &[0xc7], 0, to.into(), &bits.to_le_bytes());
        } else if let Some(offset) = context_offset(self.context, bits) {
            self.lea(to, Address::new(CONTEXT, offset));
        } else {
            self.bytes(&[0x48 | to.0 >> 3, opcode]);
            self.bytes(&bits.to_le_bytes());
        }
    }

    /// The register that `place` is, or else the scratch register with a copy of it.
    pub fn in_register(&mut self, place: Place) -> Register {
        if let Place::Word(register) = place {
            return register;
        }
        self.copy(SCRATCH.into(), place);
        SCRATCH
    }

    /// Copies the low 32 bits and clears the others.
    pub fn zero_extend(&mut self, to: Register, from: Place) {
        self.encode(Half, &[0x8b], to.0, from, &[]);
    }

    /// Leaves the flags alone.
    pub fn lea(&mut self, to: Register, address: Address) {
        match address {
            Address { base, index: None, offset: 0, .. } => self.mov(to, base),
            _ => self.encode(Word, &[0x8d], to.0, address.into(), &[]),
        }
    }

    pub fn move_if(&mut self, flags: Flags, to: Register, from: Place) {
        let from = if from.immediate().is_some() { self.in_register(from).into() } else { from };
        self.encode(Word, &[0x0f, 0x40 + flags as u8], to.0, from, &[]);
    }

    pub fn alu(&mut self, op: Alu, target: impl Into<Place>, source: impl Into<Place>) {
        let (target, source) = (target.into(), source.into());
        let (op, width) = (op as u8, target.width());
        match (target, source.immediate()) {
            (_, Some(bits)) if width == Byte => self.encode(Byte, &[0x80], op, target, &[bits as u8]),
            (_, Some(bits @ -128..=127)) => self.encode(width, &[0x83], op, target, &[bits as u8]),
            (_, Some(bits)) => self.encode(width, &[0x81], op, target, &bits.to_le_bytes()),
            (Place::Word(target), None) => self.encode(Word, &[op << 3 | 3], target.0, source, &[]),
            _ => {
                let source = self.in_register(source);
                self.encode(width, &[sized(op << 3 | 1, width)], source.0, target, &[]);
            }
        }
    }

    /// Sets the zero flag from `value & mask`. The sign flag is right only if `mask` is not a constant.
    pub fn test(&mut self, value: impl Into<Place>, mask: impl Into<Place>) {
        let (value, mask) = (value.into(), mask.into());
        match (value, mask.immediate()) {
            (_, Some(bits @ 0..=255)) => self.encode(Byte, &[0xf6], 0, value, &[bits as u8]),
            (_, Some(bits)) => self.encode(if bits < 0 { Word } else { Half }, &[0xf7], 0, value, &bits.to_le_bytes()),
            (Place::Word(value), None) => self.encode(Word, &[0x85], value.0, mask, &[]),
            _ => {
                let mask = self.in_register(mask);
                self.encode(Word, &[0x85], mask.0, value, &[]);
            }
        }
    }

    /// `to = left * right`, where `to` is not `right` unless it is also `left`.
    pub fn multiply(&mut self, to: Register, left: Place, right: Place) {
        match right.immediate() {
            Some(bits @ -128..=127) => self.encode(Word, &[0x6b], to.0, left, &[bits as u8]),
            Some(bits) => self.encode(Word, &[0x69], to.0, left, &bits.to_le_bytes()),
            None => {
                self.mov(to, left);
                self.encode(Word, &[0x0f, 0xaf], to.0, right, &[]);
            }
        }
    }

    /// The upper half of the unsigned product of `rdx` and `factor`.
    pub fn multiply_high(&mut self, to: Register, factor: Place) {
        self.encode_vex(vex(SCALAR, 2, true, 0xf6), to.0, to.0, factor, &[]);
    }

    /// Divides `edx:eax` without regard to sign.
    pub fn divide_half(&mut self, divisor: Register) {
        self.encode(Half, &[0xf7], 6, divisor.into(), &[]);
    }

    /// Divides the signed `rax`, giving the truncated quotient there and the remainder in `rdx`.
    pub fn divide(&mut self, divisor: Register) {
        self.bytes(&[0x48, 0x99]);
        self.encode(Word, &[0xf7], 7, divisor.into(), &[]);
    }

    pub fn negate(&mut self, target: Register) {
        self.encode(Word, &[0xf7], 3, target.into(), &[]);
    }

    pub fn shift(&mut self, shift: Shift, target: Register, count: u32) {
        match count {
            0 => {}
            1 => self.encode(Word, &[0xd1], shift as u8, target.into(), &[]),
            _ => self.encode(Word, &[0xc1], shift as u8, target.into(), &[count as u8]),
        }
    }

    /// Shifts left, or else right with the sign.
    pub fn shift_by(&mut self, left: bool, to: Register, from: Place, count: Register) {
        self.encode_vex(vex(if left { 1 } else { 2 }, 2, true, 0xf7), to.0, count.0, from, &[]);
    }

    pub fn rotate_right(&mut self, to: Register, from: Register, count: u32) {
        self.encode_vex(vex(SCALAR, 3, true, 0xf0), to.0, 0, from.into(), &[count as u8]);
    }

    pub fn float(&mut self, op: FloatOp, to: Xmm, left: Xmm, right: impl Into<Place>) {
        let prefix = if matches!(op, FloatOp::And | FloatOp::Xor) { PACKED } else { SCALAR };
        self.encode_vex(vex(prefix, 1, false, op as u8), to.0, left.0, right.into(), &[]);
    }

    /// Rounds down, or else up.
    pub fn round(&mut self, down: bool, to: Xmm, from: Xmm) {
        self.encode_vex(vex(PACKED, 3, false, 0x0b), to.0, from.0, from.into(), &[if down { 9 } else { 10 }]);
    }

    /// Sets the flags as an unsigned comparison would. NaN counts as below, equal and unordered.
    pub fn compare_floats(&mut self, left: Xmm, right: impl Into<Place>) {
        self.encode_vex(vex(PACKED, 1, false, 0x2e), left.0, 0, right.into(), &[]);
    }

    /// Gives all ones if the floats are equal, and else zero.
    pub fn floats_equal(&mut self, to: Xmm, left: Xmm, right: Place) {
        self.encode_vex(vex(SCALAR, 1, false, 0xc2), to.0, left.0, right, &[0]);
    }

    /// Clears `to` first, so that the conversion does not wait for its old value.
    pub fn integer_to_float(&mut self, to: Xmm, from: Place) {
        self.mov(to, 0);
        self.encode_vex(vex(SCALAR, 1, true, 0x2a), to.0, to.0, from, &[]);
    }

    pub fn float_to_integer(&mut self, to: Register, from: Place) {
        self.encode_vex(vex(SCALAR, 1, true, 0x2c), to.0, 0, from, &[]);
    }

    pub fn call_indirect(&mut self, target: impl Into<Place>) {
        self.encode(Half, &[0xff], 2, target.into(), &[]);
    }

    pub fn jump_indirect(&mut self, target: Register) {
        self.encode(Half, &[0xff], 4, target.into(), &[]);
    }

    pub fn push(&mut self, from: impl Into<Place>) {
        match from.into() {
            Place::Word(from) => self.bytes(&[0x41, 0x50 | from.0 & 7][usize::from(from.0 < 8)..]),
            from => self.encode(Half, &[0xff], 6, from, &[]),
        }
    }

    pub fn pop(&mut self, to: impl Into<Place>) {
        match to.into() {
            Place::Word(to) => self.bytes(&[0x41, 0x58 | to.0 & 7][usize::from(to.0 < 8)..]),
            to => self.encode(Half, &[0x8f], 0, to, &[]),
        }
    }

    pub fn ret(&mut self) {
        self.bytes(&[0xc3]);
    }
}
