//! Calls on processes: identity, limits, clocks, waiting and ending.

use super::{Text, failure, outcome, plain_calls};
use std::mem::MaybeUninit;
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Integer, Value, primitive};

plain_calls! {
    "Primitive.sys_getpid" getpid();
    "Primitive.sys_getppid" getppid();
    "Primitive.sys_getuid" getuid();
    "Primitive.sys_geteuid" geteuid();
    "Primitive.sys_getgid" getgid();
    "Primitive.sys_getegid" getegid();
    "Primitive.sys_setuid" setuid(user: i64);
    "Primitive.sys_setgid" setgid(group: i64);
    "Primitive.sys_setreuid" setreuid(real: i64, effective: i64);
    "Primitive.sys_setregid" setregid(real: i64, effective: i64);
    "Primitive.sys_setresuid" setresuid(real: i64, effective: i64, saved: i64);
    "Primitive.sys_setresgid" setresgid(real: i64, effective: i64, saved: i64);
    "Primitive.sys_initgroups" initgroups(user: Text, group: i64);
    "Primitive.sys_getpgid" getpgid(process: i64);
    "Primitive.sys_setpgid" setpgid(process: i64, group: i64);
    "Primitive.sys_getsid" getsid(process: i64);
    "Primitive.sys_setsid" setsid();
    "Primitive.sys_setpriority" setpriority(kind: i64, id: i64, priority: i64);
    "Primitive.sys_kill" kill(process: i64, signal: i64);
}

#[primitive("Primitive.processor_count")]
fn processor_count() -> i64 {
    std::thread::available_parallelism().map_or(1, |count| count.get() as i64)
}

/// What `call` fills in, as `describe` shows it.
///
/// # Safety
/// A `T` of zeros is valid.
unsafe fn query<T, V: Into<Value>>(call: impl FnOnce(*mut T) -> i32, describe: impl FnOnce(T) -> V) -> Value {
    let mut result = MaybeUninit::<T>::zeroed();
    // SAFETY: the caller vouches for the type.
    if call(result.as_mut_ptr()) == -1 { failure().into() } else { describe(unsafe { result.assume_init() }).into() }
}

fn nanoseconds(time: libc::timespec) -> i64 {
    time.tv_sec * 1_000_000_000 + time.tv_nsec
}

/// In nanoseconds.
#[primitive("Primitive.sys_clock_gettime")]
fn clock_gettime(clock: i64) -> Value {
    // SAFETY: the call fills in a structure of integers.
    unsafe { query(|time| libc::clock_gettime(clock as i32, time), nanoseconds) }
}

#[primitive("Primitive.sys_clock_getres")]
fn clock_getres(clock: i64) -> Value {
    // SAFETY: the call fills in a structure of integers.
    unsafe { query(|time| libc::clock_getres(clock as i32, time), nanoseconds) }
}

/// The microseconds of user and of system time.
#[primitive("Primitive.sys_cpu_times")]
fn cpu_times(of_children: bool) -> Value {
    let whose = if of_children { libc::RUSAGE_CHILDREN } else { libc::RUSAGE_SELF };
    let times = |usage: libc::rusage| {
        Array::from_iter([usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec * 1_000_000 + time.tv_usec))
    };
    // SAFETY: the call fills in a structure of integers.
    unsafe { query(|usage| libc::getrusage(whose, usage), times) }
}

#[primitive("Primitive.sys_getrlimit")]
fn getrlimit(resource: i64) -> Value {
    let both = |limit: libc::rlimit| Array::from_iter([limit.rlim_cur, limit.rlim_max]);
    // SAFETY: the call fills in a structure of integers.
    unsafe { query(|limit| libc::getrlimit(resource as _, limit), both) }
}

/// A limit from an Integer, where whatever does not fit means none.
pub(super) fn limit_of(value: Value) -> libc::rlim_t {
    value.cast::<Integer>().and_then(|number| number.to_big().try_into().ok()).unwrap_or(libc::RLIM_INFINITY)
}

#[primitive("Primitive.sys_setrlimit")]
fn setrlimit(resource: i64, soft: Value, hard: Value) -> i64 {
    let limit = libc::rlimit { rlim_cur: limit_of(soft), rlim_max: limit_of(hard) };
    // SAFETY: the call only reads the limit.
    outcome(unsafe { libc::setrlimit(resource as _, &limit) })
}

/// Twenty less the priority, so that only a failure is negative.
#[primitive("Primitive.sys_getpriority")]
fn getpriority(kind: i64, id: i64) -> i64 {
    // SAFETY: the call takes two integers.
    outcome(unsafe { libc::syscall(libc::SYS_getpriority, kind, id) })
}

#[primitive("Primitive.sys_getgroups")]
fn getgroups() -> Array {
    // SAFETY: a size of zero only counts.
    let mut groups = vec![0; unsafe { libc::getgroups(0, std::ptr::null_mut()) }.max(0) as usize];
    // SAFETY: there is room for that many.
    unsafe { libc::getgroups(groups.len() as i32, groups.as_mut_ptr()) };
    groups.into_iter().map(i64::from).collect()
}

#[primitive("Primitive.sys_setgroups")]
fn setgroups(groups: Exact<Array>) -> i64 {
    let groups: Vec<libc::gid_t> = groups.0.iter().filter_map(Value::as_fixnum).map(|id| id as libc::gid_t).collect();
    // SAFETY: the pointer and the length are those of a slice.
    outcome(unsafe { libc::setgroups(groups.len(), groups.as_ptr()) })
}

/// The process id, which is zero if no child has ended, and its status. Never waits.
#[primitive("Primitive.sys_waitpid")]
fn waitpid(process: i64, flags: i64) -> Value {
    let mut status = 0;
    // SAFETY: there is room for the status.
    match outcome(unsafe { libc::waitpid(process as i32, &mut status, flags as i32 | libc::WNOHANG) }) {
        error @ ..0 => error.into(),
        ended => Array::from_iter([ended, status.into()]).into(),
    }
}

#[primitive("Primitive.sys_exit")]
fn exit(status: i64) {
    // SAFETY: ending the process breaks no invariant.
    unsafe { libc::_exit(status as i32) }
}

/// Ends the process as the signal does by default. Returns if that is to ignore it.
#[primitive("Primitive.die_by_signal")]
fn die_by_signal(signal: i64) {
    // SAFETY: the default disposition needs no handler.
    unsafe {
        libc::signal(signal as i32, libc::SIG_DFL);
        libc::raise(signal as i32);
    }
}

/// Overwrites the arguments that `ps` shows, with as much of the title as fits in their place.
#[primitive("Primitive.set_process_title")]
fn set_title(title: Text) -> Option<bool> {
    /// Where the start of the arguments is among the fields that follow the program's name.
    const ARGUMENTS_FIELD: usize = 45;
    let status = std::fs::read("/proc/self/stat").ok()?;
    let fields = std::str::from_utf8(status.rsplit(|&byte| byte == b')').next()?).ok()?.split_whitespace();
    let mut bounds = fields.skip(ARGUMENTS_FIELD).map(str::parse::<usize>);
    let (start, end) = (bounds.next()?.ok()?, bounds.next()?.ok()?);
    let length = title.0.as_bytes().len().min(end.checked_sub(start + 1)?);
    // SAFETY: the system says that the arguments are there, and they were copied when the process started.
    let place = unsafe { std::slice::from_raw_parts_mut(start as *mut u8, end - start) };
    place.fill(0);
    place[..length].copy_from_slice(&title.0.as_bytes()[..length]);
    Some(true)
}
