//! Alternatives and repetitions. Each return to one of their choices counts as a step.

use super::{Emitter, Label};
use crate::bytes::{Bytes, Test, Wide};
use crate::native::Search;
use crate::tree::{Node, Repeat};
use dynasmrt::{DynasmApi, DynasmLabelApi};
use std::mem::offset_of;

/// Oniguruma merges a repetition of a repetition, and only these come out meaning the same.
fn merges_safely(repeat: Repeat) -> bool {
    !repeat.is_lazy && matches!((repeat.min, repeat.max), (0, Some(1)) | (0 | 1, None))
}

impl<'a> Emitter<'a> {
    /// A label that pops a label and goes there.
    fn resuming(&mut self) -> Label {
        self.aside(|this| {
            this.count_step();
            x64!(this ; sub r10, 8 ; jmp QWORD [r10]);
        })
    }

    /// Tries `count` alternatives in turn, from the same position.
    pub(super) fn choice(
        &mut self,
        count: usize,
        fail: Label,
        mut alternative: impl FnMut(&mut Self, usize, Label) -> Option<Label>,
    ) -> Option<Label> {
        if count == 1 {
            return alternative(self, 0, fail);
        }
        self.grow()?;
        let (join, exhausted) = (self.label(), self.dropping(1, fail));
        self.push_position();
        for index in 0..count {
            let next = if index + 1 == count { exhausted } else { self.label() };
            let retry = alternative(self, index, next)?;
            self.push_label(retry);
            if next != exhausted {
                x64!(self ; jmp =>join ; =>next ; mov rdx, [r10 - 8]);
            }
        }
        x64!(self ; =>join);
        Some(self.resuming())
    }

    pub(super) fn repeat(&mut self, body: &'a Node, repeat: Repeat, following: Bytes, fail: Label) -> Option<Label> {
        let Repeat { min, max, is_lazy } = repeat;
        match body {
            Node::Set(set) if !is_lazy || max.is_none() => {
                return Some(self.repeat_character(Test::of(set, self.tree.is_unicode), repeat, following, fail));
            }
            Node::Repeat(_, inner) if !merges_safely(repeat) || !merges_safely(*inner) => return None,
            _ if (min, max) == (0, Some(1)) => return self.optional(body, 1, is_lazy, following, fail),
            // Oniguruma has rules of its own for iterations that match nothing.
            _ if body.can_be_empty() => return None,
            _ => {}
        }
        let inside = following | self.outlook(body).before(Bytes::NONE);
        let copies = if max.is_none() { min.saturating_sub(1) } else { min };
        self.loop_depth += 1;
        let fail = (0..copies).try_fold(fail, |fail, _| self.node(body, inside, fail))?;
        let retry = match max {
            Some(max) => self.optional(body, max - min, is_lazy, inside, fail),
            None if is_lazy => self.lazy_loop(body, min > 0, inside, fail),
            None => self.greedy_loop(body, min > 0, inside, fail),
        };
        self.loop_depth -= 1;
        retry
    }

    /// Up to `count` copies of `body`.
    fn optional(
        &mut self,
        body: &'a Node,
        count: u32,
        is_lazy: bool,
        following: Bytes,
        mut fail: Label,
    ) -> Option<Label> {
        if count == 0 {
            return Some(fail);
        }
        let done = self.label();
        for _ in 0..count {
            self.grow()?;
            let (other, exhausted) = (self.label(), self.dropping(1, fail));
            self.push_position();
            if is_lazy {
                self.push_label(other);
                x64!(self ; jmp =>done ; =>other ; mov rdx, [r10 - 8]);
                fail = self.node(body, following, exhausted)?;
            } else {
                let without = self.aside(move |this| {
                    x64!(this ; mov rdx, [r10 - 8]);
                    this.push_label(exhausted);
                    x64!(this ; jmp =>done);
                });
                fail = self.node(body, following, without)?;
            }
        }
        self.push_label(fail);
        x64!(self ; =>done);
        Some(self.resuming())
    }

    fn check_stack(&mut self) {
        let unsure = self.unsure;
        x64!(self ; cmp r10, [r8 + offset_of!(Search, stack_limit) as i32] ; ja =>unsure);
    }

