//! The evaluator as a [`Machine`]. The work is in the other modules.

use crate::evaluator::Evaluator;
use crate::facts::{Bool, FLOAT_KEY, INTEGER_KEY};
use crate::guard::speculation;
use crate::handler::Target;
use crate::object::LONGEST_VIRTUAL_ARRAY;
use crate::range::Range;
use std::cell::Cell;
use truby_ast_nodes::cache::{ANY, Cache, Entry};
use truby_ast_nodes::machine::{After, Comparison, FloatOp, IntOp, Leaf, Probe, RawField, Region, Routine};
use truby_ast_nodes::node::{BranchProfile, Loop, UnwindProfile};
use truby_ast_nodes::{Machine, Tree};
use truby_deopt::state::{Layout, Reason, Val};
use truby_ir::{Op, Test, ValueId, Width};
use truby_runtime::primitive::Primitive;
use truby_runtime::value::class_key;
use truby_runtime::{Code, Kind, Result, Str, Unwind, Value, builtin};
use truby_specializer::trail::Step;

/// An action's endings are recorded as they happen, so its result says nothing.
const OVER: Result<()> = Ok(());

impl Machine for Evaluator {
    type Val = Val;
    type Int = ValueId;
    type Float = ValueId;
    type Bool = Bool;
    type Done = ();

    const INTERPRETS: bool = false;

    fn eval(&mut self, child: Tree) -> Result<Val> {
        self.operand(child).ok_or(Unwind)
    }

    fn give(&mut self, value: Val) -> Result<()> {
        self.end(value);
        OVER
    }

    fn sequence(&mut self, steps: &'static [Tree]) -> Result<()> {
        let last = steps.len() - 1;
        for (index, step) in steps[..last].iter().enumerate() {
            self.statement(Step::At(index as u32), step).ok_or(Unwind)?;
        }
        self.within(Step::At(last as u32), |this| this.tail(steps[last]));
        OVER
    }

    fn branch(&mut self, profile: &BranchProfile, test: Tree, arms: [Option<Tree>; 2]) -> Result<()> {
        self.choose(profile, test, arms);
        OVER
    }

    fn repeat(&mut self, _: Tree, repeat: &'static Loop) -> Result<()> {
        self.looping(repeat);
        OVER
    }

    fn catch(&mut self, profile: &'static UnwindProfile, label: u32, remote: bool, body: Tree) -> Result<()> {
        self.catching(profile, label, remote, body);
        OVER
    }

    fn jump(&mut self, env: Option<Val>, label: u32, value: Val) -> Result<()> {
        self.jump_to(Target { env: env.unwrap_or(self.frame.env), label }, value);
        OVER
    }

    fn rescue(&mut self, profile: &'static UnwindProfile, body: Tree, slot: usize, clause: Tree) -> Result<()> {
        self.rescuing(profile, body, slot, clause);
        OVER
    }

    fn ensure(&mut self, profile: &'static UnwindProfile, body: Tree, cleanup: Tree) -> Result<()> {
        self.ensuring(profile, body, cleanup);
        OVER
    }

