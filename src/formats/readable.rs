//! A model as a page of text for a person.

use super::drawing::{grouped, outputs};
use super::expression::label;
use super::regex::spell;
use super::{Notation, excerpt, rounded};
use crate::algebra::{Rationals, Reals, Semiring};
use crate::automata::{Machine, Model, Swfa, Value, Weights, with_swfa};

/// More would scroll the heading away, and nobody would read them.
const SHOWN_TRANSITIONS: usize = 200;

/// The states with their weights or outputs, and each transition with its guard or label.
/// What is too long to read is left out, and marked with `…`. Real weights keep four digits.
pub fn readable(model: &Model) -> String {
    let short = matches!(model, Model::Real(_)).then(|| with_short_weights(model)).flatten();
    with_swfa!(short.as_ref().unwrap_or(model), swfa => lines(swfa), machine => machine_lines(machine)).join("\n") + "\n"
}

/// The model with every weight rounded to four digits, if some weight is long.
pub(super) fn with_short_weights(model: &Model) -> Option<Model> {
    const SHORT_BITS: usize = 40;
    let short = |weight: f64| rounded(weight).parse().unwrap_or(weight);
    let swfa = match model {
        Model::Real(swfa) => swfa.map(Reals, &mut |&weight| short(weight)),
        Model::Rational(swfa)
            if swfa.weights().any(|weight| Rationals.bits(weight) > SHORT_BITS) =>
        {
            swfa.map(Reals, &mut |weight| short(weight.to_f64()))
        }
        _ => return None,
    };
    swfa.into_model().ok()
}

fn machine_lines(machine: &Machine) -> Vec<String> {
    let (kind, states) = (machine.kind(), machine.states());
    let plural = if states == 1 { "" } else { "s" };
    let mut lines = vec![
        format!("A {kind} of {states} state{plural}, over {}", machine.alphabet()),
        format!("  initial    q{}", machine.initial()),
    ];
    lines
        .extend(machine.to_regex().map(|regex| format!("  regex      {}", excerpt(spell(&regex)))));
    // Over a wide alphabet nearly everything leads there.
    let is_left_out = |state| machine.is_symbolic() && machine.is_dead(state);
    for state in 0..states {
        if lines.len() > SHOWN_TRANSITIONS {
            lines.push(format!("  … and {} more states", states - state));
            break;
        }
        let note = match machine.state_label(state) {
            Some(Value::Boolean(true)) => Some("accepts".into()),
            Some(label @ Value::Outputs(_)) => Some(format!("gives {}", outputs(label))),
            _ => None,
        };
        lines.extend(note.map(|note| format!("  {:<10} {note}", format!("q{state}"))));
        for (target, labels) in
            grouped(machine, state).into_iter().filter(|edge| !is_left_out(edge.0))
        {
            let edge = format!("q{state} -> q{target}");
            lines.extend(labels.iter().map(|label| format!("  {edge:<10} {label}")));
        }
    }
    lines
}

fn lines<S: Notation>(swfa: &Swfa<S>) -> Vec<String> {
    let Swfa { semiring, alphabet, transitions, .. } = swfa;
    let weights = match semiring.weights() {
        modular @ Weights::Modular(_) => format!("weights {modular}"),
        other => format!("{other} weights"),
    };

    let plural = if swfa.states() == 1 { "" } else { "s" };
    let mut lines =
        vec![format!("{} state{plural} with {weights}, over {alphabet}", swfa.states())];
    if swfa.states() == 0 {
        lines.push(format!("Every word has the value {}.", semiring.display(&semiring.zero())));
        return lines;
    }
    for (title, weights) in [("initial", &swfa.initial), ("final", &swfa.finals)] {
        let nonzero = weights.iter().enumerate().filter(|(_, weight)| !semiring.is_zero(weight));
        let entries: Vec<String> = nonzero
            .map(|(state, weight)| format!("q{state} = {}", excerpt(semiring.display(weight))))
            .collect();
        lines.push(format!("  {title:<10} {}", entries.join(", ")));
    }
    for transition in transitions.iter().take(SHOWN_TRANSITIONS) {
        let edge = format!("q{} -> q{}", transition.from, transition.to);
        lines.push(format!("  {edge:<10} {}", label(semiring, alphabet, &transition.guard)));
    }
    if transitions.len() > SHOWN_TRANSITIONS {
        lines.push(format!("  … and {} more transitions", transitions.len() - SHOWN_TRANSITIONS));
    }
    lines
}
