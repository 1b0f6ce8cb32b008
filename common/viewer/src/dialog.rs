//! What the dialogs hold. Only one is open at a time.

use crate::Stage;
use crate::film::Shoot;
use crate::stage::Unsaved;
use runner::Error;
use runner::table::MOST_UNASKED;
use std::path::{Path, PathBuf};

pub(crate) const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub(crate) enum Dialog {
    Help,
    Variant { key: String, values: String },
    Unsaved(Next),
    File(Chooser),
}

/// Something that would lose unsaved work.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Next {
    /// A file, or a built-in scene.
    Open(PathBuf),
    Reload,
    Quit,
}

impl Next {
    /// The least unsaved work for which to ask first. Any less can be had back by Undo.
    pub fn asks_from(&self) -> Unsaved {
        if *self == Self::Quit { Unsaved::Settings } else { Unsaved::Edits }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Purpose {
    #[default]
    Open,
    Save,
    Plot,
    Data,
    Report,
    Picture,
    Film,
}

#[derive(Default)]
pub(crate) struct Chooser {
    pub purpose: Purpose,
    pub folder: PathBuf,
    /// The folder's sub-folders, which end in a slash, and its files of the right kind.
    pub entries: Vec<String>,
    pub name: String,
    /// The path whose replacement the user has been asked about.
    pub asked: Option<PathBuf>,
    pub fault: Option<Error>,
    pub fresh: bool,
    pub report: Vec<(String, Vec<u8>)>,
    /// For data: whose columns it has, and whether it has numbers only.
    pub particles: String,
    pub numbers_only: bool,
    /// For a picture or a film.
    pub shoot: Shoot,
    /// Which of the purpose's endings a name with none gets.
    pub ending: usize,
    /// What to go on to once the scene is saved.
    pub then: Option<Next>,
}

impl Purpose {
    /// The dialog's title, its button, and the endings of its files. A folder's is empty.
    pub fn words(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Open => ("Open a scene", "Open", &["toml"]),
            Self::Save => ("Save the scene, with your drags, pins and cuts", "Save", &["toml"]),
            Self::Plot => ("Export the plot, as .svg or .png", "Export", &["svg", "png"]),
            Self::Data => ("Export the data", "Export", &["csv"]),
            Self::Report if IN_BROWSER => ("Save the report", "Save", &["zip"]),
            Self::Report => ("Save the report in a new folder", "Save", &[""]),
            Self::Picture => ("Save a picture of the view", "Save", &["png"]),
            Self::Film if IN_BROWSER => ("Record an animation", "Record", &["gif", "zip"]),
            Self::Film => ("Record an animation", "Record", &["gif", "", "mp4"]),
        }
    }

    /// The name, with no ending, that it offers for the scene called `scene`.
    pub fn name_for(self, scene: &str) -> String {
        let path = Path::new(scene);
        let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        let stem =
            if is_toml { path.file_stem() } else { path.file_name() }.unwrap_or_default().display();
        match self {
            Self::Open => String::new(),
            Self::Report => format!("{stem}-report"),
            Self::Picture => format!("{stem}-view"),
            _ => stem.to_string(),
        }
    }
}

impl Chooser {
    /// It opens beside the scene's file, and offers a name like the scene's.
    pub fn new(purpose: Purpose, stage: &Stage) -> Self {
        let (scene, is_small) =
            (stage.session.scene(), stage.system().particles.len() <= MOST_UNASKED);
        let mut chooser = Self {
            purpose,
            name: purpose.name_for(scene.name()),
            fresh: true,
            particles: if is_small {
                "all".into()
            } else {
                stage.run().names().name(stage.watched())
            },
            shoot: if purpose == Purpose::Picture { Shoot::still() } else { Shoot::of(stage) },
            ..Self::default()
        };
        chooser.end_with(0);
        let own =
            scene.path().and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.into()));
        chooser.enter(own.or_else(|| std::env::current_dir().ok()).unwrap_or_default());
        chooser
    }

    /// The path that the name stands for. "hoop dt 0.001" has a dot, but still needs an ending.
    pub fn path(&self) -> PathBuf {
        let path = self.folder.join(self.name.trim());
        let is_there = self.purpose == Purpose::Open && path.exists();
        if self.own_ending().is_some() || is_there || self.leads_into(&path) {
            return path;
        }
        path.with_added_extension(self.purpose.words().2[self.ending])
    }

    /// Whether choosing `path` means going into that folder.
    pub fn leads_into(&self, path: &Path) -> bool {
        let saves_a_folder = self.purpose.words().2[self.ending].is_empty();
        self.name.trim().is_empty() || (path.is_dir() && !saves_a_folder)
    }

    /// Gives the name the purpose's ending number `k`, in place of any of the others.
    pub fn end_with(&mut self, k: usize) {
        let name = Path::new(self.name.trim());
        let stem = if self.own_ending().is_some() { name.with_extension("") } else { name.into() };
        let name = stem.with_added_extension(self.purpose.words().2[k]);
        (self.name, self.ending) = (name.display().to_string(), k);
    }

    /// Which of the purpose's endings the name has.
    pub fn own_ending(&self) -> Option<usize> {
        let its = Path::new(self.name.trim()).extension().filter(|its| !its.is_empty())?;
        self.purpose.words().2.iter().position(|one| its.eq_ignore_ascii_case(one))
    }

    pub fn enter(&mut self, folder: PathBuf) {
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
}
