//! Runs one spec file under upstream mspec, in a process and a scratch folder of its own.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::arguments::Arguments;
use crate::corpus::Corpus;
use crate::example::Example;
use crate::process::{self, Limits};
use crate::transcript;

pub const DRIVER: &str = include_str!("driver.rb");

/// The Ruby under test.
pub struct Target {
    binary: PathBuf,
    flags: Vec<OsString>,
    trubyopt: OsString,
}

impl Target {
    pub fn new(arguments: &Arguments) -> Result<Self> {
        let binary = match &arguments.ruby {
            Some(ruby) => which::which(ruby).with_context(|| format!("cannot run {}", ruby.display()))?,
            None => env::current_exe()?,
        };
        let mut switches = Vec::from_iter(env::var_os("TRUBYOPT"));
        switches.extend(arguments.truby_switches.iter().map(OsString::from));
        let trubyopt = switches.join(OsStr::new(" "));
        Ok(Self { binary: std::path::absolute(binary)?, flags: arguments.flags.clone(), trubyopt })
    }

    pub fn plain(binary: PathBuf) -> Self {
        Self { binary, flags: Vec::new(), trubyopt: OsString::new() }
    }
}

pub struct FileRun {
    pub examples: Vec<Example>,
    pub elapsed: Duration,
}

pub struct Mspec {
    /// The checkout of ruby/spec.
    pub specs: PathBuf,
    library: PathBuf,
    /// Where truby is to find the standard library.
    cruby: Option<PathBuf>,
}

impl Mspec {
    pub fn new(corpus: &Corpus) -> Result<Self> {
        match (corpus.checkout("spec"), corpus.checkout("mspec")) {
            (Err(specs), Err(mspec)) => anyhow::bail!("{specs}\n\n{mspec}"),
            (specs, mspec) => Ok(Self { specs: specs?, library: mspec?.join("lib"), cruby: corpus.cruby() }),
        }
    }

    /// Runs the examples of `file` whose names contain one of `filters`, or all of them if there is none.
    pub fn run(&self, target: &Target, file: &str, filters: &[String], limits: Limits) -> Result<FileRun> {
        let guard = tempfile::tempdir().context("cannot make a scratch folder")?;
        let scratch = guard.path().canonicalize()?;
        let (driver, transcript, workspace) = (scratch.join("driver.rb"), scratch.join("events"), scratch.join("work"));
        fs::write(&driver, DRIVER)?;
        fs::create_dir(&workspace)?;

        let mut command = process::ruby_command(&target.binary);
        command.args(&target.flags).arg("-I").args([&self.library, &driver, &transcript, &self.specs.join(file)]);
        command.args(filters).current_dir(&workspace).env("PWD", &workspace);
        command.env("MSPEC_RUNNER", "1").env("SPEC_TEMP_DIR", workspace.join("tmp"));
        command.env("RUBY_EXE", &target.binary).env("RUBY_FLAGS", target.flags.join(OsStr::new(" ")));
        command.env("TRUBYOPT", &target.trubyopt).envs(self.cruby.iter().map(|cruby| ("TRUBY_RUBY", cruby)));
        let process = process::run(&mut command, limits)?;

        let prefixes = [(&self.specs, ""), (&self.library, ""), (&scratch, "<scratch>/")];
        let prefixes = prefixes.map(|(path, short)| (format!("{}/", path.display()), short));
        let shorten =
            |text: &str| prefixes.iter().fold(text.to_owned(), |text, (long, short)| text.replace(long, short));
        // A Ruby that dies while loading mspec leaves no transcript.
        let mut examples = transcript::examples(&fs::read(&transcript).unwrap_or_default(), &process, shorten);
        examples.iter_mut().for_each(|example| drop_harness_frames(&mut example.backtrace));
        Ok(FileRun { examples, elapsed: process.elapsed })
    }
}

/// Keeps the innermost frame even in mspec when the spec is not at fault: a Ruby may lack what mspec itself needs.
fn drop_harness_frames(backtrace: &mut Vec<String>) {
    let mut depth = 0;
    backtrace.retain(|frame| {
        depth += 1;
        let in_harness = frame.starts_with("mspec/") || frame.starts_with("<scratch>/driver.rb");
        !in_harness || (depth == 1 && !frame.starts_with("mspec/expectations/"))
    });
}
