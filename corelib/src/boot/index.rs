//! Splits the core's Ruby into declarations and what is left, so that starting up need parse only the rest.
//!
//! The build script shares this file, and writes the `Debug` form of declarations as Rust.

use ruby_prism::{DefNode, Node, StatementsNode};
use std::ops::Range;
use std::path::Path;
use std::{fs, io};

pub struct CoreFile {
    /// Its path in the core's folder.
    pub name: &'static str,
    pub text: &'static str,
    /// The line with its magic comment, which its methods need too, or nothing.
    pub header: &'static str,
    /// The text, with each run of declarations replaced by a call that carries them out. Lines keep their numbers.
    pub skeleton: &'static str,
    pub declarations: &'static [Declaration],
}

/// A statement that can be carried out without a tree. A class or a module is one if all of its body is.
#[derive(Debug)]
pub enum Declaration {
    Def(Definition),
    Alias {
        new: &'static str,
        old: &'static str,
    },
    Public,
    Private,
    ModuleFunction,
    Class {
        path: &'static str,
        superclass: Option<&'static str>,
        body: &'static [Declaration],
    },
    Module {
        path: &'static str,
        body: &'static [Declaration],
    },
    /// `class << self`.
    SingletonClass {
        body: &'static [Declaration],
    },
}

/// Positions are in the text of the file.
#[derive(Debug)]
pub struct Definition {
    pub name: &'static str,
    pub target: Target,
    pub line: i32,
    pub start: usize,
    pub end: usize,
}

#[derive(Debug, Clone, Copy)]
pub enum Target {
    Instances,
    Singleton,
    PrimitiveModule,
}

/// The files that `order.txt` in `root` names, in order.
pub fn read_all(root: &Path) -> io::Result<Vec<CoreFile>> {
    let mut names = Vec::new();
    let order = fs::read_to_string(root.join("order.txt"))?;
    for entry in order.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        names.extend(Some(format!("{entry}.rb")).filter(|name| root.join(name).exists()));
        let inside = fs::read_dir(root.join(entry)).into_iter().flatten().flatten();
        let mut inside: Vec<_> = inside.map(|file| format!("{entry}/{}", file.file_name().display())).collect();
        inside.sort();
        names.extend(inside.into_iter().filter(|name| name.ends_with(".rb")));
    }
    let first_mentions = names.iter().enumerate().filter(|&(index, name)| !names[..index].contains(name));
    first_mentions
        .map(|(_, name)| Ok(index(name.clone().leak(), fs::read_to_string(root.join(name))?.leak())))
        .collect()
}

fn index(name: &'static str, text: &'static str) -> CoreFile {
    let mut splitter = Splitter { text, skeleton: String::new(), copied: 0, declarations: Vec::new() };
    let result = ruby_prism::parse(text.as_bytes());
    // A file with an error is left whole, so that loading it reports the error.
    if let Some(program) = result.node().as_program_node().filter(|_| result.is_success()) {
        splitter.split(&program.statements(), false);
    }
    let is_magic = |line: &&str| line.starts_with("# frozen_string_literal:") || line.starts_with("# encoding:");
    let header = text.split_inclusive('\n').next().filter(is_magic).unwrap_or_default();
    let skeleton = splitter.skeleton + &text[splitter.copied..];
    CoreFile { name, text, header, skeleton: skeleton.leak(), declarations: splitter.declarations.leak() }
}

struct Splitter {
    text: &'static str,
    skeleton: String,
    /// How much of the text the skeleton covers.
    copied: usize,
    declarations: Vec<Declaration>,
}

impl Splitter {
    fn split(&mut self, statements: &StatementsNode, in_module: bool) {
        let mut run: Option<(usize, Range<usize>)> = None;
        for statement in &statements.body() {
            if let Some(declaration) = self.declaration(&statement, in_module) {
                run.get_or_insert((self.declarations.len(), span(&statement))).1.end = span(&statement).end;
                self.declarations.push(declaration);
                continue;
            }
            self.replace(run.take());
            if let Some(body) = module_body(&statement).and_then(|body| body.as_statements_node()) {
                self.split(&body, true);
            }
        }
        self.replace(run);
    }

    /// Replaces a run: the index of its first declaration, and its part of the text.
    fn replace(&mut self, run: Option<(usize, Range<usize>)>) {
        let Some((first, span)) = run else { return };
        self.skeleton += &self.text[self.copied..span.start];
        self.skeleton += &format!("Primitive.declare({first}, {})", self.declarations.len());
        self.copied = span.end;
        self.skeleton.extend(self.text[span].matches('\n'));
    }

    fn declaration(&self, node: &Node, in_module: bool) -> Option<Declaration> {
        let body = || match module_body(node) {
            Some(body) => {
                let statements = body.as_statements_node()?.body();
                Some(&*statements.iter().map(|node| self.declaration(&node, true)).collect::<Option<Vec<_>>>()?.leak())
            }
            None => Some(&[][..]),
        };
        let name = |node: Node| Some(&*String::from_utf8_lossy(node.as_symbol_node()?.unescaped()).into_owned().leak());
        Some(match &self.text[span(node)] {
            _ if let Some(node) = node.as_def_node() => Declaration::Def(self.definition(&node, in_module)?),
            _ if let Some(node) = node.as_class_node() => {
                let superclass = node.superclass().map_or(Some(None), |node| self.path(&node).map(Some))?;
                Declaration::Class { path: self.path(&node.constant_path())?, superclass, body: body()? }
            }
            _ if let Some(node) = node.as_module_node() => {
                Declaration::Module { path: self.path(&node.constant_path())?, body: body()? }
            }
            _ if !in_module => return None,
            _ if let Some(node) = node.as_alias_method_node() => {
                Declaration::Alias { new: name(node.new_name())?, old: name(node.old_name())? }
            }
            "public" => Declaration::Public,
            "private" => Declaration::Private,
            "module_function" => Declaration::ModuleFunction,
            _ => {
                node.as_singleton_class_node()?.expression().as_self_node()?;
                Declaration::SingletonClass { body: body()? }
            }
        })
    }

    /// The text of `node`, if that is such as `A::B`.
    fn path(&self, node: &Node) -> Option<&'static str> {
        let is_constant = |name: &str| name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric);
        Some(&self.text[span(node)]).filter(|path| path.split("::").all(is_constant))
    }

    fn definition(&self, node: &DefNode, in_module: bool) -> Option<Definition> {
        let target = match node.receiver().map(|receiver| receiver.location().as_slice()) {
            None => Target::Instances,
            Some(b"self") if in_module => Target::Singleton,
            Some(b"Primitive") => Target::PrimitiveModule,
            Some(_) => return None,
        };
        let Range { start, end } = span(&node.as_node());
        // The heredoc of an endless method lies beyond its end.
        let has_heredoc = || ["<<~", "<<-"].iter().any(|opening| self.text[start..end].contains(opening));
        if node.end_keyword_loc().is_none() && has_heredoc() {
            return None;
        }
        let name = String::from_utf8_lossy(node.name().as_slice()).into_owned().leak();
        Some(Definition { name, target, line: node.location().start_line(), start, end })
    }
}

fn span(node: &Node) -> Range<usize> {
    node.location().start() as usize..node.location().end() as usize
}

fn module_body<'pr>(node: &Node<'pr>) -> Option<Node<'pr>> {
    let class = node.as_class_node().and_then(|node| node.body());
    let module = node.as_module_node().and_then(|node| node.body());
    class.or(module).or_else(|| node.as_singleton_class_node()?.body())
}