    fn select<E>(
        &mut self,
        cache: &'static Cache<E>,
        limit: usize,
        probe: Probe<Val, ValueId>,
        make: impl FnOnce(u64) -> Entry<E>,
        mut hit: impl FnMut(&mut Self, &'static E) -> Result<()>,
        generic: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(key) = cache.find(ANY).map(|_| ANY).or_else(|| self.known_key(probe)) else {
            self.test_entries(cache, probe, &mut |this, action| _ = hit(this, action));
            return if self.current.is_some() { generic(self) } else { OVER };
        };
        // A known key costs no test, so it may have an entry that the interpreter had no room for.
        let Some(entry) = cache.find(key).or_else(|| cache.extend(limit * 16, || make(key))) else {
            return generic(self);
        };
        self.rely_on(entry);
        hit(self, &entry.action)
    }

    fn fork(
        &mut self,
        profile: &BranchProfile,
        test: Bool,
        mut arm: impl FnMut(&mut Self, bool) -> Result<()>,
    ) -> Result<()> {
        for (way, path) in [false, true].into_iter().zip(self.split_as_profiled(test, profile, |_| None)) {
            if path.is_some() {
                self.current = path;
                let _ = arm(self, way);
            }
        }
        OVER
    }

    fn attempt(
        &mut self,
        last: Option<&'static Cell<u32>>,
        case: impl FnOnce(&mut Self) -> Option<Val>,
    ) -> Option<Result<()>> {
        self.try_case(last, case).then_some(OVER)
    }

    fn guard(&mut self, test: Bool, expected: &'static str) -> Option<()> {
        self.expect(test, speculation(Reason::Value, expected, None))
    }

    fn resume(&mut self, line: i32) -> Option<Result<()>> {
        self.line = line;
        None
    }

    fn invoke(&mut self, code: &'static Code, fixed: [Val; 4], parameters: &[Val]) -> Result<()> {
        self.call_code(code, fixed, parameters);
        OVER
    }

    fn primitive(
        &mut self,
        primitive: &'static Primitive,
        receiver: Val,
        arguments: &[Val],
        keywords: bool,
        block: Val,
    ) -> Result<()> {
        self.call_primitive(primitive, receiver, arguments, keywords, block);
        OVER
    }

    fn routine<R: Routine>(&mut self, routine: &'static R, fixed: [Val; 3], rest: &[Val]) -> Result<()> {
        self.call_routine(routine, fixed, rest);
        OVER
    }

    fn after(&mut self, after: After<Val>, call: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.with_after(after, |this| _ = call(this));
        OVER
    }

    fn leaf(&mut self, leaf: Leaf, arguments: [Val; 3]) -> Val {
        self.run_leaf(leaf, arguments)
    }

    fn code(&self) -> &'static Code {
        self.frame.code
    }

    fn env(&mut self) -> Val {
        self.frame.env
    }

    fn constant(&mut self, value: Value) -> Val {
        self.known(value)
    }

    fn known_value(&mut self, value: Val) -> Option<Value> {
        self.as_constant(value)
    }

    fn virtual_hash(&mut self, hash: Val) -> Option<(&'static [Value], Vec<Val>)> {
        let key = self.virtual_key(hash)?;
        let object = self.virtual_object(key);
        if let Layout::Hash(keys) = object.layout { Some((keys, object.fields.clone())) } else { None }
    }

    fn either(&mut self, test: Bool, arm: impl FnMut(&mut Self, bool) -> Result<()>) -> Result<()> {
        let even = BranchProfile { counts: [Cell::new(1), Cell::new(1)] };
        self.fork(&even, test, arm)
    }

    fn invoke_found(&mut self, fixed: [Val; 4], parameters: &[Val]) -> Result<()> {
        self.call_found(fixed, parameters);
        OVER
    }

    fn identical(&mut self, a: Val, b: Val) -> Bool {
        self.same(a, b)
    }

    fn truthy(&mut self, value: Val) -> Bool {
        self.is_truthy(value)
    }

    fn has_class(&mut self, value: Val, class_key: u32) -> Bool {
        self.class_is(value, class_key)
    }

    fn not(&mut self, test: Bool) -> Bool {
        !test
    }

    fn boolean(&mut self, test: Bool) -> Val {
        self.boolean_value(test)
    }

    fn int(&mut self, number: i64) -> ValueId {
        self.builder.word(number)
    }

    fn as_int(&mut self, value: Val) -> Option<ValueId> {
        self.expect_class(value, INTEGER_KEY, "Integer")?;
        // A guard that other facts have already decided teaches nothing by itself.
        Some(self.untag(value))
    }

    fn untag(&mut self, value: Val) -> ValueId {
        if let Val::Tagged(id) = value {
            self.learn_class(id, INTEGER_KEY);
        }
        self.known_int(value).expect("the value is a small Integer")
    }

    fn integer(&mut self, number: ValueId) -> Val {
        self.integer_value(number)
    }

    fn int_op(&mut self, op: IntOp, a: ValueId, b: ValueId) -> Option<ValueId> {
        self.integer_op(op, a, b)
    }

    fn compare_ints(&mut self, comparison: Comparison, a: ValueId, b: ValueId) -> Bool {
        self.compare(comparison, a, b)
    }

    fn is_below(&mut self, index: ValueId, length: ValueId) -> Bool {
        self.test(Test::Below, index, length)
    }

    fn choose_int(&mut self, test: Bool, then: ValueId, otherwise: ValueId) -> ValueId {
        self.select_word(test, then, otherwise)
    }

    fn real(&mut self, number: f64) -> ValueId {
        self.builder.real(number)
    }

    fn as_float(&mut self, value: Val) -> Option<ValueId> {
        self.expect_class(value, FLOAT_KEY, "Float")?;
        if let Val::Tagged(id) = value {
            self.learn_class(id, FLOAT_KEY);
        }
        Some(self.known_float(value).expect("the guard has shown a float"))
    }

