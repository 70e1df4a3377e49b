//! A pattern compiled for subjects of one encoding, and the choice of engine for each search.
//!
//! Every pattern starts on Oniguruma, which compiles quickly. One that is used much, or that backtracks without end,
//! also gets an automaton if it can have one. Both give the same answers.

use super::SYNTAX_OPTIONS;
use super::automaton::Automaton;
use super::engine::{Direction, Failure, Groups, Program};
use super::syntax;
use std::cell::{Cell, OnceCell};
use truby_runtime::Encoding;

/// About how many bytes Oniguruma searches in the time that building an automaton takes.
const HOT: usize = 100_000;
/// What starting a search costs, in the same unit.
const SEARCH_COST: usize = 32;
/// A search may well stop long before the end of its subject.
const LIKELY_BYTES: usize = 256;

#[derive(Clone, Copy)]
pub struct Query {
    /// How many bytes of the subject the pattern cannot see. The offset and the answer count from there.
    pub origin: usize,
    pub offset: usize,
    pub way: Direction,
    /// If not, the answer may have only the whole match.
    pub wants_groups: bool,
}

pub struct Matcher {
    pub program: Program,
    text: Box<[u8]>,
    encoding: Encoding,
    options: u32,
    heat: Cell<usize>,
    automaton: OnceCell<Option<Box<Automaton>>>,
}

impl Matcher {
    /// `text` is in Oniguruma's dialect.
    pub fn compile(text: Vec<u8>, encoding: Encoding, options: u32) -> Result<Matcher, String> {
        let program = Program::compile(&text, encoding, options & SYNTAX_OPTIONS)?;
        Ok(Matcher { program, text: text.into(), encoding, options, heat: Cell::new(0), automaton: OnceCell::new() })
    }

    fn automaton(&self) -> Option<&Automaton> {
        let build = || {
            let is_unicode = match self.encoding {
                Encoding::US_ASCII | Encoding::BINARY => false,
                Encoding::UTF_8 => true,
                _ => return None,
            };
            let tree = syntax::parse(&self.text, self.options, is_unicode, !self.program.names().is_empty())?;
            Automaton::new(tree, is_unicode).map(Box::new)
        };
        self.automaton.get_or_init(build).as_deref()
    }

    pub fn is_linear(&self) -> bool {
        self.automaton().is_some_and(|automaton| automaton.is_exact)
    }

    fn group_count(&self, query: Query) -> usize {
        if query.wants_groups { self.program.groups } else { 1 }
    }

    #[inline]
    pub fn search(&self, subject: &[u8], query: Query, retries: u64) -> Result<Option<Groups>, Failure> {
        let Query { offset, way, wants_groups, .. } = query;
        if self.heat.get() < HOT {
            self.heat.set(self.heat.get() + SEARCH_COST + (subject.len() - offset).min(LIKELY_BYTES));
        } else if let Some(automaton) = self.automaton()
            && automaton.is_exact
            && (automaton.is_one_pass || !wants_groups)
            && way != Direction::Backward
            && let Some(outcome) = automaton.search(subject, offset, way == Direction::Here, self.group_count(query))
        {
            return Ok(outcome);
        }
        self.program.search(subject, offset, way, retries)
    }

    /// The outcome of a search that Oniguruma did not finish, if an automaton can tell it.
    #[cold]
    pub fn settle(&self, subject: &[u8], query: Query) -> Option<Option<Groups>> {
        match query.way {
            Direction::Backward => self.automaton()?.search(subject, 0, false, 1).filter(Option::is_none),
            way => self.automaton()?.search(subject, query.offset, way == Direction::Here, self.group_count(query)),
        }
    }
}
