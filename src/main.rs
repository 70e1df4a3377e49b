//! The `truby` command.

mod output;
mod program;
mod settings;

use std::process::ExitCode;
use truby_stdlib as _;

use truby::options::{self, Command, Environment};

#[global_allocator]
static ALLOCATOR: truby_runtime::allocator::Allocator = truby_runtime::allocator::Allocator;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match options::parse(&arguments, &Environment::of_process()) {
        Ok(Command::Spec(arguments)) => truby_specs::main(&arguments),
        Ok(Command::Env) => program::print_environment(),
        Ok(Command::Help) => ExitCode::from(output::print(options::HELP.trim_end())),
        Ok(Command::Run(options)) => program::run(*options),
        Ok(Command::Version) => program::print_constant("RUBY_DESCRIPTION"),
        Ok(Command::Copyright) => program::print_constant("RUBY_COPYRIGHT"),
        Err(error) => {
            output::complain(error);
            ExitCode::FAILURE
        }
    }
}
