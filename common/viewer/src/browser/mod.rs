//! What any part of the window may need of a browser: its page, and files in and out.

mod archive;
pub(crate) mod dom;
mod download;

pub use archive::Archive;
pub use download::{Download, object_url};

use runner::input::limits::FILE_BYTES;
use runner::{Error, Result, Scene};
use std::path::Path;
use wasm_bindgen_futures::JsFuture;

/// Names and contents. A scene comes first, then the files that it names.
pub type Files = Vec<(String, Vec<u8>)>;

/// Opens the browser's own file picker.
pub fn ask_for_scene() {
    dom::element("open").click();
}

pub async fn read(chosen: Vec<web_sys::File>) -> Result<Files> {
    if chosen.iter().map(|file| file.size()).sum::<f64>() > FILE_BYTES as f64 {
        return Err(too_large());
    }
    let mut files = Vec::new();
    for file in chosen {
        let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| {
            Error::new("the browser could not read this file", "choose it again")
                .in_file(file.name())
        })?;
        let bytes = js_sys::Uint8Array::new(&buffer).to_vec();
        match file.name().to_lowercase().ends_with(".zip") {
            true => {
                files.extend(archive::unpack(&bytes).map_err(|error| error.in_file(file.name()))?)
            }
            false => files.push((file.name(), bytes)),
        }
    }
    let is_scene = |file: &(String, Vec<u8>)| file.0.to_lowercase().ends_with(".toml");
    if files.iter().filter(|file| is_scene(file)).count() != 1 {
        let fix = "choose one .toml file, together with any wire or mesh file that it names";
        return Err(Error::new("these files are not one scene", fix));
    }
    files.sort_by_key(|file| !is_scene(file));
    Ok(files)
}

fn too_large() -> Error {
    let cause = format!("these files come to more than {} MB", FILE_BYTES >> 20);
    Error::new(cause, "choose only the scene and the files that it names")
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The scene's text as the file `name`, then the wire and mesh files that it names, as its neighbours.
pub fn bundle(scene: &Scene, name: &Path) -> Result<Files> {
    let (mut scene, mut files) = (scene.clone(), Vec::new());
    for (key, path) in scene.named_files() {
        let bare = name_of(Path::new(&path.replace('\\', "/")));
        if bare != path {
            scene.set(&key, bare.as_str())?;
        }
        if files.iter().all(|(name, _)| *name != bare) {
            files.push((bare.clone(), runner::files::read(Path::new(&bare))?));
        }
    }
    files.insert(0, (name_of(name), scene.text().into_bytes()));
    Ok(files)
}
