//! Checks that the reachable part of a graph keeps the rules that the passes and the code generator rely on.

use crate::abi::REGISTER_ARGUMENTS;
use crate::display::Line;
use crate::{BlockId, ControlFlow, Graph, Op, StateId, Terminator, Type, ValueId};

type Verdict = Result<(), String>;

/// A block, and a position in it. Parameters are at 0, and instructions count from 1.
type Point = (BlockId, usize);

/// Describes the first broken rule, if there is one.
pub fn verify(graph: &Graph) -> Verdict {
    require(!graph.blocks.is_empty(), "there is no entry block")?;
    let mut verifier = Verifier { graph, flow: ControlFlow::new(graph), definitions: Vec::new() };
    verifier.definitions = verifier.find_definitions()?;
    for &block in verifier.flow.order() {
        for (index, &value) in graph[block].instructions.iter().enumerate() {
            let verdict = verifier.instruction(value, (block, index + 1));
            verdict.map_err(|fault| format!("b{}: `{}`: {fault}", block.0, Line(graph, value)))?;
        }
        verifier.terminator(block).map_err(|fault| format!("b{}: terminator: {fault}", block.0))?;
    }
    verifier.entry()
}

fn require(holds: bool, fault: &str) -> Verdict {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

struct Verifier<'a> {
    graph: &'a Graph,
    flow: ControlFlow,
    definitions: Vec<Option<Point>>,
}

impl Verifier<'_> {
    fn find_definitions(&self) -> Result<Vec<Option<Point>>, String> {
        let mut definitions = vec![None; self.graph.instructions.len()];
        for &id in self.flow.order() {
            let block = &self.graph[id];
            let parameters = block.parameters.iter().map(|&value| (value, 0));
            for (value, position) in parameters.chain(block.instructions.iter().copied().zip(1..)) {
                let instruction = &self.graph[value];
                if instruction.is_unplaced() || matches!(instruction.op, Op::Parameter { .. }) != (position == 0) {
                    return Err(format!("b{}: `{}` cannot be listed there", id.0, Line(self.graph, value)));
                }
                if definitions[value.index()].replace((id, position)).is_some() {
                    return Err(format!("b{}: v{} is defined twice", id.0, value.0));
                }
            }
        }
        Ok(definitions)
    }

    fn entry(&self) -> Verdict {
        let parameters = &self.graph[BlockId::ENTRY].parameters;
        require(self.flow.predecessors(BlockId::ENTRY).is_empty(), "the entry block has a predecessor")?;
        require(parameters.len() <= REGISTER_ARGUMENTS, "the function has too many parameters")?;
        self.words(parameters)
    }

    fn instruction(&self, value: ValueId, point: Point) -> Verdict {
        let instruction = &self.graph[value];
        let operands = &instruction.operands[..];
        self.available(operands, instruction.state, point)?;
        match instruction.op {
            Op::Guard { .. } | Op::Poll | Op::CallRuntime { .. } | Op::CallCode { .. } => {
                require(instruction.state.is_some(), "needs a state")?;
            }
            Op::Add | Op::Sub | Op::Mul | Op::UnboxFloat => {}
            _ => require(instruction.state.is_none(), "cannot have a state")?,
        }
        if let Some(types) = instruction.op.signature().operands {
            return self.typed(operands, types);
        }
        let count = operands.len();
        let (fits, words) = match instruction.op {
            Op::Guard { condition } => return self.typed(operands, &[condition.test.operands()[0]; 2]),
            Op::Select { condition } => {
                let compared = condition.test.operands()[0];
                return self.typed(operands, &[compared, compared, Type::Word, Type::Word]);
            }
            Op::Load { .. } => ((1..=2).contains(&count), operands),
            Op::Store { .. } => ((2..=3).contains(&count), operands),
            Op::Allocate { size, interior, .. } => {
                (count * 8 <= size as usize && (interior == 0 || usize::from(interior) < count), operands)
            }
            Op::CallLeaf { .. } => (count <= 6, &[][..]),
            Op::CallRuntime { direct, .. } => (usize::from(direct) <= count.min(5), operands),
            _ => (count <= REGISTER_ARGUMENTS, operands),
        };
        require(fits, "has the wrong number of operands")?;
        self.words(words)
    }

    fn terminator(&self, block: BlockId) -> Verdict {
        let terminator = &self.graph[block].terminator;
        self.available(terminator.operands(), terminator.state(), (block, usize::MAX))?;
        match *terminator {
            Terminator::Open => Err("the block is still open".to_owned()),
            Terminator::Jump(target, ref arguments) => {
                let reducible = !self.flow.is_back_edge(block, target) || self.flow.dominates(target, block);
                require(reducible, "the loop has a second entry")?;
                let parameters = self.graph[target].parameters.iter();
                self.typed(
                    arguments,
                    &parameters.filter_map(|&value| self.graph.result_type(value)).collect::<Vec<_>>(),
                )
            }
            Terminator::Branch(check, yes, no) => {
                for target in [yes, no] {
                    require(self.graph[target].parameters.is_empty(), "a branch's target has parameters")?;
                    require(self.flow.predecessors(target).len() == 1, "a branch's target has another predecessor")?;
                }
                self.typed(&check.operands, &[check.condition.test.operands()[0]; 2])
            }
            Terminator::Return(value) => self.words(&[value]),
            Terminator::Exit(_) => Ok(()),
        }
    }

    fn available(&self, operands: &[ValueId], state: Option<StateId>, (block, position): Point) -> Verdict {
        for &value in operands.iter().chain(state.map_or(&[][..], |state| &self.graph[state])) {
            let defined = match self.definitions[value.index()] {
                Some((home, defined_at)) if home == block => defined_at < position,
                Some((home, _)) => self.flow.dominates(home, block),
                None => self.graph[value].is_unplaced(),
            };
            if !defined {
                return Err(format!("no definition of v{} dominates this use", value.0));
            }
            if self.graph.result_type(value).is_none() {
                return Err(format!("v{} has no result", value.0));
            }
        }
        Ok(())
    }

    fn typed(&self, values: &[ValueId], types: &[Type]) -> Verdict {
        if values.len() != types.len() {
            return Err(format!("has {} operands, not {}", values.len(), types.len()));
        }
        match values.iter().zip(types).find(|&(&value, &kind)| self.graph.result_type(value) != Some(kind)) {
            Some((value, kind)) => Err(format!("v{} is not a {kind:?}", value.0)),
            None => Ok(()),
        }
    }

    fn words(&self, values: &[ValueId]) -> Verdict {
        values.iter().try_for_each(|&value| self.typed(&[value], &[Type::Word]))
    }
}
