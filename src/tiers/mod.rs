//! Joins the tiers: decides when hot code is compiled, has that done, and installs the result.

#[allow(unsafe_code)]
mod backend;
mod policy;
mod queue;
mod report;
mod support;
mod versions;

use crate::options::{JitMode, JitOptions, TraceFormat};
use backend::Backend;
use once_cell::unsync::OnceCell;
use queue::Queue;
use report::Statistics;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Instant;
use truby_corelib::regexp;
use truby_deopt::{Installed, registry, trace};
use truby_partial_eval::Settings;
use truby_runtime::code::Tier;
use truby_runtime::fork::ForkHandlers;
use truby_runtime::hooks::Hooks;
use truby_runtime::vm;
use truby_specializer::heat::{self, Root};

#[derive(Default)]
struct Jit {
    options: OnceCell<JitOptions>,
    /// Made when something first becomes hot. `None` where machine code cannot run.
    backend: OnceCell<Option<Backend>>,
    queue: Queue,
    next_id: Cell<u32>,
    /// The code that is inlined in each compilation that has not finished, by its id. Only for comparing.
    inlining: RefCell<Vec<(u32, *const Tier)>>,
    statistics: Statistics,
}

fn jit() -> &'static Jit {
    vm().state()
}

pub fn hooks() -> Hooks {
    Hooks {
        invoke: truby_specializer::invoke,
        copy_code: truby_ast_nodes::unit::rescope,
        walk_compiled: truby_deopt::walk_compiled,
        reify: truby_deopt::reify,
        read_slot: truby_deopt::read_slot,
        special_variables: truby_deopt::special_variables,
        reify_all: truby_deopt::reify_all,
        invalidate: truby_deopt::invalidate,
        tracing_changed: |enabled| {
            truby_specializer::tracing::relink();
            if enabled {
                truby_deopt::invalidate(&registry().ids(), "tracing was switched on");
            }
        },
        flush_output: truby_corelib::flush_all_streams,
    }
}

/// Starts watching for hot code. Call this once the core has loaded.
pub fn start(options: &JitOptions) {
    let options = jit().options.get_or_init(|| options.clone());
    registry().tracer.format.set(options.trace_deopt.map(|format| match format {
        TraceFormat::Text => trace::Format::Text,
        TraceFormat::Json => trace::Format::Json,
    }));
    regexp::set_compilation(match options.mode() {
        JitMode::Off => regexp::Compilation::Never,
        JitMode::Eager => regexp::Compilation::AtOnce,
        _ => regexp::Compilation::WhenHot,
    });
    if options.stress_gc {
        truby_runtime::gc::stress();
    }
    if options.mode() != JitMode::Off && truby_codegen::is_supported() {
        heat::set_observer(|root| jit().observe(root));
        vm().safepoints.chores.borrow_mut().push(|| jit().install_finished());
        vm().state::<ForkHandlers>().before.borrow_mut().push(|| jit().queue.quiesce());
    }
}

/// Throws all compiled code away and compiles `code`, as the benchmark of compile latency does.
pub fn compile_afresh(code: &'static truby_runtime::Code) {
    registry().discard(&registry().ids());
    jit().compile(Root::Code(code));
}

/// Turns a panic of the compiler into an error, since the program can go on without it.
fn contain<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(text.unwrap_or("a panic").to_string())
    })
}

/// Writes the reports that the options ask for at exit.
pub fn finish() {
    registry().tracer.summarize();
    if jit().options().stats {
        jit().statistics.write(jit().code_bytes());
    }
}

impl Jit {
    fn options(&self) -> &JitOptions {
        self.options.get_or_init(JitOptions::default)
    }

    fn code_bytes(&self) -> usize {
        self.backend.get().and_then(Option::as_ref).map_or(0, Backend::used)
    }

    fn observe(&'static self, root: Root) {
        let is_being_inlined = || self.inlining.borrow().iter().any(|&(_, tier)| std::ptr::eq(tier, root.tier()));
        if policy::is_traced(root) || policy::is_premature(root, is_being_inlined, self.options()) {
            policy::postpone(root, self.options());
        } else if policy::is_hot(root, self.options()) {
            self.compile(root);
        }
    }

    fn compile(&'static self, root: Root) {
        let discarded = |root, has_paid_off| policy::rewarm(root, has_paid_off, jit().options());
        let backend = self.backend.get_or_init(|| Backend::new(self.options(), discarded));
        let Some(backend) = backend.as_ref().filter(|_| policy::may_compile(root, self.options())) else { return };
        let (options, id, start) = (self.options(), self.next_id.replace(self.next_id.get() + 1), Instant::now());
        backend.free_unused();
        let explains = options.trace_deopt.is_some() || options.trace_compile;
        let settings = Settings { forces_exits: options.stress_deopt, explains };
        // Under `--stress=failure` the two phases take turns to fail.
        let evaluate = || {
            assert!(!options.stress_failure || id % 2 == 1, "forced in the evaluator");
            Ok(truby_partial_eval::evaluate(id, root, settings))
        };
        let compilation = match contain(evaluate) {
            Ok(compilation) => compilation,
            Err(problem) => return self.fail(root, &problem),
        };
        self.statistics.evaluation.update(|time| time + start.elapsed());
        report::evaluated(options, root, &compilation);
        policy::compiling(root, &compilation, options);
        // Making a cache entry can break an assumption that an earlier part of the graph relies on.
        if !compilation.description.assumptions.iter().all(truby_runtime::Assumption::holds) {
            return policy::rewarm(root, false, options);
        }
        registry().announce(Rc::new(compilation.description));
        self.inlining.borrow_mut().extend(compilation.inlined.iter().map(|&tier| (id, std::ptr::from_ref(tier))));
        let is_queued = policy::is_for_background(&compilation.graph, options);
        let job = backend.job(id, compilation.graph, options.stress_failure);
        if is_queued { self.queue.submit(job) } else { self.install(job()) }
    }

    /// Leaves `root` to the interpreter. In the modes that are for testing the compiler, its failure is fatal.
    fn fail(&self, root: Root, problem: &str) {
        assert!(self.options().mode() == JitMode::On && !cfg!(debug_assertions), "the compiler failed: {problem}");
        root.tier().due.set(u32::MAX);
        self.statistics.failed(root, problem);
    }

    fn install_finished(&self) {
        self.queue.take_finished().into_iter().for_each(|finished| self.install(finished));
    }

    fn install(&self, finished: queue::Finished) {
        self.inlining.borrow_mut().retain(|&(id, _)| id != finished.id);
        self.statistics.generation.update(|time| time + finished.time);
        let (Some(description), Some(Some(backend))) = (registry().description(finished.id), self.backend.get()) else {
            return;
        };
        let code = match finished.result {
            Ok(code) => code,
            Err(problem) => {
                registry().discard(&[finished.id]);
                return self.fail(description.root, &problem);
            }
        };
        let Some(address) = backend.place(&code) else {
            // What is still hot comes back, and what was only hot once does not.
            return truby_deopt::invalidate(&registry().ids(), "the memory for machine code was full");
        };
        self.statistics.installed(description.root);
        report::installed(self.options(), description.root, address, &code);
        let exits_left = Cell::new(policy::exits_allowed(code.code.len(), self.options()));
        let (addresses, frame_size) = (address..address + code.code.len(), code.frame_size as usize);
        let pays_off = Instant::now() + policy::payoff(finished.time);
        registry().install(Installed { description, addresses, frame_size, sites: code.sites, pays_off, exits_left });
    }
}
