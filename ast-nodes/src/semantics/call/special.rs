//! Methods whose work is another call or a question about classes: `new`, `send`, `Proc#call`, `is_a?` and the like.
//! Each gets caches of its own at every site, and so inlines like an ordinary call.

use super::Actuals;
use super::block::{self, BlockCall};
use super::by_method::{ByMethod, Relation};
use super::generic::How;
use super::target::{Context, Dispatch, Request, Target};
use super::variable::ByName;
use crate::cache::{Cache, Entry};
use crate::machine::{After, Changes, Leaf, Machine, Out, Probe, Region, probed};
use crate::node::{BranchProfile, Callee};
use crate::semantics::Values;
use truby_runtime::call::Missing;
use truby_runtime::class::method::{BOUND_ENTRY, BOUND_RECEIVER};
use truby_runtime::class::{ClassId, Role};
use truby_runtime::code::CodeKind;
use truby_runtime::env::PROC_ENV;
use truby_runtime::shape::Shape;
use truby_runtime::value::FROZEN;
use truby_runtime::value::object::object_header;
use truby_runtime::{Class, Code, Method, Symbol, Value, Visibility, sym};

const FEW: usize = 4;
/// `send` is how programs write jump tables.
const MANY: usize = 64;

/// The methods that have a [`Special`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    New,
    Allocate,
    Send,
    PublicSend,
    CallProc,
    IsLambda,
    Lambda,
    /// A Hash literal whose keys are symbols, written as a call with keywords.
    NewHash,
    CallMethod,
    InstanceExec,
    InstanceEval,
    NotEqual,
    IsA,
    /// `Module#===`.
    HasInstance,
    Class,
    RespondTo,
    /// Whether the receiver's method of a given name is the core's.
    HasCore,
    /// These three pass a call that has only keywords on as it is, which Ruby code cannot do without a Hash.
    NewByKeywords,
    InitializeByKeywords,
    WithByKeywords,
    Freeze,
    IsFrozen,
    ReadField,
    WriteField,
    ClassVariable,
    /// `__method__`.
    MethodName,
}

pub struct Special {
    action: Action,
    /// What to run when the caches do not apply.
    fallback: Target,
}

enum Action {
    /// By class: the header and capacity of a plain instance, and the cache for `initialize`.
    New {
        classes: Cache<Option<(u64, usize, Dispatch)>>,
        initializes: bool,
    },
    Send {
        names: Cache<Option<(Request, Dispatch)>>,
        is_public: bool,
        class: ClassId,
    },
    CallProc(BlockCall),
    IsLambda(Cache<bool>),
    /// By the block's key: its code, if that is written for `lambda`.
    Lambda {
        blocks: Cache<Option<&'static Code>>,
        no_block: BranchProfile,
    },
    CallMethod(ByMethod),
    InstanceExec {
        blocks: BlockCall,
        no_block: BranchProfile,
        passes_self: bool,
    },
    NotEqual(Dispatch),
    IsA {
        modules: Cache<Option<(Class, Cache<bool>)>>,
        module_is_receiver: bool,
    },
    Constant(Value),
    RespondTo {
        names: Cache<Option<bool>>,
        class: ClassId,
        answer: fn(u64, ClassId) -> Entry<Option<bool>>,
    },
    Forward(Symbol, Dispatch),
    NewHash,
    Frozenness {
        shapes: Cache<u32>,
        freezes: bool,
    },
    Variable {
        names: ByName,
        of_class: bool,
    },
    Missing {
        name: Symbol,
        reason: Missing,
        cell: Value,
        handlers: Dispatch,
    },
    Protected {
        owner: Class,
        callers: Cache<bool>,
        target: Box<Target>,
    },
}

