//! Random scenes.

use crate::dice::Dice;
use physics::{Integrator, Solver};

/// Every pair of solver and integrator.
pub fn methods() -> Vec<(&'static str, &'static str)> {
    let pairs = Solver::ALL.iter().flat_map(|&solver| {
        let count = if solver.uses_integrator() { Integrator::ALL.len() } else { 1 };
        Integrator::ALL[..count].iter().map(move |integrator| (solver.name(), integrator.name()))
    });
    pairs.collect()
}

/// A scene being written.
struct Draft<'a> {
    dice: &'a mut Dice,
    text: String,
    names: Vec<String>,
    /// Points lie on a coarse lattice, so that many coincide or stand in a row.
    lattice: bool,
    /// Some numbers are absurdly large or small.
    extreme: bool,
}

/// Adds a line. Each `{}` is filled by the expression in its place, which may roll the dice.
macro_rules! add {
    ($draft:ident, $($rest:tt)+) => {{
        let line = format!($($rest)+);
        $draft.text += &line;
        $draft.text.push('\n');
    }};
}

/// Anything that the format can say, in any mix, with events. It runs for about 40 steps.
pub fn rough(dice: &mut Dice) -> String {
    let (lattice, extreme) = (dice.one_in(2), dice.one_in(4));
    let mut d = Draft { dice, text: String::new(), names: Vec::new(), lattice, extreme };
    let dt = d.dice.pick(&[1e-4, 1e-3, 0.004, 1.0 / 60.0, 0.1, 2.0]);
    add!(d, "[run]\ndt = {dt}\nduration = {}", 40.0 * dt);
    add!(d, "substeps = {}\niterations = {}", d.dice.pick(&[1, 1, 3]), d.dice.pick(&[1, 4]));
    d.maybe(3, |d| format!("feedback = {{ stiffness = {}, damping = 0 }}", d.amount(1e3)));
    add!(d, "[world]");
    d.maybe(3, |d| format!("gravity = {}", d.vector(10.0)));
    d.maybe(3, |d| format!("drag = {}\ndamping = {}", d.amount(0.1), d.amount(1.0)));
    d.maybe(8, |_| "keep_per_step = 0.9".into());
    if d.dice.one_in(3) {
        d.cloth();
    }
    if d.dice.one_in(3) {
        d.wire();
    }
    for k in 0..d.dice.below(6) + usize::from(d.names.is_empty()) {
        add!(d, "[[particle]]\nname = 'p{k}'\nposition = {}", d.vector(1.0));
        add!(d, "mass = {}\npinned = {}", d.size(1.0), d.dice.one_in(4));
        d.maybe(2, |d| format!("velocity = {}", d.vector(3.0)));
        d.maybe(4, |d| format!("radius = {}", d.amount(0.1)));
        d.names.push(format!("p{k}"));
    }
    (0..d.dice.below(7)).for_each(|_| d.joint());
    (0..d.dice.below(4)).for_each(|_| d.obstacle());
    (0..d.dice.below(8)).for_each(|_| d.event(dt));
    d.text
}

