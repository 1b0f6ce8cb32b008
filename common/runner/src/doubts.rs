//! Whether a run that has not diverged can be believed.

use crate::Run;
use crate::numbers::figures;

/// A run is unreliable once its error passes this share of the energy in play.
const MOST_ERROR: f64 = 0.5;
/// Or once a constraint is broken by this share of the scene's size.
const MOST_DRIFT: f64 = 0.1;

/// Why a run with this worst `error` (J) and `drift` (m) is unreliable, if it is.
/// A method that only soaks up the `input`, as of wind on a flag, still gives a likely motion.
pub(crate) fn of_figures(
    [error, in_play, input]: [f64; 3],
    [drift, size]: [f64; 2],
) -> Option<String> {
    let mut reasons = Vec::new();
    if error.max(-error - input.max(0.0)) > MOST_ERROR * in_play {
        let verb = if error > 0.0 { "added" } else { "thrown away" };
        let [error, in_play] = [error.abs(), in_play].map(|energy| figures(energy, 3));
        reasons.push(format!("the method has {verb} {error} J, in a motion of about {in_play} J"));
    }
    if drift > MOST_DRIFT * size {
        let [drift, size] = [drift, size].map(|length| figures(length, 2));
        reasons.push(format!("a constraint has been {drift} m out, in a scene {size} m across"));
    }
    (!reasons.is_empty()).then(|| format!("Unreliable: {}.", reasons.join(", and ")))
}

impl Run {
    /// Whether its numbers can be believed. If not, it has diverged or else has a
    /// [`doubt`](Self::doubt).
    pub fn is_reliable(&self) -> bool {
        !self.diverged() && !self.has_fault() && self.doubt().is_none()
    }

    /// Why it should not be believed, though it has not diverged.
    pub fn doubt(&self) -> Option<String> {
        let (accounts, simulation) = (self.accounts(), self.simulation());
        let squeezed = simulation.troubles().squeezed.is_some();
        of_figures(
            [accounts.worst_error(), accounts.in_play(), accounts.input],
            [simulation.worst_constraint_error(), self.size],
        )
        .or_else(|| squeezed.then(|| "Unreliable: a particle had nowhere to go.".into()))
        .filter(|_| !self.diverged())
    }
}
