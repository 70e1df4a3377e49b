//! What Struct, Data and Range need from Rust: accessors, shared methods, hashing. See `ruby/members.rb`.

use crate::recursion::recursive;
use std::cell::Cell;
use truby_runtime::convert::Exact;
use truby_runtime::value::key;
use truby_runtime::{Array, Body, Class, Cx, Method, Result, Symbol, Value, Visibility, primitive, sym, vm};

/// A subclass whose `inherited` hook has not run.
#[primitive("Primitive.bare_subclass")]
fn bare_subclass(superclass: Exact<Class>) -> Class {
    let class = Class::new_class(Some(superclass.0));
    class.metaclass();
    class
}

#[primitive("Primitive.expect_fields")]
fn expect_fields(class: Exact<Class>, count: i64) {
    class.0.expect_fields(count as usize);
}

#[primitive("Primitive.define_members")]
fn define_members(class: Exact<Class>, names: Exact<Array>, writable: bool) {
    let (class, names) = (class.0, names.0);
    let define = |name, body| class.add_method(Method::define(class, name, Visibility::Public, body));
    for (index, name) in names.iter().filter_map(Value::cast::<Symbol>).enumerate() {
        let field = Symbol::internal(&format!("m{index}"));
        define(name, Body::Reader(field));
        if writable {
            define(Symbol::from_bytes(&[name.bytes(), b"="].concat(), name.encoding()), Body::Writer(field));
        }
    }
    class.expect_fields(names.len().max(1));
}

fn adopt(class: Class, name: Symbol, method: Method) {
    class.add_method(method.changed(|data| {
        (data.name, data.original_name, data.owner, data.origin) = (name, name, class, class);
        data.visibility = Visibility::Public;
    }));
}

/// Gives `class` every method of `source`, with no hook and even if it is frozen.
#[primitive("Primitive.adopt_methods")]
fn adopt_methods(class: Exact<Class>, source: Exact<Class>) {
    source.0.own_methods().into_iter().for_each(|method| adopt(class.0, method.name, method));
}

/// The same for one method, under another name.
#[primitive("Primitive.adopt_method")]
fn adopt_method(class: Exact<Class>, name: Exact<Symbol>, source: Exact<Class>, original: Exact<Symbol>) {
    source.0.own_method(original.0).into_iter().for_each(|method| adopt(class.0, name.0, method));
}

/// Whether `name` can stand in the core's source as a local variable, and means nothing else there.
#[primitive("Primitive.plain_local_name?")]
fn is_plain_local_name(name: Exact<Symbol>) -> bool {
    const RESERVED: &str = "alias and begin break case class def do else elsif end ensure false for if in module next \
        nil not or redo rescue retry return self super then true undef unless until when while yield";
    let bytes = name.0.bytes();
    bytes.first().is_some_and(u8::is_ascii_lowercase)
        && bytes.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !RESERVED.split(' ').any(|word| word.as_bytes() == bytes)
}

#[primitive("Primitive.identifier?")]
fn is_plain_name(name: Exact<Symbol>) -> bool {
    name.0.is_identifier()
}

#[primitive("Primitive.permanent_name")]
fn permanent_name(class: Exact<Class>) -> Option<String> {
    class.0.has_permanent_name().then(|| class_path(class))
}

#[primitive("Primitive.class_path")]
fn class_path(class: Exact<Class>) -> String {
    class.0.to_string()
}

#[derive(Default)]
struct CyclesMet(Cell<u64>);

/// The `hash` of `owner`, from `kind` and from members that may contain `owner`.
#[primitive("Primitive.hash_members")]
fn hash_members(cx: Cx, owner: Value, kind: Value, members: &[Value]) -> Result {
    let seed = key::identity_code(kind);
    let known = members.iter().try_fold(seed, |code, &member| Some(key::combine(code, key::known_code(member)?)));
    // Equal values can enter a cycle at different depths, so one that reaches a cycle is hashed by its kind alone.
    let ask = |is_recursive: bool| {
        let cycles = &vm().state::<CyclesMet>().0;
        let before = cycles.get();
        cycles.set(before + u64::from(is_recursive));
        let mut members = members.iter().take_while(|_| !is_recursive);
        let code = members.try_fold(seed, |code, &member| Ok(key::combine(code, key::code(cx, member)?)))?;
        Ok(if cycles.get() == before { code } else { seed })
    };
    known.map_or_else(|| recursive(sym!("hash"), owner, Value::NIL, ask), Ok).map(key::hash_of_code)
}

/// Whether the receiver's method `name` is the core's, so that a shortcut for it is safe. Compiled code folds this.
#[primitive("Kernel#__has_core?")]
fn has_core(this: Value, name: Exact<Symbol>) -> bool {
    this.class_id().find_method(name.0).is_some_and(Method::is_core)
}

/// Has the core's calls of `name` on instances of `class` always reach the method that they would now.
#[primitive("Primitive.keep_pristine")]
fn keep_pristine(class: Exact<Class>, name: Exact<Symbol>) {
    class.0.pristine.write(class.0).extend(class.0.find_method(name.0).map(|method| (name.0, method)));
}
