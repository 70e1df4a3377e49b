//! `Marshal.load`. No length in the data is trusted with an allocation.

use super::number::{parse_float, read_long};
use super::{VERSION, is_opaque, tag};
use crate::encoding;
use crate::regexp::Regexp;
use dashu_int::UBig;
use rustc_hash::{FxHashMap, FxHashSet};
use truby_runtime::class::ClassId;
use truby_runtime::class::constant::Reference;
use truby_runtime::error::{argument_error, type_error};
use truby_runtime::value::hash::{BY_IDENTITY, RUBY2_KEYWORDS};
use truby_runtime::{
    Array, BigInt, Class, Cx, Encoding, Gc, Hash, Result, Str, Symbol, Unwind, Value, builtin, class, primitive, raise,
    sym,
};

/// The class or module at a path such as `A::B`.
pub fn find_module(cx: Cx, path: Symbol) -> Result<Class> {
    let (text, mut module, mut start) = (path.bytes(), builtin::OBJECT.get(), 0);
    for end in memchr::memmem::find_iter(text, "::").chain([text.len()]) {
        let name = Symbol::from_bytes(&text[start..end], path.encoding());
        let found = Reference::Own(module).resolve(cx, name)?;
        let missing =
            || format!("undefined class/module {}", String::from_utf8_lossy(&text[..text.len().min(end + 2)]));
        let value = found.ok_or_else(|| argument_error(missing()))?.1.value;
        module = value.cast().ok_or_else(|| type_error(format!("{path} does not refer to class/module")))?;
        start = end + 2;
    }
    Ok(module)
}

#[cold]
fn too_short() -> Unwind {
    argument_error("marshal data too short")
}

/// What the tags before a value say about it.
#[derive(Clone, Copy, Default)]
struct Prefix {
    has_fields: bool,
    class: Option<Class>,
    by_identity: bool,
    extensions: Option<Array>,
}

struct Reader {
    cx: Cx,
    /// A private copy of a String, or an IO.
    source: Value,
    offset: usize,
    symbols: Vec<Symbol>,
    entries: Array,
    /// The entries that the proc must not see when a link leads to them.
    unfinished: FxHashSet<usize>,
    modules: FxHashMap<Symbol, usize>,
    module_list: Array,
    proc: Option<Value>,
    freezes: bool,
}

impl Reader {
    fn byte(&mut self) -> Result<u8> {
        let Some(source) = self.source.cast::<Str>() else {
            let byte = self.cx.call(self.source, sym!("getbyte"), &[])?.non_nil();
            let byte = byte.ok_or_else(|| raise(class!("EOFError"), "end of file reached"))?;
            return Ok(self.cx.convert::<i64>(byte)? as u8);
        };
        self.offset += 1;
        source.bytes().get(self.offset - 1).copied().ok_or_else(too_short)
    }

    fn long(&mut self) -> Result<i64> {
        read_long(|| self.byte())
    }

    fn count(&mut self) -> Result<usize> {
        usize::try_from(self.long()?).map_err(|_| argument_error("negative size in marshal data"))
    }

    /// Use them before any Ruby code runs.
    fn take<'a>(&mut self, length: usize) -> Result<&'a [u8]> {
        if let Some(source) = self.source.cast::<Str>() {
            self.offset += length;
            return source.bytes().get(self.offset - length..self.offset).ok_or_else(too_short);
        }
        if length == 0 {
            return Ok(&[]);
        }
        let text: Option<Str> = self.cx.convert(self.cx.call(self.source, sym!("read"), &[length.into()])?)?;
        text.map(Str::bytes).filter(|bytes| bytes.len() == length).ok_or_else(too_short)
    }

    fn string(&mut self) -> Result<Str> {
        let length = self.count()?;
        Ok(Str::new(self.take(length)?, Encoding::BINARY))
    }

    /// Some bytes, with the fields that follow if the prefix announced them.
    fn text(&mut self, has_fields: bool) -> Result<Str> {
        let text = self.string()?;
        if has_fields {
            self.fields(text.into())?;
        }
        Ok(text)
    }

    fn new_symbol(&mut self, has_fields: bool) -> Result<Symbol> {
        let index = self.symbols.len();
        self.symbols.push(sym!(""));
        let text = self.text(has_fields)?;
        if !encoding::Text::is_valid(text) {
            let message =
                format!("invalid byte sequence in {}: {:?}", encoding::Charset::name(text.encoding()), text.to_text());
            return Err(raise(builtin::ENCODING_ERROR, message));
        }
        self.symbols[index] = Symbol::from_bytes(text.bytes(), text.encoding());
        Ok(self.symbols[index])
    }

