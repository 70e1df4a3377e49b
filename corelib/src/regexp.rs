//! Regexp, MatchData, and the methods of String that take a pattern.

mod automaton;
mod dialect;
mod display;
mod groups;
mod last_match;
mod match_data;
mod matcher;
mod matches;
mod needle;
#[allow(unsafe_code)]
mod oniguruma;
mod pattern;
mod searching;
mod split;
mod substitute;

use crate::encoding::{Charset, Text};
use crate::warning;
pub use groups::{Direction, Groups};
pub use match_data::MatchData;
use matcher::Query;
pub use matcher::{Compilation, set_compilation};
use pattern::{DefaultTimeout, Pattern};
pub(crate) use searching::search;
use std::cell::{Cell, OnceCell};
use std::hash::BuildHasher;
use std::rc::Rc;
use std::time::Duration;
pub use truby_regexp::{EXTENDED, IGNORE_CASE, MULTILINE};
use truby_runtime::error::{argument_error, type_error};
use truby_runtime::gc::Tracer;
use truby_runtime::{
    Array, Class, Cx, Encoding, Field, Foreign, Gc, Hash, Keywords, Result, Str, Value, builtin, primitive, raise, sym,
    vm,
};

pub const FIXED_ENCODING: u32 = 16;
pub const NO_ENCODING: u32 = 32;
const SYNTAX_OPTIONS: u32 = IGNORE_CASE | EXTENDED | MULTILINE;
const ALL_OPTIONS: u32 = SYNTAX_OPTIONS | FIXED_ENCODING | NO_ENCODING;

#[derive(Default)]
pub struct Regexp {
    pattern: OnceCell<Rc<Pattern>>,
    /// The answer of `source`, made when first asked for.
    source: Field<Option<Str>>,
    timeout: Cell<Option<Duration>>,
}

impl Foreign for Regexp {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.source.get());
    }
}

impl Regexp {
    pub fn new(cx: Cx, source: Str, options: u32) -> Result<Gc<Regexp>> {
        let pattern = Pattern::new(cx, source, options & ALL_OPTIONS)?.into();
        Ok(Gc::new(builtin::REGEXP, Regexp { pattern, ..Regexp::default() }))
    }

    #[inline]
    fn pattern(&self) -> Result<&Rc<Pattern>> {
        self.pattern.get().ok_or_else(|| type_error("uninitialized Regexp"))
    }

    /// The source, the encoding and the options.
    pub fn parts(&self) -> Result<(&[u8], Encoding, u32)> {
        self.pattern().map(|pattern| (&*pattern.source, pattern.encoding, pattern.options))
    }

    /// Looks for a match from a byte offset, without touching `$~`.
    #[inline(always)]
    pub fn find(&self, cx: Cx, subject: Str, offset: usize, way: Direction) -> Result<Option<Groups>> {
        self.find_in_tail(cx, subject, 0, offset, way)
    }

    /// The same, as if the subject began at `origin`.
    #[inline(always)]
    pub fn find_in_tail(
        &self,
        cx: Cx,
        subject: Str,
        origin: usize,
        offset: usize,
        way: Direction,
    ) -> Result<Option<Groups>> {
        let mut groups = Groups::unset(self.pattern()?.own.program.groups);
        let query = Query { origin, offset, way };
        Ok(self.pattern()?.search(cx, subject, query, &self.timeout, &mut groups)?.then_some(groups))
    }

    /// Whether it is plain, without a search, that no match starts at a byte offset.
    #[inline(always)]
    pub fn rules_out(&self, subject: Str, offset: usize) -> bool {
        let matcher = self.pattern.get().and_then(|pattern| pattern.ready_matcher(subject));
        matcher.zip(subject.bytes().get(offset)).is_some_and(|(matcher, &byte)| matcher.rules_out(byte))
    }

    fn names(&self) -> Result<impl Iterator<Item = (Str, &[usize])>> {
        let pattern = self.pattern()?;
        Ok(pattern.names.iter().map(|(name, groups)| (Str::new(name, pattern.encoding), &**groups)))
    }
}

