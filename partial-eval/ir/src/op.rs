//! The operations, each declared once with its operands, its result and its effect.

use crate::ValueId;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Type {
    /// A tagged value, a raw integer or a pointer.
    Word,
    Float,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Effect {
    /// The result depends on the operands alone.
    Pure,
    /// Reads or allocates memory: it can be dropped when unused, but not repeated or moved freely.
    Reads,
    /// Must run.
    Writes,
}

/// How many bytes a memory access moves. Narrow loads extend with zeros.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Width {
    Byte = 1,
    Half = 4,
    Word = 8,
}

/// What follows a call that returns zero, which means that the stack is unwinding.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum OnUnwind {
    /// Return zero.
    Propagate,
    /// Exit through the call's own state.
    Exit,
    /// Nothing: the graph tests the result.
    Continue,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Test {
    Equal,
    Less,
    /// Unsigned less-than.
    Below,
    /// `a & b == 0`.
    NoBits,
    /// Each float comparison is false when an operand is NaN, so its negation is then true.
    FloatEqual,
    FloatLess,
    FloatLessOrEqual,
    AddOverflows,
    SubOverflows,
    MulOverflows,
    /// The one operand is neither `nil` nor `false`.
    Truthy,
    /// The one operand is a float, immediate or on the heap.
    IsFloat,
    /// The one operand is a pointer (taken on trust if `is_pointer`) and the 32 bits at `offset` are `expected`.
    Header {
        offset: i8,
        expected: u32,
        is_pointer: bool,
    },
}

/// A test, or its negation. Conditions are not values: each use computes its own flags.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Condition {
    pub test: Test,
    pub negated: bool,
}

impl Test {
    pub fn operands(self) -> &'static [Type] {
        match self {
            Test::Truthy | Test::IsFloat | Test::Header { .. } => &[Type::Word],
            Test::FloatEqual | Test::FloatLess | Test::FloatLessOrEqual => &[Type::Float, Type::Float],
            _ => &[Type::Word, Type::Word],
        }
    }
}

/// A condition with its operands. A test of one operand repeats it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Check {
    pub condition: Condition,
    pub operands: [ValueId; 2],
}

