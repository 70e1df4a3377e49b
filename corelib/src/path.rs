//! Paths as text. Each result has the encoding of the argument.

mod glob;
mod load_path;

use smallvec::SmallVec;
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Encoding, Str, Value, primitive};

fn without_trailing_slashes(path: &[u8]) -> &[u8] {
    &path[..path.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1)]
}

/// What precedes the last component, and that component.
fn split(path: &[u8]) -> (&[u8], &[u8]) {
    let trimmed = without_trailing_slashes(path);
    match trimmed.iter().rposition(|&byte| byte == b'/') {
        Some(slash) => trimmed.split_at(slash + 1),
        None if trimmed.is_empty() => (&path[..path.len().min(1)], &path[..path.len().min(1)]),
        None => (b"", trimmed),
    }
}

#[primitive("Primitive.path_basename")]
fn basename(path: Exact<Str>) -> Str {
    Str::new(split(path.0.bytes()).1, path.0.encoding())
}

#[primitive("Primitive.path_dirname")]
fn dirname(path: Exact<Str>) -> Str {
    let parent = split(path.0.bytes()).0;
    let directory = match without_trailing_slashes(parent) {
        [] if parent.is_empty() => b".",
        [] => b"/",
        named => &named[named.iter().take_while(|&&byte| byte == b'/').count().saturating_sub(1)..],
    };
    Str::new(directory, path.0.encoding())
}

#[primitive("Primitive.path_extname")]
fn extname(path: Exact<Str>) -> Str {
    let name = split(path.0.bytes()).1;
    let name = &name[name.iter().take_while(|&&byte| byte == b'.').count()..];
    Str::new(&name[name.iter().rposition(|&byte| byte == b'.').unwrap_or(name.len())..], path.0.encoding())
}

/// An absolute path without `.`, `..` and repeated slashes, apart from those at its start.
#[primitive("Primitive.path_normalize")]
fn normalize(path: Exact<Str>) -> Str {
    Str::new(&normalized(path.0.bytes()), path.0.encoding())
}

/// `value`, if it is a String in `encoding` that can be a path as it is.
fn plain_path(value: Value, encoding: Encoding) -> Option<Str> {
    let is_plain = |path: &Str| path.encoding() == encoding && !path.bytes().contains(&0);
    value.cast().filter(is_plain).filter(|_| encoding.is_ascii_compatible())
}

/// `File.join`, if the parts are plain paths in one encoding.
#[primitive("Primitive.path_join")]
fn join(parts: Exact<Array>) -> Option<Str> {
    let encoding = parts.0.get(0)?.cast::<Str>()?.encoding();
    let mut path = SmallVec::<[u8; 128]>::new();
    for (index, part) in parts.0.iter().enumerate() {
        let part = plain_path(part, encoding)?;
        if part.bytes().starts_with(b"/") {
            path.truncate(without_trailing_slashes(&path).len());
        } else if index > 0 && !path.ends_with(b"/") {
            path.push(b'/');
        }
        path.extend_from_slice(part.bytes());
    }
    Some(Str::new(&path, encoding))
}

/// `File.expand_path`, if both are plain paths in one encoding, the first relative and the second absolute.
#[primitive("Primitive.path_within")]
fn within(path: Value, directory: Value) -> Option<Str> {
    let encoding = path.cast::<Str>()?.encoding();
    let path = plain_path(path, encoding).filter(|path| !matches!(path.bytes(), [b'/' | b'~', ..]))?;
    let directory = plain_path(directory, encoding).filter(|path| path.bytes().starts_with(b"/"))?;
    let separator: &[u8] = if directory.bytes().ends_with(b"/") { b"" } else { b"/" };
    Some(Str::new(&normalized(&[directory.bytes(), separator, path.bytes()].concat()), encoding))
}

fn normalized(bytes: &[u8]) -> Vec<u8> {
    let (mut root, rest) = bytes.split_at(bytes.iter().take_while(|&&byte| byte == b'/').count());
    let mut components = Vec::new();
    for component in rest.split(|&byte| byte == b'/') {
        match component {
            b"" | b"." => {}
            b".." => {
                // Climbing back to a root of several slashes leaves one.
                if components.pop().is_some() && components.is_empty() {
                    root = &root[..root.len().min(1)];
                }
            }
            name => components.push(name),
        }
    }
    [root, &components.join(&b'/')].concat()
}

#[primitive("Primitive.has_null_byte?")]
fn has_null_byte(text: Exact<Str>) -> bool {
    text.0.bytes().contains(&0)
}
