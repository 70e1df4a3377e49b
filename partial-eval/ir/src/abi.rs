//! What compiled code and the runtime agree on: tags, the context block and the routines it calls.

/// A heap pointer has none of these bits. A small integer `n` is `n << 1 | 1`.
pub const POINTER_MASK: i64 = 7;
/// A float is immediate when it is not NaN and `(bits + FLONUM_BIAS).rotate_left(FLONUM_ROTATION) & 3 == FLONUM_TAG`.
pub const FLONUM_BIAS: u64 = 5 << 59;
pub const FLONUM_ROTATION: u32 = 4;
pub const FLONUM_TAG: u64 = 2;
/// Where a float that is not immediate keeps its bits.
pub const BOXED_FLOAT_OFFSET: i32 = 8;
/// Where the 32 bits that name an object's class are.
pub const CLASS_KEY_OFFSET: i32 = 1;
/// The two false values differ only in this bit.
pub const FALSY_BIT: i64 = 8;
pub const FALSE: i64 = 0x0c;
/// Set in an object's first byte while storing a pointer into it must be reported.
pub const NEEDS_BARRIER: u8 = 1;
/// How many words a compiled function can take.
pub const REGISTER_ARGUMENTS: usize = 10;

/// Registers as a failed guard left them, by hardware number.
#[repr(C)]
pub struct SavedRegisters {
    pub words: [u64; 16],
    pub floats: [u64; 16],
}

/// Addresses and offsets that are fixed for the life of the process.
///
/// A *frame base* is the stack pointer of a compiled frame while it makes a call: the return address that
/// names the site is the word below it, and the frame's own return address is `frame_size` bytes above it.
#[derive(Clone, Copy)]
pub struct Runtime {
    /// The block that [`Op::Context`](crate::Op::Context) yields. One register always holds it.
    pub context: usize,
    /// In the context: a poll takes its slow path when the stack pointer is below this word.
    pub poll_offset: i32,
    /// In the context: receives the frame base before any routine below that may walk the stack runs.
    pub top_offset: i32,
    /// The class key of a float on the heap.
    pub float_key: u32,
    /// Allocates this many bytes when the current run is used up.
    pub allocate: extern "C" fn(size: usize) -> u64,
    pub box_integer: extern "C" fn(value: i64) -> u64,
    pub box_float: extern "C" fn(value: f64) -> u64,
    /// Reports a store into an object that has [`NEEDS_BARRIER`].
    pub remember: extern "C" fn(object: u64),
    /// Serves a poll, with every register saved on the stack. True means: take the poll's exit.
    pub poll: extern "C" fn() -> bool,
    /// Reads the state of the top frame, which took an exit. Returns its size; the frame is then popped.
    pub exit: extern "C" fn(registers: &SavedRegisters) -> usize,
    /// A call returned `result` to the frame at `base`, whose return address was diverted. Returns as `exit` does.
    pub diverted: extern "C" fn(base: usize, result: u64) -> usize,
    /// Runs in place of the frame just popped, as if its caller had called this, and gives its result.
    pub resume: extern "C" fn() -> u64,
    /// Runs the callee of an [`Op::CallCode`](crate::Op::CallCode) whose entry cell holds no compiled code.
    pub interpret: extern "C" fn(cell: usize, arguments: &[u64; REGISTER_ARGUMENTS]) -> u64,
}

/// A call, poll or exit. Exits with equal states and locations may share a site.
#[derive(Clone, Debug)]
pub struct Site {
    pub return_offset: u32,
    pub state: crate::StateId,
    /// One for each value of the state, in its order. At a call, none is a register.
    pub locations: Box<[Location]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Location {
    /// A general register, by hardware number.
    Word(u8),
    Float(u8),
    /// A byte offset from the frame base.
    Stack(u32),
    Constant(i64),
}
