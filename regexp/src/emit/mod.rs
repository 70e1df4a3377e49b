//! From a tree to a backtracking matcher in x86-64.
//!
//! The code of a node falls through when it matches. It is given a label to jump to when it fails, and it gives one
//! back that tries its next way of matching. At either label, the stack is as it was when that label was made, and the
//! position is lost: whoever has a choice left has pushed it.
//!
//! | Register | Holds |
//! |---|---|
//! | `rdi`, `rsi`, `rdx` | The subject, its length, and the position, which is never beyond that |
//! | `r8`, `r9` | The [`Search`](crate::native::Search), and its groups |
//! | `r10`, `r11` | The top of the stack of choices, and the steps that are left |
//! | `rbx`, `rbp` | The tables, and where this try started |
//! | `rax`, `rcx`, `xmm0` to `xmm2` | Scratch |

macro_rules! x64 {
    ($emitter:ident $($code:tt)*) => { dynasmrt::dynasm!($emitter.out ; .arch x64 $($code)*) };
}

mod characters;
mod choices;
mod search;

use crate::bytes::{Bytes, Test, literal};
use crate::outlook::Outlook;
use crate::tree::{Node, Tree};
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel as Label, DynasmApi, DynasmLabelApi, VecAssembler};
pub use search::program;

const MOST_NODES: usize = 8000;
/// The most words that code pushes between two checks of the stack: each is counted by [`Emitter::grow`].
pub const MOST_PUSHES: usize = 4 * MOST_NODES;

pub struct Program {
    pub code: Vec<u8>,
    pub entry: usize,
    pub tables: Vec<u8>,
}

/// Code that is emitted after the rest, so that matching runs straight on.
type Aside<'a> = Box<dyn FnOnce(&mut Emitter<'a>) + 'a>;

struct Emitter<'a> {
    out: VecAssembler<X64Relocation>,
    tree: &'a Tree,
    asides: Vec<Aside<'a>>,
    tables: Vec<u8>,
    table_offsets: Vec<(Bytes, i32)>,
    /// The bytes in use above `rsp`. The first word is where the search started.
    frame_size: i32,
    size: usize,
    /// How many repetitions are around the node. Outside all, a group has no earlier value to restore.
    loop_depth: usize,
    unsure: Label,
    out_of_steps: Label,
}

impl<'a> Emitter<'a> {
    fn label(&mut self) -> Label {
        self.out.new_dynamic_label()
    }

    /// A label for `code`, which must not fall through.
    fn aside(&mut self, code: impl FnOnce(&mut Self) + 'a) -> Label {
        let label = self.label();
        self.asides.push(Box::new(move |this| {
            x64!(this ; =>label);
            code(this);
        }));
        label
    }

    /// Counts a piece of code that pushes at most four words.
    fn grow(&mut self) -> Option<()> {
        self.size += 1;
        (self.size <= MOST_NODES).then_some(())
    }

    fn push_position(&mut self) {
        x64!(self ; mov [r10], rdx ; add r10, 8);
    }

    fn push_label(&mut self, label: Label) {
        x64!(self ; lea rax, [=>label] ; mov [r10], rax ; add r10, 8);
    }

    /// A label that drops some words and fails.
    fn dropping(&mut self, words: i32, fail: Label) -> Label {
        self.aside(move |this| x64!(this ; sub r10, 8 * words ; jmp =>fail))
    }

    fn count_step(&mut self) {
        let out_of_steps = self.out_of_steps;
        x64!(self ; dec r11 ; js =>out_of_steps);
    }

    fn outlook(&self, node: &Node) -> Outlook {
        Outlook::of(node, self.tree.is_unicode)
    }

    /// The offsets of a group's start and end from `r9`.
    fn edges(&self, group: usize) -> (i32, i32) {
        (4 * group as i32, 4 * (self.tree.groups + group) as i32)
    }

    /// `following` is the bytes with which the rest of the pattern may succeed.
    fn node(&mut self, node: &'a Node, following: Bytes, fail: Label) -> Option<Label> {
        self.grow()?;
        match node {
            Node::Set(_) => return self.sequence(std::slice::from_ref(node), following, fail),
            Node::Sequence(parts) => return self.sequence(parts, following, fail),
            Node::Alternatives(parts) => {
                return self.choice(parts.len(), fail, |this, index, fail| this.node(&parts[index], following, fail));
            }
            Node::Repeat(body, repeat) => return self.repeat(body, *repeat, following, fail),
            Node::Group(number, body) => return self.group(*number, body, following, fail),
            Node::Atomic(body) => return self.atomic(body, fail),
            Node::Look { body, is_behind, is_negated } => return self.look(body, *is_behind, *is_negated, fail),
            Node::Anchor(anchor) => self.anchor(*anchor, fail),
            Node::Reference(group) => self.reference(*group, fail),
        }
        Some(fail)
    }