    fn symbol_link(&mut self) -> Result<Symbol> {
        let index = self.long()?;
        self.symbols.get(index as usize).copied().ok_or_else(|| argument_error("bad symbol"))
    }

    fn symbol(&mut self) -> Result<Symbol> {
        self.cx.poll()?;
        match self.byte()? {
            tag::SYMBOL => self.new_symbol(false),
            tag::SYMBOL_LINK => self.symbol_link(),
            tag::WITH_FIELDS if self.byte()? == tag::SYMBOL => self.new_symbol(true),
            other => Err(argument_error(format!("dump format error for symbol({other:#x})"))),
        }
    }

    fn module_at(&mut self, path: Symbol) -> Result<Class> {
        if let Some(known) = self.modules.get(&path).and_then(|&index| self.module_list.get(index)?.cast()) {
            return Ok(known);
        }
        let module = find_module(self.cx, path)?;
        self.modules.insert(path, self.module_list.len());
        self.module_list.push(module);
        Ok(module)
    }

    fn expect_module(&mut self, path: Symbol, is_module: bool) -> Result<Class> {
        let wrong =
            || argument_error(format!("{path} does not refer to {}", if is_module { "module" } else { "class" }));
        Some(self.module_at(path)?).filter(|found| found.is_module() == is_module).ok_or_else(wrong)
    }

    fn class(&mut self) -> Result<Class> {
        let path = self.symbol()?;
        self.expect_module(path, false)
    }

    /// Reads fields into `holder`. Its `marshal_restore`, if it has one, sees them first.
    fn fields(&mut self, holder: Value) -> Result<()> {
        let restore = sym!("%marshal_restore");
        let own = holder.class_id().find_method(restore).map(|_| Hash::empty());
        for _ in 0..self.count()? {
            let (name, value) = (self.symbol()?, self.value()?);
            match (name.bytes(), holder.cast::<Str>()) {
                (b"E", Some(text)) => {
                    text.set_encoding(if value.is_truthy() { Encoding::UTF_8 } else { Encoding::US_ASCII })
                }
                (b"encoding", Some(text)) => {
                    let name: Str = self.cx.convert(value)?;
                    let unknown = || argument_error(format!("encoding \"{}\" is not registered", name.to_text()));
                    text.set_encoding(encoding::find(name.bytes()).ok_or_else(unknown)?);
                }
                (b"K", _) if let Some(hash) = holder.cast::<Hash>() => hash.set_flag(RUBY2_KEYWORDS, true),
                _ if let Some(own) = own => own.insert_simple(name, value),
                _ => holder.set_field(name, value)?,
            }
        }
        let Some(own) = own else { return Ok(()) };
        // What the class did not take out are ordinary fields.
        self.cx.call(holder, restore, &[own.into()])?;
        own.iter()
            .filter_map(|(name, value)| Some((name.cast()?, value)))
            .for_each(|(name, value)| holder.init_field(name, value));
        Ok(())
    }

    /// Makes `value` the next entry, and extends it.
    fn enter<T: Copy + Into<Value>>(&mut self, value: T, prefix: Prefix) -> Result<T> {
        if self.proc.is_some() {
            self.unfinished.insert(self.entries.len());
        }
        let object: Value = value.into();
        self.entries.push(object);
        while let Some(module) = prefix.extensions.and_then(Array::pop).and_then(Value::cast::<Class>) {
            if !object.is_a(module) {
                object.singleton_class()?.include(module)?;
            }
        }
        Ok(value)
    }

    fn call_proc(&mut self, value: Value) -> Result {
        self.proc.map_or(Ok(value), |proc| self.cx.call(proc, sym!("call"), &[value]))
    }

