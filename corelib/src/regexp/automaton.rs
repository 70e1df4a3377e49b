//! Matching without backtracking, in time that is linear in the subject, for the patterns that allow it.

use super::engine::Groups;
use super::syntax::{LastNewline, Tree};
use regex_automata::dfa::onepass;
use regex_automata::nfa::thompson;
use regex_automata::util::primitives::NonMaxUsize;
use regex_automata::{Anchored, Input, meta};
use smallvec::{SmallVec, smallvec};
use std::cell::RefCell;
use truby_runtime::gc;

const MOST_BYTES: usize = 1 << 20;

pub struct Automaton {
    regex: meta::Regex,
    cache: RefCell<meta::Cache>,
    pub is_exact: bool,
    /// Whether it finds groups as quickly as it finds matches.
    pub is_one_pass: bool,
    last_newline: LastNewline,
}

impl Automaton {
    pub fn new(tree: Tree, is_unicode: bool) -> Option<Automaton> {
        let config = meta::Config::new().utf8_empty(is_unicode).nfa_size_limit(Some(MOST_BYTES));
        let regex = meta::Builder::new().configure(config).build_from_hir(&tree.hir).ok()?;
        let is_one_pass = regex.captures_len() == 1 || {
            let nfa = thompson::Compiler::new()
                .configure(thompson::Config::new().utf8(is_unicode))
                .build_from_hir(&tree.hir)
                .ok()?;
            onepass::Builder::new()
                .configure(onepass::Config::new().size_limit(Some(MOST_BYTES)))
                .build_from_nfa(nfa)
                .is_ok()
        };
        gc::account(regex.memory_usage());
        let (cache, Tree { is_exact, last_newline, .. }) = (regex.create_cache().into(), tree);
        Some(Automaton { regex, cache, is_exact, is_one_pass, last_newline })
    }

    /// Finds the first `count` groups of a match, or that there is none. The outer `None` means that it cannot tell.
    #[inline]
    pub fn search(&self, subject: &[u8], offset: usize, is_anchored: bool, count: usize) -> Option<Option<Groups>> {
        let doubt = if subject.ends_with(b"\n") { self.last_newline } else { LastNewline::Ordinary };
        if doubt == LastNewline::Unknown {
            return None;
        }
        let is_sure =
            |groups: &Groups| self.is_exact && (doubt == LastNewline::Ordinary || groups.whole().end < subject.len());
        Some(self.run(subject, offset, is_anchored, count)).filter(|found| found.as_ref().is_none_or(is_sure))
    }

    #[inline]
    fn run(&self, subject: &[u8], offset: usize, is_anchored: bool, count: usize) -> Option<Groups> {
        let input =
            Input::new(subject).range(offset..).anchored(if is_anchored { Anchored::Yes } else { Anchored::No });
        let cache = &mut self.cache.borrow_mut();
        if count == 1 {
            return self.regex.search_with(cache, &input).map(|found| Groups::whole_only(found.range()));
        }
        let mut slots: SmallVec<[Option<NonMaxUsize>; 32]> = smallvec![None; count * 2];
        self.regex.search_slots_with(cache, &input, &mut slots)?;
        let (starts, ends) = (slots.iter().step_by(2), slots[1..].iter().step_by(2));
        Some(Groups(starts.chain(ends).map(|slot| slot.map_or(-1, |offset| offset.get() as i32)).collect()))
    }
}
