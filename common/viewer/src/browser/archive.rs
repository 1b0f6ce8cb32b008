//! Several files as one ZIP archive, going out and coming in.

use super::{Download, Files, too_large};
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};
use runner::input::limits::FILE_BYTES;
use runner::{Error, Result};
use std::io::{Read, Write};
use std::path::Path;

pub struct Archive(ZipArchiveWriter<Download>);

fn unpacked(why: rawzip::Error) -> Error {
    Error::new(format!("the files could not be packed: {why}"), "rename them, or save less")
}

impl Archive {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self(ZipArchiveWriter::new(Download::create(path)?)))
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let (mut entry, checksum) = self.0.new_file(name).start().map_err(unpacked)?;
        let mut summed = checksum.wrap(&mut entry);
        summed.write_all(bytes).map_err(|fault| unpacked(fault.into()))?;
        let sums = summed.finish().map_err(unpacked)?.1;
        entry.finish(sums).map(drop).map_err(unpacked)
    }

    pub fn commit(self) -> Result<()> {
        self.0.finish().map_err(unpacked)?.commit()
    }
}

/// The files in an archive, whatever their folders, but for the hidden ones that macOS adds.
pub(super) fn unpack(bytes: &[u8]) -> Result<Files> {
    let damaged =
        || Error::new("this ZIP archive cannot be read", "unpack it, and choose its files");
    let archive = ZipArchive::from_slice(bytes).map_err(|_| damaged())?;
    let (mut files, mut room) = (Vec::new(), FILE_BYTES as u64);
    for listed in archive.entries() {
        let listed = listed.map_err(|_| damaged())?;
        let path = runner::input::text::decode(listed.file_path().as_ref())?;
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        if name.is_empty() || name.starts_with('.') {
            continue;
        }
        let size = listed.uncompressed_size_hint();
        room = room.checked_sub(size).ok_or_else(too_large)?;
        let entry = archive.get_entry(listed.wayfinder()).map_err(|_| damaged())?;
        let plain = match listed.compression_method() {
            CompressionMethod::STORE => Some(entry.data().to_vec()),
            _ => {
                miniz_oxide::inflate::decompress_to_vec_with_limit(entry.data(), size as usize).ok()
            }
        };
        let mut checked = Vec::new();
        let read =
            entry.verifying_reader(&plain.ok_or_else(damaged)?[..]).read_to_end(&mut checked);
        files.push((name.into(), read.map(|_| checked).map_err(|_| damaged())?));
    }
    Ok(files)
}
