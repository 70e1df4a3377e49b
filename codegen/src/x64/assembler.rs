//! The code buffer: labels, jumps, constants and the encoding of operands.
//!
//! dynasm's macro gives an operand that is chosen at run time its longest encoding, so operands are encoded here.

use super::convention::{RBP, RSP, SCRATCH};
use super::{Address, Flags, Place};
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use rustc_hash::FxHashMap;
use std::ops::Range;
use truby_ir::Width;

pub use dynasmrt::DynamicLabel as Label;

/// The 32 bits before `end` hold the distance from there to the absolute address `target`.
pub struct Relocation {
    pub end: u32,
    pub target: usize,
}

/// What an assembler produced.
pub struct Assembly {
    pub code: Vec<u8>,
    pub constants_offset: u32,
    pub relocations: Vec<Relocation>,
}

/// A displacement at `field`, in an instruction that ends at `end`, which must reach the constant at `index`.
struct ConstantUse {
    field: usize,
    end: usize,
    index: usize,
}

/// A short forward jump that has no target yet.
#[must_use]
pub struct Skip(usize);

/// The parts of a VEX instruction that name the operation.
#[derive(Clone, Copy)]
pub(super) struct Vex {
    /// The implied prefix: none, 0x66, 0xf3 or 0xf2, counted from 0.
    pub prefix: u8,
    /// The opcode table: 0x0f, 0x0f38 or 0x0f3a, counted from 1.
    pub table: u8,
    pub wide: bool,
    pub opcode: u8,
}

pub struct Assembler {
    buffer: VecAssembler<X64Relocation>,
    pub(super) context: usize,
    /// The addresses that the code may end up at.
    region: Range<usize>,
    constants: FxHashMap<i64, usize>,
    constant_uses: Vec<ConstantUse>,
    relocations: Vec<Relocation>,
}

