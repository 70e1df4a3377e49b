//! The low-level form of a function: selected instructions over virtual registers, as the allocator reads them.

use crate::schedule::Rarity;
use crate::x64::{Address, Alu, FloatOp, Register, Xmm};
use regalloc2::{
    Block, Inst, InstRange, Operand, OperandConstraint, OperandKind, OperandPos, PReg, PRegSet, RegClass, VReg,
};
use smallvec::SmallVec;
use std::ops::Range;
use truby_ir::{Condition, OnUnwind, StateId};

/// What an instruction does. Its result, if it has one, is its first argument.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    /// Defines the function's parameters. A constant stands for one that is unused.
    Receive,
    /// Copies the second argument to the first, either of which may be in memory.
    Move,
    LoadAddress,
    ZeroExtend,
    /// An addition whose result may be in any register.
    Add,
    /// Works in place, and exits on overflow if it has a state.
    Alu(Alu),
    Negate,
    Multiply,
    Shift {
        left: bool,
    },
    Divide {
        floored: bool,
        remainder: bool,
    },
    /// By a positive constant that is not a power of two.
    DivideByConstant {
        floored: bool,
        remainder: bool,
        divisor: i64,
    },
    Float(FloatOp),
    Round {
        down: bool,
    },
    IntegerToFloat,
    FloatToInteger,
    BoxInteger,
    BoxFloat,
    UnboxFloat,
    Select(Condition),
    Barrier,
    Allocate {
        size: u32,
        run: i32,
        interior: u8,
    },
    Guard(Condition),
    Poll,
    /// Bit `n` of `floats` says that argument `n` is a float.
    CallLeaf {
        address: usize,
        floats: u8,
    },
    /// The arguments after the first `direct` go to the bottom of the frame.
    CallRuntime {
        address: usize,
        direct: u8,
        on_unwind: OnUnwind,
    },
    CallCode {
        cell: usize,
        indirect: bool,
        on_unwind: OnUnwind,
    },
    Jump,
    Branch(Condition),
    Return,
    Exit,
}

/// An instruction's argument. Numbers are positions among its operands.
#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Operand(u16),
    Constant(i64),
    /// `None` stands for the context register.
    Memory(Address<Option<u16>>),
    /// The word of the frame where the value with this number is saved.
    Home(u32),
}

/// Where a value of a state is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Whereabouts {
    Register(VReg),
    /// The instruction's result takes its register, and the way to the exit gets it back.
    Overwritten(VReg),
    Home(u32),
    Constant(i64),
}

