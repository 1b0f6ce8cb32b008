//! Reading ZIP archives. No name in one is ever used as a path, so none can lead anywhere.

use flate2::read::DeflateDecoder;
use rawzip::{
    CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder,
};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub struct Archive(ZipArchive<FileReader>);

/// A file in an archive.
#[derive(Clone)]
pub struct Member {
    /// Its folders, and then its name.
    pub parts: Vec<String>,
    /// Whether its path starts at the root or a drive, or has `..` in it.
    pub leads_outside: bool,
    /// In bytes, as the archive claims.
    pub size: u64,
    place: ZipArchiveEntryWayfinder,
    is_packed: bool,
}

impl Archive {
    /// Also lists its files.
    pub fn open(path: &Path) -> io::Result<(Self, Vec<Member>)> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let archive =
            ZipArchive::from_file(File::open(path)?, &mut buffer).map_err(io::Error::other)?;
        let (mut entries, mut members) = (archive.entries(&mut buffer), Vec::new());
        while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
            let path = runner::input::text::decode(entry.file_path().as_ref())
                .unwrap_or_default()
                .replace('\\', "/");
            let parts = path.split('/').filter(|part| !["", "."].contains(part));
            let parts = Vec::from_iter(parts.map(String::from));
            if path.ends_with('/') || parts.is_empty() {
                continue;
            }
            members.push(Member {
                leads_outside: path.starts_with('/')
                    || parts[0].ends_with(':')
                    || parts.iter().any(|part| part == ".."),
                size: entry.uncompressed_size_hint(),
                place: entry.wayfinder(),
                is_packed: entry.compression_method() != CompressionMethod::STORE,
                parts,
            });
        }
        Ok((Self(archive), members))
    }

    /// Writes a member to `path`. It fails if that is larger than it claims, or its checksum is wrong.
    pub fn unpack(&self, member: &Member, path: &Path) -> io::Result<()> {
        let entry = self.0.get_entry(member.place).map_err(io::Error::other)?;
        let plain: Box<dyn Read> = match member.is_packed {
            true => Box::new(DeflateDecoder::new(entry.reader())),
            false => Box::new(entry.reader()),
        };
        let mut checked = entry.verifying_reader(plain).take(member.size + 1);
        match io::copy(&mut checked, &mut File::create(path)?)? {
            size if size == member.size => Ok(()),
            _ => Err(io::ErrorKind::InvalidData.into()),
        }
    }
}
