//! Parses the series that an expression denotes.
//!
//! ```text
//! sum      = ["-"] hadamard (("+" | "-") hadamard)*
//! hadamard = product ("&" product)*
//! product  = factor factor*
//! factor   = atom ("*" | "?" | "{" count ["," [count]] "}")*
//! atom     = weight | "." | "[" guard "]" | string | "(" [sum] ")"
//! ```

use std::sync::Arc;

use super::scanner::{Parsed, Parser, digits};
use crate::automata::{Alphabet, Budget, Guard, GuardAlgebra, OperationError, Swfa};
use crate::formats::Notation;

type Built<S> = Result<Swfa<S>, OperationError>;
type Operation<S> = fn(&Swfa<S>, &Swfa<S>, &mut Budget) -> Built<S>;

impl<S: Notation> Parser<'_, S> {
    pub fn whole(&mut self, alphabet: &Alphabet) -> Parsed<Swfa<S>> {
        let series = self.sum(alphabet)?;
        if self.rest().is_empty() {
            Ok(series)
        } else {
            Err(self.expected("an operator, a factor or the end"))
        }
    }

    fn sum(&mut self, alphabet: &Alphabet) -> Parsed<Swfa<S>> {
        let (at, mut terms) = (self.at, Vec::new());
        while terms.is_empty() || self.take("+") || self.rest().starts_with('-') {
            let sign = self.sign(!terms.is_empty())?;
            let term = self.hadamard(alphabet)?;
            terms.push(sign.iter().fold(term, |term, sign| term.scaled(sign)));
        }
        self.blaming(at, |_, budget| balanced(terms, Swfa::sum, budget))
    }

    /// Takes a minus, and returns −1 for it. Without subtraction, a minus is left to be the sign of
    /// a number, unless it stands between two terms.
    pub fn sign(&mut self, after_term: bool) -> Parsed<Option<S::Weight>> {
        let minus_one = self.semiring.minus_one();
        if minus_one.is_none() && after_term && self.rest().starts_with('-') && !self.follows('+') {
            return Err(self.error(
                self.at,
                format_args!("{} weights have no subtraction", self.semiring.weights()),
            ));
        }
        Ok(minus_one.filter(|_| self.take("-")))
    }

    fn hadamard(&mut self, alphabet: &Alphabet) -> Parsed<Swfa<S>> {
        let (at, mut operands) = (self.at, Vec::new());
        while operands.is_empty() || self.take("&") {
            operands.push(self.product(alphabet)?);
        }
        self.blaming(at, |_, budget| balanced(operands, Swfa::hadamard, budget))
    }

    fn product(&mut self, alphabet: &Alphabet) -> Parsed<Swfa<S>> {
        let (at, mut factors) = (self.at, Vec::new());
        while let Some(atom) = self.atom(alphabet, factors.is_empty())? {
            factors.push(self.repeated(atom)?);
        }
        if factors.is_empty() {
            let hint = if self.rest().starts_with('x') {
                " (a guard goes in brackets, as in `[x]`)"
            } else {
                ""
            };
            return Err(self.expected(format_args!("a weight, `.`, `[`, `(` or a string{hint}")));
        }
        self.blaming(at, |_, budget| balanced(factors, Swfa::product, budget))
    }

    fn repeated(&mut self, mut series: Swfa<S>) -> Parsed<Swfa<S>> {
        loop {
            let at = self.at;
            let (least, most) = if self.take("*") {
                (0, None)
            } else if self.take("?") {
                (0, Some(1))
            } else if self.take("{") {
                self.enclosed("}", Self::counts)?
            } else {
                return Ok(series);
            };
            series = self.blaming(at, |_, budget| {
                repetition(&series, least, most, budget).map_err(|error| match error {
                    OperationError::Improper => {
                        format!("{error} (to multiply, write factors side by side)")
                    }
                    _ => error.to_string(),
                })
            })?;
        }
    }

    fn counts(&mut self) -> Parsed<(u32, Option<u32>)> {
        let least = self.integer("a count")?;
        if !self.take(",") {
            return Ok((least, Some(least)));
        }
        let at = self.at;
        match (digits(self.rest()) > 0).then(|| self.integer("a count")).transpose()? {
            Some(most) if most < least => {
                Err(self.error(at, format_args!("{most} is less than {least}")))
            }
            most => Ok((least, most)),
        }
    }

    fn atom(&mut self, alphabet: &Alphabet, is_first: bool) -> Parsed<Option<Swfa<S>>> {
        let (at, semiring) = (self.at, self.semiring.clone());
        let constant = |weight| Swfa::constant(semiring.clone(), alphabet.clone(), weight);
        let monomial = |guard| Swfa::monomial(semiring.clone(), alphabet.clone(), guard);
        Ok(Some(if let Some(weight) = self.weight(is_first, true)? {
            constant(weight)
        } else if self.rest().strip_prefix('.').is_some_and(|after| digits(after) > 0) {
            return Err(self.error(
                at,
                "write a number with its zero, as in 0.5, or put a blank after the dot",
            ));
        } else if self.take(".") {
            // Over a finite alphabet it is a whole table.
            let any = Guard::any(&semiring, alphabet);
            self.blaming(at, |semiring, budget| budget.spend(any.size(semiring)))?;
            monomial(any)
        } else if self.take("[") {
            monomial(self.enclosed("]", |parser| match alphabet {
                Alphabet::Word(inner) => Ok(Guard::Swfa(Arc::new(parser.sum(inner)?))),
                _ => parser.cases(alphabet),
            })?)
        } else if self.take("(") {
            let is_empty = self.rest().starts_with(')');
            self.enclosed(")", |parser| {
                if is_empty { Ok(constant(semiring.one())) } else { parser.sum(alphabet) }
            })?
        } else if let Some(text) = self.quoted()? {
            let symbols = self.symbols(at, alphabet, &text)?;
            let letters = symbols
                .into_iter()
                .map(|x| monomial(self.guard_of(alphabet, vec![(x, x, vec![semiring.one()])])));
            let factors = [constant(semiring.one())].into_iter().chain(letters).collect();
            self.blaming(at, |_, budget| balanced(factors, Swfa::product, budget))?
        } else {
            return Ok(None);
        }))
    }
}

