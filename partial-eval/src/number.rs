//! Arithmetic on plain integers and floats, and moving between those and tagged values.

use crate::evaluator::{Evaluator, OnMiss};
use crate::facts::{Bool, FLOAT_KEY, INTEGER_KEY};
use crate::guard::speculation;
use crate::range::Range;
use truby_ast_nodes::machine::{Comparison, FloatOp, IntOp};
use truby_deopt::state::{Purpose, Reason, Val};
use truby_ir::{Effect, Op, Test, Type, ValueId};
use truby_runtime::Value;

impl Evaluator {
    /// `value` as a tagged word. A virtual object is allocated for that.
    pub fn tagged(&mut self, value: Val) -> ValueId {
        match self.resolve(value) {
            Val::Constant(constant) => self.builder.word(constant.bits() as i64),
            Val::Tagged(id) => id,
            Val::Virtual(key) => self.allocate(key),
            Val::Integer(id) if let Some(tagged) = self.recall_result(Op::TagInteger, &[id]) => tagged,
            Val::Integer(id) if self.range(id).is_within(Range::FIXNUM) => {
                let tagged = self.pure(Op::TagInteger, &[id]);
                self.learn_class(tagged, INTEGER_KEY);
                let one = self.builder.word(1);
                self.record_result(Op::ShiftRight, &[tagged, one], id);
                tagged
            }
            Val::Integer(id) => self.pure(Op::BoxInteger, &[id]),
            Val::Float(id) => self.pure(Op::BoxFloat, &[id]),
        }
    }

    /// `value` as a plain integer, if it is known to be one.
    pub fn known_int(&mut self, value: Val) -> Option<ValueId> {
        if let Val::Integer(id) = value {
            return Some(id);
        }
        if let Some(constant) = self.as_constant(value) {
            return constant.as_fixnum().map(|number| self.builder.word(number));
        }
        self.known_class(value).filter(|&key| key == INTEGER_KEY)?;
        let (tagged, one) = (self.tagged(value), self.builder.word(1));
        self.recall_result(Op::ShiftRight, &[tagged, one]).or_else(|| {
            let id = self.pure(Op::ShiftRight, &[tagged, one]);
            self.info(id).range = Range::FIXNUM;
            self.record_result(Op::TagInteger, &[id], tagged);
            Some(id)
        })
    }

    pub fn known_float(&mut self, value: Val) -> Option<ValueId> {
        if let Val::Float(id) = value {
            return Some(id);
        }
        if let Some(constant) = self.as_constant(value) {
            return constant.as_float().map(|number| self.builder.real(number));
        }
        self.known_class(value).filter(|&key| key == FLOAT_KEY)?;
        let tagged = self.tagged(value);
        self.recall_result(Op::UnboxFloat, &[tagged]).or_else(|| Some(self.unbox_float(tagged)))
    }

    /// If the last instruction is the guard that `tagged` is a float, the two become one.
    fn unbox_float(&mut self, tagged: ValueId) -> ValueId {
        let block = self.block();
        let graph = &mut self.builder.graph;
        let is_its_guard = |&last: &ValueId| {
            matches!(graph[last].op, Op::Guard { condition } if condition.test == Test::IsFloat && !condition.negated)
                && graph[last].operands[0] == tagged
        };
        let state = graph[block].instructions.last().copied().filter(is_its_guard).and_then(|guard| {
            graph[block].instructions.pop();
            graph[guard].state
        });
        let id = self.emit_with(Op::UnboxFloat, &[tagged], state);
        self.record_result(Op::UnboxFloat, &[tagged], id);
        self.record_result(Op::BoxFloat, &[id], tagged);
        id
    }

    pub fn expect_class(&mut self, value: Val, key: u32, name: &'static str) -> Option<()> {
        let test = self.class_is(value, key);
        self.expect(test, speculation(Reason::Type, name, Some(value)))
    }

    pub fn integer_value(&mut self, number: ValueId) -> Val {
        self.as_constant(Val::Integer(number)).map_or(Val::Integer(number), Val::Constant)
    }

    pub fn float_value(&mut self, number: ValueId) -> Val {
        let immediate = self.float_constant(number).map(Value::from).filter(|value| !value.is_pointer());
        immediate.map_or(Val::Float(number), Val::Constant)
    }

    pub fn float_constant(&self, number: ValueId) -> Option<f64> {
        self.builder.graph.constant(number).map(|bits| f64::from_bits(bits as u64))
    }

