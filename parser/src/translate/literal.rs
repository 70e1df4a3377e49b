//! Literals: numbers, text, regular expressions and ranges.

use super::Translator;
use crate::expr::{Call, Expr, Op, element, literal, or, primitive, pristine, send};
use ruby_prism::{Node, NodeList, RangeNode, StringNode, SymbolNode};
use std::cell::{Cell, RefCell};
use truby_ast_nodes::Callee;
use truby_runtime::class::constant::Constant;
use truby_runtime::special_variables::LAST_LINE;
use truby_runtime::{Array, BigInt, Encoding, Foreign, Gc, Str, Symbol, Value, builtin, sym, vm};

const IGNORECASE: i64 = 1;
const EXTENDED: i64 = 2;
const MULTILINE: i64 = 4;
const FIXEDENCODING: i64 = 16;
const NOENCODING: i64 = 32;

/// The names of [`Translator::deferred`] constants: how many have been made, and those whose code has died.
#[derive(Default)]
struct DeferredNames {
    count: Cell<usize>,
    free: RefCell<Vec<Symbol>>,
}

/// A claim on one of those names.
struct DeferredName(Symbol);

impl Foreign for DeferredName {}

impl Drop for DeferredName {
    fn drop(&mut self) {
        vm().state::<DeferredNames>().free.borrow_mut().push(self.0);
    }
}

/// The one frozen String that literals with this content share.
pub fn interned(bytes: &[u8], encoding: Encoding) -> Str {
    let string = Str::new(bytes, encoding);
    string.freeze();
    string.interned()
}

fn integer(digits: &ruby_prism::Integer) -> Value {
    let (is_negative, digits) = digits.to_u32_digits();
    if let &[small] = digits {
        return Value::fixnum(if is_negative { -i64::from(small) } else { small.into() });
    }
    let magnitude = digits.iter().rev().fold(BigInt::ZERO, |high, &digit| (high << 32) + digit);
    (if is_negative { -magnitude } else { magnitude }).into()
}

/// The options of a regular expression, and the name of the encoding that it asks for.
macro_rules! regexp_flags {
    ($node:ident) => {{
        let names =
            [($node.is_utf_8(), "UTF-8"), ($node.is_euc_jp(), "EUC-JP"), ($node.is_windows_31j(), "Windows-31J")];
        let fixed = names.into_iter().find_map(|(is_set, name)| is_set.then_some(name));
        let options = [
            ($node.is_ignore_case(), IGNORECASE),
            ($node.is_extended(), EXTENDED),
            ($node.is_multi_line(), MULTILINE),
            (fixed.is_some(), FIXEDENCODING),
            ($node.is_ascii_8bit(), NOENCODING),
        ];
        let options: i64 = options.into_iter().filter_map(|(is_set, bit)| is_set.then_some(bit)).sum();
        (options, fixed.or($node.is_ascii_8bit().then_some("BINARY")))
    }};
}

