//! Going through all matches in a string, for `scan` and `gsub`. The forms that take a block are Ruby loops over
//! the primitives here.

use super::last_match::LastMatch;
use super::match_data::snapshot;
use super::needle::Needle;
use super::pattern::modified;
use super::{Groups, MatchData};
use crate::encoding::Text;
use std::cell::Cell;
use truby_runtime::gc::Tracer;
use truby_runtime::{Array, Cx, Field, Foreign, Gc, Result, Str, Value, builtin, primitive};

/// Where the search goes on after a match that was looked for from `offset`. It may be beyond the end.
#[inline]
fn resume_offset(subject: Str, offset: usize, groups: &Groups) -> usize {
    let whole = groups.whole();
    whole.end + if whole.is_empty() || whole.end <= offset { width_at(subject, whole.end) } else { 0 }
}

/// The length of the character at a byte offset, or 1 at the end.
#[inline]
pub fn width_at(subject: Str, offset: usize) -> usize {
    if offset < subject.len() { subject.char_len(offset) } else { 1 }
}

/// Gives `visit` at most `limit` matches, and leaves the last in `$~`. `visit` must not change the subject.
#[inline]
pub fn each_match(
    cx: Cx,
    needle: Needle,
    subject: Str,
    limit: usize,
    mut visit: impl FnMut(&Groups) -> Result<()>,
) -> Result<()> {
    let (mut offset, mut last) = (0, None);
    for _ in 0..limit {
        let Some(groups) = needle.find(cx, subject, offset)? else { break };
        visit(&groups)?;
        offset = resume_offset(subject, offset, &groups);
        last = Some(groups);
    }
    LastMatch::of_caller(cx).record(needle, subject, last.as_ref());
    Ok(())
}

/// What `scan` gives for a match: its text, or its groups if it has some.
fn scanned(subject: Str, groups: &Groups) -> Value {
    let text = |group| Value::from(groups.get(group).map(|range| subject.part(range)));
    if groups.count() == 1 { text(0) } else { (1..groups.count()).map(text).collect::<Array>().into() }
}

#[primitive("String#__scan")]
fn scan(cx: Cx, this: Str, pattern: Value) -> Result<Array> {
    let (needle, all) = (Needle::of(cx, pattern)?, Array::empty());
    this.check_valid()?;
    each_match(cx, needle, this, usize::MAX, |groups| {
        all.push(scanned(this, groups));
        Ok(())
    })?;
    Ok(all)
}

/// The state of a loop whose body runs Ruby code.
pub struct Matches {
    needle: Needle,
    original: Str,
    pub subject: Str,
    last_match: LastMatch,
    latest: Field<Option<Gc<MatchData>>>,
    offset: Cell<usize>,
    /// The bytes between the previous match and the latest: from, to.
    pub gap: Cell<(usize, usize)>,
    /// Where the latest match ends.
    pub end: Cell<usize>,
}

impl Foreign for Matches {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark_all(&[self.needle.into(), self.original.into(), self.subject.into()]);
        tracer.mark_all(&[self.last_match.0.into(), self.latest.get().into()]);
    }
}

impl Matches {
    /// Raises if the block changed the string, and undoes its changes to `$~`.
    pub fn after_block(&self) -> Result<()> {
        self.last_match.set(self.latest.get());
        if self.original.len() == self.subject.len() { Ok(()) } else { Err(modified()) }
    }
}

fn advance(cx: Cx, matches: Gc<Matches>) -> Result<Option<Groups>> {
    matches.after_block()?;
    let Matches { needle, subject, last_match, .. } = *matches;
    let Some(groups) = needle.find(cx, subject, matches.offset.get())? else { return Ok(None) };
    matches.offset.set(resume_offset(subject, matches.offset.get(), &groups));
    matches.gap.set((matches.end.replace(groups.whole().end), groups.whole().start));
    if last_match.is_read() {
        matches.latest.set(matches, Some(MatchData::new(needle.into(), subject, &groups)));
        last_match.set(matches.latest.get());
    }
    Ok(Some(groups))
}

#[primitive("String#__matches")]
fn matches(cx: Cx, this: Str, pattern: Value) -> Result<Gc<Matches>> {
    let (needle, last_match) = (Needle::of(cx, pattern)?, LastMatch::of_caller(cx));
    let (latest, offset, gap, end) = Default::default();
    let state = Matches { needle, original: this, subject: snapshot(this), last_match, latest, offset, gap, end };
    Ok(Gc::new(builtin::INTERNAL, state))
}

/// The text of the next match.
#[primitive("Primitive.next_match")]
fn next_match(cx: Cx, matches: Gc<Matches>) -> Result<Option<Str>> {
    Ok(advance(cx, matches)?.map(|groups| matches.subject.part(groups.whole())))
}

#[primitive("Primitive.next_scanned")]
fn next_scanned(cx: Cx, matches: Gc<Matches>) -> Result<Option<Value>> {
    matches.subject.check_valid()?;
    Ok(advance(cx, matches)?.map(|groups| scanned(matches.subject, &groups)))
}
