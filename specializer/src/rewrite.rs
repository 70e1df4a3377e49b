//! Rewriting nodes: choosing, for the state that a node is in, the action that the interpreter runs for it.
//!
//! Every action is the shared semantics, compiled with something known: the node's kind, the number of its
//! arguments, the one case of an intrinsic that it has seen. When that does not apply, it takes the general path.

use crate::interpreter::Interpreter;
use crate::tracing;
use truby_ast_nodes::cache::{ANY, Entry};
use truby_ast_nodes::intrinsics::{Case, Visitor};
use truby_ast_nodes::node::{Action, Slot};
use truby_ast_nodes::semantics::call::block::Binding;
use truby_ast_nodes::semantics::call::target::Target;
use truby_ast_nodes::semantics::call::{self, Actuals};
use truby_ast_nodes::semantics::field::{Access, FieldAccess};
use truby_ast_nodes::{Call, Callee, Kind, Machine, Tree, semantics};
use truby_runtime::frame::Frame;
use truby_runtime::shape::Place;
use truby_runtime::value::raw;
use truby_runtime::{Result, Value, env};

/// The action for nodes that match a pattern.
macro_rules! knowing {
    ($pattern:pat) => {{
        fn action(frame: &Frame, node: Tree) -> Result {
            if matches!(node.kind, $pattern) {
                semantics::execute(&mut Interpreter::on(frame), node)
            } else {
                run_generally(frame, node)
            }
        }
        action
    }};
}

macro_rules! by_pattern {
    ($kind:expr, $($pattern:pat),* $(,)?) => {
        match $kind {
            $($pattern => knowing!($pattern) as Action,)*
        }
    };
}

/// The first action of every node.
pub(crate) fn link(frame: &Frame, node: Tree) -> Result {
    if tracing::applies(frame, node) {
        node.action.set(tracing::traced);
        return tracing::traced(frame, node);
    }
    match node.kind {
        Kind::Literal(value) if !value.is_pointer() => node.shortcut.set(value.bits()),
        Kind::Read(Slot { depth: 0, index }) => node.shortcut.set(u64::from(index) * 8),
        _ => {}
    }
    node.action.set(match node.kind {
        Kind::Call(_) => specialize_call,
        Kind::ReadField(_) => read_field,
        Kind::WriteField(..) => write_field,
        Kind::Constant { parent: None, .. } => read_constant,
        _ => general_action(node),
    });
    general_action(node)(frame, node)
}

fn general_action(node: Tree) -> Action {
    by_pattern!(
        node.kind,
        Kind::Literal(_),
        Kind::String(_),
        Kind::Array(&[_, _]),
        Kind::Array(_),
        Kind::Block { .. },
        Kind::Environment | Kind::Scope | Kind::ReadGlobal(_) | Kind::WriteGlobal(..),
        Kind::Read(Slot { depth: 0, .. }),
        Kind::Read(Slot { depth: 1, .. }),
        Kind::Read(_),
        Kind::Write(Slot { depth: 0, .. }, _),
        Kind::Write(..),
        Kind::ReadField(_),
        Kind::WriteField(..),
        Kind::Constant { .. },
        Kind::Identical(..),
        Kind::Sequence(&[_, _]),
        Kind::Sequence(&[_, _, _]),
        Kind::Sequence(_),
        Kind::Branch { .. },
        Kind::Loop(_),
        Kind::Catch { .. },
        Kind::Jump { .. },
        Kind::Rescue { .. },
        Kind::Ensure { .. },
        Kind::Call(_),
    )
}

#[cold]
#[inline(never)]
pub(crate) fn run_generally(frame: &Frame, node: Tree) -> Result {
    general_action(node)(frame, node)
}

fn read_constant(frame: &Frame, node: Tree) -> Result {
    if let Kind::Constant { cache, .. } = &node.kind
        && let Some(entry) = cache.first()
        && entry.assumption.holds()
        && let Some(value) = entry.action
    {
        return Ok(value);
    }
    run_generally(frame, node)
}

/// Reads the field if the object has the first shape that the site saw.
#[inline(always)]
fn read_first_place(m: &mut Interpreter, field: &'static FieldAccess, object: Value) -> Option<Result> {
    let entry = field.cache.first().filter(|entry| entry.key == u64::from(object.shape_key()))?;
    let access @ Access::At(Place::Inline(_)) = entry.action else { return None };
    Some(field.read_with(m, object, access))
}

fn read_field(frame: &Frame, node: Tree) -> Result {
    let Kind::ReadField(field) = &node.kind else { return run_generally(frame, node) };
    let m = &mut Interpreter::on(frame);
    let object = m.receiver();
    read_first_place(m, field, object).unwrap_or_else(|| run_generally(frame, node))
}

