//! Finding the standard library and gems, in mock installations of CRuby.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const TRUBY: &str = env!("CARGO_BIN_EXE_truby");
const LIBRARY: &str = "cruby/lib/ruby/4.0.0";

const RUBYGEMS: &str = r##"
puts "RubyGems"
module Gem
  def self.ruby_engine = RUBY_ENGINE
  def self.ruby_version = RUBY_VERSION
  def self.path = [File.expand_path("gems")]
  def self.try_activate(feature) = feature == "gemmed" && $LOAD_PATH.unshift("#{path[0]}/lib")
end
require "rubygems/defaults/#{RUBY_ENGINE}"
module Kernel
  private def gem(name) = puts("gem #{name}")
end
"##;

struct Machine(TempDir);

impl Machine {
    /// `cruby/` has the default layout, and a `ruby` that answers nothing.
    fn new() -> Self {
        let machine = Self(tempfile::tempdir().unwrap());
        machine.write("cruby/bin/ruby", "#!/bin/sh\n");
        machine.write(&format!("{LIBRARY}/arch/rbconfig.rb"), "");
        machine.write(&format!("{LIBRARY}/plain.rb"), "puts :plain");
        machine.write(&format!("{LIBRARY}/rubygems.rb"), RUBYGEMS);
        machine.write("gems/lib/gemmed.rb", "puts :gemmed");
        machine
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn write_shim(&self, version: &str) {
        let library = self.path(LIBRARY);
        let answer = format!("printf '%s\\0%s\\0%s\\0%s' ruby {version} rubylibdir '{}'", library.display());
        self.write("shims/ruby", &format!("#!/bin/sh\necho >> asked\n{answer}\n"));
    }

    /// All that truby prints with only `folder` on the PATH.
    fn run_with(&self, folder: &str, chosen: &str, arguments: &[&str]) -> String {
        let mut command = Command::new(TRUBY);
        command.env_clear().env("PATH", self.path(folder)).env("TRUBY_RUBY", chosen).current_dir(self.path(""));
        let output = command.args(arguments).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    fn run(&self, program: &str) -> String {
        self.run_with("cruby/bin", "", &["-e", program])
    }
}

#[track_caller]
fn assert_says(output: String, text: &str) {
    assert!(output.contains(text), "{text:?} is not in {output:?}");
}

#[test]
fn the_standard_library_loads_once_and_without_rubygems() {
    assert_eq!(Machine::new().run("p require('plain'), require('plain')"), "plain\ntrue\nfalse\n");
}

#[test]
fn truby_ruby_wins_over_the_path() {
    let machine = Machine::new();
    machine.write_shim("3.1.2");
    assert_eq!(machine.run_with("shims", "cruby/bin/ruby", &["-rplain", "-e", "1"]), "plain\n");
    assert_says(machine.run_with("cruby/bin", "absent", &["-rplain", "-e", "1"]), "TRUBY_RUBY names absent");
}

#[test]
fn a_shim_is_asked_once_and_only_after_a_miss() {
    let machine = Machine::new();
    machine.write_shim("4.0.1");
    assert_eq!(machine.run_with("shims", "", &["-rmonitor", "-e", "p Monitor"]), "Monitor\n");
    assert!(!machine.path("asked").exists());
    assert_eq!(machine.run_with("shims", "", &["-rplain", "-rgemmed", "-e", "p $?"]), "plain\nRubyGems\ngemmed\nnil\n");
    assert_eq!(fs::read(machine.path("asked")).unwrap().len(), 1);
}

#[test]
fn the_error_says_why_there_is_no_cruby() {
    let machine = Machine::new();
    let error = |folder| machine.run_with(folder, "", &["-rplain", "-e", "1"]);
    assert_says(error("empty"), "there is none on the PATH. Install CRuby 4.0");
    assert_says(machine.run_with("empty", "", &["-S", "rake"]), "-- rake (truby takes the standard library");
    machine.write_shim("3.1.2");
    assert_says(error("shims"), "is Ruby 3.1.2, which is too old");
    symlink(TRUBY, machine.path("gems/ruby")).unwrap();
    assert_says(error("gems"), "gems/ruby is truby");
}

#[test]
fn rubygems_starts_on_demand() {
    let machine = Machine::new();
    assert_eq!(machine.run("p 1; require 'gemmed'"), "1\nRubyGems\ngemmed\n");
    assert_eq!(machine.run("p 1; p Gem.ruby_engine"), "1\nRubyGems\n\"ruby\"\n");
    assert_eq!(machine.run("gem 'a'; gem 'b'"), "RubyGems\ngem a\ngem b\n");
    let disabled = machine.run_with("cruby/bin", "", &["--disable-gems", "-e", "p defined?(Gem); require 'gemmed'"]);
    assert_says(disabled, "nil\n-e:1:in 'Kernel#require': cannot load such file -- gemmed (LoadError)");
}

#[test]
fn rubygems_knows_the_bundled_gems() {
    let machine = Machine::new();
    machine.write(&format!("{LIBRARY}/bundled_gems.rb"), "module Gem::BUNDLED_GEMS; end");
    assert_eq!(machine.run("p Gem::BUNDLED_GEMS"), "RubyGems\nGem::BUNDLED_GEMS\n");
}

#[test]
fn built_in_libraries_win_over_all_but_the_programs_own() {
    let machine = Machine::new();
    for folder in [LIBRARY, "gems/lib", "own"] {
        machine.write(&format!("{folder}/monitor.rb"), "puts :other");
    }
    assert_eq!(machine.run("require 'gemmed'; require 'monitor'; p Monitor"), "RubyGems\ngemmed\nMonitor\n");
    assert_eq!(machine.run("$: << 'own'; require 'monitor'"), "other\n");
    machine.write("gems/monitor-1.0/lib/monitor.rb", "puts :other");
    for folder in [LIBRARY, "gems/monitor-1.0/lib"] {
        assert_eq!(machine.run_with("cruby/bin", "", &["-I", folder, "-rmonitor", "-e", "p Monitor"]), "Monitor\n");
    }
}

#[test]
fn a_c_extension_is_named() {
    let machine = Machine::new();
    machine.write(&format!("{LIBRARY}/arch/native.so"), "");
    assert_says(machine.run("require 'native'"), "native.so is a C extension, and truby does not have it (LoadError)");
}

#[test]
fn a_script_is_found_behind_its_shim() {
    let machine = Machine::new();
    machine.write("shims/tool", "#!/bin/sh\nexec manager tool\n");
    machine.write("cruby/bin/tool", "#!/usr/bin/env ruby\nputs RUBY_ENGINE");
    assert_eq!(machine.run_with("shims", "cruby/bin/ruby", &["-S", "tool"]), "truby\n");
}

#[test]
fn did_you_mean_waits_for_an_error_that_it_could_add_to() {
    let machine = Machine::new();
    let library = "puts :loaded
        module DidYouMean; module Correctable; def detailed_message(**) = super + '?'; end; end
        NameError.prepend(DidYouMean::Correctable)";
    machine.write(&format!("{LIBRARY}/did_you_mean.rb"), library);
    assert_eq!(machine.run("absent rescue raise 'no', cause: nil"), "-e:1:in '<main>': no (RuntimeError)\n");
    let error = "-e:1:in '<main>': uninitialized constant A (NameError)";
    assert_eq!(machine.run("A"), format!("loaded\n{error}?\n"));
    assert_eq!(machine.run_with("cruby/bin", "", &["--disable-did_you_mean", "-e", "A"]), format!("{error}\n"));
    assert_eq!(machine.run_with("empty", "", &["-e", "A"]), format!("{error}\n"));
}

#[test]
fn bundler_restarts_in_truby() {
    let machine = Machine::new();
    let manager = "module Bundler; class SelfManager; def restart = Kernel.exec({}, './bundle'); end; end";
    machine.write(&format!("{LIBRARY}/bundler/self_manager.rb"), manager);
    machine.write("bundle", "#!/usr/bin/env ruby\nputs RUBY_ENGINE");
    assert_eq!(machine.run("require 'bundler/self_manager'; Bundler::SelfManager.new.restart"), "truby\n");
}

#[test]
fn env_prints_what_was_found() {
    let machine = Machine::new();
    assert_says(machine.run_with("cruby/bin", "", &["env"]), "cruby/bin/ruby (from PATH)");
    assert_says(machine.run_with("empty", "", &["env"]), "there is none on the PATH");
}

#[test]
fn yaml_events_make_a_round_trip() {
    let machine = Machine::new();
    let psych = "module Psych; class SyntaxError < StandardError; def initialize(*all) = super(all[1].to_s); end; end";
    machine.write(&format!("{LIBRARY}/psych/syntax_error.rb"), psych);
    let copy = |yaml: &str| {
        machine.run(&format!(
            "require 'psych.so'; class Psych::Handler; def event_location(*) = nil; end
             Psych::Parser.new.send(:_native_parse, Psych::Emitter.new($stdout), {yaml:?}, nil)"
        ))
    };
    let yaml = "%YAML 1.1\n---\na: &x !t [1, 'b', {c: \"d\"}]\ne: *x\nf: |\n  g\nh:\n...\n";
    assert_eq!(copy(yaml), yaml);
    assert_eq!(copy("a: |\n b"), "a: |-\n  b\n");
    let yaml = "%TAG !t! tag:a,2020:\n--- !t!b\n- \"\\U0001F389\"\n";
    assert_eq!(copy(yaml), yaml);
    assert_says(copy("!<%C3%A9> a"), "cannot write the non-ASCII tag");
    assert_says(copy("a: 1\nb: c: d"), "2 (Psych::SyntaxError)");
}
