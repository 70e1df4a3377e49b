//! Lists of expressions: arguments, and the elements of Array and Hash literals.

use super::Translator;
use crate::expr::{Call, Expr, Op, array, literal, nil, primitive};
use ruby_prism::{ArgumentsNode, Node, NodeList};
use truby_ast_nodes::Callee;
use truby_runtime::{Symbol, Value, builtin, sym};

pub(super) enum Element {
    One(Expr),
    /// Gives an Array, which may be the program's own.
    Many(Expr),
}

/// A Hash literal with up to this many symbols as keys is one that the compiler can remove.
const MOST_LITERAL_KEYWORDS: usize = 32;

impl Element {
    fn is_pure(&self) -> bool {
        matches!(self, Element::One(value) if value.is_pure())
    }
}

/// A new Array. Each splat is copied before what follows it is evaluated.
pub(super) fn concatenate(elements: Vec<Element>) -> Expr {
    let mut parts = vec![array(Vec::new())];
    for element in elements {
        match (element, parts.last_mut().map(|part| &mut part.op)) {
            (Element::One(value), Some(Op::Array(values))) => values.push(value),
            (Element::One(value), _) => parts.push(array(vec![value])),
            (Element::Many(values), _) => parts.push(values),
        }
    }
    parts.into_iter().reduce(|all, part| primitive("append_elements", vec![all, part])).unwrap_or_else(nil)
}

pub(super) fn splat(value: Expr) -> Element {
    Element::Many(primitive("splat", vec![value]))
}

