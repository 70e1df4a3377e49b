//! Events to text.

use libyaml_safer::{Emitter, Encoding, Event, MappingStyle, Parser, ScalarStyle, SequenceStyle};
use std::cell::RefCell;
use truby_runtime::{Array, Foreign, Gc, Result, Str, Symbol, Unwind, Value, builtin, primitive, raise};

/// `None` after an error, which leaves the crate's emitter in no state to go on.
struct State(RefCell<Option<Emitter<'static>>>);

impl Foreign for State {}

thread_local! {
    /// What the present call has written.
    static OUTPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// An emitter borrows its writer for life. This one has no size, and so can be leaked.
struct Output;

impl std::io::Write for Output {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        OUTPUT.with_borrow_mut(|output| output.write(bytes))
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

fn failure(problem: &str) -> Unwind {
    raise(builtin::RUNTIME_ERROR, problem)
}

#[primitive("Primitive.yaml_emitter")]
fn create() -> Gc<State> {
    let mut emitter = Emitter::new();
    emitter.set_output(Box::leak(Box::new(Output)));
    emitter.set_encoding(Encoding::Utf8);
    emitter.set_unicode(true);
    Gc::new(builtin::OBJECT, State(RefCell::new(Some(emitter))))
}

#[primitive("Primitive.yaml_configure")]
fn configure(state: Gc<State>, indentation: i64, width: i64, is_canonical: bool) {
    if let Some(emitter) = state.0.borrow_mut().as_mut() {
        emitter.set_indent(indentation.clamp(0, 10) as i32);
        emitter.set_width(width.clamp(-1, i32::MAX.into()) as i32);
        emitter.set_canonical(is_canonical);
    }
}

/// The crate makes directives only by parsing them.
fn document_start(directives: &str, is_implicit: bool) -> Result<Event> {
    if directives.is_empty() {
        return Ok(Event::document_start(None, &[], is_implicit));
    }
    let text = format!("{directives}---\n");
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes());
    parser.parse().and_then(|_| parser.parse()).map_err(|error| failure(error.problem()))
}

fn convert(name: &str, fields: Array) -> Result<Event> {
    use ScalarStyle::{Any, DoubleQuoted, Folded, Literal, Plain, SingleQuoted};
    let text = |index| fields.get(index).and_then(Value::cast::<Str>).map(Str::to_text);
    let flag = |index| fields.get(index) == Some(Value::TRUE);
    let is_style = |number: usize| fields.get(fields.len().saturating_sub(1)) == Some(number.into());
    let (first, tag) = (text(0), text(1));
    let (first, tag) = (first.as_deref(), tag.as_deref());
    Ok(match name {
        "start_stream" => Event::stream_start(Encoding::Utf8),
        "end_stream" => Event::stream_end(),
        "start_document" => document_start(first.unwrap_or_default(), flag(1))?,
        "end_document" => Event::document_end(flag(0)),
        "alias" => Event::alias(first.unwrap_or_default()),
        "start_sequence" => {
            let style = if is_style(2) { SequenceStyle::Flow } else { SequenceStyle::Block };
            Event::sequence_start(first, tag, flag(2), style)
        }
        "end_sequence" => Event::sequence_end(),
        "start_mapping" => {
            let style = if is_style(2) { MappingStyle::Flow } else { MappingStyle::Block };
            Event::mapping_start(first, tag, flag(2), style)
        }
        "end_mapping" => Event::mapping_end(),
        _ => {
            let styles = [Plain, SingleQuoted, DoubleQuoted, Literal, Folded];
            let style = styles.into_iter().find(|&style| is_style(style as usize)).unwrap_or(Any);
            Event::scalar(first, tag, &text(2).unwrap_or_default(), flag(3), flag(4), style)
        }
    })
}

/// Returns the text that has become ready, if any. A node's fields start with its anchor and tag, and end with its style.
#[primitive("Primitive.yaml_emit")]
fn emit(state: Gc<State>, name: Symbol, fields: Array) -> Result<Option<Str>> {
    let event = convert(&name.to_string(), fields)?;
    let mut emitter = state.0.take().ok_or_else(|| failure("the emitter has already failed"))?;
    let outcome = emitter.emit(event);
    let output = OUTPUT.take();
    outcome.map_err(|error| failure(error.problem()))?;
    state.0.replace(Some(emitter));
    Ok((!output.is_empty()).then(|| Str::new(&output, truby_runtime::Encoding::UTF_8)))
}
