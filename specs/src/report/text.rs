//! The results for a person: failures, the table by folder, and the verdict.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use super::{FileReport, Totals, has_baseline, totals_by_folder};
use crate::arguments::{Arguments, Listing};
use crate::example::{Example, Status};
use crate::transcript::stable_line;

const LINE_LENGTH: usize = 240;
const MESSAGE_LINES: usize = 6;
const COMMONEST_MESSAGES: usize = 40;

pub fn print(out: &mut impl Write, reports: &[FileReport], arguments: &Arguments) -> io::Result<()> {
    match arguments.listing {
        Listing::Nothing => {}
        Listing::CommonestMessages => print_commonest_messages(out, reports)?,
        Listing::NewFailures | Listing::AllFailures => {
            reports.iter().try_for_each(|report| print_file(out, report, arguments))?;
        }
    }
    print_table(out, reports)?;

    let count = |of: fn(&FileReport) -> usize| reports.iter().map(of).sum::<usize>();
    let (new, fixed) = (count(|report| report.new_failures().count()), count(|report| report.fixed.len()));
    let known = count(|report| report.failures().count()) - new;
    writeln!(out, "\nNew failures: {new}. Tagged failures: {known}. Tagged but passing: {fixed}.")?;
    if arguments.write_tags {
        writeln!(out, "The tags now agree with these results.")?;
    } else if fixed > 0 {
        writeln!(out, "--write-tags brings the tags up to date.")?;
    }
    Ok(())
}

fn print_file(out: &mut impl Write, report: &FileReport, arguments: &Arguments) -> io::Result<()> {
    let is_listed = |example: &&Example| arguments.listing == Listing::AllFailures || report.excuse(example).is_none();
    let failures: Vec<_> = report.failures().filter(is_listed).collect();
    if failures.is_empty() && report.fixed.is_empty() {
        return Ok(());
    }
    writeln!(out, "{}", report.file)?;
    let mut previous_message = None;
    for example in failures {
        let tagged = if report.excuse(example).is_some() { " (tagged)" } else { "" };
        write!(out, "  {}{tagged}: {}", example.status.name().to_uppercase(), clip(&example.name))?;
        if previous_message.replace(&example.message) == Some(&example.message) {
            writeln!(out, " (same message)")?;
            continue;
        }
        writeln!(out)?;
        // A crash has no backtrace but what the process printed, which is in its message.
        let extra_lines = if example.status == Status::Failed { 0 } else { arguments.backtrace_lines };
        for line in example.message.lines().filter(|line| !line.is_empty()).take(MESSAGE_LINES + extra_lines) {
            writeln!(out, "      {}", clip(line))?;
        }
        for frame in example.backtrace.iter().take(arguments.backtrace_lines) {
            writeln!(out, "      at {}", clip(frame))?;
        }
    }
    report.fixed.iter().try_for_each(|name| writeln!(out, "  TAGGED BUT PASSING: {}", clip(name)))?;
    writeln!(out)
}

fn print_commonest_messages(out: &mut impl Write, reports: &[FileReport]) -> io::Result<()> {
    let mut counts = BTreeMap::new();
    for report in reports {
        for example in report.failures() {
            let lines: Vec<_> = example.message.lines().take(2).collect();
            counts.entry(stable_line(&lines.join(" "))).or_insert((0, &report.file)).0 += 1;
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, (count, _))| Reverse(count));
    for (message, (count, file)) in counts.iter().take(COMMONEST_MESSAGES) {
        writeln!(out, "{count:>6}  {} (first in {file})", clip(message))?;
    }
    writeln!(out)
}

fn print_table(out: &mut impl Write, reports: &[FileReport]) -> io::Result<()> {
    let mut rows = totals_by_folder(reports);
    if rows.len() > 1 {
        rows.push(("total".into(), Totals::of(reports)));
    }
    let width = rows.iter().map(|(name, _)| name.len()).fold("folder".len(), usize::max);
    let mut print_row = |name: &str, cells: [String; 8]| {
        write!(out, "{name:width$}")?;
        cells.iter().try_for_each(|cell| write!(out, "{cell:>9}"))?;
        writeln!(out)
    };
    let against = if has_baseline(reports) { "on CRuby" } else { "ran" };
    print_row(
        "folder",
        ["files", "passed", against, "rate", "failed", "skipped", "crashed", "hung"].map(String::from),
    )?;
    for (name, row) in &rows {
        let [files, passed, expected, failed, skipped, crashed, hung] =
            [row.files, row.passed, row.expected, row.failed, row.skipped, row.crashed, row.hung]
                .map(|n| n.to_string());
        let rate = row.rate().map_or("-".into(), |rate| format!("{rate:.2}%"));
        print_row(name, [files, passed, expected, rate, failed, skipped, crashed, hung])?;
    }
    if !has_baseline(reports) {
        writeln!(out, "\nWith no baseline from CRuby, the rates leave out the examples that never ran.")?;
    }
    Ok(())
}

/// The start of a line, with nothing in it that a terminal would obey.
fn clip(line: &str) -> String {
    let visible = line.chars().take(LINE_LENGTH).map(|c| if c.is_control() && c != '\t' { '\u{fffd}' } else { c });
    visible.chain(line.chars().nth(LINE_LENGTH).map(|_| '…')).collect()
}
