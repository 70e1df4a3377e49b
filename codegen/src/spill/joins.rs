//! Decides which values are held where paths join, and makes each path agree.

use super::{Held, Spiller};
use crate::lir::{Kind, is_keep_alive};
use crate::register_set::RegisterSet;
use regalloc2::{Block, Function as _, Operand, OperandKind, VReg};
use rustc_hash::FxHashMap;

/// A value that will be read soon stays held if it is so on this share of the runs.
const WANTED_SHARE: f32 = 0.3;
/// Paths with up to this share of the runs do the work that spares the others a store.
const MINOR_SHARE: f32 = 0.25;
/// A loop that needs more registers of a class than this is cleared of the values that it does not read.
const ROOMY: usize = 7;

/// A value that is held at the start of a block.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub held: Held,
    /// Whether the paths bring it in different registers, so that it needs a parameter.
    is_parameter: bool,
}

/// How a value arrives over the forward edges.
struct Tally {
    first: Held,
    /// How many paths bring it in the register that the first does.
    agreeing: usize,
    held_share: f32,
    unsaved_share: f32,
}

impl Spiller<'_> {
    /// Settles what is held at the start of `block`, whose predecessors all jump to it.
    pub(super) fn join(&mut self, block: Block) {
        let forward: Vec<Block> = self.input.block_preds(block).iter().copied().filter(|&from| from < block).collect();
        let tallies = self.tally(block, &forward);
        let arrivals = if self.input.blocks[block.index()].is_loop_header {
            self.arrivals_in_loop(block, &tallies)
        } else {
            tallies.iter().filter_map(|tally| self.arrival_at_merge(block, tally, forward.len())).collect()
        };
        let parameters = arrivals.iter().filter(|arrival| arrival.is_parameter).map(|arrival| arrival.held.register);
        self.output.blocks[block.index()].parameters.extend(parameters);
        self.arrivals[block.index()] = arrivals;
        for from in forward {
            self.jump(from, block);
        }
    }

    /// Ends `from` with the stores and loads that `to` expects, and the jump.
    pub(super) fn jump(&mut self, from: Block, to: Block) {
        let held = std::mem::take(&mut self.held_at_end[from.index()]);
        self.resume(from, held.iter().copied());
        self.position = self.input.block_insns(from).last().index();

        let arrivals = std::mem::take(&mut self.arrivals[to.index()]);
        let mut unsaved = RegisterSet::default();
        arrivals.iter().filter(|arrival| !arrival.held.is_saved).for_each(|arrival| unsaved.add(arrival.held.value));
        for Held { value, .. } in held {
            if self.liveness.live[to.index()].contains(value) && !unsaved.contains(value) {
                self.save(value);
            }
        }
        let carried = arrivals.iter().filter(|arrival| arrival.is_parameter).map(|arrival| arrival.held.value);
        let arguments = self.input.blocks[from.index()].jump_arguments.iter().copied().chain(carried);
        self.output.blocks[from.index()].jump_arguments = arguments.map(|v| self.hold(v, Operand::any_def)).collect();
        self.push(self.output.begin(Kind::Jump));
        self.arrivals[to.index()] = arrivals;

        if to <= from {
            self.liveness.live[to.index()].numbers().for_each(|value| self.homes.prolong(value, self.position));
        }
    }

    fn tally(&self, block: Block, predecessors: &[Block]) -> Vec<Tally> {
        let weight = |from: Block| self.input.blocks[from.index()].frequency.max(1e-9);
        let total: f32 = predecessors.iter().map(|&from| weight(from)).sum();
        let (mut tallies, mut positions) = (Vec::new(), FxHashMap::default());
        for &from in predecessors {
            let held = self.held_at_end[from.index()].iter();
            for &held in held.filter(|held| self.liveness.live[block.index()].contains(held.value)) {
                let position = *positions.entry(held.value).or_insert(tallies.len());
                if position == tallies.len() {
                    tallies.push(Tally { first: held, agreeing: 0, held_share: 0.0, unsaved_share: 0.0 });
                }
                let tally = &mut tallies[position];
                tally.agreeing += usize::from(held.register == tally.first.register);
                tally.held_share += weight(from) / total;
                tally.unsaved_share += if held.is_saved { 0.0 } else { weight(from) / total };
            }
        }
        tallies
    }

    fn arrival_at_merge(&mut self, block: Block, tally: &Tally, paths: usize) -> Option<Arrival> {
        let is_saved = tally.unsaved_share <= MINOR_SHARE;
        let is_wanted = self.liveness.wanted[block.index()].contains(tally.first.value);
        if is_saved && !is_wanted {
            return None;
        }
        if tally.agreeing == paths {
            return Some(Arrival { held: Held { is_saved, ..tally.first }, is_parameter: false });
        }
        let is_kept = is_wanted && tally.held_share >= WANTED_SHARE || tally.unsaved_share >= 1.0 - MINOR_SHARE;
        is_kept.then(|| self.parameter(tally.first.value, is_saved))
    }

    /// Loads what the loop reads before it starts, and saves there what it would otherwise save on each round.
    fn arrivals_in_loop(&mut self, header: Block, tallies: &[Tally]) -> Vec<Arrival> {
        let (mut read, is_disturbed) = self.survey_loop(header);
        let wanted = &self.liveness.wanted[header.index()];
        read.retain(|&value| wanted.contains(value));
        let is_saved = |value| tallies.iter().all(|tally| tally.first.value != value || tally.unsaved_share == 0.0);
        let unsaved = tallies.iter().filter(|tally| tally.unsaved_share > 0.0).map(|tally| tally.first.value);
        let unread: Vec<VReg> = unsaved.filter(|&value| wanted.contains(value) && !read.contains(&value)).collect();
        let parameters = &self.input.blocks[header.index()].parameters;
        let has_room = |value: &&VReg| {
            let rivals = read.iter().chain(&unread).chain(parameters).filter(|rival| rival.class() == value.class());
            !is_disturbed && rivals.take(ROOMY + 1).count() <= ROOMY
        };
        let kept = read.iter().chain(unread.iter().filter(has_room));
        kept.map(|&value| self.parameter(value, is_disturbed || is_saved(value))).collect()
    }

    /// The values that the loop's usual blocks read, and whether it has a call or an inner loop.
    fn survey_loop(&self, header: Block) -> (Vec<VReg>, bool) {
        let last = self.input.block_preds(header).iter().fold(header, |last, &from| last.max(from));
        let (mut read, mut is_disturbed) = (Vec::new(), false);
        for index in header.index()..=last.index() {
            let block = &self.input.blocks[index];
            is_disturbed |= block.is_loop_header && index != header.index();
            for inst in self.input.block_insns(Block::new(index)).iter() {
                is_disturbed |= self.input.instructions[inst.index()].is_call();
                if block.rarity <= self.input.blocks[header.index()].rarity {
                    let operands = self.input.inst_operands(inst).iter();
                    let uses =
                        operands.filter(|&&operand| operand.kind() == OperandKind::Use && !is_keep_alive(operand));
                    read.extend(uses.map(|operand| operand.vreg()));
                }
            }
        }
        read.sort_unstable();
        read.dedup();
        (read, is_disturbed)
    }

    fn parameter(&mut self, value: VReg, is_saved: bool) -> Arrival {
        Arrival {
            held: Held { value, register: self.output.fresh_register(value.class()), is_saved },
            is_parameter: true,
        }
    }
}
