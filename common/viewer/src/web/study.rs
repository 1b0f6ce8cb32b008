//! Sweep and find-dt outside the canvas, with their results as text and a table.

use crate::browser::{Files, dom};
use crate::dialog::Purpose;
use crate::obey::scene_to_study;
use crate::state::State;
use crate::words::{plain, plain_error};
use runner::scene::key;
use runner::study::{Job, Options, Report};
use runner::{Error, Result};

#[derive(Default)]
pub struct TextStudy {
    job: Option<Job>,
    report: Option<Report>,
    /// The name of the report's file. The page may be showing another scene by then.
    name: String,
}

impl TextStudy {
    /// Studies the scene with today's parameters and what was done by hand, from its start.
    pub fn start(&mut self, state: &State, find_dt: bool) -> Result<()> {
        let (scene, mut options) = (scene_to_study(&state.stage)?, Options::new(state.lab.name));
        options.by_name = false;
        options.order = dom::is_checked("order");
        options.lossless = dom::is_checked("lossless");
        options.set_tolerance(&dom::value("tolerance"))?;
        let steps = dom::value("steps");
        self.job = Some(match find_dt {
            true => Job::find_dt(&scene, &options)?,
            false if steps.trim().is_empty() => Job::sweep(&scene, &[], &options)?,
            false => Job::sweep(&scene, &[(key::run::DT.path, &steps)], &options)?,
        });
        (self.report, self.name) = (None, Purpose::Report.name_for(scene.name()));
        dom::emptied("results");
        dom::set_text("findings", "Working.");
        self.show_buttons();
        Ok(())
    }

    pub fn stop(&mut self) {
        self.job.iter().for_each(Job::cancel);
    }

    /// Works for a slice of one frame, so that the page keeps answering.
    pub fn work(&mut self) {
        let Some(job) = &self.job else { return };
        job.work(0.025);
        let _ = dom::element("progress").set_attribute("value", &job.progress().share.to_string());
        if job.is_done() {
            match job.report() {
                Ok(report) => write(self.report.insert(report)),
                Err(error) => dom::set_text("findings", &plain_error(error).to_string()),
            }
            self.job = None;
            self.show_buttons();
        }
    }

    fn show_buttons(&self) {
        dom::show("working", self.job.is_some());
        dom::show("get-report", self.report.is_some());
    }

    pub fn files(&self) -> Result<(String, Files)> {
        let none = || Error::new("there is no report yet", "run a sweep first");
        Ok((self.name.clone(), self.report.as_ref().ok_or_else(none)?.files()?))
    }
}

fn write(report: &Report) {
    let lines = [&report.summary].into_iter().chain(&report.findings).chain(&report.notes);
    dom::set_text("findings", &lines.map(|line| plain(line)).collect::<Vec<_>>().join("\n"));
    let table = dom::emptied("results");
    dom::add(&table, "caption", &report.title);
    for (k, cells) in report.table().iter().enumerate() {
        let row = dom::add(&table, "tr", "");
        for cell in cells {
            dom::add(&row, if k == 0 { "th" } else { "td" }, cell);
        }
    }
}
