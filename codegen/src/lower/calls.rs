//! Assigns the arguments and results of calls to registers.

use super::{Input, Lowering, Output};
use crate::lir::{Clobbers, Kind};
use crate::x64::Xmm;
use crate::x64::convention::{ARGUMENTS, C_ARGUMENTS, RAX};
use regalloc2::PReg;
use truby_ir::{Type, ValueId};

impl Lowering<'_> {
    pub(super) fn call_leaf(&mut self, value: ValueId, address: usize) {
        let (mut words, mut floats) = (0, 0);
        let pass = |&argument: &ValueId| {
            let register = if self.graph.result_type(argument) == Some(Type::Float) {
                floats += 1;
                Xmm(floats - 1).into()
            } else {
                words += 1;
                C_ARGUMENTS[words - 1].into()
            };
            Input::Fixed(argument, register)
        };
        let inputs: Vec<Input> = self.graph[value].operands.iter().map(pass).collect();
        self.call(value, Kind::CallLeaf { address }, &inputs, Clobbers::Volatile, 0);
    }

    pub(super) fn call_runtime(&mut self, value: ValueId, kind: Kind, direct: usize, reenters: bool) {
        let (direct, others) = self.graph[value].operands.split_at(direct);
        let direct =
            direct.iter().zip(C_ARGUMENTS).map(|(&argument, register)| Input::Fixed(argument, register.into()));
        let inputs: Vec<Input> = direct.chain(others.iter().map(|&argument| Input::Any(argument))).collect();
        self.call(value, kind, &inputs, if reenters { Clobbers::All } else { Clobbers::Volatile }, others.len());
    }

    pub(super) fn call_code(&mut self, value: ValueId, kind: Kind) {
        let arguments = self.graph[value].operands.iter().zip(ARGUMENTS);
        let inputs: Vec<Input> =
            arguments.map(|(&argument, register)| Input::Fixed(argument, register.into())).collect();
        self.call(value, kind, &inputs, Clobbers::All, 0);
    }

    fn call(&mut self, value: ValueId, kind: Kind, inputs: &[Input], clobbers: Clobbers, outgoing_words: usize) {
        self.function.outgoing_words = self.function.outgoing_words.max(Some(outgoing_words as u32));
        let state = self.graph[value].state;
        if let Some(state) = state {
            self.push_keep_alive(state);
        }
        let result: PReg = if self.graph.result_type(value) == Some(Type::Float) { Xmm(0).into() } else { RAX.into() };
        self.push(kind, Output::Fixed(value, result, clobbers), inputs, state);
    }
}
