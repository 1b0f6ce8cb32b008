//! kiss3d's events, as the view and the shortcuts need them.
//!
//! egui gets them too, but a frame later, and with each click placed where the pointer ended up.
//! At a few frames a second that would start a drag in the wrong place.

use egui::Pos2;
use kiss3d::event::{Action, Key, Modifiers, MouseButton, TouchAction, WindowEvent};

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
    Close,
}

/// What a drag is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Button {
    Tool,
    Orbit,
    Pan,
}

#[derive(Default)]
pub(crate) struct Translator {
    /// Whether the last key went down with Ctrl, so that its character is no shortcut of its own.
    control: bool,
    /// The fingers that are down. The first is the pointer.
    fingers: Vec<u64>,
}

impl Translator {
    /// Adds what `event` means to `inputs`. `scale` is pixels for each point.
    pub fn translate(&mut self, event: WindowEvent, scale: f64, inputs: &mut Vec<Input>) {
        let place = |x: f64, y: f64| Input::Move(Pos2::new((x / scale) as f32, (y / scale) as f32));
        match event {
            WindowEvent::CursorPos(x, y, _) => inputs.push(place(x, y)),
            WindowEvent::MouseButton(_, Action::Release, _) | WindowEvent::Focus(false) => {
                inputs.push(Input::Up)
            }
            WindowEvent::MouseButton(button, Action::Press, held) => {
                inputs.push(Input::Down(match button {
                    _ if held.contains(Modifiers::Shift) => Button::Pan,
                    MouseButton::Button1
                        if held.intersects(Modifiers::Control | Modifiers::Alt) =>
                    {
                        Button::Orbit
                    }
                    MouseButton::Button1 => Button::Tool,
                    MouseButton::Button2 => Button::Orbit,
                    _ => Button::Pan,
                }))
            }
            WindowEvent::Scroll(_, y, _) => inputs.push(Input::Scroll(y as f32)),
            WindowEvent::Touch(finger, x, y, action, _) => match action {
                TouchAction::Start => {
                    // A second finger ends the tool's drag, and turns the camera.
                    let button = if self.fingers.is_empty() { Button::Tool } else { Button::Orbit };
                    inputs.extend(self.fingers.is_empty().then(|| place(x, y)));
                    inputs.extend([Input::Up, Input::Down(button)]);
                    self.fingers.push(finger);
                }
                TouchAction::Move => {
                    inputs.extend((self.fingers.first() == Some(&finger)).then(|| place(x, y)))
                }
                TouchAction::End | TouchAction::Cancel => {
                    self.fingers.retain(|&down| down != finger);
                    inputs.push(Input::Up);
                }
            },
            WindowEvent::Key(key, Action::Press, held) => {
                // AltGr arrives as Ctrl with Alt, and types characters such as [ on many layouts.
                self.control = held.intersects(Modifiers::Control | Modifiers::Super)
                    && !held.contains(Modifiers::Alt);
                let letters = [
                    (Key::O, 'o'),
                    (Key::S, 's'),
                    (Key::E, 'e'),
                    (Key::D, 'd'),
                    (Key::Z, 'z'),
                    (Key::Y, 'y'),
                    (Key::Q, 'q'),
                ];
                let letter = letters.iter().find(|letter| self.control && letter.0 == key);
                inputs.push(letter.map_or(Input::Key(key), |letter| Input::Control(letter.1)));
            }
            WindowEvent::Char(typed) if !self.control && !typed.is_control() => {
                inputs.push(Input::Typed(typed))
            }
            WindowEvent::Close => inputs.push(Input::Close),
            _ => {}
        }
    }
}
