use std::os::unix::ffi::OsStringExt;

use super::*;

fn words(line: &str) -> Vec<OsString> {
    line.split_whitespace().map(OsString::from).collect()
}

fn parse_with(line: &str, rubyopt: &str, trubyopt: &str) -> Result<Command, OptionError> {
    parse(&words(line), &Environment { rubyopt: rubyopt.into(), trubyopt: trubyopt.into() })
}

fn running(command: Result<Command, OptionError>) -> Options {
    match command {
        Ok(Command::Run(options)) => *options,
        other => panic!("expected a program to run, got {other:?}"),
    }
}

fn options(line: &str) -> Options {
    running(parse_with(line, "", ""))
}

#[test]
fn finds_the_script_and_its_arguments() {
    let file = |path: &str| Script::File(path.into());
    for (line, script, arguments) in [
        ("a.rb -w x", file("a.rb"), "-w x"),
        ("run -w a.rb x", file("a.rb"), "x"),
        ("run spec", file("spec"), ""),
        ("repl -Ilib -v", Script::Prompt, ""),
        ("-- -w x", file("-w"), "x"),
        ("", Script::Stdin, ""),
        ("- x", Script::Stdin, "x"),
        ("-v", Script::Absent, ""),
        ("--verbose", Script::Absent, ""),
        ("-v -", Script::Stdin, ""),
        ("-e1 -ne 2 a.rb", Script::Inline(b"1\n2\n".to_vec()), "a.rb"),
        ("-e 1 -- -x", Script::Inline(b"1\n".to_vec()), "-x"),
    ] {
        let options = options(line);
        assert_eq!((options.script, options.arguments), (script, words(arguments)), "{line}");
    }
}

#[test]
fn recognizes_other_commands() {
    for (line, command) in [
        ("spec --jit=off core", Command::Spec(words("--jit=off core"))),
        ("-wh --nonsense", Command::Help),
        ("run --help", Command::Help),
        ("--version", Command::Version),
        ("--copyright", Command::Copyright),
    ] {
        assert_eq!(parse_with(line, "-Z", ""), Ok(command));
    }
}

#[test]
fn keeps_bytes_that_are_not_utf8() {
    let word = |bytes: &[u8]| OsString::from_vec(bytes.to_vec());
    let options = running(parse(&[word(b"-I\xff"), word(b"\xfe.rb"), word(b"\xfd")], &Environment::default()));
    assert_eq!(options.load_paths, [PathBuf::from(word(b"\xff"))]);
    assert_eq!(options.script, Script::File(word(b"\xfe.rb").into()));
    assert_eq!(options.arguments, [word(b"\xfd")]);
}

#[test]
fn a_cluster_means_its_separate_switches() {
    assert_eq!(options("-W0Ku072lapi.bak"), options("-W0 -Ku -072 -l -a -p -i.bak"));
    let options = options("-lanF: -xsrc -C lib");
    assert!(options.chomp_lines && options.split_lines && options.loop_over_lines && !options.print_lines);
    assert_eq!(options.field_separator.as_deref(), Some(&b":"[..]));
    assert_eq!(options.directories, ["src", "lib"].map(PathBuf::from));
}

#[test]
fn sets_record_separators() {
    for (line, input, output) in [
        ("-072", Some(":"), None),
        ("-00", Some(""), None),
        ("-0777 -l", None, None),
        ("-l -0", Some("\0"), Some("\n")),
        ("-0 -l", Some("\0"), Some("\0")),
    ] {
        let options = options(line);
        assert_eq!(options.record_separator.to_bytes(), input.map(Vec::from), "{line}");
        assert_eq!(options.output_record_separator, output.map(Vec::from), "{line}");
    }
}

#[test]
fn the_last_warning_switch_wins() {
    for (line, verbosity, deprecated) in [
        ("", Verbosity::Normal, false),
        ("-W", Verbosity::Verbose, true),
        ("-w -W0", Verbosity::Silent, false),
        ("-w -W1", Verbosity::Normal, false),
        ("-w -W:no-deprecated", Verbosity::Verbose, false),
        ("-W:no-deprecated -w", Verbosity::Verbose, true),
        ("-W:deprecated", Verbosity::Normal, true),
    ] {
        let options = options(line);
        assert_eq!((options.verbosity, options.warning_categories.deprecated), (verbosity, deprecated), "{line}");
    }
}

