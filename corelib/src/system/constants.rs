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

#[primitive("Primitive.define_socket_constants")]
fn socket_constants(module: Exact<Class>) {
    let constants = constants! {
        AF_UNSPEC AF_INET AF_INET6 AF_UNIX AF_LOCAL PF_UNSPEC PF_INET PF_INET6 PF_UNIX PF_LOCAL SOCK_STREAM SOCK_DGRAM
        SOCK_RAW SOCK_SEQPACKET SOCK_CLOEXEC SOCK_NONBLOCK SOMAXCONN SHUT_RD SHUT_WR SHUT_RDWR SOL_SOCKET SOL_IP SOL_TCP
        SOL_UDP IPPROTO_IP IPPROTO_ICMP IPPROTO_TCP IPPROTO_UDP IPPROTO_IPV6 SO_ACCEPTCONN SO_BROADCAST SO_DONTROUTE
        SO_ERROR SO_KEEPALIVE SO_LINGER SO_OOBINLINE SO_PEERCRED SO_RCVBUF SO_RCVLOWAT SO_RCVTIMEO SO_REUSEADDR
        SO_REUSEPORT SO_SNDBUF SO_SNDLOWAT SO_SNDTIMEO SO_TYPE TCP_CORK TCP_DEFER_ACCEPT TCP_INFO TCP_KEEPCNT
        TCP_KEEPIDLE TCP_KEEPINTVL TCP_NODELAY TCP_USER_TIMEOUT IP_ADD_MEMBERSHIP IP_MULTICAST_LOOP IP_MULTICAST_TTL
        IP_TOS IP_TTL IPV6_V6ONLY MSG_DONTROUTE MSG_DONTWAIT MSG_NOSIGNAL MSG_OOB MSG_PEEK MSG_TRUNC MSG_WAITALL
        AI_ADDRCONFIG AI_ALL AI_CANONNAME AI_NUMERICHOST AI_NUMERICSERV AI_PASSIVE AI_V4MAPPED NI_DGRAM NI_NAMEREQD
        NI_NOFQDN NI_NUMERICHOST NI_NUMERICSERV EAI_AGAIN EAI_BADFLAGS EAI_FAIL EAI_FAMILY EAI_MEMORY EAI_NODATA
        EAI_NONAME EAI_SERVICE EAI_SOCKTYPE EAI_SYSTEM INADDR_ANY INADDR_LOOPBACK
    };
    define(module.0, "", constants);
}
