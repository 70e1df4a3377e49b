//! Which thread runs. A live thread is running, in the queue of those that are ready, or waiting.

use super::{Thread, new_thread, signal, timer};
use crate::fiber::{self, Fiber, Message};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::time::{Duration, Instant};
use truby_runtime::gc::{self, Roots, Tracer};
use truby_runtime::stack::Stack;
use truby_runtime::{Cx, Value};

/// What ends a wait, besides another thread and an interrupt.
#[derive(Default, Clone)]
pub struct Wait {
    pub deadline: Option<Instant>,
    pub descriptors: Vec<libc::pollfd>,
    /// Only another thread can end it, so it is a deadlock if all wait like this.
    pub needs_thread: bool,
}

pub struct Scheduler {
    pub fiber: Cell<Fiber>,
    pub thread: Cell<Thread>,
    pub main: Cell<Thread>,
    pub message: Cell<Message>,
    pub(super) threads: RefCell<Vec<Thread>>,
    ready: RefCell<VecDeque<Thread>>,
    /// The threads that wait for a time or for a descriptor.
    watched: RefCell<Vec<Thread>>,
    /// Whether the running thread was already running at the last tick.
    has_had_tick: Cell<bool>,
    pub(super) ignores_deadlock: Cell<bool>,
    /// The main thread has a deadlock to report.
    pub(super) is_deadlocked: Cell<bool>,
}

impl Roots for Scheduler {
    fn trace(&self, tracer: &mut Tracer) {
        self.threads.borrow().iter().for_each(|&thread| tracer.mark(thread));
        tracer.mark(self.fiber.get());
        if let Message::Value(value) | Message::Raise(value) = self.message.get() {
            tracer.mark(value);
        }
    }
}

thread_local! {
    /// Not in `Vm::state`, which takes a search: every switch comes here.
    static SCHEDULER: Cell<Option<&'static Scheduler>> = const { Cell::new(None) };
}

#[inline(always)]
pub fn scheduler() -> &'static Scheduler {
    SCHEDULER.get().unwrap_or_else(Scheduler::create)
}

impl Scheduler {
    #[cold]
    fn create() -> &'static Scheduler {
        let main = new_thread(Value::NIL, fiber::root(Stack::running(), None, None), &[]);
        let scheduler = Box::leak(Box::new(Scheduler {
            fiber: Cell::new(main.root),
            thread: Cell::new(main),
            main: Cell::new(main),
            message: Cell::new(Message::Unwind),
            threads: RefCell::new(vec![main]),
            ready: RefCell::default(),
            watched: RefCell::default(),
            has_had_tick: Cell::new(false),
            ignores_deadlock: Cell::new(false),
            is_deadlocked: Cell::new(false),
        }));
        gc::add_roots(scheduler);
        SCHEDULER.set(Some(scheduler));
        scheduler
    }

    /// Stops the running fiber and runs `next`.
    #[inline(always)]
    pub fn run(&self, cx: Cx, next: Fiber) {
        let stopping = self.fiber.replace(next);
        // Its stack has changed since a collection last saw it.
        stopping.value().touch();
        stopping.stack().switch(cx, next.stack().clone());
    }

    pub(super) fn add(&self, thread: Thread) {
        self.threads.borrow_mut().push(thread);
        self.ready.borrow_mut().push_back(thread);
        timer::set_needed(true);
    }

    /// Makes a waiting thread ready. It must look for itself whether what it waits for has happened.
    pub(super) fn wake(&self, thread: Thread) {
        let Some(wait) = thread.wait.take() else { return };
        if wait.deadline.is_some() || !wait.descriptors.is_empty() {
            self.watched.borrow_mut().retain(|&other| other != thread);
        }
        self.ready.borrow_mut().push_back(thread);
        timer::set_needed(true);
    }

    /// Runs other threads until this one is woken.
    pub(super) fn wait(&self, cx: Cx, wait: Wait) {
        let thread = self.thread.get();
        if wait.deadline.is_some() || !wait.descriptors.is_empty() {
            self.watched.borrow_mut().push(thread);
            timer::set_needed(true);
        }
        thread.wait.replace(Some(wait));
        self.run_next(cx);
    }

    /// Lets the threads that are ready run first.
    pub(super) fn pass(&self, cx: Cx) {
        self.ready.borrow_mut().push_back(self.thread.get());
        self.run_next(cx);
    }

    /// Takes the running thread off the list for good, and gives the stack to go on with.
    pub(super) fn leave(&self) -> Stack {
        let thread = self.thread.get();
        thread.root.terminate();
        self.threads.borrow_mut().retain(|&other| other != thread);
        let next = self.choose();
        self.fiber.set(next);
        next.stack().clone()
    }

    pub(super) fn tick(&self, cx: Cx) {
        self.check_waits();
        timer::set_needed(!self.ready.borrow().is_empty() || !self.watched.borrow().is_empty());
        if self.has_had_tick.replace(true) {
            self.pass(cx);
        }
    }

    /// Makes the running thread the main one, and gives the others, which will never run.
    pub(super) fn keep_only_current(&self) -> Vec<Thread> {
        let current = self.thread.get();
        self.main.set(current);
        self.ready.take();
        self.watched.take();
        let mut others = self.threads.replace(vec![current]);
        others.retain(|&thread| thread != current);
        others.iter().for_each(|thread| drop(thread.wait.take()));
        others
    }

    fn run_next(&self, cx: Cx) {
        let next = self.choose();
        if next != self.fiber.get() {
            self.run(cx, next);
        }
    }

    /// Makes the first ready thread the running one, as soon as there is one, and gives its fiber.
    fn choose(&self) -> Fiber {
        loop {
            if signal::is_due() {
                self.wake(self.main.get());
            }
            if let Some(thread) = self.ready.borrow_mut().pop_front() {
                self.thread.set(thread);
                self.has_had_tick.set(false);
                return thread.fiber.get();
            }
            let is_stuck = |thread: &Thread| thread.wait.borrow().as_ref().is_some_and(|wait| wait.needs_thread);
            if !self.ignores_deadlock.get() && self.threads.borrow().iter().all(is_stuck) {
                self.is_deadlocked.set(true);
                self.wake(self.main.get());
            } else {
                self.watch(true);
            }
        }
    }

    /// Wakes the threads whose time has come or whose descriptors are ready.
    pub(super) fn check_waits(&self) {
        if !self.watched.borrow().is_empty() {
            self.watch(false);
        }
    }

    fn watch(&self, may_idle: bool) {
        let watched = self.watched.borrow().clone();
        let (mut descriptors, mut owners, mut deadlines) = (Vec::new(), Vec::new(), Vec::new());
        for thread in watched {
            let Some(wait) = &*thread.wait.borrow() else { continue };
            descriptors.extend_from_slice(&wait.descriptors);
            owners.resize(descriptors.len(), thread);
            deadlines.extend(wait.deadline.map(|deadline| (deadline, thread)));
        }
        deadlines.sort_by_key(|entry| entry.0);
        let until_first = deadlines.first().map(|first| first.0.saturating_duration_since(Instant::now()));
        if may_idle || !descriptors.is_empty() {
            signal::poll(&mut descriptors, if may_idle { until_first } else { Some(Duration::ZERO) });
        }
        let now = Instant::now();
        deadlines.iter().take_while(|entry| entry.0 <= now).for_each(|entry| self.wake(entry.1));
        descriptors.iter().zip(owners).filter(|pair| pair.0.revents != 0).for_each(|pair| self.wake(pair.1));
    }
}
