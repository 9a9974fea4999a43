//! Chooses the states, the degree and the ridge by the error on held-out values.

use std::sync::Arc;

use super::Tuning;
use super::basis::{Basis, MAX_FITTED_DEGREE};
use super::candidate::{Candidate, simplest_good};
use super::data::Data;
use super::encoded::Encoded;

use super::report::{ROUNDING, Watcher};
use super::spectral::{Factors, Spectrum};

use super::system::System;
use crate::algebra::Random;
use crate::algebra::floats::root_mean_square;
use crate::learn::Stop;

/// Larger systems are not refined: a step costs the square of this for each value.
pub const MAX_PARAMETERS: usize = 1200;

/// No more states are added after this many multiplications.
const MAX_WORK: f64 = 2e11;

const FIRST_RIDGE: f64 = 3.0;

/// How many times in a row more states may fail to help.
const PATIENCE: usize = 2;

pub struct Search<'a> {
    pub data: &'a Data,
    /// The parts numbered below this are held out in turn.
    pub folds: u8,
    pub tuning: &'a Tuning,
    pub max_states: usize,
    pub spectrum: Option<&'a Spectrum>,
    /// Long traces need models that do not blow up.
    pub needs_stability: bool,
    pub random: Random,
    pub watcher: &'a mut dyn Watcher,
    pub pool: Vec<Candidate>,
    /// The multiplications so far.
    pub work: f64,
}

