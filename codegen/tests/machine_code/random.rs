//! Seeded random graphs with branches, loops, calls and more live values than registers.
//!
//! The first argument picks which guard or checked operation fails, so that the code after each is reached too.

use crate::builder::{Builder, fails, function, holds};
use crate::mock::{MEMORY, RUN, mock};
use crate::operations::{FLOAT_TESTS, FLOATS, WORD_TESTS, WORDS};
use crate::reference::{check, leaf, runtime_call};
use truby_ir::*;

struct Generator {
    seed: u64,
    trigger: ValueId,
    triggers: i64,
    words: Vec<ValueId>,
    floats: Vec<ValueId>,
    state: Option<StateId>,
    state_size: usize,
    makes_calls: bool,
    /// The enclosing constructs that can be left early.
    escapes: Vec<Escape>,
}

struct Escape {
    kinds: Vec<Type>,
    /// The blocks that leave, with the values that they pass.
    ends: Vec<(BlockId, Vec<ValueId>)>,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 33) as usize % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Prefers recent values.
    fn value(&mut self, b: &mut Builder, kind: Type) -> ValueId {
        let (is_constant, reach) = (self.below(7) == 0, self.pick(&[1, 4, 30]));
        let back = self.below(reach);
        match kind {
            Type::Word if is_constant => b.word(self.pick(&WORDS)),
            Type::Float if is_constant => b.float(self.pick(&FLOATS)),
            Type::Word => self.words[self.words.len() - 1 - back % self.words.len()],
            Type::Float => self.floats[self.floats.len() - 1 - back % self.floats.len()],
        }
    }

    fn words<const N: usize>(&mut self, b: &mut Builder) -> [ValueId; N] {
        std::array::from_fn(|_| self.value(b, Type::Word))
    }

    fn kinds(&mut self, count: usize) -> Vec<Type> {
        (0..count).map(|_| self.pick(&[Type::Word, Type::Word, Type::Float])).collect()
    }

    fn values(&mut self, b: &mut Builder, kinds: &[Type]) -> Vec<ValueId> {
        kinds.iter().map(|&kind| self.value(b, kind)).collect()
    }

    fn offer(&mut self, b: &Builder, values: &[ValueId]) {
        for &value in values {
            match b.graph.result_type(value) {
                Some(Type::Word) => self.words.push(value),
                Some(Type::Float) => self.floats.push(value),
                None => {}
            }
        }
    }

    fn state(&mut self, b: &mut Builder) -> Option<StateId> {
        if self.state.is_none() || self.below(2) == 0 {
            let kinds = self.kinds(self.state_size);
            let values = self.values(b, &kinds);
            self.state = Some(b.graph.add_state(values));
        }
        self.state
    }

    fn check(&mut self, b: &mut Builder) -> (Condition, [ValueId; 2]) {
        let test = if self.below(4) == 0 { self.pick(&FLOAT_TESTS) } else { self.pick(&WORD_TESTS) };
        let operands = test.operands().iter().map(|&kind| self.value(b, kind)).collect::<Vec<_>>();
        (Condition { test, negated: self.below(2) == 0 }, [operands[0], operands[1]])
    }

    fn next_trigger(&mut self, b: &mut Builder) -> [ValueId; 2] {
        self.triggers += 1;
        [self.trigger, b.word(self.triggers)]
    }

    /// Runs `body`, and then forgets the values that it made.
    fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (words, floats, state) = (self.words.len(), self.floats.len(), self.state);
        let result = body(self);
        self.words.truncate(words);
        self.floats.truncate(floats);
        self.state = state;
        result
    }

    fn sequence(&mut self, b: &mut Builder, length: usize, depth: usize) {
        for _ in 0..length {
            let made = match self.below(24) {
                0 | 1 if depth > 0 => self.choice(b, depth - 1),
                2 if depth > 0 => self.repetition(b, depth - 1),
                3 if depth > 0 => self.departure(b),
                4 if depth > 0 => {
                    let count = self.below(4);
                    let kinds = self.kinds(count);
                    let ends = self.escapable(b, depth - 1, &[], kinds);
                    b.merge(&ends)
                }
                5 if !self.escapes.is_empty() => self.escape(b),
                _ => vec![self.instruction(b)],
            };
            self.offer(b, &made);
        }
    }

    fn nested(&mut self, b: &mut Builder, depth: usize, given: &[ValueId], kinds: &[Type]) -> Vec<ValueId> {
        self.scoped(|this| {
            this.offer(b, given);
            let length = this.pick(&[0, 1, 4, 12]);
            this.sequence(b, length, depth);
            this.values(b, kinds)
        })
    }

    fn choice(&mut self, b: &mut Builder, depth: usize) -> Vec<ValueId> {
        let ((condition, operands), count) = (self.check(b), self.below(5));
        let kinds = self.kinds(count);
        let ends = b.branch(condition, operands, self.pick(&[0.01, 0.1, 0.5, 0.9, 0.99])).map(|arm| {
            b.block = arm;
            let results = self.nested(b, depth, &[], &kinds);
            (b.block, results)
        });
        b.merge(&ends)
    }

    fn repetition(&mut self, b: &mut Builder, depth: usize) -> Vec<ValueId> {
        let (count, carried) = (b.word(self.below(4) as i64), self.pick(&[1, 3, 16]));
        let kinds = self.kinds(carried);
        let initial = self.values(b, &kinds);
        b.repeat(count, &initial, |b, counter, carried| {
            let header = BlockId(b.block.0 - 1);
            let mut ends = self.escapable(b, depth, &[carried, &[counter]].concat(), kinds);
            let (last, results) = ends.pop().unwrap();
            for (end, arguments) in ends {
                b.block = end;
                let next = b.op_with(Op::Add, counter, 1);
                b.end(Terminator::Jump(header, [arguments, vec![next]].concat()));
            }
            b.block = last;
            results
        })
    }

    /// Gives the blocks in which a new sequence can end. Its usual end is the last.
    fn escapable(
        &mut self,
        b: &mut Builder,
        depth: usize,
        given: &[ValueId],
        kinds: Vec<Type>,
    ) -> Vec<(BlockId, Vec<ValueId>)> {
        self.escapes.push(Escape { kinds: kinds.clone(), ends: Vec::new() });
        let results = self.nested(b, depth, given, &kinds);
        [self.escapes.pop().unwrap().ends, vec![(b.block, results)]].concat()
    }

    fn escape(&mut self, b: &mut Builder) -> Vec<ValueId> {
        let ((condition, operands), level) = (self.check(b), self.below(self.escapes.len()));
        let [leave, stay] = b.branch(condition, operands, self.pick(&[0.01, 0.3, 0.8]));
        b.block = leave;
        let results = self.nested(b, 0, &[], &self.escapes[level].kinds.clone());
        self.escapes[level].ends.push((b.block, results));
        b.block = stay;
        Vec::new()
    }

    fn departure(&mut self, b: &mut Builder) -> Vec<ValueId> {
        let operands = self.next_trigger(b);
        let [leave, stay] = b.branch(holds(Test::Equal), operands, 0.01);
        b.block = leave;
        let terminator = match self.below(2) {
            0 => Terminator::Return(self.value(b, Type::Word)),
            _ => Terminator::Exit(self.state(b).unwrap()),
        };
        b.end(terminator);
        b.block = stay;
        Vec::new()
    }

    fn instruction(&mut self, b: &mut Builder) -> ValueId {
        let [x, y, z] = self.words(b);
        let [f, g] = [(); 2].map(|()| self.value(b, Type::Float));
        match self.below(if self.makes_calls { 24 } else { 21 }) {
            0..=4 => b.op(self.pick(&[Op::Add, Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor]), &[x, y]),
            5 => {
                let count = if self.below(2) == 0 { b.op_with(Op::And, y, 63) } else { b.word(self.below(5) as i64) };
                b.op(self.pick(&[Op::ShiftLeft, Op::ShiftRight]), &[x, count])
            }
            6 => {
                let even = b.op_with(Op::And, y, !1);
                let divisors = [b.op_with(Op::Or, even, 2), b.word(10), b.word(16)];
                b.op(self.pick(&[Op::FloorDiv, Op::FloorMod]), &[x, self.pick(&divisors)])
            }
            7 | 8 => b.op(self.pick(&[Op::FloatAdd, Op::FloatSub, Op::FloatMul, Op::FloatDiv]), &[f, g]),
            9 => b.op(self.pick(&[Op::FloatNegate, Op::FloatAbs, Op::FloatSqrt, Op::FloatFloor]), &[f]),
            10 => b.op(Op::IntegerToFloat, &[x]),
            11 => {
                let (condition, [left, right]) = self.check(b);
                b.op(Op::Select { condition }, &[left, right, x, y])
            }
            12 | 13 => self.access(b, x, y),
            14..=16 => {
                let (operands, state) = (self.next_trigger(b), self.state(b));
                b.place(Op::Guard { condition: fails(Test::Equal) }, &operands, state)
            }
            17 | 18 => self.checked(b, [x, y]),
            19 => self.allocation(b, [x, y, z], f),
            20 => {
                let state = self.state(b);
                b.place(Op::Poll, &[], state)
            }
            21 => b.op(leaf(Type::Float), &[f, x, g]),
            _ => {
                let on_unwind = self.pick(&[OnUnwind::Continue, OnUnwind::Exit, OnUnwind::Propagate]);
                let (op, state) = (runtime_call(self.below(3) > 0, on_unwind), self.state(b));
                b.place(op, &[x, y, z], state)
            }
        }
    }

    fn checked(&mut self, b: &mut Builder, operands: [ValueId; 2]) -> ValueId {
        let [trigger, number] = self.next_trigger(b);
        let operands = operands.map(|operand| {
            let (large, small) = (b.word(self.pick(&[i64::MAX, i64::MIN])), b.op_with(Op::ShiftRight, operand, 33));
            b.op(Op::Select { condition: holds(Test::Equal) }, &[trigger, number, large, small])
        });
        self.offer(b, &operands);
        let state = self.state(b);
        b.place(self.pick(&[Op::Add, Op::Sub, Op::Mul]), &[operands[0], self.pick(&operands)], state)
    }

    fn access(&mut self, b: &mut Builder, index: ValueId, word: ValueId) -> ValueId {
        let (width, offset) = (self.pick(&[Width::Byte, Width::Half, Width::Word]), MEMORY + self.below(4) as i32);
        let (context, index) = (b.context(), b.op_with(Op::And, index, 7));
        let bases = [context, b.op(Op::Add, &[context, index]), b.op_with(Op::Add, context, 16)];
        let indexes = [index, b.op_with(Op::Add, index, 2), b.word(3)];
        let operands = [word, self.pick(&bases), self.pick(&indexes)];
        let operands = &operands[..2 + self.below(2)];
        match self.below(2) {
            0 => b.op(Op::Store { width, offset }, operands),
            _ => b.op(Op::Load { width, offset }, &operands[1..]),
        }
    }

    /// Addresses differ between runs, so only what is read back from an object is offered.
    fn allocation(&mut self, b: &mut Builder, words: [ValueId; 3], float: ValueId) -> ValueId {
        match self.below(3) {
            0 => {
                let object = b.op(Op::Allocate { size: 64, run: RUN, interior: 0 }, &words);
                b.op(Op::Load { width: Width::Word, offset: 8 * self.below(3) as i32 }, &[object])
            }
            1 => {
                let boxed = b.op(Op::BoxInteger, &words[..1]);
                b.op(leaf(Type::Word), &[boxed])
            }
            _ => {
                let (boxed, state) = (b.op(Op::BoxFloat, &[float]), self.state(b));
                b.place(Op::UnboxFloat, &[boxed], state.filter(|_| self.below(2) == 0))
            }
        }
    }
}

