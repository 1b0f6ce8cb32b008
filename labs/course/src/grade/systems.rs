//! How the course systems name the files in a download.
//!
//! | System | Example | Where it is made |
//! |---|---|---|
//! | Canvas | `doejane_LATE_123_4567_rk4-1.rs` | canvas-lms, `lib/content_zipper.rb` |
//! | Moodle | `Jane Doe_123_assignsubmission_file/rk4.rs`, or flat with `_rk4.rs` | moodle, `mod/assign/classes/downloader.php` |
//! | Blackboard | `Week 1_jdoe_attempt_2026-01-31-23-59-00_rk4.rs` | "Assignment File Download" |

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Canvas,
    Moodle,
    Blackboard,
}

/// Whose a file is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Owner {
    /// None for a folder that is named by a student's id.
    pub system: Option<System>,
    /// The same for all of one student's files, and for no other's.
    pub label: String,
    pub name: String,
    /// What the system knows them by: a user's number, a participant's number or a user name.
    pub key: String,
}

/// What a name in a download says.
#[derive(Debug, Default, PartialEq)]
pub struct Tag {
    pub owner: Owner,
    pub is_late: bool,
    /// Greater for what was handed in later.
    pub when: u64,
    /// The name that the student gave the file. It is empty for a folder, and for Blackboard's receipt.
    pub file: String,
}

fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

fn owner(system: System, name: &str, key: &str) -> Owner {
    Owner {
        system: Some(system),
        label: format!("{name}_{key}"),
        name: name.into(),
        key: key.into(),
    }
}

pub fn tag(name: &str) -> Option<Tag> {
    moodle(name).or_else(|| blackboard(name)).or_else(|| canvas(name))
}

fn moodle(name: &str) -> Option<Tag> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (name, key) = who.rsplit_once('_').unwrap_or((who, ""));
    let file = rest.split_once('_').map_or("", |plugin_and_file| plugin_and_file.1).into();
    Some(Tag { owner: owner(System::Moodle, name, key), file, ..Tag::default() })
}

/// The word for "attempt" is in the course's language, so it is the time that is looked for.
fn blackboard(name: &str) -> Option<Tag> {
    let pieces = Vec::from_iter(name.split('_'));
    let time = |piece: &str| {
        let time =
            piece.get(..19).filter(|time| time.split('-').map(str::len).eq([4, 2, 2, 2, 2, 2]))?;
        number(&time.replace('-', ""))
    };
    let (at, when) = (3..pieces.len()).find_map(|k| Some((k, time(pieces[k])?)))?;
    let mut owner = owner(System::Blackboard, pieces[at - 2], pieces[at - 2]);
    // A user name may have a _ in it. The receipt settles that.
    owner.label = pieces[..at - 1].join("_");
    Some(Tag { owner, when, file: pieces[at + 1..].join("_"), is_late: false })
}

fn canvas(name: &str) -> Option<Tag> {
    let pieces = Vec::from_iter(name.split('_'));
    let is_user = |&k: &usize| {
        let has_file = number(pieces[k + 1]).is_some() && k + 2 < pieces.len();
        (number(pieces[k]).is_some() || pieces[k - 1] == "anon")
            && (has_file || ["text.html", "link.html"].contains(&pieces[k + 1]))
    };
    let at = (1..pieces.len() - 1).find(is_user)?;
    let (late, name): (Vec<&str>, Vec<&str>) =
        pieces[..at].iter().partition(|piece| at > 1 && piece.eq_ignore_ascii_case("late"));
    let upload = number(pieces[at + 1]);
    Some(Tag {
        owner: owner(System::Canvas, &name.join("_"), pieces[at]),
        is_late: !late.is_empty(),
        when: upload.unwrap_or(0),
        file: pieces[at + 1 + usize::from(upload.is_some())..].join("_"),
    })
}

/// The name and user name on the first line of Blackboard's receipt: `Name: Jane Doe (jdoe)`.
pub fn receipt(text: &str) -> Option<(&str, &str)> {
    let (name, user) = text.lines().next()?.split_once(':')?.1.rsplit_once('(')?;
    Some((name.trim(), user.trim().strip_suffix(')')?))
}

#[test]
fn each_systems_names_give_the_student_and_the_file() {
    for (name, who, key, file, is_late) in [
        ("doejane_123_4567_rk4-1.rs", "doejane", "123", "rk4-1.rs", false),
        ("doejane_LATE_123_4567_a_1_2_b.rs", "doejane", "123", "a_1_2_b.rs", true),
        ("late_123_text.html", "late", "123", "text.html", false),
        ("LATE_anon_x7Yq2_4567_rk4.rs", "anon", "x7Yq2", "rk4.rs", true),
        ("Zoë O'Neil_88_assignsubmission_file", "Zoë O'Neil", "88", "", false),
        ("Jane Doe_88_assignsubmission_file_", "Jane Doe", "88", "", false),
        ("Jane Doe_88_assignsubmission_file_my_rk4.rs", "Jane Doe", "88", "my_rk4.rs", false),
        ("Set_1_jd7_attempt_2026-01-31-23-59-00_my_rk4.rs", "jd7", "jd7", "my_rk4.rs", false),
        ("Blatt 1_jd7_Versuch_2026-01-31-23-59-00.txt", "jd7", "jd7", "", false),
    ] {
        let tag = tag(name).unwrap();
        assert_eq!(
            (&*tag.owner.name, &*tag.owner.key, &*tag.file, tag.is_late),
            (who, key, file, is_late)
        );
    }
    assert!(
        ["", "s1234567", "jane_doe", "jane_2026_1", "_"].iter().all(|name| tag(name).is_none())
    );
}
