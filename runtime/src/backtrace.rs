//! Backtraces: taken as a list of places, and turned into text only when read.

use crate::code::CodeKind;
use crate::gc::Tracer;
use crate::primitive::Primitive;
use crate::{Class, Code, Foreign, Gc, builtin, frame, vm};

#[derive(Clone, Copy)]
pub enum Subject {
    Code(&'static Code),
    Primitive(&'static Primitive),
}

#[derive(Clone, Copy)]
pub struct Location {
    pub subject: Subject,
    pub line: i32,
}

impl Location {
    /// The code, unless it is the core library's.
    pub fn program_code(&self) -> Option<&'static Code> {
        match self.subject {
            Subject::Code(code) if !code.source.is_core => Some(code),
            _ => None,
        }
    }
}

impl Subject {
    /// Such as `Foo#bar`, `block in <main>` or `Integer#/`.
    pub fn label(self) -> String {
        let code = match self {
            Subject::Primitive(primitive) => return primitive.names[0].to_string(),
            Subject::Code(code) => code,
        };
        let home = code.nesting().last().unwrap_or(code);
        let attached = |owner: Class| owner.attached().and_then(|object| object.cast::<Class>());
        let name = match home.owner() {
            Some(owner) if owner.has_permanent_name() => format!("{owner}#{}", home.name),
            Some(owner) if let Some(class) = attached(owner).filter(|class| class.has_permanent_name()) => {
                format!("{class}.{}", home.name)
            }
            _ => home.name.to_string(),
        };
        match code.nesting().filter(|code| code.kind == CodeKind::Block).count() {
            0 => name,
            1 => format!("block in {name}"),
            levels => format!("block ({levels} levels) in {name}"),
        }
    }

    /// Whether a frame of the core library shows, as one of CRuby's C methods would.
    fn is_shown(self) -> bool {
        match self {
            Subject::Primitive(primitive) => primitive.is_shown(),
            Subject::Code(code) => {
                code.kind == CodeKind::Method
                    && code.symbol.is_none()
                    && !code.name.is_internal()
                    && code.owner().is_none_or(|owner| owner.attached() != Some(builtin::PRIMITIVE.get().into()))
            }
        }
    }
}

/// One line of a backtrace. A frame of the core library has the place of its caller.
#[derive(Clone, Copy)]
pub struct Entry {
    pub subject: Subject,
    pub code: &'static Code,
    pub line: i32,
}

impl Foreign for Entry {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.code);
        if let Subject::Code(code) = self.subject {
            tracer.mark(code);
        }
    }
}

impl std::fmt::Display for Entry {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}:in '{}'", self.code.source.path, self.line, self.subject.label())
    }
}

/// Innermost first.
pub struct Backtrace(pub Vec<Entry>);

impl Foreign for Backtrace {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.iter().for_each(|entry| entry.trace(tracer));
    }
}

impl Backtrace {
    /// At most `limit` entries of the stack whose innermost frame is `top`.
    ///
    /// Of the core library's frames between two of the program's, only the one that the program called shows: the
    /// others are how truby happens to implement it. Code whose path starts with `<internal:` counts as the core's.
    pub fn of_stack(top: usize, limit: usize) -> Backtrace {
        let (mut entries, mut core) = (Vec::with_capacity(limit.min(32)), None);
        frame::walk(top, |location, _| {
            match location
                .program_code()
                .filter(|code| code.symbol.is_none() && !code.source.path.starts_with("<internal:"))
            {
                Some(code) => {
                    let subjects = core.take().into_iter().chain([location.subject]);
                    entries.extend(subjects.map(|subject| Entry { subject, code, line: location.line }));
                }
                None if location.subject.is_shown() => core = Some(location.subject),
                None => {}
            }
            (entries.len() >= limit).then_some(())
        });
        entries.truncate(limit);
        Backtrace(entries)
    }

    /// The backtrace of an exception. A full stack can have half a million compiled frames, and each of the last
    /// thousand may raise again from its `ensure`, so the outer frames are left out.
    pub fn capture() -> Gc<Backtrace> {
        const LONGEST: usize = 16_000;
        let backtrace = Backtrace::of_stack(vm().top.get(), LONGEST);
        crate::gc::account(size_of_val(&backtrace.0[..]));
        Gc::new(builtin::INTERNAL, backtrace)
    }
}
