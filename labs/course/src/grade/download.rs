//! A class's work as it was downloaded, sorted into each student's files.

use super::archive::{Archive, Member};
use super::systems::{self, Owner, System, Tag};
use crate::desk::FOLDER;
use crate::entry::read_text;
use crate::support::{children, name_of, scratch};
use runner::{Error, Result};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// The most that is unpacked for one student, in bytes and in files.
const MOST_BYTES: u64 = 256 << 20;
const MOST_FILES: usize = 2000;
/// How many archives may lie inside one another.
const DEEPEST: usize = 3;

/// Folders of a handout or a copy of the labs. Their files may be named like exercises.
const NOT_WORK: [&str; 11] = [
    "target",
    "common",
    "docs",
    "tests",
    "templates",
    "kit",
    "saved",
    "scenes",
    "starters",
    "solutions",
    "checks",
];

/// One file of a student's.
#[derive(Clone)]
pub struct File {
    /// Its folders and archives, and then its name.
    pub parts: Vec<String>,
    pub path: PathBuf,
    /// Greater for what was handed in later.
    pub when: u64,
}

impl File {
    pub fn name(&self) -> &str {
        self.parts.last().map_or("", String::as_str)
    }

    pub fn is_in_exercises(&self) -> bool {
        self.parts.iter().rev().nth(1).is_some_and(|folder| folder == FOLDER)
    }
}

/// All that one student has handed in.
pub struct Delivery {
    pub owner: Owner,
    pub is_late: bool,
    pub files: Vec<File>,
    pub notes: Vec<String>,
    /// Their folders that were not looked into.
    pub left_out: BTreeSet<String>,
    bytes: u64,
    /// Holds what was unpacked.
    scratch: Arc<TempDir>,
}

/// Where a file's bytes are.
enum Source<'a> {
    Disk(PathBuf),
    Packed(&'a Archive, Member),
}

/// A student's path for a note: in quotes, and only its end if it is long.
pub fn shown(parts: &[String]) -> String {
    let path = Vec::from_iter(parts.join("/").chars());
    format!("{:?}", String::from_iter(&path[path.len().saturating_sub(70)..]))
}

fn is_hidden(part: &str) -> bool {
    part != ".."
        && (part.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&part))
}

/// Each file below `folder`, with its folders and its name. No link is followed.
fn walk(folder: &Path, parts: &[String], all: &mut Vec<(Vec<String>, Source)>) {
    for path in children(folder).unwrap_or_default() {
        let parts = [parts, &[name_of(&path)]].concat();
        match path.symlink_metadata() {
            Ok(details) if !details.is_dir() => all.push((parts, Source::Disk(path))),
            Ok(_) if parts.len() < 2 || name_of(&path) != "target" => walk(&path, &parts, all),
            _ => {}
        }
    }
}

impl Delivery {
    fn new(owner: Owner, scratch: &Arc<TempDir>) -> Self {
        Self {
            owner,
            is_late: false,
            files: Vec::new(),
            notes: Vec::new(),
            left_out: BTreeSet::new(),
            bytes: 0,
            scratch: scratch.clone(),
        }
    }

    /// One student's folder.
    pub fn of_folder(folder: &Path) -> Result<Self> {
        let name = name_of(folder);
        let owner = Owner { system: None, label: name.clone(), key: name.clone(), name };
        let (mut delivery, mut all) = (Self::new(owner, &Arc::new(scratch()?)), Vec::new());
        walk(folder, &[], &mut all);
        all.into_iter().for_each(|(parts, source)| delivery.add(parts, source, 0, 0));
        Ok(delivery)
    }

