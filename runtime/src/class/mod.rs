//! Classes and modules: their ids, names, hierarchy and singleton classes.
//!
//! The functions here change tables and break assumptions. They call no hooks such as `inherited`: the core does.

pub mod builtin;
pub mod constant;
pub mod draft;
pub mod lookup;
pub mod method;
pub mod mixin;
pub mod refinement;
pub mod scope;
pub mod variable;

use crate::assumption::Renewable;
use crate::gc::Tracer;
use crate::shape::LARGEST_CAPACITY;
use crate::value::object;
use crate::{Assumption, Field, Foreign, Gc, Kind, Method, Result, Scope, Symbol, Table, Value, error, vm};
use constant::Constant;
use indexmap::IndexMap;
use lookup::Lookups;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::{Cell, OnceCell, RefCell};

pub type Class = Gc<ClassData>;
/// The shape key of a class or module that is not frozen, and the word of it that is its `companion`.
pub const CLASS_SHAPE_KEY: u32 = 1 << 9 | Kind::Foreign as u32;
pub const COMPANION_WORD: usize = crate::value::foreign::PAYLOAD + std::mem::offset_of!(ClassData, companion) / 8;

/// Roughly what the tables of a small class take from Rust's allocator.
const TABLE_BYTES: usize = 1024;

pub type NameMap<T> = IndexMap<Symbol, T, FxBuildHasher>;

/// What headers name a class by. The id of a dead class is used again.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ClassId(pub(crate) u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Class,
    Module,
    /// The singleton class of this object.
    Singleton(Value),
}

pub struct ClassData {
    pub id: ClassId,
    pub role: Role,
    superclass: Field<Option<Class>>,
    name: Cell<Option<Symbol>>,
    name_is_permanent: Cell<bool>,
    /// The part of the ancestors that the superclass does not give: prepended modules, this, included modules.
    pub(crate) chain: Table<Vec<Class>>,
    pub(crate) methods: Table<NameMap<Method>>,
    /// The core's own methods that its Ruby code calls even when a program has replaced them.
    pub pristine: Table<NameMap<Method>>,
    pub(crate) constants: Table<NameMap<Constant>>,
    /// The plain object that holds the instance variables and the class variables.
    pub companion: Value,
    pub(crate) lookups: Lookups,
    /// Weak: the direct subclasses, or whatever has this module in its chain.
    pub(crate) dependents: RefCell<Vec<Class>>,
    /// How many fields new instances have room for, or zero before the first.
    field_capacity: Cell<u8>,
    /// Holds while the class lives and `field_capacity` stays.
    pub layout: Renewable,
    /// Holds while the class lives and its ancestors stay.
    pub ancestry: Renewable,
    /// Holds until an instance next moves to a singleton class, and how often that has cost compiled code.
    instances_stay: Renewable,
    costly_moves: Cell<u8>,
}

impl Foreign for ClassData {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.superclass.get());
        tracer.mark(self.attached());
        tracer.mark(self.companion);
        self.chain.read().iter().for_each(|&module| tracer.mark(module));
        self.methods.read().values().chain(self.pristine.read().values()).for_each(|&method| tracer.mark(method));
        self.constants.read().values().for_each(|constant| tracer.mark_all(&[constant.value, constant.autoload]));
        self.lookups.trace(tracer);
        tracer.weigh(TABLE_BYTES);
    }
}

#[derive(Default)]
pub(crate) struct Classes {
    /// Weak.
    by_id: RefCell<Vec<Option<Class>>>,
    free_ids: RefCell<Vec<ClassId>>,
    /// Made since the last collection. Only a full one looks at headers, so only a full one may free a class.
    young: RefCell<Vec<Class>>,
    pub methods: lookup::Index,
    pub constants: RefCell<FxHashMap<Symbol, Assumption>>,
    refinements: Renewable,
    has_refinements: Cell<bool>,
    refined_names: RefCell<FxHashSet<Symbol>>,
    pub top_scope: OnceCell<Scope>,
    pub main: OnceCell<Value>,
}

impl Classes {
    pub fn trace(&self, tracer: &mut Tracer) {
        let young = self.young.take();
        if !tracer.is_full() {
            young.into_iter().for_each(|class| tracer.mark(class));
        }
    }
}

pub(crate) fn id_count() -> usize {
    vm().classes.by_id.borrow().len()
}

