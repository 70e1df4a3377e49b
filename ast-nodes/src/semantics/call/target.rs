//! Dispatch on the receiver's class, and the ways of running the method that it finds.

use super::Actuals;
use super::binder::{Layout, Plan};
use super::generic::{self, How};
use super::special::Special;
use crate::cache::{ANY, Cache, Entry};
use crate::intrinsics::{self, Cases};
use crate::machine::{Machine, Out, Probe};
use crate::node::Callee;
use crate::semantics::field::FieldAccess;
use crate::unit;
use std::cell::Cell;
use std::rc::Rc;
use truby_runtime::call::Missing;
use truby_runtime::class::lookup::{self, Lookup};
use truby_runtime::class::{ClassId, refinement};
use truby_runtime::primitive::Primitive;
use truby_runtime::{Body, Code, Method, Proc, Symbol, Value, Visibility, sym};

const MOST_CLASSES: usize = 12;
/// The core's methods call each other about this deep on the way from a program's call to its block.
const DEEPEST_SPLIT: u8 = 5;
const CALLS_BEFORE_SPLIT: u8 = 12;
const LARGEST_SPLIT: u32 = 400;

#[derive(Clone, Copy)]
pub struct Request {
    pub callee: Callee,
    pub pristine: bool,
}

impl Request {
    pub fn function(name: Symbol) -> Request {
        Request { callee: Callee::Function(name), pristine: false }
    }

    fn name(self) -> (Symbol, How) {
        match self.callee {
            Callee::Method(name) => (name, How::Method),
            Callee::Function(name) => (name, How::Function),
            Callee::Variable(name) => (name, How::Variable),
            Callee::Super | Callee::Yield => unreachable!("only a call by name dispatches"),
        }
    }
}

#[derive(Default)]
pub struct Dispatch(pub Cache<Target>);

pub enum Target {
    Code(CodeTarget),
    /// From `define_method`.
    Block {
        block: Proc,
        method: Method,
        plan: Plan,
    },
    Primitive(&'static Primitive),
    Reader(FieldAccess),
    Writer(FieldAccess),
    Intrinsic(Cases, Box<Target>),
    Special(Box<Special>),
    /// The runtime makes the call, mostly to raise an error.
    Entry(Method),
    /// The runtime looks the name up again.
    Named(Symbol, How),
}

pub struct CodeTarget {
    /// A method that is worth a copy starts as the code that all share, and becomes the site's own copy.
    pub code: Cell<&'static Code>,
    pub method: Method,
    pub plan: Plan,
    calls_before_split: Cell<u8>,
    /// Keeps the site's own copy alive.
    held: Cell<Option<Rc<[Value]>>>,
}

impl CodeTarget {
    /// Whether the code is the one that the site will keep.
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        self.calls_before_split.get() == 0
    }

    /// A call with a block gets its copy at once, since its only run may be a long loop.
    fn count_call(&self, caller: &'static Code, has_no_block: bool) {
        self.calls_before_split.update(|calls| if has_no_block { calls - 1 } else { 0 });
        if self.is_settled() {
            self.code.update(|shared| unit::split(shared, caller));
            self.held.set(Some(caller.hold([self.code.get().into()])));
        }
    }
}

/// What a target is made for.
#[derive(Clone, Copy)]
pub struct Context {
    pub class_key: u64,
    pub layout: Layout<'static>,
    pub caller: &'static Code,
}

impl Dispatch {
    pub fn call<M: Machine>(&'static self, m: &mut M, request: Request, actuals: Actuals<M::Val>) -> Out<M> {
        let caller = m.code();
        let make = |class_key| resolve(request, Context { class_key, layout: actuals.layout(), caller });
        let hit = |m: &mut M, target: &'static Target| target.call(m, actuals);
        let generic = |m: &mut M| call_named(m, request.name(), actuals);
        m.select(&self.0, MOST_CLASSES, Probe::Class(actuals.receiver), make, hit, generic)
    }
}

fn call_named<M: Machine>(m: &mut M, (name, how): (Symbol, How), actuals: Actuals<M::Val>) -> Out<M> {
    let name = m.constant(name.into());
    generic::call_plain(m, how, name, actuals)
}

fn resolve(request: Request, context: Context) -> Entry<Target> {
    let name = request.name().0;
    let class = ClassId::of_key(context.class_key as u32).get();
    let mut lookup = class.lookup(name);
    if context.caller.is_refined() {
        lookup.method = context.caller.scope().find_refined(class, name).or(lookup.method);
        return resolve_found(request, context, lookup).also_assuming(refinement::unchanged());
    }
    if let Some(method) = lookup.method.filter(|&method| intrinsics::is_universal(method, context.layout)) {
        let target = Target::of_method(method, Context { class_key: ANY, ..context });
        return Entry::new(ANY, lookup::untouched(name), target).also_assuming(intrinsics::universality(method));
    }
    if request.pristine
        && let Some(method) = class.superclasses().find_map(|class| class.pristine.read().get(&name).copied())
    {
        return Entry::new(context.class_key, class.ancestry.get(), Target::of_method(method, context));
    }
    resolve_found(request, context, lookup)
}

