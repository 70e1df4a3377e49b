//! The results as one JSON document.

use serde_json::{Map, Value, json};

use super::{FileReport, Totals, has_baseline, totals_by_folder};

pub fn render(reports: &[FileReport]) -> Value {
    let folders: Map<_, _> = totals_by_folder(reports).into_iter().map(|(name, row)| (name, totals(&row))).collect();
    json!({
        "baseline": has_baseline(reports),
        "total": totals(&Totals::of(reports)),
        "folders": folders,
        "files": reports.iter().map(file).collect::<Value>(),
    })
}

fn totals(totals: &Totals) -> Value {
    json!({
        "files": totals.files,
        "passed": totals.passed,
        "expected": totals.expected,
        "rate": totals.rate(),
        "failed": totals.failed,
        "skipped": totals.skipped,
        "crashed": totals.crashed,
        "hung": totals.hung,
    })
}

fn file(report: &FileReport) -> Value {
    let examples = report.examples.iter().map(|example| {
        let mut object = json!({ "name": example.name, "status": example.status.name() });
        if example.status.is_failure() {
            object["message"] = json!(example.message);
            object["backtrace"] = json!(example.backtrace);
            object["tag"] = json!(report.excuse(example).map(|tag| &tag.reason));
        }
        object
    });
    json!({
        "file": report.file,
        "seconds": report.elapsed.as_secs_f64(),
        "examples": examples.collect::<Value>(),
        "fixed": report.fixed,
    })
}
