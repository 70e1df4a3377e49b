//! Carrying out the options: globals, encodings, the load path and `-r`.

use crate::output;
use crate::program::{call, constant, raise_option_error};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use truby::options::{Options, RecordSeparator, Verbosity, WarningCategories};
use truby_corelib::encoding;
use truby_corelib::language::source::FrozenStringLiteral;
use truby_runtime::global::Global;
use truby_runtime::{Array, Cx, Result, Str, Symbol, Value, builtin, sym, vm};

fn text(bytes: &[u8]) -> Value {
    Str::new(bytes, encoding::default_external()).into()
}

pub fn string(word: impl AsRef<OsStr>) -> Value {
    text(word.as_ref().as_bytes())
}

fn strings(paths: &[PathBuf]) -> Value {
    paths.iter().map(string).collect::<Array>().into()
}

fn store(name: &str, value: impl Into<Value>) {
    Global::named(Symbol::new(name)).store(value);
}

pub fn enter_directories(cx: Cx, options: &Options) -> Result<()> {
    if !options.directories.is_empty() {
        call(cx, "enter_directories", &[strings(&options.directories)])?;
    }
    Ok(())
}

pub fn apply(cx: Cx, options: &mut Options, script: &Path) -> Result<()> {
    options.warnings.iter().for_each(|warning| output::complain(format!("warning: {warning}")));
    vm().state::<FrozenStringLiteral>().0.set(options.features.frozen_string_literal);
    if options.external_encoding.is_some() || options.internal_encoding.is_some() {
        let names = [&options.external_encoding, &options.internal_encoding].map(|name| name.as_deref().into());
        call(cx, "apply_encodings", &names)?;
    }
    if !options.features.gems {
        call(cx, "disable_gems", &[])?;
    } else if !options.features.did_you_mean {
        call(cx, "disable_did_you_mean", &[])?;
    }
    set_warnings(cx, options)?;
    set_line_processing(cx, options)?;
    for switch in options.take_script_switches().map_err(raise_option_error)? {
        store(&switch.name, switch.value.map_or(Value::TRUE, |value| text(&value)));
    }
    // `__FILE__` is UTF-8 in every locale, and programs compare the two.
    let name = || script.to_str().filter(|name| !name.is_ascii()).map_or_else(|| string(script), Value::from);
    store("$0", name());
    builtin::PRIMITIVE.get().value().init_field(sym!("%program_name"), name().freeze());
    let arguments: Array = constant(cx, "ARGV")?;
    options.arguments.iter().for_each(|argument| arguments.push(string(argument)));
    let library_paths = std::env::var_os("RUBYLIB").filter(|list| !list.is_empty());
    for path in library_paths.iter().flat_map(std::env::split_paths) {
        cx.call(Global::named(sym!("$:")).stored(), sym!("<<"), &[string(path)])?;
    }
    if !options.load_paths.is_empty() {
        call(cx, "prepend_load_paths", &[strings(&options.load_paths)])?;
    }
    options
        .requires
        .iter()
        .try_for_each(|name| cx.call(builtin::main_object(), sym!("require"), &[string(name)]).map(drop))
}

fn set_warnings(cx: Cx, options: &Options) -> Result<()> {
    store("$DEBUG", options.debug);
    store("$VERBOSE", (options.verbosity != Verbosity::Silent).then_some(options.verbosity == Verbosity::Verbose));
    if let Some(limit) = options.backtrace_limit {
        call(cx, "set_backtrace_limit", &[limit.into()])?;
    }
    let WarningCategories { deprecated, experimental, performance, strict_unused_block } = options.warning_categories;
    if options.warning_categories != WarningCategories::default() {
        let names = ["deprecated", "experimental", "performance", "strict_unused_block"].map(Symbol::new);
        for (name, is_on) in names.into_iter().zip([deprecated, experimental, performance, strict_unused_block]) {
            cx.call(constant::<Value>(cx, "Warning")?, sym!("[]="), &[name.into(), is_on.into()])?;
        }
    }
    Ok(())
}

fn set_line_processing(cx: Cx, options: &Options) -> Result<()> {
    store("$-a", options.split_lines);
    store("$-l", options.chomp_lines);
    store("$-p", options.print_lines);
    if options.record_separator != RecordSeparator::default() {
        store("$/", options.record_separator.to_bytes().map(|bytes| text(&bytes).freeze()));
    }
    if let Some(separator) = &options.output_record_separator {
        store("$\\", text(separator));
    }
    if let Some(pattern) = &options.field_separator {
        store("$;", cx.call(builtin::REGEXP.get(), sym!("new"), &[text(pattern)])?);
    }
    if let Some(extension) = &options.in_place {
        Global::named(sym!("$-i")).set(cx, sym!("$-i"), string(extension))?;
    }
    if options.loop_over_lines {
        call(cx, "define_line_editors", &[])?;
    }
    Ok(())
}
