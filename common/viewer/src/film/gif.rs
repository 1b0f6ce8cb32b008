//! A GIF, a frame at a time. Each frame holds only the pixels that have changed, in 255 colours of
//! its own. So the file is small, and what stands still does not flicker.

use color_quant::NeuQuant;
use gif::{Encoder, EncodingError, Extension, Frame, Repeat};
use std::collections::HashMap;
use std::io::{self, Write};

/// The colour number that lets the frame before show through.
const UNCHANGED: u8 = 255;

pub(super) struct Gif<W: Write> {
    encoder: Encoder<W>,
    size: [u16; 2],
    fps: u32,
    count: u32,
    before: Vec<u8>,
}

fn unwrapped(fault: EncodingError) -> io::Error {
    match fault {
        EncodingError::Io(fault) => fault,
        other => io::Error::other(other),
    }
}

impl<W: Write> Gif<W> {
    pub fn new(out: W, size: [u32; 2], fps: u32) -> io::Result<Self> {
        let size = size.map(|side| side as u16);
        let mut encoder = Encoder::new(out, size[0], size[1], &[]).map_err(unwrapped)?;
        encoder.set_repeat(Repeat::Infinite).map_err(unwrapped)?;
        encoder
            .write_raw_extension(Extension::Comment.into(), &[runner::outputs::MARK.as_bytes()])
            .map_err(unwrapped)?;
        // Browsers show a frame of under 1/50 s for a whole 1/10 s.
        Ok(Self {
            encoder,
            size,
            fps: fps.min(runner::cli::Animation::MOST_GIF_FPS),
            count: 0,
            before: Vec::new(),
        })
    }

    pub fn add(&mut self, rgb: Vec<u8>) -> io::Result<()> {
        let (pixels, before) = (rgb.as_chunks::<3>().0, self.before.as_chunks::<3>().0);
        let changed = |i: usize| Some(pixels[i]).filter(|pixel| before.get(i) != Some(pixel));
        // A run of one colour counts once, or the background would take the thin lines' colours.
        let mut sample =
            Vec::from_iter((0..pixels.len()).filter_map(changed).map(|[r, g, b]| [r, g, b, 255]));
        sample.dedup();
        let (mut numbers, mut palette) = commonest(&sample);
        let exact = numbers.len();
        let rest = exact == EXACT;
        let every = (sample.len() / 10_000).clamp(1, 30) as i32;
        let quantiser = rest
            .then(|| NeuQuant::new(every, usize::from(UNCHANGED) - exact, sample.as_flattened()));
        palette.extend(quantiser.iter().flat_map(NeuQuant::color_map_rgb));
        palette.resize(3 * 256, 0);
        let mut last = None;
        let number = |i: usize| match (changed(i), last) {
            (None, _) => UNCHANGED,
            (Some(pixel), Some((same, number))) if pixel == same => number,
            (Some(pixel @ [r, g, b]), _) => {
                let nearest = || {
                    (exact + quantiser.as_ref().map_or(0, |all| all.index_of(&[r, g, b, 255])))
                        as u8
                };
                last.insert((pixel, *numbers.entry(pixel).or_insert_with(nearest))).1
            }
        };
        let numbers: Vec<u8> = (0..pixels.len()).map(number).collect();
        let mut frame = Frame::from_palette_pixels(
            self.size[0],
            self.size[1],
            numbers,
            palette,
            Some(UNCHANGED),
        );
        // A delay is in hundredths of a second, so at 30 frames a second they go 3, 3, 4.
        let hundredths = |count: u32| 100 * count / self.fps;
        frame.delay = (hundredths(self.count + 1) - hundredths(self.count)) as u16;
        (self.count, self.before) = (self.count + 1, rgb);
        self.encoder.write_frame(&frame).map_err(unwrapped)
    }

    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(unwrapped)
    }
}

/// So many colours are kept exactly: the backgrounds, the text and the curves.
const EXACT: usize = 48;

/// The commonest colours with their numbers, and as a palette.
fn commonest(sample: &[[u8; 4]]) -> (HashMap<[u8; 3], u8>, Vec<u8>) {
    let mut sorted = sample.to_vec();
    sorted.sort_unstable();
    let mut runs: Vec<_> = sorted.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let colours: Vec<_> =
        runs.iter().take(EXACT).map(|run| [run[0][0], run[0][1], run[0][2]]).collect();
    (colours.iter().copied().zip(0..).collect(), colours.concat())
}
