//! `Marshal.dump`.

use super::number::{float_text, write_long};
use super::{VERSION, is_opaque, tag, visible_fields};
use crate::encoding::Charset;
use crate::output;
use crate::regexp::Regexp;
use dashu_int::ops::UnsignedAbs;
use rustc_hash::FxHashMap;
use truby_runtime::error::{argument_error, type_error};
use truby_runtime::value::hash::{BY_IDENTITY, DEFAULT_IS_PROC, RUBY2_KEYWORDS};
use truby_runtime::{
    Array, BigInt, Class, Cx, Encoding, Gc, Hash, Integer, Result, Str, Symbol, Value, builtin, class, primitive,
    raise, sym,
};

/// What makes two values one entry of the table that links refer to.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Object(Value),
    Float(u64),
    EncodingName(Encoding),
}

struct Writer {
    cx: Cx,
    out: Vec<u8>,
    symbols: FxHashMap<Symbol, usize>,
    entries: FxHashMap<Identity, usize>,
    /// The table's values, kept alive so that no other gets their address.
    written: Array,
    paths: FxHashMap<Class, Symbol>,
    /// How many more levels may nest, if it is not negative.
    depth: i64,
}

/// Names and values, alternating.
fn pairs(fields: impl IntoIterator<Item = (impl Into<Value>, Value)>) -> Array {
    fields.into_iter().flat_map(|(name, value)| [name.into(), value]).collect()
}

impl Writer {
    fn long(&mut self, number: usize) {
        write_long(&mut self.out, number as i64);
    }

    fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.long(bytes.len());
        output::reserve(&mut self.out, bytes.len()).map(|()| self.out.extend(bytes))
    }

    fn register(&mut self, identity: Identity, value: Value) {
        self.entries.insert(identity, self.written.len());
        self.written.push(value);
    }

    /// Writes a link if there is such an entry.
    fn link(&mut self, identity: &Identity) -> bool {
        let Some(&index) = self.entries.get(identity) else { return false };
        self.out.push(tag::LINK);
        self.long(index);
        true
    }

    fn symbol(&mut self, symbol: Symbol) -> Result<()> {
        if let Some(&index) = self.symbols.get(&symbol) {
            self.out.push(tag::SYMBOL_LINK);
            self.long(index);
            return Ok(());
        }
        self.symbols.insert(symbol, self.symbols.len());
        self.name(tag::SYMBOL, symbol)
    }

    /// A name has an encoding only if it is not ASCII.
    fn name(&mut self, kind: u8, name: Symbol) -> Result<()> {
        let encoding = if name.encoding() == Encoding::US_ASCII { Encoding::BINARY } else { name.encoding() };
        self.with_fields(encoding, None, |writer| {
            writer.out.push(kind);
            writer.bytes(name.bytes())
        })
    }

    /// Writes `body`, followed by the encoding and the fields if there are any.
    fn with_fields(
        &mut self,
        encoding: Encoding,
        fields: Option<Array>,
        body: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> Result<()> {
        let count = usize::from(encoding != Encoding::BINARY) + fields.map_or(0, |fields| fields.len() / 2);
        if count == 0 {
            return body(self);
        }
        self.out.push(tag::WITH_FIELDS);
        body(self)?;
        self.long(count);
        self.encoding(encoding)?;
        fields.into_iter().flat_map(Array::iter).try_for_each(|value| self.value(value))
    }

    fn encoding(&mut self, encoding: Encoding) -> Result<()> {
        match encoding {
            Encoding::BINARY => {}
            Encoding::UTF_8 | Encoding::US_ASCII => {
                self.symbol(sym!("E"))?;
                self.out.push(if encoding == Encoding::UTF_8 { tag::TRUE } else { tag::FALSE });
            }
            _ => {
                self.symbol(sym!("encoding"))?;
                if !self.link(&Identity::EncodingName(encoding)) {
                    self.register(Identity::EncodingName(encoding), Value::NIL);
                    self.out.push(tag::STRING);
                    self.bytes(encoding.name().as_bytes())?;
                }
            }
        }
        Ok(())
    }

    fn counted_pairs(&mut self, pairs: Array) -> Result<()> {
        self.long(pairs.len() / 2);
        pairs.iter().try_for_each(|value| self.value(value))
    }

    fn path(&mut self, class: Class, kind: &str) -> Result<Symbol> {
        if let Some(&known) = self.paths.get(&class) {
            return Ok(known);
        }
        let name = class.name().filter(|name| !name.bytes().starts_with(b"#"));
        let name = name.ok_or_else(|| type_error(format!("can't dump anonymous {kind} {class}")))?;
        if super::load::find_module(self.cx, name)? != class {
            return Err(type_error(format!("{class} can't be referred to")));
        }
        self.paths.insert(class, name);
        Ok(name)
    }

    fn class_name(&mut self, kind: u8, class: Class) -> Result<()> {
        self.out.push(kind);
        let path = self.path(class, "class")?;
        self.symbol(path)
    }

    /// The modules that extend `value`, and those that are prepended to its class.
    fn extensions(&mut self, value: Value) -> Result<()> {
        let (singleton, class) = (value.dispatch_class(), value.class());
        if singleton != class && !(singleton.own_methods().is_empty() && visible_fields(singleton.into()).is_empty()) {
            return Err(type_error("singleton can't be dumped"));
        }
        let modules =
            singleton.ancestors().take_while(|&ancestor| ancestor != class).filter(|&module| module != singleton);
        modules
            .collect::<Array>()
            .iter()
            .filter_map(Value::cast)
            .try_for_each(|module| self.class_name(tag::EXTENDED, module))
    }

    /// Writes a String, an Array, a Hash or a Regexp, whose own part `body` writes.
    fn builtin(
        &mut self,
        value: Value,
        base: Class,
        encoding: Encoding,
        body: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> Result<()> {
        let is_keywords = value.cast::<Hash>().is_some_and(|hash| hash.has_flag(RUBY2_KEYWORDS));
        let fields: Vec<_> =
            is_keywords.then(|| (sym!("K"), Value::TRUE)).into_iter().chain(visible_fields(value)).collect();
        self.with_fields(encoding, (!fields.is_empty()).then(|| pairs(fields)), |writer| {
            if value.dispatch_class() != base {
                writer.extensions(value)?;
            }
            if value.class() != base {
                writer.class_name(tag::SUBCLASS, value.class())?;
            }
            body(writer)
        })
    }

    fn value(&mut self, value: Value) -> Result<()> {
        if self.depth == 0 {
            return Err(argument_error("exceed depth limit"));
        }
        match value {
            Value::NIL => self.out.push(tag::NIL),
            Value::TRUE => self.out.push(tag::TRUE),
            Value::FALSE => self.out.push(tag::FALSE),
            _ if let Some(symbol) = value.cast() => self.symbol(symbol)?,
            _ if let Some(small @ -0x4000_0000..0x4000_0000) = value.as_fixnum() => {
                self.out.push(tag::FIXNUM);
                write_long(&mut self.out, small);
            }
            _ if let Some(wide) = value.as_fixnum() => {
                self.written.push(value);
                self.bignum(wide.into());
            }
            _ => {
                let identity =
                    value.as_float().map_or(Identity::Object(value), |float| Identity::Float(float.to_bits()));
                if !self.link(&identity) {
                    self.cx.poll()?;
                    self.depth -= 1;
                    self.entry(identity, value)?;
                    self.depth += 1;
                }
            }
        }
        Ok(())
    }

    fn bignum(&mut self, number: BigInt) {
        self.out.extend([tag::BIGNUM, if number < BigInt::ZERO { b'-' } else { b'+' }]);
        let bytes = number.unsigned_abs().to_le_bytes();
        self.long(bytes.len().div_ceil(2));
        self.out.extend(bytes.iter().chain(&[0][..bytes.len() % 2]));
    }

    fn entry(&mut self, identity: Identity, value: Value) -> Result<()> {
        let cx = self.cx;
        if let Some(float) = value.as_float() {
            self.register(identity, value);
            self.out.push(tag::FLOAT);
            return self.bytes(float_text(float).as_bytes());
        }
        let has_marshal_dump = cx.responds_to(value, sym!("marshal_dump"), true)?;
        if !has_marshal_dump && cx.responds_to(value, sym!("_dump"), true)? {
            return self.user_bytes(value).map(|()| self.register(identity, value));
        }
        self.register(identity, value);
        match value {
            _ if has_marshal_dump => {
                let data = cx.call(value, sym!("marshal_dump"), &[])?;
                self.class_name(tag::USER_VALUE, value.class())?;
                self.value(data)
            }
            _ if let Some(string) = value.cast::<Str>() => {
                self.builtin(value, builtin::STRING.get(), string.encoding(), |writer| {
                    writer.out.push(tag::STRING);
                    writer.bytes(string.bytes())
                })
            }
            _ if let Some(array) = value.cast() => {
                self.builtin(value, builtin::ARRAY.get(), Encoding::BINARY, |writer| writer.array(array))
            }
            _ if let Some(hash) = value.cast() => {
                self.builtin(value, builtin::HASH.get(), Encoding::BINARY, |writer| writer.hash(hash))
            }
            _ if let Some(regexp) = value.cast::<Gc<Regexp>>() => {
                let (source, encoding, options) = regexp.parts()?;
                self.builtin(value, builtin::REGEXP.get(), encoding, |writer| {
                    writer.out.push(tag::REGEXP);
                    writer.bytes(source)?;
                    writer.out.push(options as u8);
                    Ok(())
                })
            }
            _ if let Some(integer) = value.cast::<Integer>() => {
                self.bignum(integer.to_big());
                Ok(())
            }
            _ if let Some(class) = value.cast() => self.module(class),
            _ => self.object(value),
        }
    }

    fn user_bytes(&mut self, value: Value) -> Result<()> {
        let data = self.cx.call(value, sym!("_dump"), &[self.depth.max(-1).into()])?;
        let bytes: Str = data.cast().ok_or_else(|| type_error("_dump() must return string"))?;
        self.with_fields(bytes.encoding(), Some(pairs(visible_fields(data))), |writer| {
            writer.class_name(tag::USER_BYTES, value.class())?;
            writer.bytes(bytes.bytes())
        })
    }

    fn array(&mut self, array: Array) -> Result<()> {
        let length = array.len();
        self.out.push(tag::ARRAY);
        self.long(length);
        for index in 0..length {
            self.value(array.get(index).into())?;
            if array.len() != length {
                return Err(raise(builtin::RUNTIME_ERROR, "array modified during dump"));
            }
        }
        Ok(())
    }

    fn hash(&mut self, hash: Hash) -> Result<()> {
        if hash.has_flag(DEFAULT_IS_PROC) {
            return Err(type_error("can't dump hash with default proc"));
        }
        if hash.has_flag(BY_IDENTITY) {
            self.class_name(tag::SUBCLASS, builtin::HASH.get())?;
        }
        let default = hash.default().non_nil();
        self.out.push(if default.is_some() { tag::HASH_WITH_DEFAULT } else { tag::HASH });
        self.counted_pairs(pairs(hash.iter()))?;
        default.map_or(Ok(()), |default| self.value(default))
    }

    fn module(&mut self, module: Class) -> Result<()> {
        if module.attached().is_some() {
            return Err(type_error("singleton class can't be dumped"));
        }
        let (kind, word) = if module.is_module() { (tag::MODULE, "module") } else { (tag::CLASS, "class") };
        let path = self.path(module, word)?;
        self.name(kind, path)
    }

    /// What an internal method gives as a Hash, if `value` has that method.
    fn ask(&mut self, value: Value, method: Symbol) -> Result<Option<Array>> {
        if value.class_id().find_method(method).is_none() {
            return Ok(None);
        }
        Ok(self.cx.call(value, method, &[])?.cast::<Hash>().map(|hash| pairs(hash.iter())))
    }

    fn object(&mut self, value: Value) -> Result<()> {
        let (fields, class) = (pairs(visible_fields(value)), value.class());
        if let Some(members) = self.ask(value, sym!("%marshal_members"))? {
            return self.with_fields(Encoding::BINARY, Some(fields), |writer| {
                writer.extensions(value)?;
                writer.class_name(tag::STRUCT, class)?;
                writer.counted_pairs(members)
            });
        }
        if let Some(own) = self.ask(value, sym!("%marshal_fields"))? {
            fields.prepend(own.as_slice())?;
        } else if value.is_a(class!("IO")) {
            return Err(type_error("instance of IO needed"));
        } else if is_opaque(value) || value.fields().len() != fields.len() / 2 {
            let data = self.cx.call_if_responds(value, sym!("_dump_data"), &[])?;
            let data = data.ok_or_else(|| type_error(format!("no _dump_data is defined for class {class}")))?;
            self.extensions(value)?;
            self.class_name(tag::USER_DATA, class)?;
            return self.value(data);
        }
        self.extensions(value)?;
        self.class_name(tag::OBJECT, class)?;
        self.counted_pairs(fields)
    }
}

#[primitive("Primitive.marshal_dump")]
fn dump(cx: Cx, value: Value, depth: i64) -> Result<Str> {
    let (symbols, entries, paths) = Default::default();
    let mut writer =
        Writer { cx, out: VERSION.into(), symbols, entries, written: Array::empty(), paths, depth: depth.max(-1) };
    writer.value(value)?;
    output::finish(&writer.out, Encoding::BINARY)
}
