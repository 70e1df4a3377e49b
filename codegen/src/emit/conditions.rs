//! Turns tests into flags, and those into jumps and selections.

use super::Emitter;
use crate::x64::convention::{FLOAT_SCRATCH, SCRATCH};
use crate::x64::{Address, Alu, Assembler, Flags, Label, Place, Register};
use truby_ir::abi::{CLASS_KEY_OFFSET, FALSE, FALSY_BIT, FLONUM_TAG, POINTER_MASK};
use truby_ir::{Condition, Test, Width};

const FLONUM_MASK: i64 = 3;

/// Sets the zero flag if `value` is an immediate float.
pub fn test_flonum(asm: &mut Assembler, value: Register) {
    asm.lea(SCRATCH, Address::new(value, -(FLONUM_TAG as i32)));
    asm.test(SCRATCH, FLONUM_MASK);
}

fn compare_header(asm: &mut Assembler, object: Register, offset: i32, expected: u32) {
    asm.alu(Alu::Compare, Address::new(object, offset).with_width(Width::Half), i64::from(expected as i32));
}

impl Emitter<'_> {
    pub(super) fn jump_unless(&mut self, condition: Condition, operands: [Place; 2], target: Label) {
        let mut test = condition.test;
        if let Test::Header { offset, expected, is_pointer: false } = test
            && !condition.negated
        {
            self.asm.test(operands[0], POINTER_MASK);
            self.asm.jump_if(Flags::NotEqual, target);
            test = Test::Header { offset, expected, is_pointer: true };
        }
        let holds = self.flags(test, operands);
        self.asm.jump_if(holds.negated_if(!condition.negated), target);
    }

    pub(super) fn select(&mut self, condition: Condition, operands: [Place; 2], to: Register, yes: Place, no: Place) {
        let holds = self.flags(condition.test, operands).negated_if(condition.negated);
        // Start from the choice that is in place already, or else from a constant, which `cmov` cannot take.
        let starts_with_yes = yes == to.into() || no != to.into() && matches!(yes, Place::Constant(_));
        let (first, second) = if starts_with_yes { (yes, no) } else { (no, yes) };
        self.asm.mov(to, first);
        self.asm.move_if(holds.negated_if(starts_with_yes), to, second);
    }

    pub(super) fn heap_float_test(&self) -> Test {
        Test::Header { offset: CLASS_KEY_OFFSET as i8, expected: self.runtime.float_key, is_pointer: false }
    }

    /// Sets the flags, and says which of them mean that the test holds.
    fn flags(&mut self, test: Test, [left, right]: [Place; 2]) -> Flags {
        let asm = &mut self.asm;
        match test {
            Test::Equal | Test::Less | Test::Below | Test::NoBits => self.compare(test, left, right),
            Test::FloatEqual => {
                asm.floats_equal(FLOAT_SCRATCH, right.float(), left);
                asm.mov(SCRATCH, FLOAT_SCRATCH);
                asm.test(SCRATCH, SCRATCH);
                Flags::NotEqual
            }
            Test::FloatLess | Test::FloatLessOrEqual => {
                asm.compare_floats(right.float(), left);
                if test == Test::FloatLess { Flags::Above } else { Flags::AboveOrEqual }
            }
            Test::AddOverflows | Test::SubOverflows => {
                asm.mov(SCRATCH, left);
                asm.alu(if test == Test::AddOverflows { Alu::Add } else { Alu::Sub }, SCRATCH, right);
                Flags::Overflow
            }
            Test::MulOverflows => {
                asm.multiply(SCRATCH, left, right);
                Flags::Overflow
            }
            Test::Truthy => {
                asm.lea(SCRATCH, Address::new(left.word(), -(FALSE & !FALSY_BIT) as i32));
                asm.test(SCRATCH, !FALSY_BIT);
                Flags::NotEqual
            }
            Test::IsFloat => {
                test_flonum(asm, left.word());
                let immediate = asm.skip_if(Flags::Equal);
                self.flags(self.heap_float_test(), [left, right]);
                self.asm.land(immediate);
                Flags::Equal
            }
            Test::Header { offset, expected, is_pointer } => {
                let not_pointer = (!is_pointer).then(|| {
                    asm.test(left, POINTER_MASK);
                    asm.skip_if(Flags::NotEqual)
                });
                compare_header(asm, left.word(), offset.into(), expected);
                if let Some(skip) = not_pointer {
                    asm.land(skip);
                }
                Flags::Equal
            }
        }
    }

    fn compare(&mut self, test: Test, left: Place, right: Place) -> Flags {
        let swapped = matches!(left, Place::Constant(_));
        let (left, right) = if swapped { (right, left) } else { (left, right) };
        match (test, left, right) {
            (Test::NoBits, ..) => self.asm.test(left, right),
            (_, Place::Word(_), Place::Constant(0)) => self.asm.test(left, left),
            _ => self.asm.alu(Alu::Compare, left, right),
        }
        match (test, swapped) {
            (Test::Less, false) => Flags::Less,
            (Test::Less, true) => Flags::Greater,
            (Test::Below, false) => Flags::Below,
            (Test::Below, true) => Flags::Above,
            _ => Flags::Equal,
        }
    }
}
