//! Jumps, `rescue` and `ensure`.
//!
//! A jump whose target is in the same compilation is an edge of the graph. Any other unwinding goes through the
//! machine's pending state, and gets edges only at handlers that have seen some: at the others it deoptimizes.

use crate::evaluator::{Edge, Evaluator};
use truby_ast_nodes::Tree;
use truby_ast_nodes::machine::Region;
use truby_ast_nodes::node::UnwindProfile;
use truby_deopt::state::Val;
use truby_ir::{OnUnwind, Terminator, Test, ValueId};
use truby_runtime::unwind::{Pending, Suspended};
use truby_runtime::{Gc, Unwind, Value, builtin, vm};
use truby_specializer::trail::Step;

const UNWINDING_RATE: f32 = 0.05;

#[derive(Clone, Copy, PartialEq)]
pub struct Target {
    pub env: Val,
    pub label: u32,
}

#[derive(Clone, Copy)]
enum Role {
    Catch { target: Target, remote: bool },
    Rescue,
    Ensure,
}

pub struct Handler {
    role: Role,
    profile: &'static UnwindProfile,
    /// The paths that arrive unwinding, and those that arrive by a known jump.
    pub unwinding: Vec<Edge>,
    pub jumps: Vec<(Target, Edge)>,
}

extern "C" fn start_jump(env: Value, label: u32, value: Value) -> u64 {
    Pending::Jump { env, label, value }.start();
    0
}

extern "C" fn take_jump(frame: Value, wanted: u32) -> Option<Value> {
    match vm().pending.get() {
        Pending::Jump { env, label, value } if env == frame && label == wanted => Some(value),
        _ => None,
    }
}

extern "C" fn take_exception() -> Option<Value> {
    Unwind.rescue(builtin::EXCEPTION).ok()
}

extern "C" fn suspend() -> Gc<Suspended> {
    Gc::new(builtin::INTERNAL, Unwind.suspend())
}

extern "C" fn restore_error_info(suspended: Gc<Suspended>) -> u64 {
    suspended.restore_error_info();
    0
}

extern "C" fn resume(suspended: Gc<Suspended>) -> u64 {
    suspended.resume();
    0
}

impl Evaluator {
    /// The innermost handler that unwinding could concern. Nothing outside can jump to an environment that is virtual.
    fn concerned_handler(&mut self) -> Option<usize> {
        (0..self.handlers.len()).rev().find(|&index| match self.handlers[index].role {
            Role::Catch { target, remote } => remote && self.virtual_key(target.env).is_none(),
            Role::Rescue | Role::Ensure => true,
        })
    }

    pub fn on_unwind(&mut self) -> OnUnwind {
        match self.concerned_handler() {
            None => OnUnwind::Propagate,
            Some(index) if self.handlers[index].profile.seen.get() => OnUnwind::Continue,
            Some(_) => OnUnwind::Exit,
        }
    }

    /// Ends the path by unwinding, for the reason that is pending.
    fn unwind(&mut self) {
        match self.concerned_handler() {
            Some(index) => {
                let path = self.take_path();
                self.handlers[index].unwinding.push(Edge { path, value: Val::Constant(Value::NIL) });
            }
            None => {
                let zero = self.builder.word(0);
                self.terminate(Terminator::Return(zero));
            }
        }
    }

    /// Unwinds where `result` is zero, and goes on where it is not.
    pub fn unwind_unless(&mut self, result: ValueId) {
        let zero = self.builder.word(0);
        let is_zero = self.test(Test::Equal, result, zero);
        let [returned, unwinding] = self.split(is_zero, UNWINDING_RATE);
        self.current = unwinding;
        self.unwind();
        self.current = returned;
    }

    pub fn jump_to(&mut self, target: Target, value: Val) {
        let env = self.resolve(target.env);
        let catcher = (0..self.handlers.len()).rev().find(|&index| match self.handlers[index].role {
            Role::Catch { target: own, .. } => own.label == target.label && self.resolve(own.env) == env,
            _ => false,
        });
        let Some(catcher) = catcher else {
            let operands = [self.tagged(env), self.builder.word(target.label.into()), self.tagged(value)];
            self.call_leaf(start_jump as *const () as usize, &operands);
            return self.unwind();
        };
        let Role::Catch { target, .. } = self.handlers[catcher].role else { unreachable!("this handler catches") };
        let first =
            (catcher..self.handlers.len()).rev().find(|&index| matches!(self.handlers[index].role, Role::Ensure));
        let path = self.take_path();
        self.handlers[first.unwrap_or(catcher)].jumps.push((target, Edge { path, value }));
    }

