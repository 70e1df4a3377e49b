//! The state of a running hash function, for `digest` and `openssl`.

use ::digest::DynDigest;
use std::cell::RefCell;
use truby_runtime::convert::Exact;
use truby_runtime::{Encoding, Foreign, Gc, Str, builtin, primitive};

struct Hasher(RefCell<Box<dyn DynDigest>>);

impl Foreign for Hasher {}

#[primitive("Primitive.hasher")]
fn hasher(name: Exact<Str>) -> Option<Gc<Hasher>> {
    let state: Box<dyn DynDigest> = match name.0.bytes() {
        b"MD5" => Box::new(md5::Md5::default()),
        b"RIPEMD160" => Box::new(ripemd::Ripemd160::default()),
        b"SHA1" => Box::new(sha1::Sha1::default()),
        b"SHA224" => Box::new(sha2::Sha224::default()),
        b"SHA256" => Box::new(sha2::Sha256::default()),
        b"SHA384" => Box::new(sha2::Sha384::default()),
        b"SHA512" => Box::new(sha2::Sha512::default()),
        b"SHA512-224" => Box::new(sha2::Sha512_224::default()),
        b"SHA512-256" => Box::new(sha2::Sha512_256::default()),
        _ => return None,
    };
    Some(Gc::new(builtin::OBJECT, Hasher(state.into())))
}

#[primitive("Primitive.hasher_copy")]
fn copy(hasher: Gc<Hasher>) -> Gc<Hasher> {
    Gc::new(builtin::OBJECT, Hasher(hasher.0.borrow().box_clone().into()))
}

#[primitive("Primitive.hasher_update")]
fn update(hasher: Gc<Hasher>, data: Str) {
    hasher.0.borrow_mut().update(data.bytes());
}

/// The digest so far. The hasher can go on.
#[primitive("Primitive.hasher_digest")]
fn result(hasher: Gc<Hasher>) -> Str {
    Str::new(&hasher.0.borrow().box_clone().finalize(), Encoding::BINARY)
}

/// Compares in a time that does not depend on where the strings differ.
#[primitive("Primitive.same_secret?")]
fn is_same_secret(first: Str, second: Str) -> bool {
    subtle::ConstantTimeEq::ct_eq(first.bytes(), second.bytes()).into()
}
