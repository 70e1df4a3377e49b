//! `Array#pack` and `String#unpack`, which both follow a [`template`].

mod read;
mod template;
mod transfer;
mod write;
