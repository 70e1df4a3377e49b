//! The inline cache that every specializing node is made of: a short list of keys, each with what to do for it.
//!
//! A cache only moves forward: empty, one entry, several, and then *open*, when keys that it has no room for take the
//! generic path. An entry drops out when one of its assumptions breaks, so it need not keep anything alive.
//!
//! Entries are counted references. One that has dropped out is freed, so whoever uses its action across a safepoint
//! or an [`Cache::extend`] must [`Entry::pin`] it.

use std::cell::Cell;
use std::rc::Rc;
use truby_runtime::{Assumption, Value, stack};

/// The key of an entry that needs no test.
pub const ANY: u64 = u64::MAX;
/// The key of an entry that is not to be kept.
const DECLINED: u64 = ANY - 1;
/// A site that has lost this many entries is not expected to keep the next.
const MOST_DROPPED: u32 = 100;

pub struct Entry<E: 'static> {
    pub key: u64,
    pub assumption: Assumption,
    pub second_assumption: Option<Assumption>,
    /// How often the interpreter chose it, while it had to choose.
    pub count: Cell<u32>,
    next: Link<E>,
    pub action: E,
}

/// A changeable place that keeps an entry alive.
pub struct Link<E: 'static>(Cell<Option<&'static Entry<E>>>);

impl<E> Default for Link<E> {
    fn default() -> Link<E> {
        Link(Cell::new(None))
    }
}

impl<E> Link<E> {
    #[inline(always)]
    pub fn get(&self) -> Option<&'static Entry<E>> {
        self.0.get()
    }

    pub fn set(&self, entry: Option<Rc<Entry<E>>>) {
        // SAFETY: the link holds one count of its entry, from `into_raw` until `from_raw`.
        drop(unsafe { self.0.replace(entry.map(|entry| &*Rc::into_raw(entry))).map(|old| Rc::from_raw(old)) });
    }
}

impl<E> Drop for Link<E> {
    fn drop(&mut self) {
        self.set(None);
    }
}

impl<E> Entry<E> {
    #[inline(always)]
    pub fn pin(&'static self) -> Rc<Entry<E>> {
        // SAFETY: only a link lends an entry for this long, and it has it from an `Rc`.
        unsafe {
            Rc::increment_strong_count(self);
            Rc::from_raw(self)
        }
    }

    /// Pins an entry whose action owns something. Any other action is copied before it is used.
    #[inline(always)]
    pub fn pin_for_use(&'static self) -> Option<Rc<Entry<E>>> {
        std::mem::needs_drop::<E>().then(|| self.pin())
    }

    /// Runs `body`, which may run Ruby code, with the entry [pinned for use](Entry::pin_for_use).
    #[inline(always)]
    pub fn while_pinned<R>(&'static self, body: impl FnOnce() -> R) -> R {
        if std::mem::needs_drop::<E>() { stack::hold(self.pin(), |_| body()) } else { body() }
    }

    pub fn new(key: u64, assumption: Assumption, action: E) -> Entry<E> {
        Entry { key, assumption, second_assumption: None, count: Cell::new(0), next: Link::default(), action }
    }

    /// An entry that is right for good. Its key must not be a class or a value on the heap, which can die.
    pub fn lasting(key: u64, action: E) -> Entry<E> {
        Entry::new(key, Assumption::default(), action)
    }

    pub fn also_assuming(self, assumption: Assumption) -> Entry<E> {
        Entry { second_assumption: Some(assumption), ..self }
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.assumption.holds() && self.second_assumption.as_ref().is_none_or(Assumption::holds)
    }
}

impl<E> Entry<Option<E>> {
    /// For the identity of a value that the site can do nothing special with. One on the heap gets no entry, since
    /// nothing would say when it dies.
    pub fn unwanted(key: u64) -> Entry<Option<E>> {
        Entry::lasting(if Value::from_immediate(key).is_some() { key } else { DECLINED }, None)
    }
}

pub struct Cache<E: 'static> {
    first: Link<E>,
    /// How often the interpreter took the generic path.
    pub generic_count: Cell<u32>,
    /// How many entries have dropped out.
    dropped: Cell<u32>,
}

impl<E> Default for Cache<E> {
    fn default() -> Cache<E> {
        Cache { first: Link::default(), generic_count: Cell::new(0), dropped: Cell::new(0) }
    }
}

impl<E> Cache<E> {
    /// The oldest entry, which may have stopped being valid.
    #[inline(always)]
    pub fn first(&self) -> Option<&'static Entry<E>> {
        self.first.get()
    }

    /// The entry, if there is just one.
    pub fn only(&self) -> Option<&'static Entry<E>> {
        self.first().filter(|entry| entry.next.get().is_none() && entry.is_valid())
    }

    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = &'static Entry<E>> {
        std::iter::successors(self.first(), |entry| entry.next.get())
    }

    /// The valid entries that the interpreter has chosen.
    pub fn used_entries(&self) -> impl Iterator<Item = &'static Entry<E>> {
        self.entries().filter(|entry| entry.is_valid() && entry.count.get() > 0)
    }

    /// Whether compiled code needs the generic path: some keys have no entry, or entries never last.
    pub fn is_open(&self) -> bool {
        self.generic_count.get() > 0 || self.dropped.get() >= MOST_DROPPED && self.used_entries().next().is_none()
    }

    #[inline(always)]
    pub fn find(&self, key: u64) -> Option<&'static Entry<E>> {
        // `Iterator::find` would not be inlined into the interpreter's actions.
        let mut entry = self.first()?;
        while !((entry.key == key || entry.key == ANY) && entry.is_valid()) {
            entry = entry.next.get()?;
        }
        Some(entry)
    }

    /// The entry for `key`, counted as the interpreter's choice.
    #[inline(always)]
    pub fn choose(&self, key: u64) -> Option<&'static Entry<E>> {
        self.find(key).inspect(|entry| entry.count.update(|count| count.wrapping_add(1)))
    }

    /// Adds the entry that `make` gives, unless there are `limit` already.
    #[cold]
    pub fn extend(&self, limit: usize, make: impl FnOnce() -> Entry<E>) -> Option<&'static Entry<E>> {
        let (mut link, mut length) = (&self.first, 0);
        while let Some(entry) = link.get() {
            if entry.is_valid() {
                (link, length) = (&entry.next, length + 1);
            } else {
                let next = entry.next.get().map(Entry::pin);
                entry.next.set(None);
                link.set(next);
                self.dropped.update(|count| count.saturating_add(1));
            }
        }
        let entry = (length < limit).then(make).filter(|entry| entry.key != DECLINED)?;
        link.set(Some(Rc::new(entry)));
        link.get()
    }
}