impl Search<'_> {
    pub fn choice(&self) -> Option<&Candidate> {
        simplest_good(&self.pool)
    }

    pub fn first_ridge(&self) -> f64 {
        self.tuning.regularization.unwrap_or(FIRST_RIDGE)
    }

    /// The spectral solution that does best on the held-out values, before any refinement.
    pub fn spectral_start(&self, basis: &Arc<Basis>) -> Option<System> {
        let (spectrum, encoded) = (self.spectrum?, Encoded::new(self.data, Arc::clone(basis)));
        let most = spectrum.states.min(self.most_states());
        let scored = (1..=most).filter_map(|states| {
            let system = spectrum.system(states, basis)?;
            let held_out = encoded
                .residuals(&system)
                .into_iter()
                .zip(&self.data.parts)
                .filter(|&(_, &part)| part < self.folds);
            Some((
                root_mean_square(held_out.map(|(residual, _)| residual)).max(ROUNDING / 100.0),
                system,
            ))
        });
        // A further state must earn its place.
        scored
            .reduce(|best, next| if next.0 < 0.9 * best.0 { next } else { best })
            .map(|(_, system)| system)
    }

    /// Refines one start for all folds.
    pub fn start(&mut self, system: System, ridge: f64) -> Result<Candidate, Stop> {
        self.fit(vec![system; self.folds.into()], ridge)
    }

    /// Adds states while that helps, and then takes away what is not needed.
    pub fn climb(&mut self, start: Candidate) -> Result<(), Stop> {
        let mut front = self.tune(start)?;
        let (mut record, mut failures) = (front.clone(), 0);
        while self.may_grow(&front)
            && (self.tuning.states.is_some() || (failures < PATIENCE && !front.is_exact))
        {
            let grown = self.grow(&front)?;
            front = self.tune(grown)?;
            failures = if front.clearly_beats(&record) { 0 } else { failures + 1 };
            if front.error < record.error {
                record = front.clone();
            }
        }
        if self.tuning.states.is_some() {
            self.pool.retain(|candidate| candidate.states() == front.states());
        }
        self.shrink()
    }

    fn most_states(&self) -> usize {
        self.tuning.states.unwrap_or(usize::MAX).min(self.max_states)
    }

    fn affords(&self, states: usize, functions: usize) -> bool {
        let size = System::size_of(states, functions);
        // A change of the states' basis changes n² parameters, and no value.
        size <= MAX_PARAMETERS
            && self.work < MAX_WORK
            && size - states * states <= self.data.targets.len() * 2 / 3
    }

    fn may_grow(&self, front: &Candidate) -> bool {
        front.states() < self.most_states()
            && (self.tuning.states.is_some()
                || self.affords(front.states() + 1, front.systems[0].basis.size()))
    }

    fn grow(&mut self, front: &Candidate) -> Result<Candidate, Stop> {
        let system = &front.systems[0];
        let memories: &[f64] = if system.is_anchored { &[0.5, 0.9, 0.995] } else { &[0.3] };
        let mut tries = Vec::new();
        for &memory in memories {
            // The same draws for each fold keep their systems alike.
            let random = crate::algebra::random_stream(rand::Rng::next_u64(&mut self.random), &[]);
            let padded =
                front.systems.iter().map(|system| system.padded(memory, &mut random.clone()));
            tries.push(self.fit(padded.collect(), front.ridge)?);
        }
        let spectral =
            self.spectrum.filter(|spectrum| spectrum.states > system.states && !system.is_anchored);
        if let Some(start) =
            spectral.and_then(|spectrum| spectrum.system(system.states + 1, &system.basis))
            && !tries[0].clearly_beats(front)
        {
            tries.push(self.start(start, front.ridge)?);
        }
        Ok(tries.into_iter().min_by(|a, b| a.error.total_cmp(&b.error)).expect("one was tried"))
    }

    /// Raises the degree, and moves the ridge, while that helps.
    fn tune(&mut self, mut front: Candidate) -> Result<Candidate, Stop> {
        // An even or odd function gains nothing from one more degree.
        let mut raise = 1;
        while raise <= 2 && !front.is_exact {
            match self.with_degree(&front, front.degree() + raise)? {
                Some(higher) if higher.clearly_beats(&front) => (front, raise) = (higher, 1),
                _ => raise += 1,
            }
        }
        // The best ridge moves slowly, so a large system does not try others at each size.
        let is_due = front.systems[0].parameters.len() < 200 || front.states().is_multiple_of(3);
        for factor in [5.0, 0.2].into_iter().filter(|_| is_due) {
            let ridge = front.ridge;
            while self.tuning.regularization.is_none()
                && !front.is_exact
                && (1e-3..1e5).contains(&(front.ridge * factor))
            {
                match self.fit(front.systems.clone(), front.ridge * factor)? {
                    other if other.error < 0.99 * front.error => front = other,
                    _ => break,
                }
            }
            if front.ridge != ridge {
                break;
            }
        }
        Ok(front)
    }

    fn with_degree(&mut self, front: &Candidate, degree: usize) -> Result<Option<Candidate>, Stop> {
        let basis = &front.systems[0].basis;
        let is_free = self.tuning.degree.is_none()
            && self.tuning.guards != Some(crate::automata::GuardClass::Intervals);
        let size = basis.size_at(degree.min(MAX_FITTED_DEGREE));
        if !is_free
            || size == basis.size()
            || degree > MAX_FITTED_DEGREE
            || (size > basis.size() && !self.affords(front.states(), size))
        {
            return Ok(None);
        }
        let basis = Arc::new(basis.with_degree(degree));
        let systems = front.systems.iter().map(|system| system.with_basis(Arc::clone(&basis)));
        self.fit(systems.collect(), front.ridge).map(Some)
    }

    fn shrink(&mut self) -> Result<(), Stop> {
        while let Some(chosen) = self.choice().cloned() {
            // What is far larger than the error cannot be spared.
            let spare = 10.0
                * (chosen.error
                    + ROUNDING
                    + self.tuning.tolerance.unwrap_or(0.0) / self.data.scaling.size);
            let reduce = |system: &System| {
                let factors = Factors::new(system, &self.data.runs, &mut self.random.clone())?;
                let is_weak = factors
                    .singular_values()
                    .last()
                    .is_none_or(|&value| value < spare || self.needs_stability);
                Some(factors.reduce(system, system.states - 1))
                    .filter(|reduced| is_weak && reduced.states > 0)
            };
            if self.tuning.states.is_none() && (chosen.is_exact || !self.needs_stability) {
                let reduced = Option::<Vec<System>>::from_iter(chosen.systems.iter().map(reduce));
                if let Some(systems) = reduced.filter(|systems| {
                    systems.iter().all(|system| system.states == systems[0].states)
                }) {
                    self.fit(systems, chosen.ridge)?;
                }
            }
            let is_settled = |search: &Self| {
                search.choice().is_none_or(|new| {
                    (new.states(), new.degree()) >= (chosen.states(), chosen.degree())
                })
            };
            if is_settled(self)
                && chosen.degree() > 0
                && chosen.systems[0].highest_term() < 10.0 * spare
            {
                self.with_degree(&chosen, chosen.degree() - 1)?;
            }
            if is_settled(self) {
                break;
            }
        }
        Ok(())
    }
}
