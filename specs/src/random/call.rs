//! Methods, their redefinitions, and calls of them.
//!
//! Every method has the Integers `i0`, `i1` and `i2`, the numbers `n0` and `n1`, and `list`, an Array of Integers.

use super::{Generator, Scope, Type, enclosed};

/// How a method takes `i1` and `n1`, after its required `i0` and `n0`.
#[derive(Clone, Copy)]
enum Extras {
    None,
    Optional,
    Rest,
    Keywords,
    KeywordRest,
}

#[derive(Clone)]
pub struct Signature {
    name: String,
    extras: Extras,
    yields: bool,
    result: Type,
    /// The operations that a call takes, whichever definition it reaches.
    cost: usize,
}

impl Signature {
    /// A call from the program's rounds.
    pub fn plain_call(&self) -> String {
        format!("subject.{}(i, n){}", self.name, if self.yields { " { |value| value + round }" } else { "" })
    }

    /// The parameters, and the code that sets the variables which those leave out.
    fn parameters(&self) -> (&'static str, &'static str) {
        match self.extras {
            Extras::None => ("i0, n0", "i1 = 3\nn1 = 1.5\n"),
            Extras::Optional => ("i0, n0, i1 = note(i0), n1 = n0 + i1", ""),
            Extras::Rest => ("i0, n0, *rest", "i1 = rest[0] || rest.size\nn1 = rest.last || n0\n"),
            Extras::Keywords => ("i0, n0, i1: i0 + 1, n1: 0.25", ""),
            Extras::KeywordRest => ("i0, n0, i1: 2, **options", "n1 = options.fetch(:n1, options.size)\n"),
        }
    }
}

impl Generator {
    /// How often a method may run its block for one call.
    pub(super) const MOST_YIELDS: usize = 4;

    fn body(&mut self, signature: &mut Signature, can_yield: bool) -> String {
        (self.scope, self.cost) = (Scope { repeats: 1, can_yield, ..Scope::default() }, 0);
        let (statements, result) = (self.statements(5), self.expression(signature.result));
        let ending = if self.one_in(2) { "note([i0, i1, i2, n0, n1, list])\n" } else { "" };
        signature.cost = signature.cost.max(self.cost);
        format!("{}i2 = 1\nlist = [i0, i1, 2, 7]\n{statements}\n{ending}{result}", signature.parameters().1)
    }

    fn definition(&mut self, signature: &mut Signature) -> String {
        let body = self.body(signature, signature.yields);
        enclosed(&format!("def {}({})", signature.name, signature.parameters().0), &body)
    }

    fn wrapper(&mut self, signature: &Signature) -> String {
        let (name, addend) = (&signature.name, self.below(9));
        match self.below(3) {
            0 => format!("def {name}(...) = super + {addend}"),
            1 => format!("def {name}({}) = note(super) - {addend}", signature.parameters().0),
            _ => format!("def {name}(i0, *rest, **options, &block) = super(i0 + {addend}, *rest, **options, &block)"),
        }
    }

    fn redefinition(&mut self, signature: &mut Signature) -> String {
        match self.below(5) {
            0 => enclosed("First.class_eval do", &self.definition(signature)),
            1 => enclosed("subject.singleton_class.class_eval do", &self.definition(signature)),
            2 => format!("First.prepend({})", enclosed("Module.new do", &self.wrapper(signature))),
            3 => format!("subject.extend({})", enclosed("Module.new do", &self.wrapper(signature))),
            _ => {
                let lambda = enclosed(&format!("->({}) do", signature.parameters().0), &self.body(signature, false));
                format!("First.define_method(:{}, {lambda})", signature.name)
            }
        }
    }

    /// A new method, and perhaps one that overrides it.
    pub(super) fn method(&mut self) -> (String, Option<String>) {
        let extras =
            [Extras::None, Extras::Optional, Extras::Rest, Extras::Keywords, Extras::KeywordRest][self.below(5)];
        let (yields, result) = (self.one_in(2), if self.one_in(2) { Type::Integer } else { Type::Number });
        let mut signature = Signature { name: format!("m{}", self.methods.len()), extras, yields, result, cost: 0 };
        let definition = self.definition(&mut signature);
        let overriding = match self.below(4) {
            0 => Some(self.definition(&mut signature)),
            1 => Some(self.wrapper(&signature)),
            _ => None,
        };
        if self.one_in(2) {
            let change = self.redefinition(&mut signature);
            self.changes.push(change);
        }
        self.methods.push(signature);
        (definition, overriding)
    }

    fn arguments(&mut self, extras: Extras) -> String {
        let (i0, n0) = (self.expression(Type::Integer), self.expression(Type::Number));
        let required = if self.one_in(6) { format!("*[{i0}, {n0}]") } else { format!("{i0}, {n0}") };
        if matches!(extras, Extras::None) || self.one_in(4) {
            return required;
        }
        let (i1, n1) = (self.expression(Type::Integer), self.expression(Type::Number));
        let further = match (extras, self.below(4)) {
            (Extras::Optional | Extras::Rest, 0) => i1,
            (Extras::Optional | Extras::Rest, 1) => format!("*[{i1}, {n1}]"),
            (Extras::Optional | Extras::Rest, _) => format!("{i1}, {n1}"),
            (_, 0) => format!("n1: {n1}"),
            (_, 1) => format!("**{{ i1: {i1}, n1: {n1} }}"),
            (_, 2) => format!("n1: {n1}, i1: {i1}"),
            _ => format!("i1: {i1}"),
        };
        format!("{required}, {further}")
    }

    /// A call of an earlier method, if a suitable one comes up.
    pub(super) fn call(&mut self, kind: Type) -> Option<String> {
        let index = self.below(self.methods.len().max(1));
        let callee = self.methods.get(index).filter(|callee| self.affords(callee.cost))?.clone();
        self.cost += callee.cost * self.scope.repeats;
        let (name, arguments) = (&callee.name, self.arguments(callee.extras));
        let mut call = match self.below(12) {
            0 | 1 => format!("peer.{name}({arguments})"),
            2 => format!("send(:{name}, {arguments})"),
            3 => format!("forward(:{name}, {arguments})"),
            4 => format!("missing_{name}({arguments})"),
            5 => format!("method(:{name}).call({arguments})"),
            _ => format!("{name}({arguments})"),
        };
        if callee.yields {
            call = format!("({call} {})", self.block(1, Self::MOST_YIELDS));
        }
        Some(if kind == Type::Integer && callee.result == Type::Number { format!("whole({call})") } else { call })
    }
}
