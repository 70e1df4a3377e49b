//! Moves a pure instruction or an allocation down to a much colder block that dominates all of its uses.
//!
//! Nothing moves into a loop, so an allocation still gives one object for all of its uses.

use crate::{BlockId, ControlFlow, Effect, Graph, Instruction, Op, StateId, ValueId};

/// How much colder a block must be to pay for keeping the operands alive until there.
const COLDER_BY: f32 = 3.0;

pub fn run(graph: &mut Graph, flow: &ControlFlow) {
    let mut uses = Uses { flow, dominators: vec![None; graph.instructions.len()], last_state: None };
    let mut arrivals = vec![Vec::new(); graph.blocks.len()];
    // Going backwards meets every use before its definition, so operands follow the instruction that sinks.
    for &block in flow.order().iter().rev() {
        let terminator = &graph[block].terminator;
        uses.record(graph, terminator.operands(), terminator.state(), block);
        let mut staying = Vec::with_capacity(graph[block].instructions.len());
        for &value in graph[block].instructions.iter().rev() {
            let instruction = &graph[value];
            let target = uses.dominators[value.index()].filter(|&target| {
                target != block
                    && can_move(instruction)
                    && graph[target].frequency * COLDER_BY < graph[block].frequency
                    && flow.loop_header(target).is_none_or(|header| flow.dominates(header, block))
            });
            target.map_or(&mut staying, |target| &mut arrivals[target.index()]).push(value);
            uses.record(graph, &instruction.operands, instruction.state, target.unwrap_or(block));
        }
        graph[block].instructions = staying;
    }
    for &block in flow.order() {
        let instructions = &mut graph[block].instructions;
        instructions.append(&mut arrivals[block.index()]);
        instructions.reverse();
    }
}

fn can_move(instruction: &Instruction) -> bool {
    instruction.state.is_none()
        && (instruction.op.signature().effect == Effect::Pure || matches!(instruction.op, Op::Allocate { .. }))
}

struct Uses<'a> {
    flow: &'a ControlFlow,
    /// For each value, the nearest block that dominates the uses seen so far.
    dominators: Vec<Option<BlockId>>,
    last_state: Option<(StateId, BlockId)>,
}

impl Uses<'_> {
    fn record(&mut self, graph: &Graph, operands: &[ValueId], state: Option<StateId>, block: BlockId) {
        let state = state.filter(|&state| self.last_state.replace((state, block)) != Some((state, block)));
        for value in operands.iter().chain(state.map_or(&[][..], |state| &graph[state])) {
            let dominator = &mut self.dominators[value.index()];
            *dominator = Some(dominator.map_or(block, |known| self.flow.common_dominator(known, block)));
        }
    }
}