/// The encoding that the characters and escapes in the pieces of a source tie it to.
pub fn tied_encoding(pieces: impl Iterator<Item = Str>) -> Result<Option<Encoding>> {
    let tie = |piece: Str| {
        let piece = Some(piece).filter(|piece| piece.is_valid())?;
        dialect::translate(piece.bytes(), piece.encoding(), 0, Encoding::US_ASCII).ok()?.encoding
    };
    pieces.filter_map(tie).filter(|&tied| tied != Encoding::US_ASCII).try_fold(None, |known: Option<Encoding>, tied| {
        match known {
            Some(known) if known != tied => {
                let names = format!("{} and {}", known.name(), tied.name());
                Err(raise(builtin::REGEXP_ERROR, format!("encoding mismatch in dynamic regexp : {names}")))
            }
            _ => Ok(Some(tied)),
        }
    })
}

/// The value of a literal with interpolation.
#[primitive("Primitive.regexp")]
fn literal(cx: Cx, source: Str, options: i64) -> Result {
    Ok(Regexp::new(cx, source, options as u32)?.value().freeze())
}

/// The value of any other literal. It is compiled when the program first reaches it, so a fault shows only then.
#[primitive("Primitive.static_regexp")]
fn static_literal(cx: Cx, source: Str, options: i64) -> Result {
    literal(cx, source, options).or_else(|unwind| {
        let message = cx.to_s(unwind.rescue(builtin::REGEXP_ERROR)?)?;
        Err(raise(builtin::SYNTAX_ERROR, message.to_text()))
    })
}

#[primitive("Regexp.__allocate")]
fn allocate(this: Class) -> Gc<Regexp> {
    Gc::new(this, Regexp::default())
}

fn parse_options(cx: Cx, options: Value) -> Result<u32> {
    if let Some(bits) = options.as_fixnum() {
        return Ok(bits as u32 & ALL_OPTIONS);
    }
    if let Some(letters) = cx.try_to_str(options)? {
        let unknown = || argument_error(format!("unknown regexp option: {}", letters.to_text()));
        return letters
            .bytes()
            .iter()
            .try_fold(0, |all, &letter| Ok(all | display::option(letter).ok_or_else(unknown)?));
    }
    if options.is_truthy() && options != Value::TRUE {
        let message = format!("expected true or false as ignorecase: {}", cx.inspect(options)?.to_text());
        warning::warn_verbose(cx, message)?;
    }
    Ok(if options.is_truthy() { IGNORE_CASE } else { 0 })
}

fn pattern_of_arguments(cx: Cx, source: Value, options: Option<Value>) -> Result<Rc<Pattern>> {
    if let Some(other) = source.cast::<Gc<Regexp>>() {
        if options.is_some_and(|options| !options.is_nil()) {
            warning::warn(cx, "flags ignored")?;
        }
        return other.pattern().cloned();
    }
    let options = parse_options(cx, options.into())?;
    Pattern::new(cx, cx.convert(source)?, options)
}

fn parse_timeout(cx: Cx, timeout: Value) -> Result<Option<Duration>> {
    match cx.convert::<Option<f64>>(timeout)? {
        None => Ok(None),
        Some(seconds) if seconds > 0.0 => Ok(Some(Duration::from_nanos((seconds * 1e9) as u64))),
        Some(_) => Err(argument_error(format!("invalid timeout: {}", cx.to_s(timeout)?.to_text()))),
    }
}

fn fill(this: Gc<Regexp>, pattern: Rc<Pattern>, timeout: Option<Duration>) -> Result<Gc<Regexp>> {
    this.value().check_mutable()?;
    this.pattern.set(pattern).map_err(|_| type_error("already initialized regexp"))?;
    this.timeout.set(timeout);
    Ok(this)
}

