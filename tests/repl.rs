//! `truby repl`, with no CRuby: on piped input, and on a terminal that a truby program plays.

use std::io::Write;
use std::process::{Command, Stdio};

const TRUBY: &str = env!("CARGO_BIN_EXE_truby");

/// The standard output, the standard error and the exit status.
fn session(input: impl AsRef<[u8]>) -> (String, String, i32) {
    let mut command = Command::new(TRUBY);
    command.env_clear().env("LANG", "C.UTF-8").args(["repl", "-rstringio"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    (text(&output.stdout), text(&output.stderr), output.status.code().unwrap())
}

#[track_caller]
fn check(input: &str, printed: &str) {
    assert_eq!(session(input), (printed.into(), String::new(), 0), "{input}");
}

#[test]
fn variables_and_the_last_value_persist() {
    check("_\na = 6\n\n# nothing\n_ * 7\na /2\n'é' * a", "=> nil\n=> 6\n=> 42\n=> 3\n=> \"éééééé\"\n");
    check("puts StringIO\ngets\nanswer\n", "StringIO\n=> nil\n=> \"answer\\n\"\n");
}

#[test]
fn an_entry_runs_until_it_is_complete() {
    check("def twice(n)\n\n  n * 2\nend\ntwice(\n4)\n", "=> :twice\n=> 8\n");
    check("1 +\n2\n[1,\n2].\nsum\n{ a:\n1\n}\n", "=> 3\n=> 3\n=> {a: 1}\n");
    check("<<~A\n  b\nA\n'c\nd'\n%w[e\nf]\n'g' \\\n'h'\n", "=> \"b\\n\"\n=> \"c\\nd\"\n=> [\"e\", \"f\"]\n=> \"gh\"\n");
    check("case 1\nwhen 1\n__LINE__\nend\n=begin\n=end\n", "=> 3\n=> nil\n");
}

#[test]
fn errors_are_reported_and_the_session_goes_on() {
    let entries = "a = 1; 1 / 0\nend\n1 1\ndef f(a b)\nraise Exception\ndef f = f\nf\nthrow :a\n'\u{0}\n'.nope\na\n";
    let (printed, errors, status) = session([entries.as_bytes(), b"'\xff'\nBasicObject.new\n[\n"].concat());
    assert!(printed.starts_with("=> :f\n=> 1\n=> #<BasicObject:0x") && status == 0, "{printed}");
    assert!(
        errors.starts_with("(repl):1:in 'Integer#/': divided by 0 (ZeroDivisionError)\n\tfrom (repl):1:in '<main>'\n")
    );
    for (class, count) in [("SyntaxError", 5), ("Exception", 1), ("SystemStackError", 1), ("NoMethodError", 1)] {
        assert_eq!(errors.matches(&format!("({class})")).count(), count, "{class} in {errors}");
    }
}

#[test]
fn exit_ends_the_session() {
    assert_eq!(session("at_exit { puts :bye }; 1\nexit 3\n2\n"), ("=> 1\nbye\n".into(), String::new(), 3));
}

#[test]
fn a_terminal_gets_editing_history_completion_and_ctrl_c() {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(TRUBY);
    command.env_clear().env("HOME", home.path()).env("TERM", "xterm");
    let output = command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/repl/typist.rb")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
