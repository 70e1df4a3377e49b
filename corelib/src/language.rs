//! The functions that the parser's trees call, and running source text: files, `eval` and Binding.

pub mod binding;
mod defined;
pub mod definition;
mod eval;
mod literal;
mod operand;
pub mod source;
mod unwinding;