impl Special {
    /// The target for a method of this form, or `fallback` if the call is not one that it covers.
    pub fn target(form: Form, context: Context, fallback: Target) -> Target {
        let class = ClassId::of_key(context.class_key as u32);
        let (count, positional) = (context.layout.count, context.layout.count - context.layout.keywords.len());
        let takes = |wanted| count == wanted && positional == wanted;
        let only_keywords = count > 0 && positional == 0;
        let instance_exec = |passes_self| Action::InstanceExec {
            blocks: BlockCall::default(),
            no_block: BranchProfile::default(),
            passes_self,
        };
        let action = match form {
            Form::New => Action::New { classes: Cache::default(), initializes: true },
            Form::Allocate if takes(0) => Action::New { classes: Cache::default(), initializes: false },
            Form::Send | Form::PublicSend if positional > 0 => {
                Action::Send { names: Cache::default(), is_public: form == Form::PublicSend, class }
            }
            Form::CallProc => Action::CallProc(BlockCall::default()),
            Form::Lambda if takes(0) => Action::Lambda { blocks: Cache::default(), no_block: BranchProfile::default() },
            Form::IsLambda if takes(0) => Action::IsLambda(Cache::default()),
            Form::CallMethod => Action::CallMethod(ByMethod::default()),
            Form::InstanceExec => instance_exec(false),
            Form::InstanceEval if takes(0) => instance_exec(true),
            Form::NotEqual if takes(1) => Action::NotEqual(Dispatch::default()),
            Form::IsA | Form::HasInstance if takes(1) => {
                Action::IsA { modules: Cache::default(), module_is_receiver: form == Form::HasInstance }
            }
            Form::Class if takes(0) => Action::Constant(class.get().real().into()),
            Form::RespondTo if takes(1) && !context.caller.is_refined() => {
                Action::RespondTo { names: Cache::default(), class, answer: responds }
            }
            Form::HasCore if takes(1) => Action::RespondTo { names: Cache::default(), class, answer: has_core },
            Form::NewHash if positional == 0 => Action::NewHash,
            Form::NewByKeywords if only_keywords => Action::New { classes: Cache::default(), initializes: true },
            Form::InitializeByKeywords if only_keywords => {
                Action::Forward(sym!("%initialize_by_keywords"), Dispatch::default())
            }
            Form::WithByKeywords if only_keywords => Action::Forward(sym!("%with_by_keywords"), Dispatch::default()),
            // A singleton class is frozen with its object.
            Form::Freeze if class.get().attached().is_some() => return fallback,
            Form::Freeze | Form::IsFrozen if takes(0) => {
                Action::Frozenness { shapes: Cache::default(), freezes: form == Form::Freeze }
            }
            Form::ReadField | Form::WriteField if takes(if form == Form::ReadField { 1 } else { 2 }) => {
                Action::Variable { names: ByName::default(), of_class: false }
            }
            Form::ClassVariable => Action::Variable { names: ByName::default(), of_class: true },
            Form::MethodName
                if takes(0) && context.caller.kind == CodeKind::Method && !context.caller.source.is_core =>
            {
                Action::Constant(context.caller.name.into())
            }
            _ => return fallback,
        };
        Target::Special(Box::new(Special { action, fallback }))
    }

    pub fn missing(name: Symbol, reason: Missing) -> Special {
        Special {
            action: Action::Missing { name, reason, cell: Missing::cell(), handlers: Dispatch::default() },
            fallback: Target::Named(name, How::Method),
        }
    }

    pub fn protected(method: Method, target: Target) -> Special {
        let action = Action::Protected { owner: method.owner.real(), callers: Cache::default(), target: target.into() };
        Special { action, fallback: Target::Named(method.name, How::Method) }
    }

    /// Whether this is `is_a?` or `Module#===`.
    pub fn tests_class(&self) -> bool {
        matches!(self.action, Action::IsA { .. })
    }

    /// What such a test gives, if the caches have the answer.
    #[inline(always)]
    pub fn cached_answer(&self, receiver: Value, argument: Value) -> Option<bool> {
        let Action::IsA { ref modules, module_is_receiver } = self.action else { return None };
        let (module, object) = if module_is_receiver { (receiver, argument) } else { (argument, receiver) };
        let (_, answers) = modules.choose(module.bits())?.action.as_ref()?;
        answers.choose(object.class_key().into()).map(|entry| entry.action)
    }

