//! What the command prints by itself. Rust's `println!` would panic on a closed pipe or a full disk.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

/// Prints a line, and gives the exit status. A reader that has had enough is no failure.
pub fn print(line: impl Display) -> u8 {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            complain(format!("cannot write to standard output: {error}"));
            1
        }
        _ => 0,
    }
}

pub fn complain(message: impl Display) {
    // A failure has nowhere left to be reported.
    let _ = writeln!(io::stderr(), "truby: {message}");
}
