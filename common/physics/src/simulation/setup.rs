//! Making a simulation ready to step: at the start, and after its system or method has changed.

use super::{Backend, Simulation};
use crate::cloth::Collider;
use crate::contact::balls::Balls;
use crate::fast::{Fast, Hardware};
use crate::lab::Running;
use crate::plan::{Path, Plan, Scheme};
use crate::solver::groups::Groups;
use crate::solver::tethers::Tethers;
use crate::{Books, Code, Method, Refusal, System};

impl Simulation {
    /// Makes the plan for a new system and method, and goes on with those. A refusal leaves the run
    /// as it was.
    pub(crate) fn adopt(&mut self, system: System, method: Method) -> Result<(), Refusal> {
        let (plan, reason) = self.plan_for(&system, &method)?;
        self.work.prepare(&system, &plan)?;
        if method.dt != self.method.dt {
            self.epoch = (self.time(), self.steps);
        }
        if !plan.corrects_cloth {
            self.collider = Collider::default();
        }
        (*self.system, self.method, self.plan, self.code_reason) = (system, method, plan, reason);
        self.fresh = true;
        self.use_hardware(self.hardware);
        Ok(())
    }

    fn plan_for(
        &self,
        system: &System,
        method: &Method,
    ) -> Result<(Plan, Option<String>), Refusal> {
        Plan::new(system, method, self.lab.map(|lab| (lab.file, lab.abilities)))
    }

    /// Says what the fast path may use from now on.
    pub fn use_hardware(&mut self, hardware: Hardware) {
        self.backend = match (self.plan.path, self.lab) {
            (Path::Lab, Some(lab)) => {
                Backend::Lab(Running::new(lab, self.method, &self.system, &self.plan))
            }
            (Path::Fast, _) => Backend::Fast(Fast::new(hardware, self.method.precision)),
            _ if self.plan.splits => Backend::Groups(Box::default()),
            _ => Backend::Plain,
        };
        (self.hardware, self.rewired) = (hardware, true);
    }

    /// Call this after pins, rods or links have changed. It refuses a solve that is now too large.
    pub(crate) fn rewire(&mut self) -> Result<(), Refusal> {
        self.rewired = true;
        // A pin can make a pose singular, as on the end of a straight chain. That cannot be refused,
        // so even where the lab's step was insisted on, the engine stands in.
        let (plan, reason) = self.plan_for(&self.system, &self.method).or_else(|refusal| {
            let on_engine = Method { code: Some(Code::Engine), ..self.method };
            self.plan_for(&self.system, &on_engine).map(|(plan, _)| (plan, Some(refusal.cause)))
        })?;
        let is_new_path = (plan.path, plan.splits) != (self.plan.path, self.plan.splits);
        (self.plan, self.code_reason) = (plan, reason);
        if is_new_path {
            self.use_hardware(self.hardware);
        }
        if let Backend::Lab(lab) = &mut self.backend {
            lab.rewire(&self.system, &self.plan);
        }
        self.work.prepare(&self.system, &self.plan)
    }

    /// Catches up with changes from outside. Several in a row then cost no more than one.
    #[cold]
    pub(super) fn make_ready(&mut self) {
        if std::mem::take(&mut self.fresh) && self.plan.path != Path::Stepper {
            self.mend_start();
        }
        let (system, plan) = (&mut *self.system, &self.plan);
        if system.collisions.is_none() && self.troubles.overlapped.is_none() {
            self.ghosts = Balls::of(system, false);
        } else {
            self.ghosts = Balls::default();
        }
        if let Backend::Groups(groups) = &mut self.backend {
            **groups = Groups::new(system);
        }
        self.work.relax.tethers = Tethers::of(system, plan);
        if let (Backend::Fast(fast), Some(cloth)) = (&mut self.backend, &system.cloth) {
            fast.rewire(system, cloth, plan, &self.work);
        }
        self.rewired = false;
    }

    /// Moves RATTLE's start onto the constraints, and particles out of the obstacles that they start
    /// in. Left to the step, either would turn the distance into a speed.
    fn mend_start(&mut self) {
        if self.plan.scheme == Scheme::Rattle
            && self.system.constraint_error() > 1e-9
            && let Ok(settled) = crate::settled(&self.system)
        {
            *self.system = settled;
            self.book_jump(Books::projection);
        }
        if self.system.collisions.is_some() && self.steps == 0 {
            let overlap = Balls::of(&self.system, true).overlap(&self.system);
            self.troubles.overlapped = overlap.zip(Some(0.0));
        }
        if self.plan.surfaces {
            self.work.impacts.lift_out(&mut self.system, &self.plan, None);
            self.book_jump(Books::contact);
        }
    }
}
