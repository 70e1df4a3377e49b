//! Warnings from Rust. They take the same way as those of the core's Ruby: see `ruby/primitive/warning.rb`.

use truby_runtime::global::Global;
use truby_runtime::{Cx, Result, Symbol, Value, builtin, frame, primitive, sym};

fn call(cx: Cx, helper: Symbol, message: &str) -> Result<()> {
    cx.call(builtin::PRIMITIVE.get(), helper, &[message.into()]).map(drop)
}

/// Whether `$VERBOSE` is true.
pub fn is_verbose() -> bool {
    Global::named(sym!("$VERBOSE")).stored() == Value::TRUE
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
