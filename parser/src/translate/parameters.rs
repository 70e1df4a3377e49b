//! Parameters: their slots, and the steps that give defaults and take arguments apart.

use super::Translator;
use crate::expr::{Op, Steps, and, identical, literal, nil};
use crate::scope::{Variable, Writes};
use ruby_prism::{ConstantId, ConstantList, MultiTargetNode, Node, ParametersNode};
use truby_runtime::code::{Keyword, KeywordRest};
use truby_runtime::{Symbol, Value, sym};

/// What is left to do for parameters once the arguments are bound.
#[derive(Default)]
struct Prologue<'pr> {
    defaults: Vec<(Variable, Node<'pr>)>,
    patterns: Vec<(Variable, MultiTargetNode<'pr>)>,
}

impl Translator<'_> {
    pub(super) fn add_parameter(&mut self, name: Symbol) -> Variable {
        self.scopes.add_local(self.current, name, Writes::Once)
    }

    fn add_named(&mut self, name: Option<ConstantId>, anonymous: &str) -> Variable {
        self.add_parameter(name.map_or_else(|| Symbol::new(anonymous), |name| self.name(name)))
    }

    pub(super) fn block_parameters(&mut self, node: Option<Node>, locals: &ConstantList) -> Steps {
        let Some(node) = node else { return self.parameters(None, locals) };
        let implicit = by_kind!(match node {
            as_block_parameters_node(node) => return self.parameters(node.parameters(), locals),
            as_numbered_parameters_node(node) =>
                (1..=node.maximum()).map(|number| Symbol::new(&format!("_{number}"))).collect(),
            _ => vec![sym!("%it")],
        });
        self.scope().parameters.required = implicit.len();
        for name in implicit {
            self.add_parameter(name);
        }
        self.parameters(None, locals)
    }

    /// Declares the parameters and then the other locals.
    pub(super) fn parameters(&mut self, node: Option<ParametersNode>, locals: &ConstantList) -> Steps {
        let mut prologue = Prologue::default();
        if let Some(node) = node {
            self.positional_parameters(&node, &mut prologue);
            self.other_parameters(&node, &mut prologue);
        }
        self.declare(locals);
        let mut steps = Steps::default();
        self.defaults(&mut steps, prologue.defaults);
        for (parameter, pattern) in prologue.patterns {
            steps.push(self.assign(&pattern.as_node(), parameter.read()));
        }
        steps
    }

    fn positional_parameters<'pr>(&mut self, node: &ParametersNode<'pr>, prologue: &mut Prologue<'pr>) {
        let parameters = &mut self.scope().parameters;
        (parameters.required, parameters.post) = (node.requireds().len(), node.posts().len());
        parameters.optional = node.optionals().len();
        for parameter in node.requireds().iter().chain(&node.optionals()).chain(node.rest()).chain(&node.posts()) {
            by_kind!(match parameter {
                as_required_parameter_node(node) => _ = self.add_named(Some(node.name()), ""),
                as_optional_parameter_node(node) =>
                    prologue.defaults.push((self.add_named(Some(node.name()), ""), node.value())),
                as_multi_target_node(node) => prologue.patterns.push((self.add_parameter(sym!("%pattern")), node)),
                as_rest_parameter_node(node) => {
                    self.scope().parameters.rest = true;
                    self.add_named(node.name(), "*");
                }
                _ => self.scope().parameters.trailing_comma = true,
            });
        }
    }

    fn other_parameters<'pr>(&mut self, node: &ParametersNode<'pr>, prologue: &mut Prologue<'pr>) {
        for parameter in node.keywords().iter().chain(node.keyword_rest()).chain(node.block()) {
            by_kind!(match parameter {
                as_required_keyword_parameter_node(node) => _ = self.add_keyword(node.name(), true),
                as_optional_keyword_parameter_node(node) =>
                    prologue.defaults.push((self.add_keyword(node.name(), false), node.value())),
                as_keyword_rest_parameter_node(node) => {
                    self.scope().parameters.keyword_rest = KeywordRest::Collects;
                    self.add_named(node.name(), "**");
                }
                as_block_parameter_node(node) => {
                    self.scope().parameters.block = true;
                    self.add_named(node.name(), "&");
                }
                as_forwarding_parameter_node(_) => self.forwarding_parameters(),
                _ => self.scope().parameters.keyword_rest = KeywordRest::Forbidden,
            });
        }
    }

    /// `...`, which is `*, &` with keywords passing through.
    pub(super) fn forwarding_parameters(&mut self) {
        let parameters = &mut self.scope().parameters;
        (parameters.rest, parameters.block) = (true, true);
        parameters.ruby2_keywords.set(true);
        self.add_parameter(sym!("*"));
        self.add_parameter(sym!("&"));
    }

    fn add_keyword(&mut self, name: ConstantId, required: bool) -> Variable {
        let name = self.name(name);
        self.scope().parameters.keywords.push(Keyword { name, required });
        self.add_parameter(name)
    }

    fn defaults(&mut self, steps: &mut Steps, defaults: Vec<(Variable, Node)>) {
        let (parameters, values): (Vec<_>, Vec<_>) =
            defaults.into_iter().map(|(parameter, value)| (parameter, self.expr(&value))).unzip();
        let is_missing = |parameter: Variable| identical(parameter.read(), literal(Value::MISSING));
        let sees_missing = self.scope().is_reflective
            || values.iter().enumerate().any(|(index, value)| {
                value.contains(&|op| match op {
                    Op::Read(variable) | Op::Write(variable, _) => parameters[index..].contains(variable),
                    op => matches!(op, Op::Block(..)),
                })
            });
        let test = |&parameter: &Variable| {
            if !sees_missing {
                return is_missing(parameter);
            }
            let missing = steps.hold(is_missing(parameter));
            steps.push(and(missing.read(), parameter.write(nil())));
            missing.read()
        };
        let tests: Vec<_> = parameters.iter().map(test).collect();
        for ((parameter, value), test) in parameters.into_iter().zip(values).zip(tests) {
            steps.push(and(test, parameter.write(value)));
        }
    }
}
