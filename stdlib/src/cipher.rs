//! AES for `OpenSSL::Cipher`. Nothing here has state: the Ruby side carries it from one piece of a message to the next.

use aes::cipher::block_padding::NoPadding;
use aes::cipher::consts::U12;
use aes::cipher::{BlockDecryptMut, BlockEncryptMut, KeyInit, KeyIvInit, StreamCipher, StreamCipherSeek};
use aes_gcm::{AeadInPlace, AesGcm};
use truby_runtime::error::argument_error;
use truby_runtime::{Encoding, Result, Str, primitive};

/// Evaluates `$body`, an `Option` of bytes, with `$aes` as the type for the key's size.
macro_rules! with_aes {
    ($key:expr, $aes:ident => $body:expr) => {{
        let bytes = match $key.len() {
            16 => with_aes!(@as aes::Aes128, $aes => $body),
            24 => with_aes!(@as aes::Aes192, $aes => $body),
            _ => with_aes!(@as aes::Aes256, $aes => $body),
        };
        let bytes: Vec<u8> = bytes.ok_or_else(|| argument_error("wrong size of key, IV or data"))?;
        Ok(Str::new(&bytes, Encoding::BINARY))
    }};
    (@as $type:ty, $aes:ident => $body:expr) => {{
        type $aes = $type;
        $body
    }};
}

/// Takes whole blocks.
#[primitive("Primitive.aes_cbc")]
fn chain(key: Str, iv: Str, data: Str, is_encrypting: bool) -> Result<Str> {
    let (key, iv, mut bytes) = (key.bytes(), iv.bytes(), data.bytes().to_vec());
    with_aes!(key, Aes => {
        let is_done = if is_encrypting {
            let mode = cbc::Encryptor::<Aes>::new_from_slices(key, iv);
            mode.is_ok_and(|mode| mode.encrypt_padded_mut::<NoPadding>(&mut bytes, data.len()).is_ok())
        } else {
            let mode = cbc::Decryptor::<Aes>::new_from_slices(key, iv);
            mode.is_ok_and(|mode| mode.decrypt_padded_mut::<NoPadding>(&mut bytes).is_ok())
        };
        is_done.then_some(bytes)
    })
}

/// Combines the data with the key stream from `offset` on.
#[primitive("Primitive.aes_ctr")]
fn count(key: Str, iv: Str, data: Str, offset: i64) -> Result<Str> {
    let mut bytes = data.bytes().to_vec();
    with_aes!(key, Aes => ctr::Ctr128BE::<Aes>::new_from_slices(key.bytes(), iv.bytes()).ok().and_then(|mut mode| {
        mode.try_seek(offset as u64).and_then(|()| mode.try_apply_keystream(&mut bytes)).ok().map(|()| bytes)
    }))
}

#[primitive("Primitive.aes_gcm_tag")]
fn tag(key: Str, iv: Str, header: Str, plain: Str) -> Result<Str> {
    let iv = <[u8; 12]>::try_from(iv.bytes()).ok();
    with_aes!(key, Aes => AesGcm::<Aes, U12>::new_from_slice(key.bytes()).ok().zip(iv).and_then(|(mode, iv)| {
        let tag = mode.encrypt_in_place_detached(&iv.into(), header.bytes(), &mut plain.bytes().to_vec());
        tag.ok().map(|tag| tag.to_vec())
    }))
}
