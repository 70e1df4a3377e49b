//! Constants: their tables, and the two ways of looking one up.

use crate::code::Source;
use crate::{Assumption, Class, Cx, Result, Scope, Symbol, Value, builtin, error, frame, sym, vm};

#[derive(Clone, Copy)]
pub struct Constant {
    /// [`Value::MISSING`] while it waits to be autoloaded.
    pub value: Value,
    /// What the core library recorded for `autoload`, or `nil`.
    pub autoload: Value,
    pub private: bool,
    pub deprecated: bool,
    pub location: Option<(&'static Source, i32)>,
}

impl Constant {
    /// A public constant, defined where the program now is.
    pub fn new(value: Value) -> Constant {
        let location = frame::caller().map(|(code, line)| (code.source, line));
        Constant { value, autoload: Value::NIL, private: false, deprecated: false, location }
    }

    /// Whether reading it does nothing but give its value.
    fn is_plain(&self) -> bool {
        self.value != Value::MISSING && !self.deprecated
    }
}

/// Holds until a constant called `name` changes anywhere, or comes into view through a module.
pub fn unchanged(name: Symbol) -> Assumption {
    vm().classes.constants.borrow_mut().entry(name).or_default().clone()
}

pub(super) fn changed(name: Symbol, cause: impl FnOnce() -> String) {
    let assumption = vm().classes.constants.borrow_mut().remove(&name);
    if let Some(assumption) = assumption {
        assumption.invalidate(cause);
    }
}

/// A way to name a constant.
#[derive(Clone, Copy)]
pub enum Reference {
    /// `NAME` in this scope.
    Lexical(Scope),
    /// `Module::NAME`.
    Qualified(Class),
    /// `module.const_get(:NAME)`, which also sees Object's.
    Inherited(Class),
    /// `module.const_get(:NAME, false)`.
    Own(Class),
}

impl Reference {
    /// The module that gets `const_missing`.
    pub fn module(self) -> Class {
        match self {
            Reference::Lexical(scope) => scope.module(),
            Reference::Qualified(module) | Reference::Inherited(module) | Reference::Own(module) => module,
        }
    }

    /// The tables to look in, in order.
    pub fn holders(self) -> Vec<Class> {
        let (module, object) = (self.module(), builtin::OBJECT.get());
        let inherited = |module: Class| [module].into_iter().chain(module.ancestors());
        let with_object =
            |module: Class| inherited(module).chain(object.ancestors().filter(move |_| module.is_module()));
        match self {
            Reference::Lexical(scope) => {
                let attached = module.attached().and_then(Value::cast::<Class>);
                scope.nesting().chain(with_object(module)).chain(attached.into_iter().flat_map(with_object)).collect()
            }
            Reference::Qualified(_) => {
                inherited(module).filter(|&holder| holder != object || module == object).collect()
            }
            Reference::Inherited(_) => with_object(module).collect(),
            Reference::Own(_) => vec![module],
        }
    }

    /// The first entry for `name`, and whose it is.
    pub fn find(self, name: Symbol) -> Option<(Class, Constant)> {
        self.holders().into_iter().find_map(|holder| Some((holder, holder.own_constant(name)?)))
    }

    /// The constant, if the first place to look has its value. Reflection mostly names the module that has it.
    pub fn find_at_hand(self, name: Symbol) -> Option<(Class, Constant)> {
        let (Reference::Inherited(module) | Reference::Own(module) | Reference::Qualified(module)) = self else {
            return None;
        };
        Some((module, module.own_constant(name).filter(|constant| constant.value != Value::MISSING)?))
    }

    fn hides(self, constant: &Constant) -> bool {
        constant.private && !matches!(self, Reference::Lexical(_))
    }

    /// The value, if a cache may stand in for [`Reference::get`] while [`unchanged`] holds.
    pub fn cacheable(self, name: Symbol) -> Option<Value> {
        self.find(name)
            .map(|found| found.1)
            .filter(|constant| constant.is_plain() && !self.hides(constant))
            .map(|constant| constant.value)
    }

