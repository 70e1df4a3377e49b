//! A program's method that is kept as text until something needs its code. Most that a library has never run.

use crate::gc::Tracer;
use crate::{Class, Code, Field, Foreign, Gc, Scope, Symbol, builtin};

/// What the parser keeps of a `def`.
pub trait Text {
    fn translate(&self) -> &'static Code;
    /// A guess at the instance variables that it assigns, for sizing objects.
    fn assigned_fields(&self) -> Vec<Symbol>;
}

pub struct Draft {
    pub name: Symbol,
    text: Box<dyn Text>,
    /// The lexical scope and the owner that it was first defined with.
    home: Field<Option<(Scope, Class)>>,
    code: Field<Option<&'static Code>>,
}

impl Foreign for Draft {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.home.get().map(|(scope, _)| scope));
        tracer.mark(self.home.get().map(|(_, owner)| owner));
        tracer.mark(self.code.get());
    }
}

impl Draft {
    pub fn create(name: Symbol, text: Box<dyn Text>) -> Gc<Draft> {
        Gc::new(builtin::INTERNAL, Draft { name, text, home: Field::new(None), code: Field::new(None) })
    }

    /// The code, if it has been needed.
    pub fn known_code(&self) -> Option<&'static Code> {
        self.code.get()
    }

    pub fn assigned_fields(&self) -> Vec<Symbol> {
        self.code.get().map_or_else(|| self.text.assigned_fields(), |code| code.assigned_fields.clone())
    }
}

impl Gc<Draft> {
    /// Gives it its scope and owner. Says whether it could, which is only once.
    pub fn settle(self, scope: Scope, owner: Class) -> bool {
        let is_first = self.home.get().is_none();
        if is_first {
            self.home.set(self, Some((scope, owner)));
        }
        is_first
    }

    #[inline]
    pub fn code(self) -> &'static Code {
        self.code.get().unwrap_or_else(|| self.translate())
    }

    #[cold]
    fn translate(self) -> &'static Code {
        let code = self.text.translate();
        if let Some((scope, owner)) = self.home.get() {
            code.replace_scope(scope);
            code.set_owner(Some(owner));
        }
        self.code.set(self, Some(code));
        code
    }
}
