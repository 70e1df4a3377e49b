//! What tools ask about a text without running it: its errors, and where its constructs lie. Places are byte offsets.

use ruby_prism::{Location, Node, ParseResult, StatementsNode, Version, Visit};
use std::ops::Range;

/// One construct. An outline lists them outermost first, in the order of the text.
pub struct Part {
    pub kind: &'static str,
    /// How many parts it is inside.
    pub depth: usize,
    pub extent: Range<u32>,
    /// The places that [`describe`] lists for its kind.
    pub marks: Vec<Option<Range<u32>>>,
}

/// The errors in the order found, for a text that is run where `locals` are variables.
pub fn errors(text: &[u8], locals: Vec<Vec<u8>>) -> Vec<(String, Range<u32>)> {
    let scopes = vec![ruby_prism::Scope::default().locals(locals), ruby_prism::Scope::default()];
    examine(text, ruby_prism::Options::default().scopes(scopes), |result| {
        result
            .errors()
            .map(|error| (String::from_utf8_lossy(error.message()).into(), range(error.location())))
            .collect()
    })
}

/// The outline of a file, followed by its comments and what comes after `__END__`. `None` if it has errors.
pub fn of(text: &[u8]) -> Option<Vec<Part>> {
    examine(text, ruby_prism::Options::default(), |result| {
        result.is_success().then(|| {
            let mut outliner = Outliner::default();
            outliner.visit(&result.node());
            for place in result.comments().map(|comment| comment.location()).chain(result.data_loc()) {
                outliner.parts.push(Part { kind: "comment", depth: 0, extent: range(place), marks: Vec::new() });
            }
            outliner.parts
        })
    })
}

/// A text that there is no room to parse gives nothing.
fn examine<T: Default>(text: &[u8], options: ruby_prism::Options, read: impl FnOnce(&ParseResult) -> T) -> T {
    let options = options.version(Version::CRuby4_0).build();
    crate::stack::run_for(text, || read(&ruby_prism::parse_with_options(text, &options))).unwrap_or_default()
}

fn range(place: Location) -> Range<u32> {
    place.start()..place.end()
}

/// The kind of a node, and its marks.
fn describe(node: &Node) -> (&'static str, Vec<Option<Range<u32>>>) {
    macro_rules! kinds {
        ($($kind:literal: $($cast:ident)|+ => $marks:tt;)*) => {
            $($(if let Some(_node) = node.$cast() { return ($kind, kinds!(_node $marks)); })+)*
        };
        ($node:ident [$($mark:ident),*]) => { vec![$(Option::<Location>::from($node.$mark()).map(range)),*] };
    }
    kinds! {
        "call": as_call_node => [call_operator_loc, message_loc, opening_loc];
        "statements": as_statements_node => [];
        "block": as_block_node => [];
        "block_parameters": as_block_parameters_node => [];
        "lambda": as_lambda_node => [opening_loc];
        "array": as_array_node => [opening_loc, closing_loc];
        "text": as_string_node | as_x_string_node | as_regular_expression_node | as_symbol_node
            => [opening_loc, closing_loc, content_loc];
        "interpolated": as_interpolated_string_node | as_interpolated_x_string_node | as_interpolated_symbol_node
            | as_interpolated_regular_expression_node | as_embedded_statements_node => [opening_loc, closing_loc];
        "named": as_def_node | as_constant_path_node | as_local_variable_write_node | as_instance_variable_write_node
            | as_class_variable_write_node | as_global_variable_write_node | as_constant_write_node
            | as_local_variable_operator_write_node | as_instance_variable_operator_write_node
            | as_local_variable_or_write_node | as_instance_variable_or_write_node | as_optional_parameter_node
            | as_optional_keyword_parameter_node | as_rest_parameter_node | as_block_parameter_node => [name_loc];
        "number": as_integer_node | as_float_node => [];
        "word": as_local_variable_read_node | as_instance_variable_read_node | as_class_variable_read_node
            | as_global_variable_read_node | as_constant_read_node | as_nil_node | as_true_node | as_false_node
            | as_self_node | as_source_file_node | as_source_line_node | as_it_local_variable_read_node
            | as_numbered_reference_read_node | as_back_reference_read_node | as_required_parameter_node
            | as_required_keyword_parameter_node | as_local_variable_target_node | as_instance_variable_target_node
            => [];
    }
    ("other", Vec::new())
}

#[derive(Default)]
struct Outliner {
    parts: Vec<Part>,
    depth: usize,
}

impl Outliner {
    fn add(&mut self, node: &Node) {
        let (kind, marks) = describe(node);
        self.parts.push(Part { kind, depth: self.depth, extent: range(node.location()), marks });
    }
}

impl<'text> Visit<'text> for Outliner {
    fn visit_branch_node_enter(&mut self, node: Node<'text>) {
        self.add(&node);
        self.depth += 1;
    }

    fn visit_branch_node_leave(&mut self) {
        self.depth -= 1;
    }

    fn visit_leaf_node_enter(&mut self, node: Node<'text>) {
        self.add(&node);
    }

    /// Prism calls no hook for a child whose type is fixed, as that of most bodies is.
    fn visit_statements_node(&mut self, node: &StatementsNode<'text>) {
        self.visit_branch_node_enter(node.as_node());
        ruby_prism::visit_statements_node(self, node);
        self.visit_branch_node_leave();
    }
}
