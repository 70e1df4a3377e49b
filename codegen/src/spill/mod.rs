//! Moves values to the frame around calls and loops, before the register allocator runs.
//!
//! Left to the allocator, a value that outlives a few calls is reloaded at each of its uses, even in a loop that calls
//! nothing. So this pass cuts it into registers that no call divides. At each point a live value is *held* in a
//! virtual register, *saved* in its home in the frame, or both. It is saved as late as possible and once on a path,
//! and it is loaded when an instruction needs it. A state names the home of a saved value, so that needs no register.

mod homes;
mod joins;
mod liveness;

use crate::lir::{Argument, Clobbers, Function, Instruction, Kind, Whereabouts, is_keep_alive};
use homes::Homes;
use joins::Arrival;
use liveness::{Fate, Liveness};
use regalloc2::{Block, Function as _, Inst, Operand, OperandConstraint, OperandKind, RegClass, VReg};
use smallvec::SmallVec;

/// While more values of a class than this are held, those that are idle give way.
const CROWDED: usize = 11;

pub fn spill(input: &Function) -> Function {
    let blocks = input.blocks.len();
    let mut spiller = Spiller {
        input,
        output: Function {
            blocks: input.blocks.clone(),
            register_count: input.register_count,
            outgoing_words: input.outgoing_words,
            ..Function::default()
        },
        liveness: Liveness::new(input),
        homes: Homes::new(input.register_count),
        bodies: vec![Vec::new(); blocks],
        arrivals: vec![Vec::new(); blocks],
        held_at_end: vec![Vec::new(); blocks],
        block: Block::new(0),
        position: 0,
        held: vec![None; input.register_count],
        holdings: Vec::new(),
        idle: Vec::new(),
    };
    (0..blocks).for_each(|index| spiller.block(Block::new(index)));

    let Spiller { mut output, bodies, homes, .. } = spiller;
    for (block, body) in output.blocks.iter_mut().zip(bodies) {
        block.instructions = output.instructions.len()..output.instructions.len() + body.len();
        output.instructions.extend(body);
    }
    (output.homes, output.home_words) = homes.assign();
    output.track_states();
    output
}

/// A value, named by its register in the input, and the register of the output that has it.
#[derive(Clone, Copy)]
struct Held {
    value: VReg,
    register: VReg,
    is_saved: bool,
}

struct Spiller<'a> {
    input: &'a Function,
    output: Function,
    liveness: Liveness,
    homes: Homes,
    /// The output's instructions by block. A jump is added once its target's arrivals are settled.
    bodies: Vec<Vec<Instruction>>,
    arrivals: Vec<Vec<Arrival>>,
    held_at_end: Vec<Vec<Held>>,
    block: Block,
    /// The number of the input's current instruction.
    position: usize,
    /// By value. A live value that is not held is saved.
    held: Vec<Option<Held>>,
    /// The values that are held.
    holdings: Vec<VReg>,
    /// Those of them that nothing will read before a call, oldest first.
    idle: Vec<VReg>,
}

