//! Expressions: the node kinds before slots are settled, in a form that can be rewritten, and short ways to build them.

use crate::scope::{ScopeId, Variable};
use std::sync::atomic::{AtomicU32, Ordering};
use truby_ast_nodes::{Callee, Site};
use truby_runtime::{Str, Symbol, Value, builtin};

#[derive(Clone)]
pub struct Expr {
    /// `None` is the line of the expression around this one.
    pub line: Option<i32>,
    pub starts_line: bool,
    pub op: Op,
}

/// A temporary. It can be used in the rest of the sequence that introduces it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Temp(u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label {
    pub scope: ScopeId,
    pub number: u32,
}

#[derive(Clone)]
pub enum Op {
    Literal(Value),
    String(Str),
    Array(Vec<Expr>),
    Block(ScopeId, Box<Expr>),
    Environment,
    Scope,
    Read(Variable),
    Write(Variable, Box<Expr>),
    /// Introduces a temporary that keeps this value. It gets no slot if the value can be read again instead.
    Hold(Temp, Box<Expr>),
    /// Introduces a temporary that is written later.
    Declare(Temp),
    ReadTemp(Temp),
    WriteTemp(Temp, Box<Expr>),
    ReadField(Symbol),
    WriteField(Symbol, Box<Expr>),
    Constant(Symbol, Option<Box<Expr>>),
    ReadGlobal(Symbol),
    WriteGlobal(Symbol, Box<Expr>),
    Identical(Box<Expr>, Box<Expr>),
    /// The `!` that cannot be redefined.
    Not(Box<Expr>),
    Sequence(Vec<Expr>),
    /// The test, then the arms for true and for false. An absent arm gives the value of the test.
    Branch(Box<Expr>, [Option<Box<Expr>>; 2]),
    Loop(Box<Expr>, Box<Expr>),
    Catch {
        label: Label,
        remote: bool,
        body: Box<Expr>,
    },
    Jump(Label, Box<Expr>),
    /// The body, the temporary that this introduces for the exception, and the clause.
    Rescue(Box<Expr>, Temp, Box<Expr>),
    Ensure(Box<Expr>, Box<Expr>),
    Call(Box<Call>),
}

#[derive(Clone)]
pub struct Call {
    pub site: Site,
    pub receiver: Expr,
    pub arguments: Vec<Expr>,
    pub block: Option<Expr>,
    /// Its value is that of its last argument.
    pub is_assignment: bool,
}

impl From<Op> for Expr {
    fn from(op: Op) -> Expr {
        Expr { line: None, starts_line: false, op }
    }
}

impl From<Call> for Expr {
    fn from(call: Call) -> Expr {
        Op::Call(Box::new(call)).into()
    }
}

impl Call {
    pub fn new(callee: Callee, receiver: Expr, arguments: Vec<Expr>) -> Call {
        Call { site: Site::new(callee), receiver, arguments, block: None, is_assignment: false }
    }
}

impl Expr {
    /// Gives the expression a line if it has none.
    pub fn at(mut self, line: i32) -> Expr {
        self.line.get_or_insert(line);
        self
    }

    /// About how many nodes it makes, with its blocks, and how many of those are calls.
    pub fn size(&self) -> (usize, usize) {
        let mut size = match &self.op {
            Op::Block(_, body) => body.size(),
            op => (0, usize::from(matches!(op, Op::Call(_)))),
        };
        self.any_child(&mut |child| {
            let (nodes, calls) = child.size();
            size = (size.0 + nodes, size.1 + calls);
            false
        });
        (size.0 + 1, size.1)
    }

    /// Whether `test` holds for a direct child. The body of a block is not one.
    pub fn any_child(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        match &self.op {
            Op::Array(children) | Op::Sequence(children) => children.iter().any(test),
            Op::Write(_, child) | Op::Hold(_, child) | Op::WriteTemp(_, child) | Op::WriteField(_, child) => {
                test(child)
            }
            Op::WriteGlobal(_, child) | Op::Not(child) | Op::Jump(_, child) => test(child),
            Op::Constant(_, Some(child)) | Op::Catch { body: child, .. } => test(child),
            Op::Identical(a, b) | Op::Loop(a, b) | Op::Rescue(a, _, b) | Op::Ensure(a, b) => test(a) || test(b),
            Op::Branch(condition, arms) => test(condition) || arms.iter().flatten().any(|arm| test(arm)),
            Op::Call(call) => test(&call.receiver) || call.arguments.iter().chain(&call.block).any(test),
            _ => false,
        }
    }

    /// Whether `test` holds for this or anything in it, outside blocks.
    pub fn contains(&self, test: &impl Fn(&Op) -> bool) -> bool {
        test(&self.op) || self.any_child(&mut |child| child.contains(test))
    }

