//! Errors and warnings, worded and laid out as CRuby's are.

use crate::Options;
use ruby_prism::ParseResult;
use std::io::Write;

#[derive(Debug)]
pub enum Error {
    /// The message of a `SyntaxError`, which quotes the source and so is in its encoding.
    Syntax(Vec<u8>),
    /// The message of an `ArgumentError`.
    Argument(String),
    NoMemory,
}

pub struct Warning {
    pub line: i32,
    pub message: String,
    /// Shown only when `$VERBOSE` is true.
    pub verbose: bool,
}

const MOST_ERRORS: usize = 100;
const CONTEXT_LINES: i32 = 2;
/// How much of a long line is quoted on each side of an error.
const CONTEXT_BYTES: usize = 120;

/// Parts of the warnings that are shown without `-w`. Prism's bindings do not give a warning's level.
const ALWAYS_SHOWN: [&str; 11] = [
    "is duplicated and overwritten",
    "in conditional, should be ==",
    "END in method",
    "integer literal in flip-flop",
    "invalid character syntax",
    "is too big for a number variable",
    "shebang line ending",
    "encountered \\r in middle",
    "... at EOL",
    "regex literal in ",
    "string literal in ",
];

pub fn warnings(result: &ParseResult) -> Vec<Warning> {
    let warning = |diagnostic: ruby_prism::Diagnostic| {
        let message = String::from_utf8_lossy(diagnostic.message()).into_owned();
        let verbose = !ALWAYS_SHOWN.iter().any(|part| message.contains(part));
        Warning { line: diagnostic.location().start_line(), message, verbose }
    };
    result.warnings().map(warning).collect()
}

pub fn of_errors(result: &ParseResult, options: &Options) -> Error {
    let mut errors: Vec<_> = result.errors().collect();
    if let Some(error) = errors.iter().find(|error| error.message().starts_with(b"unknown or invalid encoding")) {
        return Error::Argument(String::from_utf8_lossy(error.message()).into_owned());
    }
    errors.truncate(MOST_ERRORS);
    let mut message = Vec::new();
    let (line, plural) = (errors[0].location().start_line(), if errors.len() == 1 { "" } else { "s" });
    message.extend(format!("{}:{line}: syntax error{plural} found\n", options.source.path).bytes());
    // Of two errors at one place, CRuby shows the later first.
    errors.reverse();
    errors.sort_by_key(|error| error.location().start());
    quote(&mut message, result.source(), &errors, options).expect("a Vec takes any bytes");
    Error::Syntax(message)
}

fn quote(out: &mut Vec<u8>, text: &[u8], errors: &[ruby_prism::Diagnostic], options: &Options) -> std::io::Result<()> {
    let lines: Vec<i32> = errors.iter().map(|error| error.location().start_line()).collect();
    let last = lines[lines.len() - 1].saturating_add(CONTEXT_LINES);
    let quoted = || (options.line..=last).zip(text.split_inclusive(|&byte| byte == b'\n'));
    let width = quoted().map(|(number, _)| number.to_string().len()).max().unwrap_or(1);
    let mut previous = None;
    for (number, line) in quoted() {
        let near = lines.partition_point(|&line| line < number.saturating_sub(CONTEXT_LINES));
        if lines.get(near).is_none_or(|&line| line > number.saturating_add(CONTEXT_LINES)) {
            continue;
        }
        if previous.replace(number).is_some_and(|previous| previous + 1 < number) {
            writeln!(out, "  {:>width$} |", "~")?;
        }
        let here = &errors[lines.partition_point(|&line| line < number)..lines.partition_point(|&line| line <= number)];
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        let focus = here.first().map_or(0, |error| error.location().start_column() as usize).min(line.len());
        let (start, end) = (focus.saturating_sub(CONTEXT_BYTES), line.len().min(focus + CONTEXT_BYTES));
        write!(out, "{} {number:>width$} | ", if here.is_empty() { ' ' } else { '>' })?;
        out.extend(line[start..end].iter().chain(b"\n"));
        for error in here {
            let location = error.location();
            let column = (location.start_column() as usize).clamp(start, end);
            let characters = |bytes: &[u8]| String::from_utf8_lossy(bytes).chars().count();
            let indent = characters(&line[start..column]);
            let length = characters(&line[column..end.min(column + location.as_slice().len())]);
            write!(out, "  {:width$} | {:indent$}{:~<length$} ", "", "", "^")?;
            out.extend(error.message().iter().chain(b"\n"));
        }
    }
    Ok(())
}