/// Combines neighbours, round after round, so that a long list costs n·log n.
fn balanced<S: Notation>(
    mut operands: Vec<Swfa<S>>,
    operation: Operation<S>,
    budget: &mut Budget,
) -> Built<S> {
    while operands.len() > 1 {
        let pairs = operands.chunks(2).map(|pair| match pair {
            [left, right] => operation(left, right, budget),
            _ => Ok(pair[0].clone()),
        });
        operands = pairs.collect::<Result<_, _>>()?;
    }
    Ok(operands.remove(0))
}

/// The sum of the powers of `series` from `least` to `most`.
fn repetition<S: Notation>(
    series: &Swfa<S>,
    least: u32,
    most: Option<u32>,
    budget: &mut Budget,
) -> Built<S> {
    budget
        .spend((series.size() + Budget::WEIGHT).saturating_mul(most.unwrap_or(least) as usize))?;
    let optional = match most {
        None => series.star(budget)?,
        Some(most) => powers_up_to(series, most - least, budget)?,
    };
    let required = std::iter::repeat_n(series.clone(), least as usize);
    balanced(required.chain([optional]).collect(), Swfa::product, budget)
}

/// 1 + e + … + eⁿ, halved as (1 + e)·(1 + e² + …) so that the work is about linear in n.
fn powers_up_to<S: Notation>(series: &Swfa<S>, most: u32, budget: &mut Budget) -> Built<S> {
    let one =
        Swfa::constant(series.semiring.clone(), series.alphabet.clone(), series.semiring.one());
    match most {
        0 => Ok(one),
        1 => one.sum(series, budget),
        _ if most.is_multiple_of(2) => {
            one.sum(&series.product(&powers_up_to(series, most - 1, budget)?, budget)?, budget)
        }
        _ => one
            .sum(series, budget)?
            .product(&powers_up_to(&series.product(series, budget)?, most / 2, budget)?, budget),
    }
}