    fn sequence(&mut self, parts: &'a [Node], following: Bytes, mut fail: Label) -> Option<Label> {
        let (is_unicode, mut after) = (self.tree.is_unicode, vec![following; parts.len()]);
        for index in (1..parts.len()).rev() {
            after[index - 1] = self.outlook(&parts[index]).before(after[index]);
        }
        let mut text = Vec::new();
        for (part, following) in parts.iter().zip(after) {
            self.grow()?;
            if let Node::Set(set) = part
                && let Some(bytes) = literal(set, is_unicode)
            {
                text.extend(bytes);
                continue;
            }
            self.text(&std::mem::take(&mut text), fail);
            match part {
                Node::Set(set) => self.character(Test::of(set, is_unicode), fail),
                _ => fail = self.node(part, following, fail)?,
            }
        }
        self.text(&text, fail);
        Some(fail)
    }

    fn group(&mut self, number: usize, body: &'a Node, following: Bytes, fail: Label) -> Option<Label> {
        let (start, end) = self.edges(number);
        if self.loop_depth == 0 {
            x64!(self ; mov [r9 + start], edx);
            let retry = self.node(body, following, fail)?;
            x64!(self ; mov [r9 + end], edx);
            return Some(self.aside(move |this| x64!(this ; mov DWORD [r9 + end], -1 ; jmp =>retry)));
        }
        let fail = self.preserving(&[number], fail)?;
        x64!(self ; mov [r9 + start], edx);
        let retry = self.node(body, following, fail)?;
        x64!(self ; mov [r9 + end], edx);
        Some(retry)
    }

    /// Pushes the edges of some groups, and gives a label that restores them and fails.
    fn preserving(&mut self, groups: &[usize], mut fail: Label) -> Option<Label> {
        for &group in groups {
            self.grow()?;
            let ((start, end), next) = (self.edges(group), fail);
            x64!(self ; mov eax, [r9 + start] ; mov [r10], eax ; mov eax, [r9 + end] ; mov [r10 + 4], eax ; add r10, 8);
            fail = self.aside(move |this| {
                x64!(this ; sub r10, 8 ; mov eax, [r10] ; mov [r9 + start], eax);
                x64!(this ; mov eax, [r10 + 4] ; mov [r9 + end], eax ; jmp =>next);
            });
        }
        Some(fail)
    }

    /// Stores the top of the stack and the position in the frame. Nothing backtracks into the code that uses them, so
    /// one place is enough.
    fn mark(&mut self) -> (i32, i32) {
        let (top, position) = (self.frame_size, self.frame_size + 8);
        self.frame_size += 16;
        x64!(self ; mov [rsp + top], r10 ; mov [rsp + position], rdx);
        (top, position)
    }

    fn atomic(&mut self, body: &'a Node, fail: Label) -> Option<Label> {
        let fail = self.preserving(&body.groups(), fail)?;
        let (top, _) = self.mark();
        self.node(body, Bytes::ALL, fail)?;
        x64!(self ; mov r10, [rsp + top]);
        Some(fail)
    }

    fn look(&mut self, body: &'a Node, is_behind: bool, is_negated: bool, fail: Label) -> Option<Label> {
        let (groups, holds) = (body.groups(), self.label());
        let fail = self.preserving(&groups, fail)?;
        let (top, position) = self.mark();
        let mismatch = if is_negated { holds } else { fail };
        if is_behind {
            let parts = if let Node::Alternatives(parts) = body { parts } else { std::slice::from_ref(body) };
            self.choice(parts.len(), mismatch, |this, index, fail| {
                this.step_back(parts[index].width().filter(|_| groups.is_empty())?, fail)?;
                this.node(&parts[index], Bytes::ALL, fail)
            })?;
        } else {
            self.node(body, Bytes::ALL, mismatch)?;
        }
        x64!(self ; mov r10, [rsp + top]);
        if is_negated {
            x64!(self ; jmp =>fail);
        }
        x64!(self ; =>holds ; mov rdx, [rsp + position]);
        Some(fail)
    }
}
