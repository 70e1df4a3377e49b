//! Carrying out the declarations of a core file, as running their statements would.

use super::index::{CoreFile, Declaration, Definition, Target};
use crate::language::definition::{open_class, open_module};
use crate::language::source::Text;
use crate::module::definition::{alias, is_always_private};
use truby_parser::Role;
use truby_runtime::class::constant::Reference;
use truby_runtime::code::{LazyCode, Source};
use truby_runtime::{Body, Class, Code, Cx, Method, Result, Scope, Symbol, Value, Visibility, builtin, gc};

#[derive(Clone, Copy)]
pub struct Loader {
    pub file: &'static CoreFile,
    pub source: &'static Source,
}

impl Loader {
    pub fn declare(self, cx: Cx, declarations: &'static [Declaration], scope: Scope) -> Result<()> {
        gc::keep(scope);
        let inside = |module, body| self.declare(cx, body, scope.nested(module));
        let set_default = |visibility, module_function| {
            scope.visibility.set(visibility);
            scope.module_function.set(module_function);
        };
        for declaration in declarations {
            match *declaration {
                Declaration::Def(ref definition) => self.define(definition, scope),
                Declaration::Alias { new, old } => {
                    _ = alias(cx, scope.module(), Symbol::in_core(new), Symbol::in_core(old))?
                }
                Declaration::Public => set_default(Visibility::Public, false),
                Declaration::Private => set_default(Visibility::Private, false),
                Declaration::ModuleFunction => set_default(Visibility::Private, true),
                Declaration::Class { path, superclass, body } => {
                    let superclass = superclass.map(|path| read(cx, scope, path)).transpose()?;
                    let (place, name) = locate(cx, scope, path)?;
                    inside(open_class(cx, place, name, superclass)?, body)?;
                }
                Declaration::Module { path: "Primitive", body } => inside(builtin::PRIMITIVE.get(), body)?,
                Declaration::Module { path, body } => {
                    let (place, name) = locate(cx, scope, path)?;
                    inside(open_module(cx, place, name)?, body)?;
                }
                Declaration::SingletonClass { body } => inside(scope.module().metaclass(), body)?,
            }
        }
        Ok(())
    }

    fn define(self, definition: &'static Definition, scope: Scope) {
        let (name, module) = (Symbol::in_core(definition.name), scope.module());
        let (owner, visibility) = match definition.target {
            Target::Instances if module.attached().is_none() && is_always_private(name) => {
                (module, Visibility::Private)
            }
            Target::Instances => (module, scope.visibility.get()),
            Target::Singleton => (module.metaclass(), Visibility::Public),
            Target::PrimitiveModule => (builtin::PRIMITIVE.get().metaclass(), Visibility::Public),
        };
        let translate = move || self.translate(definition, scope, owner);
        let body = Body::Lazy(Box::leak(Box::new(LazyCode::new(Box::new(translate)))));
        owner.add_method(Method::define(owner, name, visibility, body));
        if matches!(definition.target, Target::Instances) && scope.module_function.get() {
            owner.metaclass().add_method(Method::define(owner.metaclass(), name, Visibility::Public, body));
        }
    }

    /// The scope is kept alive, and it keeps the owner alive.
    fn translate(self, definition: &Definition, scope: Scope, owner: Class) -> &'static Code {
        let text = [self.file.header, &self.file.text[definition.start..definition.end]].concat();
        let line = definition.line - i32::from(!self.file.header.is_empty());
        let parsed = Text::core(&text, self.source, line).parse(Role::Method);
        let code = parsed.expect("the method parsed as part of its file").code;
        code.set_owner(Some(owner));
        gc::keep(code.in_scope(scope))
    }
}

/// The scope or the module that the last name of `path` is in, and that name.
fn locate(cx: Cx, scope: Scope, path: &str) -> Result<(Value, Symbol)> {
    match path.rsplit_once("::") {
        Some((parent, name)) => Ok((read(cx, scope, parent)?, Symbol::new(name))),
        None => Ok((scope.into(), Symbol::new(path))),
    }
}

fn read(cx: Cx, scope: Scope, path: &str) -> Result {
    if path == "Primitive" {
        return Ok(builtin::PRIMITIVE.get().into());
    }
    let (place, name) = locate(cx, scope, path)?;
    place.cast().map_or(Reference::Lexical(scope), Reference::Qualified).get(cx, name)
}
