//! Whole pieces of code: scripts, evals, and what methods, class bodies and blocks have in common.

use super::{TOO_DEEP, Translator};
use crate::expr::{Expr, Op, Steps, literal, nil, primitive, sequence};
use crate::scope::{Flavor, ScopeId, Writes};
use crate::{Role, emit, jumps};
use ruby_prism::{ConstantList, LambdaNode, Location, Node, ProgramNode};
use truby_runtime::code::CodeKind;
use truby_runtime::{Code, Symbol, sym};

pub(super) fn lines(location: &Location) -> (i32, i32) {
    (location.start_line(), location.end_line())
}

impl Translator<'_> {
    pub fn program(&mut self, node: &ProgramNode) -> Result<&'static Code, &'static str> {
        let code = match self.options.role {
            Role::Method => {
                let definition = node.statements().body().first().and_then(|first| first.as_def_node());
                self.method(&definition.ok_or("expected a method definition")?).1
            }
            role => self.script(node, role),
        };
        code.filter(|_| self.failure.is_none()).ok_or(self.failure.unwrap_or(TOO_DEEP))
    }

    fn script(&mut self, node: &ProgramNode, role: Role) -> Option<&'static Code> {
        let scope = match role {
            Role::Eval(outer) => {
                let parent = self.scopes.add_running(outer);
                self.scopes.add(CodeKind::Eval, Flavor::Plain, parent, outer.name)
            }
            Role::Main => self.scopes.add(CodeKind::Script, Flavor::Plain, None, sym!("<main>")),
            _ => self.scopes.add(CodeKind::Script, Flavor::Plain, None, sym!("<top (required)>")),
        };
        let body = self.inside(scope, (self.options.line, node.location().end_line()), |this| {
            let mut steps = Steps::default();
            if !matches!(role, Role::File) {
                this.scope().parameters.required = 1;
                let binding = this.scopes.add_local(scope, sym!("%binding"), Writes::Once);
                if matches!(role, Role::Main) || !node.locals().is_empty() {
                    steps.push(primitive("enter_binding", vec![binding.read(), Op::Environment.into()]));
                }
            }
            this.declare(&node.locals());
            if !this.is_core() {
                this.scopes.need_special_variables(scope);
            }
            let statements = node.statements();
            for early in statements.body().iter().filter_map(|statement| statement.as_pre_execution_node()) {
                steps.push(this.statements(early.statements()));
            }
            steps.finish(match this.options.line_loop {
                Some(options) => this.line_loop(statements, options),
                None => this.statements(Some(statements)),
            })
        });
        let code = self.finish(scope, body)?;
        if let Role::Eval(outer) = role {
            code.parent.set(Some(outer));
        }
        Some(code)
    }

    /// Adds those of `locals` that are not parameters.
    pub(super) fn declare(&mut self, locals: &ConstantList) {
        for local in locals.iter() {
            let name = self.name(local);
            if self.scopes.find(self.current, name).is_none() {
                self.scopes.add_local(self.current, name, Writes::Never);
            }
        }
    }

    /// Translates the whole body of `scope`.
    pub(super) fn inside(&mut self, scope: ScopeId, lines: (i32, i32), body: impl FnOnce(&mut Self) -> Expr) -> Expr {
        self.scopes[scope].lines = lines;
        let outer = std::mem::replace(&mut self.current, scope);
        self.statement_line = None;
        let may_run_again = matches!(self.scopes[scope].kind, CodeKind::Method | CodeKind::Block);
        let deferring = self.deferring.take_if(|_| may_run_again);
        let body = body(self);
        self.deferring = self.deferring.take().or(deferring);
        self.current = outer;
        let body = match self.scopes.return_flag(scope) {
            Some(armed) => jumps::catch_remote(scope.exit(), armed, body),
            None => jumps::catch(scope.exit(), body),
        };
        match self.scopes[scope].special_variables {
            Some(slot) => {
                let is_eval = self.scopes[scope].kind == truby_runtime::code::CodeKind::Eval;
                let source = if is_eval { "inherited_special_variables" } else { "new_special_variables" };
                sequence(vec![scope.slot(slot).write(primitive(source, vec![])), body])
            }
            None => body,
        }
    }

    pub(super) fn finish(&mut self, scope: ScopeId, body: Expr) -> Option<&'static Code> {
        self.unit.expect(|| body.size());
        let code = emit::code(self.unit, self.options.source, &mut self.scopes, scope, body, 0);
        code.inspect_err(|_| drop(self.fail(TOO_DEEP))).ok()
    }

    pub(super) fn new_block(&mut self, flavor: Flavor) -> ScopeId {
        let name = self.scope().name;
        self.scopes.add(CodeKind::Block, flavor, Some(self.current), name)
    }

    pub(super) fn new_home(&mut self, kind: CodeKind, name: Symbol) -> ScopeId {
        self.scopes.add(kind, Flavor::Plain, None, name)
    }

    /// A block that runs `prologue` once and `body` again for each `redo`.
    pub(super) fn block(
        &mut self,
        scope: ScopeId,
        location: &Location,
        prologue: impl FnOnce(&mut Self) -> Steps,
        body: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let body = self.inside(scope, lines(location), |this| {
            let (steps, body) = (prologue(this), body(this));
            let (again, done) = (this.scope().on_redo, this.label());
            steps.finish(match again {
                Some(again) => jumps::restartable(again, done, body),
                None => body,
            })
        });
        Op::Block(scope, body.into()).into()
    }

    pub(super) fn written_block(
        &mut self,
        scope: ScopeId,
        location: &Location,
        locals: &ConstantList,
        parameters: Option<Node>,
        body: Option<Node>,
    ) -> Expr {
        self.block(scope, location, |this| this.block_parameters(parameters, locals), |this| this.optional(body))
    }

    pub(super) fn lambda(&mut self, node: &LambdaNode) -> Expr {
        let scope = self.new_block(Flavor::Lambda);
        self.written_block(scope, &node.location(), &node.locals(), node.parameters(), node.body())
    }

    /// `code` as an operand of the primitive that defines or runs it.
    pub(super) fn code_literal(&self, code: Option<&'static Code>) -> Expr {
        code.map_or_else(nil, |code| literal(truby_runtime::Value::from(code)))
    }
}
