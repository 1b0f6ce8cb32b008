//! Where a film's frames go: a GIF, numbered pictures, or a video.

use super::Shoot;
use super::gif::Gif;
use crate::saving::{Folder, Saving};
use runner::Result;
use runner::cli::Animation;
use runner::figure::encode_png;
use runner::files::write_error;
use std::io::Write;
use std::path::PathBuf;

pub(crate) struct Reel {
    path: PathBuf,
    size: [u32; 2],
    count: u32,
    kind: Kind,
}

#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Kind {
    Still(Saving),
    Gif(Gif<Saving>),
    Frames(Folder),
    #[cfg(not(target_arch = "wasm32"))]
    Video(super::video::Video),
}

impl Reel {
    /// A file that cannot be written is refused now, before any work.
    pub fn create(Shoot { animation, size, span }: &Shoot) -> Result<Self> {
        let path = &animation.path;
        let kind = match span {
            None => Kind::Still(Saving::create(path)?),
            _ if animation.has_ending("gif") => {
                let gif = Gif::new(Saving::create(path)?, *size, animation.fps);
                Kind::Gif(gif.map_err(|fault| write_error(path, &fault))?)
            }
            #[cfg(not(target_arch = "wasm32"))]
            _ if animation.has_ending("mp4") => {
                Kind::Video(super::video::Video::start(animation, *size)?)
            }
            _ => Kind::Frames(Folder::create(path)?),
        };
        Ok(Self { path: path.clone(), size: *size, count: 0, kind })
    }

    /// `pixels` are the red, green and blue of each, in rows from the top.
    pub fn add(&mut self, pixels: Vec<u8>) -> Result<()> {
        let failed = |fault| write_error(&self.path, &fault);
        let png = || encode_png(self.size[0], self.size[1], &pixels);
        match &mut self.kind {
            Kind::Still(file) => file.write_all(&png()?).map_err(failed)?,
            Kind::Frames(folder) => folder.add(&Animation::frame_name(self.count), &png()?)?,
            Kind::Gif(gif) => gif.add(pixels).map_err(failed)?,
            #[cfg(not(target_arch = "wasm32"))]
            Kind::Video(video) => video.add(&pixels)?,
        }
        self.count += 1;
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        match self.kind {
            Kind::Still(file) => file.commit(),
            Kind::Gif(gif) => {
                gif.finish().map_err(|fault| write_error(&self.path, &fault))?.commit()
            }
            Kind::Frames(folder) => {
                // The last frames of a longer film would pass for the end of this one.
                let first_extra = self.path.join(Animation::frame_name(self.count));
                let extra = Animation::frames_in(&self.path).filter(|frame| *frame >= first_extra);
                for frame in extra.filter(|frame| runner::outputs::is_ours(frame)) {
                    std::fs::remove_file(&frame).map_err(|fault| write_error(&frame, &fault))?;
                }
                folder.commit()
            }
            #[cfg(not(target_arch = "wasm32"))]
            Kind::Video(video) => video.finish(),
        }
    }
}
