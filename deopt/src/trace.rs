//! `--trace-deopt`: telling a Ruby programmer where compiled code was left, and why. Also the counters.

use crate::activation::Activation;
use crate::state::{Reason, Speculation};
use indexmap::IndexMap;
use std::cell::{Cell, RefCell};
use std::io::Write;
use truby_runtime::backtrace::Subject;
use truby_runtime::{Array, Code, Proc, Value, frame};
use truby_specializer::heat::Root;

const SUMMARY_SITES: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Place {
    method: String,
    file: String,
    line: i32,
}

impl Place {
    fn new(code: &'static Code, line: i32) -> Place {
        Place { method: Subject::Code(code).label(), file: code.source.path.clone(), line }
    }

    fn to_json(&self) -> serde_json::Value {
        serde_json::json!({ "method": self.method, "file": self.file, "line": self.line })
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{} in {}", self.file, self.line, self.method)
    }
}

/// Events with the same reason, place and cause are repeats.
type Identity = (Reason, Place, Option<Place>);

struct Event {
    reason: Reason,
    detail: String,
    /// The innermost place in the program's own code.
    place: Place,
    /// The frames that were compiled together, innermost first.
    frames: Vec<Place>,
    /// For an invalidation, where the program made the change.
    cause: Option<Place>,
}

#[derive(Default)]
pub struct Counters {
    /// Frames that left through a guard or a poll.
    pub exits: Cell<u64>,
    /// Compilations thrown away because an assumption broke.
    pub invalidations: Cell<u64>,
    /// Frames that were waiting for a call, and went on in the interpreter when it returned.
    pub diverted: Cell<u64>,
}

#[derive(Default)]
pub struct Tracer {
    pub format: Cell<Option<Format>>,
    pub counters: Counters,
    /// Each distinct event as it first happened, and how often it has.
    seen: RefCell<IndexMap<Identity, (Event, u64)>>,
}

fn program_place() -> Option<Place> {
    frame::caller().map(|(code, line)| Place::new(code, line))
}

fn reason_name(reason: Reason) -> String {
    format!("{reason:?}").to_lowercase()
}

/// What a failed guard saw.
fn describe(reason: Reason, value: Value) -> String {
    match reason {
        Reason::Type if value.as_bignum().is_some() => "a big Integer".into(),
        Reason::Type if value.is_nil() => "nil".into(),
        Reason::Type => value.dispatch_class().to_string(),
        Reason::Shape if value.is_frozen() => format!("a frozen {}", value.class()),
        Reason::Shape => {
            let names: Vec<String> =
                value.fields().iter().filter(|field| !field.0.is_internal()).map(|field| field.0.to_string()).collect();
            format!("{} with [{}]", value.class(), names.join(", "))
        }
        _ if let Some(block) = value.cast::<Proc>() => {
            format!("the block at {}:{}", block.code().source.path, block.code().line)
        }
        _ if let Some(array) = value.cast::<Array>() => format!("an Array of {}", array.len()),
        _ => format!("{value:?}"),
    }
}

impl Tracer {
    pub(crate) fn failed(
        &self,
        activation: &Activation,
        speculation: &Speculation,
        subject: impl FnOnce() -> Option<Value>,
    ) {
        self.left(activation, speculation.reason, || match (subject(), speculation.reason) {
            (Some(value), reason) => format!("assumed {}, saw {}", speculation.assumed, describe(reason, value)),
            (None, Reason::Overflow) => format!("assumed {}, saw an overflow", speculation.assumed),
            (None, Reason::Unreached) => "assumed that this is never reached, and it was".into(),
            (None, _) => format!("assumed {}, and it was not so", speculation.assumed),
        });
    }

    pub(crate) fn left(&self, activation: &Activation, reason: Reason, detail: impl FnOnce() -> String) {
        self.counters.exits.update(|count| count + u64::from(reason != Reason::Reflection));
        if self.format.get().is_some() {
            let frames: Vec<_> = activation.site().1.frames().map(|(frame, line)| (frame.code, line)).collect();
            self.report(reason, detail(), &frames, (reason == Reason::Reflection).then(program_place).flatten());
        }
    }

