//! Statements, loops and blocks. Whatever a jump or a block gives is an Integer, which fits wherever it lands.

use super::Type::{Integer, Number};
use super::{Generator, Scope, enclosed, indented};

const DEEPEST: usize = 4;

impl Generator {
    /// From one to `most` of them.
    pub(super) fn statements(&mut self, most: usize) -> String {
        let count = 1 + self.below(most);
        (0..count).map(|_| self.nested(|_| {}, Generator::statement)).collect::<Vec<_>>().join("\n")
    }

    fn statement(&mut self) -> String {
        let kind = if self.one_in(3) { Number } else { Integer };
        let is_compound = self.scope.depth < DEEPEST && self.affords(40);
        match self.below(if is_compound { 20 } else { 12 }) {
            0..5 => format!("{} {} {}", self.place(kind), self.pick(&["=", "+=", "+=", "-="]), self.expression(kind)),
            5 => format!("note({})", self.expression(kind)),
            6 => format!(
                "{}, {} = {}, {}",
                self.place(kind),
                self.place(kind),
                self.expression(kind),
                self.expression(kind)
            ),
            7 | 8 => self.jump(),
            9 | 10 => format!("change({}) if {}", self.below(Self::MOST_CHANGES), self.late_condition()),
            11 => self.rarity(),
            12 | 13 => {
                let (condition, then, otherwise) = (self.condition(), self.statements(2), self.statements(2));
                format!("if {condition}\n{}{}", indented(&then), enclosed("else", &otherwise))
            }
            14 | 15 => self.counted_loop(),
            16 | 17 => format!("i2 += {}", self.iteration()),
            _ => self.protected(),
        }
    }

    fn jump(&mut self) -> String {
        let condition = if self.one_in(3) { self.condition() } else { self.late_condition() };
        let value = self.expression(Integer);
        let jump = match self.below(if self.scope.in_loop { 10 } else { 4 }) {
            0 | 1 => format!("return {value}"),
            2 => format!("raise Failure, {value}.to_s"),
            3 => format!("throw :out, {value}"),
            4..7 => format!("next {value}"),
            _ => format!("break {value}"),
        };
        format!("{jump} if {condition}")
    }

    fn rarity(&mut self) -> String {
        let value = self.expression(Integer);
        let action = match self.below(6) {
            0 => format!("binding.local_variable_set(:i1, {value})"),
            1 => "eval(\"i2 += i0\")".into(),
            2 => "note(proc {}.binding.local_variable_get(:n0))".into(),
            3 => format!("list << {value}"),
            4 => format!("(@late ||= {value})"),
            _ => return format!("i1, *, i2 = *list, {value}"),
        };
        format!("{action} if {}", self.late_condition())
    }

    fn protected(&mut self) -> String {
        let tries = self.fresh_name();
        let body = self.nested(|scope| scope.repeats *= 2, |this| this.statements(3));
        let mut text = format!("{tries} = 0\nbegin\n{}", indented(&body));
        let form = self.below(4);
        if form != 0 {
            let retry = if self.one_in(3) { format!("\nretry if ({tries} += 1) < 2") } else { String::new() };
            let handler = format!("note(e.message)\n{}{retry}", self.statements(1));
            text += &format!("rescue Failure, ZeroDivisionError, FloatDomainError => e\n{}", indented(&handler));
        }
        if form == 1 {
            text += &format!("else\n{}", indented(&self.statements(1)));
        }
        if form != 3 {
            text += &format!("ensure\n{}", indented(&self.statements(2)));
        }
        text + "end"
    }

    /// How many turns a loop gets.
    fn turns(&mut self) -> usize {
        let turns = [0, 1, 3, 3, 4, 6, 12][self.below(7)];
        if self.affords(turns * 12) { turns } else { 1 }
    }

    fn repeated(&mut self, counters: &[String], turns: usize, in_loop: bool, ending: bool) -> String {
        let adjust = |scope: &mut Scope| {
            scope.counters.extend_from_slice(counters);
            (scope.repeats, scope.in_loop) = (scope.repeats * turns.max(1), in_loop);
        };
        self.nested(adjust, |this| match this.statements(3) {
            statements if ending => format!("{statements}\n{}", this.expression(Integer)),
            statements => statements,
        })
    }

    fn counted_loop(&mut self) -> String {
        let (counter, turns) = (self.fresh_name(), self.turns());
        let body = self.repeated(std::slice::from_ref(&counter), turns, true, false);
        let counted =
            |opening: String| format!("{counter} = 0\n{}", enclosed(&opening, &format!("{counter} += 1\n{body}")));
        match self.below(5) {
            0 | 1 => counted(format!("while {counter} < {turns}")),
            2 => counted(format!("until {counter} >= {turns}")),
            3 => counted(format!("loop do\n  break if {counter} >= {turns}")),
            _ => enclosed(&format!("for {counter} in 1..{turns}"), &body),
        }
    }

    /// A block that takes Integers and gives one. It may `break` only if it `is_attached` to a running call.
    pub(super) fn closure(&mut self, parameters: usize, turns: usize, is_attached: bool) -> String {
        let names: Vec<String> = (0..parameters).map(|_| self.fresh_name()).collect();
        enclosed(&format!("do |{}|", names.join(", ")), &self.repeated(&names, turns, is_attached, true))
    }

    pub(super) fn block(&mut self, parameters: usize, turns: usize) -> String {
        self.closure(parameters, turns, true)
    }

    /// A call with a block, which gives an Integer.
    pub(super) fn iteration(&mut self) -> String {
        let turns = self.turns();
        let call = match self.below(10) {
            0 | 1 => format!("{turns}.times {}", self.block(1, turns)),
            2 => format!("4611686018427387901.upto({}) {}", 4611686018427387900 + turns, self.block(1, turns)),
            3 => format!("{turns}.step(1, -2) {}", self.block(1, turns)),
            4 => format!("(1..{turns}).sum {}", self.block(1, turns)),
            5 => format!("(1..{turns}).inject(i0) {}", self.block(2, turns)),
            6 => format!("twice({}) {}", self.expression(Integer), self.block(1, 2)),
            7 => return format!("Array((list.take(4).map {})).last", self.block(1, 4)),
            8 => return format!("Array(([i0, i1, i2].each_with_index {})).last", self.block(2, 3)),
            _ => return format!("Array(([[i0, 1], [i2, i1]].each {})).size", self.block(2, 2)),
        };
        format!("({call})")
    }
}
