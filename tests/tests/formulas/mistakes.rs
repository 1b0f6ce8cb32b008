//! Each mistake in a formula is named, with its line.

use super::*;
use runner::Error;

/// The lines that follow are numbered from 2.
const ONE: &str = "particle = [{ name = 'bob', position = [1, 0, 0] }]\n";

/// What stops the scene, or else its first warning.
fn complaint(text: &str, settings: &str) -> Error {
    let attempt = || {
        Scene::parse("a.toml", text)?;
        let mut run = Run::new(&scene(text, settings))?;
        run.warnings().first().cloned().map_or(Ok(()), Err)?;
        run.finish()
    };
    attempt().expect_err(text)
}

#[test]
fn a_mistake_at_the_start_names_its_line_and_its_fix() {
    for (text, line, words) in [
        ("[parameters]\nomega = 1\n[[force]]\nx = 'cos(omgea*t)'", 5, "did you mean `omega`"),
        ("[parameters]\nomega = 1\n[world]\ndrag = 'omgea'", 5, "did you mean `omega`"),
        ("[parameters]\nk = '2*stiffness'", 3, "under [parameters]"),
        ("[[potential]]\nenergy = 'bbo.x'", 3, "did you mean bob"),
        ("[[potential]]\nenergy = 'bob.w'", 3, "only x, y, z"),
        ("[[potential]]\nenergy = 'x^2'", 3, "as in bob.x"),
        ("[[potential]]\nenergy = 'bob^2'", 3, "write bob.x"),
        ("[[potential]]\nenergy = 't'", 3, "names no particle"),
        ("[[potential]]\nenergy = 'bob.vx^2'", 3, "a potential cannot depend on one"),
        ("[[constraint]]\nequation = 'vz'", 3, "a constraint cannot depend on one"),
        ("[[constraint]]\nequation = 'bob.x = 1'", 3, "write a - b"),
        ("[[constraint]]\nequation = '(bob.x - 1)^2'", 3, "no slope"),
        ("[[constraint]]\nequation = 'bob.x^2 + 1'", 3, "cannot all be met"),
        (
            "[[constraint]]\nequation = 'bob.x - 1.5'",
            3,
            "the start violates constraint `bob.x - 1.5` (by 0.5 m)",
        ),
        ("[[constraint]]\none_sided = true\nequation = 'bob.x - 2'", 4, "the start violates"),
        ("[[constraint]]\nequation = 'bob.x - 1 - t'", 3, "starting velocities"),
        ("[[constraint]]\nequation = 'bob.z'\nrestitution = 0.5", 4, "one_sided = true"),
        ("[[constraint]]\nequation = 'bob.z >= 0'", 3, "one_sided = true"),
        ("[[constraint]]\none_sided = true\nequation = '(bob.x - 1)^2 - 1'", 4, "no way out"),
        ("[[constraint]]\none_sided = true\nequation = 'min(bob.x, 1)'", 4, "corner of `min`"),
        ("[[constraint]]\nequation = 'atan2(bob.y, bob.x) - t^2'", 3, "jumps by 2π"),
        ("[[potential]]\nenergy = 'sign(t - 1)*bob.x'", 3, "`sign` jumps"),
        (
            "[wire]\nx = 'sin(u) + u*t'\nz = 'cos(u)'\nrange = [0, 'tau']\nclosed = true",
            6,
            "come open",
        ),
        (
            "[wire]\nx = 'u'\nz = 't^2'\nrange = [0, 1]\n[[bead]]\nname = 'b'\n[[event]]\npin = 'b'",
            8,
            "no pin can",
        ),
        ("[[force]]\nx = '-k*x'", 3, "under [parameters]"),
        ("[[force]]\non = ['bob']", 2, "this force is zero"),
        ("[[probe]]\nname = 'p'\nvalue = 't'\nafter = 99", 5, "no amplitude"),
        ("[[force]]\non = ['bbo']", 3, "did you mean bob"),
        ("[[force]]\nx = '0'\ny = '1/(x - 1)'", 4, "undefined at t = 0 s"),
        ("[parameters]\nt = 1", 3, "the time"),
        ("[parameters]\nm = 1", 3, "mass"),
        ("[parameters]\npi = 3", 3, "a constant"),
        ("[parameters]\nsin = 3", 3, "a function"),
        ("[parameters]\nbob = 3", 3, "name of a particle"),
        ("[parameters]\nmy-k = 3", 3, "cannot use the name"),
        ("[parameters]\nk = 'k + 1'", 3, "refers to itself"),
        ("[parameters]\nj = 'k'\nk = '2*j'", 4, "j → k → j"),
        ("[parameters]\nk = -1\n[world]\ndrag = 'k'", 5, "zero or more"),
        (
            "[parameters]\nk = 1\n[[bead]]\nu = 'k'\n[wire]\nx = 'u'\nrange = [0, 2]\n[[event]]\nset.parameters.k = 2",
            10,
            "describes the start",
        ),
        ("[[probe]]\nname = 'p'\nvalue = 't'\nagainst = 'q'", 5, "no probe called"),
        ("[[probe]]\nname = 'p'\nvalue = 't'\n[[probe]]\nname = 'p'\nvalue = 't'", 6, "used twice"),
        ("[wire]\nx = 'cos(t)'\nz = 'sin(t)'\nrange = [0, 1]", 3, "write the formula in u"),
        ("[wire]\nx = 'u'\nz = 't'\nrange = [0, 1]\nsegments = 9", 6, "must be smooth"),
        (
            "[[wire]]\nname = 'hoop'\npoints = [[0, 0, 0], [1, 0, 0]]\n[[bead]]\nwire = 'hopo'",
            6,
            "did you mean hoop",
        ),
        (
            "[[wire]]\nx = 'u'\nrange = [0, 1]\n[[wire]]\ny = 'u'\nrange = [0, 1]\n[[bead]]",
            8,
            "which wire",
        ),
        ("[lattice]\nparticles = [2, 2, 2.5]", 3, "whole numbers"),
        ("[lattice]\nparticles = [99, 99, 99]", 3, "past the limit"),
        ("[lattice]\nparticles = [2, 2, 2]\npins = [[0, 0, 2]]", 4, "to [1, 1, 1]"),
        ("[lattice]\nparticles = [2, 2, 2]\nk_edge = [1, 1, 0]", 4, "no volume"),
    ] {
        let error = complaint(&format!("{ONE}{text}"), "");
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(error.line.as_ref().map(|line| line.0), Some(line), "{error}");
    }
}