    pub(crate) fn resumed(&self) {
        self.counters.diverted.update(|count| count + 1);
    }

    pub(crate) fn invalidated(&self, root: Root, cause: &str) {
        self.counters.invalidations.update(|count| count + 1);
        if self.format.get().is_some() {
            // A copy of a core method is reported where the program calls it.
            let around = |&(code, _): &(&'static Code, i32)| match code.host {
                Some(host) => Some((host, code.host_line.get())),
                None => code.parent.get().filter(|_| code.source.is_core).map(|parent| (parent, code.line)),
            };
            let frames: Vec<_> = std::iter::successors(Some((root.code(), root.line())), around).collect();
            self.report(Reason::Invalidation, cause.into(), &frames, program_place());
        }
    }

    fn report(&self, reason: Reason, detail: String, frames: &[(&'static Code, i32)], cause: Option<Place>) {
        let own = frames.iter().find(|(code, _)| !code.source.is_core).map(|&(code, line)| Place::new(code, line));
        let frames: Vec<Place> = frames.iter().map(|&(code, line)| Place::new(code, line)).collect();
        let place = own.or_else(program_place).unwrap_or_else(|| frames[0].clone());
        let mut seen = self.seen.borrow_mut();
        let key = (reason, place.clone(), cause.clone());
        let (event, count) = seen.entry(key).or_insert((Event { reason, detail, place, frames, cause }, 0));
        *count += 1;
        // Repeats are folded: an event is written the 1st, 10th and 100th time, and so on.
        if 10u64.pow(count.ilog10()) == *count {
            let text =
                if self.format.get() == Some(Format::Json) { event.to_json(*count) } else { event.to_text(*count) };
            let _ = writeln!(std::io::stderr(), "{text}");
        }
    }

    /// Ranks the worst sites, with their source lines.
    pub fn summarize(&self) {
        if self.format.get() != Some(Format::Text) {
            return;
        }
        let seen = self.seen.borrow();
        let mut ranked: Vec<_> = seen.values().collect();
        ranked.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let total: u64 = ranked.iter().map(|(_, count)| count).sum();
        let mut text = format!(
            "deopt summary: {total} in all, at {} site{}\n",
            ranked.len(),
            if ranked.len() == 1 { "" } else { "s" }
        );
        for (event, count) in ranked.into_iter().take(SUMMARY_SITES) {
            text += &format!("{count:>8}  {}: {}\n", event.place, event.detail);
            let source = std::fs::read(&event.place.file).unwrap_or_default();
            if let Some(line) =
                String::from_utf8_lossy(&source).lines().nth((event.place.line as usize).wrapping_sub(1))
            {
                text += &format!("{:>8}  | {}\n", "", line.trim());
            }
        }
        let _ = std::io::stderr().write_all(text.as_bytes());
    }
}

impl Event {
    fn to_text(&self, count: u64) -> String {
        let head = format!("deopt ({}) at {}: {}", reason_name(self.reason), self.place, self.detail);
        if count > 1 {
            return format!("{head} ({count} times so far)");
        }
        let inlined = self.frames.iter().enumerate().filter(|&(index, frame)| index > 0 || *frame != self.place);
        let chain = inlined
            .map(|(index, frame)| format!("\n    {} {frame}", if index == 0 { "inside" } else { "inlined into" }));
        let cause = self.cause.iter().map(|cause| format!("\n    caused by {cause}"));
        [head].into_iter().chain(chain).chain(cause).collect()
    }

    fn to_json(&self, count: u64) -> String {
        let mut object = self.place.to_json();
        object["reason"] = reason_name(self.reason).into();
        object["detail"] = self.detail.as_str().into();
        object["frames"] = self.frames.iter().map(Place::to_json).collect();
        object["cause"] = self.cause.as_ref().map(Place::to_json).into();
        object["count"] = count.into();
        object.to_string()
    }
}
