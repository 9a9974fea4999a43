//! Writes a guard as a formula, which is also what stands in an expression's brackets.

use super::eliminate::{Part, expression};
use crate::automata::{Alphabet, Guard, Pieces, Symbol, Value};
use crate::formats::{Notation, excerpt};

/// `2 - x + 1/2*x^2`, `x < 0: 1, else: x`, `x = 7` or `"a": 1, "b": 2`. `None` if a nested guard's
/// expression would be longer than `limit`.
pub fn formula<S: Notation>(
    semiring: &S,
    alphabet: &Alphabet,
    guard: &Guard<S>,
    limit: usize,
) -> Option<Part> {
    let cases: Vec<(String, String)> = match guard {
        Guard::Swfa(swfa) => return expression(swfa, limit),
        Guard::Table(values) => values
            .iter()
            .map(|(&x, w)| (quoted(alphabet.name_of(x)), semiring.display(w)))
            .collect(),
        Guard::Pieces(pieces) | Guard::RealPieces(pieces) => conditions(semiring, alphabet, pieces),
        Guard::Terms(terms) => vec![(
            String::new(),
            sum(semiring, terms.iter().map(|(powers, weight)| term(semiring, powers, weight))),
        )],
    };
    let one = semiring.display(&semiring.one());
    let is_plain = cases.iter().all(|(condition, weight)| *weight == one && !condition.is_empty());
    let written =
        cases.into_iter().map(|(condition, weight)| match (is_plain, condition.is_empty()) {
            (true, _) => condition,
            (false, true) => weight,
            (false, false) => format!("{condition}: {weight}"),
        });
    let text = Some(written.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty());
    Some(Part::flat(text.unwrap_or_else(|| semiring.display(&semiring.zero()))))
}

/// The formula, cut down to what a drawing or a table has room for.
pub fn label<S: Notation>(semiring: &S, alphabet: &Alphabet, guard: &Guard<S>) -> String {
    match (formula(semiring, alphabet, guard, 240), guard) {
        (None, Guard::Swfa(swfa)) => format!("an automaton of {} states", swfa.states()),
        (part, _) => excerpt(part.map(|part| part.text).unwrap_or_default()),
    }
}

/// A JSON string without any character that a terminal or an XML parser would act on.
pub fn quoted(text: &str) -> String {
    let escape = |character: char| match character {
        _ if character.is_control()
            || matches!(character, '\u{2028}'..='\u{202E}' | '\u{FFFE}' | '\u{FFFF}') =>
        {
            format!("\\u{:04x}", u32::from(character))
        }
        _ => character.into(),
    };
    serde_json::Value::from(text).to_string().chars().map(escape).collect()
}

/// Where some pieces are zero, only the others are named. Otherwise the cases cascade.
fn conditions<S: Notation>(
    semiring: &S,
    alphabet: &Alphabet,
    pieces: &Pieces<S::Weight>,
) -> Vec<(String, String)> {
    let Pieces { borders, polynomials } = pieces;
    let is_zero =
        |polynomial: &Vec<S::Weight>| polynomial.iter().all(|weight| semiring.is_zero(weight));
    let has_gaps = polynomials.iter().any(is_zero);
    let is_real = matches!(alphabet, Alphabet::Real(_));
    let bound = |x: i64| match u8::try_from(x) {
        _ if is_real => Value::Real(Symbol::from(x).real()).to_string(),
        Ok(byte) if *alphabet == Alphabet::Text && byte.is_ascii_graphic() && byte != b'\'' => {
            format!("'{}'", char::from(byte))
        }
        _ => x.to_string(),
    };
    let condition = |index: usize| match (
        index.checked_sub(1).map(|before| borders[before]),
        borders.get(index),
    ) {
        (None, None) => String::new(),
        (Some(first), Some(&end)) if end - 1 == first => format!("x = {}", bound(first)),
        (Some(first), Some(&end)) if has_gaps && is_real => {
            format!("{} <= x < {}", bound(first), bound(end))
        }
        (Some(first), Some(&end)) if has_gaps => {
            format!("{} <= x <= {}", bound(first), bound(end - 1))
        }
        (_, Some(&end)) => format!("x < {}", bound(end)),
        (Some(first), None) if has_gaps => format!("x >= {}", bound(first)),
        (Some(_), None) => "else".into(),
    };
    let nonzero = polynomials.iter().enumerate().filter(|(_, coefficients)| !is_zero(coefficients));
    nonzero
        .map(|(index, coefficients)| (condition(index), polynomial(semiring, coefficients)))
        .collect()
}

fn polynomial<S: Notation>(semiring: &S, coefficients: &[S::Weight]) -> String {
    let terms = coefficients.iter().enumerate().filter(|(_, weight)| !semiring.is_zero(weight));
    let terms = terms.map(|(degree, weight)| match degree {
        0 => semiring.display(weight),
        1 => scaled(semiring, weight, "*", "x"),
        _ => scaled(semiring, weight, "*", &format!("x^{degree}")),
    });
    sum(semiring, terms)
}

/// The channels of a vector are x1, x2 and so on.
fn term<S: Notation>(semiring: &S, powers: &[u16], weight: &S::Weight) -> String {
    let factors = (1..).zip(powers).filter_map(|(channel, power)| match power {
        0 => None,
        1 => Some(format!("x{channel}")),
        _ => Some(format!("x{channel}^{power}")),
    });
    match Vec::from_iter(factors).join("*") {
        product if product.is_empty() => semiring.display(weight),
        product => scaled(semiring, weight, "*", &product),
    }
}

/// `weight` times `what`, without a factor of 1 or −1 spelled out.
pub fn scaled<S: Notation>(semiring: &S, weight: &S::Weight, times: &str, what: &str) -> String {
    match weight {
        _ if *weight == semiring.one() => what.into(),
        _ if Some(weight) == semiring.minus_one().as_ref() => format!("-{what}"),
        _ => format!("{}{times}{what}", semiring.display(weight)),
    }
}

/// Joins terms with plus, or with minus where the semiring has one and the term starts with it.
pub fn sum<S: Notation>(semiring: &S, mut terms: impl Iterator<Item = String>) -> String {
    let first = terms.next().unwrap_or_else(|| semiring.display(&semiring.zero()));
    terms.fold(first, |sum, term| {
        match term.strip_prefix('-').filter(|_| semiring.minus_one().is_some()) {
            Some(magnitude) => sum + " - " + magnitude,
            None => sum + " + " + &term,
        }
    })
}
