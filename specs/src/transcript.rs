//! Turns the events that `driver.rb` recorded into examples.
//!
//! An event is `<kind> <length>\n` and that many bytes. A transcript may stop anywhere, since its writer may crash.

use std::collections::HashMap;

use crate::example::{Example, Status, outside_name};
use crate::process::{Ending, Finished};

pub fn examples(mut transcript: &[u8], process: &Finished, tidy: impl Fn(&str) -> String) -> Vec<Example> {
    let mut reader = Reader { activity: "mspec's start".into(), ..Reader::default() };
    while let Some((kind, text)) = next_event(&mut transcript) {
        reader.accept(kind, tidy(&String::from_utf8_lossy(text)));
    }
    if !reader.finished || !process.ending.is_success() {
        let status = if matches!(process.ending, Ending::TimedOut(_)) { Status::Hung } else { Status::Crashed };
        let name = reader.running.take().map_or_else(|| outside_name(&reader.activity), |example| example.name);
        reader.examples.push(Example { message: tidy(&process.describe()), ..example(name, status) });
    }
    make_names_unique(&mut reader.examples);
    reader.examples
}

fn next_event<'a>(transcript: &mut &'a [u8]) -> Option<(&'a str, &'a [u8])> {
    let header_length = transcript.iter().position(|&byte| byte == b'\n')? + 1;
    let (kind, length) = str::from_utf8(transcript.split_off(..header_length)?).ok()?.trim_end().split_once(' ')?;
    Some((kind, transcript.split_off(..length.parse().ok()?)?))
}

#[derive(Default)]
struct Reader {
    examples: Vec<Example>,
    running: Option<Example>,
    /// Whether the running example has a body. One without is a note in the spec, and is not counted.
    has_body: bool,
    /// Whether the latest exception is its example's first. Later ones are usually its consequences.
    is_first_exception: bool,
    /// What is going on between examples.
    activity: String,
    finished: bool,
}

impl Reader {
    fn accept(&mut self, kind: &str, text: String) {
        match (kind, &mut self.running) {
            ("load" | "leave", _) => self.activity = "loading".into(),
            ("enter", _) => self.activity = text,
            ("finish", _) => (self.activity, self.finished) = ("exit".into(), true),
            ("before", running) => (*running, self.has_body) = (Some(example(text, Status::Passed)), false),
            ("ran", _) => self.has_body = true,
            ("skip", Some(running)) if running.status == Status::Passed => running.status = Status::Skipped,
            ("after", running) => {
                self.examples
                    .extend(running.take().filter(|example| self.has_body || example.status != Status::Passed));
            }
            ("exception", Some(running)) => {
                self.is_first_exception = running.status != Status::Failed;
                running.status = Status::Failed;
            }
            ("exception", None) => {
                let activity = match text.trim_start_matches("An exception occurred during: ") {
                    hook @ ("before :all" | "after :all") => format!("{hook} of {}", self.activity),
                    place if place.starts_with("loading ") => "loading".into(),
                    place => place.into(),
                };
                self.is_first_exception = true;
                self.examples.push(example(outside_name(&activity), Status::Failed));
            }
            ("message" | "frame", running) if self.is_first_exception => {
                match running.as_mut().or(self.examples.last_mut()) {
                    Some(failure) if kind == "message" => failure.message = text,
                    Some(failure) => failure.backtrace.push(text),
                    None => {}
                }
            }
            _ => {}
        }
    }
}

fn example(name: String, status: Status) -> Example {
    Example { name, status, message: String::new(), backtrace: Vec::new() }
}

fn make_names_unique(examples: &mut [Example]) {
    let mut counts = HashMap::new();
    for example in examples {
        example.name = stable_line(&example.name);
        let count = counts.entry(example.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            example.name += &format!(" [{count}]");
        }
    }
}

/// The text on one line, without the objects' addresses that change from run to run.
pub fn stable_line(text: &str) -> String {
    let words: Vec<_> = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
    let line = words.join(" ");
    let mut pieces = line.split(":0x");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |line, piece| line + ":0x" + piece.trim_start_matches(|c: char| c.is_ascii_hexdigit()))
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;
    use std::time::Duration;

    use super::*;

    /// Events are separated by `|`, and each example comes back as `name: status: headline`.
    fn check(events: &str, ending: Ending, expected: &[&str]) {
        let event = |event: &str| {
            let (kind, text) = event.split_once(' ').unwrap_or((event, ""));
            format!("{kind} {}\n{text}", text.len())
        };
        let transcript = events.split('|').map(event).collect::<String>() + "before 99\ncut short";
        let process = Finished { ending, stdout: vec![], stderr: vec![], elapsed: Duration::ZERO, peak_memory: 0 };
        let examples = examples(transcript.as_bytes(), &process, str::to_owned);
        let lines = examples.iter().map(|e| format!("{}: {}: {}", e.name, e.status.name(), e.headline()));
        assert_eq!(lines.collect::<Vec<_>>(), expected);
    }

    fn exited(raw: i32) -> Ending {
        Ending::Exited(ExitStatus::from_raw(raw))
    }

    #[test]
    fn sorts_examples_by_outcome() {
        check(
            "load|before a|ran|after|before note|after|before b|skip|after|\
             before c|exception c|message first|ran|exception c|message second|after|finish",
            exited(0),
            &["a: passed: no message", "b: skipped: no message", "c: failed: first"],
        );
    }

    #[test]
    fn names_failures_outside_examples() {
        check(
            "load|enter A|exception An exception occurred during: before :all|message x|leave|\
             exception An exception occurred during: loading a_spec.rb|message y|finish",
            exited(0),
            &["(during before :all of A): failed: x", "(during loading): failed: y"],
        );
    }

    #[test]
    fn keeps_what_ran_before_a_hang() {
        check(
            "load|before a|ran|after|before b",
            Ending::TimedOut(Duration::from_secs(1)),
            &["a: passed: no message", "b: hung: the process was still running after 1s"],
        );
    }

    #[test]
    fn an_early_or_failing_exit_is_a_crash() {
        check("load", exited(0), &["(during loading): crashed: the process ended with exit status: 0"]);
        check("load|finish", exited(1 << 8), &["(during exit): crashed: the process ended with exit status: 1"]);
    }

    #[test]
    fn names_are_stable_and_unique() {
        check(
            "before a\n #<A:0x01f>|ran|after|before a #<A:0x02e>|ran|after|finish",
            exited(0),
            &["a #<A:0x>: passed: no message", "a #<A:0x> [2]: passed: no message"],
        );
    }
}
