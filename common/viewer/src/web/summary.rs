//! The run in words, and its energy plot for a page with no canvas.

use crate::browser::{self, dom};
use crate::stage::Message;
use crate::state::State;
use runner::numbers::{figures, percent, short};
use runner::report;
use web_time::{Duration, Instant};

#[derive(Default)]
pub struct Summary {
    /// When the text is next rewritten, if not at once.
    due: Option<Instant>,
    /// The state and the message that were last announced.
    announced: (String, Option<Message>),
    /// The address of the plot, and the disturbances, steps and third plot that it shows.
    plot: Option<(String, [u64; 3])>,
}

impl Summary {
    /// Has the next call of `refresh` do its work.
    pub fn hurry(&mut self) {
        self.due = None;
    }

    /// Rewrites the page's text twice a second, or less often on a machine where that would take
    /// more than a tenth of the time. Returns whether it did.
    pub fn refresh(&mut self, state: &State, with_plot: bool) -> bool {
        let start = Instant::now();
        if self.due.is_some_and(|due| start < due) {
            return false;
        }
        let scene = state.stage.run().scene();
        dom::set_text("title", scene.title());
        dom::set_text("notice", scene.notice());
        write_rows(&rows(state));
        self.announce(state);
        if with_plot {
            self.draw(state);
        }
        self.due = Some(start + (10 * start.elapsed()).max(Duration::from_millis(500)));
        true
    }

    /// A screen reader speaks these two lines when they change, so a running time is not in them.
    pub fn announce(&mut self, state: &State) {
        let (stage, run) = (&state.stage, state.stage.run());
        let words = match &stage.wreck {
            _ if state.film.is_some() => "Recording.".into(),
            Some(wreck) => wreck.why.reason.clone(),
            None if stage.playing || stage.seeking => "Running.".into(),
            None => format!("Paused at t = {} s.", short(run.time())),
        };
        let now = (words, stage.message.clone());
        if now != self.announced {
            let (note, fault) = match &now.1 {
                Some(Message::Note(note)) => (note.as_str(), String::new()),
                Some(Message::Fault(error)) => ("", error.to_string()),
                None => ("", String::new()),
            };
            // The status may have been scrolled away, and the fault stays in sight.
            let diverged = stage.wreck.as_ref().filter(|_| fault.is_empty());
            let (words, fault) = diverged.map_or((&*now.0, &*fault), |_| ("Diverged.", &now.0));
            dom::set_text("status", format!("{words} {note}").trim_end());
            dom::set_text("fault", fault);
            self.announced = now;
        }
    }

    fn draw(&mut self, state: &State) {
        let shows = [
            state.stage.disturbances(),
            state.stage.run().simulation().steps(),
            state.stage.look.plot as u64,
        ];
        if self.plot.as_ref().is_some_and(|plot| plot.1 == shows) {
            return;
        }
        let svg = runner::figure::svg(&crate::charts::figures(&state.stage));
        let Ok(url) = svg.and_then(|svg| browser::object_url(svg.as_bytes(), "image/svg+xml"))
        else {
            return;
        };
        let _ = dom::element("plot").set_attribute("src", &url);
        if let Some((old, _)) = self.plot.replace((url, shows)) {
            let _ = web_sys::Url::revoke_object_url(&old);
        }
    }
}

fn rows(state: &State) -> Vec<(String, String)> {
    let (stage, run) = (&state.stage, state.stage.run());
    let (accounts, particles) = (run.accounts(), &run.system().particles);
    let joules = |energy: f64| format!("{} J", short(energy));
    let rows = [
        ("method", report::method(run)),
        ("code", report::code(run)),
        ("time", format!("{} s", short(run.time()))),
        ("energy at the start", joules(accounts.initial.total())),
        // Every digit, so that it can be compared with the installed program's.
        ("energy now", format!("{:?} J", accounts.now.total())),
        ("lost", joules(accounts.lost)),
        ("put in", joules(accounts.input)),
        ("numerical error", report::error(run)),
        ("variation", report::variation(run)),
        (
            "constraint error",
            format!("{} m at most", figures(run.simulation().worst_constraint_error(), 2)),
        ),
    ];
    let mut rows = Vec::from(rows.map(|(name, value)| (name.to_string(), value)));
    let i = stage.watched();
    if i < particles.len() && !run.diverged() {
        let [x, y, z] = [0, 1, 2].map(|k| figures(particles.x[i][k], 3));
        let place =
            format!("at {x}, {y}, {z} m, moving at {} m/s", figures(particles.v[i].norm(), 3));
        rows.push((format!("particle {}", run.names().name(i)), place));
    }
    rows.extend(state.readouts());
    for (k, lane) in stage.session.lanes.iter().enumerate().skip(1) {
        let (variation, error) = (lane.run.accounts().variation(), lane.run.accounts().error());
        let outcome = match lane.run.diverged() {
            true => format!("diverged at {} s", short(lane.run.time())),
            false => {
                let doubt = lane.run.doubt().map(|doubt| format!(". {doubt}")).unwrap_or_default();
                format!(
                    "variation {}, numerical error {}{doubt}",
                    percent(variation),
                    joules(error)
                )
            }
        };
        rows.push((format!("beside it, {}", state.stage.session.lane_name(k)), outcome));
    }
    let warnings = run.warnings().iter().map(|warning| warning.cause.clone());
    rows.extend(warnings.chain(run.cautions(None)).map(|text| ("warning".into(), text)));
    rows
}

/// Keeps the list's elements, so that a screen reader keeps its place in it.
fn write_rows(rows: &[(String, String)]) {
    let list = dom::element("summary");
    if list.child_element_count() as usize != 2 * rows.len() {
        list.set_text_content(None);
        for tag in ["dt", "dd"].repeat(rows.len()) {
            dom::add(&list, tag, "");
        }
    }
    let cells = std::iter::successors(list.first_element_child(), |one| one.next_element_sibling());
    for (cell, text) in cells.zip(rows.iter().flat_map(|(name, value)| [name, value])) {
        dom::write(&cell, text);
    }
}