    fn value(&mut self) -> Result {
        self.cx.poll()?;
        let mut prefix = Prefix::default();
        let kind = loop {
            match self.byte()? {
                tag::WITH_FIELDS => prefix.has_fields = true,
                tag::EXTENDED => {
                    let path = self.symbol()?;
                    prefix.extensions.get_or_insert_with(Array::empty).push(self.expect_module(path, true)?);
                }
                tag::SUBCLASS => {
                    let class = self.class()?;
                    prefix.by_identity |= class.id == builtin::HASH;
                    prefix.class.get_or_insert(class);
                }
                kind => break kind,
            }
        };
        let is_subclassable =
            matches!(kind, tag::STRING | tag::REGEXP | tag::ARRAY | tag::HASH | tag::HASH_WITH_DEFAULT);
        if prefix.class.is_some() && !is_subclassable {
            return Err(argument_error("dump format error (user class)"));
        }
        let value = match kind {
            tag::NIL => Value::NIL,
            tag::TRUE => Value::TRUE,
            tag::FALSE => Value::FALSE,
            tag::FIXNUM => self.long()?.into(),
            tag::SYMBOL => self.new_symbol(prefix.has_fields)?.into(),
            tag::SYMBOL_LINK => return self.symbol_link().map(Value::from),
            tag::LINK => {
                let index = self.long()? as usize;
                let value = self.entries.get(index).ok_or_else(|| argument_error("dump format error (unlinked)"))?;
                if self.unfinished.contains(&index) {
                    return Ok(value);
                }
                value
            }
            _ => self.entry(kind, prefix)?,
        };
        self.call_proc(value)
    }

    fn entry(&mut self, kind: u8, mut prefix: Prefix) -> Result {
        let index = self.entries.len();
        let mut value: Value = match kind {
            tag::FLOAT => {
                let float = parse_float(self.string()?.bytes());
                self.enter(float.into(), prefix)?
            }
            tag::BIGNUM => {
                let (sign, shorts) = (if self.byte()? == b'-' { -1 } else { 1 }, self.count()?);
                let number = BigInt::from(UBig::from_le_bytes(self.take(shorts * 2)?)) * BigInt::from(sign);
                self.enter(number.into(), prefix)?
            }
            tag::STRING => {
                let (class, length) = (subclass(prefix, builtin::STRING)?, self.count()?);
                let string = Str::allocate(class);
                string.append(self.take(length)?)?;
                self.enter(string.into(), prefix)?
            }
            tag::REGEXP => self.regexp(&mut prefix)?,
            tag::ARRAY => {
                let array = self.enter(Array::allocate(subclass(prefix, builtin::ARRAY)?), prefix)?;
                for _ in 0..self.count()? {
                    array.push(self.value()?);
                }
                array.into()
            }
            tag::HASH | tag::HASH_WITH_DEFAULT => self.hash(kind == tag::HASH_WITH_DEFAULT, prefix)?,
            tag::STRUCT => self.structure(prefix)?,
            tag::OBJECT => self.object(prefix)?,
            tag::USER_BYTES => self.user_bytes(&mut prefix)?,
            tag::USER_VALUE | tag::USER_DATA => self.user_value(kind, prefix)?,
            tag::CLASS | tag::MODULE | tag::CLASS_OR_MODULE => return self.module(kind, prefix),
            _ => return Err(argument_error(format!("dump format error({kind:#x})"))),
        };
        if prefix.has_fields {
            self.fields(value)?;
        }
        if self.freezes && value.cast::<Class>().is_none() {
            value.freeze();
            if kind == tag::STRING && value.class_id() == builtin::STRING && value.fields().is_empty() {
                value = self.cx.call(value, sym!("-@"), &[])?;
                self.entries.set(index, value)?;
            }
        }
        if self.proc.is_some() && !matches!(kind, tag::USER_BYTES | tag::USER_VALUE) {
            self.unfinished.remove(&index);
        }
        Ok(value)
    }

    fn module(&mut self, kind: u8, prefix: Prefix) -> Result {
        let (index, text) = (self.entries.len(), self.string()?);
        self.entries.push(Value::NIL);
        text.set_encoding(Encoding::UTF_8);
        if prefix.has_fields {
            self.fields(text.into())?;
        }
        let path = Symbol::from_bytes(text.bytes(), text.encoding());
        let module = match kind {
            tag::CLASS_OR_MODULE => self.module_at(path)?,
            _ => self.expect_module(path, kind == tag::MODULE)?,
        };
        if !text.fields().is_empty() {
            return Err(argument_error(format!("instance variable to {} \"{path}\"", module.keyword())));
        }
        self.entries.set(index, module.into())?;
        Ok(module.into())
    }

    fn regexp(&mut self, prefix: &mut Prefix) -> Result {
        let regexp = self.enter(Gc::new(subclass(*prefix, builtin::REGEXP)?, Regexp::default()).value(), *prefix)?;
        let (source, options) = (self.string()?, self.byte()?);
        if std::mem::take(&mut prefix.has_fields) {
            self.fields(source.into())?;
        }
        self.cx.call(regexp, sym!("%initialize"), &[source.into(), options.into()])?;
        regexp.copy_fields(source.into());
        Ok(regexp)
    }

