//! Frame states, and the guards, polls and exits that use them.

use crate::evaluator::{Edge, Evaluator, OnMiss};
use crate::facts::Bool;
use std::borrow::Cow;
use truby_deopt::Forcing;
use truby_deopt::state::{Object, Purpose, Reason, Speculation, State, Trail, Val};
use truby_ir::{Op, StateId, Terminator, Test, ValueId, Width};
use truby_runtime::{Value, vm};
use truby_specializer::trail::Step;

/// How often a guard is taken to fail when another case follows it.
const MISS_RATE: f32 = 0.2;

pub fn speculation(reason: Reason, assumed: impl Into<Cow<'static, str>>, subject: Option<Val>) -> Speculation {
    Speculation { reason, assumed: assumed.into(), subject, profile: None }
}

/// Lists the words that states need in order to be rebuilt. It keeps its buffers from one state to the next.
#[derive(Default)]
struct Lister {
    pending: Vec<Val>,
    values: Vec<ValueId>,
    /// By key: the place of each object that the present state has and that is still to be visited.
    unvisited: Vec<Option<u32>>,
}

impl Lister {
    /// Sorted.
    fn needed_values(&mut self, state: &State) -> &[ValueId] {
        let Lister { pending, values, unvisited } = self;
        let mut add = |pending: &mut Vec<Val>, value| match value {
            Val::Tagged(id) | Val::Integer(id) | Val::Float(id) => values.push(id),
            Val::Virtual(_) => pending.push(value),
            Val::Constant(_) => {}
        };
        state.trail.for_each_value(|value| add(pending, value));
        match state.purpose {
            Purpose::Guard(Speculation { subject: Some(value), .. }) | Purpose::Returned(value) => add(pending, value),
            _ => {}
        }
        (0..).zip(state.objects.0.iter()).for_each(|(place, &(key, _))| unvisited[key as usize] = Some(place));
        while let Some(Val::Virtual(key)) = pending.pop() {
            match unvisited[key as usize].take().map(|place| &state.objects.0[place as usize].1) {
                Some(&Object::Allocated(id)) => add(pending, Val::Tagged(id)),
                Some(Object::Virtual(object)) => object.fields.iter().for_each(|&field| add(pending, field)),
                None => {}
            }
        }
        values.sort_unstable();
        values.dedup();
        values
    }
}

impl Evaluator {
    /// The state of the present path, with `trail`. Its values are listed at the end, if it is still wanted then.
    pub fn state(&mut self, trail: Trail, mut purpose: Purpose) -> StateId {
        if let Purpose::Guard(speculation) = &mut purpose {
            speculation.subject = speculation.subject.filter(|_| self.settings.explains);
        }
        let (objects, frame) = (self.path().objects.clone(), self.frame.clone());
        self.states.push(Some(State { purpose, trail, objects, frame, line: self.line, values: Box::default() }));
        self.builder.graph.add_state(Vec::new())
    }

    pub fn list_state_values(&mut self) {
        let mut lister = Lister { unvisited: vec![None; self.next_object as usize + 1], ..Lister::default() };
        for (state, listed) in self.states.iter_mut().zip(&mut self.builder.graph.states) {
            if let Some(state) = state {
                lister.values.clear();
                *listed = lister.needed_values(state).to_vec();
                state.values = listed[..].into();
            }
        }
    }

    /// For a call during which nothing looks at the stack.
    pub fn unseen_state(&mut self) -> StateId {
        self.states.push(None);
        self.builder.graph.add_state(Vec::new())
    }

    /// Ends the path by deoptimizing to the start of the present action.
    pub fn exit(&mut self, speculation: Speculation) {
        let state = self.state(self.trail.clone(), Purpose::Guard(speculation));
        self.terminate(Terminator::Exit(state));
    }

    /// Deoptimizes to the start of the present action unless `test` holds. `None` if it never does.
    pub fn require(&mut self, test: Bool, speculation: Speculation) -> Option<()> {
        match test {
            Bool::Known(true) => {}
            Bool::Known(false) => {
                self.exit(speculation);
                return None;
            }
            Bool::Check(check) => {
                let state = self.state(self.trail.clone(), Purpose::Guard(speculation));
                self.emit_with(Op::Guard { condition: check.condition }, &check.operands, Some(state));
                self.learn(check);
            }
        }
        Some(())
    }

    /// `speculation`, with the profile that its failure counts against.
    pub fn blamed(&self, speculation: Speculation) -> Speculation {
        let profile = if let OnMiss::Blame(profile) = self.on_miss { Some((profile, profile.get())) } else { None };
        Speculation { profile, ..speculation }
    }

    /// A guard of a case: failing leads to the next case, or deoptimizes if there is none.
    pub fn expect(&mut self, test: Bool, speculation: Speculation) -> Option<()> {
        if !matches!(self.on_miss, OnMiss::Collect(_)) {
            return self.require(test, self.blamed(speculation));
        }
        let [missed, passed] = self.split(test, 1.0 - MISS_RATE);
        if let OnMiss::Collect(misses) = &mut self.on_miss {
            misses.extend(missed.map(|path| Edge { path, value: Val::Constant(Value::NIL) }));
        }
        self.current = Some(passed?);
        Some(())
    }

    pub fn poll(&mut self, step: Step<Val>) {
        let trail = self.trail.with(step);
        let state = self.state(trail.clone(), Purpose::Poll);
        self.emit_with(Op::Poll, &[], Some(state));
        self.force_exit(trail, None);
    }

    /// Under `--stress=deopt`, a place where the code leaves when the countdown runs out.
    pub fn force_exit(&mut self, trail: Trail, result: Option<Val>) {
        if !self.settings.forces_exits {
            return;
        }
        let [address, zero, one] =
            [vm().state::<Forcing>().countdown.as_ptr() as i64, 0, 1].map(|bits| self.builder.word(bits));
        let count = self.emit(Op::Load { width: Width::Word, offset: 0 }, &[address]);
        let less = self.emit(Op::Sub, &[count, one]);
        self.emit(Op::Store { width: Width::Word, offset: 0 }, &[less, address]);
        let Bool::Check(check) = self.test(Test::Less, zero, count) else { return };
        let state =
            self.state(trail, result.map_or(Purpose::Guard(speculation(Reason::Stress, "", None)), Purpose::Returned));
        self.emit_with(Op::Guard { condition: check.condition }, &check.operands, Some(state));
    }
}
