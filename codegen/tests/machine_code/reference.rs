//! Says what a graph means by evaluating it directly, and holds machine code to that.

use crate::mock::{self, Event, FLOAT_KEY, RESUMED, mock, read};
use truby_ir::abi::*;
use truby_ir::*;

/// Checks the compiled graph on each list of arguments, for its result, events and memory.
pub fn check<A: AsRef<[i64]>>(graph: &Graph, inputs: impl IntoIterator<Item = A>) {
    let address = mock().install(graph);
    for arguments in inputs {
        let arguments = arguments.as_ref();
        let expected = observe(graph, || evaluate(graph, arguments));
        let actual = observe(graph, || mock().run(address, arguments));
        assert!(actual == expected, "{arguments:?}\n{actual:?}\n{expected:?}\n{graph}\n{}", mock().listing(graph));
    }
}

fn observe(graph: &Graph, run: impl FnOnce() -> (i64, Vec<Event>)) -> (i64, Vec<Event>, Vec<i64>) {
    let memory = &mock().context.memory;
    memory.iter().zip(1..).for_each(|(word, index)| word.set(0x0181_f2e3_8405_a6c7_i64.wrapping_mul(index)));
    let polls = mock().polls_left.get();
    let (result, mut events) = run();
    mock().polls_left.set(polls);
    for event in &mut events {
        if let Event::Exit(state, values) | Event::Call(state, values) = event {
            // Which NaN an operation gives is not specified.
            let is_nan = |value, bits| graph.result_type(value) == Some(Type::Float) && float(bits).is_nan();
            values
                .iter_mut()
                .zip(&graph[*state])
                .filter(|(bits, v)| is_nan(**v, **bits))
                .for_each(|(bits, _)| *bits = -1);
        }
    }
    (result, events, memory.iter().map(|word| word.get()).collect())
}

fn float(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}

fn bits(float: f64) -> i64 {
    float.to_bits() as i64
}

struct Evaluator<'a> {
    graph: &'a Graph,
    values: Vec<i64>,
    events: Vec<Event>,
}

fn evaluate(graph: &Graph, arguments: &[i64]) -> (i64, Vec<Event>) {
    let initial = |instruction: &Instruction| match instruction.op {
        Op::Constant { bits, .. } => bits,
        Op::Context => mock().runtime.context as i64,
        _ => 0,
    };
    let mut evaluator = Evaluator { graph, values: graph.instructions.iter().map(initial).collect(), events: vec![] };
    let (Ok(result) | Err(result)) = evaluator.run(arguments.to_vec());
    (result, evaluator.events)
}

impl Evaluator<'_> {
    fn get(&self, values: &[ValueId]) -> Vec<i64> {
        values.iter().map(|value| self.values[value.index()]).collect()
    }

    fn exit(&mut self, state: StateId) -> Result<i64, i64> {
        self.events.push(Event::Exit(state, self.get(&self.graph[state])));
        Err(RESUMED)
    }

    fn run(&mut self, mut arguments: Vec<i64>) -> Result<i64, i64> {
        let mut block = BlockId::ENTRY;
        loop {
            for (parameter, &argument) in self.graph[block].parameters.iter().zip(&arguments) {
                self.values[parameter.index()] = argument;
            }
            for &value in &self.graph[block].instructions {
                self.values[value.index()] = self.instruction(&self.graph[value])?;
            }
            arguments = self.get(self.graph[block].terminator.operands());
            block = match self.graph[block].terminator {
                Terminator::Jump(target, _) => target,
                Terminator::Branch(check, yes, _) if holds(check.condition, &arguments) => yes,
                Terminator::Branch(_, _, no) => no,
                Terminator::Return(_) => return Ok(arguments[0]),
                Terminator::Exit(state) => return self.exit(state),
                Terminator::Open => unreachable!(),
            };
        }
    }

    /// An error is what the function returns, having been left early.
    fn instruction(&mut self, instruction: &Instruction) -> Result<i64, i64> {
        let operands = self.get(&instruction.operands);
        let [a, b] = [0, 1].map(|index| operands.get(index).copied().unwrap_or(0));
        let (x, y) = (float(a), float(b));
        let checked = |(result, overflows): (i64, bool)| (!overflows || instruction.state.is_none()).then_some(result);
        let result = match instruction.op {
            Op::Add => checked(a.overflowing_add(b)),
            Op::Sub => checked(a.overflowing_sub(b)),
            Op::Mul => checked(a.overflowing_mul(b)),
            Op::UnboxFloat => unbox_float(a),
            Op::Guard { condition } => holds(condition, &operands).then_some(0),
            Op::Poll if mock().context.poll.get() == 0 => Some(0),
            Op::Poll => (mock().polls_left.replace(mock().polls_left.get().wrapping_sub(1)) != 0).then_some(0),
            Op::CallRuntime { reenters, on_unwind, .. } => {
                if reenters {
                    let state = instruction.state.unwrap();
                    self.events.push(Event::Call(state, self.get(&self.graph[state])));
                }
                match (mock::mix(a, &[b, operands[2]]), on_unwind) {
                    (0, OnUnwind::Propagate) => return Err(0),
                    (0, OnUnwind::Exit) => None,
                    (result, _) => Some(result),
                }
            }
            op => Some(match op {
                Op::FloorDiv | Op::UnsignedDiv => a / b - i64::from(a % b != 0 && (a < 0) != (b < 0)),
                Op::FloorMod | Op::UnsignedMod => a % b + if a % b != 0 && (a < 0) != (b < 0) { b } else { 0 },
                Op::And => a & b,
                Op::Or => a | b,
                Op::Xor => a ^ b,
                Op::ShiftLeft => a << b,
                Op::ShiftRight => a >> b,
                Op::FloatAdd => bits(x + y),
                Op::FloatSub => bits(x - y),
                Op::FloatMul => bits(x * y),
                Op::FloatDiv => bits(x / y),
                Op::FloatNegate => bits(-x),
                Op::FloatAbs => bits(x.abs()),
                Op::FloatSqrt => bits(x.sqrt()),
                Op::FloatFloor => bits(x.floor()),
                Op::FloatCeil => bits(x.ceil()),
                Op::IntegerToFloat => bits(a as f64),
                Op::FloatToInteger => x as i64,
                Op::TagInteger => a << 1 | 1,
                Op::BoxInteger => a.checked_mul(2).map_or_else(|| mock::box_integer(a) as i64, |doubled| doubled | 1),
                Op::BoxFloat => box_float(x),
                Op::Select { condition } => operands[if holds(condition, &operands) { 2 } else { 3 }],
                Op::Load { width, offset } => load(address(&operands, width, offset), width),
                Op::Store { width, offset } => store(address(&operands[1..], width, offset), width, a),
                Op::Allocate { size, interior, .. } => allocate(size, interior.into(), &operands),
                Op::CallLeaf { result: Type::Word, .. } => unbox_integer(a),
                Op::CallLeaf { .. } => bits(blend(x, b, float(operands[2]))),
                _ => unreachable!("{op} has tests of its own"),
            }),
        };
        result.map_or_else(|| self.exit(instruction.state.unwrap()), Ok)
    }
}

