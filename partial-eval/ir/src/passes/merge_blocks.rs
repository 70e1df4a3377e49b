//! Joins a block to its only predecessor, and removes a branch whose two arms do nothing.

use crate::{BlockId, ControlFlow, Graph, Terminator};

/// Returns whether a branch was removed, which may leave its operands unused.
pub fn run(graph: &mut Graph, flow: &ControlFlow) -> bool {
    let mut entries: Vec<_> = (0..graph.blocks.len() as u32).map(|id| flow.predecessors(BlockId(id)).len()).collect();
    for &block in flow.order() {
        absorb_successors(graph, block, &entries);
    }
    let mut removed_a_branch = false;
    for &block in flow.order().iter().rev() {
        if let Terminator::Branch(_, yes, no) = graph[block].terminator
            && let Terminator::Jump(target, arguments) = &graph[yes].terminator
            && let Terminator::Jump(other, others) = &graph[no].terminator
            && (other, others) == (target, arguments)
            && graph[yes].instructions.is_empty()
            && graph[no].instructions.is_empty()
        {
            entries[target.index()] -= 1;
            graph[block].terminator = std::mem::take(&mut graph[yes].terminator);
            absorb_successors(graph, block, &entries);
            removed_a_branch = true;
        }
    }
    removed_a_branch
}

fn absorb_successors(graph: &mut Graph, block: BlockId, entries: &[usize]) {
    while let Terminator::Jump(target, _) = graph[block].terminator
        && entries[target.index()] == 1
        && graph[target].parameters.is_empty()
    {
        let absorbed = std::mem::take(&mut graph[target]);
        graph[block].instructions.extend(absorbed.instructions);
        graph[block].terminator = absorbed.terminator;
    }
}
