//! Learns a black box that answers in floats.
//!
//! A Hankel block gives the spectral solution, which is all that a true SWFA needs. Otherwise the
//! queries go to random words, in stages that double, and all parameters are refined on them.

mod inquiry;
mod shape;
mod survey;

use std::sync::Arc;

use inquiry::Inquiry;
use survey::Survey;

use super::Tuning;
use super::basis::{Basis, extent};
use super::candidate::clearly_smaller;
use super::data::{Data, Run, Scaling};
use super::encoded::Encoded;
use super::report::unless_stopped;
use super::report::{Fit, conclude, mean_value, misses};
use super::search::Search;
use super::spectral::MAX_CELLS;
use super::spectral::{Block, Mask};
use super::system::System;
use super::thesis::{MASK_SIZE, Thesis};
use crate::algebra::{Reals, random_stream};
use crate::automata::{Swfa, Word};
use crate::learn::{
    Algorithm, Effort, Event, Limit, Outcome, Settings, Stop, Tally, Teacher, Verdict,
};

/// The random words of the first stage. Each later one doubles the answers.
const FIRST_STAGE: usize = 400;

/// With fewer answers, a stage that brings no gain says little about the next.
const SETTLED_ANSWERS: usize = 1000;

/// Learns the model with the fewest states that meets all answers within the tolerance or, if there
/// is none, the best that the queries allow. An answer of `None` means "unknown". `recorded`
/// values are fitted too.
///
/// # Panics
/// If the alphabet is of text or words, or [`Tuning::check`] fails.
pub async fn learn_real<T>(
    settings: &Settings,
    tuning: &Tuning,
    recorded: &[Run],
    teacher: &mut T,
) -> Outcome<Swfa<Reals>>
where
    T: Teacher<Value = Option<f64>, Model = Swfa<Reals>>,
{
    tuning.check().expect("the tuning is within its ranges");
    let mut lesson = Lesson {
        inquiry: Inquiry::new(settings, tuning, recorded, teacher),
        best: None,
        tests: Tally::default(),
    };
    let result = if settings.algorithm == Algorithm::Thesis {
        lesson.follow_thesis().await
    } else {
        lesson.learn().await
    };
    let Lesson { inquiry, best, tests } = lesson;

    let runs = inquiry.runs();
    let wrong = |(model, _): &(_, Fit)| {
        misses(model, &runs, inquiry.scaling(&runs), tuning.tolerance).len()
    };
    let disagreements = best.as_ref().map_or(0, wrong);
    Outcome { tests, disagreements, ..conclude(best, result.err(), settings, inquiry.facts()) }
}

struct Lesson<'a, T: Teacher> {
    inquiry: Inquiry<'a, T>,
    best: Option<(Swfa<Reals>, Fit)>,
    tests: Tally,
}

/// What a stage hands to the next.
struct Stage {
    system: System,
    scaling: Scaling,
    ridge: f64,
    /// How many values it has seen.
    values: usize,
    /// Twice the answers would hardly change it.
    is_settled: bool,
}

