//! Joining the elements of an Array into a String, which starts in the encoding of the first.

use crate::elements::has_core_method;
use truby_runtime::error::argument_error;
use truby_runtime::global::Global;
use truby_runtime::{Array, Cx, Encoding, Kind, Result, Str, Value, primitive, sym};

struct Joiner {
    cx: Cx,
    text: Str,
    has_encoding: bool,
    separator: Option<Str>,
    /// The Arrays that are being joined, and the objects that converted to them.
    path: Array,
}

impl Joiner {
    fn new(cx: Cx, parts: Array, separator: Option<Str>) -> Result<Joiner> {
        let size = |part: &Value| part.cast().map_or(4, Str::len) + separator.map_or(0, Str::len);
        let text = Str::try_with_capacity(parts.as_slice().iter().map(size).sum(), Encoding::US_ASCII)?;
        Ok(Joiner { cx, text, has_encoding: false, separator, path: Array::empty() })
    }

    #[inline]
    fn append(&mut self, part: Str) -> Result<()> {
        let encoding = self.text.encoding();
        if part.encoding() == encoding || encoding.is_ascii_compatible() && part.is_ascii() {
            return self.text.append(part.bytes());
        }
        self.cx.call(self.text, sym!("<<"), &[part.into()]).map(drop)
    }

    fn append_element(&mut self, part: Str) -> Result<()> {
        if !std::mem::replace(&mut self.has_encoding, true)
            && (self.text.is_empty() || part.encoding().is_ascii_compatible() && self.text.is_ascii())
        {
            self.text.set_encoding(part.encoding());
        }
        self.append(part)
    }

    fn append_all(&mut self, array: Array) -> Result<()> {
        for (index, element) in array.iter().enumerate() {
            if let Some(separator) = self.separator.filter(|_| index > 0) {
                self.append(separator)?;
            }
            self.append_any(element)?;
        }
        Ok(())
    }

    fn append_any(&mut self, element: Value) -> Result<()> {
        let cx = self.cx;
        if let Some(number) = element.as_fixnum()
            && self.text.encoding().is_ascii_compatible()
            && has_core_method(element, sym!("to_s"))
        {
            self.has_encoding = true;
            return self.text.append(itoa::Buffer::new().format(number).as_bytes());
        }
        if !element.has_kind(Kind::Array)
            && let Some(string) = cx.try_to_str(element)?
        {
            return self.append_element(string);
        }
        let Some(inner) = cx.try_to_ary(element)? else { return self.append_element(cx.to_s(element)?) };
        // Searching all of a long path would take quadratic time. A cycle there comes to repeat the middle element.
        let path = self.path.as_slice();
        if path[..path.len().min(64)].contains(&element) || path.get(path.len() / 2) == Some(&element) {
            return Err(argument_error("recursive array join"));
        }
        cx.poll()?;
        self.path.push(element);
        self.append_all(inner)?;
        self.path.pop();
        self.has_encoding = true;
        Ok(())
    }
}

fn default_separator(cx: Cx, array: Array) -> Result {
    let separator = Global::named(sym!("$,")).get(cx)?;
    if !separator.is_nil() {
        cx.call(array, sym!("%warn_of_default_separator"), &[])?;
    }
    Ok(separator)
}

#[primitive("Array#join")]
pub(super) fn join(cx: Cx, this: Array, separator: Option<Value>) -> Result<Str> {
    let separator = match separator.and_then(Value::non_nil) {
        Some(separator) => separator,
        None => default_separator(cx, this)?,
    };
    let mut joiner = Joiner::new(cx, this, if this.is_empty() { None } else { cx.convert(separator)? })?;
    joiner.append_all(this).map(|()| joiner.text)
}

/// Strings as `inspect` lists them, between ASCII brackets.
#[primitive("Array#__listed")]
fn listed(cx: Cx, this: Array, opening: Str, closing: Str) -> Result<Str> {
    let mut joiner = Joiner::new(cx, this, Some(Str::new(b", ", Encoding::US_ASCII)))?;
    joiner.append(opening)?;
    joiner.append_all(this)?;
    joiner.append(closing).map(|()| joiner.text)
}
