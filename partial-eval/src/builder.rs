//! The graph as it grows, with its dominators and a table of what holds in which blocks.

use crate::evaluator::Evaluator;
use crate::range::Range;
use rustc_hash::FxHashMap;
use truby_ir::{BlockId, Check, Graph, Op, StateId, Test, Type, ValueId};

/// Something that, once established in a block, holds in every block that it dominates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    /// The value of a pure operation.
    Result(Op, [ValueId; 2]),
    Truth(Test, [ValueId; 2]),
    Class(ValueId),
    /// The constant that a word equals.
    Bits(ValueId),
    Lowest(ValueId),
    Highest(ValueId),
}

struct Fact {
    topic: Topic,
    block: BlockId,
    answer: i64,
    /// The fact before this one on the same topic.
    earlier: Option<u32>,
}

#[derive(Clone, Copy)]
struct Dominance {
    parent: BlockId,
    /// An ancestor further up, placed so that climbing takes logarithmic time.
    skip: BlockId,
    depth: u32,
}

/// What is true of a value wherever it can be used.
#[derive(Clone, Copy, Default)]
pub struct Info {
    pub range: Range,
    /// The value is `true` or `false` as this holds or not.
    pub test: Option<Check>,
    /// The table has more on it.
    pub has_facts: bool,
}

#[derive(Default)]
pub struct Builder {
    pub graph: Graph,
    pub info: Vec<Info>,
    /// How many instructions have been placed in blocks that are still wanted.
    pub size: usize,
    dominance: Vec<Dominance>,
    recorded: Vec<Fact>,
    /// For each topic, its last place in `recorded`.
    latest: FxHashMap<Topic, u32>,
    constants: FxHashMap<Op, ValueId>,
}

/// How much of the graph there was at some moment.
#[derive(Clone, Copy)]
pub struct Extent {
    size: usize,
    blocks: usize,
    states: usize,
    facts: usize,
}

impl Builder {
    pub fn extent(&self) -> Extent {
        Extent {
            size: self.size,
            blocks: self.graph.blocks.len(),
            states: self.graph.states.len(),
            facts: self.recorded.len(),
        }
    }

    /// Drops the blocks, states and facts made since. Their instructions stay, in no block.
    pub fn take_back(&mut self, extent: Extent) {
        self.size = extent.size;
        self.graph.blocks.truncate(extent.blocks);
        self.dominance.truncate(extent.blocks);
        self.graph.states.truncate(extent.states);
        for (topic, earlier) in self.recorded.drain(extent.facts..).rev().map(|fact| (fact.topic, fact.earlier)) {
            match earlier {
                Some(earlier) => self.latest.insert(topic, earlier),
                None => self.latest.remove(&topic),
            };
        }
    }

    pub fn add_block(&mut self, dominator: Option<BlockId>, frequency: f32) -> BlockId {
        let block = self.graph.add_block(frequency);
        self.dominance.push(dominator.map_or(Dominance { parent: block, skip: block, depth: 0 }, |parent| {
            let up = self.dominance[parent.0 as usize];
            let far = self.dominance[up.skip.0 as usize];
            let is_balanced = up.depth - far.depth == far.depth - self.depth(far.skip);
            Dominance { parent, skip: if is_balanced { far.skip } else { parent }, depth: up.depth + 1 }
        }));
        block
    }

    fn depth(&self, block: BlockId) -> u32 {
        self.dominance[block.0 as usize].depth
    }

    fn ancestor_at(&self, mut block: BlockId, depth: u32) -> BlockId {
        while self.depth(block) > depth {
            let Dominance { parent, skip, .. } = self.dominance[block.0 as usize];
            block = if self.depth(skip) >= depth { skip } else { parent };
        }
        block
    }

    pub fn common_dominator(&self, a: BlockId, b: BlockId) -> BlockId {
        let (mut a, mut b) = (self.ancestor_at(a, self.depth(b)), self.ancestor_at(b, self.depth(a)));
        while a != b {
            (a, b) = (self.dominance[a.0 as usize].parent, self.dominance[b.0 as usize].parent);
        }
        a
    }

