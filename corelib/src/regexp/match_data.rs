//! MatchData: a frozen copy of the subject, and byte offsets into it. It owns nothing outside the Ruby heap.

use super::{Groups, Regexp, display};
use crate::encoding::Text;
use crate::range_bounds::position;
use smallvec::SmallVec;
use std::hash::BuildHasher;
use std::ops::Range;
use truby_runtime::gc::Tracer;
use truby_runtime::{
    Array, Class, Cx, Field, Foreign, Gc, Result, Str, Symbol, Unwind, Value, builtin, class, primitive, raise, vm,
};

#[derive(Clone, Copy)]
struct Content {
    /// A Regexp, or the String that was looked for.
    pattern: Value,
    subject: Str,
    /// The start and the end of each group, or `nil` twice.
    offsets: Array,
}

pub struct MatchData(Field<Content>);

impl Foreign for MatchData {
    fn trace(&self, tracer: &mut Tracer) {
        let Content { pattern, subject, offsets } = self.0.get();
        tracer.mark_all(&[pattern, subject.into(), offsets.into()]);
    }
}

/// `string` itself if it is frozen, or else a frozen copy.
#[inline]
pub fn snapshot(string: Str) -> Str {
    let copy = if string.is_frozen() { string } else { string.duplicate() };
    copy.freeze();
    copy
}

#[cold]
pub fn undefined_name(name: &[u8]) -> Unwind {
    raise(builtin::INDEX_ERROR, format!("undefined group name reference: {}", String::from_utf8_lossy(name)))
}

/// The number that `name` stands for in a match of `pattern`: the last such group that took part.
pub fn group_named(pattern: Value, name: &[u8], took_part: impl Fn(usize) -> bool) -> Result<usize> {
    let regexp = pattern.cast::<Gc<Regexp>>();
    let groups = regexp.as_ref().and_then(|regexp| regexp.pattern.get()?.groups_named(name));
    let mut groups = groups.unwrap_or_default().iter().rev().copied();
    groups.clone().find(|&group| took_part(group)).or_else(|| groups.next()).ok_or_else(|| undefined_name(name))
}

impl MatchData {
    pub fn new(pattern: Value, subject: Str, groups: &Groups) -> Gc<MatchData> {
        let pair = |group| {
            let range: Option<Range<usize>> = groups.get(group);
            range.map_or([Value::NIL; 2], |range| [range.start, range.end].map(|edge| Value::fixnum(edge as i64)))
        };
        let offsets = match groups.count() {
            1 => Array::from_slice(&pair(0)),
            2 => Array::from_slice([pair(0), pair(1)].as_flattened()),
            count => Array::from_slice((0..count).map(pair).collect::<SmallVec<[_; 10]>>().as_flattened()),
        };
        let pattern = pattern.cast().map_or(pattern, |text| snapshot(text).into());
        Gc::new(class!("MatchData"), MatchData(Field::new(Content { pattern, subject: snapshot(subject), offsets })))
    }

    pub fn subject(&self) -> Str {
        self.0.get().subject
    }

    /// How many groups there are, the whole match included.
    pub fn count(&self) -> usize {
        self.0.get().offsets.len() / 2
    }

    /// The bytes of a group that took part.
    #[inline]
    pub fn range(&self, group: usize) -> Option<Range<usize>> {
        let pair = self.0.get().offsets.as_slice().chunks_exact(2).nth(group)?;
        Some(pair[0].as_fixnum()? as usize..pair[1].as_fixnum()? as usize)
    }

    #[inline]
    pub fn group(&self, group: usize) -> Option<Str> {
        self.range(group).map(|range| self.subject().part(range))
    }

    pub fn before(&self) -> Str {
        self.subject().part(0..self.range(0).unwrap_or_default().start)
    }

    pub fn after(&self) -> Str {
        self.subject().part(self.range(0).unwrap_or_default().end..self.subject().len())
    }

    /// The group that `key` names, if it is a String or a Symbol.
    fn named(&self, key: Value) -> Result<Option<usize>> {
        let name = key.cast().map(Symbol::bytes).or_else(|| key.cast().map(Str::bytes));
        name.map(|name| group_named(self.0.get().pattern, name, |group| self.range(group).is_some())).transpose()
    }

    /// The bytes of the group with this name or number, which must exist.
    fn locate(&self, cx: Cx, key: Value) -> Result<Option<Range<usize>>> {
        let group = match self.named(key)? {
            Some(group) => group as i64,
            None => cx.convert(key)?,
        };
        if !(0..self.count() as i64).contains(&group) {
            return Err(raise(builtin::INDEX_ERROR, format!("index {group} out of matches")));
        }
        Ok(self.range(group as usize))
    }

    fn locate_characters(&self, cx: Cx, key: Value) -> Result<Option<Range<usize>>> {
        let subject = self.subject();
        Ok(self.locate(cx, key)?.map(|bytes| subject.index_of(bytes.start)..subject.index_of(bytes.end)))
    }

    fn groups_from(&self, first: usize) -> Array {
        (first..self.count()).map(|group| Value::from(self.group(group))).collect()
    }
}

