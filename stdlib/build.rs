//! Lists the files under `lib/`, for `src/lib.rs` to embed. A build with debug assertions lists none.

use std::path::{Path, PathBuf};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let list = if std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some() { String::new() } else { list()? };
    std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("libraries.rs"), format!("&[{list}]"))?;
    Ok(())
}

fn list() -> Result<String, Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=lib");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("lib");
    let mut list = String::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "rb") {
            list += &format!("({:?}, include_str!({path:?})),\n", path.strip_prefix(&root)?);
        }
    }
    Ok(list)
}
