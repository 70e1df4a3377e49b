//! Calling a Proc: `yield`, `Proc#call` and `instance_exec`.

use super::Actuals;
use super::binder::{self, Layout, Plan};
use super::generic::{self, How};
use crate::cache::{Cache, Entry};
use crate::machine::{Machine, Out, Probe, Region};
use crate::semantics::Values;
use std::cell::Cell;
use truby_runtime::class::ClassId;
use truby_runtime::{Code, Kind, Proc, Value, env, sym};

const MOST_BLOCKS: usize = 6;
const MOST_LAYOUTS: usize = 4;
const LONGEST_SPREAD: u64 = 8;

/// This many calls in a row of a block that is not cached show an iterator, rather than a method that stores blocks.
const LONG_RUN: u32 = 100;

#[derive(Default)]
pub struct BlockCall {
    pub cache: Cache<BlockTarget>,
    /// The address of the code of the last block that was not cached, and how often it has come in a row.
    run: Cell<(usize, u32)>,
}

pub struct BlockTarget {
    pub code: &'static Code,
    pub is_lambda: bool,
    pub binding: Binding,
}

pub enum Binding {
    Plan(Plan),
    /// A sole argument that may be an Array to take apart, by its class.
    ByClass(Cache<Binding>),
    /// That Array, by its length.
    ByLength(Cache<Binding>),
    Elements(usize, Plan),
    Generic,
}

/// The first `length` elements of an Array that has as many.
#[inline(always)]
pub fn elements<M: Machine>(m: &mut M, array: M::Val, length: usize) -> Values<M> {
    let mut values = Values::<M>::new();
    push_elements(m, &mut values, array, length);
    values
}

#[inline(always)]
pub(super) fn push_elements<M: Machine>(m: &mut M, values: &mut Values<M>, array: M::Val, length: usize) {
    for index in 0..length {
        let index = m.int(index as i64);
        values.push(m.array_element(array, index));
    }
}

/// The entry for a key of [`Probe::Proc`], given the action for its code and whether that is a lambda.
pub(super) fn entry<E>(key: u64, action: impl FnOnce(&'static Code, bool) -> E) -> Entry<E> {
    let (code, is_lambda) = Proc::decode(key as i64).expect("the key comes from a Proc");
    Entry::new(key, code.alive.get(), action(code, is_lambda))
}

impl BlockCall {
    /// Calls the Proc that is the receiver of `actuals`. With `instance`, that is its `self`, as in `instance_exec`.
    pub fn call<M: Machine>(&'static self, m: &mut M, instance: Option<M::Val>, actuals: Actuals<M::Val>) -> Out<M> {
        let target = |code: &'static Code, is_lambda: bool| {
            let binding = if !is_lambda && binder::spreads(&code.parameters, actuals.layout()) {
                Binding::ByClass(Cache::default())
            } else {
                Plan::new(&code.parameters, is_lambda, actuals.layout()).map_or(Binding::Generic, Binding::Plan)
            };
            BlockTarget { code, is_lambda, binding }
        };
        let make = |key| entry(key, target);
        let hit = |m: &mut M, target: &'static BlockTarget| target.call(m, &target.binding, instance, actuals);
        m.select(&self.cache, MOST_BLOCKS, Probe::Proc(actuals.receiver), make, hit, |m| {
            if M::INTERPRETS
                && let Some(block) = m.known_value(actuals.receiver).and_then(Value::cast)
            {
                self.note_uncached(block, m.code());
            }
            call_generic(m, instance, actuals)
        })
    }

    fn note_uncached(&self, block: Proc, caller: &Code) {
        let address = std::ptr::from_ref(block.code()) as usize;
        self.run.update(|(last, length)| (address, if last == address { length.wrapping_add(1) } else { 1 }));
        if self.run.get().1 == LONG_RUN {
            caller.note_too_many_blocks();
        }
    }
}

fn call_generic<M: Machine>(m: &mut M, instance: Option<M::Val>, actuals: Actuals<M::Val>) -> Out<M> {
    let how = if instance.is_some() { How::BlockOnInstance } else { How::Block };
    generic::call_plain(m, how, instance.unwrap_or(actuals.receiver), actuals)
}

impl BlockTarget {
    /// The fixed slots of the block's environment.
    #[inline(always)]
    pub fn fixed<M: Machine>(&self, m: &mut M, block: M::Val, instance: Option<M::Val>) -> [M::Val; 4] {
        let parent = m.read(block, Region::Fixed, env::PROC_ENV);
        let receiver = instance.unwrap_or_else(|| m.read(parent, Region::Fixed, env::SELF));
        let context = m.constant(if instance.is_some() { Value::TRUE } else { Value::NIL });
        [receiver, parent, context, m.constant(self.is_lambda.into())]
    }

    fn call<M: Machine>(
        &'static self,
        m: &mut M,
        binding: &'static Binding,
        instance: Option<M::Val>,
        actuals: Actuals<M::Val>,
    ) -> Out<M> {
        let hit = |m: &mut M, binding: &'static Binding| self.call(m, binding, instance, actuals);
        let generic = |m: &mut M| call_generic(m, instance, actuals);
        match binding {
            Binding::Plan(plan) => {
                let fixed = self.fixed(m, actuals.receiver, instance);
                plan.invoke(m, self.code, fixed, actuals.values, actuals.block)
            }
            Binding::Elements(length, plan) => {
                let (values, fixed) =
                    (elements(m, actuals.values[0], *length), self.fixed(m, actuals.receiver, instance));
                plan.invoke(m, self.code, fixed, &values, actuals.block)
            }
            Binding::ByClass(cache) => {
                m.select(cache, MOST_LAYOUTS, Probe::Class(actuals.values[0]), |key| self.for_class(key), hit, generic)
            }
            Binding::ByLength(cache) => {
                let length = m.array_length(actuals.values[0]);
                let make = |length: u64| {
                    let plan = self.plan_for(length as usize).filter(|_| length <= LONGEST_SPREAD);
                    Entry::lasting(
                        length,
                        plan.map_or(Binding::Generic, |plan| Binding::Elements(length as usize, plan)),
                    )
                };
                m.select(cache, MOST_LAYOUTS, Probe::Number(length), make, hit, generic)
            }
            Binding::Generic => generic(m),
        }
    }

    fn plan_for(&self, count: usize) -> Option<Plan> {
        Plan::new(&self.code.parameters, false, Layout { count, keywords: &[] }).ok()
    }

    fn for_class(&self, key: u64) -> Entry<Binding> {
        let class = ClassId::of_key(key as u32).get();
        if key >> 24 == Kind::Array as u64 {
            return Entry::new(key, class.ancestry.get(), Binding::ByLength(Cache::default()));
        }
        let (to_ary, missing) = (class.lookup(sym!("to_ary")), class.lookup(sym!("method_missing")));
        let may_convert = to_ary.method.is_some() || missing.method.is_some_and(|method| !method.is_core());
        let binding = self.plan_for(1).filter(|_| !may_convert).map_or(Binding::Generic, Binding::Plan);
        Entry::new(key, to_ary.assumption, binding).also_assuming(missing.assumption)
    }
}
