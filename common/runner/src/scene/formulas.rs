//! From `[[force]]`, `[[potential]]`, `[[constraint]]`, `[[surface]]` and `path` to physics.

use super::pitfalls::uses;
use super::{Item, Names, Scene, key};
use crate::Result;
use crate::laws::constraint::Equation;
use crate::laws::force::{Field, Potential};
use crate::laws::reader::Reader;
use crate::laws::{TIME, undefined};
use physics::contact::OneSided;
use physics::{Constraint, MAX_PARTICLES, Path, Reactions, Row, State, System};
use std::sync::Arc;

/// A `[[surface]]` or a `[[constraint]]`, as a system has it.
pub struct Written<'a> {
    /// Its entry in the scene.
    pub item: &'a Item,
    /// C.
    pub constraint: &'a Arc<dyn Constraint>,
    /// Whether it is held at zero or above.
    pub is_one_sided: bool,
    /// Its row of J or, if it is one-sided, its place among those.
    pub place: usize,
}

impl Written<'_> {
    /// Its force, in N, on the particle that it pushes hardest: λ times the present slope of C.
    pub fn lambda(&self, state: State, reactions: &Reactions) -> f64 {
        if self.is_one_sided {
            return reactions.one_sided.get(self.place).copied().unwrap_or(0.0);
        }
        let rows = Row::all_at(&**self.constraint, state.x, state.time);
        let steepest = |row: Row| row.gradients().map(|(_, j)| j.norm()).fold(0.0, f64::max);
        reactions.lambda.get(self.place).unwrap_or(&0.0) * rows.map(steepest).sum::<f64>()
    }

    /// Its name, or else its equation.
    pub fn name(&self) -> String {
        let name = self.item.read(key::constraint::NAME);
        name.or(self.item.read(key::constraint::EQUATION)).unwrap_or_default()
    }
}

impl Scene {
    /// Puts particle `i`, which `item` describes, on its path if it has one.
    pub(super) fn add_path(&self, item: &Item, i: usize, system: &mut System) -> Result<()> {
        use key::particle::{PATH, POSITION, VELOCITY};
        let Some(texts) = item.read(PATH) else { return Ok(()) };
        if let Some(other) = [POSITION, VELOCITY].into_iter().find(|&other| item.has(other)) {
            let cause = format!("this particle has both a path and a {}", other.name);
            return Err(item.error(other.name, cause, "the path gives that, so leave it out"));
        }
        let mut reader = Reader::new(self, None, item);
        let [x, y, z] = [0, 1, 2].map(|axis| reader.read(PATH.name, &texts[axis]));
        let position = [x?, y?, z?];
        let velocity = reader.slopes(position, TIME);
        let acceleration = reader.slopes(velocity, TIME);
        let law = reader.law(&[position, velocity, acceleration].concat())?;
        let (path, undefined) =
            undefined::watch(|| Path::new(&mut system.particles, i, move |t| law.vectors(t, 0.0)));
        system.paths.push(path);
        undefined.map_or(Ok(()), |undefined| Err(undefined.error()))
    }

    pub(super) fn add_formulas(&self, names: &Names, system: &mut System) -> Result<()> {
        for item in self.items(key::force::SECTION) {
            let mut on = match item.has(key::force::ON) {
                true => names.all(item, key::force::ON)?,
                false => (0..system.particles.len()).collect(),
            };
            on.sort_unstable();
            on.dedup();
            system.forces.push(Arc::new(Field::new(
                Reader::new(self, Some(names), item),
                item,
                on,
            )?));
        }
        for item in self.items(key::potential::SECTION) {
            names.all(item, key::potential::DRAW)?;
            system
                .forces
                .push(Arc::new(Potential::new(Reader::new(self, Some(names), item), item)?));
        }
        for item in self.equations() {
            names.all(item, key::constraint::DRAW)?;
            let equation = self.equation(item, names, system)?;
            if is_one_sided(item) {
                let mut one = OneSided::new(equation);
                one.restitution = item.read(key::constraint::RESTITUTION);
                system.one_sided.push(one);
            } else {
                system.constraints.push(Arc::new(equation));
            }
        }
        Ok(())
    }

