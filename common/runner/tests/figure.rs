//! Figures stay readable whatever the data and the names.

use runner::figure::{self, Figure, Series};
use std::path::Path;
use usvg::roxmltree::Document;

fn plot(ys: &[f64]) -> Figure {
    let mut figure = Figure::new("Title", "time (s)", "energy (J)");
    let points = ys.iter().zip(0..).map(|(&y, x)| [f64::from(x), y]).collect();
    figure.series.push(Series::new("total", points, 0));
    figure
}

/// The text of a figure's SVG that has this anchor. Only the ticks of y are anchored at the end.
fn texts(figure: &Figure, anchor: &str) -> Vec<String> {
    let svg = figure::svg(std::slice::from_ref(figure)).unwrap();
    let document = Document::parse(&svg).unwrap();
    let nodes = document.descendants().filter(|node| node.attribute("text-anchor") == Some(anchor));
    nodes.map(|node| node.text().unwrap().trim().replace('−', "-")).collect()
}

#[test]
fn ticks_are_round_numbers() {
    assert_eq!(texts(&plot(&[0.0, 0.3]), "end")[..3], ["0.00", "0.05", "0.10"]);
    assert_eq!(texts(&plot(&[0.0, 1e-12]), "end")[..3], ["0", "2e-13", "4e-13"]);
    let mut log = plot(&[1e-9, 0.0, -1.0, 1e-5]);
    log.y_log = true;
    assert_eq!(texts(&log, "end"), ["1e-9", "1e-8", "1e-7", "1e-6", "1e-5"]);
}

#[test]
fn a_tiny_ripple_is_counted_from_an_offset() {
    let figure = plot(&[9.81 - 1e-9, 9.81 + 1e-9]);
    assert_eq!(texts(&figure, "end"), ["-1e-9", "-5e-10", "0", "5e-10", "1e-9"]);
    assert!(texts(&figure, "middle").contains(&"energy (J) - 9.81".to_owned()));
}

#[test]
fn any_range_has_distinct_rising_ticks() {
    let values = [0.0, 5e-324, 1e-300, 1e-12, 1.0, 1.0 + 1e-15, 1.0 + 1e-13, 3.0, 9.81, 1e9, 1e308];
    let values =
        values.into_iter().flat_map(|value| [value, -value]).chain([f64::NAN, f64::INFINITY]);
    for (a, b) in values.clone().flat_map(|a| values.clone().step_by(2).map(move |b| (a, b))) {
        for (log, exploded) in [(false, false), (true, false), (false, true), (true, true)] {
            let mut figure = plot(&[a, b]);
            (figure.y_log, figure.series[0].exploded) = (log, exploded);
            let text = figure::terminal(&figure, 60, 30);
            assert!(text.lines().all(|line| line.chars().count() <= 60), "{text}");
            let ticks =
                text.lines().filter_map(|line| line.split_once(" +")?.0.trim().parse().ok());
            let ticks: Vec<f64> = ticks.collect();
            let in_order = ticks.is_sorted_by(|above, below| above > below);
            assert!(ticks.len() >= 2 && in_order, "{a} to {b}\n{text}");
        }
    }
}

#[test]
fn a_run_that_explodes_is_marked_and_does_not_flatten_the_others() {
    let healthy = plot(&[1.0, 2.0, 1.5, 1.0]);
    let mut both = healthy.clone();
    both.series.extend(plot(&[1.0, 1.1, 1e9, f64::NAN]).series);
    both.series[1].exploded = true;
    assert_eq!(texts(&both, "end"), texts(&healthy, "end"));
    let text = figure::terminal(&both, 60, 10);
    assert!(text.lines().nth(2).unwrap().contains('X'), "the cross is on the top row\n{text}");
}

#[test]
fn a_spike_survives_thinning() {
    let mut ys = vec![0.0; 100_000];
    ys[54_321] = 1.0;
    let text = figure::terminal(&plot(&ys), 60, 10);
    assert!(text.lines().nth(2).unwrap().contains('*'), "{text}");
    assert!(figure::svg(&[plot(&ys)]).unwrap().len() < 50_000);
}

#[test]
fn a_users_text_stays_text() {
    let mut figure = plot(&[]);
    figure.title = "</text><script>&\"\u{1b}\u{ffff}".into();
    assert_eq!(texts(&figure, "start")[0], "</text><script>&\"\u{fffd}\u{fffd}");
    assert!(texts(&figure, "middle").contains(&"no data".to_owned()));
    assert!(!figure::terminal(&figure, 80, 10).contains('\u{1b}'));
}

#[test]
fn the_legend_lists_every_curve() {
    let mut figure = plot(&[0.0, 1.0]);
    figure.series.extend((0..40).map(|n| Series::new(format!("run {n}"), vec![[0.5, 0.5]], n)));
    assert_eq!(texts(&figure, "start").iter().filter(|text| text.starts_with("run")).count(), 40);
}

#[test]
fn the_extension_picks_the_format() {
    let panels = [plot(&[0.0, 1.0])];
    assert!(figure::encode(Path::new("a.SVG"), &panels).unwrap().starts_with(b"<svg"));
    assert!(figure::encode(Path::new("a.pdf"), &panels).unwrap_err().fix.contains(".png"));
    let file = figure::encode(Path::new("a.png"), &panels).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    assert!(pixels.chunks(3).filter(|&pixel| pixel == figure::COLOURS[0]).count() > 1000);
    assert!(figure::encode_png(2, 2, &[0; 5]).is_err());
}
