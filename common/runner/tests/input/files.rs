use crate::refused;
use runner::files::{self, AtomicFile};
use runner::input::limits::FILE_BYTES;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;
use tempfile::tempdir;

#[test]
fn a_file_changes_only_on_commit_and_no_draft_is_left() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("мой опыт 1.csv");
    files::write(&path, b"old").unwrap();
    for commit in [false, true] {
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(b"new").unwrap();
        file.flush().unwrap();
        assert_eq!(files::read(&path).unwrap(), b"old");
        if commit {
            file.commit().unwrap();
        }
    }
    assert_eq!(files::read(&path).unwrap(), b"new");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn faults_get_plain_messages() {
    let folder = tempdir().unwrap();
    let inside = |name| folder.path().join(name);
    refused(files::read(&inside("gone.toml")), "gone.toml: there is no such file");
    refused(files::read(folder.path()), "a folder");
    refused(files::read(Path::new("C:\temp\new.csv")), "forward slashes");
    refused(files::write(&inside("gone/a.csv"), b""), "folder does not exist");
    refused(files::write(folder.path(), b""), "a folder");
    for (kind, words) in
        [(ErrorKind::StorageFull, "full"), (ErrorKind::PermissionDenied, "read-only")]
    {
        assert!(files::write_error(Path::new("a"), &kind.into()).cause.contains(words));
    }
    fs::File::create(inside("big")).unwrap().set_len(FILE_BYTES as u64 + 1).unwrap();
    refused(files::read(&inside("big")), "limit");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempdir().unwrap();
    let [real, link, plain] = ["real", "link", "plain"].map(|name| folder.path().join(name));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("real", &link).unwrap();
    files::write(&link, b"first").unwrap();
    fs::write(&plain, b"").unwrap();
    assert_eq!(mode(&real), mode(&plain));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    files::write(&link, b"second").unwrap();
    assert!(link.is_symlink());
    assert_eq!((fs::read(&real).unwrap(), mode(&real)), (b"second".to_vec(), 0o640));
}

#[cfg(target_os = "linux")]
#[test]
fn devices_are_used_not_replaced() {
    files::write(Path::new("/dev/null"), b"gone").unwrap();
    assert_eq!(files::read(Path::new("/dev/null")).unwrap(), b"");
    refused(files::write(Path::new("/dev/full"), b"lost"), "the disk is full");
    refused(files::read(Path::new("/dev/zero")), "limit");
}
