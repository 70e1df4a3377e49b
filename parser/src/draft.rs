//! Putting off the translation of a file's methods. The text of each is kept, and parsed again when it is needed.

use crate::{Options, Role};
use memchr::{memchr_iter, memmem, memrchr};
use ruby_prism::{DefNode, ParseResult};
use std::rc::Rc;
use truby_runtime::class::draft;
use truby_runtime::code::Source;
use truby_runtime::{Code, Encoding, Symbol};

/// A longer method might nest too deeply, which should be reported when its file loads.
const LONGEST: usize = 8000;

/// What a method's meaning depends on, besides its own text.
pub struct File {
    source: &'static Source,
    encoding: Encoding,
    encoding_name: String,
    find_encoding: fn(&[u8]) -> Option<Encoding>,
    frozen_string_literal: Option<bool>,
}

pub struct Method {
    file: Rc<File>,
    text: Box<[u8]>,
    line: i32,
}

impl File {
    pub fn new(options: &Options, result: &ParseResult, encoding: Encoding, encoding_name: &[u8]) -> Rc<File> {
        let is_refusal = |comment: ruby_prism::MagicComment| {
            let key = String::from_utf8_lossy(comment.key()).replace('-', "_");
            let is_early = comment.key().as_ptr() < result.node().location().as_slice().as_ptr();
            is_early
                && key.eq_ignore_ascii_case("frozen_string_literal")
                && comment.value().eq_ignore_ascii_case(b"false")
        };
        let frozen_string_literal = match () {
            _ if result.frozen_string_literals() => Some(true),
            _ if result.magic_comments().any(is_refusal) => Some(false),
            _ => options.frozen_string_literal,
        };
        let (&Options { source, find_encoding, .. }, encoding_name) = (options, String::from_utf8_lossy(encoding_name));
        Rc::new(File { source, encoding, encoding_name: encoding_name.into(), find_encoding, frozen_string_literal })
    }

    /// `node` by itself, if it means the same as it does in `whole`.
    pub fn method(self: &Rc<File>, whole: &[u8], node: &DefNode) -> Option<Method> {
        let location = node.location();
        let (start, text) = (location.start() as usize, location.as_slice());
        let last_line = |text: &'_ [u8]| memrchr(b'\n', text).map_or(0, |index| index + 1);
        // A heredoc that opens before it on its first line, or on its last line, lies partly outside.
        let edges = [&whole[last_line(&whole[..start])..start], &text[last_line(text)..]];
        let is_whole = edges.iter().all(|edge| !edge.contains(&b'<') || memmem::find(edge, b"<<").is_none());
        let has_plain_receiver = node
            .receiver()
            .is_none_or(|receiver| receiver.as_self_node().is_some() || receiver.as_constant_read_node().is_some());
        let method = || Method { file: self.clone(), text: text.into(), line: location.start_line() };
        (is_whole && has_plain_receiver && text.len() <= LONGEST).then(method)
    }
}

impl draft::Text for Method {
    fn translate(&self) -> &'static Code {
        let File { source, ref encoding_name, find_encoding, frozen_string_literal, .. } = *self.file;
        let options = Options {
            role: Role::Method,
            source,
            line: self.line,
            encoding: encoding_name,
            find_encoding,
            frozen_string_literal,
            is_inline: false,
            line_loop: None,
            defers_methods: false,
        };
        const REFUSAL: &[u8] = b"def refuse(*) = ::Kernel.raise(::SyntaxError, 'this method cannot be translated')";
        let parsed = crate::parse(&self.text, &options).or_else(|_| crate::parse(REFUSAL, &options));
        parsed.expect("the refusal is a method").code
    }

    fn assigned_fields(&self) -> Vec<Symbol> {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        let assigned = |at: usize| {
            let (name, rest) = self.text[at..].split_at(1 + self.text[at + 1..].iter().take_while(is_in_name).count());
            let is_assigned = match rest.trim_ascii_start() {
                [b'=', b'=' | b'~' | b'>', ..] => false,
                [b'=', ..] | [b'|', b'|', b'=', ..] => true,
                [b',', rest @ ..] => rest.trim_ascii_start().starts_with(b"@"),
                _ => false,
            };
            (is_assigned && self.text[at - 1] != b'@').then(|| Symbol::from_bytes(name, self.file.encoding))
        };
        memchr_iter(b'@', &self.text).filter_map(assigned).collect()
    }
}
