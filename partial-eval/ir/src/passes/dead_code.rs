//! Removes the instructions and block parameters that no effect, state, branch or result depends on.

use super::{arguments, retain_parameters};
use crate::{ControlFlow, Graph, Terminator, ValueId};

pub fn run(graph: &mut Graph, flow: &ControlFlow) {
    let mut pending: Vec<ValueId> = Vec::new();
    let mut parameters = vec![None; graph.instructions.len()];
    let mut seen_states = vec![false; graph.states.len()];
    for &id in flow.order() {
        let block = &graph[id];
        for (index, parameter) in block.parameters.iter().enumerate() {
            parameters[parameter.index()] = Some((id, index));
        }
        pending.extend(block.instructions.iter().filter(|&&value| graph[value].must_run()));
        if !matches!(block.terminator, Terminator::Jump(..)) {
            pending.extend(block.terminator.operands());
        }
        for state in graph.states_in(block) {
            if !std::mem::replace(&mut seen_states[state.index()], true) {
                pending.extend(&graph[state]);
            }
        }
    }

    let mut live = vec![false; graph.instructions.len()];
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut live[value.index()], true) {
            continue;
        }
        match parameters[value.index()] {
            Some((block, index)) => pending.extend(arguments(graph, flow, block, index)),
            None => pending.extend(&graph[value].operands),
        }
    }

    retain_parameters(graph, flow, |parameter| live[parameter.index()]);
    for &block in flow.order() {
        graph[block].instructions.retain(|value| live[value.index()]);
    }
}
