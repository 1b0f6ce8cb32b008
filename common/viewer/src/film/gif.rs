//! A GIF, a frame at a time. Each frame holds only the pixels that have changed, in 255 colours of
//! its own. So the file is small, and what stands still does not flicker.

use gif::{Encoder, EncodingError, Extension, Frame, Repeat};
use std::collections::HashMap;
use std::io::{self, Write};

/// The colour number that lets the frame before show through.
const UNCHANGED: u8 = 255;

type Rgb = [u8; 3];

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
        let changes: Vec<Option<Rgb>> = (0..pixels.len()).map(changed).collect();
        let runs = || changes.chunk_by(|a, b| a == b);
        let mut counts: HashMap<Rgb, usize> = HashMap::new();
        for run in runs() {
            run[0].into_iter().for_each(|colour| *counts.entry(colour).or_default() += run.len());
        }
        let (palette, number_of) = palette(counts);
        let mut numbers = Vec::with_capacity(pixels.len());
        for run in runs() {
            let number = run[0].map_or(UNCHANGED, |colour| number_of[&colour]);
            numbers.resize(numbers.len() + run.len(), number);
        }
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

/// A palette for colours with these counts of pixels, and the number in it that stands for each.
///
/// The commonest colours come first, and a colour gets an entry unless one within a tolerance has it
/// already. So no colour is further off than that, however rare: a legend's line keeps its curve's hue.
fn palette(counts: HashMap<Rgb, usize>) -> (Vec<u8>, HashMap<Rgb, u8>) {
    let mut colours = Vec::from_iter(counts);
    colours.sort_unstable_by_key(|&(colour, count)| (std::cmp::Reverse(count), colour));
    let apart = |a: Rgb, b: Rgb| (0..3).map(|k| a[k].abs_diff(b[k])).fold(0, u8::max);
    let within = |tolerance: u8| {
        let (mut entries, mut numbers): (Vec<Rgb>, _) = (Vec::new(), HashMap::new());
        for &(colour, _) in &colours {
            let nearest = entries.iter().map(|&entry| apart(entry, colour)).zip(0..UNCHANGED).min();
            let number = match nearest.filter(|nearest| nearest.0 <= tolerance) {
                Some((_, number)) => number,
                None if entries.len() == usize::from(UNCHANGED) => return None,
                None => {
                    entries.push(colour);
                    entries.len() as u8 - 1
                }
            };
            numbers.insert(colour, number);
        }
        entries.resize(256, [0; 3]);
        Some((entries.concat(), numbers))
    };
    [0, 2, 4, 6, 9, 13, 20, 30, 45]
        .into_iter()
        .find_map(within)
        .expect("at most 6³ colours are all over 45 apart")
}

#[test]
fn a_rare_colour_keeps_its_hue_among_thousands_of_common_ones() {
    let common = (0..=255).flat_map(|red| (0..40).map(move |green| ([red, green, 0], 1000)));
    let counts: HashMap<Rgb, usize> = common.chain([([0, 158, 115], 1)]).collect();
    let (entries, number_of) = palette(counts.clone());
    for colour in counts.into_keys() {
        let entry = entries.as_chunks::<3>().0[usize::from(number_of[&colour])];
        assert!((0..3).all(|k| entry[k].abs_diff(colour[k]) <= 6), "{colour:?} became {entry:?}");
    }
}