/// Forgets the classes that a full collection did not reach, so that no cache can take a later class for one.
pub(crate) fn sweep(tracer: &Tracer) {
    let classes = &vm().classes;
    let is_alive = |class: &Class| tracer.is_alive(class.value());
    let (alive, dead): (Vec<Class>, Vec<Class>) =
        classes.by_id.borrow().iter().flatten().partition(|class| is_alive(class));
    if dead.is_empty() {
        return;
    }
    alive.iter().for_each(|class| class.dependents.borrow_mut().retain(is_alive));
    classes.methods.sweep(is_alive);
    for class in dead {
        let cause = || "a class was collected".to_string();
        class.lookups.invalidate_all(class.id, cause);
        class.layout.invalidate(cause);
        class.ancestry.invalidate(cause);
        classes.by_id.borrow_mut()[class.id.0 as usize] = None;
        classes.free_ids.borrow_mut().push(class.id);
    }
}

impl ClassId {
    #[inline(always)]
    pub const fn of_key(class_key: u32) -> ClassId {
        ClassId(class_key & 0xff_ffff)
    }

    /// The class, which is alive.
    #[inline]
    pub fn get(self) -> Class {
        vm().classes.by_id.borrow()[self.0 as usize].expect("an id in use names a class")
    }
}

impl From<ClassId> for Class {
    #[inline]
    fn from(id: ClassId) -> Class {
        id.get()
    }
}

impl From<Class> for ClassId {
    #[inline]
    fn from(class: Class) -> ClassId {
        class.id
    }
}

impl ClassData {
    /// The object that this is the singleton class of.
    pub fn attached(&self) -> Option<Value> {
        if let Role::Singleton(object) = self.role { Some(object) } else { None }
    }

    /// That no instance moves to a singleton class from now on, unless instances have made a habit of it.
    pub fn instances_stay(&self) -> Option<Assumption> {
        (self.costly_moves.get() < 2).then(|| self.instances_stay.get())
    }

    pub fn is_module(&self) -> bool {
        self.role == Role::Module
    }

    /// `module` or `class`, for messages.
    pub fn keyword(&self) -> &'static str {
        if self.is_module() { "module" } else { "class" }
    }

    pub fn superclass(&self) -> Option<Class> {
        self.superclass.get()
    }

    pub fn name(&self) -> Option<Symbol> {
        self.name.get()
    }

    /// Whether the name leads here from Object.
    pub fn has_permanent_name(&self) -> bool {
        self.name_is_permanent.get()
    }

    pub fn set_name(&self, name: Option<Symbol>, permanent: bool) {
        self.name.set(name);
        self.name_is_permanent.set(permanent);
    }
}

impl Class {
    fn make(class: ClassId, role: Role, superclass: Option<Class>) -> Class {
        let classes = &vm().classes;
        let id = classes.free_ids.borrow_mut().pop().unwrap_or_else(|| {
            classes.by_id.borrow_mut().push(None);
            ClassId(id_count() as u32 - 1)
        });
        if id != ClassId::of_key(id.0) {
            crate::gc::out_of_memory();
        }
        let data = ClassData {
            id,
            role,
            superclass: Field::default(),
            name: Cell::new(None),
            name_is_permanent: Cell::new(false),
            chain: Table::default(),
            methods: Table::default(),
            pristine: Table::default(),
            constants: Table::default(),
            companion: object::new_companion(),
            lookups: Lookups::default(),
            dependents: RefCell::default(),
            field_capacity: Cell::new(0),
            layout: Renewable::default(),
            ancestry: Renewable::default(),
            instances_stay: Renewable::default(),
            costly_moves: Cell::new(0),
        };
        let class = Gc::new(class, data);
        class.value().set_shape_key(CLASS_SHAPE_KEY);
        class.chain.write(class).push(class);
        classes.by_id.borrow_mut()[id.0 as usize] = Some(class);
        classes.young.borrow_mut().push(class);
        if let Some(superclass) = superclass {
            class.link_superclass(superclass);
        }
        class
    }

    fn link_superclass(self, superclass: Class) {
        self.superclass.set(self, Some(superclass));
        superclass.dependents.borrow_mut().push(self);
    }

    /// A class with no name. Without a superclass it is not usable before [`Class::set_superclass`].
    pub fn new_class(superclass: Option<Class>) -> Class {
        let class = Class::make(builtin::CLASS, Role::Class, None);
        if let Some(superclass) = superclass {
            class.set_superclass(superclass);
        }
        class
    }

    /// For a class that has none yet.
    pub fn set_superclass(self, superclass: Class) {
        self.link_superclass(superclass);
        self.lookups.invalidate_all(self.id, || format!("{self} got a superclass"));
        // Class methods are inherited through singleton classes, so every class has one.
        self.new_singleton_class();
    }

    /// A module with no name that is an instance of `class`: Module or a subclass.
    pub fn new_module(class: impl Into<ClassId>) -> Class {
        Class::make(class.into(), Role::Module, None)
    }

    /// The singleton class of this class or module.
    pub fn metaclass(self) -> Class {
        self.value().existing_singleton_class().unwrap_or_else(|| self.new_singleton_class())
    }