fn write_field(frame: &Frame, node: Tree) -> Result {
    #[inline(never)]
    fn slowly(frame: &Frame, node: Tree, object: Value, value: Value) -> Result {
        let Kind::WriteField(field, _) = &node.kind else { unreachable!() };
        frame.line.set(node.line);
        field.write(&mut Interpreter::on(frame), object, value)
    }
    let Kind::WriteField(field, value) = &node.kind else { unreachable!() };
    let m = &mut Interpreter::on(frame);
    let (value, object) = (m.eval(value)?, m.receiver());
    match field.cache.first().filter(|entry| entry.key == object.shape_key().into()).map(|entry| entry.action) {
        Some(access @ (Access::At(Place::Inline(_)) | Access::Add { .. })) => {
            field.write_with(m, object, value, access)
        }
        _ => slowly(frame, node, object, value),
    }
}

/// The second action of a call, which by now has seen a receiver.
fn specialize_call(frame: &Frame, node: Tree) -> Result {
    let Kind::Call(call) = &node.kind else { unreachable!() };
    let action = call_action(call).unwrap_or_else(|| general_action(node));
    node.action.set(action);
    action(frame, node)
}

fn call_action(call: &'static Call) -> Option<Action> {
    macro_rules! by_count {
        ($way:ty, $($count:literal)*) => {
            [$(quick::<$way, $count, false> as Action),*].get(call.arguments.len()).copied()
        };
    }
    let site = call.site;
    if site.splat.is_some() || site.double_splat || site.callee == Callee::Super {
        return None;
    }
    if site.callee == Callee::Yield {
        return by_count!(ToBlock, 0 1 2 3);
    }
    let dispatch = &call.caches.dispatch.0;
    // Only the action for a universal method tests a second assumption.
    let is_plain = |entry: &&Entry<Target>| entry.is_valid() && (entry.key == ANY || entry.second_assumption.is_none());
    call.caches.linked.set(dispatch.first().filter(is_plain).map(Entry::pin));
    let Some(entry) = call.caches.linked.get() else { return by_count!(ToTarget, 0 1 2 3 4 5 6) };
    match &entry.action {
        Target::Intrinsic(cases, _) if let (Some(case), None) = (cases.first_seen(), call.block) => {
            let are_shortcuts = [call.receiver].iter().chain(call.arguments).all(|operand| operand.shortcut.get() != 0);
            cases.id.visit(case, ChooseAction { is_universal: entry.key == ANY, are_shortcuts })
        }
        Target::Special(special) if special.tests_class() && call.block.is_none() => {
            Some(quick::<ToClassTest, 1, false>)
        }
        Target::Reader(_) if call.block.is_none() && dispatch.only().is_some() => by_count!(ToReader, 0),
        _ => by_count!(ToTarget, 0 1 2 3 4 5 6),
    }
}

#[derive(Clone, Copy)]
struct CallSite {
    node: Tree,
    call: &'static Call,
    /// The entry that the running action was chosen for.
    linked: Option<&'static Entry<Target>>,
}

/// The quick way of one state of a call.
trait Way {
    const TAKES_BLOCK: bool = false;
    fn attempt(m: &mut Interpreter, site: CallSite, actuals: Actuals<Value>) -> Option<Result>;
}

/// A call with `COUNT` arguments. Where all operands are `SHORTCUTS`, an intrinsic needs no native frame.
fn quick<W: Way, const COUNT: usize, const SHORTCUTS: bool>(frame: &Frame, node: Tree) -> Result {
    let Kind::Call(call) = &node.kind else { return run_generally(frame, node) };
    let Some(arguments) = call.arguments.first_chunk::<COUNT>() else { return run_generally(frame, node) };
    let m = &mut Interpreter::on(frame);
    let action = node.action.get();
    let mut operand = |child| if SHORTCUTS { Ok(m.take_shortcut(child)) } else { m.eval(child) };
    let receiver = operand(call.receiver)?;
    let mut values = [Value::NIL; COUNT];
    for index in 0..COUNT {
        values[index] = operand(arguments[index])?;
    }
    let block = match call.block {
        Some(block) if W::TAKES_BLOCK => m.eval(block)?,
        _ => Value::NIL,
    };
    let actuals = Actuals { receiver, values: &values, keywords: &call.site.keywords, block };
    // The operands may have run this node again, and linked it to an entry that this action is not for.
    let linked = call.caches.linked.get().filter(|_| std::ptr::fn_addr_eq(node.action.get(), action));
    match W::attempt(m, CallSite { node, call, linked }, actuals) {
        Some(outcome) => outcome,
        None if COUNT <= 2 => {
            let [first, second] = [0, 1].map(|index| values.get(index).copied().unwrap_or(Value::NIL));
            call_with_few(frame, node, receiver, first, second, block)
        }
        None => call_generally(frame, node, receiver, &{ values }, block),
    }
}

/// Takes its arguments in registers, so that the quick way keeps none in memory for it.
#[inline(never)]
fn call_with_few(frame: &Frame, node: Tree, receiver: Value, first: Value, second: Value, block: Value) -> Result {
    let Kind::Call(call) = &node.kind else { unreachable!() };
    call_generally(frame, node, receiver, &[first, second][..call.arguments.len()], block)
}

