//! Joins the interpreter and the compiler to the runtime.

use truby::options::JitOptions;
use truby_runtime::gc;
use truby_runtime::hooks::Hooks;

pub fn hooks() -> Hooks {
    Hooks {
        invoke: truby_specializer::invoke,
        copy_code: truby_ast_nodes::unit::rescope,
        walk_compiled: |_, _| unreachable!("there is no compiled code"),
        reify: |_| unreachable!("there is no compiled code"),
        read_slot: |_, _, _| unreachable!("there is no compiled code"),
        reify_all: |_| {},
        invalidate: |_, _| unreachable!("there is no compiled code"),
    }
}

/// Called once the core has loaded, before any of the program's code.
pub fn start(options: &JitOptions) {
    if options.stress_gc {
        gc::stress();
    }
}

/// Called when the program has ended.
pub fn finish() {}
