//! What a Regexp means: its source, options and encoding, with a matcher for each encoding that it has met.
//!
//! Patterns hold no Ruby values. Recent ones are cached, so a Regexp that is built again is not compiled again.

use super::dialect::translate;
use super::matcher::{Matcher, Query};
use super::oniguruma::{self, Failure, Name};
use super::{FIXED_ENCODING, Groups, NO_ENCODING, display};
use crate::encoding::{Charset, CodeRange, Text, compatibility_error};
use crate::warning;
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};
use truby_regexp::Outcome;
use truby_runtime::error::argument_error;
use truby_runtime::{Cx, Encoding, Result, Str, Unwind, builtin, class, gc, raise, vm};

const CACHED_PATTERNS: usize = 1024;
/// How often a search may backtrack before it first stops to let signals, other threads and timeouts in.
const FIRST_RETRIES: u64 = 1 << 20;

pub struct Pattern {
    pub source: Box<[u8]>,
    pub encoding: Encoding,
    pub options: u32,
    pub names: Vec<Name>,
    /// For subjects in the pattern's own encoding and for those that are all ASCII.
    pub own: Matcher,
    /// The first of the others, which is mostly the only one.
    second: OnceCell<(Encoding, Rc<Matcher>)>,
    others: RefCell<Vec<(Encoding, Rc<Matcher>)>>,
}

type Key = (Box<[u8]>, Encoding, u32);

#[derive(Default)]
struct Cache(RefCell<FxHashMap<Key, Rc<Pattern>>>);

/// `Regexp.timeout`.
#[derive(Default)]
pub struct DefaultTimeout(pub Cell<Option<Duration>>);

fn regexp_error(problem: &str, source: &[u8], encoding: Encoding, options: u32) -> Unwind {
    raise(builtin::REGEXP_ERROR, format!("{problem}: {}", display::literal(source, encoding, options).to_text()))
}

impl Pattern {
    pub fn new(cx: Cx, source: Str, options: u32) -> Result<Rc<Pattern>> {
        let cache = &vm().state::<Cache>().0;
        let key = (source.bytes().into(), source.encoding(), options);
        if let Some(known) = cache.borrow().get(&key) {
            return Ok(known.clone());
        }
        let pattern = Pattern::compile(source, options);
        let mut warnings = oniguruma::take_warnings();
        // Oniguruma objects to a hyphen after a nested class, and CRuby does not.
        if source.bytes().windows(2).any(|pair| pair == b"]-") {
            warnings.retain(|warning| !warning.contains("'-'"));
        }
        let pattern = Rc::new(pattern.map_err(|problem| regexp_error(&problem, &key.0, key.1, options))?);
        gc::account(1024 + source.len() * 16);
        for warning in &warnings {
            let message = format!("{warning}: {}", display::literal(&key.0, key.1, 0).to_text());
            warning::warn(cx, message)?;
        }
        if warnings.is_empty() {
            let mut cache = cache.borrow_mut();
            if cache.len() == CACHED_PATTERNS {
                cache.clear();
            }
            cache.insert(key, pattern.clone());
        }
        Ok(pattern)
    }

    pub fn compile(source: Str, mut options: u32) -> std::result::Result<Pattern, String> {
        let mut encoding = source.encoding();
        if encoding.is_dummy() {
            return Err("can't make regexp with dummy encoding".into());
        }
        if options & NO_ENCODING != 0 && encoding != Encoding::BINARY {
            if !source.is_ascii() {
                return Err("/.../n has a non escaped non ASCII character in non ASCII-8BIT script".into());
            }
            encoding = Encoding::BINARY;
        }
        if !encoding.is_ascii_compatible() && !source.is_valid() {
            return Err("invalid multibyte character".into());
        }
        let plain = translate(source.bytes(), encoding, options, Encoding::US_ASCII)?;
        let own = match plain.encoding {
            Some(tied) if tied != encoding && options & (FIXED_ENCODING | NO_ENCODING) != 0 => {
                return Err("incompatible character encoding".into());
            }
            Some(tied) => {
                options |= FIXED_ENCODING;
                tied
            }
            None if options & FIXED_ENCODING != 0 => encoding,
            None => Encoding::US_ASCII,
        };
        let translation =
            if own == Encoding::US_ASCII { plain } else { translate(source.bytes(), encoding, options, own)? };
        let matcher = Matcher::compile(translation.text, own, options)?;
        Ok(Pattern {
            source: source.bytes().into(),
            encoding: own,
            options,
            names: matcher.program.names(),
            own: matcher,
            second: OnceCell::new(),
            others: RefCell::default(),
        })
    }

    /// The numbers of the groups that are called `name`.
    pub fn groups_named(&self, name: &[u8]) -> Option<&[usize]> {
        self.names.iter().find(|known| *known.0 == *name).map(|known| &*known.1)
    }

