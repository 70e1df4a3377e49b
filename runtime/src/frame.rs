//! The chain of running frames.
//!
//! [`Vm::top`](crate::Vm) names the innermost: the address of a [`Frame`] plus one, the base of a frame of compiled
//! code, or zero. Each `Frame` keeps the top that it replaced.

use crate::backtrace::{Location, Subject};
use crate::hooks::InlinedFrame;
use crate::primitive::Primitive;
use crate::{Code, Cx, Env, Value, vm};
use std::cell::Cell;
use std::ops::ControlFlow;

/// The record of interpreted code or of a primitive that is running.
pub struct Frame {
    previous: usize,
    /// The address of an environment, or that of a [`Primitive`] plus one.
    subject: Cell<usize>,
    /// The line of the call that is being made.
    pub line: Cell<i32>,
}

impl Frame {
    #[inline(always)]
    fn run<T>(subject: usize, line: i32, body: impl FnOnce(&Frame) -> T) -> T {
        let frame = Frame { previous: vm().top.get(), subject: Cell::new(subject), line: Cell::new(line) };
        vm().top.set(&raw const frame as usize | 1);
        let result = body(&frame);
        vm().top.set(frame.previous);
        result
    }

    /// Runs `body` as the frame of `env`.
    #[inline(always)]
    pub fn enter<T>(env: Env, body: impl FnOnce(&Frame) -> T) -> T {
        Frame::run(env.bits() as usize, i32::MIN, body)
    }

    /// Runs `body` as the frame of a new environment for `code`. `fixed` is the slots from `SELF` to `BLOCK`.
    #[inline(always)]
    pub fn start<T>(
        code: &'static Code,
        fixed: &[Value; 4],
        parameters: &[Value],
        body: impl FnOnce(&Frame) -> T,
    ) -> T {
        Env::lend(code, fixed, parameters, |env| Frame::enter(env, body))
    }

    #[inline(always)]
    pub fn enter_primitive<T>(primitive: &'static Primitive, body: impl FnOnce() -> T) -> T {
        Frame::run(primitive as *const Primitive as usize | 1, 0, |_| body())
    }

    /// A frame that is in no chain and has no environment, for work of a machine that needs neither.
    #[inline(always)]
    pub fn detached<T>(body: impl FnOnce(&Frame) -> T) -> T {
        body(&Frame { previous: 0, subject: Cell::new(Value::NIL.bits() as usize), line: Cell::new(0) })
    }

    /// The environment, which moves when a binding is taken: do not hold it while Ruby code runs.
    #[inline(always)]
    pub fn env(&self) -> Env {
        // SAFETY: only frames of environments are lent out, and an `Env` is its address.
        unsafe { std::mem::transmute::<usize, Env>(self.subject.get()) }
    }

    /// The environment, moved to the heap if it was not there.
    pub fn capture(&self) -> Env {
        let env = self.env().to_heap();
        self.subject.set(env.bits() as usize);
        env
    }

    /// Runs `body`, which has a frame of its own for the same environment, with this one off the chain.
    pub fn stand_aside<T>(&self, body: impl FnOnce() -> T) -> T {
        let top = vm().top.replace(self.previous);
        let result = body();
        vm().top.set(top);
        result
    }

    fn location(&self) -> Location {
        if self.subject.get() & 1 == 1 {
            // SAFETY: `enter_primitive` stored this address.
            let primitive = unsafe { &*((self.subject.get() - 1) as *const Primitive) };
            return Location { subject: Subject::Primitive(primitive), line: 0 };
        }
        let code = self.env().code();
        Location {
            subject: Subject::Code(code),
            line: if self.line.get() == i32::MIN { code.line } else { self.line.get() },
        }
    }
}

/// A way to the variables of a running frame, valid during the walk that gave it.
#[derive(Clone, Copy)]
pub enum Access<'a> {
    Interpreted(&'a Frame),
    Compiled(InlinedFrame),
}

impl Access<'_> {
    /// The environment of a frame of Ruby code, on the heap. Compiled code is deoptimized for it.
    pub fn capture(self, _: Cx) -> Env {
        match self {
            Access::Interpreted(frame) => frame.capture(),
            Access::Compiled(frame) => (vm().hooks.reify)(frame),
        }
    }

    /// The value of a slot, and its environment unless the compiler has removed that.
    pub(crate) fn read_slot(self, depth: usize, slot: usize) -> (Value, Option<Env>) {
        match self {
            Access::Interpreted(frame) => frame.env().slot_at(depth, slot),
            Access::Compiled(frame) => (vm().hooks.read_slot)(frame, depth, slot),
        }
    }
}

/// Visits the frames from `top` outward, until `visit` gives an answer.
pub fn walk<T>(mut top: usize, mut visit: impl FnMut(Location, Access) -> Option<T>) -> Option<T> {
    let mut answer = None;
    while top != 0 && answer.is_none() {
        top = if top & 1 == 1 {
            // SAFETY: a top with this bit is the address of a frame that is still on its stack.
            let frame = unsafe { &*((top - 1) as *const Frame) };
            answer = visit(frame.location(), Access::Interpreted(frame));
            frame.previous
        } else {
            let mut visit = |location, frame| {
                answer = visit(location, Access::Compiled(frame));
                if answer.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            (vm().hooks.walk_compiled)(top, &mut visit).continue_value().unwrap_or(0)
        };
    }
    answer
}

/// The code and line of the innermost frame that is the program's own.
pub fn caller() -> Option<(&'static Code, i32)> {
    walk(vm().top.get(), |location, _| Some((location.program_code()?, location.line)))
}

impl Cx {
    /// The environment of the innermost frame that is the program's own, as `binding` needs it.
    pub fn caller_env(self) -> Option<Env> {
        walk(vm().top.get(), |location, access| location.program_code().map(|_| access.capture(self)))
    }
}
