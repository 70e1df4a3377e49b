//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;

use crate::sets::{SETS, Set, Timing};

const USAGE: &str = "\
Usage: cargo run --release -p truby-bench -- [options] SET [members]

Times each member on the peer and on truby in turn. A ratio is the peer's time over truby's.

  --truby PATH       the binary to time (default: build this checkout's release binary)
  --truby-flag FLAG  a flag for truby, such as --jit=off (repeatable)
  --peer PATH        the other Ruby (default: cruby/bin/ruby in $TRUBY_CORPUS)
  --peer-flag FLAG   a flag for the peer, in place of --yjit (repeatable)
  --interpreter      run the peer without --yjit
  --only TEXT        time only the sweep's cases whose names contain this (repeatable)
  --rounds N         take the best of N rounds (default: 3)
  --seconds S        how long a program iterates (default: 5)
  --timeout S        give up on a process after this long (default: 120, plus --seconds)
";

pub struct Arguments {
    pub set: &'static Set,
    pub members: Vec<String>,
    pub only: Vec<String>,
    pub truby: Option<PathBuf>,
    pub truby_flags: Vec<OsString>,
    pub peer: Option<PathBuf>,
    pub peer_flags: Vec<OsString>,
    pub rounds: u32,
    pub seconds: Duration,
    pub timeout: Duration,
}

pub fn help() -> String {
    SETS.iter()
        .fold(format!("{USAGE}\nSets:"), |text, set| format!("{text}\n  {:10}{}", set.name, set.members.join(" ")))
}

impl Arguments {
    /// `None` is a request for help.
    pub fn parse(mut parser: lexopt::Parser) -> Result<Option<Self>> {
        let (mut truby, mut truby_flags, mut peer) = (None, Vec::new(), None);
        let mut peer_flags: Option<Vec<OsString>> = None;
        let (mut rounds, mut seconds, mut timeout) = (3, Duration::from_secs(5), None);
        let (mut names, mut only) = (Vec::new(), Vec::new());
        while let Some(word) = parser.next()? {
            match word {
                Value(name) => names.push(name.string()?),
                Long("truby") => truby = Some(binary(parser.value()?)?),
                Long("truby-flag") => truby_flags.push(parser.value()?),
                Long("peer") => peer = Some(binary(parser.value()?)?),
                Long("peer-flag") => peer_flags.get_or_insert_default().push(parser.value()?),
                Long("interpreter") => peer_flags = peer_flags.or(Some(Vec::new())),
                Long("only") => only.push(parser.value()?.string()?),
                Long("rounds") => rounds = count(parser.value()?).context("--rounds takes a positive whole number")?,
                Long("seconds") => seconds = duration(parser.value()?).context("--seconds takes a positive number")?,
                Long("timeout") => {
                    timeout = Some(duration(parser.value()?).context("--timeout takes a positive number")?)
                }
                Short('h') | Long("help") => return Ok(None),
                _ => bail!("{} (--help shows the options)", word.unexpected()),
            }
        }
        let Some((name, chosen)) = names.split_first() else { bail!("name a set\n\n{}", help()) };
        let Some(set) = SETS.iter().find(|set| set.name == name) else {
            bail!("there is no set '{name}'\n\n{}", help())
        };
        for member in chosen {
            ensure!(set.members.contains(&&**member), "{name} has no '{member}', only {}", set.members.join(", "));
        }
        ensure!(only.is_empty() || set.timing == Timing::Sweep, "--only is for the sweep");
        let members = set.members.iter().map(|member| member.to_string());
        Ok(Some(Self {
            set,
            members: members.filter(|member| chosen.is_empty() || chosen.contains(member)).collect(),
            only,
            truby,
            truby_flags,
            peer,
            peer_flags: peer_flags.unwrap_or_else(|| set.peer_flags.iter().map(OsString::from).collect()),
            rounds,
            seconds,
            timeout: timeout.unwrap_or(seconds.saturating_add(Duration::from_secs(120))),
        }))
    }
}

fn count(text: OsString) -> Option<u32> {
    text.parse().ok().filter(|&count| count > 0)
}

fn duration(text: OsString) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok().filter(|duration| !duration.is_zero())
}

/// Programs run in their own folders, so a relative path is made absolute. A bare name is left to `PATH`.
fn binary(path: OsString) -> Result<PathBuf> {
    let path = PathBuf::from(path);
    Ok(if path.components().count() > 1 { std::path::absolute(path)? } else { path })
}
