//! Selects addressing modes, and instructions that allocate or report stores.

use super::{Input, Lowering, Output};
use crate::lir::Kind;
use crate::x64::Address;
use crate::x64::convention::context_offset;
use truby_ir::abi::POINTER_MASK;
use truby_ir::{Op, ValueId, Width};

impl Lowering<'_> {
    /// The memory that a load with these operands reads.
    pub(super) fn memory(&self, operands: &[ValueId], width: Width, offset: i32) -> Input {
        let shift = (width as u8).ilog2() as u8;
        let mut address = Address::new(Some(operands[0]), offset).with_width(width);
        if let Some(&index) = operands.get(1) {
            let (rest, constant) = self.split_constant(index);
            address = match displaced(address, constant.wrapping_shl(shift.into())) {
                Some(address) if rest.is_some() => address.indexed(rest, shift),
                Some(address) => address,
                None => address.indexed(Some(index), shift),
            };
        }
        let (rest, constant) = self.split_constant(operands[0]);
        let displacement =
            if rest.is_some() { Some(constant) } else { context_offset(self.context, constant).map(i64::from) };
        let rebased = displacement.and_then(|displacement| displaced(Address { base: rest, ..address }, displacement));
        Input::Memory(rebased.unwrap_or(address))
    }

    /// Writes `value` as the sum of a value, unless it is all constant, and a constant.
    fn split_constant(&self, value: ValueId) -> (Option<ValueId>, i64) {
        if let Some(bits) = self.constant(value) {
            return (None, bits);
        }
        let added = || self.absorbable(value, Op::Add).and_then(|[rest, bits]| Some((rest, self.constant(bits)?)));
        let subtracted = || {
            self.absorbable(value, Op::Sub).and_then(|[rest, bits]| Some((rest, self.constant(bits)?.wrapping_neg())))
        };
        let (rest, bits) = added().or_else(subtracted).unwrap_or((value, 0));
        (Some(rest), bits)
    }

    pub(super) fn barrier(&mut self, object: ValueId, stored: ValueId) {
        let is_immediate = self.constant(stored).is_some_and(|bits| bits & POINTER_MASK != 0);
        if !is_immediate && self.graph[stored].op != Op::TagInteger {
            self.push(Kind::Barrier, Output::None, &[Input::Register(object), Input::Any(stored)], None);
        }
    }

    pub(super) fn allocate(&mut self, value: ValueId, kind: Kind) {
        let words: Vec<Input> = self.graph[value].operands.iter().map(|&word| Input::Any(word)).collect();
        self.push(kind, Output::Apart(value), &words, None);
    }
}

fn displaced<R>(address: Address<R>, displacement: i64) -> Option<Address<R>> {
    let offset = displacement.checked_add(address.offset.into())?.try_into().ok()?;
    Some(Address { offset, ..address })
}
