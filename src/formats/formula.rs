//! Guards as formulas in `x`.

use super::Notation;
use crate::automata::{Alphabet, Guard, Pieces};

/// `2 - x + 1/2*x^2`, `x < 0: 0, else: x`, or `"a": 1, "b": 2`.
pub fn formula<S: Notation>(semiring: &S, alphabet: &Alphabet, guard: &Guard<S>) -> String {
    let cases: Vec<String> = match guard {
        Guard::Table(values) => (values.iter())
            .map(|(&x, weight)| format!("{:?}: {}", alphabet.name_of(x), semiring.display(weight)))
            .collect(),
        Guard::Pieces(Pieces { borders, polynomials }) => {
            let conditions = borders.iter().map(|border| format!("x < {border}: "));
            let otherwise = if borders.is_empty() { "" } else { "else: " };
            (conditions.chain([otherwise.into()]).zip(polynomials))
                .map(|(condition, coefficients)| condition + &polynomial(semiring, coefficients))
                .collect()
        }
    };
    if cases.is_empty() { semiring.display(&semiring.zero()) } else { cases.join(", ") }
}

fn polynomial<S: Notation>(semiring: &S, coefficients: &[S::Weight]) -> String {
    let mut text = String::new();
    for (degree, weight) in coefficients.iter().enumerate().filter(|(_, w)| !semiring.is_zero(w)) {
        let written = semiring.display(weight);
        let magnitude = written.trim_start_matches('-');
        text += match (text.is_empty(), magnitude.len() < written.len()) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        if degree == 0 || magnitude != "1" {
            text += magnitude;
            text += if degree == 0 { "" } else { "*" };
        }
        match degree {
            0 => {}
            1 => text += "x",
            _ => text += &format!("x^{degree}"),
        }
    }
    if text.is_empty() { semiring.display(&semiring.zero()) } else { text }
}