    fn note(&mut self, note: String) {
        if self.notes.len() < 5 && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Takes a file, which lies inside `depth` archives of the student's. If it is an archive, it takes
    /// the files in that.
    fn add(&mut self, parts: Vec<String>, source: Source, when: u64, depth: usize) {
        let Some((name, folders)) = parts.split_last() else { return };
        let shown = shown(&parts);
        if matches!(&source, Source::Packed(_, member) if member.leads_outside) {
            return self.note(format!("{shown} leads out of its archive, and was not read."));
        }
        if parts.iter().any(|part| is_hidden(part)) {
            return;
        }
        if let Some(folder) = folders.iter().find(|folder| NOT_WORK.contains(&folder.as_str())) {
            self.left_out.insert(folder.clone());
            return;
        }
        let path = match source {
            Source::Disk(path) => path,
            Source::Packed(_, member)
                if member.size > MOST_BYTES - self.bytes || self.files.len() >= MOST_FILES =>
            {
                return self.note(format!(
                    "{shown} was not unpacked: the limit is 256 MiB and {MOST_FILES} files."
                ));
            }
            Source::Packed(archive, member) => {
                // Even an empty archive counts for something, or a nest of them would never end.
                self.bytes = (self.bytes + member.size.max(1 << 14)).min(MOST_BYTES);
                let kept = tempfile::NamedTempFile::new_in(self.scratch.path())
                    .and_then(|file| Ok(file.keep()?.1));
                match kept.and_then(|path| archive.unpack(&member, &path).map(|()| path)) {
                    Ok(path) => path,
                    Err(_) => {
                        return self.note(format!(
                            "{shown} is damaged, locked or unusually packed, and was not read."
                        ));
                    }
                }
            }
        };
        let ending = name.rsplit('.').next().unwrap_or("").to_lowercase();
        if ["rar", "7z", "zipx", "tar", "gz", "tgz"].contains(&&*ending)
            || ending == "zip" && depth >= DEEPEST
        {
            self.note(format!("{shown} was not opened. Unpack it, and grade again."));
        } else if ending != "zip" || !is_plain_file(&path) {
            self.files.push(File { parts, path, when });
        } else if let Ok((archive, members)) = Archive::open(&path) {
            for member in members {
                let inner = [&parts[..], &member.parts].concat();
                self.add(inner, Source::Packed(&archive, member), when, depth + 1);
            }
        } else {
            self.note(format!("{shown} is damaged, and was not read."));
        }
    }
}

/// A link could lead to a solution or to another student's work, and a pipe might never end.
pub fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|details| details.is_file())
}

/// Whose file this is, and its path within their work. A folder or an archive at the top, with a name
/// that no course system gave it, is named by a student's id.
fn whose(parts: &[String], is_from_system: bool) -> Option<(Tag, Vec<String>)> {
    if is_from_system {
        let tag = systems::tag(&parts[0])?;
        let own = [tag.file.clone()].into_iter().filter(|file| !file.is_empty());
        let within = own.chain(parts[1..].iter().cloned()).collect();
        return Some((tag, within));
    }
    let (name, within) = match parts {
        [archive] => (archive.strip_suffix(".zip").or(archive.strip_suffix(".ZIP"))?, parts),
        [folder, rest @ ..] if folder != ".." => (folder.as_str(), rest),
        _ => return None,
    };
    let owner = Owner { system: None, label: name.into(), name: name.into(), key: name.into() };
    Some((Tag { owner, ..Tag::default() }, within.into()))
}

/// The one folder that all students are in, if there is one. Zipping and unzipping often add it.
fn wrapper(all: &[(Vec<String>, Source)]) -> Option<String> {
    let is_student = |parts: &[String]| {
        parts.len() > 1 || parts[0].ends_with(".zip") || systems::tag(&parts[0]).is_some()
    };
    let inside = Vec::from_iter(all.iter().map(|one| &one.0[..]).filter(|parts| is_student(parts)));
    let top = &inside.first()?[0];
    if systems::tag(top).is_some() || inside.iter().any(|parts| parts[0] != *top || parts.len() < 2)
    {
        return None;
    }
    // Otherwise it is the folder of the only student.
    let names = BTreeSet::from_iter(
        inside.iter().map(|parts| &parts[1..]).filter(|rest| is_student(rest)).map(|rest| &rest[0]),
    );
    let is_own = |parts: &&[String]| {
        parts[1] == FOLDER
            || !is_student(&parts[1..])
                && [".rs", ".toml"].iter().any(|end| parts[1].ends_with(end))
    };
    let is_class = names.len() > 1 || names.iter().any(|name| systems::tag(name).is_some());
    let deeper = || {
        Vec::from_iter(
            inside.iter().map(|parts| (parts[1..].to_vec(), Source::Disk(PathBuf::new()))),
        )
    };
    (!inside.iter().any(is_own) && (is_class || wrapper(&deeper()).is_some())).then(|| top.clone())
}

