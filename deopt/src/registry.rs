//! All the compiled code that exists, and throwing it away.

use crate::activation::{self, Diverted};
use crate::special_variables::Places;
use crate::state::State;
use crate::trace::Tracer as EventTracer;
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::time::Instant;
use truby_ir::abi::Site;
use truby_runtime::gc::{self, Roots, Tracer};
use truby_runtime::{Assumption, Value, vm};
use truby_specializer::heat::Root;

/// What the runtime keeps of a compilation.
pub struct Description {
    pub id: u32,
    pub root: Root,
    /// By `StateId`. A state that no walk can meet has none.
    pub states: Vec<Option<State>>,
    /// The heap values that the code or its states refer to. The root's code holds them, so they die with it.
    pub constants: Rc<[Value]>,
    /// The cache entries that they point into.
    pub entries: Vec<Rc<dyn std::any::Any>>,
    pub assumptions: Vec<Assumption>,
}

pub struct Installed {
    pub description: Rc<Description>,
    pub addresses: Range<usize>,
    pub frame_size: usize,
    pub sites: Vec<Site>,
    /// How many more exits it may take before it is compiled anew.
    pub exits_left: Cell<u32>,
    /// When it will have saved more time than it took to compile.
    pub pays_off: Instant,
}

/// What the registry needs from whoever owns the machine code.
pub struct Backend {
    /// The return address of the outermost compiled frame.
    pub enter_return: usize,
    pub divert: usize,
    /// Told when a root has lost its code, and whether that had paid off.
    pub discarded: fn(Root, bool),
}

/// A compilation, with its address once it is installed.
type Known = (Rc<Description>, Option<usize>);

const RECENT_SITES: usize = 509;
type RecentSite = Cell<Option<(usize, Rc<Installed>, usize)>>;

/// Every exception walks the stack, mostly through the same few sites.
struct RecentSites([RecentSite; RECENT_SITES]);

impl Default for RecentSites {
    fn default() -> RecentSites {
        RecentSites([const { Cell::new(None) }; RECENT_SITES])
    }
}

#[derive(Default)]
pub struct Registry {
    pub backend: OnceCell<Backend>,
    pub tracer: EventTracer,
    /// Everything that is being compiled or is installed.
    known: RefCell<FxHashMap<u32, Known>>,
    /// By address. Discarded code stays until [`Registry::take_unused`], since a frame may be at a poll in it.
    by_address: RefCell<BTreeMap<usize, Rc<Installed>>>,
    discarded: RefCell<Vec<usize>>,
    recent_sites: RecentSites,
    /// The code of the roots that have been compiled since the last collection.
    young: RefCell<Vec<Value>>,
    pub(crate) places: Places,
    /// By frame base.
    pub(crate) diverted: RefCell<BTreeMap<usize, Diverted>>,
}

pub fn registry() -> &'static Registry {
    thread_local!(static REGISTRY: &'static Registry = {
        let registry = vm().state::<Registry>();
        gc::add_roots(registry);
        registry
    });
    REGISTRY.with(|registry| *registry)
}

/// Machine code goes when its root's code dies. A running frame need have no pointer to that, so only a full
/// collection, which looks at every frame, can free it.
impl Roots for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        self.young.take().into_iter().for_each(|code| tracer.mark(code));
        if tracer.is_full() && self.backend.get().is_some() {
            activation::for_each(|activation| tracer.mark(activation.code.description.root.code()));
        }
        for frame in self.diverted.borrow().values() {
            tracer.mark(frame.activation.code.description.root.code());
            tracer.mark(frame.holder().filter(|_| !tracer.is_full()));
        }
    }

    /// The variables of a diverted frame may refer to its own fiber, and must not keep that alive.
    fn trace_frames(&self, stack: Range<usize>, tracer: &mut Tracer) {
        self.diverted.borrow().range(stack).for_each(|(_, frame)| tracer.mark(frame.holder()));
    }

    fn sweep(&self, tracer: &Tracer) {
        if tracer.is_full() {
            for frame in self.diverted.borrow_mut().values_mut() {
                frame.rebuilt.take_if(|rebuilt| !tracer.is_alive(rebuilt.holder.into()));
            }
            let is_dead = |id: &u32| !tracer.is_alive(self.known.borrow()[id].0.root.code().into());
            self.discard(&self.ids().into_iter().filter(is_dead).collect::<Vec<_>>());
        }
    }
}

