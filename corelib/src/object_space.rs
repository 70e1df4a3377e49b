//! What programs can ask of the collector: collecting, counting and listing objects.

pub mod finalizer;
mod weak;

use crate::class::is_hidden;
use truby_runtime::{Array, Class, Cx, Kind, Result, Value, gc, primitive, vm};

#[primitive("Primitive.collect_garbage")]
fn collect_garbage(cx: Cx, full: bool) -> Result<()> {
    cx.collect_garbage(full);
    finalizer::run_due(cx)
}

/// Says whether the collector was disabled.
#[primitive("Primitive.disable_collector")]
fn disable_collector(disabled: bool) -> bool {
    vm().collector.disabled.replace(disabled)
}

#[primitive("Primitive.stress_collector")]
fn stress_collector(on: bool) {
    gc::collect_often(on);
}

/// The number of collections, of full ones, their nanoseconds, and the bytes that survived.
#[primitive("Primitive.collector_totals")]
fn collector_totals() -> Array {
    let collector = &vm().collector;
    let nanoseconds = collector.time.get().as_nanos() as usize;
    [collector.count.get(), collector.full_count.get(), nanoseconds, gc::old_bytes()].into_iter().collect()
}

/// Every live instance of `module` that a program may see.
#[primitive("Primitive.live_instances")]
fn live_instances(cx: Cx, module: Class) -> Array {
    // Objects that compiled code has done without must exist before they can be listed.
    if vm().enter_compiled.get().is_some() {
        (vm().hooks.reify_all)();
    }
    let is_visible = |object: &Value| {
        !matches!(object.kind(), Kind::Env | Kind::Bytes | Kind::Values)
            && !is_hidden(object.class())
            && !object.cast().is_some_and(|class| is_hidden(class) || is_unasked_metaclass(class))
    };
    cx.live_objects().iter().filter(|object| object.is_a(module)).filter(is_visible).collect()
}

/// Whether `class` is the singleton class that every class has, and no program has asked for it.
fn is_unasked_metaclass(class: Class) -> bool {
    class.attached().and_then(Value::cast::<Class>).is_some_and(|attached| !attached.is_module())
        && class.value().existing_singleton_class().is_none()
}
