//! Lists the files of the course, so that `course init` can write them out wherever it runs.
//! A handout has none of them, and its program is built with an empty list.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut names = Vec::new();
    for part in ["course.toml", "starters", "checks", "solutions", "scenes"] {
        if !Path::new(part).exists() {
            continue;
        }
        println!("cargo::rerun-if-changed={part}");
        match fs::read_dir(part) {
            Ok(files) => {
                for file in files {
                    names.push(format!("{part}/{}", file?.file_name().display()));
                }
            }
            Err(_) => names.push(part.into()),
        }
    }
    names.retain(|name| [".rs", ".toml", ".md"].iter().any(|ending| name.ends_with(ending)));
    names.retain(|name| !name.contains("/."));
    names.sort();
    let entry = |name: &String| {
        format!(
            "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?}))),\n"
        )
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets this")).join("built_in.rs");
    fs::write(out, format!("&[\n{}]", names.iter().map(entry).collect::<String>()))
}
