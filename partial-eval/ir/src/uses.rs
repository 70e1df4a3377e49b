//! What blocks and terminators refer to.

use crate::{Block, BlockId, Effect, Graph, Instruction, Op, StateId, Terminator, Type, ValueId};
use smallvec::{SmallVec, smallvec};

impl ValueId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BlockId {
    pub const ENTRY: BlockId = BlockId(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl StateId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Terminator {
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match *self {
            Terminator::Jump(target, _) => smallvec![target],
            Terminator::Branch(_, yes, no) => smallvec![yes, no],
            _ => smallvec![],
        }
    }

    /// The values used, apart from those of an exit's state.
    pub fn operands(&self) -> &[ValueId] {
        match self {
            Terminator::Jump(_, arguments) => arguments,
            Terminator::Branch(check, ..) => &check.operands,
            Terminator::Return(value) => std::slice::from_ref(value),
            Terminator::Open | Terminator::Exit(_) => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [ValueId] {
        match self {
            Terminator::Jump(_, arguments) => arguments,
            Terminator::Branch(check, ..) => &mut check.operands,
            Terminator::Return(value) => std::slice::from_mut(value),
            Terminator::Open | Terminator::Exit(_) => &mut [],
        }
    }

    pub fn state(&self) -> Option<StateId> {
        match *self {
            Terminator::Exit(state) => Some(state),
            _ => None,
        }
    }
}

impl Instruction {
    /// Whether the instruction must stay when its result is unused.
    pub fn must_run(&self) -> bool {
        self.state.is_some() || self.op.signature().effect == Effect::Writes
    }

    /// Whether the value belongs to no block and may be used anywhere.
    pub fn is_unplaced(&self) -> bool {
        matches!(self.op, Op::Constant { .. } | Op::Context)
    }
}

impl Graph {
    /// The type of `value`, if its instruction has a result.
    pub fn result_type(&self, value: ValueId) -> Option<Type> {
        self[value].op.signature().result
    }

    /// The states of a block's instructions and terminator, in order and with repeats.
    pub fn states_in<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = StateId> + 'a {
        block.instructions.iter().filter_map(|&value| self[value].state).chain(block.terminator.state())
    }
}
