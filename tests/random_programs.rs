//! Runs random programs in each compiling mode, and compares what they print with what the interpreter prints.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `TRUBY_RANDOM_SEEDS` | the programs to run, such as `0..50000` |
//! | `TRUBY_RANDOM_REFERENCE` | another Ruby, whose output the interpreter and the other modes must then match |

use std::ffi::OsStr;
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Arguments, Trial};
use truby_specs::process::{self, Finished, Limits};
use truby_specs::random;

const TRUBY: &str = env!("CARGO_BIN_EXE_truby");
const INTERPRETER: &str = "--jit=off";
/// The last has the default mode's policy: code stays after a few exits, and hosts are compiled before their parts.
const COMPILING: [&str; 3] = ["--jit=eager", "--stress=deopt", "--jit=sync --jit-threshold=4"];
const DEFAULT_SEEDS: &str = "0..300";
/// Later programs that have shown a fault, which every run includes.
const TELLING_SEEDS: [u64; 1] = [41_834];
const PROGRAMS_PER_PROCESS: u64 = 20;
const LIMITS: Limits = Limits { time: Duration::from_secs(300), memory: Some(2 << 30) };

fn main() -> Result<ExitCode> {
    let seeds = env::var("TRUBY_RANDOM_SEEDS").unwrap_or_else(|_| DEFAULT_SEEDS.into());
    let bounds = seeds.split_once("..").and_then(|(first, end)| first.parse().ok().zip(end.parse().ok()));
    let (first, end): (u64, u64) = bounds.context("TRUBY_RANDOM_SEEDS must look like 0..1000")?;
    let trial = |seeds: Range<u64>, mode: &'static str| {
        let name = format!("seeds {seeds:?} {mode}");
        Trial::test(name, move || check(seeds, mode).map_err(|error| format!("{error:#}").into()))
    };
    let starts = (first..end).step_by(PROGRAMS_PER_PROCESS as usize);
    let batches = starts.map(|start| start..end.min(start + PROGRAMS_PER_PROCESS));
    let batches = batches.chain(TELLING_SEEDS.map(|seed| seed..seed + 1));
    let trials = batches.flat_map(|seeds| COMPILING.map(|mode| trial(seeds.clone(), mode)));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code())
}

fn run(ruby: impl AsRef<OsStr>, flags: &str, script: &Path) -> Result<Finished> {
    process::run(process::ruby_command(ruby).env_remove("TRUBYOPT").args(flags.split(' ')).arg(script), LIMITS)
}

/// Leaves the script behind if the modes disagree on it. The first word of the line that differs is the seed.
fn check(seeds: Range<u64>, mode: &str) -> Result<()> {
    let name = format!("random_{}_{}{}.rb", seeds.start, seeds.end, mode.replace(' ', ""));
    let script = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&script, random::script(seeds))?;
    let (reference, interpreter) = match env::var_os("TRUBY_RANDOM_REFERENCE") {
        Some(ruby) => (run(ruby, "-W0", &script)?, Some(INTERPRETER)),
        None => (run(TRUBY, INTERPRETER, &script)?, None),
    };
    ensure!(reference.ending.is_success(), "the reference run of {}: {}", script.display(), reference.describe());
    for flags in interpreter.into_iter().chain([mode]) {
        let finished = run(TRUBY, flags, &script)?;
        finished.check_output(&reference.stdout).with_context(|| format!("truby {flags} {}", script.display()))?;
    }
    Ok(fs::remove_file(script)?)
}
