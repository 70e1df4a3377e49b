//! Grapheme clusters and normalization.

use crate::encoding::{Charset, Scheme, Text};
use truby_runtime::convert::Exact;
use truby_runtime::error::argument_error;
use truby_runtime::{Array, Result, Str, Symbol, primitive};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// Invalid bytes are clusters of their own, as are all characters outside Unicode.
#[primitive("String#__grapheme_clusters")]
fn grapheme_clusters(this: Str) -> Array {
    let (scheme, clusters, mut offset) = (this.encoding().scheme(), Array::empty(), 0);
    while offset < this.len() {
        let rest = &this.bytes()[offset..];
        let valid = if scheme.is_unicode() { scheme.valid_prefix(rest) } else { 0 };
        let decode = |char| char::from_u32(scheme.decode(char)?.0);
        let text: String = scheme.chars(&rest[..valid]).filter_map(decode).collect();
        let counts = text.graphemes(true).map(|cluster| cluster.chars().count());
        for count in counts.chain((valid == 0).then_some(1)) {
            let end = (0..count).fold(offset, |end, _| end + this.char_len(end));
            clusters.push(this.part(offset..end));
            offset = end;
        }
    }
    clusters
}

/// For UTF-8. The answer is `nil` for an unknown form.
#[primitive("String#__normalize")]
fn normalize(this: Str, form: Exact<Symbol>) -> Result<Option<Str>> {
    debug_assert!(this.encoding().scheme() == Scheme::Utf8);
    let text = this.as_str().ok_or_else(|| argument_error("invalid byte sequence in UTF-8"))?;
    let normalized: String = match form.0.bytes() {
        b"nfc" => text.nfc().collect(),
        b"nfd" => text.nfd().collect(),
        b"nfkc" => text.nfkc().collect(),
        b"nfkd" => text.nfkd().collect(),
        _ => return Ok(None),
    };
    Ok(Some(Str::utf8(&normalized)))
}
