//! A file that goes out as a download.

use super::{dom, name_of};
use js_sys::{Array, Uint8Array};
use runner::{Error, Result};
use std::io;
use std::path::Path;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, Url};

/// It is handed to the browser a megabyte at a time. The browser can keep that on its disk, whereas
/// the page's own memory never shrinks.
pub struct Download {
    name: String,
    handed_over: Array,
    rest: Vec<u8>,
}

fn no_room() -> Error {
    Error::new("the browser has no room for this file", "try a shorter run")
}

fn address_of(parts: &Array, kind: &str) -> Result<String> {
    let options = BlobPropertyBag::new();
    options.set_type(kind);
    let blob = Blob::new_with_blob_sequence_and_options(parts, &options);
    blob.and_then(|blob| Url::create_object_url_with_blob(&blob)).map_err(|_| no_room())
}

/// An address for `bytes`, which the caller revokes when it is done with it.
pub fn object_url(bytes: &[u8], kind: &str) -> Result<String> {
    address_of(&Array::of1(&Uint8Array::from(bytes)), kind)
}

impl Download {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { name: name_of(path), handed_over: Array::new(), rest: Vec::new() })
    }

    pub fn commit(self) -> Result<()> {
        self.handed_over.push(&Uint8Array::from(&self.rest[..]));
        let url = address_of(&self.handed_over, "application/octet-stream")?;
        let anchor = dom::add(&dom::element("ready"), "a", "");
        let _ = (anchor.set_attribute("href", &url), anchor.set_attribute("download", &self.name));
        anchor.click();
        anchor.remove();
        // The browser may still be asking where to put it.
        let revoke = Closure::once_into_js(move || drop(Url::revoke_object_url(&url)));
        let _ = dom::window()
            .set_timeout_with_callback_and_timeout_and_arguments_0(revoke.unchecked_ref(), 60_000);
        Ok(())
    }
}

impl io::Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.rest.extend_from_slice(bytes);
        if self.rest.len() > 1 << 20 {
            let blob =
                Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&self.rest[..])));
            self.handed_over.push(&blob.map_err(|_| io::Error::other(no_room().cause))?.into());
            self.rest.clear();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
