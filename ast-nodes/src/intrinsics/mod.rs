//! Intrinsics: the hot paths of core methods, written against the machine so that both tiers run them inline.
//!
//! An intrinsic is a list of cases. A case guards, has at most one effect, and never raises or runs Ruby code. A site
//! tries the cases that have applied there before, and the method's ordinary body does whatever none of them covers.

mod array;
mod hash;
mod number;
mod object;
mod string;
mod table;

use crate::machine::{Comparison, Leaf, Machine, Out};
use crate::semantics::call::binder::Layout;
use crate::semantics::call::special::{Form, Special};
use crate::semantics::call::target::{Context, Target};
use std::cell::Cell;
pub use table::Id;
use truby_runtime::class::lookup;
use truby_runtime::{Assumption, Class, Kind, Method, Symbol, Value, builtin};

pub trait Case {
    const ARGUMENTS: usize;
    fn run<M: Machine>(m: &mut M, this: M::Val, arguments: &[M::Val]) -> Option<M::Val>;
}

/// Something to do with a case whose type is known only by its place in the table.
pub trait Visitor {
    type Output;
    fn visit<C: Case>(self) -> Self::Output;
}

/// Declares a case, perhaps generic, as a function of the machine, the receiver and the arguments.
macro_rules! case {
    ($(#[$doc:meta])* $name:ident $(<$($generic:ident: $bound:path),*>)? ($m:ident, $this:pat $(, $argument:ident)*) $body:block) => {
        $(#[$doc])*
        pub struct $name $(<$($generic),*>(std::marker::PhantomData<($($generic,)*)>))?;

        impl $(<$($generic: $bound),*>)? $crate::intrinsics::Case for $name $(<$($generic),*>)? {
            const ARGUMENTS: usize = <[&str]>::len(&[$(stringify!($argument)),*]);

            #[inline(always)]
            fn run<M: $crate::Machine>($m: &mut M, $this: M::Val, arguments: &[M::Val]) -> Option<M::Val> {
                let &[$($argument),*] = arguments else { return None };
                $body
            }
        }
    };
}
use case;

#[inline(always)]
fn is_zero<M: Machine>(m: &mut M, number: M::Int) -> M::Val {
    let zero = m.int(0);
    let test = m.compare_ints(Comparison::Equal, number, zero);
    m.boolean(test)
}

/// Calls a leaf that answers [`Value::MISSING`], having changed nothing, when it cannot do the job.
#[inline(always)]
fn guarded_leaf<M: Machine>(m: &mut M, leaf: Leaf, arguments: [M::Val; 3], expected: &'static str) -> Option<M::Val> {
    let (result, missing) = (m.leaf(leaf, arguments), m.constant(Value::MISSING));
    let failed = m.identical(result, missing);
    let succeeded = m.not(failed);
    m.guard(succeeded, expected).map(|()| result)
}

/// Declares a case whose work is a function of the receiver and two values, which gives `None` to decline. The module
/// names the receiver's handle `This`, and what the work may change `CHANGES`.
macro_rules! leaf_case {
    ($name:ident($($argument:ident),*) $expected:literal => $work:expr) => {
        case!($name(m, this $(, $argument)*) {
            extern "C" fn function(this: Value, a: Value, b: Value) -> Value {
                let work: fn(This, Value, Value) -> Option<Value> = $work;
                this.cast().and_then(|this| work(this, a, b)).unwrap_or(Value::MISSING)
            }
            let values = [this, $($argument,)* this, this];
            guarded_leaf(m, Leaf { function, changes: CHANGES }, [values[0], values[1], values[2]], $expected)
        });
    };
}
use leaf_case;

/// Up to `count` positions from `start`, if neither is negative and `start` is not beyond `length`.
#[inline(always)]
fn span(length: usize, start: i64, count: i64) -> Option<std::ops::Range<usize>> {
    let (start, count) = (usize::try_from(start).ok()?, usize::try_from(count).ok()?);
    Some(start..start + count.min(length.checked_sub(start)?))
}

/// Only running out of memory fails, which the method's body then meets and raises.
#[inline(always)]
fn done(result: truby_runtime::Result<()>, value: impl Into<Value>) -> Option<Value> {
    result.map_err(truby_runtime::Unwind::take).ok().map(|()| value.into())
}

/// The receivers that an intrinsic is for.
#[derive(Clone, Copy, PartialEq)]
enum Receiver {
    Of(Kind),
    Any,
    /// Any, and while no program defines the name, every object has this method: no class need be tested.
    Universal,
}

struct Intrinsic {
    id: Id,
    names: &'static [&'static str],
    receiver: Receiver,
    /// How many arguments each case takes.
    cases: &'static [usize],
    form: Option<Form>,
}

/// The state of an intrinsic at one site.
pub struct Cases {
    pub id: Id,
    /// The cases that take the site's arguments.
    candidates: u32,
    /// A bit for each case that has applied, [`FELL_BACK`] and [`EXITED`].
    seen: Cell<u32>,
}

const FELL_BACK: u32 = 1 << 31;
/// Compiled code failed a guard here, and the interpreter has learnt nothing since. That happens when compiled code
/// holds as a plain integer what the interpreter sees as a bignum.
pub const EXITED: u32 = 1 << 30;

struct Run<'a, M: Machine>(&'a mut M, M::Val, &'a [M::Val]);

impl<M: Machine> Visitor for Run<'_, M> {
    type Output = Option<M::Val>;
    fn visit<C: Case>(self) -> Option<M::Val> {
        C::run(self.0, self.1, self.2)
    }
}

fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

impl Cases {
    /// The first case that has applied.
    pub fn first_seen(&self) -> Option<usize> {
        bits(self.seen.get() & self.candidates).next()
    }

    /// Ends the action with a case, or gives `None` where the method's body must run.
    pub fn attempt<M: Machine>(&'static self, m: &mut M, this: M::Val, arguments: &[M::Val]) -> Option<Out<M>> {
        // The evaluator can reach a site by a class that the interpreter has not seen there. It then tries every case.
        let seen = if !M::INTERPRETS && self.seen.get() == 0 { self.candidates | FELL_BACK } else { self.seen.get() };
        let mut attempt = |case, last| m.attempt(last, |m| self.id.visit(case, Run(m, this, arguments)));
        for case in bits(seen & self.candidates) {
            let is_last = seen >> case == 1;
            if let Some(out) = attempt(case, is_last.then_some(&self.seen)) {
                return Some(out);
            }
        }
        if M::INTERPRETS {
            for case in bits(self.candidates & !seen) {
                if let Some(out) = attempt(case, None) {
                    self.seen.set(seen & !EXITED | 1 << case);
                    return Some(out);
                }
            }
            self.seen.set(seen | FELL_BACK);
        }
        None
    }
}

fn intrinsic_of(method: Method) -> Option<&'static Intrinsic> {
    method.intrinsic.get().map(|index| &table::ALL[usize::from(index)])
}

impl Intrinsic {
    fn candidates(&self, layout: Layout) -> u32 {
        let fits = |&(_, &count): &(usize, &usize)| count == layout.count && layout.keywords.is_empty();
        self.cases.iter().enumerate().filter(fits).map(|(case, _)| 1 << case).sum()
    }
}

/// `plain`, behind whatever intrinsic `method` has for this call.
pub(crate) fn target(method: Method, context: Context, plain: Target) -> Target {
    let fits = |intrinsic: &&Intrinsic| !matches!(intrinsic.receiver, Receiver::Of(kind) if kind as u64 != context.class_key >> 24);
    let Some(intrinsic) = intrinsic_of(method).filter(fits) else { return plain };
    match (intrinsic.form, intrinsic.candidates(context.layout)) {
        (Some(form), _) => Special::target(form, context, plain),
        (None, 0) => plain,
        (None, candidates) => {
            Target::Intrinsic(Cases { id: intrinsic.id, candidates, seen: Cell::new(0) }, Box::new(plain))
        }
    }
}

/// Whether a site that finds `method` for one receiver may use it for all.
pub(crate) fn is_universal(method: Method, layout: Layout) -> bool {
    intrinsic_of(method).is_some_and(|intrinsic| {
        let is_covered = intrinsic.form.is_some() || intrinsic.candidates(layout) != 0;
        intrinsic.receiver == Receiver::Universal && is_covered && method.name == method.original_name
    }) && lookup::untouched(method.name).holds()
        && universality(method).holds()
}

/// What, besides its name being untouched, every object having `method` depends on.
pub(crate) fn universality(method: Method) -> Assumption {
    if method.owner.id == builtin::BASIC_OBJECT { Assumption::default() } else { lookup::all_have_kernel() }
}

/// Gives the core's methods their intrinsics. Methods that do not exist yet are left for a later call, and the last
/// call, which `is_final`, comes before any of a program's code.
pub fn bind(is_final: bool) {
    for (index, intrinsic) in table::ALL.iter().enumerate() {
        for path in intrinsic.names {
            let (owner, name) = path.split_at(path.find(['#', '.']).unwrap_or_default());
            let constant = builtin::OBJECT
                .get()
                .own_constant(Symbol::new(owner))
                .and_then(|constant| constant.value.cast::<Class>());
            let Some(class) = constant.or((owner == "Primitive").then(|| builtin::PRIMITIVE.get())) else { continue };
            let class = if name.starts_with('.') { class.metaclass() } else { class };
            let name = Symbol::in_core(&name[1..]);
            let Some(method) = class.own_method(name) else { continue };
            if intrinsic.receiver == Receiver::Universal {
                if !is_final {
                    continue;
                }
                lookup::untouched(name);
            }
            method.intrinsic.set(Some(index as u16));
            if matches!(intrinsic.receiver, Receiver::Of(_)) && intrinsic.form.is_none() {
                class.pristine.write(class).insert(name, method);
            }
        }
    }
}
