//! `truby spec`, the conformance runner, and the means of running a Ruby that the tests and benchmarks share.
//!
//! Everything here treats a Ruby as a binary, and knows nothing of truby's internals.

mod arguments;
mod baseline;
pub mod corpus;
mod example;
mod mspec;
#[allow(unsafe_code)]
pub mod process;
pub mod random;
mod report;
mod selection;
mod tags;
mod transcript;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use rayon::prelude::*;

use arguments::Arguments;
use baseline::Baseline;
use corpus::Corpus;
use mspec::{Mspec, Target};
use report::{FileReport, Progress};
use tags::Tags;

/// Runs `truby spec` with the arguments that follow it.
///
/// The status is 0 when the results agree with the tags, 1 when they do not, and 2 when the specs could not be run.
pub fn main(arguments: &[OsString]) -> ExitCode {
    match run(arguments) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            let reader_left = error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe);
            if !reader_left {
                eprintln!("truby spec: {error:#}");
            }
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &[OsString]) -> Result<bool> {
    let Some(arguments) = Arguments::parse(arguments)? else {
        io::stdout().write_all(arguments::HELP.as_bytes())?;
        return Ok(true);
    };
    let corpus = Corpus::locate()?;
    let mspec = Mspec::new(&corpus)?;
    let target = Target::new(&arguments)?;
    let tags = Tags::locate(&arguments)?;
    let baseline = if arguments.baseline { Baseline::new(&corpus, &mspec) } else { None };

    let files = if arguments.tagged {
        selection::spec_files_in(&tags.folders()?, &mspec.specs, &arguments.paths)?
    } else {
        selection::spec_files(&mspec.specs, &arguments.paths)?
    };
    if files.is_empty() {
        writeln!(io::stdout(), "No folder to run has tags, so there is nothing to check.")?;
        return Ok(true);
    }

    let progress = Progress::new(files.len());
    let check = |file: &String| -> Result<FileReport> {
        let known = tags.read(file)?;
        let run = mspec.run(&target, file, &arguments.examples, arguments.limits)?;
        let reference = baseline.as_ref().map(|baseline| baseline.passing(file, &arguments.examples)).transpose()?;
        let report = FileReport::new(file, run, &known, reference, arguments.examples.is_empty());
        progress.advance(&report);
        Ok(report)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.jobs).build()?;
    let reports = pool.install(|| files.par_iter().with_max_len(1).map(check).collect::<Result<Vec<_>>>());
    drop(progress);
    let reports = reports?;

    // Files come first, so that a reader who closes the pipe early loses none of them.
    if arguments.write_tags {
        reports.iter().try_for_each(|report| tags.write(&report.file, &report.examples))?;
        tags.keep_folders(&mspec.specs, &files)?;
    }
    let saved = report::save(&reports, &arguments);
    report::print(&mut io::stdout().lock(), &reports, &arguments)?;
    saved.context("cannot write the report")?;
    Ok(arguments.write_tags || reports.iter().all(FileReport::agrees_with_tags))
}
