//! Ruby's switch syntax: clusters, attached and separate arguments, and what each origin may say.
//!
//! It is too irregular for an option-parsing crate: `-0777n`, `-W:no-deprecated` and `-Kue` each end differently.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use super::{Command, OptionError, Options, RecordSeparator, Verbosity};

type Result<T = ()> = std::result::Result<T, OptionError>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    CommandLine,
    /// The environment variable of this name.
    Variable(&'static str),
    Shebang,
}

/// What a list of words says besides its changes to the [`Options`].
#[derive(Default)]
pub(super) struct Outcome {
    /// What to do instead of running a program.
    pub command: Option<Command>,
    pub inline: Option<Vec<u8>>,
    pub script_optional: bool,
    /// The words after the last switch.
    pub operands: Vec<OsString>,
}

pub(super) struct Switches<'a> {
    options: &'a mut Options,
    origin: Origin,
    words: VecDeque<&'a [u8]>,
    outcome: Outcome,
    // One origin may override another's encodings, but may not contradict itself.
    external_encoding: Option<String>,
    internal_encoding: Option<String>,
}

impl<'a> Switches<'a> {
    pub fn apply<'w: 'a>(
        options: &'a mut Options,
        origin: Origin,
        words: impl Iterator<Item = &'w [u8]>,
    ) -> Result<Outcome> {
        let words: VecDeque<&'w [u8]> = words.collect();
        let outcome = Outcome::default();
        Self { options, origin, words, outcome, external_encoding: None, internal_encoding: None }.run()
    }

    fn run(mut self) -> Result<Outcome> {
        let in_variable = matches!(self.origin, Origin::Variable(_));
        while self.outcome.command.is_none()
            && let Some(word) = self.words.pop_front()
        {
            match word {
                b"--" | b"-" if in_variable => {}
                b"--" => break,
                [b'-', b'-', switch @ ..] => self.long(switch)?,
                [b'-', cluster @ ..] if !cluster.is_empty() => self.cluster(cluster)?,
                _ if in_variable => self.cluster(word)?,
                _ => {
                    self.words.push_front(word);
                    break;
                }
            }
        }
        self.options.external_encoding = self.external_encoding.or(self.options.external_encoding.take());
        self.options.internal_encoding = self.internal_encoding.or(self.options.internal_encoding.take());
        self.outcome.operands = self.words.into_iter().map(os_string).collect();
        Ok(self.outcome)
    }

    fn cluster(&mut self, mut rest: &'a [u8]) -> Result {
        while self.outcome.command.is_none()
            && let Some(&letter) = rest.split_off_first()
        {
            if b"0CFSXacehilnpsxy".contains(&letter) {
                self.forbid_in_variable(&format!("-{}", char::from(letter)))?;
            }
            self.short(letter, &mut rest)?;
        }
        Ok(())
    }

