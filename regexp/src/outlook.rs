//! What can be told of a match before it is tried. Every answer errs towards trying.

use crate::bytes::{Bytes, Test, literal};
use crate::tree::{Anchor, Node, Repeat, Set};

/// The next bytes with which a node may succeed. The end of the subject is no byte, and may always succeed.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// By consuming the byte.
    consumes: Bytes,
    /// By leaving it to what follows.
    passes: Bytes,
}

impl Outlook {
    pub fn of(node: &Node, is_unicode: bool) -> Outlook {
        let of = |node| Outlook::of(node, is_unicode);
        let passing = |passes| Outlook { consumes: Bytes::NONE, passes };
        match node {
            Node::Set(set) => {
                let first = literal(set, is_unicode).map(|bytes| Bytes::only(bytes[0]));
                Outlook { consumes: first.unwrap_or_else(|| Test::of(set, is_unicode).possible()), passes: Bytes::NONE }
            }
            Node::Anchor(Anchor::End) => passing(Bytes::NONE),
            Node::Anchor(Anchor::LineEnd | Anchor::EndOfLastLine) => passing(Bytes::only(b'\n')),
            Node::Look { body, is_behind: false, is_negated: false } => passing(of(body).before(Bytes::ALL)),
            Node::Anchor(_) | Node::Look { .. } => passing(Bytes::ALL),
            Node::Reference(_) => Outlook { consumes: Bytes::ALL, passes: Bytes::ALL },
            Node::Repeat(body, Repeat { min: 0, .. }) => Outlook { passes: Bytes::ALL, ..of(body) },
            Node::Repeat(body, _) | Node::Group(_, body) | Node::Atomic(body) => of(body),
            Node::Alternatives(parts) => parts.iter().map(of).fold(passing(Bytes::NONE), |all, part| Outlook {
                consumes: all.consumes | part.consumes,
                passes: all.passes | part.passes,
            }),
            Node::Sequence(parts) => parts.iter().fold(passing(Bytes::ALL), |all, part| {
                let part = if all.passes == Bytes::NONE { all } else { of(part) };
                Outlook { consumes: all.before(part.consumes), passes: all.passes & part.passes }
            }),
        }
    }

    /// The next bytes with which the node, and then something that needs one of `following`, may succeed.
    pub fn before(self, following: Bytes) -> Bytes {
        self.consumes | self.passes & following
    }
}

/// The node that every match starts with.
fn leader(node: &Node) -> &Node {
    match node {
        Node::Sequence(parts) => parts.first().map_or(node, leader),
        Node::Group(_, body) => leader(body),
        _ => node,
    }
}

/// The anchor that every match starts at.
pub fn leading_anchor(node: &Node) -> Option<Anchor> {
    match leader(node) {
        Node::Anchor(anchor) => Some(*anchor),
        Node::Alternatives(parts) => parts.iter().map(leading_anchor).reduce(|a, b| a.filter(|_| a == b))?,
        _ => None,
    }
}

/// The set of an unbounded loop that starts the pattern. A try that fails has also tried the rest of that loop's run.
pub fn leading_loop(node: &Node) -> Option<&Set> {
    match leader(node) {
        Node::Repeat(body, Repeat { max: None, .. }) if let Node::Set(set) = &**body => Some(set),
        _ => None,
    }
}

/// A byte that every match has.
pub fn required_byte(node: &Node, is_unicode: bool) -> Option<u8> {
    match node {
        Node::Set(set) => literal(set, is_unicode)?.pop(),
        Node::Alternatives(_) | Node::Look { .. } | Node::Repeat(_, Repeat { min: 0, .. }) => None,
        // Letters and spaces are common in any text.
        _ => (node.children().iter().filter_map(|part| required_byte(part, is_unicode)))
            .max_by_key(u8::is_ascii_punctuation),
    }
}
