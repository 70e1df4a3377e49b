//! `format` and `String#%`.

mod field;
mod float;
mod integer;
mod template;

use crate::encoding::{self, Text};
use crate::numeric::to_c_int;
use field::{Field, pad};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;
use template::{Argument, Directive, Picking, Piece, Size, Template};
use truby_runtime::error::{argument_error, raise_with};
use truby_runtime::{Array, Cx, Encoding, Hash, Integer, Result, Str, Symbol, Value, builtin, primitive, sym, vm};

/// The format strings met lately, by their bytes.
#[derive(Default)]
struct Templates(RefCell<FxHashMap<Box<[u8]>, Rc<Template>>>);

impl Templates {
    const MOST: usize = 512;
    const LONGEST: usize = 4096;

    fn get(&self, text: Str) -> Result<Rc<Template>> {
        let mut known = self.0.borrow_mut();
        if let Some(template) = known.get(text.bytes()).filter(|template| template.encoding == text.encoding()) {
            return Ok(template.clone());
        }
        text.check_ascii_compatible()?;
        let template = Rc::new(Template::parse(text.bytes(), text.encoding()).map_err(argument_error)?);
        if known.len() == Self::MOST {
            known.clear();
        }
        if text.len() <= Self::LONGEST {
            known.insert(text.bytes().into(), template.clone());
        }
        Ok(template)
    }
}

struct Formatter<'a> {
    cx: Cx,
    arguments: &'a [Value],
    out: Vec<u8>,
    encoding: Encoding,
}

impl Formatter<'_> {
    fn at(&self, index: usize) -> Result {
        self.arguments.get(index).copied().ok_or_else(|| argument_error("too few arguments"))
    }

    fn named(&self, name: Symbol, [open, close]: [char; 2]) -> Result {
        let hash = match self.arguments {
            &[only] => self.cx.try_convert::<Hash>(only, sym!("to_hash"), "Hash")?,
            _ => None,
        };
        let hash = hash.ok_or_else(|| argument_error("one hash required"))?;
        if let Some(value) = hash.get_simple(name) {
            return Ok(value);
        }
        self.cx.call(hash, sym!("default"), &[name.into()])?.non_nil().ok_or_else(|| {
            let fields = [(sym!("%receiver"), hash.into()), (sym!("%key"), name.into())];
            raise_with(builtin::KEY_ERROR, format!("key{open}{name}{close} not found"), &fields)
        })
    }

    fn size(&self, size: Option<Size>) -> Result<Option<i64>> {
        Ok(match size {
            None => None,
            Some(Size::Written(size)) => Some(size as i64),
            Some(Size::Given(index)) => Some(to_c_int(self.cx, self.at(index)?)?.into()),
        })
    }

    /// Takes on the encoding that the result has once `text` is added.
    fn admit(&mut self, text: Str) -> Result<()> {
        if text.encoding() != self.encoding && !text.is_ascii() {
            self.encoding = encoding::compatible(Str::new(&self.out, self.encoding), text)?;
        }
        Ok(())
    }

    fn text(&mut self, field: Field, text: Str) -> Result<()> {
        self.admit(text)?;
        let end = field.precision.and_then(|most| text.offset_of(most)).unwrap_or(text.len());
        let spaces = if field.width > 0 { field.width.saturating_sub(text.chars_in(0..end)) } else { 0 };
        pad(&mut self.out, b' ', if field.flags.left { 0 } else { spaces })?;
        crate::output::reserve(&mut self.out, end)?;
        self.out.extend_from_slice(&text.bytes()[..end]);
        pad(&mut self.out, b' ', if field.flags.left { spaces } else { 0 })
    }

    fn character(&self, value: Value) -> Result<Str> {
        if let Some(text) = self.cx.try_to_str(value)? {
            return Ok(text);
        }
        match to_c_int(self.cx, value)? {
            ..0 => Err(argument_error("invalid character")),
            code @ 128..256 if self.encoding == Encoding::US_ASCII => Ok(Str::new(&[code as u8], Encoding::BINARY)),
            code => encoding::from_code_point(code.into(), self.encoding),
        }
    }

    fn directive(&mut self, directive: &Directive) -> Result<()> {
        let (cx, conversion, mut flags) = (self.cx, directive.conversion, directive.flags);
        let (width, precision) = (self.size(directive.width)?.unwrap_or(0), self.size(directive.precision)?);
        flags.left |= width < 0;
        let precision = precision.and_then(|precision| precision.try_into().ok());
        let field = Field { flags, width: width.unsigned_abs() as usize, precision };
        let value = match directive.argument {
            Argument::Index(index) => self.at(index)?,
            Argument::Named(name, brackets) => self.named(name, brackets)?,
        };
        let convert = |function, values: &[Value]| cx.call_helper(function, values);
        match conversion {
            b's' => self.text(field, cx.to_s(value)?),
            b'p' => self.text(field, cx.inspect(value)?),
            b'c' => self.text(Field { precision: Some(1), ..field }, self.character(value)?),
            b'f' if let Some(whole) = value.cast::<Integer>() => float::whole(&mut self.out, field, whole),
            b'f' if value.as_float().is_none()
                && let Some(scaled) =
                    convert(sym!("scaled_digits"), &[value, precision.unwrap_or(6).into()])?.cast() =>
            {
                let is_negative = cx.call(value, sym!("negative?"), &[])?.is_truthy();
                float::scaled(&mut self.out, field, is_negative, scaled)
            }
            b'f' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                let number = value.as_float().map_or_else(|| cx.convert(convert(sym!("float"), &[value])?), Ok)?;
                float::write(&mut self.out, field, conversion, number)
            }
            _ => {
                let number = value.cast().map_or_else(|| cx.convert(convert(sym!("integer"), &[value])?), Ok)?;
                integer::write(&mut self.out, field, conversion, number)
            }
        }
    }
}

