//! The code that the manual links to, as pages, so that the site needs no repository beside it.

use crate::pages::{add_page, escaped, up_from};
use crate::{Result, Site, read_text, root};

const KEYWORDS: &str = "as break const continue dyn else enum false fn for if impl in let loop \
                        match mod move mut pub return self Self struct trait true type use while";

/// The course's folder holds the solutions, so none of it goes on a site that students can read.
pub fn is_private(path: &str) -> bool {
    format!("{path}/").to_lowercase().starts_with("labs/course/")
}

/// The page of the file or folder at `path`. Some servers refuse or run a name with two endings.
pub fn place(path: &str) -> String {
    format!("source/{}.html", path.replace('.', "-"))
}

/// The paths of the files in a folder of the repository and below it, in order.
pub fn files_in(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(root().join(folder)).into_iter().flatten().flatten();
    let mut files = Vec::new();
    for entry in entries {
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = format!("{folder}/{name}");
        if name.starts_with('.') || matches!(&*name, "target" | "node_modules") || is_private(&path)
        {
            continue;
        }
        files.extend(if entry.path().is_dir() { files_in(&path) } else { vec![path] });
    }
    files.sort();
    files
}

/// Adds the page of a file, or those of a folder and of the text files in it.
pub fn add(site: &mut Site, path: &str) -> Result<()> {
    let mut body = String::new();
    if root().join(path).is_dir() {
        for file in files_in(path).iter().filter(|file| read_text(file).is_ok()) {
            add(site, file)?;
            let (to, name) = (up_from(&place(path)) + &place(file), &file[path.len() + 1..]);
            body += &format!("<li><a href=\"{}\">{}</a></li>\n", escaped(&to), escaped(name));
        }
        body = format!("<ul>\n{body}</ul>");
    } else {
        let text = read_text(path).map_err(|fault| format!("{fault}, or move it into docs/"))?;
        for (line, number) in text.lines().zip(1..) {
            let line = coloured(line, path.rsplit('.').next().unwrap_or_default());
            body += &format!("<span id=\"L{number}\">{line}</span>\n");
        }
        body = format!("<pre class=\"numbered\">{body}</pre>");
    }
    let body = format!("<main><h1>{}</h1>\n{body}</main>", escaped(path));
    add_page(site, &place(path), path, "source", &body)
}

/// A block of code in the manual.
pub fn block(code: &str, language: &str) -> String {
    // Lines that only make an example compile are hidden, as they are by rustdoc.
    let hidden = |line: &str| language == "rust" && (line == "#" || line.starts_with("# "));
    let lines = code.lines().filter(|line| !hidden(line.trim_start()));
    let lines: Vec<String> = lines.map(|line| coloured(line, language)).collect();
    format!("<pre><code>{}</code></pre>\n", lines.join("\n"))
}

/// Code within a sentence. A line must not break after the dashes of a flag.
pub fn inline(code: &str) -> String {
    let word = |word: &str| match word.starts_with('-') {
        true => format!("<span class=\"flag\">{}</span>", escaped(word)),
        false => escaped(word),
    };
    format!("<code>{}</code>", code.split(' ').map(word).collect::<Vec<_>>().join(" "))
}

/// One line of Rust or TOML, with its comment and its keywords marked.
fn coloured(line: &str, language: &str) -> String {
    let (mark, keywords) = match language {
        "rs" | "rust" => ("//", KEYWORDS),
        "toml" => ("#", ""),
        _ => return escaped(line),
    };
    let unquoted = |&at: &usize| line[..at].matches('"').count().is_multiple_of(2);
    let comment = line.match_indices(mark).map(|found| found.0).find(unquoted);
    let (code, comment) = line.split_at(comment.unwrap_or(line.len()));
    let (apart, mut html, mut at) = (|c: char| !c.is_alphanumeric() && c != '_', String::new(), 0);
    for piece in code.split_inclusive(apart) {
        let (word, rest) = piece.split_at(piece.trim_end_matches(apart).len());
        html += &match keywords.split_whitespace().any(|keyword| keyword == word) && unquoted(&at) {
            true => format!("<b>{word}</b>{}", escaped(rest)),
            false => escaped(piece),
        };
        at += piece.len();
    }
    if comment.is_empty() { html } else { format!("{html}<i>{}</i>", escaped(comment)) }
}

#[test]
fn code_stays_text_and_quotes_hide_marks() {
    assert_eq!(
        coloured("let a = \"if //<\"; // b & c", "rs"),
        "<b>let</b> a = &quot;if //&lt;&quot;; <i>// b &amp; c</i>"
    );
}

#[test]
fn the_solutions_are_never_listed() {
    assert!(is_private("labs/course") && is_private("labs/course/solutions/euler.rs"));
    let files = files_in("labs");
    assert!(files.contains(&"labs/bead/src/lib.rs".into()));
    assert!(files.iter().all(|file| !file.contains("/solutions/")));
}
