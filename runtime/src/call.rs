//! Calling Ruby from Rust. Trees call through their own caches, and come here when those do not apply.

use crate::error::{self, describe_receiver};
use crate::{Array, Body, Code, Hash, Method, Proc, Result, Symbol, Value, Visibility, builtin, sym, vm};
use smallvec::SmallVec;

/// The right to run Ruby code. While that runs, anything may change and the collector may run.
#[derive(Clone, Copy)]
pub struct Cx(());

#[derive(Clone, Copy, Default)]
pub struct Args<'a> {
    pub values: &'a [Value],
    /// The last value is a Hash of keywords: not empty, and the callee's to keep.
    pub keywords: bool,
    pub block: Option<Proc>,
}

impl<'a> Args<'a> {
    #[inline(always)]
    pub fn new(values: &'a [Value]) -> Args<'a> {
        Args { values, keywords: false, block: None }
    }

    #[inline(always)]
    pub fn with_block(self, block: Option<Proc>) -> Args<'a> {
        Args { block, ..self }
    }

    /// Without the first `count` values.
    #[inline(always)]
    pub fn skip(self, count: usize) -> Args<'a> {
        let values = self.values.get(count..).unwrap_or_default();
        Args { values, keywords: self.keywords && !values.is_empty(), ..self }
    }

    /// The positional arguments, and the keywords.
    #[inline(always)]
    pub fn split_keywords(self) -> (&'a [Value], Option<Hash>) {
        match self.values.split_last() {
            Some((last, positional)) if self.keywords => (positional, last.cast()),
            _ => (self.values, None),
        }
    }
}

/// All that a run of some code starts from, besides its arguments. The fields are the fixed slots of its environment.
#[derive(Clone, Copy)]
pub struct Activation {
    pub code: &'static Code,
    pub receiver: Value,
    pub parent: Value,
    pub context: Value,
    /// For a block: whether it runs as a lambda.
    pub is_lambda: bool,
}

impl Activation {
    #[inline]
    pub fn of_block(block: Proc) -> Activation {
        let env = block.env();
        let (code, is_lambda) = (block.code(), block.is_lambda());
        Activation { code, receiver: env.receiver(), parent: env.into(), context: Value::NIL, is_lambda }
    }
}

/// Why a call goes to `method_missing`.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Missing {
    #[default]
    Method,
    /// The name could also have been a local variable.
    Variable,
    Private,
    Protected,
    Super,
}

struct LastMissing(Value);

impl Default for LastMissing {
    fn default() -> LastMissing {
        let cell = crate::gc::keep(builtin::INTERNAL.get().allocate_object());
        cell.init_field(sym!("%value"), Missing::Method.to_value());
        LastMissing(cell)
    }
}

impl Missing {
    /// A plain object whose one field says why the latest call of `method_missing` was made.
    pub fn cell() -> Value {
        vm().state::<LastMissing>().0
    }

    pub fn to_value(self) -> Value {
        Value::fixnum(self as i64)
    }

    /// Why the latest call of `method_missing` was made.
    pub fn latest() -> Missing {
        let code = Missing::cell().field(sym!("%value"));
        Missing::Method.record();
        let reasons = [Missing::Variable, Missing::Private, Missing::Protected, Missing::Super];
        reasons.into_iter().find(|reason| code == Some(reason.to_value())).unwrap_or_default()
    }

    pub fn record(self) {
        Missing::cell().init_field(sym!("%value"), self.to_value());
    }

    /// Raises what `BasicObject#method_missing` does.
    pub fn raise(self, receiver: Value, name: Symbol, arguments: &[Value]) -> crate::Unwind {
        let target = describe_receiver(receiver);
        let message = match self {
            Missing::Variable => {
                return error::name_error(
                    format!("undefined local variable or method '{name}' for {target}"),
                    name,
                    receiver,
                );
            }
            Missing::Method => format!("undefined method '{name}' for {target}"),
            Missing::Private => format!("private method '{name}' called for {target}"),
            Missing::Protected => format!("protected method '{name}' called for {target}"),
            Missing::Super => format!("super: no superclass method '{name}' for {target}"),
        };
        let arguments = Array::from_slice(arguments).into();
        let fields = [(sym!("%name"), name.into()), (sym!("%receiver"), receiver), (sym!("%args"), arguments)];
        error::raise_with(builtin::NO_METHOD_ERROR, message, &fields)
    }
}

impl Cx {
    /// For the tiers and the command line, which are where running Ruby code starts.
    #[inline(always)]
    pub fn assume() -> Cx {
        Cx(())
    }

    /// Calls a method of any visibility.
    #[inline]
    pub fn call(self, receiver: impl Into<Value>, name: Symbol, values: &[Value]) -> Result {
        self.send(receiver.into(), name, Args::new(values))
    }

    /// Calls a function of the `Primitive` module.
    pub fn call_helper(self, name: Symbol, values: &[Value]) -> Result {
        self.call(builtin::PRIMITIVE.get(), name, values)
    }

    /// Calls a method of any visibility.
    pub fn send(self, receiver: Value, name: Symbol, args: Args) -> Result {
        match receiver.class_id().find_method(name) {
            Some(method) => self.call_method(method, receiver, args),
            None => self.method_missing(receiver, name, args, Missing::Method),
        }
    }

    /// Calls a method as `receiver.name` would from code whose `self` is `caller`, or from nowhere.
    pub fn send_from(self, caller: Option<Value>, receiver: Value, name: Symbol, args: Args) -> Result {
        let reason = match receiver.class_id().find_method(name) {
            None => Missing::Method,
            Some(method) => match method.visibility {
                Visibility::Private => Missing::Private,
                Visibility::Protected if !caller.is_some_and(|caller| caller.is_a(method.owner.real())) => {
                    Missing::Protected
                }
                _ => return self.call_method(method, receiver, args),
            },
        };
        self.method_missing(receiver, name, args, reason)
    }