/// `arguments` must not change while Ruby code runs.
pub fn format(cx: Cx, text: Str, arguments: &[Value]) -> Result<Str> {
    let template = vm().state::<Templates>().get(text)?;
    let mut formatter =
        Formatter { cx, arguments, out: Vec::with_capacity(text.len() + 64), encoding: template.encoding };
    for piece in &template.pieces {
        match piece {
            Piece::Literal(range) => {
                let literal = &template.text[range.clone()];
                if formatter.encoding != template.encoding {
                    formatter.admit(Str::new(literal, template.encoding))?;
                }
                formatter.out.extend_from_slice(literal);
            }
            Piece::Directive(directive) => formatter.directive(directive)?,
        }
    }
    let is_only_hash = matches!(arguments, [only] if only.cast::<Hash>().is_some());
    if matches!(template.picking, Picking::InTurn(used) if used < arguments.len()) && !is_only_hash {
        cx.call_helper(sym!("unused_format_arguments"), &[])?;
    }
    let result = Str::try_with_capacity(formatter.out.len(), formatter.encoding)?;
    result.append(&formatter.out).map(|()| result)
}

#[primitive("Kernel#sprintf", "Kernel#format", module_function)]
fn sprintf(cx: Cx, arguments: &[Value]) -> Result<Str> {
    let (&text, arguments) = arguments.split_first().ok_or_else(|| argument_error("too few arguments"))?;
    format(cx, cx.convert(text)?, arguments)
}

#[primitive("String#%")]
fn percent(cx: Cx, this: Str, argument: Value) -> Result<Str> {
    let is_plain = !argument.is_pointer();
    match if is_plain { None } else { cx.try_to_ary(argument)? } {
        Some(list) => {
            let copy = Array::from_slice(list.as_slice());
            let result = format(cx, this, copy.as_slice());
            std::hint::black_box(copy);
            result
        }
        None => format(cx, this, &[argument]),
    }
}
