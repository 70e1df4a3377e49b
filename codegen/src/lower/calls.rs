//! Calls, and the registers that arguments and results pass through.
//!
//! The allocator gives one register to all the values that a loop's parameter connects, and a fixed constraint on any
//! of them makes it split the lot. So only short-lived values are constrained. The others are moved at emission.

use super::{Input, Lowering, Output};
use crate::lir::{Clobbers, Kind};
use crate::x64::convention::{ARGUMENTS, C_ARGUMENTS, RAX, c_arguments};
use crate::x64::{Place, Register, Xmm};
use truby_ir::{Op, Type, ValueId};

/// A block is hot if it runs at least this often, relative to the function's hottest.
const HOT_SHARE: f32 = 0.5;
/// How many instructions before a call an argument may be computed straight into its register.
const ARGUMENT_REACH: usize = 8;

impl Lowering<'_> {
    pub(super) fn call_leaf(&mut self, value: ValueId, address: usize) {
        let arguments = &self.graph[value].operands;
        let bit = |&argument: &ValueId| u8::from(self.graph.result_type(argument) == Some(Type::Float));
        let floats = arguments.iter().rev().fold(0, |mask, argument| mask << 1 | bit(argument));
        let pass = |(&argument, place)| match place {
            Place::Word(register) => self.passed(argument, register),
            _ => Input::Any(argument),
        };
        let inputs: Vec<Input> = arguments.iter().zip(c_arguments(floats)).map(pass).collect();
        self.call(value, Kind::CallLeaf { address, floats }, &inputs, Clobbers::Volatile, 0);
    }

    pub(super) fn call_runtime(&mut self, value: ValueId, kind: Kind, direct: usize, reenters: bool) {
        let (direct, others) = self.graph[value].operands.split_at(direct);
        let direct = direct.iter().zip(C_ARGUMENTS).map(|(&argument, register)| self.passed(argument, register));
        let inputs: Vec<Input> = direct.chain(others.iter().map(|&argument| Input::Any(argument))).collect();
        self.call(value, kind, &inputs, if reenters { Clobbers::All } else { Clobbers::Volatile }, others.len());
    }

    pub(super) fn call_code(&mut self, value: ValueId, kind: Kind) {
        let arguments = self.graph[value].operands.iter().zip(ARGUMENTS);
        let inputs: Vec<Input> = arguments.map(|(&argument, register)| self.passed(argument, register)).collect();
        self.call(value, kind, &inputs, Clobbers::All, 0);
    }

    pub(super) fn leave(&mut self, result: ValueId) {
        self.push(Kind::Return, Output::None, &[self.passed(result, RAX)], None);
    }

    fn passed(&self, value: ValueId, register: Register) -> Input {
        let instruction = &self.graph[value];
        let has_own_register = match instruction.op {
            Op::Load { .. } | Op::Allocate { .. } | Op::Select { .. } => true,
            Op::TagInteger | Op::BoxInteger | Op::BoxFloat => true,
            Op::Add | Op::Sub => instruction.state.is_none() && self.constant(instruction.operands[1]).is_some(),
            _ => false,
        };
        let is_recent = || self.earlier.iter().rev().take(ARGUMENT_REACH).any(|&earlier| earlier == value);
        if has_own_register && self.is_hot() && self.facts[value.index()].uses == 1 && is_recent() {
            Input::Fixed(value, register.into())
        } else {
            Input::Any(value)
        }
    }

    fn is_hot(&self) -> bool {
        self.frequency >= self.hottest * HOT_SHARE
    }

    fn call(&mut self, value: ValueId, kind: Kind, inputs: &[Input], clobbers: Clobbers, outgoing_words: usize) {
        self.function.outgoing_words = self.function.outgoing_words.max(Some(outgoing_words as u32));
        // Only for hot calls is it worth confining values to the few registers that C preserves.
        let clobbers = if self.is_hot() { clobbers } else { Clobbers::All };
        let register = if self.graph.result_type(value) == Some(Type::Float) { Xmm(0).into() } else { RAX.into() };
        let is_used = self.facts[value.index()].uses > 0;
        let result = if self.has_loop && is_used { self.push_copy_into(value) } else { self.register(value) };
        self.push(kind, Output::Returned(result, register, clobbers), inputs, self.graph[value].state);
    }
}
