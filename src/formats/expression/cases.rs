//! Parses a guard over names or numbers. The first case that holds counts; if none does, it is zero.
//!
//! ```text
//! guard      = case ("," case)*
//! case       = condition [":" polynomial] | polynomial
//! condition  = "else" | string | [bound relation] "x" [relation bound]
//! polynomial = ["-"] term (("+" | "-") term)*
//! term       = power (["*" | "/"] power)*
//! power      = (weight | "x" | character | "(" polynomial ")") ["^" count | "²" | "³"]
//! ```

use std::collections::{BTreeMap, BTreeSet};

use super::scanner::{Parsed, Parser, digits};
use crate::algebra::Semiring;
use crate::automata::{
    Alphabet, Guard, GuardAlgebra, MAX_POLYNOMIAL_DEGREE, Pieces, Symbol, Value,
    polynomial_product, polynomial_sum,
};
use crate::formats::{Notation, check_symbols, excerpt};

type Polynomial<S> = Vec<<S as Semiring>::Weight>;

/// From the first symbol to the last. It is empty if they are the wrong way round.
type Range = (i64, i64);

const ALL: Range = (i64::MIN, i64::MAX);

/// Each spelling with whether it holds below the bound, at it, and above it.
const RELATIONS: [(&str, [bool; 3]); 10] = [
    ("<=", [true, true, false]),
    ("≤", [true, true, false]),
    (">=", [false, true, true]),
    ("≥", [false, true, true]),
    ("!=", [true, false, true]),
    ("≠", [true, false, true]),
    ("==", [false, true, false]),
    ("=", [false, true, false]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
];

impl<S: Notation> Parser<'_, S> {
    pub fn cases(&mut self, alphabet: &Alphabet) -> Parsed<Guard<S>> {
        let (at, mut cases, mut conditions) = (self.at, Vec::new(), BTreeSet::new());
        loop {
            let start = self.at;
            if looks_like_a_class(self.rest()) {
                return Err(self.error(
                    start,
                    "this subtracts; write a range as `0 <= x <= 9` or `'a' <= x <= 'z'`",
                ));
            }
            let (ranges, polynomial) = match self.condition(alphabet)? {
                Some(ranges) if !self.take(":") => (ranges, vec![self.semiring.one()]),
                ranges => (ranges.unwrap_or(vec![ALL]), self.polynomial(alphabet)?),
            };
            if conditions.contains(&vec![ALL]) || !conditions.insert(ranges.clone()) {
                return Err(self.error(
                    start,
                    "an earlier case covers this one; write a set as `x = 1, x = 2`",
                ));
            }
            cases.extend(ranges.into_iter().map(|(first, last)| (first, last, polynomial.clone())));
            if !self.take(",") {
                break;
            }
        }

        let guard = self.guard_of(alphabet, cases);
        self.blaming(at, |semiring, budget| {
            check_symbols(semiring, alphabet, &guard).map_err(|invalid| invalid.cause)?;
            budget.spend(guard.size(semiring)).map_err(|error| error.to_string())
        })?;
        Ok(guard)
    }

    pub fn guard_of(&self, alphabet: &Alphabet, cases: Vec<(i64, i64, Polynomial<S>)>) -> Guard<S> {
        // Later cases are painted first, so that earlier ones cover them.
        let mut starts = BTreeMap::from([(i64::MIN, Vec::new())]);
        for (first, last, polynomial) in
            cases.into_iter().rev().filter(|(first, last, _)| first <= last)
        {
            if let Some(after) = last.checked_add(1) {
                let beneath =
                    starts.range(..=after).next_back().map(|(_, beneath)| beneath.clone());
                starts.insert(after, beneath.unwrap_or_default());
            }
            starts.extract_if(first..=last, |_, _| true).for_each(drop);
            starts.insert(first, polynomial);
        }
        let pieces = Pieces::new(&self.semiring, starts);
        let Alphabet::Finite(_) = alphabet else { return Guard::pieces(alphabet, pieces) };
        let parts = alphabet.span().split(pieces.borders.iter().copied()).into_iter();
        let weighted =
            parts.filter_map(|part| Some((part, pieces.polynomial_at(part.first).first()?)));
        Guard::table(
            &self.semiring,
            weighted.flat_map(|(part, w)| (part.first..=part.last).map(|x| (x, w.clone()))),
        )
    }

    /// The symbols that a string stands for: one name, or its characters.
    pub fn symbols(&self, at: usize, alphabet: &Alphabet, text: &str) -> Parsed<Vec<i64>> {
        let symbols = match alphabet {
            Alphabet::Text => {
                Some(text.chars().map(|character| u32::from(character).into()).collect())
            }
            _ => alphabet.position_of(text).map(|position| vec![position]),
        };
        symbols.ok_or_else(|| {
            self.error(at, format_args!("{:?} is not among {alphabet}", excerpt(text)))
        })
    }

    /// A quoted symbol, if one comes next. Among integers, a character stands for its code point.
    fn symbol(&mut self, alphabet: &Alphabet) -> Parsed<Option<i64>> {
        let at = self.at;
        let Some(text) = self.quoted()? else { return Ok(None) };
        if let Alphabet::Real(_) = alphabet {
            return Err(self.error(at, "a character is no real number"));
        }
        let alphabet = if let Alphabet::Finite(_) = alphabet { alphabet } else { &Alphabet::Text };
        match self.symbols(at, alphabet, &text)?[..] {
            [x] => Ok(Some(x)),
            _ => Err(self.error(at, "a guard weighs one character at a time")),
        }
    }

    /// Leaves the position as it was, unless a condition comes next.
    fn condition(&mut self, alphabet: &Alphabet) -> Parsed<Option<Vec<Range>>> {
        let start = self.at;
        if self.take("else") {
            return Ok(Some(vec![ALL]));
        }
        let symbol = self.symbol(alphabet)?;
        if let Some(x) = symbol.filter(|_| self.rest().starts_with([':', ',', ']'])) {
            return Ok(Some(vec![(x, x)]));
        }
        let is_finite = matches!(alphabet, Alphabet::Finite(_));
        let mut tests = Vec::new();
        let is_number = digits(self.rest().trim_start_matches('-')) > 0;
        // Placing an error takes a pass over the text, too dear for each long coefficient.
        let may_be_bound = is_number
            && (matches!(alphabet, Alphabet::Real(_)) || self.numeral().parse::<i64>().is_ok());
        if let Some(bound) =
            symbol.or_else(|| may_be_bound.then(|| self.bound(alphabet).ok()).flatten())
        {
            tests.extend(self.relation().map(|[below, at, above]| (bound, [above, at, below])));
            if tests.is_empty() {
                self.at = start;
                return Ok(None);
            }
            self.expect("x")?;
        } else if !self.take("x") {
            return Ok(None);
        }
        if let Some(holds) = self.relation() {
            let bound = match self.symbol(alphabet)? {
                None if is_finite => return Err(self.expected("a name in quotes")),
                bound => bound.map_or_else(|| self.bound(alphabet), Ok)?,
            };
            if self.rest().starts_with(['.', '/']) {
                return Err(self.error(self.at, "a bound must be an integer"));
            }
            tests.push((bound, holds));
        }
        if is_finite && tests.iter().any(|(_, [below, _, above])| below != above || is_number) {
            return Err(self.error(start, "names have no order: write `\"a\"` or `x != \"a\"`"));
        }
        if tests.is_empty() {
            self.at = start;
            return Ok(None);
        }
        Ok(Some(tests.into_iter().fold(vec![ALL], restrict)))
    }

    /// Over reals it is the float's rank, so that the next symbol is one more.
    fn bound(&mut self, alphabet: &Alphabet) -> Parsed<i64> {
        let Alphabet::Real(_) = alphabet else {
            return self.integer("an integer of at most 64 bits");
        };
        match self.weight(true, true)?.map(S::value) {
            Some(Value::Real(x)) => Ok(Symbol::from_real(x).number()),
            _ => Err(self.expected("a number")),
        }
    }

    fn relation(&mut self) -> Option<[bool; 3]> {
        RELATIONS.into_iter().find(|(spelling, _)| self.take(spelling)).map(|(_, holds)| holds)
    }

    fn polynomial(&mut self, alphabet: &Alphabet) -> Parsed<Polynomial<S>> {
        let mut sum: Option<Polynomial<S>> = None;
        while sum.is_none() || self.take("+") || self.rest().starts_with('-') {
            let sign = self.sign(sum.is_some())?;
            let term = self.term(alphabet, vec![sign.unwrap_or(self.semiring.one())])?;
            sum = Some(polynomial_sum(&self.semiring, &sum.unwrap_or_default(), &term));
        }
        Ok(sum.unwrap_or_default())
    }

    fn term(&mut self, alphabet: &Alphabet, mut product: Polynomial<S>) -> Parsed<Polynomial<S>> {
        let mut divides = false;
        loop {
            let (at, mut factor) = (self.at, self.power(alphabet)?);
            if divides {
                let inverse = if let [constant] = &factor[..] {
                    self.semiring.reciprocal(constant)
                } else {
                    None
                };
                factor = vec![inverse.ok_or_else(|| {
                    self.error(at, "only a nonzero number can divide, and only in a field")
                })?];
            }
            product = self.blaming(at, |semiring, budget| {
                polynomial_product(semiring, &product, &factor, budget)
            })?;
            // `1/2x` could mean two things, so a divisor is not followed by a bare factor.
            let is_adjacent = !divides && self.rest().starts_with(['x', '(']);
            divides = self.take("/");
            if !divides && !is_adjacent && !self.take("*") {
                return Ok(product);
            }
        }
    }

    fn power(&mut self, alphabet: &Alphabet) -> Parsed<Polynomial<S>> {
        let (semiring, at) = (self.semiring.clone(), self.at);
        let is_field = semiring.minus_one().is_some();
        let is_finite = matches!(alphabet, Alphabet::Finite(_));
        let base = if let Some(weight) = self.weight(!is_field, !is_field)? {
            vec![weight]
        } else if self.take("(") {
            self.enclosed(")", |parser| parser.polynomial(alphabet))?
        } else if is_finite {
            return Err(self.expected("a weight (names are not numbers)"));
        } else if self.take("x") {
            vec![semiring.zero(), semiring.one()]
        } else {
            let code =
                self.symbol(alphabet)?.ok_or_else(|| self.expected("a number, `x` or `(`"))?;
            vec![semiring.integer(code)]
        };
        let exponent: usize =
            match [("²", 2), ("³", 3)].into_iter().find(|(mark, _)| self.take(mark)) {
                Some((_, exponent)) => exponent,
                None if self.take("^") => self.integer("an exponent, such as 2")?,
                None => return Ok(base),
            };
        if exponent > MAX_POLYNOMIAL_DEGREE {
            return Err(
                self.error(at, format_args!("the exponent is above {MAX_POLYNOMIAL_DEGREE}"))
            );
        }
        self.blaming(at, |semiring, budget| {
            (0..exponent).try_fold(vec![semiring.one()], |power, _| {
                polynomial_product(semiring, &power, &base, budget)
            })
        })
    }
}

/// `0-9` or `'a'-'z'` as a whole case, as in a regular expression.
fn looks_like_a_class(case: &str) -> bool {
    matches!(
        Vec::from_iter(case.chars().take(8))[..],
        ['0'..='9', '-', '0'..='9', ']' | ',', ..] | ['\'', _, '\'', '-', '\'', _, '\'', ']' | ',']
    )
}

/// The parts of `ranges` where a comparison with `bound` holds.
fn restrict(ranges: Vec<Range>, (bound, holds): (i64, [bool; 3])) -> Vec<Range> {
    let below = bound.checked_sub(1).map(|last| (i64::MIN, last));
    let above = bound.checked_add(1).map(|first| (first, i64::MAX));
    let allowed = [below, Some((bound, bound)), above]
        .into_iter()
        .zip(holds)
        .filter_map(|(range, holds)| range.filter(|_| holds));
    allowed
        .flat_map(|(low, high)| {
            ranges.iter().map(move |&(first, last)| (first.max(low), last.min(high)))
        })
        .collect()
}
