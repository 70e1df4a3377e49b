//! Calls that start from a method entry instead of a name: `super` and `Method#call`.

use super::Actuals;
use super::generic::{self, How};
use super::target::{Context, Target};
use crate::cache::{Cache, Entry};
use crate::machine::{Machine, Out, Probe, probed};
use truby_runtime::Method;
use truby_runtime::class::ClassId;

/// `Method#call` is how programs write jump tables.
const MOST_METHODS: usize = 64;
const MOST_CLASSES: usize = 8;

/// Cached by the entry and then by the class of the receiver.
#[derive(Default)]
pub struct ByMethod(Cache<Option<(Method, Cache<Option<Target>>)>>);

#[derive(Clone, Copy)]
pub enum Relation {
    Same,
    Super,
}

impl ByMethod {
    pub fn call<M: Machine>(
        &'static self,
        m: &mut M,
        relation: Relation,
        entry: M::Val,
        actuals: Actuals<M::Val>,
    ) -> Out<M> {
        let caller = m.code();
        let how = if let Relation::Same = relation { How::Entry } else { How::Super };
        let generic = |m: &mut M| generic::call_plain(m, how, entry, actuals);
        let make = |key| match probed(key).cast::<Method>() {
            Some(method) => Entry::new(key, method.alive.get(), Some((method, Cache::default()))),
            None => Entry::unwanted(key),
        };
        let hit = |m: &mut M, known: &'static Option<(Method, Cache<Option<Target>>)>| {
            let Some((method, classes)) = known else { return generic(m) };
            let make = |class_key: u64| {
                let class = ClassId::of_key(class_key as u32).get();
                let target =
                    |method| Target::of_method(method, Context { class_key, layout: actuals.layout(), caller });
                match relation {
                    Relation::Same => Entry::new(class_key, class.ancestry.get(), Some(target(*method))),
                    Relation::Super => {
                        let lookup = class.lookup_super(*method);
                        Entry::new(class_key, lookup.assumption, lookup.method.map(target))
                    }
                }
            };
            let hit = |m: &mut M, target: &'static Option<Target>| match target {
                Some(target) => target.call(m, actuals),
                None => generic(m),
            };
            m.select(classes, MOST_CLASSES, Probe::Class(actuals.receiver), make, hit, generic)
        };
        m.select(&self.0, MOST_METHODS, Probe::Identity(entry), make, hit, generic)
    }
}
