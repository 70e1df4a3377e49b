//! Finding methods, and knowing when an answer stops being true.
//!
//! Each answer is for one class and one name, and has its own assumption. A change to a table breaks only the
//! answers that come out differently afterwards.

use super::ClassId;
use crate::gc::Tracer;
use crate::{Assumption, Body, Class, Method, Symbol, Table, vm};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};

/// Where a search starts: at the first ancestor, or after a given occurrence of one.
type Start = Option<(Class, usize)>;

#[derive(Clone)]
pub struct Lookup {
    pub method: Option<Method>,
    /// Holds while the answer does. The method lives at least that long.
    pub assumption: Assumption,
    /// What the answer was made from, to tell whether a new search agrees.
    found: Option<Found>,
}

#[derive(Clone, Copy, PartialEq)]
struct Found {
    entry: Method,
    /// An `Inherited` entry that came first.
    visibility_from: Option<Method>,
    occurrence: usize,
}

#[derive(Default)]
pub(crate) struct Lookups {
    answers: Table<FxHashMap<Symbol, Vec<(Start, Lookup)>>>,
    /// How many methods were found without keeping the answer.
    unremembered: Cell<u8>,
}

impl Lookups {
    pub fn trace(&self, tracer: &mut Tracer) {
        for (start, lookup) in self.answers.read().values().flatten() {
            tracer.mark(start.map(|(class, _)| class));
            tracer.mark(lookup.method);
        }
    }

    pub fn invalidate_all(&self, class: ClassId, cause: impl Fn() -> String) {
        let all = std::mem::take(&mut *self.answers.write(()));
        all.keys().for_each(|&name| vm().classes.methods.line(class, name).set(None));
        all.into_values().flatten().for_each(|(_, lookup)| lookup.assumption.invalidate(&cause));
    }
}

const UNREMEMBERED_FINDS: u8 = 200;
const RECENT: usize = 2048;
type Recent = Cell<Option<(ClassId, Symbol, Option<Method>)>>;

pub(crate) struct Index {
    /// For each name, the classes that have an answer for it. Weak.
    askers: RefCell<FxHashMap<Symbol, FxHashSet<Class>>>,
    /// A direct-mapped cache of answers, for calls that have no cache of their own.
    recent: Box<[Recent; RECENT]>,
    /// For a few names, that no table has gained or lost it since the assumption was asked for.
    untouched: RefCell<FxHashMap<Symbol, Assumption>>,
}

impl Default for Index {
    fn default() -> Index {
        Index {
            askers: RefCell::default(),
            recent: Box::new([const { Cell::new(None) }; RECENT]),
            untouched: RefCell::default(),
        }
    }
}

impl Index {
    #[inline(always)]
    fn line(&self, class: ClassId, name: Symbol) -> &Recent {
        &self.recent[((name.value().bits() >> 8) as usize ^ (class.0 as usize).wrapping_mul(0x9e5)) % RECENT]
    }

    pub fn sweep(&self, is_alive: impl Fn(&Class) -> bool) {
        self.askers.borrow_mut().retain(|name, classes| {
            classes.retain(|class| is_alive(class) && class.lookups.answers.read().contains_key(name));
            !classes.is_empty()
        });
    }
}

/// Holds until a method called `name` is defined or removed anywhere. It is never renewed.
pub fn untouched(name: Symbol) -> Assumption {
    vm().classes.methods.untouched.borrow_mut().entry(name).or_default().clone()
}

/// Holds while every object has the methods of Kernel.
pub fn all_have_kernel() -> Assumption {
    untouched(crate::sym!("%all_have_kernel"))
}

impl ClassId {
    /// The method that a call of `name` on an instance runs.
    #[inline]
    pub fn find_method(self, name: Symbol) -> Option<Method> {
        let line = vm().classes.methods.line(self, name);
        match line.get() {
            Some((class, cached, method)) if class == self && cached == name => method,
            _ => self.find_and_remember(name, line),
        }
    }

    fn find_and_remember(self, name: Symbol, line: &Recent) -> Option<Method> {
        let class = self.get();
        // Most singleton classes die young, and remembering an answer costs as much as finding it many times.
        if let Some(superclass) = class.superclass().filter(|_| class.may_be_fleeting()) {
            class.lookups.unremembered.update(|finds| finds + 1);
            match class.own_method(name) {
                None => return superclass.find_method(name),
                Some(own) if !matches!(own.body, Body::Undefined | Body::Inherited) => return Some(own),
                Some(_) => {}
            }
        }
        let method = class.lookup(name).method;
        line.set(Some((self, name, method)));
        method
    }
}

