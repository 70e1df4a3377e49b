//! The command line of `truby spec`.

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;

use crate::process::Limits;

pub const HELP: &str = include_str!("help.txt");

pub const DEFAULT_LIMITS: Limits = Limits { time: Duration::from_secs(60), memory: Some(2048 << 20) };

/// What is printed above the table.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    Nothing,
    CommonestMessages,
    NewFailures,
    AllFailures,
}

pub struct Arguments {
    pub paths: Vec<PathBuf>,
    pub examples: Vec<String>,
    pub tagged: bool,
    pub ruby: Option<OsString>,
    pub flags: Vec<OsString>,
    /// Switches for `TRUBYOPT`.
    pub truby_switches: Vec<String>,
    /// Zero for one a processor.
    pub jobs: usize,
    pub limits: Limits,
    pub listing: Listing,
    pub backtrace_lines: usize,
    pub baseline: bool,
    pub json: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub tags: Option<PathBuf>,
    pub write_tags: bool,
}

impl Arguments {
    /// `None` is a request for help.
    pub fn parse(words: &[OsString]) -> Result<Option<Self>> {
        let mut arguments = Self {
            paths: Vec::new(),
            examples: Vec::new(),
            tagged: false,
            ruby: None,
            flags: Vec::new(),
            truby_switches: Vec::new(),
            jobs: 0,
            limits: DEFAULT_LIMITS,
            listing: Listing::NewFailures,
            backtrace_lines: 3,
            baseline: true,
            json: None,
            junit: None,
            tags: None,
            write_tags: false,
        };
        let mut parser = lexopt::Parser::from_args(words);
        while let Some(word) = parser.next()? {
            match word {
                Value(path) => arguments.paths.push(path.into()),
                Short('e') | Long("example") => arguments.examples.push(parser.value()?.string()?),
                Long("tagged") => arguments.tagged = true,
                Long("jit") => arguments.pass_on("jit", parser.value()?, &["on", "off", "sync", "eager"])?,
                Long("stress") => arguments.pass_on("stress", parser.value()?, &["deopt", "gc"])?,
                Long("ruby") => arguments.ruby = Some(parser.value()?),
                Long("flag") => arguments.flags.push(parser.value()?),
                Short('j') | Long("jobs") => arguments.jobs = positive(&mut parser, "--jobs")? as usize,
                Long("timeout") => arguments.limits.time = Duration::from_secs(positive(&mut parser, "--timeout")?),
                Long("memory") => arguments.limits.memory = Some(positive(&mut parser, "--memory")? << 20),
                Short('a') | Long("all") => arguments.listing = Listing::AllFailures,
                Short('q') | Long("quiet") => arguments.listing = Listing::Nothing,
                Short('s') | Long("summary") => arguments.listing = Listing::CommonestMessages,
                Short('b') | Long("backtrace") => {
                    arguments.backtrace_lines = number(&mut parser, "--backtrace takes a number")?
                }
                Long("no-baseline") => arguments.baseline = false,
                Long("json") => arguments.json = Some(parser.value()?.into()),
                Long("junit") => arguments.junit = Some(parser.value()?.into()),
                Long("tags") => arguments.tags = Some(parser.value()?.into()),
                Long("write-tags") => arguments.write_tags = true,
                Short('h') | Long("help") => return Ok(None),
                _ => bail!("{} (--help shows the options)", word.unexpected()),
            }
        }
        ensure!(
            !arguments.write_tags || arguments.examples.is_empty(),
            "--write-tags needs whole files: drop --example"
        );
        Ok(Some(arguments))
    }

    fn pass_on(&mut self, name: &str, value: OsString, choices: &[&str]) -> Result<()> {
        let value = value.string()?;
        ensure!(choices.contains(&&*value), "--{name} takes one of {}, not '{value}'", choices.join(", "));
        self.truby_switches.push(format!("--{name}={value}"));
        Ok(())
    }
}

fn number<T: FromStr>(parser: &mut lexopt::Parser, complaint: &str) -> Result<T> {
    let text = parser.value()?.string()?;
    text.parse().ok().with_context(|| format!("{complaint}, not '{text}'"))
}

fn positive(parser: &mut lexopt::Parser, option: &str) -> Result<u64> {
    Ok(number::<NonZeroU32>(parser, &format!("{option} takes a positive whole number"))?.get().into())
}
