//! Environments, which hold the variables of one run of some code, and Procs, which pair code with one.
//!
//! Slots are numbered by word. The fixed ones come first and the locals follow. An environment that nothing can
//! capture lies in its interpreter frame, with a header that never asks for the barrier.

use crate::code::CodeKind;
use crate::gc::Tracer;
use crate::value::{handle, header};
use crate::{Class, Code, Gc, Kind, Method, Scope, Symbol, Value, builtin, gc};
use std::mem::MaybeUninit;

handle!(Env, Env);
handle!(Proc, Proc);

pub const CODE: usize = 1;
pub const SELF: usize = 2;
/// For a block or an `eval`: the environment around it. Otherwise `nil`, or the special variables of code
/// that has no local for them.
pub const PARENT: usize = 3;
/// The [`Method`] that is running, a [`Scope`] that says where `def` goes, `true` if that is the singleton class of
/// `self`, or `nil` if the parent decides.
pub const CONTEXT: usize = 4;
/// For a method: its block or `nil`. For a block: whether it runs as a lambda.
pub const BLOCK: usize = 5;
pub const FIRST_LOCAL: usize = 6;

/// An environment with more locals than this starts on the heap.
const MOST_STACK_LOCALS: usize = 14;

pub const ENV_HEADER: u64 = header(builtin::INTERNAL, Kind::Env);
pub const PROC_HEADER: u64 = header(builtin::PROC, Kind::Proc);
/// A Proc's words after its header. The first is the address of its code, plus one for a lambda.
pub const PROC_KEY: usize = 1;
pub const PROC_ENV: usize = 2;
pub const PROC_SIZE: usize = 24;

impl Env {
    /// Makes an environment at `words`, with `nil` in the locals that `parameters` does not fill.
    ///
    /// # Safety
    /// `words` has room for the fixed slots and the locals of `code`, and outlives every use of the result. There are
    /// no more parameters than locals.
    #[inline(always)]
    unsafe fn init(words: *mut u64, code: &'static Code, fixed: [Value; 4], parameters: &[Value]) -> Env {
        // SAFETY: the caller vouches for the room.
        unsafe {
            *words = ENV_HEADER;
            *words.add(CODE) = code as *const Code as u64;
            words.add(SELF).cast::<[Value; 4]>().write(fixed);
            let locals = words.add(FIRST_LOCAL).cast::<Value>();
            // Volatile, or these short loops become calls of `memcpy` and vector code with long preambles.
            parameters.iter().enumerate().for_each(|(index, &value)| locals.add(index).write_volatile(value));
            (parameters.len()..code.local_count as usize)
                .for_each(|index| locals.add(index).write_volatile(Value::NIL));
            Env(Value::from_bits(words as u64))
        }
    }

    /// An environment on the heap. `fixed` is the slots from [`SELF`] to [`BLOCK`].
    #[inline(always)]
    pub fn new(code: &'static Code, fixed: [Value; 4], parameters: &[Value]) -> Env {
        assert!(parameters.len() <= code.local_count as usize);
        let cell = gc::allocate_raw((FIRST_LOCAL + code.local_count as usize) * 8);
        // SAFETY: the cell has the room, and lives while it is referred to.
        unsafe { Env::init(cell as *mut u64, code, fixed, parameters) }
    }

    /// Lends `body` a new environment, which is on the stack if nothing can capture it.
    #[inline(always)]
    pub(crate) fn lend<T>(
        code: &'static Code,
        fixed: &[Value; 4],
        parameters: &[Value],
        body: impl FnOnce(Env) -> T,
    ) -> T {
        assert!(parameters.len() <= code.local_count as usize);
        let mut words = MaybeUninit::<[u64; FIRST_LOCAL + MOST_STACK_LOCALS]>::uninit();
        body(if code.captured || code.local_count as usize > MOST_STACK_LOCALS {
            Env::new(code, *fixed, parameters)
        } else {
            // SAFETY: there is room for the locals, and only its frame refers to an environment that is not captured.
            unsafe { Env::init(words.as_mut_ptr().cast(), code, *fixed, parameters) }
        })
    }

    /// This environment if it is on the heap, and otherwise a copy that is.
    pub(crate) fn to_heap(self) -> Env {
        if gc::enclosing(self.bits() as usize).is_some() {
            return self;
        }
        let (fixed, locals) = self.values().split_first_chunk().expect("every environment has the fixed slots");
        Env::new(self.code(), *fixed, locals)
    }

