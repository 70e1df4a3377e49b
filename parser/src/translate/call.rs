//! Calls: by name, `yield` and `super`, and the blocks that they pass.

use super::Translator;
use super::arguments::{Element, add_positional, is_plain_read, splat};
use super::assignment::unless_nil;
use super::code::lines;
use crate::expr::{Call, Expr, Op, Steps, and, any, branch, identical, literal, nil, not, primitive, send, sequence};
use crate::scope::{Flavor, ScopeId};
use crate::{Options, jumps};
use ruby_prism::{ArgumentsNode, CallNode, ForwardingSuperNode, MatchWriteNode, Node, SuperNode, YieldNode};
use truby_ast_nodes::Callee;
use truby_runtime::code::{CodeKind, KeywordRest};
use truby_runtime::special_variables::LAST_MATCH;
use truby_runtime::{Code, Encoding, Symbol, builtin, env, sym};

/// The code of the Proc that `Symbol#to_proc` gives.
pub fn symbol_block(name: Symbol, options: &Options) -> &'static Code {
    let mut translator = Translator::new(options, Encoding::UTF_8);
    let (scope, body) = translator.symbol_body(name, (options.line, options.line));
    translator.finish(scope, body).expect("one call is not too deep")
}

impl Translator<'_> {
    /// The receiver, and whether it is written as `self` or not at all.
    pub(super) fn receiver(&mut self, node: Option<Node>) -> (Expr, bool) {
        match node.filter(|node| node.as_self_node().is_none()) {
            Some(node) => (self.expr(&node), false),
            None => (self.this(), true),
        }
    }

    pub(super) fn callee(&self, is_self: bool, name: Symbol) -> Callee {
        if is_self || self.is_core() && name.is_internal() { Callee::Function(name) } else { Callee::Method(name) }
    }

    pub(super) fn method_call(&self, receiver: Expr, is_self: bool, name: Symbol, arguments: Vec<Expr>) -> Call {
        let mut call = Call::new(self.callee(is_self, name), receiver, arguments);
        call.site.pristine = self.is_core();
        call
    }

    pub(super) fn call(&mut self, node: &CallNode) -> Expr {
        let is_bare = node.arguments().is_none() && node.block().is_none();
        let name = node.name().as_slice();
        let (receiver, is_self) = match node.receiver() {
            None if is_bare && name == b"block_given?" => return not(not(self.method_block())),
            Some(receiver) if is_bare && name == b"freeze" => {
                (self.frozen(&receiver), receiver.as_self_node().is_some())
            }
            receiver => self.receiver(receiver),
        };
        self.note_reflection(node);
        let line = node.message_loc().or(node.opening_loc()).unwrap_or(node.location()).start_line();
        if !node.is_safe_navigation() {
            return self.call_on(receiver, is_self, node).at(line);
        }
        let mut steps = Steps::default();
        let receiver = steps.hold(receiver);
        steps.finish(unless_nil(receiver.read(), self.call_on(receiver.read(), is_self, node).at(line)))
    }

    pub(super) fn call_on(&mut self, receiver: Expr, is_self: bool, node: &CallNode) -> Expr {
        let name = if self.is_gathering(node) { sym!("each") } else { self.method_name(node.name()) };
        let mut call = self.method_call(receiver, is_self, name, Vec::new());
        if node.is_variable_call() {
            call.site.callee = Callee::Variable(name);
        }
        call.is_assignment = node.is_attribute_write();
        let call = self.complete(call, node.arguments(), node.block(), Some(node));
        if self.is_core() { without_dispatch(call) } else { call }
    }

    /// The core's `__each_element` is a call of `each` whose block takes several values as one Array.
    fn is_gathering(&self, node: &CallNode) -> bool {
        self.is_core() && node.name().as_slice() == b"__each_element"
    }

    /// Prepares the code for a call that may look at its variables.
    fn note_reflection(&mut self, node: &CallNode) {
        if self.is_core() {
            return;
        }
        let first = node.arguments().and_then(|arguments| arguments.arguments().first());
        let sent = first.as_ref().and_then(Node::as_symbol_node);
        let name = match (node.name().as_slice(), &sent) {
            (b"send" | b"__send__" | b"public_send" | b"method", Some(sent)) => sent.unescaped(),
            (name, _) => name,
        };
        let is_function =
            node.receiver().is_none_or(|receiver| matches!(receiver.location().as_slice(), b"self" | b"Kernel"));
        match name {
            b"eval" | b"binding" if is_function || sent.is_some() => self.expose_variables(),
            b"instance_eval" | b"class_eval" | b"module_eval" if first.is_some() => self.expose_variables(),
            b"last_match" => drop(self.special_variables()),
            b"print" if first.is_none() => drop(self.special_variables()),
            b"~" if node.receiver().is_some_and(|it| it.as_regular_expression_node().is_some()) => {
                drop(self.special_variables())
            }
            _ => {}
        }
    }

    fn expose_variables(&mut self) {
        self.special_variables();
        for id in self.scopes.nesting(self.current).collect::<Vec<_>>() {
            self.scopes[id].is_reflective = true;
            if !matches!(self.scopes[id].kind, CodeKind::Script | CodeKind::Module | CodeKind::Eval) {
                self.scopes.need_return_flag(id);
            }
        }
    }

    /// Adds the arguments and the block.
    fn complete(
        &mut self,
        mut call: Call,
        arguments: Option<ArgumentsNode>,
        block: Option<Node>,
        written: Option<&CallNode>,
    ) -> Expr {
        let passed = block.as_ref().and_then(Node::as_block_argument_node);
        self.add_arguments(
            &mut call,
            arguments,
            passed.as_ref().is_some_and(|passed| !is_plain_read(passed.expression())),
        );
        if let Some(passed) = passed {
            call.block = Some(self.passed_block(passed.expression()));
        }
        let Some(block) = block.and_then(|block| block.as_block_node()) else { return call.into() };
        let scope = self.new_block(Flavor::Plain);
        self.scopes[scope].starts_stack = written.is_some_and(starts_stack);
        self.scopes[scope].parameters.gathers = written.is_some_and(|node| self.is_gathering(node));
        self.scopes[scope].follows_lambda = written.is_none_or(calls_lambda);
        call.block =
            Some(self.written_block(scope, &block.location(), &block.locals(), block.parameters(), block.body()));
        self.catch_break(scope, self.checking_block_use(call))
    }

    /// `call`, which the block of `scope` may leave by `break`.
    pub(super) fn catch_break(&self, scope: ScopeId, call: Expr) -> Expr {
        match self.scopes[scope].on_break {
            Some((label, armed)) => jumps::catch_remote(label, armed, call),
            None => call,
        }
    }

    fn passed_block(&mut self, node: Option<Node>) -> Expr {
        let Some(node) = node else { return self.implicit(sym!("&")).read() };
        let Some(symbol) = node.as_symbol_node() else { return primitive("to_block", vec![self.expr(&node)]) };
        let (scope, body) = self.symbol_body(self.symbol_literal(&symbol), lines(&node.location()));
        Op::Block(scope, body.into()).into()
    }

    fn symbol_body(&mut self, name: Symbol, lines: (i32, i32)) -> (ScopeId, Expr) {
        let scope = self.new_block(Flavor::Lambda);
        let body = self.inside(scope, lines, |this| {
            (this.scope().symbol, this.scope().parameters.required) = (Some(name), 1);
            let receiver = this.add_parameter(sym!("%receiver"));
            this.forwarding_parameters();
            let mut call = Call::new(this.callee(false, name), receiver.read(), vec![scope.local(1).read()]);
            (call.site.splat, call.block) = (Some(0), Some(scope.local(2).read()));
            call.into()
        });
        (scope, body)
    }

    fn enclosing_method(&self) -> Option<ScopeId> {
        Some(self.scopes.home(self.current)).filter(|&home| self.scopes[home].kind == CodeKind::Method)
    }

    fn note_block_use(&mut self) {
        let home = self.scopes.home(self.current);
        self.scopes[home].uses_block = true;
    }

    /// The block that `yield` calls, or `nil`.
    pub(super) fn method_block(&self) -> Expr {
        self.enclosing_method().map_or_else(nil, |method| method.slot(env::BLOCK).read())
    }

    pub(super) fn yield_to_block(&mut self, node: &YieldNode) -> Expr {
        if self.enclosing_method().is_none() {
            return self.fail("Invalid yield");
        }
        self.note_block_use();
        self.complete(Call::new(Callee::Yield, self.method_block(), Vec::new()), node.arguments(), None, None)
    }

    /// The contexts of this code and of the code around it, from the inside out.
    fn contexts(&self) -> Vec<Expr> {
        self.scopes.nesting(self.current).map(|id| id.slot(env::CONTEXT).read()).collect()
    }

    fn super_call(&self, context: Expr) -> Call {
        Call {
            block: self.enclosing_method().map(|_| self.method_block()),
            ..Call::new(Callee::Super, self.this(), vec![context])
        }
    }

    /// The method that `super` is in. Only a block that runs as a method or for another `self` has a context.
    fn super_context(&self, is_implicit: bool) -> Expr {
        let mut contexts = self.contexts();
        let home = contexts.pop().expect("there is a scope");
        if contexts.is_empty() {
            return home;
        }
        let unusual = primitive("super_context", vec![Op::Environment.into(), literal(is_implicit)]);
        if is_implicit || self.enclosing_method().is_some() {
            return branch(any(contexts), unusual, home);
        }
        any(contexts)
    }

    pub(super) fn explicit_super(&mut self, node: &SuperNode) -> Expr {
        self.note_block_use();
        self.complete(self.super_call(self.super_context(false)), node.arguments(), node.block(), None)
    }

    pub(super) fn implicit_super(&mut self, node: &ForwardingSuperNode) -> Expr {
        self.note_block_use();
        let mut call = self.super_call(self.super_context(true));
        if let Some(method) = self.enclosing_method() {
            self.add_parameters_as_arguments(&mut call, method);
        }
        self.complete(call, None, node.block().map(|block| block.as_node()), None)
    }

    fn add_parameters_as_arguments(&self, call: &mut Call, method: ScopeId) {
        let parameters = &self.scopes[method].parameters;
        let mut values = (0..).map(|index| method.local(index).read());
        let mut elements: Vec<_> =
            values.by_ref().take(parameters.required + parameters.optional).map(Element::One).collect();
        elements.extend(values.by_ref().take(parameters.rest.into()).map(splat));
        elements.extend(values.by_ref().take(parameters.post).map(Element::One));
        add_positional(call, elements, false);

        let names = parameters.keywords.iter().map(|keyword| keyword.name.value());
        let named: Vec<_> = values.by_ref().take(names.len()).collect();
        let Some(rest) = values.next().filter(|_| parameters.keyword_rest == KeywordRest::Collects) else {
            call.site.keywords = names.collect();
            return call.arguments.extend(named);
        };
        let mut hash = primitive("double_splat", vec![rest]);
        if !named.is_empty() {
            let pairs = names.zip(named).flat_map(|(name, value)| [literal(name), value]).collect();
            let copy = primitive("append_pairs", vec![primitive("new_hash", vec![]), hash]);
            hash = primitive("append_pairs", vec![copy, primitive("new_hash", pairs)]);
        }
        call.site.double_splat = true;
        call.arguments.push(hash);
    }

    /// `/(?<name>.)/ =~ text`, which assigns locals.
    pub(super) fn match_and_assign(&mut self, node: &MatchWriteNode) -> Expr {
        let mut steps = Steps::default();
        let result = steps.hold(self.call(&node.call()));
        let assign = |target: Node| {
            let name = self.name(target.as_local_variable_target_node()?.name());
            let last_match = self.special(LAST_MATCH);
            let group = and(last_match.clone(), send(last_match, "[]", vec![literal(name)]));
            Some(self.assign(&target, group))
        };
        steps.push(sequence(node.targets().iter().filter_map(assign).collect()));
        steps.finish(result.read())
    }
}

