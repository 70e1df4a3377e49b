//! Lays out the blocks and emits the jumps between them.

use super::Emitter;
use crate::allocation::Assignment;
use crate::lir::{Function, Kind};
use crate::schedule::Rarity;
use crate::x64::convention::{RAX, RSP};
use crate::x64::{Alu, Assembler, Label};
use regalloc2::{Block, Function as _, Inst};
use truby_ir::Condition;

const LOOP_ALIGNMENT: u32 = 16;
/// A block of up to this many instructions and moves is copied instead of jumped to. This rotates loops.
const COPY_LIMIT: usize = 4;

/// Where a jump to a block really goes, since blocks that only jump on are left out.
#[derive(Clone, Copy)]
pub struct Target {
    block: Block,
    label: Label,
}

impl Target {
    pub fn for_blocks(function: &Function, assignment: &Assignment, asm: &mut Assembler) -> Vec<Target> {
        let mut targets: Vec<Target> =
            (0..function.blocks.len()).map(|index| Target { block: Block::new(index), label: asm.label() }).collect();
        for (index, block) in function.blocks.iter().enumerate().skip(1).rev() {
            if let [next] = block.successors[..]
                && !block.is_loop_header
                && size(function, assignment, Block::new(index)) == 1
            {
                targets[index] = targets[next.index()];
            }
        }
        targets
    }
}

/// How many instructions and moves a block has.
fn size(function: &Function, assignment: &Assignment, block: Block) -> usize {
    function.block_insns(block).iter().map(|inst| 1 + assignment.moves_before(inst).len()).sum()
}

impl Emitter<'_> {
    pub(super) fn blocks(&mut self) {
        let blocks = &self.function.blocks;
        let is_kept = |block: &Block| self.targets[block.index()].block == *block;
        let mut layout: Vec<Block> = (0..blocks.len()).map(Block::new).filter(is_kept).collect();
        layout.sort_by_key(|block| blocks[block.index()].rarity);

        self.adjust_stack(Alu::Sub);
        for (position, &block) in layout.iter().enumerate() {
            if blocks[block.index()].is_loop_header && blocks[block.index()].rarity == Rarity::Common {
                self.asm.align(LOOP_ALIGNMENT);
            }
            self.asm.bind(self.targets[block.index()].label);
            self.block(block, layout.get(position + 1).copied());
        }
    }

    /// `next` is the block that follows in the code.
    fn block(&mut self, block: Block, next: Option<Block>) {
        let instructions = self.function.block_insns(block);
        let last = instructions.last();
        let successors = self.function.block_succs(block);
        let target = |emitter: &Self, index: usize| emitter.targets[successors[index].index()];
        for inst in instructions.iter() {
            for (to, from) in self.assignment.moves_before(inst) {
                self.asm.mov(to, from);
            }
            match self.function.instructions[inst.index()].kind {
                Kind::Poll
                    if inst.next() == last
                        && successors.len() == 1
                        && self.assignment.moves_before(last).len() == 0
                        && Some(target(self, 0).block) != next =>
                {
                    return self.poll_and_jump(inst, target(self, 0).label);
                }
                Kind::Jump => self.jump(block, target(self, 0), next),
                Kind::Branch(condition) => self.branch(inst, condition, target(self, 0), target(self, 1), next),
                Kind::Return => {
                    self.asm.set(RAX.into(), self.assignment.arguments(inst)[0]);
                    self.leave();
                }
                Kind::Exit => self.call_stub_from(inst, self.stubs.exit),
                _ => self.instruction(inst),
            }
        }
    }

    fn jump(&mut self, from: Block, target: Target, next: Option<Block>) {
        if Some(target.block) == next {
            return;
        }
        let is_worth_copying = self.function.blocks[from.index()].rarity != Rarity::Rare
            && self.function.block_succs(target.block).len() != 1
            && self.function.block_insns(target.block).len() <= COPY_LIMIT
            && size(self.function, self.assignment, target.block) <= COPY_LIMIT;
        if is_worth_copying { self.block(target.block, next) } else { self.asm.jump(target.label) }
    }

    fn branch(&mut self, inst: Inst, condition: Condition, yes: Target, no: Target, next: Option<Block>) {
        let arguments = self.assignment.arguments(inst);
        let rank = |target: Target| (self.function.blocks[target.block.index()].rarity, target.block);
        // The conditional jump goes to the block that does not follow, or else to the likelier one.
        let jumps_if_it_holds = Some(no.block) == next || Some(yes.block) != next && rank(yes) < rank(no);
        let (taken, other) = if jumps_if_it_holds { (yes, no) } else { (no, yes) };
        let condition = Condition { negated: condition.negated != jumps_if_it_holds, ..condition };
        self.jump_unless(condition, [arguments[0], arguments[1]], taken.label);
        if Some(other.block) != next {
            self.asm.jump(other.label);
        }
    }

    pub(super) fn leave(&mut self) {
        self.adjust_stack(Alu::Add);
        self.asm.ret();
    }

    fn adjust_stack(&mut self, op: Alu) {
        if self.assignment.frame_size() > 0 {
            self.asm.alu(op, RSP, i64::from(self.assignment.frame_size()));
        }
    }
}
