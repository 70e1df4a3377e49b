//! Exits and polls, and the record of where a state's values are.

use super::Emitter;
use crate::lir::Whereabouts;
use crate::x64::convention::{CONTEXT, RSP};
use crate::x64::{Address, Alu, Flags, Label, Place};
use crate::{Location, Site};
use regalloc2::Inst;

impl Emitter<'_> {
    /// The label of an exit through the state of `inst`, if it has one.
    pub(super) fn exit_if_any(&mut self, inst: Inst) -> Option<Label> {
        self.function.instructions[inst.index()].state.map(|_| self.exit(inst))
    }

    pub(super) fn exit(&mut self, inst: Inst) -> Label {
        let site = self.site(inst);
        if let Some((label, last)) = self.exits.last()
            && last.state == site.state
            && last.locations == site.locations
        {
            return *label;
        }
        let label = self.asm.label();
        self.exits.push((label, site));
        label
    }

    pub(super) fn exits(&mut self) {
        for (label, site) in std::mem::take(&mut self.exits) {
            self.asm.bind(label);
            self.asm.call(self.stubs.exit);
            self.sites.push(Site { return_offset: self.asm.offset(), ..site });
        }
    }

    pub(super) fn poll(&mut self, inst: Inst) {
        self.compare_poll_word();
        self.with_slow_path(
            |asm, slow| asm.jump_if(Flags::Below, slow),
            move |emitter| emitter.call_stub_from(inst, emitter.stubs.poll),
        );
    }

    /// A poll and a jump, with one branch between them.
    pub(super) fn poll_and_jump(&mut self, inst: Inst, target: Label) {
        self.compare_poll_word();
        self.asm.jump_if(Flags::AboveOrEqual, target);
        self.call_stub_from(inst, self.stubs.poll);
        self.asm.jump(target);
    }

    fn compare_poll_word(&mut self) {
        self.asm.alu(Alu::Compare, RSP, Address::new(CONTEXT, self.runtime.poll_offset));
    }

    pub(super) fn call_stub_from(&mut self, inst: Inst, stub: usize) {
        self.asm.call(stub);
        self.record_site(inst);
    }

    /// Records that the call just emitted has the state of `inst`.
    pub(super) fn record_site(&mut self, inst: Inst) {
        self.sites.push(self.site(inst));
    }

    fn site(&self, inst: Inst) -> Site {
        let state = self.function.instructions[inst.index()].state.expect("a site has a state");
        let locate = |&whereabouts| {
            let place = match whereabouts {
                Whereabouts::Register(register) => self.assignment.locate(register, inst),
                Whereabouts::Overwritten(_) => self.assignment.arguments(inst)[0],
                Whereabouts::Home(value) => self.assignment.home(value),
                Whereabouts::Constant(bits) => bits.into(),
            };
            match place {
                Place::Word(register) => Location::Word(register.0),
                Place::Float(register) => Location::Float(register.0),
                Place::Memory(address) => Location::Stack(address.offset as u32),
                Place::Constant(bits) => Location::Constant(bits),
            }
        };
        Site {
            return_offset: self.asm.offset(),
            state,
            locations: self.function.whereabouts_at(inst).iter().map(locate).collect(),
        }
    }
}
