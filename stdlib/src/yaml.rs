//! YAML events for Psych, each an Array that starts with the name of a `Psych::Handler` method.
//!
//! Two crates share the work. The emitter's follows libyaml, so files come out as CRuby writes them, but its parser
//! panics on some bad input.

mod emitter;
mod parser;
