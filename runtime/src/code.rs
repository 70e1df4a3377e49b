//! What the runtime knows of a method body, a block or a script: all but its tree.
//!
//! Code lives on the heap and is collected. A `&'static Code` points into its cell, so one on a stack keeps it alive
//! as a [`Value`] would; anything else that holds one must mark it, or rely on [`Code::alive`].

use crate::assumption::Renewable;
use crate::gc::Tracer;
use crate::{Class, Foreign, Gc, Scope, Symbol, Value, builtin, vm};
use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

#[derive(PartialEq, Eq, Hash)]
pub struct Source {
    /// As the program sees it in `__FILE__`.
    pub path: String,
    pub absolute_path: Option<String>,
    /// Part of the core library, which behaves like CRuby's C: it is absent from backtraces and traces.
    pub is_core: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum CodeKind {
    /// A file or the main script.
    Script,
    /// The body of a class, a module or a singleton class.
    Module,
    Method,
    Block,
    /// Like a block of the binding's environment, which shows as the same frame in a backtrace.
    Eval,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum KeywordRest {
    #[default]
    Absent,
    /// `**rest`, which has a slot.
    Collects,
    /// `**nil`.
    Forbidden,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyword {
    pub name: Symbol,
    pub required: bool,
}

/// Parameters take the first locals, in the order of these fields. An optional one that was not passed starts as
/// [`Value::MISSING`], and the body's first steps replace that.
#[derive(Clone, Default, Debug, PartialEq)]
pub struct Parameters {
    pub required: usize,
    pub optional: usize,
    pub rest: bool,
    pub post: usize,
    pub keywords: Vec<Keyword>,
    pub keyword_rest: KeywordRest,
    pub block: bool,
    /// `|a, |`: takes an array apart although it has one parameter.
    pub trailing_comma: bool,
    /// For a block of the core with one parameter: several arguments become one Array, as Enumerable has it.
    pub gathers: bool,
    /// Keywords that end up in `rest` pass as keywords again when it is splatted.
    pub ruby2_keywords: Cell<bool>,
}

impl Parameters {
    /// How many locals they take.
    #[inline]
    pub fn slots(&self) -> usize {
        let singles = [self.rest, self.keyword_rest == KeywordRest::Collects, self.block];
        self.required
            + self.optional
            + self.post
            + self.keywords.len()
            + singles.into_iter().map(usize::from).sum::<usize>()
    }

    pub fn takes_keywords(&self) -> bool {
        !self.keywords.is_empty() || self.keyword_rest == KeywordRest::Collects
    }
}

/// What the parser knows of a piece of code. Copies of the code share it.
pub struct Outline {
    pub kind: CodeKind,
    /// The method's name, or a label such as `<main>` or `<class:Foo>`. A block has that of the code around it.
    pub name: Symbol,
    pub source: &'static Source,
    pub line: i32,
    pub end_line: i32,
    pub parameters: Parameters,
    /// The names of the locals. Those that the parser made up are internal.
    pub locals: Vec<Symbol>,
    /// Whether the environment starts on the heap, as it must if the tree makes a block or takes it as a value.
    pub captured: bool,
    /// The slot that holds the frame's `$~` and `$_`, if the code or one of its blocks can read them.
    pub special_variables: Option<usize>,
    /// The instance variables that the code and its blocks assign, for sizing objects.
    pub assigned_fields: Vec<Symbol>,
    /// For the block that stands for `&:name`.
    pub symbol: Option<Symbol>,
    /// Whether it is the block written after a call that may be of `lambda`.
    pub follows_lambda: bool,
    /// Whether it is a method that has no use for a block, and has not been warned about for that.
    pub ignores_block: Cell<bool>,
}

/// The counters that decide when to compile a piece of code or a loop.
#[repr(C)]
#[derive(Default)]
pub struct Tier {
    /// What compiled callers call: machine code, or a stub that interprets. Zero until one of them needs it.
    pub entry: Cell<usize>,
    /// The same machine code for the interpreter to call, or zero.
    pub compiled: Cell<usize>,
    /// Calls and iterations in the interpreter, and how many there must be before anyone looks again.
    pub heat: Cell<u32>,
    pub due: Cell<u32>,
    pub compilations: Cell<u32>,
}

/// A place for a reference to any type. Reading it takes one comparison, where `dyn Any` takes a call.
pub struct AnyRef(Cell<(TypeId, *const ())>);

impl Default for AnyRef {
    fn default() -> AnyRef {
        AnyRef(Cell::new((TypeId::of::<()>(), &())))
    }
}

impl AnyRef {
    pub fn set<T>(&self, target: &'static T) {
        self.0.set((TypeId::of::<T>(), std::ptr::from_ref(target).cast()));
    }

    #[inline(always)]
    pub fn get<T>(&self) -> Option<&'static T> {
        let (type_id, target) = self.0.get();
        // SAFETY: the pointer was a `&'static` of the type that is kept with it.
        (type_id == TypeId::of::<T>()).then(|| unsafe { &*target.cast() })
    }
}

#[repr(C)]
pub struct Code {
    /// First, so that the address of the entry is that of the code.
    pub tier: Tier,
    /// The root node, whose type only `truby-ast-nodes` knows.
    pub tree: AnyRef,
    /// Copied from the outline, for the speed of calls.
    pub parameter_slots: u32,
    pub local_count: u32,
    pub captured: bool,
    /// How many times over this is a copy made for one call site.
    pub split_depth: u8,
    /// The code that has that call site, and its line.
    pub host: Option<&'static Code>,
    pub host_line: Cell<i32>,
    pub(crate) use_as_method: Renewable,
    /// Holds until the code is collected.
    pub alive: Renewable,
    pub node_count: Cell<u32>,
    pub nodes_with_blocks: Cell<u32>,
    /// A run has needed special variables that the code has no local for, so compiled code makes them on entry.
    pub sets_special_variables: Cell<bool>,
    /// A callee has asked for the environment of a compiled run, so compiled code allocates it.
    pub is_reflected_on: Cell<bool>,
    /// The method is an iterator that has met more blocks than its caches or its machine code allow for.
    pub has_too_many_blocks: Cell<bool>,
    pub outline: &'static Outline,
    /// The code that a block or an `eval` is inside.
    pub parent: Cell<Option<&'static Code>>,
    scope: Cell<Option<Scope>>,
    /// Where a method was first defined, for backtraces.
    owner: Cell<Option<Class>>,
    /// What owns the tree and the outline.
    unit: Value,
    held: RefCell<Vec<Weak<[Value]>>>,
}

impl Foreign for Code {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.unit);
        tracer.mark(self.parent.get());
        tracer.mark(self.host);
        tracer.mark(self.scope.get());
        tracer.mark(self.owner.get());
        self.held.borrow_mut().retain(|held| held.upgrade().inspect(|values| tracer.mark_all(values)).is_some());
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        self.alive.invalidate(|| "a block was collected".into());
    }
}

