//! `course doctor`: tries each thing that the course needs from the machine.

use crate::assignment::Assignment;
use crate::desk::Desk;
use crate::toolchain::{Toolchain, version};
use runner::cli::say;
use runner::{Error, Result, printable};
use std::path::Path;

/// Returns whether exercises can be checked. A missing window does not prevent that.
pub fn doctor(assignment: Option<&Path>) -> Result<bool> {
    let desk = Assignment::find(assignment).and_then(Desk::open);
    let scratch = crate::support::scratch()?;
    // Builds are tried where they will happen.
    let folder = desk.as_ref().map_or(scratch.path().into(), |desk| desk.private(""));
    let compiler = version(&folder).and_then(|version| recent(&version));
    let linker = compiler.clone().and_then(|_| Toolchain::new(&folder, false)?.prove_linker());
    let course = desk.map(|desk| {
        let Assignment { title, exercises, files, .. } = &desk.assignment;
        format!("{title}: {} exercises in {}", exercises.len(), files[0].display())
    });
    let mut well = report("course", course)? & report("toolchain", compiler.clone())?;
    if compiler.is_ok() {
        well &= report("linker", linker.map(|()| "a test program links and runs".into()))?;
    }
    if !report("display and adapter", crate::view::probe())? {
        say("         Only `course view` and the labs' windows need these.")?;
    }
    Ok(well)
}

/// The compiler's name, if it is no older than the project's.
fn recent(version: &str) -> Result<String> {
    let (name, least) = (version.lines().next().unwrap_or(""), env!("CARGO_PKG_RUST_VERSION"));
    let numbers = |text: &str| {
        text.split('.').take(2).map_while(|part| part.parse().ok()).collect::<Vec<u32>>()
    };
    if numbers(name.trim_start_matches("rustc ")) < numbers(least) {
        return Err(Error::new(format!("{name} is older than {least}"), "run `rustup update`"));
    }
    Ok(name.into())
}

fn report(what: &str, finding: Result<String>) -> Result<bool> {
    match &finding {
        Ok(text) => say(format_args!("ok       {what}: {}", printable(text)))?,
        Err(error) => say(format_args!(
            "problem  {what}: {}",
            error.to_string().replace("\n  ", "\n         ")
        ))?,
    }
    Ok(finding.is_ok())
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_are_compared_as_numbers() {
        assert!(super::recent("rustc 1.100.0-nightly (abc 2027-01-01)\nhost: x").is_ok());
        assert!(super::recent("rustc 1.9.0").is_err());
    }
}
