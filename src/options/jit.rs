//! truby's own switches: when to compile, what to stress, and what to show.

use super::OptionError;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JitMode {
    /// Compile in the background.
    On,
    /// Only interpret.
    Off,
    /// Compile in the foreground, at the normal thresholds.
    Sync,
    /// Compile in the foreground, after a run or two.
    Eager,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TraceFormat {
    Text,
    Json,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct JitOptions {
    chosen_mode: Option<JitMode>,
    pub stress_deopt: bool,
    pub stress_gc: bool,
    pub stress_failure: bool,
    pub trace_deopt: Option<TraceFormat>,
    pub trace_compile: bool,
    pub stats: bool,
    pub threshold: Option<u32>,
    /// In bytes.
    pub code_limit: Option<usize>,
    pub dump_ast: bool,
    pub dump_ir: bool,
    pub dump_asm: bool,
    /// `--jit-only`.
    pub only: Option<String>,
    pub perf_map: bool,
}

impl JitOptions {
    /// The mode that `--jit` chose, or else the one that `--stress` implies.
    pub fn mode(&self) -> JitMode {
        self.chosen_mode.unwrap_or(if self.stress_deopt { JitMode::Eager } else { JitMode::On })
    }

    /// Applies `--name` or `--name=value`, and returns whether it is one of these switches.
    pub(super) fn set(&mut self, name: &str, value: Option<&str>) -> Result<bool, OptionError> {
        let invalid = |expected: &str| {
            OptionError::new(match value {
                Some(value) => format!("invalid argument for --{name}: '{value}' (expected {expected})"),
                None => format!("missing argument for --{name} (expected --{name}= and {expected})"),
            })
        };
        let positive = || {
            let number = value.and_then(|text| text.parse::<u32>().ok());
            number.filter(|&number| number > 0).ok_or_else(|| invalid("a number from 1 to 4294967295"))
        };
        let items = value.unwrap_or_default().split(',');
        match (name, value) {
            ("jit", None | Some("on")) => self.chosen_mode = Some(JitMode::On),
            ("jit", Some("off")) => self.chosen_mode = Some(JitMode::Off),
            ("jit", Some("sync")) => self.chosen_mode = Some(JitMode::Sync),
            ("jit", Some("eager")) => self.chosen_mode = Some(JitMode::Eager),
            ("jit", _) => return Err(invalid("on, off, sync or eager")),
            ("trace-deopt", None) => self.trace_deopt = Some(TraceFormat::Text),
            ("trace-deopt", Some("json")) => self.trace_deopt = Some(TraceFormat::Json),
            ("trace-deopt", _) => return Err(invalid("json")),
            ("trace-compile", None) => self.trace_compile = true,
            ("jit-stats", None) => self.stats = true,
            ("perf-map", None) => self.perf_map = true,
            ("jit-threshold", _) => self.threshold = Some(positive()?),
            ("jit-code-limit", _) => self.code_limit = Some((positive()? as usize).saturating_mul(1 << 20)),
            ("jit-only", None | Some("")) => return Err(invalid("a pattern")),
            ("jit-only", Some(pattern)) => self.only = Some(pattern.to_owned()),
            ("stress", _) => {
                for item in items {
                    match item {
                        "deopt" => self.stress_deopt = true,
                        "gc" => self.stress_gc = true,
                        "failure" => self.stress_failure = true,
                        _ => return Err(invalid("deopt, gc or failure")),
                    }
                }
            }
            ("dump", _) => {
                for item in items {
                    match item {
                        "ast" => self.dump_ast = true,
                        "ir" => self.dump_ir = true,
                        "asm" => self.dump_asm = true,
                        _ => return Err(invalid("ast, ir or asm")),
                    }
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
