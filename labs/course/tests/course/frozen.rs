//! Files of format 1, which every later release must read in the same way. Never edit them.

use crate::*;

#[test]
fn an_assignment_with_its_check_answers_and_recording_gives_the_same_results() {
    let (room, frozen) = (Room::empty(), Path::new(COURSE).join("tests/course/format-1"));
    for path in every_file(&frozen) {
        room.write(path.strip_prefix(&frozen).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
    }
    let found: Json = serde_json::from_str(&room.run("check --json", 1)).unwrap();
    let kept: Json = serde_json::from_str(&room.read("results.json")).unwrap();
    holds(&found, &kept);

    room.write("in/s1/push.rs", room.read("exercises/push.rs"));
    room.write("in/s1/drop.toml", room.read("exercises/drop.toml"));
    room.run("grade course.toml in --out grades", 0);
    assert_eq!(room.read("grades/gradebook.csv"), room.read("gradebook.csv"));
    has(&room.read("grades/energy.html"), "On the reference:</b> <bdi>s1</bdi>");
}

/// Fields may be added, but each that was `kept` must be `found`, with its value.
fn holds(found: &Json, kept: &Json) {
    match kept {
        Json::Object(fields) => fields.iter().for_each(|(key, kept)| holds(&found[key], kept)),
        Json::Array(items) => items.iter().enumerate().for_each(|(k, kept)| holds(&found[k], kept)),
        _ => assert_eq!(found, kept),
    }
}
