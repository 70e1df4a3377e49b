//! What a node's meaning is written against. These operations are the only logic that exists once per machine.
//!
//! In the interpreter, values are real and operations happen. In the partial evaluator, values stand for what will
//! be known at run time, operations fold or become IR, and every arm that a profile allows is followed.

use crate::cache::{Cache, Entry};
use crate::node::{BranchProfile, Loop, Tree, UnwindProfile};
use std::cell::Cell;
use truby_runtime::primitive::Primitive;
use truby_runtime::{Code, Cx, Result, Str, Value};

/// How an action ends. `Err` is unwinding in the interpreter, and in the evaluator only says that this path is over.
pub type Out<M> = Result<<M as Machine>::Done>;

/// What a cache tells values apart by.
#[derive(Clone, Copy)]
pub enum Probe<V, I> {
    Class(V),
    Shape(V),
    Identity(V),
    /// The key of a Proc.
    Proc(V),
    Number(I),
    Nothing,
}

/// The value that a key of [`Probe::Identity`] came from.
pub(crate) fn probed(key: u64) -> Value {
    Value::from_word(key).expect("a machine makes an entry only for a value that it holds")
}

/// What becomes of a call's result.
#[derive(Clone, Copy)]
pub enum After<V> {
    Replace(V),
    Negate,
}

/// Which words may be the same memory. Words of different regions or indices never are.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Region {
    Environment,
    Object,
    /// Never changes after allocation.
    Fixed,
}

/// A number in the cell of an Array, String or Hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct RawField {
    pub offset: usize,
    /// 1, 4 or 8.
    pub bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    /// Rounds down. The divisor is positive.
    Div,
    Mod,
    And,
    Or,
    Xor,
    /// The count is below 64.
    ShiftLeft,
    ShiftRight,
}

impl IntOp {
    /// `None` if the result does not fit.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            IntOp::Add => a.checked_add(b),
            IntOp::Sub => a.checked_sub(b),
            IntOp::Mul => a.checked_mul(b),
            IntOp::Div => a.checked_div_euclid(b),
            IntOp::Mod => a.checked_rem_euclid(b),
            IntOp::And => Some(a & b),
            IntOp::Or => Some(a | b),
            IntOp::Xor => Some(a ^ b),
            IntOp::ShiftLeft => Some(a.wrapping_shl(b as u32)).filter(|shifted| shifted.wrapping_shr(b as u32) == a),
            IntOp::ShiftRight => Some(a.wrapping_shr(b as u32)),
        }
    }
}

#[derive(Clone, Copy)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    /// These ignore the second operand.
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Call(extern "C" fn(f64, f64) -> f64),
}

impl FloatOp {
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            FloatOp::Add => a + b,
            FloatOp::Sub => a - b,
            FloatOp::Mul => a * b,
            FloatOp::Div => a / b,
            FloatOp::Negate => -a,
            FloatOp::Abs => a.abs(),
            FloatOp::Sqrt => a.sqrt(),
            FloatOp::Floor => a.floor(),
            FloatOp::Ceil => a.ceil(),
            FloatOp::Call(function) => function(a, b),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Comparison {
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    #[inline(always)]
    pub fn apply<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Comparison::Equal => a == b,
            Comparison::Less => a < b,
            Comparison::LessOrEqual => a <= b,
            Comparison::Greater => a > b,
            Comparison::GreaterOrEqual => a >= b,
        }
    }
}

/// A Rust function that neither raises nor runs Ruby code.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub function: extern "C" fn(Value, Value, Value) -> Value,
    pub changes: Changes,
}

/// What a [`Leaf`] may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Changes {
    Nothing,
    /// Their lengths, elements and storage, and whether that is shared.
    Arrays,
    /// Strings and hashes.
    RawFields,
}

/// A slow path, given as the constant data that it needs.
pub trait Routine: 'static {
    fn run(&self, cx: Cx, fixed: [Value; 3], rest: &[Value]) -> Result;
}

/// The loads and stores here are unchecked: an action uses them only on what its guards have shown a value to be.
pub trait Machine: Sized {
    type Val: Copy;
    /// A 64-bit integer.
    type Int: Copy;
    type Float: Copy;
    type Bool: Copy;
    /// Only [`Machine::give`] and the other endings make one, so nothing can follow them.
    type Done;

    /// Whether values are real, so that caches may learn from them.
    const INTERPRETS: bool;

    // Running children.

