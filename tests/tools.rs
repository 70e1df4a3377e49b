//! Rake, Bundler, minitest and RSpec, from the real CRuby of the corpus. A test that lacks its tool says so and passes.
//!
//! RSpec is found through `GEM_PATH` and `RUBYLIB` if it is not installed in that CRuby.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use tempfile::TempDir;
use walkdir::WalkDir;

const TRUBY: &str = env!("CARGO_BIN_EXE_truby");

/// A copy of `tests/tools/`, with a version manager's shims as the only Ruby programs on the PATH.
struct Project {
    folder: TempDir,
    cruby: PathBuf,
}

impl Project {
    fn needing(library: &str) -> Option<Self> {
        let corpus = std::env::var_os("TRUBY_CORPUS").map(PathBuf::from);
        let cruby = corpus.or_else(|| Some(std::env::home_dir()?.join(".cache/truby")))?.join("cruby");
        let project = Self { folder: tempfile::tempdir().unwrap(), cruby };
        let loading = project.command(&project.ruby()).args(["-r", library, "-e", ""]).output();
        if !loading.is_ok_and(|output| output.status.success()) {
            eprintln!("skipped: {} is not a CRuby with {library}", project.cruby.display());
            return None;
        }
        for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools")).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), project.path("").join(entry.file_name())).unwrap();
        }
        fs::create_dir(project.path("shims")).unwrap();
        for name in ["ruby", "rake", "bundle"] {
            let shim = project.path("shims").join(name);
            fs::write(&shim, format!("#!/bin/sh\nexec '{}/bin/{name}' \"$@\"\n", project.cruby.display())).unwrap();
            fs::set_permissions(shim, fs::Permissions::from_mode(0o755)).unwrap();
        }
        Some(project)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn ruby(&self) -> PathBuf {
        self.cruby.join("bin/ruby")
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "GEM_PATH" || name == "RUBYLIB"));
        command.env("PATH", format!("{}:/usr/bin:/bin", self.path("shims").display())).env("LANG", "C.UTF-8");
        command.env("HOME", self.path("")).current_dir(self.path(""));
        command
    }

    /// All that the program prints, but for its timings.
    fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> String {
        let output = self.command(program.as_ref()).args(arguments).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        text.split_inclusive('\n').filter(|line| !line.starts_with("Finished in")).collect()
    }

    #[track_caller]
    fn assert_same(&self, arguments: &[&str], part: &str) {
        let expected = self.run(self.ruby(), arguments);
        assert!(expected.contains(part), "{part:?} is not in {expected}");
        assert_eq!(self.run(TRUBY, arguments), expected);
    }

    fn last_change_to_cruby(&self) -> Option<SystemTime> {
        let entries = ["bin", "lib/ruby"].into_iter().flat_map(|part| WalkDir::new(self.cruby.join(part)));
        entries.map(|entry| entry.unwrap().metadata().unwrap().modified().unwrap()).max()
    }
}

#[test]
fn rake_and_bundler_stay_in_truby_and_leave_cruby_alone() {
    let Some(project) = Project::needing("rake") else { return };
    let before = project.last_change_to_cruby();
    let version = project.run(project.ruby(), &["-e", "print RUBY_VERSION"]);
    fs::write(project.path("Gemfile"), format!("ruby '{version}'\ngem 'rake'\ngem 'minitest'\n")).unwrap();
    project.run(project.ruby(), &["-S", &format!("{}/bin/bundle", project.cruby.display()), "lock", "--local"]);
    let lockfile = fs::read_to_string(project.path("Gemfile.lock")).unwrap();

    for command in [&["-S", "rake"][..], &["-S", "bundle", "exec", "rake"]] {
        let output = project.run(TRUBY, command);
        let engines: Vec<_> = output.lines().filter(|line| line.contains(" runs in ")).collect();
        assert_eq!(engines, ["rake runs in truby", "ruby runs in truby", "the test runs in truby"], "{output}");
    }
    assert_eq!(project.run(TRUBY, &["-S", "bundle", "exec", "ruby", "-e", "puts RUBY_ENGINE"]), "truby\n");
    assert_eq!(fs::read_to_string(project.path("Gemfile.lock")).unwrap(), lockfile);
    assert_eq!(project.last_change_to_cruby(), before);
}

#[test]
fn minitest_reports_as_on_cruby() {
    let Some(project) = Project::needing("minitest") else { return };
    project.assert_same(&["failing_test.rb", "--seed", "1"], "3 failures, 2 errors");
}

#[test]
fn rspec_reports_as_on_cruby() {
    let Some(project) = Project::needing("rspec") else { return };
    project.assert_same(&["-rrspec/autorun", "failing_spec.rb"], "9 examples, 9 failures");
}

#[test]
fn uncaught_errors_read_as_on_cruby() {
    let Some(project) = Project::needing("did_you_mean") else { return };
    for program in ["'a'.upcsae", "Strng", "amount = 1; amuont", "{ name: 1 }.fetch(:nmae)", "require 'optprase'"] {
        project.assert_same(&["--disable-error_highlight", "-e", program], "Did you mean?");
    }
    fs::write(project.path("broken.rb"), "warn 'old', uplevel: 1\nraise 'no'").unwrap();
    project.assert_same(&["-e", "Gem; require './broken'"], "from -e:1:in 'Kernel#require'");
}

#[test]
fn what_is_missing_is_named() {
    let Some(project) = Project::needing("net/http") else { return };
    let https =
        "require 'net/http'; Net::HTTP.get(URI(\"https://127.0.0.1:#{TCPServer.new('127.0.0.1', 0).addr[1]}\"))";
    for (program, message) in [
        (https, "OpenSSL::SSL::SSLContext is missing: truby does not have TLS"),
        ("require 'openssl/ssl'; OpenSSL::PKey::RSA", "OpenSSL::PKey::RSA is missing: truby does not have TLS"),
        ("require 'openssl/x509'; OpenSSL::X509::Certificate.new", "OpenSSL::X509::Certificate is missing"),
        ("require 'ripper'", "ripper.so is a C extension, and truby does not have it"),
        ("require 'prism'", "ffi (it is a C extension, and truby does not have it)"),
    ] {
        let output = project.run(TRUBY, &["-e", program]);
        assert!(output.contains(message), "{message:?} is not in {output}");
    }
}

#[test]
fn ruby_halves_of_built_in_libraries_work() {
    let Some(project) = Project::needing("bigdecimal/math") else { return };
    project.assert_same(&["-rbigdecimal/math", "-e", "p BigMath.PI(30), BigMath.sinh(1, 20)"], "0.314159265358979");
    project.assert_same(&["-rpathname", "-e", "p Pathname('shims').find.map(&:to_s)"], "shims/rake");
}
