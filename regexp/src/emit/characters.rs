//! The code that reads the subject. None of it leaves a choice.

use super::{Emitter, Label};
use crate::bytes::{Bytes, Test, Wide};
use crate::tree::Anchor;
use dynasmrt::{DynasmApi, DynasmLabelApi};

/// A run that only so many bytes can end is scanned 16 bytes at a time.
pub const FEW: u32 = 3;

impl Emitter<'_> {
    /// The offset from `rbx` of a table that has a 1 for each of `bytes`.
    fn table(&mut self, bytes: Bytes) -> i32 {
        if let Some(known) = self.table_offsets.iter().find(|known| known.0 == bytes) {
            return known.1;
        }
        let offset = self.constant((0..=u8::MAX).map(|byte| bytes.contains(byte).into()));
        self.table_offsets.push((bytes, offset));
        offset
    }

    fn constant(&mut self, bytes: impl IntoIterator<Item = u8>) -> i32 {
        let offset = self.tables.len() as i32;
        self.tables.extend(bytes);
        offset
    }

    /// Loads the next byte into `eax`, and jumps unless it is one of `bytes`.
    pub(super) fn expect(&mut self, bytes: Bytes, other: Label) {
        x64!(self ; movzx eax, BYTE [rdi + rdx]);
        if let Some(only) = bytes.single() {
            x64!(self ; cmp eax, only.into() ; jne =>other);
        } else if bytes != Bytes::ALL {
            let table = self.table(bytes);
            x64!(self ; cmp BYTE [rbx + rax + table], 0 ; je =>other);
        }
    }

    pub(super) fn text(&mut self, text: &[u8], fail: Label) {
        let length = text.len() as i32;
        match length {
            0 => return,
            1 => x64!(self ; cmp rdx, rsi ; jae =>fail),
            _ => x64!(self ; lea rax, [rdx + length] ; cmp rax, rsi ; ja =>fail),
        }
        let (words, rest) = text.as_chunks();
        for (offset, word) in (0..).step_by(4).zip(words) {
            x64!(self ; cmp DWORD [rdi + rdx + offset], i32::from_le_bytes(*word) ; jne =>fail);
        }
        for (offset, &byte) in (length & !3..).zip(rest) {
            x64!(self ; cmp BYTE [rdi + rdx + offset], byte as i8 ; jne =>fail);
        }
        x64!(self ; add rdx, length);
    }

    /// Consumes one character, or fails where it is. It keeps `rcx`.
    pub(super) fn character(&mut self, test: Test, fail: Label) {
        let unsure = self.unsure;
        let other = match test.wide {
            Wide::Unsure => self.aside(move |this| x64!(this ; test al, al ; js =>unsure ; jmp =>fail)),
            _ => fail,
        };
        x64!(self ; cmp rdx, rsi ; jae =>fail);
        self.expect(test.bytes, other);
        x64!(self ; inc rdx);
        if test.wide == Wide::All {
            let done = self.label();
            let wide = self.aside(move |this| {
                this.skip(Bytes::CONTINUATIONS);
                x64!(this ; jmp =>done);
            });
            x64!(self ; test al, al ; js =>wide ; =>done);
        }
    }

    /// Moves past a run of `bytes`.
    pub(super) fn skip(&mut self, bytes: Bytes) {
        let (narrow, done) = (self.label(), self.label());
        if bytes == Bytes::ALL {
            return x64!(self ; mov rdx, rsi);
        }
        if (!bytes).count() <= FEW {
            let wide = self.label();
            x64!(self ; =>wide ; lea rax, [rdx + 16] ; cmp rax, rsi ; ja =>narrow);
            x64!(self ; movdqu xmm0, [rdi + rdx] ; pxor xmm1, xmm1);
            for stop in (!bytes).members() {
                let lanes = self.constant([stop; 16]);
                x64!(self ; movdqu xmm2, [rbx + lanes] ; pcmpeqb xmm2, xmm0 ; por xmm1, xmm2);
            }
            x64!(self ; pmovmskb eax, xmm1 ; add rdx, 16 ; test eax, eax ; jz =>wide);
            x64!(self ; bsf eax, eax ; lea rdx, [rdx + rax - 16] ; jmp =>done);
        }
        x64!(self ; =>narrow ; cmp rdx, rsi ; jae =>done);
        self.expect(bytes, done);
        x64!(self ; inc rdx ; jmp =>narrow ; =>done);
    }

    /// Moves past all the characters that pass `test`.
    pub(super) fn run(&mut self, test: Test) {
        self.skip(test.bytes);
        if test.wide == Wide::Unsure {
            let (unsure, done) = (self.unsure, self.label());
            x64!(self ; cmp rdx, rsi ; jae =>done ; cmp BYTE [rdi + rdx], 0 ; js =>unsure ; =>done);
        }
    }

    /// Moves back by one character, which must start at or after the offset in `rcx`.
    pub(super) fn retreat(&mut self, may_be_wide: bool) {
        let (again, done) = (self.label(), self.label());
        x64!(self ; =>again ; dec rdx);
        if may_be_wide {
            x64!(self ; cmp rdx, rcx ; jbe =>done ; cmp BYTE [rdi + rdx], -64 ; jl =>again ; =>done);
        }
    }

    pub(super) fn step_back(&mut self, characters: u32, fail: Label) -> Option<()> {
        x64!(self ; xor ecx, ecx);
        for _ in 0..characters {
            self.grow()?;
            x64!(self ; test rdx, rdx ; jz =>fail);
            self.retreat(self.tree.is_unicode);
        }
        Some(())
    }

    pub(super) fn anchor(&mut self, anchor: Anchor, fail: Label) {
        let holds = self.label();
        match anchor {
            Anchor::Start => x64!(self ; test rdx, rdx ; jnz =>fail),
            Anchor::End => x64!(self ; cmp rdx, rsi ; jne =>fail),
            Anchor::SearchStart => x64!(self ; cmp rdx, [rsp] ; jne =>fail),
            Anchor::LineStart => {
                x64!(self ; test rdx, rdx ; jz =>holds ; cmp BYTE [rdi + rdx - 1], 10 ; jne =>fail);
                x64!(self ; cmp rdx, rsi ; je =>fail);
            }
            Anchor::LineEnd | Anchor::EndOfLastLine => {
                x64!(self ; cmp rdx, rsi ; je =>holds ; cmp BYTE [rdi + rdx], 10 ; jne =>fail);
                if anchor == Anchor::EndOfLastLine {
                    x64!(self ; lea rax, [rdx + 1] ; cmp rax, rsi ; jne =>fail);
                }
            }
            Anchor::Boundary | Anchor::NoBoundary => {
                let behind = self.label();
                x64!(self ; xor ecx, ecx ; cmp rdx, rsi ; jae =>behind);
                self.flip_if_word(0);
                let done = self.label();
                x64!(self ; =>behind ; test rdx, rdx ; jz =>done);
                self.flip_if_word(-1);
                x64!(self ; =>done ; cmp cl, (anchor == Anchor::Boundary).into() ; jne =>fail);
            }
        }
        x64!(self ; =>holds);
    }

    /// Flips `cl` if the byte at `offset` from the position is part of a word.
    fn flip_if_word(&mut self, offset: i32) {
        let ranges = [b'0'..=b'9', b'A'..=b'Z', b'a'..=b'z'].map(Bytes::range);
        let table = self.table(ranges.into_iter().fold(Bytes::only(b'_'), |all, range| all | range));
        x64!(self ; movzx eax, BYTE [rdi + rdx + offset] ; xor cl, [rbx + rax + table]);
        if self.tree.is_unicode {
            let unsure = self.unsure;
            x64!(self ; test al, al ; js =>unsure);
        }
    }

    pub(super) fn reference(&mut self, group: usize, fail: Label) {
        let ((start, end), again, done) = (self.edges(group), self.label(), self.label());
        x64!(self ; cmp DWORD [r9 + end], 0 ; jl =>fail ; mov ecx, [r9 + start]);
        x64!(self ; =>again ; cmp ecx, [r9 + end] ; jae =>done ; cmp rdx, rsi ; jae =>fail);
        x64!(self ; mov al, [rdi + rcx] ; cmp al, [rdi + rdx] ; jne =>fail);
        x64!(self ; inc ecx ; inc rdx ; dec r11 ; jmp =>again ; =>done);
    }
}
