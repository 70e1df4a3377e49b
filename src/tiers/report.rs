//! What the compiler tells on request: `--trace-compile`, `--dump`, `--jit-stats` and `--perf-map`.

use crate::options::JitOptions;
use std::cell::{Cell, RefCell};
use std::io::Write;
use std::time::Duration;
use truby_codegen::Compiled;
use truby_deopt::registry;
use truby_partial_eval::Compilation;
use truby_runtime::backtrace::Subject;
use truby_specializer::heat::Root;

/// A closed stderr must not end the program.
fn tell(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", text.trim_end());
}

fn title(root: Root) -> String {
    let kind = if let Root::Loop(..) = root { "loop in " } else { "" };
    format!("{kind}{} ({}:{})", Subject::Code(root.code()).label(), root.code().source.path, root.line())
}

pub fn evaluated(options: &JitOptions, root: Root, compilation: &Compilation) {
    if options.trace_compile {
        tell(&format!(
            "compiled {}: {} instructions, of {} evaluated\n{}",
            title(root),
            compilation.size,
            compilation.graph.instructions.len(),
            compilation.decisions.join("\n")
        ));
    }
    if options.dump_ir {
        let mut graph = compilation.graph.clone();
        truby_ir::optimize(&mut graph);
        tell(&format!("IR of {}\n{graph}", title(root)));
    }
}

pub fn installed(options: &JitOptions, root: Root, address: usize, code: &Compiled) {
    if options.dump_asm {
        let instructions = &code.code[..code.constants_offset as usize];
        tell(&format!("machine code of {}\n{}", title(root), truby_codegen::disassemble(instructions, address)));
    }
    if options.perf_map {
        // `perf` looks for this name.
        let path = format!("/tmp/perf-{}.map", std::process::id());
        let line = format!("{address:x} {:x} {}\n", code.code.len(), title(root));
        if let Err(error) = std::fs::File::options()
            .append(true)
            .create(true)
            .open(&path)
            .and_then(|mut map| map.write_all(line.as_bytes()))
        {
            tell(&format!("truby: cannot write {path}: {error}"));
        }
    }
}

#[derive(Default)]
pub struct Statistics {
    pub methods: Cell<u64>,
    pub loops: Cell<u64>,
    pub evaluation: Cell<Duration>,
    pub generation: Cell<Duration>,
    failures: RefCell<Vec<String>>,
}

impl Statistics {
    pub fn installed(&self, root: Root) {
        if let Root::Loop(..) = root { &self.loops } else { &self.methods }.update(|count| count + 1);
    }

    pub fn failed(&self, root: Root, problem: &str) {
        self.failures.borrow_mut().push(format!("{}: {problem}", title(root)));
    }

    pub fn counts(&self, code_bytes: usize) -> [(&'static str, u64); 7] {
        let counters = &registry().tracer.counters;
        [
            ("compiled_methods", self.methods.get()),
            ("compiled_loops", self.loops.get()),
            ("failed_compilations", self.failures.borrow().len() as u64),
            ("exits", counters.exits.get()),
            ("invalidations", counters.invalidations.get()),
            ("diverted_frames", counters.diverted.get()),
            ("code_bytes", code_bytes as u64),
        ]
    }

    pub fn write(&self, code_bytes: usize) {
        self.counts(code_bytes).iter().for_each(|(name, count)| tell(&format!("{name:<22}{count:>10}")));
        for (name, time) in [("evaluation_ms", &self.evaluation), ("code_generation_ms", &self.generation)] {
            tell(&format!("{name:<22}{:>10.1}", time.get().as_secs_f64() * 1000.0));
        }
        self.failures.borrow().iter().for_each(|failure| tell(&format!("failed: {failure}")));
    }
}
