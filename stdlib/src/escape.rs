//! Escaping for HTML and URLs, for `cgi/escape` and `erb/escape`.

use truby_runtime::{Str, primitive};

fn replace_bytes(text: Str, replace: impl Fn(u8, &mut Vec<u8>)) -> Str {
    let mut output = Vec::with_capacity(text.len() + text.len() / 2 + 32);
    text.bytes().iter().for_each(|&byte| replace(byte, &mut output));
    Str::new(&output, text.encoding())
}

#[primitive("Primitive.escape_html")]
fn escape_html(text: Str) -> Str {
    if !text.bytes().iter().any(|byte| matches!(byte, b'&' | b'<' | b'>' | b'"' | b'\'')) {
        return text.duplicate();
    }
    replace_bytes(text, |byte, output| match byte {
        b'&' => output.extend(b"&amp;"),
        b'<' => output.extend(b"&lt;"),
        b'>' => output.extend(b"&gt;"),
        b'"' => output.extend(b"&quot;"),
        b'\'' => output.extend(b"&#39;"),
        _ => output.push(byte),
    })
}

#[primitive("Primitive.escape_url")]
fn escape_url(text: Str, space_is_plus: bool) -> Str {
    const DIGITS: &[u8] = b"0123456789ABCDEF";
    replace_bytes(text, |byte, output| match byte {
        b' ' if space_is_plus => output.push(b'+'),
        _ if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => output.push(byte),
        _ => output.extend([b'%', DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]]),
    })
}

#[primitive("Primitive.unescape_url")]
fn unescape_url(text: Str, plus_is_space: bool) -> Str {
    let (mut rest, mut output) = (text.bytes(), Vec::with_capacity(text.len()));
    while let Some((&byte, after)) = rest.split_first() {
        let digit = |index: usize| char::from(*after.get(index)?).to_digit(16);
        if let (b'%', Some(high), Some(low)) = (byte, digit(0), digit(1)) {
            output.push((high << 4 | low) as u8);
            rest = &after[2..];
        } else {
            output.push(if byte == b'+' && plus_is_space { b' ' } else { byte });
            rest = after;
        }
    }
    Str::new(&output, text.encoding())
}
