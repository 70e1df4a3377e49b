//! Selects machine instructions for a graph.
//!
//! The graph is walked backwards, so every use of a value is seen before its definition. An instruction that absorbs
//! another just names that one's operands, and a value that nothing has named is never computed. Constants have no
//! register unless an instruction needs one, and then get a fresh one each time.

mod arithmetic;
mod builder;
mod calls;
mod conditions;
mod memory;

use crate::lir::{BasicBlock, Function, Kind};
use crate::register_set::RegisterSet;
use crate::schedule::Schedule;
use builder::{Input, Output};
use regalloc2::{Block, VReg};
use truby_ir::abi::Runtime;
use truby_ir::{BlockId, ControlFlow, Graph, Op, Terminator, ValueId};

pub fn lower(graph: &Graph, flow: &ControlFlow, schedule: &Schedule, runtime: &Runtime) -> Function {
    let mut lowering = Lowering {
        graph,
        context: runtime.context,
        facts: Facts::gather(graph, flow),
        function: Function::default(),
        registers: vec![None; graph.instructions.len()],
        hottest: schedule.order.iter().map(|&block| graph[block].frequency).fold(0.0, f32::max),
        has_loop: schedule.order.iter().any(|&block| flow.is_loop_header(block)),
        frequency: 0.0,
        loop_depth: 0,
        earlier: &[],
        live: RegisterSet::default(),
        constants: Vec::new(),
    };
    let mut numbers = vec![Block::invalid(); graph.blocks.len()];
    for (position, block) in schedule.order.iter().enumerate() {
        numbers[block.index()] = Block::new(position);
    }

    let mut live_on_entry = vec![RegisterSet::default(); graph.blocks.len()];
    for &block in schedule.order.iter().rev() {
        let successors = graph[block].terminator.successors();
        for &next in successors.iter().filter(|&&next| !flow.is_back_edge(block, next)) {
            lowering.live.add_all(&live_on_entry[next.index()]);
            if flow.predecessors(next).len() == 1 {
                live_on_entry[next.index()] = RegisterSet::default();
            }
        }
        lowering.loop_depth = flow.loop_depth(block);
        let start = lowering.function.instructions.len();
        let (parameters, jump_arguments) = lowering.block(block);
        live_on_entry[block.index()] = std::mem::take(&mut lowering.live);
        lowering.function.blocks.push(BasicBlock {
            instructions: start..lowering.function.instructions.len(),
            parameters,
            jump_arguments,
            predecessors: flow.predecessors(block).iter().map(|block| numbers[block.index()]).collect(),
            successors: successors.iter().map(|block| numbers[block.index()]).collect(),
            frequency: graph[block].frequency,
            rarity: schedule.rarity[block.index()],
            is_loop_header: flow.is_loop_header(block),
        });
    }
    lowering.finish()
}

/// What selection needs to know of a value.
#[derive(Clone, Copy, Default)]
struct Facts {
    /// As an operand.
    uses: u32,
    is_in_state: bool,
    is_loop_parameter: bool,
    /// That of its definition.
    loop_depth: u32,
}

impl Facts {
    fn gather(graph: &Graph, flow: &ControlFlow) -> Vec<Facts> {
        let mut facts = vec![Facts::default(); graph.instructions.len()];
        let mut seen_states = vec![false; graph.states.len()];
        for &id in flow.order() {
            let block = &graph[id];
            for value in block.parameters.iter().chain(&block.instructions) {
                facts[value.index()].loop_depth = flow.loop_depth(id);
                distinct_operands(graph, *value).for_each(|operand| facts[operand.index()].uses += 1);
            }
            block.parameters.iter().for_each(|value| facts[value.index()].is_loop_parameter = flow.is_loop_header(id));
            let operands = match &block.terminator {
                Terminator::Branch(check, ..) => &check.operands[..check.condition.test.operands().len()],
                terminator => terminator.operands(),
            };
            operands.iter().for_each(|operand| facts[operand.index()].uses += 1);
            for state in graph.states_in(block) {
                if !std::mem::replace(&mut seen_states[state.index()], true) {
                    graph[state].iter().for_each(|value| facts[value.index()].is_in_state = true);
                }
            }
        }
        facts
    }
}

/// An instruction's operands, without the repeat that a test of one operand has.
fn distinct_operands(graph: &Graph, value: ValueId) -> impl Iterator<Item = &ValueId> {
    let repeats = match graph[value].op {
        Op::Guard { condition } | Op::Select { condition } => condition.test.operands().len() == 1,
        _ => false,
    };
    graph[value].operands.iter().skip(repeats.into())
}

struct Lowering<'a> {
    graph: &'a Graph,
    context: usize,
    facts: Vec<Facts>,
    /// Its blocks and instructions are in reverse until the end.
    function: Function,
    /// By value, for those that something has named.
    registers: Vec<Option<VReg>>,
    /// The highest frequency of any block.
    hottest: f32,
    has_loop: bool,
    frequency: f32,
    loop_depth: u32,
    /// The instructions of this block that come before the current one.
    earlier: &'a [ValueId],
    /// The registers that something after this point uses, on a path without a back edge.
    live: RegisterSet,
    /// Registers to fill before the instruction being built.
    constants: Vec<(VReg, i64)>,
}

