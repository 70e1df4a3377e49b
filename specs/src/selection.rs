//! Which spec files a list of paths means. A file is known by its path inside the checkout.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

const DEFAULT_FOLDERS: [&str; 3] = ["language", "core", "command_line"];

/// Naming a folder above one of these does not run it.
const ONLY_WHEN_NAMED: &[&str] = &[
    // These try exploits, build C extensions or, as root, renice every process of the user.
    "security",
    "optional/capi",
    "core/process/setpriority_spec.rb",
    // These use the network.
    "library/drb",
    "library/net-ftp",
    "library/net-http",
    "library/open-uri",
    "library/openssl",
    "library/resolv",
    "library/socket",
    // These are CRuby's own tooling.
    "library/coverage",
    "library/expect",
    "library/fiddle",
    "library/irb",
    "library/mkmf",
    "library/objectspace",
    "library/readline",
    "library/ripper",
    "library/syslog",
    "library/win32ole",
];

/// The spec files under `paths`, sorted. `checkout` is a real path.
pub fn spec_files(checkout: &Path, paths: &[PathBuf]) -> Result<Vec<String>> {
    let defaults = DEFAULT_FOLDERS.map(PathBuf::from);
    let mut files = BTreeSet::new();
    for path in if paths.is_empty() { &defaults } else { paths } {
        let mut found = false;
        let walk = WalkDir::new(resolve(checkout, path)?).into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !runs_only_when_named(checkout, entry.path())) {
            let file = entry?.path().strip_prefix(checkout)?.to_string_lossy().into_owned();
            if file.ends_with("_spec.rb") {
                found = true;
                files.insert(file);
            }
        }
        ensure!(found, "{} holds no *_spec.rb file", path.display());
    }
    Ok(files.into_iter().collect())
}

/// The spec files that are in one of `folders`, and are under `paths` if there are any.
pub fn spec_files_in(folders: &[PathBuf], checkout: &Path, paths: &[PathBuf]) -> Result<Vec<String>> {
    let mut files = spec_files(checkout, if paths.is_empty() { folders } else { paths })?;
    files.retain(|file| folders.iter().any(|folder| Path::new(file).starts_with(folder)));
    Ok(files)
}

pub fn runs_only_when_named(checkout: &Path, folder: &Path) -> bool {
    folder.strip_prefix(checkout).is_ok_and(|folder| ONLY_WHEN_NAMED.iter().any(|named| folder == Path::new(named)))
}

fn resolve(checkout: &Path, path: &Path) -> Result<PathBuf> {
    let mut with_suffix = path.as_os_str().to_owned();
    with_suffix.push("_spec.rb");
    [checkout.join(path), checkout.join(&with_suffix), path.into(), with_suffix.into()]
        .iter()
        .filter_map(|candidate| candidate.canonicalize().ok())
        .find(|candidate| candidate.starts_with(checkout))
        .with_context(|| format!("{} is not a folder or a spec file in {}", path.display(), checkout.display()))
}

/// The row of the table that a file counts in: `language`, or one class such as `core/array`.
pub fn folder_of(file: &str) -> &str {
    let depth = if file.starts_with("language/") { 1 } else { 2 };
    file.match_indices('/').take(depth).last().map_or("", |(end, _)| &file[..end])
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn select(paths: &[&str]) -> Result<Vec<String>> {
        in_checkout(|checkout| spec_files(checkout, &to_paths(paths)))
    }

    fn to_paths(paths: &[&str]) -> Vec<PathBuf> {
        paths.iter().map(PathBuf::from).collect()
    }

    fn in_checkout(select: impl FnOnce(&Path) -> Result<Vec<String>>) -> Result<Vec<String>> {
        let root = tempfile::tempdir()?;
        let checkout = root.path().canonicalize()?.join("spec");
        for file in [
            "command_line/e_spec.rb",
            "core/nil/a_spec.rb",
            "core/nil/fixtures/classes.rb",
            "language/if_spec.rb",
            "library/ripper/d_spec.rb",
            "library/socket/b_spec.rb",
            "library/zlib/f_spec.rb",
            "security/c_spec.rb",
            "../outside_spec.rb",
        ] {
            fs::create_dir_all(checkout.join(file).parent().unwrap())?;
            fs::write(checkout.join(file), "")?;
        }
        select(&checkout)
    }

    #[test]
    fn finds_each_file_once() {
        assert_eq!(select(&["core/nil/a", "core", "core/nil/a_spec.rb"]).unwrap(), ["core/nil/a_spec.rb"]);
    }

    #[test]
    fn leaves_out_what_must_be_named() {
        let ordinary = ["command_line/e_spec.rb", "core/nil/a_spec.rb", "language/if_spec.rb"];
        assert_eq!(select(&[]).unwrap(), ordinary);
        assert_eq!(select(&["core/.."]).unwrap(), [&ordinary[..], &["library/zlib/f_spec.rb"]].concat());
        assert_eq!(select(&["library"]).unwrap(), ["library/zlib/f_spec.rb"]);
        assert_eq!(select(&["library/socket"]).unwrap(), ["library/socket/b_spec.rb"]);
    }

    #[test]
    fn paths_narrow_the_tagged_folders() {
        let select = |folders, paths| {
            in_checkout(|checkout| spec_files_in(&to_paths(folders), checkout, &to_paths(paths))).unwrap()
        };
        let tagged = &["core/nil", "language"];
        assert_eq!(select(tagged, &[]), ["core/nil/a_spec.rb", "language/if_spec.rb"]);
        assert_eq!(select(tagged, &["core", "command_line"]), ["core/nil/a_spec.rb"]);
        assert_eq!(select(tagged, &["language/if"]), ["language/if_spec.rb"]);
        assert!(select(&[], &[]).is_empty());
    }

    #[test]
    fn rejects_paths_that_hold_no_specs() {
        for path in ["core/missing", "core/nil/fixtures", "../outside"] {
            assert!(select(&[path]).is_err(), "{path}");
        }
    }

    #[test]
    fn groups_files_by_class() {
        assert_eq!(folder_of("core/array/pack/a_spec.rb"), "core/array");
        assert_eq!(folder_of("language/regexp/a_spec.rb"), "language");
        assert_eq!(folder_of("command_line/a_spec.rb"), "command_line");
    }
}
