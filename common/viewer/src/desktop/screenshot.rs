//! A picture of the window, or a film of its view, made with no display.

use super::adapter::{adapter, no_adapter};
use crate::film::Shoot;
use crate::filming;
use crate::picture::{Easel, Picture, device_wishes};
use crate::stage::Message;
use crate::state::State;
use eframe::egui_wgpu::RenderState;
use pollster::block_on;
use runner::cli::{Animation, Progress, complain, interrupted, say};
use runner::{Error, Result};
use std::path::Path;

pub(crate) fn device() -> Result<RenderState> {
    adapter()?;
    let wishes = device_wishes();
    let instance = block_on(wishes.wgpu_setup.new_instance());
    block_on(RenderState::create(&wishes, &instance, None, Default::default()))
        .map_err(|why| no_adapter(&why.to_string()))
}

pub(crate) fn save(mut state: State, size: [u32; 2], time: f64, path: &Path) -> Result<()> {
    let mut picture = Picture::new(&device()?);
    let mut easel = Easel::new(&picture, size)?;
    state.stage.playing = false;
    state.stage.seek(time);
    state.stage.advance(f64::INFINITY);
    if let Some(Message::Fault(error)) = state.stage.message {
        return Err(error);
    }
    // The panels take a few frames to settle. Only the last needs the view.
    for left in (0..6).rev() {
        state.stage.needs_framing = true;
        easel.draw(1.0, (left == 0).then_some(&mut picture), |ui, picture| {
            crate::app::frame(ui, &mut state, picture);
        });
    }
    let pixels = easel.pixels()?.unwrap_or_default();
    runner::files::write(path, &runner::figure::encode_png(size[0], size[1], &pixels)?)
}

pub(crate) fn animate(mut state: State, size: [u32; 2], animation: Animation) -> Result<()> {
    let mut picture = Picture::new(&device()?);
    let (path, fps) = (animation.path.clone(), animation.fps);
    state
        .stage
        .run()
        .warnings()
        .iter()
        .for_each(|warning| complain(format_args!("warning: {warning}")));
    if animation.has_ending("gif") && fps > Animation::MOST_GIF_FPS {
        let most = Animation::MOST_GIF_FPS;
        complain(format_args!(
            "warning: a GIF shows at most {most} frames a second, so this one plays slowly"
        ));
    }
    let shoot = Shoot { animation, size, ..Shoot::of(&state.stage) };
    filming::start(&mut state, shoot)?;
    let (mut progress, mut frames, mut divergence) = (Progress::new(), 0, None);
    while let Some([done, all]) = state.film.as_ref().map(|film| [film.done, film.frames]) {
        if interrupted() {
            filming::stop(&mut state);
            return Err(Error::new("stopped by Ctrl-C", "for a shorter film, use --duration"));
        }
        progress.show(f64::from(done) / f64::from(all));
        (frames, divergence) =
            (all, state.stage.wreck.as_ref().map(|wreck| wreck.why.reason.clone()));
        filming::work(&mut state, Some(&mut picture))?;
    }
    drop(progress);
    divergence.into_iter().for_each(|reason| complain(format_args!("warning: {reason}")));
    say(format_args!("Saved {}: {frames} frames, at {fps} a second.", path.display()))
}
