//! Runs each program under `specs/programs` in every mode, and compares what it prints with the `.out` beside it.
//!
//! A test is named `<topic>/<program>::<mode>`, so `cargo test --test programs -- ::eager` picks one mode.

use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use libtest_mimic::{Arguments, Trial};
use truby_specs::process::{self, Limits};
use walkdir::WalkDir;

const MODES: [(&str, &[&str]); 6] = [
    ("default", &[]),
    ("off", &["--jit=off"]),
    ("sync", &["--jit=sync"]),
    ("eager", &["--jit=eager"]),
    ("stress-deopt", &["--stress=deopt"]),
    ("stress-gc", &["--stress=gc"]),
];

const LIMITS: Limits = Limits { time: Duration::from_secs(120), memory: Some(2 << 30) };

fn main() -> Result<ExitCode> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("specs/programs");
    let mut trials = Vec::new();
    // Files deeper than a topic's folder are fixtures.
    for entry in WalkDir::new(&root).min_depth(2).max_depth(2).sort_by_file_name() {
        let program = entry?.into_path();
        if program.extension().is_some_and(|extension| extension == "rb") {
            let name = program.strip_prefix(&root)?.with_extension("");
            trials.extend(MODES.map(|(mode, flags)| {
                let program = program.clone();
                let test = move || check(&program, flags).map_err(|error| format!("{error:#}").into());
                Trial::test(format!("{}::{mode}", name.display()), test)
            }));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

/// Runs the program from its own folder, so that the paths it prints are the same in every checkout.
fn check(program: &Path, flags: &[&str]) -> Result<()> {
    let expected = fs::read(program.with_extension("out")).context("the program needs a .out: what CRuby prints")?;
    let mut command = process::ruby_command(env!("CARGO_BIN_EXE_truby"));
    command.env_remove("TRUBYOPT").args(flags).args(program.file_name());
    command.current_dir(program.parent().context("a program is in a folder")?);
    process::run(&mut command, LIMITS)?.check_output(&expected)
}