impl From<&Code> for Value {
    #[inline(always)]
    fn from(code: &Code) -> Value {
        // SAFETY: `Code::new` is the only way to make one.
        unsafe { Gc::around(code) }.value()
    }
}

impl std::ops::Deref for Code {
    type Target = Outline;
    #[inline(always)]
    fn deref(&self) -> &Outline {
        self.outline
    }
}

impl Code {
    /// Code with no tree and no scope yet. `unit` keeps the outline alive, and will own the tree.
    pub fn new(unit: Value, outline: &'static Outline, split_depth: u8, host: Option<&'static Code>) -> &'static Code {
        let code = Code {
            tier: Tier::default(),
            tree: AnyRef::default(),
            parameter_slots: outline.parameters.slots() as u32,
            local_count: outline.locals.len() as u32,
            captured: outline.captured,
            split_depth,
            host,
            host_line: Cell::new(0),
            use_as_method: Renewable::default(),
            alive: Renewable::default(),
            node_count: Cell::new(0),
            nodes_with_blocks: Cell::new(0),
            sets_special_variables: Cell::new(false),
            is_reflected_on: Cell::new(false),
            has_too_many_blocks: Cell::new(false),
            outline,
            parent: Cell::new(None),
            scope: Cell::new(None),
            owner: Cell::new(None),
            unit,
            held: RefCell::default(),
        };
        Gc::new(builtin::INTERNAL, code).payload()
    }

    /// Keeps `values` alive for as long as both this code and the result are.
    pub fn hold(&self, values: impl IntoIterator<Item = Value>) -> Rc<[Value]> {
        let values = values.into_iter().collect();
        self.held.borrow_mut().push(Rc::downgrade(&values));
        Value::from(self).touch();
        values
    }

    pub fn owner(&self) -> Option<Class> {
        self.owner.get()
    }

    pub fn set_owner(&self, owner: Option<Class>) {
        self.owner.set(owner);
        Value::from(self).touch();
    }

    /// Readies the code for calls from compiled code, and gives the address that they call through.
    #[inline]
    pub fn entry_cell(&self) -> usize {
        if self.tier.entry.get() == 0 {
            self.tier.entry.set(vm().interpret_stub.get());
        }
        self.tier.entry.as_ptr() as usize
    }

    /// Whether `count` positional arguments are the parameters as they are.
    #[inline]
    pub fn takes_plainly(&self, count: usize) -> bool {
        self.parameter_slots as usize == count && self.parameters.required == count && !self.parameters.trailing_comma
    }

    /// This code and, from the inside out, the code that it is part of or was copied for.
    pub fn hosts(&self) -> impl Iterator<Item = &Code> {
        std::iter::successors(Some(self), |code| code.parent.get().or(code.host))
    }

    pub fn outermost(&self) -> &Code {
        self.hosts().last().unwrap_or(self)
    }

    /// Makes new callers of the [outermost](Code::outermost) method get copies of it.
    pub fn note_too_many_blocks(&self) {
        self.outermost().has_too_many_blocks.set(true);
    }

    /// Holds until the [outermost](Code::outermost) method is replaced.
    pub fn in_use(&self) -> crate::Assumption {
        self.outermost().use_as_method.get()
    }

    /// This code and the code around it, from the inside out.
    pub fn nesting(&self) -> impl Iterator<Item = &Code> {
        std::iter::successors(Some(self), |code| code.parent.get())
    }

    /// The lexical scope, which is a constant of the tree.
    pub fn scope(&self) -> Scope {
        self.nesting().find_map(|code| code.scope.get()).unwrap_or_else(Scope::top)
    }

    /// This code if it has no scope of its own yet or has `scope`, and otherwise a copy that has.
    pub fn in_scope(&'static self, scope: Scope) -> &'static Code {
        match self.scope.get() {
            None => {
                self.replace_scope(scope);
                self
            }
            Some(own) if own == scope => self,
            Some(_) => (vm().hooks.copy_code)(self, scope),
        }
    }

    /// Gives this code another scope while it runs, as `using` does.
    pub fn replace_scope(&self, scope: Scope) {
        self.scope.set(Some(scope));
        Value::from(self).touch();
    }
}

/// The code of a method that is translated when it is first needed.
pub type LazyCode = once_cell::unsync::Lazy<&'static Code, Box<dyn FnOnce() -> &'static Code>>;
