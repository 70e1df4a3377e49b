//! Trees as text, for `--dump=ast`.

use crate::node::{Kind, Tree, tree_of};
use std::fmt::{self, Write};
use truby_runtime::backtrace::Subject;
use truby_runtime::{Code, Gc, env};

/// The tree of `code`, with those of the blocks and definitions inside it.
pub fn code_to_text(code: &'static Code) -> String {
    let mut text = String::new();
    print_code(&mut text, code, 0).expect("a String takes any text");
    text
}

fn print_code(out: &mut String, code: &'static Code, indent: usize) -> fmt::Result {
    writeln!(out, "{:indent$}{} {:?}", "", Subject::Code(code).label(), code.locals)?;
    print(out, code, tree_of(code), indent + 2)
}

fn print(out: &mut String, code: &'static Code, node: Tree, indent: usize) -> fmt::Result {
    let slot = |depth: u32, index: u32| match (index as usize).checked_sub(env::FIRST_LOCAL) {
        Some(local) => {
            code.nesting().nth(depth as usize).map(|code| code.locals[local].to_string()).unwrap_or_default()
        }
        None => ["self", "%parent", "%context", "%block"][index as usize - env::SELF].to_string(),
    };
    let label = match &node.kind {
        Kind::Literal(value) if let Some(inner) = value.cast::<Gc<Code>>() => {
            return print_code(out, inner.payload(), indent);
        }
        Kind::Block { code, .. } => return print_code(out, code, indent),
        Kind::Literal(value) => format!("{value:?}"),
        Kind::String(string) => format!("string {:?}", **string),
        Kind::Array(_) => "array".into(),
        Kind::Environment => "environment".into(),
        Kind::Scope => "scope".into(),
        Kind::Read(place) => slot(place.depth, place.index),
        Kind::Write(place, _) => format!("{} =", slot(place.depth, place.index)),
        Kind::ReadField(field) => field.name.to_string(),
        Kind::WriteField(field, _) => format!("{} =", field.name),
        Kind::Constant { name, .. } => format!("constant {name}"),
        Kind::ReadGlobal(global) => global.name.to_string(),
        Kind::WriteGlobal(global, _) => format!("{} =", global.name),
        Kind::Identical(..) => "identical".into(),
        Kind::Sequence(_) => "sequence".into(),
        Kind::Branch { then: None, .. } => "or".into(),
        Kind::Branch { otherwise: None, .. } => "and".into(),
        Kind::Branch { .. } => "if".into(),
        Kind::Loop(_) => "while".into(),
        Kind::Catch { label, .. } => format!("catch {label}"),
        Kind::Jump { label, depth, .. } => format!("jump to {label}, {depth} up"),
        Kind::Rescue { slot: index, .. } => format!("rescue => {}", slot(0, *index)),
        Kind::Ensure { .. } => "ensure".into(),
        Kind::Call(call) => format!("call {:?}", call.site.callee),
    };
    writeln!(out, "{:indent$}{label}", "")?;
    let mut children = Vec::new();
    node.kind.for_each_child(|child| children.push(child));
    children.into_iter().try_for_each(|child| print(out, code, child, indent + 2))
}
