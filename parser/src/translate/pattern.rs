//! Pattern matching. A pattern becomes a test that assigns variables as it goes.

use super::Translator;
use super::control::first_that_holds;
use crate::expr::{
    Expr, Steps, Temp, all, and, array, branch, element, identical, literal, nil, not, or, primitive, pristine, repeat,
    send, sequence,
};
use ruby_prism::{ArrayPatternNode, CaseMatchNode, FindPatternNode, HashPatternNode, Node};
use truby_runtime::Symbol;

/// What a pattern is matched against.
#[derive(Clone, Copy)]
struct Subject {
    value: Temp,
    /// Holds the result of `deconstruct` from one clause to the next: `nil` at first, and `false` if there is none.
    elements: Option<Temp>,
    /// For a sole pattern, whose error says why it failed: holds the reason and its details.
    reason: Option<Temp>,
}

impl Subject {
    /// `test`, which records a reason if it fails.
    fn require(self, test: Expr, reason: &str, details: Vec<Expr>) -> Expr {
        let Some(record) = self.reason else { return test };
        let reason = array([vec![literal(Symbol::new(reason))], details].concat());
        or(test, sequence(vec![record.write(reason), literal(false)]))
    }

    fn mismatch(self) -> Expr {
        primitive("no_matching_pattern", [self.value].into_iter().chain(self.reason).map(Temp::read).collect())
    }
}