impl Assembler {
    pub fn new(context: usize, region: Range<usize>) -> Assembler {
        Assembler {
            buffer: VecAssembler::new(0),
            context,
            region,
            constants: FxHashMap::default(),
            constant_uses: Vec::new(),
            relocations: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Result<Assembly, String> {
        // Keeps the return address of a final call inside the code.
        dynasm!(self.buffer; .arch x64; int3);
        let constants_offset = self.offset();
        let mut code = self.buffer.finalize().map_err(|error| error.to_string())?;
        if !self.constants.is_empty() {
            let start = code.len().next_multiple_of(8);
            // A float mask is read with the word after it.
            code.resize(start + 8 * (self.constants.len() + 1), 0);
            for (bits, index) in self.constants {
                code[start + 8 * index..][..8].copy_from_slice(&bits.to_le_bytes());
            }
            for ConstantUse { field, end, index } in self.constant_uses {
                code[field..][..4].copy_from_slice(&((start + 8 * index - end) as u32).to_le_bytes());
            }
        }
        Ok(Assembly { code, constants_offset, relocations: self.relocations })
    }

    pub fn offset(&self) -> u32 {
        self.buffer.offset().0 as u32
    }

    pub fn label(&mut self) -> Label {
        self.buffer.new_dynamic_label()
    }

    pub fn bind(&mut self, label: Label) {
        self.buffer.dynamic_label(label);
    }

    /// A label for the next instruction.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    /// Pads with as few no-operations as possible.
    pub fn align(&mut self, alignment: u32) {
        let mut gap = (self.offset().next_multiple_of(alignment) - self.offset()) as usize;
        while gap > 0 {
            let nop: &[u8] = match gap {
                1 => &[0x90],
                2 => &[0x66, 0x90],
                3 => &[0x0f, 0x1f, 0x00],
                4 => &[0x0f, 0x1f, 0x40, 0],
                5 => &[0x0f, 0x1f, 0x44, 0, 0],
                6 => &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
                7 => &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
                _ => &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
            };
            self.bytes(nop);
            gap -= nop.len();
        }
    }

    pub fn jump(&mut self, target: Label) {
        if !self.short_jump_back(0xeb, target) {
            dynasm!(self.buffer; .arch x64; jmp =>target);
        }
    }

    pub fn jump_if(&mut self, flags: Flags, target: Label) {
        if self.short_jump_back(0x70 + flags as u8, target) {
            return;
        }
        macro_rules! long_jumps {
            ($($flags:ident $mnemonic:ident),*) => {
                match flags {
                    $(Flags::$flags => dynasm!(self.buffer; .arch x64; $mnemonic =>target),)*
                }
            };
        }
        long_jumps!(
            Overflow jo, NoOverflow jno, Below jb, AboveOrEqual jae, Equal je, NotEqual jne, BelowOrEqual jbe, Above ja,
            Sign js, NoSign jns, Unordered jp, Ordered jnp, Less jl, GreaterOrEqual jge, LessOrEqual jle, Greater jg
        );
    }

    fn short_jump_back(&mut self, opcode: u8, target: Label) -> bool {
        let Ok(position) = self.buffer.labels().resolve_dynamic(target) else { return false };
        let Ok(distance) = i8::try_from(position.0 as i64 - i64::from(self.offset() + 2)) else { return false };
        self.bytes(&[opcode, distance as u8]);
        true
    }

    /// Jumps over the few instructions that come before [`Self::land`].
    pub fn skip_if(&mut self, flags: Flags) -> Skip {
        self.bytes(&[0x70 + flags as u8, 0]);
        Skip(self.offset() as usize)
    }

    pub fn land(&mut self, Skip(end): Skip) {
        let distance = i8::try_from(self.offset() as usize - end).expect("a skip spans only a few instructions");
        let mut patch = self.buffer.alter();
        patch.goto(dynasmrt::AssemblyOffset(end - 1));
        patch.push_i8(distance);
    }

    /// Calls an absolute address. The scratch register is overwritten only if that is far from the region.
    pub fn call(&mut self, target: usize) {
        let reaches = |from: usize| i32::try_from(target.wrapping_sub(from) as isize).is_ok();
        if reaches(self.region.start) && reaches(self.region.end) {
            self.bytes(&[0xe8, 0, 0, 0, 0]);
            self.relocations.push(Relocation { end: self.offset(), target });
        } else {
            self.mov(SCRATCH, target as i64);
            self.call_indirect(SCRATCH);
        }
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.buffer.extend(bytes);
    }

    /// Encodes a legacy instruction. `field` is a register's number or an extension of the opcode.
    pub(super) fn encode(&mut self, width: Width, opcode: &[u8], field: u8, operand: Place, immediate: &[u8]) {
        let rex = u8::from(width == Width::Word) << 3 | extension_bits(field, operand);
        // Without a prefix, the byte registers 4 to 7 are ah, ch, dh and bh.
        let names_low_byte = width == Width::Byte && (field >= 4 || matches!(operand, Place::Word(r) if r.0 >= 4));
        if rex != 0 || names_low_byte {
            self.buffer.push(0x40 | rex);
        }
        self.bytes(opcode);
        self.operands(field, operand, immediate);
    }

    /// Encodes a VEX instruction. `source` is the number of its extra register, or 0 if it has none.
    pub(super) fn encode_vex(&mut self, vex: Vex, field: u8, source: u8, operand: Place, immediate: &[u8]) {
        let extensions = extension_bits(field, operand);
        let tail = (!source & 15) << 3 | vex.prefix;
        if extensions & 3 == 0 && vex.table == 1 && !vex.wide {
            self.bytes(&[0xc5, (!extensions & 4) << 5 | tail, vex.opcode]);
        } else {
            self.bytes(&[0xc4, !extensions << 5 | vex.table, u8::from(vex.wide) << 7 | tail, vex.opcode]);
        }
        self.operands(field, operand, immediate);
    }

    fn operands(&mut self, field: u8, operand: Place, immediate: &[u8]) {
        let field = (field & 7) << 3;
        match operand {
            Place::Word(register) => self.buffer.push(0xc0 | field | register.0 & 7),
            Place::Float(register) => self.buffer.push(0xc0 | field | register.0 & 7),
            Place::Memory(address) => self.address(field, address),
            Place::Constant(bits) => {
                let next = self.constants.len();
                let index = *self.constants.entry(bits).or_insert(next);
                self.bytes(&[field | 5, 0, 0, 0, 0]);
                let end = self.offset() as usize;
                self.constant_uses.push(ConstantUse { field: end - 4, end: end + immediate.len(), index });
            }
        }
        self.bytes(immediate);
    }

    fn address(&mut self, field: u8, Address { base, index, shift, offset, .. }: Address) {
        let base = base.0 & 7;
        let (mode, length) = match offset {
            0 if base != RBP.0 => (0x00, 0),
            -128..=127 => (0x40, 1),
            _ => (0x80, 4),
        };
        if index.is_some() || base == RSP.0 {
            self.bytes(&[mode | field | 4, shift << 6 | (index.unwrap_or(RSP).0 & 7) << 3 | base]);
        } else {
            self.buffer.push(mode | field | base);
        }
        self.bytes(&offset.to_le_bytes()[..length]);
    }
}

/// The fourth bits of the register numbers, as a REX prefix orders them.
fn extension_bits(field: u8, operand: Place) -> u8 {
    let (index, base) = match operand {
        Place::Word(register) => (0, register.0),
        Place::Float(register) => (0, register.0),
        Place::Memory(address) => (address.index.map_or(0, |index| index.0), address.base.0),
        Place::Constant(_) => (0, 0),
    };
    field >> 3 << 2 | index >> 3 << 1 | base >> 3
}
