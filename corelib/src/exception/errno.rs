//! The classes under `Errno`. They are made here because a loop in Ruby would slow every start.

use truby_runtime::convert::Exact;
use truby_runtime::{Class, Hash, Symbol, primitive, sym};

macro_rules! numbered {
    ($($name:ident)*) => { &[("NOERROR", 0), $((stringify!($name), libc::$name)),*] };
}

/// A name whose number came earlier is another name for that class.
const ERRORS: &[(&str, i32)] = numbered! {
    EPERM ENOENT ESRCH EINTR EIO ENXIO E2BIG ENOEXEC EBADF ECHILD EAGAIN ENOMEM EACCES EFAULT ENOTBLK EBUSY EEXIST
    EXDEV ENODEV ENOTDIR EISDIR EINVAL ENFILE EMFILE ENOTTY ETXTBSY EFBIG ENOSPC ESPIPE EROFS EMLINK EPIPE EDOM
    ERANGE EDEADLK ENAMETOOLONG ENOLCK ENOSYS ENOTEMPTY ELOOP ENOMSG EIDRM ECHRNG EL2NSYNC EL3HLT EL3RST ELNRNG
    EUNATCH ENOCSI EL2HLT EBADE EBADR EXFULL ENOANO EBADRQC EBADSLT EBFONT ENOSTR ENODATA ETIME ENOSR ENONET ENOPKG
    EREMOTE ENOLINK EADV ESRMNT ECOMM EPROTO EMULTIHOP EDOTDOT EBADMSG EOVERFLOW ENOTUNIQ EBADFD EREMCHG ELIBACC
    ELIBBAD ELIBSCN ELIBMAX ELIBEXEC EILSEQ ERESTART ESTRPIPE EUSERS ENOTSOCK EDESTADDRREQ EMSGSIZE EPROTOTYPE
    ENOPROTOOPT EPROTONOSUPPORT ESOCKTNOSUPPORT ENOTSUP EPFNOSUPPORT EAFNOSUPPORT EADDRINUSE EADDRNOTAVAIL ENETDOWN
    ENETUNREACH ENETRESET ECONNABORTED ECONNRESET ENOBUFS EISCONN ENOTCONN ESHUTDOWN ETOOMANYREFS ETIMEDOUT
    ECONNREFUSED EHOSTDOWN EHOSTUNREACH EALREADY EINPROGRESS ESTALE EUCLEAN ENOTNAM ENAVAIL EISNAM EREMOTEIO EDQUOT
    ENOMEDIUM EMEDIUMTYPE ECANCELED ENOKEY EKEYEXPIRED EKEYREVOKED EKEYREJECTED EOWNERDEAD ENOTRECOVERABLE ERFKILL
    EHWPOISON
    EWOULDBLOCK EDEADLOCK EOPNOTSUPP
};

/// Errors of other systems, which are `Errno::NOERROR` here.
const FOREIGN: &str = "EAUTH EBADARCH EBADEXEC EBADMACHO EBADRPC ECAPMODE EDEVERR EDOOFUS EFTYPE EIPSEC ELAST ENEEDAUTH \
    ENOATTR ENOPOLICY ENOTCAPABLE EPROCLIM EPROCUNAVAIL EPROGMISMATCH EPROGUNAVAIL EPWROFF EQFULL ERPCMISMATCH ESHLIBVERS";

/// Fills the module, and gives the classes by number.
#[primitive("Primitive.define_errno_classes")]
fn define_classes(module: Exact<Class>, superclass: Exact<Class>) -> Hash {
    let classes = Hash::with_capacity(ERRORS.len());
    for (name, number) in ERRORS.iter().copied().chain(FOREIGN.split(' ').map(|name| (name, 0))) {
        let number = i64::from(number);
        let class = classes.get_simple(number).unwrap_or_else(|| {
            let class = Class::new_class(Some(superclass.0));
            class.store_constant(sym!("Errno"), number.into());
            classes.insert_simple(number, class);
            class.into()
        });
        module.0.store_constant(Symbol::new(name), class);
    }
    classes
}
