//! From the text of a pattern to its tree.

use crate::tree::{Anchor, Node, Repeat, Set, Tree};
use crate::{EXTENDED, IGNORE_CASE, MULTILINE};
use pest::Parser;
use pest::iterators::Pair;
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

#[derive(pest_derive::Parser)]
#[grammar = "syntax.pest"]
struct Grammar;

/// This bounds the recursion of the parser, and of all that walks the tree.
const DEEPEST: usize = 48;

/// What the meaning of a text depends on.
#[derive(Clone, Copy)]
pub struct Context {
    pub options: u32,
    /// Whether subjects are UTF-8. Otherwise each byte is a character.
    pub is_unicode: bool,
    /// If so, only named groups count.
    pub has_names: bool,
}

struct Builder<'a> {
    context: Context,
    /// For each group so far, its name and whether it has closed.
    groups: Vec<(&'a str, bool)>,
    referred_names: Vec<&'a str>,
    has_references: bool,
    is_behind: bool,
}

pub fn parse(text: &[u8], context: Context) -> Option<Tree> {
    if depth(text) > DEEPEST {
        return None;
    }
    let Context { is_unicode, options, .. } = context;
    let text: String =
        if is_unicode { str::from_utf8(text).ok()?.into() } else { text.iter().copied().map(char::from).collect() };
    let mut builder =
        Builder { context, groups: vec![("", false)], referred_names: vec![], has_references: false, is_behind: false };
    let root = builder.build(Grammar::parse(Rule::pattern, &text).ok()?.next()?, options)?;
    let Builder { groups, referred_names, has_references, .. } = builder;
    let is_unique = |name: &&str| groups.iter().filter(|group| group.0 == *name).count() == 1;
    referred_names.iter().all(is_unique).then_some(Tree { root, is_unicode, groups: groups.len(), has_references })
}

