//! Threads: coroutines on the one system thread, which give way when they wait or when their time is up.
//!
//! A [`Thread`] is the scheduler's record. The object that programs see holds it in its field `task`. Ruby code runs
//! only at polls and waits, so whatever a primitive does between those is atomic.

mod interrupt;
mod mutex;
mod queue;
pub mod scheduler;
#[allow(unsafe_code)]
mod signal;
mod timer;
mod wait;

use crate::fiber::{self, Fiber};
use mutex::Mutex;
use scheduler::{Wait, scheduler};
use std::cell::{Cell, OnceCell, RefCell};
use truby_runtime::gc::{self, Tracer};
use truby_runtime::stack::Stack;
use truby_runtime::unwind::Pending;
use truby_runtime::{
    Args, Array, Class, Cx, Field, Foreign, Gc, Proc, Result, Value, builtin, primitive, raise, sym, vm,
};
use wait::Waiters;

const THREAD_STACK: usize = 8 << 20;

pub type Thread = Gc<ThreadData>;

pub struct ThreadData {
    object: Field<Value>,
    pub root: Fiber,
    pub fiber: Field<Fiber>,
    /// What it waits for, unless it can run.
    wait: RefCell<Option<Wait>>,
    /// Whether a sleep is to end early.
    woken: Cell<bool>,
    /// Exceptions from `Thread#raise` that have yet to be raised. `nil` stands for `Thread#kill`.
    interrupts: Array,
    /// For each running `handle_interrupt`, an Array of classes and their timings, in turn.
    masks: Array,
    /// While set, no interrupt is delivered, whatever the masks say.
    shielded: Cell<bool>,
    dying: Cell<bool>,
    ended: Cell<bool>,
    mutexes: Array,
    joiners: Waiters,
    fiber_scheduler: Field<Value>,
}

impl Foreign for ThreadData {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark_all(&[self.object.get(), self.root.into(), self.fiber.get().into(), self.fiber_scheduler.get()]);
        tracer.mark_all(&[*self.interrupts, *self.masks, *self.mutexes]);
        self.joiners.trace(tracer);
    }
}

fn new_thread(object: Value, root: Fiber, masks: &[Value]) -> Thread {
    let data = ThreadData {
        object: Field::new(object),
        root,
        fiber: Field::new(root),
        wait: RefCell::default(),
        woken: Cell::new(false),
        interrupts: Array::empty(),
        masks: Array::from_slice(masks),
        shielded: Cell::new(false),
        dying: Cell::new(false),
        ended: Cell::new(false),
        mutexes: Array::empty(),
        joiners: Waiters::new(),
        fiber_scheduler: Field::new(Value::NIL),
    };
    let thread = Gc::new(builtin::INTERNAL, data);
    fiber::assign(root, thread);
    thread
}

#[inline]
pub fn current() -> Thread {
    scheduler().thread.get()
}

fn entry(cx: Cx) -> Stack {
    let thread = current();
    let result = interrupt::deliver(cx, false).and_then(|_| thread.root.run_block(cx));
    thread.shielded.set(true);
    let outcome = match result.map_err(|unwind| fiber::stop_jump(unwind).take()) {
        Ok(value) => [value, Value::NIL],
        Err(Pending::Raise(exception)) => [Value::NIL, exception],
        Err(_) => [Value::NIL; 2],
    };
    // Nobody is left to hear of a failure in these.
    let _ = cx.call(thread.object.get(), sym!("%finish"), &outcome).map_err(|unwind| unwind.take());
    while let Some(mutex) = thread.mutexes.pop().and_then(Value::cast::<Mutex>) {
        let _ = mutex::release(cx, mutex).map_err(|unwind| unwind.take());
    }
    thread.ended.set(true);
    let _ = thread.joiners.wake_all(cx, thread.object.get()).map_err(|unwind| unwind.take());
    scheduler().leave()
}

/// Makes the main thread the one that `object` stands for.
#[primitive("Primitive.adopt_main_thread")]
fn adopt_main(object: Value) -> Thread {
    let main = scheduler().main.get();
    main.object.set(main, object);
    interrupt::install();
    main
}

