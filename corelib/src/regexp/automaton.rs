//! Matching without backtracking, in time that is linear in the subject, for the patterns that allow it.
//!
//! An automaton matches at least what its pattern does. Where it may match more, or choose another match or other
//! groups than backtracking would, it is marked as inexact.

use super::Groups;
use regex_automata::{Anchored, Input, meta};
use regex_syntax::hir::{
    Capture, Class, ClassBytes, ClassBytesRange, ClassUnicodeRange, Hir, HirKind, Look, Repetition,
};
use std::cell::RefCell;
use truby_regexp::tree::{Anchor, Node, Repeat, Set, Tree};
use truby_runtime::gc;

const MOST_BYTES: usize = 1 << 20;

/// The long s and the Kelvin sign, as ranges.
const FOLDING_TO_ASCII: [(char, char); 2] = [('\u{17f}', '\u{17f}'), ('\u{212a}', '\u{212a}')];
/// The characters that fold to several ASCII letters.
const LIGATURES: [char; 9] = ['ß', 'ẞ', 'ﬀ', 'ﬁ', 'ﬂ', 'ﬃ', 'ﬄ', 'ﬅ', 'ﬆ'];

pub struct Automaton {
    regex: meta::Regex,
    cache: RefCell<meta::Cache>,
    pub is_exact: bool,
    quirks: Quirks,
    /// For a pattern with `\Z`, the automaton for subjects that end with a newline.
    for_last_newline: Option<Box<Automaton>>,
}

/// What makes an automaton differ from its pattern on some subjects.
#[derive(Default)]
struct Quirks {
    /// Its `^` matches after a newline that ends the subject, where Ruby's does not.
    has_line_start: bool,
    /// Its `\Z` is either `\z` or `$`.
    has_last_line_end: bool,
    /// One of the `LIGATURES` may match several of the pattern's letters, which it knows nothing of.
    folds_ligatures: bool,
}

impl Automaton {
    pub fn new(tree: &Tree) -> Option<Automaton> {
        let mut automaton = Automaton::build(tree, Look::End)?;
        if automaton.quirks.has_last_line_end {
            automaton.for_last_newline = Some(Automaton::build(tree, Look::EndLF)?.into());
        }
        Some(automaton)
    }

    fn build(tree: &Tree, last_line_end: Look) -> Option<Automaton> {
        let mut builder =
            Builder { is_unicode: tree.is_unicode, last_line_end, is_exact: true, quirks: Quirks::default() };
        let hir = builder.build(&tree.root).filter(|_| !tree.has_references)?;
        let config = meta::Config::new().utf8_empty(tree.is_unicode).nfa_size_limit(Some(MOST_BYTES));
        let regex = meta::Builder::new().configure(config).build_from_hir(&hir).ok()?;
        gc::account(regex.memory_usage());
        let (cache, Builder { is_exact, quirks, .. }) = (regex.create_cache().into(), builder);
        Some(Automaton { regex, cache, is_exact, quirks, for_last_newline: None })
    }

    /// Finds the first `count` groups of a match, or that there is none. The outer `None` means that it cannot tell.
    pub fn search(&self, subject: &[u8], offset: usize, is_anchored: bool, count: usize) -> Option<Option<Groups>> {
        let (rest, quirks) = (&subject[offset..], &self.quirks);
        if quirks.folds_ligatures && String::from_utf8_lossy(rest).contains(LIGATURES) {
            return None;
        }
        let has_last_newline = subject.ends_with(b"\n");
        let automaton = self.for_last_newline.as_deref().filter(|_| has_last_newline).unwrap_or(self);
        let is_misled = |groups: &Groups| {
            let whole = groups.whole();
            let passes_line_end =
                || subject[..subject.len() - 1].iter().take(whole.end + 1).skip(whole.start).any(|&byte| byte == b'\n');
            quirks.has_line_start && whole.end == subject.len() || quirks.has_last_line_end && passes_line_end()
        };
        let is_sure = |groups: &Groups| self.is_exact && !(has_last_newline && is_misled(groups));
        Some(automaton.run(subject, offset, is_anchored, count)).filter(|found| found.as_ref().is_none_or(is_sure))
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
    /// What stands in for `\Z`.
    last_line_end: Look,
    is_exact: bool,
    quirks: Quirks,
}

impl Builder {
    fn build(&mut self, node: &Node) -> Option<Hir> {
        self.is_exact &= !matches!(node, Node::Atomic(_) | Node::Look { .. });
        Some(match node {
            Node::Set(set) => self.class(set),
            Node::Anchor(anchor) => self.anchor(*anchor),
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

    fn anchor(&mut self, anchor: Anchor) -> Hir {
        self.quirks.has_line_start |= anchor == Anchor::LineStart;
        self.quirks.has_last_line_end |= anchor == Anchor::EndOfLastLine;
        Hir::look(match anchor {
            Anchor::LineStart => Look::StartLF,
            Anchor::LineEnd => Look::EndLF,
            Anchor::Start => Look::Start,
            Anchor::End => Look::End,
            Anchor::EndOfLastLine => self.last_line_end,
            Anchor::Boundary if !self.is_unicode => Look::WordAscii,
            Anchor::NoBoundary if !self.is_unicode => Look::WordAsciiNegate,
            Anchor::Boundary | Anchor::NoBoundary | Anchor::SearchStart => {
                self.is_exact = false;
                return Hir::empty();
            }
        })
    }

    fn class(&mut self, set: &Set) -> Hir {
        if self.is_unicode {
            let mut members = set.members.clone();
            if !set.is_whole {
                // Only plain letters combine to match a ligature, and the first is one of these.
                let is_letter =
                    |cases: [char; 2]| members.ranges() == cases.map(|case| ClassUnicodeRange::new(case, case));
                self.quirks.folds_ligatures |= is_letter(['F', 'f']) || is_letter(['S', 's']);
                self.is_exact = false;
                let doubtful: &[_] = if set.is_folded { &FOLDING_TO_ASCII } else { &[('\u{80}', char::MAX)] };
                for &(first, last) in doubtful {
                    members.push(ClassUnicodeRange::new(first, last));
                }
            }
            return Hir::class(Class::Unicode(members));
        }
        let byte = |member: char| u8::try_from(member).ok();
        let ranges = set
            .members
            .iter()
            .filter_map(|range| Some(ClassBytesRange::new(byte(range.start())?, byte(range.end()).unwrap_or(u8::MAX))));
        Hir::class(Class::Bytes(ClassBytes::new(ranges)))
    }
}
