//! The language, once.

pub mod call;
pub mod field;
pub mod name;

use crate::machine::{Machine, Out, Region};
use crate::node::{Kind, Slot, Tree};
use smallvec::SmallVec;
use truby_runtime::{Result, env};

pub type Values<M> = SmallVec<[<M as Machine>::Val; 8]>;

/// Does what `node` means. The interpreter calls this where it knows the kind, so that all else folds away.
#[inline(always)]
pub fn execute<M: Machine>(m: &mut M, node: Tree) -> Out<M> {
    let value = match node.kind {
        Kind::Literal(value) => m.constant(value),
        Kind::String(content) => m.new_string(content),
        Kind::Array(elements) => {
            let mut values = Values::<M>::new();
            eval_all(m, elements, &mut values)?;
            m.new_array(&values)
        }
        Kind::Block { code, is_lambda } => {
            let env = m.env();
            m.new_proc(code, is_lambda, env)
        }
        Kind::Environment => m.env(),
        Kind::Scope => m.constant(m.code().scope().into()),
        Kind::Read(slot) => read(m, slot),
        Kind::Write(slot, value) => return write(m, slot, value),
        Kind::ReadField(ref field) => {
            let object = m.receiver();
            return m.resume(node.line).unwrap_or_else(|| field.read(m, object));
        }
        Kind::WriteField(ref field, value) => {
            let (value, object) = (m.eval(value)?, m.receiver());
            return m.resume(node.line).unwrap_or_else(|| field.write(m, object, value));
        }
        Kind::Constant { ref name, parent, ref cache } => {
            let parent = parent.map(|parent| m.eval(parent)).transpose()?;
            return m.resume(node.line).unwrap_or_else(|| name::constant(m, name, parent, cache));
        }
        Kind::ReadGlobal(ref global) => return m.resume(node.line).unwrap_or_else(|| name::global(m, global, None)),
        Kind::WriteGlobal(ref global, value) => {
            let value = m.eval(value)?;
            return m.resume(node.line).unwrap_or_else(|| name::global(m, global, Some(value)));
        }
        Kind::Identical(a, b) => {
            let (a, b) = (m.eval(a)?, m.eval(b)?);
            let same = m.identical(a, b);
            m.boolean(same)
        }
        Kind::Sequence(steps) => return m.sequence(steps),
        Kind::Branch { test, then, otherwise, ref profile } => return m.branch(profile, test, [otherwise, then]),
        Kind::Loop(ref repeat) => return m.repeat(node, repeat),
        Kind::Catch { label, remote, body, ref profile } => return m.catch(profile, label, remote, body),
        Kind::Jump { label, depth, value } => {
            let value = m.eval(value)?;
            let env = (depth > 0).then(|| m.env_at(depth));
            return m.jump(env, label, value);
        }
        Kind::Rescue { body, slot, clause, ref profile } => return m.rescue(profile, body, slot as usize, clause),
        Kind::Ensure { body, cleanup, ref profile } => return m.ensure(profile, body, cleanup),
        Kind::Call(ref call) => return call::execute(m, node.line, call),
    };
    m.give(value)
}

/// Evaluates `children` into `values`.
#[inline(always)]
pub fn eval_all<M: Machine>(m: &mut M, children: &'static [Tree], values: &mut Values<M>) -> Result<()> {
    if M::INTERPRETS && children.len() > values.inline_size() {
        return eval_many(m, children, values);
    }
    for child in children {
        values.push(m.eval(child)?);
    }
    Ok(())
}

/// The collector cannot see a list that has left the stack, so an Array holds the values while more are computed.
fn eval_many<M: Machine>(m: &mut M, children: &'static [Tree], values: &mut Values<M>) -> Result<()> {
    let holder = m.new_array(&[]);
    for child in children {
        let value = m.eval(child)?;
        m.array_push(holder, value);
        values.push(value);
    }
    std::hint::black_box(holder);
    Ok(())
}

#[inline(always)]
pub fn read<M: Machine>(m: &mut M, slot: Slot) -> M::Val {
    let (env, index) = (m.env_at(slot.depth), slot.index as usize);
    m.read(env, if index < env::FIRST_LOCAL { Region::Fixed } else { Region::Environment }, index)
}

#[inline(always)]
pub fn write<M: Machine>(m: &mut M, slot: Slot, value: Tree) -> Out<M> {
    let value = m.eval(value)?;
    let env = m.env_at(slot.depth);
    m.write(env, Region::Environment, slot.index as usize, value);
    m.give(value)
}
