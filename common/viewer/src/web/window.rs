//! The window on the page's canvas, through WebGPU or else WebGL2.

use super::page::Page;
use crate::browser::dom;
use crate::picture::{Picture, device_wishes};
use egui::Vec2;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use wasm_bindgen::JsCast;

pub struct Window {
    runner: eframe::WebRunner,
    pub context: egui::Context,
    /// Why the device no longer works, once it does not.
    fault: Arc<OnceLock<String>>,
}

struct Frames(Rc<RefCell<Page>>, &'static mut Picture);

impl eframe::App for Frames {
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        // A small canvas shows the whole window a little smaller.
        let canvas = dom::element("canvas");
        let size = Vec2::new(canvas.client_width() as f32, canvas.client_height() as f32);
        let wanted = if crate::panels::is_upright(size) { [420.0, 640.0] } else { [1100.0, 560.0] };
        ui.set_zoom_factor((size / Vec2::from(wanted)).min_elem().clamp(0.65, 1.0));
        crate::app::frame(ui, &mut self.0.borrow_mut().state, Some(self.1));
    }
}

impl Window {
    /// Takes over the canvas, or says why it cannot.
    pub async fn open(runner: eframe::WebRunner, page: Rc<RefCell<Page>>) -> Result<Self, String> {
        let (context, fault) = (Rc::new(RefCell::new(None)), Arc::new(OnceLock::new()));
        let (made_context, lost, refused) = (context.clone(), fault.clone(), fault.clone());
        let create: eframe::AppCreator = Box::new(move |made| {
            let gpu = made.wgpu_render_state.as_ref().ok_or("there is no device")?;
            gpu.device.set_device_lost_callback(move |_, _| {
                lost.get_or_init(|| "the browser took the graphics device away".into());
            });
            gpu.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
                refused.get_or_init(|| format!("the graphics device refused it ({error})"));
            }));
            made_context.replace(Some(made.egui_ctx.clone()));
            Ok(Box::new(Frames(page, Box::leak(Box::new(Picture::new(gpu))))))
        });
        let options = eframe::WebOptions {
            wgpu_options: device_wishes(),
            dithering: false,
            ..Default::default()
        };
        let started = runner.start(dom::element("canvas").unchecked_into(), options, create).await;
        let context = started
            .ok()
            .and(context.take())
            .ok_or("this browser gives neither WebGPU nor WebGL2")?;
        // eframe has put a hidden field there, which takes what is typed on the canvas.
        if let Some(field) = dom::element("canvas").next_element_sibling() {
            let _ = field.set_attribute("aria-label", "The field that is open on the canvas");
            let _ = field.set_attribute("tabindex", "-1");
        }
        Ok(Self { runner, context, fault })
    }

    /// If the user has gone from a field on the canvas to the page, ends the typing there.
    /// Returns whether it did.
    pub fn leave_field(&self) -> bool {
        let is_on_page = dom::element("stage").matches(":focus-within") == Ok(false);
        let field = self.context.memory(|memory| memory.focused()).filter(|_| is_on_page);
        field.inspect(|&id| self.context.memory_mut(|memory| memory.surrender_focus(id))).is_some()
    }

    /// If the device has failed, closes the window and says why.
    pub fn fault(&self) -> Option<&String> {
        self.fault.get().inspect(|_| self.runner.destroy())
    }
}