fn pair(range: Option<Range<usize>>) -> Array {
    Array::from_slice(&range.map_or([Value::NIL; 2], |range| [range.start.into(), range.end.into()]))
}

#[primitive("MatchData.__allocate")]
fn allocate(this: Class) -> Gc<MatchData> {
    let nothing = Str::utf8("");
    Gc::new(this, MatchData(Field::new(Content { pattern: nothing.into(), subject: nothing, offsets: Array::empty() })))
}

#[primitive("MatchData#initialize_copy", private)]
fn initialize_copy(this: Gc<MatchData>, other: Value) -> Result<Gc<MatchData>> {
    let other: Gc<MatchData> = other.cast().ok_or_else(crate::object::different_class)?;
    this.value().check_mutable()?;
    this.0.set(this, other.0.get());
    Ok(this)
}

#[primitive("MatchData#regexp", "MatchData#__regexp")]
fn regexp(cx: Cx, this: Gc<MatchData>) -> Result {
    if let Some(text) = this.0.get().pattern.cast() {
        let pattern = Regexp::new(cx, display::quote(text), 0)?.into();
        this.0.set(this, Content { pattern, ..this.0.get() });
    }
    Ok(this.0.get().pattern)
}

#[primitive("MatchData#string")]
fn string(this: Gc<MatchData>) -> Str {
    this.subject()
}

#[primitive("MatchData#size", "MatchData#length")]
fn size(this: Gc<MatchData>) -> usize {
    this.count()
}

#[primitive("MatchData#to_a", "MatchData#__to_a")]
fn to_a(this: Gc<MatchData>) -> Array {
    this.groups_from(0)
}

#[primitive("MatchData#captures", "MatchData#deconstruct")]
fn captures(this: Gc<MatchData>) -> Array {
    this.groups_from(1)
}

#[primitive("MatchData#to_s")]
fn to_s(this: Gc<MatchData>) -> Option<Str> {
    this.group(0)
}

#[primitive("MatchData#pre_match")]
fn pre_match(this: Gc<MatchData>) -> Str {
    this.before()
}

#[primitive("MatchData#post_match")]
fn post_match(this: Gc<MatchData>) -> Str {
    this.after()
}

/// The text of the group that a name or an Integer stands for.
#[primitive("MatchData#__group")]
fn group(this: Gc<MatchData>, key: Value) -> Result<Option<Str>> {
    let group = match key.as_fixnum() {
        Some(index) => position(index, this.count()),
        None => this.named(key)?,
    };
    Ok(group.and_then(|group| this.group(group)))
}

#[primitive("MatchData#match")]
fn matched(cx: Cx, this: Gc<MatchData>, key: Value) -> Result<Option<Str>> {
    Ok(this.locate(cx, key)?.map(|range| this.subject().part(range)))
}

#[primitive("MatchData#match_length")]
fn match_length(cx: Cx, this: Gc<MatchData>, key: Value) -> Result<Option<usize>> {
    Ok(this.locate_characters(cx, key)?.map(|range| range.len()))
}

#[primitive("MatchData#begin")]
fn begin(cx: Cx, this: Gc<MatchData>, key: Value) -> Result<Option<usize>> {
    Ok(this.locate(cx, key)?.map(|range| this.subject().index_of(range.start)))
}

#[primitive("MatchData#end")]
fn end(cx: Cx, this: Gc<MatchData>, key: Value) -> Result<Option<usize>> {
    Ok(this.locate(cx, key)?.map(|range| this.subject().index_of(range.end)))
}

#[primitive("MatchData#offset")]
fn offset(cx: Cx, this: Gc<MatchData>, key: Value) -> Result<Array> {
    this.locate_characters(cx, key).map(pair)
}

#[primitive("MatchData#bytebegin")]
fn bytebegin(cx: Cx, this: Gc<MatchData>, key: Value) -> Result<Option<usize>> {
    Ok(this.locate(cx, key)?.map(|range| range.start))
}

#[primitive("MatchData#byteend")]
fn byteend(cx: Cx, this: Gc<MatchData>, key: Value) -> Result<Option<usize>> {
    Ok(this.locate(cx, key)?.map(|range| range.end))
}

#[primitive("MatchData#byteoffset")]
fn byteoffset(cx: Cx, this: Gc<MatchData>, key: Value) -> Result<Array> {
    this.locate(cx, key).map(pair)
}

#[primitive("MatchData#==", "MatchData#eql?")]
fn equal(cx: Cx, this: Gc<MatchData>, other: Value) -> Result<bool> {
    let Some(other) = other.cast::<Gc<MatchData>>() else { return Ok(false) };
    let (a, b) = (this.0.get(), other.0.get());
    Ok(a.subject.same_text(b.subject)
        && a.offsets.as_slice() == b.offsets.as_slice()
        && super::equal(cx.convert(regexp(cx, this)?)?, regexp(cx, other)?)?)
}

#[primitive("MatchData#hash")]
fn hash(this: Gc<MatchData>) -> i64 {
    vm().hasher.hash_one((this.subject().bytes(), this.0.get().offsets.as_slice())) as i64 >> 2
}
