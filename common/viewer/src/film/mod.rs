//! Animations and pictures of the view. A film replays the run, and stops it at the time of each
//! frame, so the speed of the machine never shows. Each frame goes to its file as it is drawn.

mod gif;
mod reel;

use crate::picture::{Easel, Picture};
use crate::stage::Message;
use crate::state::{Pointer, State};
use crate::{Camera, Stage, Theme, panels};
use reel::Reel;
use runner::cli::Animation;
use runner::{Error, Result};
use web_time::Instant;

/// What to film.
#[derive(Clone, Default)]
pub(crate) struct Shoot {
    pub animation: Animation,
    /// In pixels.
    pub size: [u32; 2],
    /// From when to when, s. With none, it is one picture of the present.
    pub span: Option<[f64; 2]>,
}

impl Shoot {
    /// All of the run so far, or the whole scene if it has not begun.
    pub fn of(stage: &Stage) -> Self {
        let end = Some(stage.furthest())
            .filter(|&end| end > 0.0)
            .unwrap_or(stage.run().scene().duration());
        Self { size: [960, 540], span: Some([0.0, end]), ..Self::default() }
    }

    pub fn still() -> Self {
        let mut still = Self { size: [1600, 1000], ..Self::default() };
        still.animation.view_only = true;
        still
    }
}

pub(crate) struct Film {
    shoot: Shoot,
    reel: Reel,
    /// How many frames it has, and how many are in the file.
    frames: u32,
    done: u32,
    /// It needs the device, so it comes with the first frame.
    easel: Option<Easel>,
    /// Whether the run has been sent to the next frame's time.
    is_on_its_way: bool,
    /// What it has borrowed from the window.
    time: f64,
    camera: Camera,
    pointer: Pointer,
    theme: Theme,
}

impl Film {
    pub fn new(state: &mut State, shoot: Shoot) -> Result<Self> {
        let frames = match shoot.span {
            Some([from, to]) if to < from => {
                return Err(Error::new(
                    "the film would end before it begins",
                    "swap the two times",
                ));
            }
            Some([from, to]) => shoot.animation.frames(to - from)?,
            None => 1,
        };
        let reel = Reel::create(&shoot)?;
        state.end_drag();
        let stage = &mut state.stage;
        (stage.playing, stage.pointer, stage.message) = (false, None, None);
        let (time, camera, pointer) =
            (stage.run().time(), stage.camera, std::mem::take(&mut state.pointer));
        let theme = state.theme;
        state.theme.scale = state.text_size;
        Ok(Self {
            shoot,
            reel,
            frames,
            done: 0,
            easel: None,
            is_on_its_way: false,
            time,
            camera,
            pointer,
            theme,
        })
    }

    pub fn progress(&self) -> [u32; 2] {
        [self.done, self.frames]
    }

    /// Puts the run and the camera back as they were, and returns the unfinished file.
    fn put_back(self, state: &mut State) -> Reel {
        (state.stage.camera, state.pointer, state.theme) = (self.camera, self.pointer, self.theme);
        state.stage.seek(self.time);
        self.reel
    }

    pub fn give_back(self, state: &mut State) {
        drop(self.put_back(state));
    }

    /// Does the next piece of work. Returns false if it has to wait for the browser's next frame.
    fn step(&mut self, state: &mut State, picture: &mut Picture) -> Result<bool> {
        let Shoot { animation, size, span } = &self.shoot;
        let is_first = self.easel.is_none();
        let easel = match &mut self.easel {
            Some(easel) => easel,
            none => none.insert(Easel::new(picture, *size)?),
        };
        // A larger frame shows the same, more sharply.
        let sharpness = (size[0] as f32 / 1100.0).min(size[1] as f32 / 620.0).max(0.85);
        let draw = |easel: &mut Easel, state: &mut State, picture: Option<&mut Picture>| {
            state.follow();
            easel.draw(sharpness, picture, |ui, picture| {
                panels::film(ui, state, !animation.view_only, span.map(|span| span[1]), picture)
            });
        };
        if is_first {
            (0..5).for_each(|_| draw(easel, state, None)); // the panels take a few frames to settle
        }
        if easel.is_painting() {
            let Some(pixels) = easel.pixels()? else { return Ok(false) };
            self.reel.add(pixels)?;
            self.done += 1;
        } else if let (Some([from, _]), false) = (span, self.is_on_its_way) {
            state
                .stage
                .seek(from + f64::from(self.done) * animation.speed / f64::from(animation.fps));
            self.is_on_its_way = true;
        } else if state.stage.seeking {
            state.stage.advance(0.05);
        } else if let Some(Message::Fault(error)) = &state.stage.message {
            return Err(error.clone());
        } else if picture.is_free() {
            draw(easel, state, Some(picture));
            self.is_on_its_way = false;
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

/// Works on the window's film for a moment. When that is done or has failed, the window has none.
pub(crate) fn work(state: &mut State, mut picture: Option<&mut Picture>) -> Result<()> {
    let Some(mut film) = state.film.take() else { return Ok(()) };
    let (start, mut went_on) = (Instant::now(), Ok(true));
    while went_on == Ok(true) && film.done < film.frames && start.elapsed().as_millis() < 100 {
        went_on = picture
            .as_deref_mut()
            .ok_or_else(no_view)
            .and_then(|picture| film.step(state, picture));
    }
    if went_on.is_ok() && film.done < film.frames {
        state.film = Some(film);
        return Ok(());
    }
    let path = film.shoot.animation.path.clone();
    let reel = film.put_back(state);
    went_on.and_then(|_| reel.finish())?;
    state.stage.say(format!("Saved {}.", path.display()));
    Ok(())
}

pub(crate) fn no_view() -> Error {
    Error::new(
        "there is no 3D view to take a picture of",
        "use a browser with WebGL2, or the installed program",
    )
}
