//! The exact motion of one particle on one spring of zero length.

use physics::{System, Vec3};

/// ÿ + 2γ ẏ + ω² y = 0 along each axis, where y is measured from the point of rest.
#[derive(Clone, Copy, Debug)]
pub struct Oscillator {
    pub particle: usize,
    rest: Vec3,
    y: Vec3,
    v: Vec3,
    gamma: f64,
    omega_squared: f64,
}

impl Oscillator {
    /// The motion from now on, if the system is such an oscillator and nothing more.
    pub fn of(system: &System) -> Option<Self> {
        let (particles, [spring]) = (&system.particles, &system.springs[..]) else { return None };
        let ends = spring.constraint.particles();
        let [i] = ends.iter().copied().filter(|&i| !particles.is_pinned(i)).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let others = system.rods.len()
            + system.beads.len()
            + system.constraints.len()
            + system.obstacles.len()
            + system.one_sided.len()
            + system.paths.len()
            + system.forces.len();
        if others > 0 || spring.constraint.rows() != 3 || spring.stiffness == 0.0 || spring.cut {
            return None;
        }
        // C is ±(x − anchor), and the Jacobian holds the sign.
        let q: Vec<Vec3> = ends.iter().map(|&end| particles.x[end]).collect();
        let (mut j, own) = (q.clone(), usize::from(ends[0] != i));
        let from_anchor =
            Vec3::from_fn(|axis, _| spring.constraint.evaluate(axis, &q, &mut j) * j[own][axis]);
        let (m, world) = (particles.mass[i], system.world);
        let y = from_anchor - m * world.gravity / spring.stiffness;
        let gamma = ((spring.damping + world.drag) / m + world.damping) / 2.0;
        Some(Self {
            particle: i,
            rest: particles.x[i] - y,
            y,
            v: particles.v[i],
            gamma,
            omega_squared: spring.stiffness / m,
        })
    }

    /// y(t) = e^(−γt) (y₀ cos Ωt + (v₀ + γ y₀) sin(Ωt)/Ω), with Ω² = ω² − γ². Past critical
    /// damping Ω is imaginary, and cos and sin turn into cosh and sinh.
    pub fn position(&self, t: f64) -> Vec3 {
        let (squared, decay) =
            (self.omega_squared - self.gamma * self.gamma, (-self.gamma * t).exp());
        let big = squared.abs().sqrt();
        let (cos, sin_over) = if big * t < 1e-6 {
            (decay, decay * t)
        } else if squared > 0.0 {
            (decay * (big * t).cos(), decay * (big * t).sin() / big)
        } else {
            let (slow, fast) = (((big - self.gamma) * t).exp(), ((-big - self.gamma) * t).exp());
            ((slow + fast) / 2.0, (slow - fast) / (2.0 * big))
        };
        self.rest + self.y * cos + (self.v + self.gamma * self.y) * sin_over
    }
}

#[cfg(test)]
mod tests {
    use super::Oscillator;
    use runner::{Run, Scene};

    #[test]
    fn it_agrees_with_rk4_below_at_and_above_critical_damping() {
        for (between, damping) in
            [("'o', 'a'", 0.0), ("'a', 'o'", 1.0), ("'o', 'a'", 15.5), ("'a', 'o'", 40.0)]
        {
            let text = format!(
                "particle = [{{ name = 'o', position = [1, 2, 3], pinned = true }}, {{ name = 'a', velocity = [1, 0, 2], mass = 2 }}]
                 spring = [{{ between = [{between}], stiffness = 32, damping = {damping}, rest_length = 0 }}]
                 world = {{ drag = 0.5 }}\nrun = {{ duration = 2 }}"
            );
            let mut run = Run::new(&Scene::parse("test", &text).unwrap()).unwrap();
            let exact = Oscillator::of(run.system()).unwrap();
            run.finish().unwrap();
            assert!((exact.position(2.0) - run.system().particles.x[1]).norm() < 1e-9, "{damping}");
        }
    }
}
