//! Making the values of literals: Arrays with splats, Hashes, interpolated Strings, and those made on first use.

use crate::encoding::compatible;
use truby_runtime::class::constant::Constant;
use truby_runtime::class::refinement;
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Class, Cx, Encoding, Hash, Result, Str, Symbol, Value, primitive, sym};

#[primitive("Primitive.append_elements")]
fn append_elements(array: Exact<Array>, more: Exact<Array>) -> Result<Array> {
    array.0.extend(more.0.as_slice()).map(|()| array.0)
}

/// The elements that `**hash` adds to an Array.
#[primitive("Primitive.unless_empty")]
fn unless_empty(hash: Exact<Hash>) -> Array {
    Some(hash.0).filter(|hash| !hash.is_empty()).into_iter().collect()
}

#[primitive("Primitive.new_hash")]
fn new_hash(cx: Cx, keys_and_values: &[Value]) -> Result<Hash> {
    let (pairs, _) = keys_and_values.as_chunks();
    let hash = Hash::with_capacity(pairs.len());
    pairs.iter().try_for_each(|&[key, value]| hash.insert(cx, key, value)).map(|()| hash)
}

#[primitive("Primitive.symbol_hash")]
fn symbol_hash(keywords: truby_runtime::Keywords) -> Hash {
    keywords.0.unwrap_or_else(Hash::empty)
}

#[primitive("Primitive.append_pairs")]
fn append_pairs(cx: Cx, hash: Hash, more: Hash) -> Result<Hash> {
    more.iter().try_for_each(|(key, value)| hash.insert(cx, key, value)).map(|()| hash)
}

/// Whether `value` is a number or a name whose text cannot change and is made without running a program's code.
#[inline]
fn has_fixed_text(value: Value) -> bool {
    let method =
        || refinement::find_for_site(value, sym!("to_s")).or_else(|| value.class_id().find_method(sym!("to_s")));
    !value.is_pointer() && method().is_some_and(|method| method.is_core())
}

/// The `to_s` of a part, as the code that interpolates it sees that.
fn text_of(cx: Cx, part: Value) -> Result<Str> {
    match refinement::find_for_site(part, sym!("to_s")).filter(|_| part.cast::<Str>().is_none()) {
        Some(refined) => cx.to_s(cx.call_method(refined, part, Default::default())?),
        None => cx.to_s(part),
    }
}

/// Converts a part of an interpolation now, unless that can wait for `interpolate`.
#[primitive("Primitive.interpolated_part")]
fn interpolated_part(cx: Cx, part: Value) -> Result {
    if has_fixed_text(part) { Ok(part) } else { text_of(cx, part).map(Value::from) }
}

/// The first part is a String.
#[primitive("Primitive.interpolate")]
fn interpolate(cx: Cx, parts: &[Value]) -> Result<Str> {
    const USUAL_LENGTH: usize = 10;
    let capacity = parts.iter().map(|part| part.cast().map_or(USUAL_LENGTH, Str::len)).sum();
    let encoding = parts.first().and_then(|first| first.cast()).map_or(Encoding::UTF_8, Str::encoding);
    let result = Str::try_with_capacity(capacity, encoding)?;
    for &part in parts {
        let is_plain = || result.encoding().is_ascii_compatible() && has_fixed_text(part);
        match (part.as_fixnum(), part.cast::<Symbol>()) {
            (Some(number), _) if is_plain() => result.append(itoa::Buffer::new().format(number).as_bytes())?,
            (_, Some(name)) if name.encoding() == Encoding::US_ASCII && is_plain() => result.append(name.bytes())?,
            _ => append(result, part.cast().map_or_else(|| text_of(cx, part), Ok)?)?,
        }
    }
    Ok(result)
}

/// The source of a Regexp. A part's escapes mean what they do in that part's own encoding, even if it is all ASCII.
#[primitive("Primitive.interpolate_pattern")]
fn interpolate_pattern(cx: Cx, parts: &[Value]) -> Result<Str> {
    let converted = Array::empty();
    for &part in parts {
        converted.push(text_of(cx, part)?);
    }
    let texts = || converted.as_slice().iter().filter_map(|text| text.cast::<Str>());
    let source = Str::new(b"", texts().next().map_or(Encoding::UTF_8, Str::encoding));
    texts().try_for_each(|text| append(source, text))?;
    if texts().any(|text| ![source.encoding(), Encoding::US_ASCII].contains(&text.encoding()))
        && let Some(encoding) = crate::regexp::tied_encoding(texts())?
    {
        source.set_encoding(encoding);
    }
    Ok(source)
}

#[inline]
fn append(result: Str, part: Str) -> Result<()> {
    if part.encoding() != result.encoding() {
        let gives_way =
            result.encoding() == Encoding::US_ASCII && result.is_ascii() && part.encoding().is_ascii_compatible();
        result.set_encoding(if gives_way { part.encoding() } else { compatible(result, part)? });
    }
    result.append(part.bytes())
}

/// Makes the value of a literal that the parser has put off. Its recipe is a function of `Primitive` and arguments.
#[primitive("Primitive.__autoload")]
fn make_deferred(cx: Cx, this: Class, name: Symbol) -> Result<()> {
    let Some(constant) = this.own_constant(name) else { return Ok(()) };
    let recipe: Array = cx.convert(constant.autoload)?;
    let value = cx.call(this, cx.convert(recipe.get(0).into())?, &recipe.as_slice()[1..])?;
    // Another thread may have been quicker.
    if this.own_constant(name).is_some_and(|constant| constant.value == Value::MISSING) {
        this.put_constant(name, Constant { value, autoload: Value::NIL, ..constant });
    }
    Ok(())
}