/// Also gives the number of places that the first argument can make fail.
fn generate(seed: u64, length: usize, state_size: usize) -> (Graph, i64) {
    let mut triggers = 0;
    let graph = function(|b, parameters: [_; 10]| {
        let mut generator = Generator {
            seed,
            trigger: parameters[0],
            triggers: 0,
            words: parameters[1..].to_vec(),
            floats: vec![b.op(Op::IntegerToFloat, &parameters[1..2])],
            state: None,
            state_size,
            escapes: Vec::new(),
            makes_calls: seed.is_multiple_of(2),
        };
        generator.sequence(b, length, 3);
        triggers = generator.triggers;
        let state = generator.state(b);
        let arguments: [_; 3] = generator.words(b);
        b.place(runtime_call(true, OnUnwind::Continue), &arguments, state)
    });
    (graph, triggers)
}

fn check_seed(seed: u64, length: usize, state_size: usize) {
    let (graph, triggers) = generate(seed, length, state_size);
    mock().context.poll.set(if seed.is_multiple_of(3) { usize::MAX } else { 0 });
    mock().polls_left.set(seed as u32 % 40);
    let word =
        |trigger: i64, index: i64| (seed as i64 + trigger + index).wrapping_mul(-0x61c8_8646_80b5_83eb) >> (index * 6);
    let arguments = |trigger| (0..10).map(|i| if i == 0 { trigger } else { word(trigger, i) }).collect::<Vec<_>>();
    check(&graph, (0..=triggers).step_by(triggers as usize / 40 + 1).map(arguments));
}

/// `TRUBY_CODEGEN_SEEDS` asks for a longer run.
#[test]
fn random_graphs_agree_with_the_reference() {
    let seeds = std::env::var("TRUBY_CODEGEN_SEEDS").map_or(300, |count| count.parse().unwrap());
    for seed in 0..seeds {
        check_seed(seed, 5 + seed as usize % 70, [2, 6, 12, 30, 60][seed as usize % 5]);
    }
}

#[test]
fn a_large_graph_with_large_states_agrees_with_the_reference() {
    check_seed(1, 2000, 32);
}
