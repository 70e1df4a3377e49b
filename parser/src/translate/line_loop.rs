//! The loop that `-n` and `-p` put around the main script.

use super::Translator;
use super::variable::Place;
use crate::LineLoop;
use crate::expr::{Call, Expr, Steps, literal, send};
use ruby_prism::StatementsNode;
use truby_ast_nodes::Callee;
use truby_runtime::special_variables::LAST_LINE;
use truby_runtime::sym;

impl Translator<'_> {
    pub(super) fn line_loop(&mut self, statements: StatementsNode, options: LineLoop) -> Expr {
        let mut read = Call::new(Callee::Function(sym!("gets")), self.this(), Vec::new());
        if options.chomps {
            read.site.keywords.push(sym!("chomp").into());
            read.arguments.push(literal(true));
        }
        let body = |this: &mut Self| {
            let mut steps = Steps::default();
            if options.splits {
                let fields = send(this.special(LAST_LINE), "split", Vec::new());
                steps.push(this.write(Place::Global(sym!("$F")), fields));
            }
            steps.finish(this.statements(Some(statements)))
        };
        let print = options.prints.then(|| send(self.this(), "print", vec![self.special(LAST_LINE)]));
        self.repeat_while(|_| read.into(), body, print, false)
    }
}