    fn new_singleton_class(self) -> Class {
        match self.role {
            Role::Module => self.value().move_to_singleton_class(self.value().dispatch_class()),
            _ => self.value().move_to_singleton_class(self.superclass().map_or(builtin::CLASS.get(), Class::metaclass)),
        }
    }

    /// The first of this and its superclasses that is not a singleton class.
    pub fn real(self) -> Class {
        self.superclasses().find(|class| class.attached().is_none()).unwrap_or(self)
    }

    /// This and its superclasses.
    pub fn superclasses(self) -> impl Iterator<Item = Class> {
        std::iter::successors(Some(self), |class| class.superclass())
    }

    /// The classes and modules that lookup goes through, in order.
    pub fn ancestors(self) -> impl Iterator<Item = Class> {
        self.superclasses().flat_map(|class| (0..).map_while(move |index| class.chain.read().get(index).copied()))
    }

    /// The ancestors that the superclass does not give: prepended modules, this, included modules.
    pub fn own_ancestors(self) -> Vec<Class> {
        self.chain.read().clone()
    }

    pub fn inherits(self, other: Class) -> bool {
        if other.is_module() {
            self.superclasses().any(|class| class.chain.read().contains(&other))
        } else {
            self.superclasses().any(|class| class == other)
        }
    }

    /// The direct subclasses, singleton classes too, oldest first.
    pub fn subclasses(self) -> Vec<Class> {
        if self.is_module() { Vec::new() } else { self.dependents.borrow().clone() }
    }

    /// How many fields a new instance has room for: at first, as many as the class's methods assign.
    #[inline]
    pub fn field_capacity(self) -> usize {
        if self.field_capacity.get() == 0 {
            if !self.inherits(builtin::KERNEL.get()) {
                lookup::all_have_kernel().invalidate(|| format!("{self}, which lacks Kernel, got an instance"));
            }
            let adds_nothing = self.methods.read().is_empty() && self.chain.read().len() == 1;
            if let Some(superclass) = self.superclass().filter(|class| adds_nothing && class.id != builtin::OBJECT) {
                self.expect_fields(superclass.field_capacity());
                return self.field_capacity.get().into();
            }
            let own = self.ancestors().take_while(|class| class.id != builtin::OBJECT);
            let names: FxHashSet<Symbol> =
                own.flat_map(|class| class.own_methods()).flat_map(Method::assigned_fields).collect();
            self.expect_fields(names.len().max(1));
        }
        self.field_capacity.get().into()
    }

    /// Gives later instances room for `count` fields.
    pub fn expect_fields(self, count: usize) {
        let capacity = (truby_heap::cell_size(8 + 8 * count.min(LARGEST_CAPACITY)) / 8 - 1) as u8;
        if capacity > self.field_capacity.get() && (self.id != builtin::INTERNAL || self.field_capacity.get() == 0) {
            self.field_capacity.set(capacity);
            self.layout.invalidate(|| format!("instances of {self} grew"));
        }
    }
}

impl Value {
    pub fn existing_singleton_class(self) -> Option<Class> {
        Some(self.dispatch_class()).filter(|class| class.attached() == Some(self))
    }

    pub fn singleton_class(self) -> Result<Class> {
        match self {
            Value::NIL | Value::TRUE | Value::FALSE => Ok(self.class()),
            _ if !self.is_pointer() || self.kind() == Kind::Float || self.as_bignum().is_some() => {
                Err(error::type_error("can't define singleton"))
            }
            _ if let Some(class) = self.cast::<Class>() => Ok(class.metaclass()),
            _ => Ok(self
                .existing_singleton_class()
                .unwrap_or_else(|| self.move_to_singleton_class(self.dispatch_class()))),
        }
    }

    fn move_to_singleton_class(self, superclass: Class) -> Class {
        let singleton = Class::make(builtin::CLASS, Role::Singleton(self), Some(superclass));
        if self.is_frozen() {
            singleton.value().freeze();
        }
        self.change_class(singleton);
        singleton
    }

    /// Makes an object on the heap an instance of `class`, whose instances have the same layout.
    pub fn change_class(self, class: Class) {
        let former = self.dispatch_class();
        self.set_class_id(class.id);
        former.instances_stay.invalidate(|| {
            former.costly_moves.update(|count| count.saturating_add(1));
            format!("an instance of {former} got a singleton class")
        });
    }
}

/// As `Module#to_s`.
impl std::fmt::Display for Class {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.attached(), self.name()) {
            (Some(object), _) if let Some(class) = object.cast::<Class>() => write!(out, "#<Class:{class}>"),
            (Some(object), _) => write!(out, "#<Class:{}>", error::default_inspect(object)),
            (None, Some(name)) => write!(out, "{name}"),
            (None, None) => out.write_str(&error::default_inspect(self.value())),
        }
    }
}