impl Spiller<'_> {
    fn block(&mut self, id: Block) {
        let block = &self.input.blocks[id.index()];
        let held = match block.predecessors[..] {
            [] => Vec::new(),
            [from] if self.input.block_succs(from).len() == 2 => {
                let held = self.held_at_end[from.index()].iter().copied();
                held.filter(|held| self.liveness.live[id.index()].contains(held.value)).collect()
            }
            _ => {
                self.join(id);
                self.arrivals[id.index()].iter().map(|arrival| arrival.held).collect()
            }
        };
        self.resume(id, held.into_iter());
        self.idle = self.holdings.iter().copied().filter(|&v| !self.liveness.wanted[id.index()].contains(v)).collect();
        block.parameters.iter().for_each(|&parameter| self.define(parameter));

        let mut fates = self.liveness.fates(self.input, id);
        for inst in self.input.block_insns(id).iter() {
            self.position = inst.index();
            let operands = self.input.inst_operands(inst).iter();
            let fates: SmallVec<[_; 8]> = operands.filter_map(|operand| Some((operand.vreg(), fates.pop()?))).collect();
            match &self.input.instructions[inst.index()] {
                Instruction { kind: Kind::Jump, .. } => {}
                call if call.is_call() => self.call(inst, &fates),
                _ => {
                    self.make_room();
                    self.instruction(inst);
                }
            }
            for (value, fate) in fates {
                match fate {
                    Fate::Dead => self.release(value),
                    Fate::Idle if self.held[value.vreg()].is_some() && !self.idle.contains(&value) => {
                        self.idle.push(value)
                    }
                    _ => {}
                }
            }
        }

        self.held_at_end[id.index()] = self.holdings.iter().filter_map(|value| self.held[value.vreg()]).collect();
        if let [header] = block.successors[..]
            && header <= id
        {
            self.jump(id, header);
        }
    }

    fn make_room(&mut self) {
        if self.holdings.len() <= CROWDED || self.idle.is_empty() {
            return;
        }
        for class in [RegClass::Int, RegClass::Float] {
            for _ in CROWDED..self.holdings.iter().filter(|value| value.class() == class).count() {
                let Some(&value) = self.idle.iter().find(|value| value.class() == class) else { break };
                self.save(value);
                self.release(value);
            }
        }
    }

    fn call(&mut self, inst: Inst, fates: &[(VReg, Fate)]) {
        let keeps_words = self.input.instructions[inst.index()].clobbers == Clobbers::Volatile;
        let is_lost = |value: &VReg| !keeps_words || value.class() == RegClass::Float;
        for value in self.holdings.clone().into_iter().filter(is_lost) {
            if !fates.contains(&(value, Fate::Dead)) {
                self.save(value);
            }
        }
        for &whereabouts in self.input.whereabouts_at(inst) {
            if let Whereabouts::Register(value) = whereabouts {
                self.save(value);
            }
        }
        self.instruction(inst);
        let result = self.input.inst_operands(inst)[0].vreg();
        for value in self.holdings.clone().into_iter().filter(|value| is_lost(value) && *value != result) {
            self.release(value);
        }
    }

    /// Copies an instruction, naming its operands and its state's values by where they are now.
    fn instruction(&mut self, inst: Inst) {
        let operands = self.input.inst_operands(inst);
        for operand in operands {
            if operand.kind() == OperandKind::Use && operand.constraint() != OperandConstraint::Any {
                self.hold(operand.vreg(), Operand::reg_def);
            }
        }

        let original = &self.input.instructions[inst.index()];
        let copy =
            Instruction { clobbers: original.clobbers, state: original.state, ..self.output.begin(original.kind) };
        let mut renamed = SmallVec::<[Argument; 16]>::new();
        for &operand in operands {
            let value = operand.vreg();
            if operand.kind() == OperandKind::Def {
                self.define(value);
            }
            renamed.push(match self.held[value.vreg()] {
                Some(Held { register, is_saved, .. }) if !(is_saved && is_keep_alive(operand)) => {
                    self.output.operands.push(Operand::new(
                        register,
                        operand.constraint(),
                        operand.kind(),
                        operand.pos(),
                    ));
                    Argument::Operand((self.output.operands.len() - 1 - copy.operands.start as usize) as u16)
                }
                _ => Argument::Home(self.home(value)),
            });
        }
        let position_of = |old: u16| match renamed[usize::from(old)] {
            Argument::Operand(position) => position,
            _ => unreachable!("the parts of an address are held"),
        };
        self.output.arguments.extend(self.input.arguments_of(inst).iter().map(|&argument| match argument {
            Argument::Operand(old) => renamed[usize::from(old)],
            Argument::Memory(address) => Argument::Memory(address.map(|part| part.map(position_of))),
            _ => argument,
        }));
        for &whereabouts in self.input.whereabouts_at(inst) {
            let whereabouts = self.rename(whereabouts);
            self.output.whereabouts.push(whereabouts);
        }
        self.push(copy);
    }

    fn rename(&mut self, whereabouts: Whereabouts) -> Whereabouts {
        let (Whereabouts::Register(value) | Whereabouts::Overwritten(value)) = whereabouts else { return whereabouts };
        match (self.held[value.vreg()].filter(|held| !held.is_saved), whereabouts) {
            (None, _) => Whereabouts::Home(self.home(value)),
            (Some(held), Whereabouts::Register(_)) => Whereabouts::Register(held.register),
            _ => whereabouts,
        }
    }

    /// Goes on at the end of what has been built of `block`.
    fn resume(&mut self, block: Block, held: impl Iterator<Item = Held>) {
        self.block = block;
        self.holdings.drain(..).for_each(|value| self.held[value.vreg()] = None);
        held.for_each(|held| self.record(held));
    }

    fn record(&mut self, held: Held) {
        self.held[held.value.vreg()] = Some(held);
        self.holdings.push(held.value);
    }

    fn release(&mut self, value: VReg) {
        if self.held[value.vreg()].take().is_some() {
            self.holdings.retain(|&other| other != value);
            self.idle.retain(|&other| other != value);
        }
    }

    fn define(&mut self, value: VReg) {
        self.record(Held { value, register: value, is_saved: false });
    }

    /// The register that has `value`. If there is none, it is loaded into one that `definition` constrains.
    fn hold(&mut self, value: VReg, definition: fn(VReg) -> Operand) -> VReg {
        if let Some(held) = self.held[value.vreg()] {
            return held.register;
        }
        let (register, home) = (self.output.fresh_register(value.class()), Argument::Home(self.home(value)));
        self.push_move(definition(register), [Argument::Operand(0), home]);
        self.record(Held { value, register, is_saved: true });
        register
    }

    fn save(&mut self, value: VReg) {
        if let Some(Held { register, is_saved: is_saved @ false, .. }) = &mut self.held[value.vreg()] {
            *is_saved = true;
            let (source, home) = (Operand::any_use(*register), Argument::Home(self.home(value)));
            self.push_move(source, [home, Argument::Operand(0)]);
        }
    }

    fn home(&mut self, value: VReg) -> u32 {
        self.homes.touch(value.vreg(), self.position);
        value.vreg() as u32
    }

    fn push_move(&mut self, operand: Operand, arguments: [Argument; 2]) {
        let instruction = self.output.begin(Kind::Move);
        self.output.operands.push(operand);
        self.output.arguments.extend(arguments);
        self.push(instruction);
    }

    fn push(&mut self, instruction: Instruction) {
        self.bodies[self.block.index()].push(self.output.end(instruction));
    }
}
