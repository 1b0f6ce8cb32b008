//! The few things that are asked of the page. Text goes in as text, never as HTML.

use js_sys::{Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{AddEventListenerOptions, Document, EventTarget, HtmlElement, Window};

pub fn window() -> Window {
    web_sys::window().expect("the lab runs in a page")
}

pub fn document() -> Document {
    window().document().expect("a page has a document")
}

pub fn element(id: &str) -> HtmlElement {
    let found = document().get_element_by_id(id);
    found.unwrap_or_else(|| panic!("the page has no element \"{id}\"")).unchecked_into()
}

/// Adds an element that holds `text` to the end of `parent`.
pub fn add(parent: &HtmlElement, tag: &str, text: &str) -> HtmlElement {
    let child: HtmlElement = document().create_element(tag).expect("a known tag").unchecked_into();
    child.set_text_content(Some(text));
    let _ = parent.append_child(&child);
    child
}

/// The element, with nothing left in it.
pub fn emptied(id: &str) -> HtmlElement {
    let element = element(id);
    element.set_text_content(None);
    element
}

/// Text that is already there is left alone, or a screen reader would read it again.
pub fn write(element: &web_sys::Element, text: &str) {
    if element.text_content().as_deref() != Some(text) {
        element.set_text_content(Some(text));
    }
}

pub fn set_text(id: &str, text: &str) {
    write(&element(id), text);
}

pub fn show(id: &str, shown: bool) {
    element(id).set_hidden(!shown);
}

fn property(id: &str, name: &str) -> JsValue {
    Reflect::get(&element(id), &name.into()).unwrap_or_default()
}

/// What an input, a list or a text area holds.
pub fn value(id: &str) -> String {
    property(id, "value").as_string().unwrap_or_default()
}

pub fn set_value(id: &str, text: &str) {
    if value(id) != text {
        let _ = Reflect::set(&element(id), &"value".into(), &text.into());
    }
}

pub fn is_checked(id: &str) -> bool {
    property(id, "checked").is_truthy()
}

pub fn set_checked(id: &str, checked: bool) {
    let _ = Reflect::set(&element(id), &"checked".into(), &checked.into());
}

pub fn prefers_dark() -> bool {
    let query = window().match_media("(prefers-color-scheme: dark)");
    query.ok().flatten().is_some_and(|query| query.matches())
}

/// Calls `handle` on every event of this kind, for as long as the page is open, and before eframe.
pub fn on<E: JsCast>(target: &EventTarget, kind: &str, mut handle: impl FnMut(E) + 'static) {
    let closure = Closure::<dyn FnMut(JsValue)>::new(move |event: JsValue| {
        handle(event.unchecked_into());
    });
    let options = AddEventListenerOptions::new();
    options.set_capture(true);
    let _ = target.add_event_listener_with_callback_and_add_event_listener_options(
        kind,
        closure.into_js_value().unchecked_ref(),
        &options,
    );
}

pub async fn next_frame() {
    let frame = Promise::new(&mut |resolve, _| drop(window().request_animation_frame(&resolve)));
    let _ = JsFuture::from(frame).await;
}

/// The part of the address after `#`.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').into()
}

/// Changes that part with no new entry in the history, and returns the whole address.
pub fn set_fragment(fragment: &str) -> String {
    let now = window().location().href().unwrap_or_default();
    let page = now.split('#').next().unwrap_or_default();
    let address = if fragment.is_empty() { page.into() } else { format!("{page}#{fragment}") };
    if let Ok(history) = window().history() {
        let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&address));
    }
    address
}

/// Puts `text` on the clipboard, and tells `done` whether the browser allowed it.
pub fn copy(text: &str, done: impl FnOnce(bool) + 'static) {
    let clipboard = window().navigator().clipboard();
    // A page served over plain HTTP has none.
    if clipboard.is_undefined() {
        return done(false);
    }
    let written = JsFuture::from(clipboard.write_text(text));
    spawn_local(async move { done(written.await.is_ok()) });
}
