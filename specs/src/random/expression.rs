//! Expressions. Each is a single operand, so it needs no further parentheses.

use super::{Generator, Type, enclosed};
use Type::{Integer, Number};

/// Around where 32-bit, 53-bit, 63-bit and 64-bit arithmetic ends.
const LIMITS: [i128; 7] = [1 << 31, 1 << 32, 1 << 53, 1 << 61, 1 << 62, 1 << 63, 1 << 64];
const FLOATS: &[&str] = &[
    "0.0",
    "(-0.0)",
    "0.1",
    "0.5",
    "(-1.5)",
    "2.5",
    "3.0",
    "1.0e-40",
    "5.0e-324",
    "1.0e40",
    "9007199254740992.0",
    "4611686018427387904.0",
    "(-4611686018427387904.0)",
    "Float::MAX",
    "Float::INFINITY",
    "Float::NAN",
];
const MODULI: &[&str] = &["7", "1024", "1000003", "4611686018427387903", "4611686018427387904", "(-9)"];
const DEEPEST: usize = 6;

impl Generator {
    pub(super) fn literal(&mut self, kind: Type) -> String {
        if kind == Number && !self.one_in(3) {
            return self.pick(FLOATS).into();
        }
        let magnitude = match self.below(4) {
            0 => LIMITS[self.below(LIMITS.len())] + self.below(4) as i128 - 2,
            _ => self.below(12) as i128,
        };
        if self.one_in(4) { format!("(-{magnitude})") } else { magnitude.to_string() }
    }

    /// Something that can be assigned.
    pub(super) fn place(&mut self, kind: Type) -> String {
        match kind {
            Integer if self.one_in(8) => format!("list[{} & 3]", self.expression(Integer)),
            Integer => self.pick(&["i0", "i1", "i1", "i2", "i2", "i2", "@i0", "$global", "peer.i0"]).into(),
            Number => self.pick(&["n0", "n0", "n1", "n1", "@n0"]).into(),
        }
    }

    fn leaf(&mut self, kind: Type) -> String {
        match self.below(12) {
            0..3 => self.literal(kind),
            3 if kind == Number => "NUMBER".into(),
            3 => self.pick(&["WHOLE", "round", "(@late || 0)", "list.size", "list.first", "list[-1]"]).into(),
            4..7 if !self.scope.counters.is_empty() => {
                let index = self.below(self.scope.counters.len());
                self.scope.counters[index].clone()
            }
            _ => self.place(kind),
        }
    }

    pub(super) fn condition(&mut self) -> String {
        self.nested(
            |_| {},
            |this| match this.below(if this.scope.depth < DEEPEST { 12 } else { 9 }) {
                0..5 => {
                    let kind = if this.one_in(2) { Integer } else { Number };
                    let operator = this.pick(&["<", "<=", ">", ">=", "==", "!="]);
                    format!("({} {operator} {})", this.expression(kind), this.expression(kind))
                }
                5 => format!("{}.{}", this.expression(Integer), this.pick(&["even?", "odd?", "zero?", "negative?"])),
                6 => format!("{}.is_a?({})", this.expression(Number), this.pick(&["Integer", "Float"])),
                7 | 8 => this.late_condition(),
                9 => format!("(!{})", this.condition()),
                _ => format!("({} {} {})", this.condition(), this.pick(&["&&", "||"]), this.condition()),
            },
        )
    }

    /// One that is false until the code is warm.
    pub(super) fn late_condition(&mut self) -> String {
        let round = 3 + self.below(super::ROUNDS - 3);
        match self.scope.counters.last().cloned() {
            Some(counter) if self.one_in(2) => format!("(round >= {round} && {counter} == {})", 1 + self.below(2)),
            _ => format!("(round == {round})"),
        }
    }

    pub(super) fn expression(&mut self, kind: Type) -> String {
        self.nested(
            |_| {},
            |this| {
                if this.scope.depth + this.below(4) > DEEPEST || !this.affords(8) {
                    return this.leaf(kind);
                }
                match (this.below(10), kind) {
                    (0 | 1, _) => this.call(kind).unwrap_or_else(|| this.leaf(kind)),
                    (2, _) => this.control(kind),
                    (3, _) => this.data(kind),
                    (4, _) => this.leaf(kind),
                    (5, Number) | (_, Integer) => this.integer_operation(),
                    (_, Number) => this.number_operation(),
                }
            },
        )
    }

