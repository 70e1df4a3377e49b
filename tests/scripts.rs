//! Scripts as people save them, and output that has nowhere to go. The expected values are CRuby's.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

const SIGPIPE: i32 = 13;
const SIGTERM: i32 = 15;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn truby(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_truby"));
        command.env_clear().env("LANG", "C.UTF-8").current_dir(self.0.path()).args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> (String, String, Option<i32>) {
        outcome(self.truby(arguments).output().unwrap())
    }
}

fn outcome(output: Output) -> (String, String, Option<i32>) {
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap(), output.status.code())
}

fn success(printed: &str) -> (String, String, Option<i32>) {
    (printed.into(), String::new(), Some(0))
}

fn full_disk() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

const PROGRAM: &str = r#"# frozen_string_literal: true
=begin
=end
text = <<~TEXT
  é
TEXT
p "a".frozen?, text, "b
c", %w[d
e], 1 + \
  2, __LINE__"#;

#[test]
fn a_mark_and_line_ends_change_nothing() {
    let printed = "true\n\"é\\n\"\n\"b\\nc\"\n[\"d\", \"e\"]\n3\n10\n";
    for text in [format!("{PROGRAM}\n"), PROGRAM.into(), format!("\u{feff}{PROGRAM}"), PROGRAM.replace('\n', "\r\n")] {
        let folder = Folder::with(&[("a.rb", &text)]);
        for arguments in [&["a.rb"][..], &["-r./a", "-e", ""], &["-e", "load 'a.rb'"]] {
            assert_eq!(folder.run(arguments), success(printed), "{arguments:?} on {text:?}");
        }
        let piped = folder.truby(&[]).stdin(File::open(folder.0.path().join("a.rb")).unwrap()).output();
        assert_eq!(outcome(piped.unwrap()), success(printed), "{text:?} as standard input");
    }
}

#[test]
fn a_script_may_end_anywhere() {
    for (text, printed) in [
        ("", ""),
        ("p <<A\nx\nA", "\"x\\n\"\n"),
        ("p DATA.read\n__END__", "\"\"\n"),
        ("\u{feff}p DATA.read\r\n__END__\r\nx\r\n", "\"x\\r\\n\"\n"),
    ] {
        assert_eq!(Folder::with(&[("a.rb", text)]).run(&["a.rb"]), success(printed), "{text:?}");
    }
}

#[test]
fn a_script_may_carry_much_data() {
    let text = format!("p DATA.read.size\n__END__\n{}", "x".repeat(200 << 20));
    assert_eq!(Folder::with(&[("a.rb", &text)]).run(&["a.rb"]), success("209715200\n"));
}

#[test]
fn a_shebang_line_with_a_carriage_return_counts_and_is_warned_of() {
    let (printed, warned, _) = Folder::with(&[("a.rb", "#!/usr/bin/ruby -w\r\np $VERBOSE\r\n")]).run(&["a.rb"]);
    assert_eq!(printed, "true\n");
    assert_eq!(warned, "a.rb:1: warning: shebang line ending with \\r may cause problems\n");
}

#[test]
fn paths_may_have_spaces_and_accents() {
    let main = "puts __FILE__ == $0, File.basename(__dir__)\nrequire_relative 'b c'\nraise 'no'";
    let folder = Folder::with(&[("dé jà/ñ a.rb", main), ("dé jà/b c.rb", "puts File.basename(__FILE__)")]);
    for locale in ["C.UTF-8", "C"] {
        let output = folder.truby(&["dé jà/ñ a.rb"]).env("LANG", locale).output().unwrap();
        let error = "dé jà/ñ a.rb:3:in '<main>': no (RuntimeError)\n";
        assert_eq!(outcome(output), ("true\ndé jà\nb c.rb\n".into(), error.into(), Some(1)), "in {locale}");
    }
}

#[test]
fn a_script_that_cannot_be_read_is_named() {
    let folder = Folder::with(&[("folder/a.rb", "")]);
    for (name, reason) in [("absent.rb", "No such file or directory"), ("folder", "Is a directory")] {
        assert_eq!(folder.run(&[name]), (String::new(), format!("truby: {reason} -- {name} (LoadError)\n"), Some(1)));
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let run = |arguments: &[&str]| Folder::with(&[]).truby(arguments).stdout(closed_pipe()).output().unwrap();
    let endless = run(&["-e", "loop { puts 1 }"]);
    assert_eq!((endless.status.signal(), endless.stderr.len()), (Some(SIGPIPE), 0));
    assert_eq!(outcome(run(&["-e", "begin; loop { puts 1 }; rescue Errno::EPIPE; exit 7; end"])).2, Some(7));
    for option in ["--help", "--version", "env"] {
        assert_eq!(outcome(run(&[option])), success(""), "{option}");
    }
}

#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::with(&[]);
    for arguments in [
        &["-e", "loop { puts 1 }"][..],
        &["-e", "puts 1; $stdout.flush"],
        &["-e", "File.write('/dev/full', 'a')"],
        &["-e", "File.open('/dev/full', 'w') { it.puts 1 }"],
        &["--help"],
        &["--version"],
    ] {
        let (_, error, status) = outcome(folder.truby(arguments).stdout(full_disk()).output().unwrap());
        assert!(error.contains("No space left on device") && status == Some(1), "{arguments:?}: {status:?} {error}");
    }
    for arguments in [&["-e", "raise"][..], &["--no-such-option"]] {
        assert_eq!(folder.truby(arguments).stderr(full_disk()).status().unwrap().code(), Some(1), "{arguments:?}");
    }
}

const BUFFERING: &str = "print 'out'; $file = File.open('file', 'w'); $file.print 'kept'";

#[test]
fn buffered_output_is_flushed_at_the_end() {
    for (ending, status) in [
        ("raise", 1),
        ("exit 3", 3),
        ("abort", 1),
        ("at_exit { raise }", 1),
        ("def a = a; a", 1),
        ("'x' * 2**45", 1),
        ("eval ')'", 1),
    ] {
        let folder = Folder::with(&[]);
        let (printed, _, code) = folder.run(&["-e", BUFFERING, "-e", ending]);
        assert_eq!((printed.as_str(), code), ("out", Some(status)), "{ending}");
        assert_eq!(fs::read_to_string(folder.0.path().join("file")).unwrap(), "kept", "{ending}");
    }
}

#[test]
fn buffered_output_is_flushed_on_sigterm() {
    for waiting in ["sleep", "loop {}"] {
        let folder = Folder::with(&[]);
        let mut command = folder.truby(&["-e", BUFFERING, "-e", "warn 'ready'", "-e", waiting]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        folder.run(&["-e", &format!("Process.kill(:TERM, {})", child.id())]);
        let output = child.wait_with_output().unwrap();
        assert_eq!((&output.stdout[..], output.status.signal()), (&b"out"[..], Some(SIGTERM)), "{waiting}");
        assert_eq!(fs::read_to_string(folder.0.path().join("file")).unwrap(), "kept", "{waiting}");
    }
}

#[test]
fn each_process_hashes_differently() {
    let run = || Folder::with(&[]).run(&["-e", "puts ['a', :a, 1, 1.5, 2**80, [1], { a: 1 }].map(&:hash)"]).0;
    let (first, second) = (run(), run());
    assert_eq!(first.lines().zip(second.lines()).filter(|(one, other)| one != other).count(), 7, "{first}{second}");
}
