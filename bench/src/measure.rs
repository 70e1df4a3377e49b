//! Takes one measurement of one program on one Ruby.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use truby_specs::corpus::Corpus;
use truby_specs::process::{self, Finished, Limits};

use crate::arguments::Arguments;
use crate::sets::Timing;

pub const BENCH_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
const HARNESS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/harness");
const START_UP_RUNS: usize = 20;
const SHORT_RUNS: usize = 5;

pub struct Ruby {
    pub binary: PathBuf,
    pub flags: Vec<OsString>,
}

impl fmt::Display for Ruby {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.binary.display())?;
        self.flags.iter().try_for_each(|flag| write!(formatter, " {}", flag.display()))
    }
}

#[derive(Clone, Copy)]
pub struct Measurement {
    pub seconds: f64,
    pub peak_memory: u64,
}

impl Measurement {
    pub const WORST: Self = Self { seconds: f64::INFINITY, peak_memory: u64::MAX };

    pub fn best(self, other: Self) -> Self {
        Self { seconds: self.seconds.min(other.seconds), peak_memory: self.peak_memory.min(other.peak_memory) }
    }
}

pub struct Bench<'a> {
    arguments: &'a Arguments,
    /// Where the set's programs are, and where they run.
    folder: PathBuf,
    /// The CRuby whose standard library truby uses.
    cruby: Option<PathBuf>,
}

impl<'a> Bench<'a> {
    pub fn new(arguments: &'a Arguments, corpus: &Corpus) -> Result<Self> {
        let folder = match arguments.set.timing {
            Timing::Iterations => corpus.checkout("ruby-bench")?.join("benchmarks"),
            Timing::Kernels | Timing::Sweep | Timing::Process | Timing::Processes => {
                Path::new(BENCH_FOLDER).join(arguments.set.name)
            }
            Timing::StartUp => BENCH_FOLDER.into(),
        };
        Ok(Self { arguments, folder, cruby: corpus.cruby() })
    }

    pub fn measure(&self, ruby: &Ruby, member: &str) -> Result<Measurement> {
        let file = format!("{member}.rb");
        match self.arguments.set.timing {
            Timing::Iterations | Timing::Kernels => {
                let program = if self.folder.join(&file).exists() { file } else { format!("{member}/benchmark.rb") };
                let finished = self.run(ruby, &["-I", HARNESS, &program])?;
                let seconds = steady_time(&String::from_utf8_lossy(&finished.stdout))?;
                Ok(Measurement { seconds, peak_memory: finished.peak_memory })
            }
            timing @ (Timing::Process | Timing::Processes) => {
                let expected = fs::read(self.folder.join(format!("{member}.out")))?;
                let count = if timing == Timing::Process { 1 } else { SHORT_RUNS };
                let runs: Vec<_> = (0..count).map(|_| self.run(ruby, &[&file])).collect::<Result<_>>()?;
                runs.iter().try_for_each(|run| run.check_output(&expected))?;
                Ok(whole_processes(&runs))
            }
            Timing::Sweep => bail!("the sweep has a time for each case"),
            Timing::StartUp => {
                let runs: Result<Vec<_>> = (0..START_UP_RUNS).map(|_| self.run(ruby, &["-e", member])).collect();
                Ok(whole_processes(&runs?))
            }
        }
    }

    /// What the sweep's harness prints for one file of cases.
    pub fn sweep(&self, ruby: &Ruby, member: &str) -> Result<String> {
        let file = format!("{member}.rb");
        let mut words = vec!["-I", HARNESS, &file];
        words.extend(self.arguments.only.iter().map(String::as_str));
        Ok(String::from_utf8_lossy(&self.run(ruby, &words)?.stdout).into_owned())
    }

    fn run(&self, ruby: &Ruby, words: &[&str]) -> Result<Finished> {
        let mut command = process::ruby_command(&ruby.binary);
        command.args(&ruby.flags).args(words).current_dir(&self.folder).env_remove("TRUBYOPT");
        command.env("TRUBY_BENCH_SECONDS", self.arguments.seconds.as_secs_f64().to_string());
        command.envs(self.cruby.iter().map(|cruby| ("TRUBY_RUBY", cruby)));
        let finished = process::run(&mut command, Limits { time: self.arguments.timeout, memory: None })?;
        ensure!(finished.ending.is_success(), finished.describe());
        Ok(finished)
    }
}

fn whole_processes(runs: &[Finished]) -> Measurement {
    let seconds = runs.iter().map(|run| run.elapsed.as_secs_f64()).sum::<f64>() / runs.len() as f64;
    Measurement { seconds, peak_memory: runs.iter().map(|run| run.peak_memory).max().unwrap_or_default() }
}

/// The mean of the later half of the times that the harness printed.
fn steady_time(output: &str) -> Result<f64> {
    let times = output.lines().filter_map(|line| line.strip_prefix("iteration seconds: ")).map(str::parse);
    let times: Vec<f64> = times.collect::<Result<_, _>>().context("the harness printed a time that is no number")?;
    ensure!(!times.is_empty(), "the program did not call run_benchmark");
    let later = &times[times.len() / 2..];
    Ok(later.iter().sum::<f64>() / later.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warm_up_is_left_out() {
        let output = ["9.0", "2.0", "1.0e-00"].map(|time| format!("noise\niteration seconds: {time}\n")).concat();
        assert_eq!(steady_time(&output).unwrap(), 1.5);
        assert!(steady_time("noise\n").is_err());
    }
}
