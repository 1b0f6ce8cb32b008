//! Each built-in force and constraint, written as a formula, gives the built-in's motion.

use super::*;

const PARTICLES: &str = "particle = [
    { name = 'o', pinned = true, position = [0, 0, 1] },
    { name = 'a', position = [0.6, 0, 0.2], velocity = [0, 0.5, 0], mass = 2 },
    { name = 'b', position = [0.6, 0, -0.3], velocity = [0.4, 0, 0] },
]\nrun = { dt = 0.001, duration = 0.5, iterations = 4 }\n";

fn distance(p: &str, q: &str) -> String {
    format!("sqrt(({p}.x - {q}.x)^2 + ({p}.y - {q}.y)^2 + ({p}.z - {q}.z)^2)")
}

/// (o − a)·(b − a).
fn dot() -> String {
    ["x", "y", "z"].map(|c| format!("(o.{c} - a.{c})*(b.{c} - a.{c})")).join(" + ")
}

/// |(o − a) × (b − a)|.
fn cross() -> String {
    format!("sqrt(({}*{})^2 - ({})^2)", distance("o", "a"), distance("a", "b"), dot())
}

/// Runs both under every method. `within` gives how far apart they may end, in m, and 100 times that in J.
#[track_caller]
fn assert_twins(built_in: &str, formula: &str, within: impl Fn(&str) -> f64) {
    let free = run(PARTICLES, "");
    for method in methods() {
        let [one, other] =
            [built_in, formula].map(|more| run(&format!("{PARTICLES}{more}"), &method));
        let apart = |one: &Run, other: &Run| {
            (place(one, "a") - place(other, "a"))
                .norm()
                .max((place(one, "b") - place(other, "b")).norm())
        };
        assert!(apart(&one, &free) > 0.02, "{built_in} does nothing");
        assert!(
            apart(&one, &other) <= within(&method),
            "{formula}, {method}: {}",
            apart(&one, &other)
        );
        let change = |run: &Run| run.accounts().now.kinetic + run.accounts().lost;
        assert_near(change(&other), change(&one), 100.0 * within(&method));
    }
}

fn exactly(_method: &str) -> f64 {
    1e-7
}

/// XPBD takes a built-in spring implicitly, and a formula explicitly. They agree to first order.
fn as_springs(method: &str) -> f64 {
    if method.ends_with("xpbd") { 5e-3 } else { 1e-7 }
}

#[test]
fn gravity_drag_and_damping() {
    let more = "force = [{ x = '3*m' }]";
    assert_twins("world.gravity = [3, 0, -9.81]", more, exactly);
    assert_twins(
        "world.gravity = [3, 0, -9.81]",
        "potential = [{ energy = '-6*a.x - 3*b.x' }]",
        exactly,
    );
    let parts = ["x", "y", "z"].map(|c| format!("{c} = '-(0.7 + 0.4*m)*v{c}'")).join(", ");
    let drag = format!("force = [{{ {parts}, dissipates = true }}]");
    assert_twins("world = { drag = 0.7, damping = 0.4 }", &drag, exactly);
}

#[test]
fn a_spring_and_its_damper() {
    let energy = format!("potential = [{{ energy = '20*({} - 0.8)^2' }}]\n", distance("o", "a"));
    let spring = |damping| {
        format!(
            "spring = [{{ between = ['o', 'a'], stiffness = 40, rest_length = 0.8, damping = {damping} }}]"
        )
    };
    assert_twins(&spring(0), &energy, as_springs);
    let rate = format!("((x - o.x)*vx + (y - o.y)*vy + (z - o.z)*vz)/{}^2", distance("o", "a"));
    let parts = ["x", "y", "z"].map(|c| format!("{c} = '-3*{rate}*({c} - o.{c})'")).join(", ");
    let damper = format!("force = [{{ on = 'a', {parts}, dissipates = true }}]");
    assert_twins(&spring(3), &(energy + &damper), as_springs);
}

#[test]
fn an_anchor_that_starts_at_its_point() {
    let energy = "potential = [{ energy = '15*sqrt((a.x - 0.6)^2 + a.y^2 + (a.z - 0.2)^2)^2' }]";
    assert_twins("anchor = [{ particle = 'a', stiffness = 30 }]", energy, as_springs);
    let held = "constraint = [{ equation = 'a.x - 0.6' }, { equation = 'a.y' }, { equation = 'a.z - 0.2' }]";
    assert_twins("anchor = [{ particle = 'a', hard = true }]", held, exactly);
}

