//! Appends instructions, turning values and constraints into the allocator's operands.

use super::Lowering;
use crate::lir::{Argument, Clobbers, Instruction, Kind, Whereabouts};
use crate::x64::Address;
use crate::x64::convention::ARGUMENTS;
use regalloc2::{Operand, OperandConstraint, OperandKind, OperandPos, PReg, RegClass, VReg};
use truby_ir::{StateId, Type, ValueId};

#[derive(Clone, Copy)]
pub enum Input {
    Register(ValueId),
    /// In a register that is neither the result's nor clobbered.
    Lasting(ValueId),
    /// In a register, on the stack, or a constant.
    Any(ValueId),
    Fixed(ValueId, PReg),
    Constant(i64),
    /// `None` stands for the context register.
    Memory(Address<Option<ValueId>>),
}

#[derive(Clone, Copy)]
pub enum Output {
    None,
    Register(ValueId),
    /// In a register that no input is in.
    Apart(ValueId),
    /// In the register of the first input.
    InPlace(ValueId),
    /// In a register that is not clobbered.
    Clobbering(ValueId, Clobbers),
    Returned(VReg, PReg, Clobbers),
}

impl Lowering<'_> {
    /// Places an instruction before those built so far.
    pub(super) fn push(&mut self, kind: Kind, output: Output, inputs: &[Input], state: Option<StateId>) {
        // An addition can be undone on the way to its exit, which saves a copy of the operand for the state.
        let overwritten = match (kind, inputs.first()) {
            (Kind::Alu(_), Some(&Input::Register(value))) if !self.is_live(value) => Some(value),
            _ => None,
        };
        let mut instruction = self.function.begin(kind);
        let first = instruction.operands.start;
        let definition = match output {
            Output::None => None,
            Output::Register(value) | Output::Clobbering(value, _) => Some(Operand::reg_def(self.register(value))),
            Output::Apart(value) => Some(Operand::reg_def_at_start(self.register(value))),
            Output::InPlace(value) => Some(Operand::reg_reuse_def(self.register(value), 1)),
            Output::Returned(result, register, _) => Some(Operand::reg_fixed_def(result, register)),
        };
        if let Output::Clobbering(_, clobbers) | Output::Returned(_, _, clobbers) = output {
            instruction.clobbers = clobbers;
        }
        if let Some(definition) = definition {
            self.function.operands.push(definition);
            self.function.arguments.push(Argument::Operand(0));
        }
        for &input in inputs {
            let argument = self.argument(input, first);
            self.function.arguments.push(argument);
        }
        for &value in state.map_or(&[][..], |state| &self.graph[state]) {
            let whereabouts = match self.constant(value) {
                Some(bits) => Whereabouts::Constant(bits),
                None if overwritten == Some(value) => Whereabouts::Overwritten(self.register(value)),
                None => Whereabouts::Register(self.keep_alive(value)),
            };
            self.function.whereabouts.push(whereabouts);
        }
        self.end(Instruction { state, ..instruction });
    }

    /// Defines the function's parameters.
    pub(super) fn receive(&mut self, parameters: &[ValueId]) {
        let instruction = self.function.begin(Kind::Receive);
        for (parameter, source) in parameters.iter().zip(ARGUMENTS) {
            let Some(register) = self.registers[parameter.index()] else {
                self.function.arguments.push(Argument::Constant(0));
                continue;
            };
            let position = self.function.operands.len() as u32 - instruction.operands.start;
            let constraint =
                if self.has_loop { OperandConstraint::Reg } else { OperandConstraint::FixedReg(source.into()) };
            self.function.operands.push(Operand::new(register, constraint, OperandKind::Def, OperandPos::Late));
            self.function.arguments.push(Argument::Operand(position as u16));
        }
        self.end(instruction);
    }

    /// Defines `value` as a copy of a new register, and gives that.
    pub(super) fn push_copy_into(&mut self, value: ValueId) -> VReg {
        let (instruction, to, from) =
            (self.function.begin(Kind::Move), self.register(value), self.fresh_register(value));
        self.function.operands.extend([Operand::reg_def(to), Operand::reg_use(from)]);
        self.function.arguments.extend([Argument::Operand(0), Argument::Operand(1)]);
        self.end(instruction);
        from
    }

    pub(super) fn jump(&mut self, arguments: &[ValueId]) -> Vec<VReg> {
        let instruction = self.function.begin(Kind::Jump);
        let arguments: Vec<VReg> = arguments.iter().map(|&argument| self.source(argument)).collect();
        arguments.iter().for_each(|&argument| self.live.add(argument));
        self.end(instruction);
        arguments
    }

    pub(super) fn register_or_constant(&self, value: ValueId) -> Input {
        self.constant(value).map_or(Input::Register(value), Input::Constant)
    }

    pub(super) fn is_live(&self, value: ValueId) -> bool {
        self.registers[value.index()].is_some_and(|register| self.live.contains(register))
    }

    pub(super) fn register(&mut self, value: ValueId) -> VReg {
        let register = self.registers[value.index()].unwrap_or_else(|| self.fresh_register(value));
        self.registers[value.index()] = Some(register);
        register
    }

    fn fresh_register(&mut self, value: ValueId) -> VReg {
        let class = if self.graph.result_type(value) == Some(Type::Float) { RegClass::Float } else { RegClass::Int };
        self.function.fresh_register(class)
    }

    /// A register that holds `value`, even if that is a constant.
    fn source(&mut self, value: ValueId) -> VReg {
        let Some(bits) = self.constant(value) else { return self.register(value) };
        let register = self.fresh_register(value);
        self.constants.push((register, bits));
        register
    }

    fn argument(&mut self, input: Input, first: u32) -> Argument {
        let known = match input {
            Input::Any(value) => self.constant(value),
            _ => None,
        };
        let mut operand = |value, constraint, position| {
            let operand = Operand::new(self.source(value), constraint, OperandKind::Use, position);
            self.function.operands.push(operand);
            (self.function.operands.len() - 1 - first as usize) as u16
        };
        use OperandConstraint::{Any, FixedReg, Reg};
        use OperandPos::{Early, Late};
        match (input, known) {
            (Input::Constant(bits), _) | (_, Some(bits)) => Argument::Constant(bits),
            (Input::Register(value), _) => Argument::Operand(operand(value, Reg, Early)),
            (Input::Lasting(value), _) => Argument::Operand(operand(value, Reg, Late)),
            (Input::Any(value), _) => Argument::Operand(operand(value, Any, Early)),
            (Input::Fixed(value, register), _) => Argument::Operand(operand(value, FixedReg(register), Early)),
            (Input::Memory(address), _) => Argument::Memory(address.map(|part| Some(operand(part?, Reg, Early)))),
        }
    }

    /// Gives `value` a use here, unless it has a later one.
    fn keep_alive(&mut self, value: ValueId) -> VReg {
        let register = self.register(value);
        if !self.live.contains(register) {
            self.live.add(register);
            self.function.operands.push(Operand::new(
                register,
                OperandConstraint::Any,
                OperandKind::Use,
                OperandPos::Late,
            ));
        }
        register
    }

    fn end(&mut self, instruction: Instruction) {
        for operand in &self.function.operands[instruction.operands.start as usize..] {
            self.live.add(operand.vreg());
        }
        let is_jump = instruction.kind == Kind::Jump;
        self.function.instructions.push(self.function.end(instruction));
        for (register, bits) in std::mem::take(&mut self.constants) {
            let instruction = self.function.begin(Kind::Move);
            self.function.operands.push(if is_jump { Operand::any_def(register) } else { Operand::reg_def(register) });
            self.function.arguments.extend([Argument::Operand(0), Argument::Constant(bits)]);
            self.end(instruction);
        }
    }
}