impl<T: Teacher<Value = Option<f64>, Model = Swfa<Reals>>> Lesson<'_, T> {
    async fn learn(&mut self) -> Result<(), Stop> {
        self.inquiry.begin().await?;
        let mut survey = Survey::new(&mut self.inquiry).await?;
        let mut previous: Option<Stage> = None;
        loop {
            if previous.is_none() && !survey.is_exact {
                self.inquiry.explore(self.stage_size(FIRST_STAGE)).await?;
            }
            let stage = self.fit(&survey, previous.as_ref())?;
            let is_exact = self.best.as_ref().is_some_and(|(_, fit)| fit.is_within_tolerance);
            let more = self.stage_size(self.inquiry.answers().max(FIRST_STAGE));
            if !is_exact && !stage.is_settled && more > 0 {
                self.inquiry.explore(more).await?;
                if self.inquiry.answers() > stage.values {
                    previous = Some(stage);
                    continue;
                }
            }
            let failure = match self.test(stage.scaling).await? {
                None => self.judge(stage.scaling).await?,
                failure => failure,
            };
            let Some(word) = failure else { return Ok(()) };
            self.inquiry
                .oracle
                .teacher
                .notify(Event::Refuted { on: Some(&word), hypothesis: None });
            previous = Some(stage);
            if survey.is_exact {
                survey.learn_from(&word, &mut self.inquiry).await?;
                previous = None;
            }
        }
    }

    /// As many as wanted, or all that are left beside the tests if that is not many more.
    fn stage_size(&self, wanted: usize) -> usize {
        let left = self.inquiry.oracle_budget().saturating_sub(self.test_size());
        if left < wanted * 3 / 2 { left } else { wanted }
    }

    fn test_size(&self) -> usize {
        let settings = self.inquiry.settings;
        let wanted = match settings.effort {
            None | Some(Effort::Quick) => 50,
            Some(Effort::Standard) => 200,
            Some(Effort::Thorough) => 2000,
        };
        wanted.min(settings.limits.max_queries.div_ceil(if wanted > 200 { 4 } else { 10 }))
    }

    fn fit(&mut self, survey: &Survey, previous: Option<&Stage>) -> Result<Stage, Stop> {
        let Inquiry { settings, tuning, .. } = self.inquiry;
        let (runs, parts) = (self.inquiry.runs(), self.inquiry.parts());
        if !parts.contains(&0) {
            return Err(self.inquiry.shortage());
        }
        let data = Data::new(runs, survey.scaling, parts);
        let mut search = Search {
            data: &data,
            folds: 1,
            tuning,
            max_states: settings.limits.max_states,
            spectrum: Some(&survey.spectrum),
            needs_stability: false,
            random: random_stream(settings.seed, &[data.targets.len() as u64]),
            watcher: self.inquiry.oracle.teacher,
            pool: Vec::new(),
            work: 0.0,
        };
        let ridge = previous.map_or(search.first_ridge(), |stage| stage.ridge);
        let is_zero = data
            .runs
            .iter()
            .flat_map(|run| &run.values)
            .all(|value| value.abs() <= tuning.tolerance.unwrap_or(0.0))
            && tuning.states.is_none();
        let start = previous
            .and_then(|stage| Some(stage.system.clone()).filter(|system| system.states > 0));
        let start = start.or_else(|| search.spectral_start(&survey.basis));
        let constant = || {
            System::constant(Arc::clone(&survey.basis), mean_value(&data.runs, data.scaling), false)
        };
        let mut result = search
            .start(start.unwrap_or_else(constant), ridge)
            .and_then(|start| search.climb(start));
        if search.choice().is_none() && result.is_ok() {
            search.start(constant(), ridge)?;
        }
        let Some(choice) = search.choice() else {
            return Err(result.err().unwrap_or(Stop::Diverged));
        };
        let finished = unless_stopped(&mut result, || search.finish(choice)).unwrap_or_default();
        let is_met = |system: &System| {
            misses(&system.to_swfa(data.scaling), &data.runs, data.scaling, tuning.tolerance)
                .is_empty()
        };
        let system = match finished.into_iter().find(|system| !choice.is_exact || is_met(system)) {
            _ if is_zero || settings.limits.max_states == 0 => {
                System::from_fn(Arc::clone(&survey.basis), 0, false, |_| 0.0)
            }
            finished => finished.unwrap_or_else(|| choice.systems[0].clone()),
        };

        let held_out =
            Vec::from_iter((0..data.parts.len()).filter(|&index| data.parts[index] == 0));
        let points = Vec::from_iter(data.runs.iter().flat_map(Run::points));
        let errors = held_out
            .iter()
            .zip(&choice.residuals)
            .map(|(&index, residual)| residual * data.scaling.unit(points[index].0));
        let fit = Fit {
            is_within_tolerance: is_met(&system),
            singular_values: survey.singular_values.clone(),
            degree: system.basis.reported_degree(),
            regularization: Some(choice.ridge),
            ..Fit::of_errors(
                &Vec::from_iter(held_out.iter().map(|&index| points[index].1)),
                &Vec::from_iter(errors),
            )
        };
        let is_settled =
            previous.filter(|_| points.len() >= SETTLED_ANSWERS).is_some_and(|stage| {
                let before =
                    Encoded::new(&data, Arc::clone(&stage.system.basis)).residuals(&stage.system);
                let fresh = held_out
                    .iter()
                    .zip(&choice.residuals)
                    .filter(|&(&index, _)| index >= stage.values);
                let (before, now): (Vec<f64>, Vec<f64>) =
                    fresh.map(|(&index, &now)| (before[index], now)).unzip();
                !clearly_smaller(&now, &before)
            });
        let stage = Stage {
            scaling: data.scaling,
            ridge: choice.ridge,
            values: points.len(),
            is_settled,
            system,
        };
        self.best = Some((stage.system.to_swfa(data.scaling), fit));
        result.map(|()| stage)
    }

    /// Measures the model on fresh words, and on whatever else has come in. Returns a word that
    /// refutes a model that had met every answer.
    async fn test(&mut self, scaling: Scaling) -> Result<Option<Word>, Stop> {
        let count = self.test_size().min(self.inquiry.oracle_budget());
        let (model, fit) = self.best.as_mut().ok_or(Stop::Diverged)?;
        self.inquiry.oracle.teacher.notify(Event::Testing(model));
        self.inquiry.reach(model.states());
        let fresh = self.inquiry.explore(count).await?;
        if fresh.len() * 2 > count {
            let Fit { error, constant_error, largest_error, held_out, .. } =
                Fit::of_model(model, &fresh);
            *fit = Fit { error, constant_error, largest_error, held_out, ..fit.clone() };
        }
        self.tests = Tally::default();
        fresh.iter().for_each(|run| self.tests.count(run.word.len()));
        let unasked = self.inquiry.take_unasked().await?;
        let news = [fresh, unasked].concat();
        let missed = misses(model, &news, scaling, self.inquiry.tuning.tolerance);
        let word =
            missed.into_iter().map(|(run, _)| run.word.clone()).min_by_key(|word| word.len());
        let was_exact = std::mem::replace(&mut fit.is_within_tolerance, false);
        fit.is_within_tolerance = was_exact && word.is_none();
        Ok(word.filter(|_| was_exact))
    }

    /// Asks a teacher that gives verdicts. Returns its counterexample, once that is answered.
    async fn judge(&mut self, scaling: Scaling) -> Result<Option<Word>, Stop> {
        let (Some((model, fit)), None) = (&mut self.best, self.inquiry.settings.effort) else {
            return Ok(None);
        };
        let mut refused: Option<Word> = None;
        loop {
            let (news, word) =
                match self.inquiry.oracle.teacher.judge(model, refused.as_ref()).await? {
                    Verdict::Equivalent => return Ok(None),
                    Verdict::Reconsider => (self.inquiry.take_unasked().await?, None),
                    Verdict::Counterexample(word) if refused.as_ref() == Some(&word) => {
                        return Err(Stop::insistence());
                    }
                    // The fit has seen this word, and another would miss it as well.
                    Verdict::Counterexample(word)
                        if !fit.is_within_tolerance && self.inquiry.has_asked(&word) =>
                    {
                        return Err(Stop::Unfit);
                    }
                    Verdict::Counterexample(word) => {
                        (self.inquiry.ask(std::slice::from_ref(&word)).await?, Some(word))
                    }
                };
            if let Some((run, _)) =
                misses(model, &news, scaling, self.inquiry.tuning.tolerance).first()
            {
                fit.is_within_tolerance = false;
                return Ok(Some(run.word.clone()));
            }
            refused = word.or(refused);
        }
    }

    /// As in the thesis, the mask is of random words of up to two symbols.
    async fn follow_thesis(&mut self) -> Result<(), Stop> {
        let Inquiry { settings, tuning, .. } = self.inquiry;
        let basis = Basis::new(&settings.alphabet, extent(&settings.alphabet), 0);
        let budget = self
            .stage_size(usize::MAX / 4)
            .saturating_sub(self.test_size() + settings.examples.len());
        let wanted = if basis.size_at(1) == basis.size() {
            basis.size()
        } else {
            32.max(basis.size_at(tuning.degree.unwrap_or(2)))
        };
        let count = tuning.symbols.as_ref().map_or(wanted, Vec::len);
        let size = tuning.mask_size.unwrap_or((budget / (count + 1)).isqrt().clamp(1, MASK_SIZE));
        let symbols =
            if basis.pieces() > 1 { basis.nodes() } else { self.inquiry.draw_symbols(count) };
        let [prefixes, suffixes] = [(); 2].map(|()| self.inquiry.draw_side(size, 2));
        let mask = tuning.mask(Mask::new(prefixes, suffixes, symbols));
        if mask.cells() > MAX_CELLS {
            return Err(Stop::Limit(Limit::ModelSize));
        }
        self.inquiry.ask(&settings.examples).await?;
        self.inquiry.ask(&Block::new(mask.clone()).words).await?;
        self.inquiry.show(&mask, &basis);
        let known = self.inquiry.runs();
        let held_out =
            self.inquiry.explore(self.test_size().min(self.inquiry.oracle_budget())).await?;
        if held_out.is_empty() {
            return Err(self.inquiry.shortage());
        }
        Thesis { settings, tuning, basis, known: &known, held_out: &held_out }.run(
            &mask,
            self.inquiry.oracle.teacher,
            &mut self.best,
        )?;
        let scaling = self.inquiry.scaling(&known);
        self.test(scaling).await?;
        self.judge(scaling).await?.map_or(Ok(()), |_| Err(Stop::Unfit))
    }
}