impl Translator<'_> {
    pub(super) fn element(&mut self, node: &Node) -> Element {
        by_kind!(match node {
            as_splat_node(node) => splat(self.or_anonymous(node.expression(), sym!("*"))),
            as_forwarding_arguments_node(_) => Element::Many(self.implicit(sym!("*")).read()),
            _ => Element::One(self.expr(node)),
        })
    }

    pub(super) fn or_anonymous(&mut self, node: Option<Node>, name: Symbol) -> Expr {
        match node {
            Some(node) => self.expr(&node),
            None => self.implicit(name).read(),
        }
    }

    pub(super) fn array(&mut self, nodes: &NodeList) -> Expr {
        let last =
            nodes.last().filter(|last| last.as_keyword_hash_node().is_some_and(|hash| has_splat(&hash.elements())));
        let count = nodes.len() - usize::from(last.is_some());
        let mut elements: Vec<_> = nodes.iter().take(count).map(|node| self.element(&node)).collect();
        elements.extend(last.map(|keywords| Element::Many(primitive("unless_empty", vec![self.expr(&keywords)]))));
        concatenate(elements)
    }

    /// The value of `return`, `break` or `next`.
    pub(super) fn jump_value(&mut self, arguments: Option<ArgumentsNode>) -> Expr {
        let Some(nodes) = arguments.map(|arguments| arguments.arguments()) else { return nil() };
        let sole = nodes.first().filter(|first| nodes.len() == 1 && first.as_splat_node().is_none());
        match sole {
            Some(sole) => self.expr(&sole),
            None => self.array(&nodes),
        }
    }

    /// A new Hash.
    pub(super) fn hash(&mut self, nodes: &NodeList) -> Expr {
        if let Some(names) = self.distinct_symbols(nodes).filter(|names| names.len() <= MOST_LITERAL_KEYWORDS) {
            let values = nodes.iter().filter_map(|node| Some(self.expr(&node.as_assoc_node()?.value()))).collect();
            let mut call = Call::new(Callee::Function(sym!("symbol_hash")), literal(builtin::PRIMITIVE.get()), values);
            call.site.keywords = names;
            return call.into();
        }
        let (mut parts, mut pairs) = (Vec::new(), Vec::new());
        for node in nodes {
            if let Some(pair) = node.as_assoc_node() {
                pairs.extend([self.frozen(&pair.key()), self.expr(&pair.value())]);
                continue;
            }
            if parts.is_empty() || !pairs.is_empty() {
                parts.push(primitive("new_hash", std::mem::take(&mut pairs)));
            }
            parts.push(self.double_splat(&node));
        }
        if parts.is_empty() || !pairs.is_empty() {
            parts.push(primitive("new_hash", pairs));
        }
        parts.into_iter().reduce(|all, part| primitive("append_pairs", vec![all, part])).unwrap_or_else(nil)
    }

    fn double_splat(&mut self, node: &Node) -> Expr {
        let operand = node.as_assoc_splat_node().and_then(|splat| splat.value());
        primitive("double_splat", vec![self.or_anonymous(operand, sym!("**"))])
    }

    /// `more_effects` says that something which could change a splatted value runs between these and the call.
    pub(super) fn add_arguments(&mut self, call: &mut Call, node: Option<ArgumentsNode>, more_effects: bool) {
        let Some(node) = node else { return };
        let nodes = node.arguments();
        let keywords = nodes.last().and_then(|last| last.as_keyword_hash_node());
        let count = nodes.len() - usize::from(keywords.is_some());
        let elements = nodes.iter().take(count).map(|node| self.element(&node)).collect();
        let (named, is_pure) = match keywords {
            Some(keywords) => self.keywords(call, &keywords.elements(), more_effects),
            None => (Vec::new(), true),
        };
        add_positional(call, elements, more_effects || !is_pure);
        call.arguments.extend(named);
        if node.is_contains_forwarding() {
            call.block = Some(self.implicit(sym!("&")).read());
        }
    }

    /// The last arguments, and whether evaluating them has no effect.
    fn keywords(&mut self, call: &mut Call, nodes: &NodeList, more_effects: bool) -> (Vec<Expr>, bool) {
        if let Some(names) = self.distinct_symbols(nodes) {
            call.site.keywords = names;
            let values: Vec<_> =
                nodes.iter().filter_map(|node| Some(self.expr(&node.as_assoc_node()?.value()))).collect();
            let is_pure = values.iter().all(Expr::is_pure);
            return (values, is_pure);
        }
        call.site.double_splat = true;
        let sole = nodes.first().filter(|_| nodes.len() == 1 && !more_effects);
        match sole.as_ref().and_then(|sole| Some((sole, sole.as_assoc_splat_node()?))) {
            Some((sole, splat)) => (vec![self.double_splat(sole)], is_plain_read(splat.value())),
            None => (vec![self.hash(nodes)], false),
        }
    }

    fn distinct_symbols(&self, nodes: &NodeList) -> Option<Vec<Value>> {
        nodes.iter().try_fold(Vec::new(), |mut names, node| {
            let name = self.symbol_literal(&node.as_assoc_node()?.key().as_symbol_node()?).value();
            (!names.contains(&name)).then(|| names.push(name)).map(|()| names)
        })
    }
}

/// Whether an operand of `**` or `&` is anonymous or only names something.
pub(super) fn is_plain_read(node: Option<Node>) -> bool {
    use Node::{InstanceVariableReadNode, LocalVariableReadNode, SymbolNode};
    matches!(node, None | Some(LocalVariableReadNode { .. } | InstanceVariableReadNode { .. } | SymbolNode { .. }))
}

fn has_splat(pairs: &NodeList) -> bool {
    pairs.iter().any(|pair| pair.as_assoc_splat_node().is_some())
}

/// A site has one splat, so several become one Array.
pub(super) fn add_positional(call: &mut Call, mut elements: Vec<Element>, more_effects: bool) {
    let is_splat = |element: &Element| matches!(element, Element::Many(_));
    if let (Some(first), Some(last)) = (elements.iter().position(is_splat), elements.iter().rposition(is_splat)) {
        call.site.splat = Some(call.arguments.len() + first);
        if first != last || more_effects || !elements[last + 1..].iter().all(Element::is_pure) {
            let joined = concatenate(elements.drain(first..=last).collect());
            elements.insert(first, Element::Many(joined));
        }
    }
    call.arguments.extend(elements.into_iter().map(|(Element::One(value) | Element::Many(value))| value));
}
