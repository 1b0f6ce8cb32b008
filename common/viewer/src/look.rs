//! The choices of what to show, which change nothing in the run.

use runner::scene::key;
use runner::{Result, Scene};

/// The third plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Plot {
    /// No third plot.
    None,
    /// The largest violation of a hard constraint.
    Drift,
    /// The total momentum.
    Momentum,
    /// The total angular momentum about the origin.
    AngularMomentum,
    /// One particle's velocity against its position.
    Phase,
    /// One particle's multipliers.
    Lambda,
    /// The cloth's mean and greatest strain.
    Strain,
    /// One particle's position.
    Position,
    /// One particle's velocity.
    Velocity,
    /// The force of wires, rods and contacts on one particle.
    Force,
    /// One of the scene's probes.
    Probe,
}

impl Plot {
    pub(crate) const ALL: [(Plot, &str); 11] = [
        (Self::None, "none"),
        (Self::Drift, "drift"),
        (Self::Momentum, "momentum"),
        (Self::AngularMomentum, "angular-momentum"),
        (Self::Phase, "phase"),
        (Self::Lambda, "lambda"),
        (Self::Strain, "strain"),
        (Self::Position, "position"),
        (Self::Velocity, "velocity"),
        (Self::Force, "force"),
        (Self::Probe, "probe"),
    ];

    pub(crate) fn is_of_one_particle(self) -> bool {
        matches!(self, Self::Phase | Self::Lambda | Self::Position | Self::Velocity | Self::Force)
    }
}

/// How a cloth is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClothView {
    /// As a two-sided surface.
    Shaded,
    /// As links, coloured by kind.
    Links,
    /// As a map of strain.
    Strain,
    /// As a map of the finite elements' stress.
    Stress,
}

impl ClothView {
    pub(crate) const ALL: [(ClothView, &str); 4] = [
        (Self::Shaded, "shaded"),
        (Self::Links, "links"),
        (Self::Strain, "strain"),
        (Self::Stress, "stress"),
    ];
}

/// What is shown. It starts as the scene's `[view]` says.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// The third plot.
    pub plot: Plot,
    /// How a cloth is drawn.
    pub cloth: ClothView,
    /// Whether particles leave trails.
    pub trails: bool,
    /// Whether the applied force, the constraint force and the velocity are drawn as arrows.
    pub arrows: bool,
    /// Whether the exact solution is drawn, where the lab knows one.
    pub exact: bool,
}

impl Look {
    pub(crate) fn of(scene: &Scene, usual_plot: Plot) -> Self {
        let view = scene.table(key::view::SECTION);
        let usual_plot =
            if scene.items(key::probe::SECTION).is_empty() { usual_plot } else { Plot::Probe };
        let plot = Plot::ALL
            .iter()
            .find(|one| Some(one.1) == view.read(key::view::PLOT).as_deref())
            .map_or(usual_plot, |one| one.0);
        let cloth = ClothView::ALL.iter().find(|one| one.1 == view.read(key::view::CLOTH));
        let cloth = cloth.map_or(ClothView::Shaded, |one| one.0);
        Self {
            plot,
            cloth,
            trails: view.read(key::view::TRAILS),
            arrows: view.read(key::view::ARROWS),
            exact: view.read(key::view::EXACT),
        }
    }

    /// Writes into `scene` what differs from its own look.
    pub(crate) fn write(self, scene: &mut Scene, usual_plot: Plot) -> Result<()> {
        let keys = |look: Self| -> [(&str, runner::Value); 5] {
            [
                (key::view::PLOT.path, Plot::ALL[look.plot as usize].1.into()),
                (key::view::CLOTH.path, ClothView::ALL[look.cloth as usize].1.into()),
                (key::view::TRAILS.path, look.trails.into()),
                (key::view::ARROWS.path, look.arrows.into()),
                (key::view::EXACT.path, look.exact.into()),
            ]
        };
        let own = keys(Self::of(scene, usual_plot));
        let mut changed = keys(self).into_iter().filter(|one| !own.contains(one));
        changed.try_for_each(|(path, value)| scene.set(path, value))
    }
}
