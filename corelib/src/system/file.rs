//! Calls on the file system: metadata, links and directories.

use super::{Text, binary, failure, outcome, path_outcome, plain_calls};
use std::cell::Cell;
use std::ffi::OsStr;
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Foreign, Gc, Str, Value, builtin, primitive};

plain_calls! {
    "Primitive.sys_chdir" chdir(path: Text);
    "Primitive.sys_chroot" chroot(path: Text);
    "Primitive.sys_mkdir" mkdir(path: Text, mode: i64);
    "Primitive.sys_rmdir" rmdir(path: Text);
    "Primitive.sys_mkfifo" mkfifo(path: Text, mode: i64);
    "Primitive.sys_unlink" unlink(path: Text);
    "Primitive.sys_rename" rename(from: Text, to: Text);
    "Primitive.sys_link" link(from: Text, to: Text);
    "Primitive.sys_symlink" symlink(from: Text, to: Text);
    "Primitive.sys_chmod" chmod(path: Text, mode: i64);
    "Primitive.sys_chown" chown(path: Text, owner: i64, group: i64);
    "Primitive.sys_lchown" lchown(path: Text, owner: i64, group: i64);
    "Primitive.sys_truncate" truncate(path: Text, length: i64);
    "Primitive.sys_access" access(path: Text, mode: i64);
    "Primitive.sys_eaccess" eaccess(path: Text, mode: i64);
    "Primitive.sys_umask" umask(mask: i64);
}

fn as_path(text: &Text) -> &OsStr {
    OsStr::from_bytes(text.0.as_bytes())
}

#[primitive("Primitive.sys_getcwd")]
fn getcwd() -> Value {
    path_outcome(std::env::current_dir())
}

#[primitive("Primitive.sys_readlink")]
fn readlink(path: Text) -> Value {
    path_outcome(std::fs::read_link(as_path(&path)))
}

#[primitive("Primitive.sys_realpath")]
fn realpath(path: Text) -> Value {
    path_outcome(std::fs::canonicalize(as_path(&path)))
}

#[primitive("Primitive.executable_path")]
fn executable_path() -> Value {
    path_outcome(std::env::current_exe())
}

/// The fields in the order in which `File::Stat` reads them. Each time is seconds and nanoseconds, and that of
/// birth is absent where the file system does not keep it.
fn status(directory: i32, path: &std::ffi::CStr, flags: i32) -> Value {
    let (mut status, wanted) = (MaybeUninit::<libc::statx>::zeroed(), libc::STATX_BASIC_STATS | libc::STATX_BTIME);
    // SAFETY: the path is terminated and there is room for the result.
    if unsafe { libc::statx(directory, path.as_ptr(), flags, wanted, status.as_mut_ptr()) } != 0 {
        return failure().into();
    }
    // SAFETY: it was zeroed, and holds only integers.
    let s = unsafe { status.assume_init() };
    let devices = [libc::makedev(s.stx_dev_major, s.stx_dev_minor), libc::makedev(s.stx_rdev_major, s.stx_rdev_minor)];
    let counts = [s.stx_mode.into(), s.stx_nlink, s.stx_uid, s.stx_gid, s.stx_blksize].map(u64::from);
    let fields: Array = counts.into_iter().chain(devices).chain([s.stx_ino, s.stx_size, s.stx_blocks]).collect();
    let birth = (s.stx_mask & libc::STATX_BTIME != 0).then_some(s.stx_btime);
    for time in [s.stx_atime, s.stx_mtime, s.stx_ctime].into_iter().chain(birth) {
        fields.push(time.tv_sec);
        fields.push(i64::from(time.tv_nsec));
    }
    fields.into()
}

#[primitive("Primitive.sys_stat")]
fn stat(path: Text) -> Value {
    status(libc::AT_FDCWD, &path.0, 0)
}

#[primitive("Primitive.sys_lstat")]
fn lstat(path: Text) -> Value {
    status(libc::AT_FDCWD, &path.0, libc::AT_SYMLINK_NOFOLLOW)
}

