//! Indexes the core's Ruby and embeds it. A build with debug assertions reads it from disk instead.

#[expect(dead_code, reason = "declarations are only printed here")]
#[path = "src/boot/index.rs"]
mod index;

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/boot/index.rs");
    let mut table = String::from("{ #[allow(unused_imports)] use index::{Declaration::*, Definition, Target::*}; &[");
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=ruby");
        for index::CoreFile { name, text, header, skeleton, declarations } in index::read_all(Path::new("ruby"))? {
            let declarations = format!("{declarations:?}").replace("body: [", "body: &[");
            table += &format!(
                "CoreFile {{ name: {name:?}, text: {text:?}, header: {header:?}, \
                 skeleton: {skeleton:?}, declarations: &{declarations} }},\n"
            );
        }
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("Cargo sets this")).join("core.rs"), table + "] }")
}