/// An operation's types and effect. `operands` is `None` where their number varies.
pub struct Signature {
    pub operands: Option<&'static [Type]>,
    pub result: Option<Type>,
    pub effect: Effect,
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident $({ $($field:ident: $kind:ty),* })? ($operands:expr) -> $result:expr, $effect:expr;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Op {
            $($(#[$doc])* $name $({ $($field: $kind),* })?,)*
        }

        impl Op {
            #[allow(unused_variables)]
            pub fn signature(self) -> Signature {
                match self {
                    $(Op::$name $({ $($field),* })? => Signature { operands: $operands, result: $result, effect: $effect },)*
                }
            }
        }
    };
}

use Effect::{Pure, Reads, Writes};
const WORD: Option<Type> = Some(Type::Word);
const FLOAT: Option<Type> = Some(Type::Float);
const NOTHING: Option<&[Type]> = Some(&[]);
const W: Option<&[Type]> = Some(&[Type::Word]);
const WW: Option<&[Type]> = Some(&[Type::Word, Type::Word]);
const F: Option<&[Type]> = Some(&[Type::Float]);
const FF: Option<&[Type]> = Some(&[Type::Float, Type::Float]);
const VARYING: Option<&[Type]> = None;

operations! {
    /// Belongs to no block: each use makes it anew. A float is given by its bits.
    Constant { bits: i64, kind: Type } (NOTHING) -> Some(kind), Pure;
    /// The context block. Like a constant, it belongs to no block.
    Context (NOTHING) -> WORD, Pure;
    /// A block's parameter. Those of the entry block are the function's arguments.
    Parameter { kind: Type } (NOTHING) -> Some(kind), Pure;

    /// Wraps, or with a state exits on signed overflow. So do `Sub` and `Mul`.
    Add (WW) -> WORD, Pure;
    Sub (WW) -> WORD, Pure;
    Mul (WW) -> WORD, Pure;
    /// Rounds towards negative infinity. The divisor is not zero and the quotient fits.
    FloorDiv (WW) -> WORD, Pure;
    /// The remainder of `FloorDiv`.
    FloorMod (WW) -> WORD, Pure;
    /// `FloorDiv` of a dividend that is not negative by a positive divisor.
    UnsignedDiv (WW) -> WORD, Pure;
    UnsignedMod (WW) -> WORD, Pure;
    And (WW) -> WORD, Pure;
    Or (WW) -> WORD, Pure;
    Xor (WW) -> WORD, Pure;
    /// The count is below 64.
    ShiftLeft (WW) -> WORD, Pure;
    /// Keeps the sign. The count is below 64.
    ShiftRight (WW) -> WORD, Pure;

    FloatAdd (FF) -> FLOAT, Pure;
    FloatSub (FF) -> FLOAT, Pure;
    FloatMul (FF) -> FLOAT, Pure;
    FloatDiv (FF) -> FLOAT, Pure;
    FloatNegate (F) -> FLOAT, Pure;
    FloatAbs (F) -> FLOAT, Pure;
    FloatSqrt (F) -> FLOAT, Pure;
    FloatFloor (F) -> FLOAT, Pure;
    FloatCeil (F) -> FLOAT, Pure;
    IntegerToFloat (W) -> FLOAT, Pure;
    /// Truncates a float that is known to be in range.
    FloatToInteger (F) -> WORD, Pure;

    /// Tags an integer that is known to fit 63 bits.
    TagInteger (W) -> WORD, Pure;
    /// Tags an integer, or puts it on the heap when it needs all 64 bits.
    BoxInteger (W) -> WORD, Pure;
    BoxFloat (F) -> WORD, Pure;
    /// With a state, exits unless the operand is a float. Without one, it is known to be.
    UnboxFloat (W) -> FLOAT, Pure;
    /// Operands: the condition's two, the word if it holds, the word if it does not.
    Select { condition: Condition } (VARYING) -> WORD, Pure;

    /// Operands: a base, and perhaps an index that is scaled by the width.
    Load { width: Width, offset: i32 } (VARYING) -> WORD, Reads;
    /// Operands: the word to store, then as for `Load`.
    Store { width: Width, offset: i32 } (VARYING) -> None, Writes;
    /// Operands: an object, and a tagged value just stored in it. Reports the store if the value is a pointer and
    /// the object needs that.
    Barrier (WW) -> None, Writes;
    /// Takes `size` bytes from the run whose cursor is at offset `run` in the context, with its limit in the next
    /// word. The operands are the first words. Word `interior`, unless that is 0, gets the new address added to it.
    Allocate { size: u32, run: i32, interior: u8 } (VARYING) -> WORD, Reads;

    /// Exits through its state unless the condition holds for the two operands.
    Guard { condition: Condition } (VARYING) -> None, Writes;
    /// A safepoint and stack check, which may exit through its state. It preserves all registers and memory.
    Poll (NOTHING) -> None, Writes;
    /// Calls a C function of up to six words and floats that neither unwinds nor looks at the stack.
    CallLeaf { address: usize, result: Type, effect: Effect } (VARYING) -> Some(result), effect;
    /// Calls a C function that may walk the stack and unwind, and has a state. The first `direct` operands (at most
    /// five) are passed as they are, followed by a pointer to the others. If it `reenters` Ruby, no value is in a
    /// register during the call.
    CallRuntime { address: usize, direct: u8, reenters: bool, on_unwind: OnUnwind } (VARYING) -> WORD, Writes;
    /// Calls the compiled function whose address is in the word at `cell`. It has a state, and no value is in a
    /// register during the call. If `indirect`, the word at `cell` holds the address of the real cell.
    CallCode { cell: usize, indirect: bool, on_unwind: OnUnwind } (VARYING) -> WORD, Writes;
}
