//! Loading the core's Ruby. Class bodies run at start-up, and a method is parsed when it is first needed.

mod declare;
mod index;

use crate::language::source::{self, Text};
use declare::Loader;
use index::CoreFile;
use std::cell::Cell;
use std::path::PathBuf;
use truby_ast_nodes::intrinsics;
use truby_parser::Role;
use truby_runtime::backtrace::Subject;
use truby_runtime::{Cx, Result, Scope, builtin, frame, primitive, raise, vm};

static EMBEDDED: &[CoreFile] = include!(concat!(env!("OUT_DIR"), "/core.rs"));

/// The file that is being loaded.
#[derive(Default)]
struct Loading(Cell<Option<Loader>>);

pub fn is_booting() -> bool {
    vm().state::<Loading>().0.get().is_some()
}

/// The checkout to read truby's own Ruby from, in place of what is embedded: the one that `TRUBY_CHECKOUT` names, or
/// the one that a development build was made in.
pub fn checkout() -> Option<PathBuf> {
    let own = EMBEDDED.is_empty().then(|| concat!(env!("CARGO_MANIFEST_DIR"), "/..").into());
    std::env::var_os("TRUBY_CHECKOUT").map(PathBuf::from).or(own)
}

pub fn load(cx: Cx) -> Result<()> {
    let files = match checkout().map(|folder| folder.join("corelib/ruby")) {
        Some(root) => index::read_all(&root)
            .map_err(|error| {
                raise(builtin::LOAD_ERROR, format!("cannot read the core in {}: {error}", root.display()))
            })?
            .leak(),
        None => EMBEDDED,
    };
    intrinsics::bind(false);
    let loading = &vm().state::<Loading>().0;
    for file in files {
        let source = source::new(format!("<internal:{}>", file.name), None, true);
        loading.set(Some(Loader { file, source }));
        let code = source::parse(cx, &Text::core(file.skeleton, source, 1), Role::File)?.code;
        source::run_script(cx, code, Scope::for_file(), builtin::main_object(), &[])?;
    }
    loading.set(None);
    intrinsics::bind(true);
    Ok(())
}

/// Carries out the declarations at `first..end` of the file that is being loaded.
#[primitive("Primitive.declare")]
fn declare(cx: Cx, first: i64, end: i64) -> Result<()> {
    let loader = vm().state::<Loading>().0.get().expect("only a skeleton calls this");
    let scope = frame::walk(vm().top.get(), |location, _| match location.subject {
        Subject::Code(code) => Some(code.scope()),
        Subject::Primitive(_) => None,
    });
    loader.declare(cx, &loader.file.declarations[first as usize..end as usize], scope.unwrap_or_else(Scope::top))
}
