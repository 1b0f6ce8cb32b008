//! The runner's messages are written for the command line. The window has controls for its flags.

use runner::Error;

/// `text` without the flags that it names: "off (--lossless)" is "off", and "--duration" is "duration".
pub(crate) fn plain(text: &str) -> String {
    let words = text.split(' ').map(|word| {
        match word.strip_prefix("(--").and_then(|flag| flag.split_once(')')) {
            Some((_, punctuation)) => punctuation.into(),
            None => {
                let flag =
                    word.strip_prefix("--").filter(|name| name.starts_with(char::is_alphabetic));
                format!(" {}", flag.unwrap_or(word))
            }
        }
    });
    runner::printable(words.collect::<String>().trim_start())
}

pub(crate) fn plain_error(mut error: Error) -> Error {
    (error.cause, error.fix) = (plain(&error.cause), plain(&error.fix));
    error.file = error.file.as_deref().map(plain);
    error
}

#[test]
fn flags_go_and_the_sentence_stays() {
    assert_eq!(plain("Switch them off (--lossless). Or not."), "Switch them off. Or not.");
    assert_eq!(plain("--dt 1: use a longer --duration -- 2"), "dt 1: use a longer duration -- 2");
}