    fn handling(&mut self, role: Role, profile: &'static UnwindProfile, body: impl FnOnce(&mut Evaluator)) -> Handler {
        self.handlers.push(Handler { role, profile, unwinding: Vec::new(), jumps: Vec::new() });
        body(self);
        self.handlers.pop().expect("handlers nest")
    }

    pub fn catching(&mut self, profile: &'static UnwindProfile, label: u32, remote: bool, body: Tree) {
        let target = Target { env: self.frame.env, label };
        let handler = self.handling(Role::Catch { target, remote }, profile, |this| this.tail(body));
        self.endings.extend(handler.jumps.into_iter().map(|(_, edge)| edge));
        if self.merge(handler.unwinding).is_some() {
            let operands = [self.tagged(target.env), self.builder.word(label.into())];
            let value = self.call_leaf(take_jump as *const () as usize, &operands);
            self.unwind_unless(value);
            self.end(Val::Tagged(value));
        }
    }

    pub fn rescuing(&mut self, profile: &'static UnwindProfile, body: Tree, slot: usize, clause: Tree) {
        let handler =
            self.handling(Role::Rescue, profile, |this| this.within(Step::Took(false), |this| this.tail(body)));
        if self.merge(handler.unwinding).is_some() {
            let exception = self.call_leaf(take_exception as *const () as usize, &[]);
            self.unwind_unless(exception);
            self.write_word(self.frame.env, Region::Environment, slot, Val::Tagged(exception));
            self.within(Step::Took(true), |this| this.tail(clause));
        }
    }

    /// Evaluates `body`, then `cleanup` once for each way of leaving it, with the step that says which way. Gives
    /// the paths that left by unwinding, which the caller sees to.
    fn protecting(
        &mut self,
        profile: &'static UnwindProfile,
        body: impl FnOnce(&mut Evaluator),
        cleanup: impl Fn(&mut Evaluator, Step<Val>) -> Option<()>,
    ) -> Vec<Edge> {
        let mut finished = Vec::new();
        let Handler { unwinding, mut jumps, .. } =
            self.handling(Role::Ensure, profile, |this| finished = this.endings_of(body));
        if let Some(value) = self.merge(finished)
            && cleanup(self, Step::Gave(value)).is_some()
        {
            self.end(value);
        }
        while let Some(&(target, _)) = jumps.first() {
            let edges = jumps.extract_if(.., |jump| jump.0 == target).map(|(_, edge)| edge).collect();
            if let Some(value) = self.merge(edges)
                && cleanup(self, Step::Jumping { env: Some(target.env), label: target.label, value }).is_some()
            {
                self.jump_to(target, value);
            }
        }
        unwinding
    }

    pub fn ensuring(&mut self, profile: &'static UnwindProfile, body: Tree, cleanup: Tree) {
        let body = |this: &mut Evaluator| this.within(Step::Took(false), |this| this.tail(body));
        let unwinding = self.protecting(profile, body, |this, step| this.statement(step, cleanup));
        if self.merge(unwinding).is_none() {
            return;
        }
        let suspended = self.call_leaf(suspend as *const () as usize, &[]);
        let call = |this: &mut Evaluator, function: extern "C" fn(Gc<Suspended>) -> u64| {
            _ = this.call_leaf(function as usize, &[suspended])
        };
        let clause = |this: &mut Evaluator| {
            if this.statement(Step::Suspended(Val::Tagged(suspended)), cleanup).is_some() {
                call(this, resume);
                this.unwind();
            }
        };
        let unwinding = self.protecting(profile, clause, |this, _| {
            call(this, restore_error_info);
            Some(())
        });
        if self.merge(unwinding).is_some() {
            call(self, restore_error_info);
            self.unwind();
        }
    }
}
