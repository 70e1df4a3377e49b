//! Reading a [`Backtrace`]: as lines of text, or as instances of `Thread::Backtrace::Location`.

use truby_runtime::backtrace::{Backtrace, Entry, Subject};
use truby_runtime::{Array, Gc, Value, builtin, class, primitive, vm};

/// At most `limit` entries of the running stack, from the program's innermost frame or the core method that it calls.
#[primitive("Primitive.capture_backtrace")]
fn capture(limit: Value) -> Gc<Backtrace> {
    let limit = limit.as_fixnum().map_or(usize::MAX, |limit| limit as usize);
    Gc::new(builtin::INTERNAL, Backtrace::of_stack(vm().top.get(), limit))
}

/// The same, always from the program's innermost frame.
#[primitive("Primitive.capture_callers")]
fn capture_callers(limit: Value) -> Gc<Backtrace> {
    let limit = limit.as_fixnum().map_or(usize::MAX, |limit| limit as usize + 1);
    let entries = Backtrace::of_stack(vm().top.get(), limit).0.into_iter();
    let is_core = |entry: &Entry| !matches!(entry.subject, Subject::Code(code) if !code.source.is_core);
    Gc::new(builtin::INTERNAL, Backtrace(entries.skip_while(is_core).collect()))
}

#[primitive("Primitive.backtrace_lines")]
fn lines(backtrace: Gc<Backtrace>) -> Array {
    backtrace.0.iter().map(Entry::to_string).collect()
}

#[primitive("Primitive.backtrace_locations")]
fn locations(backtrace: Gc<Backtrace>) -> Array {
    let class = class!("Thread::Backtrace::Location");
    backtrace.0.iter().map(|&entry| Gc::new(class, entry)).collect()
}

#[primitive("Thread::Backtrace::Location#path")]
fn path(this: Gc<Entry>) -> Value {
    this.code.source.path.as_str().into()
}

#[primitive("Thread::Backtrace::Location#absolute_path")]
fn absolute_path(this: Gc<Entry>) -> Value {
    this.code.source.absolute_path.as_deref().into()
}

#[primitive("Thread::Backtrace::Location#lineno")]
fn lineno(this: Gc<Entry>) -> i64 {
    this.line.into()
}

#[primitive("Thread::Backtrace::Location#label")]
fn label(this: Gc<Entry>) -> String {
    this.subject.label()
}

#[primitive("Thread::Backtrace::Location#base_label")]
fn base_label(this: Gc<Entry>) -> String {
    match this.subject {
        Subject::Code(code) => code.nesting().last().unwrap_or(code).name.to_string(),
        Subject::Primitive(primitive) => primitive.names[0].rsplit(['#', '.']).next().unwrap_or_default().into(),
    }
}

#[primitive("Thread::Backtrace::Location#to_s")]
fn to_s(this: Gc<Entry>) -> String {
    this.to_string()
}

#[primitive("Thread::Backtrace::Location#__local_variables")]
fn local_variables(this: Gc<Entry>) -> Array {
    crate::language::binding::names_of(this.code.nesting())
}

/// The path, the absolute path and the line of the program's innermost frame.
#[primitive("Primitive.caller_source")]
fn caller_source() -> Option<Array> {
    let (code, line) = truby_runtime::frame::caller()?;
    let source = code.source;
    Some(Array::from_slice(&[
        source.path.as_str().into(),
        source.absolute_path.as_deref().into(),
        i64::from(line).into(),
    ]))
}
