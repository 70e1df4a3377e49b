//! Appends instructions, turning values and constraints into the allocator's operands.

use super::Lowering;
use crate::lir::{Argument, Clobbers, Instruction, Kind};
use crate::x64::{Address, Register};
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
    Fixed(ValueId, PReg, Clobbers),
}

#[derive(Clone, Default)]
pub struct RegisterSet(Vec<u64>);

impl RegisterSet {
    pub fn add_all(&mut self, other: &RegisterSet) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    fn add(&mut self, register: VReg) {
        self.0.resize(self.0.len().max(register.vreg() / 64 + 1), 0);
        self.0[register.vreg() / 64] |= 1 << (register.vreg() % 64);
    }

    fn contains(&self, register: VReg) -> bool {
        self.0.get(register.vreg() / 64).is_some_and(|word| word >> (register.vreg() % 64) & 1 != 0)
    }
}

impl Lowering<'_> {
    /// Places an instruction before those built so far.
    pub(super) fn push(&mut self, kind: Kind, output: Output, inputs: &[Input], state: Option<StateId>) {
        // An addition can be undone on the way to its exit, which saves a copy of the operand for the state.
        let overwritten = match (kind, inputs.first(), state) {
            (Kind::Alu(_), Some(&Input::Register(value)), Some(state))
                if self.constant(value).is_none() && !self.is_live(value) && self.graph[state].contains(&value) =>
            {
                Some(value)
            }
            _ => None,
        };
        let mut instruction = self.begin(kind);
        let first = instruction.operands.start;
        let definition = match output {
            Output::None => None,
            Output::Register(value) => Some(Operand::reg_def(self.register(value))),
            Output::Apart(value) => Some(Operand::reg_def_at_start(self.register(value))),
            Output::InPlace(value) => Some(Operand::reg_reuse_def(self.register(value), 1)),
            Output::Fixed(value, register, clobbers) => {
                instruction.clobbers = clobbers;
                Some(Operand::reg_fixed_def(self.register(value), register))
            }
        };
        if let Some(definition) = definition {
            self.function.operands.push(definition);
            self.function.arguments.push(Argument::Operand(0));
        }
        for &input in inputs {
            let argument = self.argument(input, first);
            self.function.arguments.push(argument);
        }
        if let Some(state) = state {
            self.keep_alive(state, overwritten, OperandPos::Late);
        }
        self.end(Instruction { state, overwritten, ..instruction });
    }

    /// Keeps a state's values alive until after the instruction that is pushed next. For a call, this lets a value
    /// be an argument in a register as well.
    pub(super) fn push_keep_alive(&mut self, state: StateId) {
        let instruction = self.begin(Kind::Nothing);
        self.keep_alive(state, None, OperandPos::Early);
        if self.function.operands.len() > instruction.operands.start as usize {
            self.end(instruction);
        }
    }

    /// Defines the function's parameters.
    pub(super) fn receive(&mut self, parameters: impl Iterator<Item = (ValueId, Register)>) {
        let instruction = self.begin(Kind::Nothing);
        for (parameter, register) in parameters {
            if let Some(parameter) = self.function.registers[parameter.index()] {
                self.function.operands.push(Operand::reg_fixed_def(parameter, register.into()));
            }
        }
        self.end(instruction);
    }

    pub(super) fn jump(&mut self, arguments: &[ValueId]) -> Vec<VReg> {
        let instruction = self.begin(Kind::Jump);
        let arguments: Vec<VReg> = arguments.iter().map(|&argument| self.source(argument)).collect();
        arguments.iter().for_each(|&argument| self.live.add(argument));
        self.end(instruction);
        arguments
    }

    pub(super) fn register_or_constant(&self, value: ValueId) -> Input {
        self.constant(value).map_or(Input::Register(value), Input::Constant)
    }

    pub(super) fn is_live(&self, value: ValueId) -> bool {
        self.function.registers[value.index()].is_some_and(|register| self.live.contains(register))
    }

    pub(super) fn register(&mut self, value: ValueId) -> VReg {
        let register = self.function.registers[value.index()].unwrap_or_else(|| self.fresh_register(value));
        self.function.registers[value.index()] = Some(register);
        register
    }

    fn fresh_register(&mut self, value: ValueId) -> VReg {
        let class = if self.graph.result_type(value) == Some(Type::Float) { RegClass::Float } else { RegClass::Int };
        self.function.register_count += 1;
        VReg::new(self.function.register_count - 1, class)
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
            Input::Any(value) | Input::Fixed(value, _) => self.constant(value),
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
            (Input::Fixed(_, register), Some(bits)) => Argument::Preset(register, bits),
            (Input::Constant(bits), _) | (_, Some(bits)) => Argument::Constant(bits),
            (Input::Register(value), _) => Argument::Operand(operand(value, Reg, Early)),
            (Input::Lasting(value), _) => Argument::Operand(operand(value, Reg, Late)),
            (Input::Any(value), _) => Argument::Operand(operand(value, Any, Early)),
            (Input::Fixed(value, register), _) => Argument::Operand(operand(value, FixedReg(register), Early)),
            (Input::Memory(address), _) => Argument::Memory(address.map(|part| Some(operand(part?, Reg, Early)))),
        }
    }

    /// Uses each value of `state` that nothing later uses.
    fn keep_alive(&mut self, state: StateId, except: Option<ValueId>, position: OperandPos) {
        if self.live_state.replace(state) == Some(state) {
            return;
        }
        for &value in &self.graph[state] {
            if Some(value) != except && !self.is_live(value) && !self.graph[value].is_unplaced() {
                let register = self.register(value);
                self.live.add(register);
                self.function.operands.push(Operand::new(register, OperandConstraint::Any, OperandKind::Use, position));
            }
        }
    }

    fn begin(&self, kind: Kind) -> Instruction {
        let (arguments, operands) = (self.function.arguments.len() as u32, self.function.operands.len() as u32);
        Instruction {
            kind,
            arguments: arguments..arguments,
            operands: operands..operands,
            clobbers: Clobbers::None,
            state: None,
            overwritten: None,
        }
    }

    fn end(&mut self, mut instruction: Instruction) {
        instruction.arguments.end = self.function.arguments.len() as u32;
        instruction.operands.end = self.function.operands.len() as u32;
        for operand in &self.function.operands[instruction.operands.start as usize..] {
            self.live.add(operand.vreg());
        }
        let is_jump = instruction.kind == Kind::Jump;
        self.function.instructions.push(instruction);
        for (register, bits) in std::mem::take(&mut self.constants) {
            let instruction = self.begin(Kind::Move);
            self.function.operands.push(if is_jump { Operand::any_def(register) } else { Operand::reg_def(register) });
            self.function.arguments.extend([Argument::Operand(0), Argument::Constant(bits)]);
            self.end(instruction);
        }
    }
}