#[inline(never)]
fn call_generally(frame: &Frame, node: Tree, receiver: Value, values: &[Value], block: Value) -> Result {
    let Kind::Call(call) = &node.kind else { unreachable!() };
    if call.caches.linked.get().is_some_and(|entry| !entry.is_valid()) {
        node.action.set(link);
    }
    frame.line.set(node.line);
    call::perform(&mut Interpreter::on(frame), call, receiver, values, block)
}

struct ChooseAction {
    is_universal: bool,
    are_shortcuts: bool,
}

impl ChooseAction {
    fn of<W: Way, const COUNT: usize>(self) -> Option<Action> {
        Some(if self.are_shortcuts { quick::<W, COUNT, true> } else { quick::<W, COUNT, false> })
    }
}

impl Visitor for ChooseAction {
    type Output = Option<Action>;
    fn visit<C: Case>(self) -> Option<Action> {
        if const { C::ARGUMENTS == 0 } {
            if self.is_universal { self.of::<ToCase<C, true>, 0>() } else { self.of::<ToCase<C, false>, 0>() }
        } else if const { C::ARGUMENTS == 1 } {
            self.of::<ToCase<C, false>, 1>()
        } else if const { C::ARGUMENTS == 2 } {
            self.of::<ToCase<C, false>, 2>()
        } else {
            None
        }
    }
}

/// The target that the action was chosen for, if it is the one for `receiver`.
#[inline(always)]
fn linked_target<const UNIVERSAL: bool>(site: CallSite, receiver: Value) -> Option<&'static Target> {
    let entry = site.linked?;
    let applies =
        if UNIVERSAL { entry.is_valid() } else { receiver.has_class_key(entry.key) && entry.assumption.holds() };
    applies.then(|| {
        entry.count.update(|count| count.wrapping_add(1));
        &entry.action
    })
}

struct ToCase<C, const UNIVERSAL: bool>(C);

impl<C: Case, const UNIVERSAL: bool> Way for ToCase<C, UNIVERSAL> {
    #[inline(always)]
    fn attempt(m: &mut Interpreter, site: CallSite, actuals: Actuals<Value>) -> Option<Result> {
        linked_target::<UNIVERSAL>(site, actuals.receiver)?;
        C::run(m, actuals.receiver, actuals.values).map(Ok)
    }
}

struct ToReader;

impl Way for ToReader {
    #[inline(always)]
    fn attempt(m: &mut Interpreter, site: CallSite, actuals: Actuals<Value>) -> Option<Result> {
        let Target::Reader(field) = linked_target::<false>(site, actuals.receiver)? else { return None };
        read_first_place(m, field, actuals.receiver)
    }
}

struct ToClassTest;

impl Way for ToClassTest {
    #[inline(always)]
    fn attempt(_: &mut Interpreter, CallSite { call, .. }: CallSite, actuals: Actuals<Value>) -> Option<Result> {
        let Target::Special(special) = &call.caches.dispatch.0.choose(actuals.receiver.class_key().into())?.action
        else {
            return None;
        };
        special.cached_answer(actuals.receiver, actuals.values[0]).map(|answer| Ok(answer.into()))
    }
}

struct ToTarget;

impl Way for ToTarget {
    const TAKES_BLOCK: bool = true;

    #[inline(always)]
    fn attempt(m: &mut Interpreter, CallSite { node, call, .. }: CallSite, actuals: Actuals<Value>) -> Option<Result> {
        let Actuals { receiver, values, block, .. } = actuals;
        let entry = call.caches.dispatch.0.choose(receiver.class_key().into())?;
        m.resume(node.line);
        Some(match entry.action {
            Target::Code(ref target) if target.is_settled() => {
                let fixed = [receiver, Value::NIL, target.method.into(), block];
                target.plan.invoke(m, target.code.get(), fixed, values, block)
            }
            Target::Primitive(primitive) if actuals.keywords.is_empty() => {
                m.primitive(primitive, receiver, values, false, block)
            }
            ref target => {
                let actuals = Actuals { receiver, values, keywords: &call.site.keywords, block };
                entry.while_pinned(|| target.call(&mut Interpreter::on(m.frame), actuals))
            }
        })
    }
}

struct ToBlock;

impl Way for ToBlock {
    #[inline(always)]
    fn attempt(m: &mut Interpreter, CallSite { node, call, .. }: CallSite, actuals: Actuals<Value>) -> Option<Result> {
        let block = actuals.receiver.non_nil()?;
        let target = &call.caches.rarer().block.cache.choose(raw::number(block, env::PROC_KEY * 8, 8) as u64)?.action;
        let Binding::Plan(plan) = &target.binding else { return None };
        m.resume(node.line);
        let fixed = target.fixed(m, block, None);
        Some(plan.invoke(m, target.code, fixed, actuals.values, actuals.block))
    }
}