    fn eval(&mut self, child: Tree) -> Result<Self::Val>;
    fn give(&mut self, value: Self::Val) -> Out<Self>;
    fn sequence(&mut self, steps: &'static [Tree]) -> Out<Self>;
    fn branch(&mut self, profile: &BranchProfile, test: Tree, arms: [Option<Tree>; 2]) -> Out<Self>;
    fn repeat(&mut self, node: Tree, repeat: &'static Loop) -> Out<Self>;
    fn catch(&mut self, profile: &'static UnwindProfile, label: u32, remote: bool, body: Tree) -> Out<Self>;
    /// `env` is absent for a jump within the frame.
    fn jump(&mut self, env: Option<Self::Val>, label: u32, value: Self::Val) -> Out<Self>;
    fn rescue(&mut self, profile: &'static UnwindProfile, body: Tree, slot: usize, clause: Tree) -> Out<Self>;
    fn ensure(&mut self, profile: &'static UnwindProfile, body: Tree, cleanup: Tree) -> Out<Self>;

    // Speculating.

    /// Goes on with `hit` for the entry that fits `probe`, which `make` supplies for a new key while the cache has
    /// fewer than `limit`, and otherwise with `generic`.
    fn select<E>(
        &mut self,
        cache: &'static Cache<E>,
        limit: usize,
        probe: Probe<Self::Val, Self::Int>,
        make: impl FnOnce(u64) -> Entry<E>,
        hit: impl FnMut(&mut Self, &'static E) -> Out<Self>,
        generic: impl FnOnce(&mut Self) -> Out<Self>,
    ) -> Out<Self>;
    /// Goes on with `arm` for the way that `test` comes out.
    fn fork(
        &mut self,
        profile: &BranchProfile,
        test: Self::Bool,
        arm: impl FnMut(&mut Self, bool) -> Out<Self>,
    ) -> Out<Self>;
    /// As [`Machine::fork`], where both ways are expected.
    fn either(&mut self, test: Self::Bool, arm: impl FnMut(&mut Self, bool) -> Out<Self>) -> Out<Self>;
    /// Ends the action with what `case` gives, or returns `None` if one of its guards fails. `last` is the profile to
    /// widen when no other case is expected to follow: compiled code then deoptimizes instead.
    fn attempt(
        &mut self,
        last: Option<&'static Cell<u32>>,
        case: impl FnOnce(&mut Self) -> Option<Self::Val>,
    ) -> Option<Out<Self>>;
    /// Within [`Machine::attempt`], and before its effect. `expected` says what was assumed.
    fn guard(&mut self, test: Self::Bool, expected: &'static str) -> Option<()>;

    // Calling.

    /// Notes where the call to come is made. In replay, finishes the call that was under way, if one was.
    fn resume(&mut self, line: i32) -> Option<Out<Self>>;
    /// Runs `code`. `fixed` is the slots from `SELF` to `BLOCK`.
    fn invoke(&mut self, code: &'static Code, fixed: [Self::Val; 4], parameters: &[Self::Val]) -> Out<Self>;
    /// Runs the code that a leaf has just put in `Vm::found_code`.
    fn invoke_found(&mut self, fixed: [Self::Val; 4], parameters: &[Self::Val]) -> Out<Self>;
    fn primitive(
        &mut self,
        primitive: &'static Primitive,
        receiver: Self::Val,
        arguments: &[Self::Val],
        keywords: bool,
        block: Self::Val,
    ) -> Out<Self>;
    fn routine<R: Routine>(&mut self, routine: &'static R, fixed: [Self::Val; 3], rest: &[Self::Val]) -> Out<Self>;
    /// Ends the action with `call`, whose result is changed as `after` says.
    fn after(&mut self, after: After<Self::Val>, call: impl FnOnce(&mut Self) -> Out<Self>) -> Out<Self>;
    fn leaf(&mut self, leaf: Leaf, arguments: [Self::Val; 3]) -> Self::Val;

    // Values.

    fn code(&self) -> &'static Code;
    fn env(&mut self) -> Self::Val;
    fn constant(&mut self, value: Value) -> Self::Val;
    fn identical(&mut self, a: Self::Val, b: Self::Val) -> Self::Bool;
    fn truthy(&mut self, value: Self::Val) -> Self::Bool;
    fn has_class(&mut self, value: Self::Val, class_key: u32) -> Self::Bool;
    fn not(&mut self, test: Self::Bool) -> Self::Bool;
    fn boolean(&mut self, test: Self::Bool) -> Self::Val;

    // Numbers.

    fn int(&mut self, number: i64) -> Self::Int;
    /// Guards that `value` is a small Integer.
    fn as_int(&mut self, value: Self::Val) -> Option<Self::Int>;
    /// The number of a value that can only be a small Integer.
    fn untag(&mut self, value: Self::Val) -> Self::Int;
    fn integer(&mut self, number: Self::Int) -> Self::Val;
    /// Guards that the result fits.
    fn int_op(&mut self, op: IntOp, a: Self::Int, b: Self::Int) -> Option<Self::Int>;
    fn compare_ints(&mut self, comparison: Comparison, a: Self::Int, b: Self::Int) -> Self::Bool;
    /// `0 <= index < length`, for a length that is not negative.
    fn is_below(&mut self, index: Self::Int, length: Self::Int) -> Self::Bool;
    fn choose_int(&mut self, test: Self::Bool, then: Self::Int, otherwise: Self::Int) -> Self::Int;
    fn real(&mut self, number: f64) -> Self::Float;
    /// Guards that `value` is a Float.
    fn as_float(&mut self, value: Self::Val) -> Option<Self::Float>;
    fn float(&mut self, number: Self::Float) -> Self::Val;
    fn float_op(&mut self, op: FloatOp, a: Self::Float, b: Self::Float) -> Self::Float;
    fn compare_floats(&mut self, comparison: Comparison, a: Self::Float, b: Self::Float) -> Self::Bool;
    fn int_to_float(&mut self, number: Self::Int) -> Self::Float;
    /// Truncates a number whose magnitude is below 2^62.
    fn float_to_int(&mut self, number: Self::Float) -> Self::Int;

    // Memory.

    fn read(&mut self, object: Self::Val, region: Region, word: usize) -> Self::Val;
    fn write(&mut self, object: Self::Val, region: Region, word: usize, value: Self::Val);
    fn read_raw(&mut self, object: Self::Val, field: RawField) -> Self::Int;
    fn write_raw(&mut self, object: Self::Val, field: RawField, number: Self::Int);
    /// Guards that a value on the heap has this shape key.
    fn guard_shape(&mut self, object: Self::Val, shape_key: u32, expected: &'static str) -> Option<()>;
    fn set_shape(&mut self, object: Self::Val, shape_key: u32);
    /// A plain object with no fields.
    fn new_object(&mut self, header: u64, capacity: usize) -> Self::Val;
    fn new_proc(&mut self, code: &'static Code, is_lambda: bool, env: Self::Val) -> Self::Val;
    fn new_string(&mut self, content: Str) -> Self::Val;
    fn string_byte(&mut self, string: Self::Val, index: Self::Int) -> Self::Int;
    fn set_string_byte(&mut self, string: Self::Val, index: Self::Int, byte: Self::Int);
    /// A Hash with these keys, which are symbols.
    fn new_hash(&mut self, keys: &'static [Value], values: &[Self::Val]) -> Self::Val;
    /// A word of the entries of a Hash, counted from the first key.
    fn hash_word(&mut self, hash: Self::Val, index: Self::Int) -> Self::Val;
    fn new_array(&mut self, elements: &[Self::Val]) -> Self::Val;
    fn array_length(&mut self, array: Self::Val) -> Self::Int;
    fn array_element(&mut self, array: Self::Val, index: Self::Int) -> Self::Val;
    fn set_array_element(&mut self, array: Self::Val, index: Self::Int, value: Self::Val);
    fn array_push(&mut self, array: Self::Val, value: Self::Val);
    fn array_truncate(&mut self, array: Self::Val, length: Self::Int);

    /// What `value` is, if that is known now.
    fn known_value(&mut self, value: Self::Val) -> Option<Value>;

    /// The keys and values of a Hash that exists only at compile time.
    fn virtual_hash(&mut self, _hash: Self::Val) -> Option<(&'static [Value], Vec<Self::Val>)> {
        None
    }

    #[inline(always)]
    fn nil(&mut self) -> Self::Val {
        self.constant(Value::NIL)
    }

    #[inline(always)]
    fn give_constant(&mut self, value: impl Into<Value>) -> Out<Self> {
        let value = self.constant(value.into());
        self.give(value)
    }

    /// The environment that is `depth` parents up.
    #[inline(always)]
    fn env_at(&mut self, depth: u32) -> Self::Val {
        let env = self.env();
        (0..depth).fold(env, |env, _| self.read(env, Region::Fixed, truby_runtime::env::PARENT))
    }

    /// `self` of the running code.
    #[inline(always)]
    fn receiver(&mut self) -> Self::Val {
        let env = self.env();
        self.read(env, Region::Fixed, truby_runtime::env::SELF)
    }
}
