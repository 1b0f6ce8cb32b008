//! The browser's events. Each is queued as it comes, and dealt with in the next frame.

use super::{dom, files, surface};
use crate::input::{Button, Input, Key};
use egui::{Event, Modifiers, PointerButton, Pos2, TouchPhase};
use runner::Result;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DragEvent, Element, FileList, HtmlInputElement};
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

pub enum Happening {
    /// For the view and the shortcuts.
    Input(Input),
    /// For the panels.
    Egui(Event),
    /// The button, list or form of this id was used.
    Control(String),
    /// Files were chosen or dropped.
    Files(Result<files::Files>),
    /// The address changed.
    Address,
}

#[derive(Clone)]
struct Queue(Sender<Happening>);

impl Queue {
    fn push(&self, happening: Happening) {
        let _ = self.0.send(happening); // nobody listens once the lab has quit
    }

    fn input(&self, input: Input) {
        self.push(Happening::Input(input));
    }

    fn egui(&self, event: Event) {
        self.push(Happening::Egui(event));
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
                queue.push(Happening::Files(files::read(all).await));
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
    listen_to_canvas(&queue);
    listen_to_page(&queue);
    receiver
}

fn listen_to_canvas(queue: &Queue) {
    let (canvas, down) = (dom::element("canvas"), Rc::new(RefCell::new(Vec::new())));
    for (kind, phase) in [
        ("pointerdown", TouchPhase::Start),
        ("pointermove", TouchPhase::Move),
        ("pointerup", TouchPhase::End),
        ("pointercancel", TouchPhase::Cancel),
    ] {
        let down = down.clone();
        queue.on(&canvas, kind, move |queue, event| {
            pointer(queue, &event, phase, &mut down.borrow_mut());
        });
    }
    queue.on(&canvas, "wheel", wheel);
    queue.on(&canvas, "keydown", |queue, event| key(queue, &event, true));
    queue.on(&canvas, "keyup", |queue, event| key(queue, &event, false));
    queue.on(&canvas, "blur", |queue, _: web_sys::Event| queue.input(Input::Up));
    dom::on(&canvas, "contextmenu", |event: web_sys::Event| event.prevent_default());
    queue.on(&dom::document(), "paste", |queue, event: ClipboardEvent| {
        let text = event.clipboard_data().and_then(|data| data.get_data("text").ok());
        if let Some(text) = text.filter(|_| dom::has_focus("canvas")) {
            queue.egui(Event::Paste(text));
        }
    });
}

fn listen_to_page(queue: &Queue) {
    let (window, document) = (dom::window(), dom::document());
    for (kind, which) in [("click", "button[id]"), ("change", "select"), ("submit", "form")] {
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
    queue.on(&dom::element("editor"), "toggle", |queue, _: web_sys::Event| {
        if dom::value("text").is_empty() {
            queue.push(Happening::Control("show-text".into()));
        }
    });
    dom::on(&document, "dragover", |event: DragEvent| event.prevent_default());
    queue.on(&document, "drop", |queue, event: DragEvent| {
        event.prevent_default();
        queue.read(event.data_transfer().and_then(|data| data.files()));
    });
    queue.on(&window, "hashchange", |queue, _: web_sys::Event| queue.push(Happening::Address));
    dom::on(&window, "beforeunload", |event: web_sys::Event| {
        if UNSAVED.load(Ordering::Relaxed) {
            event.prevent_default();
        }
    });
}

fn modifiers(alt: bool, control: bool, shift: bool) -> Modifiers {
    Modifiers { alt, ctrl: control, shift, mac_cmd: false, command: control }
}

fn held(event: &MouseEvent) -> Modifiers {
    modifiers(event.alt_key(), event.ctrl_key() || event.meta_key(), event.shift_key())
}

/// A mouse, a pen or a finger. Of those that are `down`, the first is the pointer.
fn pointer(queue: &Queue, event: &PointerEvent, phase: TouchPhase, down: &mut Vec<i32>) {
    let (canvas, id) = (dom::element("canvas"), event.pointer_id());
    let frame = canvas.get_bounding_client_rect();
    let [x, y] =
        [f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top()];
    let pos = Pos2::new(x as f32, y as f32) / surface::zoom(&frame);
    let (leads, touch) =
        (down.first().is_none_or(|&one| one == id), event.pointer_type() == "touch");
    if touch {
        // egui works out a pinch from these.
        let (device_id, id) = (egui::TouchDeviceId(0), egui::TouchId(id as u64));
        queue.egui(Event::Touch { device_id, id, phase, pos, force: None });
    }
    let modifiers = held(event);
    queue.egui(Event::ModifiersChanged(modifiers));
    if leads && phase != TouchPhase::Cancel {
        queue.input(Input::Move(pos));
        queue.egui(Event::PointerMoved(pos));
    }
    if phase == TouchPhase::Move {
        return;
    }
    let (button, drag) = match event.button() {
        1 => (PointerButton::Middle, Button::Pan),
        2 => (PointerButton::Secondary, Button::Orbit),
        _ if !leads || modifiers.ctrl || modifiers.alt => (PointerButton::Primary, Button::Orbit),
        _ => (PointerButton::Primary, Button::Tool),
    };
    let pressed = phase == TouchPhase::Start;
    down.retain(|&one| one != id);
    // A second finger ends the tool's drag, and turns the camera.
    queue.input(Input::Up);
    if pressed {
        down.push(id);
        let _ = (canvas.set_pointer_capture(id), canvas.focus());
        queue.input(Input::Down(if modifiers.shift { Button::Pan } else { drag }));
    }
    if leads {
        queue.egui(Event::PointerButton { pos, button, pressed, modifiers });
    }
    if touch && down.is_empty() {
        queue.egui(Event::PointerGone);
    }
}

fn wheel(queue: &Queue, event: WheelEvent) {
    event.prevent_default();
    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { -1.0 } else { -30.0 };
    let delta = unit * egui::Vec2::new(event.delta_x() as f32, event.delta_y() as f32);
    queue.input(Input::Scroll(0.1 * delta.y));
    queue.egui(Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta,
        phase: TouchPhase::Move,
        modifiers: held(&event),
    });
}

/// Keys that the lab has no use for stay the browser's. So does Tab, which leads out of the canvas.
fn key(queue: &Queue, event: &KeyboardEvent, pressed: bool) {
    // AltGr arrives as Ctrl with Alt, and types characters such as [ on many layouts.
    let control = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
    let (name, modifiers) = (event.key(), modifiers(event.alt_key(), control, event.shift_key()));
    let typed = name.parse::<char>().ok();
    let input = match (name.as_str(), typed) {
        ("c" | "x", _) if control && pressed => {
            return queue.egui(if name == "c" { Event::Copy } else { Event::Cut });
        }
        ("o" | "s" | "e" | "d" | "z" | "y" | "a", Some(letter)) if control => {
            Some(Input::Control(letter))
        }
        (_, Some(typed)) if !control => Some(Input::Typed(typed)),
        _ if control || event.alt_key() => return,
        ("Escape", _) => Some(Input::Key(Key::Escape)),
        ("Enter", _) => Some(Input::Key(Key::Return)),
        ("ArrowLeft", _) => Some(Input::Key(Key::Left)),
        ("ArrowRight", _) => Some(Input::Key(Key::Right)),
        ("ArrowUp", _) => Some(Input::Key(Key::Up)),
        ("ArrowDown", _) => Some(Input::Key(Key::Down)),
        ("PageUp", _) => Some(Input::Key(Key::PageUp)),
        ("PageDown", _) => Some(Input::Key(Key::PageDown)),
        ("Backspace" | "Delete" | "Home" | "End", _) => None,
        _ => return,
    };
    event.prevent_default();
    queue.egui(Event::ModifiersChanged(modifiers));
    if let Some(key) = egui::Key::from_name(&name) {
        queue.egui(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
    }
    if let Some(input) = input.filter(|_| pressed) {
        queue.input(input);
        if matches!(input, Input::Typed(_)) {
            queue.egui(Event::Text(name));
        }
    }
}
