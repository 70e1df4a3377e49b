//! Encodes a function whose registers are assigned.
//!
//! The common blocks come first, then the rarer ones, then slow paths, and last the exits. No flags are live from one
//! instruction to the next.

mod calls;
mod conditions;
mod control;
mod heap;
mod integers;
mod sites;

use crate::allocation::Assignment;
use crate::lir::{Function, Kind};
use crate::x64::convention::{RAX, RDX};
use crate::x64::{Assembler, Label, Place};
use crate::{Compiled, Site, Stubs};
use regalloc2::Inst;
use truby_ir::abi::Runtime;

pub fn emit(
    function: &Function,
    assignment: &Assignment,
    runtime: &Runtime,
    stubs: &Stubs,
) -> Result<Compiled, String> {
    let mut asm = Assembler::new(runtime.context, stubs.region());
    let mut emitter = Emitter {
        function,
        assignment,
        runtime,
        stubs,
        targets: control::Target::for_blocks(function, assignment, &mut asm),
        asm,
        slow_paths: Vec::new(),
        exits: Vec::new(),
        unwind: None,
        sites: Vec::new(),
    };
    emitter.blocks();
    for (label, slow_path) in std::mem::take(&mut emitter.slow_paths) {
        emitter.asm.bind(label);
        slow_path(&mut emitter);
    }
    emitter.exits();
    Compiled::new(emitter.asm, assignment.frame_size(), emitter.sites)
}

type SlowPath<'a> = Box<dyn FnOnce(&mut Emitter<'a>) + 'a>;

struct Emitter<'a> {
    function: &'a Function,
    assignment: &'a Assignment<'a>,
    runtime: &'a Runtime,
    stubs: &'a Stubs,
    asm: Assembler,
    /// By block.
    targets: Vec<control::Target>,
    slow_paths: Vec<(Label, SlowPath<'a>)>,
    /// Their offsets are not known yet.
    exits: Vec<(Label, Site)>,
    /// Returns the zero that a call gave.
    unwind: Option<Label>,
    sites: Vec<Site>,
}

impl<'a> Emitter<'a> {
    /// Emits any instruction that does not end a block.
    fn instruction(&mut self, inst: Inst) {
        let arguments = &self.assignment.arguments(inst)[..];
        match (self.function.instructions[inst.index()].kind, arguments) {
            (Kind::Receive, _) => self.receive(arguments),
            (Kind::Move, &[to, from]) => self.asm.set(to, from),
            (Kind::LoadAddress, &[to, Place::Memory(address)]) => self.asm.lea(to.word(), address),
            (Kind::ZeroExtend, &[to, from]) => self.asm.zero_extend(to.word(), from),
            (Kind::Add, &[to, left, right]) => self.add(to.word(), left.word(), right),
            (Kind::Alu(op), &[to, _, right]) => self.alu(inst, op, to.word(), right),
            (Kind::Negate, &[to, _]) => self.asm.negate(to.word()),
            (Kind::Multiply, &[to, left, right]) => self.multiply(inst, to.word(), left, right),
            (Kind::Shift { left }, &[to, from, count]) => self.shift(left, to.word(), from, count),
            (Kind::Divide { floored, remainder }, &[to, dividend, divisor]) => {
                self.divide(floored, dividend, divisor.word());
                self.asm.mov(to, if remainder { RDX } else { RAX });
            }
            (Kind::DivideByConstant { floored, remainder, divisor }, &[to, dividend]) => {
                self.divide_by_constant(floored, remainder, to.word(), dividend.word(), divisor);
            }
            (Kind::Float(op), &[to, left, right]) => self.asm.float(op, to.float(), left.float(), right),
            (Kind::Round { down }, &[to, from]) => self.asm.round(down, to.float(), from.float()),
            (Kind::IntegerToFloat, &[to, from]) => self.asm.integer_to_float(to.float(), from),
            (Kind::FloatToInteger, &[to, from]) => self.asm.float_to_integer(to.word(), from),
            (Kind::BoxInteger, &[to, from]) => self.box_integer(to.word(), from.word()),
            (Kind::BoxFloat, &[to, from]) => self.box_float(to.word(), from.float()),
            (Kind::UnboxFloat, &[to, from]) => self.unbox_float(inst, to.float(), from.word()),
            (Kind::Barrier, &[object, stored]) => self.barrier(object.word(), stored),
            (Kind::Allocate { size, run, interior }, &[to, ref words @ ..]) => {
                self.allocate(to.word(), size, run);
                self.initialize(to.word(), words, interior.into());
            }
            (Kind::Select(condition), &[to, left, right, yes, no]) => {
                self.select(condition, [left, right], to.word(), yes, no);
            }
            (Kind::Guard(condition), &[left, right]) => {
                let exit = self.exit(inst);
                self.jump_unless(condition, [left, right], exit);
            }
            (Kind::Poll, _) => self.poll(inst),
            (Kind::CallLeaf { address, floats }, _) => self.call_leaf(address, floats, &arguments[1..]),
            (Kind::CallRuntime { address, direct, on_unwind }, _) => {
                self.call_runtime(address, direct.into(), &arguments[1..]);
                self.returned(inst, on_unwind);
            }
            (Kind::CallCode { cell, indirect, on_unwind }, _) => {
                self.call_code(cell, indirect, &arguments[1..]);
                self.returned(inst, on_unwind);
            }
            (kind, _) => unreachable!("lowering never gives {kind:?} the arguments {arguments:?}"),
        }
    }

    /// Puts the code that `emit` gives out of line, and gives its label.
    fn out_of_line(&mut self, emit: impl FnOnce(&mut Emitter<'a>) + 'a) -> Label {
        let label = self.asm.label();
        self.slow_paths.push((label, Box::new(emit)));
        label
    }

    /// Emits `fast`, which may jump to the label that it is given. `slow` then runs instead of the rest of it.
    fn with_slow_path(&mut self, fast: impl FnOnce(&mut Assembler, Label), slow: impl FnOnce(&mut Emitter<'a>) + 'a) {
        let done = self.asm.label();
        let label = self.out_of_line(move |emitter| {
            slow(emitter);
            emitter.asm.jump(done);
        });
        fast(&mut self.asm, label);
        self.asm.bind(done);
    }
}
