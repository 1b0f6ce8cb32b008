//! One page with everyone's energy curves over the reference. It needs no other file.

use super::marks::{Marked, Student};
use crate::assignment::{Assignment, Task};
use crate::judge::Judge;
use crate::motion::{Recording, reference};
use crate::support::in_parallel;
use runner::figure::{Figure, Series, svg};
use runner::numbers::short;
use runner::{Result, printable};

/// The correct motion of each exercise that has one.
pub fn references(judge: &Judge, assignment: &Assignment) -> Result<Vec<Option<Recording>>> {
    in_parallel(&assignment.exercises, None, |exercise| {
        match &exercise.task {
            Task::Code(code) if exercise.scene.is_some() => {
                reference(judge, exercise, code).map(Some)
            }
            // A handout has no solution to run.
            Task::Lab(lab) if lab.is_as_engine || lab.solution.is_file() => {
                Ok(Some(crate::lab::recording(&lab.reference(judge, exercise)?["motion"])))
            }
            _ => Ok(None),
        }
    })
}

fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

pub fn page(
    assignment: &Assignment,
    references: &[Option<Recording>],
    students: &[Student],
) -> Result<String> {
    let mut body = format!("<h1>{}</h1>\n", escape(&assignment.title));
    for (k, (exercise, reference)) in assignment.exercises.iter().zip(references).enumerate() {
        if let Task::Report(_) = exercise.task {
            continue;
        }
        let marks: Vec<Mark> =
            students.iter().map(|student| (&*student.submission.name, &student.marks[k])).collect();
        let passed = marks.iter().filter(|mark| mark.1.verdict.passed()).count();
        body += &format!(
            "<h2>{}: {}</h2>\n<p>{passed} of {} passed.</p>\n",
            exercise.name,
            escape(&exercise.title),
            marks.len()
        );
        if let Some(reference) = reference {
            body += &curves(&exercise.name, reference, &marks)?;
        }
    }
    Ok(format!(
        "{}<title>{}</title>\n{body}</html>\n",
        include_str!("../../templates/page.html"),
        escape(&assignment.title)
    ))
}

type Mark<'a> = (&'a str, &'a Marked);

/// Whether two curves come more than `by` joules apart.
fn apart(a: &[[f64; 2]], b: &[[f64; 2]], by: f64) -> bool {
    a.iter().zip(b).any(|(a, b)| (a[1] - b[1]).abs() > by)
}

fn gist(marked: &Marked) -> &str {
    marked.verdict.message.lines().next().unwrap_or(marked.verdict.status.words())
}

/// Students who have the same curve and were told the same, with the largest group first.
fn groups<'a>(marks: &[Mark<'a>], scale: f64) -> Vec<Vec<Mark<'a>>> {
    let same = |a: &Marked, b: &Marked| {
        (gist(a), a.verdict.credit, a.energy.len()) == (gist(b), b.verdict.credit, b.energy.len())
            && !apart(&a.energy, &b.energy, 1e-6 * scale)
    };
    let mut groups: Vec<Vec<Mark>> = Vec::new();
    for &mark in marks {
        match groups.iter_mut().find(|group| same(group[0].1, mark.1)) {
            Some(group) => group.push(mark),
            None => groups.push(vec![mark]),
        }
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

/// Students' curves over the reference. One that gets more than `far` times the scene's energy away
/// is cut off there, or it would flatten the others.
fn figure(title: &str, reference: &Recording, curves: &[&Marked], far: f64) -> Result<String> {
    let mut figure = Figure::new(title, "time (s)", "total energy (J)");
    for marked in curves {
        let (name, style) = if marked.verdict.passed() { ("passed", 2) } else { ("not passed", 1) };
        let listed = figure.series.iter().any(|series| series.style == style);
        let near = |(a, b): &(&[f64; 2], &[f64; 2])| (a[1] - b[1]).abs() <= far * reference.scale;
        let count = marked.energy.iter().zip(&reference.energy).take_while(near).count();
        let shown = marked.energy[..count].to_vec();
        figure.series.push(Series::new(if listed { "" } else { name }, shown, style));
        if count < marked.energy.len() || !marked.complete {
            let mut rest = Series::new("", marked.energy.clone(), style);
            rest.exploded = true;
            figure.series.push(rest);
        }
    }
    // Where all is level, these lines keep the axis from magnifying mere rounding.
    let (start, shown) = (reference.energy[0][1], figure.series.iter().filter(|one| !one.exploded));
    let band = 0.01 * start.abs();
    let mut points = shown.flat_map(|series| &series.points).chain(&reference.energy);
    if points.all(|point| (point[1] - start).abs() < band) {
        figure.levels = vec![(start + band, "+1%".into()), (start - band, "−1%".into())];
    }
    figure.series.push(Series::new("reference", reference.energy.clone(), 0));
    let text = svg(&[figure])?;
    Ok(text[text.find("<svg").unwrap_or(0)..].to_string())
}

/// A figure of the whole class, then one for each curve that leaves the reference.
fn curves(title: &str, reference: &Recording, marks: &[Mark]) -> Result<String> {
    let (drawn, absent): (Vec<Mark>, Vec<Mark>) =
        marks.iter().partition(|mark| mark.1.energy.len() > 1);
    let (astray, alike): (Vec<Mark>, Vec<Mark>) = drawn.iter().partition(|(_, marked)| {
        !marked.complete || apart(&marked.energy, &reference.energy, 0.001 * reference.scale)
    });
    let everyone: Vec<_> = groups(&drawn, reference.scale).iter().map(|group| group[0].1).collect();
    let whole_class = figure(&format!("{title}: the whole class"), reference, &everyone, 1.0)?;
    let mut html = format!("<figure>{whole_class}</figure>\n");
    let name = |mark: &Mark| format!("<bdi>{}</bdi>", escape(mark.0));
    for (what, marks) in [("On the reference", alike), ("No curve", absent)] {
        let with_status = |mark: &Mark| match mark.1.verdict.passed() {
            true => name(mark),
            false => format!("{} ({})", name(mark), mark.1.verdict.status.words()),
        };
        if !marks.is_empty() {
            let names: Vec<String> = marks.iter().map(with_status).collect();
            html += &format!("<p><b>{what}:</b> {}</p>\n", names.join(", "));
        }
    }
    html += "<div class=\"each\">\n";
    for group in groups(&astray, reference.scale) {
        let (marked, names) = (group[0].1, group.iter().map(name).collect::<Vec<_>>().join(", "));
        let (credit, gist) = (short(100.0 * marked.verdict.credit), escape(gist(marked)));
        html += &format!("<figure><figcaption><b>{names}</b>, {credit}%: {gist}</figcaption>");
        html += &format!("{}</figure>\n", figure(title, reference, &[marked], 30.0)?);
    }
    Ok(html + "</div>\n")
}
