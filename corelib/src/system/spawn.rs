//! Making processes. Between `fork` and `exec` no Ruby runs and nothing is allocated: the Ruby side plans each step.

use super::process::limit_of;
use super::{Text, failure, outcome};
use std::ffi::c_char;
use truby_runtime::convert::Exact;
use truby_runtime::error::argument_error;
use truby_runtime::fork::ForkHandlers;
use truby_runtime::{Array, Result, Symbol, Value, primitive, vm};

enum Step {
    Redirect(i32, i32),
    Close(i32),
    /// Has every descriptor above the standard ones close on `exec`.
    CloseOthers,
    Chdir(Text),
    Group(i32),
    Umask(libc::mode_t),
    Limit(i32, libc::rlimit),
    SetUid(libc::uid_t),
    SetGid(libc::gid_t),
}

impl Step {
    /// From a Symbol and its operands.
    fn of(step: Value) -> Result<Step> {
        let operand = |index| step.cast::<Array>().and_then(|step| step.get(index)).unwrap_or(Value::NIL);
        let number = |index| operand(index).as_fixnum().unwrap_or(-1) as i32;
        Ok(match operand(0).cast().map_or(&b""[..], Symbol::bytes) {
            b"redirect" => Step::Redirect(number(1), number(2)),
            b"close" => Step::Close(number(1)),
            b"close_others" => Step::CloseOthers,
            b"chdir" => Step::Chdir(Text::of(operand(1))?),
            b"pgroup" => Step::Group(number(1)),
            b"umask" => Step::Umask(number(1) as libc::mode_t),
            b"uid" => Step::SetUid(number(1) as libc::uid_t),
            b"gid" => Step::SetGid(number(1) as libc::gid_t),
            b"rlimit" => {
                Step::Limit(number(1), libc::rlimit { rlim_cur: limit_of(operand(2)), rlim_max: limit_of(operand(3)) })
            }
            _ => return Err(argument_error("unknown step before exec")),
        })
    }

    fn take(&self) -> i64 {
        // SAFETY: these calls read only integers, a terminated path or a limit.
        outcome(unsafe {
            match *self {
                Step::Redirect(from, to) => libc::dup2(from, to),
                Step::Close(descriptor) => libc::close(descriptor).max(0),
                Step::CloseOthers => {
                    libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) as i32
                }
                Step::Chdir(ref path) => libc::chdir(path.pointer()),
                Step::Group(group) => libc::setpgid(0, group),
                Step::Umask(mask) => libc::umask(mask) as i32,
                Step::Limit(resource, ref limit) => libc::setrlimit(resource as _, limit),
                Step::SetUid(user) => libc::setuid(user),
                Step::SetGid(group) => libc::setgid(group),
            }
        })
    }
}

/// C strings, and their addresses with a null at the end.
struct Texts {
    _owned: Vec<Text>,
    addresses: Vec<*const c_char>,
}

impl Texts {
    fn of(values: impl Iterator<Item = Value>) -> Result<Texts> {
        let owned = values.map(Text::of).collect::<Result<Vec<_>>>()?;
        let addresses = owned.iter().map(Text::pointer).chain([std::ptr::null()]).collect();
        Ok(Texts { _owned: owned, addresses })
    }
}

struct Plan {
    path: Text,
    arguments: Texts,
    /// For a script that has no `#!` line.
    shell_arguments: Texts,
    environment: Texts,
    steps: Vec<Step>,
}

impl Plan {
    fn new(path: Value, arguments: Array, environment: Array, steps: Array) -> Result<Plan> {
        Ok(Plan {
            path: Text::of(path)?,
            arguments: Texts::of(arguments.iter())?,
            shell_arguments: Texts::of(["sh".into(), path].into_iter().chain(arguments.iter().skip(1)))?,
            environment: Texts::of(environment.iter())?,
            steps: steps.iter().map(Step::of).collect::<Result<_>>()?,
        })
    }

    /// Returns only on failure: with its negated `errno`, and the index of the step, which for `exec` is past the last.
    fn execute(&self) -> [i64; 2] {
        if let Some((index, error)) = self.steps.iter().map(Step::take).enumerate().find(|&(_, result)| result < 0) {
            return [error, index as i64];
        }
        let environment = self.environment.addresses.as_ptr();
        // SAFETY: the lists end with a null, their strings are terminated, and the old disposition is put back.
        unsafe {
            let on_broken_pipe = libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            libc::execve(self.path.pointer(), self.arguments.addresses.as_ptr(), environment);
            if failure() == -i64::from(libc::ENOEXEC) {
                libc::execve(c"/bin/sh".as_ptr(), self.shell_arguments.addresses.as_ptr(), environment);
            }
            let error = failure();
            libc::signal(libc::SIGPIPE, on_broken_pipe);
            [error, self.steps.len() as i64]
        }
    }
}

#[primitive("Primitive.sys_exec")]
fn exec(path: Value, arguments: Exact<Array>, environment: Exact<Array>, steps: Exact<Array>) -> Result<Array> {
    Ok(Plan::new(path, arguments.0, environment.0, steps.0)?.execute().into_iter().collect())
}

/// Gives the child's id. If the child cannot `exec`, it writes why to `report`, as two native 64-bit integers.
#[primitive("Primitive.sys_spawn")]
fn spawn(
    path: Value,
    arguments: Exact<Array>,
    environment: Exact<Array>,
    steps: Exact<Array>,
    report: i64,
) -> Result<i64> {
    let plan = Plan::new(path, arguments.0, environment.0, steps.0)?;
    // SAFETY: the child makes only system calls, on memory that was prepared for it, and never returns.
    unsafe {
        let child = outcome(libc::fork());
        if child == 0 {
            let problem = plan.execute();
            libc::write(report as i32, problem.as_ptr().cast(), size_of_val(&problem));
            libc::_exit(127);
        }
        Ok(child)
    }
}

#[primitive("Primitive.sys_fork")]
fn fork() -> i64 {
    // SAFETY: the handlers stop the process's other threads where they hold no lock.
    vm().state::<ForkHandlers>().run_before(|| outcome(unsafe { libc::fork() }))
}