/// At least as deep as the grammar nests.
fn depth(mut text: &[u8]) -> usize {
    let (mut groups, mut classes, mut deepest) = (0usize, 0, 0);
    while let [byte, rest @ ..] = text {
        text = rest;
        match byte {
            b'\\' => text = rest.get(1..).unwrap_or_default(),
            b'[' => classes += 1,
            b']' if classes > 0 => classes -= 1,
            b'(' if classes == 0 => {
                let stands_alone = rest.iter().find(|letter| !b"?imxW-".contains(letter)) == Some(&b')');
                groups += 1 + usize::from(stands_alone);
            }
            b')' if classes == 0 => groups = groups.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(groups + classes);
    }
    deepest
}

fn ranges(all: impl IntoIterator<Item = (char, char)>) -> ClassUnicode {
    ClassUnicode::new(all.into_iter().map(|(first, last)| ClassUnicodeRange::new(first, last)))
}

impl Set {
    fn of(all: impl IntoIterator<Item = (char, char)>) -> Set {
        Set { members: ranges(all), is_whole: true, is_folded: false }
    }

    fn negated_if(mut self, is_negated: bool) -> Set {
        if is_negated {
            self.members.negate();
        }
        self
    }

    fn combine(mut self, other: Set, operation: fn(&mut ClassUnicode, &ClassUnicode)) -> Set {
        operation(&mut self.members, &other.members);
        Set { is_whole: self.is_whole && other.is_whole, ..self }
    }
}

/// The ASCII characters of a shorthand, a POSIX class or a property.
fn named_ranges(name: &str) -> Option<&'static [(char, char)]> {
    Some(match name {
        r"\d" | "digit" | "nd" | "n" => &[('0', '9')],
        r"\h" | "xdigit" => &[('0', '9'), ('A', 'F'), ('a', 'f')],
        r"\s" | "space" => &[('\t', '\r'), (' ', ' ')],
        r"\w" | "word" => &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')],
        "alnum" => &[('0', '9'), ('A', 'Z'), ('a', 'z')],
        "alpha" | "l" | "letter" => &[('A', 'Z'), ('a', 'z')],
        "blank" => &[('\t', '\t'), (' ', ' ')],
        "lower" | "ll" => &[('a', 'z')],
        "upper" | "lu" => &[('A', 'Z')],
        "ascii" => &[('\0', '\x7f')],
        "cntrl" => &[('\0', '\x1f'), ('\x7f', '\x7f')],
        "graph" => &[('!', '~')],
        "print" => &[(' ', '~')],
        _ => return None,
    })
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

fn repeat(body: Node, quantifier: &str, mode: Option<Rule>) -> Option<Node> {
    let (min, max) = bounds(quantifier)?;
    // After an interval, `+` and sometimes `?` are quantifiers of their own. After a space that does not count, a
    // quantifier belongs to what came before.
    let is_second =
        quantifier.starts_with('{') && (mode == Some(Rule::possessive) || mode.is_some() && !quantifier.contains(','));
    if is_second || max.is_some_and(|max| max < min.max(1)) || body.width() == Some(0) {
        return None;
    }
    let node = Node::Repeat(body.into(), Repeat { min, max, is_lazy: mode == Some(Rule::lazy) });
    Some(if mode == Some(Rule::possessive) { Node::Atomic(node.into()) } else { node })
}

fn option_bits(letters: &str) -> u32 {
    let bits = [('i', IGNORE_CASE), ('x', EXTENDED), ('m', MULTILINE)];
    bits.into_iter().filter(|(letter, _)| letters.contains(*letter)).map(|(_, bit)| bit).sum()
}

impl<'a> Builder<'a> {
    fn build(&mut self, pair: Pair<'a, Rule>, options: u32) -> Option<Node> {
        let (rule, text) = (pair.as_rule(), pair.as_str());
        let mut parts = pair.clone().into_inner();
        Some(match rule {
            Rule::alternatives | Rule::sequence => {
                let mut nodes = Vec::new();
                for part in parts {
                    match self.build(part, options)? {
                        Node::Sequence(inner) if rule == Rule::sequence => nodes.extend(inner),
                        node => nodes.push(node),
                    }
                }
                match rule {
                    _ if nodes.len() == 1 => nodes.pop()?,
                    Rule::sequence => Node::Sequence(nodes),
                    _ => Node::Alternatives(nodes),
                }
            }
            Rule::repeated => {
                let body = self.build(parts.next()?, options)?;
                match parts.next() {
                    Some(quantifier) => repeat(body, quantifier.as_str(), parts.next().map(|mode| mode.as_rule()))?,
                    None => body,
                }
            }
            Rule::with_options | Rule::rest_with_options => {
                let letters = parts.next()?.as_str();
                let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
                self.build(parts.next()?, (options | option_bits(on)) & !option_bits(off))?
            }
            Rule::unnamed if self.context.has_names => self.build(parts.next()?, options)?,
            Rule::named | Rule::unnamed => {
                let number = self.groups.len();
                self.groups.push((if rule == Rule::named { parts.next()?.as_str() } else { "" }, false));
                let body = self.build(parts.next()?, options)?;
                self.groups[number].1 = true;
                Node::Group(number, body.into())
            }
            Rule::atomic => Node::Atomic(self.build(parts.next()?, options)?.into()),
            Rule::lookaround => {
                let (is_behind, outer) = (text.starts_with("(?<"), self.is_behind);
                self.is_behind |= is_behind;
                let body = self.build(parts.next()?, options)?.into();
                self.is_behind = outer;
                Node::Look { body, is_behind, is_negated: text[2 + usize::from(is_behind)..].starts_with('!') }
            }
            Rule::reference if options & IGNORE_CASE != 0 => return None,
            Rule::reference => self.reference(text, parts.next().map(|name| name.as_str()))?,
            Rule::comment => Node::EMPTY,
            Rule::character if options & EXTENDED != 0 && text.trim_ascii().is_empty() => Node::EMPTY,
            Rule::anchor => Node::Anchor(match text {
                "^" => Anchor::LineStart,
                "$" => Anchor::LineEnd,
                r"\A" => Anchor::Start,
                r"\z" => Anchor::End,
                r"\Z" => Anchor::EndOfLastLine,
                r"\G" => Anchor::SearchStart,
                r"\b" => Anchor::Boundary,
                _ => Anchor::NoBoundary,
            }),
            Rule::any => Node::Set(Set::of((options & MULTILINE == 0).then_some(('\n', '\n'))).negated_if(true)),
            _ => Node::Set(self.set(pair, options & IGNORE_CASE != 0)?),
        })
    }

    fn reference(&mut self, text: &str, name: Option<&'a str>) -> Option<Node> {
        let number = match name {
            Some(name) => self.groups.iter().position(|group| group.0 == name)?,
            None => text[1..].parse().ok()?,
        };
        self.referred_names.extend(name);
        self.has_references = true;
        self.groups.get(number)?.1.then_some(Node::Reference(number))
    }

    fn character(&self, text: &str) -> Option<char> {
        match text.strip_prefix('\\').map(str::as_bytes) {
            None => text.chars().next(),
            Some([b'x', ..]) => {
                let byte = u8::from_str_radix(&text[2..], 16).ok()?;
                (byte.is_ascii() || !self.context.is_unicode).then_some(byte.into())
            }
            Some(escaped) => {
                let control = b"aefnrtv".iter().position(|letter| *letter == escaped[0]);
                Some(control.map_or(escaped[0], |index| b"\x07\x1b\x0c\n\r\t\x0b"[index]).into())
            }
        }
    }

    fn named_set(&self, name: &str, is_negated: bool) -> Option<Set> {
        let members = ranges(named_ranges(&name.to_ascii_lowercase())?.iter().copied());
        Some(Set { members, is_whole: !self.context.is_unicode, is_folded: false }.negated_if(is_negated))
    }

    /// The characters that a class or one of its members matches.
    fn set(&self, pair: Pair<Rule>, folds: bool) -> Option<Set> {
        let (rule, text) = (pair.as_rule(), pair.as_str());
        let mut parts = pair.into_inner().peekable();
        let is_negated = parts.next_if(|part| part.as_rule() == Rule::negation).is_some();
        let set = match rule {
            Rule::character | Rule::hyphen => self.character(text).map(|only| Set::of([(only, only)]))?,
            Rule::range => {
                Set::of([(self.character(parts.next()?.as_str())?, self.character(parts.next()?.as_str())?)])
            }
            Rule::class | Rule::union => {
                let operation = if rule == Rule::class { ClassUnicode::intersect } else { ClassUnicode::union };
                let first = self.set(parts.next()?, false)?;
                parts.try_fold(first, |all, part| Some(all.combine(self.set(part, false)?, operation)))?
            }
            Rule::shorthand => self.named_set(text, text.as_bytes()[1].is_ascii_uppercase())?,
            Rule::property if folds => return None,
            Rule::property => {
                self.named_set(text[2..].trim_matches(['{', '^', '}']), text.starts_with(r"\P") != text.contains('^'))?
            }
            _ => self.named_set(text.trim_matches(['[', ':', '^', ']']), text.contains('^'))?,
        };
        Some(if folds { self.folded(set)? } else { set }.negated_if(is_negated))
    }

    fn folded(&self, mut set: Set) -> Option<Set> {
        let mut letters = ranges(named_ranges("alpha")?.iter().copied());
        letters.intersect(&set.members);
        let other_case = |letter: char| char::from(letter as u8 ^ 0x20);
        set.members.union(&ranges(letters.iter().map(|range| (other_case(range.start()), other_case(range.end())))));
        if self.context.is_unicode {
            // What folds from beyond ASCII into it, as `ß` does to `ss`, starts with one of these letters.
            let has = |letter| set.members.iter().any(|range| (range.start()..=range.end()).contains(&letter));
            if !set.is_whole || !set.members.is_ascii() || self.is_behind {
                return None;
            }
            set.is_whole = !['f', 'k', 's'].into_iter().any(has);
            set.is_folded = true;
        }
        Some(set)
    }
}
