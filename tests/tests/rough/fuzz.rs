//! Damaged scenes and odd settings give a sound run or a message, and never a panic.

use crate::Desk;
use crate::dice::{Dice, for_seeds};
use crate::properties::assert_sound;
use crate::{frozen, scenes};
use constraint_labs_tests::stderr;
use runner::scene::keys::SECTIONS;
use runner::{Result, Run, Scene, Value};

/// Values of every kind, separated by spaces.
const VALUES: &str = "0 -0.0 1 -1 2 3 0.5 1e-15 1e-320 1e15 -1e15 1e308 nan inf 1/0 1/60 1,5 −1 \
    99999999999999999999 true false '' 'a' 'p0' 'all' 'cloth[0,0]' 'cloth[-1,9]' 'sphere.0' 'é' \
    'u' '1/u' 'sqrt(u)' 'tan(9*u)' 'exp(99*u)' 'x*y' 'pi' 'fem' 'xpbd' 'rattle' 'implicit-euler' \
    'y' '.' 'none.csv' 'none.obj' 1979-05-27 [] [[]] [0] [0,0] [2,2] [1,0] [1e15,1e15] [-1e15,1e15] \
    [0,0,0] [0,0,1] [1e-300,0,0] [1e15,1e15,1e15] [[0,0]] [[0,0,0],[0,0,0]] [[0,0,0],[1,0,0],[0,0,0]] \
    ['p0','p0'] ['p0','p1'] ['p0','p1','p2'] ['bend'] {} {a=1} {run.dt=0} {run.duration=0} \
    {''=1} {event.0.set={}} {variant.0.set.a=1} {on=true}";
const SCRAPS: &str = "\n \t , \" ' ''' # \\ / - . 0 9 e [ ] [[ ]] { } = “ \u{a0} \u{feff} \r";

fn value(dice: &mut Dice) -> &'static str {
    dice.pick(&VALUES.split_whitespace().collect::<Vec<_>>())
}

/// The path of a key, which is now and then malformed.
fn path(dice: &mut Dice) -> String {
    let section = dice.pick(SECTIONS);
    let mut parts = vec![section.name];
    parts.extend(section.list.then(|| dice.pick(&["0", "0", "all", "all", "1", "p0", "-1"])));
    parts.push(if section.keys.is_empty() { "omega" } else { dice.pick(section.keys).name });
    parts.extend(dice.one_in(8).then(|| dice.pick(&["x", "z", "2", "on", "", "é"])));
    if dice.one_in(20) {
        parts.remove(dice.below(parts.len()));
    }
    parts.join(".").trim_start_matches('.').into()
}

fn sample(dice: &mut Dice) -> String {
    if dice.one_in(4) { frozen::EVERY_KEY.into() } else { scenes::rough(dice) }
}

fn damage(dice: &mut Dice, text: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let (k, other) = (dice.below(lines.len()), dice.below(lines.len()));
    match dice.below(8) {
        0 => lines[k].clear(),
        1 => lines.swap(k, other),
        2 => lines.insert(k, format!("{} = {}", path(dice), value(dice))),
        3 => {
            let at = lines[k].floor_char_boundary(dice.below(lines[k].len() + 1));
            lines[k].insert_str(at, dice.pick(&SCRAPS.split(' ').collect::<Vec<_>>()));
        }
        _ => lines[k] = format!("{}= {}", lines[k].split('=').next().unwrap(), value(dice)),
    }
    lines.join("\n")
}

/// Saves the scene, reads that again and takes a few steps. Returns whether it got that far.
fn exercise(scene: Result<Scene>) -> bool {
    let steps = |scene: Scene| {
        let text = scene.text();
        let again = Scene::parse("saved.toml", &text);
        let again = again.unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!((again.method(), again.text()), (scene.method(), text.clone()));
        scene.variants()?;
        let mut run = Run::new(&scene)?;
        for _ in 0..3 {
            if !run.diverged() {
                run.step()?;
            }
        }
        assert_sound(&run, &text);
        Ok(())
    };
    let outcome: Result<()> = scene.and_then(steps);
    if let Err(error) = &outcome {
        assert!(
            error.file.is_some() && !error.cause.is_empty() && !error.fix.is_empty(),
            "{error}"
        );
    }
    outcome.is_ok()
}

#[test]
fn damaged_scenes() {
    for_seeds(2000, 0.05, |dice| {
        let text = (0..=dice.below(2)).fold(sample(dice), |text, _| damage(dice, &text));
        exercise(Scene::parse("damaged.toml", &text))
    });
}

#[test]
fn any_key_set_to_any_value() {
    for_seeds(600, 0.2, |dice| {
        let mut scene = Scene::parse("sample.toml", &sample(dice)).unwrap();
        for _ in 0..2 {
            let before = scene.changes();
            while let Err(error) = scene.set(&path(dice), Value::parse(value(dice))) {
                assert!(error.file.is_some() && !error.fix.is_empty(), "{error}");
                assert_eq!(scene.changes(), before, "a refused change must change nothing");
            }
        }
        exercise(Ok(scene))
    });
}

#[test]
fn odd_flags_of_the_real_command() {
    for_seeds(100, 1.0, |dice| {
        let desk = Desk::new();
        desk.save("a.toml", frozen::EVERY_KEY);
        let flag = match dice.below(8) {
            0 => format!("--{}={}", dice.pick(&["dt", "solver", "integrator"]), value(dice)),
            1 => format!("--set={}", value(dice)),
            _ => format!("--set={}={}", path(dice), value(dice)),
        };
        let output = desk.run(&format!("linkage run a.toml --duration 0 --json {flag}"));
        let (status, message) = (output.status.code(), stderr(&output));
        assert!(matches!(status, Some(0 | 2 | 3)), "{flag}: {message}");
        assert!(status != Some(2) || message.contains("\n  fix: "), "{flag}: {message}");
        true
    });
}