    fn integer_operation(&mut self) -> String {
        let a = self.expression(Integer);
        match self.below(16) {
            0..6 => {
                format!("({a} {} {})", self.pick(&["+", "+", "-", "-", "&", "|", "^", "<=>"]), self.expression(Integer))
            }
            6 => format!("({a} * {})", self.literal(Integer)),
            7 => format!("({a} * {} % {})", self.expression(Integer), self.pick(MODULI)),
            8 => format!("({a} {} {})", self.pick(&["/", "%"]), self.pick(MODULI)),
            9 if self.one_in(6) => format!("({a} {} {})", self.pick(&["/", "%"]), self.expression(Integer)),
            9 => format!("{a}.divmod({} | 1).{}", self.expression(Integer), self.pick(&["first", "last"])),
            10 => format!(
                "({a} {} {})",
                self.pick(&["<<", ">>"]),
                self.pick(&["1", "3", "31", "61", "62", "63", "64", "-2"])
            ),
            11 => format!("({a} {} ({} % 70 - 3))", self.pick(&["<<", ">>"]), self.expression(Integer)),
            12 => format!("{a}.{}", self.pick(&["abs", "succ", "pred", "bit_length", "-@", "~", "[](0)", "[](62)"])),
            13 => format!("({a}**2 % {})", self.pick(MODULI)),
            14 => format!("({a} + whole({}))", self.expression(Number)),
            _ => format!("({a}.clamp(-99, 99) / 8.0).{}", self.pick(&["floor", "ceil", "round", "to_i"])),
        }
    }

    fn number_operation(&mut self) -> String {
        let a = self.expression(Number);
        match self.below(12) {
            0..4 => format!("({a} {} {})", self.pick(&["+", "-"]), self.expression(Number)),
            4 | 5 => format!("({a} {} {}.to_f)", self.pick(&["*", "/"]), self.expression(Number)),
            6 => format!("({a} * {})", self.literal(Number)),
            7 => format!("({a} % {})", self.pick(&["2.5", "7", "(-3.0)"])),
            8 => format!("{a}.{}", self.pick(&["abs", "-@", "to_f", "to_f.**(2)", "to_f.**(3)"])),
            9 => format!("Math.{}({a}.to_f.abs)", self.pick(&["sqrt", "sqrt", "sin", "log", "exp"])),
            10 => format!("(({a} <=> {}) || 2)", self.expression(Number)),
            _ if self.one_in(4) => format!("{a}.{}", self.pick(&["floor", "ceil", "round", "to_i"])),
            _ => format!("({a}.to_f * {})", self.expression(Integer)),
        }
    }

    /// Short-lived objects, which a compiler may remove.
    fn data(&mut self, kind: Type) -> String {
        let (a, b) = (self.expression(kind), self.expression(kind));
        match self.below(8) {
            0 => format!("[{a}, {b}][{} & 1]", self.expression(Integer)),
            1 => format!("{{ a: {a}, b: {b} }}.fetch({})", self.pick(&[":a", ":b"])),
            2 => format!("Pair.new({a}, {b}).{}", self.pick(&["left", "right"])),
            3 => format!("(Box.new({a}) + Box.new({b})).content"),
            4 if kind == Integer => format!("[{a}, {b}, i0].{}", self.pick(&["min", "max", "sum", "sort[1]"])),
            5 => format!("\"#{{{a}}}:#{{{b}}}\".size"),
            6 => format!("Box.new({a}).tap {{ |box| box.content += {b} }}.content"),
            _ => format!("note([{a}, {b}]).last"),
        }
    }

    fn control(&mut self, kind: Type) -> String {
        let a = self.expression(kind);
        match self.below(12) {
            0 | 1 => format!("({} ? {a} : {})", self.condition(), self.expression(kind)),
            2 => format!("({} {} {a})", self.place(kind), self.pick(&["=", "+=", "-="])),
            3 => format!("note({a})"),
            4 => enclosed("begin", &format!("{}\n{a}", self.statements(2))),
            5 => format!("({} && {a} || {})", self.condition(), self.expression(kind)),
            6 => format!("catch(:out) {{ {a} }}"),
            7 => format!("({a} + {})", self.iteration()),
            8 => {
                let maker = self.pick(&["lambda", "proc"]);
                let (block, argument) = (self.closure(1, 1, false), self.expression(Integer));
                format!("({a} - ({maker} {block}).call({argument}))")
            }
            9 => {
                let (subject, b, c) = (self.expression(Number), self.expression(kind), self.expression(kind));
                match self.below(2) {
                    0 => format!("(case {subject} when 0, 1, 2 then {a} when Float, 3..9 then {b} else {c} end)"),
                    _ => {
                        format!(
                            "(case [{subject}, i2]; in [Float, _] then {a}; in [0.., ^i1 | 1] then {b} else {c} end)"
                        )
                    }
                }
            }
            _ if self.scope.can_yield && self.scope.repeats <= Self::MOST_YIELDS => {
                format!("({a} + yield({} & 7))", self.expression(Integer))
            }
            _ => a,
        }
    }
}
