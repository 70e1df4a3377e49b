//! The `truby` command.

use std::process::ExitCode;

use truby::options::{self, Command, Environment};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match options::parse(&arguments, &Environment::of_process()) {
        Ok(Command::Spec(arguments)) => truby_specs::main(&arguments),
        Ok(Command::Help) => {
            print!("{}", options::HELP);
            ExitCode::SUCCESS
        }
        Ok(Command::Run(_) | Command::Version | Command::Copyright) => {
            eprintln!("truby: this build has no interpreter (NotImplementedError)");
            ExitCode::FAILURE
        }
        Err(error) => {
            eprintln!("truby: {error}");
            ExitCode::FAILURE
        }
    }
}
