//! `def`, `class`, `module`, `alias`, `undef`, `BEGIN` and `END`.

use super::code::lines;
use super::{Translator, ignored_block};
use crate::expr::{Call, Expr, Op, Steps, array, branch, element, literal, nil, primitive, sequence};
use crate::scope::{Flavor, Scope};
use ruby_prism::{ConstantList, DefNode, Location, Node, PostExecutionNode};
use truby_ast_nodes::Callee;
use truby_runtime::class::draft::Draft;
use truby_runtime::code::CodeKind;
use truby_runtime::{Code, Symbol, builtin, sym};

impl Translator<'_> {
    pub(super) fn definition(&mut self, node: &Node) -> Option<Expr> {
        Some(by_kind!(match node {
            as_def_node(node) => {
                let (function, mut target) = match node.receiver() {
                    Some(receiver) => ("define_on_singleton", vec![self.definition_site(), self.expr(&receiver)]),
                    None => ("define_in_place", vec![self.definition_site()]),
                };
                target.extend(self.draft(&node).unwrap_or_else(|| {
                    let (scope, code) = self.method(&node);
                    [self.code_literal(code), literal(scope.defines || scope.is_reflective)]
                }));
                primitive(function, target)
            }
            as_class_node(node) => {
                let mut operands = self.module_path(&node.constant_path());
                operands.extend(node.superclass().map(|superclass| self.expr(&superclass)));
                let label = Symbol::new(&format!("<class:{}>", self.name(node.name())));
                self.module_body(
                    primitive("open_class", operands),
                    label,
                    &node.location(),
                    &node.locals(),
                    node.body(),
                )
            }
            as_module_node(node) => {
                let module = match node.constant_path().location().as_slice() {
                    b"Primitive" if self.is_core() => literal(builtin::PRIMITIVE.get()),
                    _ => primitive("open_module", self.module_path(&node.constant_path())),
                };
                let label = Symbol::new(&format!("<module:{}>", self.name(node.name())));
                self.module_body(module, label, &node.location(), &node.locals(), node.body())
            }
            as_singleton_class_node(node) => {
                let class = primitive("open_singleton_class", vec![self.expr(&node.expression())]);
                self.module_body(class, sym!("singleton class"), &node.location(), &node.locals(), node.body())
            }
            as_alias_method_node(node) => {
                primitive(
                    "define_alias",
                    vec![self.definition_site(), self.expr(&node.new_name()), self.expr(&node.old_name())],
                )
            }
            as_alias_global_variable_node(node) => {
                let name = |node: Node| literal(Symbol::from_bytes(node.location().as_slice(), self.encoding));
                primitive("define_global_alias", vec![name(node.new_name()), name(node.old_name())])
            }
            as_undef_node(node) => {
                let undefine = |name: Node| primitive("undefine", vec![self.definition_site(), self.expr(&name)]);
                sequence(node.names().iter().map(undefine).collect())
            }
            // The script runs these before its other statements.
            as_pre_execution_node(_) => nil(),
            as_post_execution_node(node) => self.at_exit(&node),
            _ => return None,
        }))
    }

    /// The environment, which says where methods are defined.
    fn definition_site(&mut self) -> Expr {
        let home = self.scopes.home(self.current);
        self.scopes[home].defines = true;
        Op::Environment.into()
    }

    /// The operands that define a method whose translation is put off. For all that is known, it may define others.
    fn draft(&self, node: &DefNode) -> Option<[Expr; 2]> {
        let (whole, file) = self.deferring.as_ref()?;
        let (text, name) = (file.method(whole, node)?, self.method_name(node.name()));
        ignored_block::note_unknown_method(name);
        Some([literal(Draft::create(name, Box::new(text))), literal(true)])
    }

    pub(super) fn method(&mut self, node: &DefNode) -> (Scope, Option<&'static Code>) {
        let scope = self.new_home(CodeKind::Method, self.method_name(node.name()));
        let body = self.inside(scope, lines(&node.location()), |this| {
            let steps = this.parameters(node.parameters(), &node.locals());
            // The body of an endless method is no statement of its own, so tracing does not report its line.
            if let Some(body) = node.body().filter(|_| node.equal_loc().is_some()) {
                this.statement_line = Some(body.location().start_line());
            }
            steps.finish(this.optional(node.body()))
        });
        let (code, scope) = (self.finish(scope, body), self.scopes.close(scope));
        if let Some(code) = code.filter(|_| !self.is_core()) {
            ignored_block::note_method(code, scope.uses_block || scope.is_reflective);
        }
        (scope, code)
    }

    /// The scope or the module that a class is named in, and its name.
    fn module_path(&mut self, path: &Node) -> Vec<Expr> {
        let (holder, name) = by_kind!(match path {
            as_constant_read_node(path) => (Op::Scope.into(), Some(path.name())),
            as_constant_path_node(path) => (self.constant_parent(path.parent()), path.name()),
            _ => (nil(), None),
        });
        vec![holder, literal(name.map(|name| self.name(name)))]
    }

    fn module_body(
        &mut self,
        module: Expr,
        label: Symbol,
        location: &Location,
        locals: &ConstantList,
        body: Option<Node>,
    ) -> Expr {
        let scope = self.new_home(CodeKind::Module, label);
        let body = self.inside(scope, lines(location), |this| {
            this.declare(locals);
            let body = this.optional(body);
            if this.scope().returns_outward { array(vec![body]) } else { body }
        });
        let code = self.finish(scope, body);
        let run = primitive("run_module_body", vec![module, Op::Scope.into(), self.code_literal(code)]);
        if !self.scopes.close(scope).returns_outward {
            return run;
        }
        let mut steps = Steps::default();
        let outcome = steps.hold(run);
        let part = |index| element(outcome.read(), index);
        steps.finish(branch(part(1), self.jump_return(part(0)), part(0)))
    }

    fn at_exit(&mut self, node: &PostExecutionNode) -> Expr {
        let scope = self.new_block(Flavor::Transparent);
        let mut call = Call::new(Callee::Function(sym!("at_exit")), literal(builtin::KERNEL.get()), Vec::new());
        call.block =
            Some(self.block(scope, &node.location(), |_| Steps::default(), |this| this.statements(node.statements())));
        sequence(vec![self.once(call.into()), nil()])
    }
}