/// Whether the call is written like one that runs its block on a stack of its own.
fn starts_stack(node: &CallNode) -> bool {
    matches!(node.name().as_slice(), b"new" | b"start" | b"fork")
        && node.receiver().is_some_and(|receiver| matches!(receiver.location().as_slice(), b"Thread" | b"Fiber"))
}

/// For the core, which tests as CRuby's C does: `!`, `nil?` and `Primitive.same?` are not calls, and
/// `__send__(:name)` is a call of that name as a program would make it.
fn without_dispatch(expr: Expr) -> Expr {
    let Op::Call(mut call) = expr.op else { return expr };
    let is_primitive = matches!(call.receiver.op, Op::Literal(value) if value == builtin::PRIMITIVE.get().value());
    match (call.site.callee, call.arguments.len()) {
        (Callee::Method(name), 0) if name == sym!("!") => not(call.receiver),
        (Callee::Method(name), 0) if name == sym!("nil?") => identical(call.receiver, nil()),
        (Callee::Method(name), 2) if is_primitive && name == sym!("same?") && call.site.splat.is_none() => {
            identical(call.arguments.remove(0), call.arguments.remove(0))
        }
        (Callee::Method(name) | Callee::Function(name), 1..)
            if name == sym!("__send__")
                && call.site.splat.is_none()
                && call.arguments.len() > call.site.keywords.len() + usize::from(call.site.double_splat)
                && let Op::Literal(sent) = call.arguments[0].op
                && let Some(sent) = sent.cast() =>
        {
            call.arguments.remove(0);
            (call.site.callee, call.site.pristine) = (Callee::Function(sent), false);
            Op::Call(call).into()
        }
        _ => Op::Call(call).into(),
    }
}

/// Whether the call may be of `Kernel#lambda`.
fn calls_lambda(node: &CallNode) -> bool {
    matches!(node.name().as_slice(), b"lambda" | b"send" | b"__send__" | b"public_send")
}
