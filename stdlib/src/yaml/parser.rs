//! Text to events.

use granit_parser::{Event, Marker, Parser, ScalarStyle, StructureStyle, Tag};
use std::collections::HashMap;
use truby_runtime::{Array, Str, Symbol, Value, primitive};

fn event(name: &str, arguments: &[Value]) -> Array {
    std::iter::once(Symbol::new(name).into()).chain(arguments.iter().copied()).collect()
}

fn position(marker: &Marker) -> [Value; 3] {
    [marker.index().into(), marker.line().saturating_sub(1).into(), marker.col().into()]
}

fn collection(name: &str, tag: Option<&Tag>, style: StructureStyle) -> Array {
    let style: i64 = if style == StructureStyle::Block { 1 } else { 2 };
    event(name, &[Value::NIL, tag.map(Tag::to_string).into(), tag.is_none().into(), style.into()])
}

fn scalar(text: &str, tag: Option<String>, style: &ScalarStyle) -> Array {
    let style: i64 = match style {
        ScalarStyle::SingleQuoted { .. } => 2,
        ScalarStyle::DoubleQuoted { .. } => 3,
        ScalarStyle::Literal { .. } => 4,
        ScalarStyle::Folded { .. } => 5,
        _ => 1,
    };
    let is_plain = tag.as_deref().map_or(style == 1, |tag| tag == "!");
    let is_quoted = tag.is_none() && style != 1;
    event("scalar", &[text.into(), Value::NIL, tag.into(), is_plain.into(), is_quoted.into(), style.into()])
}

/// The events of valid UTF-8 text, each followed by the index, line and column of its start and its end. After a
/// syntax error, the last is `[:error, message]`.
#[primitive("Primitive.yaml_events")]
fn events(text: Str) -> Array {
    let text = text.to_text();
    let options = granit_parser::options! {
        bom_inside_document_as_content: true,
        block_scalar_eof_without_line_feed: true,
        block_scalar_indent_at_least_one: true,
        emit_unresolved_aliases: true,
        emit_anchor_events: true,
    };
    let (events, mut anchors) = (Array::empty(), HashMap::new());
    let mut latest = Array::empty();
    for parsed in Parser::new_from_str_with_options(&text, options) {
        let (parsed, span) = match parsed {
            Ok(parsed) => parsed,
            Err(error) => {
                events.push(event("error", &[error.info().into()]));
                events.push(Array::from_slice(&position(error.marker())));
                break;
            }
        };
        latest = match parsed {
            Event::StreamStart { .. } => event("start_stream", &[1i64.into()]),
            Event::StreamEnd { .. } => event("end_stream", &[]),
            Event::DocumentStart { explicit, version, .. } => {
                let version: Array = version.iter().flat_map(|it| [it.major, it.minor]).map(i64::from).collect();
                event("start_document", &[version.into(), Array::empty().into(), (!explicit).into()])
            }
            Event::DocumentEnd { explicit, .. } => event("end_document", &[(!explicit).into()]),
            Event::Alias { anchor_id, .. } => event("alias", &[anchors.get(&anchor_id).map(String::as_str).into()]),
            Event::UnresolvedAlias { name, .. } => event("alias", &[name.as_ref().into()]),
            Event::Scalar { style: style @ ScalarStyle::Plain { implicit: true, .. }, tag, .. } => {
                scalar("", tag.map(|tag| tag.to_string()), &style)
            }
            Event::Scalar { value, style, tag, .. } => scalar(&value, tag.map(|tag| tag.to_string()), &style),
            Event::SequenceStart { style, tag, .. } => collection("start_sequence", tag.as_deref(), style),
            Event::SequenceEnd { .. } => event("end_sequence", &[]),
            Event::MappingStart { style, tag, .. } => collection("start_mapping", tag.as_deref(), style),
            Event::MappingEnd { .. } => event("end_mapping", &[]),
            // An anchor comes just after its node.
            Event::Anchor { anchor_id, name, .. } => {
                let slot = if latest.get(0) == Some(Symbol::new("scalar").into()) { 2 } else { 1 };
                latest.modify(|fields| fields[slot] = name.as_ref().into());
                anchors.insert(anchor_id, name.into_owned());
                continue;
            }
            _ => continue,
        };
        events.push(latest);
        events.push(position(&span.start).into_iter().chain(position(&span.end)).collect::<Array>());
    }
    events
}
