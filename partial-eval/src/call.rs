//! Calls: inlined, to compiled code, or to the runtime.

use crate::evaluator::{Edge, Evaluator};
use crate::memory::Memory;
use std::rc::Rc;
use truby_ast_nodes::machine::{After, Routine};
use truby_ast_nodes::node::tree_of;
use truby_deopt::state::{Inlined, Purpose, Trail, Val};
use truby_ir::{OnUnwind, Op, ValueId, Width};
use truby_runtime::compiled::{Passed, REGISTER_ARGUMENTS, SPILLED_ARGUMENTS};
use truby_runtime::primitive::{self, Primitive};
use truby_runtime::vm::SPILLED_ARGUMENTS_OFFSET;
use truby_runtime::{Code, Cx, Value};
use truby_specializer::trail::Step;

extern "C" fn run_routine<R: Routine>(routine: &R, a: Value, b: Value, c: Value, rest: Passed) -> Option<Value> {
    routine.run(Cx::assume(), [a, b, c], rest.values()).ok()
}

/// For code with more parameters than compiled code can take.
extern "C" fn interpret(code: &'static Code, slots: Passed) -> Option<Value> {
    let (fixed, parameters) = slots.values().split_first_chunk()?;
    truby_specializer::interpret(code, fixed, parameters).ok()
}

/// Whether compiled code can be passed the parameters of `code`.
pub fn can_take_parameters(code: &Code) -> bool {
    4 + code.parameter_slots as usize <= REGISTER_ARGUMENTS + SPILLED_ARGUMENTS
}

impl Evaluator {
    /// The trail once the call has started, ending in `step`.
    fn trail_in_call(&self, step: Step<Val>) -> Trail {
        self.afters.iter().fold(self.trail.clone(), |trail, &after| trail.with(Step::After(after))).with(step)
    }

    pub fn with_after(&mut self, after: After<Val>, call: impl FnOnce(&mut Evaluator)) {
        self.afters.push(after);
        let edges = self.endings_of(call);
        self.afters.pop();
        for Edge { path, value } in edges {
            self.current = Some(path);
            let value = match after {
                After::Replace(value) => value,
                After::Negate => {
                    let truthy = self.is_truthy(value);
                    self.boolean_value(!truthy)
                }
            };
            self.end(value);
        }
    }

    pub fn call_code(&mut self, code: &'static Code, fixed: [Val; 4], parameters: &[Val]) {
        self.known(code.into());
        if self.should_inline(code, &fixed, parameters) {
            return self.inline(code, fixed, parameters);
        }
        let operands = self.all_tagged(fixed.iter().chain(parameters));
        if !can_take_parameters(code) {
            return self.call_runtime(interpret as *const () as usize, code as *const Code as i64, &[], operands);
        }
        self.call_cell(code.entry_cell(), false, operands);
    }

    /// Calls the code that a leaf has just found.
    pub fn call_found(&mut self, fixed: [Val; 4], parameters: &[Val]) {
        let operands = self.all_tagged(fixed.iter().chain(parameters));
        self.call_cell(truby_runtime::vm().found_code.as_ptr() as usize, true, operands);
    }

    fn call_cell(&mut self, cell: usize, indirect: bool, mut operands: Vec<ValueId>) {
        let context = self.builder.context();
        for (index, value) in operands.split_off(operands.len().min(REGISTER_ARGUMENTS)).into_iter().enumerate() {
            let offset = (SPILLED_ARGUMENTS_OFFSET + index * 8) as i32;
            self.emit(Op::Store { width: Width::Word, offset }, &[value, context]);
        }
        self.call_out(None, |on_unwind| Op::CallCode { cell, indirect, on_unwind }, &operands);
    }

    fn inline(&mut self, code: &'static Code, fixed: [Val; 4], parameters: &[Val]) {
        self.inlined.push(&code.tier);
        self.inlines_program |= !code.source.is_core;
        let env = self.new_env(code, fixed, parameters);
        let trail = self.trail_in_call(Step::Frame(env));
        let frame = Rc::new(Inlined { code, env, caller: Some((self.frame.clone(), self.line)) });
        let outer = (
            std::mem::replace(&mut self.trail, trail),
            std::mem::replace(&mut self.frame, frame),
            std::mem::take(&mut self.afters),
        );
        self.tail(tree_of(code));
        (self.trail, self.frame, self.afters) = outer;
    }

    fn all_tagged<'a>(&mut self, values: impl IntoIterator<Item = &'a Val>) -> Vec<ValueId> {
        values.into_iter().map(|&value| self.tagged(value)).collect()
    }

    pub fn call_primitive(
        &mut self,
        primitive: &'static Primitive,
        receiver: Val,
        arguments: &[Val],
        keywords: bool,
        block: Val,
    ) {
        let mut operands = self.all_tagged([receiver, block].iter().chain(arguments));
        operands.insert(2, self.builder.word(primitive::shape(arguments.len(), keywords) as i64));
        let op = |on_unwind| Op::CallRuntime {
            address: primitive.entry as usize,
            direct: 3,
            reenters: primitive.reenters,
            on_unwind,
        };
        self.call_out(Some(primitive), op, &operands);
    }

    pub fn call_routine<R: Routine>(&mut self, routine: &'static R, fixed: [Val; 3], rest: &[Val]) {
        let (fixed, rest) = (self.all_tagged(&fixed), self.all_tagged(rest));
        self.call_runtime(run_routine::<R> as *const () as usize, routine as *const R as i64, &fixed, rest);
    }

    /// Calls a function of `subject`, the `direct` values and the `rest` as a [`Passed`].
    fn call_runtime(&mut self, address: usize, subject: i64, direct: &[ValueId], rest: Vec<ValueId>) {
        let mut operands = [&[self.builder.word(subject)], direct, &[self.builder.word(rest.len() as i64)]].concat();
        let direct = operands.len() as u8;
        operands.extend(rest);
        self.call_out(None, |on_unwind| Op::CallRuntime { address, direct, reenters: true, on_unwind }, &operands);
    }

    /// Ends the action with a call, after which nothing is known of memory.
    fn call_out(
        &mut self,
        primitive: Option<&'static Primitive>,
        op: impl FnOnce(OnUnwind) -> Op,
        operands: &[ValueId],
    ) {
        let (trail, on_unwind) = (self.trail_in_call(Step::Called), self.on_unwind());
        let state = self.state(trail.clone(), Purpose::Call(primitive));
        let result = self.emit_with(op(on_unwind), operands, Some(state));
        self.path().memory = Memory::default();
        if on_unwind == OnUnwind::Continue {
            self.unwind_unless(result);
        }
        self.force_exit(trail, Some(Val::Tagged(result)));
        self.end(Val::Tagged(result));
    }
}