impl Class {
    pub fn find_method(self, name: Symbol) -> Option<Method> {
        self.id.find_method(name)
    }

    /// Whether this is a little used singleton class with no modules of its own.
    fn may_be_fleeting(self) -> bool {
        self.lookups.unremembered.get() < UNREMEMBERED_FINDS
            && self.attached().is_some()
            && self.chain.read().len() == 1
    }

    pub fn lookup(self, name: Symbol) -> Lookup {
        self.lookup_from(None, name)
    }

    /// What `super` in `method` runs, on an instance of this class.
    pub fn lookup_super(self, method: Method) -> Lookup {
        self.lookup_from(Some((method.origin, method.occurrence)), method.original_name)
    }

    fn lookup_from(self, start: Start, name: Symbol) -> Lookup {
        if let Some((_, known)) =
            self.lookups.answers.read().get(&name).into_iter().flatten().find(|known| known.0 == start)
        {
            return known.clone();
        }
        let found = self.search(start, name);
        let method = found.map(|Found { entry, visibility_from, occurrence }| match visibility_from {
            None if occurrence == 0 => entry,
            _ => entry.changed(|data| {
                data.occurrence = occurrence;
                data.visibility = visibility_from.unwrap_or(entry).visibility;
            }),
        });
        let lookup = Lookup { method, assumption: Assumption::default(), found };
        self.lookups.answers.write(self).entry(name).or_default().push((start, lookup.clone()));
        vm().classes.methods.askers.borrow_mut().entry(name).or_default().insert(self);
        lookup
    }

    fn search(self, start: Start, name: Symbol) -> Option<Found> {
        // A method of a module that was bound to an object without that module has all the ancestors after it.
        let position =
            |(origin, occurrence)| self.ancestors().enumerate().filter(|&(_, class)| class == origin).nth(occurrence);
        // After a refinement comes what it refines, with the modules that this prepends.
        let refined = || position((start?.0.refined()?.ancestors().next()?, 0)).map(|(index, _)| index);
        let skipped = start.and_then(position).map(|(index, _)| index + 1).or_else(refined).unwrap_or(0);
        let mut visibility_from = None;
        for (index, class) in self.ancestors().enumerate().skip(skipped) {
            let Some(entry) = class.own_method(name) else { continue };
            match entry.body {
                Body::Undefined => return None,
                Body::Inherited => visibility_from = visibility_from.or(Some(entry)),
                _ => {
                    let earlier = self.ancestors().take(if skipped == 0 { 0 } else { index });
                    return Some(Found {
                        entry,
                        visibility_from,
                        occurrence: earlier.filter(|&other| other == class).count(),
                    });
                }
            }
        }
        None
    }

    fn recheck(self, name: Symbol, cause: &dyn Fn() -> String) {
        let mut table = self.lookups.answers.write(self);
        let Some(answers) = table.get_mut(&name) else { return };
        let stale: Vec<_> =
            answers.extract_if(.., |(start, lookup)| self.search(*start, name) != lookup.found).collect();
        if answers.is_empty() {
            table.remove(&name);
        }
        drop(table);
        for (_, lookup) in stale {
            vm().classes.methods.line(self.id, name).set(None);
            lookup.assumption.invalidate(cause);
        }
    }
}

pub(super) fn method_changed(owner: Class, name: Symbol, change: &str) {
    let cause = || match owner.attached() {
        Some(object) => format!("{object:?}.{name} was {change}"),
        None => format!("{owner}#{name} was {change}"),
    };
    let untouched = vm().classes.methods.untouched.borrow().get(&name).cloned();
    untouched.into_iter().for_each(|assumption| assumption.invalidate(cause));
    if owner.refined().is_some() {
        super::refinement::method_changed(name, cause);
    }
    recheck_below(owner, name, &cause);
}

/// Searches again for `name` in `owner` and in all that inherit from it.
pub(super) fn recheck_below(owner: Class, name: Symbol, cause: &dyn Fn() -> String) {
    if owner.dependents.borrow().is_empty() {
        return owner.recheck(name, cause);
    }
    let askers = vm().classes.methods.askers.borrow();
    let affected: Vec<Class> =
        askers.get(&name).into_iter().flatten().copied().filter(|class| class.inherits(owner)).collect();
    drop(askers);
    affected.into_iter().for_each(|class| class.recheck(name, cause));
}
