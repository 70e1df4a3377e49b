//! The parser's promises about the size of trees, checked through `--dump=ast`, and its reports of errors.

use std::process::Output;
use truby_specs::process::ruby_command;

fn run(arguments: &[&str]) -> Output {
    ruby_command(env!("CARGO_BIN_EXE_truby")).args(arguments).output().expect("truby starts")
}

/// Checks whether the tree of a method with this body has a node whose label starts with `label`.
fn check(label: &str, is_needed: bool, bodies: &[&str]) {
    for body in bodies {
        let output = run(&["--dump=ast", "-e", &format!("def subject(a, b, c)\n{body}\nend")]);
        let text = String::from_utf8_lossy(&output.stdout);
        let (_, tree) = text.split_once("subject [").expect("the method is dumped");
        assert_eq!(tree.lines().any(|line| line.trim_start().starts_with(label)), is_needed, "{body}\n{tree}");
    }
}

#[test]
fn jumps_to_the_way_out_are_values() {
    let guards = [
        "return a if b; c",
        "a or return; b and return c; a",
        "if a then return 1 elsif b then return 2 end; c",
        "case a when 1 then return b when 2 then return c end; a",
        "begin; return a; ensure; b.close; end",
        "a.each { |x| next if x; b << x }",
        "while a.more? do next if b; c.step end",
    ];
    check("catch", false, &guards);
    check("catch", true, &["while a do return b if c end", "if a then return 1 if b end; c.step"]);
}

#[test]
fn operands_that_cannot_change_are_read_again() {
    let stable = ["a[b] += c; nil", "a.size += 1; nil", "a&.size", "case a when 1 then b end", "a.size = b"];
    check("%temporary", false, &stable);
    let changing = ["a[b] += (b = 1); nil", "f = -> { b = 1 }; a[b] += f.call; nil", "a[b] += eval(c); nil"];
    check("%temporary", true, &changing);
}

#[test]
fn a_swap_makes_no_array() {
    check("array", false, &["a, b = b, a; c", "a[b], a[c] = a[c], a[b]; c"]);
    check("array", true, &["a, b = b, a"]);
}

#[test]
fn a_syntax_error_shows_its_place() {
    let output = run(&["-e", "a = 1\nb = a +* 2\n"]);
    let report = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(report.contains("-e:2: syntax error"), "{report}");
    assert!(report.contains("  1 | a = 1\n> 2 | b = a +* 2\n    |          ^ unexpected"), "{report}");
}
