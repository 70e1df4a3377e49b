//! Expressions to nodes. Temporaries get slots, sequences are flattened, and values that nothing uses are dropped.

use crate::DEEPEST;
use crate::expr::{Call, Expr, Op, Temp, literal};
use crate::scope::{Flavor, ScopeId, Scopes, Variable, Writes};
use std::mem::take;
use truby_ast_nodes::node::{GlobalAccess, Slot};
use truby_ast_nodes::semantics::field::FieldAccess;
use truby_ast_nodes::{Kind, Tree, Unit};
use truby_runtime::code::{Outline, Source};
use truby_runtime::{Code, Value, sym};

/// What is wanted of an expression.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Value,
    /// Only whether its value is truthy.
    Test,
    Effect,
}

/// Where the value of a temporary is found.
#[derive(Clone, Copy)]
enum Home {
    Variable(Variable),
    Literal(Value),
}

#[derive(Debug)]
pub struct TooDeep;

struct Emitter<'a> {
    unit: &'static Unit,
    source: &'static Source,
    scopes: &'a mut Scopes,
    scope: ScopeId,
    temps: Vec<(Temp, Home)>,
    /// The locals made for temporaries, of which the first `busy` are taken.
    slots: Vec<Variable>,
    busy: usize,
    captured: bool,
    line: i32,
    depth: usize,
}

/// The code of `scope`, whose blocks have all been translated.
pub fn code(
    unit: &'static Unit,
    source: &'static Source,
    scopes: &mut Scopes,
    scope: ScopeId,
    body: Expr,
    depth: usize,
) -> Result<&'static Code, TooDeep> {
    let ((line, end_line), captured) = (scopes[scope].lines, scopes[scope].is_reflective);
    let (temps, slots) = (Vec::new(), Vec::new());
    let mut emitter = Emitter { unit, source, scopes, scope, temps, slots, busy: 0, captured, line, depth };
    let tree = emitter.tree(body, Use::Value)?;
    let captured = emitter.captured;
    let scope = &mut scopes[scope];
    let outline = Outline {
        kind: scope.kind,
        name: scope.name,
        source,
        line,
        end_line,
        parameters: take(&mut scope.parameters),
        locals: take(&mut scope.locals),
        captured,
        special_variables: scope.special_variables,
        assigned_fields: take(&mut scope.assigned_fields),
        symbol: scope.symbol,
        follows_lambda: scope.follows_lambda,
        ignores_block: false.into(),
    };
    Ok(unit.code(outline, tree))
}

type Trees = smallvec::SmallVec<[Tree; 4]>;

