//! Fits a model to recorded values: words with their values, and traces.

use std::sync::Arc;

use rand::seq::SliceRandom;

use super::Tuning;
use super::basis::{Basis, channels};
use super::candidate::Candidate;
use super::data::{Data, Run, Scaling};
use super::refine::persistence;
use super::report::{Fit, Watcher, conclude, mean_value, misses, unless_stopped};
use super::search::Search;
use super::spectral::{Block, Factors, MAX_CELLS, Mask, Spectrum};
use super::system::System;
use super::thesis::{MASK_SIZE, Thesis};
use crate::algebra::floats::{add_multiple, root_mean_square};
use crate::algebra::{Random, Reals, random_stream};
use crate::automata::{Alphabet, Interval, Swfa};
use crate::learn::{Algorithm, Outcome, Settings, Stop};

/// With fewer values, none could be held out.
pub const MIN_RECORDED_VALUES: usize = 10;

/// The most models in a mean, and how often the search starts afresh to find them.
const TEAM_SIZE: usize = 5;
const CLIMBS: usize = 3;

const PARTS: [u8; 5] = [0, 1, 2, 3, 4];

/// Chooses everything on held-out values, and then fits all of them. Traces are fitted by the
/// error of a free run, and their model is stable on inputs like those seen.
///
/// # Panics
/// If there are fewer than [`MIN_RECORDED_VALUES`], the alphabet is of text or words, or
/// [`Tuning::check`] fails.
pub fn fit_recordings(
    settings: &Settings,
    tuning: &Tuning,
    runs: Vec<Run>,
    watcher: &mut dyn Watcher,
) -> Outcome<Swfa<Reals>> {
    tuning.check().expect("the tuning is within its ranges");
    let values: usize = runs.iter().map(|run| run.values.len()).sum();
    assert!(values >= MIN_RECORDED_VALUES, "a fit needs {MIN_RECORDED_VALUES} values");
    let basis = Basis::new(
        &settings.alphabet,
        domain(&settings.alphabet, &runs),
        tuning.degree.unwrap_or(1),
    );
    let (mut best, mut random) = (None, random_stream(settings.seed, &[]));
    let result = match settings.algorithm {
        Algorithm::Thesis => by_thesis(settings, tuning, basis, runs, watcher, &mut best),
        _ => {
            let parts = Data::deal(&runs, &PARTS, &mut random);
            let scaling = Scaling::of(&runs, tuning.tolerance.is_none() && !Data::is_traced(&runs));
            refined(
                settings,
                tuning,
                basis.into(),
                &Data::new(runs, scaling, parts),
                watcher,
                &mut best,
            )
        }
    };
    conclude(best, result.err(), settings, values)
}

/// The range that each channel has in the runs.
fn domain(alphabet: &Alphabet, runs: &[Run]) -> Vec<Interval> {
    let mut symbols = runs.iter().flat_map(|run| run.word.iter()).map(|x| channels(alphabet, x));
    let Some(first) = symbols.next() else { return super::basis::extent(alphabet) };
    let mut seen = Vec::from_iter(first.into_iter().map(|x| Interval { min: x, max: x }));
    for symbol in symbols {
        for (Interval { min, max }, x) in seen.iter_mut().zip(symbol) {
            (*min, *max) = (min.min(x), max.max(x));
        }
    }
    seen
}

fn mask_of(tuning: &Tuning, runs: &[Run], basis: &Basis) -> Mask {
    let symbols = if basis.degree == 0 { basis.pieces() } else { 32 };
    tuning.mask(Mask::common(
        runs.iter().map(|run| (&run.word, 1.0)),
        tuning.mask_size.unwrap_or(MASK_SIZE),
        symbols,
    ))
}

/// Words outside the block are of no other use, so they are the first to be held out.
fn by_thesis(
    settings: &Settings,
    tuning: &Tuning,
    basis: Basis,
    mut runs: Vec<Run>,
    watcher: &mut dyn Watcher,
    best: &mut Option<(Swfa<Reals>, Fit)>,
) -> Result<(), Stop> {
    let mask = mask_of(tuning, &runs, &basis.with_degree(1));
    if mask.cells() <= MAX_CELLS {
        let inside = foldhash::HashSet::from_iter(Block::new(mask.clone()).words);
        runs.shuffle(&mut random_stream(settings.seed, &[]));
        runs.sort_by_key(|run| inside.contains(&run.word));
        let outside = runs.partition_point(|run| !inside.contains(&run.word));
        let (held_out, known) = runs.split_at(outside.max(runs.len().div_ceil(10)));
        return Thesis { settings, tuning, basis, known, held_out }.run(&mask, watcher, best);
    }
    Err(Stop::Limit(crate::learn::Limit::ModelSize))
}

/// A spectral start needs most of a Hankel block.
fn spectrum(
    tuning: &Tuning,
    data: &Data,
    basis: &Basis,
    watcher: &dyn Watcher,
) -> Result<Option<Spectrum>, Stop> {
    let mask = mask_of(tuning, &data.runs, basis);
    let masks = [mask.clone(), mask.cut(6), mask.cut(3)];
    for mask in masks.into_iter().filter(|mask| mask.cells() <= MAX_CELLS) {
        let block = Block::new(mask);
        let values = block.lookup(&data.runs, data.scaling);
        if values.iter().flatten().count() * 2 > values.len() {
            return block
                .solve(&values, tuning.norm, 1e-4, block.mask.prefixes.len(), watcher)
                .map(Some);
        }
    }
    Ok(None)
}

