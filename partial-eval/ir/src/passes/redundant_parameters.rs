//! Replaces a block parameter that only ever receives one value, besides itself, by that value.

use super::{arguments, retain_parameters};
use crate::{ControlFlow, Graph, ValueId};

pub fn run(graph: &mut Graph, flow: &ControlFlow) {
    let mut replacements = Replacements((0..graph.instructions.len() as u32).map(ValueId).collect());
    while find_redundant(graph, flow, &mut replacements) {}
    retain_parameters(graph, flow, |parameter| replacements.0[parameter.index()] == parameter);

    let mut replace =
        |values: &mut [ValueId]| values.iter_mut().for_each(|value| *value = replacements.resolve(*value));
    for block in flow.order() {
        let block = &mut graph.blocks[block.index()];
        for value in &block.instructions {
            replace(&mut graph.instructions[value.index()].operands);
        }
        replace(block.terminator.operands_mut());
    }
    graph.states.iter_mut().for_each(|state| replace(state));
}

/// Returns whether it found any. Replacing a parameter of an inner loop can make one of an outer loop redundant.
fn find_redundant(graph: &Graph, flow: &ControlFlow, replacements: &mut Replacements) -> bool {
    let mut found = false;
    for &block in &flow.order()[1..] {
        for (index, &parameter) in graph[block].parameters.iter().enumerate() {
            if replacements.0[parameter.index()] != parameter {
                continue;
            }
            let mut others = arguments(graph, flow, block, index)
                .map(|argument| replacements.resolve(argument))
                .filter(|&argument| argument != parameter);
            let Some(first) = others.next() else { continue };
            if others.all(|other| other == first || graph[first].is_unplaced() && graph[first].op == graph[other].op) {
                replacements.0[parameter.index()] = first;
                found = true;
            }
        }
    }
    found
}

/// For each value, itself or one that stands for it.
struct Replacements(Vec<ValueId>);

impl Replacements {
    fn resolve(&mut self, mut value: ValueId) -> ValueId {
        loop {
            let next = self.0[value.index()];
            if next == value {
                return value;
            }
            self.0[value.index()] = self.0[next.index()];
            value = next;
        }
    }
}
