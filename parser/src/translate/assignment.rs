//! Assignment: plain, with an operator, and multiple.

use super::Translator;
use super::variable::Place;
use crate::expr::{Expr, Steps, Temp, and, array, branch, element, identical, literal, nil, or, primitive};
use ruby_prism::{ArgumentsNode, ConstantId, MultiWriteNode, Node, NodeList};
use truby_runtime::{Symbol, sym};

#[derive(Clone, Copy)]
enum Operator {
    And,
    Or,
    Method(Symbol),
}

/// The left side of a multiple assignment, with its receivers and indices evaluated.
enum Target {
    Place(Place),
    /// `receiver&.name`.
    UnlessNil(Expr, Place),
    List(TargetList),
    Ignored,
}

struct TargetList {
    before: Vec<Target>,
    rest: Option<Box<Target>>,
    after: Vec<Target>,
}

/// The arms for `&&=`, `||=` and other operators, which Prism has three kinds of node for.
macro_rules! updates {
    ($this:ident, $subject:ident, $node:ident { $($and:ident $or:ident $other:ident => $target:expr,)* }) => {
        $(
            if let Some($node) = $subject.$and() {
                Some(($target, Operator::And, $node.value()))
            } else if let Some($node) = $subject.$or() {
                Some(($target, Operator::Or, $node.value()))
            } else if let Some($node) = $subject.$other() {
                Some(($target, Operator::Method($this.name($node.binary_operator())), $node.value()))
            } else
        )* {
            None
        }
    };
}

