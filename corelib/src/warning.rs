//! Warnings from Rust. They take the same way as those of the core's Ruby: see `ruby/primitive/warning.rb`.

use truby_runtime::global::verbosity;
use truby_runtime::{Cx, Result, Symbol, Value, frame, primitive, sym};

fn call(cx: Cx, helper: Symbol, message: &str) -> Result<()> {
    cx.call_helper(helper, &[message.into()]).map(drop)
}

/// Whether `$VERBOSE` is true.
pub fn is_verbose() -> bool {
    verbosity() == Value::TRUE
}

/// Whether `$VERBOSE` is `nil`.
pub fn is_silent() -> bool {
    verbosity().is_nil()
}

/// Warns of a place that is not where the program now is, whatever `$VERBOSE` says.
pub fn warn_at(cx: Cx, path: &str, line: i32, message: &str) -> Result<()> {
    call(cx, sym!("emit_warning"), &format!("{path}:{line}: warning: {message}\n"))
}

pub fn note_previous_definition(cx: Cx, name: Symbol, path: &str, line: i32) -> Result<()> {
    warn_at(cx, path, line, &format!("previous definition of {name} was here"))
}

/// Warns unless `$VERBOSE` is `nil`.
pub fn warn(cx: Cx, message: impl AsRef<str>) -> Result<()> {
    call(cx, sym!("warn"), message.as_ref())
}

/// Warns if `$VERBOSE` is true.
pub fn warn_verbose(cx: Cx, message: impl AsRef<str>) -> Result<()> {
    if is_verbose() { warn(cx, message) } else { Ok(()) }
}

/// Warns if deprecation warnings are on.
pub fn warn_deprecated(cx: Cx, message: impl AsRef<str>) -> Result<()> {
    call(cx, sym!("warn_deprecated"), message.as_ref())
}

/// Such as `script.rb:3: warning: `, for where the program now is.
#[primitive("Primitive.warning_prefix")]
fn prefix() -> String {
    frame::caller().map_or("warning: ".into(), |(code, line)| format!("{}:{line}: warning: ", code.source.path))
}