    /// Whether evaluating it has no effect.
    pub fn is_pure(&self) -> bool {
        match self.op {
            Op::Literal(_) | Op::String(_) | Op::Block(..) | Op::Environment | Op::Scope => true,
            Op::Read(_) | Op::ReadTemp(_) | Op::ReadField(_) => true,
            Op::Array(_) | Op::Identical(..) | Op::Not(_) => !self.any_child(&mut |child| !child.is_pure()),
            _ => false,
        }
    }
}

impl Temp {
    pub fn fresh() -> Temp {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Temp(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    pub fn read(self) -> Expr {
        Op::ReadTemp(self).into()
    }

    pub fn write(self, value: Expr) -> Expr {
        Op::WriteTemp(self, value.into()).into()
    }
}

/// A sequence in the making.
#[derive(Default)]
pub struct Steps(Vec<Expr>);

impl Steps {
    pub fn push(&mut self, step: Expr) {
        self.0.push(step);
    }

    /// Evaluates `value` now, for use later.
    pub fn hold(&mut self, value: Expr) -> Temp {
        let temp = Temp::fresh();
        self.push(Op::Hold(temp, value.into()).into());
        temp
    }

    pub fn declare(&mut self) -> Temp {
        let temp = Temp::fresh();
        self.push(Op::Declare(temp).into());
        temp
    }

    pub fn finish(mut self, value: Expr) -> Expr {
        if self.0.is_empty() {
            return value;
        }
        self.push(value);
        Op::Sequence(self.0).into()
    }
}

/// The value is an immediate, or is kept alive by something else.
pub fn literal(value: impl Into<Value>) -> Expr {
    Op::Literal(value.into()).into()
}

pub fn nil() -> Expr {
    literal(Value::NIL)
}

pub fn array(elements: Vec<Expr>) -> Expr {
    Op::Array(elements).into()
}

pub fn sequence(mut steps: Vec<Expr>) -> Expr {
    if steps.len() > 1 { Op::Sequence(steps).into() } else { steps.pop().unwrap_or_else(nil) }
}

pub fn branch(test: Expr, then: Expr, otherwise: Expr) -> Expr {
    Op::Branch(test.into(), [Some(then.into()), Some(otherwise.into())]).into()
}

pub fn and(left: Expr, right: Expr) -> Expr {
    short_circuit(left, right, 0)
}

pub fn or(left: Expr, right: Expr) -> Expr {
    short_circuit(left, right, 1)
}

/// `(a && b) && c` becomes `a && (b && c)`, which tests a false `a` once.
fn short_circuit(mut left: Expr, right: Expr, way: usize) -> Expr {
    if let Op::Branch(_, arms) = &mut left.op
        && arms[1 - way].is_none()
        && let Some(inner) = arms[way].take()
    {
        arms[way] = Some(short_circuit(*inner, right, way).into());
        return left;
    }
    let mut arms = [None, None];
    arms[way] = Some(right.into());
    Op::Branch(left.into(), arms).into()
}

pub fn all(tests: Vec<Expr>) -> Expr {
    tests.into_iter().rev().reduce(|rest, test| and(test, rest)).unwrap_or_else(|| literal(true))
}

pub fn any(tests: Vec<Expr>) -> Expr {
    tests.into_iter().rev().reduce(|rest, test| or(test, rest)).unwrap_or_else(|| literal(false))
}

pub fn not(test: Expr) -> Expr {
    Op::Not(test.into()).into()
}

pub fn identical(a: Expr, b: Expr) -> Expr {
    Op::Identical(a.into(), b.into()).into()
}

pub fn repeat(test: Expr, body: Expr) -> Expr {
    Op::Loop(test.into(), body.into()).into()
}

pub fn jump(label: Label, value: Expr) -> Expr {
    Op::Jump(label, value.into()).into()
}

pub fn ensure(body: Expr, cleanup: Expr) -> Expr {
    Op::Ensure(body.into(), cleanup.into()).into()
}

pub fn rescue(body: Expr, clause: impl FnOnce(Temp) -> Expr) -> Expr {
    let exception = Temp::fresh();
    Op::Rescue(body.into(), exception, clause(exception).into()).into()
}

/// Calls a method of any visibility.
pub fn send(receiver: Expr, name: &str, arguments: Vec<Expr>) -> Expr {
    Call::new(Callee::Function(Symbol::new(name)), receiver, arguments).into()
}

/// Calls the core's own method, even if a program has replaced it.
pub fn pristine(receiver: Expr, name: &str, arguments: Vec<Expr>) -> Expr {
    let mut call = Call::new(Callee::Function(Symbol::new(name)), receiver, arguments);
    call.site.pristine = true;
    call.into()
}

pub fn element(array: Expr, index: i64) -> Expr {
    pristine(array, "[]", vec![literal(index)])
}

/// Calls a function of the `Primitive` module.
pub fn primitive(name: &str, arguments: Vec<Expr>) -> Expr {
    send(literal(builtin::PRIMITIVE.get()), name, arguments)
}