    pub fn call<M: Machine>(&'static self, m: &mut M, actuals: Actuals<M::Val>) -> Out<M> {
        let Actuals { receiver, values, .. } = actuals;
        // These can call each other with no frame between them, and so with no poll.
        if truby_runtime::stack::pointer() < truby_runtime::vm().stack_limit.get() {
            return if M::INTERPRETS {
                Err(truby_runtime::error::stack_is_full())
            } else {
                self.fallback.call(m, actuals)
            };
        }
        let fallback = |m: &mut M| self.fallback.call(m, actuals);
        match self.action {
            Action::New { ref classes, initializes } => {
                let hit = |m: &mut M, instance: &'static Option<(u64, usize, Dispatch)>| {
                    let Some((header, capacity, initialize)) = instance else { return fallback(m) };
                    let object = m.new_object(*header, *capacity);
                    if !initializes {
                        return m.give(object);
                    }
                    let request = Request::function(sym!("initialize"));
                    m.after(After::Replace(object), |m| {
                        initialize.call(m, request, Actuals { receiver: object, ..actuals })
                    })
                };
                m.select(classes, FEW, Probe::Identity(receiver), plain_instance, hit, fallback)
            }
            Action::Send { ref names, is_public, class } => {
                let hit = |m: &mut M, send: &'static Option<(Request, Dispatch)>| match send {
                    Some((request, dispatch)) => {
                        dispatch.call(m, *request, Actuals { values: &values[1..], ..actuals })
                    }
                    None => fallback(m),
                };
                m.select(names, MANY, Probe::Identity(values[0]), |key| sendable(key, is_public, class), hit, fallback)
            }
            Action::CallProc(ref blocks) => blocks.call(m, None, actuals),
            Action::Lambda { ref blocks, ref no_block } => {
                let hit = |m: &mut M, code: &Option<&'static Code>| {
                    let Some(code) = code else { return fallback(m) };
                    let env = m.read(actuals.block, Region::Fixed, PROC_ENV);
                    let lambda = m.new_proc(code, true, env);
                    m.give(lambda)
                };
                let nil = m.nil();
                let is_absent = m.identical(actuals.block, nil);
                m.fork(no_block, is_absent, |m, is_absent| match is_absent {
                    true => fallback(m),
                    false => m.select(blocks, FEW, Probe::Proc(actuals.block), written_for_lambda, hit, fallback),
                })
            }
            Action::IsLambda(ref blocks) => {
                let make = |key| block::entry(key, |_, is_lambda| is_lambda);
                m.select(blocks, FEW, Probe::Proc(receiver), make, |m, &answer| m.give_constant(answer), fallback)
            }
            Action::CallMethod(ref methods) => {
                let (method, receiver) =
                    (m.read(receiver, Region::Fixed, BOUND_ENTRY), m.read(receiver, Region::Fixed, BOUND_RECEIVER));
                methods.call(m, Relation::Same, method, Actuals { receiver, ..actuals })
            }
            Action::InstanceExec { ref blocks, ref no_block, passes_self } => {
                let nil = m.nil();
                let is_absent = m.identical(actuals.block, nil);
                let values = if passes_self { std::slice::from_ref(&actuals.receiver) } else { values };
                let call = Actuals { receiver: actuals.block, values, block: nil, ..actuals };
                m.fork(
                    no_block,
                    is_absent,
                    |m, is_absent| if is_absent { fallback(m) } else { blocks.call(m, Some(receiver), call) },
                )
            }
            Action::NotEqual(ref equal) => {
                m.after(After::Negate, |m| equal.call(m, Request::function(sym!("==")), actuals))
            }
            Action::IsA { ref modules, module_is_receiver } => {
                let (module, object) = if module_is_receiver { (receiver, values[0]) } else { (values[0], receiver) };
                let make = |key| match probed(key).cast::<Class>() {
                    Some(module) => Entry::new(key, module.ancestry.get(), Some((module, Cache::default()))),
                    None => Entry::unwanted(key),
                };
                let hit = |m: &mut M, known: &'static Option<(Class, Cache<bool>)>| {
                    let Some((class, answers)) = known else { return fallback(m) };
                    let ask = |m: &mut M| {
                        let answer =
                            m.leaf(Leaf { function: is_a, changes: Changes::Nothing }, [object, module, module]);
                        m.give(answer)
                    };
                    m.select(
                        answers,
                        FEW * 2,
                        Probe::Class(object),
                        |key| inherits(key, *class),
                        |m, &answer| m.give_constant(answer),
                        ask,
                    )
                };
                m.select(modules, FEW, Probe::Identity(module), make, hit, fallback)
            }
            Action::NewHash => {
                let hash = m.new_hash(actuals.keywords, values);
                m.give(hash)
            }
            Action::Variable { ref names, of_class } => names.call(m, of_class, actuals, fallback),
            Action::Constant(value) => m.give_constant(value),
            Action::Forward(name, ref dispatch) => dispatch.call(m, Request::function(name), actuals),
            Action::RespondTo { ref names, class, answer } => {
                let hit = |m: &mut M, answer: &Option<bool>| match *answer {
                    Some(answer) => m.give_constant(answer),
                    None => fallback(m),
                };
                m.select(names, FEW, Probe::Identity(values[0]), |key| answer(key, class), hit, fallback)
            }
            Action::Frozenness { ref shapes, freezes } => {
                let hit = |m: &mut M, &shape_key: &u32| match (freezes, shape_key & FROZEN != 0) {
                    (false, is_frozen) => m.give_constant(is_frozen),
                    (true, true) => m.give(receiver),
                    (true, false) if Shape::of_key(shape_key).is_none() => fallback(m),
                    (true, false) => {
                        m.set_shape(receiver, shape_key | FROZEN);
                        m.give(receiver)
                    }
                };
                m.select(shapes, FEW, Probe::Shape(receiver), |key| Entry::lasting(key, key as u32), hit, fallback)
            }
            Action::Missing { name, reason, cell, ref handlers } => {
                let [name, cell, reason] = [name.into(), cell, reason.to_value()].map(|value| m.constant(value));
                m.write(cell, Region::Object, 1, reason);
                let values: Values<M> = [name].iter().chain(values).copied().collect();
                handlers.call(m, Request::function(sym!("method_missing")), Actuals { values: &values, ..actuals })
            }
            Action::Protected { owner, ref callers, ref target } => {
                let caller = m.receiver();
                let hit = |m: &mut M, &allowed: &bool| if allowed { target.call(m, actuals) } else { fallback(m) };
                m.select(callers, FEW, Probe::Class(caller), |key| inherits(key, owner), hit, fallback)
            }
        }
    }
}

