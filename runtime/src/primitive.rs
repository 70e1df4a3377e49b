//! Methods written in Rust. Registration, the arity check and conversions all come from one declaration:
//!
//! ```ignore
//! #[primitive("String#center")]
//! fn center(this: Str, width: i64, padding: Option<Str>) -> Result<Str> { ... }
//! ```
//!
//! The attribute lists one or more names, `Class#method` or `Class.method`, and perhaps `private` or
//! `module_function`. A name such as `String#__index` is internal, as in the core's Ruby, and `Primitive.name` is a
//! function for the core's Ruby and for the parser. A class that is not [built in](crate::builtin) gets its
//! primitives when the core's Ruby first opens it. `Class.__allocate` makes the instances of a class that are not
//! plain objects; it must not take a `Cx`.
//!
//! | Parameter | Is |
//! |---|---|
//! | `cx: Cx` | the right to run Ruby code and to look at the caller's variables |
//! | `this: T` | the receiver, checked to be a `T` |
//! | `name: T` | a required argument, converted implicitly: see [`FromArgument`] |
//! | `name: Option<T>` | an optional argument; `None` only when it was not passed |
//! | `name: &[Value]` | the remaining arguments |
//! | `name: Args` | the same with the block and the keyword flag, for passing on |
//! | `name: Keywords` | the keywords, which otherwise arrive as a last Hash |
//! | `name: Block` | the block |
//!
//! The result is anything that converts into a [`Value`], or a [`Result`] of that. A primitive with no `Cx` and no
//! converting argument is a leaf: compiled code keeps values in registers across it.

use crate::class::method::{Body, Method, Visibility};
pub use crate::convert::{FromArgument, FromReceiver};
use crate::frame::Frame;
pub use crate::value::Value;
use crate::{Args, Class, Cx, Hash, Proc, Result, Symbol, Unwind, builtin, error, raise, vm};
pub use linkme;
use rustc_hash::FxHashMap;

#[linkme::distributed_slice]
pub static PRIMITIVES: [Primitive];

/// The address of a primitive's arguments. Only a real call can make one.
#[repr(transparent)]
pub struct Values(*const Value);

/// Takes the receiver, the block or `nil`, the [`shape`] of the arguments and their address. `None` is unwinding.
pub type Entry = extern "C" fn(Value, Value, usize, Values) -> Option<Value>;

/// How many arguments there are, and whether the last is the keywords.
#[inline(always)]
pub fn shape(count: usize, keywords: bool) -> usize {
    count << 1 | usize::from(keywords)
}

pub enum Exposure {
    Public,
    Private,
    ModuleFunction,
}

#[derive(Clone, Copy)]
pub struct Arity {
    pub least: usize,
    pub most: usize,
    pub keywords: bool,
}

pub struct Primitive {
    pub names: &'static [&'static str],
    pub exposure: Exposure,
    pub arity: Arity,
    /// Whether Ruby code or the collector may run during a call.
    pub reenters: bool,
    pub entry: Entry,
}

impl Primitive {
    #[inline(always)]
    pub fn call(&'static self, _: Cx, receiver: Value, args: Args) -> Result {
        let (shape, values) = (shape(args.values.len(), args.keywords), Values(args.values.as_ptr()));
        Frame::enter_primitive(self, || (self.entry)(receiver, args.block.into(), shape, values)).ok_or(Unwind)
    }

    /// Whether backtraces have a line for it. CRuby has none for the methods that its interpreter handles itself.
    pub fn is_shown(&self) -> bool {
        const UNSEEN: [&str; 7] = [
            "Kernel#raise",
            "Kernel#send",
            "BasicObject#__send__",
            "Proc#call",
            "Class#new",
            "BasicObject#method_missing",
            "Module#const_missing",
        ];
        let name = self.names[0];
        let is_internal = || name.as_bytes().windows(2).any(|pair| pair == b"__") && !name.ends_with("__");
        !(name.starts_with("Primitive.") || is_internal() || UNSEEN.contains(&name))
    }
}

/// The block that a primitive was given.
#[derive(Clone, Copy)]
pub struct Block(pub Option<Proc>);

impl Block {
    pub fn required(self) -> Result<Proc> {
        self.0.ok_or_else(|| raise(builtin::LOCAL_JUMP_ERROR, "no block given (yield)"))
    }
}

/// The keywords that a primitive was given.
#[derive(Clone, Copy)]
pub struct Keywords(pub Option<Hash>);

impl Keywords {
    pub fn get(self, name: Symbol) -> Option<Value> {
        self.0?.get_simple(name)
    }

