//! No program may crash truby. Runs the Ruby programs that try its limits, fuzz its parsers and call its core methods
//! with odd arguments. Each prints what it finds, and nothing if all is well.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use truby_specs::process::{self, Limits};

/// The programs put their own caps on the memory and the processor time of each check.
const LIMITS: Limits = Limits { time: Duration::from_secs(900), memory: None };

fn main() -> Result<ExitCode> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let mut programs = vec![root.join("odd_arguments.rb")];
    for folder in ["limits", "fuzz"] {
        programs.extend(fs::read_dir(root.join(folder))?.flatten().map(|entry| entry.path()));
    }
    programs.sort();
    let trial_of = |program: PathBuf| {
        let name = program.strip_prefix(&root).unwrap_or(&program).with_extension("");
        trial(&name.display().to_string(), move || finds_nothing(&program))
    };
    let mut trials: Vec<_> = programs.into_iter().map(trial_of).collect();
    // Linux has had the setting since 6.3.
    let is_unsupported = control(libc::PR_GET_MDWE, 0).is_err();
    trials.push(trial("no_executable_memory", interprets_without_executable_memory).with_ignored_flag(is_unsupported));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn trial(name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

fn truby() -> Command {
    let mut command = process::ruby_command(env!("CARGO_BIN_EXE_truby"));
    command.env_remove("TRUBYOPT");
    command
}

fn finds_nothing(program: &Path) -> Result<()> {
    let finished = process::run(truby().arg(program), LIMITS)?;
    let findings = String::from_utf8_lossy(&finished.stdout);
    ensure!(finished.is_clean() && findings.is_empty(), "{findings}{}", finished.describe());
    Ok(())
}

#[allow(unsafe_code)]
fn control(option: libc::c_int, value: libc::c_uint) -> io::Result<()> {
    // SAFETY: the options that are used here take no pointers.
    let status = unsafe { libc::prctl(option, libc::c_ulong::from(value), 0_usize, 0_usize, 0_usize) };
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

#[allow(unsafe_code)]
fn interprets_without_executable_memory() -> Result<()> {
    let mut command = truby();
    command.args([
        "--jit=eager",
        "-e",
        "def double(n) = n * 2; p((1..100_000).sum { double(it) if /a+/.match?('a') })",
    ]);
    // SAFETY: the closure makes one system call, which is safe between `fork` and `exec`.
    unsafe { command.pre_exec(|| control(libc::PR_SET_MDWE, libc::PR_MDWE_REFUSE_EXEC_GAIN)) };
    process::run(&mut command, LIMITS)?.check_output(b"10000100000\n")
}