impl Translator<'_> {
    pub(super) fn literal(&mut self, node: &Node) -> Option<Expr> {
        Some(by_kind!(match node {
            as_integer_node(node) => literal(integer(&node.value())),
            as_symbol_node(node) => literal(self.symbol_literal(&node)),
            as_string_node(node) => match self.string_encoding(&node) {
                encoding if node.is_frozen() || node.is_mutable() || self.is_core() =>
                    self.string(node.unescaped(), encoding, node.is_frozen()),
                encoding => chilled(interned(node.unescaped(), encoding)),
            },
            as_float_node(node) => literal(node.value()),
            as_array_node(node) => self.array(&node.elements()),
            as_hash_node(node) | as_keyword_hash_node(node) => self.hash(&node.elements()),
            as_interpolated_string_node(node) => match self.parts(&node.parts(), None) {
                Parts::Text(text) if node.is_frozen() => literal(interned(text.bytes(), text.encoding())),
                parts => parts.into(),
            },
            as_interpolated_symbol_node(node) => send(self.parts(&node.parts(), None).into(), "to_sym", vec![]),
            as_x_string_node(node) => {
                let encoding = self.forced(node.is_forced_utf8_encoding(), node.is_forced_binary_encoding());
                send(self.this(), "`", vec![self.string(node.unescaped(), encoding, true)])
            }
            as_interpolated_x_string_node(node) => send(self.this(), "`", vec![self.parts(&node.parts(), None).into()]),
            as_regular_expression_node(node) => self.regexp(node.unescaped(), regexp_flags!(node)),
            as_interpolated_regular_expression_node(node) =>
                self.dynamic_regexp(&node.parts(), regexp_flags!(node), node.is_once()),
            as_match_last_line_node(node) =>
                send(self.regexp(node.unescaped(), regexp_flags!(node)), "=~", vec![self.special(LAST_LINE)]),
            as_interpolated_match_last_line_node(node) => {
                let regexp = self.dynamic_regexp(&node.parts(), regexp_flags!(node), node.is_once());
                send(regexp, "=~", vec![self.special(LAST_LINE)])
            }
            as_match_write_node(node) => self.match_and_assign(&node),
            as_range_node(node) => self.range(&node),
            as_rational_node(node) =>
                self.deferred("rational", &[integer(&node.numerator()), integer(&node.denominator())]),
            as_imaginary_node(node) => {
                let part = node.numeric();
                by_kind!(match part {
                    as_integer_node(part) => self.deferred("complex", &[Value::fixnum(0), integer(&part.value())]),
                    as_float_node(part) => self.deferred("complex", &[Value::fixnum(0), part.value().into()]),
                    as_rational_node(part) =>
                        self.deferred("imaginary_rational", &[integer(&part.numerator()), integer(&part.denominator())]),
                    _ => return None,
                })
            }
            as_source_file_node(node) =>
                self.string(self.options.source.path.as_bytes(), Encoding::UTF_8, node.is_frozen()),
            as_source_line_node(node) => literal(i64::from(node.location().start_line())),
            as_source_encoding_node(_) => send(self.string(b"", self.encoding, true), "encoding", vec![]),
            _ => return None,
        }))
    }

    /// The value of `Primitive.function(*operands)`, computed when it is first needed. It is a constant of `Primitive`
    /// that waits to be autoloaded, so compiled code sees the value itself.
    fn deferred(&self, function: &str, operands: &[Value]) -> Expr {
        let DeferredNames { count, free } = vm().state();
        let fresh = || Symbol::internal(&format!("literal{}", count.replace(count.get() + 1)));
        let name = free.borrow_mut().pop().unwrap_or_else(fresh);
        self.unit.keep(Gc::new(builtin::INTERNAL, DeferredName(name)));
        let recipe: Array = [Symbol::new(function).value()].iter().chain(operands).copied().collect();
        let constant = Constant {
            value: Value::MISSING,
            autoload: recipe.into(),
            private: false,
            deprecated: false,
            location: None,
        };
        builtin::PRIMITIVE.get().put_constant(name, constant);
        Op::Constant(name, Some(literal(builtin::PRIMITIVE.get()).into())).into()
    }

    /// Evaluates `value`, which is truthy, only the first time.
    pub(super) fn once(&self, value: Expr) -> Expr {
        let cell = literal(Array::from_slice(&[Value::NIL]));
        or(element(cell.clone(), 0), pristine(cell, "[]=", vec![literal(0i64), value]))
    }

    fn forced(&self, is_utf8: bool, is_binary: bool) -> Encoding {
        match (is_utf8, is_binary) {
            (true, _) => Encoding::UTF_8,
            (_, true) => Encoding::BINARY,
            _ => self.encoding,
        }
    }

    fn string_encoding(&self, node: &StringNode) -> Encoding {
        self.forced(node.is_forced_utf8_encoding(), node.is_forced_binary_encoding())
    }

    fn string(&self, bytes: &[u8], encoding: Encoding, is_frozen: bool) -> Expr {
        if is_frozen { literal(interned(bytes, encoding)) } else { Op::String(interned(bytes, encoding)).into() }
    }

    /// `node`, but frozen and made only once if it is a plain string.
    pub(super) fn frozen(&mut self, node: &Node) -> Expr {
        match node.as_string_node() {
            Some(string) => self.string(string.unescaped(), self.string_encoding(&string), true),
            None => self.expr(node),
        }
    }

    pub(super) fn symbol_literal(&self, node: &SymbolNode) -> Symbol {
        self.symbol(node.unescaped(), self.forced(node.is_forced_utf8_encoding(), node.is_forced_binary_encoding()))
    }

    /// The parts of a literal with interpolation. Its text is in the `forced` encoding if there is one.
    fn parts(&mut self, nodes: &NodeList, forced: Option<Encoding>) -> Parts {
        let (mut values, mut text) = (Vec::new(), Some((Vec::new(), forced.unwrap_or(self.encoding))));
        self.add_parts(&mut values, &mut text, nodes, forced);
        match text.map(|(bytes, encoding)| interned(&bytes, encoding)) {
            Some(text) if values.is_empty() => Parts::Text(text),
            text => Parts::Values(values.into_iter().chain(text.map(literal)).collect()),
        }
    }

    /// `text` is what has been written since the last of `values`.
    fn add_parts(
        &mut self,
        values: &mut Vec<Expr>,
        text: &mut Option<Text>,
        nodes: &NodeList,
        forced: Option<Encoding>,
    ) {
        for node in nodes {
            let value = by_kind!(match node {
                as_string_node(node) => {
                    let own = forced.unwrap_or_else(|| self.string_encoding(&node));
                    let (bytes, encoding) = text.get_or_insert((Vec::new(), own));
                    if bytes.is_ascii() && (bytes.is_empty() || !node.unescaped().is_ascii()) {
                        *encoding = own;
                    }
                    bytes.extend(node.unescaped());
                    continue;
                }
                as_interpolated_string_node(node) => {
                    self.add_parts(values, text, &node.parts(), forced);
                    continue;
                }
                as_embedded_statements_node(node) => self.statements(node.statements()),
                as_embedded_variable_node(node) => self.expr(&node.variable()),
                _ => self.expr(&node),
            });
            values.extend(text.take().map(|(bytes, encoding)| literal(interned(&bytes, encoding))));
            values.push(value);
        }
    }

    fn named_encoding(&self, name: Option<&str>) -> Option<Encoding> {
        (self.options.find_encoding)(name?.as_bytes())
    }

    fn regexp(&self, source: &[u8], (options, encoding): (i64, Option<&str>)) -> Expr {
        let source = interned(source, self.named_encoding(encoding).unwrap_or(self.encoding));
        self.deferred("static_regexp", &[source.into(), options.into()])
    }

    fn dynamic_regexp(&mut self, parts: &NodeList, (options, encoding): (i64, Option<&str>), is_once: bool) -> Expr {
        let function = if options & NOENCODING == 0 { "interpolate_pattern" } else { "interpolate" };
        let source = self.parts(parts, self.named_encoding(encoding)).joined_by(function);
        let regexp = primitive("regexp", vec![source, literal(options)]);
        if is_once { self.once(regexp) } else { regexp }
    }

    fn range(&mut self, node: &RangeNode) -> Expr {
        let ends = [self.optional(node.left()), self.optional(node.right()), literal(node.is_exclude_end())];
        let known = |end: &Expr| match end.op {
            Op::Literal(value) if value.is_nil() || value.is_a(builtin::INTEGER) => Some(value),
            _ => None,
        };
        let (Some(first), Some(last)) = (known(&ends[0]), known(&ends[1])) else {
            return Call::new(Callee::Function(sym!("%literal")), literal(builtin::RANGE.get()), ends.into()).into();
        };
        builtin::RANGE.get().expect_fields(3);
        let range = builtin::RANGE.get().allocate_object();
        range.init_field(sym!("%begin"), first);
        range.init_field(sym!("%end"), last);
        range.init_field(sym!("%exclude_end"), node.is_exclude_end());
        literal(range.freeze())
    }
}

type Text = (Vec<u8>, Encoding);

enum Parts {
    Text(Str),
    /// The first is text, whose encoding the result starts with.
    Values(Vec<Expr>),
}

impl From<Parts> for Expr {
    fn from(parts: Parts) -> Expr {
        parts.joined_by("interpolate")
    }
}

impl Parts {
    fn joined_by(self, function: &str) -> Expr {
        let values = match self {
            Parts::Text(text) => return Op::String(text).into(),
            Parts::Values(values) => values,
        };
        // A value is converted before the next is evaluated, where anything could tell.
        let last_effect = values.iter().rposition(|value| !value.is_pure()).unwrap_or(0);
        let part = |(index, value): (usize, Expr)| match value.op {
            Op::Literal(_) => value,
            _ if index < last_effect => primitive("interpolated_part", vec![value]),
            _ => value,
        };
        primitive(function, values.into_iter().enumerate().map(part).collect())
    }
}

/// A literal in a file that says nothing about freezing.
fn chilled(content: truby_runtime::Str) -> Expr {
    let template = content.duplicate().chill();
    template.freeze();
    Op::String(template).into()
}
