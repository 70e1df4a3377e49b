//! The system's lists of users and groups.

use super::{Text, binary};
use truby_runtime::{Array, Result, Str, Value, primitive};

/// The name, password, user id, group id, description, home and shell of the user with this name or id.
/// With neither, those of the next user in the list.
#[primitive("Primitive.sys_user")]
fn user(key: Option<Value>) -> Result<Option<Array>> {
    // SAFETY: the entry is null or holds C strings, which are copied before any other call.
    unsafe {
        let entry = match key.map(|key| key.as_fixnum().ok_or(key)) {
            Some(Ok(id)) => libc::getpwuid(id as libc::uid_t),
            Some(Err(name)) => libc::getpwnam(Text::of(name)?.pointer()),
            None => libc::getpwent(),
        };
        Ok(entry.as_ref().map(|entry| {
            let fields = Array::from_iter([entry.pw_name, entry.pw_passwd].map(|text| binary(text)));
            [entry.pw_uid, entry.pw_gid].into_iter().for_each(|id| fields.push(i64::from(id)));
            [entry.pw_gecos, entry.pw_dir, entry.pw_shell].into_iter().for_each(|text| fields.push(binary(text)));
            fields
        }))
    }
}

/// The name, password, id and members of the group with this name or id, or of the next group in the list.
#[primitive("Primitive.sys_group")]
fn group(key: Option<Value>) -> Result<Option<Array>> {
    // SAFETY: the entry is null or holds C strings, with a null after its members. All are copied at once.
    unsafe {
        let entry = match key.map(|key| key.as_fixnum().ok_or(key)) {
            Some(Ok(id)) => libc::getgrgid(id as libc::gid_t),
            Some(Err(name)) => libc::getgrnam(Text::of(name)?.pointer()),
            None => libc::getgrent(),
        };
        Ok(entry.as_ref().map(|entry| {
            let fields = Array::from_iter([entry.gr_name, entry.gr_passwd].map(|text| binary(text)));
            fields.push(i64::from(entry.gr_gid));
            fields.push((0..).map_while(|index| binary(*entry.gr_mem.add(index))).collect::<Array>());
            fields
        }))
    }
}

/// Closes the list, so that the next user is the first.
#[primitive("Primitive.sys_endpwent")]
fn close_users() {
    // SAFETY: no entry is in use.
    unsafe { libc::endpwent() }
}

#[primitive("Primitive.sys_endgrent")]
fn close_groups() {
    // SAFETY: no entry is in use.
    unsafe { libc::endgrent() }
}

#[primitive("Primitive.sys_getlogin")]
fn login() -> Option<Str> {
    // SAFETY: the name is null or a C string, which is copied at once.
    unsafe { binary(libc::getlogin()) }
}
