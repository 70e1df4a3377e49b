//! The system's numbers, as constants of the modules that show them.

use truby_runtime::convert::Exact;
use truby_runtime::{Class, Symbol, primitive};

macro_rules! constants {
    ($($name:ident)*) => { &[$((stringify!($name), libc::$name as i64)),*] };
}

fn define(module: Class, prefix: &str, constants: &[(&str, i64)]) {
    for &(name, number) in constants {
        module.store_constant(Symbol::new(name.strip_prefix(prefix).unwrap_or(name)), number.into());
    }
}

#[primitive("Primitive.define_file_constants")]
fn file_constants(module: Exact<Class>) {
    let constants = constants! {
        O_RDONLY O_WRONLY O_RDWR O_APPEND O_CREAT O_EXCL O_NONBLOCK O_TRUNC O_NOCTTY O_SYNC O_DSYNC O_RSYNC O_NOFOLLOW
        O_DIRECT O_TMPFILE O_NOATIME LOCK_SH LOCK_EX LOCK_UN LOCK_NB
    };
    define(module.0, "O_", constants);
}

#[primitive("Primitive.define_process_constants")]
fn process_constants(module: Exact<Class>) {
    let constants = constants! {
        WNOHANG WUNTRACED PRIO_PROCESS PRIO_PGRP PRIO_USER RLIMIT_AS RLIMIT_CORE RLIMIT_CPU RLIMIT_DATA RLIMIT_FSIZE
        RLIMIT_MEMLOCK RLIMIT_MSGQUEUE RLIMIT_NICE RLIMIT_NOFILE RLIMIT_NPROC RLIMIT_RSS RLIMIT_RTPRIO RLIMIT_RTTIME
        RLIMIT_SIGPENDING RLIMIT_STACK CLOCK_REALTIME CLOCK_MONOTONIC CLOCK_PROCESS_CPUTIME_ID CLOCK_THREAD_CPUTIME_ID
        CLOCK_REALTIME_COARSE CLOCK_REALTIME_ALARM CLOCK_MONOTONIC_RAW CLOCK_MONOTONIC_COARSE CLOCK_BOOTTIME
        CLOCK_BOOTTIME_ALARM CLOCK_TAI
    };
    define(module.0, "", constants);
    for name in ["RLIM_INFINITY", "RLIM_SAVED_MAX", "RLIM_SAVED_CUR"] {
        module.0.store_constant(Symbol::new(name), libc::RLIM_INFINITY.into());
    }
}

/// Those that only the core's Ruby uses.
#[primitive("Primitive.define_system_constants")]
fn system_constants(module: Exact<Class>) {
    let constants = constants! {
        F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL FD_CLOEXEC O_ACCMODE O_DIRECTORY EAGAIN EINTR ENOENT ENXIO
        EMFILE ENFILE EPIPE ECHILD POSIX_FADV_NORMAL POSIX_FADV_SEQUENTIAL POSIX_FADV_RANDOM POSIX_FADV_WILLNEED
        POSIX_FADV_DONTNEED POSIX_FADV_NOREUSE R_OK W_OK X_OK F_GETLK F_SETLK F_SETLKW F_RDLCK F_WRLCK F_UNLCK
        F_GETPIPE_SZ F_SETPIPE_SZ
    };
    define(module.0, "", constants);
}
