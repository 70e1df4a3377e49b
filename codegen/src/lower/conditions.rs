//! Chooses the operands of a test, letting it read memory itself where that saves a load.

use super::Input::{self, Any, Constant, Register};
use super::Lowering;
use truby_ir::{Effect, Op, Test, ValueId, Width};

/// How many instructions a load may move past to join its comparison.
const LOAD_REACH: usize = 4;

impl Lowering<'_> {
    pub(super) fn compared(&self, test: Test, [left, right]: [ValueId; 2]) -> [Input; 2] {
        match test {
            Test::Equal | Test::Less | Test::Below | Test::NoBits => {
                if let Some(memory) = self.absorbed_load(test, left, right) {
                    [memory, self.register_or_constant(right)]
                } else if let Some(memory) = self.absorbed_load(test, right, left) {
                    [self.register_or_constant(left), memory]
                } else if self.constant(left).or(self.constant(right)).is_some() {
                    [Any(left), Any(right)]
                } else {
                    [Register(left), Any(right)]
                }
            }
            Test::FloatEqual if self.constant(right).is_some() => [Any(right), Register(left)],
            Test::FloatEqual | Test::FloatLess | Test::FloatLessOrEqual => [Any(left), Register(right)],
            Test::AddOverflows | Test::SubOverflows | Test::MulOverflows => [Any(left), Any(right)],
            Test::Truthy | Test::IsFloat | Test::Header { .. } => [Register(left), Constant(0)],
        }
    }

    /// The memory that `value` is loaded from, if the test against `other` can read it instead.
    fn absorbed_load(&self, test: Test, value: ValueId, other: ValueId) -> Option<Input> {
        let Op::Load { width, offset } = self.graph[value].op else { return None };
        // A narrow comparison agrees with the wide one only for unsigned tests of a constant that fits.
        let fits_below =
            |limit: i64| test != Test::Less && self.constant(other).is_some_and(|c| (0..limit).contains(&c));
        let is_comparable = match width {
            Width::Byte => fits_below(1 << 8),
            Width::Half => fits_below(1 << 31),
            Width::Word => true,
        };
        let keeps_memory =
            |op: Op| op.signature().effect == Effect::Pure || matches!(op, Op::Load { .. } | Op::Guard { .. });
        let mut unchanged_since =
            self.earlier.iter().rev().take(LOAD_REACH).take_while(|&&v| keeps_memory(self.graph[v].op));
        (is_comparable && self.has_one_use_nearby(value) && unchanged_since.any(|&earlier| earlier == value))
            .then(|| self.memory(&self.graph[value].operands, width, offset))
    }
}
