//! The outside material that figures are taken on. truby never downloads it.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

/// The folder that holds the checkouts and CRuby.
pub struct Corpus {
    pub root: PathBuf,
}

impl Corpus {
    /// `$TRUBY_CORPUS`, or else `~/.cache/truby`.
    pub fn locate() -> Result<Self> {
        let root = env::var_os("TRUBY_CORPUS").filter(|root| !root.is_empty()).map(PathBuf::from);
        let root = root.or_else(|| Some(env::home_dir()?.join(".cache/truby")));
        Ok(Self { root: std::path::absolute(root.context("there is no home folder: set TRUBY_CORPUS")?)? })
    }

    /// The real path of the checkout of `ruby/<name>`, or an error that says how to get it.
    pub fn checkout(&self, name: &str) -> Result<PathBuf> {
        let path = self.root.join(name);
        path.canonicalize().ok().with_context(|| {
            format!(
                "ruby/{name} is not checked out. Get it with\n\n    \
                 git clone --depth 1 https://github.com/ruby/{name} {path:?}\n\n\
                 or set TRUBY_CORPUS to the folder that holds `{name}`."
            )
        })
    }

    /// The CRuby that is the oracle and the peer, if it is installed.
    pub fn cruby(&self) -> Option<PathBuf> {
        Some(self.root.join("cruby/bin/ruby")).filter(|ruby| ruby.is_file())
    }
}