#[test]
fn an_area_and_an_angle_as_springs() {
    let area = "area = [{ between = ['o', 'a', 'b'], stiffness = 50, rest_area = 0.3 }]";
    assert_twins(
        area,
        &format!("potential = [{{ energy = '25*({}/2 - 0.3)^2' }}]", cross()),
        as_springs,
    );
    let angle = "angle = [{ between = ['o', 'a', 'b'], stiffness = 2, rest_degrees = 90 }]";
    let energy = format!("potential = [{{ energy = '(atan2({}, {}) - pi/2)^2' }}]", cross(), dot());
    assert_twins(angle, &energy, as_springs);
}

#[test]
fn rods_and_a_hard_area_and_angle() {
    let equation = |text: String| format!("constraint = [{{ equation = '{text}' }}]");
    let rods = format!(
        "constraint = [{{ equation = '{} - 1' }}, {{ equation = '7*({} - 0.5)' }}]",
        distance("o", "a"),
        distance("a", "b")
    );
    assert_twins("rod = [{ between = ['o', 'a'] }, { between = ['a', 'b'] }]", &rods, exactly);
    let hard = |kind: &str| format!("{kind} = [{{ between = ['o', 'a', 'b'], hard = true }}]");
    // The built-in ones have J̇v by a finite difference.
    assert_twins(&hard("area"), &equation(format!("{}/2 - 0.15", cross())), |_| 1e-6);
    let angle = format!("atan2({}, {}) - atan2(0.6, -0.8)", cross(), dot());
    assert_twins(&hard("angle"), &equation(angle), |_| 1e-6);
}

#[test]
fn a_surface_a_wall_and_a_sphere() {
    let surface = "surface = [{ particle = 'a', equation = 'x^2 + y^2 - z - 0.16' }]";
    assert_twins(surface, "constraint = [{ equation = 'a.x^2 + a.y^2 - a.z - 0.16' }]", exactly);
    let both = |gap: &str| {
        let one = |p| {
            format!(
                "{{ equation = '{}', one_sided = true, restitution = 0.5 }}",
                gap.replace('@', p)
            )
        };
        format!("constraint = [{}, {}]", one("a"), one("b"))
    };
    let wall = "wall = [{ point = [0, 0, -0.4], normal = [0, 0, 1], restitution = 0.5 }]";
    assert_twins(wall, &both("3*(@.z + 0.4)"), |_| 1e-6);
    let sphere = "sphere = [{ center = [0.5, 0, -1.4], radius = 1, restitution = 0.5 }]";
    assert_twins(sphere, &both("sqrt((@.x - 0.5)^2 + @.y^2 + (@.z + 1.4)^2) - 1"), |_| 1e-4);
}

#[test]
fn two_balls() {
    let balls = "particle = [{ name = 'a', velocity = [2, 0, 0], radius = 0.1 },
        { name = 'b', position = [0.5, 0.1, 0], radius = 0.1, mass = 3 }]\nrun.duration = 0.5\n";
    let apart = format!(
        "constraint = [{{ equation = '{} - 0.2', one_sided = true, restitution = 0.8 }}]",
        distance("a", "b")
    );
    for method in methods() {
        let [one, other] = ["collisions.restitution = 0.8", &apart]
            .map(|more| run(&format!("{balls}{more}"), &method));
        assert!(
            place(&one, "b").x > 0.6 && (place(&one, "a") - place(&other, "a")).norm() < 1e-7,
            "{method}"
        );
        assert_near(other.accounts().lost, one.accounts().lost, 1e-7);
    }
}

#[test]
fn a_bead_on_a_hoop() {
    let bead = "wire = { x = 'sin(u)', z = '-cos(u)', range = ['-pi', 'pi'], closed = true }
        bead = [{ name = 'a', u = 1 }]\nrun.duration = 0.5";
    let held =
        "particle = [{ name = 'a', position = ['sin(1)', 0, '-cos(1)'] }]\nrun.duration = 0.5
        constraint = [{ equation = 'sqrt(a.x^2 + a.z^2) - 1' }, { equation = 'a.y' }]";
    for method in methods() {
        // Off the wire the two differ, by as much as the method strays.
        let [one, other] = [bead, held].map(|text| run(text, &method));
        let strayed = one.simulation().worst_constraint_error();
        assert!((place(&one, "a") - place(&other, "a")).norm() < 1e-7 + strayed, "{method}");
    }
}
