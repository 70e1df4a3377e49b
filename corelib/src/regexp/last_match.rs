//! `$~` and the variables that derive from it.

use super::{Groups, MatchData};
use truby_runtime::error::wrong_type;
use truby_runtime::special_variables::LAST_MATCH;
use truby_runtime::{Array, Cx, Gc, Result, Str, Symbol, Value, primitive};

/// The caller's `$~`, if it can read that.
#[derive(Clone, Copy)]
pub struct LastMatch(pub Option<Array>);

impl LastMatch {
    #[inline]
    pub fn of_caller(cx: Cx) -> LastMatch {
        LastMatch(cx.special_variables())
    }

    #[inline]
    pub fn is_read(self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn set(self, found: Option<Gc<MatchData>>) {
        // ObjectSpace lets a program shorten the Array.
        if let Some(variables) = self.0.filter(|variables| variables.len() > LAST_MATCH) {
            variables.modify(|variables| variables[LAST_MATCH] = found.into());
        }
    }

    /// Records the outcome of a search, making a MatchData only if that can be seen.
    #[inline]
    pub fn record(self, pattern: impl Into<Value>, subject: Str, groups: Option<&Groups>) {
        if self.is_read() {
            self.set(groups.map(|groups| MatchData::new(pattern.into(), subject, groups)));
        }
    }
}

#[primitive("Primitive.last_match")]
fn last_match(cx: Cx) -> Option<Value> {
    cx.special_variables()?.get(LAST_MATCH)
}

/// Gives `value`, if it can be assigned to `$~`.
#[primitive("Primitive.check_match")]
fn check_match(value: Value) -> Result<Option<Gc<MatchData>>> {
    let wrong = || wrong_type(value.class(), "MatchData");
    value.non_nil().map(|value| value.cast().ok_or_else(wrong)).transpose()
}

#[primitive("Primitive.set_last_match")]
fn set_last_match(cx: Cx, value: Value) -> Result {
    LastMatch::of_caller(cx).set(check_match(value)?);
    Ok(value)
}

/// `$1` and the like.
#[primitive("Primitive.match_group")]
fn match_group(found: Value, group: Value) -> Option<Str> {
    found.cast::<Gc<MatchData>>()?.group(group.as_fixnum()? as usize)
}

/// `$&`, `` $` ``, `$'` and `$+`.
#[primitive("Primitive.back_reference")]
fn back_reference(found: Value, name: Value) -> Option<Str> {
    let found = found.cast::<Gc<MatchData>>()?;
    match name.cast::<Symbol>()?.bytes().last()? {
        b'`' => Some(found.before()),
        b'\'' => Some(found.after()),
        b'+' => (1..found.count()).rev().find_map(|group| found.group(group)),
        _ => found.group(0),
    }
}
