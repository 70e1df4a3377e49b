//! Fibers: a stack each, and the rules for who may switch to whom. Every thread runs as a fiber too.

use crate::thread::scheduler::scheduler;
use crate::thread::{self, Thread};
use std::cell::{Cell, OnceCell};
use truby_runtime::backtrace::Backtrace;
use truby_runtime::gc::{self, Tracer};
use truby_runtime::stack::Stack;
use truby_runtime::unwind::Pending;
use truby_runtime::{
    Args, Array, Class, Cx, Field, Foreign, Gc, Hash, Proc, Result, Unwind, Value, builtin, class, primitive, raise,
    sym,
};

const FIBER_STACK: usize = 2 << 20;
/// About what a started fiber has touched of its stack, which counts towards the next collection.
const STACK_IN_USE: usize = 32 << 10;

pub type Fiber = Gc<FiberData>;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Status {
    #[default]
    Created,
    /// It is its thread's current fiber.
    Resumed,
    Suspended,
    Terminated,
}

/// What a fiber finds when it runs again.
#[derive(Clone, Copy)]
pub enum Message {
    Value(Value),
    /// An exception to raise from where the fiber stopped.
    Raise(Value),
    /// What is pending goes on.
    Unwind,
}

/// A block with its arguments, and whether the last is the keywords.
type Start = (Proc, Array, bool);

#[derive(Default)]
pub struct FiberData {
    stack: OnceCell<Stack>,
    status: Cell<Status>,
    thread: Field<Option<Thread>>,
    block: Field<Option<Proc>>,
    arguments: Field<Option<(Array, bool)>>,
    /// The fiber that waits in `resume` for this one, and the one that this waits for.
    resumer: Field<Option<Fiber>>,
    resuming: Field<Option<Fiber>>,
    yielding: Cell<bool>,
    killed: Cell<bool>,
    /// Killed, and yet to start unwinding.
    doomed: Cell<bool>,
    /// Whether waiting stops the thread, even if that has a fiber scheduler.
    pub blocking: Cell<bool>,
    storage: Field<Option<Value>>,
    locals: Field<Option<Hash>>,
    /// Whether the stack counts towards the next full collection.
    is_weighed: Cell<bool>,
}

impl Foreign for FiberData {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.thread.get());
        tracer.mark(self.block.get());
        tracer.mark(self.arguments.get().map(|arguments| arguments.0));
        tracer.mark(self.resumer.get());
        tracer.mark(self.resuming.get());
        tracer.mark(self.storage.get());
        tracer.mark(self.locals.get());
        if let Some(stack) = self.stack.get() {
            stack.trace(tracer);
            if self.status.get() != Status::Terminated && (!self.is_weighed.replace(true) || tracer.is_full()) {
                tracer.weigh(STACK_IN_USE);
            }
        }
    }
}

impl Drop for FiberData {
    fn drop(&mut self) {
        if let Some(stack) = self.stack.get().filter(|_| self.status.get() != Status::Terminated) {
            crate::recursion::forget_stack(stack.base());
            crate::exception::forget_stack(stack.base());
        }
    }
}

impl FiberData {
    #[inline]
    pub fn stack(&self) -> &Stack {
        self.stack.get().expect("a fiber that runs has a stack")
    }

    /// The innermost frame, unless the fiber has ended.
    pub fn top(&self) -> Option<usize> {
        (self.status.get() != Status::Terminated).then(|| self.stack.get().map_or(0, Stack::top))
    }

    pub fn thread(&self) -> Thread {
        self.thread.get().expect("a fiber that runs has a thread")
    }

    /// Calls the block that the fiber was made for.
    pub fn run_block(&self, cx: Cx) -> Result {
        let (block, (arguments, keywords)) = self.block.get().zip(self.arguments.get()).expect("the fiber was started");
        cx.call_block(block, Args { values: arguments.as_slice(), keywords, block: None })
    }

    pub fn terminate(&self) {
        self.status.set(Status::Terminated);
    }
}

/// The fiber that a thread starts as.
pub fn root(stack: Stack, start: Option<Start>, storage: Option<Value>) -> Fiber {
    let fiber = Gc::new(class!("Fiber"), FiberData::default());
    fiber.stack.get_or_init(|| stack);
    fiber.status.set(Status::Resumed);
    fiber.blocking.set(true);
    fiber.block.set(fiber, start.map(|start| start.0));
    fiber.arguments.set(fiber, start.map(|start| (start.1, start.2)));
    fiber.storage.set(fiber, storage);
    fiber
}

pub fn assign(fiber: Fiber, thread: Thread) {
    fiber.thread.set(fiber, Some(thread));
}

/// A stack, if need be from a fiber that nothing refers to any more.
pub fn new_stack(cx: Cx, size: usize, entry: fn(Cx) -> Stack) -> Option<Stack> {
    gc::account(STACK_IN_USE);
    Stack::new(size, entry).or_else(|| {
        cx.collect_garbage(true);
        Stack::new(size, entry)
    })
}

