//! A file's results judged against its tags and CRuby, and the forms in which they are shown.

mod json;
mod junit;
mod progress;
mod text;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::arguments::Arguments;
use crate::example::{Example, Status, is_outside_name};
use crate::mspec::FileRun;
use crate::selection;
use crate::tags::{FileTags, Tag};
pub use progress::Progress;
pub use text::print;

pub struct FileReport {
    pub file: String,
    pub examples: Vec<Example>,
    elapsed: Duration,
    tags: FileTags,
    /// The names of tagged examples that no longer fail.
    fixed: Vec<String>,
    /// The names of the examples that pass on CRuby.
    reference: Option<HashSet<String>>,
}

impl FileReport {
    pub fn new(
        file: &str,
        run: FileRun,
        tags: &FileTags,
        reference: Option<HashSet<String>>,
        unfiltered: bool,
    ) -> Self {
        let FileRun { examples, elapsed } = run;
        // An example may be absent because of a guard, but a failure outside examples is absent because it is gone.
        let is_fixed = |name: &&String| match examples.iter().find(|example| example.name == **name) {
            Some(example) => example.status == Status::Passed,
            None => unfiltered && is_outside_name(name),
        };
        let fixed = tags.keys().filter(is_fixed).cloned().collect();
        Self { file: file.to_owned(), examples, elapsed, tags: tags.clone(), fixed, reference }
    }

    pub fn agrees_with_tags(&self) -> bool {
        self.fixed.is_empty() && self.new_failures().next().is_none()
    }

    /// The tag that excuses this example's failure.
    fn excuse(&self, example: &Example) -> Option<&Tag> {
        self.tags.get(&example.name).filter(|tag| tag.status == example.status)
    }

    fn failures(&self) -> impl Iterator<Item = &Example> {
        self.examples.iter().filter(|example| example.status.is_failure())
    }

    fn new_failures(&self) -> impl Iterator<Item = &Example> {
        self.failures().filter(|example| self.excuse(example).is_none())
    }
}

#[derive(Default)]
struct Totals {
    files: usize,
    /// With a baseline, only those that pass on CRuby too.
    passed: usize,
    /// The examples that pass on CRuby, or with no baseline those that ran.
    expected: usize,
    failed: usize,
    skipped: usize,
    crashed: usize,
    hung: usize,
}

impl Totals {
    fn of<'a>(reports: impl IntoIterator<Item = &'a FileReport>) -> Self {
        let mut totals = Self::default();
        reports.into_iter().for_each(|report| totals.add(report));
        totals
    }

    fn add(&mut self, FileReport { examples, reference, .. }: &FileReport) {
        self.files += 1;
        self.expected += reference.as_ref().map_or(examples.len(), HashSet::len);
        for example in examples {
            match example.status {
                Status::Passed if reference.as_ref().is_some_and(|names| !names.contains(&example.name)) => {}
                Status::Passed => self.passed += 1,
                Status::Failed => self.failed += 1,
                Status::Skipped => self.skipped += 1,
                Status::Crashed => self.crashed += 1,
                Status::Hung => self.hung += 1,
            }
        }
    }

    /// A percentage, rounded down so that 100 means all.
    fn rate(&self) -> Option<f64> {
        (self.passed * 10_000).checked_div(self.expected).map(|hundredths| hundredths as f64 / 100.0)
    }
}

/// A row for each folder, and one for each top folder that has several.
fn totals_by_folder(reports: &[FileReport]) -> Vec<(String, Totals)> {
    let mut tops: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
    for report in reports {
        let folder = selection::folder_of(&report.file);
        let top = folder.split_once('/').map_or(folder, |(top, _)| top);
        tops.entry(top).or_default().entry(folder).or_default().push(report);
    }
    let mut rows = Vec::new();
    for (top, folders) in tops {
        rows.extend(folders.iter().map(|(folder, reports)| (folder.to_string(), Totals::of(reports.iter().copied()))));
        if folders.len() > 1 {
            rows.push((top.to_owned(), Totals::of(folders.into_values().flatten())));
        }
    }
    rows
}

fn has_baseline(reports: &[FileReport]) -> bool {
    reports.iter().any(|report| report.reference.is_some())
}

/// Writes the JSON and JUnit files that were asked for.
pub fn save(reports: &[FileReport], arguments: &Arguments) -> Result<()> {
    if let Some(path) = &arguments.json {
        fs::write(path, format!("{:#}\n", json::render(reports))).with_context(|| path.display().to_string())?;
    }
    if let Some(path) = &arguments.junit {
        fs::write(path, junit::render(reports)?).with_context(|| path.display().to_string())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(results: &[(&str, Status)], tags: &[(&str, Status)], reference: Option<&[&str]>) -> FileReport {
        let example = |&(name, status): &(&str, _)| Example {
            name: name.into(),
            status,
            message: "<\"&\0>".into(),
            backtrace: Vec::new(),
        };
        let run = FileRun { examples: results.iter().map(example).collect(), elapsed: Duration::ZERO };
        let tags = tags.iter().map(|&(name, status)| (name.into(), Tag { status, reason: "why".into() })).collect();
        let reference = reference.map(|names| names.iter().map(|name| name.to_string()).collect());
        FileReport::new("core/nil/a_spec.rb", run, &tags, reference, true)
    }

    #[test]
    fn results_must_agree_with_tags() {
        let tag = [("a", Status::Failed)];
        assert!(report(&[("a", Status::Failed)], &tag, None).agrees_with_tags());
        assert!(report(&[], &tag, None).agrees_with_tags());
        assert!(!report(&[("b", Status::Failed)], &tag, None).agrees_with_tags());
        assert!(!report(&[("a", Status::Passed)], &tag, None).agrees_with_tags());
        assert!(!report(&[("a", Status::Crashed)], &tag, None).agrees_with_tags());
        assert!(!report(&[], &[("(during loading)", Status::Failed)], None).agrees_with_tags());
    }

    #[test]
    fn the_rate_counts_only_what_passes_on_cruby() {
        let results = [("a", Status::Passed), ("extra", Status::Passed), ("b", Status::Skipped)];
        assert_eq!(Totals::of([&report(&results, &[], Some(&["a", "b", "never ran"]))]).rate(), Some(33.33));
        assert_eq!(Totals::of([&report(&results, &[], None)]).rate(), Some(66.66));
    }

    #[test]
    fn text_stays_text_in_json_and_xml() {
        let reports = [report(&[("<a>", Status::Failed)], &[], None)];
        assert_eq!(json::render(&reports)["files"][0]["examples"][0]["message"], "<\"&\0>");
        let xml = String::from_utf8(junit::render(&reports).unwrap()).unwrap();
        assert!(xml.contains("name=\"&lt;a&gt;\"") && xml.contains("&lt;&quot;&amp;\u{fffd}&gt;"), "{xml}");
    }
}
