//! The sweep's report: many small cases to a process, each timed cold and hot by `harness/sweep.rb`.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use truby_specs::process::Interrupted;

use crate::arguments::Arguments;
use crate::measure::{Bench, Ruby};
use crate::{ROLES, summary};

/// Seconds for one run of a case.
#[derive(Clone, Copy)]
struct Times {
    cold: f64,
    hot: f64,
}

#[derive(Default)]
struct Case {
    /// The peer's best, then truby's.
    times: [Option<Times>; 2],
    checksum: Option<String>,
    failure: Option<String>,
}

impl Case {
    /// Takes in what follows the name on a line of the harness.
    fn record(&mut self, side: usize, fields: &str) -> Result<()> {
        let [cold, hot, checksum] = fields.split('\t').collect::<Vec<_>>()[..] else { bail!("{fields}") };
        ensure!(self.checksum.get_or_insert_with(|| checksum.into()) == checksum, "the checksum differs");
        let (cold, hot) = (cold.parse()?, hot.parse()?);
        let best = self.times[side].get_or_insert(Times { cold, hot });
        *best = Times { cold: best.cold.min(cold), hot: best.hot.min(hot) };
        Ok(())
    }
}

pub fn run(out: &mut impl Write, bench: &Bench, rubies: [&Ruby; 2], arguments: &Arguments) -> Result<()> {
    let mut cases = BTreeMap::<String, Case>::new();
    for member in &arguments.members {
        for side in [0, 1].repeat(arguments.rounds as usize) {
            let failure = |error| Some(format!("failed on {}: {error:#}", ROLES[side]));
            match bench.sweep(rubies[side], member) {
                Ok(output) => {
                    for line in output.lines() {
                        let (name, fields) = line.split_once('\t').context("the harness printed a stray line")?;
                        let case = cases.entry(name.into()).or_default();
                        if let Err(error) = case.record(side, fields) {
                            case.failure = failure(error);
                        }
                    }
                }
                Err(error) if error.is::<Interrupted>() => return Err(error),
                Err(error) => cases.entry(format!("{member}.rb")).or_default().failure = failure(error),
            }
        }
    }
    ensure!(!cases.is_empty(), "no case has such a name");
    report(out, &cases)
}

fn report(out: &mut impl Write, cases: &BTreeMap<String, Case>) -> Result<()> {
    let passed = cases.iter().filter(|(_, case)| case.failure.is_none());
    let mut rows: Vec<_> = passed.filter_map(|(name, case)| Some((name, case.times[0]?, case.times[1]?))).collect();
    rows.sort_by(|a, b| (a.1.hot / a.2.hot).total_cmp(&(b.1.hot / b.2.hot)));

    writeln!(
        out,
        "{:44}{:>12}{:>12}{:>9}{:>12}{:>12}{:>9}",
        "sweep", "peer ns", "truby ns", "hot", "peer ns", "truby ns", "cold"
    )?;
    let (mut hot, mut cold) = (Vec::new(), Vec::new());
    for &(name, theirs, ours) in &rows {
        write!(out, "{name:44}")?;
        for (ratios, theirs, ours) in [(&mut hot, theirs.hot, ours.hot), (&mut cold, theirs.cold, ours.cold)] {
            write!(out, "{:12.1}{:12.1}{:8.2}x", theirs * 1e9, ours * 1e9, theirs / ours)?;
            ratios.push((name.clone(), theirs / ours));
        }
        writeln!(out)?;
    }
    writeln!(out)?;
    for (title, ratios) in [("hot: ", hot), ("cold:", cold)] {
        if let Some(summary) = summary(&ratios, cases.len()) {
            writeln!(out, "{title} {summary}")?;
        }
    }
    for (name, case) in cases {
        if let Some(failure) = &case.failure {
            writeln!(out, "{name:44}{failure}")?;
        }
    }
    ensure!(rows.len() == cases.len(), "{} of {} cases failed", cases.len() - rows.len(), cases.len());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_keeps_its_best_times_and_refuses_another_checksum() {
        let mut case = Case::default();
        case.record(1, "4.0\t1.0\t77").unwrap();
        case.record(1, "3.0\t2.0\t77").unwrap();
        assert_eq!(case.times[1].map(|times| (times.cold, times.hot)), Some((3.0, 1.0)));
        assert_eq!(case.record(0, "1.0\t1.0\t78").unwrap_err().to_string(), "the checksum differs");
        assert_eq!(case.record(0, "TypeError: no").unwrap_err().to_string(), "TypeError: no");
    }
}
