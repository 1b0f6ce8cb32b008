//! A class's work as Canvas, Moodle and Blackboard deliver it, and the marks as they take them back.

use crate::*;
use std::io::Write;

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in files {
        let file = archive.new_file(name).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, checksum) = file.start().unwrap();
        let mut writer = checksum
            .wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(bytes).unwrap();
        let (packer, sums) = writer.finish().unwrap();
        packer.finish().unwrap();
        entry.finish(sums).unwrap();
    }
    archive.finish().unwrap()
}

/// Changes bytes in place, as no writer of archives would.
fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|some| some == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}

/// An assignment of 3 + 2 points, and the work of the student s100, who earns them all.
struct Class {
    room: Room,
    right: Vec<u8>,
    wrong: Vec<u8>,
    answer: Vec<u8>,
    id: Vec<u8>,
}

fn class() -> Class {
    let room = Room::with(&["lambda", "rod-tension"]);
    room.write("course.toml", format!("title = 'Week 1'\n{}", room.read("course.toml")));
    room.run("id s100", 0);
    let tension = strut_tension(&room.path("exercises/scenes/rod-tension.toml"));
    Class {
        right: solution("lambda").into(),
        wrong: solution("lambda").replace("mass * wanted", "wanted").into(),
        answer: format!("prediction = {tension}\nanswer = {tension}").into(),
        id: room.read("exercises/id.toml").into(),
        room,
    }
}

#[test]
fn canvas() {
    let Class { room, right, wrong, answer, id } = class();
    let whole = zip(&[
        ("week 1/exercises/lambda.rs", &right),
        ("week 1/exercises/saved/lambda.1.rs", &wrong),
        ("__MACOSX/week 1/exercises/._lambda.rs", b"\0\x05"),
        ("week 1/exercises/rod-tension.toml", &answer),
        ("week 1/exercises/scenes/rod-tension.toml", b"format = 1"),
        ("week 1/exercises/id.toml", &id),
    ]);
    room.write(
        "submissions.zip",
        zip(&[
            ("doejane_11_901_work.zip", &whole),
            ("müllerjo_LATE_12_902_lambda.rs", &wrong),
            ("müllerjo_LATE_12_903_lambda-1.rs", &right),
            ("müllerjo_LATE_12_904_rod-tension.toml", &answer),
            ("strangersam_13_text.html", b"Sorry"),
        ]),
    );
    has(&room.run("grade course.toml submissions.zip --out alone", 0), "--roster");
    assert_eq!(table(&room, "alone/canvas.csv", "ID")["11"]["Week 1"], "5");

    room.write(
        "roster.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (77),Week 1 (quiz) (78)\n    Points Possible,,,,,5\n\
         \"Doe, Jane\",11,s100,jd,A,\n\"Müller, Jo\",12,s200,jm,A,\n\"Away, Al\",14,s300,aa,B,\n",
    );
    let said = room.run("grade course.toml submissions.zip --out grades --roster roster.csv", 0);
    has(&said, "Away, Al: Nothing was handed in.");
    has(&said, "strangersam: Not on the roster.");
    let book = table(&room, "grades/gradebook.csv", "student");
    assert_eq!([&*book["Doe, Jane"]["total"], &*book["Doe, Jane"]["notes"]], ["5", ""]);
    for note in ["Late.", "no id.toml", "\"lambda-1.rs\" is graded"] {
        has(&book["Müller, Jo"]["notes"], note);
    }
    has(
        &room.read("grades/canvas.csv"),
        r#""Student","ID","SIS User ID","SIS Login ID","Section","Week 1 (77)""#,
    );
    let back = table(&room, "grades/canvas.csv", "ID");
    assert_eq!([&*back["11"]["Week 1 (77)"], &*back["12"]["Week 1 (77)"]], ["5", "3"]);
    assert!(!back.contains_key("14"), "whoever is missing gets no mark, and not a zero");
}

#[test]
fn moodle() {
    let Class { room, right, wrong, answer, id } = class();
    for (name, bytes) in [
        ("Jane Doe_51_assignsubmission_file/lambda.rs.txt", &right),
        ("Jane Doe_51_assignsubmission_file/rod_tension.toml", &answer),
        ("Jane Doe_51_assignsubmission_file/id.toml", &id),
        ("Jane Doe_52_assignsubmission_file_lambda.rs", &wrong),
    ] {
        room.write(&format!("in/{name}"), bytes);
    }
    room.write(
        "worksheet.csv",
        "\u{feff}Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade,Last modified (grade)\n\
         Participant 51,Jane Doe,S100,a@example.edu,Submitted,,100.00,-\n\
         Participant 52,Jane Doe,S200,b@example.edu,Submitted,,100.00,-\n",
    );
    room.write("plain.csv", "sep=;\nPhysics 201;\nname;id\nDoe, Jane;s100\nJane Doe;s200\n");
    for (roster, grades) in [
        ("", ["5", "2"]),
        ("--roster plain.csv", ["5", "2"]),
        ("--roster worksheet.csv", ["100", "40"]),
    ] {
        let said = room.run(&format!("grade course.toml in --out grades {roster}"), 0);
        assert_eq!(said.contains("Several on the roster"), roster.contains("plain"), "{said}");
        let back = table(&room, "grades/moodle.csv", "Identifier");
        assert_eq!([51, 52].map(|k| &*back[&format!("Participant {k}")]["Grade"]), grades);
        assert_eq!(back["Participant 51"]["Last modified (grade)"], "-");
    }
    assert_eq!(fs::read_dir(room.path("grades/feedback")).unwrap().count(), 2);
}

