//! Intervals of integers, which remove overflow, bounds and boxing checks.

use truby_ast_nodes::machine::IntOp;
use truby_runtime::value::number::{FIXNUM_MAX, FIXNUM_MIN};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Default for Range {
    fn default() -> Range {
        Range { low: i64::MIN, high: i64::MAX }
    }
}

impl Range {
    pub const FIXNUM: Range = Range { low: FIXNUM_MIN, high: FIXNUM_MAX };

    pub fn of(number: i64) -> Range {
        Range { low: number, high: number }
    }

    pub fn up_to(high: i64) -> Range {
        Range { low: 0, high }
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_within(self, other: Range) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn union(self, other: Range) -> Range {
        Range { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// One of a few ranges that holds this one, so that a loop's ranges settle in a few rounds.
    pub fn widened(self) -> Range {
        let low = [0, FIXNUM_MIN].into_iter().find(|&low| low <= self.low).unwrap_or(i64::MIN);
        Range { low, high: if self.high <= FIXNUM_MAX { FIXNUM_MAX } else { i64::MAX } }
    }

    /// All the numbers that need no more bits than the bounds do.
    fn filled(self) -> Range {
        let high = i64::MAX >> ((self.high.max(0) | !self.low.min(-1)).leading_zeros() - 1);
        Range { low: if self.low < 0 { !high } else { 0 }, high }
    }

    /// The results of `op` that fit 64 bits, and whether all do.
    pub fn apply(op: IntOp, a: Range, b: Range) -> (Range, bool) {
        let corners = |b: Range, result: fn(i128, i128) -> i128| {
            let all = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)]
                .map(|(a, b)| result(a.into(), b.into()));
            let (low, high) =
                all.iter().fold((i128::MAX, i128::MIN), |(low, high), &corner| (low.min(corner), high.max(corner)));
            let clamp = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
            (Range { low: clamp(low), high: clamp(high) }, low == clamp(low).into() && high == clamp(high).into())
        };
        let count = Range { low: b.low.clamp(0, 63), high: b.high.clamp(0, 63) };
        let divisor = Range { low: b.low.max(1), high: b.high.max(1) };
        match op {
            IntOp::Add => corners(b, |a, b| a + b),
            IntOp::Sub => corners(b, |a, b| a - b),
            IntOp::Mul => corners(b, |a, b| a * b),
            IntOp::Div => corners(divisor, i128::div_euclid),
            IntOp::ShiftLeft => corners(count, |a, b| a << b),
            IntOp::ShiftRight => corners(count, |a, b| a >> b),
            IntOp::Mod => (Range::up_to(divisor.high - 1), true),
            IntOp::And if let Some(high) = [a, b].iter().filter(|side| side.low >= 0).map(|side| side.high).min() => {
                (Range::up_to(high), true)
            }
            IntOp::And | IntOp::Or | IntOp::Xor => (a.union(b).filled(), true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_is_inside_the_computed_range() {
        let bounds = [i64::MIN, FIXNUM_MIN, -257, -256, -3, -1, 0, 1, 2, 63, 255, 256, FIXNUM_MAX, i64::MAX];
        let ranges: Vec<Range> =
            bounds.iter().flat_map(|&low| bounds.map(|high| Range { low, high })).filter(|r| r.low <= r.high).collect();
        let inside = |range: Range| bounds.into_iter().filter(move |&n| Range::of(n).is_within(range));
        use IntOp::*;
        for op in [Add, Sub, Mul, Div, Mod, And, Or, Xor, ShiftLeft, ShiftRight] {
            let is_allowed = |y: &i64| match op {
                Div | Mod => *y > 0,
                ShiftLeft | ShiftRight => (0..64).contains(y),
                _ => true,
            };
            for (&a, &b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (a, b))) {
                let (range, always_fits) = Range::apply(op, a, b);
                for (x, y) in inside(a).flat_map(|x| inside(b).filter(is_allowed).map(move |y| (x, y))) {
                    assert!(
                        op.apply(x, y).map_or(!always_fits, |result| Range::of(result).is_within(range)),
                        "{op:?} {x} {y}"
                    );
                }
            }
        }
    }
}