#[test]
fn a_formula_that_becomes_undefined_names_its_line_and_the_time_under_every_method() {
    for (text, line) in [
        ("[[force]]\nx = '0'\ny = 'sqrt(0.2505 - t)'", 4),
        ("[[potential]]\nenergy = '1e-6*ln(bob.z + 9.81/2*0.2505^2)'", 3),
        ("[[constraint]]\none_sided = true\nequation = 'bob.x + sqrt(0.2505 - t)'", 4),
        ("[[constraint]]\nequation = 'bob.x - 1 + 1e-9*sqrt(0.2505 - t)'", 3),
        ("[wire]\nx = 'u'\nz = '1e-9*sqrt(0.2505 - t)'\nrange = [-1, 1]\n[[bead]]\nu = 0", 4),
    ] {
        for method in methods() {
            let error = complaint(&format!("{ONE}{text}"), &method);
            let time = error
                .cause
                .split("t = ")
                .nth(1)
                .and_then(|rest| rest.split(' ').next()?.parse().ok());
            assert_near(time.unwrap_or(f64::NAN), 0.2505, 2e-3);
            assert_eq!(error.line.as_ref().map(|line| line.0), Some(line), "{method}: {error}");
        }
    }
    let error = complaint("[[particle]]\npath = ['sqrt(0.2505 - t)', 0, 0]", "");
    assert!(
        error.to_string().starts_with("a.toml:2: ") && error.cause.contains("t = 0.25"),
        "{error}"
    );
}

#[test]
fn a_step_that_is_too_long_is_not_blamed_on_the_formula() {
    let mut run = Run::new(&scene(&format!("{ONE}force = [{{ x = '-1e9*x' }}]"), "")).unwrap();
    run.finish().unwrap();
    assert!(run.divergence().unwrap().reason.contains("ω = 31620 rad/s"));
}
