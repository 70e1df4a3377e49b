//! The native stacks that Ruby runs on. Each is a coroutine of one loop on the process's own stack, so any of them
//! can switch to any other.

use crate::gc::Tracer;
use crate::{Cx, Value, safepoint, vm};
use corosensei::stack::{DefaultStack, Stack as _};
use corosensei::{Coroutine, CoroutineResult, Yielder};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell, UnsafeCell};
use std::rc::{Rc, Weak};

const MAIN_STACK: usize = 16 << 20;
/// Kept free below the limit for what recurses without a poll: the deepest tree or regexp, replay and the compiler.
pub const RESERVE: usize = 4 << 20;
pub(crate) const OVERFLOW_MARGIN: usize = 16 << 10;
/// More than a switch puts below the frame that makes it, even unoptimized.
const SWITCH_FRAME: usize = 512;
/// How many unused stacks are kept.
const POOLED: usize = 256;

/// About where the stack pointer is.
#[inline(always)]
pub fn pointer() -> usize {
    #[cfg(target_arch = "x86_64")]
    {
        let pointer: usize;
        // SAFETY: this only reads a register.
        unsafe { std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
        pointer
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        let local = 0u8;
        std::hint::black_box(&raw const local) as usize
    }
}

/// What a coroutine that stops hands to the loop in [`run_main`]: the stack to run next, or `None` to end.
type Next = Option<Stack>;

/// A stack with a computation on it. One runs, and the others are stopped in [`Stack::switch`] or not yet started.
/// Dropping a stopped one discards its frames without unwinding them, and drops only what they [`hold`].
#[derive(Clone)]
pub struct Stack(Rc<Saved>);

struct Saved {
    coroutine: UnsafeCell<Option<Coroutine<(), Next, Next>>>,
    yielder: Cell<*const Yielder<(), Next>>,
    base: usize,
    limit: usize,
    size: usize,
    /// Below all that the stopped stack holds. It is `base` before the start and after the end.
    lowest: Cell<usize>,
    top: Cell<usize>,
    error_info: Cell<Value>,
    held: Cell<*mut Held>,
}

/// The head of a value that a frame [`hold`]s, and a link in its stack's list of those.
pub(crate) struct Held {
    outer: *mut Held,
    drop: unsafe fn(*mut Held),
}

#[repr(C)]
struct Holder<T>(Held, T);

/// Lends `value` to `body`, and drops it afterwards or when the stack is discarded. That may be during a collection,
/// so dropping it must not look at the heap.
#[inline(always)]
pub fn hold<T, R>(value: T, body: impl FnOnce(&T) -> R) -> R {
    // SAFETY: this is called only with the head that it is stored in, and only if this frame never goes on.
    let drop = |head: *mut Held| unsafe { head.cast::<Holder<T>>().drop_in_place() };
    let mut holder = Holder(Held { outer: vm().held.get(), drop }, value);
    vm().held.set((&raw mut holder).cast());
    let result = body(&holder.1);
    vm().held.set(holder.0.outer);
    result
}

#[derive(Default)]
struct Stacks {
    /// By base.
    live: RefCell<FxHashMap<usize, Weak<Saved>>>,
    /// Unused memory, with its size.
    pool: RefCell<Vec<(usize, DefaultStack)>>,
}

impl Stack {
    /// A stack with `size` bytes for Ruby's frames, which will run `entry` and then give way to the stack that `entry`
    /// returns. `None` means that the system has no memory for it.
    pub fn new(size: usize, entry: fn(Cx) -> Stack) -> Option<Stack> {
        // SAFETY: `entry` borrows nothing.
        unsafe { Stack::with_entry(size, move || Some(entry(Cx::assume()))) }
    }

    /// # Safety
    /// What `entry` borrows outlives its run.
    unsafe fn with_entry(size: usize, entry: impl FnOnce() -> Next) -> Option<Stack> {
        let stacks = vm().state::<Stacks>();
        let pooled = stacks.pool.borrow().iter().rposition(|unused| unused.0 == size);
        let pooled = pooled.map(|index| stacks.pool.borrow_mut().swap_remove(index).1).inspect(wipe);
        let memory = pooled.or_else(|| DefaultStack::new(size + RESERVE).ok())?;
        let base = memory.base().get();
        let saved = Rc::new(Saved {
            coroutine: UnsafeCell::new(None),
            yielder: Cell::new(std::ptr::null()),
            base,
            limit: memory.limit().get() + RESERVE,
            size,
            lowest: Cell::new(base),
            top: Cell::new(0),
            error_info: Cell::new(Value::NIL),
            held: Cell::default(),
        });
        let address = Rc::as_ptr(&saved);
        // SAFETY: the caller vouches for `entry`. The coroutine runs only while `run_main` holds its `Saved`, and
        // nothing else refers to that yet.
        unsafe {
            let start = move |yielder: &Yielder<(), Next>, ()| {
                (*address).yielder.set(yielder);
                entry()
            };
            *saved.coroutine.get() = Some(Coroutine::with_stack_unchecked(memory, start));
        }
        stacks.live.borrow_mut().insert(base, Rc::downgrade(&saved));
        Some(Stack(saved))
    }

    pub fn running() -> Stack {
        let saved = vm().state::<Stacks>().live.borrow().get(&vm().stack_base.get()).and_then(Weak::upgrade);
        Stack(saved.expect("Ruby runs on a live stack"))
    }

    /// What `vm().stack_base` is while this runs. A later stack may have the same.
    pub fn base(&self) -> usize {
        self.0.base
    }

    fn is_running(&self) -> bool {
        self.0.base == vm().stack_base.get()
    }

    /// The innermost frame: see [`crate::frame`].
    pub fn top(&self) -> usize {
        if self.is_running() { vm().top.get() } else { self.0.top.get() }
    }

    /// Stops this stack, which is the running one, and runs `next` until some stack switches back. Until then the
    /// owner of this one must [trace](Stack::trace) it, in the next minor collection too.
    #[inline(never)]
    pub fn switch(&self, _: Cx, next: Stack) {
        assert!(self.is_running());
        self.0.top.set(vm().top.get());
        self.0.error_info.set(vm().error_info.get());
        self.0.held.set(vm().held.get());
        // The switch keeps no register, so the callers' are all saved in this frame or just below it.
        self.0.lowest.set(pointer() - SWITCH_FRAME);
        // SAFETY: this stack runs, so it has started, and its yielder lies at its base.
        unsafe { (*self.0.yielder.get()).suspend(Some(next)) };
    }

    /// Marks what a stopped stack refers to.
    pub fn trace(&self, tracer: &mut Tracer) {
        if !self.is_running() {
            tracer.mark(self.0.error_info.get());
            // SAFETY: the range is part of the stack, and is empty once the memory has been given up.
            unsafe { tracer.scan(self.0.lowest.get()..self.0.base) };
        }
    }

    /// Runs this stack until it switches or ends.
    #[inline(always)]
    fn run(&self) -> Next {
        let saved = &*self.0;
        vm().top.set(saved.top.get());
        vm().error_info.set(saved.error_info.get());
        vm().held.set(saved.held.take());
        vm().stack_base.set(saved.base);
        safepoint::set_stack_limit(saved.limit);
        // SAFETY: only this function and `release` use the coroutine, and neither runs on it.
        let coroutine = unsafe { &mut *saved.coroutine.get() };
        match coroutine.as_mut().expect("a stack that has ended never runs").resume(()) {
            CoroutineResult::Yield(next) => next,
            CoroutineResult::Return(next) => {
                saved.release();
                next
            }
        }
    }
}

/// Clears what earlier frames left in unused memory. The collector would find those words in the gaps of new frames,
/// and so each abandoned fiber could keep the one before it alive.
fn wipe(memory: &DefaultStack) {
    const STRETCH: usize = 2048;
    let starts = (memory.limit().get() + RESERVE..=memory.base().get() - STRETCH).rev().step_by(STRETCH);
    for start in starts {
        // SAFETY: the stretch is above the guard page, and no coroutine has the memory.
        let words = unsafe { std::slice::from_raw_parts_mut(start as *mut u64, STRETCH / 8) };
        if words.iter().fold(0, |all, word| all | word) == 0 {
            return;
        }
        words.fill(0);
    }
}

impl Saved {
    #[cold]
    fn release(&self) {
        // SAFETY: the stack has ended or has no owner, so it is not running.
        let Some(mut coroutine) = (unsafe { &mut *self.coroutine.get() }).take() else { return };
        let mut held = self.held.take();
        while !held.is_null() {
            // SAFETY: the list leads through frames that are stopped in `hold`, innermost first, and will never go on.
            unsafe {
                let Held { outer, drop } = held.read();
                drop(std::mem::replace(&mut held, outer));
            }
        }
        // SAFETY: nothing outside refers into the frames. Whatever else they own outside the Ruby heap is leaked.
        unsafe { coroutine.force_reset() };
        self.lowest.set(self.base);
        self.top.set(0);
        self.error_info.set(Value::NIL);
        let stacks = vm().state::<Stacks>();
        stacks.live.borrow_mut().remove(&self.base);
        if stacks.pool.borrow().len() < POOLED {
            stacks.pool.borrow_mut().push((self.size, coroutine.into_stack()));
        }
    }
}

impl Drop for Saved {
    fn drop(&mut self) {
        self.release();
    }
}

/// The innermost frame of every live stack, the running one included.
pub fn tops() -> Vec<usize> {
    vm().state::<Stacks>().live.borrow().values().filter_map(Weak::upgrade).map(|saved| Stack(saved).top()).collect()
}

/// Runs `program` on the main Ruby stack. All Ruby values must be made and used inside it.
pub fn run_main<T>(program: impl FnOnce(Cx) -> T) -> T {
    let mut result = None;
    let entry = || {
        result = Some(program(Cx::assume()));
        None
    };
    // SAFETY: the loop below ends only once `entry` has.
    let mut next = Some(unsafe { Stack::with_entry(MAIN_STACK, entry) }.unwrap_or_else(|| crate::gc::out_of_memory()));
    while let Some(stack) = next {
        next = stack.run();
    }
    result.expect("only the main stack ends the loop")
}

/// Scans the running stack and the registers.
#[inline(never)]
pub(crate) fn scan_current(tracer: &mut Tracer) {
    let mut registers = std::mem::MaybeUninit::<libc::ucontext_t>::zeroed();
    // SAFETY: `getcontext` fills the buffer, which is on the running stack, and all from there to the base is mapped.
    unsafe {
        libc::getcontext(registers.as_mut_ptr());
        tracer.scan(pointer().min(registers.as_ptr() as usize)..vm().stack_base.get());
    }
}
