//! Comparing and hashing the elements of Arrays and Hashes.
//!
//! The `known_` functions answer for built-in values whose methods are still the core's, and run no Ruby code. Only
//! a collection for which they give `None` needs a guard against holding itself.

use std::cmp::Ordering;
use truby_runtime::value::key;
use truby_runtime::{Array, Cx, Kind, Result, Str, Symbol, Value, sym};

/// Arrays that nest deeper than this may hold themselves.
const DEEPEST: usize = 3;
/// The code of every collection that reaches a cycle, so that equal ones agree however far each is unrolled.
pub const CYCLIC_CODE: u64 = 0x2f6e_4b1d_93c8_57a1;

#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Equal,
    Eql,
}

pub fn has_core_method(value: Value, name: Symbol) -> bool {
    value.class_id().find_method(name).is_some_and(|method| method.is_core() && method.original_name == name)
}

impl Likeness {
    pub fn name(self) -> Symbol {
        if self == Likeness::Equal { sym!("==") } else { sym!("eql?") }
    }

    /// Identity, or what the method of `a` answers.
    pub fn holds(self, cx: Cx, a: Value, b: Value) -> Result<bool> {
        self.known(a, b).map_or_else(|| Ok(cx.call(a, self.name(), &[b])?.is_truthy()), Ok)
    }

    #[inline]
    pub fn known(self, a: Value, b: Value) -> Option<bool> {
        self.known_at(a, b, 0)
    }

    #[inline]
    fn known_at(self, a: Value, b: Value, depth: usize) -> Option<bool> {
        if a == b || a.as_fixnum().and(b.as_fixnum()).is_some() {
            return Some(a == b);
        }
        self.known_of_distinct(a, b, depth)
    }

    fn known_of_distinct(self, a: Value, b: Value, depth: usize) -> Option<bool> {
        (a.kind() == b.kind() && has_core_method(a, self.name())).then_some(())?;
        match a.kind() {
            Kind::Immediate | Kind::String | Kind::Float => Some(key::known_eql(a, b)),
            Kind::Array if depth < DEEPEST => {
                let (a, b) = (a.cast::<Array>()?.as_slice(), b.cast::<Array>()?.as_slice());
                let mut answers = a.iter().zip(b).map(|(&a, &b)| self.known_at(a, b, depth + 1));
                if a.len() == b.len() {
                    answers.find(|&answer| answer != Some(true)).unwrap_or(Some(true))
                } else {
                    Some(false)
                }
            }
            _ => None,
        }
    }

    /// What a collection answers about `other`, which is not of its class but might convert through `conversion`.
    pub fn ask_other(self, cx: Cx, collection: Value, other: Value, conversion: Symbol) -> Result<bool> {
        Ok(cx.responds_to(other, conversion, false)? && self.holds(cx, other, collection)?)
    }
}

/// What `a <=> b` answers.
#[inline]
pub fn known_order(a: Value, b: Value) -> Option<Ordering> {
    match a.as_fixnum().zip(b.as_fixnum()) {
        Some((a, b)) => Some(a.cmp(&b)),
        None if a.kind() != b.kind() || !has_core_method(a, sym!("<=>")) => None,
        None => match a.cast::<Str>().zip(b.cast::<Str>()) {
            Some((a, b)) => Some(a.bytes().cmp(b.bytes())).filter(|order| order.is_ne() || a.same_text(b)),
            None => a.as_float()?.partial_cmp(&b.as_float()?),
        },
    }
}

/// Folds the codes of `values` into one, which is [`CYCLIC_CODE`] if any is.
pub fn fold_codes(cx: Cx, first: u64, values: impl IntoIterator<Item = Value>) -> Result<u64> {
    let mut code = first;
    for value in values {
        match key::code(cx, value)? {
            CYCLIC_CODE => return Ok(CYCLIC_CODE),
            next => code = key::combine(code, next),
        }
    }
    Ok(code)
}