impl Translator<'_> {
    pub(super) fn matching(&mut self, node: &Node) -> Option<Expr> {
        let mut steps = Steps::default();
        let result = by_kind!(match node {
            as_case_match_node(node) => self.case_match(&mut steps, &node),
            as_match_predicate_node(node) => {
                let subject = self.subject(&mut steps, Some(node.value()), false);
                not(not(self.pattern(&node.pattern(), subject)))
            }
            as_match_required_node(node) => {
                let subject = self.subject(&mut steps, Some(node.value()), true);
                branch(self.pattern(&node.pattern(), subject), nil(), subject.mismatch())
            }
            _ => return None,
        });
        Some(steps.finish(result))
    }

    fn subject(&mut self, steps: &mut Steps, node: Option<Node>, explains: bool) -> Subject {
        let (value, elements) = (steps.hold(self.optional(node)), steps.declare());
        steps.push(elements.write(nil()));
        Subject { value, elements: Some(elements), reason: explains.then(|| steps.declare()) }
    }

    fn case_match(&mut self, steps: &mut Steps, node: &CaseMatchNode) -> Expr {
        let subject =
            self.subject(steps, node.predicate(), node.conditions().len() == 1 && node.else_clause().is_none());
        let clauses = node.conditions().iter().filter_map(|clause| clause.as_in_node());
        let clauses = clauses
            .map(|clause| (self.pattern(&clause.pattern(), subject), self.statements(clause.statements())))
            .collect();
        first_that_holds(
            clauses,
            node.else_clause().map_or_else(|| subject.mismatch(), |clause| self.statements(clause.statements())),
        )
    }

    fn pattern(&mut self, node: &Node, subject: Subject) -> Expr {
        self.nested(1, |this| this.pattern_by_kind(node, subject)).unwrap_or_else(nil)
    }

    fn pattern_by_kind(&mut self, node: &Node, subject: Subject) -> Expr {
        let test = by_kind!(match node {
            as_local_variable_target_node(node) =>
                sequence(vec![self.assign(&node.as_node(), subject.value.read()), literal(true)]),
            as_implicit_node(node) => self.pattern(&node.value(), subject),
            as_splat_node(node) =>
                node.expression().map_or_else(|| literal(true), |target| self.pattern(&target, subject)),
            as_array_pattern_node(node) => self.array_pattern(&node, subject),
            as_find_pattern_node(node) => self.find_pattern(&node, subject),
            as_hash_pattern_node(node) => self.hash_pattern(&node, subject),
            as_alternation_pattern_node(node) =>
                or(self.pattern(&node.left(), subject), self.pattern(&node.right(), subject)),
            as_capture_pattern_node(node) =>
                and(self.pattern(&node.value(), subject), self.pattern(&node.target().as_node(), subject)),
            as_parentheses_node(node) => self.optional_pattern(node.body(), subject),
            as_statements_node(node) => self.optional_pattern(node.body().first(), subject),
            as_if_node(node) | as_unless_node(node) => {
                let test = self.optional_pattern(node.statements().map(|statements| statements.as_node()), subject);
                let guard = self.expr(&node.predicate());
                let guard = if node.as_node().as_if_node().is_some() { guard } else { not(guard) };
                and(test, subject.require(guard, "guard", vec![]))
            }
            as_pinned_variable_node(node) => self.value_pattern(&node.variable(), subject),
            as_pinned_expression_node(node) => self.value_pattern(&node.expression(), subject),
            _ => self.value_pattern(node, subject),
        });
        test.at(node.location().start_line())
    }

    fn optional_pattern(&mut self, node: Option<Node>, subject: Subject) -> Expr {
        node.map_or_else(|| literal(true), |node| self.pattern(&node, subject))
    }

    /// Matches a part of the subject.
    fn inner_pattern(&mut self, node: &Node, value: Expr, outer: Subject) -> Expr {
        let mut steps = Steps::default();
        let subject = Subject { value: steps.hold(value), elements: None, ..outer };
        steps.finish(self.pattern(node, subject))
    }

    fn value_pattern(&mut self, node: &Node, subject: Subject) -> Expr {
        let (mut steps, mut pattern) = (Steps::default(), self.frozen(node));
        let mut details = Vec::new();
        if subject.reason.is_some() {
            pattern = steps.hold(pattern).read();
            details = vec![pattern.clone(), subject.value.read()];
        }
        steps.finish(subject.require(self.case_equal(pattern, subject.value.read()), "case_equal", details))
    }

    /// Calls `method` and has the function `check` test the result, or gives `false` if there is no such method.
    fn take_apart(&self, subject: Subject, method: &str, arguments: Vec<Expr>, check: &str) -> Expr {
        let (value, name) = (subject.value, Symbol::new(method));
        let parts = self.method_call(value.read(), false, name, arguments).into();
        and(primitive("admits_to?", vec![value.read(), literal(name)]), primitive(check, vec![parts]))
    }

    /// The temporary for the subject's elements, and the tests that come before those of the elements.
    fn deconstruct(
        &mut self,
        steps: &mut Steps,
        class: Option<Node>,
        subject: Subject,
        least: usize,
        has_rest: bool,
    ) -> (Temp, Vec<Expr>) {
        let mut tests = vec![self.optional_pattern(class, subject)];
        let elements = subject.elements.unwrap_or_else(|| steps.declare());
        let mut found = elements.write(self.take_apart(subject, "deconstruct", Vec::new(), "deconstructed"));
        if subject.elements.is_some() {
            found = branch(identical(elements.read(), nil()), found, elements.read());
        }
        tests.push(subject.require(found, "deconstruct", vec![subject.value.read()]));
        let least = literal(least as i64);
        let fits = pristine(size(elements), if has_rest { ">=" } else { "==" }, vec![least.clone()]);
        tests.push(subject.require(fits, "length", vec![elements.read(), least, literal(has_rest)]));
        (elements, tests)
    }

    fn array_pattern(&mut self, node: &ArrayPatternNode, subject: Subject) -> Expr {
        let (mut steps, before, after) = (Steps::default(), node.requireds().len(), node.posts().len());
        let (elements, mut tests) =
            self.deconstruct(&mut steps, node.constant(), subject, before + after, node.rest().is_some());
        for (index, pattern) in (0..).zip(&node.requireds()) {
            tests.push(self.inner_pattern(&pattern, element(elements.read(), index), subject));
        }
        tests.extend(self.rest_pattern(node.rest(), elements, literal(before as i64), literal(after as i64), subject));
        for (index, pattern) in (-(after as i64)..).zip(&node.posts()) {
            tests.push(self.inner_pattern(&pattern, element(elements.read(), index), subject));
        }
        steps.finish(all(tests))
    }

    /// `*name`, for all but the first `before` and the last `after` elements.
    fn rest_pattern(
        &mut self,
        node: Option<Node>,
        elements: Temp,
        before: Expr,
        after: Expr,
        subject: Subject,
    ) -> Option<Expr> {
        let target = node?.as_splat_node()?.expression()?;
        Some(self.inner_pattern(&target, primitive("middle_elements", vec![elements.read(), before, after]), subject))
    }

    fn find_pattern(&mut self, node: &FindPatternNode, subject: Subject) -> Expr {
        let (mut steps, count) = (Steps::default(), node.requireds().len());
        let (elements, mut tests) = self.deconstruct(&mut steps, node.constant(), subject, count, true);
        let start = steps.declare();
        let position = |offset: usize| pristine(start.read(), "+", vec![literal(offset as i64)]);
        let has_room = || pristine(position(count), "<=", vec![size(elements)]);
        let test = |(offset, pattern): (usize, Node)| {
            self.inner_pattern(&pattern, pristine(elements.read(), "[]", vec![position(offset)]), subject)
        };
        let matches_here = all(node.requireds().iter().enumerate().map(test).collect());
        let search = repeat(and(has_room(), not(matches_here)), start.write(position(1)));
        let found = sequence(vec![start.write(literal(0i64)), search, has_room()]);
        tests.push(subject.require(found, "find", vec![elements.read()]));
        let from_start = pristine(size(elements), "-", vec![start.read()]);
        tests.extend(self.rest_pattern(Some(node.left().as_node()), elements, literal(0i64), from_start, subject));
        tests.extend(self.rest_pattern(
            Some(node.right().as_node()),
            elements,
            position(count),
            literal(0i64),
            subject,
        ));
        steps.finish(all(tests))
    }

    fn hash_pattern(&mut self, node: &HashPatternNode, subject: Subject) -> Expr {
        let pairs: Vec<_> = node.elements().iter().filter_map(|pair| pair.as_assoc_node()).collect();
        let keys: Vec<_> = pairs.iter().map(|pair| self.expr(&pair.key())).collect();
        let key_list = || array(keys.clone());
        let rest = node.rest().and_then(|rest| rest.as_assoc_splat_node()?.value());
        let is_closed = node.rest().map_or(pairs.is_empty(), |rest| rest.as_no_keywords_parameter_node().is_some());

        let mut steps = Steps::default();
        let hash = steps.declare();
        let wanted = if rest.is_some() || pairs.is_empty() { nil() } else { key_list() };
        let found = hash.write(self.take_apart(subject, "deconstruct_keys", vec![wanted], "deconstructed_keys"));
        let mut tests = vec![
            self.optional_pattern(node.constant(), subject),
            subject.require(found, "deconstruct_keys", vec![subject.value.read()]),
        ];
        for (pair, key) in pairs.iter().zip(&keys) {
            let has_key = send(hash.read(), "key?", vec![key.clone()]);
            tests.push(subject.require(has_key, "key", vec![hash.read(), key.clone()]));
            tests.push(self.inner_pattern(&pair.value(), send(hash.read(), "[]", vec![key.clone()]), subject));
        }
        let others = || primitive("other_pairs", vec![hash.read(), key_list()]);
        if let Some(rest) = rest {
            tests.push(self.inner_pattern(&rest, others(), subject));
        } else if is_closed {
            let has_no_others = pristine(size(hash), "==", vec![literal(keys.len() as i64)]);
            tests.push(subject.require(has_no_others, if pairs.is_empty() { "empty" } else { "rest" }, vec![others()]));
        }
        steps.finish(all(tests))
    }
}

fn size(collection: Temp) -> Expr {
    pristine(collection.read(), "size", vec![])
}
