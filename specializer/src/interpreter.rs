//! The machine whose values are real. With a trail it is also replay.

use crate::trail::{Fresh, Step, Trail};
use crate::{heat, invoke};
use std::cell::Cell;
use truby_ast_nodes::cache::{ANY, Cache, Entry};
use truby_ast_nodes::machine::{After, Comparison, FloatOp, IntOp, Leaf, Probe, RawField, Region, Routine};
use truby_ast_nodes::node::{BranchProfile, Loop, UnwindProfile, tree_of};
use truby_ast_nodes::{Machine, Tree, semantics};
use truby_runtime::frame::Frame;
use truby_runtime::primitive::Primitive;
use truby_runtime::unwind::{Pending, Suspended};
use truby_runtime::value::raw;
use truby_runtime::{Args, Array, Code, Cx, Env, Gc, Hash, Proc, Result, Str, Unwind, Value, builtin, env, vm};

pub(crate) struct Interpreter<'a, T = Fresh> {
    pub frame: &'a Frame,
    pub trail: T,
}

impl Interpreter<'_> {
    #[inline(always)]
    pub fn on(frame: &Frame) -> Interpreter<'_> {
        Interpreter { frame, trail: Fresh }
    }
}

/// Finishes the call that the trail is in, if it is in one.
pub(crate) fn resume_call<T: Trail>(trail: T) -> Option<Result> {
    Some(match trail.next()? {
        Step::After(after) => resume_call(trail)?.map(|result| finish(after, result)),
        Step::Called => trail.result().ok_or(Unwind),
        Step::Frame(env) => {
            let env: Env = env.cast().expect("a frame has an environment");
            Frame::enter(env, |frame| {
                let mut machine = Interpreter { frame, trail };
                if let Some(Step::Starting) = trail.peek() {
                    trail.next();
                    Cx::assume().poll()?;
                }
                crate::tracing::leave(frame, machine.run(tree_of(env.code())))
            })
        }
        _ => unreachable!("the trail fits the tree"),
    })
}

#[inline(always)]
fn finish(after: After<Value>, result: Value) -> Value {
    match after {
        After::Replace(value) => value,
        After::Negate => (!result.is_truthy()).into(),
    }
}

impl<T: Trail> Interpreter<'_, T> {
    /// The value of a child that has a shortcut.
    #[inline(always)]
    pub fn take_shortcut(&self, child: Tree) -> Value {
        let bits = child.shortcut.get();
        Value::from_immediate(bits).unwrap_or_else(|| raw::word(*self.frame.env(), bits as usize / 8))
    }

    /// Runs a child whose value is that of its parent, or is not needed.
    #[inline(always)]
    fn run(&mut self, child: Tree) -> Result {
        if self.trail.peek().is_some() { self.descend(child) } else { (child.action.get())(self.frame, child) }
    }

    #[inline(never)]
    fn descend(&mut self, child: Tree) -> Result {
        semantics::execute(self, child)
    }

    /// The way that a test comes out, and its value unless the trail says that it was decided.
    #[inline(always)]
    fn decide(&mut self, profile: &BranchProfile, test: Tree) -> Result<(bool, Value)> {
        if let Some(Step::Took(way)) = self.trail.peek() {
            self.trail.next();
            return Ok((way, Value::NIL));
        }
        let value = self.eval(test)?;
        Ok((profile.record(value.is_truthy()), value))
    }

    /// Runs the test and the body once, and says whether the loop goes on.
    #[inline(always)]
    pub fn iterate(&mut self, repeat: &'static Loop) -> Result<bool> {
        if let Some(Step::Poll) = self.trail.peek() {
            self.trail.next();
        } else {
            if !self.decide(&repeat.profile, repeat.test)?.0 {
                return Ok(false);
            }
            self.run(repeat.body)?;
        }
        Cx::assume().poll().map(|()| true)
    }

    /// Notes unwinding that compiled code will need a real edge for: an exception, or whatever made it deoptimize.
    #[inline(always)]
    fn saw_unwinding(&self, profile: &UnwindProfile) {
        if T::REPLAYS || matches!(vm().pending.get(), Pending::Raise(_)) {
            profile.seen.set(true);
        }
    }
}

