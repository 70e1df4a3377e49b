//! Loading the core's Ruby. Class bodies run at start-up, and a method is parsed when it is first needed.

mod index;

use crate::language::source::{self, Text};
use index::Target::{self, Instances, PrimitiveModule, Singleton};
use index::{CoreFile, Definition};
use std::cell::Cell;
use std::path::PathBuf;
use truby_ast_nodes::intrinsics;
use truby_parser::Role;
use truby_runtime::backtrace::Subject;
use truby_runtime::code::{LazyCode, Source};
use truby_runtime::{Body, Class, Code, Cx, Method, Result, Scope, Symbol, Visibility};
use truby_runtime::{builtin, frame, gc, primitive, raise, vm};

static EMBEDDED: &[CoreFile] = include!(concat!(env!("OUT_DIR"), "/core.rs"));

/// The file that is being loaded.
#[derive(Default)]
struct Loading(Cell<Option<(&'static CoreFile, &'static Source)>>);

pub fn is_booting() -> bool {
    vm().state::<Loading>().0.get().is_some()
}

/// Loads the core: from the folder that `TRUBY_CORE` names, or else the one that this was built with.
pub fn load(cx: Cx) -> Result<()> {
    let own = EMBEDDED.is_empty().then(|| concat!(env!("CARGO_MANIFEST_DIR"), "/ruby").into());
    let files = match std::env::var_os("TRUBY_CORE").map(PathBuf::from).or(own) {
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
        loading.set(Some((file, source)));
        let code = source::parse(cx, &Text::core(file.skeleton, source, 1), Role::File)?.code;
        source::run_script(cx, code, Scope::for_file(), builtin::main_object(), &[])?;
    }
    loading.set(None);
    intrinsics::bind(true);
    Ok(())
}

/// Defines the methods at `first..end` of the file that is being loaded, as their `def`s would.
#[primitive("Primitive.define_core_methods")]
fn define_core_methods(first: i64, end: i64) {
    let (file, source) = vm().state::<Loading>().0.get().expect("only a skeleton calls this");
    let scope = frame::walk(vm().top.get(), |location, _| match location.subject {
        Subject::Code(code) => Some(code.scope()),
        Subject::Primitive(_) => None,
    });
    let scope = scope.unwrap_or_else(Scope::top);
    for definition in &file.methods[first as usize..end as usize] {
        let name = Symbol::in_core(definition.name);
        let (owner, visibility) = placement(definition.target, scope, name);
        let translate = move || translate(file, source, definition, scope, owner);
        let body = Body::Lazy(Box::leak(Box::new(LazyCode::new(Box::new(translate)))));
        gc::keep(owner).add_method(Method::define(owner, name, visibility, body));
        if matches!(definition.target, Instances) && scope.module_function.get() {
            owner.metaclass().add_method(Method::define(owner.metaclass(), name, Visibility::Public, body));
        }
    }
}

fn placement(target: Target, scope: Scope, name: Symbol) -> (Class, Visibility) {
    let module = scope.module();
    match target {
        Instances if module.attached().is_none() && crate::module::definition::is_always_private(name) => {
            (module, Visibility::Private)
        }
        Instances => (module, scope.visibility.get()),
        Singleton => (module.metaclass(), Visibility::Public),
        PrimitiveModule => (builtin::PRIMITIVE.get().metaclass(), Visibility::Public),
    }
}

fn translate(
    file: &CoreFile,
    source: &'static Source,
    definition: &Definition,
    scope: Scope,
    owner: Class,
) -> &'static Code {
    let text = [file.header, &file.text[definition.start..definition.end]].concat();
    let line = definition.line - i32::from(!file.header.is_empty());
    let code = Text::core(&text, source, line).parse(Role::Method).expect("the method parsed as part of its file").code;
    code.owner.set(Some(owner));
    code.in_scope(scope)
}
