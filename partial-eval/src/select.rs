//! Inline caches and the cases of intrinsics: chains of tests, the last of which is a guard.

use crate::evaluator::{Evaluator, OnMiss};
use crate::facts::Bool;
use crate::guard::speculation;
use crate::memory::fixed_load;
use std::cell::Cell;
use truby_ast_nodes::cache::{ANY, Cache, Entry};
use truby_ast_nodes::machine::Probe;
use truby_deopt::state::{Layout, Reason, Speculation, Val};
use truby_ir::{Test, ValueId};
use truby_runtime::class::ClassId;
use truby_runtime::value::raw;
use truby_runtime::{Proc, Value, env};

type Subject = Probe<Val, ValueId>;

impl Evaluator {
    fn proc_key(&mut self, block: Val) -> ValueId {
        if let Some(Layout::Proc(code, is_lambda)) = self.virtual_key(block).map(|key| self.virtual_object(key).layout)
        {
            return self.builder.word(Proc::key_for(code, is_lambda));
        }
        match self.as_constant(block) {
            Some(constant) => self.builder.word(raw::number(constant, env::PROC_KEY * 8, 8)),
            None => {
                let block = self.tagged(block);
                self.pure(fixed_load(env::PROC_KEY), &[block])
            }
        }
    }

    pub fn known_key(&mut self, probe: Subject) -> Option<u64> {
        match probe {
            Probe::Class(value) => self.known_class(value).map(u64::from),
            Probe::Shape(value) => self.known_shape(value).map(u64::from),
            Probe::Identity(value) => self.as_constant(value).map(Value::bits),
            Probe::Proc(block) => {
                let key = self.proc_key(block);
                self.known_key(Probe::Number(key))
            }
            Probe::Number(number) => self.range(number).single().map(|number| number as u64),
            Probe::Nothing => Some(ANY),
        }
    }

    fn key_is(&mut self, probe: Subject, key: u64) -> Bool {
        match probe {
            Probe::Class(value) => self.class_is(value, key as u32),
            Probe::Shape(value) => self.shape_is(value, key as u32),
            Probe::Identity(value) => {
                let Some(constant) = Value::from_word(key) else { return Bool::Known(false) };
                let constant = self.known(constant);
                self.same(value, constant)
            }
            Probe::Proc(block) => {
                let number = self.proc_key(block);
                self.key_is(Probe::Number(number), key)
            }
            Probe::Number(number) => {
                let key = self.builder.word(key as i64);
                self.test(Test::Equal, number, key)
            }
            Probe::Nothing => Bool::Known(true),
        }
    }

    fn assumed(&self, probe: Subject, keys: impl Iterator<Item = u64>) -> Speculation {
        let list = |name: &dyn Fn(u64) -> String| {
            if self.settings.explains { keys.map(name).collect::<Vec<_>>().join(" or ") } else { String::new() }
        };
        match probe {
            Probe::Class(value) => {
                speculation(Reason::Type, list(&|key| ClassId::of_key(key as u32).get().to_string()), Some(value))
            }
            Probe::Shape(value) => speculation(Reason::Shape, "the instance variables of earlier objects", Some(value)),
            Probe::Proc(block) => speculation(Reason::Block, "the blocks seen here so far", Some(block)),
            Probe::Identity(value) => speculation(Reason::Value, "the values seen here so far", Some(value)),
            Probe::Number(number) => speculation(
                Reason::Value,
                format!("a length of {}", list(&|key| key.to_string())),
                Some(Val::Integer(number)),
            ),
            Probe::Nothing => speculation(Reason::Value, "nothing", None),
        }
    }

    pub fn rely_on<E>(&mut self, entry: &'static Entry<E>) {
        if let Some(pinned) = entry.pin_for_use() {
            self.entries.insert(std::ptr::from_ref(entry) as usize, pinned);
        }
        self.assume(&entry.assumption);
        entry.second_assumption.iter().for_each(|assumption| self.assume(assumption));
    }

    /// Follows each entry that the interpreter has used. Leaves a path open for the generic way if that is needed.
    pub fn test_entries<E>(
        &mut self,
        cache: &'static Cache<E>,
        probe: Subject,
        hit: &mut dyn FnMut(&mut Evaluator, &'static E),
    ) {
        let mut entries: Vec<_> = cache.used_entries().collect();
        // Following one entry can make another drop out.
        let _pinned: Vec<_> = entries.iter().map(|entry| entry.pin()).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.count.get()));
        if entries.is_empty() && !cache.is_open() {
            return self.exit(speculation(Reason::Unreached, "that this is never reached", None));
        }
        let mut remaining: f32 =
            entries.iter().map(|entry| entry.count.get() as f32).sum::<f32>() + cache.generic_count.get() as f32;
        for (index, entry) in entries.iter().enumerate() {
            self.rely_on(entry);
            let mut test = self.key_is(probe, entry.key);
            if index + 1 == entries.len() && !cache.is_open() {
                let assumed = self.assumed(probe, entries.iter().map(|entry| entry.key));
                if self.require(test, assumed).is_none() {
                    return;
                }
                test = Bool::Known(true);
            }
            let count = entry.count.get() as f32;
            let [other, matching] = self.split(test, (count / remaining).min(0.999));
            remaining = (remaining - count).max(1.0);
            if matching.is_some() {
                self.current = matching;
                hit(self, &entry.action);
            }
            self.current = other;
            if self.current.is_none() {
                return;
            }
        }
    }

    /// Says whether the action is over: otherwise the present path is the one on which the case missed.
    pub fn try_case(
        &mut self,
        last: Option<&'static Cell<u32>>,
        case: impl FnOnce(&mut Evaluator) -> Option<Val>,
    ) -> bool {
        self.force_exit(self.trail.clone(), None);
        self.on_miss = last.map_or(OnMiss::Collect(Vec::new()), OnMiss::Blame);
        let result = case(self);
        let on_miss = std::mem::take(&mut self.on_miss);
        result.into_iter().for_each(|value| self.end(value));
        let OnMiss::Collect(misses) = on_miss else { return true };
        self.merge_within_action(misses).is_none()
    }
}
