//! The kinds of node. They are few: whatever is rare is a call to a function of the `Primitive` module, and whatever
//! has several effects is a tree that the parser builds from these.

use crate::cache::Cache;
use crate::semantics::call::Caches;
use crate::semantics::field::FieldAccess;
use smallvec::SmallVec;
use std::cell::Cell;
use truby_runtime::code::Tier;
use truby_runtime::frame::Frame;
use truby_runtime::global::Global;
use truby_runtime::{Code, Result, Str, Symbol, Value};

pub type Tree = &'static Node;

/// What the interpreter runs for a node in its present state.
pub type Action = fn(&Frame, Tree) -> Result;

pub struct Node {
    pub action: Cell<Action>,
    /// Lets the interpreter skip the action: an immediate value, the byte offset of a slot of the frame, or zero.
    pub shortcut: Cell<u64>,
    pub line: i32,
    /// The node starts a statement on a new line, so tracing reports it.
    pub starts_line: Cell<bool>,
    pub kind: Kind,
}

/// A slot of the environment that is `depth` parents up. Slots are those of [`truby_runtime::env`], so `self`, the
/// block and the context are read like locals.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Slot {
    pub depth: u32,
    pub index: u32,
}

pub enum Kind {
    /// The value is kept alive by the [`Unit`](crate::Unit).
    Literal(Value),
    /// A new String with the content of this frozen one.
    String(Str),
    /// A new Array of the elements.
    Array(&'static [Tree]),
    /// A new Proc of the code and the present environment, which must be `captured`.
    Block {
        code: &'static Code,
        is_lambda: bool,
    },
    /// The present environment, which must be `captured`, for a primitive.
    Environment,
    /// The lexical scope, for a primitive.
    Scope,
    Read(Slot),
    Write(Slot, Tree),
    /// An instance variable of `self`.
    ReadField(FieldAccess),
    WriteField(FieldAccess, Tree),
    /// `NAME`, or `parent::NAME`. Make it with [`Kind::constant`].
    Constant {
        name: Symbol,
        parent: Option<Tree>,
        cache: Cache<Option<Value>>,
    },
    ReadGlobal(GlobalAccess),
    WriteGlobal(GlobalAccess, Tree),
    /// `equal?`, which cannot be redefined. Comparing with a literal `false` or `nil` gives a cheap test.
    Identical(Tree, Tree),
    /// At least one node. The last gives the value.
    Sequence(&'static [Tree]),
    /// An absent arm gives the value of the test, so this is `&&` and `||` too. Make it with [`Kind::branch`].
    Branch {
        test: Tree,
        then: Option<Tree>,
        otherwise: Option<Tree>,
        profile: BranchProfile,
    },
    /// Gives `nil`. Make it with [`Kind::repeat`].
    Loop(Box<Loop>),
    /// Gives the value of the body, or that of a jump to `label` of this frame. Labels are unique within one piece
    /// of code. `remote` says that a block inside may be where the jump comes from.
    Catch {
        label: u32,
        remote: bool,
        body: Tree,
        profile: UnwindProfile,
    },
    /// Leaves for the `Catch` of `label` in the frame whose environment is `depth` parents up, which must be active.
    Jump {
        label: u32,
        depth: u32,
        value: Tree,
    },
    /// If the body raises, puts the exception in the local at `slot` and gives what the clause does. `$!` is the
    /// clause's business, and so is raising again.
    Rescue {
        body: Tree,
        slot: u32,
        clause: Tree,
        profile: UnwindProfile,
    },
    /// Runs the cleanup however the body ends, with `$!` set if that is by an exception.
    Ensure {
        body: Tree,
        cleanup: Tree,
        profile: UnwindProfile,
    },
    Call(Call),
}

#[derive(Default)]
pub struct BranchProfile {
    /// How often the test was false, and how often true.
    pub counts: [Cell<u32>; 2],
}

impl BranchProfile {
    #[inline(always)]
    pub fn record(&self, way: bool) -> bool {
        self.counts[usize::from(way)].update(|count| count.wrapping_add(1));
        way
    }

    pub fn count(&self, way: bool) -> u32 {
        self.counts[usize::from(way)].get()
    }
}

/// Whether unwinding that compiled code could not turn into a jump has come through a node.
#[derive(Default)]
pub struct UnwindProfile {
    pub seen: Cell<bool>,
}

pub struct Loop {
    pub test: Tree,
    pub body: Tree,
    pub profile: BranchProfile,
    /// For compiling the loop by itself while it runs.
    pub tier: Tier,
}

pub struct GlobalAccess {
    pub name: Symbol,
    /// The variable, if it can be used as a plain cell.
    pub cache: Cache<Option<&'static Global>>,
}

/// Evaluates the receiver, the arguments and the block, in that order, and calls.
pub struct Call {
    pub receiver: Tree,
    pub arguments: &'static [Tree],
    /// Gives a Proc or `nil`.
    pub block: Option<Tree>,
    pub site: &'static Site,
    pub caches: Caches,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Callee {
    /// A public method, or a protected one if `self` may call it.
    Method(Symbol),
    /// A method of any visibility.
    Function(Symbol),
    /// The same, written so that it could have been a local variable.
    Variable(Symbol),
    /// The first argument is not passed: it is the context of the method that `super` is in.
    Super,
    /// The receiver is the block to call, or `nil`, which raises.
    Yield,
}

/// What the source says about a call.
#[derive(Clone, Debug)]
pub struct Site {
    pub callee: Callee,
    /// The argument at this index gives an Array, whose elements are passed in its place.
    pub splat: Option<usize>,
    /// The last arguments are the values for these symbols, which are distinct.
    pub keywords: Vec<Value>,
    /// The last argument is a Hash of keywords, which may be empty and is not changed. `keywords` is then empty.
    pub double_splat: bool,
    /// For the core's Ruby: a method that has an intrinsic is called even if a program has replaced or overridden it.
    pub pristine: bool,
}

impl Site {
    /// A call with only positional arguments.
    pub fn new(callee: Callee) -> Site {
        Site { callee, splat: None, keywords: Vec::new(), double_splat: false, pristine: false }
    }
}

impl Kind {
    pub fn branch(test: Tree, then: Option<Tree>, otherwise: Option<Tree>) -> Kind {
        Kind::Branch { test, then, otherwise, profile: BranchProfile::default() }
    }

    pub fn repeat(test: Tree, body: Tree) -> Kind {
        Kind::Loop(Box::new(Loop { test, body, profile: BranchProfile::default(), tier: Tier::default() }))
    }

    pub fn constant(name: Symbol, parent: Option<Tree>) -> Kind {
        Kind::Constant { name, parent, cache: Cache::default() }
    }

    pub fn catch(label: u32, remote: bool, body: Tree) -> Kind {
        Kind::Catch { label, remote, body, profile: UnwindProfile::default() }
    }

    pub fn rescue(body: Tree, slot: u32, clause: Tree) -> Kind {
        Kind::Rescue { body, slot, clause, profile: UnwindProfile::default() }
    }

    pub fn ensure(body: Tree, cleanup: Tree) -> Kind {
        Kind::Ensure { body, cleanup, profile: UnwindProfile::default() }
    }

    pub fn call(site: &'static Site, receiver: Tree, arguments: &'static [Tree], block: Option<Tree>) -> Kind {
        Kind::Call(Call { receiver, arguments, block, site, caches: Caches::default() })
    }

    /// Visits the children, in the order in which they first run.
    #[inline]
    pub fn for_each_child(&self, mut visit: impl FnMut(Tree)) {
        match *self {
            Kind::Array(children) | Kind::Sequence(children) => children.iter().copied().for_each(visit),
            Kind::Write(_, child) | Kind::WriteField(_, child) | Kind::WriteGlobal(_, child) => visit(child),
            Kind::Catch { body: child, .. } | Kind::Jump { value: child, .. } => visit(child),
            Kind::Constant { parent: Some(child), .. } => visit(child),
            Kind::Identical(a, b)
            | Kind::Rescue { body: a, clause: b, .. }
            | Kind::Ensure { body: a, cleanup: b, .. } => [a, b].into_iter().for_each(visit),
            Kind::Branch { test, then, otherwise, .. } => {
                [test].into_iter().chain(then).chain(otherwise).for_each(visit)
            }
            Kind::Loop(ref repeat) => [repeat.test, repeat.body].into_iter().for_each(visit),
            Kind::Call(ref call) => {
                [call.receiver].iter().chain(call.arguments).copied().chain(call.block).for_each(visit);
            }
            _ => {}
        }
    }
}

impl GlobalAccess {
    pub fn new(name: Symbol) -> GlobalAccess {
        GlobalAccess { name, cache: Cache::default() }
    }
}

/// The root of the tree of `code`.
#[inline(always)]
pub fn tree_of(code: &Code) -> Tree {
    code.tree.get().expect("code gets its tree before it runs")
}

/// Completes `code`. The blocks that the tree makes get it as their parent.
pub fn set_tree(code: &'static Code, tree: Tree) {
    let (mut pending, mut count) = (SmallVec::<[Tree; 64]>::from_slice(&[tree]), 0);
    while let Some(node) = pending.pop() {
        if let Kind::Block { code: block, .. } = node.kind {
            block.parent.set(Some(code));
            code.nodes_with_blocks.update(|all| all + block.nodes_with_blocks.get());
        }
        count += 1;
        node.kind.for_each_child(|child| pending.push(child));
    }
    code.node_count.set(count);
    code.nodes_with_blocks.update(|all| all + count);
    code.tree.set(tree);
}
