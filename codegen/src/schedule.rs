//! Orders the blocks for the register allocator, and judges how rarely each runs.
//!
//! The allocator guesses loops from backward jumps, so in this order every loop is contiguous and only back edges go
//! backwards. Rare blocks move out of line at emission.

use truby_ir::{BlockId, ControlFlow, Graph, Terminator};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Rarity {
    Common,
    /// Better out of the way of the common path.
    Uncommon,
    /// Also not worth a register.
    Rare,
}

const UNCOMMON_SHARE: f32 = 0.2;
const RARE_SHARE: f32 = 0.03;

pub struct Schedule {
    pub order: Vec<BlockId>,
    /// By block.
    pub rarity: Vec<Rarity>,
}

impl Schedule {
    pub fn new(graph: &Graph, flow: &ControlFlow) -> Schedule {
        let mut rarity = vec![Rarity::Common; graph.blocks.len()];
        for &block in &flow.order()[1..] {
            let on_edge = |from: BlockId| rarity[from.index()].max(edge_rarity(graph, flow, from, block));
            let inherited = flow.forward_predecessors(block).map(on_edge).min().unwrap_or(Rarity::Common);
            let is_hot_loop = flow.is_loop_header(block) && graph[block].frequency >= graph[BlockId::ENTRY].frequency;
            rarity[block.index()] = if is_hot_loop { Rarity::Common } else { inherited };
        }
        Schedule { order: order(graph, flow), rarity }
    }
}

fn edge_rarity(graph: &Graph, flow: &ControlFlow, from: BlockId, to: BlockId) -> Rarity {
    let Terminator::Branch(_, yes, no) = graph[from].terminator else { return Rarity::Common };
    if matches!(graph[to].terminator, Terminator::Exit(_)) {
        return Rarity::Rare;
    }
    let chances = match flow.loop_header(from) {
        // The way out of a loop has one chance each time that the loop is entered.
        Some(header) if flow.loop_depth(to) < flow.loop_depth(from) => {
            flow.forward_predecessors(header).map(|entry| graph[entry].frequency).sum()
        }
        _ => graph[yes].frequency + graph[no].frequency,
    };
    match graph[to].frequency {
        runs if runs < chances * RARE_SHARE => Rarity::Rare,
        runs if runs < chances * UNCOMMON_SHARE => Rarity::Uncommon,
        _ => Rarity::Common,
    }
}

/// A topological sort that stays in the deepest loop for as long as it can, and follows the hotter arm first.
fn order(graph: &Graph, flow: &ControlFlow) -> Vec<BlockId> {
    let mut waiting_for = vec![0; graph.blocks.len()];
    for &block in flow.order() {
        waiting_for[block.index()] = flow.forward_predecessors(block).count();
    }
    let deepest = flow.order().iter().map(|&block| flow.loop_depth(block)).max().unwrap_or(0);
    let mut ready_by_depth = vec![Vec::new(); deepest as usize + 1];
    ready_by_depth[0].push(BlockId::ENTRY);
    let mut order = Vec::with_capacity(flow.order().len());
    while let Some(block) = ready_by_depth.iter_mut().rev().find_map(Vec::pop) {
        order.push(block);
        let mut successors = graph[block].terminator.successors();
        successors.sort_by(|&a, &b| graph[b].frequency.total_cmp(&graph[a].frequency));
        for &next in successors.iter().rev().filter(|&&next| !flow.is_back_edge(block, next)) {
            waiting_for[next.index()] -= 1;
            if waiting_for[next.index()] == 0 {
                ready_by_depth[flow.loop_depth(next) as usize].push(next);
            }
        }
    }
    order
}
