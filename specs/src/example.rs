//! What became of one example.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Passed,
    Skipped,
    Failed,
    /// The process died, or broke a limit other than time.
    Crashed,
    Hung,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
            Self::Crashed => "crashed",
            Self::Hung => "hung",
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Skipped)
    }
}

/// An example, or a failure outside any example.
#[derive(Debug, PartialEq)]
pub struct Example {
    /// One line, unique in its file, and the same in every run.
    pub name: String,
    pub status: Status,
    pub message: String,
    pub backtrace: Vec<String>,
}

impl Example {
    /// The line of the message that says most.
    pub fn headline(&self) -> &str {
        self.message.lines().find(|line| !line.trim().is_empty()).unwrap_or("no message")
    }
}

const OUTSIDE_PREFIX: &str = "(during ";

/// The name for a failure outside any example, such as `(during loading)`.
pub fn outside_name(activity: &str) -> String {
    format!("{OUTSIDE_PREFIX}{activity})")
}

pub fn is_outside_name(name: &str) -> bool {
    name.starts_with(OUTSIDE_PREFIX)
}
