//! Matching without backtracking, in time that is linear in the subject, for the patterns that allow it.
//!
//! An automaton matches at least what its pattern does. Where it may match more, or choose another match or other
//! groups than backtracking would, it is marked as inexact.

use super::engine::Groups;
use regex_automata::{Anchored, Input, meta};
use regex_syntax::hir::{Capture, Class, ClassBytes, ClassBytesRange, Hir, HirKind, Look, Repetition};
use std::cell::RefCell;
use truby_regexp::tree::{Anchor, Node, Repeat, Set, Tree};
use truby_runtime::gc;

const MOST_BYTES: usize = 1 << 20;

/// How an automaton differs from its pattern at a newline that ends the subject.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LastNewline {
    Ordinary,
    /// Its `^` matches after that newline, where Ruby's does not.
    StartsLine,
    /// Its `\Z` fails before that newline.
    Unknown,
}

pub struct Automaton {
    regex: meta::Regex,
    cache: RefCell<meta::Cache>,
    pub is_exact: bool,
    last_newline: LastNewline,
}

impl Automaton {
    pub fn new(tree: &Tree) -> Option<Automaton> {
        let mut builder = Builder { is_unicode: tree.is_unicode, is_exact: true, last_newline: LastNewline::Ordinary };
        let hir = builder.build(&tree.root).filter(|_| !tree.has_references)?;
        let config = meta::Config::new().utf8_empty(tree.is_unicode).nfa_size_limit(Some(MOST_BYTES));
        let regex = meta::Builder::new().configure(config).build_from_hir(&hir).ok()?;
        gc::account(regex.memory_usage());
        let (cache, Builder { is_exact, last_newline, .. }) = (regex.create_cache().into(), builder);
        Some(Automaton { regex, cache, is_exact, last_newline })
    }

    /// Finds the first `count` groups of a match, or that there is none. The outer `None` means that it cannot tell.
    pub fn search(&self, subject: &[u8], offset: usize, is_anchored: bool, count: usize) -> Option<Option<Groups>> {
        let doubt = if subject.ends_with(b"\n") { self.last_newline } else { LastNewline::Ordinary };
        if doubt == LastNewline::Unknown {
            return None;
        }
        let is_sure =
            |groups: &Groups| self.is_exact && (doubt == LastNewline::Ordinary || groups.whole().end < subject.len());
        Some(self.run(subject, offset, is_anchored, count)).filter(|found| found.as_ref().is_none_or(is_sure))
    }

    fn run(&self, subject: &[u8], offset: usize, is_anchored: bool, count: usize) -> Option<Groups> {
        let input =
            Input::new(subject).range(offset..).anchored(if is_anchored { Anchored::Yes } else { Anchored::No });
        let mut slots = vec![None; count * 2];
        self.regex.search_slots_with(&mut self.cache.borrow_mut(), &input, &mut slots)?;
        let (starts, ends) = (slots.iter().step_by(2), slots[1..].iter().step_by(2));
        Some(Groups(starts.chain(ends).map(|slot| slot.map_or(-1, |offset| offset.get() as i32)).collect()))
    }
}

struct Builder {
    is_unicode: bool,
    is_exact: bool,
    last_newline: LastNewline,
}

impl Builder {
    fn build(&mut self, node: &Node) -> Option<Hir> {
        self.is_exact &= !matches!(node, Node::Atomic(_) | Node::Look { .. });
        Some(match node {
            Node::Set(set) => self.class(set)?,
            Node::Anchor(anchor) => self.anchor(*anchor)?,
            Node::Sequence(parts) => Hir::concat(parts.iter().map(|part| self.build(part)).collect::<Option<_>>()?),
            Node::Alternatives(parts) => {
                Hir::alternation(parts.iter().map(|part| self.build(part)).collect::<Option<_>>()?)
            }
            &Node::Repeat(ref body, Repeat { min, max, is_lazy }) => {
                let body = self.build(body)?;
                // Oniguruma has rules of its own for iterations that match nothing, and merges quantifiers that nest.
                let nests = matches!(body.kind(), HirKind::Repetition(_));
                self.is_exact &= body.properties().minimum_len() != Some(0) && !nests;
                Hir::repetition(Repetition { min, max, greedy: !is_lazy, sub: body.into() })
            }
            Node::Group(number, body) => {
                Hir::capture(Capture { index: *number as u32, name: None, sub: self.build(body)?.into() })
            }
            Node::Atomic(body) => self.build(body)?,
            Node::Look { .. } => Hir::empty(),
            Node::Reference(_) => return None,
        })
    }

    fn anchor(&mut self, anchor: Anchor) -> Option<Hir> {
        self.last_newline = self.last_newline.max(match anchor {
            Anchor::LineStart => LastNewline::StartsLine,
            Anchor::EndOfLastLine => LastNewline::Unknown,
            _ => LastNewline::Ordinary,
        });
        Some(Hir::look(match anchor {
            Anchor::LineStart => Look::StartLF,
            Anchor::LineEnd => Look::EndLF,
            Anchor::Start => Look::Start,
            Anchor::End | Anchor::EndOfLastLine => Look::End,
            Anchor::Boundary if !self.is_unicode => Look::WordAscii,
            Anchor::NoBoundary if !self.is_unicode => Look::WordAsciiNegate,
            _ => return None,
        }))
    }

    fn class(&self, set: &Set) -> Option<Hir> {
        if self.is_unicode {
            return set.is_whole.then(|| Hir::class(Class::Unicode(set.members.clone())));
        }
        let byte = |member: char| u8::try_from(member).ok();
        let ranges = set
            .members
            .iter()
            .filter_map(|range| Some(ClassBytesRange::new(byte(range.start())?, byte(range.end()).unwrap_or(u8::MAX))));
        Some(Hir::class(Class::Bytes(ClassBytes::new(ranges))))
    }
}
