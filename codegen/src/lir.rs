//! The low-level form of a function: selected instructions over virtual registers, as the allocator reads them.

use crate::schedule::Rarity;
use crate::x64::{Address, Alu, FloatOp, Register, Xmm};
use regalloc2::{Block, Inst, InstRange, Operand, PReg, PRegSet, RegClass, VReg};
use smallvec::SmallVec;
use std::ops::Range;
use truby_ir::{Condition, OnUnwind, StateId, ValueId};

/// What an instruction does. Its result, if it has one, is its first argument.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    /// Only defines or uses values, for the allocator's sake.
    Nothing,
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
    /// Gives its result in `rax` or `rdx`.
    Divide {
        floored: bool,
        remainder: bool,
    },
    /// By a positive constant that is not a power of two. Gives its result in `rdx`.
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
    CallLeaf {
        address: usize,
    },
    /// The arguments after the first `direct` go to the bottom of the frame.
    CallRuntime {
        address: usize,
        direct: u8,
        on_unwind: OnUnwind,
    },
    CallCode {
        cell: usize,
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
    /// A constant that the instruction puts in a register itself.
    Preset(PReg, i64),
    /// `None` stands for the context register.
    Memory(Address<Option<u16>>),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Clobbers {
    None,
    /// `rax` and `rdx`.
    Division,
    Volatile,
    All,
}

pub struct Instruction {
    pub kind: Kind,
    pub arguments: Range<u32>,
    pub operands: Range<u32>,
    pub clobbers: Clobbers,
    pub state: Option<StateId>,
    /// A value of the state that the result overwrites, and that the way to the exit must get back.
    pub overwritten: Option<ValueId>,
}

pub struct BasicBlock {
    pub instructions: Range<usize>,
    pub parameters: Vec<VReg>,
    pub jump_arguments: Vec<VReg>,
    pub predecessors: SmallVec<[Block; 2]>,
    pub successors: SmallVec<[Block; 2]>,
    pub rarity: Rarity,
    pub is_loop_header: bool,
}

#[derive(Default)]
pub struct Function {
    pub blocks: Vec<BasicBlock>,
    pub instructions: Vec<Instruction>,
    pub arguments: Vec<Argument>,
    pub operands: Vec<Operand>,
    pub register_count: usize,
    /// By value of the graph.
    pub registers: Vec<Option<VReg>>,
    /// The registers that states mention, in order. The allocator reports where each is, labelled with its number.
    pub tracked: Vec<(VReg, Inst, Inst, u32)>,
    /// How many words at the bottom of the frame are for arguments. `None` if the function calls nothing.
    pub outgoing_words: Option<u32>,
}

impl Function {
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
            Clobbers::Division => [RAX, RDX].map(PReg::from).into_iter().collect(),
            Clobbers::Volatile => volatile().collect(),
            Clobbers::All => volatile().chain(PRESERVED.map(PReg::from)).collect(),
        };
        if let regalloc2::OperandConstraint::FixedReg(result) = self.inst_operands(inst)[0].constraint() {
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
