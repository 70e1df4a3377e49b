//! Where trees are allocated, and the one routine that copies them.

use crate::node::{Action, GlobalAccess, Kind, Node, Site, Tree, set_tree, tree_of};
use crate::semantics::field::FieldAccess;
use std::cell::{Cell, OnceCell, RefCell};
use std::sync::OnceLock;
use truby_runtime::code::Outline;
use truby_runtime::frame::Frame;
use truby_runtime::gc::{self, Roots, Tracer};
use truby_runtime::{Code, Foreign, Gc, Result, Scope, Value, builtin, vm};
use typed_arena::Arena;

/// About what a node that has run takes, with its share of lists, sites and caches.
const NODE_BYTES: usize = size_of::<Node>() * 3 / 2;

/// The trees of one file, `eval` or copy. It is on the heap, and lives while any of its code does. It is complete
/// before the next safepoint, so it needs no barrier.
#[derive(Default)]
pub struct Unit {
    nodes: OnceCell<Arena<Node>>,
    lists: OnceCell<Arena<Tree>>,
    /// A copy uses those of its original.
    sites: OnceCell<Arena<Site>>,
    outlines: OnceCell<Arena<Outline>>,
    kept: RefCell<Vec<Value>>,
}

impl Foreign for Unit {
    /// Breaking an assumption walks the stacks, those of dead fibers too.
    const DROPS_LAST: bool = true;

    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark_all(&self.kept.borrow());
        tracer.weigh(self.nodes.get().map_or(0, Arena::len) * NODE_BYTES);
    }
}

#[derive(Default)]
struct Shared {
    /// All code that is not the core library's, and how much of it a minor collection cannot free.
    program: RefCell<Vec<&'static Code>>,
    old: Cell<usize>,
}

impl Roots for Shared {
    fn sweep(&self, tracer: &Tracer) {
        let (mut program, first) = (self.program.borrow_mut(), if tracer.is_full() { 0 } else { self.old.get() });
        program.extract_if(first.., |code| !tracer.is_alive((*code).into())).for_each(drop);
        self.old.set(program.len());
    }
}

/// What a node does first: choose its real action.
static LINK: OnceLock<Action> = OnceLock::new();

/// Tells new nodes how to reach the interpreter.
pub fn set_first_action(link: Action) {
    if LINK.set(link).is_ok() {
        gc::add_roots(vm().state::<Shared>());
    }
}

#[inline(never)]
fn first_action(frame: &Frame, node: Tree) -> Result {
    LINK.get().expect("an interpreter is installed")(frame, node)
}

