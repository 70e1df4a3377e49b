//! Ruby's values, classes, frames and assumptions. This crate knows no node kind and no tier: what must run or
//! inspect code goes through [`hooks`].
//!
//! Rules that hold everywhere:
//! - The collector runs only at safepoints, so only a function that holds a [`Cx`] can see one. It finds values on
//!   the native stack, but not in a `Vec` or `Box`: across a use of `Cx`, keep many values in an [`Array`].
//! - Unwinding is `Err(Unwind)`, with what is pending kept in the [`Vm`].
//! - A name that starts with `%` is internal: Ruby programs cannot spell it, and reflection skips it.

extern crate self as truby_runtime;

#[allow(unsafe_code)]
pub mod allocator;
pub mod assumption;
pub mod backtrace;
pub mod call;
pub mod class;
#[allow(unsafe_code)]
pub mod code;
#[allow(unsafe_code)]
pub mod compiled;
pub mod convert;
#[allow(unsafe_code)]
pub mod env;
pub mod error;
pub mod fork;
#[allow(unsafe_code)]
pub mod frame;
#[allow(unsafe_code)]
pub mod gc;
pub mod global;
pub mod hooks;
#[allow(unsafe_code)]
pub mod primitive;
pub mod safepoint;
pub mod shape;
pub mod special_variables;
#[allow(unsafe_code)]
pub mod stack;
pub mod trace;
pub mod unwind;
#[allow(unsafe_code)]
pub mod value;
#[allow(unsafe_code)]
pub mod vm;

pub use assumption::Assumption;
pub use call::{Args, Cx};
pub use class::method::{Body, Method, Visibility};
pub use class::scope::Scope;
pub use class::{Class, builtin};
pub use code::Code;
pub use env::{Env, Proc};
pub use error::raise;
pub use primitive::{Block, Keywords};
pub use truby_macros::primitive;
pub use unwind::{Result, Unwind};
pub use value::array::Array;
pub use value::foreign::{Field, Foreign, Gc, Table};
pub use value::hash::Hash;
pub use value::number::{BigInt, Integer};
pub use value::string::{Encoding, Str};
pub use value::symbol::Symbol;
pub use value::{Kind, Value};
pub use vm::{Vm, vm};