    fn hash(&mut self, has_default: bool, prefix: Prefix) -> Result {
        let hash = self.enter(Hash::allocate(subclass(prefix, builtin::HASH)?, 0), prefix)?;
        hash.set_flag(BY_IDENTITY, prefix.by_identity);
        for _ in 0..self.count()? {
            let (key, value) = (self.value()?, self.value()?);
            hash.insert(self.cx, key, value)?;
        }
        if has_default {
            hash.set_default(self.value()?, false);
        }
        Ok(hash.into())
    }

    fn allocate(&mut self, class: Class, prefix: Prefix) -> Result {
        let object = self.cx.call(class, sym!("%new_instance"), &[])?;
        self.enter(object, prefix)
    }

    fn structure(&mut self, prefix: Prefix) -> Result {
        let class = self.class()?;
        if class.find_method(sym!("%marshal_assign")).is_none() {
            return Err(type_error(format!("class {class} not a struct")));
        }
        let (object, names, values) = (self.allocate(class, prefix)?, Array::empty(), Array::empty());
        for _ in 0..self.count()? {
            names.push(self.symbol()?);
            values.push(self.value()?);
        }
        self.cx.call(object, sym!("%marshal_assign"), &[names.into(), values.into()])?;
        Ok(object)
    }

    fn object(&mut self, prefix: Prefix) -> Result {
        let class = self.class()?;
        let object = self.allocate(class, prefix)?;
        if is_opaque(object) || class.find_method(sym!("%marshal_members")).is_some() {
            return Err(argument_error("dump format error"));
        }
        self.fields(object).map(|()| object)
    }

    fn user_bytes(&mut self, prefix: &mut Prefix) -> Result {
        let (path, has_fields) = (self.symbol()?, std::mem::take(&mut prefix.has_fields));
        // CRuby builds the message of a NameError lazily, in an object of this hidden class.
        if path == sym!("NameError::message") {
            let message = self.text(has_fields)?;
            return self.enter(message.into(), *prefix);
        }
        let class = self.expect_module(path, false)?;
        if !self.cx.responds_to(class.into(), sym!("_load"), true)? {
            return Err(type_error(format!("class {class} needs to have method '_load'")));
        }
        let data = self.text(has_fields)?;
        let method = if class == class!("Encoding") { sym!("find") } else { sym!("_load") };
        let value = self.cx.call(class, method, &[data.into()])?;
        self.enter(value, *prefix)
    }

    fn user_value(&mut self, kind: u8, prefix: Prefix) -> Result {
        let class = self.class()?;
        let (object, method) = match class.find_method(sym!("%marshal_load")) {
            Some(internal) => (self.enter(class.allocate_object(), prefix)?, internal.name),
            None if kind == tag::USER_VALUE => (self.allocate(class, prefix)?, sym!("marshal_load")),
            None => (self.allocate(class, prefix)?, sym!("_load_data")),
        };
        if kind == tag::USER_DATA && !is_opaque(object) {
            return Err(argument_error("dump format error"));
        }
        if !method.is_internal() && !self.cx.responds_to(object, method, true)? {
            return Err(type_error(format!("instance of {class} needs to have method '{method}'")));
        }
        let data = self.value()?;
        self.cx.call(object, method, &[data])?;
        Ok(super::copy_dumped_fields(data, object))
    }
}

fn subclass(prefix: Prefix, base: ClassId) -> Result<Class> {
    let class = Some(prefix.class.unwrap_or(base.get())).filter(|class| class.inherits(base.get()));
    class.ok_or_else(|| argument_error("dump format error (user class)"))
}

/// `source` is a String or an IO.
#[primitive("Primitive.marshal_load")]
fn load(cx: Cx, source: Value, proc: Value, freezes: bool) -> Result {
    let source = source.cast::<Str>().map_or(source, |text| text.duplicate().into());
    let (symbols, unfinished, modules) = Default::default();
    let (entries, module_list, proc) = (Array::empty(), Array::empty(), proc.non_nil());
    let mut reader =
        Reader { cx, source, offset: 0, symbols, entries, unfinished, modules, module_list, proc, freezes };
    let (major, minor) = (reader.byte()?, reader.byte()?);
    if major != VERSION[0] || minor > VERSION[1] {
        return Err(type_error(format!(
            "incompatible marshal file format (can't be read)\n\tformat version 4.8 required; {major}.{minor} given"
        )));
    }
    reader.value()
}
