//! One page with everyone's energy curves over the reference. It needs no other file.

use super::{Marked, Student};
use crate::assignment::Assignment;
use crate::judge::Judge;
use crate::motion::{Recording, reference};
use crate::support::in_parallel;
use runner::figure::{Figure, Series, svg};
use runner::numbers::short;
use runner::{Result, printable};

/// The correct motion of each exercise that has one.
pub fn references(judge: &Judge, assignment: &Assignment) -> Result<Vec<Option<Recording>>> {
    in_parallel(&assignment.exercises, None, |exercise| {
        let code = exercise.code().filter(|_| exercise.scene.is_some());
        code.map(|code| reference(judge, exercise, code)).transpose()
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
        let marks: Vec<(&str, &Marked)> =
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

/// A figure of the whole class, then one for each student whose curve leaves the reference.
fn curves(title: &str, reference: &Recording, marks: &[(&str, &Marked)]) -> Result<String> {
    let (wanted, scale) = (&reference.energy, reference.scale);
    let strays = |marked: &Marked, by: f64| {
        marked.energy.iter().zip(wanted).any(|(a, b)| (a[1] - b[1]).abs() > by * scale)
    };
    let differs = |marked: &Marked| !marked.complete || strays(marked, 0.001);
    let series = |name: &str, marked: &Marked, far: f64| {
        let mut series =
            Series::new(name, marked.energy.clone(), if marked.verdict.passed() { 2 } else { 1 });
        // One curve that shoots off would flatten all the others.
        series.exploded = !marked.complete || strays(marked, far);
        series
    };
    let figure = |title: &str, mut series: Vec<Series>| {
        let mut figure = Figure::new(title, "time (s)", "total energy (J)");
        series.push(Series::new("reference", wanted.clone(), 0));
        figure.series = series;
        let text = svg(&[figure])?;
        Ok(text[text.find("<svg").unwrap_or(0)..].to_string())
    };
    let (drawn, absent): (Vec<_>, Vec<_>) =
        marks.iter().copied().partition(|mark| mark.1.energy.len() > 1);
    let (apart, alike): (Vec<_>, Vec<_>) = drawn.iter().copied().partition(|mark| differs(mark.1));
    let mut everyone: Vec<Series> = drawn.iter().map(|mark| series("", mark.1, 3.0)).collect();
    for (style, name) in [(2, "passed"), (1, "not passed")] {
        everyone
            .iter_mut()
            .filter(|series| series.style == style)
            .take(1)
            .for_each(|series| series.name = name.into());
    }
    let mut html =
        format!("<figure>{}</figure>\n", figure(&format!("{title}: the whole class"), everyone)?);
    for (what, marks) in [("On the reference", alike), ("No curve", absent)]
        .into_iter()
        .filter(|list| !list.1.is_empty())
    {
        let name = |(name, marked): &(&str, &Marked)| match marked.verdict.passed() {
            true => format!("<bdi>{}</bdi>", escape(name)),
            false => format!("<bdi>{}</bdi> ({})", escape(name), marked.verdict.status.words()),
        };
        html += &format!(
            "<p><b>{what}:</b> {}</p>\n",
            marks.iter().map(name).collect::<Vec<_>>().join(", ")
        );
    }
    html += "<div class=\"each\">\n";
    for (name, marked) in apart {
        let gist =
            escape(marked.verdict.message.lines().next().unwrap_or(marked.verdict.status.words()));
        let (picture, credit) = (
            figure(title, vec![series("student", marked, 100.0)])?,
            short(100.0 * marked.verdict.credit),
        );
        html += &format!(
            "<figure><figcaption><b><bdi>{}</bdi></b>, {credit}%: {gist}</figcaption>{picture}</figure>\n",
            escape(name)
        );
    }
    Ok(html + "</div>\n")
}
