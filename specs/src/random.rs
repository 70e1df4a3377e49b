//! Random Ruby programs, on which every tier and every Ruby must print the same.
//!
//! A program is some methods that are called for a number of rounds. The first rounds pass small numbers, so that the
//! methods are compiled for those. Later rounds pass numbers at the limits, and redefine things under running frames.
//!
//! Every program ends soon: a method calls only earlier ones, loops have fixed counts, and a product of two variables
//! is reduced at once. Each line that a program prints starts with its seed.

mod call;
mod expression;
mod statement;

use call::Signature;
use std::ops::Range;

const PRELUDE: &str = include_str!("random/prelude.rb");
const ROUNDS: usize = 16;
/// About how many operations one call of a method may take.
const BUDGET: usize = 1500;

/// One script that runs the program of each seed in turn.
pub fn script(seeds: Range<u64>) -> String {
    seeds.fold(PRELUDE.to_owned(), |script, seed| script + "\n" + &Generator::new(seed).program(seed) + "\n")
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Integer,
    /// An Integer or a Float.
    Number,
}

/// What the code being written may use.
#[derive(Clone, Default)]
struct Scope {
    /// Besides the variables that every method has. They hold Integers and are never assigned.
    counters: Vec<String>,
    /// How many times this code runs for one call of its method.
    repeats: usize,
    depth: usize,
    in_loop: bool,
    can_yield: bool,
}

struct Generator {
    random: fastrand::Rng,
    scope: Scope,
    methods: Vec<Signature>,
    /// Code for each redefinition, which the first `change(index)` runs.
    changes: Vec<String>,
    /// The operations of the present method so far.
    cost: usize,
    names: usize,
}

fn indented(lines: &str) -> String {
    lines.lines().map(|line| format!("  {line}\n")).collect()
}

/// `opening`, the body, and `end`.
fn enclosed(opening: &str, body: &str) -> String {
    format!("{opening}\n{}end", indented(body))
}

impl Generator {
    const MOST_CHANGES: usize = 6;

    fn new(seed: u64) -> Generator {
        let random = fastrand::Rng::with_seed(seed);
        Generator { random, scope: Scope::default(), methods: Vec::new(), changes: Vec::new(), cost: 0, names: 0 }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.u32(..limit as u32) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("k{}", self.names)
    }

    /// Writes something one level deeper, in a scope that `adjust` has changed.
    fn nested<T>(&mut self, adjust: impl FnOnce(&mut Scope), write: impl FnOnce(&mut Generator) -> T) -> T {
        let outer = self.scope.clone();
        self.scope.depth += 1;
        adjust(&mut self.scope);
        self.cost += self.scope.repeats;
        let written = write(self);
        self.scope = outer;
        written
    }

    /// Whether code that takes this many operations still fits here.
    fn affords(&self, operations: usize) -> bool {
        self.cost + operations * self.scope.repeats <= BUDGET
    }

    fn unrelated_change(&mut self) -> String {
        match self.below(4) {
            0 => format!("remove_const(:WHOLE)\nconst_set(:WHOLE, {})", self.literal(Type::Integer)),
            1 => format!("remove_const(:NUMBER)\nconst_set(:NUMBER, {})", self.literal(Type::Number)),
            2 => format!("subject.instance_variable_set(:@late, {})", self.literal(Type::Integer)),
            _ => {
                let methods =
                    ["Integer, :^", "Integer, :*", "Integer, :abs", "Integer, :[]", "Float, :-", "Array, :first"];
                format!("patch({})", self.pick(&methods))
            }
        }
    }

    /// The inputs of one parameter, round by round.
    fn inputs(&mut self, kind: Type) -> String {
        let (calm, is_float) = (ROUNDS / 4 + self.below(ROUNDS), kind == Type::Number && !self.one_in(3));
        let input = |round| match self.below(20) {
            small if round < calm => format!("{small}{}", if is_float { ".25" } else { "" }),
            _ => self.literal(kind),
        };
        format!("[{}][round]", (0..ROUNDS).map(input).collect::<Vec<_>>().join(", "))
    }

    fn program(mut self, seed: u64) -> String {
        let (mut first, mut second) = (Vec::new(), Vec::new());
        for _ in 0..2 + self.below(4) {
            let (definition, overriding) = self.method();
            first.push(definition);
            second.extend(overriding);
        }
        while self.changes.len() < Self::MOST_CHANGES {
            let change = self.unrelated_change();
            self.changes.push(change);
        }
        let changes = self
            .changes
            .iter()
            .enumerate()
            .map(|(index, change)| enclosed(&format!("changes[{index}] = lambda do |subject|"), change));
        let changes = changes.collect::<Vec<_>>().join("\n");
        let calls = self.methods.iter().map(Signature::plain_call).collect::<Vec<_>>().join(", ");
        let round = format!("i = {}\nn = {}\n[{calls}]", self.inputs(Type::Integer), self.inputs(Type::Number));
        let parts = [
            format!("WHOLE = {}\nNUMBER = {}\n$global = 0", self.literal(Type::Integer), self.literal(Type::Number)),
            enclosed("class First < Subject", &first.join("\n\n")),
            enclosed("class Second < First", &second.join("\n\n")),
            format!("changes = {{}}\n{changes}"),
            enclosed(
                &format!("run({seed}, [First.new(changes), Second.new(changes)], {ROUNDS}) do |subject, round|"),
                &round,
            ),
        ];
        enclosed(&format!("module Program{seed}"), &parts.join("\n\n"))
    }
}