    /// Applies one letter, which takes its argument from the front of `rest`.
    fn short(&mut self, letter: u8, rest: &mut &'a [u8]) -> Result {
        match letter {
            b'a' => self.options.split_lines = true,
            b'c' => self.options.check_syntax = true,
            b'n' => self.options.loop_over_lines = true,
            b'p' => (self.options.loop_over_lines, self.options.print_lines) = (true, true),
            b's' => self.options.script_switches = true,
            b'S' => self.options.search_path = true,
            b'h' => self.outcome.command = Some(Command::Help),
            b'd' => (self.options.debug, self.options.verbosity) = (true, Verbosity::Verbose),
            b'w' => self.set_verbosity(Verbosity::Verbose),
            b'W' => self.warning_switch(rest),
            b'v' => {
                (self.options.print_version, self.outcome.script_optional) = (true, true);
                self.set_verbosity(Verbosity::Verbose);
            }
            b'l' => {
                self.options.chomp_lines = true;
                self.options.output_record_separator = self.options.record_separator.to_bytes();
            }
            b'0' => {
                self.options.record_separator = match octal(rest, 3) {
                    None => RecordSeparator::Byte(0),
                    Some(0) => RecordSeparator::Paragraph,
                    Some(code) => u8::try_from(code).map_or(RecordSeparator::WholeFile, RecordSeparator::Byte),
                }
            }
            b'F' if rest.is_empty() => {}
            b'F' => self.options.field_separator = Some(std::mem::take(rest).to_vec()),
            b'i' => self.options.in_place = Some(os_string(std::mem::take(rest))),
            b'x' => {
                self.options.embedded = true;
                if !rest.is_empty() {
                    self.options.directories.push(os_string(std::mem::take(rest)).into());
                }
            }
            b'e' => {
                let code = self.argument(rest).ok_or_else(|| OptionError::new("no code specified for -e"))?;
                self.outcome.inline.get_or_insert_default().extend(code.iter().chain(b"\n"));
            }
            b'r' => {
                let library = self.argument(rest).ok_or_else(|| missing("-r"))?;
                self.options.requires.push(os_string(library));
            }
            b'I' => {
                let paths = self.argument(rest).ok_or_else(|| missing("-I"))?.split(|&byte| byte == b':');
                self.options
                    .load_paths
                    .extend(paths.filter(|path| !path.is_empty()).map(|path| os_string(path).into()));
            }
            b'C' | b'X' => {
                let directory = self.argument(rest).filter(|directory| !directory.is_empty());
                let directory = directory.ok_or(OptionError { message: "Can't chdir".into(), class: "fatal" })?;
                self.options.directories.push(os_string(directory).into());
            }
            b'E' => {
                let names = self.argument(rest).ok_or_else(|| missing("-E"))?;
                self.set_encodings("-E", &String::from_utf8_lossy(names))?;
            }
            b'U' => self.set_internal_encoding("UTF-8")?,
            b'K' => self.kanji_code(rest.split_off_first()),
            _ => return Err(invalid(&format!("-{}", letter.escape_ascii()))),
        }
        Ok(())
    }

    fn long(&mut self, switch: &[u8]) -> Result {
        let switch = String::from_utf8_lossy(switch);
        let (name, value) = switch.split_once('=').map_or((&*switch, None), |(name, value)| (name, Some(value)));
        match (name, value) {
            ("help", None) => self.instead_of_running(name, Command::Help)?,
            ("version", None) => self.instead_of_running(name, Command::Version)?,
            ("copyright", None) => self.instead_of_running(name, Command::Copyright)?,
            ("verbose", None) => (self.options.verbosity, self.outcome.script_optional) = (Verbosity::Verbose, true),
            ("debug", None) => self.cluster(b"d")?,
            ("debug", Some(feature)) => self.debug_feature(feature),
            ("enable" | "disable", _) => {
                let features = self.long_argument(name, value)?;
                self.set_features(name, &features);
            }
            ("encoding", _) => {
                let names = self.long_argument(name, value)?;
                self.set_encodings("--encoding", &names)?;
            }
            ("external-encoding", _) => {
                let encoding = self.long_argument(name, value)?;
                self.set_external_encoding(&encoding)?;
            }
            ("internal-encoding", _) => {
                let encoding = self.long_argument(name, value)?;
                self.set_internal_encoding(&encoding)?;
            }
            ("backtrace-limit", _) => {
                self.options.backtrace_limit = match self.long_argument(name, value)?.parse::<i32>() {
                    Ok(limit @ -1..) => usize::try_from(limit).ok(),
                    _ => return Err(OptionError::new("wrong limit for backtrace length")),
                }
            }
            // These tune parts of CRuby that truby does not have, and change nothing that a program means.
            ("yjit" | "zjit", None) | ("parser", Some("prism" | "parse.y")) => {}
            ("crash-report", _) => drop(self.long_argument(name, value)?),
            _ if self.options.jit.set(name, value)? => {}
            _ => match switch.split_once('-') {
                Some((verb @ ("enable" | "disable"), features)) => self.set_features(verb, features),
                Some(("debug", feature)) => self.debug_feature(feature),
                Some(("yjit" | "zjit", _)) => {}
                _ => return Err(invalid(&format!("--{switch}"))),
            },
        }
        Ok(())
    }

