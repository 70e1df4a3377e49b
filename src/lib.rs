//! The parts of the `truby` command that need no running Ruby.

pub mod options;
