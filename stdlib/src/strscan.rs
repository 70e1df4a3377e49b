//! The matching of `StringScanner`. The scanner's position is in Ruby, and only the groups of its last match are here.

use std::cell::{Cell, RefCell};
use truby_corelib::encoding::compatible;
use truby_corelib::regexp::{Direction, Groups, Regexp};
use truby_runtime::convert::Exact;
use truby_runtime::{Cx, Foreign, Gc, Result, Str, Value, builtin, primitive};

struct Registers {
    groups: RefCell<Groups>,
    /// The byte offset that the groups count from.
    origin: Cell<usize>,
}

impl Foreign for Registers {}

/// New registers, which may start as a copy.
#[primitive("Primitive.scan_registers")]
fn registers(model: Option<Gc<Registers>>) -> Gc<Registers> {
    let groups = model.map_or_else(|| Groups::whole_only(0..0), |model| Groups(model.groups.borrow().0.clone()));
    let origin = model.map_or(0, |model| model.origin.get()).into();
    Gc::new(builtin::OBJECT, Registers { groups: groups.into(), origin })
}

fn find_text(rest: &[u8], text: &[u8], is_anchored: bool) -> Option<Groups> {
    let start = if is_anchored { rest.starts_with(text).then_some(0) } else { memchr::memmem::find(rest, text) };
    start.map(|start| Groups::whole_only(start..start + text.len()))
}

/// The offset at which a match ends. Unless `sees_all`, the pattern takes the string to begin at `position`.
#[primitive("Primitive.scan_match")]
fn find(
    cx: Cx,
    registers: Gc<Registers>,
    pattern: Value,
    string: Exact<Str>,
    position: i64,
    is_anchored: bool,
    sees_all: bool,
) -> Result<Option<usize>> {
    let (string, position) = (string.0, position as usize);
    // Most of a lexer's attempts fail at their first byte.
    let is_hopeless = match (pattern.cast::<Gc<Regexp>>(), pattern.cast::<Str>()) {
        (Some(regexp), _) => position > string.len() || is_anchored && regexp.rules_out(string, position),
        (_, Some(text))
            if is_anchored
                && (text.encoding() == string.encoding()
                    || text.is_ascii() && string.encoding().is_ascii_compatible()) =>
        {
            text.bytes().first().is_some_and(|first| string.bytes().get(position) != Some(first))
        }
        _ => false,
    };
    if is_hopeless { Ok(None) } else { attempt(cx, registers, pattern, string, position, is_anchored, sees_all) }
}

#[inline(never)]
fn attempt(
    cx: Cx,
    registers: Gc<Registers>,
    pattern: Value,
    string: Str,
    position: usize,
    is_anchored: bool,
    sees_all: bool,
) -> Result<Option<usize>> {
    let (origin, groups) = match pattern.cast::<Gc<Regexp>>() {
        Some(regexp) => {
            let origin = if sees_all { 0 } else { position };
            let way = if is_anchored { Direction::Here } else { Direction::Forward };
            (origin, regexp.find_in_tail(cx, string, origin, position - origin, way)?)
        }
        None => {
            let text: Str = cx.convert(pattern)?;
            compatible(string, text)?;
            (position, string.bytes().get(position..).and_then(|rest| find_text(rest, text.bytes(), is_anchored)))
        }
    };
    Ok(groups.map(|groups| {
        let end = origin + groups.whole().end;
        registers.groups.replace(groups);
        registers.origin.set(origin);
        end
    }))
}

/// Records a match of the bytes from `start` to `end`.
#[primitive("Primitive.scan_record")]
fn record(registers: Gc<Registers>, start: i64, end: i64) {
    registers.groups.replace(Groups::whole_only(0..(end - start) as usize));
    registers.origin.set(start as usize);
}

#[primitive("Primitive.scan_group_count")]
fn group_count(registers: Gc<Registers>) -> usize {
    registers.groups.borrow().count()
}

#[primitive("Primitive.scan_group_edge")]
fn group_edge(registers: Gc<Registers>, group: i64, is_end: bool) -> Option<usize> {
    let range = registers.groups.borrow().get(usize::try_from(group).ok()?)?;
    Some(registers.origin.get() + if is_end { range.end } else { range.start })
}