    /// The rest of the cluster, or else the next word.
    fn argument(&mut self, rest: &mut &'a [u8]) -> Option<&'a [u8]> {
        if rest.is_empty() { self.words.pop_front() } else { Some(std::mem::take(rest)) }
    }

    fn long_argument(&mut self, name: &str, value: Option<&str>) -> Result<String> {
        let argument = value.map(str::as_bytes).or_else(|| self.words.pop_front()).filter(|text| !text.is_empty());
        argument.map(|text| String::from_utf8_lossy(text).into_owned()).ok_or_else(|| missing(&format!("--{name}")))
    }

    fn forbid_in_variable(&self, switch: &str) -> Result {
        match self.origin {
            Origin::Variable(name) => Err(OptionError::new(format!("invalid switch in {name}: {switch}"))),
            Origin::CommandLine | Origin::Shebang => Ok(()),
        }
    }

    fn instead_of_running(&mut self, name: &str, command: Command) -> Result {
        self.outcome.command = Some(command);
        self.forbid_in_variable(&format!("--{name}"))
    }

    fn set_verbosity(&mut self, verbosity: Verbosity) {
        self.options.verbosity = verbosity;
        let categories = &mut self.options.warning_categories;
        categories.deprecated = verbosity == Verbosity::Verbose;
        match verbosity {
            Verbosity::Silent => categories.experimental = false,
            Verbosity::Normal => {}
            Verbosity::Verbose => categories.experimental = true,
        }
    }

    fn warning_switch(&mut self, rest: &mut &[u8]) {
        if rest.starts_with(b":") {
            let category = String::from_utf8_lossy(&std::mem::take(rest)[1..]);
            let (name, on) = category.strip_prefix("no-").map_or((&*category, true), |name| (name, false));
            if !self.options.warning_categories.set(name, on) {
                self.options.warnings.push(format!("unknown warning category: '{name}'"));
            }
        } else {
            self.set_verbosity(match octal(rest, 1) {
                Some(0) => Verbosity::Silent,
                Some(1) => Verbosity::Normal,
                _ => Verbosity::Verbose,
            });
        }
    }

    fn set_features(&mut self, verb: &str, names: &str) {
        for name in names.split([',', ' ']).filter(|name| !name.is_empty()) {
            if !self.options.features.set(name, verb == "enable") {
                self.options.warnings.push(format!("unknown argument for --{verb}: '{name}'"));
            }
        }
    }

    /// CRuby's one feature is accepted, and has no effect.
    fn debug_feature(&mut self, name: &str) {
        if name.replace('-', "_") != "frozen_string_literal" {
            self.options.warnings.push(format!("unknown argument for --debug: '{name}'"));
        }
    }

    fn kanji_code(&mut self, code: Option<&u8>) {
        let name = match code.map(u8::to_ascii_lowercase) {
            Some(b'e') => "EUC-JP",
            Some(b's') => "Windows-31J",
            Some(b'u') => "UTF-8",
            Some(b'a' | b'n') => "ASCII-8BIT",
            _ => return,
        };
        self.options.source_encoding = Some(name);
        self.external_encoding.get_or_insert_with(|| name.to_owned());
    }

    fn set_encodings(&mut self, switch: &str, names: &str) -> Result {
        let mut names = names.splitn(3, ':');
        self.set_external_encoding(names.next().unwrap_or_default())?;
        self.set_internal_encoding(names.next().unwrap_or_default())?;
        match names.next() {
            None | Some("") => Ok(()),
            Some(extra) => Err(OptionError::new(format!("extra argument for {switch}: {extra}"))),
        }
    }

    fn set_external_encoding(&mut self, name: &str) -> Result {
        set_once(&mut self.external_encoding, "default_external", name)
    }

    fn set_internal_encoding(&mut self, name: &str) -> Result {
        set_once(&mut self.internal_encoding, "default_internal", name)
    }
}

fn set_once(encoding: &mut Option<String>, role: &str, name: &str) -> Result {
    if name.is_empty() {
        return Ok(());
    }
    let first = encoding.get_or_insert_with(|| name.to_owned());
    if first.eq_ignore_ascii_case(name) {
        Ok(())
    } else {
        Err(OptionError::new(format!("{role} already set to {first}")))
    }
}

/// Takes up to `limit` octal digits from the front of `rest`.
fn octal(rest: &mut &[u8], limit: usize) -> Option<u32> {
    let length = rest.iter().take(limit).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
    rest.split_off(..length)?.iter().map(|digit| u32::from(digit - b'0')).reduce(|number, digit| number * 8 + digit)
}

fn os_string(bytes: &[u8]) -> OsString {
    OsStr::from_bytes(bytes).to_owned()
}

fn missing(switch: &str) -> OptionError {
    OptionError::new(format!("missing argument for {switch}"))
}

fn invalid(switch: &str) -> OptionError {
    OptionError::new(format!("invalid option {switch}  (-h will show valid options)"))
}