    fn float(&mut self, number: ValueId) -> Val {
        self.float_value(number)
    }

    fn float_op(&mut self, op: FloatOp, a: ValueId, b: ValueId) -> ValueId {
        self.real_op(op, a, b)
    }

    fn compare_floats(&mut self, comparison: Comparison, a: ValueId, b: ValueId) -> Bool {
        self.compare_reals(comparison, a, b)
    }

    fn int_to_float(&mut self, number: ValueId) -> ValueId {
        match self.range(number).single() {
            Some(known) => self.builder.real(known as f64),
            None => self.pure(Op::IntegerToFloat, &[number]),
        }
    }

    fn float_to_int(&mut self, number: ValueId) -> ValueId {
        if let Some(known) = self.float_constant(number) {
            return self.builder.word(known as i64);
        }
        let result = self.pure(Op::FloatToInteger, &[number]);
        self.info(result).range = Range::FIXNUM;
        result
    }

    fn read(&mut self, object: Val, region: Region, word: usize) -> Val {
        self.read_word(object, region, word)
    }

    fn write(&mut self, object: Val, region: Region, word: usize, value: Val) {
        self.write_word(object, region, word, value);
    }

    fn read_raw(&mut self, object: Val, field: RawField) -> ValueId {
        self.read_number(object, field)
    }

    fn write_raw(&mut self, object: Val, field: RawField, number: ValueId) {
        self.write_number(object, field, number);
    }

    fn guard_shape(&mut self, object: Val, shape_key: u32, expected: &'static str) -> Option<()> {
        let test = self.shape_is(object, shape_key);
        self.expect(test, speculation(Reason::Shape, expected, Some(object)))
    }

    fn set_shape(&mut self, object: Val, shape_key: u32) {
        self.write_shape(object, shape_key);
    }

    fn new_object(&mut self, header: u64, capacity: usize) -> Val {
        self.new_virtual(Layout::Object { header, capacity }, Vec::new())
    }

    fn new_proc(&mut self, code: &'static Code, is_lambda: bool, env: Val) -> Val {
        self.known(code.into());
        self.new_virtual(Layout::Proc(code, is_lambda), vec![env])
    }

    fn new_string(&mut self, content: Str) -> Val {
        let words = content.shared_words();
        let string = self.emit_cell(&words, &[], size_of_val(&words), 0);
        self.learn_class(string, class_key(builtin::STRING, Kind::String));
        Val::Tagged(string)
    }

    fn string_byte(&mut self, string: Val, index: ValueId) -> ValueId {
        let bytes = self.string_bytes(string);
        let byte = self.emit(Op::Load { width: Width::Byte, offset: 0 }, &[bytes, index]);
        self.info(byte).range = Range::up_to(255);
        byte
    }

    fn set_string_byte(&mut self, string: Val, index: ValueId, byte: ValueId) {
        let bytes = self.string_bytes(string);
        self.emit(Op::Store { width: Width::Byte, offset: 0 }, &[byte, bytes, index]);
    }

    fn new_hash(&mut self, keys: &'static [Value], values: &[Val]) -> Val {
        self.new_virtual(Layout::Hash(keys), values.to_vec())
    }

    fn hash_word(&mut self, hash: Val, index: ValueId) -> Val {
        let entries = self.read_number(hash, RawField { offset: truby_runtime::value::hash::ENTRIES_OFFSET, bytes: 8 });
        Val::Tagged(self.emit(crate::memory::fixed_load(0), &[entries, index]))
    }

    fn new_array(&mut self, elements: &[Val]) -> Val {
        let array = self.new_virtual(Layout::Array, elements.to_vec());
        if elements.len() > LONGEST_VIRTUAL_ARRAY { Val::Tagged(self.tagged(array)) } else { array }
    }

    fn array_length(&mut self, array: Val) -> ValueId {
        self.length_of(array)
    }

    fn array_element(&mut self, array: Val, index: ValueId) -> Val {
        self.element(array, index)
    }

    fn set_array_element(&mut self, array: Val, index: ValueId, value: Val) {
        self.set_element(array, index, value);
    }

    fn array_push(&mut self, array: Val, value: Val) {
        self.push(array, value);
    }

    fn array_truncate(&mut self, array: Val, length: ValueId) {
        self.set_length(array, length);
    }
}
