//! The thesis's way: the spectral algorithm on the sample's frequencies.

use super::classes::Classes;
use super::counts::Counts;
use super::{MAX_PROBABILITIES, Parts, Tallied};
use crate::algebra::Reals;
use crate::algebra::floats::{dot, root_mean_square};
use crate::automata::{Swfa, Symbol};
use crate::learn::real::Tuning;
use crate::learn::real::report::{Fit, Watcher};
use crate::learn::real::spectral::{Mask, Spectrum, of_sample};
use crate::learn::real::system::advance;
use crate::learn::{Limit, Settings, Stop};

const MASK_SIZES: [usize; 3] = [30, 300, 3000];
const MOST_STATES: usize = 40;

/// The mask and the states are chosen on this many of the commonest words.
const JUDGED_WORDS: usize = 2000;

/// A held-out word counts as at least this share of its probability under uniform symbols, since
/// the model may give it none, or less.
const LEAST_SHARE: f64 = 1e-3;

fn mask(words: &Tallied, size: usize) -> Mask {
    Mask::common(words.iter().map(|(word, count)| (word, *count)), size, usize::MAX)
}

/// Those of the sample's own Hankel block.
pub fn singular_values(words: &Tallied) -> Result<Vec<f64>, Stop> {
    let mask = Mask { symbols: Vec::new(), ..mask(words, 64) };
    let mut values = of_sample(words, &mask).base.svd(MOST_STATES).ok_or(Stop::Diverged)?.values;
    values.truncate(MOST_STATES);
    Ok(values)
}

pub fn fit(
    settings: &Settings,
    tuning: &Tuning,
    parts: &Parts,
    classes: &Classes,
    watcher: &mut dyn Watcher,
    best: &mut Option<(Swfa<Reals>, Fit)>,
) -> Result<(), Stop> {
    let most = (MAX_PROBABILITIES / classes.count()).isqrt();
    if tuning.states.is_some_and(|states| states > most) {
        return Err(Stop::Limit(Limit::ModelSize));
    }
    let most = tuning.states.unwrap_or(MOST_STATES.min(most)).min(settings.limits.max_states);
    let sizes = if tuning.fixes_mask() {
        vec![tuning.mask_size.unwrap_or(MASK_SIZES[1])]
    } else {
        MASK_SIZES.to_vec()
    };
    let held_out =
        Vec::from_iter(parts.held_out.iter().map(|(word, count)| (classes.encode(word), *count)));
    // A value may be negative or above 1, so likelihood would be a poor judge. Squared error is a fair one.
    let (mut common, drawn) =
        (Vec::from_iter(&parts.whole), parts.held_out.iter().map(|(_, count)| count).sum::<f64>());
    let has_choice = sizes.len() > 1 || tuning.states.is_none();
    common.sort_by(|a, b| b.1.total_cmp(&a.1));
    let shares = foldhash::HashMap::from_iter(
        parts.held_out.iter().map(|(word, count)| (word, count / drawn)),
    );
    let common = common.into_iter().take(if has_choice { JUDGED_WORDS } else { 0 });
    let common = Vec::from_iter(
        common.map(|(word, _)| (classes.encode(word), shares.get(word).copied().unwrap_or(0.0))),
    );
    let solve = |words: &Tallied, mask: &Mask, states: usize| {
        of_sample(words, mask).spectrum(states).ok_or(Stop::Diverged)
    };
    let mut choice: Option<(f64, Mask, Counts)> = None;
    for size in sizes {
        let is_given = tuning.prefixes.is_some() && tuning.suffixes.is_some();
        let own = if is_given {
            Mask::new([], [], classes.seen.iter().map(|&x| Symbol::from(x)))
        } else {
            mask(&parts.whole, size)
        };
        let mask = tuning.mask(own);
        let spectrum = solve(&parts.fitted, &mask, most)?;
        let fewest = if tuning.states.is_some() { spectrum.states } else { spectrum.states.min(1) };
        for states in fewest..=spectrum.states {
            watcher.check()?;
            let model = tables(&spectrum, states, classes);
            let error =
                root_mean_square(common.iter().map(|(word, share)| value(&model, word) - share));
            if choice.as_ref().is_none_or(|choice| error < 0.99 * choice.0) {
                choice = Some((error, mask.clone(), model));
            }
        }
    }

    let (_, mask, model) = choice.ok_or(Stop::Diverged)?;
    let (states, likelihood) =
        (model.states, held_out.iter().map(|(word, count)| count * log_value(&model, word)).sum());
    let spectrum = solve(&parts.whole, &mask, states)?;
    let fit =
        Fit { singular_values: spectrum.singular_values.clone(), ..parts.fit(likelihood, classes) };
    watcher.fitted(states, fit.error);
    *best =
        Some((classes.automaton(&tables(&spectrum, states.min(spectrum.states), classes)), fit));
    Ok(())
}

/// The first states of the spectral solution, with a matrix for each class.
fn tables(spectrum: &Spectrum, states: usize, classes: &Classes) -> Counts {
    let mut model = Counts::zeros(states, classes.count());
    model.numbers[..states].copy_from_slice(&spectrum.initial[..states]);
    model.numbers[states..2 * states].copy_from_slice(&spectrum.finals[..states]);
    for (symbol, matrix) in spectrum.symbols.iter().zip(&spectrum.matrices) {
        let Ok(class) = classes.seen.binary_search(&symbol.number()) else { continue };
        for from in 0..states {
            let start = model.place(class, from, 0);
            model.numbers[start..][..states]
                .copy_from_slice(&matrix[from * spectrum.states..][..states]);
        }
    }
    model
}

fn value(model: &Counts, word: &[u32]) -> f64 {
    let (mut state, mut next) = (model.starts().to_vec(), vec![0.0; model.states]);
    for &class in word {
        advance(&state, &model.numbers[model.place(class as usize, 0, 0)..], &mut next);
        std::mem::swap(&mut state, &mut next);
    }
    dot(&state, model.stops())
}

fn log_value(model: &Counts, word: &[u32]) -> f64 {
    let value = value(model, word);
    let least = LEAST_SHARE.ln() - (word.len() + 1) as f64 * (model.symbols as f64 + 1.0).ln();
    if value > 0.0 && value <= 1.0 { value.ln().max(least) } else { least }
}
