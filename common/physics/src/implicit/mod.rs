//! Implicit integrators.

use crate::integrator::{Acceleration, Step};
use crate::{Flow, Method, Refusal, System};

#[derive(Clone, Default)]
pub(crate) struct Implicit;

impl Implicit {
    pub fn new(_system: &System, method: &Method) -> Result<Self, Refusal> {
        if method.solver.uses_integrator() && method.integrator.is_implicit() {
            return Err(Refusal::new("implicit integrators are not available", "choose another"));
        }
        Ok(Self)
    }

    pub fn step(
        &mut self,
        _system: &System,
        _method: &Method,
        _step: Step,
        _accelerate: impl Acceleration,
        _unconverged: &mut Option<f64>,
    ) -> Flow {
        Flow::NONE
    }
}
