//! Method entries, and a class's table of them. An entry never changes: it is replaced.

use super::draft::Draft;
use super::lookup;
use crate::assumption::Renewable;
use crate::code::LazyCode;
use crate::gc::Tracer;
use crate::primitive::Primitive;
use crate::{Class, Code, Field, Foreign, Gc, Proc, Symbol, builtin};
use std::cell::Cell;

pub type Method = Gc<MethodData>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Copy)]
pub enum Body {
    Ruby(&'static Code),
    /// The same, but perhaps not translated yet.
    Draft(Gc<Draft>),
    /// A method of the core library that has perhaps not been translated yet. Its code is never collected.
    Lazy(&'static LazyCode),
    Primitive(&'static Primitive),
    /// Reads the field of this name.
    Reader(Symbol),
    Writer(Symbol),
    /// From `define_method`.
    Block(Proc),
    /// From `undef`: lookup stops here and finds nothing.
    Undefined,
    /// Only changes the visibility of what lookup finds further on.
    Inherited,
}

impl Body {
    /// The code of a method that a program wrote with `def`.
    #[inline(always)]
    pub fn written_code(self) -> Option<&'static Code> {
        match self {
            Body::Ruby(code) => Some(code),
            Body::Draft(draft) => Some(draft.code()),
            _ => None,
        }
    }

    /// The same, unless it has never been needed.
    fn known_code(self) -> Option<&'static Code> {
        if let Body::Draft(draft) = self { draft.known_code() } else { self.written_code() }
    }
}

pub struct MethodData {
    pub name: Symbol,
    /// The name that it was defined with, which `super` looks for.
    pub original_name: Symbol,
    /// Whose table it is in.
    pub owner: Class,
    /// Where it was defined, which `super` looks past, and how often that comes earlier among the receiver's ancestors.
    pub origin: Class,
    pub occurrence: usize,
    pub visibility: Visibility,
    pub body: Body,
    /// Whether `alias` made it, which is also how a program says that it means to replace a method.
    pub is_alias: bool,
    /// The index of the intrinsic that stands in for the body where it can.
    pub intrinsic: Cell<Option<u16>>,
    /// For an attribute: the code and line that defined it.
    pub location: Field<Option<(&'static Code, i32)>>,
    /// Holds while this entry lives.
    pub alive: Renewable,
}

impl Foreign for MethodData {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.owner);
        tracer.mark(self.origin);
        tracer.mark(self.location.get().map(|(code, _)| code));
        match self.body {
            Body::Ruby(code) => tracer.mark(code),
            Body::Draft(draft) => tracer.mark(draft),
            Body::Block(block) => tracer.mark(block),
            _ => {}
        }
    }
}

impl Drop for MethodData {
    fn drop(&mut self) {
        self.alive.invalidate(|| "a method was collected".into());
    }
}

/// The words of a `Method` object that hold its receiver and its entry: the internal fields `receiver` and `entry`.
pub const BOUND_RECEIVER: usize = 1;
pub const BOUND_ENTRY: usize = 2;

impl Method {
    /// A `Method` object. There must be no other way to make one, besides copying its fields in order.
    pub fn bind(self, receiver: crate::Value) -> crate::Value {
        let class = builtin::METHOD.get();
        class.expect_fields(4);
        let object = class.allocate_object();
        object.init_field(crate::sym!("%receiver"), receiver);
        object.init_field(crate::sym!("%entry"), self);
        object
    }

    pub fn define(owner: Class, name: Symbol, visibility: Visibility, body: Body) -> Method {
        if let Body::Ruby(code) = body
            && code.owner().is_none()
        {
            code.set_owner(Some(owner));
        }
        let (intrinsic, location, alive) = Default::default();
        let data = MethodData {
            name,
            original_name: name,
            owner,
            origin: owner,
            occurrence: 0,
            visibility,
            body,
            is_alias: false,
            intrinsic,
            location,
            alive,
        };
        Gc::new(builtin::INTERNAL, data)
    }

    /// A new entry like this one, after `change`.
    pub fn changed(self, change: impl FnOnce(&mut MethodData)) -> Method {
        let (intrinsic, location) = (self.intrinsic.clone(), Field::new(self.location.get()));
        let mut data = MethodData { intrinsic, location, alive: Renewable::default(), ..*self };
        change(&mut data);
        Gc::new(builtin::INTERNAL, data)
    }

    /// The Ruby code that a call runs.
    pub fn code(self) -> Option<&'static Code> {
        match self.body {
            Body::Lazy(code) => Some(code),
            Body::Block(block) => Some(block.code()),
            body => body.written_code(),
        }
    }

    fn has_body_of(self, other: Method) -> bool {
        self.body.known_code().zip(other.body.known_code()).is_some_and(|(a, b)| std::ptr::eq(a, b))
    }

    /// Frees the machine code of a body that calls by name no longer reach.
    fn retire(self) {
        if let Some(code) = self.body.known_code() {
            code.use_as_method.invalidate(|| format!("{}#{} was replaced or removed", self.owner, self.name));
        }
    }

    /// Whether the core library defined it.
    pub fn is_core(self) -> bool {
        match self.body {
            Body::Primitive(_) | Body::Lazy(_) => true,
            Body::Draft(_) => false,
            _ => self.code().is_some_and(|code| code.source.is_core),
        }
    }

    pub(super) fn assigned_fields(self) -> Vec<Symbol> {
        match self.body {
            Body::Writer(name) => vec![name],
            Body::Draft(draft) => draft.assigned_fields(),
            Body::Lazy(_) if self.name != crate::sym!("initialize") => Vec::new(),
            _ => self.code().map(|code| code.assigned_fields.clone()).unwrap_or_default(),
        }
    }
}

impl Class {
    /// The entry in this class's own table, which may be `Undefined` or `Inherited`.
    pub fn own_method(self, name: Symbol) -> Option<Method> {
        self.methods.read().get(&name).copied()
    }

    pub fn own_methods(self) -> Vec<Method> {
        self.methods.read().values().copied().collect()
    }

    pub fn add_method(self, method: Method) {
        let replaced = self.methods.write(self).insert(method.name, method);
        replaced.filter(|old| !old.has_body_of(method)).into_iter().for_each(Method::retire);
        lookup::method_changed(self, method.name, if replaced.is_some() { "redefined" } else { "defined" });
    }

    pub fn remove_method(self, name: Symbol) -> Option<Method> {
        let removed = self.methods.write(self).shift_remove(&name)?;
        removed.retire();
        lookup::method_changed(self, name, "removed");
        Some(removed)
    }
}