    fn equation(&self, item: &Item, names: &Names, system: &System) -> Result<Equation> {
        use key::constraint::{EQUATION, RESTITUTION};
        let (mut reader, is_surface) =
            (Reader::new(self, Some(names), item), item.section.name == key::surface::SECTION);
        if is_surface {
            reader.particles.push(names.one(item, key::surface::PARTICLE)?);
        }
        let f = reader.read(EQUATION.name, &item.need(EQUATION)?)?;
        reader.need_particles()?;
        let (count, first) = (reader.particles.len(), names.name(reader.particles[0]));
        let (most, kind) = match is_one_sided(item) {
            true => (OneSided::MOST_PARTICLES, "a one-sided"),
            false => (MAX_PARTICLES, "a"),
        };
        if count > most {
            let cause =
                format!("this names {count} particles, and {kind} constraint can join {most}");
            return Err(reader.error(cause, "write the places of fixed points as numbers"));
        }
        if !is_one_sided(item) && item.number(RESTITUTION.name).is_some_and(|e| e > 0.0) {
            let cause = "a constraint that is held at zero cannot bounce";
            return Err(item.error(
                RESTITUTION.name,
                cause,
                "add one_sided = true, or leave this out",
            ));
        }
        let (made, undefined) = undefined::watch(|| Equation::new(reader, f, &system.particles.x));
        let (cause, fix) = match (made?, undefined) {
            ((_, false), _) if is_surface => (
                format!("the surface has no normal where \"{first}\" starts"),
                "start the particle where the equation is zero and its slope is not",
            ),
            (_, Some(undefined)) => return Err(undefined.error()),
            ((_, false), None) if !is_one_sided(item) => (
                "this equation has no slope at the start, so no force can hold it".into(),
                "write one that changes sign at zero, such as d - 1 in place of (d - 1)^2",
            ),
            ((equation, _), None) => return Ok(equation),
        };
        Err(item.error(EQUATION.name, cause, fix))
    }

    fn equations(&self) -> impl Iterator<Item = &Item> {
        self.items(key::surface::SECTION).iter().chain(self.items(key::constraint::SECTION))
    }

    /// The anchors, areas and angles that are held exactly. A system's `constraints` begin with these.
    pub(super) fn hard_items(&self) -> impl Iterator<Item = &Item> {
        let sections = [key::anchor::SECTION, key::area::SECTION, key::angle::SECTION];
        sections.into_iter().flat_map(|section| self.items(section)).filter(|item| item.is_hard())
    }

    /// Each `[[surface]]`, then each `[[constraint]]`, in a `system` that was built from this scene.
    #[doc(hidden)]
    pub fn written_constraints<'a>(&'a self, system: &'a System) -> Vec<Written<'a>> {
        let mut hard = system.constraints.iter();
        let others: usize =
            hard.by_ref().take(self.hard_items().count()).map(|one| one.rows()).sum();
        let mut hard = (system.whole_rods().count() + 2 * system.beads.len() + others..).zip(hard);
        let mut one_sided = (0..).zip(system.one_sided.iter().map(|one| &one.constraint));
        let written = |item| {
            let is_one_sided = is_one_sided(item);
            let (place, constraint) = if is_one_sided { one_sided.next() } else { hard.next() }?;
            Some(Written { item, constraint, is_one_sided, place })
        };
        self.equations().filter_map(written).collect()
    }

    /// Whether a step may have a formula to work out.
    pub(crate) fn has_formulas(&self) -> bool {
        let sections = [key::force::SECTION, key::potential::SECTION, key::probe::SECTION];
        let axes = [key::wire::X, key::wire::Y, key::wire::Z];
        let uses_time = |wire: &Item| axes.iter().any(|axis| uses(wire, axis.name, "t"));
        sections.iter().any(|section| !self.items(section).is_empty())
            || self.equations().next().is_some()
            || self.items(key::wire::SECTION).iter().any(uses_time)
            || self.items(key::particle::SECTION).iter().any(|item| item.has(key::particle::PATH))
    }
}

pub(super) fn is_one_sided(item: &Item) -> bool {
    item.has(key::constraint::ONE_SIDED) && item.read(key::constraint::ONE_SIDED)
}
