//! Damaged copies of good files give a sound result or a message, and never a panic.
//! Set `FUZZ_ROUNDS` for a longer run.

use crate::{svg, table};
use runner::input::formula::Formula;
use runner::input::{mesh, text, wire};

const SCRAPS: &str = "\n \t , ; \" ' # \\ / - . 0 1 9 e ( ) [ ] { } < > = ^ * | & x z mm −  é “ ² \
    \u{a0} \u{feff} nan 1e38 1e308 1e-320 99999999999999999999 ''' \"\"\" \nf \nl \nv \n# <g> A";

/// The next number below `limit` from a xorshift generator.
fn below(state: &mut u64, limit: usize) -> usize {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    (*state >> 16) as usize % limit
}

fn fuzz(samples: &[&str], check: fn(&[u8])) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(3000, |text| text.parse().unwrap());
    let scraps: Vec<_> = SCRAPS.split(' ').chain([" "]).collect();
    let state = &mut 0x5eed_1234_5678_u64;
    for _ in 0..rounds {
        let mut bytes = samples[below(state, samples.len())].as_bytes().to_vec();
        for _ in 0..=below(state, 5) {
            let start = below(state, bytes.len() + 1);
            let span = start..bytes.len().min(start + below(state, 12));
            let scrap = scraps[below(state, scraps.len())].bytes();
            match below(state, 12) {
                0 => bytes.truncate(start),
                1 => bytes.insert(start, below(state, 256) as u8),
                2 | 3 => drop(bytes.splice(start..start, bytes[span].to_vec())),
                4 | 5 => drop(bytes.drain(span)),
                6 | 7 => drop(bytes.splice(span, scrap)),
                _ => drop(bytes.splice(start..start, scrap)),
            }
        }
        let survived = std::panic::catch_unwind(|| check(&bytes)).is_ok();
        assert!(survived, "on {:?}", String::from_utf8_lossy(&bytes));
    }
}

fn check_wire(name: &str, bytes: &[u8]) {
    match wire::read(name, bytes) {
        Ok(wire::Drawing { points, closed }) => {
            assert!(points.len() >= if closed { 3 } else { 2 });
            assert!(points.as_flattened().iter().all(|value| value.is_finite()));
            assert!(points.windows(2).all(|pair| pair[0] != pair[1]));
        }
        Err(error) => assert!(error.file.is_some() && !error.fix.is_empty()),
    }
}

#[test]
fn tables() {
    fuzz(table::IN_SPACE, |bytes| check_wire("a.csv", bytes));
}

#[test]
fn drawings() {
    let curves =
        r#"<path transform="scale(2 3)" d="M1 1c1 0 2 1 2 2s1 1 2 0q1 1 2 2a2 1 30 1 0 3 3z"/>"#;
    let samples = [svg::INKSCAPE, svg::ILLUSTRATOR, &svg::page(curves)];
    fuzz(&samples, |bytes| check_wire("a.svg", bytes));
}

#[test]
fn obj_files() {
    let vertices = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0.5 0.5 0\nv 0 1 0\n";
    let endings = ["f 1/1/1 2 3 4 -1\n", "f 1 2 3\nf 3 4 5\n", "l 1 2\nl 3 2\nl 3 4 5 1\n"];
    let samples = endings.map(|ending| format!("{vertices}{ending}"));
    fuzz(&samples.each_ref().map(String::as_str), |bytes| {
        check_wire("a.obj", bytes);
        if let Ok(mesh) = mesh::read("a.obj", bytes) {
            let mut corners = mesh.triangles.as_flattened().to_vec();
            corners.sort_unstable();
            corners.dedup();
            assert!(corners.into_iter().eq(0..mesh.vertices.len()));
        }
    });
}

#[test]
fn formulas() {
    fuzz(&["1 - cos(u)^2*exp(-u/2.5e-1)", "min(u, atan2(2, u))**-pi + abs(u)"], |bytes| {
        if let Ok(formula) = Formula::parse(&String::from_utf8_lossy(bytes), &["u", "absent"]) {
            formula.derivative(0).unwrap().derivative(0).unwrap().eval(&[0.5, 0.0]);
            assert_eq!(formula.derivative(1).unwrap().eval(&[0.5, 0.0]), 0.0);
        }
    });
}

#[test]
fn toml() {
    let samples = [
        "[run]\ndt = 1/60 # 'a'\nf = { a = .5, b = [5., 1] }\n",
        "a = \"x\\\" 1/2\"\n[[b]]\nc = '''\n.5'''\nd = [1.5, 2e3]\n",
    ];
    fuzz(&samples, |bytes| {
        let Ok(source) = text::decode(bytes) else { return };
        let found = text::parse_toml(&source);
        if toml_edit::Document::parse(source.as_str()).is_ok() {
            assert_eq!(found.unwrap().raw(), source, "valid TOML is left as it is");
        } else if let Err(error) = found {
            assert!(error.line.unwrap().0 <= source.lines().count());
        }
    });
}