    /// The constant, autoloaded if need be, with no regard for privacy or deprecation.
    pub fn resolve(self, cx: Cx, name: Symbol) -> Result<Option<(Class, Constant)>> {
        if let Some(found) = self.find_at_hand(name) {
            return Ok(Some(found));
        }
        let mut tried = Vec::new();
        // A loaded file may define the constant anywhere, so the search starts over after each.
        loop {
            let mut untried = self.holders().into_iter().filter(|holder| !tried.contains(holder));
            match untried.find_map(|holder| Some((holder, holder.own_constant(name)?))) {
                Some((holder, constant)) if constant.value == Value::MISSING => {
                    // An Array holds a value that only the thread that is loading the file may see yet.
                    let early = cx.call(holder, sym!("%autoload"), &[name.into()])?.cast::<crate::Array>();
                    if let Some(value) = early.and_then(|early| early.get(0)) {
                        return Ok(Some((holder, Constant { value, ..constant })));
                    }
                    if holder.own_constant(name).is_some_and(|constant| constant.value == Value::MISSING) {
                        tried.push(holder);
                    }
                }
                found => return Ok(found),
            }
        }
    }

    /// Reads the constant as a program does.
    pub fn get(self, cx: Cx, name: Symbol) -> Result {
        let missing = sym!("const_missing");
        match self.resolve(cx, name)? {
            Some((holder, constant)) if self.hides(&constant) => {
                if self.module().value().class_id().find_method(missing).is_some_and(|method| !method.is_core()) {
                    return cx.call(self.module(), missing, &[name.into()]);
                }
                Err(error::name_error(format!("private constant {holder}::{name} referenced"), name, holder.into()))
            }
            found => self.read(cx, name, found),
        }
    }

    /// Reads the constant as `const_get` does, even if it is private.
    pub fn reflect(self, cx: Cx, name: Symbol) -> Result {
        self.read(cx, name, self.resolve(cx, name)?)
    }

    fn read(self, cx: Cx, name: Symbol, found: Option<(Class, Constant)>) -> Result {
        let Some((holder, constant)) = found else {
            return cx.call(self.module(), sym!("const_missing"), &[name.into()]);
        };
        if constant.deprecated {
            cx.call(holder, sym!("%warn_deprecated_constant"), &[name.into()])?;
        }
        Ok(constant.value)
    }
}

impl Class {
    pub fn own_constant(self, name: Symbol) -> Option<Constant> {
        self.constants.read().get(&name).copied()
    }

    pub fn constant_names(self) -> Vec<Symbol> {
        self.constants.read().keys().copied().collect()
    }

    pub fn put_constant(self, name: Symbol, constant: Constant) {
        self.constants.write(self).insert(name, constant);
        changed(name, || format!("the constant {name} was set in {self}"));
    }

    /// Sets a constant, and names the module that it holds if that has no permanent name.
    pub fn store_constant(self, name: Symbol, value: Value) {
        let private = self.own_constant(name).is_some_and(|constant| constant.private);
        self.put_constant(name, Constant { private, ..Constant::new(value) });
        self.name_member(name, value);
    }

    fn name_member(self, name: Symbol, value: Value) {
        let Some(module) = value.cast::<Class>().filter(|module| !module.has_permanent_name()) else { return };
        if module.name().is_none() || self.has_permanent_name() {
            let path = if self.id == builtin::OBJECT { name } else { Symbol::new(&format!("{self}::{name}")) };
            module.set_name(Some(path), self.has_permanent_name());
        }
        if module.has_permanent_name() {
            let members: Vec<_> =
                module.constants.read().iter().map(|(&name, constant)| (name, constant.value)).collect();
            members.into_iter().for_each(|(name, value)| module.name_member(name, value));
        }
    }

    pub fn remove_constant(self, name: Symbol) -> Option<Constant> {
        let removed = self.constants.write(self).shift_remove(&name)?;
        changed(name, || format!("the constant {name} was removed from {self}"));
        Some(removed)
    }
}

/// The class at a path such as `Errno::ENOENT`, which the core library defines.
pub fn core_class(path: &str) -> Class {
    path.split("::").fold(builtin::OBJECT.get(), |holder, name| {
        let constant = holder.own_constant(Symbol::new(name));
        constant.and_then(|constant| constant.value.cast()).unwrap_or_else(|| panic!("the core library has no {path}"))
    })
}

/// A class that the core's Ruby defines, looked up once for each place that it is written.
#[macro_export]
macro_rules! class {
    ($path:expr) => {{
        static CACHE: ::std::sync::OnceLock<$crate::class::ClassId> = ::std::sync::OnceLock::new();
        CACHE.get_or_init(|| $crate::gc::keep($crate::class::constant::core_class($path)).id).get()
    }};
}
