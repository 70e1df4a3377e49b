//! The shape of a graph's control flow: order, predecessors, dominators and loops.
//!
//! Only reachable blocks take part. The loops are right only for a reducible graph.

use crate::{BlockId, Graph};
use smallvec::SmallVec;

pub struct ControlFlow {
    order: Vec<BlockId>,
    nodes: Vec<Node>,
}

#[derive(Clone, Default)]
struct Node {
    /// The place in `order`.
    position: usize,
    predecessors: SmallVec<[BlockId; 2]>,
    dominator: Option<BlockId>,
    /// The blocks that this one dominates are numbered from `tree_start`, and there are `tree_size` of them.
    tree_start: u32,
    tree_size: u32,
    /// The header of the innermost loop that holds the block. A header's is itself.
    header: Option<BlockId>,
    /// For a header, that of the next loop out.
    outer: Option<BlockId>,
    depth: u32,
}

impl ControlFlow {
    pub fn new(graph: &Graph) -> ControlFlow {
        let mut flow =
            ControlFlow { order: reverse_postorder(graph), nodes: vec![Node::default(); graph.blocks.len()] };
        for (position, &block) in flow.order.iter().enumerate() {
            flow.nodes[block.index()].position = position;
            for successor in graph[block].terminator.successors() {
                flow.nodes[successor.index()].predecessors.push(block);
            }
        }
        flow.find_dominators();
        flow.find_loops();
        flow
    }

    /// The reachable blocks. Only a loop's back edge leads to an earlier one.
    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.node(block).predecessors
    }

    /// The predecessors that are not the ends of a loop that starts at `block`.
    pub fn forward_predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.predecessors(block).iter().copied().filter(move |&from| !self.is_back_edge(from, block))
    }

    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.node(to).position <= self.node(from).position
    }

    /// Whether every path to `block` passes `dominator`. A block dominates itself.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let tree = self.node(dominator);
        self.node(block).tree_start.wrapping_sub(tree.tree_start) < tree.tree_size
    }

    pub fn common_dominator(&self, mut first: BlockId, second: BlockId) -> BlockId {
        while !self.dominates(first, second) {
            first = self.dominator(first);
        }
        first
    }

    /// The header of the innermost loop that holds `block`.
    pub fn loop_header(&self, block: BlockId) -> Option<BlockId> {
        self.node(block).header
    }

    pub fn is_loop_header(&self, block: BlockId) -> bool {
        self.loop_header(block) == Some(block)
    }

    pub fn loop_depth(&self, block: BlockId) -> u32 {
        self.node(block).depth
    }

    fn node(&self, block: BlockId) -> &Node {
        &self.nodes[block.index()]
    }

    fn dominator(&self, block: BlockId) -> BlockId {
        self.node(block).dominator.unwrap_or(BlockId::ENTRY)
    }

    /// One pass is enough, because a back edge of a reducible graph changes no dominator.
    fn find_dominators(&mut self) {
        for position in 1..self.order.len() {
            let block = self.order[position];
            let dominator = self.forward_predecessors(block).reduce(|mut first, mut second| {
                while first != second {
                    if self.node(first).position > self.node(second).position {
                        first = self.dominator(first);
                    } else {
                        second = self.dominator(second);
                    }
                }
                first
            });
            self.nodes[block.index()].dominator = dominator;
        }
        for block in self.order.iter().rev() {
            self.nodes[block.index()].tree_size += 1;
            if let Some(dominator) = self.nodes[block.index()].dominator {
                self.nodes[dominator.index()].tree_size += self.nodes[block.index()].tree_size;
            }
        }
        let mut taken = vec![1; self.nodes.len()];
        for &block in &self.order[1..] {
            let dominator = self.dominator(block);
            self.nodes[block.index()].tree_start = self.node(dominator).tree_start + taken[dominator.index()];
            taken[dominator.index()] += self.node(block).tree_size;
        }
    }

    /// Walks back from each back edge to its header, inner loops first.
    fn find_loops(&mut self) {
        let mut pending = Vec::new();
        for position in (0..self.order.len()).rev() {
            let header = self.order[position];
            pending.extend(self.predecessors(header).iter().filter(|&&from| self.dominates(header, from)));
            if !pending.is_empty() {
                self.nodes[header.index()].header = Some(header);
            }
            while let Some(block) = pending.pop() {
                let Some(mut inner) = self.loop_header(block) else {
                    self.nodes[block.index()].header = Some(header);
                    pending.extend(self.predecessors(block));
                    continue;
                };
                while let Some(outer) = self.node(inner).outer {
                    inner = outer;
                }
                if inner != header {
                    self.nodes[inner.index()].outer = Some(header);
                    pending.extend(self.forward_predecessors(inner));
                }
            }
        }
        for &block in &self.order {
            let depth = |header: Option<BlockId>| header.map_or(0, |header| self.node(header).depth);
            let node = self.node(block);
            let depth = if self.is_loop_header(block) { depth(node.outer) + 1 } else { depth(node.header) };
            self.nodes[block.index()].depth = depth;
        }
    }
}

pub(crate) fn reverse_postorder(graph: &Graph) -> Vec<BlockId> {
    let mut order = Vec::new();
    let mut seen = vec![false; graph.blocks.len()];
    let mut path = vec![(BlockId::ENTRY, graph[BlockId::ENTRY].terminator.successors())];
    seen[0] = true;
    while let Some((block, successors)) = path.last_mut() {
        match successors.pop() {
            Some(next) if std::mem::replace(&mut seen[next.index()], true) => {}
            Some(next) => path.push((next, graph[next].terminator.successors())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
