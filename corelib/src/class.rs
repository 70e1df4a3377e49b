//! Class: making classes, and making their instances.

use crate::module::{call_hook, eval};
use truby_runtime::error::type_error;
use truby_runtime::{Args, Array, Block, Class, Cx, Result, Value, builtin, primitive, sym};

/// Whether `class` is ready for use. `Class.allocate` gives one that is not.
fn is_initialized(class: Class) -> bool {
    class.superclass().is_some() || class.id == builtin::BASIC_OBJECT
}

/// The singleton class of `object`, as a program may see it: one whose own class methods are inherited too.
pub fn singleton_class(object: Value) -> Result<Class> {
    object.singleton_class().inspect(|singleton| match singleton.superclass() {
        _ if singleton.value().existing_singleton_class().is_some() => {}
        // Until it has class methods of its own, it shares the singleton class that has those of the object's class.
        Some(class) if object.cast::<Class>().is_none() => singleton.value().change_class(class.metaclass()),
        _ => _ = singleton.metaclass(),
    })
}

#[primitive("Class#allocate", "Class#__new_instance", "Class.allocate")]
pub fn allocate(cx: Cx, this: Class) -> Result {
    if this.attached().is_some() {
        return Err(type_error("can't create instance of singleton class"));
    }
    if !is_initialized(this) {
        return Err(type_error("can't instantiate uninitialized class"));
    }
    match this.value().class_id().find_method(sym!("%allocate")) {
        Some(allocator) => cx.call_method(allocator, this.into(), Args::default()),
        None => Ok(this.allocate_object()),
    }
}

#[primitive("Class#new")]
fn new(cx: Cx, this: Class, args: Args) -> Result {
    let object = allocate(cx, this)?;
    cx.send(object, sym!("initialize"), args).map(|_| object)
}

#[primitive("Class.__allocate")]
fn allocate_class() -> Class {
    Class::new_class(None)
}

/// The allocator of the classes whose instances only the runtime makes.
#[primitive("Symbol.__allocate", "Integer.__allocate", "Float.__allocate")]
#[primitive("Proc.__allocate", "Binding.__allocate", "Method.__allocate")]
#[primitive("NilClass.__allocate", "TrueClass.__allocate", "FalseClass.__allocate", "UnboundMethod.__allocate")]
fn no_allocator(this: Class) -> Result {
    Err(type_error(format!("allocator undefined for {this}")))
}

/// `value`, if a class may inherit from it.
pub fn inheritable(value: Value) -> Result<Class> {
    match value.cast::<Class>().filter(|class| !class.is_module()) {
        None => {
            let given = match value {
                Value::NIL | Value::TRUE | Value::FALSE => format!("{value:?}"),
                _ => format!("an instance of {}", value.class()),
            };
            Err(type_error(format!("superclass must be an instance of Class (given {given})")))
        }
        Some(class) if class.attached().is_some() => Err(type_error("can't make subclass of singleton class")),
        Some(class) if class.id == builtin::CLASS => Err(type_error("can't make subclass of Class")),
        Some(class) if !is_initialized(class) => Err(type_error("can't inherit uninitialized class")),
        Some(class) => Ok(class),
    }
}

#[primitive("Class#initialize", private)]
fn initialize(cx: Cx, this: Class, superclass: Option<Value>, block: Block) -> Result<Class> {
    if is_initialized(this) {
        return Err(type_error("already initialized class"));
    }
    let superclass = superclass.map_or(Ok(builtin::OBJECT.get()), inheritable)?;
    this.set_superclass(superclass);
    call_hook(cx, superclass, sym!("inherited"), this)?;
    if let Some(block) = block.0 {
        eval::run_in_module(cx, this, block, Args::new(&[this.into()]))?;
    }
    Ok(this)
}

#[primitive("Class#superclass")]
fn superclass(this: Class) -> Result<Option<Class>> {
    if is_initialized(this) { Ok(this.superclass()) } else { Err(type_error("uninitialized class")) }
}

#[primitive("Class#subclasses")]
fn subclasses(this: Class) -> Array {
    let is_visible = |class: &Class| class.attached().is_none() && !is_hidden(*class);
    this.subclasses().into_iter().rev().filter(is_visible).collect()
}

/// Whether only the core library knows of `class`.
pub fn is_hidden(class: Class) -> bool {
    let is_helper = |name: &[u8]| name.starts_with(b"Primitive::") && class.has_permanent_name();
    [builtin::INTERNAL, builtin::PRIMITIVE].contains(&class.id)
        || class.name().is_some_and(|name| is_helper(name.bytes()))
        || class.attached().and_then(Value::cast).is_some_and(is_hidden)
}

#[primitive("Class#attached_object")]
fn attached_object(this: Class) -> Result {
    this.attached().ok_or_else(|| type_error(format!("'{this}' is not a singleton class")))
}
