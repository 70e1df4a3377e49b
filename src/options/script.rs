//! The options that depend on the script: its shebang line, `-x` and `-s`.

use std::os::unix::ffi::OsStrExt;

use super::switches::{Origin, Switches};
use super::{OptionError, Options, split};

/// Where the program begins in a script's text.
#[derive(Debug, PartialEq)]
pub struct ScriptStart {
    pub offset: usize,
    /// The file's line at `offset`, counted from 1.
    pub line: usize,
}

/// A global variable that `-s` defines.
#[derive(Debug, PartialEq)]
pub struct ScriptSwitch {
    /// With its `$`.
    pub name: String,
    /// `None` stands for `true`.
    pub value: Option<Vec<u8>>,
}

impl Options {
    /// Finds the program in the text of a script file or of standard input, and applies its shebang line.
    ///
    /// With `-x`, or when the first line is a shebang for another interpreter, the program starts at the first
    /// shebang line that names ruby.
    pub fn enter_script(&mut self, text: &[u8]) -> Result<ScriptStart, OptionError> {
        let mut offset = 0;
        if !self.embedded && !text.starts_with(b"#!") {
            return Ok(ScriptStart { offset, line: 1 });
        }
        for (index, line) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
            if let Some(tail) = line.strip_prefix(b"#!").and_then(|line| starting_at(line, b"ruby")) {
                Switches::apply(self, Origin::Shebang, split(starting_at(tail, b" -").unwrap_or_default()))?;
                return Ok(ScriptStart { offset, line: index + 1 });
            }
            offset += line.len();
        }
        Err(OptionError { message: "no Ruby script found in input".into(), class: "LoadError" })
    }

    /// Under `-s`, removes the leading switches from `arguments` and returns the globals that they define.
    pub fn take_script_switches(&mut self) -> Result<Vec<ScriptSwitch>, OptionError> {
        let mut switches = Vec::new();
        if !self.script_switches {
            return Ok(switches);
        }
        let mut taken = 0;
        for switch in self.arguments.iter().map_while(|argument| argument.as_bytes().strip_prefix(b"-")) {
            taken += 1;
            if switch == b"-" {
                break;
            }
            let mut parts = switch.splitn(2, |&byte| byte == b'=');
            let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
            if !name.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-')) {
                let message = format!("invalid name for global variable - -{name}");
                return Err(OptionError { message, class: "NameError" });
            }
            let name = format!("${}", name.replace('-', "_"));
            switches.push(ScriptSwitch { name, value: parts.next().map(<[u8]>::to_vec) });
        }
        self.arguments.drain(..taken);
        Ok(switches)
    }
}

fn starting_at<'a>(text: &'a [u8], needle: &[u8]) -> Option<&'a [u8]> {
    text.windows(needle.len()).position(|window| window == needle).map(|start| &text[start..])
}
