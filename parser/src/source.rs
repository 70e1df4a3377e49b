//! Running Prism on a text, and what is read from the text as a whole.

use crate::diagnostic::{self, Error};
use crate::translate::Translator;
use crate::{Options, Parsed, Role, draft};
use ruby_prism::{CommandLineFlag, ParseOptions, ScopeForwardingFlag, Version};
use truby_runtime::Code;

pub fn parse(text: &[u8], options: &Options) -> Result<Parsed, Error> {
    let name = declared_encoding(text).unwrap_or(options.encoding.as_bytes());
    let unknown =
        || Error::Argument(format!("unknown or invalid encoding in the magic comment: {}", name.escape_ascii()));
    let encoding = (options.find_encoding)(name).ok_or_else(unknown)?;
    if !encoding.is_ascii_compatible() {
        return Err(Error::Argument("ASCII incompatible encoding".into()));
    }
    let prism_options = prism_options(options);
    let result = ruby_prism::parse_with_options(text, &prism_options);
    if result.is_failure() {
        return Err(diagnostic::of_errors(&result, options));
    }
    let program = result.node().as_program_node().expect("the root is a program");
    let mut translator = Translator::new(options, encoding);
    translator.deferring = options.defers_methods.then(|| (text, draft::File::new(options, &result, encoding, name)));
    let code = translator.program(&program);
    let code = code.map_err(|message| Error::Syntax(format!("{}: {message}", options.source.path).into_bytes()))?;
    let data = result.data_loc().map(|data| {
        data.start() as usize + data.as_slice().split_inclusive(|&byte| byte == b'\n').next().map_or(0, <[u8]>::len)
    });
    let mut warnings = if options.source.is_core { Vec::new() } else { diagnostic::warnings(&result) };
    warnings.append(&mut translator.warnings);
    Ok(Parsed { code, warnings, encoding, data })
}

fn prism_options(options: &Options) -> ParseOptions {
    let mut prism = ruby_prism::Options::default()
        .version(Version::CRuby4_0)
        .line(options.line)
        .partial_script(options.line_loop.is_some())
        .frozen_string_literal(options.frozen_string_literal)
        .command_line(options.is_inline.then_some(CommandLineFlag::E).into_iter().collect());
    if options.encoding != "UTF-8" {
        prism = prism.encoding(options.encoding);
    }
    if let Role::Eval(outer) = options.role {
        let mut scopes: Vec<_> = outer.nesting().map(prism_scope).collect();
        scopes.reverse();
        prism = prism.scopes(scopes).scope(ruby_prism::Scope::default());
    }
    prism.build()
}

fn prism_scope(code: &Code) -> ruby_prism::Scope {
    let (mut locals, mut forwarding) = (Vec::new(), Vec::new());
    for local in code.locals.iter().filter(|local| !local.is_internal()) {
        match local.bytes() {
            b"*" if code.parameters.ruby2_keywords.get() => forwarding.push(ScopeForwardingFlag::All),
            b"*" => forwarding.push(ScopeForwardingFlag::Positionals),
            b"**" => forwarding.push(ScopeForwardingFlag::Keywords),
            b"&" => forwarding.push(ScopeForwardingFlag::Block),
            [b'_', b'1'..=b'9'] => {}
            name => locals.push(name.to_vec()),
        }
    }
    ruby_prism::Scope::default().locals(locals).forwarding(forwarding)
}

/// The name in a magic comment, which is on the first line or follows a shebang. Prism does not tell it.
fn declared_encoding(text: &[u8]) -> Option<&[u8]> {
    let text = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text);
    let line = text.split(|&byte| byte == b'\n').nth(usize::from(text.starts_with(b"#!")))?;
    let comment = line.trim_ascii_start().strip_prefix(b"#")?;
    let name = (0..comment.len()).find_map(|start| {
        let (word, rest) = comment[start..].split_at_checked(6)?;
        let (separator, rest) = rest.trim_ascii_start().split_first()?;
        (word.eq_ignore_ascii_case(b"coding") && b":=".contains(separator)).then(|| rest.trim_ascii_start())
    })?;
    let name = name.strip_prefix(b"\"").unwrap_or(name);
    let name = name.split(|byte| !byte.is_ascii_alphanumeric() && !b"-_".contains(byte)).next()?;
    let line_ending = [&b"-unix"[..], b"-dos", b"-mac"].into_iter().find_map(|suffix| name.strip_suffix(suffix));
    Some(line_ending.filter(|_| !name.eq_ignore_ascii_case(b"utf8-mac")).unwrap_or(name))
        .filter(|name| !name.is_empty())
}