impl Translator<'_> {
    pub(super) fn assignment(&mut self, node: &Node) -> Option<Expr> {
        let (place, value) = by_kind!(match node {
            as_local_variable_write_node(node) => (Place::Local(self.local(node.name(), node.depth())), node.value()),
            as_instance_variable_write_node(node) => (self.field(node.name()), node.value()),
            as_global_variable_write_node(node) => (Place::Global(self.name(node.name())), node.value()),
            as_class_variable_write_node(node) => (Place::ClassVariable(self.name(node.name())), node.value()),
            as_constant_write_node(node) => (Place::Constant(self.name(node.name()), None), node.value()),
            as_constant_path_write_node(node) => (self.constant_path(&node.target()), node.value()),
            as_multi_write_node(node) => return Some(self.multiple_assignment(&node)),
            _ => return self.update(node),
        });
        let value = self.expr(&value);
        Some(self.write(place, value))
    }

    fn update(&mut self, subject: &Node) -> Option<Expr> {
        let mut steps = Steps::default();
        let (target, operator, value) = updates!(self, subject, node {
            as_local_variable_and_write_node as_local_variable_or_write_node as_local_variable_operator_write_node =>
                Target::Place(Place::Local(self.local(node.name(), node.depth()))),
            as_instance_variable_and_write_node as_instance_variable_or_write_node
                as_instance_variable_operator_write_node =>
                Target::Place(self.field(node.name())),
            as_global_variable_and_write_node as_global_variable_or_write_node as_global_variable_operator_write_node =>
                Target::Place(Place::Global(self.name(node.name()))),
            as_class_variable_and_write_node as_class_variable_or_write_node as_class_variable_operator_write_node =>
                Target::Place(Place::ClassVariable(self.name(node.name()))),
            as_constant_and_write_node as_constant_or_write_node as_constant_operator_write_node =>
                Target::Place(Place::Constant(self.name(node.name()), None)),
            as_constant_path_and_write_node as_constant_path_or_write_node as_constant_path_operator_write_node =>
                self.constant_target(&mut steps, node.target().parent(), node.target().name()),
            as_call_and_write_node as_call_or_write_node as_call_operator_write_node => {
                let names = [node.read_name(), node.write_name()];
                self.attribute_target(&mut steps, node.receiver(), names, node.is_safe_navigation())
            },
            as_index_and_write_node as_index_or_write_node as_index_operator_write_node =>
                self.index_target(&mut steps, node.receiver(), node.arguments()),
        })?;
        let value = self.expr(&value);
        Some(steps.finish(self.update_target(target, operator, value)))
    }

    fn update_target(&mut self, target: Target, operator: Operator, value: Expr) -> Expr {
        let place = match target {
            Target::Place(place) => place,
            Target::UnlessNil(receiver, place) => {
                return unless_nil(receiver, self.update_target(Target::Place(place), operator, value));
            }
            _ => unreachable!("an operator has one target"),
        };
        let present = self.read(place.clone());
        match operator {
            Operator::And => and(present, self.write(place, value)),
            Operator::Or if matches!(place, Place::ClassVariable(_) | Place::Constant(..) | Place::Global(_)) => {
                or(and(self.is_set(place.clone()), present), self.write(place, value))
            }
            Operator::Or => or(present, self.write(place, value)),
            Operator::Method(name) => {
                let result = self.method_call(present, false, name, vec![value]).into();
                self.write(place, result)
            }
        }
    }

    fn constant_target(&mut self, steps: &mut Steps, parent: Option<Node>, name: Option<ConstantId>) -> Target {
        let mut place = self.qualified_constant(parent, name);
        if let Place::Constant(_, parent) = &mut place {
            *parent = parent.take().map(|parent| steps.hold(parent).read());
        }
        Target::Place(place)
    }

    fn attribute_target(
        &mut self,
        steps: &mut Steps,
        receiver: Option<Node>,
        names: [ConstantId; 2],
        is_safe: bool,
    ) -> Target {
        let (receiver, is_self) = self.receiver(receiver);
        let (receiver, [reader, writer]) = (steps.hold(receiver), names.map(|name| self.method_name(name)));
        let place =
            Place::Accessor(self.method_call(receiver.read(), is_self, reader, vec![]), self.callee(is_self, writer));
        if is_safe { Target::UnlessNil(receiver.read(), place) } else { Target::Place(place) }
    }

    fn index_target(&mut self, steps: &mut Steps, receiver: Option<Node>, arguments: Option<ArgumentsNode>) -> Target {
        let (receiver, is_self) = self.receiver(receiver);
        let mut reader = self.method_call(steps.hold(receiver).read(), is_self, sym!("[]"), vec![]);
        self.add_arguments(&mut reader, arguments, true);
        reader.arguments = reader.arguments.into_iter().map(|argument| steps.hold(argument).read()).collect();
        Target::Place(Place::Accessor(reader, self.callee(is_self, sym!("[]="))))
    }

    fn target(&mut self, steps: &mut Steps, node: &Node) -> Target {
        Target::Place(by_kind!(match node {
            as_local_variable_target_node(node) => Place::Local(self.local(node.name(), node.depth())),
            as_required_parameter_node(node) => Place::Local(self.local(node.name(), 0)),
            as_instance_variable_target_node(node) => self.field(node.name()),
            as_global_variable_target_node(node) => Place::Global(self.name(node.name())),
            as_class_variable_target_node(node) => Place::ClassVariable(self.name(node.name())),
            as_constant_target_node(node) => Place::Constant(self.name(node.name()), None),
            as_constant_path_target_node(node) => return self.constant_target(steps, node.parent(), node.name()),
            as_call_target_node(node) => {
                let names = [node.name(), node.name()];
                return self.attribute_target(steps, Some(node.receiver()), names, node.is_safe_navigation());
            }
            as_index_target_node(node) => return self.index_target(steps, Some(node.receiver()), node.arguments()),
            as_multi_target_node(node) =>
                return Target::List(self.target_list(steps, node.lefts(), node.rest(), node.rights())),
            as_splat_node(node) =>
                return node.expression().map_or(Target::Ignored, |inner| self.target(steps, &inner)),
            _ => return Target::Ignored,
        }))
    }

    fn target_list(&mut self, steps: &mut Steps, before: NodeList, rest: Option<Node>, after: NodeList) -> TargetList {
        TargetList {
            before: before.iter().map(|node| self.target(steps, &node)).collect(),
            rest: rest.map(|node| self.target(steps, &node).into()),
            after: after.iter().map(|node| self.target(steps, &node)).collect(),
        }
    }

    /// Assigns to a target such as that of `for` or `rescue =>`. The result has no particular value.
    pub(super) fn assign(&mut self, node: &Node, value: Expr) -> Expr {
        let mut steps = Steps::default();
        let target = self.target(&mut steps, node);
        steps.finish(self.store(target, value))
    }

    fn store(&mut self, target: Target, value: Expr) -> Expr {
        match target {
            Target::Place(place) => self.write(place, value),
            Target::UnlessNil(receiver, place) => unless_nil(receiver, self.write(place, value)),
            Target::Ignored => nil(),
            Target::List(list) => {
                let mut steps = Steps::default();
                let elements = steps.hold(primitive("destructure", vec![value]));
                self.spread(&mut steps, list, elements);
                steps.finish(nil())
            }
        }
    }

    fn spread(&mut self, steps: &mut Steps, list: TargetList, elements: Temp) {
        let (before, after) = (list.before.len() as i64, list.after.len() as i64);
        let mut parts: Vec<_> =
            list.before.into_iter().zip((0..).map(|index| element(elements.read(), index))).collect();
        let layout = || vec![elements.read(), literal(before), literal(after)];
        parts.extend(list.rest.map(|rest| (*rest, primitive("middle_elements", layout()))));
        let late = |index: i64| primitive("late_element", [layout(), vec![literal(index)]].concat());
        parts.extend(list.after.into_iter().zip((0..).map(late)));
        parts.retain(|(target, _)| !matches!(target, Target::Ignored));
        // A setter may change the Array, so the elements are then all read first.
        if parts.iter().any(|(target, _)| !matches!(target, Target::Place(Place::Local(_) | Place::Field(_)))) {
            parts = parts.into_iter().map(|(target, value)| (target, steps.hold(value).read())).collect();
        }
        parts.into_iter().for_each(|(target, value)| steps.push(self.store(target, value)));
    }

    fn multiple_assignment(&mut self, node: &MultiWriteNode) -> Expr {
        let mut steps = Steps::default();
        let list = self.target_list(&mut steps, node.lefts(), node.rest(), node.rights());
        let written = node.value().as_array_node().filter(|array| !array.is_contains_splat() && list.rest.is_none());
        let Some(written) = written else {
            let value = steps.hold(self.expr(&node.value()));
            steps.push(self.store(Target::List(list), value.read()));
            return steps.finish(value.read());
        };
        let values: Vec<_> = written.elements().iter().map(|value| steps.hold(self.expr(&value))).collect();
        for (index, target) in list.before.into_iter().enumerate() {
            steps.push(self.store(target, values.get(index).map_or_else(nil, |value| value.read())));
        }
        steps.finish(array(values.into_iter().map(Temp::read).collect()))
    }
}

pub(super) fn unless_nil(subject: Expr, body: Expr) -> Expr {
    branch(identical(subject, nil()), nil(), body)
}