fn holds(condition: Condition, operands: &[i64]) -> bool {
    let (a, b) = (operands[0], operands[1]);
    condition.negated
        != match condition.test {
            Test::Equal => a == b,
            Test::Less => a < b,
            Test::Below => (a as u64) < b as u64,
            Test::NoBits => a & b == 0,
            Test::FloatEqual => float(a) == float(b),
            Test::FloatLess => float(a) < float(b),
            Test::FloatLessOrEqual => float(a) <= float(b),
            Test::AddOverflows => a.checked_add(b).is_none(),
            Test::SubOverflows => a.checked_sub(b).is_none(),
            Test::MulOverflows => a.checked_mul(b).is_none(),
            Test::Truthy => a | FALSY_BIT != FALSE,
            Test::IsFloat => unbox_float(a).is_some(),
            Test::Header { offset, expected, .. } => has_header(a, offset.into(), expected),
        }
}

fn has_header(word: i64, offset: i32, expected: u32) -> bool {
    word & POINTER_MASK == 0 && load(address(&[word], Width::Half, offset), Width::Half) == expected.into()
}

fn address(operands: &[i64], width: Width, offset: i32) -> usize {
    (operands[0] + operands.get(1).unwrap_or(&0) * width as i64 + i64::from(offset)) as usize
}

fn mask(width: Width) -> i64 {
    (u64::MAX >> (64 - 8 * width as u32)) as i64
}

fn load(address: usize, width: Width) -> i64 {
    read(address) & mask(width)
}

fn store(address: usize, width: Width, word: i64) -> i64 {
    mock::write(address, read(address) & !mask(width) | word & mask(width));
    word
}

fn allocate(size: u32, interior: usize, words: &[i64]) -> i64 {
    let object = mock::allocate(size as usize) as i64;
    for (index, &word) in words.iter().enumerate() {
        let word = if index == interior && index > 0 { word.wrapping_add(object) } else { word };
        mock::write(object as usize + 8 * index, word);
    }
    object
}

pub fn box_float(value: f64) -> i64 {
    let immediate = value.to_bits().wrapping_add(FLONUM_BIAS).rotate_left(FLONUM_ROTATION);
    (if immediate & 3 == FLONUM_TAG && !value.is_nan() { immediate } else { mock::box_float(value) }) as i64
}

pub fn unbox_float(word: i64) -> Option<i64> {
    if word as u64 & 3 == FLONUM_TAG {
        return Some((word as u64).rotate_right(FLONUM_ROTATION).wrapping_sub(FLONUM_BIAS) as i64);
    }
    has_header(word, CLASS_KEY_OFFSET, FLOAT_KEY).then(|| read(word as usize + BOXED_FLOAT_OFFSET as usize))
}

extern "C" fn unbox_integer(word: i64) -> i64 {
    mock::trash_registers();
    if word & 1 == 1 { word >> 1 } else { read(word as usize + 8) }
}

extern "C" fn blend(first: f64, second: i64, third: f64) -> f64 {
    mock::trash_registers();
    first * 0.5 + (second % 16) as f64 - third
}

/// The two leaf calls that the evaluator knows.
pub fn leaf(result: Type) -> Op {
    let address = if result == Type::Word { unbox_integer as *const () } else { blend as *const () } as usize;
    Op::CallLeaf { address, result, effect: Effect::Pure }
}

/// The runtime calls that the evaluator knows. They take three words.
pub fn runtime_call(reenters: bool, on_unwind: OnUnwind) -> Op {
    let address = if reenters { mock::observe as *const () } else { mock::mix as *const () } as usize;
    Op::CallRuntime { address, direct: 1, reenters, on_unwind }
}
