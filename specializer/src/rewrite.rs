//! Rewriting nodes: choosing, for the state that a node is in, the action that the interpreter runs for it.
//!
//! Every action is the shared semantics, compiled with something known: the node's kind, the number of its
//! arguments, the one case of an intrinsic that it has seen. When that does not apply, it takes the general path.

use crate::interpreter::Interpreter;
use crate::tracing;
use truby_ast_nodes::cache::ANY;
use truby_ast_nodes::intrinsics::{Case, Visitor};
use truby_ast_nodes::node::{Action, Slot};
use truby_ast_nodes::semantics::call::block::Binding;
use truby_ast_nodes::semantics::call::target::Target;
use truby_ast_nodes::semantics::call::{self, Actuals};
use truby_ast_nodes::semantics::field::Access;
use truby_ast_nodes::{Call, Callee, Kind, Machine, Tree, semantics};
use truby_runtime::frame::Frame;
use truby_runtime::shape::Place;
use truby_runtime::value::raw;
use truby_runtime::{Result, Value, env};

const MOST_ARGUMENTS: usize = 6;

/// The action for nodes that match a pattern.
macro_rules! knowing {
    ($pattern:pat) => {{
        fn action(frame: &Frame, node: Tree) -> Result {
            assert!(matches!(node.kind, $pattern));
            semantics::execute(&mut Interpreter::on(frame), node)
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

fn read_field(frame: &Frame, node: Tree) -> Result {
    let m = &mut Interpreter::on(frame);
    let object = m.receiver();
    if let Kind::ReadField(field) = &node.kind
        && let Some(entry) = field.cache.first()
        && entry.key == object.shape_key().into()
        && let access @ Access::At(Place::Inline(_)) = entry.action
    {
        return field.read_with(m, object, access);
    }
    run_generally(frame, node)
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
        ($way:ident) => {
            [
                quick::<$way<0>>,
                quick::<$way<1>>,
                quick::<$way<2>>,
                quick::<$way<3>>,
                quick::<$way<4>>,
                quick::<$way<5>>,
                quick::<$way<6>>,
            ]
            .get(call.arguments.len())
            .map(|&action| action as Action)
        };
    }
    let site = call.site;
    if site.splat.is_some() || site.double_splat || site.callee == Callee::Super {
        return None;
    }
    if site.callee == Callee::Yield {
        return by_count!(ToBlock);
    }
    let first = call.caches.dispatch.0.first().filter(|entry| entry.is_valid());
    call.caches.linked.set(first);
    if let Some(entry) = first.filter(|_| call.block.is_none())
        && let Target::Intrinsic(cases, _) = &entry.action
        && let Some(case) = cases.first_seen()
    {
        return Some(cases.id.visit(case, ChooseAction { is_universal: entry.key == ANY }));
    }
    by_count!(ToTarget)
}

/// The quick way of one state of a call.
trait Way {
    const ARGUMENTS: usize;
    const TAKES_BLOCK: bool = true;
    fn attempt(m: &mut Interpreter, node: Tree, call: &'static Call, actuals: Actuals<Value>) -> Option<Result>;
}

fn quick<W: Way>(frame: &Frame, node: Tree) -> Result {
    let Kind::Call(call) = &node.kind else { unreachable!() };
    let m = &mut Interpreter::on(frame);
    let receiver = m.eval(call.receiver)?;
    let mut values = [std::mem::MaybeUninit::uninit(); MOST_ARGUMENTS];
    for (value, argument) in values.iter_mut().zip(&call.arguments[..W::ARGUMENTS]) {
        value.write(m.eval(argument)?);
    }
    // SAFETY: the loop wrote that many.
    let values = unsafe { values[..W::ARGUMENTS].assume_init_ref() };
    let block = call.block.filter(|_| W::TAKES_BLOCK).map_or(Ok(Value::NIL), |block| m.eval(block))?;
    let actuals = Actuals { receiver, values, keywords: &call.site.keywords, block };
    W::attempt(m, node, call, actuals).unwrap_or_else(|| call_generally(frame, node, receiver, values, block))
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
}

impl Visitor for ChooseAction {
    type Output = Action;
    fn visit<C: Case>(self) -> Action {
        if self.is_universal && C::ARGUMENTS == 0 { quick::<ToCase<C, true>> } else { quick::<ToCase<C, false>> }
    }
}

struct ToCase<C, const UNIVERSAL: bool>(C);

impl<C: Case, const UNIVERSAL: bool> Way for ToCase<C, UNIVERSAL> {
    const ARGUMENTS: usize = C::ARGUMENTS;
    const TAKES_BLOCK: bool = false;

    #[inline(always)]
    fn attempt(m: &mut Interpreter, _: Tree, call: &'static Call, actuals: Actuals<Value>) -> Option<Result> {
        let entry = call.caches.linked.get()?;
        let applies = if UNIVERSAL {
            entry.is_valid()
        } else {
            entry.key == actuals.receiver.class_key().into() && entry.assumption.holds()
        };
        if !applies {
            return None;
        }
        entry.count.update(|count| count.wrapping_add(1));
        C::run(m, actuals.receiver, actuals.values).map(Ok)
    }
}

struct ToTarget<const COUNT: usize>;

impl<const COUNT: usize> Way for ToTarget<COUNT> {
    const ARGUMENTS: usize = COUNT;

    #[inline(always)]
    fn attempt(m: &mut Interpreter, node: Tree, call: &'static Call, actuals: Actuals<Value>) -> Option<Result> {
        let entry = call.caches.dispatch.0.find(actuals.receiver.class_key().into())?;
        entry.count.update(|count| count.wrapping_add(1));
        m.resume(node.line);
        Some(match entry.action {
            Target::Code { code, method, ref plan } if plan.is_direct => {
                m.invoke(code, [actuals.receiver, Value::NIL, method.into(), actuals.block], actuals.values)
            }
            Target::Reader(ref field) if COUNT == 0 => field.read(m, actuals.receiver),
            Target::Primitive(primitive) if actuals.keywords.is_empty() => {
                m.primitive(primitive, actuals.receiver, actuals.values, false, actuals.block)
            }
            ref target => target.call(m, actuals),
        })
    }
}

struct ToBlock<const COUNT: usize>;

impl<const COUNT: usize> Way for ToBlock<COUNT> {
    const ARGUMENTS: usize = COUNT;
    const TAKES_BLOCK: bool = false;

    #[inline(always)]
    fn attempt(m: &mut Interpreter, node: Tree, call: &'static Call, actuals: Actuals<Value>) -> Option<Result> {
        let block = actuals.receiver.non_nil()?;
        let entry = call.caches.rarer().block.0.find(raw::number(block, env::PROC_KEY * 8, 8) as u64)?;
        let Binding::Plan(plan) = &entry.action.binding else { return None };
        entry.count.update(|count| count.wrapping_add(1));
        m.resume(node.line);
        let fixed = entry.action.fixed(m, block, None);
        Some(plan.invoke(m, entry.action.code, fixed, actuals.values, actuals.block))
    }
}
