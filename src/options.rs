//! The command line, `RUBYOPT`, `TRUBYOPT` and shebang lines, parsed into plain data.
//!
//! Nothing here prints, reads a file or changes directory. The command line overrides `TRUBYOPT`, which overrides
//! `RUBYOPT`. A shebang line is applied last, by [`Options::enter_script`], once the caller has read the script.

mod features;
mod jit;
mod script;
mod switches;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

pub use features::{Features, WarningCategories};
pub use jit::{JitMode, JitOptions, TraceFormat};
pub use script::{ScriptStart, ScriptSwitch};
use switches::{Origin, Switches};

/// What `-h` and `--help` print.
pub const HELP: &str = include_str!("options/help.txt");

/// What the user asked for.
#[derive(Debug, PartialEq)]
pub enum Command {
    Run(Box<Options>),
    /// `truby spec`, with the arguments that follow it.
    Spec(Vec<OsString>),
    /// `truby env`.
    Env,
    Help,
    Version,
    Copyright,
}

/// Where the program's source comes from.
#[derive(Debug, Default, PartialEq)]
pub enum Script {
    File(PathBuf),
    /// The `-e` arguments, each ended by a newline.
    Inline(Vec<u8>),
    #[default]
    Stdin,
    /// `-v` or `--verbose` with no program: there is nothing to run.
    Absent,
    /// `truby repl`.
    Prompt,
}

/// The value of `$VERBOSE`: `nil`, `false` or `true`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Verbosity {
    Silent,
    #[default]
    Normal,
    Verbose,
}

/// How to run a program.
#[derive(Debug, Default, PartialEq)]
pub struct Options {
    pub script: Script,
    /// `ARGV`.
    pub arguments: Vec<OsString>,
    /// `-I`, in order and not yet expanded.
    pub load_paths: Vec<PathBuf>,
    /// `-r`, in order.
    pub requires: Vec<OsString>,
    /// `-C`, `-X` and `-xDIR`, to enter one after the other.
    pub directories: Vec<PathBuf>,
    /// `-v`: print the version before running.
    pub print_version: bool,
    /// `-c`.
    pub check_syntax: bool,
    /// `-S`: look for the script in `RUBYPATH` and `PATH`.
    pub search_path: bool,
    /// `-x`: the program starts at the first `#!` line that names ruby.
    pub embedded: bool,
    /// `-s`: see [`Options::take_script_switches`].
    pub script_switches: bool,
    /// `-n`, which `-p` implies.
    pub loop_over_lines: bool,
    /// `-p`.
    pub print_lines: bool,
    /// `-a`.
    pub split_lines: bool,
    /// `-l`.
    pub chomp_lines: bool,
    /// `-F`: the source of the Regexp for `$;`.
    pub field_separator: Option<Vec<u8>>,
    /// `$/`.
    pub record_separator: RecordSeparator,
    /// `$\`: what `$/` was when `-l` was met.
    pub output_record_separator: Option<Vec<u8>>,
    /// `-i`: the backups' extension, empty for no backups.
    pub in_place: Option<OsString>,
    /// `$DEBUG`.
    pub debug: bool,
    pub verbosity: Verbosity,
    pub warning_categories: WarningCategories,
    pub features: Features,
    /// Encoding names are as the user wrote them, and may name no encoding.
    pub external_encoding: Option<String>,
    pub internal_encoding: Option<String>,
    /// `-K`: the main script's encoding.
    pub source_encoding: Option<&'static str>,
    /// `None` for no limit.
    pub backtrace_limit: Option<usize>,
    pub jit: JitOptions,
    /// Messages for the caller to print, each after `truby: warning: `.
    pub warnings: Vec<String>,
}

/// The input record separator, as `-0` sets it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecordSeparator {
    Byte(u8),
    Paragraph,
    WholeFile,
}

impl Default for RecordSeparator {
    fn default() -> Self {
        Self::Byte(b'\n')
    }
}

impl RecordSeparator {
    /// The value of `$/`, where `None` is `nil`.
    pub fn to_bytes(self) -> Option<Vec<u8>> {
        match self {
            Self::Byte(byte) => Some(vec![byte]),
            Self::Paragraph => Some(Vec::new()),
            Self::WholeFile => None,
        }
    }
}

/// The variables that carry options.
#[derive(Debug, Default)]
pub struct Environment {
    pub rubyopt: OsString,
    pub trubyopt: OsString,
}

impl Environment {
    pub fn of_process() -> Self {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        Self { rubyopt: variable("RUBYOPT"), trubyopt: variable("TRUBYOPT") }
    }
}

/// A bad option. It displays as ruby's message does after the program's name.
#[derive(Debug, PartialEq)]
pub struct OptionError {
    pub message: String,
    /// The name of the exception class that ruby reports.
    pub class: &'static str,
}

impl OptionError {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), class: "RuntimeError" }
    }
}

impl fmt::Display for OptionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.message, self.class)
    }
}

impl std::error::Error for OptionError {}

/// Parses the arguments that follow the program's name.
pub fn parse(arguments: &[OsString], environment: &Environment) -> Result<Command, OptionError> {
    let is_repl = arguments.first().is_some_and(|first| first == "repl");
    let arguments = match arguments.split_first() {
        Some((first, rest)) if first == "spec" => return Ok(Command::Spec(rest.to_vec())),
        Some((first, [])) if first == "env" => return Ok(Command::Env),
        Some((first, rest)) if first == "run" || is_repl => rest,
        _ => arguments,
    };
    let words = || arguments.iter().map(|argument| argument.as_bytes());

    // The command line is read twice: it decides whether RUBYOPT counts, and then overrides it.
    let mut alone = Options::default();
    if let Some(command) = Switches::apply(&mut alone, Origin::CommandLine, words())?.command {
        return Ok(command);
    }
    let mut options = Options::default();
    if alone.features.rubyopt {
        Switches::apply(&mut options, Origin::Variable("RUBYOPT"), split(environment.rubyopt.as_bytes()))?;
    }
    Switches::apply(&mut options, Origin::Variable("TRUBYOPT"), split(environment.trubyopt.as_bytes()))?;

    let (inherited_paths, inherited_requires) = (options.load_paths.len(), options.requires.len());
    let outcome = Switches::apply(&mut options, Origin::CommandLine, words())?;
    options.load_paths.rotate_left(inherited_paths);
    options.requires.rotate_left(inherited_requires);

    let mut operands = outcome.operands.into_iter();
    options.script = match outcome.inline {
        None if is_repl && operands.len() == 0 => Script::Prompt,
        _ if is_repl => return Err(OptionError::new("repl takes no program; load one with -r./file")),
        Some(source) => Script::Inline(source),
        None => match operands.next() {
            Some(path) if path != "-" => Script::File(path.into()),
            None if outcome.script_optional => Script::Absent,
            _ => Script::Stdin,
        },
    };
    options.arguments = operands.collect();
    Ok(Command::Run(Box::new(options)))
}

fn split(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
