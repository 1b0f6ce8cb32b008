//! Making a film. It replays the run and stops it at the time of each frame, so the speed of the
//! machine never shows. Each frame goes to the file as it is drawn.

use crate::film::{Film, Reel, Shoot};
use crate::panels;
use crate::picture::{Easel, Picture};
use crate::stage::Message;
use crate::state::State;
use runner::{Error, Result};
use web_time::Instant;

pub(crate) fn start(state: &mut State, shoot: Shoot) -> Result<()> {
    let frames = match shoot.span {
        Some([from, to]) if to < from => {
            return Err(Error::new("the film would end before it begins", "swap the two times"));
        }
        Some([from, to]) => shoot.animation.frames(to - from)?,
        None => 1,
    };
    let reel = Reel::create(&shoot)?;
    state.end_drag();
    let stage = &mut state.stage;
    (stage.playing, stage.pointer, stage.message) = (false, None, None);
    let borrowed = (stage.present(), stage.camera, std::mem::take(&mut state.pointer), state.theme);
    state.theme.scale = state.text_size;
    state.film =
        Some(Film { shoot, reel, frames, done: 0, easel: None, is_on_its_way: false, borrowed });
    Ok(())
}

/// Gives up the film that is being made, if there is one.
pub(crate) fn stop(state: &mut State) {
    if let Some(film) = state.film.take() {
        put_back(state, film);
        state.stage.say("The recording was stopped.");
    }
}

/// Puts the window back as it was, and returns the unfinished file.
fn put_back(state: &mut State, film: Film) -> Reel {
    let time;
    (time, state.stage.camera, state.pointer, state.theme) = film.borrowed;
    state.stage.seek(time);
    film.reel
}

/// Works on the window's film for a moment. When that is done or has failed, the window has none.
pub(crate) fn work(state: &mut State, mut picture: Option<&mut Picture>) -> Result<()> {
    let Some(mut film) = state.film.take() else { return Ok(()) };
    let no_view =
        || Error::new("there is no 3D view to take a picture of", "use the installed program");
    let (start, mut went_on) = (Instant::now(), Ok(true));
    while went_on == Ok(true) && film.done < film.frames && start.elapsed().as_millis() < 100 {
        let picture = picture.as_deref_mut().ok_or_else(no_view);
        went_on = picture.and_then(|picture| step(&mut film, state, picture));
    }
    if went_on.is_ok() && film.done < film.frames {
        state.film = Some(film);
        return Ok(());
    }
    let saved = format!("Saved {}.", film.shoot.animation.path.display());
    let reel = put_back(state, film);
    went_on.and_then(|_| reel.finish()).map(|()| state.stage.say(saved))
}

/// Does the next piece of work. Returns false if that has to wait for the browser's next frame.
fn step(film: &mut Film, state: &mut State, picture: &mut Picture) -> Result<bool> {
    let Shoot { animation, size, span } = &film.shoot;
    // A larger frame shows the same, more sharply.
    let sharpness = (size[0] as f32 / 1100.0).min(size[1] as f32 / 620.0).max(0.85);
    let draw = |easel: &mut Easel, state: &mut State, picture: Option<&mut Picture>| {
        state.follow();
        easel.draw(sharpness, picture, |ui, picture| {
            panels::film(ui, state, !animation.view_only, span.map(|span| span[1]), picture)
        });
    };
    let Some(easel) = &mut film.easel else {
        // The panels take a few frames to settle.
        let easel = film.easel.insert(Easel::new(picture, *size)?);
        (0..5).for_each(|_| draw(easel, state, None));
        return Ok(true);
    };
    if easel.is_painting() {
        let Some(pixels) = easel.pixels()? else { return Ok(false) };
        film.reel.add(pixels)?;
        film.done += 1;
    } else if let (Some([from, _]), false) = (span, film.is_on_its_way) {
        state.stage.seek(from + f64::from(film.done) * animation.speed / f64::from(animation.fps));
        film.is_on_its_way = true;
    } else if state.stage.seeking {
        state.stage.advance(0.05);
    } else if let Some(Message::Fault(error)) = &state.stage.message {
        return Err(error.clone());
    } else if picture.is_free() {
        // A panel that grows, as when a curve joins a legend, takes a frame to find its size.
        draw(easel, state, None);
        draw(easel, state, Some(picture));
        film.is_on_its_way = false;
    } else {
        return Ok(false);
    }
    Ok(true)
}
