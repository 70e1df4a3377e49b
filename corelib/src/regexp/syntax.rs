//! From the text of a pattern to the tree that an [automaton](super::automaton) is built from.
//!
//! The tree matches at least what the pattern does. Where it may match more, or choose another match or other
//! groups than backtracking would, it is marked as inexact.

use super::{EXTENDED, IGNORE_CASE, MULTILINE, display};
use pest::Parser;
use pest::iterators::Pair;
use regex_syntax::hir::{
    Capture, Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, Look, Repetition,
};

#[derive(pest_derive::Parser)]
#[grammar = "regexp/syntax.pest"]
struct Grammar;

/// This bounds how deeply the parser recurses.
const MOST_BRACKETS: usize = 96;

/// How the tree differs from the pattern at a newline that ends the subject.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LastNewline {
    Ordinary,
    /// Its `^` matches after that newline, where Ruby's does not.
    StartsLine,
    /// Its `\Z` fails before that newline.
    Unknown,
}

pub struct Tree {
    pub hir: Hir,
    pub is_exact: bool,
    pub last_newline: LastNewline,
}

struct Builder {
    /// Whether subjects are UTF-8. Otherwise each byte is a character.
    is_unicode: bool,
    has_names: bool,
    groups: u32,
    is_exact: bool,
    last_newline: LastNewline,
}

pub fn parse(text: &[u8], options: u32, is_unicode: bool, has_names: bool) -> Option<Tree> {
    if text.iter().filter(|byte| b"([".contains(byte)).count() > MOST_BRACKETS {
        return None;
    }
    let text = if is_unicode {
        str::from_utf8(text).ok()?.into()
    } else {
        String::from_iter(text.iter().copied().map(char::from))
    };
    let mut builder = Builder { is_unicode, has_names, groups: 0, is_exact: true, last_newline: LastNewline::Ordinary };
    let hir = builder.build(Grammar::parse(Rule::pattern, &text).ok()?.next()?, options)?;
    Some(Tree { hir, is_exact: builder.is_exact, last_newline: builder.last_newline })
}

fn character(text: &str) -> Option<char> {
    match text.strip_prefix('\\').map(str::as_bytes) {
        None => text.chars().next(),
        Some([b'x', ..]) => u8::from_str_radix(&text[2..], 16).ok().filter(u8::is_ascii).map(char::from),
        Some(escaped) => {
            let control = b"aefnrtv".iter().position(|letter| *letter == escaped[0]);
            Some(control.map_or(escaped[0], |index| b"\x07\x1b\x0c\n\r\t\x0b"[index]).into())
        }
    }
}

fn set(ranges: impl IntoIterator<Item = (char, char)>) -> ClassUnicode {
    ClassUnicode::new(ranges.into_iter().map(|(first, last)| ClassUnicodeRange::new(first, last)))
}

fn negated_if(is_negated: bool, mut members: ClassUnicode) -> ClassUnicode {
    if is_negated {
        members.negate();
    }
    members
}

/// The ASCII characters of a shorthand or a POSIX class.
fn named_set(name: &str) -> Option<ClassUnicode> {
    let contains: fn(&char) -> bool = match name {
        "d" | "digit" => char::is_ascii_digit,
        "h" | "xdigit" => char::is_ascii_hexdigit,
        "s" | "space" => |member| matches!(member, '\t'..='\r' | ' '),
        "w" | "word" => |member| member.is_ascii_alphanumeric() || *member == '_',
        "alnum" => char::is_ascii_alphanumeric,
        "alpha" => char::is_ascii_alphabetic,
        "blank" => |member| matches!(member, '\t' | ' '),
        "lower" => char::is_ascii_lowercase,
        "upper" => char::is_ascii_uppercase,
        _ => return None,
    };
    Some(set(('\0'..='\x7f').filter(contains).map(|member| (member, member))))
}

fn bounds(quantifier: &str) -> Option<(u32, Option<u32>)> {
    Some(match quantifier.trim_matches(['{', '}']) {
        "?" => (0, Some(1)),
        "*" => (0, None),
        "+" => (1, None),
        interval => {
            let (least, most) = interval.split_once(',').unwrap_or((interval, interval));
            (format!("0{least}").parse().ok()?, if most.is_empty() { None } else { Some(most.parse().ok()?) })
        }
    })
}