    pub fn integer_op(&mut self, op: IntOp, a: ValueId, b: ValueId) -> Option<ValueId> {
        let (x, y) = (self.range(a), self.range(b));
        if let Some(result) = x.single().zip(y.single()).and_then(|(a, b)| op.apply(a, b)) {
            return Some(self.builder.word(result));
        }
        let is_all_ones = |mask: i64| mask >= 0 && mask & mask.wrapping_add(1) == 0;
        match (op, y.single()) {
            (IntOp::Add | IntOp::Mul | IntOp::And | IntOp::Or | IntOp::Xor, None) if x.single().is_some() => {
                return self.integer_op(op, b, a);
            }
            (IntOp::Add | IntOp::Sub | IntOp::Or | IntOp::Xor | IntOp::ShiftLeft | IntOp::ShiftRight, Some(0)) => {
                return Some(a);
            }
            (IntOp::Mul | IntOp::Div, Some(1)) => return Some(a),
            (IntOp::And, Some(mask)) if is_all_ones(mask) && x.is_within(Range::up_to(mask)) => return Some(a),
            _ => {}
        }
        let b = y.single().map_or(b, |number| self.builder.word(number));
        let (range, always_fits) = Range::apply(op, x, y);
        let (instruction, overflow) = match op {
            IntOp::Add => (Op::Add, Some(Test::AddOverflows)),
            IntOp::Sub => (Op::Sub, Some(Test::SubOverflows)),
            IntOp::Mul => (Op::Mul, Some(Test::MulOverflows)),
            IntOp::Div => (if x.low >= 0 { Op::UnsignedDiv } else { Op::FloorDiv }, None),
            IntOp::Mod => (if x.low >= 0 { Op::UnsignedMod } else { Op::FloorMod }, None),
            IntOp::And => (Op::And, None),
            IntOp::Or => (Op::Or, None),
            IntOp::Xor => (Op::Xor, None),
            IntOp::ShiftLeft => (Op::ShiftLeft, None),
            IntOp::ShiftRight => (Op::ShiftRight, None),
        };
        if let Some(result) = self.recall_result(instruction, &[a, b]) {
            return Some(result);
        }
        let fits = || speculation(Reason::Overflow, "a result that fits 64 bits", None);
        let mut state = None;
        match overflow.filter(|_| !always_fits) {
            Some(test) if matches!(self.on_miss, OnMiss::Collect(_)) => {
                let overflows = self.test(test, a, b);
                self.expect(!overflows, fits())?;
            }
            Some(_) => state = Some(self.state(self.trail.clone(), Purpose::Guard(self.blamed(fits())))),
            None => {}
        }
        let result = self.emit_with(instruction, &[a, b], state);
        if op == IntOp::ShiftLeft && !always_fits {
            let back = self.emit(Op::ShiftRight, &[result, b]);
            let is_whole = self.test(Test::Equal, back, a);
            self.expect(is_whole, fits())?;
        }
        self.info(result).range = range;
        self.record_result(instruction, &[a, b], result);
        Some(result)
    }

    /// Equal operations are not shared, since each NaN is an object of its own.
    pub fn real_op(&mut self, op: FloatOp, a: ValueId, b: ValueId) -> ValueId {
        let (x, y) = (self.float_constant(a), self.float_constant(b));
        if let Some(result) = x.zip(y).map(|(a, b)| op.apply(a, b)).filter(|result| !result.is_nan()) {
            return self.builder.real(result);
        }
        let has_exact_inverse =
            |number: &f64| number.to_bits() << 12 == 0 && number.is_normal() && number.recip().is_normal();
        match op {
            FloatOp::Add => self.emit(Op::FloatAdd, &[a, b]),
            FloatOp::Sub => self.emit(Op::FloatSub, &[a, b]),
            FloatOp::Mul => self.emit(Op::FloatMul, &[a, b]),
            FloatOp::Div if let Some(divisor) = y.filter(has_exact_inverse) => {
                let inverse = self.builder.real(divisor.recip());
                self.emit(Op::FloatMul, &[a, inverse])
            }
            FloatOp::Div => self.emit(Op::FloatDiv, &[a, b]),
            FloatOp::Negate => self.emit(Op::FloatNegate, &[a]),
            FloatOp::Abs => self.emit(Op::FloatAbs, &[a]),
            FloatOp::Sqrt => self.emit(Op::FloatSqrt, &[a]),
            FloatOp::Floor => self.emit(Op::FloatFloor, &[a]),
            FloatOp::Ceil => self.emit(Op::FloatCeil, &[a]),
            FloatOp::Call(function) => self
                .pure(Op::CallLeaf { address: function as usize, result: Type::Float, effect: Effect::Pure }, &[a, b]),
        }
    }

    pub fn compare_reals(&mut self, comparison: Comparison, a: ValueId, b: ValueId) -> Bool {
        match comparison {
            _ if let (Some(a), Some(b)) = (self.float_constant(a), self.float_constant(b)) => {
                Bool::Known(comparison.apply(a, b))
            }
            Comparison::Equal => self.test(Test::FloatEqual, a, b),
            Comparison::Less => self.test(Test::FloatLess, a, b),
            Comparison::Greater => self.test(Test::FloatLess, b, a),
            Comparison::LessOrEqual => self.test(Test::FloatLessOrEqual, a, b),
            Comparison::GreaterOrEqual => self.test(Test::FloatLessOrEqual, b, a),
        }
    }
}
