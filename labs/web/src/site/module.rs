//! Compiles the labs to one WebAssembly module.

use crate::{Result, root};
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";

pub struct Module {
    /// The module, gzipped here because many servers would send it as it is.
    pub download: Vec<u8>,
    /// The JavaScript through which it reaches the browser.
    pub bindings: String,
}

fn tool(variable: &str, usual: &str) -> Command {
    let mut command = Command::new(std::env::var_os(variable).unwrap_or(OsString::from(usual)));
    command.current_dir(root());
    command
}

/// Without this, the user would get a page of "can't find crate for `core`".
fn check_installed(target: &str) -> Result<()> {
    let asked = tool("RUSTC", "rustc").args(["--print=target-libdir", "--target", target]).output();
    let asked = asked.map_err(|fault| {
        format!("rustc could not be run: {fault}\nInstall Rust from https://rustup.rs")
    })?;
    if Path::new(String::from_utf8_lossy(&asked.stdout).trim()).is_dir() {
        return Ok(());
    }
    Err(format!(
        "this Rust cannot build for the browser yet. Run this once, then `cargo site` again:\n\n    \
         rustup target add {target}\n\n\
         If your Rust did not come from rustup, install its package for {target}."
    ))
}

pub fn build(target_folder: &Path, quick: bool) -> Result<Module> {
    check_installed(TARGET)?;
    let profile = if quick { "browser-quick" } else { "browser" };
    let built = tool("CARGO", "cargo")
        .args(["build", "--package", "web", "--lib", "--target", TARGET, "--profile", profile])
        .arg("--target-dir")
        .arg(target_folder)
        .status()
        .map_err(|fault| format!("cargo could not be run: {fault}"))?;
    if !built.success() {
        return Err("the labs did not compile for the browser. The reason is above.".into());
    }
    println!("Packing the labs.");
    let mut bound = wasm_bindgen_cli_support::Bindgen::new()
        .input_path(target_folder.join(TARGET).join(profile).join("web.wasm"))
        .typescript(false)
        .remove_name_section(true)
        .demangle(false)
        // A plain script, unlike a module, runs whatever type the server gives it.
        .no_modules(true)
        .and_then(|bindgen| bindgen.generate_output())
        .map_err(|fault| format!("the labs could not be bound to JavaScript: {fault:#}"))?;
    let level = if quick { flate2::Compression::fast() } else { flate2::Compression::best() };
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), level);
    let download = gzip.write_all(&bound.wasm_mut().emit_wasm()).and_then(|()| gzip.finish());
    let download = download.map_err(|fault| format!("the labs could not be packed: {fault}"))?;
    Ok(Module { download, bindings: bound.js().into() })
}

#[test]
fn a_missing_target_is_named_with_the_command_that_adds_it() {
    // This one has no standard library to install.
    let message = check_installed("msp430-none-elf").unwrap_err();
    assert!(message.contains("rustup target add msp430-none-elf"), "{message}");
}
