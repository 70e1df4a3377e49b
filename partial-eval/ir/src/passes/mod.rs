//! The passes that tidy a graph after the evaluator has built it.

mod dead_code;
mod merge_blocks;
mod redundant_parameters;
mod sink;

use crate::{BlockId, ControlFlow, Graph, Terminator, ValueId, verify};

/// Runs every pass. Values and states keep their numbers, and the entry block keeps its parameters.
///
/// # Panics
/// In a debug build, if the graph fails to verify before or after a pass.
pub fn optimize(graph: &mut Graph) {
    check(graph, "building");
    let flow = ControlFlow::new(graph);
    redundant_parameters::run(graph, &flow);
    check(graph, "removing redundant parameters");
    dead_code::run(graph, &flow);
    check(graph, "removing dead code");
    let removed_a_branch = merge_blocks::run(graph, &flow);
    check(graph, "merging blocks");
    let flow = ControlFlow::new(graph);
    if removed_a_branch {
        dead_code::run(graph, &flow);
        check(graph, "removing dead conditions");
    }
    sink::run(graph, &flow);
    check(graph, "sinking");
}

fn check(graph: &Graph, step: &str) {
    if cfg!(debug_assertions)
        && let Err(fault) = verify(graph)
    {
        panic!("invalid graph after {step}: {fault}\n{graph}");
    }
}

/// What each predecessor of `block` passes for its parameter at `index`.
fn arguments(graph: &Graph, flow: &ControlFlow, block: BlockId, index: usize) -> impl Iterator<Item = ValueId> {
    flow.predecessors(block).iter().map(move |&from| graph[from].terminator.operands()[index])
}

/// Removes the block parameters that `keep` rejects, with their arguments.
fn retain_parameters(graph: &mut Graph, flow: &ControlFlow, keep: impl Fn(ValueId) -> bool) {
    for &block in &flow.order()[1..] {
        let mut parameters = std::mem::take(&mut graph[block].parameters);
        for &from in flow.predecessors(block) {
            if let Terminator::Jump(_, arguments) = &mut graph[from].terminator {
                let mut parameters = parameters.iter();
                arguments.retain(|_| parameters.next().is_some_and(|&parameter| keep(parameter)));
            }
        }
        parameters.retain(|&parameter| keep(parameter));
        graph[block].parameters = parameters;
    }
}
