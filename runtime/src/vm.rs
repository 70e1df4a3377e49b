//! All the state of one Ruby virtual machine.

use crate::class::Classes;
use crate::compiled::{EnterCompiled, SPILLED_ARGUMENTS};
use crate::gc::{self, Collector, Tracer};
use crate::global::Globals;
use crate::hooks::Hooks;
use crate::safepoint::Safepoints;
use crate::shape::Shapes;
use crate::unwind::Pending;
use crate::value::symbol::SymbolTable;
use crate::{Value, class};
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell, UnsafeCell};
use std::hash::BuildHasher;
use std::mem::{MaybeUninit, offset_of};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use truby_heap::Heap;

/// Compiled code addresses the first fields by offset.
#[repr(C)]
pub struct Vm {
    /// A poll takes its slow path when the stack pointer is below this.
    pub(crate) poll: AtomicUsize,
    /// The innermost frame of the running stack: see [`crate::frame`].
    pub top: Cell<usize>,
    pub(crate) heap: UnsafeCell<Heap>,
    /// Parameters on their way to compiled code that do not fit its registers.
    pub spilled_arguments: [Cell<u64>; SPILLED_ARGUMENTS],
    /// The lowest address that Ruby frames may reach on the running stack, and the address just above that stack.
    pub stack_limit: Cell<usize>,
    pub stack_base: Cell<usize>,
    pub pending: Cell<Pending>,
    /// `$!` of the running fiber.
    pub error_info: Cell<Value>,
    /// The innermost value that the running stack [holds](crate::stack::hold).
    pub(crate) held: Cell<*mut crate::stack::Held>,
    pub is_tracing: Cell<bool>,
    /// What the entry of code that is not compiled holds, once there is compiled code.
    pub interpret_stub: Cell<usize>,
    /// The callee of a call that no cache covers, between its lookup and the call.
    pub found_code: Cell<Option<&'static crate::Code>>,
    pub hooks: Hooks,
    /// Calls compiled code from Rust. Set before there is any.
    pub enter_compiled: Cell<Option<EnterCompiled>>,
    pub collector: Collector,
    pub safepoints: Safepoints,
    pub(crate) symbols: RefCell<SymbolTable>,
    pub(crate) shapes: RefCell<Shapes>,
    pub(crate) classes: Classes,
    pub(crate) globals: Globals,
    /// The holders of instance variables, for values that are neither plain objects nor classes. Keys are weak.
    pub(crate) companions: RefCell<FxHashMap<Value, Value>>,
    pub(crate) hash_seed: u64,
    pub hasher: foldhash::fast::RandomState,
    extensions: RefCell<FxHashMap<TypeId, &'static dyn Any>>,
}

pub const POLL_OFFSET: usize = offset_of!(Vm, poll);
pub const TOP_OFFSET: usize = offset_of!(Vm, top);
pub const HEAP_OFFSET: usize = offset_of!(Vm, heap);
pub const SPILLED_ARGUMENTS_OFFSET: usize = offset_of!(Vm, spilled_arguments);

struct Instance(UnsafeCell<MaybeUninit<Vm>>);
// SAFETY: only the thread that called `boot` uses the machine, apart from the atomic poll word.
unsafe impl Sync for Instance {}
static INSTANCE: Instance = Instance(UnsafeCell::new(MaybeUninit::uninit()));

/// The machine. Only for the thread that called [`boot`], and only after that.
#[inline(always)]
pub fn vm() -> &'static Vm {
    // SAFETY: `boot` initialized it, and nothing takes a mutable reference to it.
    unsafe { (*INSTANCE.0.get()).assume_init_ref() }
}

/// Makes the machine, with the built-in classes and their primitives. A process does this once.
pub fn boot(hooks: Hooks) {
    static BOOTED: AtomicBool = AtomicBool::new(false);
    assert!(!BOOTED.swap(true, Ordering::SeqCst), "a process has one virtual machine");
    let hasher = foldhash::fast::RandomState::default();
    let machine = Vm {
        poll: AtomicUsize::new(0),
        top: Cell::new(0),
        heap: UnsafeCell::new(gc::new_heap()),
        spilled_arguments: [const { Cell::new(0) }; SPILLED_ARGUMENTS],
        stack_limit: Cell::new(0),
        stack_base: Cell::new(0),
        pending: Cell::new(Pending::Nothing),
        error_info: Cell::new(Value::NIL),
        held: Cell::default(),
        is_tracing: Cell::new(false),
        interpret_stub: Cell::new(0),
        found_code: Cell::new(None),
        hooks,
        enter_compiled: Cell::new(None),
        collector: Collector::default(),
        safepoints: Safepoints::default(),
        symbols: RefCell::new(SymbolTable::with_capacity_and_hasher(4096, Default::default())),
        shapes: RefCell::default(),
        classes: Classes::default(),
        globals: Globals::default(),
        companions: RefCell::default(),
        hash_seed: hasher.hash_one(0u8),
        hasher,
        extensions: RefCell::default(),
    };
    // SAFETY: this is the one write, before any read.
    unsafe { (*INSTANCE.0.get()).write(machine) };
    crate::allocator::adopt_thread();
    class::builtin::define_all();
}

impl Vm {
    /// The machine's one value of type `T`, made on first use. Other crates keep their state here.
    pub fn state<T: Default + 'static>(&self) -> &'static T {
        let known = self.extensions.borrow().get(&TypeId::of::<T>()).and_then(|state| state.downcast_ref());
        known.unwrap_or_else(|| {
            let state: &'static T = Box::leak(Box::default());
            self.extensions.borrow_mut().insert(TypeId::of::<T>(), state);
            state
        })
    }

    pub(crate) fn trace(&self, tracer: &mut Tracer) {
        self.pending.get().trace(tracer);
        tracer.mark(self.error_info.get());
        self.classes.trace(tracer);
    }
}
