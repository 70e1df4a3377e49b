//! Runs the register allocator, lays out the frame, and answers where a value is at an instruction.
//!
//! A state's values are not operands of each guard: that would cost guards times values, and make cold values look
//! hot. Lowering only keeps them alive, and the allocator's record of live ranges says where they are.

use crate::lir::{Argument, Function};
use crate::x64::convention::{CONTEXT, FLOAT_SCRATCH, PRESERVED, RSP, SCRATCH, VOLATILE, floats};
use crate::x64::{Address, Place, Register, Xmm};
use regalloc2::{
    Allocation, Edit, Inst, MachineEnv, Output, PReg, PRegSet, ProgPoint, RegClass, RegallocOptions, VReg,
};
use smallvec::SmallVec;

pub struct Assignment<'a> {
    function: &'a Function,
    output: Output,
    /// For each tracked register, where it is from one point until another.
    ranges: Vec<SmallVec<[(ProgPoint, ProgPoint, Allocation); 2]>>,
    /// For each instruction and the end, how many moves come before those that precede it.
    first_moves: Vec<u32>,
}

impl<'a> Assignment<'a> {
    pub fn new(function: &'a Function) -> Result<Self, String> {
        let options = RegallocOptions { validate_ssa: cfg!(debug_assertions), ..RegallocOptions::default() };
        let output = regalloc2::run(function, &machine(), &options).map_err(|error| error.to_string())?;

        let mut ranges = vec![SmallVec::new(); function.register_count];
        for locations in output.debug_locations.chunk_by(|a, b| a.0 == b.0) {
            let mut covered = ProgPoint::from_index(0);
            // A value can be in two places at once, and only the one that lasts longer is kept.
            for &(register, from, to, allocation) in locations {
                if to > covered {
                    ranges[register as usize].push((from, to, allocation));
                    covered = to;
                }
            }
        }

        let mut first_moves = vec![0; function.instructions.len() + 2];
        for (point, _) in &output.edits {
            first_moves[point.next().inst().index() + 1] += 1;
        }
        for index in 1..first_moves.len() {
            first_moves[index] += first_moves[index - 1];
        }
        Ok(Assignment { function, output, ranges, first_moves })
    }

    /// With the return address it is a multiple of 16, unless nothing needs a frame.
    pub fn frame_size(&self) -> u32 {
        match (self.function.outgoing_words, self.function.home_words + self.output.num_spillslots as u32) {
            (None, slots) => 8 * slots,
            (Some(words), slots) => (8 * (words + slots)) | 8,
        }
    }

    /// The destinations and sources of the moves that run before `inst`.
    pub fn moves_before(&self, inst: Inst) -> impl ExactSizeIterator<Item = (Place, Place)> {
        let range = self.first_moves[inst.index()] as usize..self.first_moves[inst.index() + 1] as usize;
        self.output.edits[range].iter().map(|&(_, Edit::Move { from, to })| (self.place(to), self.place(from)))
    }

    pub fn arguments(&self, inst: Inst) -> SmallVec<[Place; 8]> {
        let operand = |position: u16| self.place(self.output.inst_allocs(inst)[usize::from(position)]);
        let resolve = |&argument: &Argument| match argument {
            Argument::Operand(position) => operand(position),
            Argument::Constant(bits) => Place::Constant(bits),
            Argument::Home(value) => self.home(value),
            Argument::Memory(address) => Place::Memory(address.map(|r| r.map_or(CONTEXT, |r| operand(r).word()))),
        };
        self.function.arguments_of(inst).iter().map(resolve).collect()
    }

    /// Where a tracked register that outlives `inst` is during it.
    pub fn locate(&self, register: VReg, inst: Inst) -> Place {
        let ranges = &self.ranges[register.vreg()];
        let point = ProgPoint::after(inst);
        let (_, to, allocation) = ranges[ranges.partition_point(|&(from, ..)| from <= point) - 1];
        assert!(point < to, "a state's value is dead at its site");
        self.place(allocation)
    }

    fn place(&self, allocation: Allocation) -> Place {
        match allocation.as_reg() {
            Some(register) if register.class() == RegClass::Int => Register(register.hw_enc() as u8).into(),
            Some(register) => Xmm(register.hw_enc() as u8).into(),
            None => self.frame_word(self.function.home_words + allocation.index() as u32),
        }
    }

    pub fn home(&self, value: u32) -> Place {
        self.frame_word(self.function.homes[value as usize])
    }

    /// From its base up, a frame has outgoing arguments, homes, and the allocator's own slots.
    fn frame_word(&self, word: u32) -> Place {
        Address::new(RSP, 8 * (self.function.outgoing_words.unwrap_or(0) + word) as i32).into()
    }
}

fn machine() -> MachineEnv {
    let words = |registers: &[Register]| registers.iter().map(|&register| PReg::from(register)).collect();
    MachineEnv {
        preferred_regs_by_class: [words(&VOLATILE), floats().map(PReg::from).collect(), PRegSet::empty()],
        non_preferred_regs_by_class: [words(&PRESERVED), PRegSet::empty(), PRegSet::empty()],
        scratch_by_class: [Some(SCRATCH.into()), Some(FLOAT_SCRATCH.into()), None],
        fixed_stack_slots: Vec::new(),
    }
}