#[cold]
fn error(message: &str) -> Unwind {
    raise(builtin::FIBER_ERROR, message)
}

/// Raises for a jump that has reached the bottom of a stack, and lets any other unwinding go on.
pub fn stop_jump(unwind: Unwind) -> Unwind {
    match unwind.take() {
        // Label 0 is the way out of a method.
        Pending::Jump { label: 0, .. } => raise(builtin::LOCAL_JUMP_ERROR, "unexpected return"),
        Pending::Jump { .. } => raise(builtin::LOCAL_JUMP_ERROR, "break from proc-closure"),
        other => other.start(),
    }
}

fn entry(cx: Cx) -> Stack {
    let this = scheduler().fiber.get();
    let message = match this.run_block(cx).map_err(|unwind| stop_jump(unwind).take()) {
        Ok(value) => Message::Value(value),
        Err(Pending::Kill) if this.killed.get() => Message::Value(Value::NIL),
        Err(pending) => {
            pending.start();
            Message::Unwind
        }
    };
    let innermost = || std::iter::successors(Some(this.thread().root), |fiber| fiber.resuming.get()).last();
    let next = this.resumer.get().or_else(innermost).expect("a thread has a root fiber");
    this.resumer.set(this, None);
    hand_over(this, next, message);
    this.terminate();
    scheduler().fiber.set(next);
    next.stack().clone()
}

#[inline(always)]
fn hand_over(from: Fiber, to: Fiber, message: Message) {
    let thread = from.thread();
    from.status.set(Status::Suspended);
    to.status.set(Status::Resumed);
    thread.fiber.set(thread, to);
    scheduler().message.set(message);
}

/// Runs `to`, a fiber of this thread that has a stack, and gives what `from` is sent when it runs again.
#[inline(always)]
fn switch(cx: Cx, from: Fiber, to: Fiber, message: Message) -> Result {
    hand_over(from, to, message);
    scheduler().run(cx, to);
    from.resuming.set(from, None);
    match scheduler().message.replace(Message::Unwind) {
        _ if from.doomed.replace(false) => Err(Pending::Kill.start()),
        Message::Value(value) => Ok(value),
        Message::Raise(exception) => crate::exception::raise_exception(cx, exception),
        Message::Unwind => Err(Unwind),
    }
}

#[inline(always)]
fn pack(values: &[Value]) -> Value {
    match *values {
        [] => Value::NIL,
        [only] => only,
        _ => Array::from_slice(values).into(),
    }
}

/// Checks that this thread may run `fiber`, and gets it ready if it has never run.
#[inline(always)]
fn prepare(cx: Cx, fiber: Fiber, args: Args) -> Result<()> {
    #[cold]
    fn start(cx: Cx, fiber: Fiber, args: Args) -> Result<()> {
        let stack = new_stack(cx, FIBER_STACK, entry).ok_or_else(|| error("can't allocate machine stack to fiber"))?;
        fiber.stack.get_or_init(|| stack);
        fiber.arguments.set(fiber, Some((Array::from_slice(args.values), args.keywords)));
        Ok(())
    }
    match fiber.thread.get() {
        None => Err(error("uninitialized fiber")),
        Some(thread) if thread != thread::current() => Err(error("fiber called across threads")),
        _ if fiber.status.get() == Status::Terminated => Err(error("dead fiber called")),
        _ if fiber.status.get() == Status::Created => start(cx, fiber, args),
        _ => Ok(()),
    }
}

#[inline(always)]
fn resume_with(cx: Cx, fiber: Fiber, args: Args, message: Message) -> Result {
    let current = scheduler().fiber.get();
    if !fiber.yielding.get() && fiber.status.get() != Status::Created {
        return Err(error(match fiber.status.get() {
            Status::Terminated => "attempt to resume a terminated fiber",
            _ if fiber == current => "attempt to resume the current fiber",
            _ if fiber.resumer.get().is_some() => "attempt to resume a resumed fiber (double resume)",
            _ if fiber.resuming.get().is_some() => "attempt to resume a resuming fiber",
            _ => "attempt to resume a transferring fiber",
        }));
    }
    prepare(cx, fiber, args)?;
    fiber.yielding.set(false);
    fiber.resumer.set(fiber, Some(current));
    current.resuming.set(current, Some(fiber));
    switch(cx, current, fiber, message)
}

#[primitive("Fiber#resume")]
fn resume(cx: Cx, this: Fiber, args: Args) -> Result {
    resume_with(cx, this, args, Message::Value(pack(args.values)))
}

