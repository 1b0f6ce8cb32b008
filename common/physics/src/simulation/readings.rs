//! What a simulation can be asked. None of it changes the run.

use super::{Backend, Simulation};
use crate::contact::Impact;
use crate::lab::Fault;
use crate::plan::Path;
use crate::solver::reactions::reactions;
use crate::{Accounts, Method, Precision, Reactions, System, Troubles};

impl Simulation {
    /// The system as it is now.
    #[inline]
    pub fn system(&self) -> &System {
        &self.system
    }

    /// The method in use.
    #[inline]
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// Simulated time, s.
    #[inline]
    pub fn time(&self) -> f64 {
        self.time
    }

    /// How many steps it has taken.
    #[inline]
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The energy accounts.
    #[inline]
    pub fn accounts(&self) -> &Accounts {
        &self.accounts
    }

    /// The largest violation of a hard constraint after the last step, m.
    #[inline]
    pub fn constraint_error(&self) -> f64 {
        self.error_squared.sqrt()
    }

    /// The largest after any step, m.
    pub fn worst_constraint_error(&self) -> f64 {
        self.worst_error_squared.sqrt()
    }

    /// What has gone wrong so far.
    pub fn troubles(&self) -> Troubles {
        self.troubles
    }

    /// The latest impact on an obstacle or an end stop. The fast path keeps no record of them.
    pub fn last_impact(&self) -> Option<Impact> {
        let both = [self.work.impacts.latest, self.work.pushes.latest];
        both.into_iter().flatten().max_by(|a, b| a.time.total_cmp(&b.time))
    }

    /// The forces of constraints and contacts now. Asking does not change the run.
    pub fn reactions(&self) -> Reactions {
        let (Self { work, system, plan, .. }, time) = (self, self.time());
        match &self.backend {
            Backend::Lab(lab) => lab.reactions(work, system, plan, time),
            Backend::Fast(fast) => fast.with_contacts(reactions(work, system, plan, time)),
            Backend::Groups(_) | Backend::Plain => reactions(work, system, plan, time),
        }
    }

    /// The kind of loops that take the steps: "plain", or the name of the fast path.
    pub fn path(&self) -> &'static str {
        if let Backend::Fast(fast) = &self.backend { fast.name() } else { "plain" }
    }

    /// The precision that is running, which is single only on the fast path.
    pub fn precision(&self) -> Precision {
        if self.plan.path == Path::Fast { self.method.precision } else { Precision::Double }
    }

    /// Whose code takes the steps: the lab's file, such as "labs/bead/src/step.rs", or "engine".
    pub fn code(&self) -> &'static str {
        self.lab.filter(|_| self.plan.path == Path::Lab).map_or("engine", |lab| lab.file)
    }

    /// Why that is not the lab's own step, if it is not.
    pub fn code_reason(&self) -> Option<&str> {
        self.code_reason.as_deref()
    }

    /// What has gone wrong in the lab's step, if it has panicked or made something not a number.
    #[inline]
    pub fn fault(&self) -> Option<&Fault> {
        if let Backend::Lab(lab) = &self.backend { lab.fault.as_ref() } else { None }
    }
}