#[primitive("Regexp#initialize", "Regexp#__initialize", private)]
fn initialize(
    cx: Cx,
    this: Gc<Regexp>,
    source: Value,
    options: Option<Value>,
    keywords: Keywords,
) -> Result<Gc<Regexp>> {
    let [timeout] = keywords.only([sym!("timeout")])?;
    fill(this, pattern_of_arguments(cx, source, options)?, parse_timeout(cx, timeout.into())?)
}

#[primitive("Regexp#initialize_copy", private)]
fn initialize_copy(this: Gc<Regexp>, other: Value) -> Result<Gc<Regexp>> {
    match other.cast::<Gc<Regexp>>() {
        Some(other) if other == this => Ok(this),
        Some(other) => fill(this, other.pattern()?.clone(), other.timeout.get()),
        None => Err(crate::object::different_class()),
    }
}

#[primitive("Regexp#source", "Regexp#__source")]
fn source(this: Gc<Regexp>) -> Result<Option<Str>> {
    if this.source.get().is_none() {
        let pattern = this.pattern()?;
        this.source.set(this, Str::new(&pattern.source, pattern.encoding).freeze().cast());
    }
    Ok(this.source.get())
}

#[primitive("Regexp#options", "Regexp#__options")]
fn options(this: Gc<Regexp>) -> Result<u32> {
    Ok(this.pattern()?.options)
}

#[primitive("Regexp#encoding", "Regexp#__encoding")]
fn encoding(this: Gc<Regexp>) -> Value {
    this.pattern.get().map_or(Encoding::BINARY, |pattern| pattern.encoding).object()
}

#[primitive("Regexp#fixed_encoding?")]
fn is_fixed_encoding(this: Gc<Regexp>) -> bool {
    this.pattern.get().is_some_and(|pattern| pattern.options & FIXED_ENCODING != 0)
}

#[primitive("Regexp#names")]
fn names(this: Gc<Regexp>) -> Result<Array> {
    Ok(this.names()?.map(|(name, _)| Value::from(name)).collect())
}

#[primitive("Regexp#named_captures")]
fn named_captures(this: Gc<Regexp>) -> Result<Hash> {
    let all = Hash::empty();
    for (name, groups) in this.names()? {
        all.insert_simple(name.freeze(), groups.iter().map(|&group| Value::from(group)).collect::<Array>());
    }
    Ok(all)
}

#[primitive("Regexp#==", "Regexp#eql?")]
fn equal(this: Gc<Regexp>, other: Value) -> Result<bool> {
    let Some(other) = other.cast::<Gc<Regexp>>().filter(|&other| other != this) else {
        return Ok(other == this.value());
    };
    let (a, b) = (this.pattern()?, other.pattern()?);
    Ok(a.source == b.source && a.encoding == b.encoding && (a.options ^ b.options) & !NO_ENCODING == 0)
}

#[primitive("Regexp#hash")]
fn hash(this: Gc<Regexp>) -> Result<i64> {
    let pattern = this.pattern()?;
    Ok(vm().hasher.hash_one((&pattern.source, pattern.options & SYNTAX_OPTIONS)) as i64 >> 2)
}

#[primitive("Regexp#timeout")]
fn timeout(this: Gc<Regexp>) -> Result<Option<f64>> {
    this.pattern()?;
    Ok(this.timeout.get().map(|timeout| timeout.as_secs_f64()))
}

#[primitive("Regexp.timeout")]
fn default_timeout() -> Option<f64> {
    vm().state::<DefaultTimeout>().0.get().map(|timeout| timeout.as_secs_f64())
}

#[primitive("Regexp.timeout=")]
fn set_default_timeout(cx: Cx, timeout: Value) -> Result {
    vm().state::<DefaultTimeout>().0.set(parse_timeout(cx, timeout)?);
    Ok(timeout)
}

#[primitive("Regexp.linear_time?")]
fn is_linear_time(cx: Cx, source: Value, options: Option<Value>, keywords: Keywords) -> Result<bool> {
    keywords.only([sym!("timeout")])?;
    Ok(pattern_of_arguments(cx, source, options)?.own.is_linear())
}
