//! Progress on standard error: one line that updates on a terminal, and a line now and then in a log.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

use super::{FileReport, Totals};

const FILES_PER_LOG_LINE: usize = 250;
const CLEAR_LINE: &str = "\r\x1b[K";

pub struct Progress {
    files: usize,
    on_terminal: bool,
    so_far: Mutex<Totals>,
}

impl Progress {
    pub fn new(files: usize) -> Self {
        Self { files, on_terminal: io::stderr().is_terminal(), so_far: Mutex::default() }
    }

    pub fn advance(&self, report: &FileReport) {
        let mut totals = self.so_far.lock().expect("no thread panics while counting");
        totals.add(report);
        let failed = totals.failed + totals.crashed + totals.hung;
        let line = format!("{}/{} files, {} passed, {failed} failed", totals.files, self.files, totals.passed);
        // Progress that cannot be shown is no reason to stop.
        if self.on_terminal {
            let _ = write!(io::stderr(), "{CLEAR_LINE}{line}");
        } else if totals.files.is_multiple_of(FILES_PER_LOG_LINE) {
            let _ = writeln!(io::stderr(), "{line}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.on_terminal {
            let _ = write!(io::stderr(), "{CLEAR_LINE}");
        }
    }
}
