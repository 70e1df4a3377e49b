//! Tests: answering them from what is known, and learning from the way that they come out.

use crate::builder::Topic;
use crate::evaluator::Evaluator;
use crate::memory::Part;
use crate::range::Range;
use truby_ast_nodes::machine::Comparison;
use truby_deopt::state::{Layout, Val};
use truby_ir::{Check, Condition, Op, Test, ValueId};
use truby_runtime::class::ClassId;
use truby_runtime::value::{CLASS_KEY_OFFSET, FROZEN, SHAPE_KEY_OFFSET, SYMBOL_TAG, class_key};
use truby_runtime::{Kind, Value, builtin};

pub const INTEGER_KEY: u32 = class_key(builtin::INTEGER, Kind::Immediate);
pub const FLOAT_KEY: u32 = class_key(builtin::FLOAT, Kind::Float);
const SYMBOL_KEY: u32 = class_key(builtin::SYMBOL, Kind::Immediate);
const SINGLE_VALUES: [Value; 3] = [Value::NIL, Value::TRUE, Value::FALSE];

#[derive(Clone, Copy)]
pub enum Bool {
    Known(bool),
    Check(Check),
}

impl std::ops::Not for Bool {
    type Output = Bool;
    fn not(self) -> Bool {
        match self {
            Bool::Known(truth) => Bool::Known(!truth),
            Bool::Check(check) => Bool::Check(with_truth(check, false)),
        }
    }
}

/// The check that holds when `check` comes out as `truth`.
pub fn with_truth(check: Check, truth: bool) -> Check {
    Check { condition: Condition { negated: check.condition.negated == truth, ..check.condition }, ..check }
}

pub fn is_immediate_key(key: u32) -> bool {
    key >> 24 == Kind::Immediate as u32
}

impl Evaluator {
    pub fn range(&self, value: ValueId) -> Range {
        let info = self.builder.info[value.0 as usize];
        let bound = |topic, otherwise| if info.has_facts { self.recall(topic).unwrap_or(otherwise) } else { otherwise };
        Range { low: bound(Topic::Lowest(value), info.range.low), high: bound(Topic::Highest(value), info.range.high) }
    }

    fn narrow(&mut self, value: ValueId, low: i64, high: i64) {
        let old = self.range(value);
        if low > old.low && low <= old.high {
            self.record(Topic::Lowest(value), low);
        }
        if high < old.high && high >= old.low.max(low) {
            self.record(Topic::Highest(value), high);
        }
    }

    /// A test of two words or floats, answered if it can be.
    pub fn test(&mut self, test: Test, a: ValueId, b: ValueId) -> Bool {
        let (x, y) = (self.range(a), self.range(b));
        let either = |yes: bool, no: bool| (yes || no).then_some(yes);
        let answer = match test {
            Test::Equal => either(a == b || x.single().is_some() && x == y, x.high < y.low || y.high < x.low),
            Test::Less => either(x.high < y.low, a == b || x.low >= y.high),
            Test::Below if x.low >= 0 && y.low >= 0 => return self.test(Test::Less, a, b),
            Test::Below => either(false, x.high < 0 && y.low >= 0),
            Test::NoBits => x.single().zip(y.single()).map(|(a, b)| a & b == 0),
            _ => None,
        };
        let check = Check { condition: Condition { test, negated: false }, operands: [a, b] };
        answer
            .or_else(|| self.recall(Topic::Truth(test, [a, b])).map(|truth| truth != 0))
            .map_or(Bool::Check(check), Bool::Known)
    }

    /// `test` again, with what has been learnt since it was made.
    pub fn retest(&mut self, Check { condition, operands: [a, b] }: Check) -> Bool {
        let test = self.test(condition.test, a, b);
        if condition.negated { !test } else { test }
    }

    fn test_constant(&mut self, test: Test, value: ValueId, bits: i64) -> Bool {
        let constant = self.builder.word(bits);
        self.test(test, value, constant)
    }

    pub fn compare(&mut self, comparison: Comparison, a: ValueId, b: ValueId) -> Bool {
        match comparison {
            Comparison::Equal => self.test(Test::Equal, a, b),
            Comparison::Less => self.test(Test::Less, a, b),
            Comparison::Greater => self.test(Test::Less, b, a),
            Comparison::LessOrEqual => !self.test(Test::Less, b, a),
            Comparison::GreaterOrEqual => !self.test(Test::Less, a, b),
        }
    }