    pub fn recall(&self, block: BlockId, topic: Topic) -> Option<i64> {
        // Later entries are the likelier to dominate. Looking no further back bounds the cost of huge methods.
        let fact = |place: u32| &self.recorded[place as usize];
        let mut recent =
            std::iter::successors(Some(fact(*self.latest.get(&topic)?)), |later| later.earlier.map(fact)).take(24);
        recent.find(|fact| self.ancestor_at(block, self.depth(fact.block)) == fact.block).map(|fact| fact.answer)
    }

    pub fn record(&mut self, block: BlockId, topic: Topic, answer: i64) {
        if let Topic::Class(value) | Topic::Bits(value) | Topic::Lowest(value) | Topic::Highest(value) = topic {
            self.info[value.0 as usize].has_facts = true;
        }
        let earlier = self.latest.insert(topic, self.recorded.len() as u32);
        self.recorded.push(Fact { topic, block, answer, earlier });
    }

    fn define(&mut self, op: Op, operands: &[ValueId], state: Option<StateId>) -> ValueId {
        self.info.push(Info::default());
        self.graph.define(op, operands, state)
    }

    pub fn add_parameter(&mut self, block: BlockId, kind: Type) -> ValueId {
        self.info.push(Info::default());
        self.graph.add_parameter(block, kind)
    }

    fn floating(&mut self, op: Op) -> ValueId {
        self.constants.get(&op).copied().unwrap_or_else(|| {
            let value = self.define(op, &[], None);
            self.constants.insert(op, value);
            value
        })
    }

    pub fn word(&mut self, bits: i64) -> ValueId {
        let value = self.floating(Op::Constant { bits, kind: Type::Word });
        self.info[value.0 as usize].range = Range::of(bits);
        value
    }

    pub fn real(&mut self, number: f64) -> ValueId {
        self.floating(Op::Constant { bits: number.to_bits() as i64, kind: Type::Float })
    }

    pub fn test_of(&self, value: ValueId) -> Option<Check> {
        self.info[value.0 as usize].test
    }

    pub fn context(&mut self) -> ValueId {
        self.floating(Op::Context)
    }
}

impl Evaluator {
    pub fn emit(&mut self, op: Op, operands: &[ValueId]) -> ValueId {
        self.emit_with(op, operands, None)
    }

    pub fn emit_with(&mut self, op: Op, operands: &[ValueId], state: Option<StateId>) -> ValueId {
        let (value, block) = (self.builder.define(op, operands, state), self.block());
        self.builder.graph[block].instructions.push(value);
        self.builder.size += 1;
        value
    }

    pub fn recall(&self, topic: Topic) -> Option<i64> {
        self.builder.recall(self.block(), topic)
    }

    pub fn record(&mut self, topic: Topic, answer: i64) {
        self.builder.record(self.block(), topic, answer);
    }

    fn result_topic(op: Op, operands: &[ValueId]) -> Topic {
        Topic::Result(op, [operands[0], operands[operands.len() - 1]])
    }

    pub fn recall_result(&self, op: Op, operands: &[ValueId]) -> Option<ValueId> {
        self.recall(Self::result_topic(op, operands)).map(|id| ValueId(id as u32))
    }

    pub fn record_result(&mut self, op: Op, operands: &[ValueId], result: ValueId) {
        self.record(Self::result_topic(op, operands), result.0.into());
    }

    /// A pure operation on one or two operands, which is emitted unless it already has been on this path.
    pub fn pure(&mut self, op: Op, operands: &[ValueId]) -> ValueId {
        self.recall_result(op, operands).unwrap_or_else(|| {
            let result = self.emit(op, operands);
            self.record_result(op, operands, result);
            result
        })
    }

    pub fn info(&mut self, value: ValueId) -> &mut Info {
        &mut self.builder.info[value.0 as usize]
    }
}
