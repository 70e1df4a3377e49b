//! Partial evaluation at work: what is left in the IR of a method once it is hot.

use std::process::Command;

/// The IR of the method `subject` of `source`, after `call` has run with many values of `i`. One line each.
fn ir(source: &str, call: &str) -> Vec<String> {
    let program = format!("{source}\ni = 0\nwhile i < 5000\n  {call}\n  i += 1\nend");
    let flags = ["--jit=sync", "--jit-only=Object#subject", "--dump=ir", "-e", &program];
    let output = Command::new(env!("CARGO_BIN_EXE_truby")).env_remove("TRUBYOPT").args(flags).output().unwrap();
    let dump = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{dump}");
    let (_, last) = dump.rsplit_once("IR of Object#subject").unwrap_or_else(|| panic!("not compiled:\n{dump}"));
    last.lines().skip(1).take_while(|line| !line.starts_with("IR of")).map(|line| line.trim().to_string()).collect()
}

fn count(lines: &[String], operation: &str) -> usize {
    lines.iter().filter(|line| line.split([' ', '(']).any(|word| word.starts_with(operation))).count()
}

/// Checks that `subject` compiles to code with none of the operations.
#[track_caller]
fn check(source: &str, call: &str, absent: &[&str]) -> Vec<String> {
    let lines = ir(source, call);
    for operation in absent {
        assert_eq!(count(&lines, operation), 0, "{operation} in\n{}", lines.join("\n"));
    }
    lines
}

const CALLS_AND_OBJECTS: &[&str] = &["Call", "Allocate"];

/// The blocks that run more often than the method does.
fn loop_blocks(lines: &[String]) -> Vec<String> {
    let mut is_in_loop = false;
    let in_loop = |line: &&String| {
        if let Some((_, frequency)) = line.split_once("; frequency ") {
            is_in_loop = frequency.parse::<f32>().unwrap() > 1.5;
        }
        is_in_loop
    };
    lines.iter().filter(in_loop).cloned().collect()
}

#[test]
fn constant_arithmetic_folds_with_no_redefinition_check() {
    let lines = check("def subject = 4 + 8 - 3 * 4 / 2", "subject", &["Call", "Guard", "Load", "Branch"]);
    // 6, tagged.
    assert_eq!(lines.last().unwrap(), "Return 13");
}

#[test]
fn each_over_a_literal_folds_to_its_sum() {
    let source = "def subject; sum = 0; [1, 2, 3].each { |x| sum += x }; sum; end";
    assert_eq!(check(source, "subject", CALLS_AND_OBJECTS).last().unwrap(), "Return 13");
}

#[test]
fn each_is_a_loop_with_no_call_and_no_proc() {
    let source = "def subject(list); sum = 0; list.each { |x| sum += x }; sum; end";
    let body = loop_blocks(&check(source, "subject([1, 2, 3])", &["Call", "Allocate", "Store"]));
    assert_eq!((count(&body, "Poll"), count(&body, "Load")), (1, 1), "{body:#?}");
}

#[test]
fn an_integer_loop_has_one_poll_and_no_other_check() {
    let source = "def subject(n); sum = 0; n.times { |k| sum += k * 3 }; sum; end";
    let body = loop_blocks(&check(source, "subject(20)", &["Call", "Allocate", "Load", "Store"]));
    assert_eq!((count(&body, "Poll"), count(&body, "Guard"), count(&body, "Box")), (1, 0, 0), "{body:#?}");
}

#[test]
fn floats_stay_unboxed_across_a_loop_and_inlined_calls() {
    let source =
        "def half(x) = x * 0.5\ndef subject(n); total = 0.0; n.times { |k| total += half(k.to_f) }; total; end";
    let body = loop_blocks(&check(source, "subject(20)", CALLS_AND_OBJECTS));
    assert_eq!(
        (count(&body, "FloatAdd"), count(&body, "BoxFloat"), count(&body, "UnboxFloat")),
        (1, 0, 0),
        "{body:#?}"
    );
}

#[test]
fn break_and_return_from_blocks_are_jumps() {
    let source = "def subject(list, x); list.each { |y| return y if y > x }; loop { break }; 0; end";
    check(source, "subject([1, 2, 3], i % 5)", CALLS_AND_OBJECTS);
}

#[test]
fn ensure_is_inlined_on_each_way_out() {
    let source = "def guarded; yield; ensure; $count = 1; end\ndef subject(x) = guarded { x.odd? ? (return 1) : 2 }";
    check(source, "subject(i)", CALLS_AND_OBJECTS);
}

#[test]
fn temporary_objects_vanish() {
    let source = "
        Point = Struct.new(:x, :y) { def +(other) = Point.new(x + other.x, y + other.y) }
        def subject(a) = (a.odd? ? Point.new(a, 1) + Point.new(2, a) : Point.new(0, a)).y";
    check(source, "subject(i)", CALLS_AND_OBJECTS);
}

#[test]
fn ranges_splats_and_keywords_vanish() {
    let source = "
        def inner(a, b, scale:) = (a..b).cover?(3) ? scale : 0
        def outer(*values, **options) = inner(*values, **options)
        def subject(a) = outer(a, a + 2, scale: 7)";
    check(source, "subject(i % 5)", CALLS_AND_OBJECTS);
}

#[test]
fn the_median_of_three_needs_no_array() {
    check("def subject(a, b, c) = [a, b, c].sort[1]", "subject(i % 3, i % 5, i % 7)", CALLS_AND_OBJECTS);
}

#[test]
fn a_small_hash_as_a_tuple_vanishes() {
    let source =
        "def pair(a) = { low: a, high: a + 1 }\ndef subject(a); both = pair(a); both[:low] * both.fetch(:high); end";
    check(source, "subject(i)", CALLS_AND_OBJECTS);
}

#[test]
fn method_missing_and_send_inline() {
    let source = "
        class Adder; def add(a, b) = a + b; end
        class Proxy
          def initialize(target) = @target = target
          def method_missing(name, *arguments, &block) = @target.send(name, *arguments, &block)
        end
        PROXY = Proxy.new(Adder.new)
        def subject(a) = PROXY.add(a, 1)";
    check(source, "subject(i)", CALLS_AND_OBJECTS);
}

#[test]
fn define_method_super_symbols_and_instance_exec_inline() {
    let source = "
        class Base; def scale(x) = x * 2; end
        class Derived < Base; define_method(:scale) { |x| super(x) + 1 }; end
        def subject(object, a) = object.instance_exec(a) { |x| respond_to?(:scale) ? scale(x) : 0 }.then(&:succ)";
    check(source, "subject(Derived.new, i)", CALLS_AND_OBJECTS);
}