impl Emitter<'_> {
    fn node(&self, kind: Kind) -> Tree {
        self.unit.node(self.line, kind)
    }

    fn depth_of(&self, scope: ScopeId) -> u32 {
        self.scopes.nesting(self.scope).position(|id| id == scope).expect("the scope is around this one") as u32
    }

    fn slot(&self, variable: Variable) -> Slot {
        Slot { depth: self.depth_of(variable.scope), index: variable.slot as u32 }
    }

    fn take_slot(&mut self, temp: Temp) -> Slot {
        if self.busy == self.slots.len() {
            self.slots.push(self.scopes.add_local(self.scope, sym!("%temporary"), Writes::Repeatedly));
        }
        let variable = self.slots[self.busy];
        self.busy += 1;
        self.temps.push((temp, Home::Variable(variable)));
        self.slot(variable)
    }

    fn home(&self, temp: Temp) -> Home {
        self.temps.iter().rev().find(|known| known.0 == temp).expect("a temporary is introduced before its use").1
    }

    /// Where `value` can be read again at any time during `rest`.
    fn lasting(&self, value: &Expr, rest: &[Expr]) -> Option<Home> {
        match value.op {
            Op::Literal(value) => Some(Home::Literal(value)),
            Op::Read(variable) if self.scopes.is_undisturbed(self.scope, variable) => {
                let writes = |op: &Op| matches!(op, Op::Write(written, _) if *written == variable);
                (!rest.iter().any(|step| step.contains(&writes))).then_some(Home::Variable(variable))
            }
            _ => None,
        }
    }

    fn value(&mut self, expr: Expr) -> Result<Tree, TooDeep> {
        self.tree(expr, Use::Value)
    }

    fn values(&mut self, exprs: Vec<Expr>) -> Result<&'static [Tree], TooDeep> {
        let trees = exprs.into_iter().map(|expr| self.value(expr)).collect::<Result<Trees, _>>()?;
        Ok(self.unit.list(&trees))
    }

    fn tree(&mut self, expr: Expr, wanted: Use) -> Result<Tree, TooDeep> {
        Ok(self.optional(expr, wanted)?.unwrap_or_else(|| self.node(Kind::Literal(Value::NIL))))
    }

    /// `None` if there is nothing to do.
    fn optional(&mut self, expr: Expr, wanted: Use) -> Result<Option<Tree>, TooDeep> {
        let mut steps = Trees::new();
        self.push(&mut steps, expr, wanted)?;
        Ok(if steps.len() > 1 { Some(self.node(Kind::Sequence(self.unit.list(&steps)))) } else { steps.pop() })
    }

    fn push(&mut self, out: &mut Trees, expr: Expr, wanted: Use) -> Result<(), TooDeep> {
        if wanted == Use::Effect && expr.is_pure() {
            return Ok(());
        }
        if self.depth >= DEEPEST {
            return Err(TooDeep);
        }
        let (line, temps, busy, first) = (self.line, self.temps.len(), self.busy, out.len());
        self.line = expr.line.unwrap_or(line);
        self.depth += 1;
        match expr.op {
            Op::Sequence(steps) => self.sequence(out, steps, wanted)?,
            Op::Call(call) if call.is_assignment && wanted != Use::Effect => self.assignment(out, *call)?,
            Op::Not(test) => self.branch(out, *test, [false, true].map(|way| Some(literal(way).into())), wanted)?,
            Op::Branch(test, arms) => self.branch(out, *test, arms, wanted)?,
            op => {
                let kind = self.kind(op, wanted)?;
                out.push(self.node(kind));
            }
        }
        if let Some(first) = out.get(first).filter(|_| expr.starts_line) {
            first.starts_line.set(true);
        }
        self.temps.truncate(temps);
        (self.line, self.busy, self.depth) = (line, busy, self.depth - 1);
        Ok(())
    }

    fn sequence(&mut self, out: &mut Trees, steps: Vec<Expr>, wanted: Use) -> Result<(), TooDeep> {
        let mut steps = steps.into_iter();
        while let Some(step) = steps.next() {
            match step.op {
                Op::Declare(temp) => drop(self.take_slot(temp)),
                Op::Hold(temp, value) => match self.lasting(&value, steps.as_slice()) {
                    Some(home) => self.temps.push((temp, home)),
                    None => {
                        let (value, slot) = (self.value(*value)?, self.take_slot(temp));
                        out.push(self.node(Kind::Write(slot, value)));
                    }
                },
                _ => self.push(out, step, if steps.len() == 0 { wanted } else { Use::Effect })?,
            }
        }
        Ok(())
    }

    /// A call such as `a.b = c`, whose value is wanted.
    fn assignment(&mut self, out: &mut Trees, mut call: Call) -> Result<(), TooDeep> {
        let (value, temp) = (call.arguments.pop().expect("an assignment has a value"), Temp::fresh());
        call.arguments.push(match self.lasting(&value, &[]) {
            Some(home) => {
                self.temps.push((temp, home));
                value
            }
            None => {
                self.take_slot(temp);
                temp.write(value)
            }
        });
        self.push(out, call.into(), Use::Effect)?;
        self.push(out, temp.read(), Use::Value)
    }

    fn branch(
        &mut self,
        out: &mut Trees,
        mut test: Expr,
        mut arms: [Option<Box<Expr>>; 2],
        wanted: Use,
    ) -> Result<(), TooDeep> {
        while let Op::Not(inner) = test.op {
            let [then, otherwise] = arms;
            let or_boolean = |arm: Option<Box<Expr>>, way: bool| arm.or_else(|| Some(literal(way).into()));
            (test, arms) = (*inner, [or_boolean(otherwise, false), or_boolean(then, true)]);
        }
        if let Op::Literal(value) = test.op {
            return self.push(out, arms[usize::from(!value.is_truthy())].take().map_or(test, |arm| *arm), wanted);
        }
        for (arm, way) in arms.iter_mut().zip([true, false]) {
            let repeats_test = |arm: &mut Box<Expr>| matches!(arm.op, Op::Literal(value) if value.is_truthy() == way);
            arm.take_if(|arm| wanted == Use::Test && repeats_test(arm));
        }
        if wanted == Use::Test && arms.iter().all(Option::is_none) {
            return self.push(out, test, wanted);
        }
        let gives_test = wanted == Use::Value && arms.iter().any(Option::is_none);
        let test = self.tree(test, if gives_test { Use::Value } else { Use::Test })?;
        let [then, otherwise] = arms.map(|arm| arm.map_or(Ok(None), |arm| self.optional(*arm, wanted)));
        out.push(match (then?, otherwise?) {
            (None, None) => test,
            (then, otherwise) => self.node(Kind::branch(test, then, otherwise)),
        });
        Ok(())
    }

    fn kind(&mut self, op: Op, wanted: Use) -> Result<Kind, TooDeep> {
        Ok(match op {
            Op::Literal(value) => Kind::Literal(value),
            Op::String(content) => Kind::String(content),
            Op::Array(elements) => Kind::Array(self.values(elements)?),
            Op::Block(scope, body) => {
                self.captured = true;
                let is_lambda = self.scopes[scope].flavor == Flavor::Lambda;
                Kind::Block { code: code(self.unit, self.source, self.scopes, scope, *body, self.depth)?, is_lambda }
            }
            Op::Environment => {
                self.captured = true;
                Kind::Environment
            }
            Op::Scope => Kind::Scope,
            Op::Read(variable) => Kind::Read(self.slot(variable)),
            Op::Write(variable, value) => Kind::Write(self.slot(variable), self.value(*value)?),
            Op::ReadTemp(temp) => match self.home(temp) {
                Home::Variable(variable) => Kind::Read(self.slot(variable)),
                Home::Literal(value) => Kind::Literal(value),
            },
            Op::WriteTemp(temp, value) => {
                let Home::Variable(variable) = self.home(temp) else { unreachable!("a declared temporary has a slot") };
                Kind::Write(self.slot(variable), self.value(*value)?)
            }
            Op::ReadField(name) => Kind::ReadField(FieldAccess::new(name)),
            Op::WriteField(name, value) => Kind::WriteField(FieldAccess::new(name), self.value(*value)?),
            Op::Constant(name, parent) => Kind::constant(name, parent.map(|parent| self.value(*parent)).transpose()?),
            Op::ReadGlobal(name) => Kind::ReadGlobal(GlobalAccess::new(name)),
            Op::WriteGlobal(name, value) => Kind::WriteGlobal(GlobalAccess::new(name), self.value(*value)?),
            Op::Identical(a, b) => Kind::Identical(self.value(*a)?, self.value(*b)?),
            Op::Loop(test, body) => Kind::repeat(self.tree(*test, Use::Test)?, self.tree(*body, Use::Effect)?),
            Op::Catch { label, remote, body } => Kind::catch(label.number, remote, self.tree(*body, wanted)?),
            Op::Jump(label, value) => {
                Kind::Jump { label: label.number, depth: self.depth_of(label.scope), value: self.value(*value)? }
            }
            Op::Rescue(body, exception, clause) => {
                let (body, slot) = (self.tree(*body, wanted)?, self.take_slot(exception));
                Kind::rescue(body, slot.index, self.tree(*clause, wanted)?)
            }
            Op::Ensure(body, cleanup) => Kind::ensure(self.tree(*body, wanted)?, self.tree(*cleanup, Use::Effect)?),
            Op::Call(call) => {
                let Call { site, receiver, arguments, block, .. } = *call;
                let (receiver, arguments) = (self.value(receiver)?, self.values(arguments)?);
                Kind::call(self.unit.site(site), receiver, arguments, block.map(|block| self.value(block)).transpose()?)
            }
            Op::Hold(..) | Op::Declare(_) | Op::Not(_) | Op::Sequence(_) | Op::Branch(..) => {
                unreachable!("`push` and `sequence` handle these")
            }
        })
    }
}
