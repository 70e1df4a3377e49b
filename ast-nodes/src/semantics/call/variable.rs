//! Calls that read or write a variable whose name is an argument: class variables, and `instance_variable_get` and
//! `instance_variable_set`. Each name that a site meets gets the cache that `@name` would have.

use super::Actuals;
use crate::cache::{Cache, Entry};
use crate::machine::{Machine, Out, Probe, probed};
use crate::semantics::field::FieldAccess;
use truby_runtime::class::variable;
use truby_runtime::{Class, Symbol};

const MOST_NAMES: usize = 8;

/// By name: the module that has the class variable, or `None` for a field of the receiver, and the access to it.
#[derive(Default)]
pub struct ByName(Cache<Option<(Option<Class>, FieldAccess)>>);

impl ByName {
    /// The arguments are the scope if this is for a class variable, then the name, then any value to write.
    pub fn call<M: Machine>(
        &'static self,
        m: &mut M,
        of_class: bool,
        actuals: Actuals<M::Val>,
        fallback: impl Fn(&mut M) -> Out<M>,
    ) -> Out<M> {
        let (code, values) = (m.code(), &actuals.values[usize::from(of_class)..]);
        let make = |key| match probed(key).cast::<Symbol>() {
            Some(name) if of_class && let Some(base) = code.scope().class_variable_base() => {
                let holders = base.holders_of(name).filter(|(nearest, furthest)| nearest == furthest);
                let access = holders.map(|(holder, _)| (Some(holder), FieldAccess::new(name)));
                Entry::new(key, variable::unchanged(name), access).also_assuming(base.ancestry.get())
            }
            Some(name) if name.is_instance_variable() => Entry::lasting(key, Some((None, FieldAccess::new(name)))),
            _ => Entry::unwanted(key),
        };
        let hit = |m: &mut M, known: &'static Option<(Option<Class>, FieldAccess)>| {
            let Some((holder, access)) = known else { return fallback(m) };
            let object = holder.map_or(actuals.receiver, |holder| m.constant(holder.into()));
            match values.get(1) {
                Some(&value) => access.write(m, object, value),
                None => access.read(m, object),
            }
        };
        m.select(&self.0, MOST_NAMES, Probe::Identity(values[0]), make, hit, &fallback)
    }
}