impl Registry {
    pub(crate) fn backend(&self) -> &Backend {
        self.backend.get().expect("there is compiled code")
    }

    /// Starts to watch over a compilation that has not finished.
    pub fn announce(&self, description: Rc<Description>) {
        description.assumptions.iter().for_each(|assumption| assumption.add_dependent(description.id));
        self.young.borrow_mut().push(description.root.code().into());
        self.known.borrow_mut().insert(description.id, (description, None));
    }

    /// The compilation, unless it has been discarded.
    pub fn description(&self, id: u32) -> Option<Rc<Description>> {
        self.known.borrow().get(&id).map(|known| known.0.clone())
    }

    /// Makes calls of the root run this code.
    pub fn install(&self, code: Installed) {
        let (tier, address) = (code.description.root.tier(), code.addresses.start);
        tier.compiled.set(address);
        tier.entry.set(address);
        self.known.borrow_mut().insert(code.description.id, (code.description.clone(), Some(address)));
        self.by_address.borrow_mut().insert(address, Rc::new(code));
    }

    fn at(&self, address: usize) -> Rc<Installed> {
        self.by_address.borrow().range(..address).next_back().expect("the address is in compiled code").1.clone()
    }

    /// The code that a return address is in, and the index of its site.
    #[inline]
    pub(crate) fn site_at(&self, address: usize) -> (Rc<Installed>, usize) {
        let line = &self.recent_sites.0[address % RECENT_SITES];
        let (_, code, site) = line.take().filter(|known| known.0 == address).unwrap_or_else(|| {
            let code = self.at(address);
            let offset = (address - code.addresses.start) as u32;
            let site = code.sites.binary_search_by_key(&offset, |site| site.return_offset).expect("a call has a site");
            (address, code, site)
        });
        line.set(Some((address, code.clone(), site)));
        (code, site)
    }

    pub(crate) fn is_live(&self, code: &Installed) -> bool {
        self.known.borrow().contains_key(&code.description.id)
    }

    /// The ids of all compilations.
    pub fn ids(&self) -> Vec<u32> {
        self.known.borrow().keys().copied().collect()
    }

    /// Unlinks the compilations, and diverts the frames that are running them.
    pub fn discard(&self, ids: &[u32]) {
        let mut was_installed = false;
        for id in ids {
            let Some((description, address)) = self.known.borrow_mut().remove(id) else { continue };
            description.assumptions.iter().for_each(|assumption| assumption.remove_dependent(*id));
            description.root.tier().compiled.set(0);
            description.root.tier().entry.set(vm().interpret_stub.get());
            self.discarded.borrow_mut().extend(address);
            was_installed |= address.is_some();
            let has_paid_off = address.is_some_and(|address| self.at(address + 1).pays_off <= Instant::now());
            (self.backend().discarded)(description.root, has_paid_off);
        }
        if was_installed {
            activation::divert_discarded();
        }
    }

    /// The addresses of discarded code. Call this only from the interpreter, when nothing can return there.
    pub fn take_unused(&self) -> Vec<Range<usize>> {
        if !self.discarded.borrow().is_empty() {
            self.recent_sites.0.iter().for_each(|line| line.set(None));
            self.places.clear();
        }
        let mut by_address = self.by_address.borrow_mut();
        self.discarded
            .take()
            .iter()
            .filter_map(|address| by_address.remove(address))
            .map(|code| code.addresses.clone())
            .collect()
    }
}

/// Throws away the code that relied on what `cause` ended.
pub fn invalidate(ids: &[u32], cause: &str) {
    let registry = registry();
    ids.iter()
        .filter_map(|&id| registry.description(id))
        .for_each(|description| registry.tracer.invalidated(description.root, cause));
    registry.discard(ids);
}
