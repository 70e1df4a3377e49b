//! Known failures. `core/array/first_spec.rb` has its tags in `core/array/first_tags.txt`, one a line:
//!
//! ```text
//! fails(the reason):the example's name
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::arguments::Arguments;
use crate::example::{Example, Status};
use crate::selection;
use crate::transcript::stable_line;

const KINDS: [(&str, Status); 3] = [("fails", Status::Failed), ("crashes", Status::Crashed), ("hangs", Status::Hung)];
const REASON_LENGTH: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    /// A tag excuses only this kind of failure, since a crash also hides the examples after it.
    pub status: Status,
    pub reason: String,
}

/// One spec file's tags, by example name.
pub type FileTags = BTreeMap<String, Tag>;

pub struct Tags {
    /// `None` when the run uses no tags.
    root: Option<PathBuf>,
}

impl Tags {
    pub fn locate(arguments: &Arguments) -> Result<Self> {
        let root = match &arguments.tags {
            Some(root) => {
                ensure!(arguments.write_tags || root.is_dir(), "{} is not a folder", root.display());
                Some(root.clone())
            }
            None if arguments.ruby.is_some() => None,
            None => env::current_dir()?.ancestors().map(|folder| folder.join("specs/tags")).find(|root| root.is_dir()),
        };
        ensure!(root.is_some() || !(arguments.write_tags || arguments.tagged), "name the folder of tags with --tags");
        Ok(Self { root })
    }

    fn path(&self, file: &str) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join(format!("{}_tags.txt", file.strip_suffix("_spec.rb")?)))
    }

    pub fn read(&self, file: &str) -> Result<FileTags> {
        let Some(path) = self.path(file) else { return Ok(FileTags::new()) };
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            text => text.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let malformed = |number| format!("{}:{number}: a tag is written fails(reason):example name", path.display());
        lines.map(|(number, line)| parse(line).with_context(|| malformed(number))).collect()
    }

    /// Tags exactly the failures among `examples`. A tag that still holds keeps its reason.
    pub fn write(&self, file: &str, examples: &[Example]) -> Result<()> {
        let (Some(path), old) = (self.path(file), self.read(file)?) else { return Ok(()) };
        let line = |example: &Example| {
            let (kind, _) = KINDS.iter().find(|(_, status)| *status == example.status)?;
            let tag = old.get(&example.name).filter(|tag| tag.status == example.status);
            let reason = tag.map_or_else(|| reason_for(example), |tag| tag.reason.clone());
            Some(format!("{kind}({reason}):{}\n", example.name))
        };
        let text: String = examples.iter().filter_map(line).collect();
        let written = if !text.is_empty() {
            write_in_folder(&path, &text)
        } else if path.exists() {
            fs::remove_file(&path)
        } else {
            Ok(())
        };
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Marks the folders that `files` cover whole, so that git keeps one with no failures and `--tagged` runs it.
    pub fn keep_folders(&self, checkout: &Path, files: &[String]) -> Result<()> {
        let Some(root) = &self.root else { return Ok(()) };
        for folder in files.iter().map(|file| selection::folder_of(file)).collect::<BTreeSet<_>>() {
            if selection::spec_files(checkout, &[folder.into()])?.iter().all(|file| files.binary_search(file).is_ok()) {
                write_in_folder(&root.join(folder).join(".keep"), "")?;
            }
        }
        Ok(())
    }

    /// The spec folders that have a folder here, except those that run only when named, and `library`, which needs a
    /// CRuby's standard library.
    pub fn folders(&self) -> Result<Vec<PathBuf>> {
        let Some(root) = &self.root else { return Ok(Vec::new()) };
        let mut folders = BTreeSet::new();
        let is_checked = |path: &Path| path != root.join("library") && !selection::runs_only_when_named(root, path);
        for entry in WalkDir::new(root).into_iter().filter_entry(|entry| is_checked(entry.path())) {
            let entry = entry?;
            if entry.depth() > 1 && entry.file_type().is_file() {
                folders.insert(selection::folder_of(&entry.path().strip_prefix(root)?.to_string_lossy()).into());
            }
        }
        Ok(folders.into_iter().collect())
    }
}

fn parse(line: &str) -> Option<(String, Tag)> {
    let (kind, rest) = line.split_once('(')?;
    let (reason, name) = rest.split_once("):").filter(|(reason, _)| !reason.trim().is_empty())?;
    let &(_, status) = KINDS.iter().find(|(name, _)| *name == kind)?;
    Some((name.trim().to_owned(), Tag { status, reason: reason.to_owned() }))
}

/// The start of the message, less the parentheses that delimit a reason and the paths of this machine.
fn reason_for(example: &Example) -> String {
    let line = stable_line(if example.message.trim().is_empty() { example.headline() } else { &example.message });
    let words = line.split(' ').map(|word| match word.trim_start_matches(['"', '\'', '[', '(']).strip_prefix('/') {
        Some(path) if path.contains('/') => "<path>",
        _ => word,
    });
    words.collect::<Vec<_>>().join(" ").replace('(', "[").replace(')', "]").chars().take(REASON_LENGTH).collect()
}

fn write_in_folder(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewriting_follows_the_results_and_keeps_reasons() {
        let root = tempfile::tempdir().unwrap();
        let (tags, file) = (Tags { root: Some(root.path().into()) }, "core/nil/a_spec.rb");
        let path = root.path().join("core/nil/a_tags.txt");
        write_in_folder(&path, "fails(deliberate):kept\nfails(old):fixed\n").unwrap();
        let example = |name: &str, status| Example {
            name: name.into(),
            status,
            message: "f(x):\n in /home/a.rb".into(),
            backtrace: Vec::new(),
        };

        let results =
            [example("kept", Status::Failed), example("fixed", Status::Passed), example("g():", Status::Hung)];
        tags.write(file, &results).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "fails(deliberate):kept\nhangs(f[x]: in <path>):g():\n");
        assert_eq!(tags.read(file).unwrap()["g():"].status, Status::Hung);
        assert_eq!(tags.folders().unwrap(), [Path::new("core/nil")]);

        tags.write(file, &[]).unwrap();
        assert!(!path.exists());
    }

    #[test]
    fn a_tag_needs_a_known_kind_and_a_reason() {
        for line in ["fails:name", "fails():name", "slow(why):name"] {
            assert_eq!(parse(line), None);
        }
    }
}