    pub fn method_missing(self, receiver: Value, name: Symbol, args: Args, reason: Missing) -> Result {
        if name.is_internal() {
            return self.call_stray_helper(receiver, name, args);
        }
        let Some(handler) = receiver.class_id().find_method(sym!("method_missing")) else {
            return Err(reason.raise(receiver, name, args.values));
        };
        // The arguments stay alive where they are.
        let values: SmallVec<[Value; 8]> = [name.value()].iter().chain(args.values).copied().collect();
        reason.record();
        let result = self.call_method(handler, receiver, Args { values: &values, ..args });
        std::hint::black_box(args.values);
        result
    }

    /// Calls an internal method that the receiver lacks, whose name no program may learn. Either a method of a core
    /// module was bound to an object without that module, or the core has taken a foreign object for one of its own.
    #[cold]
    fn call_stray_helper(self, receiver: Value, name: Symbol, args: Args) -> Result {
        let modules = [builtin::ENUMERABLE, builtin::COMPARABLE, builtin::KERNEL];
        match modules.into_iter().find_map(|module| module.get().own_method(name)) {
            Some(helper) => self.call_method(helper, receiver, args),
            None => Err(error::type_error(format!("wrong argument type {}", error::type_name(receiver)))),
        }
    }

    pub fn call_method(self, method: Method, receiver: Value, args: Args) -> Result {
        let arity = |count| match args.values.len() {
            given if given == count => Ok(()),
            given => Err(error::argument_error(error::arity_message(given, count, count))),
        };
        let context = method.into();
        let activation = match method.body {
            Body::Primitive(primitive) => return self.poll().and_then(|()| primitive.call(self, receiver, args)),
            Body::Reader(name) => return arity(0).map(|()| receiver.field(name).into()),
            Body::Writer(name) => {
                return arity(1).and_then(|()| receiver.set_field(name, args.values[0])).map(|()| args.values[0]);
            }
            Body::Undefined | Body::Inherited => {
                return self.method_missing(receiver, method.name, args, Missing::Method);
            }
            Body::Block(block) => Activation { receiver, context, is_lambda: true, ..Activation::of_block(block) },
            Body::Ruby(code) => Activation { code, receiver, parent: Value::NIL, context, is_lambda: false },
            Body::Draft(draft) => {
                Activation { code: draft.code(), receiver, parent: Value::NIL, context, is_lambda: false }
            }
            Body::Lazy(code) => Activation { code, receiver, parent: Value::NIL, context, is_lambda: false },
        };
        self.run(&activation, args)
    }

    #[inline]
    pub fn run(self, activation: &Activation, args: Args) -> Result {
        (vm().hooks.invoke)(self, activation, args)
    }

    /// Calls a block as `yield` does.
    #[inline]
    pub fn yield_to(self, block: Proc, values: &[Value]) -> Result {
        self.call_block(block, Args::new(values))
    }

    #[inline]
    pub fn call_block(self, block: Proc, args: Args) -> Result {
        self.run(&Activation::of_block(block), args)
    }

    /// What `respond_to?` answers, or would if the receiver had that method.
    pub fn responds_to(self, receiver: Value, name: Symbol, include_private: bool) -> Result<bool> {
        match receiver.class_id().find_method(sym!("respond_to?")).filter(|method| !method.is_core()) {
            Some(custom) => self.ask(custom, receiver, name, include_private),
            None => self.responds_by_default(receiver, name, include_private),
        }
    }

    /// What `Kernel#respond_to?` answers.
    pub fn responds_by_default(self, receiver: Value, name: Symbol, include_private: bool) -> Result<bool> {
        let class = receiver.class_id();
        if class.find_method(name).is_some_and(|method| include_private || method.visibility == Visibility::Public) {
            return Ok(true);
        }
        let Some(custom) = class.find_method(sym!("respond_to_missing?")) else { return Ok(false) };
        Ok(self.call_method(custom, receiver, Args::new(&[name.into(), include_private.into()]))?.is_truthy())
    }

    fn ask(self, respond_to: Method, receiver: Value, name: Symbol, include_private: bool) -> Result<bool> {
        let takes_one =
            respond_to.code().is_some_and(|code| code.parameters.required == 1 && code.parameter_slots == 1);
        let values = [name.into(), include_private.into()];
        let count = if takes_one || !include_private { 1 } else { 2 };
        Ok(self.call_method(respond_to, receiver, Args::new(&values[..count]))?.is_truthy())
    }

    /// Calls a method that the receiver may not have, as implicit conversions do.
    pub fn call_if_responds(self, receiver: Value, name: Symbol, values: &[Value]) -> Result<Option<Value>> {
        let class = receiver.class_id();
        let custom = |name| class.find_method(name).filter(|method| !method.is_core());
        if let Some(respond_to) = custom(sym!("respond_to?"))
            && !self.ask(respond_to, receiver, name, true)?
        {
            return Ok(None);
        }
        if let Some(method) = class.find_method(name) {
            return self.call_method(method, receiver, Args::new(values)).map(Some);
        }
        let promised = custom(sym!("respond_to_missing?")).is_some();
        if promised && !self.responds_by_default(receiver, name, true)? || custom(sym!("method_missing")).is_none() {
            return Ok(None);
        }
        self.method_missing(receiver, name, Args::new(values), Missing::Method).map(Some).or_else(|unwind| {
            let error = unwind.rescue(builtin::NO_METHOD_ERROR)?;
            if promised || error.field(sym!("%name")) != Some(name.into()) {
                return Err(crate::unwind::Pending::Raise(error).start());
            }
            Ok(None)
        })
    }
}
