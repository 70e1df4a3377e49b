//! Methods of every object, and the conversions that syntax implies when they have nothing to do.

use super::case;
use truby_runtime::value::class_key;
use truby_runtime::{Kind, builtin};

case!(Not(m, this) {
    let truthy = m.truthy(this);
    let falsy = m.not(truthy);
    Some(m.boolean(falsy))
});

case!(IsNil(m, this) {
    let nil = m.nil();
    let same = m.identical(this, nil);
    Some(m.boolean(same))
});

case!(Identical(m, this, other) {
    let same = m.identical(this, other);
    Some(m.boolean(same))
});

case!(Nothing(m, _) { Some(m.nil()) });

case!(IsConstant(m, _, value) {
    let is_constant = !M::INTERPRETS && m.known_value(value).is_some();
    Some(m.constant(is_constant.into()))
});

/// The direct instances of one built-in class.
pub trait Instances {
    const KEY: u32;
    const NAME: &'static str;

    #[inline(always)]
    fn guard<M: crate::Machine>(m: &mut M, value: M::Val) -> Option<()> {
        let is_one = m.has_class(value, Self::KEY);
        m.guard(is_one, Self::NAME)
    }
}

macro_rules! instances {
    ($($set:ident $class:ident $kind:ident $name:literal;)*) => {$(
        pub struct $set;
        impl Instances for $set {
            const KEY: u32 = class_key(builtin::$class, Kind::$kind);
            const NAME: &'static str = $name;
        }
    )*};
}

instances! {
    Nil NIL Immediate "nil";
    Procs PROC Proc "Proc";
    Arrays ARRAY Array "Array";
    Hashes HASH Hash "Hash";
    Strings STRING String "String";
}

case!(Given<C: Instances>(m, _, value) { C::guard(m, value).map(|()| value) });
