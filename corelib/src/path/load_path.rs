//! The inner loops of `require`, which run for every folder of the load path.

use super::normalized;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Str, primitive};

fn is_loadable(path: &[u8]) -> bool {
    let path = OsStr::from_bytes(path);
    // Opening a pipe would wait for its writer.
    fs::metadata(path).is_ok_and(|found| !found.is_dir() && (!found.is_file() || File::open(path).is_ok()))
}

#[primitive("Primitive.loadable?")]
fn loadable(path: Exact<Str>) -> bool {
    is_loadable(path.0.bytes())
}

/// The first of some absolute folders in which the relative path `name` can be loaded.
#[primitive("Primitive.folder_with")]
fn folder_with(folders: Exact<Array>, name: Exact<Str>) -> Option<Str> {
    let (name, mut path) = (name.0.bytes(), Vec::new());
    let has_dots = name.split(|&byte| byte == b'/').any(|component| component == b"..");
    folders.0.iter().filter_map(|folder| folder.cast::<Str>()).find(|folder| {
        path.clear();
        path.extend([folder.bytes(), b"/", name].into_iter().flatten());
        if has_dots { is_loadable(&normalized(&path)) } else { is_loadable(&path) }
    })
}

/// Whether both lists hold just the same Strings.
#[primitive("Primitive.same_texts?")]
fn same_texts(a: Exact<Array>, b: Exact<Array>) -> bool {
    let same = |(a, b): (truby_runtime::Value, truby_runtime::Value)| {
        a.cast::<Str>().zip(b.cast()).is_some_and(|(a, b)| a.same_text(b))
    };
    a.0.len() == b.0.len() && a.0.iter().zip(b.0.iter()).all(same)
}
