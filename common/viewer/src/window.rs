//! One kiss3d window on the desktop: its events, and one frame in it.

use crate::Theme;
use crate::app::App;
use crate::gpu::{Gpu, Picture};
use crate::input::{Button, Input};
use egui::Pos2;
use kiss3d::camera::Camera3d;
use kiss3d::color::Color;
use kiss3d::context::Context;
use kiss3d::event::{Action, Key, Modifiers, MouseButton, TouchAction, WindowEvent};
use kiss3d::post_processing::Tonemap;
use kiss3d::renderer::Renderer3d;
use kiss3d::resource::RenderContext;
use kiss3d::window::Window;

pub(crate) struct Screen {
    pub window: Window,
    translator: Translator,
    inputs: Vec<Input>,
    select_all: bool,
}

impl Screen {
    /// Turns off all that costs a machine with no GPU frames, and that we don't use.
    pub fn new(mut window: Window) -> Self {
        window.set_shadows_enabled(false);
        window.set_bloom_enabled(false);
        window.set_tonemap(Tonemap::None);
        window.rebind_close_key(None);
        Theme::install_fonts(window.egui_context());
        Self { window, translator: Translator::default(), inputs: Vec::new(), select_all: false }
    }

    /// Collects the events that have come in, and returns whether there were any.
    pub fn listen(&mut self, app: &App) -> bool {
        let typing = app.dialog.is_some() || self.window.egui_context().egui_wants_keyboard_input();
        let (scale, mut any) = (self.window.scale_factor(), false);
        for mut event in self.window.events().iter() {
            self.translator.translate(event.value, scale, &mut self.inputs);
            event.inhibited = match event.value {
                // The app decides when to close, as it may have to ask first.
                WindowEvent::Close => true,
                // kiss3d would type the letter of a shortcut into a text field, and would miss a
                // Ctrl that is up again before the next frame.
                WindowEvent::Char(_) => self.translator.control || !typing,
                WindowEvent::Key(Key::A, Action::Press, _) if self.translator.control => {
                    self.select_all = true;
                    true
                }
                _ => false,
            };
            any = true;
        }
        any
    }

    pub async fn frame(&mut self, app: &mut App) {
        let inputs = std::mem::take(&mut self.inputs);
        let select_all = std::mem::take(&mut self.select_all).then_some(egui::Event::Key {
            key: egui::Key::A,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: egui::Modifiers::COMMAND,
        });
        self.window.draw_ui(|context| {
            context.input_mut(|input| input.events.extend(select_all));
            app.frame(context, &inputs);
        });
        let [r, g, b, _] = app.theme.paper().to_array().map(|c| (f32::from(c) / 255.0).powf(2.2));
        self.window.set_background_color(Color::new(r, g, b, 1.0));
        self.window.render(None, None, None, None, Some(&mut app.picture), None).await;
    }
}

impl Renderer3d for Picture {
    fn render(
        &mut self,
        _: usize,
        _: &mut dyn Camera3d,
        pass: &mut wgpu::RenderPass<'_>,
        target: &RenderContext,
    ) {
        let Context { device, queue, .. } = &Context::get();
        let (colour, depth) = (Context::render_format(), Context::depth_format());
        self.draw(&Gpu { device, queue, colour, depth, samples: target.sample_count }, pass);
    }
}

#[derive(Default)]
struct Translator {
    /// Whether the last key went down with Ctrl, so that its character is no shortcut of its own.
    control: bool,
    /// The fingers that are down. The first is the pointer.
    fingers: Vec<u64>,
}

impl Translator {
    /// Adds what `event` means to `inputs`. `scale` is pixels for each point.
    fn translate(&mut self, event: WindowEvent, scale: f64, inputs: &mut Vec<Input>) {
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