    /// The matcher for `subject`, unless that is the pattern's own.
    fn other_matcher(&self, cx: Cx, subject: Str) -> Result<Option<Rc<Matcher>>> {
        if subject.is_ascii() && self.encoding.is_ascii_compatible() {
            return Ok(None);
        }
        subject.check_valid()?;
        let encoding = subject.encoding();
        if encoding == self.encoding {
            return Ok(None);
        }
        if self.options & FIXED_ENCODING != 0 || !encoding.is_ascii_compatible() {
            let (own, other) = (self.encoding.shown_name(), encoding.shown_name());
            let message = format!("incompatible encoding regexp match ({own} regexp with {other} string)");
            return Err(compatibility_error(message));
        }
        if let Some((_, known)) = self.others.borrow().iter().find(|(known, _)| *known == encoding) {
            return Ok(Some(known.clone()));
        }
        let matcher = translate(&self.source, Encoding::US_ASCII, self.options, encoding)
            .map_err(String::from)
            .and_then(|translation| Matcher::compile(translation.text, encoding, self.options))
            .map_err(|problem| regexp_error(&problem, &self.source, self.encoding, self.options));
        oniguruma::take_warnings();
        let matcher = Rc::new(matcher?);
        self.others.borrow_mut().push((encoding, matcher.clone()));
        self.second.get_or_init(|| (encoding, matcher.clone()));
        if self.options & NO_ENCODING != 0 && encoding != Encoding::BINARY {
            let message = format!("historical binary regexp match /.../n against {} string", encoding.shown_name());
            unchanged_by(subject, || warning::warn(cx, message))?;
            subject.check_valid()?;
        }
        Ok(Some(matcher))
    }

    /// The matcher for `subject`, if nothing has to be checked or compiled first.
    #[inline(always)]
    pub fn ready_matcher(&self, subject: Str) -> Option<&Matcher> {
        match subject.code_range() {
            CodeRange::Valid if subject.encoding() == self.encoding => Some(&self.own),
            CodeRange::Valid => {
                self.second.get().filter(|second| second.0 == subject.encoding()).map(|second| &*second.1)
            }
            _ => (subject.is_ascii() && self.encoding.is_ascii_compatible()).then_some(&self.own),
        }
    }

    /// Says whether there is a match, and then leaves it in `groups`, which start unset.
    #[inline(never)]
    pub fn search(
        self: &Rc<Pattern>,
        cx: Cx,
        subject: Str,
        query: Query,
        timeout: &Cell<Option<Duration>>,
        groups: &mut Groups,
    ) -> Result<bool> {
        let is_inside = query.origin + query.offset <= subject.len() && subject.len() <= oniguruma::LONGEST_SUBJECT;
        let outcome = self
            .ready_matcher(subject)
            .filter(|_| is_inside)
            .map(|matcher| matcher.search_natively(&subject.bytes()[query.origin..], query, FIRST_RETRIES, groups));
        if let Some(outcome @ (Outcome::Match | Outcome::Mismatch)) = outcome {
            return Ok(outcome == Outcome::Match);
        }
        // A long search polls, and by then nothing may refer to the Regexp.
        let found =
            self.clone().search_patiently(cx, subject, query, timeout.get(), outcome == Some(Outcome::Unsure))?;
        Ok(found.map(|found| *groups = found).is_some())
    }

    /// A search that runs long is started again with twice the allowance, after a poll.
    #[inline(never)]
    fn search_patiently(
        &self,
        cx: Cx,
        subject: Str,
        query: Query,
        timeout: Option<Duration>,
        is_doubtful: bool,
    ) -> Result<Option<Groups>> {
        check_length(subject)?;
        let (mut retries, mut started) = (FIRST_RETRIES, None);
        loop {
            let other = self.other_matcher(cx, subject)?;
            if query.origin + query.offset > subject.len() {
                return Ok(None);
            }
            let matcher = other.as_deref().unwrap_or(&self.own);
            match matcher.search(&subject.bytes()[query.origin..], query, retries, is_doubtful) {
                Ok(groups) => return Ok(groups),
                Err(Failure::Other(problem)) => {
                    return Err(regexp_error(&problem, &self.source, self.encoding, self.options));
                }
                Err(Failure::OutOfRetries) => retries = retries.saturating_mul(2),
            }
            // Quick searches never read the clock, so the time counts from the end of the first allowance.
            let started = *started.get_or_insert_with(Instant::now);
            let outcome = matcher.settle(&subject.bytes()[query.origin..], query);
            if timeout.or(vm().state::<DefaultTimeout>().0.get()).is_some_and(|timeout| started.elapsed() > timeout) {
                return Err(raise(class!("Regexp::TimeoutError"), "regexp match timeout"));
            }
            if let Some(groups) = outcome {
                return Ok(groups);
            }
            unchanged_by(subject, || cx.poll())?;
        }
    }
}

#[inline]
pub fn check_length(subject: Str) -> Result<()> {
    if subject.len() > oniguruma::LONGEST_SUBJECT { Err(argument_error("string too long to match")) } else { Ok(()) }
}

/// Runs Ruby code in the middle of a search, whose offsets must stay inside `subject`.
fn unchanged_by(subject: Str, run: impl FnOnce() -> Result<()>) -> Result<()> {
    let before = (subject.len(), subject.encoding());
    run()?;
    if (subject.len(), subject.encoding()) == before { Ok(()) } else { Err(modified()) }
}

#[cold]
pub fn modified() -> Unwind {
    raise(builtin::RUNTIME_ERROR, "string modified")
}
