//! What is known of each piece of code while it is translated: its variables, and where jumps in it go.

use crate::expr::{Expr, Label, Op};
use truby_runtime::code::{CodeKind, Parameters};
use truby_runtime::{Code, Symbol, env, sym};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScopeId(usize);

/// A slot of the environment of a scope.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Variable {
    pub scope: ScopeId,
    pub slot: usize,
}

impl Variable {
    pub fn read(self) -> Expr {
        Op::Read(self).into()
    }

    pub fn write(self, value: Expr) -> Expr {
        Op::Write(self, value.into()).into()
    }
}

impl ScopeId {
    pub fn slot(self, slot: usize) -> Variable {
        Variable { scope: self, slot }
    }

    pub fn local(self, index: usize) -> Variable {
        self.slot(env::FIRST_LOCAL + index)
    }

    /// The label that ends the code. It is the same everywhere, so that an `eval` can name it.
    pub fn exit(self) -> Label {
        Label { scope: self, number: 0 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    Plain,
    /// `-> { }`.
    Lambda,
    /// The body of `for` or `END`: a block whose variables are those of the code around it.
    Transparent,
    /// Code that already runs around an `eval`. It cannot gain variables.
    Running,
}

/// How a local is assigned.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Writes {
    Never,
    Once,
    Repeatedly,
    FromBlocks,
}

#[derive(Clone, Copy)]
pub struct LoopLabels {
    pub on_break: Label,
    pub on_next: Label,
    pub on_redo: Label,
}

/// How many of a scope's locals are found by going through them.
const SEARCHED: usize = 64;

pub struct Scope {
    pub kind: CodeKind,
    pub flavor: Flavor,
    pub parent: Option<ScopeId>,
    pub name: Symbol,
    pub lines: (i32, i32),
    pub parameters: Parameters,
    pub locals: Vec<Symbol>,
    /// Where the locals beyond the first [`SEARCHED`] are.
    later_locals: rustc_hash::FxHashMap<Symbol, usize>,
    pub writes: Vec<Writes>,
    pub special_variables: Option<usize>,
    /// It is the block of a thread or a fiber, whose `$~` and `$_` are its own.
    pub starts_stack: bool,
    pub follows_lambda: bool,
    pub assigned_fields: Vec<Symbol>,
    pub symbol: Option<Symbol>,
    /// It mentions `eval` or the like, so any call may change its variables.
    pub is_reflective: bool,
    /// It or one of its blocks has a `def`, an `alias` or an `undef`.
    pub defines: bool,
    /// For a method: it has a `yield` or a `super`.
    pub uses_block: bool,
    /// For the body of a singleton class: it has a `return`, so it gives an Array of its value and whether it returned.
    pub returns_outward: bool,
    pub loops: Vec<LoopLabels>,
    pub retries: Vec<Label>,
    /// For a block: where `redo` goes.
    pub on_redo: Option<Label>,
    /// For a block: where `break` goes, and what says that it still can.
    pub on_break: Option<(Label, Variable)>,
}

#[derive(Default)]
pub struct Scopes(Vec<Scope>);

impl std::ops::Index<ScopeId> for Scopes {
    type Output = Scope;
    fn index(&self, id: ScopeId) -> &Scope {
        &self.0[id.0]
    }
}

impl std::ops::IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.0[id.0]
    }
}

impl Scopes {
    pub fn add(&mut self, kind: CodeKind, flavor: Flavor, parent: Option<ScopeId>, name: Symbol) -> ScopeId {
        self.0.push(Scope {
            kind,
            flavor,
            parent,
            name,
            lines: (0, 0),
            parameters: Parameters::default(),
            locals: Vec::new(),
            later_locals: Default::default(),
            writes: Vec::new(),
            special_variables: None,
            starts_stack: false,
            follows_lambda: false,
            assigned_fields: Vec::new(),
            symbol: None,
            is_reflective: false,
            defines: false,
            uses_block: false,
            returns_outward: false,
            loops: Vec::new(),
            retries: Vec::new(),
            on_redo: None,
            on_break: None,
        });
        ScopeId(self.0.len() - 1)
    }