impl Unit {
    pub fn create() -> &'static Unit {
        Gc::new(builtin::INTERNAL, Unit::default()).payload()
    }

    /// Tells a new unit how many nodes to expect, and how many new call sites. Most units hold one small method.
    pub fn expect(&self, counts: impl FnOnce() -> (usize, usize)) {
        if self.nodes.get().is_some() {
            return;
        }
        let (nodes, sites) = counts();
        self.nodes.get_or_init(|| Arena::with_capacity(nodes));
        self.lists.get_or_init(|| Arena::with_capacity(nodes * 2 / 3));
        if sites > 0 {
            self.sites.get_or_init(|| Arena::with_capacity(sites));
        }
    }

    /// A node may have only one parent.
    pub fn node(&'static self, line: i32, kind: Kind) -> Tree {
        match kind {
            Kind::Literal(value) if value.is_pointer() => self.keep(value),
            Kind::String(string) => self.keep(string),
            Kind::Block { code, .. } => self.keep(code),
            _ => {}
        }
        let action = Cell::new(first_action as Action);
        self.nodes.get_or_init(Arena::new).alloc(Node {
            action,
            shortcut: Cell::new(0),
            line,
            starts_line: Cell::new(false),
            kind,
        })
    }

    pub fn list(&'static self, trees: &[Tree]) -> &'static [Tree] {
        self.lists.get_or_init(Arena::new).alloc_extend(trees.iter().copied())
    }

    pub fn site(&'static self, site: Site) -> &'static Site {
        self.sites.get_or_init(Arena::new).alloc(site)
    }

    /// Keeps `value` alive as long as the unit is.
    pub fn keep(&self, value: impl Into<Value>) {
        self.kept.borrow_mut().push(value.into());
    }

    pub fn code(&'static self, outline: Outline, tree: Tree) -> &'static Code {
        let outline = self.outlines.get_or_init(|| Arena::with_capacity(1)).alloc(outline);
        complete(Code::new(self.value(), outline, 0, None), tree)
    }

    fn value(&'static self) -> Value {
        Gc::<Unit>::containing(std::ptr::from_ref(self) as usize).expect("a unit is on the heap").value()
    }

    fn copy_code(
        &'static self,
        original: &'static Code,
        split_depth: u8,
        host: Option<&'static Code>,
    ) -> &'static Code {
        let code = Code::new(self.value(), original.outline, split_depth, host);
        code.parent.set(original.parent.get());
        code.set_owner(original.owner());
        complete(code, self.copy(tree_of(original), split_depth))
    }

    /// The same tree as it was before it ever ran.
    pub fn copy(&'static self, node: Tree, split_depth: u8) -> Tree {
        let one = |child| self.copy(child, split_depth);
        let all = |children: &[Tree]| {
            self.list(&children.iter().copied().map(one).collect::<smallvec::SmallVec<[Tree; 6]>>())
        };
        let kind = match node.kind {
            Kind::Literal(value) => Kind::Literal(value),
            Kind::String(string) => Kind::String(string),
            Kind::Array(elements) => Kind::Array(all(elements)),
            Kind::Block { code, is_lambda } => Kind::Block { code: self.copy_code(code, split_depth, None), is_lambda },
            Kind::Environment => Kind::Environment,
            Kind::Scope => Kind::Scope,
            Kind::Read(slot) => Kind::Read(slot),
            Kind::Write(slot, value) => Kind::Write(slot, one(value)),
            Kind::ReadField(ref field) => Kind::ReadField(FieldAccess::new(field.name)),
            Kind::WriteField(ref field, value) => Kind::WriteField(FieldAccess::new(field.name), one(value)),
            Kind::Constant { name, parent, .. } => Kind::constant(name, parent.map(one)),
            Kind::ReadGlobal(ref global) => Kind::ReadGlobal(GlobalAccess::new(global.name)),
            Kind::WriteGlobal(ref global, value) => Kind::WriteGlobal(GlobalAccess::new(global.name), one(value)),
            Kind::Identical(a, b) => Kind::Identical(one(a), one(b)),
            Kind::Sequence(steps) => Kind::Sequence(all(steps)),
            Kind::Branch { test, then, otherwise, .. } => Kind::branch(one(test), then.map(one), otherwise.map(one)),
            Kind::Loop(ref repeat) => Kind::repeat(one(repeat.test), one(repeat.body)),
            Kind::Catch { label, remote, body, .. } => Kind::catch(label, remote, one(body)),
            Kind::Jump { label, depth, value } => Kind::Jump { label, depth, value: one(value) },
            Kind::Rescue { body, slot, clause, .. } => Kind::rescue(one(body), slot, one(clause)),
            Kind::Ensure { body, cleanup, .. } => Kind::ensure(one(body), one(cleanup)),
            Kind::Call(ref call) => Kind::call(call.site, one(call.receiver), all(call.arguments), call.block.map(one)),
        };
        let copy = self.node(node.line, kind);
        copy.starts_line.set(node.starts_line.get());
        copy
    }
}

fn copy(code: &'static Code, split_depth: u8, host: Option<&'static Code>, scope: Scope) -> &'static Code {
    let unit = Unit::create();
    unit.expect(|| (code.nodes_with_blocks.get() as usize, 0));
    unit.keep(code);
    unit.copy_code(code, split_depth, host).in_scope(scope)
}

/// A copy of `code` for another lexical scope.
pub fn rescope(code: &'static Code, scope: Scope) -> &'static Code {
    let copy = copy(code, code.split_depth, None, scope);
    copy.set_owner(None);
    copy
}

/// A copy of `code` for one call site in `caller`, so that other callers do not pollute its profiles.
pub fn split(code: &'static Code, caller: &'static Code) -> &'static Code {
    let split = copy(code, caller.split_depth + 1, Some(caller), code.scope());
    split
        .host_line
        .set(truby_runtime::frame::walk(vm().top.get(), |location, _| Some(location.line)).unwrap_or(caller.line));
    split
}

pub fn has_run(node: Tree) -> bool {
    !std::ptr::fn_addr_eq(node.action.get(), first_action as Action)
}

fn for_each_node_in_use(code: &Code, mut visit: impl FnMut(Tree)) {
    let mut pending = vec![tree_of(code)];
    while let Some(node) = pending.pop() {
        if has_run(node) {
            visit(node);
            node.kind.for_each_child(|child| pending.push(child));
        }
    }
}

/// How many nodes of `code` have run, which is about what compiling it costs.
pub fn size_in_use(code: &Code) -> usize {
    let mut count = 0;
    for_each_node_in_use(code, |_| count += 1);
    count
}

/// Visits every node that has run and is not the core library's.
pub fn for_each_program_node_in_use(mut visit: impl FnMut(Tree)) {
    vm().state::<Shared>().program.borrow().iter().for_each(|code| for_each_node_in_use(code, &mut visit));
}

fn complete(code: &'static Code, tree: Tree) -> &'static Code {
    set_tree(code, tree);
    gc::account(code.node_count.get() as usize * NODE_BYTES);
    if !code.source.is_core {
        vm().state::<Shared>().program.borrow_mut().push(code);
    }
    code
}
