//! The keys. This one table drives them, the buttons' tips and the list that `?` shows.

use crate::dialog::{Next, Purpose};
use crate::requests::Request::{self, *};
use Press::{Control, Named, Typed};
use egui::Key;

/// Letters go by what the keyboard's layout says, and not by their place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Press {
    Typed(char),
    /// With Ctrl, or with ⌘ on a Mac.
    Control(Key),
    /// A key that types nothing.
    Named(Key),
}

/// The key, what it asks for, and how the list describes it. An empty description joins the key to
/// the line above.
pub(crate) const KEYS: &[(Press, Request, &str)] = &[
    (Typed(' '), Play, "play or pause"),
    (Typed('n'), Step, "take one step"),
    (Typed('r'), Reset, "start again"),
    (Typed('R'), Replay, "replay your drags, pins and cuts"),
    (Typed(','), Back, "rewind one second"),
    (Typed('-'), Speed(0.5), "slower, faster"),
    (Typed('+'), Speed(2.0), ""),
    (Typed('['), Dt(0.5), "halve, double dt"),
    (Typed(']'), Dt(2.0), ""),
    (Typed('m'), NextIntegrator, "next integrator"),
    (Typed('s'), NextSolver, "next solver"),
    (Named(Key::PageUp), Scene(-1), "previous, next scene"),
    (Named(Key::PageDown), Scene(1), ""),
    (Typed('h'), Halves, "compare with dt/2, dt/4 and dt/8"),
    (Typed('H'), Engine, "compare step.rs with the engine"),
    (Typed('v'), AskForVariants, "compare with any variant"),
    (Typed('x'), ClearVariants, "remove the variants"),
    (Typed('w'), Sweep, "sweep"),
    (Typed('d'), FindDt, "find dt"),
    (Control(Key::O), File(Purpose::Open), "open a scene"),
    (Control(Key::S), File(Purpose::Save), "save the scene"),
    (Control(Key::E), File(Purpose::Plot), "export the plot"),
    (Control(Key::D), File(Purpose::Data), "export the data"),
    (Control(Key::I), File(Purpose::Picture), "save a picture of the view"),
    (Control(Key::G), File(Purpose::Film), "record an animation"),
    (Control(Key::Z), Undo, "undo, redo an edit"),
    (Control(Key::Y), Redo, ""),
    (Typed('f'), Frame, "frame the scene"),
    (Typed('j'), Orbit(30.0, 0.0), "orbit"),
    (Typed('l'), Orbit(-30.0, 0.0), ""),
    (Typed('i'), Orbit(0.0, 30.0), ""),
    (Typed('k'), Orbit(0.0, -30.0), ""),
    (Typed('J'), Pan(30.0, 0.0), "pan"),
    (Typed('L'), Pan(-30.0, 0.0), ""),
    (Typed('I'), Pan(0.0, 30.0), ""),
    (Typed('K'), Pan(0.0, -30.0), ""),
    (Typed('z'), Zoom(1.2), "zoom in, out"),
    (Typed('Z'), Zoom(1.0 / 1.2), ""),
    (Typed('o'), NextPlot, "next third plot"),
    (Typed('u'), NextClothView, "next view of the cloth"),
    (Typed('a'), Arrows, "arrows"),
    (Typed('y'), Trails, "trails"),
    (Typed('q'), Exact, "exact solution"),
    (Typed('t'), Theme, "light or dark"),
    (Typed('<'), Text(-0.125), "smaller, larger text"),
    (Typed('>'), Text(0.125), ""),
    (Typed('?'), Help, "this list"),
    (Control(Key::Q), Leave(Next::Quit), "quit"),
];

impl Press {
    /// As it is printed on the keyboard.
    pub fn name(self) -> String {
        match self {
            Typed(' ') => "Space".into(),
            Typed(key) if key.is_uppercase() => format!("Shift+{key}"),
            Typed(key) => key.to_uppercase().to_string(),
            Control(key) => format!("Ctrl+{key:?}"),
            Named(key) => format!("{key:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        let tools = ['g', 'p', 'c', 'b', 'e', '.'].map(Typed);
        let keys: Vec<Press> = KEYS.iter().map(|entry| entry.0).chain(tools).collect();
        assert!(keys.iter().enumerate().all(|(k, key)| !keys[..k].contains(key)));
    }
}
