//! Blocks, instructions and states.
//!
//! Block 0 is the entry. The graph is reducible, and a block's dominator has a lower number than it. A branch goes
//! to two blocks that have no parameters and no other predecessor, so there are no critical edges. Blocks that
//! nothing reaches, and instructions that no block lists, are ignored.

use crate::{Check, Op, Type};
use smallvec::SmallVec;

/// An instruction, and the value that it gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct ValueId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct BlockId(pub u32);

/// A place where compiled code can be inspected or left. What it means is known only to the graph's builder.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct StateId(pub u32);

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub operands: SmallVec<[ValueId; 4]>,
    /// An instruction with a state always runs, even when its result is unused.
    pub state: Option<StateId>,
}

#[derive(Clone, Debug, Default)]
pub enum Terminator {
    /// The block is still being built.
    #[default]
    Open,
    Jump(BlockId, Vec<ValueId>),
    /// To the first block if the check holds.
    Branch(Check, BlockId, BlockId),
    Return(ValueId),
    Exit(StateId),
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub parameters: Vec<ValueId>,
    pub instructions: Vec<ValueId>,
    pub terminator: Terminator,
    /// Expected runs for each run of the entry block.
    pub frequency: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub instructions: Vec<Instruction>,
    pub blocks: Vec<Block>,
    /// For each state, the values that must be findable there. Passes may replace one, but keep their order.
    pub states: Vec<Vec<ValueId>>,
}

impl Graph {
    /// Makes an instruction without placing it in a block.
    pub fn define(&mut self, op: Op, operands: &[ValueId], state: Option<StateId>) -> ValueId {
        self.instructions.push(Instruction { op, operands: operands.into(), state });
        ValueId(self.instructions.len() as u32 - 1)
    }

    pub fn add_block(&mut self, frequency: f32) -> BlockId {
        self.blocks.push(Block { frequency, ..Block::default() });
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub fn add_parameter(&mut self, block: BlockId, kind: Type) -> ValueId {
        let value = self.define(Op::Parameter { kind }, &[], None);
        self[block].parameters.push(value);
        value
    }

    pub fn add_state(&mut self, values: Vec<ValueId>) -> StateId {
        self.states.push(values);
        StateId(self.states.len() as u32 - 1)
    }

    /// The bits of `value`, if it is a constant.
    pub fn constant(&self, value: ValueId) -> Option<i64> {
        match self[value].op {
            Op::Constant { bits, .. } => Some(bits),
            _ => None,
        }
    }
}

macro_rules! index_by {
    ($id:ty, $field:ident, $item:ty) => {
        impl std::ops::Index<$id> for Graph {
            type Output = $item;
            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }
        impl std::ops::IndexMut<$id> for Graph {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0 as usize]
            }
        }
    };
}
index_by!(ValueId, instructions, Instruction);
index_by!(BlockId, blocks, Block);
index_by!(StateId, states, Vec<ValueId>);