fn resolve_found(request: Request, context: Context, lookup: Lookup) -> Entry<Target> {
    let (name, how) = request.name();
    let missing = |reason| Target::Special(Box::new(Special::missing(name, reason)));
    let target = match (lookup.method, how) {
        (None, _) if name == sym!("method_missing") || name.is_internal() => Target::Named(name, how),
        (None, How::Variable) => missing(Missing::Variable),
        (None, _) => missing(Missing::Method),
        (Some(method), How::Method) if method.visibility == Visibility::Private => missing(Missing::Private),
        (Some(method), How::Method) if method.visibility == Visibility::Protected => {
            Target::Special(Box::new(Special::protected(method, Target::of_method(method, context))))
        }
        (Some(method), _) => Target::of_method(method, context),
    };
    Entry::new(context.class_key, lookup.assumption, target)
}

fn is_worth_a_copy(callee: &Code, caller: &Code) -> bool {
    // The program's methods may recurse through many classes, so their copies do not nest.
    let is_copy_of_program = |code: &Code| code.host.is_some() && !code.source.is_core;
    (callee.source.is_core || callee.has_too_many_blocks.get() && !caller.hosts().any(is_copy_of_program))
        && callee.node_count.get() <= LARGEST_SPLIT
        && caller.split_depth < DEEPEST_SPLIT
        && !std::ptr::eq(callee.outline, caller.outline)
}

impl Target {
    pub fn of_method(method: Method, context: Context) -> Target {
        let plain = Target::of_body(method, context).unwrap_or(Target::Entry(method));
        intrinsics::target(method, context, plain)
    }

    fn of_body(method: Method, Context { layout, caller, .. }: Context) -> Option<Target> {
        let plan = |code: &Code| Plan::new(&code.parameters, true, layout).ok();
        let takes = |count| layout.count == count && layout.keywords.is_empty();
        Some(match method.body {
            Body::Primitive(primitive) => Target::Primitive(primitive),
            Body::Reader(name) if takes(0) => Target::Reader(FieldAccess::new(name)),
            Body::Writer(name) if takes(1) => Target::Writer(FieldAccess::new(name)),
            Body::Block(block) => Target::Block { block, method, plan: plan(block.code())? },
            _ => {
                let shared = method.code()?;
                let plan = plan(shared)?;
                let calls_before_split =
                    Cell::new(if is_worth_a_copy(shared, caller) { CALLS_BEFORE_SPLIT } else { 0 });
                Target::Code(CodeTarget {
                    code: Cell::new(shared),
                    method,
                    plan,
                    calls_before_split,
                    held: Cell::new(None),
                })
            }
        })
    }

    pub fn call<M: Machine>(&'static self, m: &mut M, actuals: Actuals<M::Val>) -> Out<M> {
        let Actuals { receiver, values, block, .. } = actuals;
        match *self {
            Target::Code(ref target @ CodeTarget { method, ref plan, .. }) => {
                if M::INTERPRETS && !target.is_settled() {
                    target.count_call(m.code(), m.known_value(block).is_some_and(|block| block.is_nil()));
                }
                let code = target.code.get();
                let fixed = [receiver, m.nil(), m.constant(method.into()), block];
                plan.invoke(m, code, fixed, values, block)
            }
            Target::Block { block: body, method, ref plan } => {
                let fixed =
                    [receiver, m.constant(body.env().into()), m.constant(method.into()), m.constant(true.into())];
                plan.invoke(m, body.code(), fixed, values, block)
            }
            Target::Primitive(primitive) => generic::with_packed(m, None, actuals, |m, values, keywords| {
                m.primitive(primitive, receiver, values, keywords, block)
            }),
            Target::Reader(ref field) => field.read(m, receiver),
            Target::Writer(ref field) => field.write(m, receiver, values[0]),
            Target::Intrinsic(ref cases, ref fallback) => {
                cases.attempt(m, receiver, values).unwrap_or_else(|| fallback.call(m, actuals))
            }
            Target::Special(ref special) => special.call(m, actuals),
            Target::Entry(method) => {
                let method = m.constant(method.into());
                generic::call_plain(m, How::Entry, method, actuals)
            }
            Target::Named(name, how) => call_named(m, (name, how), actuals),
        }
    }
}
