//! The processor: its registers, how compiled code uses them, and the encoding of instructions.

mod assembler;
pub mod convention;
mod instructions;

pub use assembler::{Assembler, Assembly, Label, Relocation};
pub use instructions::{Alu, Flags, FloatOp, Shift};
use truby_ir::Width;

/// A general register, by hardware number.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Register(pub u8);

/// A float register, by hardware number.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Xmm(pub u8);

/// `width` bytes at `base + (index << shift) + offset`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Address<R = Register> {
    pub base: R,
    pub index: Option<R>,
    pub shift: u8,
    pub offset: i32,
    pub width: Width,
}

impl<R> Address<R> {
    pub fn new(base: R, offset: i32) -> Self {
        Address { base, index: None, shift: 0, offset, width: Width::Word }
    }

    pub fn indexed(self, index: R, shift: u8) -> Self {
        Address { index: Some(index), shift, ..self }
    }

    pub fn with_width(self, width: Width) -> Self {
        Address { width, ..self }
    }

    pub fn map<S>(self, mut convert: impl FnMut(R) -> S) -> Address<S> {
        let Address { base, index, shift, offset, width } = self;
        Address { base: convert(base), index: index.map(convert), shift, offset, width }
    }
}

/// An instruction's operand. A constant that cannot be an immediate is read from memory after the code.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    Word(Register),
    Float(Xmm),
    Memory(Address),
    Constant(i64),
}

impl Place {
    /// The constant, if it fits the 32 bits that most instructions offer.
    pub fn immediate(self) -> Option<i32> {
        match self {
            Place::Constant(bits) => bits.try_into().ok(),
            _ => None,
        }
    }

    pub fn word(self) -> Register {
        let Place::Word(register) = self else { unreachable!("{self:?} was constrained to a general register") };
        register
    }

    pub fn float(self) -> Xmm {
        let Place::Float(register) = self else { unreachable!("{self:?} was constrained to a float register") };
        register
    }

    fn width(self) -> Width {
        match self {
            Place::Memory(address) => address.width,
            _ => Width::Word,
        }
    }
}

impl From<Register> for Place {
    fn from(register: Register) -> Place {
        Place::Word(register)
    }
}

impl From<Xmm> for Place {
    fn from(register: Xmm) -> Place {
        Place::Float(register)
    }
}

impl From<Address> for Place {
    fn from(address: Address) -> Place {
        Place::Memory(address)
    }
}

impl From<i64> for Place {
    fn from(bits: i64) -> Place {
        Place::Constant(bits)
    }
}