/// Whether the operand is there only because a state needs its value.
pub fn is_keep_alive(operand: Operand) -> bool {
    operand.constraint() == OperandConstraint::Any
        && operand.kind() == OperandKind::Use
        && operand.pos() == OperandPos::Late
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Clobbers {
    None,
    Rdx,
    RaxAndRdx,
    Volatile,
    All,
}

#[derive(Clone)]
pub struct Instruction {
    pub kind: Kind,
    pub arguments: Range<u32>,
    pub operands: Range<u32>,
    pub clobbers: Clobbers,
    pub state: Option<StateId>,
    pub whereabouts: Range<u32>,
}

impl Instruction {
    pub fn is_call(&self) -> bool {
        matches!(self.clobbers, Clobbers::Volatile | Clobbers::All)
    }
}

#[derive(Clone)]
pub struct BasicBlock {
    pub instructions: Range<usize>,
    pub parameters: Vec<VReg>,
    pub jump_arguments: Vec<VReg>,
    pub predecessors: SmallVec<[Block; 2]>,
    pub successors: SmallVec<[Block; 2]>,
    pub frequency: f32,
    pub rarity: Rarity,
    pub is_loop_header: bool,
}

#[derive(Default)]
pub struct Function {
    pub blocks: Vec<BasicBlock>,
    pub instructions: Vec<Instruction>,
    pub arguments: Vec<Argument>,
    pub operands: Vec<Operand>,
    pub whereabouts: Vec<Whereabouts>,
    pub register_count: usize,
    /// The word of each [`Argument::Home`], counted from the end of the outgoing words.
    pub homes: Vec<u32>,
    pub home_words: u32,
    /// The registers that states mention, in order. The allocator reports where each is, labelled with its number.
    pub tracked: Vec<(VReg, Inst, Inst, u32)>,
    /// How many words at the bottom of the frame are for arguments. `None` if the function calls nothing.
    pub outgoing_words: Option<u32>,
}

impl Function {
    pub fn fresh_register(&mut self, class: RegClass) -> VReg {
        self.register_count += 1;
        VReg::new(self.register_count - 1, class)
    }

    /// Starts an instruction that owns the arguments, operands and whereabouts that are pushed until [`Self::end`].
    pub fn begin(&self, kind: Kind) -> Instruction {
        let empty_at = |length: usize| length as u32..length as u32;
        Instruction {
            kind,
            arguments: empty_at(self.arguments.len()),
            operands: empty_at(self.operands.len()),
            clobbers: Clobbers::None,
            state: None,
            whereabouts: empty_at(self.whereabouts.len()),
        }
    }

    pub fn end(&self, mut instruction: Instruction) -> Instruction {
        instruction.arguments.end = self.arguments.len() as u32;
        instruction.operands.end = self.operands.len() as u32;
        instruction.whereabouts.end = self.whereabouts.len() as u32;
        instruction
    }

    /// Fills `tracked`, once the instructions are final.
    pub fn track_states(&mut self) {
        let mut mentioned = vec![None; self.register_count];
        for &whereabouts in &self.whereabouts {
            if let Whereabouts::Register(register) = whereabouts {
                mentioned[register.vreg()] = Some(register);
            }
        }
        let end = Inst::new(self.instructions.len());
        self.tracked = mentioned.into_iter().flatten().map(|r| (r, Inst::new(0), end, r.vreg() as u32)).collect();
    }

    /// One for each value of the state of `inst`.
    pub fn whereabouts_at(&self, inst: Inst) -> &[Whereabouts] {
        let range = &self.instructions[inst.index()].whereabouts;
        &self.whereabouts[range.start as usize..range.end as usize]
    }

    pub fn arguments_of(&self, inst: Inst) -> &[Argument] {
        let range = &self.instructions[inst.index()].arguments;
        &self.arguments[range.start as usize..range.end as usize]
    }
}

impl From<Register> for PReg {
    fn from(register: Register) -> PReg {
        PReg::new(register.0.into(), RegClass::Int)
    }
}

impl From<Xmm> for PReg {
    fn from(register: Xmm) -> PReg {
        PReg::new(register.0.into(), RegClass::Float)
    }
}

impl regalloc2::Function for Function {
    fn num_insts(&self) -> usize {
        self.instructions.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        let range = &self.blocks[block.index()].instructions;
        InstRange::new(Inst::new(range.start), Inst::new(range.end))
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.blocks[block.index()].parameters
    }

    fn is_ret(&self, inst: Inst) -> bool {
        matches!(self.instructions[inst.index()].kind, Kind::Return | Kind::Exit)
    }

    fn is_branch(&self, inst: Inst) -> bool {
        matches!(self.instructions[inst.index()].kind, Kind::Jump | Kind::Branch(_))
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].jump_arguments
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        let range = &self.instructions[inst.index()].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        use crate::x64::convention::{PRESERVED, RAX, RDX, VOLATILE, floats};
        let volatile = || VOLATILE.map(PReg::from).into_iter().chain(floats().map(PReg::from));
        let mut clobbers: PRegSet = match self.instructions[inst.index()].clobbers {
            Clobbers::None => return PRegSet::empty(),
            Clobbers::Rdx => PRegSet::empty().with(RDX.into()),
            Clobbers::RaxAndRdx => [RAX, RDX].map(PReg::from).into_iter().collect(),
            Clobbers::Volatile => volatile().collect(),
            Clobbers::All => volatile().chain(PRESERVED.map(PReg::from)).collect(),
        };
        if let OperandConstraint::FixedReg(result) = self.inst_operands(inst)[0].constraint() {
            clobbers.remove(result);
        }
        clobbers
    }

    fn num_vregs(&self) -> usize {
        self.register_count
    }

    fn debug_value_labels(&self) -> &[(VReg, Inst, Inst, u32)] {
        &self.tracked
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].rarity == Rarity::Rare
    }
}
