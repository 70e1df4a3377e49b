//! Calls. A site is a tree of caches: by the length of a splat, by the class of the receiver, and below that by
//! whatever the method turns on, such as the name given to `send` or the code of a Proc.

pub mod binder;
pub mod block;
mod by_method;
pub mod generic;
mod keywords;
pub mod special;
pub mod target;
mod variable;

use super::{Values, eval_all};
use crate::cache::{Cache, Entry, Link};
use crate::machine::{Machine, Out, Probe};
use crate::node::{BranchProfile, Call, Callee, Site};
use block::BlockCall;
use by_method::{ByMethod, Relation};
use once_cell::unsync::OnceCell;
use target::{Dispatch, Request};
use truby_runtime::value::class_key;
use truby_runtime::{Kind, Value, builtin};

const MOST_SPLAT_LENGTHS: usize = 5;
const MOST_KEYWORD_LISTS: usize = 5;
const MOST_SPREAD: usize = 8;

/// What a call passes, once splats have been taken apart.
pub struct Actuals<'a, V> {
    pub receiver: V,
    pub values: &'a [V],
    /// The names of the last values.
    pub keywords: &'static [Value],
    pub block: V,
}

impl<V: Copy> Clone for Actuals<'_, V> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<V: Copy> Copy for Actuals<'_, V> {}

impl<V> Actuals<'_, V> {
    pub fn layout(&self) -> binder::Layout<'static> {
        binder::Layout { count: self.values.len(), keywords: self.keywords }
    }
}

#[derive(Default)]
pub struct Caches {
    pub dispatch: Dispatch,
    /// The entry that the interpreter's present action for the node was chosen for.
    pub linked: Link<target::Target>,
    rarer: OnceCell<Box<Rarer>>,
}

/// The caches that most sites never need.
#[derive(Default)]
pub struct Rarer {
    pub block: BlockCall,
    no_block: BranchProfile,
    supers: ByMethod,
    /// For each list of keys that a double splat has had, the caches for a call with those keywords.
    keywords: Cache<Option<(&'static [Value], Caches)>>,
    lengths: Cache<Splat>,
}

/// The caches for one length of a splat.
struct Splat {
    length: usize,
    ends_in_hash: BranchProfile,
    caches: Caches,
}

impl Caches {
    #[inline(always)]
    pub fn rarer(&self) -> &Rarer {
        self.rarer.get_or_init(Box::default)
    }
}

#[inline(always)]
pub fn execute<M: Machine>(m: &mut M, line: i32, call: &'static Call) -> Out<M> {
    let receiver = m.eval(call.receiver)?;
    let mut values = Values::<M>::new();
    eval_all(m, call.arguments, &mut values)?;
    let block = match call.block {
        Some(block) => m.eval(block)?,
        None => m.nil(),
    };
    if let Some(resumed) = m.resume(line) {
        return resumed;
    }
    // The list may have left the stack, where the collector would find its values.
    let holder = (M::INTERPRETS && values.spilled()).then(|| m.new_array(&values));
    let out = perform(m, call, receiver, &values, block);
    std::hint::black_box(holder);
    out
}

/// Makes the call, with its operands evaluated.
pub fn perform<M: Machine>(
    m: &mut M,
    call: &'static Call,
    receiver: M::Val,
    values: &[M::Val],
    block: M::Val,
) -> Out<M> {
    let site = call.site;
    let actuals = Actuals { receiver, values, keywords: &site.keywords, block };
    if site.splat.is_none() && !site.double_splat {
        return route(m, site, &call.caches, actuals);
    }
    let generic = |m: &mut M| generic::call(m, site, actuals);
    let Some((&keywords, positional)) = values.split_last().filter(|_| site.double_splat) else {
        return spread(m, site, &call.caches, actuals, generic);
    };
    let named = |m: &mut M, (names, caches): &'static (&'static [Value], Caches)| {
        let mut values = Values::<M>::from_slice(positional);
        values.extend(keywords::values(m, keywords, names.len()));
        let actuals = Actuals { values: &values, keywords: names, ..actuals };
        if values.spilled() { generic(m) } else { spread(m, site, caches, actuals, generic) }
    };
    let hit = |m: &mut M, known: &'static Option<_>| match known {
        Some(known) => named(m, known),
        None => generic(m),
    };
    let make = |number| Entry::lasting(number, keywords::names(number).map(|names| (names, Caches::default())));
    let number = keywords::number(m, keywords);
    m.select(&call.caches.rarer().keywords, MOST_KEYWORD_LISTS, Probe::Number(number), make, hit, generic)
}

/// Takes a short splat apart, so that the call goes on as if it had been written out.
fn spread<M: Machine>(
    m: &mut M,
    site: &'static Site,
    caches: &'static Caches,
    actuals: Actuals<M::Val>,
    generic: impl Fn(&mut M) -> Out<M> + Copy,
) -> Out<M> {
    let Some(index) = site.splat else { return route(m, site, caches, actuals) };
    let array = actuals.values[index];
    let length = m.array_length(array);
    let lengths = &caches.rarer().lengths;
    let make = |length| {
        Entry::lasting(
            length,
            Splat { length: length as usize, ends_in_hash: BranchProfile::default(), caches: Caches::default() },
        )
    };
    let hit = |m: &mut M, &Splat { length, ref ends_in_hash, ref caches }: &'static Splat| {
        if actuals.values.len() - 1 + length > MOST_SPREAD {
            return generic(m);
        }
        // For so few values, pushing is quicker than `extend`.
        let mut values = Values::<M>::new();
        actuals.values[..index].iter().for_each(|&value| values.push(value));
        block::push_elements(m, &mut values, array, length);
        actuals.values[index + 1..].iter().for_each(|&value| values.push(value));
        let spread = Actuals { values: &values, ..actuals };
        if length == 0 || index + 1 < actuals.values.len() {
            return route(m, site, caches, spread);
        }
        // A Hash at the end may be one that `ruby2_keywords` made.
        let is_hash = m.has_class(values[values.len() - 1], class_key(builtin::HASH, Kind::Hash));
        m.fork(ends_in_hash, is_hash, |m, is_hash| if is_hash { generic(m) } else { route(m, site, caches, spread) })
    };
    m.select(lengths, MOST_SPLAT_LENGTHS, Probe::Number(length), make, hit, generic)
}

#[inline(always)]
fn route<M: Machine>(m: &mut M, site: &'static Site, caches: &'static Caches, actuals: Actuals<M::Val>) -> Out<M> {
    match site.callee {
        Callee::Super => {
            let rest = Actuals { values: &actuals.values[1..], ..actuals };
            caches.rarer().supers.call(m, Relation::Super, actuals.values[0], rest)
        }
        Callee::Yield => {
            let (rarer, nil) = (caches.rarer(), m.nil());
            let is_absent = m.identical(actuals.receiver, nil);
            m.fork(&rarer.no_block, is_absent, |m, is_absent| {
                if is_absent {
                    generic::call_plain(m, generic::How::Block, nil, actuals)
                } else {
                    rarer.block.call(m, None, actuals)
                }
            })
        }
        callee => caches.dispatch.call(m, Request { callee, pristine: site.pristine }, actuals),
    }
}