    #[inline(always)]
    pub fn code(self) -> &'static Code {
        // SAFETY: `init` put the reference there.
        unsafe { *self.0.word(CODE) }
    }

    #[inline(always)]
    pub(crate) fn trace(self, tracer: &mut Tracer) {
        tracer.mark(self.code());
        tracer.mark_all(self.values());
    }

    /// The slots from [`SELF`] on.
    #[inline]
    pub fn values<'a>(self) -> &'a [Value] {
        // SAFETY: `init` filled that many.
        unsafe { std::slice::from_raw_parts(self.0.word(SELF), FIRST_LOCAL - SELF + self.code().local_count as usize) }
    }

    #[inline]
    pub fn get(self, slot: usize) -> Value {
        self.values()[slot - SELF]
    }

    pub fn set(self, slot: usize, value: Value) {
        assert!(slot - SELF < self.values().len());
        // SAFETY: the slot was just checked.
        unsafe { *self.0.word(slot) = value };
        self.barrier(value);
    }

    /// A slot of the environment that is `depth` parents up, and that environment.
    pub fn slot_at(self, depth: usize, slot: usize) -> (Value, Option<Env>) {
        let env = self.nesting().nth(depth);
        (env.map_or(Value::NIL, |env| env.get(slot)), env)
    }

    pub fn receiver(self) -> Value {
        self.get(SELF)
    }

    pub fn parent(self) -> Option<Env> {
        self.get(PARENT).cast()
    }

    /// This environment and those around it, from the inside out.
    pub fn nesting(self) -> impl Iterator<Item = Env> {
        std::iter::successors(Some(self), |env| env.parent())
    }

    /// The environment of the method, class body or script that this is part of.
    pub fn home(self) -> Env {
        self.nesting().last().unwrap_or(self)
    }

    /// The method that `super` and `__method__` refer to.
    pub fn method(self) -> Option<Method> {
        self.nesting().find_map(|env| env.get(CONTEXT).cast())
    }

    /// The block that `yield` calls.
    pub fn block(self) -> Option<Proc> {
        Some(self.home()).filter(|home| home.code().kind == CodeKind::Method)?.get(BLOCK).cast()
    }

    /// Where `def` puts a method, and the scope whose default visibility applies, if one does.
    pub fn definee(self) -> crate::Result<(Class, Option<Scope>)> {
        let mut in_method = false;
        for env in self.nesting() {
            match env.get(CONTEXT) {
                Value::TRUE => return Ok((env.receiver().singleton_class()?, None)),
                context if let Some(scope) = context.cast::<Scope>() => {
                    return Ok((scope.definee()?, Some(scope).filter(|_| !in_method)));
                }
                context => in_method |= !context.is_nil(),
            }
        }
        Ok((self.home().code().scope().inner_definee()?, None))
    }

    /// The innermost local called `name`: its environment and slot.
    pub fn find_local(self, name: Symbol) -> Option<(Env, usize)> {
        self.nesting()
            .find_map(|env| Some((env, FIRST_LOCAL + env.code().locals.iter().position(|&local| local == name)?)))
    }
}

impl Proc {
    /// `env` is on the heap.
    #[inline]
    pub fn new(class: impl Into<crate::class::ClassId>, code: &'static Code, env: Env, is_lambda: bool) -> Proc {
        let block = gc::allocate(header(class.into(), Kind::Proc), PROC_SIZE);
        // SAFETY: the cell has these words.
        unsafe {
            *block.word(PROC_KEY) = Proc::key_for(code, is_lambda);
            *block.word(PROC_ENV) = env;
        }
        Proc(block)
    }

    /// What call sites tell Procs apart by.
    #[inline(always)]
    pub fn key_for(code: &'static Code, is_lambda: bool) -> i64 {
        code as *const Code as i64 | i64::from(is_lambda)
    }

    /// The code of a key from [`Proc::key_for`], unless that has been collected, and whether it is a lambda.
    pub fn decode(key: i64) -> Option<(&'static Code, bool)> {
        Some((Gc::<Code>::containing(key as usize)?.payload(), key & 1 == 1))
    }

    #[inline(always)]
    fn parts(self) -> (&'static Code, bool) {
        // SAFETY: a Proc holds a key, and keeps its code alive.
        unsafe {
            let key: usize = *self.0.word(PROC_KEY);
            (&*((key & !1) as *const Code), key & 1 == 1)
        }
    }

    #[inline(always)]
    pub fn code(self) -> &'static Code {
        self.parts().0
    }

    #[inline(always)]
    pub(crate) fn trace(self, tracer: &mut Tracer) {
        tracer.mark(self.code());
        tracer.mark(self.env());
    }

    #[inline(always)]
    pub fn is_lambda(self) -> bool {
        self.parts().1
    }

    #[inline(always)]
    pub fn env(self) -> Env {
        // SAFETY: a Proc holds an environment.
        unsafe { *self.0.word(PROC_ENV) }
    }
}
