//! Assignments and answers as people really save them.

use crate::*;

/// `text` as Notepad, Excel and old editors would save it.
fn encodings(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{windows}").encode_utf16().flat_map(bytes).collect()
    };
    let windows_1252 = windows.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect();
    [
        text.into(),
        format!("\u{feff}{windows}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        windows_1252,
    ]
}

/// An experiment whose answer is −1/4.
const ASSIGNMENT: &str =
    "# Leçon\ntitle = 'Démo'\n[[exercise]]\nname = 'Drop'\nKind = 'EXPERIMENT'\nlab = 'Bead'
measure = 'Run'\nfield = 'particles.a.position.2'\npoints = 3/2\ntolerance = .01\n";

fn room() -> Room {
    let room = Room::empty();
    room.write("course.toml", ASSIGNMENT);
    room.write("starters/drop.toml", "answer = '?'");
    room.write(
        "scenes/drop.toml",
        "world.gravity = [0, 0, -2]\nrun.duration = 0.5\n[[particle]]\nname = 'a'",
    );
    room
}

#[test]
fn every_encoding_gives_the_same_verdict() {
    let room = room();
    for (assignment, answer) in
        encodings(ASSIGNMENT).into_iter().zip(encodings("# Réponse\nanswer = -0.25\n"))
    {
        room.write("course.toml", assignment);
        assert_eq!(room.verdict("drop.toml", answer)["points"], 1.5);
        has(&room.run("list", 0), "Démo");
    }
    let room = Room::with(&["lambda"]);
    assert_eq!(room.verdict("lambda.rs", &encodings(&solution("lambda"))[2])["status"], "passed");
}

#[test]
fn an_answer_is_read_or_its_slip_is_named() {
    let room = room();
    for answer in ["-1/4", "-.25", "-25e-2", "\"-0.25\"", "-0.25 # m", "-0.25\nprediction = 'low'"]
    {
        assert_eq!(
            room.verdict("drop.toml", format!("Answer = {answer}"))["status"],
            "passed",
            "{answer}"
        );
    }
    assert_eq!(room.verdict("drop.toml", "answer = -1")["status"], "wrong");
    for (line, cause) in [
        ("answer = -0,25", "decimal comma"),
        ("answer = \"-0,25\"", "decimal comma"),
        ("answer = −0.25", "Unicode minus"),
        ("answer = \"−0.25\"", "Unicode minus"),
        ("answer = “-0.25”", "curly quotes"),
        ("answer = -0.25 m", "without units"),
        ("answer = nan", "must be a number"),
        ("answer = 1/0", "must be a number"),
        ("anwser = -0.25", "did you mean answer?"),
        ("format = 2", "update Constraint Labs"),
    ] {
        let verdict = room.verdict("drop.toml", format!("# Mine\n{line}\n"));
        assert_eq!(verdict["status"], "unreadable", "{line}");
        has(verdict["message"].as_str().unwrap(), "drop.toml:2: ");
        has(verdict["message"].as_str().unwrap(), cause);
    }
}

#[test]
fn a_fault_in_an_assignment_names_its_line() {
    let room = room();
    for (right, wrong, line, cause) in [
        ("3/2", "1,5", 9, "decimal comma"),
        ("3/2", "−1", 9, "Unicode minus"),
        ("3/2", "-1", 9, "a number from 0"),
        ("'Démo'", "‘Démo’", 2, "curly quotes"),
        ("points", "pionts", 9, "did you mean points?"),
        ("'Bead'", "'beed'", 6, "did you mean bead?"),
        ("'Drop'", "'../drop'", 4, "cannot be given"),
        ("'Drop'", "'other'", 3, "there is no file"),
        ("points = 3/2", "hints = 'one'", 9, "a list of texts"),
        ("points = 3/2", "vary = { run.dt = [2, 1] }", 9, "no range"),
        ("title = 'Démo'", "from = 'course.toml'", 2, "circle"),
        ("title = 'Démo'", "from = 'none.toml'", 2, "there is no file"),
        ("[[exercise]]", "[exercise]", 3, "[[exercise]]"),
    ] {
        room.write("course.toml", ASSIGNMENT.replace(right, wrong));
        let text = room.run("list", 2);
        has(&text, &format!("course.toml:{line}: "));
        has(&text, cause);
    }
}

#[test]
fn a_mangled_assignment_never_causes_a_panic() {
    let (room, mut random) = (room(), kit::Random::new(7));
    let pieces = [
        "[",
        "]",
        "{",
        "}",
        "=",
        "'",
        "\n",
        ".",
        "λ",
        "[]",
        "1e999",
        "\nvary.x=",
        "\nmistakes=[{}]\n",
    ];
    for _ in 0..150 {
        let mut text: Vec<String> = ASSIGNMENT.chars().map(String::from).collect();
        let mut pick = |count: usize| random.between(0.0, count as f64) as usize;
        let at = pick(text.len());
        text[at] = pieces[pick(pieces.len())].into();
        room.write("course.toml", text.concat());
        let output = room.command("", "list").output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 2)), "{}\n{output:?}", text.concat());
    }
}