impl Draft<'_> {
    fn maybe(&mut self, one_in: usize, lines: impl FnOnce(&mut Self) -> String) {
        if self.dice.one_in(one_in) {
            add!(self, "{}", lines(self));
        }
    }

    /// A number above zero.
    fn size(&mut self, usual: f64) -> String {
        let size = match self.extreme && self.dice.one_in(6) {
            true => self.dice.pick(&[1e-15, 1e-9, 1e-5, 1e5, 1e9, 1e15]),
            false => usual * 10_f64.powf(self.dice.between(-1.0, 1.0)),
        };
        format!("{size:?}")
    }

    /// A number from zero up.
    fn amount(&mut self, usual: f64) -> String {
        if self.dice.one_in(4) { "0".into() } else { self.size(usual) }
    }

    fn vector(&mut self, size: f64) -> String {
        let far = self.extreme && self.dice.one_in(12);
        let size = if far { self.dice.pick(&[1e-300, 1e-12, 1e6, 1e15]) } else { size };
        let vector = [0, 1, 2].map(|axis| match self.lattice {
            true if axis == 1 && !self.dice.one_in(4) => 0.0,
            true => size * self.dice.pick(&[-1.0, 0.0, 0.0, 1.0]),
            false => self.dice.between(-size, size),
        });
        format!("{vector:?}")
    }

    fn direction(&mut self) -> String {
        let mut vector = [0.0; 3].map(|_| self.dice.between(-1.0, 1.0));
        if self.lattice {
            vector = [0.0; 3];
            vector[self.dice.pick(&[0, 1, 2, 2])] = self.dice.pick(&[-1.0, 1.0, 1.0]);
        }
        format!("{vector:?}")
    }

    fn name(&mut self) -> String {
        self.dice.pick(&self.names)
    }

    fn cloth(&mut self) {
        let most = if self.dice.one_in(12) { 9 } else { 3 };
        let [i, j] = [0; 2].map(|_| 2 + self.dice.below(most));
        add!(self, "[cloth]\nparticles = [{i}, {j}]\norigin = {}", self.vector(1.0));
        add!(self, "model = '{}'", self.dice.pick(&["links", "springs", "fem"]));
        add!(self, "law = '{}'", self.dice.pick(&["stvk", "corotational"]));
        add!(self, "mass = {}\nstiffness = {}", self.size(1.0), self.amount(100.0));
        add!(self, "young = {}\nbending = {}", self.size(100.0), self.amount(0.01));
        add!(self, "poisson = {}", self.dice.pick(&[-0.99, 0.0, 0.3, 0.5]));
        self.maybe(2, |_| format!("pins = [[0, 0], [{}, 0]]", i - 1));
        self.maybe(2, |_| "j_edge = [0, 0, -1]".into());
        self.maybe(3, |d| {
            format!("links = {}", d.dice.pick(&["[]", "['bend']", "['structural']"]))
        });
        self.maybe(3, |d| format!("velocity = {}\nradius = {}", d.vector(3.0), d.amount(0.02)));
        self.maybe(3, |d| format!("wind = {}\ngusts = 1", d.vector(5.0)));
        self.maybe(3, |d| format!("damping = {}\nrigidity = 0.5", d.amount(0.1)));
        self.maybe(4, |d| format!("stretch_limit = {}", d.amount(0.1)));
        self.maybe(4, |d| format!("snap_strain = {}", d.amount(0.1)));
        self.maybe(4, |_| "tethers = true".into());
        self.maybe(4, |d| format!("self_collision.friction = {}", d.amount(0.3)));
        for [i, j] in [[0, 0], [i - 1, 0], [1, 1], [0, j - 1]] {
            self.names.push(format!("cloth[{i},{j}]"));
        }
    }

    fn wire(&mut self) {
        add!(self, "[wire]\njoints = '{}'", self.dice.pick(&["turn", "feedback"]));
        add!(self, "restitution = {}", self.dice.pick(&[0.0, 0.5, 1.0]));
        if self.dice.one_in(2) {
            let count = 2 + self.dice.below(5);
            let points: Vec<_> = (0..count).map(|_| self.vector(1.0)).collect();
            add!(self, "points = [{}]\nclosed = {}", points.join(", "), self.dice.one_in(3));
            self.maybe(3, |_| "spline = true".into());
        } else {
            let shapes = [
                "x = 'R*sin(u)'\nz = 'R*cos(u)'\nrange = [0, 'tau']\nclosed = true",
                "x = 'R*sin(u)'\nz = 'sin(2*u)'\nrange = [0, 'tau']\nclosed = true",
                "x = 'u'\nz = 'R*(u - 1)^2'\nrange = [0, 2]",
                "x = 'cos(9*u)'\ny = 'sin(9*u)'\nz = 'R*u'\nrange = [0, 1]",
                "z = 'R*u^3'\nrange = [0, 1]",
            ];
            add!(self, "{}", self.dice.pick(&shapes).replace('R', &self.size(1.0)));
        }
        self.maybe(3, |d| format!("segments = {}", d.dice.pick(&[1, 2, 3, 7, 200])));
        self.maybe(8, |_| "centripetal = false".into());
        for k in 0..=self.dice.below(2) {
            add!(self, "[[bead]]\nname = 'b{k}'\nu = {}", self.dice.pick(&[0.0, 0.3, 0.8, 1.0]));
            add!(self, "speed = {}\nmass = {}", self.amount(2.0), self.size(1.0));
            self.names.push(format!("b{k}"));
        }
    }

    fn joint(&mut self) {
        let kinds = ["spring", "spring", "rod", "rod", "anchor", "area", "angle", "surface"];
        let (kind, first) = (self.dice.pick(&kinds), self.dice.below(self.names.len()));
        let count = if matches!(kind, "area" | "angle") { 3 } else { 2 };
        let names: Vec<_> = self.names.iter().cycle().skip(first).take(count).cloned().collect();
        match kind {
            "anchor" | "surface" => add!(self, "[[{kind}]]\nparticle = '{}'", names[0]),
            _ if self.names.len() < count => return,
            _ => add!(self, "[[{kind}]]\nbetween = {names:?}"),
        }
        if !matches!(kind, "rod" | "surface") {
            add!(self, "stiffness = {}\ndamping = {}", self.amount(100.0), self.amount(1.0));
        }
        if matches!(kind, "anchor" | "area" | "angle") {
            add!(self, "hard = {}", self.dice.one_in(3));
        }
        let surfaces = ["z", "x^2 + y^2 + z^2 - 1", "z - abs(x)", "z - sqrt(2 - x)"];
        match kind {
            "spring" => self.maybe(2, |d| format!("rest_length = {}", d.amount(1.0))),
            "rod" => self.maybe(6, |d| format!("length = {}", d.size(1.0))),
            "area" => self.maybe(3, |d| format!("rest_area = {}", d.amount(0.5))),
            "angle" => {
                self.maybe(3, |d| format!("rest_degrees = {}", d.dice.pick(&[0, 90, 180])));
                self.maybe(3, |d| format!("normal = {}", d.direction()));
            }
            "surface" => add!(self, "equation = '{}'", self.dice.pick(&surfaces)),
            _ => {}
        }
    }

    fn obstacle(&mut self) {
        let (at, radius) = (self.vector(1.0), self.size(0.3));
        match self.dice.below(5) {
            0 => add!(self, "[[sphere]]\ncenter = {at}\nradius = {radius}"),
            1 => {
                add!(self, "[[box]]\ncenter = {at}\nsize = [2, {radius}, 1]");
                add!(self, "turn_degrees = {}", self.vector(90.0));
            }
            2 => add!(self, "[[capsule]]\naxis = {at}\nradius = {radius}"),
            _ => add!(self, "[[wall]]\npoint = {at}\nnormal = {}", self.direction()),
        }
        add!(self, "restitution = {}", self.dice.pick(&[0.0, 0.5, 1.0]));
        add!(self, "friction = {}\nsticky = {}", self.amount(0.5), self.dice.one_in(5));
        self.maybe(2, |d| format!("strength = {}", d.amount(5.0)));
    }

    fn event(&mut self, dt: f64) {
        let (name, to, from) = (self.name(), self.vector(1.0), self.vector(1.0));
        let action = match self.dice.below(11) {
            0 | 1 => format!("grab = '{name}'\ntarget = {to}"),
            2 => format!("target = {to}"),
            3 => "release = true".into(),
            4 => format!("pin = '{name}'"),
            5 => format!("unpin = '{name}'"),
            6 => format!("cut = {{ path = [{from}, {to}], direction = {} }}", self.direction()),
            7 => format!("cut = {{ path = [{from}, {to}], eye = {} }}", self.vector(4.0)),
            8 if self.text.contains("[[sphere]]") => format!("move = 'sphere.0'\ntarget = {to}"),
            8 if self.text.contains("[[wall]]") => format!("move = 'wall.0'\ntarget = {to}"),
            _ => format!("set = {{ {} }}", self.change(dt)),
        };
        add!(self, "[[event]]\ntime = {}\n{action}", dt * self.dice.below(30) as f64);
    }

    fn change(&mut self, dt: f64) -> String {
        let (solver, integrator) = self.dice.pick(&methods());
        let mut changes = vec![
            format!("run.solver = '{solver}', run.integrator = '{integrator}'"),
            format!("run.dt = {}", dt * self.dice.pick(&[0.5, 3.0])),
            format!("world.gravity = {}", self.vector(10.0)),
        ];
        let model = self.dice.pick(&["links", "springs", "fem"]);
        for (table, change) in [
            ("[[particle]]", format!("particle.0.mass = {}", self.size(1.0))),
            ("[[spring]]", format!("spring.all.rest_length = {}", self.amount(1.0))),
            ("[[rod]]", format!("rod.0.length = {}", self.size(1.0))),
            ("[[wall]]", format!("wall.0.normal = {}", self.direction())),
            ("[[sphere]]", format!("sphere.0.radius = {}", self.size(0.5))),
            ("[wire]", format!("wire.segments = {}", self.dice.pick(&[0, 5, 50]))),
            ("[cloth]", format!("cloth.model = '{model}'")),
            ("[cloth]", format!("cloth.self_collision = {}", self.dice.one_in(2))),
            ("[cloth]", "cloth.links = ['structural', 'shear']".into()),
        ] {
            changes.extend(self.text.contains(table).then_some(change));
        }
        self.dice.pick(&changes)
    }
}

