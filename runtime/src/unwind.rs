//! Leaving frames early: exceptions, `break`, `return`, `throw`.

use crate::gc::Tracer;
use crate::{Foreign, Value, vm};

/// The stack is unwinding. [`Vm::pending`](crate::Vm) says why.
#[derive(Debug)]
pub struct Unwind;

pub type Result<T = Value> = std::result::Result<T, Unwind>;

#[derive(Clone, Copy)]
pub enum Pending {
    Nothing,
    Raise(Value),
    /// To the catcher of `label` in the frame of `env`, or in the present frame if that is `nil`.
    Jump {
        env: Value,
        label: u32,
        value: Value,
    },
    Throw {
        tag: Value,
        value: Value,
    },
    /// The thread is being killed.
    Kill,
}

impl Pending {
    #[inline(always)]
    pub fn start(self) -> Unwind {
        vm().pending.set(self);
        Unwind
    }

    pub fn trace(self, tracer: &mut Tracer) {
        match self {
            Pending::Raise(exception) => tracer.mark(exception),
            Pending::Jump { env: target, value, .. } | Pending::Throw { tag: target, value } => {
                tracer.mark_all(&[target, value]);
            }
            Pending::Nothing | Pending::Kill => {}
        }
    }
}

impl Unwind {
    /// Stops unwinding, and says why it was.
    #[inline(always)]
    pub fn take(self) -> Pending {
        vm().pending.replace(Pending::Nothing)
    }

    /// Stops unwinding if that is for an exception of `class`.
    pub fn rescue(self, class: impl Into<crate::Class>) -> Result {
        match self.take() {
            Pending::Raise(exception) if exception.is_a(class) => Ok(exception),
            other => Err(other.start()),
        }
    }

    /// Puts the unwinding aside while an `ensure` clause runs, with `$!` set for that.
    #[inline]
    pub fn suspend(self) -> Suspended {
        let (pending, error_info) = (self.take(), vm().error_info.get());
        if let Pending::Raise(exception) = pending {
            vm().error_info.set(exception);
        }
        Suspended { pending, error_info }
    }
}

#[derive(Clone, Copy)]
pub struct Suspended {
    pending: Pending,
    error_info: Value,
}

impl Suspended {
    /// A jump that is put aside before it starts, which leaves alone whatever is pending now.
    pub fn jump(env: Value, label: u32, value: Value) -> Suspended {
        Suspended { pending: Pending::Jump { env, label, value }, error_info: Value::NIL }
    }

    /// Gives `$!` its earlier value, as any way out of the `ensure` clause must.
    pub fn restore_error_info(&self) {
        if let Pending::Raise(_) = self.pending {
            vm().error_info.set(self.error_info);
        }
    }

    pub fn resume(&self) -> Unwind {
        self.restore_error_info();
        self.pending.start()
    }

    /// Runs the `ensure` clause, and unwinds on for the old reason unless the clause has a new one.
    #[inline]
    pub fn resume_after<T>(&self, cleanup: impl FnOnce() -> Result<T>) -> Unwind {
        match cleanup() {
            Ok(_) => self.resume(),
            Err(unwind) => {
                self.restore_error_info();
                unwind
            }
        }
    }
}

impl Foreign for Suspended {
    fn trace(&self, tracer: &mut Tracer) {
        self.pending.trace(tracer);
        tracer.mark(self.error_info);
    }
}

/// Runs `cleanup` however `body` ends, as `ensure` does.
pub fn ensure<T>(body: impl FnOnce() -> Result<T>, cleanup: impl FnOnce() -> Result<()>) -> Result<T> {
    match body() {
        Ok(value) => cleanup().map(|()| value),
        Err(unwind) => Err(unwind.suspend().resume_after(cleanup)),
    }
}
