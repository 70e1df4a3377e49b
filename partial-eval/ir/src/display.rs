//! Prints the reachable part of a graph, one instruction a line.
//!
//! ```text
//! b0(v0): ; frequency 1
//!   Guard !NoBits v0, 1 @s0[v0]
//!   v3 = Add v0, 2
//!   Return v3
//! ```

use crate::flow::reverse_postorder;
use crate::{Condition, Graph, Op, StateId, Terminator, Type, ValueId};
use std::fmt::{Display, Formatter, Result};

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if self.blocks.is_empty() {
            return Ok(());
        }
        for id in reverse_postorder(self) {
            let block = &self[id];
            writeln!(f, "b{}({}): ; frequency {}", id.0, Values(self, &block.parameters), block.frequency)?;
            for &value in &block.instructions {
                writeln!(f, "  {}", Line(self, value))?;
            }
            match &block.terminator {
                Terminator::Open => writeln!(f, "  Open"),
                Terminator::Jump(target, arguments) => writeln!(f, "  Jump b{}({})", target.0, Values(self, arguments)),
                Terminator::Branch(check, yes, no) => {
                    let operands = Values(self, &check.operands[..check.condition.test.operands().len()]);
                    writeln!(f, "  Branch {} {operands} ? b{} : b{}", check.condition, yes.0, no.0)
                }
                Terminator::Return(value) => writeln!(f, "  Return {}", Values(self, &[*value])),
                Terminator::Exit(state) => writeln!(f, "  Exit {}", State(self, *state)),
            }?;
        }
        Ok(())
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}{:?}", if self.negated { "!" } else { "" }, self.test)
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match *self {
            Op::Guard { condition } => write!(f, "Guard {condition}"),
            Op::Select { condition } => write!(f, "Select {condition}"),
            Op::Load { width, offset } => write!(f, "Load {width:?} {offset:+}"),
            Op::Store { width, offset } => write!(f, "Store {width:?} {offset:+}"),
            Op::CallLeaf { address, effect, .. } => write!(f, "CallLeaf {address:#x} {effect:?}"),
            Op::CallCode { cell, indirect, on_unwind } => {
                write!(f, "CallCode {}{cell:#x} {on_unwind:?}", if indirect { "*" } else { "" })
            }
            Op::CallRuntime { address, direct, reenters, on_unwind } => {
                let reenters = if reenters { " reenters" } else { "" };
                write!(f, "CallRuntime {address:#x} direct={direct}{reenters} {on_unwind:?}")
            }
            _ => write!(f, "{self:?}"),
        }
    }
}

/// An instruction with its operands and state.
pub(crate) struct Line<'a>(pub &'a Graph, pub ValueId);

impl Display for Line<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Line(graph, value) = *self;
        let instruction = &graph[value];
        if graph.result_type(value).is_some() {
            write!(f, "v{} = ", value.0)?;
        }
        write!(f, "{}", instruction.op)?;
        if !instruction.operands.is_empty() {
            write!(f, " {}", Values(graph, &instruction.operands))?;
        }
        instruction.state.map_or(Ok(()), |state| write!(f, " {}", State(graph, state)))
    }
}

struct State<'a>(&'a Graph, StateId);

impl Display for State<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let State(graph, state) = *self;
        write!(f, "@s{}[{}]", state.0, Values(graph, &graph[state]))
    }
}

struct Values<'a>(&'a Graph, &'a [ValueId]);

impl Display for Values<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for (index, &value) in self.1.iter().enumerate() {
            if index > 0 {
                f.write_str(", ")?;
            }
            match self.0[value].op {
                Op::Constant { bits, kind: Type::Float } => write!(f, "{:?}", f64::from_bits(bits as u64)),
                Op::Constant { bits, .. } if i32::try_from(bits).is_ok() => write!(f, "{bits}"),
                Op::Constant { bits, .. } => write!(f, "{bits:#x}"),
                Op::Context => f.write_str("context"),
                _ => write!(f, "v{}", value.0),
            }?;
        }
        Ok(())
    }
}
