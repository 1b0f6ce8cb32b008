//! An MP4 video, made by ffmpeg from frames on its standard input.

use runner::cli::Animation;
use runner::files::AtomicFile;
use runner::{Error, Result};
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

pub(crate) struct Video {
    ffmpeg: Child,
    file: Option<AtomicFile>,
}

impl Video {
    pub fn start(animation: &Animation, [width, height]: [u32; 2]) -> Result<Self> {
        let file = AtomicFile::create(&animation.path)?;
        // With "file:" in front, no name can be taken for a flag or an address.
        let mut target = std::ffi::OsString::from("file:");
        target.push(file.draft());
        // Players need yuv420p, and that needs sides of even length.
        let arguments = format!(
            "-loglevel error -y -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {} -i - \
             -vf crop=trunc(iw/2)*2:trunc(ih/2)*2 -pix_fmt yuv420p -movflags +faststart \
             -metadata comment={} -f mp4",
            animation.fps,
            runner::outputs::MARK
        );
        let mut command = Command::new("ffmpeg");
        command.args(arguments.split(' ')).arg(target);
        let started =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let ffmpeg = started.map_err(|fault| {
            let cause =
                format!("a video is made by the program ffmpeg, which did not start: {fault}");
            Error::new(cause, "install ffmpeg, or save a .gif or a folder of frames")
                .in_file(animation.path.display())
        })?;
        Ok(Self { ffmpeg, file: Some(file) })
    }

    pub fn add(&mut self, pixels: &[u8]) -> Result<()> {
        match self.ffmpeg.stdin.as_mut().map(|input| input.write_all(pixels)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.failure()),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        match self.ffmpeg.wait().is_ok_and(|status| status.success()) {
            true => self.file.take().map_or(Ok(()), AtomicFile::commit),
            false => Err(self.failure()),
        }
    }

    fn failure(&mut self) -> Error {
        let mut said = String::new();
        self.ffmpeg.stdin = None;
        let _ = self.ffmpeg.stderr.take().map(|mut errors| errors.read_to_string(&mut said));
        let cause =
            format!("ffmpeg stopped: {}", said.lines().next().unwrap_or("it gave no reason"));
        Error::new(cause, "check that the disk has room, or save a .gif or a folder of frames")
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        let _ = (self.ffmpeg.kill(), self.ffmpeg.wait());
    }
}
