//! The evaluator's state, and the start and end of a compilation.

use crate::builder::Builder;
use crate::handler::Handler;
use crate::loops::Loops;
use crate::memory::Memory;
use crate::{Compilation, Settings};
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;
use truby_ast_nodes::machine::After;
use truby_ast_nodes::node::tree_of;
use truby_deopt::registry::Description;
use truby_deopt::state::{Inlined, Objects, State, Trail, Val};
use truby_ir::{BlockId, Op, Terminator, Type, Width};
use truby_runtime::code::CodeKind;
use truby_runtime::compiled::REGISTER_ARGUMENTS;
use truby_runtime::vm::SPILLED_ARGUMENTS_OFFSET;
use truby_runtime::{Assumption, Code, Value};
use truby_specializer::heat::Root;
use truby_specializer::trail::Step;

/// One way through the code so far, and what is known at its end. Its block is open.
#[derive(Clone)]
pub struct Path {
    pub block: BlockId,
    pub objects: Objects,
    pub memory: Memory,
    /// Expected runs for each run of the root.
    pub frequency: f32,
}

/// A path that has a value and waits to be merged.
pub struct Edge {
    pub path: Path,
    pub value: Val,
}

/// Where a failed guard leads.
#[derive(Default)]
pub enum OnMiss {
    #[default]
    Exit,
    /// An exit that counts against this profile.
    Blame(&'static Cell<u32>),
    /// To the next case.
    Collect(Vec<Edge>),
}

pub struct Evaluator {
    pub settings: Settings,
    pub builder: Builder,
    /// Absent once the path being followed has ended.
    pub current: Option<Path>,
    /// The ways in which the actions under evaluation have ended so far. Whoever needs a value merges its own.
    pub endings: Vec<Edge>,
    pub handlers: Vec<Handler>,
    pub on_miss: OnMiss,
    pub trail: Trail,
    /// What becomes of the result of the call being made. It joins the trail when the call starts.
    pub afters: Vec<After<Val>>,
    pub frame: Rc<Inlined>,
    pub line: i32,
    /// Names the node being evaluated by way of the nodes around it.
    pub position: u64,
    pub next_object: u32,
    pub loops: Loops,
    pub states: Vec<Option<State>>,
    pub constants: FxHashSet<Value>,
    pub assumptions: FxHashMap<usize, Assumption>,
    /// By address, the cache entries that the graph or its states may point into.
    pub entries: FxHashMap<usize, Rc<dyn Any>>,
    /// By address of the code, how many of its nodes have run.
    pub sizes: FxHashMap<usize, usize>,
    pub inlined: Vec<&'static truby_runtime::code::Tier>,
    pub inlines_program: bool,
    pub decisions: Vec<String>,
}

impl Evaluator {
    pub fn new(root: Root, settings: Settings) -> Evaluator {
        let mut builder = Builder::default();
        let block = builder.add_block(None, 1.0);
        Evaluator {
            settings,
            builder,
            current: Some(Path { block, objects: Objects::default(), memory: Memory::default(), frequency: 1.0 }),
            endings: Vec::new(),
            handlers: Vec::new(),
            on_miss: OnMiss::Exit,
            trail: Trail::default(),
            afters: Vec::new(),
            frame: Rc::new(Inlined { code: root.code(), env: Val::Constant(Value::NIL), caller: None }),
            line: root.line(),
            position: 0,
            next_object: 0,
            loops: Loops::default(),
            states: Vec::new(),
            constants: FxHashSet::default(),
            assumptions: FxHashMap::default(),
            entries: FxHashMap::default(),
            sizes: FxHashMap::default(),
            inlined: Vec::new(),
            inlines_program: false,
            decisions: Vec::new(),
        }
    }

    pub fn path(&mut self) -> &mut Path {
        self.current.as_mut().expect("operations come only on a path that goes on")
    }

    pub fn block(&self) -> BlockId {
        self.current.as_ref().expect("operations come only on a path that goes on").block
    }

    pub fn take_path(&mut self) -> Path {
        self.current.take().expect("a path ends once")
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        let block = self.take_path().block;
        self.builder.graph[block].terminator = terminator;
    }

    pub fn assume(&mut self, assumption: &Assumption) {
        self.assumptions.entry(assumption.identity()).or_insert_with(|| assumption.clone());
    }

    pub fn known(&mut self, value: Value) -> Val {
        if value.is_pointer() {
            self.constants.insert(value);
        }
        Val::Constant(value)
    }

    fn argument(&mut self) -> Val {
        Val::Tagged(self.builder.add_parameter(BlockId(0), Type::Word))
    }

    fn root_env(&mut self, code: &'static Code) -> Val {
        let mut fixed = [(); 4].map(|()| self.argument());
        if !matches!(code.kind, CodeKind::Block | CodeKind::Eval) {
            fixed[1] = Val::Constant(Value::NIL);
        }
        let parameter = |index: usize| match (index + fixed.len()).checked_sub(REGISTER_ARGUMENTS) {
            None => self.argument(),
            Some(spilled) => {
                let (context, offset) = (self.builder.context(), (SPILLED_ARGUMENTS_OFFSET + spilled * 8) as i32);
                Val::Tagged(self.emit(Op::Load { width: Width::Word, offset }, &[context]))
            }
        };
        let parameters: Vec<Val> = (0..code.parameter_slots as usize).map(parameter).collect();
        self.new_env(code, fixed, &parameters)
    }

    pub fn run(mut self, id: u32, root: Root) -> Compilation {
        self.assume(&root.code().in_use());
        let env = if let Root::Code(code) = root { self.root_env(code) } else { self.argument() };
        self.frame = Rc::new(Inlined { code: root.code(), env, caller: None });
        self.trail = self.trail.with(Step::Frame(env));
        match root {
            Root::Code(code) => {
                self.poll(Step::Starting);
                self.tail(tree_of(code));
            }
            Root::Loop(_, node, _) => self.tail(node),
        }
        for Edge { path, value } in std::mem::take(&mut self.endings) {
            self.current = Some(path);
            let result = self.tagged(value);
            self.terminate(Terminator::Return(result));
        }
        self.list_state_values();
        self.states.shrink_to_fit();
        let description = Description {
            id,
            root,
            states: self.states,
            constants: root.code().hold(self.constants),
            entries: self.entries.into_values().collect(),
            assumptions: self.assumptions.into_values().collect(),
        };
        Compilation {
            size: self.builder.size,
            graph: self.builder.graph,
            description,
            inlined: self.inlined,
            inlines_program: self.inlines_program,
            decisions: self.decisions,
        }
    }
}
