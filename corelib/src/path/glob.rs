//! File name patterns, for `File.fnmatch` and `Dir.glob`. A malformed pattern matches nothing.

use pest::Parser;
use pest::iterators::{Pair, Pairs};
use truby_runtime::convert::Exact;
use truby_runtime::error::argument_error;
use truby_runtime::{Array, Encoding, Foreign, Gc, Result, Str, builtin, primitive};

#[derive(pest_derive::Parser)]
#[grammar = "system/glob.pest"]
struct Grammar;

const NOESCAPE: i64 = 1;
const PATHNAME: i64 = 2;
const DOTMATCH: i64 = 4;
const CASEFOLD: i64 = 8;
/// A byte that is no part of a UTF-8 character stands as this private code point plus the byte.
const RAW_BYTES: u32 = 0x10_fe00;

fn characters(text: Str) -> String {
    let raw = |&byte: &u8| char::from_u32(RAW_BYTES + u32::from(byte));
    text.bytes()
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().filter_map(raw)))
        .collect()
}

fn to_string(characters: impl Iterator<Item = char>, encoding: Encoding) -> Str {
    let mut bytes = Vec::new();
    for character in characters {
        match u32::from(character).checked_sub(RAW_BYTES).and_then(|byte| u8::try_from(byte).ok()) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    Str::new(&bytes, encoding)
}

fn source(pattern: Str, flags: i64) -> String {
    let text = characters(pattern);
    if flags & NOESCAPE == 0 { text } else { text.replace('\\', r"\\") }
}

/// Parsing braces recurses, and expanding them multiplies, so both have a limit.
const DEEPEST_BRACES: usize = 32;
const MOST_ALTERNATIVES: usize = 1 << 20;

fn nests_too_deeply(text: &str) -> bool {
    let (mut depth, mut is_escaped) = (0usize, false);
    text.bytes().any(|byte| {
        match byte {
            b'{' if !is_escaped => depth += 1,
            b'}' if !is_escaped => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
        depth > DEEPEST_BRACES
    })
}

fn expand(mut parts: Pairs<Rule>) -> Option<Vec<String>> {
    parts.try_fold(vec![String::new()], |starts, part| {
        let endings = match part.as_rule() {
            Rule::group => part.into_inner().map(|one| expand(one.into_inner())).collect::<Option<Vec<_>>>()?.concat(),
            _ => vec![part.as_str().to_owned()],
        };
        let joined = starts.iter().flat_map(|start| endings.iter().map(move |ending| format!("{start}{ending}")));
        (starts.len() * endings.len() <= MOST_ALTERNATIVES).then(|| joined.collect())
    })
}

/// The patterns without braces that a pattern stands for.
#[primitive("Primitive.glob_alternatives")]
fn alternatives(pattern: Exact<Str>, flags: i64) -> Result<Array> {
    let text = source(pattern.0, flags);
    let expanded = (!nests_too_deeply(&text))
        .then(|| Grammar::parse(Rule::braces, &text).map_or(Some(Vec::new()), expand))
        .flatten()
        .ok_or_else(|| argument_error("too many braces in pattern"))?;
    let restore = |one: String| if flags & NOESCAPE == 0 { one } else { one.replace(r"\\", r"\") };
    Ok(expanded.into_iter().map(|one| to_string(restore(one).chars(), pattern.0.encoding())).collect())
}

#[derive(PartialEq)]
enum Token {
    Stars(usize),
    Single,
    Set { negated: bool, ranges: Vec<(char, char)> },
    Literal(char),
}

impl Token {
    fn of(pair: Pair<Rule>) -> Option<Token> {
        let character = |pair: Pair<Rule>| pair.as_str().chars().next();
        let ends = |range: Pair<Rule>| {
            let members = range.into_inner();
            Some((character(members.peek()?)?, character(members.last()?)?))
        };
        Some(match pair.as_rule() {
            Rule::stars => Token::Stars(pair.as_str().len()),
            Rule::single => Token::Single,
            Rule::set => {
                let negated = pair.clone().into_inner().any(|part| part.as_rule() == Rule::negation);
                Token::Set { negated, ranges: pair.into_inner().filter_map(ends).collect() }
            }
            _ => Token::Literal(character(pair)?),
        })
    }

    fn accepts(&self, character: char, flags: i64) -> bool {
        let folded = [character.to_ascii_lowercase(), character.to_ascii_uppercase()];
        let cases = if flags & CASEFOLD == 0 { &[character][..] } else { &folded };
        match self {
            Token::Stars(_) | Token::Single => true,
            Token::Literal(literal) => cases.contains(literal),
            Token::Set { negated, ranges } => {
                let within = |&(low, high): &(char, char)| {
                    cases.iter().any(|&c| c == low || c == high || (low..high).contains(&c))
                };
                ranges.iter().any(within) != *negated
            }
        }
    }
}

struct Pattern {
    /// `None` if malformed.
    tokens: Option<Vec<Token>>,
    flags: i64,
}

impl Foreign for Pattern {}

/// Matches a sequence in which some parts stand for any run of items that are `skippable`. Only the latest of those
/// parts need ever take more, so this is never exponential.
fn matches<P, T>(
    parts: &[P],
    items: &[T],
    is_run: impl Fn(usize) -> bool,
    skippable: impl Fn(&T) -> bool,
    accepts: impl Fn(&P, &T) -> bool,
) -> bool {
    let (mut part, mut item, mut retry) = (0, 0, None);
    while part < parts.len() || item < items.len() {
        if part < parts.len() && is_run(part) {
            part += 1;
            retry = Some((part, item));
        } else if parts.get(part).zip(items.get(item)).is_some_and(|(part, item)| accepts(part, item)) {
            (part, item) = (part + 1, item + 1);
        } else if let Some((after, taken)) = retry.filter(|&(_, taken)| items.get(taken).is_some_and(&skippable)) {
            (part, item) = (after, taken + 1);
            retry = Some((part, item));
        } else {
            return false;
        }
    }
    true
}

impl Pattern {
    fn hides(&self, name: &[char]) -> bool {
        self.flags & DOTMATCH == 0 && name.first() == Some(&'.')
    }

    fn matches_name(&self, tokens: &[Token], name: &[char]) -> bool {
        let is_run = |index: usize| matches!(tokens[index], Token::Stars(_));
        (!self.hides(name) || tokens.first() == Some(&Token::Literal('.')))
            && matches(tokens, name, is_run, |_| true, |token, &character| token.accepts(character, self.flags))
    }

    fn matches_path(&self, tokens: &[Token], path: &[char]) -> bool {
        let segments: Vec<_> = tokens.split(|token| *token == Token::Literal('/')).collect();
        let names: Vec<_> = path.split(|&character| character == '/').collect();
        let is_run = |index: usize| segments[index] == [Token::Stars(2)] && index + 1 < segments.len();
        matches(&segments, &names, is_run, |name| !self.hides(name), |segment, name| self.matches_name(segment, name))
    }
}

#[primitive("Primitive.glob_compile")]
fn compile(pattern: Exact<Str>, flags: i64) -> Gc<Pattern> {
    let text = source(pattern.0, flags);
    let tokens = Grammar::parse(Rule::pattern, &text).ok().map(|pairs| pairs.filter_map(Token::of).collect());
    Gc::new(builtin::INTERNAL, Pattern { tokens, flags })
}

#[primitive("Primitive.glob_match?")]
fn is_match(pattern: Gc<Pattern>, path: Exact<Str>) -> bool {
    let path: Vec<char> = characters(path.0).chars().collect();
    let test = if pattern.flags & PATHNAME == 0 { Pattern::matches_name } else { Pattern::matches_path };
    pattern.tokens.as_ref().is_some_and(|tokens| test(&pattern, tokens, &path))
}

/// The one name that the pattern matches, in binary, if it has no wildcard.
#[primitive("Primitive.glob_literal")]
fn literal(pattern: Gc<Pattern>) -> Option<Str> {
    let literal = |token: &Token| if let Token::Literal(character) = *token { Some(character) } else { None };
    let name: Vec<char> = pattern.tokens.as_ref()?.iter().map(literal).collect::<Option<_>>()?;
    Some(to_string(name.into_iter(), Encoding::BINARY))
}