impl Builder {
    fn build(&mut self, pair: Pair<Rule>, mut options: u32) -> Option<Hir> {
        let (rule, text) = (pair.as_rule(), pair.as_str());
        let mut parts = pair.clone().into_inner();
        Some(match rule {
            Rule::alternatives => Hir::alternation(parts.map(|part| self.build(part, options)).collect::<Option<_>>()?),
            Rule::sequence => Hir::concat(parts.map(|part| self.build(part, options)).collect::<Option<_>>()?),
            Rule::repeated => {
                let body = self.build(parts.next()?, options)?;
                match parts.next() {
                    Some(quantifier) => {
                        self.repeat(body, quantifier.as_str(), parts.next().map(|mode| mode.as_rule()))?
                    }
                    None => body,
                }
            }
            Rule::with_options | Rule::rest_with_options => {
                let letters = parts.next()?.as_str();
                let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
                on.bytes().filter_map(display::option).for_each(|bit| options |= bit);
                off.bytes().filter_map(display::option).for_each(|bit| options &= !bit);
                self.build(parts.next()?, options)?
            }
            Rule::unnamed if self.has_names => self.build(parts.next()?, options)?,
            Rule::named | Rule::unnamed => {
                self.groups += 1;
                Hir::capture(Capture {
                    index: self.groups,
                    name: None,
                    sub: self.build(parts.next()?, options)?.into(),
                })
            }
            Rule::lookaround | Rule::atomic => {
                self.is_exact = false;
                if rule == Rule::atomic { self.build(parts.next()?, options)? } else { Hir::empty() }
            }
            Rule::comment => Hir::empty(),
            Rule::character if options & EXTENDED != 0 && text.trim_ascii().is_empty() => Hir::empty(),
            Rule::anchor => self.anchor(text)?,
            Rule::any => self.class(negated_if(true, set((options & MULTILINE == 0).then_some(('\n', '\n'))))),
            _ => self.class(self.members(pair, options & IGNORE_CASE != 0)?),
        })
    }

    fn repeat(&mut self, body: Hir, quantifier: &str, mode: Option<Rule>) -> Option<Hir> {
        let (min, max) = bounds(quantifier)?;
        // After an interval, `+` and sometimes `?` are quantifiers of their own. After a space that does not count,
        // a quantifier belongs to what came before.
        let is_second = quantifier.starts_with('{')
            && (mode == Some(Rule::possessive) || mode.is_some() && !quantifier.contains(','));
        if is_second || max.is_some_and(|max| max < min.max(1)) || body.properties().maximum_len() == Some(0) {
            return None;
        }
        // Oniguruma has rules of its own for iterations that match nothing, and merges quantifiers that nest.
        let loops_on_nothing = body.properties().minimum_len() == Some(0);
        let nests = matches!(body.kind(), regex_syntax::hir::HirKind::Repetition(_));
        self.is_exact &= !loops_on_nothing && !nests && mode != Some(Rule::possessive);
        Some(Hir::repetition(Repetition { min, max, greedy: mode != Some(Rule::lazy), sub: body.into() }))
    }

    fn anchor(&mut self, text: &str) -> Option<Hir> {
        self.last_newline = self.last_newline.max(match text {
            "^" => LastNewline::StartsLine,
            r"\Z" => LastNewline::Unknown,
            _ => LastNewline::Ordinary,
        });
        Some(Hir::look(match text {
            "^" => Look::StartLF,
            "$" => Look::EndLF,
            r"\A" => Look::Start,
            r"\z" | r"\Z" => Look::End,
            _ if self.is_unicode => return None,
            r"\b" => Look::WordAscii,
            _ => Look::WordAsciiNegate,
        }))
    }

    /// The characters that a class or one of its members matches.
    fn members(&self, pair: Pair<Rule>, folds: bool) -> Option<ClassUnicode> {
        let (rule, text) = (pair.as_rule(), pair.as_str());
        let mut parts = pair.into_inner().peekable();
        let is_negated = parts.next_if(|part| part.as_rule() == Rule::negation).is_some();
        let mut members = match rule {
            Rule::character | Rule::hyphen => character(text).map(|only| set([(only, only)]))?,
            Rule::range => set([(character(parts.next()?.as_str())?, character(parts.next()?.as_str())?)]),
            Rule::class => parts.try_fold(ClassUnicode::empty(), |mut all, part| {
                all.union(&self.members(part, false)?);
                Some(all)
            })?,
            _ if self.is_unicode => return None,
            Rule::shorthand => negated_if(text != text.to_lowercase(), named_set(&text[1..].to_lowercase())?),
            _ => negated_if(text.contains('^'), named_set(text.trim_matches(['[', ':', '^', ']']))?),
        };
        if folds {
            let mut letters = members.clone();
            letters.intersect(&named_set("alpha").filter(|_| !self.is_unicode)?);
            let other_case = |letter: char| char::from(letter as u8 ^ 0x20);
            members.union(&set(letters.iter().map(|range| (other_case(range.start()), other_case(range.end())))));
        }
        Some(negated_if(is_negated, members))
    }

    fn class(&self, members: ClassUnicode) -> Hir {
        if self.is_unicode {
            return Hir::class(Class::Unicode(members));
        }
        let byte = |member: char| u8::try_from(member).ok();
        let ranges =
            members.iter().filter_map(|range| Some((byte(range.start())?, byte(range.end()).unwrap_or(u8::MAX))));
        Hir::class(Class::Bytes(ClassBytes::new(ranges.map(|(first, last)| ClassBytesRange::new(first, last)))))
    }
}