    /// Takes out a scope whose code has been made. All later ones were inside it.
    pub fn close(&mut self, id: ScopeId) -> Scope {
        self.0.truncate(id.0 + 1);
        self.0.pop().expect("the scope is open")
    }

    /// Adds the scopes of `code` and of the code around it.
    pub fn add_running(&mut self, code: &Code) -> Option<ScopeId> {
        code.nesting().collect::<Vec<_>>().into_iter().rev().fold(None, |parent, code| {
            let id = self.add(code.kind, Flavor::Running, parent, code.name);
            let scope = &mut self[id];
            scope.parameters = code.parameters.clone();
            scope.special_variables = code.special_variables;
            code.locals.iter().for_each(|&name| _ = self.add_local(id, name, Writes::FromBlocks));
            Some(id)
        })
    }

    /// `id` and the scopes whose variables it sees, from the inside out.
    pub fn nesting(&self, id: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The method, class body or script that `id` is part of.
    pub fn home(&self, id: ScopeId) -> ScopeId {
        self.nesting(id).last().unwrap_or(id)
    }

    /// The outermost scope around `id` that can still gain variables.
    pub fn outermost_open(&self, id: ScopeId) -> ScopeId {
        self.nesting(id).take_while(|&id| self[id].flavor != Flavor::Running).last().unwrap_or(id)
    }

    pub fn add_local(&mut self, id: ScopeId, name: Symbol, writes: Writes) -> Variable {
        let index = self[id].locals.len();
        self[id].locals.push(name);
        self[id].writes.push(writes);
        if index >= SEARCHED {
            self[id].later_locals.entry(name).or_insert(index);
        }
        id.local(index)
    }

    pub fn find(&self, id: ScopeId, name: Symbol) -> Option<Variable> {
        let early = self[id].locals.iter().take(SEARCHED).position(|&local| local == name);
        early.or_else(|| self[id].later_locals.get(&name).copied()).map(|index| id.local(index))
    }

    /// The hidden local that is true while a `return` from further in can end `id`, if it has one.
    pub fn return_flag(&self, id: ScopeId) -> Option<Variable> {
        self.find(id, sym!("%running"))
    }

    /// The same, added if that is possible.
    pub fn need_return_flag(&mut self, id: ScopeId) -> Option<Variable> {
        let can_add = self[id].flavor != Flavor::Running;
        self.return_flag(id).or_else(|| can_add.then(|| self.add_local(id, sym!("%running"), Writes::FromBlocks)))
    }

    /// The local that holds the `$~` and `$_` that `id` sees, added if need be.
    pub fn need_special_variables(&mut self, id: ScopeId) -> Variable {
        let owner = self.nesting(id).find(|&id| self[id].starts_stack || self[id].special_variables.is_some());
        let owner = owner.unwrap_or_else(|| self.outermost_open(id));
        let slot = self[owner].special_variables;
        let slot = slot.unwrap_or_else(|| self.add_local(owner, sym!("%special"), Writes::Once).slot);
        self[owner].special_variables = Some(slot);
        owner.slot(slot)
    }

    /// Notes that code in `from` assigns `variable`.
    pub fn note_write(&mut self, from: ScopeId, variable: Variable) {
        let in_loop = !self[from].loops.is_empty() || !self[from].retries.is_empty();
        let writes = &mut self[variable.scope].writes[variable.slot - env::FIRST_LOCAL];
        *writes = match *writes {
            _ if from != variable.scope => Writes::FromBlocks,
            Writes::Never if !in_loop => Writes::Once,
            earlier => earlier.max(Writes::Repeatedly),
        };
    }

    /// Whether nothing but its own assignments can change `variable` while code in `from` runs.
    pub fn is_undisturbed(&self, from: ScopeId, variable: Variable) -> bool {
        let Some(index) = variable.slot.checked_sub(env::FIRST_LOCAL) else { return true };
        let scope = &self[variable.scope];
        // The code around a block can go on, in another fiber, while the block waits.
        let most = if from == variable.scope { Writes::Repeatedly } else { Writes::Once };
        !scope.is_reflective && scope.writes[index] <= most
    }
}