impl Lowering<'_> {
    /// Gives the block's parameters and the arguments of its jump.
    fn block(&mut self, id: BlockId) -> (Vec<VReg>, Vec<VReg>) {
        let block = &self.graph[id];
        self.frequency = block.frequency;
        self.earlier = &block.instructions;
        let jump_arguments = self.terminator(&block.terminator);
        while let Some((&value, earlier)) = self.earlier.split_last() {
            self.earlier = earlier;
            if self.registers[value.index()].is_some() || self.graph[value].must_run() {
                self.instruction(value);
            }
        }
        if id != BlockId::ENTRY {
            return (block.parameters.iter().map(|&parameter| self.register(parameter)).collect(), jump_arguments);
        }
        self.receive(&block.parameters);
        (Vec::new(), jump_arguments)
    }

    fn terminator(&mut self, terminator: &Terminator) -> Vec<VReg> {
        match *terminator {
            Terminator::Jump(_, ref arguments) => return self.jump(arguments),
            Terminator::Branch(check, ..) => {
                let inputs = self.compared(check.condition.test, check.operands);
                self.push(Kind::Branch(check.condition), Output::None, &inputs, None);
            }
            Terminator::Return(value) => self.leave(value),
            Terminator::Exit(state) => self.push(Kind::Exit, Output::None, &[], Some(state)),
            Terminator::Open => unreachable!("a reachable block is still open"),
        }
        Vec::new()
    }

    fn instruction(&mut self, value: ValueId) {
        use Input::{Any, Register};
        let instruction = &self.graph[value];
        let (operands, state, result) = (&instruction.operands[..], instruction.state, Output::Register(value));
        match instruction.op {
            Op::Constant { .. } | Op::Context | Op::Parameter { .. } => unreachable!("a block lists {instruction:?}"),
            Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor => self.alu(value),
            Op::Mul => self.multiply(value),
            Op::FloorDiv => self.divide(value, true, false),
            Op::FloorMod => self.divide(value, true, true),
            Op::UnsignedDiv => self.divide(value, false, false),
            Op::UnsignedMod => self.divide(value, false, true),
            Op::ShiftLeft => self.shift(value, true, operands[0], Register(operands[1])),
            Op::ShiftRight => self.shift(value, false, operands[0], Register(operands[1])),
            Op::FloatAdd | Op::FloatSub | Op::FloatMul | Op::FloatDiv => self.float_arithmetic(value),
            Op::FloatNegate | Op::FloatAbs | Op::FloatSqrt => self.float_function(value),
            Op::FloatFloor => self.push(Kind::Round { down: true }, result, &[Register(operands[0])], None),
            Op::FloatCeil => self.push(Kind::Round { down: false }, result, &[Register(operands[0])], None),
            Op::IntegerToFloat => self.push(Kind::IntegerToFloat, result, &[Any(operands[0])], None),
            Op::FloatToInteger => self.push(Kind::FloatToInteger, result, &[Any(operands[0])], None),
            Op::TagInteger => self.scale(value, operands[0], 0, 1),
            Op::BoxInteger => self.push(Kind::BoxInteger, result, &[Register(operands[0])], None),
            Op::BoxFloat => self.push(Kind::BoxFloat, result, &[Register(operands[0])], None),
            Op::UnboxFloat => self.push(Kind::UnboxFloat, result, &[Register(operands[0])], state),
            Op::Select { condition } => {
                let [left, right] = self.compared(condition.test, [operands[0], operands[1]]);
                self.push(Kind::Select(condition), result, &[left, right, Any(operands[2]), Any(operands[3])], None);
            }
            Op::Guard { condition } => {
                let inputs = self.compared(condition.test, [operands[0], operands[1]]);
                self.push(Kind::Guard(condition), Output::None, &inputs, state);
            }
            Op::Load { width, offset } => self.push(Kind::Move, result, &[self.memory(operands, width, offset)], None),
            Op::Store { width, offset } => {
                let inputs = [self.memory(&operands[1..], width, offset), self.register_or_constant(operands[0])];
                self.push(Kind::Move, Output::None, &inputs, None);
            }
            Op::Barrier => self.barrier(operands[0], operands[1]),
            Op::Allocate { size, run, interior } => self.allocate(value, Kind::Allocate { size, run, interior }),
            Op::Poll => self.push(Kind::Poll, Output::None, &[], state),
            Op::CallLeaf { address, .. } => self.call_leaf(value, address),
            Op::CallRuntime { address, direct, reenters, on_unwind } => {
                self.call_runtime(value, Kind::CallRuntime { address, direct, on_unwind }, direct.into(), reenters);
            }
            Op::CallCode { cell, indirect, on_unwind } => {
                self.call_code(value, Kind::CallCode { cell, indirect, on_unwind })
            }
        }
    }

    /// The bits of a constant. The context's address is one.
    fn constant(&self, value: ValueId) -> Option<i64> {
        if matches!(self.graph[value].op, Op::Context) { Some(self.context as i64) } else { self.graph.constant(value) }
    }

    /// The operands of `value`, if it is an unchecked `op` that its one user may absorb.
    fn absorbable(&self, value: ValueId, op: Op) -> Option<[ValueId; 2]> {
        let instruction = &self.graph[value];
        (instruction.op == op && instruction.state.is_none() && self.has_one_use_nearby(value))
            .then(|| [instruction.operands[0], instruction.operands[1]])
    }

    fn has_one_use_nearby(&self, value: ValueId) -> bool {
        let facts = self.facts[value.index()];
        facts.uses == 1 && !facts.is_in_state && facts.loop_depth == self.loop_depth
    }

    fn finish(self) -> Function {
        let mut function = self.function;
        let count = function.instructions.len();
        function.instructions.reverse();
        function.blocks.reverse();
        for block in &mut function.blocks {
            block.instructions = count - block.instructions.end..count - block.instructions.start;
        }
        function
    }
}