fn refined(
    settings: &Settings,
    tuning: &Tuning,
    basis: Arc<Basis>,
    data: &Data,
    watcher: &mut dyn Watcher,
    best: &mut Option<(Swfa<Reals>, Fit)>,
) -> Result<(), Stop> {
    let (is_traced, mut random) = (Data::is_traced(&data.runs), random_stream(settings.seed, &[1]));
    let thinned = data.thinned(&PARTS, &mut random);
    let searched = thinned.as_ref().unwrap_or(data);
    let spectrum = if is_traced { None } else { spectrum(tuning, data, &basis, watcher)? };
    // A long trace has stretches enough in one part, and so has a large set of words.
    let folds = if searched.targets.len() > if is_traced { 8000 } else { 1000 } {
        1
    } else {
        PARTS.len() as u8
    };
    let (max_states, spectrum, pool) = (settings.limits.max_states, spectrum.as_ref(), Vec::new());
    let mut search = Search {
        data: searched,
        folds,
        tuning,
        max_states,
        spectrum,
        needs_stability: is_traced,
        random: random.clone(),
        watcher,
        pool,
        work: 0.0,
    };
    let constant =
        System::constant(Arc::clone(&basis), mean_value(&data.runs, data.scaling), is_traced);
    let start = search.spectral_start(&basis).unwrap_or(constant);
    let mut result = (0..CLIMBS).try_for_each(|climb| {
        if climb > 0 && !wants_team(&search) {
            return Ok(());
        }
        let start = search.start(start.clone(), search.first_ridge())?;
        search.climb(start)
    });

    if result == Err(Stop::Abandoned) {
        return result;
    }
    let members = team(&search);
    search.data = data;
    *best = assemble(&search, searched, &members, &mut result, &mut random)?;
    result
}

/// Where the best fit to a trace leaves more than white noise, no shape is the true one, and a mean
/// of several is safer.
fn wants_team(search: &Search) -> bool {
    let is_rough = |choice: &Candidate| !choice.is_exact && persistence(&choice.residuals) > 2.0;
    search.needs_stability && search.tuning.states.is_none() && search.choice().is_none_or(is_rough)
}

/// The candidates whose mean is the model. Each member is the one that helps the others most.
fn team(search: &Search) -> Vec<Candidate> {
    let Some(choice) = search.choice() else { return Vec::new() };
    if !wants_team(search) {
        return vec![choice.clone()];
    }
    let (mut pool, mut shapes) = (Vec::from_iter(&search.pool), foldhash::HashSet::default());
    pool.sort_by(|a, b| a.error.total_cmp(&b.error));
    pool.retain(|member| {
        member.error <= 2.0 * choice.error && shapes.insert((member.states(), member.degree()))
    });
    let (mut team, mut sums, mut room) =
        (Vec::new(), vec![0.0; choice.residuals.len()], search.max_states);
    while team.len() < TEAM_SIZE {
        let error = |&place: &usize| {
            root_mean_square(sums.iter().zip(&pool[place].residuals).map(|(sum, own)| sum + own))
        };
        let fitting = (0..pool.len()).filter(|&place| pool[place].states() <= room);
        let Some(best) = fitting.min_by(|a, b| error(a).total_cmp(&error(b))) else { break };
        let member = pool.remove(best);
        add_multiple(&mut sums, 1.0, &member.residuals);
        room -= member.states() - 1;
        team.push(member.clone());
    }
    team
}

fn assemble(
    search: &Search,
    searched: &Data,
    members: &[Candidate],
    result: &mut Result<(), Stop>,
    random: &mut Random,
) -> Result<Option<(Swfa<Reals>, Fit)>, Stop> {
    let (data, Some(first)) = (search.data, members.first()) else { return Ok(None) };
    let basis =
        &members.iter().max_by_key(|member| member.degree()).unwrap_or(first).systems[0].basis;
    let mut systems = Vec::new();
    for member in members {
        let finished = unless_stopped(result, || search.finish(member)).unwrap_or_default();
        systems.push(finished.first().unwrap_or(&member.systems[0]).with_basis(Arc::clone(basis)));
    }
    let system = System::mean(&Vec::from_iter(&systems));
    let model = system.to_swfa(data.scaling);

    let points = searched.runs.iter().flat_map(Run::points).zip(&searched.parts);
    let held_out =
        Vec::from_iter(points.filter(|&(_, &part)| part < search.folds).map(|(point, _)| point));
    let error = |(index, &(length, _)): (usize, &(usize, f64))| {
        members.iter().map(|member| member.residuals[index]).sum::<f64>() / members.len() as f64
            * data.scaling.unit(length)
    };
    let errors = Vec::from_iter(held_out.iter().enumerate().map(error));
    let factors = Factors::new(&system, &data.runs, random).ok_or(Stop::Diverged)?;
    let fit = Fit {
        is_within_tolerance: misses(&model, &data.runs, data.scaling, search.tuning.tolerance)
            .is_empty(),
        singular_values: factors
            .singular_values()
            .iter()
            .map(|value| value * data.scaling.size)
            .collect(),
        degree: basis.reported_degree(),
        regularization: Some(first.ridge),
        members: members.len(),
        ..Fit::of_errors(&Vec::from_iter(held_out.iter().map(|point| point.1)), &errors)
    };

    Ok(Some((model, fit)))
}
