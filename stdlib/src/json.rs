//! JSON text, read straight into Ruby values and written straight from them. What is rare calls back into Ruby.

mod generator;
mod parser;
