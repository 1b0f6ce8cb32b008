//! `cargo run -p archive` builds the programs for this system, and packs them into one zip file
//! with the manual, the scenes and the licences.

mod licences;

use flate2::{Compression, write::DeflateEncoder};
use rawzip::{CompressionMethod, ZipArchiveWriter};
use serde_json::Value as Json;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const PROGRAMS: [&str; 5] = ["bead", "springs", "cloth", "linkage", "course"];
const REGULAR_FILE: u32 = 0o100_000;
const USAGE: &str = "Usage: cargo run -p archive -- [--debug] [--out FOLDER]

  --debug       pack the development build, which is quicker to make
  --out FOLDER  where the archive goes [default: target/archive]";

fn main() -> ExitCode {
    let (mut debug, mut out, mut args) = (false, None, std::env::args_os().skip(1));
    while let Some(arg) = args.next() {
        match arg.to_str() {
            Some("--debug") => debug = true,
            Some("--out") if args.len() > 0 => out = args.next().map(PathBuf::from),
            Some("--help" | "-h") => {
                println!("{USAGE}");
                return ExitCode::SUCCESS;
            }
            _ => {
                eprintln!("error: cannot make sense of {}\n\n{USAGE}", arg.display());
                return ExitCode::from(2);
            }
        }
    }
    match archive(debug, out) {
        Ok(path) => println!("{}", path.display()),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap_or(Path::new(".")).into()
}

/// What cargo prints. Its progress and its errors go to the terminal.
fn cargo(args: &[&str]) -> Result<String> {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    let output = command.current_dir(root()).args(args).stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("cargo {} failed", args[0]).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Builds the programs, and returns their paths.
fn build(debug: bool) -> Result<Vec<PathBuf>> {
    let mut args = vec!["build", "--locked", "--workspace"];
    args.push("--message-format=json-render-diagnostics");
    args.extend(PROGRAMS.iter().flat_map(|name| ["--bin", name]));
    if !debug {
        // With its C runtime built in, a Windows program needs no Visual C++ redistributable.
        let runtime =
            "target.'cfg(target_env = \"msvc\")'.rustflags = ['-Ctarget-feature=+crt-static']";
        args.extend(["--release", "--config", runtime]);
    }
    let executable =
        |line| Some(serde_json::from_str::<Json>(line).ok()?["executable"].as_str()?.into());
    Ok(cargo(&args)?.lines().filter_map(executable).collect())
}

fn archive(debug: bool, out: Option<PathBuf>) -> Result<PathBuf> {
    let metadata =
        cargo(&["metadata", "--locked", "--format-version=1", "--filter-platform=host-tuple"])?;
    let metadata: Json = serde_json::from_str(&metadata)?;
    let target = Path::new(metadata["target_directory"].as_str().unwrap_or("target"));
    let out = out.unwrap_or_else(|| target.join("archive"));
    fs::create_dir_all(&out).map_err(at(&out))?;

    let mut files = vec![("THIRD-PARTY.txt".into(), 0o644, licences::notices(&metadata)?.into())];
    for program in build(debug)? {
        files.push((name_of(&program), 0o755, fs::read(&program).map_err(at(&program))?));
    }
    for name in ["README.md", "LICENSE", "docs"] {
        gather(&root().join(name), name.into(), &mut files)?;
    }
    for lab in PROGRAMS {
        let scenes = root().join("labs").join(lab).join("scenes");
        if scenes.is_dir() {
            gather(&scenes, format!("scenes/{lab}"), &mut files)?;
        }
    }
    files.sort();

    let (version, system) = (env!("CARGO_PKG_VERSION"), std::env::consts::OS);
    let build = if debug { "-debug" } else { "" };
    let folder = format!("constraint-labs-{version}-{system}-{}{build}", std::env::consts::ARCH);
    let (path, draft) = (out.join(format!("{folder}.zip")), out.join(format!("{folder}.part")));
    let packed = pack(&draft, &folder, &files, debug).and_then(|()| Ok(fs::rename(&draft, &path)?));
    if let Err(fault) = packed {
        let _ = fs::remove_file(&draft);
        return Err(format!("{}: {fault}", path.display()).into());
    }
    Ok(path)
}

/// A file's name in the archive, its Unix permissions and its contents.
type Entry = (String, u32, Vec<u8>);

/// Adds the file at `path`, or all that the folder there holds, under `name`.
fn gather(path: &Path, name: String, files: &mut Vec<Entry>) -> Result<()> {
    if !path.is_dir() {
        files.push((name, 0o644, fs::read(path).map_err(at(path))?));
        return Ok(());
    }
    for entry in fs::read_dir(path).map_err(at(path))? {
        let inner = entry?.path();
        if !name_of(&inner).starts_with('.') {
            gather(&inner, format!("{name}/{}", name_of(&inner)), files)?;
        }
    }
    Ok(())
}

fn pack(path: &Path, folder: &str, files: &[Entry], debug: bool) -> Result<()> {
    let mut zip = ZipArchiveWriter::new(File::create(path)?);
    for (name, mode, contents) in files {
        // Compressing a development build would take longer than making it.
        let as_it_is = debug && contents.len() > 1 << 20;
        let method = if as_it_is { CompressionMethod::STORE } else { CompressionMethod::DEFLATE };
        let name = format!("{folder}/{name}");
        let file = zip.new_file(&name).compression_method(method);
        let (mut entry, checksum) = file.unix_permissions(REGULAR_FILE | mode).start()?;
        let mut summed = checksum.wrap(std::io::sink());
        summed.write_all(contents)?;
        if as_it_is {
            entry.write_all(contents)?;
        } else {
            let mut encoder = DeflateEncoder::new(&mut entry, Compression::default());
            encoder.write_all(contents)?;
            encoder.finish()?;
        }
        entry.finish(summed.finish()?.1)?;
    }
    Ok(zip.finish()?.sync_all()?)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Puts the path into a message about a file.
fn at(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |fault| format!("{}: {fault}", path.display())
}
