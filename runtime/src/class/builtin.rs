//! The classes that exist before any Ruby code runs. Their ids are constants.

use super::{Class, ClassId, Role};
use crate::{Symbol, Value, gc, primitive, vm};

enum Parent {
    Root,
    Module,
    Superclass(ClassId),
}
use Parent::{Module, Root, Superclass};

macro_rules! builtin_classes {
    ($($id:ident $name:literal $parent:expr,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($id,)* }
        $(pub const $id: ClassId = ClassId(Position::$id as u32);)*
        const ALL: &[(&str, Parent)] = &[$(($name, $parent),)*];
    };
}

builtin_classes! {
    BASIC_OBJECT "BasicObject" Root,
    OBJECT "Object" Superclass(BASIC_OBJECT),
    MODULE "Module" Superclass(OBJECT),
    CLASS "Class" Superclass(MODULE),
    INTERNAL "Internal" Superclass(OBJECT),
    PRIMITIVE "Primitive" Module,
    KERNEL "Kernel" Module,
    COMPARABLE "Comparable" Module,
    ENUMERABLE "Enumerable" Module,
    NIL "NilClass" Superclass(OBJECT),
    TRUE "TrueClass" Superclass(OBJECT),
    FALSE "FalseClass" Superclass(OBJECT),
    NUMERIC "Numeric" Superclass(OBJECT),
    INTEGER "Integer" Superclass(NUMERIC),
    FLOAT "Float" Superclass(NUMERIC),
    SYMBOL "Symbol" Superclass(OBJECT),
    STRING "String" Superclass(OBJECT),
    ARRAY "Array" Superclass(OBJECT),
    HASH "Hash" Superclass(OBJECT),
    PROC "Proc" Superclass(OBJECT),
    RANGE "Range" Superclass(OBJECT),
    REGEXP "Regexp" Superclass(OBJECT),
    METHOD "Method" Superclass(OBJECT),
    BINDING "Binding" Superclass(OBJECT),
    EXCEPTION "Exception" Superclass(OBJECT),
    NO_MEMORY_ERROR "NoMemoryError" Superclass(EXCEPTION),
    SCRIPT_ERROR "ScriptError" Superclass(EXCEPTION),
    LOAD_ERROR "LoadError" Superclass(SCRIPT_ERROR),
    NOT_IMPLEMENTED_ERROR "NotImplementedError" Superclass(SCRIPT_ERROR),
    SYNTAX_ERROR "SyntaxError" Superclass(SCRIPT_ERROR),
    SYSTEM_EXIT "SystemExit" Superclass(EXCEPTION),
    SYSTEM_STACK_ERROR "SystemStackError" Superclass(EXCEPTION),
    STANDARD_ERROR "StandardError" Superclass(EXCEPTION),
    ARGUMENT_ERROR "ArgumentError" Superclass(STANDARD_ERROR),
    ENCODING_ERROR "EncodingError" Superclass(STANDARD_ERROR),
    FIBER_ERROR "FiberError" Superclass(STANDARD_ERROR),
    IO_ERROR "IOError" Superclass(STANDARD_ERROR),
    INDEX_ERROR "IndexError" Superclass(STANDARD_ERROR),
    KEY_ERROR "KeyError" Superclass(INDEX_ERROR),
    STOP_ITERATION "StopIteration" Superclass(INDEX_ERROR),
    LOCAL_JUMP_ERROR "LocalJumpError" Superclass(STANDARD_ERROR),
    NAME_ERROR "NameError" Superclass(STANDARD_ERROR),
    NO_METHOD_ERROR "NoMethodError" Superclass(NAME_ERROR),
    RANGE_ERROR "RangeError" Superclass(STANDARD_ERROR),
    FLOAT_DOMAIN_ERROR "FloatDomainError" Superclass(RANGE_ERROR),
    REGEXP_ERROR "RegexpError" Superclass(STANDARD_ERROR),
    RUNTIME_ERROR "RuntimeError" Superclass(STANDARD_ERROR),
    FROZEN_ERROR "FrozenError" Superclass(RUNTIME_ERROR),
    THREAD_ERROR "ThreadError" Superclass(STANDARD_ERROR),
    TYPE_ERROR "TypeError" Superclass(STANDARD_ERROR),
    ZERO_DIVISION_ERROR "ZeroDivisionError" Superclass(STANDARD_ERROR),
}

pub(crate) fn define_all() {
    let classes: Vec<Class> = ALL
        .iter()
        .map(|(_, parent)| match parent {
            Root => Class::make(CLASS, Role::Class, None),
            Module => Class::new_module(MODULE),
            Superclass(superclass) => Class::make(CLASS, Role::Class, Some(superclass.get())),
        })
        .collect();
    for (&class, (name, _)) in classes.iter().zip(ALL) {
        gc::keep(class).set_name(Some(Symbol::new(name)), true);
        class.metaclass();
        if ![INTERNAL, PRIMITIVE].contains(&class.id) {
            OBJECT.get().store_constant(Symbol::new(name), class.into());
        }
        primitive::attach(class);
    }
    BASIC_OBJECT.get().store_constant(Symbol::new("BasicObject"), BASIC_OBJECT.get().into());
    for (class, module) in [
        (OBJECT, KERNEL),
        (NUMERIC, COMPARABLE),
        (STRING, COMPARABLE),
        (SYMBOL, COMPARABLE),
        (ARRAY, ENUMERABLE),
        (HASH, ENUMERABLE),
        (RANGE, ENUMERABLE),
    ] {
        class.get().include(module.get()).expect("the built-in modules form no cycle");
    }
}

/// The `self` of the top level.
pub fn main_object() -> Value {
    *vm().classes.main.get_or_init(|| gc::keep(OBJECT.get().allocate_object()))
}
