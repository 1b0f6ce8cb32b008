//! Lists of values as they are typed, and the command line that makes a study again.

use super::Options;
use crate::scene::key;
use crate::{Error, Result, Scene, Value, printable};

/// The keys that have flags of their own.
pub(super) const DT: &str = key::run::DT.path;
pub(super) const INTEGRATOR: &str = key::run::INTEGRATOR.path;
pub(super) const SOLVER: &str = key::run::SOLVER.path;

/// A swept key and its checked values.
pub(super) struct List {
    pub key: String,
    pub values: Vec<Value>,
    /// The flag that asks for it, and the flag's value.
    pub flag: [String; 2],
}

impl List {
    pub fn parse(scene: &Scene, key: &str, text: &str) -> Result<Self> {
        let (key, items) = (key.trim(), split(text));
        let flag = match key {
            DT | INTEGRATOR | SOLVER => [key.replace("run.", "--"), items.join(",")],
            _ => ["--vary".into(), format!("{key}={}", items.join(","))],
        };
        let shown: String = flag.join(" ").chars().take(100).collect();
        if items.iter().any(|item| item.is_empty()) {
            let cause = if items.len() == 1 { "the list is empty" } else { "a value is missing" };
            let fix = "put one comma between values, as in 0.01,0.001";
            return Err(Error::new(cause, fix).in_file(shown));
        }
        // "0,01" is one number with a decimal comma, though it splits into two.
        let fraction = |item: &&str| {
            item.len() > 1 && item.starts_with('0') && item.as_bytes()[1].is_ascii_digit()
        };
        if items[1..].iter().any(fraction) {
            let fix = "write decimals with a point, as in 0.01,0.001";
            return Err(Error::new("this looks like a decimal comma", fix).in_file(shown));
        }
        let check = |item: &&str| {
            let mut changed = scene.clone();
            changed.set_by_flag(&shown, key, item)?;
            changed.get(key).ok_or_else(|| {
                Error::new(format!("{key} is not one value"), "name a key in it").in_file(&shown)
            })
        };
        Ok(Self { key: key.into(), values: items.iter().map(check).collect::<Result<_>>()?, flag })
    }
}

/// Splits at the commas that are outside brackets and quotes, so that a vector is one item.
pub fn split(text: &str) -> Vec<&str> {
    let (mut depth, mut quote) = (0, None);
    let is_separator = |c: char| {
        match (c, quote) {
            (_, Some(open)) if c == open => quote = None,
            (_, Some(_)) => {}
            ('"' | '\'', _) => quote = Some(c),
            ('[' | '(' | '{', _) => depth += 1,
            (']' | ')' | '}', _) => depth -= 1,
            _ => {}
        }
        c == ',' && depth <= 0 && quote.is_none()
    };
    text.split(is_separator).map(str::trim).collect()
}

/// The command that makes a study again: `verb` on `scene`, with the study's own `flags`.
pub(super) fn command(verb: &str, scene: &Scene, flags: &[String], options: &Options) -> String {
    let mut words = vec![options.lab.clone(), verb.into()];
    if options.by_name {
        words.push(path_argument(scene.name()));
        words.extend(scene.changes().into_iter().flat_map(|change| ["--set".into(), change]));
    } else {
        words.push("scene.toml".into());
    }
    words.extend_from_slice(flags);
    with_options(words, options)
}

/// A file's name, such that it is not taken for a flag.
pub(super) fn path_argument(name: &str) -> String {
    if name.starts_with('-') { format!("./{name}") } else { name.into() }
}

/// `words` and the flags for `options`, as one line.
pub(super) fn with_options(mut words: Vec<String>, options: &Options) -> String {
    words.extend(["--tolerance".into(), format!("{:?}", options.tolerance)]);
    let switches = [("--numerical", options.numerical), ("--lossless", options.lossless)];
    words.extend(switches.iter().filter(|switch| switch.1).map(|switch| switch.0.into()));
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// A word that stays one word, and only text, in this system's shell: sh or PowerShell.
fn quoted(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+=.,/:".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.into();
    }
    let escape = |c: char| match c {
        // PowerShell takes curly quotes for straight ones.
        '\'' | '\u{2018}'..='\u{201b}' if cfg!(windows) => format!("{c}{c}"),
        '\'' => r"'\''".into(),
        c => c.into(),
    };
    format!("'{}'", printable(word).chars().map(escape).collect::<String>())
}
