//! Conditionals, loops, and the keywords that jump.

use super::Translator;
use super::arguments::Element;
use super::variable::Place;
use crate::expr::{
    Expr, Label, Steps, and, any, array, branch, element, jump, literal, nil, not, or, primitive, repeat, send,
    sequence,
};
use crate::scope::{Flavor, LoopLabels, ScopeId, Variable, Writes};
use crate::{Warning, jumps};
use ruby_prism::{CaseNode, FlipFlopNode, ForNode, Node, StatementsNode};
use truby_runtime::code::CodeKind;
use truby_runtime::{Symbol, env, sym};

impl Translator<'_> {
    pub(super) fn control(&mut self, node: &Node) -> Option<Expr> {
        Some(by_kind!(match node {
            as_if_node(node) => branch(
                self.expr(&node.predicate()),
                self.statements(node.statements()),
                self.optional(node.subsequent())
            ),
            as_unless_node(node) => {
                let otherwise = node.else_clause().and_then(|clause| clause.statements());
                branch(
                    not(self.expr(&node.predicate())),
                    self.statements(node.statements()),
                    self.statements(otherwise),
                )
            }
            as_else_node(node) => self.statements(node.statements()),
            as_while_node(node) =>
                self.conditional_loop(&node.predicate(), true, node.statements(), node.is_begin_modifier()),
            as_until_node(node) =>
                self.conditional_loop(&node.predicate(), false, node.statements(), node.is_begin_modifier()),
            as_case_node(node) => self.case(&node),
            as_for_node(node) => self.for_loop(&node),
            as_flip_flop_node(node) => self.flip_flop(&node),
            as_return_node(node) => {
                if node.arguments().is_some() && self.scope().kind == CodeKind::Script {
                    let message = "argument of top-level return is ignored".into();
                    self.warnings.push(Warning { line: node.location().start_line(), message, verbose: false });
                }
                let value = self.jump_value(node.arguments());
                self.jump_return(value)
            }
            as_break_node(node) => {
                let value = self.jump_value(node.arguments());
                self.jump_break(value)
            }
            as_next_node(node) => {
                let label = self.scope().loops.last().map(|labels| labels.on_next).unwrap_or(self.current.exit());
                jump(label, self.jump_value(node.arguments()))
            }
            as_redo_node(_) => self.jump_redo(),
            as_retry_node(_) => match self.scope().retries.last() {
                Some(&label) => jump(label, nil()),
                None => self.fail("Invalid retry"),
            },
            _ => return None,
        }))
    }

    fn conditional_loop(&mut self, test: &Node, way: bool, body: Option<StatementsNode>, body_first: bool) -> Expr {
        let test = |this: &mut Self| if way { this.expr(test) } else { not(this.expr(test)) };
        self.repeat_while(test, |this| this.statements(body), None, body_first)
    }

    /// A loop that can be left and continued. `step` follows the body, even after `next`.
    pub(super) fn repeat_while(
        &mut self,
        test: impl FnOnce(&mut Self) -> Expr,
        body: impl FnOnce(&mut Self) -> Expr,
        step: Option<Expr>,
        body_first: bool,
    ) -> Expr {
        let labels = LoopLabels { on_break: self.label(), on_next: self.label(), on_redo: self.label() };
        self.scope().loops.push(labels);
        let (test, body) = (test(self), body(self));
        self.scope().loops.pop();
        // In the test, `next` and `redo` test again.
        let test = jumps::restartable(labels.on_next, self.label(), test);
        let test = jumps::restartable(labels.on_redo, self.label(), test);
        let body = jumps::catch(labels.on_next, jumps::restartable(labels.on_redo, self.label(), body));
        let body = sequence([body].into_iter().chain(step).collect());
        jumps::catch(
            labels.on_break,
            if body_first { repeat(sequence(vec![body, test]), nil()) } else { repeat(test, body) },
        )
    }

    fn for_loop(&mut self, node: &ForNode) -> Expr {
        let collection = self.expr(&node.collection());
        let mut call = self.method_call(collection, false, sym!("each"), Vec::new());
        let scope = self.new_block(Flavor::Transparent);
        let prologue = |this: &mut Self| {
            let (mut steps, parameter) = (Steps::default(), this.add_parameter(sym!("%element")));
            let mut value = parameter.read();
            if node.index().as_local_variable_target_node().is_some() {
                this.scope().parameters.required = 1;
            } else {
                this.scope().parameters.rest = true;
                let is_list = node.index().as_multi_target_node().is_some();
                value = if is_list { primitive("sole_or_all", vec![value]) } else { element(value, 0) };
            }
            steps.push(this.assign(&node.index(), value));
            steps
        };
        call.block = Some(self.block(scope, &node.location(), prologue, |this| this.statements(node.statements())));
        self.catch_break(scope, call.into())
    }

    fn case(&mut self, node: &CaseNode) -> Expr {
        let mut steps = Steps::default();
        let subject = node.predicate().map(|subject| steps.hold(self.expr(&subject)));
        let mut clauses = Vec::new();
        for clause in node.conditions().iter().filter_map(|clause| clause.as_when_node()) {
            let test = |condition: Node| {
                let pattern = match condition.as_splat_node() {
                    Some(_) => self.element(&condition),
                    None => Element::One(self.frozen(&condition)),
                };
                let test = match (pattern, subject) {
                    (Element::One(pattern), Some(subject)) => self.case_equal(pattern, subject.read()),
                    (Element::Many(patterns), Some(subject)) => {
                        primitive("any_case_equal?", vec![patterns, subject.read()])
                    }
                    (Element::One(test), None) => test,
                    (Element::Many(tests), None) => primitive("any_truthy?", vec![tests]),
                };
                test.at(condition.location().start_line())
            };
            clauses.push((any(clause.conditions().iter().map(test).collect()), self.statements(clause.statements())));
        }
        let otherwise = self.statements(node.else_clause().and_then(|clause| clause.statements()));
        steps.finish(first_that_holds(clauses, otherwise))
    }

    pub(super) fn case_equal(&self, pattern: Expr, subject: Expr) -> Expr {
        self.method_call(pattern, true, sym!("==="), vec![subject]).into()
    }

    fn flip_flop(&mut self, node: &FlipFlopNode) -> Expr {
        let state =
            self.scopes.add_local(self.scopes.outermost_open(self.current), sym!("%flipped"), Writes::FromBlocks);
        let mut side = |node: Option<Node>| match node {
            Some(line) if line.as_integer_node().is_some() => {
                let current = self.read(Place::Global(sym!("$.")));
                send(self.expr(&line), "==", vec![current])
            }
            node => self.optional(node),
        };
        let turns_on = and(side(node.left()), state.write(literal(true)));
        let may_turn_off = sequence(vec![and(side(node.right()), state.write(literal(false))), literal(true)]);
        if node.is_exclude_end() {
            branch(state.read(), may_turn_off, turns_on)
        } else {
            and(or(state.read(), turns_on), may_turn_off)
        }
    }

    fn jump_redo(&mut self) -> Expr {
        let known = self.scope().loops.last().map(|labels| labels.on_redo).or(self.scope().on_redo);
        let label = known.unwrap_or_else(|| {
            let label = self.label();
            *self.scope().on_redo.insert(label)
        });
        jump(label, nil())
    }

    fn jump_break(&mut self, value: Expr) -> Expr {
        let block = self.current;
        if let Some(labels) = self.scope().loops.last() {
            return jump(labels.on_break, value);
        }
        let Some(parent) = self.scope().parent.filter(|_| self.scopes[block].kind == CodeKind::Block) else {
            return self.fail("Invalid break");
        };
        if self.scope().flavor == Flavor::Lambda {
            return jump(block.exit(), value);
        }
        let (label, armed) = self.scopes[block].on_break.unwrap_or_else(|| {
            (self.label_in(parent), self.scopes.add_local(parent, sym!("%calling"), Writes::FromBlocks))
        });
        self.scope().on_break = Some((label, armed));
        let mut steps = Steps::default();
        let value = steps.hold(value);
        let remote =
            jump_if_armed(Some(armed).filter(|_| !self.scope().starts_stack), label, value.read(), sym!("break"));
        steps.finish(match self.scope().flavor {
            Flavor::Transparent => remote,
            _ => branch(is_lambda(block), jump(block.exit(), value.read()), remote),
        })
    }

    pub(super) fn jump_return(&mut self, value: Expr) -> Expr {
        let ends_return =
            |this: &Self, id: ScopeId| this.scopes[id].flavor == Flavor::Lambda || this.scopes[id].parent.is_none();
        if self.scope().kind == CodeKind::Module {
            self.scope().returns_outward = true;
            return jump(self.current.exit(), array(vec![value, literal(true)]));
        }
        if ends_return(self, self.current) {
            return jump(self.current.exit(), value);
        }
        let mut steps = Steps::default();
        let value = steps.hold(value);
        let (mut lambdas, mut leaves_stack) = (Vec::new(), false);
        for id in self.scopes.nesting(self.current).collect::<Vec<_>>() {
            let (kind, flavor) = (self.scopes[id].kind, self.scopes[id].flavor);
            if kind == CodeKind::Eval || flavor == Flavor::Transparent {
                continue;
            }
            let leave = if id == self.current {
                jump(id.exit(), value.read())
            } else {
                let is_reachable = kind != CodeKind::Module && !leaves_stack;
                let armed = is_reachable.then(|| self.scopes.need_return_flag(id)).flatten();
                jump_if_armed(armed, id.exit(), value.read(), sym!("return"))
            };
            if ends_return(self, id) {
                return steps.finish(first_that_holds(lambdas, leave));
            }
            lambdas.push((is_lambda(id), leave));
            leaves_stack |= self.scopes[id].starts_stack;
        }
        unreachable!("the outermost scope ends a return")
    }
}

fn is_lambda(block: ScopeId) -> Expr {
    block.slot(env::BLOCK).read()
}

fn jump_if_armed(armed: Option<Variable>, label: Label, value: Expr, reason: Symbol) -> Expr {
    let failure = primitive("orphan_jump", vec![literal(reason), value.clone()]);
    match armed {
        Some(armed) => branch(armed.read(), jump(label, value), failure),
        None => failure,
    }
}

/// The body of the first clause whose test holds.
pub(super) fn first_that_holds(clauses: Vec<(Expr, Expr)>, otherwise: Expr) -> Expr {
    clauses.into_iter().rev().fold(otherwise, |rest, (test, body)| branch(test, body, rest))
}
