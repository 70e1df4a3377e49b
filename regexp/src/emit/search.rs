//! The function around a pattern's code, which tries it at each position where a match may start.

use super::characters::FEW;
use super::{Emitter, Label, Program};
use crate::bytes::{Bytes, Test, Wide};
use crate::native::{Outcome, Search};
use crate::outlook::{leading_anchor, leading_loop, required_byte};
use crate::tree::{Anchor, Tree};
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler};
use std::mem::offset_of;

const IS_ANCHORED: i32 = offset_of!(Search, is_anchored) as i32;
/// Less than a page, so that the frame cannot reach across a stack's guard.
const LARGEST_FRAME: i32 = 2048;

pub fn program(tree: &Tree) -> Option<Program> {
    let mut out = VecAssembler::new(0);
    let (unsure, out_of_steps) = (out.new_dynamic_label(), out.new_dynamic_label());
    let (asides, tables, table_offsets) = Default::default();
    let mut emitter = Emitter {
        out,
        tree,
        asides,
        tables,
        table_offsets,
        frame_size: 8,
        size: 0,
        loop_depth: 0,
        unsure,
        out_of_steps,
    };
    let entry = emitter.function()?;
    Some(Program { code: emitter.out.finalize().ok()?, entry, tables: emitter.tables })
}

impl Emitter<'_> {
    /// Gives the offset of the entry. That comes last, when the size of the frame is known.
    fn function(&mut self) -> Option<usize> {
        let [seek, attempt, failed, mismatch, leave] = [(); 5].map(|()| self.label());
        let (tree, (start, end)) = (self.tree, self.edges(0));
        let anchor = leading_anchor(&tree.root);
        let is_tried_once = matches!(anchor, Some(Anchor::Start | Anchor::SearchStart));
        let first = self.outlook(&tree.root).before(Bytes::ALL);

        x64!(self ; =>seek);
        if !is_tried_once && anchor != Some(Anchor::LineStart) {
            self.skip(if tree.is_unicode { !first | Bytes::CONTINUATIONS } else { !first });
        }
        x64!(self ; =>attempt ; mov rbp, rdx);
        self.node(&tree.root, Bytes::ALL, failed)?;
        let frame_size = Some(self.frame_size).filter(|&size| size <= LARGEST_FRAME)?;
        x64!(self ; mov [r9 + start], ebp ; mov [r9 + end], edx ; mov eax, Outcome::Match as i32);
        x64!(self ; =>leave ; add rsp, frame_size ; pop rbp ; pop rbx ; ret);

        x64!(self ; =>failed);
        if !is_tried_once {
            x64!(self ; cmp BYTE [r8 + IS_ANCHORED], 0 ; jne =>mismatch);
            self.advance(anchor, mismatch);
            x64!(self ; jmp =>seek);
        }
        let exits =
            [(mismatch, Outcome::Mismatch), (self.unsure, Outcome::Unsure), (self.out_of_steps, Outcome::OutOfSteps)];
        for (label, outcome) in exits {
            x64!(self ; =>label ; mov eax, outcome as i32 ; jmp =>leave);
        }
        while let Some(aside) = self.asides.pop() {
            aside(self);
        }

        let entry = self.out.offset().0;
        x64!(self ; push rbx ; push rbp ; sub rsp, frame_size ; mov [rsp], rdx ; mov r9, rcx);
        x64!(self ; mov rbx, [r8 + offset_of!(Search, tables) as i32]);
        x64!(self ; mov r10, [r8 + offset_of!(Search, stack) as i32]);
        x64!(self ; mov r11, [r8 + offset_of!(Search, steps) as i32] ; cmp BYTE [r8 + IS_ANCHORED], 0 ; jne =>attempt);
        if let Some(byte) = required_byte(&tree.root, tree.is_unicode).filter(|_| !is_tried_once && first.count() > FEW)
        {
            self.skip(!Bytes::only(byte));
            x64!(self ; cmp rdx, rsi ; jae =>mismatch ; mov rdx, [rsp]);
        }
        x64!(self ; jmp =>seek);
        Some(entry)
    }

    /// Moves past the try that has failed, and those that must fail as it did.
    fn advance(&mut self, anchor: Option<Anchor>, mismatch: Label) {
        self.count_step();
        x64!(self ; mov rdx, rbp);
        if anchor == Some(Anchor::LineStart) {
            self.skip(!Bytes::only(b'\n'));
        } else if let Some(set) = leading_loop(&self.tree.root).filter(|_| !self.tree.has_references) {
            let test = Test::of(set, self.tree.is_unicode);
            if test.wide != Wide::Unsure {
                self.skip(test.bytes);
            }
        }
        x64!(self ; cmp rdx, rsi ; jae =>mismatch ; inc rdx);
    }
}