#[primitive("Primitive.sys_fstat")]
fn fstat(descriptor: i64) -> Value {
    status(descriptor as i32, c"", libc::AT_EMPTY_PATH)
}

/// `times` is the seconds and nanoseconds of access and then of modification, or empty for now.
#[primitive("Primitive.sys_utimes")]
fn utimes(path: Text, times: Exact<Array>, follow: bool) -> i64 {
    let number = |index| times.0.get(index).and_then(Value::as_fixnum);
    let time =
        |at| libc::timespec { tv_sec: number(at).unwrap_or(0), tv_nsec: number(at + 1).unwrap_or(libc::UTIME_NOW) };
    let flags = if follow { 0 } else { libc::AT_SYMLINK_NOFOLLOW };
    // SAFETY: the path is terminated and there are two times.
    outcome(unsafe { libc::utimensat(libc::AT_FDCWD, path.pointer(), [time(0), time(2)].as_ptr(), flags) })
}

/// Null once closed.
struct Directory(Cell<*mut libc::DIR>);

impl Foreign for Directory {}

impl Directory {
    fn with<T>(&self, call: impl FnOnce(*mut libc::DIR) -> T) -> Option<T> {
        (!self.0.get().is_null()).then(|| call(self.0.get()))
    }

    fn close(&self) -> Option<i64> {
        // SAFETY: the stream is open, and is forgotten next.
        let result = self.with(|stream| outcome(unsafe { libc::closedir(stream) }));
        self.0.set(std::ptr::null_mut());
        result
    }
}

impl Drop for Directory {
    fn drop(&mut self) {
        self.close();
    }
}

/// A directory stream that owns the descriptor.
#[primitive("Primitive.sys_fdopendir")]
fn fdopendir(descriptor: i64) -> Value {
    // SAFETY: any number may be tried.
    let stream = unsafe { libc::fdopendir(descriptor as i32) };
    if stream.is_null() { failure().into() } else { Gc::new(builtin::INTERNAL, Directory(Cell::new(stream))).into() }
}

#[primitive("Primitive.sys_closedir")]
fn closedir(directory: Gc<Directory>) -> Option<i64> {
    directory.close()
}

/// The next name. It is also added to `folders`, unless the entry is known to be something else.
#[primitive("Primitive.sys_readdir")]
fn readdir(directory: Gc<Directory>, folders: Option<Array>) -> Option<Str> {
    // SAFETY: the stream is open, and the entry's name is terminated and copied before the next call.
    let (name, kind) = directory.with(|stream| unsafe {
        libc::readdir(stream).as_ref().and_then(|entry| Some((binary(entry.d_name.as_ptr())?, entry.d_type)))
    })??;
    if let (Some(folders), libc::DT_DIR | libc::DT_UNKNOWN) = (folders, kind) {
        folders.push(name);
    }
    Some(name)
}

#[primitive("Primitive.sys_telldir")]
fn telldir(directory: Gc<Directory>) -> Option<i64> {
    // SAFETY: the stream is open.
    directory.with(|stream| unsafe { libc::telldir(stream) })
}

#[primitive("Primitive.sys_seekdir")]
fn seekdir(directory: Gc<Directory>, position: i64) {
    // SAFETY: the stream is open.
    directory.with(|stream| unsafe { libc::seekdir(stream, position) });
}

#[primitive("Primitive.sys_rewinddir")]
fn rewinddir(directory: Gc<Directory>) {
    // SAFETY: the stream is open.
    directory.with(|stream| unsafe { libc::rewinddir(stream) });
}

#[primitive("Primitive.sys_lchmod")]
fn lchmod(path: Text, mode: i64) -> i64 {
    // SAFETY: the path is terminated.
    outcome(unsafe { libc::fchmodat(libc::AT_FDCWD, path.pointer(), mode as libc::mode_t, libc::AT_SYMLINK_NOFOLLOW) })
}
