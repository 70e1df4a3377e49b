//! The one frozen String for each content, which frozen literals and `String#-@` share. The table is weak.

use crate::gc::{self, Roots, Tracer};
use crate::{Str, builtin, vm};
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::hash::{Hash, Hasher};

struct Content(Str);

impl PartialEq for Content {
    fn eq(&self, other: &Content) -> bool {
        self.0.encoding() == other.0.encoding() && self.0.bytes() == other.0.bytes()
    }
}

impl Eq for Content {}

impl Hash for Content {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.0.bytes());
    }
}

#[derive(Default)]
struct Interned {
    all: RefCell<HashSet<Content, foldhash::fast::RandomState>>,
    /// Those added since the last collection, which are all that a minor one can free.
    recent: RefCell<Vec<Str>>,
    is_registered: Cell<bool>,
}

impl Roots for Interned {
    fn sweep(&self, tracer: &Tracer) {
        let mut all = self.all.borrow_mut();
        for dead in self.recent.take().into_iter().filter(|string| !tracer.is_alive(**string)) {
            all.remove(&Content(dead));
        }
        if tracer.is_full() {
            all.retain(|content| tracer.is_alive(*content.0));
        }
    }
}

impl Str {
    /// The shared frozen String with this content. If there is none yet, a frozen plain String becomes it.
    pub fn interned(self) -> Str {
        let table = vm().state::<Interned>();
        if let Some(known) = table.all.borrow().get(&Content(self)) {
            return known.0;
        }
        if !table.is_registered.replace(true) {
            gc::add_roots(table);
        }
        let is_fit = self.is_frozen() && self.class_id() == builtin::STRING;
        let string = if is_fit { self } else { Str::new(self.bytes(), self.encoding()) };
        string.freeze();
        // Copies of a literal inherit its code range.
        string.is_known_valid();
        table.all.borrow_mut().insert(Content(string));
        table.recent.borrow_mut().push(string);
        string
    }
}
