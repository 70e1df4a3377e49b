//! Frame states: what the interpreter would have at a place in compiled code, in terms of what that code has.
//!
//! States share their trails, their chains of frames and their objects, so that making one costs little.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;
use truby_ir::ValueId;
use truby_ir::abi::{Location, Site};
use truby_runtime::env::{PARENT, SELF};
use truby_runtime::primitive::Primitive;
use truby_runtime::{Code, Value};
use truby_specializer::trail::Step;

/// A Ruby value as the compiler knows it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Val {
    Constant(Value),
    Tagged(ValueId),
    /// An Integer held as 64 plain bits.
    Integer(ValueId),
    Float(ValueId),
    /// An object that the compiled code makes: a key of [`Objects`].
    Virtual(u32),
}

#[derive(Clone, Copy)]
pub enum Layout {
    /// The fields are the slots from `SELF` on.
    Env(&'static Code),
    /// The one field is the environment.
    Proc(&'static Code, bool),
    Object {
        header: u64,
        capacity: usize,
    },
    Array,
    /// The fields are the values for these symbols.
    Hash(&'static [Value]),
}

impl PartialEq for Layout {
    fn eq(&self, other: &Layout) -> bool {
        match (*self, *other) {
            (Layout::Env(a), Layout::Env(b)) => std::ptr::eq(a, b),
            (Layout::Proc(a, x), Layout::Proc(b, y)) => std::ptr::eq(a, b) && x == y,
            (Layout::Object { header: a, .. }, Layout::Object { header: b, .. }) => a == b,
            (Layout::Array, Layout::Array) => true,
            (Layout::Hash(a), Layout::Hash(b)) => a == b,
            _ => false,
        }
    }
}

/// An object that has not been allocated.
#[derive(Clone)]
pub struct Virtual {
    pub layout: Layout,
    pub fields: Vec<Val>,
    /// Names the place that made it, the same each time that place is evaluated.
    pub origin: u64,
}

#[derive(Clone)]
pub enum Object {
    Virtual(Rc<Virtual>),
    Allocated(ValueId),
}

/// The objects that compiled code has made so far on one path, sorted by key.
#[derive(Clone, Default)]
pub struct Objects(pub Rc<Vec<(u32, Object)>>);

impl Objects {
    pub fn position(&self, key: u32) -> Option<usize> {
        self.0.binary_search_by_key(&key, |entry| entry.0).ok()
    }

    pub fn get(&self, key: u32) -> &Object {
        &self.0[self.position(key).expect("an object in use is in the table")].1
    }

    /// Finds a slot of the environment that is `depth` parents up from `env`.
    pub(crate) fn slot(&self, env: Val, depth: usize, slot: usize) -> Slot {
        if let Val::Virtual(key) = env
            && let Object::Virtual(object) = self.get(key)
        {
            return match depth {
                0 => Slot::Virtual(object.fields[slot - SELF]),
                _ => self.slot(object.fields[PARENT - SELF], depth - 1, slot),
            };
        }
        Slot::Beyond { env, depth }
    }
}

pub(crate) enum Slot {
    /// Its environment has not been allocated, and this is its value.
    Virtual(Val),
    /// Its environment is so many parents up from one that exists.
    Beyond { env: Val, depth: usize },
}

/// A trail, from its last step backwards.
#[derive(Clone, Default)]
pub struct Trail(Option<Rc<(Step<Val>, Trail)>>);

impl Trail {
    pub fn with(&self, step: Step<Val>) -> Trail {
        Trail(Some(Rc::new((step, self.clone()))))
    }

    pub fn backwards(&self) -> impl Iterator<Item = Step<Val>> {
        std::iter::successors(self.0.as_deref(), |link| link.1.0.as_deref()).map(|link| link.0)
    }

    pub fn for_each_value(&self, mut visit: impl FnMut(Val)) {
        self.backwards().for_each(|step| _ = step.map(&mut visit));
    }
}

/// One of the Ruby frames that a compiled frame stands for.
pub struct Inlined {
    pub code: &'static Code,
    pub env: Val,
    /// The frame that called this one, and the line of the call.
    pub caller: Option<(Rc<Inlined>, i32)>,
}

/// The kinds of speculation that can fail.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Reason {
    Type,
    Shape,
    Value,
    Block,
    Overflow,
    Branch,
    Unreached,
    Exception,
    Interrupt,
    Stress,
    Invalidation,
    Reflection,
}

#[derive(Clone)]
pub struct Speculation {
    pub reason: Reason,
    pub assumed: Cow<'static, str>,
    /// The value that was tested.
    pub subject: Option<Val>,
    /// The profile of an intrinsic, and what it held at compile time.
    pub profile: Option<(&'static Cell<u32>, u32)>,
}

#[derive(Clone)]
pub enum Purpose {
    Guard(Speculation),
    Poll,
    Call(Option<&'static Primitive>),
    /// Just after a call, with its result.
    Returned(Val),
}

#[derive(Clone)]
pub struct State {
    pub purpose: Purpose,
    pub trail: Trail,
    pub objects: Objects,
    pub frame: Rc<Inlined>,
    pub line: i32,
    /// The values whose locations a site lists, sorted.
    pub values: Box<[ValueId]>,
}

impl State {
    /// Where `value` is at a site that has this state.
    pub(crate) fn location(&self, site: &Site, value: ValueId) -> Option<Location> {
        Some(site.locations[self.values.binary_search(&value).ok()?])
    }

    /// The frames with their lines, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = (&Inlined, i32)> {
        std::iter::successors(Some((&*self.frame, self.line)), |(frame, _)| {
            frame.caller.as_ref().map(|(caller, line)| (&**caller, *line))
        })
    }
}
