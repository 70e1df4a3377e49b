//! The table behind WeakMap and WeakKeyMap. Its keys are compared by identity and do not keep their objects alive.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::{OnceCell, RefCell};
use truby_runtime::gc::{self, Roots, Tracer};
use truby_runtime::value::key;
use truby_runtime::{Array, Cx, Foreign, Gc, Result, Table, Value, builtin, primitive, vm};

struct WeakTable {
    entries: Table<IndexMap<Value, Value, FxBuildHasher>>,
    /// Whether it is a WeakKeyMap's, which keeps its values alive and finds its keys by `hash`.
    holds_values: bool,
    by_code: RefCell<FxHashMap<u64, Vec<Value>>>,
}

impl Foreign for WeakTable {
    fn trace(&self, tracer: &mut Tracer) {
        self.entries.read().values().filter(|_| self.holds_values).for_each(|&value| tracer.mark(value));
    }
}

#[derive(Default)]
struct Tables {
    /// Weak.
    all: RefCell<Vec<Gc<WeakTable>>>,
    registration: OnceCell<()>,
}

impl Roots for Tables {
    fn sweep(&self, tracer: &Tracer) {
        self.all.borrow_mut().retain(|table| tracer.is_alive(table.value()));
        for table in self.all.borrow().iter() {
            table.entries.write(()).retain(|&key, &mut value| tracer.is_alive(key) && tracer.is_alive(value));
            table.by_code.borrow_mut().retain(|_, keys| {
                keys.retain(|key| table.entries.read().contains_key(key));
                !keys.is_empty()
            });
        }
    }
}

#[primitive("Primitive.weak_table")]
fn create(holds_values: bool) -> Gc<WeakTable> {
    let tables = vm().state::<Tables>();
    tables.registration.get_or_init(|| gc::add_roots(tables));
    let table =
        Gc::new(builtin::INTERNAL, WeakTable { entries: Table::default(), holds_values, by_code: RefCell::default() });
    tables.all.borrow_mut().push(table);
    table
}

#[primitive("Primitive.weak_get")]
fn get(table: Gc<WeakTable>, key: Value, absent: Value) -> Value {
    table.entries.read().get(&key).copied().unwrap_or(absent)
}

#[primitive("Primitive.weak_set")]
fn set(table: Gc<WeakTable>, key: Value, value: Value) {
    table.entries.write(table).insert(key, value);
}

#[primitive("Primitive.weak_delete")]
fn delete(table: Gc<WeakTable>, key: Value, absent: Value) -> Value {
    table.entries.write(table).swap_remove(&key).unwrap_or(absent)
}

#[primitive("Primitive.weak_size")]
fn size(table: Gc<WeakTable>) -> usize {
    table.entries.read().len()
}

#[primitive("Primitive.weak_pairs")]
fn pairs(table: Gc<WeakTable>) -> Array {
    table.entries.read().iter().map(|(&key, &value)| Array::from_slice(&[key, value])).collect()
}

/// The key in the table that is `eql?` to `key`. Failing that, `key` itself, which `will_add` says is about to be one.
#[primitive("Primitive.weak_equal_key")]
fn equal_key(cx: Cx, table: Gc<WeakTable>, key: Value, will_add: bool) -> Result {
    let code = key::code(cx, key)?;
    let candidates: Array = table.by_code.borrow().get(&code).into_iter().flatten().copied().collect();
    for known in candidates.iter() {
        if table.entries.read().contains_key(&known) && key::eql(cx, key, known)? {
            return Ok(known);
        }
    }
    if will_add {
        table.entries.write(table).insert(key, Value::NIL);
        table.by_code.borrow_mut().entry(code).or_default().push(key);
    }
    Ok(key)
}
