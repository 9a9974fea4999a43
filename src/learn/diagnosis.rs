//! Explains a halt: what happened, the likely cause, and what to try.

use super::symptoms::{bounded, floats};
use super::{Halt, Limit, Limits, MAX_DEGREE, MAX_PIECES, Settings, Stop};
use crate::algebra::Rational;
use crate::automata::MAX_WORD_LENGTH;

/// `modular` says whether the session already reduces its answers.
pub fn explain<'a>(
    stop: Stop,
    limits: Limits,
    modular: bool,
    answers: impl Iterator<Item = &'a Rational> + Clone,
) -> Halt {
    halt(stop, |limit| {
        let (event, cause, advice) = describe(limit, limits);
        let was_cut_short =
            limit == Limit::Queries && limits.max_queries < Limits::SWFA.max_queries;
        let guess = floats(answers.clone()).or_else(|| bounded(answers).filter(|_| !was_cut_short));
        match guess.filter(|_| !modular) {
            Some(guess) => format!("{event}. Likely cause: {guess}. Otherwise, {advice}."),
            None => format!(
                "{event}. Likely cause: {cause}, or the black box is no weighted automaton \
                 (a hash, a checksum, or answers that vary). To go on, {advice}."
            ),
        }
    })
}

pub fn explain_machine(stop: Stop, settings: &Settings) -> Halt {
    halt(stop, |limit| {
        let (event, cause, advice) = describe(limit, settings.limits);
        let other = match limit {
            Limit::CompleteSuite(_) | Limit::WordLength => "",
            _ => {
                ", or the black box has no end of states (a counter, nested brackets, or outputs that hold times or ids)"
            }
        };
        format!("{event}. Likely cause: {cause}{other}. To go on, {advice}.")
    })
}

pub fn explain_inference(stop: Stop, settings: &Settings) -> Halt {
    halt(stop, |limit| {
        let (event, cause, advice) = describe(limit, settings.limits);
        format!(
            "{event}. Likely cause: {cause}, or the labels follow no simple rule, or some are wrong. To go on, {advice}."
        )
    })
}

pub fn explain_fit(stop: Stop, settings: &Settings) -> Halt {
    halt(stop, |limit| {
        match limit {
        Limit::Queries => format!(
            "The fit needs more than {} queries. To go on, raise max_queries, or use fewer symbols or a smaller mask.",
            settings.limits.max_queries
        ),
        _ => "The fit has too many parameters. To go on, use fewer states or symbols, a lower degree or a smaller mask.".into(),
    }
    })
}

fn halt(stop: Stop, explain_limit: impl FnOnce(Limit) -> String) -> Halt {
    let detail = match &stop {
        Stop::Limit(limit) => explain_limit(*limit),
        Stop::Contradiction(detail) | Stop::TeacherFailed(detail) => detail.clone(),
        Stop::NeedsExample => "No word was accepted, so there is nothing to learn from. \
            Give a valid one as an example."
            .into(),
        Stop::Cancelled | Stop::Abandoned => "The session was cancelled.".into(),
        Stop::Unfit => "The teacher rejects the best fit, and the answers allow no better one. \
            Raise the tolerance, or accept the model with its error."
            .into(),
        Stop::Diverged => "The fit diverged: no model stayed finite and stable. Leave the states, \
            the degree and the regularization to be chosen, or rescale extreme values."
            .into(),
        Stop::UnluckyPrime => "An answer's denominator is a multiple of the modulus.".into(),
        Stop::Revised => "An answer has changed.".into(),
    };
    Halt { stop, detail, words: Vec::new() }
}

fn describe(limit: Limit, limits: Limits) -> (String, &'static str, &'static str) {
    match limit {
        Limit::States => (
            format!("The answers need more states than the limit of {}", limits.max_states),
            "the automaton is larger than the limit",
            "raise max_states",
        ),
        Limit::Queries => (
            format!("Learning needs more than {} queries", limits.max_queries),
            "the limit is too low for this automaton",
            "raise max_queries, or lower the effort",
        ),
        Limit::Degree => (
            format!("No polynomial of degree {MAX_DEGREE} or less fits how a symbol acts"),
            "the guards have steps or kinks",
            "use piecewise guards, or a finite alphabet of the symbols that matter",
        ),
        Limit::Pieces => (
            format!("The guards need more than {MAX_PIECES} intervals"),
            "symbols act periodically or irregularly",
            "use piecewise guards on a narrower alphabet, or a finite alphabet of the symbols \
             that matter",
        ),
        Limit::ModelSize => (
            "The model is too large to write down".into(),
            "the automaton is very large and dense",
            "use a narrower alphabet or, for a weighted automaton, modular weights",
        ),
        Limit::WordLength => (
            format!("Learning needs a word of more than {MAX_WORD_LENGTH} symbols"),
            "an example, a counterexample or state_bound is nearly that large",
            "give a smaller one",
        ),
        Limit::Cost => (
            "Learning has taken far more than a machine of this size should".into(),
            "the machine has very long chains of states, or well hidden ones",
            "set max_queries, which lifts this limit",
        ),

        Limit::StateBound => (
            "The answers need more states than state_bound".into(),
            "the bound is wrong",
            "raise state_bound",
        ),
        Limit::CompleteSuite(states) => (
            format!(
                "A hypothesis of {states} states has passed its other tests, but the complete suite \
                 needs more than {} queries",
                limits.max_queries
            ),
            "state_bound is far above that, and each further state multiplies the suite by the \
             number of inputs",
            "lower state_bound, or raise max_queries",
        ),
    }
}
