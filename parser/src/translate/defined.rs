//! `defined?`.

use super::Translator;
use super::literal::interned;
use super::variable::Place;
use crate::expr::{Expr, Op, Steps, all, and, branch, literal, nil, primitive, rescue, sequence};
use ruby_prism::{CallNode, Node, NodeList, StatementsNode};
use truby_runtime::{Encoding, sym};

/// Each step into an operand may evaluate the rest of it again, so it counts as this much nesting.
const LEVELS_PER_STEP: usize = 40;

impl Translator<'_> {
    pub(super) fn defined(&mut self, node: &Node) -> Expr {
        let mut steps = Steps::default();
        let (description, mut test) = self.describe(&mut steps, node);
        if matches!(description, "method" | "constant" | "expression") && !test.is_pure() {
            test = rescue(test, |_| nil());
        }
        steps.finish(branch(test, literal(interned(description.as_bytes(), Encoding::US_ASCII)), nil()))
    }

    /// What `node` is, and the test for whether it is defined.
    fn describe(&mut self, steps: &mut Steps, node: &Node) -> (&'static str, Expr) {
        let described = self.nested(LEVELS_PER_STEP, |this| this.describe_by_kind(steps, node));
        described.unwrap_or(("nil", nil()))
    }

    fn describe_by_kind(&mut self, steps: &mut Steps, node: &Node) -> (&'static str, Expr) {
        let always = |description| (description, literal(true));
        by_kind!(match node {
            as_self_node(_) => always("self"),
            as_nil_node(_) => always("nil"),
            as_true_node(_) => always("true"),
            as_false_node(_) => always("false"),
            as_local_variable_read_node(_) | as_it_local_variable_read_node(_) => always("local-variable"),
            as_instance_variable_read_node(node) => ("instance-variable", self.is_set(self.field(node.name()))),
            as_class_variable_read_node(node) =>
                ("class variable", self.is_set(Place::ClassVariable(self.name(node.name())))),
            as_global_variable_read_node(node) =>
                ("global-variable", self.is_set(Place::Global(self.name(node.name())))),
            as_numbered_reference_read_node(node) | as_back_reference_read_node(node) =>
                ("global-variable", self.expr(&node.as_node())),
            as_constant_read_node(node) => ("constant", self.is_set(Place::Constant(self.name(node.name()), None))),
            as_constant_path_node(node) => {
                let parent = node.parent().map_or_else(|| literal(true), |parent| self.describe(steps, &parent).1);
                let place = self.constant_path(&node);
                ("constant", and(parent, self.is_set(place)))
            }
            as_call_node(node) => match node.block() {
                Some(Node::BlockNode { .. }) => always("expression"),
                _ => ("method", self.probe_call(steps, &node).0),
            },
            as_match_write_node(node) => self.describe(steps, &node.call().as_node()),
            as_yield_node(_) => ("yield", self.method_block()),
            as_super_node(_) | as_forwarding_super_node(_) =>
                ("super", primitive("super_defined?", vec![Op::Environment.into()])),
            as_array_node(node) | as_hash_node(node) | as_keyword_hash_node(node) =>
                ("expression", self.all_defined(steps, &node.elements())),
            as_assoc_node(node) =>
                ("expression", and(self.describe(steps, &node.key()).1, self.describe(steps, &node.value()).1)),
            as_splat_node(node) =>
                ("expression", node.expression().map_or_else(|| literal(true), |inner| self.describe(steps, &inner).1)),
            as_assoc_splat_node(node) =>
                ("expression", node.value().map_or_else(|| literal(true), |inner| self.describe(steps, &inner).1)),
            as_implicit_node(node) => self.describe(steps, &node.value()),
            as_parentheses_node(node) => node.body().map_or_else(|| always("nil"), |body| self.describe(steps, &body)),
            as_statements_node(node) => self.describe_statements(steps, Some(node)),
            as_begin_node(node) => match (node.rescue_clause(), node.ensure_clause()) {
                (None, None) => self.describe_statements(steps, node.statements()),
                _ => always("expression"),
            },
            _ => always(if is_assignment(node) { "assignment" } else { "expression" }),
        })
    }

    fn describe_statements(&mut self, steps: &mut Steps, node: Option<StatementsNode>) -> (&'static str, Expr) {
        match node.map(|node| (node.body().len(), node.body().first())) {
            Some((1, Some(sole))) => self.describe(steps, &sole),
            Some(_) => ("expression", literal(true)),
            None => ("nil", literal(true)),
        }
    }

    fn all_defined(&mut self, steps: &mut Steps, nodes: &NodeList) -> Expr {
        all(nodes.iter().map(|node| self.describe(steps, &node).1).collect())
    }

    /// The test for whether the call can be made, and its receiver once that test has held.
    fn probe_call(&mut self, steps: &mut Steps, node: &CallNode) -> (Expr, Expr) {
        let arguments =
            node.arguments().map_or_else(|| literal(true), |list| self.all_defined(steps, &list.arguments()));
        let name = literal(self.method_name(node.name()));
        let Some(receiver) = node.receiver() else {
            return (and(arguments, primitive("function_defined?", vec![self.this(), name])), self.this());
        };
        // In a chain of calls, each receiver is evaluated once.
        let (exists, value) =
            match receiver.as_call_node().filter(|inner| inner.block().is_none() && !inner.is_safe_navigation()) {
                Some(inner) => {
                    let (exists, receiver) =
                        self.nested(LEVELS_PER_STEP, |this| this.probe_call(steps, &inner)).unwrap_or((nil(), nil()));
                    (exists, self.call_on(receiver, inner.is_ignore_visibility(), &inner))
                }
                None => (self.describe(steps, &receiver).1, self.expr(&receiver)),
            };
        let held = steps.declare();
        let responds = primitive("call_defined?", vec![held.read(), name, self.this()]);
        (all(vec![arguments, exists, sequence(vec![held.write(value), responds])]), held.read())
    }

    /// Whether reading `place` finds something.
    pub(super) fn is_set(&self, place: Place) -> Expr {
        match place {
            Place::Field(name) => primitive("has_field?", vec![self.this(), literal(name)]),
            Place::Global(name) if name == sym!("$~") || name == sym!("$_") => literal(true),
            Place::Global(name) => primitive("global_assigned?", vec![literal(name)]),
            Place::ClassVariable(name) => primitive("class_variable_visible?", vec![Op::Scope.into(), literal(name)]),
            Place::Constant(name, parent) => {
                primitive("constant_visible?", vec![parent.unwrap_or(Op::Scope.into()), literal(name)])
            }
            Place::Local(_) | Place::Accessor(..) => literal(true),
        }
    }
}

fn is_assignment(node: &Node) -> bool {
    macro_rules! one_of {
        ($($kind:ident)*) => { matches!(node, $(Node::$kind { .. })|*) };
    }
    one_of!(
        LocalVariableWriteNode LocalVariableAndWriteNode LocalVariableOrWriteNode LocalVariableOperatorWriteNode
        InstanceVariableWriteNode InstanceVariableAndWriteNode InstanceVariableOrWriteNode
        InstanceVariableOperatorWriteNode
        GlobalVariableWriteNode GlobalVariableAndWriteNode GlobalVariableOrWriteNode GlobalVariableOperatorWriteNode
        ClassVariableWriteNode ClassVariableAndWriteNode ClassVariableOrWriteNode ClassVariableOperatorWriteNode
        ConstantWriteNode ConstantAndWriteNode ConstantOrWriteNode ConstantOperatorWriteNode
        ConstantPathWriteNode ConstantPathAndWriteNode ConstantPathOrWriteNode ConstantPathOperatorWriteNode
        CallAndWriteNode CallOrWriteNode CallOperatorWriteNode IndexAndWriteNode IndexOrWriteNode IndexOperatorWriteNode
        MultiWriteNode
    )
}