/// A thread that will call `block` once this one gives way. `storage` is for `Fiber#storage`.
#[primitive("Primitive.start_thread")]
fn start(cx: Cx, object: Value, storage: Value, block: Proc, args: Args) -> Result<Thread> {
    let no_stack = || raise(builtin::THREAD_ERROR, "can't create Thread: Cannot allocate memory");
    let stack = fiber::new_stack(cx, THREAD_STACK, entry).ok_or_else(no_stack)?;
    let root = fiber::root(stack, Some((block, Array::from_slice(args.values), args.keywords)), storage.non_nil());
    let thread = new_thread(object, root, current().masks.as_slice());
    timer::start()?;
    object.init_field(sym!("%task"), thread);
    scheduler().add(thread);
    Ok(thread)
}

#[primitive("Thread.current")]
fn current_object() -> Value {
    current().object.get()
}

#[primitive("Thread.main")]
fn main_object() -> Value {
    scheduler().main.get().object.get()
}

#[primitive("Thread.list")]
fn list() -> Array {
    scheduler().threads.borrow().iter().filter(|thread| !thread.ended.get()).map(|thread| thread.object.get()).collect()
}

#[primitive("Thread.pass")]
fn pass(cx: Cx) -> Result<()> {
    scheduler().check_waits();
    scheduler().pass(cx);
    interrupt::deliver(cx, false).map(drop)
}

/// `:run`, `:aborting`, `:sleep`, `:sleep_forever` or `:dead`.
#[primitive("Primitive.thread_state")]
fn state(thread: Thread) -> Value {
    match &*thread.wait.borrow() {
        _ if thread.ended.get() => sym!("dead"),
        Some(wait) if wait.deadline.is_none() => sym!("sleep_forever"),
        Some(_) => sym!("sleep"),
        _ if thread.dying.get() => sym!("aborting"),
        _ => sym!("run"),
    }
    .into()
}

#[primitive("Primitive.thread_fiber")]
fn thread_fiber(thread: Thread) -> Fiber {
    thread.fiber.get()
}

#[primitive("Primitive.thread_root_fiber")]
fn root_fiber(thread: Thread) -> Fiber {
    thread.root
}

/// Ends the thread's sleep, if it is in one.
#[primitive("Primitive.wake_thread")]
fn wake_up(thread: Thread) {
    thread.woken.set(true);
    scheduler().wake(thread);
}

/// Waits for the thread to end, and answers whether it has.
#[primitive("Primitive.join_thread")]
fn join(cx: Cx, thread: Thread, timeout: Option<Option<f64>>) -> Result<bool> {
    let deadline = wait::deadline(timeout.flatten());
    if !thread.ended.get() && deadline.is_some() {
        pass(cx)?;
    }
    thread.joiners.wait_until(cx, thread.object.get(), deadline, || thread.ended.get())
}

#[primitive("Fiber.scheduler")]
fn fiber_scheduler() -> Value {
    current().fiber_scheduler.get()
}

#[primitive("Primitive.set_fiber_scheduler")]
fn set_fiber_scheduler(object: Value) {
    current().fiber_scheduler.set(current(), object);
}

/// The object that waits in place of the running fiber, if one does.
#[primitive("Fiber.current_scheduler")]
fn current_scheduler() -> Option<Value> {
    scheduler_of(scheduler().fiber.get())
}

fn scheduler_of(fiber: Fiber) -> Option<Value> {
    fiber.thread().fiber_scheduler.get().non_nil().filter(|_| !fiber.blocking.get())
}

#[primitive("Primitive.ignore_deadlock?")]
fn ignores_deadlock() -> bool {
    scheduler().ignores_deadlock.get()
}

#[primitive("Primitive.ignore_deadlock")]
fn ignore_deadlock(ignore: bool) {
    scheduler().ignores_deadlock.set(ignore);
}

/// Leaves the running thread the only one, as it is in a new process.
#[primitive("Primitive.after_fork")]
fn after_fork() {
    timer::forget();
    signal::forget();
    for thread in scheduler().keep_only_current() {
        thread.ended.set(true);
        thread.mutexes.iter().filter_map(Value::cast::<Mutex>).for_each(mutex::abandon);
    }
    current().fiber_scheduler.set(current(), Value::NIL);
}

/// The class of the error for a deadlock, which no constant names.
#[primitive("Primitive.fatal_class")]
fn fatal_class() -> Class {
    *vm().state::<OnceCell<Class>>().get_or_init(|| {
        let class = gc::keep(Class::new_class(Some(builtin::EXCEPTION.get())));
        class.set_name(Some(sym!("fatal")), true);
        class
    })
}
