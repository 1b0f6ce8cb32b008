//! The `animate` command. It checks what is asked for, and the window's crate does the drawing.

use super::{Request, SceneArgs, size, terminal};
use crate::input::formula;
use crate::{Error, Lab, Result, outputs};
use std::path::{Path, PathBuf};

/// A film of a run, at a fixed rate of simulated time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// A `.gif` or `.mp4` file, or else a folder for numbered frames.
    pub path: PathBuf,
    /// Frames for each second of the film.
    pub fps: u32,
    /// Simulated seconds for each second of the film.
    pub speed: f64,
    /// Whether the plots are left out.
    pub view_only: bool,
}

impl Default for Animation {
    fn default() -> Self {
        Self { path: PathBuf::new(), fps: 25, speed: 1.0, view_only: false }
    }
}

impl Animation {
    /// A GIF shows no more frames a second than this.
    pub const MOST_GIF_FPS: u32 = 50;

    /// How many frames show `seconds` of simulated time.
    pub fn frames(&self, seconds: f64) -> Result<u32> {
        const MOST: f64 = 99_999.0;
        let count = (seconds / self.speed * f64::from(self.fps)).round().max(1.0);
        if count > MOST {
            let cause = format!("this would take {count} frames, and the limit is {MOST}");
            return Err(Error::new(cause, "show less time, or use fewer frames a second"));
        }
        Ok(count as u32)
    }

    /// Whether the name of its path has this ending, such as "gif".
    pub fn has_ending(&self, ending: &str) -> bool {
        self.path.extension().is_some_and(|its| its.eq_ignore_ascii_case(ending))
    }

    /// The name of frame `k`, from 0.
    pub fn frame_name(k: u32) -> String {
        format!("frame-{k:05}.png")
    }

    /// The numbered frames that are in `folder` already.
    pub fn frames_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
        let is_frame = |name: &str| {
            let number = name.trim_start_matches("frame-").trim_end_matches(".png").parse();
            number.is_ok_and(|k| name == Self::frame_name(k))
        };
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        entries
            .filter(move |entry| entry.file_name().to_str().is_some_and(is_frame))
            .map(|entry| entry.path())
    }
}

#[derive(clap::Args)]
pub(super) struct AnimateArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// FILE.gif, FILE.mp4 (which needs ffmpeg), or a folder for numbered PNG frames
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Frames a second
    #[arg(long, default_value_t = Animation::default().fps, value_parser = clap::value_parser!(u32).range(1..=240))]
    fps: u32,
    /// Simulated seconds for each second of the film; 1/10 is slow motion
    #[arg(long, default_value = "1", allow_hyphen_values = true, value_parser = speed)]
    speed: f64,
    /// The size of a frame, in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "960x540", value_parser = size)]
    size: [u32; 2],
    /// Leave out the plots
    #[arg(long)]
    view_only: bool,
    /// Use the dark theme
    #[arg(long)]
    dark: bool,
    /// Overwrite files that this program did not write
    #[arg(long)]
    force: bool,
}

fn speed(text: &str) -> std::result::Result<f64, String> {
    let speed = formula::constant(text).ok().filter(|&speed| speed > 0.0);
    speed.ok_or_else(|| "write a number above zero, such as 2 or 1/10".into())
}

impl AnimateArgs {
    pub fn request(self, lab: &Lab) -> Result<Request> {
        let Self { out: path, fps, speed, view_only, size, dark, force, .. } = self;
        let (scene, film) = (self.scene.load(lab)?, Animation { path, fps, speed, view_only });
        film.frames(scene.duration())?;
        let ending = film.path.extension().and_then(|ending| ending.to_str()).unwrap_or("");
        let is_like_a_file = ending.len() <= 4 && ending.starts_with(char::is_alphabetic);
        if film.has_ending("gif") || film.has_ending("mp4") {
            outputs::claim(&film.path, force)?;
        } else if film.path.is_file() || (is_like_a_file && !film.path.is_dir()) {
            let cause = "an animation is a GIF, an MP4 video or a folder of frames";
            let fix = "end the name with .gif or .mp4, or name a folder";
            return Err(Error::new(cause, fix).in_file(film.path.display()));
        }
        Animation::frames_in(&film.path).try_for_each(|frame| outputs::claim(&frame, force))?;
        terminal::catch_interrupts();
        Ok(Request { scene, size, dark, screenshot: None, animation: Some(film) })
    }
}
