//! Allocation, and the collector's knowledge of Ruby: what the roots are and what each kind of value refers to.

use crate::value::{NEEDS_BARRIER, foreign, header, object};
use crate::{Array, Env, Hash, Kind, Proc, Result, Str, Value, builtin, class, error, safepoint, stack, vm};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::time::{Duration, Instant};
use truby_heap::Heap;

/// A table outside the heap that takes part in collections.
pub trait Roots {
    /// Marks what must stay alive. In a minor collection, only values stored since the last one matter.
    fn trace(&self, _tracer: &mut Tracer) {}
    /// Marks what belongs to the frames in `stack`, which a full collection has found to be alive.
    fn trace_frames(&self, _stack: Range<usize>, _tracer: &mut Tracer) {}
    /// Called once marking is over, to forget values that are not [`Tracer::is_alive`].
    fn sweep(&self, _tracer: &Tracer) {}
}

#[derive(Default)]
pub struct Collector {
    remembered: RefCell<Vec<Value>>,
    /// Values that never die, and that no collection has seen yet.
    new_permanent: RefCell<Vec<Value>>,
    permanent: RefCell<Vec<Value>>,
    young_droppable: RefCell<Vec<Value>>,
    old_droppable: RefCell<Vec<Value>>,
    /// The values that have gained a companion since the last collection.
    new_owners: RefCell<Vec<Value>>,
    roots: RefCell<Vec<&'static dyn Roots>>,
    pub disabled: Cell<bool>,
    stressed: Cell<bool>,
    pub count: Cell<usize>,
    pub full_count: Cell<usize>,
    /// How long all collections have taken.
    pub time: Cell<Duration>,
}

#[inline(always)]
fn heap<'a>() -> &'a mut Heap {
    // SAFETY: one thread uses the heap, and each borrow ends within the expression that takes it.
    unsafe { &mut *vm().heap.get() }
}

/// A cell of at least `size` bytes. The caller fills in all that `header` promises before the next safepoint.
#[inline(always)]
pub(crate) fn allocate(header: u64, size: usize) -> Value {
    let cell = allocate_raw(size);
    // SAFETY: the cell is ours, and has at least one word.
    unsafe {
        *(cell as *mut u64) = header;
        Value::from_bits(cell as u64)
    }
}

/// The address of a cell that must be a valid object by the next safepoint.
#[inline(always)]
pub fn allocate_raw(size: usize) -> usize {
    heap().allocate(size).unwrap_or_else(|| out_of_memory())
}

/// Storage for at least `bytes`, and how many it really has.
pub(crate) fn allocate_storage(kind: Kind, bytes: usize) -> Result<(*mut u8, usize)> {
    let size = truby_heap::cell_size(bytes.saturating_add(8).max(16));
    let cell = heap().allocate(size).ok_or_else(error::no_memory)?;
    // SAFETY: the cell is ours, and has at least one word.
    unsafe { *(cell as *mut u64) = header(builtin::INTERNAL, kind) };
    Ok(((cell + 8) as *mut u8, size - 8))
}

/// Ends the process, when there is no memory even for a small object.
#[cold]
pub fn out_of_memory() -> ! {
    (vm().hooks.flush_output)();
    give_up()
}

fn give_up() -> ! {
    eprintln!("truby: failed to allocate memory (NoMemoryError)");
    std::process::exit(1)
}

/// The cell around `address`, which is inside a live one or outside the heap.
pub(crate) fn enclosing(address: usize) -> Option<Value> {
    // SAFETY: the heap gives the start of a cell.
    heap().enclosing(address).map(|cell| unsafe { Value::from_bits(cell as u64) })
}

/// The value in use whose cell `word`, which may be any bits, points into.
pub(crate) fn find(word: usize) -> Option<Value> {
    // SAFETY: the heap gives the start of a cell that it has handed out.
    heap().find(word).map(|cell| unsafe { Value::from_bits(cell.start as u64) })
}

/// Counts memory from Rust's allocator that a heap value owns.
pub fn account(bytes: usize) {
    heap().account(bytes);
}

pub fn old_bytes() -> usize {
    heap().old_bytes()
}

fn set_flags(value: Value, flags: u8) {
    // SAFETY: the first byte of a cell is the collector's.
    unsafe { *value.word::<u8>(0) = flags };
}

#[cold]
pub fn remember(object: Value) {
    set_flags(object, 0);
    vm().collector.remembered.borrow_mut().push(object);
}

pub(crate) fn drop_when_dead(value: Value) {
    vm().collector.young_droppable.borrow_mut().push(value);
}

/// Makes `companion` live for as long as `owner` does.
pub(crate) fn add_companion(owner: Value, companion: Value) {
    vm().companions.borrow_mut().insert(owner, companion);
    vm().collector.new_owners.borrow_mut().push(owner);
}

