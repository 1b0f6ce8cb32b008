//! The page's events. Each is queued as it comes, and dealt with in the next frame.

use crate::browser::{self, Files, dom};
use runner::Result;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Element, FileList, HtmlInputElement};

pub enum Happening {
    /// The button, list or form of this id was used.
    Control(String),
    /// The scene's text was typed in, or opened.
    Typing,
    /// Files were chosen or dropped.
    Files(Result<Files>),
    /// The address changed.
    Address,
}

#[derive(Clone)]
struct Queue(Sender<Happening>);

impl Queue {
    fn push(&self, happening: Happening) {
        let _ = self.0.send(happening); // nobody listens once the lab has quit
    }

    fn on<E: JsCast>(
        &self,
        target: &web_sys::EventTarget,
        kind: &str,
        handle: impl Fn(&Queue, E) + 'static,
    ) {
        let queue = self.clone();
        dom::on(target, kind, move |event| handle(&queue, event));
    }

    fn read(&self, list: Option<FileList>) {
        let all = list.iter().flat_map(|list| (0..list.length()).filter_map(|k| list.get(k)));
        let (all, queue) = (all.collect::<Vec<_>>(), self.clone());
        if !all.is_empty() {
            wasm_bindgen_futures::spawn_local(async move {
                queue.push(Happening::Files(browser::read(all).await));
            });
        }
    }
}

static UNSAVED: AtomicBool = AtomicBool::new(false);

/// Whether the browser should ask before it leaves the page.
pub fn guard_unsaved(unsaved: bool) {
    UNSAVED.store(unsaved, Ordering::Relaxed);
}

pub fn listen() -> Receiver<Happening> {
    let (sender, receiver) = channel();
    let queue = Queue(sender);
    let (window, document) = (dom::window(), dom::document());
    for (kind, which) in
        [("click", "button[id]"), ("change", "select, #in-flight"), ("submit", "form")]
    {
        queue.on(&document, kind, move |queue, event: web_sys::Event| {
            let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            if let Some(control) = target.filter(|target| target.matches(which) == Ok(true)) {
                event.prevent_default();
                queue.push(Happening::Control(control.id()));
            }
        });
    }
    queue.on(&dom::element("open"), "change", |queue, _: web_sys::Event| {
        let input: HtmlInputElement = dom::element("open").unchecked_into();
        queue.read(input.files());
        input.set_value(""); // so that the same file can be chosen again after an edit
    });
    for kind in ["toggle", "input"] {
        queue.on(&dom::element("editor"), kind, |queue, _: web_sys::Event| {
            queue.push(Happening::Typing)
        });
    }
    dom::on(&document, "dragover", |event: DragEvent| event.prevent_default());
    queue.on(&document, "drop", |queue, event: DragEvent| {
        event.prevent_default();
        event.stop_propagation();
        queue.read(event.data_transfer().and_then(|data| data.files()));
    });
    queue.on(&window, "hashchange", |queue, _: web_sys::Event| queue.push(Happening::Address));
    dom::on(&window, "beforeunload", |event: web_sys::Event| {
        if UNSAVED.load(Ordering::Relaxed) {
            event.prevent_default();
        }
    });
    receiver
}
