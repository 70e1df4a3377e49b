//! Variables and constants, and the places that assignments read and write.

use super::Translator;
use crate::expr::{Call, Expr, Op, element, literal, primitive, pristine};
use crate::scope::{Flavor, Variable, Writes};
use ruby_prism::{ConstantId, ConstantPathNode, Node};
use truby_ast_nodes::Callee;
use truby_runtime::special_variables::{LAST_LINE, LAST_MATCH};
use truby_runtime::{Symbol, builtin, sym};

/// Something that can be assigned. Its operands can be evaluated any number of times.
#[derive(Clone)]
pub(super) enum Place {
    Local(Variable),
    Field(Symbol),
    Global(Symbol),
    ClassVariable(Symbol),
    Constant(Symbol, Option<Expr>),
    /// The call that reads an attribute or an element, and the method that writes it.
    Accessor(Call, Callee),
}

/// The names that the `English` library gives to `$~`, `$_` and their relatives.
const SPECIAL_ALIASES: [&[u8]; 6] =
    [b"$LAST_MATCH_INFO", b"$MATCH", b"$PREMATCH", b"$POSTMATCH", b"$LAST_PAREN_MATCH", b"$LAST_READ_LINE"];

impl Translator<'_> {
    pub(super) fn variable(&mut self, node: &Node) -> Option<Expr> {
        let place = by_kind!(match node {
            as_instance_variable_read_node(node) => self.field(node.name()),
            as_constant_read_node(node) => Place::Constant(self.name(node.name()), None),
            as_constant_path_node(node) => self.constant_path(&node),
            as_global_variable_read_node(node) => Place::Global(self.name(node.name())),
            as_class_variable_read_node(node) => Place::ClassVariable(self.name(node.name())),
            as_it_local_variable_read_node(_) => Place::Local(self.implicit(sym!("%it"))),
            as_numbered_reference_read_node(node) => {
                // Prism gives zero for a number that is too large to name a group.
                let number = Some(i64::from(node.number())).filter(|&number| number > 0).unwrap_or(i32::MAX.into());
                return Some(primitive("match_group", vec![self.special(LAST_MATCH), literal(number)]));
            }
            as_back_reference_read_node(node) => {
                let which = Symbol::from_bytes(&node.name().as_slice()[1..], self.encoding);
                return Some(primitive("back_reference", vec![self.special(LAST_MATCH), literal(which)]));
            }
            _ => return None,
        });
        Some(self.read(place))
    }

    pub(super) fn local(&mut self, name: ConstantId, depth: u32) -> Variable {
        let name = self.name(name);
        let written = self.scopes.nesting(self.current).filter(|&id| self.scopes[id].flavor != Flavor::Transparent);
        let found = written.skip(depth as usize).find_map(|id| self.scopes.find(id, name));
        found.unwrap_or_else(|| self.implicit(name))
    }

    /// The innermost local of a name that Prism does not resolve, such as `*`.
    pub(super) fn implicit(&mut self, name: Symbol) -> Variable {
        let found = self.scopes.nesting(self.current).find_map(|id| self.scopes.find(id, name));
        found.unwrap_or_else(|| self.scopes.add_local(self.current, name, Writes::Never))
    }

    pub(super) fn field_name(&self, name: ConstantId) -> Symbol {
        if self.is_core() { Symbol::internal(&String::from_utf8_lossy(&name.as_slice()[1..])) } else { self.name(name) }
    }

    pub(super) fn field(&self, name: ConstantId) -> Place {
        Place::Field(self.field_name(name))
    }

    pub(super) fn constant_path(&mut self, node: &ConstantPathNode) -> Place {
        self.qualified_constant(node.parent(), node.name())
    }

    pub(super) fn qualified_constant(&mut self, parent: Option<Node>, name: Option<ConstantId>) -> Place {
        let name = self.name(name.expect("a valid path has a name"));
        Place::Constant(name, Some(self.constant_parent(parent)))
    }

    pub(super) fn constant_parent(&mut self, parent: Option<Node>) -> Expr {
        parent.map_or_else(|| literal(builtin::OBJECT.get()), |parent| self.expr(&parent))
    }

    pub(super) fn special_variables(&mut self) -> Expr {
        self.scopes.need_special_variables(self.current).read()
    }

    /// Reads `$~` or `$_`.
    pub(super) fn special(&mut self, index: usize) -> Expr {
        element(self.special_variables(), index as i64)
    }

    fn write_special(&mut self, index: usize, value: Expr) -> Expr {
        pristine(self.special_variables(), "[]=", vec![literal(index as i64), value])
    }

    pub(super) fn read(&mut self, place: Place) -> Expr {
        match place {
            Place::Local(variable) => variable.read(),
            Place::Field(name) => Op::ReadField(name).into(),
            Place::Global(name) if name == sym!("$~") => self.special(LAST_MATCH),
            Place::Global(name) if name == sym!("$_") => self.special(LAST_LINE),
            Place::Global(name) => {
                if SPECIAL_ALIASES.contains(&name.bytes()) {
                    self.special_variables();
                }
                Op::ReadGlobal(name).into()
            }
            Place::ClassVariable(name) => primitive("read_class_variable", vec![Op::Scope.into(), literal(name)]),
            Place::Constant(name, None) if self.is_core() && name == sym!("Primitive") => {
                literal(builtin::PRIMITIVE.get())
            }
            Place::Constant(name, parent) => Op::Constant(name, parent.map(Box::new)).into(),
            Place::Accessor(reader, _) => reader.into(),
        }
    }

    pub(super) fn write(&mut self, place: Place, value: Expr) -> Expr {
        match place {
            Place::Local(variable) => {
                self.scopes.note_write(self.current, variable);
                variable.write(value)
            }
            Place::Field(name) => {
                self.note_field(name);
                Op::WriteField(name, value.into()).into()
            }
            Place::Global(name) if name == sym!("$~") => {
                self.write_special(LAST_MATCH, primitive("check_match", vec![value]))
            }
            Place::Global(name) if name == sym!("$_") => self.write_special(LAST_LINE, value),
            Place::Global(name) => Op::WriteGlobal(name, value.into()).into(),
            Place::ClassVariable(name) => {
                primitive("write_class_variable", vec![Op::Scope.into(), literal(name), value])
            }
            Place::Constant(name, parent) => {
                primitive("write_constant", vec![parent.unwrap_or(Op::Scope.into()), literal(name), value])
            }
            Place::Accessor(mut call, writer) => {
                call.site.callee = writer;
                call.arguments.push(value);
                Call { is_assignment: true, ..call }.into()
            }
        }
    }

    fn note_field(&mut self, name: Symbol) {
        // The list only sizes objects, and none has room for more than this.
        const MOST: usize = 512;
        let mut next = Some(self.current);
        while let Some(scope) = next
            .map(|id| &mut self.scopes[id])
            .filter(|scope| scope.assigned_fields.len() < MOST && !scope.assigned_fields.contains(&name))
        {
            scope.assigned_fields.push(name);
            next = scope.parent;
        }
    }
}