/// Keeps `value` alive for good.
pub fn keep<T: Copy + Into<Value>>(value: T) -> T {
    if value.into().is_pointer() {
        vm().collector.new_permanent.borrow_mut().push(value.into());
    }
    value
}

pub fn add_roots(roots: &'static dyn Roots) {
    vm().collector.roots.borrow_mut().push(roots);
}

/// Collects very often from now on, and verifies the write barrier.
pub fn stress() {
    vm().collector.stressed.set(true);
    collect_often(true);
}

/// What `GC.stress=` switches. It cannot undo [`stress`].
pub fn collect_often(on: bool) {
    if on || vm().collector.stressed.get() { heap().fix_nursery(96 << 10) } else { heap().free_nursery() }
}

pub struct Tracer {
    heap: &'static mut Heap,
    pending: Vec<Value>,
    /// Element storage that a stack points into. If its owner turns out to be dead, it must keep the elements itself.
    orphans: Vec<Range<usize>>,
    /// Shared element storage that a stack points into. It keeps its elements, as a live owner may have only some.
    shared: rustc_hash::FxHashSet<usize>,
    /// By class id, in a full collection: whether an instance was reached.
    instantiated: Vec<bool>,
    full: bool,
    is_verifying: bool,
    /// The values whose companions may be unmarked. Once these have been gone through, each visit looks for its own.
    owners: Vec<Value>,
    seeks_companions: bool,
    visited: usize,
    /// What the values that this collection has made old own of Rust's allocator.
    outside: usize,
}

impl Tracer {
    pub fn is_full(&self) -> bool {
        self.full
    }

    /// Counts memory from Rust's allocator towards the next full collection. For the `trace` of a value that owns it.
    pub fn weigh(&mut self, bytes: usize) {
        self.outside += if self.is_verifying { 0 } else { bytes };
    }

    pub fn is_alive(&self, value: Value) -> bool {
        !value.is_pointer() || self.heap.is_marked(value.bits() as usize)
    }

    #[inline(always)]
    pub fn mark(&mut self, value: impl Into<Value>) {
        let value = value.into();
        if value.is_pointer() && self.heap.mark(value.bits() as usize) {
            self.pending.push(value);
        }
    }

    #[inline(always)]
    pub fn mark_all(&mut self, values: &[Value]) {
        self.visited += values.len();
        values.iter().for_each(|&value| self.mark(value));
    }

    /// Marks the cell that `address` points into.
    #[inline]
    pub(crate) fn mark_storage(&mut self, address: usize) {
        self.mark(enclosing(address));
    }

    /// Marks whatever the words of `range` may point into.
    ///
    /// # Safety
    /// The range is readable.
    pub unsafe fn scan(&mut self, range: Range<usize>) {
        // A stale word on a stopped stack may point at a cell that has been used again since, with no barrier due.
        if self.is_verifying {
            return;
        }
        if self.full {
            vm().collector.roots.borrow().iter().for_each(|roots| roots.trace_frames(range.clone(), self));
        }
        self.visited += range.len() / 8;
        for address in (range.start.next_multiple_of(8)..range.end).step_by(8) {
            // SAFETY: the caller vouches for the range, and the heap for the cell.
            let word = unsafe { (address as *const usize).read_volatile() };
            if let Some(cell) = self.heap.find(word) {
                // SAFETY: the heap found a cell in use there.
                let value = unsafe { Value::from_bits(cell.start as u64) };
                if value.kind() == Kind::Values { self.note_storage(value, cell) } else { self.mark(value) }
            }
        }
    }

    fn note_storage(&mut self, storage: Value, cell: Range<usize>) {
        let is_shared = storage.shape_key() & crate::value::array::SHARED != 0;
        if !is_shared || (self.full || !self.is_alive(storage)) && self.shared.insert(cell.start) {
            self.orphans.push(cell);
        }
    }

    #[inline(always)]
    fn visit(&mut self, value: Value) {
        set_flags(value, NEEDS_BARRIER);
        if self.full {
            let class = value.class_id();
            if !std::mem::replace(&mut self.instantiated[class.0 as usize], true) {
                self.mark(class.get());
            }
        }
        match value.kind() {
            Kind::Object => object::trace(value, self),
            Kind::Array => value.cast::<Array>().into_iter().for_each(|array| array.trace(self)),
            Kind::String => value.cast::<Str>().into_iter().for_each(|string| string.trace(self)),
            Kind::Hash => value.cast::<Hash>().into_iter().for_each(|hash| hash.trace(self)),
            Kind::Proc => value.cast::<Proc>().into_iter().for_each(|block| block.trace(self)),
            Kind::Env => value.cast::<Env>().into_iter().for_each(|env| env.trace(self)),
            Kind::Foreign => (foreign::operations(value).trace)(value, self),
            Kind::Immediate | Kind::Float | Kind::Bytes | Kind::Values => {}
        }
    }

