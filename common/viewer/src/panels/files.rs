//! Choosing a file. The dialog is drawn in the window, so it needs nothing from the desktop.
//! In a browser it asks only for a name, and the file is a download.

use super::dialogs::{Dialog, Next};
use crate::Theme;
use crate::app::App;
#[cfg(not(target_arch = "wasm32"))]
use crate::stage::Message;
use egui::Ui;
use runner::{Error, Result};
use std::path::{Path, PathBuf};

const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    Open,
    Save,
    Plot,
    Data,
    Report,
}

pub(crate) struct Chooser {
    purpose: Purpose,
    folder: PathBuf,
    /// The folder's sub-folders, which end in a slash, and its files of the right kind.
    entries: Vec<String>,
    name: String,
    /// The path whose replacement the user has been asked about.
    asked: Option<PathBuf>,
    fault: Option<Error>,
    fresh: bool,
    report: Vec<(String, Vec<u8>)>,
    /// What to go on to once the scene is saved.
    pub then: Option<Next>,
}

impl Purpose {
    /// The dialog's title, its button, and the extensions that it lists.
    fn words(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Open => ("Open a scene", "Open", &["toml"]),
            Self::Save => ("Save the scene, with what was done by hand", "Save", &["toml"]),
            Self::Plot => ("Export the plot, as .svg or .png", "Export", &["svg", "png"]),
            Self::Data => ("Export the data", "Export", &["csv"]),
            Self::Report if IN_BROWSER => ("Save the report", "Save", &["zip"]),
            Self::Report => ("Save the report in a new folder", "Save", &[]),
        }
    }
}

impl Chooser {
    fn enter(&mut self, folder: PathBuf) {
        let describe =
            |entry: std::fs::DirEntry| {
                let (name, path) = (entry.file_name().into_string().ok()?, entry.path());
                let listed =
                    self.purpose.words().2.iter().any(|kind| {
                        path.extension().is_some_and(|its| its.eq_ignore_ascii_case(kind))
                    });
                if path.is_dir() { Some(format!("{name}/")) } else { listed.then_some(name) }
            };
        let all = std::fs::read_dir(&folder).into_iter().flatten().flatten().take(5000);
        self.entries = all.filter_map(describe).filter(|name| !name.starts_with('.')).collect();
        self.entries.sort_by_key(|name| (!name.ends_with('/'), name.to_lowercase()));
        self.folder = folder;
    }

    /// Lists the folder. Returns whether a file was double-clicked, and any folder to go into.
    fn list(&mut self, ui: &mut Ui) -> (bool, Option<PathBuf>) {
        ui.add(
            egui::Label::new(egui::RichText::new(self.folder.display().to_string()).weak())
                .truncate(),
        );
        let (mut go, mut enter) = (false, None);
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .max_height(220.0)
            .min_scrolled_height(220.0)
            .show(ui, |ui| {
                if ui.selectable_label(false, "../ (up)").clicked() {
                    enter = self.folder.parent().map(PathBuf::from);
                }
                for entry in &self.entries {
                    let line = ui.selectable_label(*entry == self.name, entry);
                    if line.clicked() && entry.ends_with('/') {
                        enter = Some(self.folder.join(entry.trim_end_matches('/')));
                    } else if line.clicked() {
                        self.name.clone_from(entry);
                        go = line.double_clicked();
                    }
                }
            });
        (go, enter)
    }
}