impl<T: Trail> Machine for Interpreter<'_, T> {
    type Val = Value;
    type Int = i64;
    type Float = f64;
    type Bool = bool;
    type Done = Value;

    const INTERPRETS: bool = true;

    #[inline(always)]
    fn eval(&mut self, child: Tree) -> Result {
        if let Some(Step::Gave(value)) = self.trail.next() {
            return Ok(value);
        }
        if child.shortcut.get() == 0 { self.run(child) } else { Ok(self.take_shortcut(child)) }
    }

    #[inline(always)]
    fn give(&mut self, value: Value) -> Result {
        Ok(value)
    }

    #[inline(always)]
    fn sequence(&mut self, steps: &'static [Tree]) -> Result {
        let start = if let Some(Step::At(index)) = self.trail.next() { index as usize } else { 0 };
        let Some((last, others)) = steps[start..].split_last() else { return Ok(Value::NIL) };
        for step in others {
            self.run(step)?;
        }
        self.run(last)
    }

    #[inline(always)]
    fn branch(&mut self, profile: &BranchProfile, test: Tree, arms: [Option<Tree>; 2]) -> Result {
        // A real branch lets the processor start on the arm before the test's value has arrived.
        match self.decide(profile, test)? {
            (true, value) => arms[1].map_or(Ok(value), |arm| self.run(arm)),
            (false, value) => arms[0].map_or(Ok(value), |arm| self.run(arm)),
        }
    }

    #[inline(always)]
    fn repeat(&mut self, node: Tree, repeat: &'static Loop) -> Result {
        if T::REPLAYS {
            let goes_on = self.iterate(repeat)?;
            return if goes_on { self.run(node) } else { Ok(Value::NIL) };
        }
        loop {
            let goes_on = if heat::loop_is_ready(self.frame, node, repeat) {
                invoke::enter_loop(self.frame, repeat)?
            } else {
                self.iterate(repeat)?
            };
            if !goes_on {
                return Ok(Value::NIL);
            }
        }
    }

    #[inline(always)]
    fn catch(&mut self, profile: &'static UnwindProfile, label: u32, _: bool, body: Tree) -> Result {
        self.run(body).or_else(|unwind| {
            self.saw_unwinding(profile);
            match vm().pending.get() {
                Pending::Jump { env, label: target, value }
                    if target == label && (env.is_nil() || env == *self.frame.env()) =>
                {
                    Ok(value)
                }
                _ => Err(unwind),
            }
        })
    }

    #[inline(always)]
    fn jump(&mut self, env: Option<Value>, label: u32, value: Value) -> Result {
        Err(Pending::Jump { env: env.into(), label, value }.start())
    }

    #[inline(always)]
    fn rescue(&mut self, profile: &'static UnwindProfile, body: Tree, slot: usize, clause: Tree) -> Result {
        if let Some(Step::Took(true)) = self.trail.next() {
            return self.run(clause);
        }
        self.run(body).or_else(|unwind| {
            self.saw_unwinding(profile);
            let Pending::Raise(exception) = vm().pending.get() else { return Err(unwind) };
            unwind.take();
            self.frame.env().set(slot, exception);
            self.run(clause)
        })
    }

    #[inline(always)]
    fn ensure(&mut self, profile: &'static UnwindProfile, body: Tree, cleanup: Tree) -> Result {
        let outcome = match self.trail.next() {
            Some(Step::Gave(value)) => Ok(value),
            Some(Step::Suspended(held)) => Err(*held.cast::<Gc<Suspended>>().expect("the step holds unwinding")),
            Some(Step::Jumping { env, label, value }) => Err(Suspended::jump(env.into(), label, value)),
            _ => self.run(body).inspect_err(|_| self.saw_unwinding(profile)).map_err(Unwind::suspend),
        };
        match outcome {
            Ok(value) => self.run(cleanup).map(|_| value),
            Err(suspended) => Err(suspended.resume_after(|| self.run(cleanup))),
        }
    }

    #[inline(always)]
    fn select<E>(
        &mut self,
        cache: &'static Cache<E>,
        limit: usize,
        probe: Probe<Value, i64>,
        make: impl FnOnce(u64) -> Entry<E>,
        mut hit: impl FnMut(&mut Self, &'static E) -> Result,
        generic: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let key = match probe {
            Probe::Class(value) => value.class_key().into(),
            Probe::Shape(value) => value.shape_key().into(),
            Probe::Identity(value) => value.bits(),
            Probe::Proc(block) => raw::number(block, env::PROC_KEY * 8, 8) as u64,
            Probe::Number(number) => number as u64,
            Probe::Nothing => ANY,
        };
        let Some(entry) = cache.find(key).or_else(|| cache.extend(limit, || make(key))) else {
            cache.generic_count.update(|count| count.saturating_add(1));
            return generic(self);
        };
        entry.count.update(|count| count.wrapping_add(1));
        entry.while_pinned(|| hit(self, &entry.action))
    }

    #[inline(always)]
    fn fork(&mut self, profile: &BranchProfile, test: bool, mut arm: impl FnMut(&mut Self, bool) -> Result) -> Result {
        arm(self, profile.record(test))
    }

    #[inline(always)]
    fn attempt(
        &mut self,
        _: Option<&'static Cell<u32>>,
        case: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Result> {
        case(self).map(Ok)
    }

    #[inline(always)]
    fn either(&mut self, test: bool, mut arm: impl FnMut(&mut Self, bool) -> Result) -> Result {
        arm(self, test)
    }

    fn invoke_found(&mut self, fixed: [Value; 4], parameters: &[Value]) -> Result {
        invoke::run(vm().found_code.get().expect("a leaf has found the code"), &fixed, parameters)
    }

    #[inline(always)]
    fn guard(&mut self, test: bool, _: &'static str) -> Option<()> {
        test.then_some(())
    }

    #[inline(always)]
    fn resume(&mut self, line: i32) -> Option<Result> {
        self.frame.line.set(line);
        if T::REPLAYS { resume_call(self.trail) } else { None }
    }

    #[inline(always)]
    fn invoke(&mut self, code: &'static Code, fixed: [Value; 4], parameters: &[Value]) -> Result {
        invoke::run(code, &fixed, parameters)
    }

    #[inline(always)]
    fn primitive(
        &mut self,
        primitive: &'static Primitive,
        receiver: Value,
        values: &[Value],
        keywords: bool,
        block: Value,
    ) -> Result {
        primitive.call(Cx::assume(), receiver, Args { values, keywords, block: block.cast() })
    }

    #[inline(always)]
    fn routine<R: Routine>(&mut self, routine: &'static R, fixed: [Value; 3], rest: &[Value]) -> Result {
        routine.run(Cx::assume(), fixed, rest)
    }

    #[inline(always)]
    fn after(&mut self, after: After<Value>, call: impl FnOnce(&mut Self) -> Result) -> Result {
        call(self).map(|result| finish(after, result))
    }

    #[inline(always)]
    fn leaf(&mut self, leaf: Leaf, [a, b, c]: [Value; 3]) -> Value {
        (leaf.function)(a, b, c)
    }

    #[inline(always)]
    fn code(&self) -> &'static Code {
        self.frame.env().code()
    }

    #[inline(always)]
    fn env(&mut self) -> Value {
        self.frame.env().into()
    }

    #[inline(always)]
    fn constant(&mut self, value: Value) -> Value {
        value
    }

    #[inline(always)]
    fn known_value(&mut self, value: Value) -> Option<Value> {
        Some(value)
    }

    #[inline(always)]
    fn identical(&mut self, a: Value, b: Value) -> bool {
        a == b
    }

    #[inline(always)]
    fn truthy(&mut self, value: Value) -> bool {
        value.is_truthy()
    }

    #[inline(always)]
    fn has_class(&mut self, value: Value, class_key: u32) -> bool {
        value.class_key() == class_key
    }

    #[inline(always)]
    fn not(&mut self, test: bool) -> bool {
        !test
    }

    #[inline(always)]
    fn boolean(&mut self, test: bool) -> Value {
        test.into()
    }

    #[inline(always)]
    fn int(&mut self, number: i64) -> i64 {
        number
    }

    #[inline(always)]
    fn as_int(&mut self, value: Value) -> Option<i64> {
        value.as_fixnum()
    }

    #[inline(always)]
    fn untag(&mut self, value: Value) -> i64 {
        value.bits() as i64 >> 1
    }

    #[inline(always)]
    fn integer(&mut self, number: i64) -> Value {
        number.into()
    }

    #[inline(always)]
    fn int_op(&mut self, op: IntOp, a: i64, b: i64) -> Option<i64> {
        op.apply(a, b)
    }

    #[inline(always)]
    fn compare_ints(&mut self, comparison: Comparison, a: i64, b: i64) -> bool {
        comparison.apply(a, b)
    }

    #[inline(always)]
    fn is_below(&mut self, index: i64, length: i64) -> bool {
        (index as u64) < length as u64
    }

    #[inline(always)]
    fn choose_int(&mut self, test: bool, then: i64, otherwise: i64) -> i64 {
        if test { then } else { otherwise }
    }

    #[inline(always)]
    fn real(&mut self, number: f64) -> f64 {
        number
    }

    #[inline(always)]
    fn as_float(&mut self, value: Value) -> Option<f64> {
        value.as_float()
    }

    #[inline(always)]
    fn float(&mut self, number: f64) -> Value {
        number.into()
    }

    #[inline(always)]
    fn float_op(&mut self, op: FloatOp, a: f64, b: f64) -> f64 {
        op.apply(a, b)
    }

    #[inline(always)]
    fn compare_floats(&mut self, comparison: Comparison, a: f64, b: f64) -> bool {
        comparison.apply(a, b)
    }

    #[inline(always)]
    fn int_to_float(&mut self, number: i64) -> f64 {
        number as f64
    }

    #[inline(always)]
    fn float_to_int(&mut self, number: f64) -> i64 {
        number as i64
    }

    #[inline(always)]
    fn read(&mut self, object: Value, _: Region, word: usize) -> Value {
        raw::word(object, word)
    }

    #[inline(always)]
    fn write(&mut self, object: Value, _: Region, word: usize, value: Value) {
        raw::set_word(object, word, value);
    }

    #[inline(always)]
    fn read_raw(&mut self, object: Value, field: RawField) -> i64 {
        raw::number(object, field.offset, field.bytes)
    }

    #[inline(always)]
    fn write_raw(&mut self, object: Value, field: RawField, number: i64) {
        raw::set_number(object, field.offset, field.bytes, number);
    }

    #[inline(always)]
    fn guard_shape(&mut self, object: Value, shape_key: u32, _: &'static str) -> Option<()> {
        (raw::number(object, truby_runtime::value::SHAPE_KEY_OFFSET, 4) == shape_key.into()).then_some(())
    }

    #[inline(always)]
    fn set_shape(&mut self, object: Value, shape_key: u32) {
        raw::set_number(object, truby_runtime::value::SHAPE_KEY_OFFSET, 4, shape_key.into());
    }

    #[inline(always)]
    fn new_object(&mut self, header: u64, capacity: usize) -> Value {
        raw::allocate(&[header], 8 + capacity * 8)
    }

    #[inline(always)]
    fn new_proc(&mut self, code: &'static Code, is_lambda: bool, env: Value) -> Value {
        Proc::new(builtin::PROC, code, raw::assume(env), is_lambda).into()
    }

    #[inline(always)]
    fn new_string(&mut self, content: Str) -> Value {
        let words = content.shared_words();
        raw::allocate(&words, size_of_val(&words))
    }

    #[inline(always)]
    fn string_byte(&mut self, string: Value, index: i64) -> i64 {
        raw::assume::<Str>(string).bytes()[index as usize].into()
    }

    #[inline(always)]
    fn set_string_byte(&mut self, string: Value, index: i64, byte: i64) {
        raw::assume::<Str>(string)
            .modify(|bytes| bytes[index as usize] = byte as u8)
            .expect("the bytes are not shared");
    }

    fn new_hash(&mut self, keys: &'static [Value], values: &[Value]) -> Value {
        Hash::of_symbols(keys, values).into()
    }

    #[inline(always)]
    fn hash_word(&mut self, hash: Value, index: i64) -> Value {
        raw::assume::<Hash>(hash).entry_word(index as usize)
    }

    #[inline(always)]
    fn new_array(&mut self, elements: &[Value]) -> Value {
        Array::from_slice(elements).into()
    }

    #[inline(always)]
    fn array_length(&mut self, array: Value) -> i64 {
        raw::assume::<Array>(array).len() as i64
    }

    #[inline(always)]
    fn array_element(&mut self, array: Value, index: i64) -> Value {
        raw::assume::<Array>(array).as_slice()[index as usize]
    }

    #[inline(always)]
    fn set_array_element(&mut self, array: Value, index: i64, value: Value) {
        raw::assume::<Array>(array).set(index as usize, value).expect("the index is inside the array");
    }

    #[inline(always)]
    fn array_push(&mut self, array: Value, value: Value) {
        raw::assume::<Array>(array).push(value);
    }

    #[inline(always)]
    fn array_truncate(&mut self, array: Value, length: i64) {
        raw::assume::<Array>(array).truncate(length as usize);
    }
}