    /// Marks all that the values marked so far reach.
    pub fn drain(&mut self) {
        loop {
            while let Some(value) = self.pending.pop() {
                self.visit(value);
                if self.seeks_companions {
                    self.mark_companion(value);
                }
            }
            for owner in std::mem::take(&mut self.owners) {
                if self.is_alive(owner) { self.mark_companion(owner) } else { self.seeks_companions = true }
            }
            while self.pending.is_empty() {
                let Some(storage) = self.orphans.pop() else { return };
                if self.heap.mark(storage.start) || self.shared.contains(&storage.start) {
                    // SAFETY: this is a cell of the heap.
                    unsafe { self.scan(storage) };
                }
            }
        }
    }

    fn mark_companion(&mut self, owner: Value) {
        self.mark(vm().companions.borrow().get(&owner).copied());
    }

    /// Panics if an old object refers to a young one that the barrier did not report.
    fn verify_barriers(&mut self) {
        self.is_verifying = true;
        for cell in self.heap.marked_cells() {
            // SAFETY: a marked cell is alive.
            let value = unsafe { Value::from_bits(cell as u64) };
            self.visit(value);
            assert!(self.pending.is_empty(), "no write barrier for {:?} in {value:?}", self.pending);
        }
    }
}

pub(crate) fn collect_if_due() {
    let collector = &vm().collector;
    if heap().wants_collection() && !collector.disabled.get() {
        collect(heap().wants_full_collection() || collector.stressed.get() && collector.count.get() % 8 == 7);
    }
}

impl crate::Cx {
    /// A collection that need not be `full` still is when one is due.
    pub fn collect_garbage(self, full: bool) {
        collect(full || heap().wants_full_collection());
    }

    /// Every object that a full collection leaves, internal ones excepted.
    pub fn live_objects(self) -> Array {
        collect(true);
        // SAFETY: a marked cell is alive.
        let values = heap().marked_cells().into_iter().map(|cell| unsafe { Value::from_bits(cell as u64) });
        values.filter(|value| value.class_id() != builtin::INTERNAL).collect()
    }
}

fn collect(full: bool) {
    let collector = &vm().collector;
    let start = Instant::now();
    heap().begin(full);
    let instantiated = vec![false; if full { class::id_count() } else { 0 }];
    let new_owners = collector.new_owners.take();
    let owners = if full { vm().companions.borrow().keys().copied().collect() } else { new_owners };
    let mut tracer = Tracer {
        heap: heap(),
        pending: Vec::new(),
        orphans: Vec::new(),
        shared: Default::default(),
        instantiated,
        full,
        is_verifying: false,
        owners: owners.clone(),
        seeks_companions: false,
        visited: 0,
        outside: 0,
    };

    let remembered = collector.remembered.take();
    if full {
        tracer.mark_all(&collector.permanent.borrow());
    } else {
        remembered.into_iter().for_each(|object| tracer.visit(object));
    }
    tracer.mark_all(&collector.new_permanent.borrow());
    collector.permanent.borrow_mut().append(&mut collector.new_permanent.borrow_mut());
    vm().trace(&mut tracer);
    stack::scan_current(&mut tracer);
    let rescanned = tracer.visited * 8;
    let roots = collector.roots.borrow().clone();
    roots.iter().for_each(|roots| roots.trace(&mut tracer));
    tracer.drain();
    if collector.stressed.get() && !full {
        tracer.verify_barriers();
    }

    roots.iter().for_each(|roots| roots.sweep(&tracer));
    for owner in owners.into_iter().filter(|&owner| !tracer.is_alive(owner)) {
        vm().companions.borrow_mut().remove(&owner);
    }
    if full {
        class::sweep(&tracer);
    }
    let mut droppable = collector.young_droppable.take();
    if full {
        droppable.append(&mut collector.old_droppable.borrow_mut());
    }
    // SAFETY: this is called once for each dead value, which leaves the list here.
    let drop = |value| unsafe { (foreign::operations(value).drop)(value) };
    let mut last = Vec::new();
    for value in droppable {
        if tracer.is_alive(value) {
            collector.old_droppable.borrow_mut().push(value);
        } else if foreign::operations(value).drops_last {
            last.push(value);
        } else {
            drop(value);
        }
    }
    last.into_iter().for_each(drop);
    heap().finish(full, if full { tracer.visited * 8 } else { rescanned }, tracer.outside);
    // What is left lets the program unwind. A small object that finds no room at all ends the process.
    if full && heap().is_nearly_full() {
        safepoint::defer(|_| Err(error::no_memory()));
    }
    collector.time.update(|time| time + start.elapsed());
    collector.count.update(|count| count + 1);
    collector.full_count.update(|count| count + usize::from(full));
}

pub(crate) fn new_heap() -> Heap {
    Heap::new(safepoint::request).unwrap_or_else(|_| give_up())
}
