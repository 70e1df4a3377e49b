//! Format strings, parsed into pieces whose arguments are already assigned.

use pest::Parser;
use pest::iterators::Pair;
use std::ops::Range;
use truby_runtime::{Encoding, Symbol};

#[derive(pest_derive::Parser)]
#[grammar = "format/template.pest"]
struct Grammar;

/// A message for an `ArgumentError`.
type Parsed<T> = Result<T, String>;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Flags {
    pub space: bool,
    pub alternate: bool,
    pub plus: bool,
    pub left: bool,
    pub zero: bool,
}

#[derive(Clone, Copy)]
pub enum Argument {
    Index(usize),
    /// With the brackets that it was written in.
    Named(Symbol, [char; 2]),
}

#[derive(Clone, Copy)]
pub enum Size {
    Written(usize),
    Given(usize),
}

pub struct Directive {
    pub flags: Flags,
    pub width: Option<Size>,
    pub precision: Option<Size>,
    pub argument: Argument,
    pub conversion: u8,
}

pub enum Piece {
    Literal(Range<usize>),
    Directive(Directive),
}

/// A format string picks all its arguments in one way.
#[derive(Clone, Copy, PartialEq)]
pub enum Picking {
    /// That many, each in its turn.
    InTurn(usize),
    Numbered,
    Named,
}

pub struct Template {
    pub text: Box<[u8]>,
    pub encoding: Encoding,
    pub pieces: Vec<Piece>,
    pub picking: Picking,
}

fn number(pair: &Pair<Rule>, role: &str) -> Parsed<usize> {
    pair.as_str().parse::<i32>().map(|number| number as usize).map_err(|_| format!("{role} too big"))
}

fn refuse_if(condition: bool, message: &str) -> Parsed<()> {
    if condition { Err(message.into()) } else { Ok(()) }
}

fn span(pair: &Pair<Rule>) -> Range<usize> {
    pair.as_span().start()..pair.as_span().end()
}

impl Template {
    pub fn parse(text: &[u8], encoding: Encoding) -> Parsed<Template> {
        // Only ASCII has a meaning, and a stand-in for each other byte keeps the offsets.
        let ascii: String = text.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '\0' }).collect();
        let mut template = Template { text: text.into(), encoding, pieces: Vec::new(), picking: Picking::InTurn(0) };
        for pair in
            Grammar::parse(Rule::template, &ascii).map_err(|error| error.to_string())?.flat_map(Pair::into_inner)
        {
            let piece = match pair.as_rule() {
                Rule::literal => Piece::Literal(span(&pair)),
                Rule::directive => template.directive(pair)?,
                _ => continue,
            };
            template.pieces.push(piece);
        }
        Ok(template)
    }

    fn next_in_turn(&mut self) -> Parsed<usize> {
        match self.picking {
            Picking::InTurn(index) => {
                self.picking = Picking::InTurn(index + 1);
                Ok(index)
            }
            Picking::Numbered => Err("unnumbered(1) mixed with numbered".into()),
            Picking::Named => Err("unnumbered(1) mixed with named".into()),
        }
    }

    fn numbered(&mut self, digits: &Pair<Rule>) -> Parsed<usize> {
        let position = number(digits, "width")?;
        match std::mem::replace(&mut self.picking, Picking::Numbered) {
            Picking::InTurn(count @ 1..) => Err(format!("numbered({position}) after unnumbered({count})")),
            Picking::Named => Err(format!("numbered({position}) after named")),
            _ => position.checked_sub(1).ok_or_else(|| "invalid index - 0$".into()),
        }
    }

    fn named(&mut self, pair: &Pair<Rule>, earlier: Option<Argument>) -> Parsed<Argument> {
        let written = &self.text[span(pair)];
        let shown = String::from_utf8_lossy(written);
        match (std::mem::replace(&mut self.picking, Picking::Named), earlier) {
            (_, Some(Argument::Named(name, _))) => Err(format!("named{shown} after <{name}>")),
            (Picking::InTurn(count @ 1..), _) => Err(format!("named{shown} after unnumbered({count})")),
            (Picking::Numbered, _) => Err(format!("named{shown} after numbered")),
            _ => {
                let brackets = if pair.as_rule() == Rule::name { ['<', '>'] } else { ['{', '}'] };
                Ok(Argument::Named(Symbol::from_bytes(&written[1..written.len() - 1], self.encoding), brackets))
            }
        }
    }

    fn size(&mut self, pair: Pair<Rule>, role: &str) -> Parsed<Size> {
        match pair.into_inner().next() {
            None => Ok(Size::Written(0)),
            Some(digits) if digits.as_rule() == Rule::number => number(&digits, role).map(Size::Written),
            Some(star) => match star.into_inner().next() {
                Some(digits) => self.numbered(&digits).map(Size::Given),
                None => self.next_in_turn().map(Size::Given),
            },
        }
    }

    fn directive(&mut self, pair: Pair<Rule>) -> Parsed<Piece> {
        let whole = span(&pair);
        let (mut flags, mut width, mut precision, mut argument) = (Flags::default(), None, None, None);
        let mut conversion = None;
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::flag => {
                    refuse_if(precision.is_some(), "flag after precision")?;
                    refuse_if(width.is_some(), "flag after width")?;
                    *match part.as_str() {
                        " " => &mut flags.space,
                        "#" => &mut flags.alternate,
                        "+" => &mut flags.plus,
                        "-" => &mut flags.left,
                        _ => &mut flags.zero,
                    } = true;
                }
                Rule::position => {
                    refuse_if(argument.is_some(), &format!("value given twice - {}", part.as_str()))?;
                    argument =
                        part.into_inner().next().map(|digits| self.numbered(&digits)).transpose()?.map(Argument::Index);
                }
                Rule::width => {
                    refuse_if(width.is_some(), "width given twice")?;
                    refuse_if(precision.is_some(), "width after precision")?;
                    width = Some(self.size(part, "width")?);
                }
                Rule::precision => {
                    refuse_if(precision.is_some(), "precision given twice")?;
                    precision = Some(self.size(part, "precision")?);
                }
                Rule::name => argument = Some(self.named(&part, argument)?),
                Rule::reference => (argument, conversion) = (Some(self.named(&part, argument)?), Some(b's')),
                _ => conversion = part.as_str().bytes().next(),
            }
        }
        let has_size = width.is_some() || precision.is_some();
        match conversion {
            Some(b'%') if has_size || flags != Flags::default() => Err("invalid format character - %".into()),
            Some(b'%') => Ok(Piece::Literal(whole.end - 1..whole.end)),
            Some(conversion) if b"cspdiuoxXbBfeEgGaA".contains(&conversion) => {
                let argument = argument.map_or_else(|| self.next_in_turn().map(Argument::Index), Ok)?;
                Ok(Piece::Directive(Directive { flags, width, precision, argument, conversion }))
            }
            Some(b'<' | b'{') => Err("malformed name - unmatched parenthesis".into()),
            Some(letter @ b' '..=b'~') => Err(format!("malformed format string - %{}", char::from(letter))),
            None if whole.len() == 1 => Err("incomplete format specifier; use %% (double %) instead".into()),
            None if has_size => Err("malformed format string - %*[0-9]".into()),
            _ => Err("malformed format string".into()),
        }
    }
}
