//! What a pattern means, with its options applied.

use regex_syntax::hir::ClassUnicode;

pub struct Tree {
    pub root: Node,
    /// Whether subjects are UTF-8. Otherwise each byte is a character.
    pub is_unicode: bool,
    /// How many there are, the whole match included.
    pub groups: usize,
    pub has_references: bool,
}

pub enum Node {
    Set(Set),
    Anchor(Anchor),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Repeat(Box<Node>, Repeat),
    Group(usize, Box<Node>),
    Atomic(Box<Node>),
    Look {
        body: Box<Node>,
        is_behind: bool,
        is_negated: bool,
    },
    /// To a group that has closed by this place in the pattern.
    Reference(usize),
}

/// One character.
pub struct Set {
    pub members: ClassUnicode,
    /// If not, the members are right only for ASCII.
    pub is_whole: bool,
    /// Whether all that they may be wrong about is what folds into ASCII.
    pub is_folded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    End,
    /// `\Z`.
    EndOfLastLine,
    LineStart,
    LineEnd,
    /// `\G`.
    SearchStart,
    Boundary,
    NoBoundary,
}

#[derive(Clone, Copy)]
pub struct Repeat {
    pub min: u32,
    pub max: Option<u32>,
    pub is_lazy: bool,
}

impl Node {
    pub const EMPTY: Node = Node::Sequence(Vec::new());

    pub fn children(&self) -> &[Node] {
        match self {
            Node::Set(_) | Node::Anchor(_) | Node::Reference(_) => &[],
            Node::Sequence(parts) | Node::Alternatives(parts) => parts,
            Node::Repeat(body, _) | Node::Group(_, body) | Node::Atomic(body) | Node::Look { body, .. } => {
                std::slice::from_ref(body)
            }
        }
    }

    /// The numbers of the groups in this node.
    pub(crate) fn groups(&self) -> Vec<usize> {
        let own = if let Node::Group(number, _) = self { Some(*number) } else { None };
        own.into_iter().chain(self.children().iter().flat_map(Node::groups)).collect()
    }

    pub(crate) fn can_be_empty(&self) -> bool {
        match self {
            Node::Set(_) => false,
            Node::Anchor(_) | Node::Look { .. } | Node::Reference(_) | Node::Repeat(_, Repeat { min: 0, .. }) => true,
            Node::Alternatives(parts) => parts.iter().any(Node::can_be_empty),
            _ => self.children().iter().all(Node::can_be_empty),
        }
    }

    /// How many characters it matches, if that is always the same.
    pub(crate) fn width(&self) -> Option<u32> {
        match self {
            Node::Set(_) => Some(1),
            Node::Anchor(_) | Node::Look { .. } => Some(0),
            Node::Reference(_) => None,
            Node::Alternatives(parts) => parts.iter().map(Node::width).reduce(|a, b| a.filter(|_| a == b))?,
            Node::Repeat(body, repeat) => body.width()?.checked_mul(repeat.max.filter(|&max| max == repeat.min)?),
            _ => self.children().iter().try_fold(0, |sum: u32, part| sum.checked_add(part.width()?)),
        }
    }
}
