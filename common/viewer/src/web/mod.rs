//! A lab in a browser: the window on a canvas, with plain HTML controls beneath.
//! The elements that this module looks for are in `labs/web/page/lab.html`.

mod by_hand;
mod controls;
mod editor;
mod events;
mod files;
mod link;
mod operate;
mod page;
mod study;
mod summary;
mod window;

use crate::Tools;
use crate::browser::dom;
use crate::stage::Unsaved;
use crate::state::State;
use events::Happening;
use page::Page;
use runner::{Lab, Result};
use std::cell::RefCell;
use std::rc::Rc;
use window::Window;

/// The parts of the page that are there only with a 3D view.
const NEED_A_VIEW: [&str; 3] = ["window", "to-text", "filming"];

/// Runs a lab in the page for as long as the page is open.
pub async fn in_page(lab: Lab, tools: Box<dyn Tools>) {
    let first = std::sync::Once::new(); // later panics only follow from it
    std::panic::set_hook(Box::new(move |fault| {
        let text = format!("The lab has stopped. Reload the page.\n{fault}");
        first.call_once(|| dom::set_text("fault", &text));
    }));
    if let Err(error) = run(lab, tools).await {
        dom::show("loading", false);
        dom::set_text("fault", &error.to_string());
    }
}

async fn run(lab: Lab, tools: Box<dyn Tools>) -> Result<()> {
    // It writes a panic to the console, before our own hook has its say.
    let runner = eframe::WebRunner::new();
    let mut page =
        Page::new(State::new(lab, tools, lab.scene(None)?, Vec::new(), dom::prefers_dark())?);
    page.follow_address();
    let shared = Rc::new(RefCell::new(page));
    let mut window = Window::open(runner, shared.clone()).await.map_err(|why| show_plot(&why)).ok();
    let happenings = events::listen();
    dom::show("loading", false);
    ["ready", "copy-link"].into_iter().for_each(|id| dom::show(id, true));
    if window.is_some() {
        NEED_A_VIEW.into_iter().for_each(|id| dom::show(id, true));
        let _ = dom::element("canvas").focus(); // `lab.js` keeps an embedded lab from taking it
    }
    let mut frames_to_wait = 0;
    while !shared.borrow().state.quit {
        dom::next_frame().await;
        if window.as_ref().and_then(Window::fault).map(|why| show_plot(why)).is_some() {
            window = None;
            crate::filming::stop(&mut shared.borrow_mut().state);
        }
        let (page, mut touched) = (&mut *shared.borrow_mut(), false);
        // A number that was being typed on the canvas takes effect before any button of the page does.
        if let Some(window) = &window
            && window.leave_field()
        {
            frames_to_wait = 3;
        }
        frames_to_wait = u8::saturating_sub(frames_to_wait, 1);
        for happening in happenings.try_iter().take(if frames_to_wait > 0 { 0 } else { usize::MAX })
        {
            touched = true;
            match happening {
                Happening::Control(id) => page.operate(&id),
                Happening::Typing => page.summary.hurry(),
                Happening::Files(files) => page.open_files(files),
                Happening::Address => page.follow_address(),
            }
        }
        page.state.is_out_of_sight = dom::element("lab").has_attribute("data-out-of-sight");
        if touched || frames_to_wait > 0 || page.state.is_busy() {
            match &window {
                Some(window) => window.context.request_repaint(),
                None => page.state.advance(),
            }
            page.state.follow();
        }
        if touched {
            page.state.has_typed_text = page.editor.typed().is_some();
        }
        let has_edits = page.state.stage.unsaved > Unsaved::Nothing;
        events::guard_unsaved(has_edits || page.state.has_typed_text);
        page.tend(window.is_none());
    }
    let _ = dom::window().location().assign("index.html");
    Ok(())
}

fn show_plot(why: &str) {
    let text = format!(
        "There is no 3D view, because {why}. The scene still runs, with its energy plot, controls \
         and downloads."
    );
    dom::set_text("no-view", &text);
    NEED_A_VIEW.into_iter().for_each(|id| dom::show(id, false));
    dom::show("plot", true);
}
