//! Runs a set of benchmarks on a peer and on truby in turn, and prints the ratios.

mod arguments;
mod measure;
mod sets;
mod sweep;

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use truby_specs::corpus::Corpus;
use truby_specs::process::Interrupted;

use arguments::Arguments;
use measure::{BENCH_FOLDER, Bench, Measurement, Ruby};
use sets::Timing;

const ROLES: [&str; 2] = ["the peer", "truby"];

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("truby-bench: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<()> {
    let mut out = io::stdout();
    let Some(arguments) = Arguments::parse(lexopt::Parser::from_env())? else {
        return Ok(writeln!(out, "{}", arguments::help())?);
    };
    let corpus = Corpus::locate()?;
    let bench = Bench::new(&arguments, &corpus)?;
    let peer = arguments.peer.clone().or_else(|| corpus.cruby()).with_context(|| {
        format!(
            "there is no peer: install CRuby 4.0 in {}, or name one with --peer",
            corpus.root.join("cruby").display()
        )
    })?;
    let peer = Ruby { binary: peer, flags: arguments.peer_flags.clone() };
    let truby =
        Ruby { binary: arguments.truby.clone().map_or_else(build_truby, Ok)?, flags: arguments.truby_flags.clone() };

    let shows_memory = matches!(arguments.set.timing, Timing::Process | Timing::Processes);
    writeln!(out, "peer:  {peer}\ntruby: {truby}\n")?;
    if arguments.set.timing == Timing::Sweep {
        return sweep::run(&mut out, &bench, [&peer, &truby], &arguments);
    }
    write!(out, "{:24}{:>12}{:>12}{:>9}", arguments.set.name, "peer ms", "truby ms", "ratio")?;
    writeln!(out, "{}", if shows_memory { "   peer MB  truby MB" } else { "" })?;

    let mut ratios = Vec::new();
    for member in &arguments.members {
        let name = if arguments.set.timing == Timing::StartUp { format!("-e {member}") } else { member.clone() };
        match best_of_rounds(&bench, [&peer, &truby], member, arguments.rounds) {
            Ok([theirs, ours]) => {
                let ratio = theirs.seconds / ours.seconds;
                write!(out, "{name:24}{:12.2}{:12.2}{ratio:8.2}x", theirs.seconds * 1e3, ours.seconds * 1e3)?;
                if shows_memory {
                    write!(out, "{:10}{:10}", theirs.peak_memory >> 20, ours.peak_memory >> 20)?;
                }
                writeln!(out)?;
                ratios.push((name, ratio));
            }
            Err(error) if error.is::<Interrupted>() => return Err(Interrupted.into()),
            Err(error) => writeln!(out, "{name:24}{}", format!("{error:#}").replace('\n', "\n    "))?,
        }
    }
    if let Some(summary) = summary(&ratios, arguments.set.members.len()) {
        writeln!(out, "\n{summary}")?;
    }
    let failed = arguments.members.len() - ratios.len();
    ensure!(failed == 0, "{failed} of {} programs failed", arguments.members.len());
    Ok(())
}

/// The two alternate, so that a slow spell of the machine falls on both.
fn best_of_rounds(bench: &Bench, rubies: [&Ruby; 2], member: &str, rounds: u32) -> Result<[Measurement; 2]> {
    let mut best = [Measurement::WORST; 2];
    for _ in 0..rounds {
        for ((best, ruby), role) in best.iter_mut().zip(rubies).zip(ROLES) {
            *best = best.best(bench.measure(ruby, member).with_context(|| format!("failed on {role}"))?);
        }
    }
    Ok(best)
}

fn summary(ratios: &[(String, f64)], set_size: usize) -> Option<String> {
    let (worst, lowest) = ratios.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let mean = (ratios.iter().map(|(_, ratio)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    Some(format!("geometric mean {mean:.2}x over {} of {set_size}, worst {worst} at {lowest:.2}x", ratios.len()))
}

/// Building first keeps a stale binary from being timed.
fn build_truby() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    let status = cargo.args(["build", "--release", "--package", "truby"]).current_dir(BENCH_FOLDER).status();
    ensure!(status.context("cannot run cargo")?.success(), "truby does not build");
    let this = env::current_exe()?;
    Ok(this.ancestors().nth(2).context("this program is not in a target folder: pass --truby")?.join("release/truby"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_summary_names_the_worst_and_admits_a_partial_set() {
        let ratios = [("a".into(), 8.0), ("b".into(), 0.5)];
        assert_eq!(summary(&ratios, 3).unwrap(), "geometric mean 2.00x over 2 of 3, worst b at 0.50x");
    }
}
