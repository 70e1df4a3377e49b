//! Prism's syntax to expressions, a file for each topic. This one has the translator's state and the dispatch.

/// A `match` on the kind of a node, whose patterns are the conversions that Prism has for that.
macro_rules! by_kind {
    (match $node:ident { _ => $otherwise:expr $(,)? }) => { $otherwise };
    (match $node:ident { $($conversion:ident($name:pat))|+ => $arm:block $($rest:tt)* }) => {
        $(if let Some($name) = $node.$conversion() $arm else)+ { by_kind!(match $node { $($rest)* }) }
    };
    (match $node:ident { $($conversion:ident($name:pat))|+ => $arm:expr, $($rest:tt)* }) => {
        $(if let Some($name) = $node.$conversion() { $arm } else)+ { by_kind!(match $node { $($rest)* }) }
    };
}

mod arguments;
mod assignment;
mod call;
mod code;
mod control;
mod defined;
mod definition;
mod exception;
pub mod ignored_block;
mod line_loop;
pub mod literal;
mod parameters;
mod pattern;
mod variable;

pub use call::symbol_block;

use crate::expr::{Expr, Label, and, literal, nil, or, sequence};
use crate::scope::{Flavor, Scope, ScopeId, Scopes};
use crate::{DEEPEST, Options, Warning, draft};
use ruby_prism::{ConstantId, Node, StatementsNode};
use std::rc::Rc;
use truby_ast_nodes::Unit;
use truby_runtime::code::CodeKind;
use truby_runtime::{Encoding, Symbol, env, sym};

pub struct Translator<'a> {
    options: &'a Options<'a>,
    encoding: Encoding,
    unit: &'static Unit,
    scopes: Scopes,
    current: ScopeId,
    labels: u32,
    depth: usize,
    /// The line of the latest statement.
    statement_line: Option<i32>,
    /// Why the text is not a program, where Prism has not noticed.
    failure: Option<&'static str>,
    pub warnings: Vec<Warning>,
    /// The whole text, while its methods can be put off. That is outside methods and blocks.
    pub deferring: Option<(&'a [u8], Rc<draft::File>)>,
}

const TOO_DEEP: &str = "nesting too deep";

impl<'a> Translator<'a> {
    pub fn new(options: &'a Options<'a>, encoding: Encoding) -> Translator<'a> {
        let mut scopes = Scopes::default();
        let current = scopes.add(CodeKind::Script, Flavor::Running, None, sym!("<main>"));
        Translator {
            options,
            encoding,
            unit: Unit::create(),
            scopes,
            current,
            labels: 0,
            depth: 0,
            statement_line: None,
            failure: None,
            warnings: Vec::new(),
            deferring: None,
        }
    }

    fn is_core(&self) -> bool {
        self.options.source.is_core
    }

    fn fail(&mut self, message: &'static str) -> Expr {
        self.failure.get_or_insert(message);
        nil()
    }

    fn scope(&mut self) -> &mut Scope {
        &mut self.scopes[self.current]
    }

    fn label(&mut self) -> Label {
        self.label_in(self.current)
    }

    fn label_in(&mut self, scope: ScopeId) -> Label {
        self.labels += 1;
        Label { scope, number: self.labels }
    }

    fn this(&self) -> Expr {
        self.current.slot(env::SELF).read()
    }

    fn name(&self, name: ConstantId) -> Symbol {
        Symbol::from_bytes(name.as_slice(), self.encoding)
    }

    fn method_name(&self, name: ConstantId) -> Symbol {
        self.symbol(name.as_slice(), self.encoding)
    }

    /// In the core, `__name` is an internal name.
    fn symbol(&self, name: &[u8], encoding: Encoding) -> Symbol {
        if self.is_core() && name.starts_with(b"__") {
            return Symbol::in_core(&String::from_utf8_lossy(name));
        }
        Symbol::from_bytes(name, encoding)
    }

    fn optional(&mut self, node: Option<Node>) -> Expr {
        node.map_or_else(nil, |node| self.expr(&node))
    }

    fn statements(&mut self, node: Option<StatementsNode>) -> Expr {
        let Some(node) = node else { return nil() };
        let statement = |node: Node| {
            let line = Some(node.location().start_line());
            let starts_line = !self.is_core() && std::mem::replace(&mut self.statement_line, line) != line;
            let expr = self.expr(&node);
            Expr { starts_line: starts_line || expr.starts_line, ..expr }
        };
        // `defined?` evaluates nothing where its answer is not used.
        let last = node.body().len().saturating_sub(1);
        let needed =
            node.body().iter().enumerate().filter(|(index, node)| *index == last || node.as_defined_node().is_none());
        sequence(needed.map(|(_, node)| node).map(statement).collect())
    }

    /// Runs `translate` that many `levels` further in, unless that is too deep. After a failure, nothing more is built.
    #[inline(always)]
    fn nested<T>(&mut self, levels: usize, translate: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= DEEPEST {
            self.fail(TOO_DEEP);
            return None;
        }
        self.depth += levels;
        let result = translate(self);
        self.depth -= levels;
        self.failure.is_none().then_some(result)
    }

    fn expr(&mut self, node: &Node) -> Expr {
        let expr = self.nested(1, |this| this.common(node)).unwrap_or_else(nil);
        if expr.line.is_some() { expr } else { expr.at(node.location().start_line()) }
    }

    fn common(&mut self, node: &Node) -> Expr {
        by_kind!(match node {
            as_call_node(node) => self.call(&node),
            as_local_variable_read_node(node) => self.local(node.name(), node.depth()).read(),
            as_statements_node(node) => self.statements(Some(node)),
            as_parentheses_node(node) => self.optional(node.body()),
            as_self_node(_) => self.this(),
            as_and_node(node) => and(self.expr(&node.left()), self.expr(&node.right())),
            as_or_node(node) => or(self.expr(&node.left()), self.expr(&node.right())),
            as_nil_node(_) => nil(),
            as_true_node(_) => literal(true),
            as_false_node(_) => literal(false),
            as_implicit_node(node) => self.expr(&node.value()),
            as_shareable_constant_node(node) => self.expr(&node.write()),
            as_begin_node(node) => self.begin(&node),
            as_rescue_modifier_node(node) => self.rescue_modifier(&node),
            as_yield_node(node) => self.yield_to_block(&node),
            as_super_node(node) => self.explicit_super(&node),
            as_forwarding_super_node(node) => self.implicit_super(&node),
            as_lambda_node(node) => self.lambda(&node),
            as_defined_node(node) => self.defined(&node.value()),
            _ => {
                let topics =
                    [Self::literal, Self::variable, Self::assignment, Self::control, Self::definition, Self::matching];
                topics.into_iter().find_map(|topic| topic(self, node)).unwrap_or_else(|| self.fail("unexpected syntax"))
            }
        })
    }
}