    /// Each iteration leaves its position, its own choices and its label. A first one that is needed has no position.
    fn greedy_loop(&mut self, body: &'a Node, needs_one: bool, following: Bytes, fail: Label) -> Option<Label> {
        let (again, start, exit, resume) = (self.label(), self.label(), self.label(), self.resuming());
        self.push_label(fail);
        if needs_one {
            x64!(self ; mov QWORD [r10], -1 ; add r10, 8 ; jmp =>start);
        }
        x64!(self ; =>again);
        self.check_stack();
        self.push_position();
        x64!(self ; =>start);
        let retry = self.node(body, following, exit)?;
        self.push_label(retry);
        x64!(self ; jmp =>again ; =>exit ; sub r10, 8 ; mov rdx, [r10]);
        if needs_one {
            x64!(self ; test rdx, rdx ; js =>resume);
        }
        Some(resume)
    }

    fn lazy_loop(&mut self, body: &'a Node, needs_one: bool, following: Bytes, fail: Label) -> Option<Label> {
        let (start, exit, resume) = (self.label(), self.label(), self.resuming());
        self.push_label(fail);
        if !needs_one {
            x64!(self ; jmp =>exit);
        }
        x64!(self ; =>start);
        self.check_stack();
        let retry = self.node(body, following, resume)?;
        self.push_label(retry);
        x64!(self ; =>exit);
        self.push_position();
        Some(self.aside(move |this| {
            this.count_step();
            x64!(this ; sub r10, 8 ; mov rdx, [r10] ; jmp =>start);
        }))
    }

    /// Consumes `count` characters, or else jumps with as many as there were consumed.
    fn characters(&mut self, test: Test, count: u32, fewer: Label) {
        let again = self.label();
        match count {
            0 => {}
            1 => self.character(test, fewer),
            _ => {
                x64!(self ; mov ecx, count as i32 ; =>again);
                self.character(test, fewer);
                x64!(self ; dec r11 ; dec ecx ; jnz =>again);
            }
        }
    }

    /// However long the run is, its choices are one or two positions.
    fn repeat_character(&mut self, test: Test, repeat: Repeat, following: Bytes, fail: Label) -> Label {
        self.characters(test, repeat.min, fail);
        // If what follows cannot start inside the run, only the whole of it is worth trying.
        let is_settled = test.possible() & following == Bytes::NONE;
        if repeat.max == Some(repeat.min) {
            return fail;
        }
        let go_on = self.label();
        if repeat.is_lazy && !is_settled {
            return self.lazy_run(test, following, fail);
        }
        x64!(self ; mov [r10], rdx);
        match repeat.max {
            Some(max) => self.characters(test, max - repeat.min, go_on),
            None => {
                x64!(self ; add r11, rdx);
                self.run(test);
                x64!(self ; sub r11, rdx);
            }
        }
        x64!(self ; =>go_on);
        if is_settled {
            return fail;
        }
        let (given_back, exhausted) = (self.label(), self.dropping(2, fail));
        x64!(self ; add r10, 16 ; =>given_back ; mov [r10 - 8], rdx);
        self.aside(move |this| {
            let again = this.label();
            this.count_step();
            x64!(this ; mov rdx, [r10 - 8] ; mov rcx, [r10 - 16] ; =>again ; cmp rdx, rcx ; jbe =>exhausted);
            this.retreat(test.wide == Wide::All);
            this.expect(following, again);
            x64!(this ; jmp =>given_back);
        })
    }

    fn lazy_run(&mut self, test: Test, following: Bytes, fail: Label) -> Label {
        let (go_on, exhausted) = (self.label(), self.dropping(1, fail));
        x64!(self ; add r10, 8 ; =>go_on ; add r11, rdx);
        // A stop inside a wide character would be no position.
        let stops =
            if test.wide == Wide::All && following & Bytes::HIGH != Bytes::NONE { Bytes::HIGH } else { following };
        self.skip(test.bytes & !(following | stops));
        x64!(self ; sub r11, rdx ; mov [r10 - 8], rdx);
        self.aside(move |this| {
            this.count_step();
            x64!(this ; mov rdx, [r10 - 8]);
            this.character(test, exhausted);
            x64!(this ; jmp =>go_on);
        })
    }
}
