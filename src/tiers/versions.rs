//! Recognizes code that a program makes again and again, by `eval`, `load` or redefinition. Each version is a new root,
//! so only its place in the source shows that compiling it is compiling again.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};
use truby_runtime::{Code, Symbol, vm};
use truby_specializer::heat::Root;

/// The source, line and name of a piece of code.
type Place = (usize, i32, Symbol);
/// That of the root and, for a copy of a core method, that of the program's code which it is for. Then whether the
/// root is a loop, and its line or that of the call.
type Key = ([Option<Place>; 2], bool, i32);

/// How many versions have been compiled in quick succession, and when the last was.
#[derive(Default)]
struct Versions(RefCell<HashMap<Key, (u32, Instant)>>);

fn key(root: Root) -> Key {
    let place = |code: &Code| (std::ptr::from_ref(code.source) as usize, code.line, code.name);
    let program = root.code().hosts().find(|code| !code.source.is_core);
    let site = root.code().hosts().take_while(|code| code.source.is_core).last().map(|copy| copy.host_line.get());
    ([Some(place(root.code())), program.map(place)], matches!(root, Root::Loop(..)), site.unwrap_or(root.line()))
}

/// Notes the first compilation of `root`. One that comes a `pause` after the last starts the count anew.
pub fn count(root: Root, pause: Duration) {
    let mut versions = vm().state::<Versions>().0.borrow_mut();
    let (count, last) = versions.entry(key(root)).or_insert((0, Instant::now()));
    (*count, *last) = (if last.elapsed() < pause { count.saturating_add(1) } else { 1 }, Instant::now());
}

pub fn in_a_row(root: Root) -> u32 {
    vm().state::<Versions>().0.borrow().get(&key(root)).map_or(0, |versions| versions.0)
}
