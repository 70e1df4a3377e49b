//! Splits the core's Ruby into its methods and what is left, so that starting up need not parse the methods.
//!
//! The build script shares this file.

use ruby_prism::{DefNode, Node, StatementsNode};
use std::path::Path;
use std::{fs, io};

pub struct CoreFile {
    /// Its path in the core's folder.
    pub name: &'static str,
    pub text: &'static str,
    /// The line with its magic comment, which its methods need too, or nothing.
    pub header: &'static str,
    /// The text, with each run of `methods` replaced by a call that defines them. Lines keep their numbers.
    pub skeleton: &'static str,
    pub methods: &'static [Definition],
}

/// Positions are in the text of the file.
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
    let mut splitter = Splitter { text, skeleton: String::new(), copied: 0, methods: Vec::new() };
    let result = ruby_prism::parse(text.as_bytes());
    // A file with an error is left whole, so that loading it reports the error.
    if let Some(program) = result.node().as_program_node().filter(|_| result.is_success()) {
        splitter.split(&program.statements(), false);
    }
    let is_magic = |line: &&str| line.starts_with("# frozen_string_literal:") || line.starts_with("# encoding:");
    let header = text.split_inclusive('\n').next().filter(is_magic).unwrap_or_default();
    let skeleton = splitter.skeleton + &text[splitter.copied..];
    CoreFile { name, text, header, skeleton: skeleton.leak(), methods: splitter.methods.leak() }
}

struct Splitter {
    text: &'static str,
    skeleton: String,
    /// How much of the text the skeleton covers.
    copied: usize,
    methods: Vec<Definition>,
}

impl Splitter {
    fn split(&mut self, statements: &StatementsNode, in_module: bool) {
        let mut first = self.methods.len();
        for statement in &statements.body() {
            if let Some(definition) = statement.as_def_node().and_then(|node| self.definition(&node, in_module)) {
                self.methods.push(definition);
                continue;
            }
            self.replace_from(first);
            if let Some(body) = module_body(&statement) {
                self.split(&body, true);
            }
            first = self.methods.len();
        }
        self.replace_from(first);
    }

    fn definition(&self, node: &DefNode, in_module: bool) -> Option<Definition> {
        let target = match node.receiver().map(|receiver| receiver.location().as_slice()) {
            None => Target::Instances,
            Some(b"self") if in_module => Target::Singleton,
            Some(b"Primitive") => Target::PrimitiveModule,
            Some(_) => return None,
        };
        let (start, end) = (node.location().start() as usize, node.location().end() as usize);
        // The heredoc of an endless method lies beyond its end.
        if node.end_keyword_loc().is_none()
            && ["<<~", "<<-"].iter().any(|opening| self.text[start..end].contains(opening))
        {
            return None;
        }
        let name = String::from_utf8_lossy(node.name().as_slice()).into_owned().leak();
        Some(Definition { name, target, line: node.location().start_line(), start, end })
    }

    /// Replaces the methods from the one at `first` on, which are neighbors.
    fn replace_from(&mut self, first: usize) {
        let (Some(earliest), Some(latest)) = (self.methods.get(first), self.methods.last()) else { return };
        self.skeleton += &self.text[self.copied..earliest.start];
        self.skeleton += &format!("Primitive.define_core_methods({first}, {})", self.methods.len());
        self.skeleton.extend(self.text[earliest.start..latest.end].matches('\n'));
        self.copied = latest.end;
    }
}

fn module_body<'pr>(node: &Node<'pr>) -> Option<StatementsNode<'pr>> {
    let class = node.as_class_node().and_then(|node| node.body());
    let module = node.as_module_node().and_then(|node| node.body());
    class.or(module).or_else(|| node.as_singleton_class_node()?.body())?.as_statements_node()
}