#[test]
fn switches_features() {
    for line in ["--disable-gems", "--disable=gem", "--disable gems,yjit"] {
        assert_eq!(options(line), Options { features: Features { gems: false, ..Features::default() }, ..options("") });
    }
    assert_eq!(options("--enable-frozen-string-literal").features.frozen_string_literal, Some(true));
    assert_eq!(
        options("--enable=x -W:y").warnings,
        ["unknown argument for --enable: 'x'", "unknown warning category: 'y'"]
    );
    assert_eq!(options("--yjit --yjit-call-threshold=1 --zjit"), options(""));
}

#[test]
fn reads_the_compilers_switches() {
    let jit = options("--stress=deopt --trace-deopt=json --dump=ir,asm --jit-threshold=7 --jit-code-limit=2").jit;
    assert_eq!((jit.mode(), jit.trace_deopt), (JitMode::Eager, Some(TraceFormat::Json)));
    assert_eq!((jit.dump_ast, jit.dump_ir, jit.dump_asm), (false, true, true));
    assert_eq!((jit.threshold, jit.code_limit), (Some(7), Some(2 << 20)));
    assert_eq!(options("--jit=sync --stress=deopt").jit.mode(), JitMode::Sync);
    assert_eq!(options("--stress=gc").jit.mode(), JitMode::On);
}

#[test]
fn the_command_line_overrides_the_environment() {
    let options = running(parse_with("-W0 -Ia:b -rx -E:ascii --jit=off", " w -U -Ic -r y ", "--jit=eager --jit-stats"));
    assert_eq!(options.verbosity, Verbosity::Silent);
    assert_eq!(options.load_paths, ["a", "b", "c"].map(PathBuf::from));
    assert_eq!(options.requires, words("x y"));
    assert_eq!(options.internal_encoding.as_deref(), Some("ascii"));
    assert_eq!((options.jit.mode(), options.jit.stats), (JitMode::Off, true));
    assert_eq!(running(parse_with("--disable=all", "-w", "")).verbosity, Verbosity::Normal);
    assert_eq!(running(parse_with("", "-v", "")).script, Script::Stdin);
}

#[test]
fn rejects_bad_options() {
    for (line, rubyopt, trubyopt, message) in [
        ("-wZ", "", "", "invalid option -Z  (-h will show valid options)"),
        ("--version=3", "", "", "invalid option --version=3  (-h will show valid options)"),
        ("repl a.rb", "", "", "repl takes no program; load one with -r./file"),
        ("-e", "", "", "no code specified for -e"),
        ("--enable", "", "", "missing argument for --enable"),
        ("--encoding a:b:c", "", "", "extra argument for --encoding: c"),
        ("-Eascii:ascii -U", "", "", "default_internal already set to ascii"),
        ("--backtrace-limit=-2", "", "", "wrong limit for backtrace length"),
        ("--jit=fast", "", "", "invalid argument for --jit: 'fast' (expected on, off, sync or eager)"),
        ("--stress", "", "", "missing argument for --stress (expected --stress= and deopt, gc or failure)"),
        ("", "-wn", "", "invalid switch in RUBYOPT: -n"),
        ("", "", "--version", "invalid switch in TRUBYOPT: --version"),
    ] {
        assert_eq!(parse_with(line, rubyopt, trubyopt).unwrap_err().to_string(), format!("{message} (RuntimeError)"));
    }
}

#[test]
fn enters_a_script_at_its_ruby_shebang() {
    let start = |offset, line| Ok(ScriptStart { offset, line });
    let mut plain = options("-W0");
    assert_eq!(plain.enter_script(b"p 1\n#!ruby -w\n"), start(0, 1));
    assert_eq!(plain.verbosity, Verbosity::Silent);
    assert_eq!(plain.enter_script(b"#!/usr/bin/env -S truby -w --jit=off\r\np 1"), start(0, 1));
    assert_eq!((plain.verbosity, plain.jit.mode()), (Verbosity::Verbose, JitMode::Off));
    assert_eq!(plain.enter_script(b"#!/bin/sh\nexit\n#!ruby\n"), start(15, 3));
    assert_eq!(options("-x").enter_script(b"text\n#!ruby"), start(5, 2));
    assert_eq!(options("-x").enter_script(b"p 1").unwrap_err().class, "LoadError");
}

#[test]
fn turns_script_switches_into_globals() {
    let mut given = options("-s a.rb -a-b -c=d=e -- -f");
    let switch = |name: &str, value: Option<&str>| ScriptSwitch { name: name.into(), value: value.map(Vec::from) };
    assert_eq!(given.take_script_switches(), Ok(vec![switch("$a_b", None), switch("$c", Some("d=e"))]));
    assert_eq!(given.arguments, words("-f"));
    assert_eq!(options("a.rb -a").take_script_switches(), Ok(vec![]));
    assert_eq!(options("-s a.rb -a.b").take_script_switches().unwrap_err().class, "NameError");
}