    /// Notes that `check` holds from here on.
    pub fn learn(&mut self, Check { condition: Condition { test, negated }, operands: [a, b] }: Check) {
        if let Test::Header { offset, expected, .. } = test {
            return if negated {
            } else {
                self.learn_header(a, offset as usize, expected)
            };
        }
        self.record(Topic::Truth(test, [a, b]), i64::from(!negated));
        let (x, y) = (self.range(a), self.range(b));
        match (test, negated) {
            (Test::Less, false) => {
                self.narrow(a, x.low, y.high.saturating_sub(1));
                self.narrow(b, x.low.saturating_add(1), y.high);
            }
            (Test::Less, true) => {
                self.narrow(a, y.low, x.high);
                self.narrow(b, y.low, x.high);
            }
            (Test::Below, false) if y.low >= 0 => {
                self.narrow(a, 0, y.high - 1);
                self.record(Topic::Truth(Test::Less, [a, b]), 1);
            }
            (Test::Equal, false) if let Some(bits) = self.builder.graph.constant(b) => {
                self.record(Topic::Bits(a), bits);
                self.narrow(a, bits, bits);
                if let Op::And = self.builder.graph[a].op
                    && let [tagged, mask] = self.builder.graph[a].operands[..]
                    && self.builder.graph.constant(mask) == Some(0xff)
                    && bits == SYMBOL_TAG as i64
                {
                    self.learn_class(tagged, SYMBOL_KEY);
                }
            }
            (Test::NoBits, true) if y.single() == Some(1) => self.learn_class(a, INTEGER_KEY),
            (Test::IsFloat, false) => self.learn_class(a, FLOAT_KEY),
            _ => {}
        }
    }

    fn learn_header(&mut self, object: ValueId, offset: usize, expected: u32) {
        if offset == CLASS_KEY_OFFSET {
            return self.learn_class(object, expected);
        }
        self.learn_pointer(object);
        let key = self.builder.word(expected.into());
        self.path().memory.remember(object, Part::Shape, Val::Integer(key));
    }

    pub fn learn_pointer(&mut self, object: ValueId) {
        let mask = self.builder.word(7);
        self.record(Topic::Truth(Test::NoBits, [object, mask]), 1);
    }

    /// An object can move to a singleton class. Where one of its class has, the fact lasts only to the next call.
    pub fn learn_class(&mut self, value: ValueId, key: u32) {
        let is_object = !is_immediate_key(key) && key != FLOAT_KEY;
        if is_object {
            self.learn_pointer(value);
        }
        if !is_object || self.class_is_stable(key) {
            self.record(Topic::Class(value), key.into());
        } else {
            let key = self.builder.word(key.into());
            self.path().memory.remember(value, Part::Class, Val::Integer(key));
        }
    }

    fn class_is_stable(&mut self, key: u32) -> bool {
        ClassId::of_key(key).get().instances_stay().inspect(|stay| self.assume(stay)).is_some()
    }

    /// The constant that `value` is known to be.
    pub fn as_constant(&mut self, value: Val) -> Option<Value> {
        match self.resolve(value) {
            Val::Constant(constant) => Some(constant),
            Val::Integer(id) => {
                self.range(id).single().filter(|&n| Range::of(n).is_within(Range::FIXNUM)).map(Value::fixnum)
            }
            Val::Tagged(id) if self.info(id).has_facts => Value::from_word(self.recall(Topic::Bits(id))? as u64),
            _ => None,
        }
    }

    pub fn known_class(&mut self, value: Val) -> Option<u32> {
        if let Some(key) = self.as_constant(value).map(Value::class_key)
            && (is_immediate_key(key) || self.class_is_stable(key))
        {
            return Some(key);
        }
        let id = match self.resolve(value) {
            Val::Integer(_) => return Some(INTEGER_KEY),
            Val::Float(_) => return Some(FLOAT_KEY),
            Val::Virtual(key) => {
                return Some(match self.virtual_object(key).layout {
                    Layout::Env(_) => class_key(builtin::INTERNAL, Kind::Env),
                    Layout::Proc(..) => class_key(builtin::PROC, Kind::Proc),
                    Layout::Object { header, .. } => (header >> 8) as u32,
                    Layout::Array => class_key(builtin::ARRAY, Kind::Array),
                    Layout::Hash(_) => class_key(builtin::HASH, Kind::Hash),
                });
            }
            other => self.tagged(other),
        };
        let lasting = if self.info(id).has_facts { self.recall(Topic::Class(id)) } else { None };
        lasting.or_else(|| self.remembered_constant(id, Part::Class)).map(|key| key as u32)
    }

    pub fn known_shape(&mut self, value: Val) -> Option<u32> {
        if let Some(constant) = self.as_constant(value).filter(|constant| constant.is_frozen()) {
            return Some(constant.shape_key());
        }
        match self.resolve(value) {
            Val::Integer(_) | Val::Float(_) => Some(FROZEN),
            Val::Virtual(key) => match self.virtual_object(key).layout {
                Layout::Object { header, .. } => Some((header >> 32) as u32),
                _ => self.known_class(value).map(|key| key >> 24),
            },
            other => {
                let id = self.tagged(other);
                self.remembered_constant(id, Part::Shape).map(|key| key as u32)
            }
        }
    }

    fn header_is(&mut self, object: ValueId, offset: usize, expected: u32) -> Bool {
        let is_pointer = match self.test_constant(Test::NoBits, object, 7) {
            Bool::Known(false) => return Bool::Known(false),
            test => matches!(test, Bool::Known(true)),
        };
        let test = Test::Header { offset: offset as i8, expected, is_pointer };
        Bool::Check(Check { condition: Condition { test, negated: false }, operands: [object; 2] })
    }

