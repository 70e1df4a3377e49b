//! Compiles graphs and runs their machine code against a mock runtime.

#![cfg(target_arch = "x86_64")]

mod builder;
mod calls;
mod heap;
#[allow(unsafe_code)]
mod mock;
mod operations;
mod quality;
mod random;
mod reference;
mod region;
