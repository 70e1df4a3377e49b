//! The results as JUnit XML: a suite for each file. What fails here is what makes the exit status 1.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::FileReport;
use crate::example::Status;

struct Case<'a> {
    name: &'a str,
    /// The child element's name, message and text. A pass has none.
    verdict: Option<(&'static str, String, String)>,
}

pub fn render(reports: &[FileReport]) -> io::Result<Vec<u8>> {
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let suites = writer.create_element("testsuites");
    suites.write_inner_content(|writer| reports.iter().try_for_each(|report| write_suite(writer, report)))?;
    Ok(writer.into_inner())
}

fn cases(report: &FileReport) -> Vec<Case<'_>> {
    let examples = report.examples.iter().filter(|example| !report.fixed.contains(&example.name)).map(|example| {
        let details = || format!("{}\n{}", example.message, example.backtrace.join("\n"));
        let verdict = match (example.status, report.excuse(example)) {
            (Status::Passed, _) => None,
            (Status::Skipped, _) => Some(("skipped", "skipped by the spec".into(), String::new())),
            (_, Some(tag)) => Some(("skipped", format!("known failure: {}", tag.reason), details())),
            (Status::Failed, None) => Some(("failure", example.headline().into(), details())),
            (Status::Crashed | Status::Hung, None) => Some(("error", example.headline().into(), details())),
        };
        Case { name: &example.name, verdict }
    });
    let stale = || Some(("failure", "tagged, but no longer fails".into(), String::new()));
    examples.chain(report.fixed.iter().map(|name| Case { name, verdict: stale() })).collect()
}

fn write_suite(writer: &mut Writer<Vec<u8>>, report: &FileReport) -> io::Result<()> {
    let (cases, file) = (cases(report), legal(&report.file));
    let count = |element| cases.iter().flat_map(|case| &case.verdict).filter(|v| v.0 == element).count().to_string();
    let suite = writer.create_element("testsuite").with_attributes([
        ("name", &*file),
        ("tests", &cases.len().to_string()),
        ("failures", &count("failure")),
        ("errors", &count("error")),
        ("skipped", &count("skipped")),
        ("time", &format!("{:.3}", report.elapsed.as_secs_f64())),
    ]);
    suite.write_inner_content(|writer| cases.iter().try_for_each(|case| write_case(writer, &file, case)))?;
    Ok(())
}

fn write_case(writer: &mut Writer<Vec<u8>>, file: &str, case: &Case) -> io::Result<()> {
    let element = writer.create_element("testcase").with_attributes([("classname", file), ("name", &legal(case.name))]);
    match &case.verdict {
        None => element.write_empty()?,
        Some((name, message, text)) => element.write_inner_content(|writer| {
            let verdict = writer.create_element(*name).with_attribute(("message", &*legal(message)));
            verdict.write_text_content(BytesText::new(&legal(text))).map(drop)
        })?,
    };
    Ok(())
}

/// XML 1.0 cannot hold these characters, even escaped.
fn legal(text: &str) -> String {
    text.replace(
        |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}