impl App {
    pub(crate) fn choose_file(&mut self, purpose: Purpose) {
        self.end_drag();
        #[cfg(target_arch = "wasm32")]
        if purpose == Purpose::Open {
            return crate::web::ask_for_scene();
        }
        let path = Path::new(self.stage.session.scene.name());
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = match (purpose, purpose.words().2.first()) {
            (Purpose::Open, _) => String::new(),
            (Purpose::Report, _) | (_, None) => format!("{stem}-report"),
            (_, Some(extension)) => format!("{stem}.{extension}"),
        };
        let own = self
            .stage
            .session
            .scene
            .path()
            .and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.into()));
        let (folder, entries, report) = (PathBuf::new(), Vec::new(), Vec::new());
        let mut chooser = Chooser {
            purpose,
            folder,
            entries,
            name,
            asked: None,
            fault: None,
            fresh: true,
            report,
            then: None,
        };
        chooser.enter(own.or_else(|| std::env::current_dir().ok()).unwrap_or_default());
        self.dialog = Some(Dialog::File(chooser));
    }

    pub(crate) fn choose_folder(&mut self, report: Vec<(String, Vec<u8>)>) {
        self.choose_file(Purpose::Report);
        if let Some(Dialog::File(chooser)) = &mut self.dialog {
            chooser.report = report;
        }
    }

    /// Returns whether the dialog is done with.
    pub(crate) fn file_dialog(&mut self, ui: &mut Ui, chooser: &mut Chooser) -> bool {
        let (title, verb, extensions) = chooser.purpose.words();
        ui.set_width((460.0 * self.theme.scale).min(ui.ctx().content_rect().width() - 40.0));
        ui.heading(title);
        let (mut go, mut enter) = if IN_BROWSER { (false, None) } else { chooser.list(ui) };
        let mut field = egui::TextEdit::singleline(&mut chooser.name)
            .hint_text(if IN_BROWSER { "a name" } else { "a name, or a whole path" })
            .desired_width(f32::INFINITY)
            .show(ui);
        go |= field.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if std::mem::take(&mut chooser.fresh) || ui.is_sizing_pass() {
            let whole = [0, chooser.name.chars().count()].map(egui::text::CCursor::new);
            field
                .state
                .cursor
                .set_char_range(Some(egui::text::CCursorRange::two(whole[0], whole[1])));
            field.state.store(ui.ctx(), field.response.id);
        }
        if ui.memory(|memory| memory.focused().is_none()) {
            field.response.request_focus();
        }
        let mut path = chooser.folder.join(chooser.name.trim());
        if let Some(extension) =
            extensions.first().filter(|_| path.extension().is_none() && !path.is_dir())
        {
            path.set_extension(extension);
        }
        let replacing = chooser.asked.as_ref() == Some(&path);
        if replacing {
            ui.colored_label(Theme::VERMILION, "That is already there. Replace it?");
        }
        if let Some(fault) = &chooser.fault {
            ui.colored_label(Theme::RED, fault.to_string());
        }
        let buttons = ui.horizontal(|ui| {
            [if replacing { "Replace" } else { verb }, "Cancel"]
                .map(|name| ui.button(name).clicked())
        });
        if go || buttons.inner[0] {
            let own_file =
                self.stage.session.scene.path().and_then(|own| std::path::absolute(own).ok());
            let expected = chooser.purpose == Purpose::Open
                || (chooser.purpose == Purpose::Save && own_file.as_ref() == Some(&path));
            if path.is_dir()
                && (chooser.purpose != Purpose::Report || chooser.name.trim().is_empty())
            {
                (enter, chooser.name) = (Some(path), String::new());
            } else if path.exists() && !replacing && !expected {
                chooser.asked = Some(path);
            } else {
                chooser.fault = self.use_file(chooser, &path).err();
                return chooser.fault.is_none();
            }
        }
        if let Some(folder) = enter {
            chooser.enter(folder);
        }
        buttons.inner[1]
    }

    fn use_file(&mut self, chooser: &Chooser, path: &Path) -> Result<()> {
        match chooser.purpose {
            Purpose::Open => self.leave_for(Next::Open(path.into())),
            Purpose::Plot => self.export_plot(path)?,
            Purpose::Data => self.export_data(path)?,
            #[cfg(target_arch = "wasm32")]
            Purpose::Report => self.deliver(path, &crate::web::zip(&chooser.report))?,
            #[cfg(not(target_arch = "wasm32"))]
            Purpose::Report => {
                std::fs::create_dir_all(path)
                    .map_err(|fault| runner::files::write_error(path, &fault))?;
                for (name, bytes) in &chooser.report {
                    runner::files::write(&path.join(name), bytes)?;
                }
                self.stage.message =
                    Some(Message::Note(format!("Saved the report in {}.", path.display())));
            }
            Purpose::Save => {
                self.save_scene(path)?;
                (self.stage.unsaved, self.just_saved) = (false, true);
                chooser.then.clone().into_iter().for_each(|next| self.go_to(next));
            }
        }
        Ok(())
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn save_scene(&mut self, path: &Path) -> Result<()> {
        self.stage.session.recording()?.save(path)?;
        // The record stays apart from the scene, so that Reset can still drop it.
        self.stage.session.scene = self.stage.session.scene.moved_to(path)?;
        self.stage.message = Some(Message::Note(format!("Saved {}.", path.display())));
        Ok(())
    }
}
