//! The desktop's or the browser's events, as the view and the shortcuts need them.
//!
//! egui gets them too, but on the desktop a frame later, and with each click placed where the
//! pointer ended up. At a few frames a second that would start a drag in the wrong place.

use egui::Pos2;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use kiss3d::event::Key;

/// The keys that type nothing and that the window has a use for, under kiss3d's names.
#[cfg(target_arch = "wasm32")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Key {
    Escape,
    Return,
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input {
    Move(Pos2),
    Down(Button),
    Up,
    Scroll(f32),
    /// A character, whatever the keyboard's layout.
    Typed(char),
    /// A letter with Ctrl, or with ⌘ on a Mac.
    Control(char),
    /// A key that types nothing.
    Key(Key),
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "the browser closes the page"))]
    Close,
}

/// What a drag is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Button {
    Tool,
    Orbit,
    Pan,
}
