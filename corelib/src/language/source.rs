//! Parsing with errors and warnings reported the Ruby way, and running files.

use crate::encoding::{self, Charset};
use crate::warning::{is_silent, is_verbose, warn_at};
use rustc_hash::FxHashSet;
use std::cell::{Cell, RefCell};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::time::Instant;
use truby_parser::{Error, LineLoop, Options, Parsed, Role};
use truby_runtime::call::Activation;
use truby_runtime::code::Source;
use truby_runtime::convert::Exact;
use truby_runtime::error::{argument_error, no_memory, raise_with};
use truby_runtime::{
    Args, Class, Code, Cx, Encoding, Result, Scope, Str, Value, Visibility, builtin, primitive, sym, vm,
};

/// What `--enable` or `--disable=frozen-string-literal` chose.
#[derive(Default)]
pub struct FrozenStringLiteral(pub Cell<Option<bool>>);

/// When a file was last loaded.
#[derive(Default)]
pub struct LatestLoad(pub Cell<Option<Instant>>);

pub struct Text<'a> {
    pub bytes: &'a [u8],
    pub encoding: Encoding,
    pub source: &'static Source,
    pub line: i32,
    pub is_inline: bool,
    pub line_loop: Option<LineLoop>,
}

/// Sources are never freed, so equal ones are shared.
#[derive(Default)]
struct Sources(RefCell<FxHashSet<&'static Source>>);

pub fn new(path: String, absolute_path: Option<String>, is_core: bool) -> &'static Source {
    let (source, mut sources) = (Source { path, absolute_path, is_core }, vm().state::<Sources>().0.borrow_mut());
    sources.get(&source).copied().unwrap_or_else(|| {
        let source = &*Box::leak(Box::new(source));
        sources.insert(source);
        source
    })
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8], source: &'static Source) -> Text<'a> {
        Text { bytes, encoding: Encoding::UTF_8, source, line: 1, is_inline: false, line_loop: None }
    }

    pub fn core(text: &'a str, source: &'static Source, line: i32) -> Text<'a> {
        Text { line, ..Text::new(text.as_bytes(), source) }
    }

    pub fn options(&self, role: Role) -> Options<'a> {
        let frozen_string_literal = vm().state::<FrozenStringLiteral>().0.get().filter(|_| !self.source.is_core);
        let &Text { source, line, is_inline, line_loop, .. } = self;
        let encoding = self.encoding.name();
        Options {
            role,
            source,
            line,
            encoding,
            find_encoding: encoding::find,
            frozen_string_literal,
            is_inline,
            line_loop,
            defers_methods: matches!(role, Role::File) && !source.is_core && !is_verbose(),
        }
    }

    pub fn parse(&self, role: Role) -> std::result::Result<Parsed, Error> {
        truby_parser::parse(self.bytes, &self.options(role))
    }
}

pub fn parse(cx: Cx, text: &Text, role: Role) -> Result<Parsed> {
    let path = text.source.path.as_str();
    let parsed = text.parse(role).map_err(|error| match error {
        Error::Argument(message) => argument_error(message),
        Error::NoMemory => no_memory(),
        Error::Syntax(message) => {
            let fields = [(sym!("%message"), Str::new(&message, text.encoding).into()), (sym!("%path"), path.into())];
            raise_with(builtin::SYNTAX_ERROR, "", &fields)
        }
    })?;
    for warning in &parsed.warnings {
        if is_verbose() || !is_silent() && !warning.verbose {
            warn_at(cx, path, warning.line, &warning.message)?;
        }
    }
    Ok(parsed)
}

/// Runs a script or a class body.
pub fn run_script(cx: Cx, code: &'static Code, scope: Scope, receiver: Value, arguments: &[Value]) -> Result {
    let code = code.in_scope(scope);
    let activation = Activation { code, receiver, parent: Value::NIL, context: scope.into(), is_lambda: false };
    cx.run(&activation, Args::new(arguments))
}

/// Runs the file at `absolute_path`, which it knows as `path`. A `wrapper` gets its methods and constants.
#[primitive("Primitive.run_file")]
fn run_file(cx: Cx, path: Str, absolute_path: Str, wrapper: Option<Option<Class>>) -> Result {
    let location = OsStr::from_bytes(absolute_path.bytes());
    let bytes = std::fs::read(location).map_err(|_| {
        let message = format!("cannot load such file -- {}", path.to_text());
        raise_with(builtin::LOAD_ERROR, message, &[(sym!("@path"), path.into())])
    })?;
    let source = new(path.to_text().into(), Some(absolute_path.to_text().into()), false);
    let code = parse(cx, &Text::new(&bytes, source), Role::File)?.code;
    drop(bytes);
    vm().state::<LatestLoad>().0.set(Some(Instant::now()));
    let Some(wrapper) = wrapper.flatten() else {
        return run_script(cx, code, Scope::for_file(), builtin::main_object(), &[]);
    };
    let (scope, main) = (Scope::for_file().nested(wrapper), cx.call(builtin::main_object(), sym!("clone"), &[])?);
    main.singleton_class()?.include(wrapper)?;
    scope.visibility.set(Visibility::Private);
    run_script(cx, code, scope, main, &[])
}

/// `class_eval`, for source that the core has made and that keeps to its conventions.
#[primitive("Primitive.eval_core")]
fn eval_core(cx: Cx, module: Class, text: Exact<Str>) -> Result {
    let source = new("<internal:generated>".into(), None, true);
    let code = parse(cx, &Text::new(text.0.bytes(), source), Role::File)?.code;
    run_script(cx, code, Scope::top().nested(module), module.into(), &[])
}