/// A scene with no impacts, whose motion a step of a millisecond resolves: a bead on a smooth wire
/// and a pin, with chains hanging from them, and springs, dampers, drag and a mouse at work.
pub fn smooth(dice: &mut Dice) -> String {
    let mut d =
        Draft { dice, text: String::new(), names: Vec::new(), lattice: false, extreme: false };
    add!(d, "[run]\nduration = 0.4\n[mouse]\nstiffness = 20\ndamping = 1");
    add!(d, "[world]\ndrag = {}\ndamping = {}", d.amount(0.05), d.amount(0.1));
    add!(d, "[wire]\nx = '2*sin(u)'\ny = '{}*sin(2*u)'", d.dice.between(0.0, 0.5));
    add!(d, "z = '-2*cos(u)'\nrange = [0, 'tau']\nclosed = true");
    add!(d, "[[bead]]\nname = 'p0'\nu = {}", d.dice.between(-0.5, 0.5));
    add!(d, "[[particle]]\nname = 'p1'\nposition = [0, 2, 0]\npinned = true");
    let count = 3 + d.dice.below(5);
    for k in 2..count {
        // On a zigzag, no two come close and no three are in a row.
        let at = [k as f64, (k % 2) as f64 * 2.0, 0.0].map(|x| x + d.dice.between(-0.2, 0.2));
        add!(d, "[[particle]]\nname = 'p{k}'\nposition = {at:?}");
        add!(d, "mass = {}", d.dice.between(0.5, 3.0));
        let ends = format!("between = ['p{}', 'p{k}']", d.dice.below(k));
        if d.dice.one_in(2) {
            add!(d, "[[rod]]\n{ends}");
        } else {
            add!(d, "[[spring]]\n{ends}\nstiffness = {}", d.size(20.0));
            add!(d, "damping = {}", d.amount(0.3));
        }
        let kind = d.dice.pick(&["angle", "area"]);
        add!(d, "[[{kind}]]\nbetween = ['p{}', 'p{}', 'p{k}']", k - 2, k - 1);
        add!(d, "stiffness = {}\ndamping = {}", d.size(1.0), d.amount(0.05));
    }
    if d.dice.one_in(3) {
        let model = d.dice.pick(&["springs", "fem"]);
        add!(d, "[cloth]\nparticles = [3, 3]\nmodel = '{model}'\npins = [[0, 0], [2, 0]]");
        add!(d, "mass = 3\nstiffness = 100\nyoung = 200\nbending = 0.01\ndamping = 0.1");
    }
    let last = count - 1;
    for action in [
        format!("grab = 'p{last}'\ntarget = [{last}, 1, {}]", d.dice.between(-1.0, 1.0)),
        format!("target = [{last}, 1, {}]", d.dice.between(-1.0, 1.0)),
        "release = true".into(),
        format!("set = {{ world.gravity = {} }}", d.vector(10.0)),
        format!("set = {{ particle.p{last}.mass = 2 }}"),
        "unpin = 'p1'".into(),
        "cut = { path = [[2.5, 0, -9], [2.5, 0, 9]], direction = [0, 1, 0] }".into(),
    ] {
        d.maybe(2, |d| format!("[[event]]\ntime = {}\n{action}", 0.02 * d.dice.below(20) as f64));
    }
    d.text
}