    pub fn class_is(&mut self, value: Val, key: u32) -> Bool {
        if let Some(known) = self.known_class(value) {
            return Bool::Known(known == key);
        }
        // A constant may change its class, but never its kind.
        if self.as_constant(value).is_some_and(|constant| constant.class_key() >> 24 != key >> 24) {
            return Bool::Known(false);
        }
        if let Some(single) = SINGLE_VALUES.into_iter().find(|single| single.class_key() == key) {
            return self.same(value, Val::Constant(single));
        }
        let id = self.tagged(value);
        match key {
            INTEGER_KEY => !self.test_constant(Test::NoBits, id, 1),
            FLOAT_KEY => self.test(Test::IsFloat, id, id),
            SYMBOL_KEY => {
                let mask = self.builder.word(0xff);
                let tag = self.pure(Op::And, &[id, mask]);
                self.test_constant(Test::Equal, tag, SYMBOL_TAG as i64)
            }
            _ => self.header_is(id, CLASS_KEY_OFFSET, key),
        }
    }

    pub fn shape_is(&mut self, value: Val, key: u32) -> Bool {
        if let Some(known) = self.known_shape(value) {
            return Bool::Known(known == key);
        }
        if self.as_constant(value).is_some_and(|constant| constant.kind() as u8 != key as u8) {
            return Bool::Known(false);
        }
        let id = self.tagged(value);
        if key == FROZEN { !self.test_constant(Test::NoBits, id, 7) } else { self.header_is(id, SHAPE_KEY_OFFSET, key) }
    }

    /// `equal?`.
    pub fn same(&mut self, a: Val, b: Val) -> Bool {
        let (x, y) = (self.as_constant(a), self.as_constant(b));
        let (a, b) = (x.map_or(self.resolve(a), Val::Constant), y.map_or(self.resolve(b), Val::Constant));
        if let (Some(x), Some(y)) = (x, y) {
            return Bool::Known(x == y);
        }
        if x.is_some() {
            return self.same(b, a);
        }
        let classes = self.known_class(a).zip(self.known_class(b));
        let kinds_differ = self
            .known_class(a)
            .zip(y)
            .is_some_and(|(key, constant)| key != INTEGER_KEY && key >> 24 != constant.kind() as u32);
        // A plain integer may be too large to be immediate, so its class key says nothing against a bignum's.
        let classes_differ = classes.is_some_and(|(a, b)| ClassId::of_key(a) != ClassId::of_key(b));
        if a == b || classes_differ || kinds_differ || matches!(a, Val::Virtual(_)) || matches!(b, Val::Virtual(_)) {
            return Bool::Known(a == b);
        }
        if let (Val::Tagged(id), Some(constant)) = (a, y) {
            match self.builder.test_of(id) {
                Some(check) if constant == Value::TRUE => return self.retest(check),
                Some(check) if constant == Value::FALSE => return !self.retest(check),
                Some(_) => return Bool::Known(false),
                None if !constant.is_truthy() && matches!(self.test(Test::Truthy, id, id), Bool::Known(true)) => {
                    return Bool::Known(false);
                }
                None => {}
            }
        }
        if let (Val::Integer(a), Some(b)) = (a, y.and_then(Value::as_fixnum)) {
            return self.test_constant(Test::Equal, a, b);
        }
        let (a, b) = (self.tagged(a), self.tagged(b));
        self.test(Test::Equal, a, b)
    }

    pub fn is_truthy(&mut self, value: Val) -> Bool {
        if let Some(constant) = self.as_constant(value) {
            return Bool::Known(constant.is_truthy());
        }
        if let Some(key) = self.known_class(value) {
            return Bool::Known(key != Value::NIL.class_key() && key != Value::FALSE.class_key());
        }
        let id = self.tagged(value);
        match self.builder.test_of(id) {
            Some(check) => self.retest(check),
            None if matches!(self.test_constant(Test::NoBits, id, 7), Bool::Known(true)) => Bool::Known(true),
            None => self.test(Test::Truthy, id, id),
        }
    }

    pub fn select_word(&mut self, test: Bool, then: ValueId, otherwise: ValueId) -> ValueId {
        match test {
            Bool::Known(truth) => [otherwise, then][usize::from(truth)],
            Bool::Check(Check { condition, operands: [a, b] }) => {
                let result = self.emit(Op::Select { condition }, &[a, b, then, otherwise]);
                self.info(result).range = self.range(then).union(self.range(otherwise));
                result
            }
        }
    }

    /// `true` or `false`. A branch on it tests `test` itself, and the value is then dropped as unused.
    pub fn boolean_value(&mut self, test: Bool) -> Val {
        let Bool::Check(check) = test else { return Val::Constant(matches!(test, Bool::Known(true)).into()) };
        let [then, otherwise] = [Value::TRUE, Value::FALSE].map(|value| self.builder.word(value.bits() as i64));
        let result = self.select_word(test, then, otherwise);
        self.info(result).test = Some(check);
        Val::Tagged(result)
    }
}