#[primitive("Fiber.yield")]
fn yield_to_resumer(cx: Cx, values: &[Value]) -> Result {
    let current = scheduler().fiber.get();
    let resumer = current.resumer.get().ok_or_else(|| error("attempt to yield on a not resumed fiber"))?;
    current.resumer.set(current, None);
    current.yielding.set(true);
    switch(cx, current, resumer, Message::Value(pack(values)))
}

#[primitive("Fiber#transfer")]
fn transfer(cx: Cx, this: Fiber, args: Args) -> Result {
    if this.resuming.get().is_some() {
        return Err(error("attempt to transfer to a resuming fiber"));
    } else if this.yielding.get() {
        return Err(error("attempt to transfer to a yielding fiber"));
    }
    prepare(cx, this, args)?;
    let (current, value) = (scheduler().fiber.get(), pack(args.values));
    if this == current { Ok(value) } else { switch(cx, current, this, Message::Value(value)) }
}

/// Runs a stopped fiber of this thread, whichever way it stopped.
fn disturb(cx: Cx, fiber: Fiber, message: Message) -> Result {
    if fiber.yielding.get() {
        return resume_with(cx, fiber, Args::default(), message);
    }
    switch(cx, scheduler().fiber.get(), fiber, message)
}

#[primitive("Fiber#__raise")]
fn raise_in(cx: Cx, this: Fiber, exception: Value) -> Result {
    let target = std::iter::successors(Some(this), |fiber| fiber.resuming.get()).last().unwrap_or(this);
    if target == scheduler().fiber.get() {
        return crate::exception::raise_exception(cx, exception);
    } else if target.status.get() == Status::Created {
        return Err(error("cannot raise exception on unborn fiber"));
    }
    prepare(cx, target, Args::default())?;
    disturb(cx, target, Message::Raise(exception))
}

#[primitive("Fiber#kill")]
fn kill(cx: Cx, this: Fiber) -> Result<Fiber> {
    if this.thread.get().is_some_and(|thread| thread != thread::current()) {
        return Err(error("Attempt to kill a fiber belonging to another thread"));
    }
    match this.status.get() {
        _ if this.killed.replace(true) => {}
        Status::Created | Status::Terminated => this.terminate(),
        Status::Resumed => return Err(Pending::Kill.start()),
        // It dies once the fiber that it waits for gives way.
        Status::Suspended if this.resuming.get().is_some() => this.doomed.set(true),
        Status::Suspended => {
            this.doomed.set(true);
            disturb(cx, this, Message::Value(Value::NIL))?;
        }
    }
    Ok(this)
}

#[primitive("Fiber.__allocate")]
fn allocate(this: Class) -> Fiber {
    Gc::new(this, FiberData::default())
}

#[primitive("Fiber#__set_up")]
fn set_up(this: Fiber, block: Proc, blocking: bool, storage: Option<Value>) -> Result<()> {
    if this.thread.get().is_some() {
        return Err(error("cannot initialize twice"));
    }
    assign(this, thread::current());
    this.block.set(this, Some(block));
    this.blocking.set(blocking);
    this.storage.set(this, storage.and_then(Value::non_nil));
    Ok(())
}

#[primitive("Fiber.current")]
fn current() -> Fiber {
    scheduler().fiber.get()
}

#[primitive("Fiber#alive?")]
fn is_alive(this: Fiber) -> bool {
    this.status.get() != Status::Terminated
}

#[primitive("Fiber#blocking?", "Fiber#__blocking?")]
fn is_blocking(this: Fiber) -> bool {
    this.blocking.get()
}

#[primitive("Fiber#__blocking=")]
fn set_blocking(this: Fiber, blocking: bool) {
    this.blocking.set(blocking);
}

#[primitive("Fiber#__status")]
fn status(this: Fiber) -> Value {
    match this.status.get() {
        Status::Created => sym!("created"),
        Status::Resumed => sym!("resumed"),
        Status::Suspended => sym!("suspended"),
        Status::Terminated => sym!("terminated"),
    }
    .into()
}

#[primitive("Fiber#__block")]
fn first_block(this: Fiber) -> Option<Proc> {
    this.block.get()
}

#[primitive("Fiber#__storage")]
pub fn storage(this: Fiber) -> Option<Value> {
    this.storage.get()
}

#[primitive("Fiber#__storage=")]
fn set_storage(this: Fiber, storage: Value) {
    this.storage.set(this, storage.non_nil());
}

/// The Hash behind `Thread#[]`.
#[primitive("Fiber#__locals")]
fn locals(this: Fiber) -> Hash {
    this.locals.get().unwrap_or_else(|| {
        let locals = Hash::empty();
        this.locals.set(this, Some(locals));
        locals
    })
}

#[primitive("Fiber#__backtrace")]
fn backtrace(this: Fiber) -> Option<Gc<Backtrace>> {
    this.top().map(|top| Gc::new(builtin::INTERNAL, Backtrace::of_stack(top, usize::MAX)))
}
