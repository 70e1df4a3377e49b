//! Starting the machine, and finding, parsing and running the main script.

use crate::{output, settings};
use std::cell::Cell;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use truby::options::{OptionError, Options, Script, Verbosity};
use truby::tiers;
use truby_corelib::encoding::{self, Charset};
use truby_corelib::language::binding::{self, Binding};
use truby_corelib::language::source::{self, Text};
use truby_parser::{LineLoop, Role};
use truby_runtime::backtrace::Backtrace;
use truby_runtime::class::constant::{Reference, core_class};
use truby_runtime::unwind::Pending;
use truby_runtime::{
    Cx, Encoding, Gc, Result, Scope, Str, Symbol, Unwind, Value, builtin, primitive, raise, stack, sym, vm,
};

/// The options, on their way to `run_command`.
#[derive(Default)]
struct Handover(Cell<Options>);

pub fn run(options: Options) -> ExitCode {
    with_core(|cx| {
        tiers::start(&options.jit);
        vm().state::<Handover>().0.set(options);
        let status = call(cx, "run_process", &[]);
        tiers::finish();
        Ok(cx.convert::<i64>(status?)? as u8)
    })
}

pub fn print_constant(name: &str) -> ExitCode {
    with_core(|cx| Ok(output::print(constant::<Str>(cx, name)?.to_text())))
}

pub fn print_environment() -> ExitCode {
    with_core(|cx| Ok(output::print(cx.convert::<Str>(call(cx, "environment_report", &[])?)?.to_text())))
}

fn with_core(program: impl FnOnce(Cx) -> Result<u8>) -> ExitCode {
    vm::boot(tiers::hooks());
    truby_specializer::install();
    stack::run_main(|cx| truby_corelib::boot::load(cx).and_then(|()| program(cx)).map_or_else(report, ExitCode::from))
}

/// Reports a failure that the core's Ruby could not.
fn report(unwind: Unwind) -> ExitCode {
    if let Pending::Raise(latest) = unwind.take() {
        for exception in std::iter::successors(Some(latest), |exception| exception.field(sym!("%cause"))?.non_nil()) {
            let message = exception.field(sym!("%message")).and_then(Value::cast::<Str>).map(Str::to_text);
            let backtrace = exception.field(sym!("%locations")).and_then(Value::cast::<Gc<Backtrace>>);
            let entries = backtrace.iter().flat_map(|backtrace| &backtrace.0);
            let callers: String = entries.map(|entry| format!("\n\tfrom {entry}")).collect();
            output::complain(format!("{} ({}){callers}", message.unwrap_or_default(), exception.class()));
        }
    }
    ExitCode::FAILURE
}

/// Calls a function of the `Primitive` module.
pub fn call(cx: Cx, function: &str, arguments: &[Value]) -> Result {
    cx.call_helper(Symbol::new(function), arguments)
}

pub fn constant<T: truby_runtime::convert::FromArgument>(cx: Cx, name: &str) -> Result<T> {
    cx.convert(Reference::Own(builtin::OBJECT.get()).get(cx, Symbol::new(name))?)
}

pub fn raise_option_error(error: OptionError) -> Unwind {
    raise(core_class(error.class), error.message)
}

fn print_line(cx: Cx, line: Value) -> Result<()> {
    cx.call(builtin::main_object(), sym!("puts"), &[line]).map(drop)
}

#[primitive("Primitive.run_command")]
fn run_command(cx: Cx) -> Result<()> {
    let mut options = vm().state::<Handover>().0.take();
    if options.print_version {
        print_line(cx, constant(cx, "RUBY_DESCRIPTION")?)?;
    }
    settings::enter_directories(cx, &options)?;
    let (name, text) = match std::mem::take(&mut options.script) {
        Script::Absent => return Ok(()),
        Script::Prompt => {
            run_script(cx, options, Path::new("repl"), b"")?;
            call(cx, "require_feature", &["truby/repl".into()])?;
            return call(cx, "run_repl", &[]).map(drop);
        }
        Script::Inline(text) => {
            options.embedded = false;
            (PathBuf::from("-e"), text)
        }
        Script::Stdin => (PathBuf::from("-"), read(Path::new("-"), Ok(std::io::stdin()))?),
        Script::File(mut path) => {
            if options.search_path {
                let found: Str = cx.convert(call(cx, "search_script", &[settings::string(&path)])?)?;
                path = std::ffi::OsStr::from_bytes(found.bytes()).into();
            }
            let text = read(&path, std::fs::File::open(&path))?;
            (path, text)
        }
    };
    run_script(cx, options, &name, &text)
}

fn read(path: &Path, input: std::io::Result<impl Read>) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    input.and_then(|mut input| input.read_to_end(&mut text)).map(|_| text).map_err(|error| {
        let reason = error.to_string();
        raise(
            builtin::LOAD_ERROR,
            format!("{} -- {}", reason.split(" (os error").next().unwrap_or(&reason), path.display()),
        )
    })
}

fn run_script(cx: Cx, mut options: Options, name: &Path, whole: &[u8]) -> Result<()> {
    let (is_inline, is_file) = (name == Path::new("-e"), !["-e", "-"].map(Path::new).contains(&name));
    let start = options.enter_script(if is_inline { b"" } else { whole }).map_err(raise_option_error)?;
    let absolute_path = name.canonicalize().ok().filter(|_| is_file).map(|path| path.display().to_string());
    let source = source::new(name.display().to_string(), absolute_path, false);

    let main = source::new("main".into(), None, false);
    let top = Binding::create(binding::empty_env(cx, main)?, main, 0);
    builtin::OBJECT.get().store_constant(sym!("TOPLEVEL_BINDING"), top.into());
    settings::apply(cx, &mut options, name)?;

    let line_loop = LineLoop { splits: options.split_lines, chomps: options.chomp_lines, prints: options.print_lines };
    let line_loop = options.loop_over_lines.then_some(line_loop);
    let chosen = options.source_encoding.and_then(|name| encoding::find(name.as_bytes()));
    let encoding = chosen.unwrap_or_else(|| if is_file { Encoding::UTF_8 } else { encoding::locale() });
    let text = Text { bytes: &whole[start.offset..], encoding, source, line: start.line as i32, is_inline, line_loop };
    let first_line = text.bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if first_line.starts_with(b"#!") && first_line.ends_with(b"\r") && options.verbosity != Verbosity::Silent {
        let warning =
            format!("{}:{}: warning: shebang line ending with \\r may cause problems\n", source.path, start.line);
        call(cx, "emit_warning", &[warning.into()])?;
    }
    let parsed = source::parse(cx, &text, Role::Main)?;
    if options.check_syntax {
        return print_line(cx, "Syntax OK".into());
    }
    if options.jit.dump_ast {
        return print_line(cx, truby_ast_nodes::print::code_to_text(parsed.code).into());
    }
    if let Some(offset) = parsed.data.map(|offset| start.offset + offset).filter(|_| !is_inline) {
        let (path, rest) = (is_file.then(|| settings::string(name)), Str::new(&whole[offset..], Encoding::BINARY));
        call(cx, "define_data", &[path.into(), offset.into(), parsed.encoding.object(), rest.into()])?;
    }
    source::run_script(cx, parsed.code, Scope::top(), builtin::main_object(), &[top.into()]).map(drop)
}
