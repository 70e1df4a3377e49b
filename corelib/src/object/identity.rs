//! Object ids, which are handed out on demand and never used again, and the hash codes of identities.

use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use truby_runtime::gc::{self, Roots, Tracer};
use truby_runtime::value::key;
use truby_runtime::{Kind, Value, primitive, vm};

#[derive(Default)]
struct Ids {
    /// Weak.
    assigned: RefCell<FxHashMap<Value, i64>>,
    count: Cell<i64>,
}

impl Roots for Ids {
    fn sweep(&self, tracer: &Tracer) {
        self.assigned.borrow_mut().retain(|&object, _| tracer.is_alive(object));
    }
}

/// The id of an immediate is made of its bits. Those of other objects are the multiples of 8.
fn immediate_id(value: Value) -> Option<i64> {
    match value {
        Value::FALSE => Some(0),
        _ => (!value.is_pointer()).then_some(value.bits() as i64),
    }
}

#[primitive("BasicObject#__id__", "Kernel#object_id")]
pub fn object_id(this: Value) -> i64 {
    immediate_id(this).unwrap_or_else(|| {
        let ids = vm().state::<Ids>();
        *ids.assigned.borrow_mut().entry(this).or_insert_with(|| {
            if ids.count.replace(ids.count.get() + 1) == 0 {
                gc::add_roots(ids);
            }
            (ids.count.get() + 1) * 8
        })
    })
}

/// The live object on the heap that has this id, or `nil`.
#[primitive("Primitive.object_with_id")]
fn object_with_id(id: i64) -> Option<Value> {
    vm().state::<Ids>().assigned.borrow().iter().find(|entry| *entry.1 == id).map(|entry| *entry.0)
}

#[primitive("Kernel#hash")]
fn hash(this: Value) -> Value {
    let by_value = key::simple_code(this).filter(|_| !this.has_kind(Kind::String));
    key::hash_of_code(by_value.unwrap_or_else(|| key::identity_code(this)))
}
