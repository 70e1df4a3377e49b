//! Runs a command to its end under limits, and leaves nothing of it behind.
//!
//! The command leads a process group of its own, which is killed before the leader is reaped, so the group's id
//! cannot have passed to a stranger. Output goes to files, so a grandchild that keeps it open blocks no one.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{fmt, mem, thread};

use anyhow::{Context, Result, ensure};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
const OUTPUT_LIMIT: u64 = 64 << 20;

/// The terminal's signals do not reach other process groups, so they are caught here and passed on as a kill.
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::default();
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&flag)).expect("these signals can be caught");
    }
    flag
});

/// The error of every [`run`] once this process has been asked to stop.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    /// The whole group's resident bytes. Address space is not capped, since a Ruby may reserve far more than it uses.
    pub memory: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
    OutOfMemory(u64),
    TooMuchOutput,
}

impl Ending {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Exited(status) if status.success())
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(status) => write!(formatter, "ended with {status}"),
            Self::TimedOut(limit) => write!(formatter, "was still running after {limit:?}"),
            Self::OutOfMemory(limit) => write!(formatter, "used more than {} MB", limit >> 20),
            Self::TooMuchOutput => write!(formatter, "printed more than {} MB", OUTPUT_LIMIT >> 20),
        }
    }
}

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub elapsed: Duration,
    /// The largest resident size, in bytes.
    pub peak_memory: u64,
}

impl Finished {
    /// How the process ended, then the start of its standard error.
    pub fn describe(&self) -> String {
        let stderr = String::from_utf8_lossy(&self.stderr);
        let lines = stderr.lines().filter(|line| !line.is_empty()).take(20);
        lines.fold(format!("the process {}", self.ending), |text, line| text + "\n" + line)
    }

    /// Whether the process succeeded, and not by surviving a failure of truby's compiler.
    pub fn is_clean(&self) -> bool {
        self.ending.is_success() && !String::from_utf8_lossy(&self.stderr).contains("panicked at")
    }

    /// Fails unless the process [is clean](Finished::is_clean) and printed exactly `expected`.
    pub fn check_output(&self, expected: &[u8]) -> Result<()> {
        ensure!(self.is_clean(), self.describe());
        let is_newline = |byte: &u8| *byte == b'\n';
        let (mut wanted, mut printed) = (expected.split_inclusive(is_newline), self.stdout.split_inclusive(is_newline));
        let show = |line: Option<&[u8]>| line.map_or("nothing".into(), |line| format!("\"{}\"", line.escape_ascii()));
        for number in 1.. {
            let (wanted, printed) = (wanted.next(), printed.next());
            ensure!(wanted == printed, "output line {number}\nexpected {}\n     got {}", show(wanted), show(printed));
            if wanted.is_none() {
                break;
            }
        }
        Ok(())
    }
}

/// A command for a Ruby, in an environment that does not depend on the user's locale or `RUBYOPT`.
pub fn ruby_command(ruby: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(ruby);
    command.env_remove("RUBYOPT").env_remove("LC_ALL").env_remove("LC_CTYPE").env("LANG", "C.UTF-8");
    command
}

