//! Builds graphs in few words.

use truby_ir::*;

pub struct Builder {
    pub graph: Graph,
    pub block: BlockId,
}

pub fn holds(test: Test) -> Condition {
    Condition { test, negated: false }
}

pub fn fails(test: Test) -> Condition {
    Condition { test, negated: true }
}

/// Makes a function that returns what `body` gives for its parameters.
pub fn function<const N: usize>(body: impl FnOnce(&mut Builder, [ValueId; N]) -> ValueId) -> Graph {
    let mut graph = Graph::default();
    let block = graph.add_block(1.0);
    let parameters = std::array::from_fn(|_| graph.add_parameter(block, Type::Word));
    let mut builder = Builder { graph, block };
    let result = body(&mut builder, parameters);
    builder.end(Terminator::Return(result));
    builder.graph
}

impl Builder {
    pub fn word(&mut self, bits: i64) -> ValueId {
        self.graph.define(Op::Constant { bits, kind: Type::Word }, &[], None)
    }

    pub fn float(&mut self, value: f64) -> ValueId {
        self.graph.define(Op::Constant { bits: value.to_bits() as i64, kind: Type::Float }, &[], None)
    }

    pub fn context(&mut self) -> ValueId {
        self.graph.define(Op::Context, &[], None)
    }

    pub fn op(&mut self, op: Op, operands: &[ValueId]) -> ValueId {
        self.place(op, operands, None)
    }

    /// `op` of a value and a constant.
    pub fn op_with(&mut self, op: Op, left: ValueId, right: i64) -> ValueId {
        let right = self.word(right);
        self.op(op, &[left, right])
    }

    pub fn with_state(&mut self, op: Op, operands: &[ValueId], state: &[ValueId]) -> ValueId {
        let state = self.graph.add_state(state.to_vec());
        self.place(op, operands, Some(state))
    }

    pub fn place(&mut self, op: Op, operands: &[ValueId], state: Option<StateId>) -> ValueId {
        let value = self.graph.define(op, operands, state);
        self.graph[self.block].instructions.push(value);
        value
    }

    pub fn end(&mut self, terminator: Terminator) {
        self.graph[self.block].terminator = terminator;
    }

    pub fn frequency(&self) -> f32 {
        self.graph[self.block].frequency
    }

    /// Ends the block, and gives the two arms. The first gets `share` of the runs.
    pub fn branch(&mut self, condition: Condition, operands: [ValueId; 2], share: f32) -> [BlockId; 2] {
        let [yes, no] = [share, 1.0 - share].map(|share| self.graph.add_block(self.frequency() * share));
        self.end(Terminator::Branch(Check { condition, operands }, yes, no));
        [yes, no]
    }

    /// Goes on in a new block that each of `ends` jumps to, and gives its parameters.
    pub fn merge(&mut self, ends: &[(BlockId, Vec<ValueId>)]) -> Vec<ValueId> {
        self.block = self.graph.add_block(ends.iter().map(|&(end, _)| self.graph[end].frequency).sum());
        for (end, arguments) in ends {
            self.graph[*end].terminator = Terminator::Jump(self.block, arguments.clone());
        }
        let kinds: Vec<Type> = ends[0].1.iter().map(|&value| self.graph.result_type(value).unwrap()).collect();
        kinds.into_iter().map(|kind| self.graph.add_parameter(self.block, kind)).collect()
    }

    /// Runs `body` `count` times. It takes the counter and the carried values, and gives the next of those.
    pub fn repeat(
        &mut self,
        count: ValueId,
        initial: &[ValueId],
        body: impl FnOnce(&mut Builder, ValueId, &[ValueId]) -> Vec<ValueId>,
    ) -> Vec<ValueId> {
        let zero = self.word(0);
        let mut parameters = self.merge(&[(self.block, [initial, &[zero]].concat())]);
        let (header, counter) = (self.block, parameters.pop().unwrap());
        self.graph[header].frequency *= 10.0;
        let [inside, after] = self.branch(holds(Test::Less), [counter, count], 0.9);
        self.block = inside;
        let mut next = body(self, counter, &parameters);
        next.push(self.op_with(Op::Add, counter, 1));
        self.with_state(Op::Poll, &[], &next);
        self.end(Terminator::Jump(header, next));
        self.block = after;
        parameters
    }
}