fn plain_instance(key: u64) -> Entry<Option<(u64, usize, Dispatch)>> {
    let Some(class) =
        probed(key).cast::<Class>().filter(|class| class.role == Role::Class && class.superclass().is_some())
    else {
        return Entry::unwanted(key);
    };
    let allocator = class.metaclass().lookup(sym!("%allocate"));
    let instance = allocator.method.is_none().then(|| {
        let capacity = class.field_capacity();
        (object_header(class.id, Shape::empty(capacity)), capacity, Dispatch::default())
    });
    Entry::new(key, class.layout.get(), instance).also_assuming(allocator.assumption)
}

fn written_for_lambda(key: u64) -> Entry<Option<&'static Code>> {
    block::entry(key, |code, is_lambda| (code.follows_lambda && !is_lambda).then_some(code))
}

fn sendable(key: u64, is_public: bool, class: ClassId) -> Entry<Option<(Request, Dispatch)>> {
    let Some(name) = probed(key).cast::<Symbol>() else { return Entry::unwanted(key) };
    if !is_public {
        return Entry::lasting(key, Some((Request::function(name), Dispatch::default())));
    }
    let lookup = class.get().lookup(name);
    let is_protected = lookup.method.is_some_and(|method| method.visibility == Visibility::Protected);
    let request = Request { callee: Callee::Method(name), pristine: false };
    Entry::new(key, lookup.assumption, (!is_protected).then(|| (request, Dispatch::default())))
}

fn inherits(class_key: u64, module: Class) -> Entry<bool> {
    let class = ClassId::of_key(class_key as u32).get();
    Entry::new(class_key, class.ancestry.get(), class.inherits(module))
}

fn responds(key: u64, class: ClassId) -> Entry<Option<bool>> {
    let Some(name) = probed(key).cast::<Symbol>() else { return Entry::unwanted(key) };
    let (lookup, hook) = (class.get().lookup(name), class.get().lookup(sym!("respond_to_missing?")));
    let is_public = lookup.method.is_some_and(|method| method.visibility == Visibility::Public);
    let answer = (is_public || hook.method.is_none_or(Method::is_core)).then_some(is_public);
    Entry::new(key, lookup.assumption, answer).also_assuming(hook.assumption)
}

fn has_core(key: u64, class: ClassId) -> Entry<Option<bool>> {
    let Some(name) = probed(key).cast::<Symbol>() else { return Entry::unwanted(key) };
    let lookup = class.get().lookup(name);
    Entry::new(key, lookup.assumption, Some(lookup.method.is_some_and(Method::is_core)))
}

extern "C" fn is_a(object: Value, module: Value, _: Value) -> Value {
    module.cast::<Class>().is_some_and(|module| object.is_a(module)).into()
}
