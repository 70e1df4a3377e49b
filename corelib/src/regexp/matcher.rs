//! A pattern compiled for subjects of one encoding, and the choice of engine for each search.
//!
//! Every pattern starts on Oniguruma, which compiles quickly. One that is used much gets machine code, and one that
//! backtracks without end gets an automaton, if it can have those. All give the same answers.

use super::automaton::Automaton;
use super::oniguruma::{Failure, Program};
use super::{Direction, Groups, SYNTAX_OPTIONS};
use std::cell::{Cell, OnceCell};
use truby_regexp::tree::Tree;
use truby_regexp::{Context, Native, Outcome};
use truby_runtime::{Encoding, gc, vm};

/// About how many bytes Oniguruma searches in the time that making machine code takes: to start with, and for each
/// byte of the pattern.
const COMPILATION_COST: usize = 15_000;
const COST_PER_BYTE: usize = 400;
/// What starting a search costs, in the same unit.
const SEARCH_COST: usize = 32;
/// A search may well stop long before the end of its subject.
const LIKELY_BYTES: usize = 128;
/// How many steps machine code takes in the time of one of Oniguruma's retries.
const STEPS_PER_RETRY: u64 = 8;

/// When patterns get machine code.
#[derive(Clone, Copy, Default)]
pub enum Compilation {
    #[default]
    Never,
    WhenHot,
    AtOnce,
}

/// Holds for the patterns that are made afterwards.
pub fn set_compilation(compilation: Compilation) {
    vm().state::<Cell<Compilation>>().set(compilation);
}

#[derive(Clone, Copy)]
pub struct Query {
    /// How many bytes of the subject the pattern cannot see. The offset and the answer count from there.
    pub origin: usize,
    pub offset: usize,
    pub way: Direction,
}

pub struct Matcher {
    pub program: Program,
    text: Box<[u8]>,
    encoding: Encoding,
    options: u32,
    /// How much more Oniguruma searches before there is machine code.
    patience: Cell<usize>,
    native: OnceCell<Option<Native>>,
    automaton: OnceCell<Option<Box<Automaton>>>,
}

impl Matcher {
    /// `text` is in Oniguruma's dialect.
    pub fn compile(text: Vec<u8>, encoding: Encoding, options: u32) -> Result<Matcher, String> {
        let program = Program::compile(&text, encoding, options & SYNTAX_OPTIONS)?;
        let patience = Cell::new(match vm().state::<Cell<Compilation>>().get() {
            Compilation::Never => usize::MAX,
            Compilation::WhenHot => COMPILATION_COST + COST_PER_BYTE * text.len(),
            Compilation::AtOnce => 0,
        });
        let (native, automaton) = Default::default();
        Ok(Matcher { program, text: text.into(), encoding, options, patience, native, automaton })
    }

    fn tree(&self) -> Option<Tree> {
        let is_unicode = match self.encoding {
            Encoding::US_ASCII | Encoding::BINARY => false,
            Encoding::UTF_8 => true,
            _ => return None,
        };
        let context = Context { options: self.options, is_unicode, has_names: !self.program.names().is_empty() };
        truby_regexp::parse(&self.text, context).filter(|tree| tree.groups == self.program.groups)
    }

    fn automaton(&self) -> Option<&Automaton> {
        self.automaton.get_or_init(|| Automaton::new(&self.tree()?).map(Box::new)).as_deref()
    }

    pub fn is_linear(&self) -> bool {
        self.automaton().is_some_and(|automaton| automaton.is_exact)
    }

    #[inline(always)]
    fn native(&self) -> Option<&Native> {
        self.native.get()?.as_ref()
    }

    /// A `StringScanner` can start a search inside a character. Only Oniguruma knows what that means.
    #[inline(always)]
    fn starts_inside_character(&self, subject: &[u8], query: Query) -> bool {
        self.encoding == Encoding::UTF_8 && matches!(subject.get(query.offset), Some(0x80..0xc0))
    }

    /// Whether it is plain that no match starts with `byte`.
    #[inline(always)]
    pub fn rules_out(&self, byte: u8) -> bool {
        self.native().is_some_and(|native| !native.may_start_with(byte))
    }

    /// Searches with machine code, if there is some. `groups` starts unset.
    #[inline(always)]
    pub fn search_natively(&self, subject: &[u8], query: Query, retries: u64, groups: &mut Groups) -> Outcome {
        let Some(native) = self.native().filter(|_| query.way != Direction::Backward) else { return Outcome::Unsure };
        if self.starts_inside_character(subject, query) {
            return Outcome::Unsure;
        }
        // A pattern that has needed its automaton once is soon handed to it again.
        let has_way_out = self.automaton.get().and_then(Option::as_ref).is_some_and(|automaton| automaton.is_exact);
        let steps =
            if has_way_out { retries / STEPS_PER_RETRY.pow(2) } else { retries.saturating_mul(STEPS_PER_RETRY) };
        native.search(subject, query.offset, query.way == Direction::Here, steps, &mut groups.0)
    }

    /// `is_doubtful` says that machine code was unsure of this very search.
    pub fn search(
        &self,
        subject: &[u8],
        query: Query,
        retries: u64,
        is_doubtful: bool,
    ) -> Result<Option<Groups>, Failure> {
        let is_doubtful = is_doubtful && self.native.get().is_some();
        let cost = SEARCH_COST + (subject.len() - query.offset).min(LIKELY_BYTES);
        self.patience.update(|patience| patience.saturating_sub(cost));
        if self.patience.get() == 0 {
            let account = |native: &Native| gc::account(native.memory_usage());
            self.native.get_or_init(|| Native::compile(&self.tree()?).inspect(account));
        }
        let mut groups = Groups::unset(self.program.groups);
        match if is_doubtful { Outcome::Unsure } else { self.search_natively(subject, query, retries, &mut groups) } {
            Outcome::Match => Ok(Some(groups)),
            Outcome::Mismatch => Ok(None),
            Outcome::OutOfSteps => Err(Failure::OutOfRetries),
            Outcome::Unsure => self.program.search(subject, query.offset, query.way, retries),
        }
    }

    /// The outcome of a search that backtracked too much, if an automaton can tell it.
    #[cold]
    pub fn settle(&self, subject: &[u8], query: Query) -> Option<Option<Groups>> {
        match query.way {
            _ if self.starts_inside_character(subject, query) => None,
            Direction::Backward => self.automaton()?.search(subject, 0, false, 1).filter(Option::is_none),
            way => self.automaton()?.search(subject, query.offset, way == Direction::Here, self.program.groups),
        }
    }
}