/// Each student's files, and the names of those that are nobody's. The folder `out` is left out.
pub fn read(download: &Path, out: &Path) -> Result<(Vec<Delivery>, Vec<String>)> {
    let fault = |cause: &str| {
        let fix = "name the download of Canvas, Moodle or Blackboard, or a folder with one folder for each student";
        Error::new(cause, fix).in_file(download.display())
    };
    let (mut all, mut empty, archive) = (Vec::new(), Vec::new(), Archive::open(download));
    let is_out = |path: &Path| {
        out.canonicalize()
            .is_ok_and(|out| path.canonicalize().is_ok_and(|path| path.starts_with(out)))
    };
    match &archive {
        _ if download.is_dir() => {
            walk(download, &[], &mut all);
            all.retain(|(parts, _)| !is_out(&download.join(&parts[0])));
            let folders = children(download).unwrap_or_default().into_iter();
            empty.extend(
                folders
                    .filter(|path| path.is_dir() && !is_out(path))
                    .map(|path| vec![name_of(&path), String::new()]),
            );
        }
        Ok((archive, members)) => {
            let shown =
                members.iter().filter(|member| !member.parts.iter().any(|part| is_hidden(part)));
            all.extend(
                shown.map(|member| (member.parts.clone(), Source::Packed(archive, member.clone()))),
            );
        }
        Err(_) if download.exists() => {
            return Err(fault("this is not a ZIP archive, or it is damaged"));
        }
        Err(_) => return Err(fault("there is no such folder or file")),
    }
    let mut strays = Vec::new();
    while let Some(wrapper) = wrapper(&all) {
        strays.extend(
            all.extract_if(.., |(parts, _)| parts[0] != wrapper).map(|(parts, _)| parts.join("/")),
        );
        all.iter_mut().for_each(|(parts, _)| drop(parts.remove(0)));
        empty.clear();
    }
    // One oddly named folder must not make a class's folders pass for a system's download.
    let tops = BTreeSet::from_iter(all.iter().map(|(parts, _)| &parts[0]));
    let is_from_system =
        2 * tops.iter().filter(|name| systems::tag(name).is_some()).count() >= tops.len();

    let (scratch, mut deliveries) = (Arc::new(scratch()?), Vec::<Delivery>::new());
    let empty = empty.into_iter().map(|parts| (parts, None));
    for (parts, source) in all.into_iter().map(|(parts, source)| (parts, Some(source))).chain(empty)
    {
        let Some((tag, within)) = whose(&parts, is_from_system) else {
            strays.extend(source.map(|_| parts.join("/")));
            continue;
        };
        let k = deliveries
            .iter()
            .position(|one| one.owner.label == tag.owner.label)
            .unwrap_or(deliveries.len());
        deliveries.extend((k == deliveries.len()).then(|| Delivery::new(tag.owner, &scratch)));
        let delivery = &mut deliveries[k];
        delivery.is_late |= tag.is_late;
        let is_receipt = within.is_empty() && delivery.owner.system == Some(System::Blackboard);
        let Some(source) = source else { continue };
        let count = delivery.files.len();
        delivery.add(if is_receipt { vec!["receipt".into()] } else { within }, source, tag.when, 0);
        if is_receipt && let Some(receipt) = delivery.files.drain(count..).next() {
            let text = Some(&receipt.path)
                .filter(|path| is_plain_file(path))
                .and_then(|path| read_text(path).ok());
            let known = text.as_deref().and_then(systems::receipt);
            if let Some((name, user)) =
                known.filter(|known| delivery.owner.label.ends_with(known.1))
            {
                (delivery.owner.name, delivery.owner.key) = (name.into(), user.into());
            }
        }
    }
    deliveries.sort_by(|a, b| a.owner.label.cmp(&b.owner.label));
    if deliveries.is_empty() {
        Err(fault("there are no submissions here"))
    } else {
        Ok((deliveries, strays))
    }
}
