//! Building the results of `sub` and `gsub`.

use super::Groups;
use super::display::characters;
use super::match_data::group_named;
use super::matches::{Matches, each_match};
use super::needle::Needle;
use crate::encoding::Text;
use smallvec::SmallVec;
use std::ops::Range;
use truby_runtime::convert::Exact;
use truby_runtime::{Cx, Gc, Result, Str, Value, builtin, primitive, raise};

/// A part of a replacement string. Ranges are of its bytes.
enum Piece {
    Text(Range<usize>),
    Group(usize),
    Named(Range<usize>),
    Before,
    After,
    LastGroup,
}

fn parse(replacement: Str) -> Result<SmallVec<[Piece; 4]>> {
    let (bytes, mut pieces, mut start) = (replacement.bytes(), SmallVec::new(), 0);
    let mut rest = characters(if bytes.contains(&b'\\') { bytes } else { &[] }, replacement.encoding()).peekable();
    while let Some((backslash, _)) = rest.find(|(_, ascii)| *ascii == Some(b'\\')) {
        let Some((mut last, Some(letter))) = rest.next() else { continue };
        let piece = match letter {
            b'0'..=b'9' => Piece::Group(usize::from(letter - b'0')),
            b'&' => Piece::Group(0),
            b'`' => Piece::Before,
            b'\'' => Piece::After,
            b'+' => Piece::LastGroup,
            b'\\' => Piece::Text(last.clone()),
            b'k' if let Some((opening, _)) = rest.next_if(|(_, ascii)| *ascii == Some(b'<')) => {
                let closing = rest.find(|(_, ascii)| *ascii == Some(b'>'));
                last = closing.ok_or_else(|| raise(builtin::RUNTIME_ERROR, "invalid group name reference format"))?.0;
                Piece::Named(opening.end..last.start)
            }
            _ => continue,
        };
        pieces.extend([Piece::Text(start..backslash.start), piece]);
        start = last.end;
    }
    pieces.push(Piece::Text(start..bytes.len()));
    Ok(pieces)
}

/// Appends some bytes of `source`, as `<<` would append that part of it.
#[inline]
fn append_part(out: Str, source: Str, range: Range<usize>) -> Result<()> {
    match source.bytes().get(range.clone()) {
        None | Some([]) => Ok(()),
        Some(bytes) if out.encoding() == source.encoding() => out.append(bytes),
        Some(_) => out.append_text(source.byte_slice(range)),
    }
}

fn expand(out: Str, piece: &Piece, replacement: Str, needle: Needle, subject: Str, groups: &Groups) -> Result<()> {
    let has_names =
        || matches!(needle, Needle::Regexp(regexp) if regexp.names().is_ok_and(|mut all| all.next().is_some()));
    let range = match piece {
        Piece::Text(range) => return append_part(out, replacement, range.clone()),
        Piece::Group(1..) if has_names() => None,
        Piece::Group(group) => groups.get(*group),
        Piece::Named(name) => {
            let name = replacement.bytes().get(name.clone()).unwrap_or_default();
            groups.get(group_named(needle.into(), name, |group| groups.get(group).is_some())?)
        }
        Piece::Before => Some(0..groups.whole().start),
        Piece::After => Some(groups.whole().end..subject.len()),
        Piece::LastGroup => (1..groups.count()).rev().find_map(|group| groups.get(group)),
    };
    append_part(out, subject, range.unwrap_or_default())
}

/// A copy with the first match replaced, or all of them. `nil` if there is none.
#[primitive("String#__substitute")]
fn substitute(cx: Cx, this: Str, pattern: Value, replacement: Str, all: bool) -> Result<Option<Str>> {
    let (needle, mut state, mut copied) = (Needle::of(cx, pattern)?, None, 0);
    each_match(cx, needle, this, if all { usize::MAX } else { 1 }, |groups| {
        let (out, pieces) = match &state {
            Some(state) => state,
            None => {
                state.insert((Str::with_capacity(this.len() + replacement.len(), this.encoding()), parse(replacement)?))
            }
        };
        append_part(*out, this, copied..groups.whole().start)?;
        copied = groups.whole().end;
        pieces.iter().try_for_each(|piece| expand(*out, piece, replacement, needle, this, groups))
    })?;
    state.map(|(out, _)| append_part(out, this, copied..this.len()).map(|()| out)).transpose()
}

/// Adds to `out`, or to a new String if that is `nil`, the text before the latest match and then `replacement`.
#[primitive("Primitive.replace_match")]
fn replace_match(matches: Gc<Matches>, out: Value, replacement: Exact<Str>) -> Result<Str> {
    let (subject, (from, to), Exact(replacement)) = (matches.subject, matches.gap.get(), replacement);
    let out = out.cast().unwrap_or_else(|| Str::with_capacity(subject.len() + replacement.len(), subject.encoding()));
    append_part(out, subject, from..to)?;
    append_part(out, replacement, 0..replacement.len())?;
    Ok(out)
}

/// Adds to `out`, unless that is `nil`, the text after the latest match.
#[primitive("Primitive.finish_replacing")]
fn finish_replacing(matches: Gc<Matches>, out: Value) -> Result {
    matches.after_block()?;
    if let Some(out) = out.cast() {
        append_part(out, matches.subject, matches.end.get()..matches.subject.len())?;
    }
    Ok(out)
}

/// The result when nothing matched.
#[primitive("String#__unreplaced")]
fn unreplaced(this: Str) -> Str {
    this.duplicate()
}

#[primitive("String#__take_result")]
fn take_result(this: Str, result: Exact<Str>) -> Result<Str> {
    this.check_mutable()?;
    this.resize(0)?;
    this.append(result.0.bytes())?;
    this.set_encoding(result.0.encoding());
    Ok(this)
}
