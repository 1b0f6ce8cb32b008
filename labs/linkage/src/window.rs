//! The linkage lab's part of the window: the matrices of J W Jᵀ λ = b, live.

use physics::{Feedback, Solver, System, dense_multipliers};
use runner::Run;
use viewer::egui::{self, RichText};
use viewer::{Plot, Stage, Tool, Tools, tools};

/// The most rows, and the most free particles, whose matrices fit under the view.
const MOST_ROWS: usize = 6;
const MOST_PARTICLES: usize = 4;

pub struct LinkageTools;

impl Tools for LinkageTools {
    fn mouse(&self) -> Vec<Box<dyn Tool>> {
        vec![Box::new(tools::Grab::default()), Box::new(tools::Build::with_rods())]
    }

    fn plot(&self) -> Plot {
        Plot::Drift
    }

    fn readouts(&self, stage: &Stage) -> Vec<(String, String)> {
        let reactions = stage.reactions();
        let redundant =
            reactions.redundant.map_or(String::new(), |count| format!(", {count} redundant"));
        vec![("rows of J".into(), format!("{}{redundant}", reactions.lambda.len()))]
    }

    fn footer(&mut self, ui: &mut egui::Ui, stage: &Stage) {
        let (mut system, run) = (stage.system(), stage.run());
        let free: Vec<usize> =
            (0..system.particles.len()).filter(|&i| !system.particles.is_pinned(i)).collect();
        // A one-sided constraint is a row of J for as long as it pushes. It keeps its line meanwhile.
        let pushes = &stage.reactions().one_sided;
        let taut = system.one_sided.iter().zip(pushes).filter(|one| *one.1 > 0.0);
        let taut = Vec::from_iter(taut.map(|one| one.0.constraint.clone()));
        let (lines, rows) = (
            stage.reactions().lambda.len() + pushes.len(),
            stage.reactions().lambda.len() + taut.len(),
        );
        if !(1..=MOST_ROWS).contains(&lines)
            || free.len() > MOST_PARTICLES
            || system.particles.len() > 20
            || run.diverged()
        {
            return;
        }
        let method = run.simulation().method();
        let feedback =
            if method.solver == Solver::Multiplier { method.feedback } else { Feedback::NONE };
        let (own, mut held) =
            (stage.reactions().matrices.clone().filter(|_| taut.is_empty()), system.clone());
        held.constraints.extend(taut);
        system = &held;
        let dense = own.unwrap_or_else(|| dense_multipliers(system, run.time(), feedback));
        if dense.j.shape() != (rows, 3 * system.particles.len())
            || dense.a.shape() != (rows, rows)
            || dense.b.len() != rows
        {
            return; // an edited step.rs may show any matrices
        }
        // A pin's columns meet a zero in W, and in a flat scene the y columns are all zero.
        let flat = system.beads.is_empty() && system.particles.x.iter().all(|x| x.y == 0.0);
        let axes = || (0..3).filter(move |&axis| !(flat && axis == 1));
        let columns: Vec<(usize, usize)> =
            free.iter().flat_map(|&i| axes().map(move |axis| (i, axis))).collect();
        let heading = |&(i, axis): &(usize, usize)| {
            format!("{:.4}.{}", run.names().name(i), ["x", "y", "z"][axis])
        };
        let mut names = row_names(run, system);
        names.extend((names.len()..rows).map(|k| format!("{} yours", k + 1))); // added in step.rs
        names.resize(lines, "  (not pushing)".into());
        let numbered: Vec<String> = (1..=rows).map(|k| k.to_string()).collect();

        let headings: Vec<String> = columns.iter().map(heading).collect();
        let j = |ui: &mut egui::Ui| {
            ui.horizontal_top(|ui| {
                column(ui, "", "", names.iter().cloned());
                matrix(ui, "J", &headings, rows, |r, c| {
                    dense.j[(r, 3 * columns[c].0 + columns[c].1)]
                });
            });
        };
        let cell = 7.0 * 0.6 * egui::TextStyle::Monospace.resolve(ui.style()).size;
        let one_line = cell * (columns.len() + rows.max(2) + 5) as f32 <= ui.available_width();
        let header =
            egui::CollapsingHeader::new(viewer::maths(ui, "J W Jᵀ λ = b")).id_salt(one_line);
        header.default_open(one_line).show_unindented(ui, |ui| {
            egui::ScrollArea::horizontal().show(ui, |ui| {
                if !one_line {
                    j(ui);
                }
                ui.horizontal_top(|ui| {
                    if one_line {
                        j(ui);
                    } else {
                        column(ui, "", "", names.iter().cloned());
                    }
                    matrix(ui, "J W Jᵀ (1/kg)", &numbered, rows, |r, c| dense.a[(r, c)]);
                    matrix(ui, "λ (N)", &[String::new()], rows, |r, _| dense.lambda[r]);
                    matrix(ui, "b (m/s²)", &[String::new()], rows, |r, _| dense.b[r]);
                });
            });
        });
        ui.separator();
    }
}

/// The number of each row of J, and whose it is: the rods, the beads (two rows each), then the rest.
fn row_names(run: &Run, system: &System) -> Vec<String> {
    let name = |kind: &str, particles: &[usize]| {
        let names: Vec<_> =
            particles.iter().take(3).map(|&i| format!("{:.4}", run.names().name(i))).collect();
        format!("{kind} {}", names.join("–"))
    };
    let rods = system.whole_rods().map(|rod| name("rod", &rod.between));
    let beads = system.beads.iter().flat_map(|bead| vec![name("wire", &[bead.particle()]); 2]);
    let rest =
        system.constraints.iter().flat_map(|one| vec![name("on", one.particles()); one.rows()]);
    rods.chain(beads).chain(rest).zip(1..).map(|(name, k)| format!("{k} {name}")).collect()
}

/// Every cell has the same width, so that the panel holds still while the numbers change.
fn matrix(
    ui: &mut egui::Ui,
    name: &str,
    headings: &[String],
    rows: usize,
    entry: impl Fn(usize, usize) -> f64,
) {
    let cell = |value: f64| match value.abs() {
        0.0..1e-12 => format!("{:>7}", "0"),
        0.0..99.99 => format!("{value:>7.2}"),
        0.0..99_999.0 => format!("{value:>7.0}"),
        _ => format!("{value:>7.0e}"),
    };
    let heading: String = headings.iter().map(|heading| format!("{heading:>7}")).collect();
    let line = |row: usize| (0..headings.len()).map(|column| cell(entry(row, column))).collect();
    column(ui, name, &heading, (0..rows).map(line));
}

fn column(ui: &mut egui::Ui, name: &str, heading: &str, lines: impl Iterator<Item = String>) {
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.label(viewer::maths(ui, name));
        ui.label(RichText::new(heading).monospace().weak());
        lines.for_each(|line| drop(ui.monospace(line)));
    });
    ui.add_space(4.0);
}
