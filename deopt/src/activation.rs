//! Frames of compiled code that are waiting for a call: walking, reading and diverting them.

use crate::native::NativeFrame;
use crate::rebuild::{Reader, Rebuilt};
use crate::registry::{Installed, registry};
use crate::state::{Purpose, Reason, State};
use std::ops::ControlFlow;
use std::rc::Rc;
use truby_ir::abi::Site;
use truby_runtime::backtrace::{Location, Subject};
use truby_runtime::hooks::{CompiledVisitor, InlinedFrame};
use truby_runtime::{Array, Env, Value, frame, stack};

/// A frame whose return address has been replaced.
pub(crate) struct Diverted {
    pub activation: Activation,
    /// Its objects and environments, if someone needed them before the call returned.
    pub rebuilt: Option<Rebuilt>,
}

impl Diverted {
    /// What keeps its rebuilt objects alive.
    pub fn holder(&self) -> Option<Array> {
        self.rebuilt.as_ref().map(|rebuilt| rebuilt.holder)
    }
}

#[derive(Clone)]
pub(crate) struct Activation {
    pub base: usize,
    pub code: Rc<Installed>,
    site: usize,
}

impl Activation {
    /// The frame at `base`, or else the top that the compiled frames were entered from.
    pub fn at(base: usize) -> Result<Activation, usize> {
        let registry = registry();
        let return_address = NativeFrame(base).return_address();
        if return_address == registry.backend().enter_return {
            return Err(NativeFrame(base).earlier_top());
        }
        if return_address == registry.backend().divert {
            return Ok(registry.diverted.borrow()[&base].activation.clone());
        }
        let (code, site) = registry.site_at(return_address);
        Ok(Activation { base, code, site })
    }

    pub fn site(&self) -> (&Site, &State) {
        let site = &self.code.sites[self.site];
        (site, self.code.description.states[site.state.index()].as_ref().expect("a site that is met has a state"))
    }

    fn is_diverted(&self) -> bool {
        NativeFrame(self.base).return_address() == registry().backend().divert
    }

    /// A frame at a poll looks for itself whether it must leave.
    fn divert(&self) {
        if !self.is_diverted() && matches!(self.site().1.purpose, Purpose::Call(_)) {
            registry().diverted.borrow_mut().insert(self.base, Diverted { activation: self.clone(), rebuilt: None });
            NativeFrame(self.base).return_to(registry().backend().divert);
        }
    }

    /// The environments of the Ruby frames, outermost first, if they have been rebuilt.
    fn rebuilt_envs(&self) -> Option<Vec<Env>> {
        registry().diverted.borrow().get(&self.base).filter(|_| self.is_diverted())?.rebuilt.as_ref().map(Rebuilt::envs)
    }

    /// Makes the frame's objects and environments now, once, for it to go on with when its call returns.
    fn reify(&self) -> Vec<Env> {
        self.rebuilt_envs().unwrap_or_else(|| {
            self.divert();
            registry().tracer.left(self, Reason::Reflection, || "its variables or objects were asked for".into());
            let rebuilt = Reader::new(self, None).rebuild();
            let envs = rebuilt.envs();
            registry().diverted.borrow_mut().entry(self.base).and_modify(|diverted| diverted.rebuilt = Some(rebuilt));
            envs
        })
    }
}

pub fn walk_compiled(mut base: usize, visit: &mut CompiledVisitor) -> ControlFlow<(), usize> {
    loop {
        let activation = match Activation::at(base) {
            Ok(activation) => activation,
            Err(top) => return ControlFlow::Continue(top),
        };
        let state = activation.site().1;
        if let Purpose::Call(Some(primitive)) = state.purpose {
            visit(Location { subject: Subject::Primitive(primitive), line: 0 }, InlinedFrame { base, index: 0 })?;
        }
        for (index, (frame, line)) in state.frames().enumerate() {
            visit(Location { subject: Subject::Code(frame.code), line }, InlinedFrame { base, index })?;
        }
        base += activation.code.frame_size + 8;
    }
}

fn activation_of(frame: InlinedFrame) -> Activation {
    Activation::at(frame.base).expect("the walk met this frame")
}

/// Visits the compiled frames of every stack.
pub(crate) fn for_each(mut visit: impl FnMut(Activation)) {
    let mut last = 0;
    for top in stack::tops() {
        frame::walk(top, |_, access| {
            if let frame::Access::Compiled(frame) = access
                && std::mem::replace(&mut last, frame.base) != frame.base
            {
                visit(activation_of(frame));
            }
            None::<()>
        });
    }
}

/// Diverts every frame whose code has been discarded, and forgets diverted frames whose stack is gone.
pub(crate) fn divert_discarded() {
    let (registry, mut live) = (registry(), rustc_hash::FxHashSet::default());
    for_each(|activation| {
        if !registry.is_live(&activation.code) {
            activation.divert();
        }
        if activation.is_diverted() {
            live.insert(activation.base);
        }
    });
    registry.diverted.borrow_mut().retain(|base, _| live.contains(base));
}

/// An environment that exists can be lent as it is, since compiled code remembers nothing of memory across a call.
pub fn reify(frame: InlinedFrame) -> Env {
    read_slot(frame, 0, truby_runtime::env::PARENT).1.unwrap_or_else(|| {
        let envs = activation_of(frame).reify();
        let env = envs[envs.len() - 1 - frame.index];
        env.code().is_reflected_on.set(true);
        env
    })
}

/// Makes every object that compiled code has removed exist, on every stack.
pub fn reify_all() {
    for_each(|activation| _ = activation.reify());
}

pub fn read_slot(frame: InlinedFrame, depth: usize, slot: usize) -> (Value, Option<Env>) {
    let activation = activation_of(frame);
    match activation.rebuilt_envs() {
        Some(envs) => envs[envs.len() - 1 - frame.index].slot_at(depth, slot),
        None => {
            let env = activation.site().1.frames().nth(frame.index).expect("the walk met this frame").0.env;
            Reader::new(&activation, None).slot(env, depth, slot)
        }
    }
}
