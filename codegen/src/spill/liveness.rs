//! Which values are live where, and which of them a register would help.

use crate::lir::{Clobbers, Function, is_keep_alive};
use crate::register_set::RegisterSet;
use regalloc2::{Block, Function as _, OperandKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Wanted,
    /// Live, but not wanted.
    Idle,
    Dead,
}

pub struct Liveness {
    /// By block: the values, other than its parameters, that some path from its start needs.
    pub live: Vec<RegisterSet>,
    /// By block: those that an instruction reads before the next call that clears the registers.
    pub wanted: Vec<RegisterSet>,
}

impl Liveness {
    pub fn new(function: &Function) -> Liveness {
        let empty = vec![RegisterSet::default(); function.blocks.len()];
        let mut liveness = Liveness { live: empty.clone(), wanted: empty };
        while liveness.propagate(function) {}
        liveness
    }

    /// What becomes of the value of each operand in `block` after its instruction, last operand first.
    pub fn fates(&self, function: &Function, block: Block) -> Vec<Fate> {
        let mut fates = Vec::new();
        self.walk_back(function, block, |fate| fates.push(fate));
        fates
    }

    /// Gives the live and the wanted values at the start of `block`, with its parameters.
    fn walk_back(&self, function: &Function, block: Block, mut visit: impl FnMut(Fate)) -> [RegisterSet; 2] {
        let [mut live, mut wanted] = [&self.live, &self.wanted].map(|at_starts| at_end(function, block, at_starts));
        for inst in function.block_insns(block).iter().rev() {
            let operands = function.inst_operands(inst);
            for operand in operands.iter().rev() {
                visit(match operand.vreg() {
                    value if wanted.contains(value) => Fate::Wanted,
                    value if live.contains(value) => Fate::Idle,
                    _ => Fate::Dead,
                });
            }
            if function.instructions[inst.index()].clobbers == Clobbers::All {
                wanted.clear();
            }
            for &operand in operands {
                if operand.kind() == OperandKind::Def {
                    live.remove(operand.vreg());
                    wanted.remove(operand.vreg());
                } else {
                    live.add(operand.vreg());
                    if !is_keep_alive(operand) {
                        wanted.add(operand.vreg());
                    }
                }
            }
        }
        [live, wanted]
    }

    /// Returns whether there is news for a back edge to carry.
    fn propagate(&mut self, function: &Function) -> bool {
        let mut changed = false;
        for (index, block) in function.blocks.iter().enumerate().rev() {
            let [mut live, mut wanted] = self.walk_back(function, Block::new(index), |_| {});
            for &parameter in &block.parameters {
                live.remove(parameter);
                wanted.remove(parameter);
            }
            let grew = self.live[index].add_all(&live) | self.wanted[index].add_all(&wanted);
            changed |= grew && block.is_loop_header;
        }
        changed
    }
}

fn at_end(function: &Function, block: Block, at_starts: &[RegisterSet]) -> RegisterSet {
    let mut set = RegisterSet::default();
    for successor in function.block_succs(block) {
        set.add_all(&at_starts[successor.index()]);
    }
    function.blocks[block.index()].jump_arguments.iter().for_each(|&argument| set.add(argument));
    set
}
