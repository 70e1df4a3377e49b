//! The examples that pass on CRuby, which are the denominator of every rate.
//!
//! A file is run on CRuby when it is first needed, and the names are kept under `baseline/` in the corpus: a stamp of
//! what they depend on, then one name a line.

use std::collections::HashSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::arguments::DEFAULT_LIMITS;
use crate::corpus::Corpus;
use crate::example::Status;
use crate::mspec::{DRIVER, Mspec, Target};

pub struct Baseline<'a> {
    mspec: &'a Mspec,
    cruby: PathBuf,
    cache: PathBuf,
}

impl<'a> Baseline<'a> {
    /// `None` if the corpus has no CRuby.
    pub fn new(corpus: &Corpus, mspec: &'a Mspec) -> Option<Self> {
        Some(Self { mspec, cruby: corpus.cruby()?, cache: corpus.root.join("baseline") })
    }

    pub fn passing(&self, file: &str, filters: &[String]) -> Result<HashSet<String>> {
        let (path, stamp) = (self.cache.join(file).with_extension("txt"), self.stamp(file));
        let text = match fs::read_to_string(&path) {
            Ok(text) if text.lines().next() == Some(&stamp) => text,
            _ => {
                let examples = self.mspec.run(&Target::plain(self.cruby.clone()), file, &[], DEFAULT_LIMITS)?.examples;
                let passed = examples.iter().filter(|example| example.status == Status::Passed);
                let text = passed.fold(stamp, |text, example| text + "\n" + &example.name);
                if !examples.iter().any(|example| matches!(example.status, Status::Crashed | Status::Hung)) {
                    // A corpus that cannot be written to only makes the next run slower.
                    let _ = store(&path, &text);
                }
                text
            }
        };
        let selected = |name: &&str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
        Ok(text.lines().skip(1).filter(selected).map(str::to_owned).collect())
    }

    /// Git's index stands for the shared specs and fixtures, which change with the checkout.
    fn stamp(&self, file: &str) -> String {
        let mut hasher = DefaultHasher::new();
        DRIVER.hash(&mut hasher);
        for path in [&self.cruby, &self.mspec.specs.join(file), &self.mspec.specs.join(".git/index")] {
            fs::metadata(path).and_then(|metadata| metadata.modified()).ok().hash(&mut hasher);
        }
        format!("{:016x}", hasher.finish())
    }
}

/// Replaces the file in one step, since other runs may be reading it.
fn store(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist(path)?;
    Ok(())
}