#[test]
fn blackboard() {
    let Class { room, right, wrong, answer, .. } = class();
    let attempt =
        |day: u32, file: &str| format!("Week 1_j_doe_attempt_2026-02-{day:02}-10-00-00{file}");
    room.write(
        "gradebook.zip",
        zip(&[
            (&attempt(10, ".txt"), b"Name: Jane Doe (j_doe)\nAssignment: Week 1\n"),
            (&attempt(10, "_Lambda (2).rs"), &right),
            (&attempt(10, "_lambda_notes.rs"), &wrong),
            (&attempt(9, "_lambda.rs"), &wrong),
            (&attempt(9, "_rod-tension.toml"), &answer),
        ]),
    );
    // Its export is UTF-16, with tabs.
    let column = "Week 1 [Total Pts: 5 Score] |88";
    let export = format!(
        "\u{feff}Last Name\tFirst Name\tStudent ID\tUsername\tAvailability\t{column}\r\nDoe\tJane\ts100\tj_doe\t\r\n"
    );
    room.write("roster.xls", Vec::from_iter(export.encode_utf16().flat_map(u16::to_le_bytes)));
    let said = room.run("grade course.toml gradebook.zip --out grades --roster roster.xls", 0);
    has(&said, "Jane Doe: \"Lambda (2).rs\" is graded as lambda.rs");
    has(&said, "rod-tension.toml is taken from an earlier attempt");
    assert_eq!(table(&room, "grades/blackboard.csv", "Username")["j_doe"][column], "5");
}

#[test]
fn a_plain_roster_is_matched_as_people_and_spreadsheets_write_it() {
    let Class { room, right, .. } = class();
    for name in ["doejane_12_1", "mu\u{308}llerzoe_13_2", "poepat_44_3"] {
        room.write(&format!("in/all/{name}_lambda.rs"), &right);
    }
    room.write("in/all/doejane_12_4_id.toml", "id = '007'");
    room.write("roster.csv", "name,id,section\nJane Q. Doe,7,A\nZoë Müller,8,A\nZoë Müller,8,A\nBob Roe,12,A\nAl Lee,44,B\n");
    room.run("grade course.toml in --out grades --roster roster.csv", 0);
    let book = table(&room, "grades/gradebook.csv", "student");
    assert_eq!([&*book["Jane Q. Doe"]["id"], &*book["Zoë Müller"]["id"]], ["007", "8"]);
    has(&book["Al Lee"]["notes"], "Matched by number");
    assert_eq!(room.read("grades/attention.txt").matches("Nothing was handed in").count(), 1);
    assert_eq!(table(&room, "grades/canvas.csv", "ID")["12"]["Student"], "Jane Q. Doe");
}

#[test]
fn a_classs_folders_are_found_inside_other_folders() {
    let Class { room, right, .. } = class();
    for name in ["roster.csv", "a/b/s1/hw_1_2_lambda.rs", "a/b/s2/hw_1_2_lambda.rs"] {
        room.write(&format!("in/{name}"), &right);
    }
    room.run("grade course.toml in --out grades", 0);
    let book = table(&room, "grades/gradebook.csv", "student");
    assert_eq!([&*book["s1"]["total"], &*book["s2"]["total"]], ["3", "3"]);
}

#[test]
fn a_bad_archive_costs_only_its_student() {
    let Class { room, right, .. } = class();
    let good = zip(&[("lambda.rs", &right)]);
    let nest = (0..6).fold(good.clone(), |inner, _| zip(&[("more.zip", &inner)]));
    let size = (right.len() as u32).to_le_bytes();
    let archives = [
        ("good", good.clone(), ""),
        ("cut", good[..good.len() / 2].into(), "is damaged"),
        ("spoilt", patched(good.clone(), &good[50..58], b"spoiled!"), "is damaged"),
        ("huge", patched(good.clone(), &size, &(3_u32 << 30).to_le_bytes()), "was not unpacked"),
        ("liar", patched(good.clone(), &size, &9_u32.to_le_bytes()), "is damaged"),
        ("outside", patched(zip(&[("UP/UP/lambda.rs", &right)]), b"UP/", b"../"), "leads out"),
        ("nest", nest, "was not opened"),
    ];
    let names = Vec::from_iter(archives.iter().map(|one| format!("class/{}.zip", one.0)));
    room.write(
        "all.zip",
        zip(&Vec::from_iter(names.iter().zip(&archives).map(|(name, one)| (&**name, &*one.1)))),
    );
    room.run("grade course.toml all.zip --out grades", 0);
    let book = table(&room, "grades/gradebook.csv", "student");
    for (name, _, note) in archives {
        has(&book[name]["notes"], note);
        assert_eq!(book[name]["total"], if name == "good" { "3" } else { "0" });
    }
    has(&room.run("grade course.toml course.toml --out grades", 2), "not a ZIP archive");
    has(
        &room.run("grade course.toml all.zip --out grades --roster course.toml", 2),
        "no column of ids",
    );
}

#[test]
fn gradescope_gets_its_file_whatever_fails_and_students_code_is_not_root() {
    let room = Room::with(&["lambda"]);
    let grade = "gradescope course.toml submission --out results.json";
    room.run(grade, 2);
    has(&room.read("results.json"), "there is no such folder");

    let uid = r#"static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| println!("{:?}", std::process::Command::new("/usr/bin/id").output()))"#;
    room.write("submission/lambda.rs", lambda_that(uid));
    room.run(grade, 0);
    let results = room.read("results.json");
    assert!(results.contains("\"score\": 3.0") && !results.contains("uid=0("), "{results}");
    assert!(results.contains("uid=") || !cfg!(unix));
}
