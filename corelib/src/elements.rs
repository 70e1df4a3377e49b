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
        if a == b || a.as_fixnum().and(b.as_fixnum()).is_some() && has_core_method(a, self.name()) {
            return Some(a == b);
        }
        self.known_of_distinct(a, b, depth)
    }

    /// How many of the leading `values` are known to differ from `wanted`.
    #[inline]
    pub fn known_misses(self, values: impl Iterator<Item = Value>, wanted: Value) -> usize {
        if !has_core_method(wanted, self.name()) {
            return 0;
        } else if wanted.as_fixnum().is_some() {
            return values.take_while(|&value| value != wanted && value.as_fixnum().is_some()).count();
        }
        let mut plain_class = None;
        let misses = |&value: &Value| {
            if Some(value.class_id()) == plain_class {
                return value != wanted && !key::known_eql(value, wanted);
            }
            plain_class = (!value.has_kind(Kind::Array)).then(|| value.class_id());
            self.known(value, wanted) == Some(false)
        };
        values.take_while(misses).count()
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
        _ if a.kind() != b.kind() || !has_core_method(a, sym!("<=>")) => None,
        Some((a, b)) => Some(a.cmp(&b)),
        None => match a.cast::<Str>().zip(b.cast::<Str>()) {
            Some((a, b)) => Some(a.bytes().cmp(b.bytes())).filter(|order| order.is_ne() || a.same_text(b)),
            None => a.as_float()?.partial_cmp(&b.as_float()?),
        },
    }
}

/// Whether `values` are all of one built-in type, among which [`plain_order`] is what `<=>` answers. Small Integers
/// and Floats count as one type.
pub fn have_plain_order(values: &[Value]) -> bool {
    fn is_ordered(model: Value, depth: usize) -> bool {
        let is_core = |value| has_core_method(value, sym!("<=>"));
        match model.cast::<Array>() {
            Some(array) => depth < DEEPEST && is_core(model) && array.iter().all(|value| is_ordered(value, depth + 1)),
            None if is_number(model) => is_core(Value::fixnum(0)) && is_core(0.0.into()),
            None => is_core(model) && (model.has_kind(Kind::String) || model.cast::<Symbol>().is_some()),
        }
    }
    fn is_like(value: Value, model: Value) -> bool {
        match (value.cast::<Array>(), model.cast::<Array>()) {
            _ if is_number(model) => is_number(value),
            _ if value.class_id() != model.class_id() => false,
            (Some(array), Some(model)) => {
                array.len() <= model.len() && array.iter().zip(model.iter()).all(|(a, b)| is_like(a, b))
            }
            _ => true,
        }
    }
    match *values {
        [model, ..] if !is_ordered(model, 0) => false,
        [model, ..] if is_number(model) => are_fixnums(values) || values.iter().all(|&value| is_number(value)),
        [model, ..] if model.has_kind(Kind::Array) => values.iter().all(|&value| is_like(value, model)),
        [model, ..] => values.iter().all(|value| value.class_id() == model.class_id()),
        [] => false,
    }
}

#[inline]
fn is_number(value: Value) -> bool {
    value.as_fixnum().is_some() || value.as_float().is_some_and(|float| !float.is_nan())
}

/// Has no branch, so that it goes through several values at a time.
pub fn are_fixnums(values: &[Value]) -> bool {
    values.first().is_none_or(|first| first.as_fixnum().is_some())
        && values.iter().fold(true, |all, value| all & value.as_fixnum().is_some())
}

/// For two of the values that [`have_plain_order`].
#[inline(always)]
pub fn plain_order(a: Value, b: Value) -> Ordering {
    if let Some((a, b)) = a.as_fixnum().zip(b.as_fixnum()) {
        a.cmp(&b)
    } else if let Some((a, b)) = a.as_float().zip(b.as_float()) {
        a.partial_cmp(&b).unwrap_or(Ordering::Equal)
    } else if let Some((a, b)) = a.cast::<Str>().zip(b.cast::<Str>()) {
        string_order(a, b)
    } else {
        compound_order(a, b)
    }
}

/// Most pairs differ within a few bytes, sooner than a call to compare them all would return.
#[inline(always)]
pub fn string_order(a: Str, b: Str) -> Ordering {
    let difference = a.bytes().iter().zip(b.bytes()).take(4).find(|(a, b)| a != b);
    difference.map_or_else(|| a.order(b), |(a, b)| a.cmp(b))
}

fn compound_order(a: Value, b: Value) -> Ordering {
    if let Some((integer, float)) = a.as_fixnum().zip(b.as_float()) {
        let rounded = (integer as f64).partial_cmp(&float).unwrap_or(Ordering::Equal);
        return rounded.then_with(|| integer.cmp(&(float as i64)));
    } else if a.as_float().is_some() {
        return compound_order(b, a).reverse();
    }
    let Some((a, b)) = a.cast::<Array>().zip(b.cast::<Array>()) else {
        return a.cast().map(crate::symbol::sort_key).cmp(&b.cast().map(crate::symbol::sort_key));
    };
    let mut orders = a.as_slice().iter().zip(b.as_slice()).map(|(&a, &b)| plain_order(a, b));
    orders.find(|order| order.is_ne()).unwrap_or_else(|| a.len().cmp(&b.len()))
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
