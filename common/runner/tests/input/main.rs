//! Files as people really save them give the clean result, or a message that names the cause.

mod files;
mod formula;
mod fuzz;
mod obj;
mod svg;
mod table;
mod text;

/// Asserts that `result` is a refusal whose message holds `words`.
#[track_caller]
fn refused<T: std::fmt::Debug>(result: runner::Result<T>, words: &str) {
    let message = result.expect_err(words).to_string();
    assert!(message.contains(words), "expected `{words}` in: {message}");
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn near(found: &[[f64; 3]], wanted: &[[f64; 3]], tolerance: f64) -> bool {
    let mut pairs = found.as_flattened().iter().zip(wanted.as_flattened());
    found.len() == wanted.len() && pairs.all(|(a, b)| (a - b).abs() <= tolerance)
}
