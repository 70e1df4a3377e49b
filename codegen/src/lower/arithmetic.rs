//! Selects instructions for integer and float arithmetic.

use super::Input::{self, Any, Constant, Lasting, Memory, Register};
use super::{Lowering, Output};
use crate::lir::{Clobbers, Kind};
use crate::x64::{Address, Alu, FloatOp};
use truby_ir::{Op, ValueId};

impl Lowering<'_> {
    pub(super) fn alu(&mut self, value: ValueId) {
        let instruction = &self.graph[value];
        let (op, state) = (instruction.op, instruction.state);
        let [left, right] = self.ordered_operands(value, op != Op::Sub);
        let result = Output::Register(value);
        match (op, self.constant(left), self.constant(right), state) {
            (Op::Add, _, _, None) => self.add(value, left, right),
            (Op::Sub, _, Some(bits), None) => {
                self.push(Kind::Add, result, &[Register(left), Constant(bits.wrapping_neg())], None);
            }
            (Op::Sub, Some(0), _, None) => self.push(Kind::Negate, Output::InPlace(value), &[Register(right)], None),
            (Op::And, _, Some(0xffff_ffff), _) => self.push(Kind::ZeroExtend, result, &[Any(left)], None),
            _ => {
                let alu = match op {
                    Op::Add => Alu::Add,
                    Op::Sub => Alu::Sub,
                    Op::And => Alu::And,
                    Op::Or => Alu::Or,
                    _ => Alu::Xor,
                };
                self.push(Kind::Alu(alu), Output::InPlace(value), &[Register(left), Any(right)], state);
            }
        }
    }

    fn add(&mut self, value: ValueId, left: ValueId, right: ValueId) {
        let address = match self.constant(right).map(i32::try_from) {
            Some(Ok(offset)) => self.absorbable(left, Op::Add).and_then(|[base, index]| {
                let has_constant = self.constant(base).or(self.constant(index)).is_some();
                (!has_constant).then(|| Address::new(Some(base), offset).indexed(Some(index), 0))
            }),
            Some(Err(_)) => None,
            None => [(left, right), (right, left)].into_iter().find_map(|(base, shifted)| {
                let [index, count] = self.absorbable(shifted, Op::ShiftLeft)?;
                let shift = self.constant(count).filter(|count| (0..=3).contains(count))?;
                Some(Address::new(Some(base), 0).indexed(Some(index), shift as u8))
            }),
        };
        match address {
            Some(address) => self.push(Kind::LoadAddress, Output::Register(value), &[Memory(address)], None),
            None => self.push(Kind::Add, Output::Register(value), &[Register(left), Any(right)], None),
        }
    }

    /// `value = operand + (operand << shift) + offset`.
    pub(super) fn scale(&mut self, value: ValueId, operand: ValueId, shift: u8, offset: i32) {
        let address = Address::new(Some(operand), offset).indexed(Some(operand), shift);
        self.push(Kind::LoadAddress, Output::Register(value), &[Memory(address)], None);
    }

    pub(super) fn multiply(&mut self, value: ValueId) {
        let [left, right] = self.ordered_operands(value, true);
        let state = self.graph[value].state;
        match (self.constant(right), state) {
            (Some(factor @ (3 | 5 | 9)), None) => self.scale(value, left, (factor - 1).ilog2() as u8, 0),
            (Some(factor), None) if factor.count_ones() == 1 => {
                self.shift(value, true, left, Constant(factor.trailing_zeros().into()));
            }
            (Some(factor), _) if i32::try_from(factor).is_ok() => {
                self.push(Kind::Multiply, Output::Register(value), &[Any(left), Constant(factor)], state);
            }
            _ => self.push(Kind::Multiply, Output::InPlace(value), &[Register(left), Any(right)], state),
        }
    }

    pub(super) fn divide(&mut self, value: ValueId, floored: bool, remainder: bool) {
        let [dividend, divisor] = self.ordered_operands(value, false);
        match self.constant(divisor).filter(|&divisor| divisor > 0) {
            Some(divisor) if divisor.count_ones() == 1 && remainder => {
                self.push(
                    Kind::Alu(Alu::And),
                    Output::InPlace(value),
                    &[Register(dividend), Constant(divisor - 1)],
                    None,
                );
            }
            Some(divisor) if divisor.count_ones() == 1 => {
                self.shift(value, false, dividend, Constant(divisor.trailing_zeros().into()));
            }
            Some(divisor) => {
                let result = Output::Clobbering(value, Clobbers::Rdx);
                self.push(Kind::DivideByConstant { floored, remainder, divisor }, result, &[Lasting(dividend)], None);
            }
            None => {
                let result = Output::Clobbering(value, Clobbers::RaxAndRdx);
                self.push(Kind::Divide { floored, remainder }, result, &[Any(dividend), Lasting(divisor)], None);
            }
        }
    }

    pub(super) fn shift(&mut self, value: ValueId, left: bool, operand: ValueId, count: Input) {
        let count = if let Register(count) = count { self.register_or_constant(count) } else { count };
        match count {
            Constant(1) if left => self.scale(value, operand, 0, 0),
            Constant(_) => self.push(Kind::Shift { left }, Output::InPlace(value), &[Register(operand), count], None),
            _ => self.push(Kind::Shift { left }, Output::Register(value), &[Any(operand), count], None),
        }
    }

    pub(super) fn float_arithmetic(&mut self, value: ValueId) {
        let op = self.graph[value].op;
        let [left, right] = self.ordered_operands(value, matches!(op, Op::FloatAdd | Op::FloatMul));
        let (op, right) = match (op, self.constant(right).and_then(exact_reciprocal)) {
            (Op::FloatAdd, _) => (FloatOp::Add, Any(right)),
            (Op::FloatSub, _) => (FloatOp::Sub, Any(right)),
            (Op::FloatMul, _) => (FloatOp::Mul, Any(right)),
            (_, Some(reciprocal)) => (FloatOp::Mul, Constant(reciprocal)),
            (_, None) => (FloatOp::Div, Any(right)),
        };
        self.push(Kind::Float(op), Output::Register(value), &[Register(left), right], None);
    }

    pub(super) fn float_function(&mut self, value: ValueId) {
        let operand = Register(self.graph[value].operands[0]);
        let (op, second) = match self.graph[value].op {
            Op::FloatNegate => (FloatOp::Xor, Constant(i64::MIN)),
            Op::FloatAbs => (FloatOp::And, Constant(i64::MAX)),
            _ => (FloatOp::Sqrt, operand),
        };
        self.push(Kind::Float(op), Output::Register(value), &[operand, second], None);
    }

    /// The two operands. If they commute, the first is the one whose register is best overwritten.
    fn ordered_operands(&self, value: ValueId, commutes: bool) -> [ValueId; 2] {
        let (left, right) = (self.graph[value].operands[0], self.graph[value].operands[1]);
        let reluctance = |operand: ValueId| {
            let outlives = self.is_live(operand) || self.facts[operand.index()].loop_depth < self.loop_depth;
            // A loop's parameter probably receives the result.
            (self.constant(operand).is_some(), outlives, !self.facts[operand.index()].is_loop_parameter)
        };
        if commutes && reluctance(right) < reluctance(left) { [right, left] } else { [left, right] }
    }
}

/// The bits of the reciprocal, if multiplying by it always gives what dividing by the float with these bits does.
fn exact_reciprocal(bits: i64) -> Option<i64> {
    let reciprocal = f64::from_bits(bits as u64).recip();
    let is_power_of_two = bits.trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    (is_power_of_two && reciprocal.is_normal()).then_some(reciprocal.to_bits() as i64)
}