    /// The values for `names`. Any other keyword raises.
    pub fn only<const N: usize>(self, names: [Symbol; N]) -> Result<[Option<Value>; N]> {
        let keys = self.0.into_iter().flat_map(Hash::iter).map(|(key, _)| key);
        let unknown: Vec<Value> = keys.filter(|key| !key.cast().is_some_and(|name| names.contains(&name))).collect();
        if unknown.is_empty() {
            Ok(names.map(|name| self.get(name)))
        } else {
            Err(error::argument_error(keyword_message("unknown", &unknown)))
        }
    }
}

/// Such as `missing keywords: :a, :b`.
pub fn keyword_message(problem: &str, keys: &[Value]) -> String {
    let list: Vec<String> = keys.iter().map(|key| format!("{key:?}")).collect();
    format!("{problem} keyword{}: {}", if keys.len() == 1 { "" } else { "s" }, list.join(", "))
}

/// A call as the code that `#[primitive]` writes sees it.
#[derive(Clone, Copy)]
pub struct Call<'a>(Args<'a>);

impl<'a> Call<'a> {
    #[inline(always)]
    pub fn new(block: Value, shape: usize, values: &'a Values) -> Call<'a> {
        // SAFETY: a `Values` comes from `Primitive::call` or from compiled code, with the shape that fits it.
        let values = unsafe { std::slice::from_raw_parts(values.0, shape >> 1) };
        Call(Args { values, keywords: shape & 1 == 1, block: block.cast() })
    }

    #[inline(always)]
    pub fn cx(self) -> Cx {
        Cx::assume()
    }

    #[inline(always)]
    pub fn block(self) -> Block {
        Block(self.0.block)
    }

    #[inline(always)]
    pub fn without_keywords(self) -> (Call<'a>, Keywords) {
        let (values, keywords) = self.0.split_keywords();
        (Call(Args { values, keywords: false, ..self.0 }), Keywords(keywords))
    }

    #[inline(always)]
    pub fn check(self, arity: Arity) -> Option<()> {
        #[cold]
        fn fail(given: usize, arity: Arity) {
            error::argument_error(error::arity_message(given, arity.least, arity.most));
        }
        let given = self.0.values.len();
        if given < arity.least || given > arity.most {
            fail(given, arity);
            return None;
        }
        Some(())
    }

    #[inline(always)]
    pub fn required<T: FromArgument>(self, index: usize) -> Option<T> {
        T::from_argument(self.cx(), self.0.values[index]).ok()
    }

    #[inline(always)]
    pub fn optional<T: FromArgument>(self, index: usize) -> Option<Option<T>> {
        self.0.values.get(index).map(|&value| T::from_argument(self.cx(), value)).transpose().ok()
    }

    #[inline(always)]
    pub fn arguments_from(self, index: usize) -> Args<'a> {
        self.0.skip(index)
    }
}

pub trait IntoResult {
    fn into_result(self) -> Result;
}

impl<T: Into<Value>> IntoResult for T {
    #[inline(always)]
    fn into_result(self) -> Result {
        Ok(self.into())
    }
}

impl<T: Into<Value>> IntoResult for Result<T> {
    #[inline(always)]
    fn into_result(self) -> Result {
        self.map(Into::into)
    }
}

/// By the name of their class, the primitives that it has not been given yet, each with the rest of its name.
struct Unattached(std::cell::RefCell<FxHashMap<&'static str, Vec<(&'static str, &'static Primitive)>>>);

impl Default for Unattached {
    fn default() -> Unattached {
        let mut by_class = FxHashMap::<_, Vec<_>>::default();
        for primitive in PRIMITIVES {
            for name in primitive.names {
                let (class, method) = name.split_at(name.find(['#', '.']).unwrap_or_default());
                by_class.entry(class).or_default().push((method, primitive));
            }
        }
        Unattached(by_class.into())
    }
}

/// Gives `class`, which the core library has just made and named, the primitives declared for it.
pub fn attach(class: Class) {
    let declared = vm().state::<Unattached>().0.borrow_mut().remove(class.to_string().as_str());
    for (method, primitive) in declared.unwrap_or_default() {
        let name = Symbol::in_core(&method[1..]);
        let define = |owner: Class, visibility| {
            owner.add_method(Method::define(owner, name, visibility, Body::Primitive(primitive)))
        };
        let owner = if method.starts_with('.') { class.metaclass() } else { class };
        match primitive.exposure {
            Exposure::Public => define(owner, Visibility::Public),
            Exposure::Private => define(owner, Visibility::Private),
            Exposure::ModuleFunction => {
                define(class, Visibility::Private);
                define(class.metaclass(), Visibility::Public);
            }
        }
    }
}