/// Fails only if the command cannot be started, or with [`Interrupted`].
pub fn run(command: &mut Command, limits: Limits) -> Result<Finished> {
    let interrupted = || INTERRUPTED.load(Ordering::Relaxed);
    ensure!(!interrupted(), Interrupted);
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.process_group(0).stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let start = Instant::now();
    let child = command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let group = Group(child.id() as libc::pid_t);

    let exceeded_limit = || {
        if start.elapsed() > limits.time {
            Some(Ending::TimedOut(limits.time))
        } else if [&stdout, &stderr].iter().any(|file| file.metadata().is_ok_and(|file| file.len() > OUTPUT_LIMIT)) {
            Some(Ending::TooMuchOutput)
        } else {
            limits.memory.filter(|&limit| group.resident_bytes() > limit).map(Ending::OutOfMemory)
        }
    };
    let (exceeded, elapsed) = thread::scope(|scope| {
        let (sender, exit) = mpsc::channel();
        scope.spawn(move || {
            group.await_leader();
            sender.send(start.elapsed())
        });
        let result = loop {
            match exit.recv_timeout(WATCH_INTERVAL) {
                Ok(elapsed) => break (None, elapsed),
                Err(RecvTimeoutError::Timeout) if !interrupted() => {}
                Err(_) => break (None, start.elapsed()),
            }
            if let Some(ending) = exceeded_limit() {
                break (Some(ending), start.elapsed());
            }
        };
        group.kill();
        result
    });
    let (status, peak_memory) = group.reap_leader()?;
    ensure!(!interrupted(), Interrupted);
    let ending = exceeded.unwrap_or(Ending::Exited(status));
    Ok(Finished { ending, stdout: contents(stdout)?, stderr: contents(stderr)?, elapsed, peak_memory })
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(OUTPUT_LIMIT).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A process group whose leader is our child.
#[derive(Clone, Copy)]
struct Group(libc::pid_t);

impl Group {
    /// Blocks until the leader has ended, without reaping it.
    fn await_leader(self) {
        let mut info = mem::MaybeUninit::uninit();
        // SAFETY: `info` has room for the `siginfo_t` that the call writes.
        while unsafe { libc::waitid(libc::P_PID, self.0 as _, info.as_mut_ptr(), libc::WEXITED | libc::WNOWAIT) } < 0
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
    }

    fn kill(self) {
        // The leader is named separately because it may have moved to another group.
        for target in [-self.0, self.0] {
            // SAFETY: the call takes no pointers, and the unreaped leader keeps the id ours.
            unsafe { libc::kill(target, libc::SIGKILL) };
        }
    }

    /// The ended leader's status and peak resident bytes.
    fn reap_leader(self) -> io::Result<(ExitStatus, u64)> {
        let mut status = 0;
        // SAFETY: `rusage` is made of integers, for which zero is valid.
        let mut usage: libc::rusage = unsafe { mem::zeroed() };
        // SAFETY: both pointers are to live locals of the types that the call writes.
        if unsafe { libc::wait4(self.0, &mut status, 0, &mut usage) } < 0 {
            return Err(io::Error::last_os_error());
        }
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        Ok((ExitStatus::from_raw(status), usage.ru_maxrss as u64 * unit))
    }

    /// Zero on a system without Linux's `/proc`.
    fn resident_bytes(self) -> u64 {
        let pages_of = |entry: io::Result<fs::DirEntry>| {
            let entry = entry.ok()?;
            let id = entry.file_name().to_str()?.parse().ok()?;
            // SAFETY: the call takes no pointers.
            if unsafe { libc::getpgid(id) } != self.0 {
                return None;
            }
            fs::read_to_string(entry.path().join("statm")).ok()?.split(' ').nth(1)?.parse::<u64>().ok()
        };
        // SAFETY: the call takes no pointers.
        let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
        fs::read_dir("/proc").into_iter().flatten().filter_map(pages_of).sum::<u64>() * page_size
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Limits = Limits { time: Duration::from_secs(60), memory: None };

    fn shell(script: &str, limits: Limits) -> Finished {
        run(Command::new("sh").args(["-c", script]), limits).unwrap()
    }

    #[test]
    fn describes_a_failure_with_its_standard_error() {
        let finished = shell("echo out; echo oops >&2; exit 3", MINUTE);
        assert_eq!(finished.stdout, b"out\n");
        assert_eq!(finished.describe(), "the process ended with exit status: 3\noops");
        assert!(finished.check_output(b"out\n").is_err());
    }

    #[test]
    fn points_at_the_first_line_that_differs() {
        let finished = shell("echo a; echo b", MINUTE);
        assert!(finished.check_output(b"a\nb\n").is_ok());
        let error = finished.check_output(b"a\n").unwrap_err();
        assert_eq!(error.to_string(), "output line 2\nexpected nothing\n     got \"b\\n\"");
    }

    #[test]
    fn stops_a_command_that_takes_too_long() {
        let time = Duration::from_millis(50);
        assert_eq!(shell("sleep 600", Limits { time, memory: None }).ending, Ending::TimedOut(time));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn stops_a_command_that_is_too_large() {
        assert_eq!(shell("sleep 600", Limits { memory: Some(1), ..MINUTE }).ending, Ending::OutOfMemory(1));
    }

    #[test]
    fn does_not_wait_for_a_grandchild() {
        assert!(shell("sleep 600 &", MINUTE).ending.is_success());
    }
}
