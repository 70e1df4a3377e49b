//! Ruby source to node trees.
//!
//! Prism parses. `translate` lowers its syntax to the few operations of `expr`, `jumps` removes the jumps that need
//! not unwind, and `emit` gives temporaries their slots and makes the nodes. Nothing here runs Ruby code, so the
//! collector cannot run either.

mod diagnostic;
mod draft;
mod emit;
mod expr;
mod jumps;
pub mod outline;
mod scope;
mod source;
#[allow(unsafe_code)]
mod stack;
mod translate;

pub use diagnostic::{Error, Warning};
pub use translate::{ignored_block::is_newly_found_ignoring, literal::interned, symbol_block};

use truby_runtime::code::{CodeKind, Source};
use truby_runtime::{Code, Encoding, Symbol};

/// How deeply expressions may nest. The interpreter does not check the stack between calls.
const DEEPEST: usize = 10_000;

/// What a text is.
#[derive(Clone, Copy)]
pub enum Role {
    /// The program. Its code takes a Binding, which it points at its variables.
    Main,
    File,
    /// An `eval` inside this code. Its code takes a Binding, to which it adds its variables, or `nil`.
    Eval(&'static Code),
    /// One `def`. The result is the code of the method.
    Method,
}

pub struct Options<'a> {
    pub role: Role,
    pub source: &'static Source,
    pub line: i32,
    /// The name of the encoding of a text that declares none.
    pub encoding: &'a str,
    pub find_encoding: fn(&[u8]) -> Option<Encoding>,
    pub frozen_string_literal: Option<bool>,
    /// The text comes from `-e`.
    pub is_inline: bool,
    pub line_loop: Option<LineLoop>,
    /// Methods are translated when they are first needed, which forgoes the warnings about them.
    pub defers_methods: bool,
}

/// What `-a`, `-l` and `-p` add to `-n`.
#[derive(Clone, Copy)]
pub struct LineLoop {
    pub splits: bool,
    pub chomps: bool,
    pub prints: bool,
}

pub struct Parsed {
    pub code: &'static Code,
    pub warnings: Vec<Warning>,
    pub encoding: Encoding,
    /// The offset of what follows the `__END__` line.
    pub data: Option<usize>,
}

pub fn parse(text: &[u8], options: &Options) -> Result<Parsed, Error> {
    if options.source.is_core {
        return source::parse(text, options);
    }
    stack::run_for(text, || source::parse(text, options)).unwrap_or(Err(Error::NoMemory))
}

/// The code of an `eval` inside `outer` that does nothing but have the variable `name`.
pub fn holder_of(name: Symbol, outer: &'static Code) -> &'static Code {
    let mut scopes = scope::Scopes::default();
    let id = scopes.add(CodeKind::Eval, scope::Flavor::Plain, None, outer.name);
    scopes.add_local(id, name, scope::Writes::Once);
    let code = emit::code(truby_ast_nodes::Unit::create(), outer.source, &mut scopes, id, expr::nil(), 0)
        .expect("one node is not too deep");
    code.parent.set(Some(outer));
    code
}
