//! `begin`, `rescue` and `ensure`.

use super::Translator;
use super::arguments::Element;
use super::control::first_that_holds;
use crate::expr::{Expr, Steps, Temp, any, ensure, jump, literal, primitive, rescue, sequence};
use crate::jumps;
use ruby_prism::{BeginNode, Node, RescueModifierNode, RescueNode};
use truby_runtime::builtin;

impl Translator<'_> {
    pub(super) fn begin(&mut self, node: &BeginNode) -> Expr {
        let mut body = self.statements(node.statements());
        if let Some(first) = node.rescue_clause() {
            let otherwise = node.else_clause().map(|clause| self.statements(clause.statements()));
            body = self.protect(body, otherwise, |this, exception| {
                let clauses = std::iter::successors(Some(first), RescueNode::subsequent);
                clauses.map(|clause| this.rescue_clause(&clause, exception)).collect()
            });
        }
        match node.ensure_clause() {
            Some(clause) => ensure(body, self.statements(clause.statements())),
            None => body,
        }
    }

    pub(super) fn rescue_modifier(&mut self, node: &RescueModifierNode) -> Expr {
        let body = self.expr(&node.expression());
        self.protect(body, None, |this, exception| {
            vec![(this.is_standard(exception), this.expr(&node.rescue_expression()))]
        })
    }

    fn is_standard(&self, exception: Temp) -> Expr {
        self.case_equal(literal(builtin::STANDARD_ERROR.get()), exception.read())
    }

    fn rescue_clause(&mut self, node: &RescueNode, exception: Temp) -> (Expr, Expr) {
        let test = |class: Node| match self.element(&class) {
            Element::One(class) => primitive("rescues?", vec![class, exception.read()]),
            Element::Many(classes) => primitive("any_rescues?", vec![classes, exception.read()]),
        };
        let tests: Vec<_> = node.exceptions().iter().map(test).collect();
        let test = if tests.is_empty() { self.is_standard(exception) } else { any(tests) };
        let (mut steps, line) = (Steps::default(), node.location().start_line());
        if !self.is_core() {
            steps.push(primitive("report_rescue", vec![exception.read()]).at(line));
        }
        if let Some(target) = node.reference() {
            steps.push(self.assign(&target, exception.read()).at(line));
        }
        (test.at(line), steps.finish(self.statements(node.statements())))
    }

    /// `body` under the clauses, each a test and a handler. `otherwise` follows a body that does not raise.
    fn protect(
        &mut self,
        body: Expr,
        otherwise: Option<Expr>,
        clauses: impl FnOnce(&mut Self, Temp) -> Vec<(Expr, Expr)>,
    ) -> Expr {
        let (again, handled) = (self.label(), self.label());
        self.scope().retries.push(again);
        let mut retries = false;
        let protected = rescue(body, |exception| {
            let handling = handle(exception, first_that_holds(clauses(self, exception), raise_again(exception)));
            retries = jumps::jumps_to(&handling, again);
            if otherwise.is_some() { jump(handled, handling) } else { handling }
        });
        self.scope().retries.pop();
        let whole = match otherwise {
            Some(otherwise) => jumps::catch(handled, sequence(vec![protected, otherwise])),
            None => protected,
        };
        if retries { jumps::restartable(again, self.label(), whole) } else { whole }
    }
}

fn raise_again(exception: Temp) -> Expr {
    primitive("raise_again", vec![exception.read()])
}

/// Runs `handlers` with `exception` as `$!`.
fn handle(exception: Temp, handlers: Expr) -> Expr {
    let mut steps = Steps::default();
    let earlier = steps.hold(primitive("swap_current_exception", vec![exception.read()]));
    let restore = || primitive("swap_current_exception", vec![earlier.read()]);
    // An `Ensure` that an exception passes through puts back the `$!` that it found, so that must be the earlier one.
    let handlers = rescue(handlers, |next| sequence(vec![restore(), raise_again(next)]));
    steps.finish(ensure(handlers, restore()))
}
