//! Constants and global variables.

use crate::cache::{ANY, Cache, Entry};
use crate::machine::{Machine, Out, Probe, Region, Routine, probed};
use crate::node::GlobalAccess;
use truby_runtime::class::constant::{self, Reference};
use truby_runtime::global::Global;
use truby_runtime::{Class, Cx, Result, Symbol, Value, sym};

const MOST_PARENTS: usize = 4;

#[inline(always)]
pub fn constant<M: Machine>(
    m: &mut M,
    name: &'static Symbol,
    parent: Option<M::Val>,
    cache: &'static Cache<Option<Value>>,
) -> Out<M> {
    let code = m.code();
    let make = |key| {
        let entry = |key, reference: Reference| Entry::new(key, constant::unchanged(*name), reference.cacheable(*name));
        match parent.map(|_| probed(key).cast::<Class>()) {
            None => entry(ANY, Reference::Lexical(code.scope())),
            Some(Some(module)) => entry(key, Reference::Qualified(module)).also_assuming(module.ancestry.get()),
            Some(None) => Entry::unwanted(key),
        }
    };
    let generic = |m: &mut M| {
        let start = parent.unwrap_or_else(|| m.constant(code.scope().into()));
        m.routine(name, [start; 3], &[])
    };
    let hit = |m: &mut M, value: &Option<Value>| match *value {
        Some(value) => m.give_constant(value),
        None => generic(m),
    };
    m.select(cache, MOST_PARENTS, parent.map_or(Probe::Nothing, Probe::Identity), make, hit, generic)
}

/// Reads the constant of this name, from a scope or a module.
impl Routine for Symbol {
    fn run(&self, cx: Cx, [start, ..]: [Value; 3], _: &[Value]) -> Result {
        match start.cast().map(Reference::Lexical).or_else(|| start.cast().map(Reference::Qualified)) {
            Some(reference) => reference.get(cx, *self),
            None => cx.not_a_module(start),
        }
    }
}

/// Reads the variable, or writes `value` to it.
#[inline(always)]
pub fn global<M: Machine>(m: &mut M, access: &'static GlobalAccess, value: Option<M::Val>) -> Out<M> {
    let make = |_| {
        let global = Global::named(access.name);
        let is_plain = if value.is_some() { global.writes_cell() } else { global.reads_cell() };
        Entry::new(ANY, global.unchanged.get(), is_plain.then_some(global))
    };
    let generic = |m: &mut M| {
        let nil = m.nil();
        m.routine(access, [nil; 3], value.as_slice())
    };
    let hit = |m: &mut M, global: &Option<&'static Global>| {
        let Some(global) = global else { return generic(m) };
        let cell = m.constant(global.cell);
        let value = value.inspect(|&value| m.write(cell, Region::Object, 1, value));
        let value = value.unwrap_or_else(|| m.read(cell, Region::Object, 1));
        m.give(value)
    };
    m.select(&access.cache, 1, Probe::Nothing, make, hit, generic)
}

impl Routine for GlobalAccess {
    fn run(&self, cx: Cx, _: [Value; 3], value: &[Value]) -> Result {
        let global = Global::named(self.name);
        match *value {
            [value] => global.set(cx, self.name, value).map(|()| value),
            _ if global.warns_when_read() => {
                let message = format!("global variable '{}' not initialized", self.name);
                cx.call_helper(sym!("warn"), &[message.into()]).map(|_| Value::NIL)
            }
            _ => global.get(cx),
        }
    }
}
