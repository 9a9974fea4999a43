//! The functions of a symbol that guards are combinations of: Chebyshev polynomials on each piece
//! of the alphabet. A table is the case of one piece for each symbol, and degree 0.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use faer::Mat;
use rand::RngExt;

use crate::algebra::floats::add_multiple;
use crate::algebra::{Random, Reals, random_stream};
use crate::automata::{Alphabet, Guard, Interval, Pieces, Symbol};

/// The highest degree of a fitted guard.
pub const MAX_FITTED_DEGREE: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Basis {
    pub alphabet: Alphabet,
    pub borders: Vec<i64>,
    pub degree: usize,
    /// For each piece and channel, the interval that is mapped to −1…1.
    domains: Vec<Vec<Interval>>,
    /// The degree in each channel, for each function of a piece. Lower totals come first.
    powers: Vec<Box<[u16]>>,
}

/// What a symbol says, channel by channel. A name says nothing.
pub fn channels(alphabet: &Alphabet, symbol: &Symbol) -> Vec<f64> {
    match alphabet {
        Alphabet::Integer { .. } => vec![symbol.number() as f64],
        Alphabet::Real(_) => vec![symbol.real()],
        Alphabet::Vector(_) => symbol.word().reals().collect(),
        _ => Vec::new(),
    }
}

/// The extent of each channel.
pub fn extent(alphabet: &Alphabet) -> Vec<Interval> {
    match alphabet {
        &Alphabet::Integer { min, max } => vec![Interval { min: min as f64, max: max as f64 }],
        Alphabet::Real(interval) => vec![*interval],
        Alphabet::Vector(intervals) => intervals.to_vec(),
        _ => Vec::new(),
    }
}

/// The symbol at these places, from −1 to 1, of the intervals. The alphabet is not finite.
pub fn symbol_at(
    alphabet: &Alphabet,
    domain: &[Interval],
    mut place: impl FnMut(usize) -> f64,
) -> Symbol {
    let mut reals = domain.iter().enumerate().map(|(channel, interval)| {
        (interval.centre() + interval.radius() * place(channel)).clamp(interval.min, interval.max)
    });
    match alphabet {
        Alphabet::Vector(_) => Symbol::from_reals(reals),
        Alphabet::Real(_) => Symbol::from_real(reals.next().expect("one channel")),
        _ => alphabet.span().clamp(reals.next().expect("one channel").round() as i64).into(),
    }
}

/// Uniform over the alphabet.
pub fn draw_symbol(alphabet: &Alphabet, random: &mut Random) -> Symbol {
    match alphabet.has_reals() {
        true => symbol_at(alphabet, &extent(alphabet), |_| random.random_range(-1.0..=1.0)),
        false => alphabet.span().draw(random).into(),
    }
}

impl Basis {
    /// Polynomials that are well conditioned on `domain`; over a finite alphabet, tables.
    pub fn new(alphabet: &Alphabet, domain: Vec<Interval>, degree: usize) -> Self {
        let (borders, domains) = match alphabet {
            Alphabet::Finite(names) => {
                ((1..names.len() as i64).collect(), vec![Vec::new(); names.len()])
            }
            _ => (Vec::new(), vec![domain]),
        };
        Self { alphabet: alphabet.clone(), borders, degree: 0, domains, powers: Vec::new() }
            .with_degree(degree)
    }

    /// Over integers or reals. Each border is a symbol of the alphabet other than its first.
    pub fn piecewise(alphabet: &Alphabet, borders: Vec<i64>, degree: usize) -> Self {
        let ends = |span: crate::automata::Span| {
            [span.first, span.last].map(|x| channels(alphabet, &x.into())[0])
        };
        let spans = alphabet.span().split(borders.iter().copied());
        let domains =
            spans.into_iter().map(ends).map(|[min, max]| vec![Interval { min, max }]).collect();
        Self { alphabet: alphabet.clone(), borders, degree: 0, domains, powers: Vec::new() }
            .with_degree(degree)
    }

    /// The degree stays 0 where no channel varies.
    pub fn with_degree(&self, degree: usize) -> Self {
        let varying = self.varying();
        let degree = if varying.is_empty() { 0 } else { degree };
        let mut powers: Vec<Box<[u16]>> = vec![vec![0; self.domains[0].len()].into()];
        let mut highest = 0..1;
        for _ in 0..degree {
            for lower in highest.clone() {
                // Raising only the last raised channel or a later one makes each product once.
                let last = powers[lower].iter().rposition(|&power| power > 0).unwrap_or(0);
                for &channel in varying.iter().filter(|&&channel| channel >= last) {
                    let mut raised = powers[lower].clone();
                    raised[channel] += 1;
                    powers.push(raised);
                }
            }
            highest = highest.end..powers.len();
        }
        Self { degree, powers, ..self.clone() }
    }

    /// The size at another degree, without building it.
    pub fn size_at(&self, degree: usize) -> usize {
        let choose = |product: usize, k: usize| product.saturating_mul(degree + k) / k;
        (1..=self.varying().len()).fold(1, choose).saturating_mul(self.pieces())
    }

    fn varying(&self) -> Vec<usize> {
        let varies =
            |&channel: &usize| self.domains.iter().any(|domain| domain[channel].radius() > 0.0);
        (0..self.domains[0].len()).filter(varies).collect()
    }

    /// `None` for tables.
    pub fn reported_degree(&self) -> Option<usize> {
        (self.alphabet.names() == 0).then_some(self.degree)
    }

    /// None for tables.
    pub fn reported_borders(&self) -> Vec<i64> {
        self.reported_degree().map_or(Vec::new(), |_| self.borders.clone())
    }

    pub fn pieces(&self) -> usize {
        self.domains.len()
    }

    /// The functions on one piece.
    pub fn width(&self) -> usize {
        self.powers.len()
    }

    pub fn size(&self) -> usize {
        self.pieces() * self.width()
    }

    pub fn degree_of(&self, function: usize) -> usize {
        self.powers[function % self.width()].iter().map(|&power| usize::from(power)).sum()
    }

    /// Appends the values of the functions of the symbol's piece, and returns the first one's number.
    pub fn encode(&self, symbol: &Symbol, values: &mut Vec<f64>) -> usize {
        let piece = self.borders.partition_point(|&border| border <= symbol.number());
        let start = values.len();
        values.resize(start + self.width(), 1.0);
        let mut chebyshev = [1.0; MAX_FITTED_DEGREE + 2];
        for (channel, (x, interval)) in
            channels(&self.alphabet, symbol).into_iter().zip(&self.domains[piece]).enumerate()
        {
            chebyshev[1] = if interval.radius() > 0.0 {
                (x - interval.centre()) / interval.radius()
            } else {
                0.0
            };
            for k in 2..=self.degree {
                chebyshev[k] = 2.0 * chebyshev[1] * chebyshev[k - 1] - chebyshev[k - 2];
            }
            for (value, powers) in values[start..].iter_mut().zip(&self.powers) {
                *value *= chebyshev[usize::from(powers[channel])];
            }
        }
        piece * self.width()
    }

    /// The piece of each symbol, and a row with the values of that piece's functions.
    pub fn design(&self, symbols: &[Symbol]) -> (Vec<usize>, Mat<f64>) {
        let (mut values, width) = (Vec::new(), self.width());
        let pieces =
            symbols.iter().map(|symbol| self.encode(symbol, &mut values) / width).collect();
        (pieces, Mat::from_fn(symbols.len(), width, |row, column| values[row * width + column]))
    }

    /// Symbols whose values determine a guard well.
    pub fn nodes(&self) -> Vec<Symbol> {
        if let Alphabet::Finite(names) = &self.alphabet {
            return (0..names.len() as i64).map(Symbol::from).collect();
        }
        let (mut nodes, width, mut random) =
            (indexmap::IndexSet::new(), self.width(), random_stream(0, &[]));
        for domain in &self.domains {
            if self.varying().len() > 1 {
                let mut node =
                    || symbol_at(&self.alphabet, domain, |_| random.random_range(0.0..PI).cos());
                nodes.extend((0..width + width / 3 + 1).map(|_| node()));
                continue;
            }
            // Integers may fall together, so take more places until enough are distinct.
            let wanted = nodes.len() + width;
            for count in [width, 2 * width, 8 * width] {
                let place = |k: usize| (PI * (k as f64 + 0.5) / count as f64).cos();
                if nodes.len() < wanted {
                    nodes.extend(
                        (0..count).map(|k| symbol_at(&self.alphabet, domain, |_| place(k))),
                    );
                }
            }
        }
        nodes.into_iter().collect()
    }

    /// Symbols from end to end of the alphabet, or of its widened domain if that is narrower.
    pub fn sweep(&self, steps: usize) -> Vec<Symbol> {
        if self.degree == 0 {
            return self.nodes();
        }
        let (mut symbols, mut random) = (Vec::new(), random_stream(0, &[]));
        for domain in &self.domains {
            let within = |(own, whole): (&Interval, Interval)| Interval {
                min: own.widened().min.max(whole.min),
                max: own.widened().max.min(whole.max),
            };
            let domain = Vec::from_iter(domain.iter().zip(extent(&self.alphabet)).map(within));
            let line = (0..=steps).map(|step| 2.0 * step as f64 / steps as f64 - 1.0);
            symbols.extend(line.map(|place| symbol_at(&self.alphabet, &domain, |_| place)));
            let mut edge =
                || symbol_at(&self.alphabet, &domain, |_| random.random_range(-2.0..2.0));
            symbols.extend((steps..steps * domain.len().min(4)).map(|_| edge()));
        }
        symbols
    }

    /// By how much rounding errors grow when a function is written in powers of x.
    pub fn cancellation(&self, function: usize) -> f64 {
        let factor = |(interval, &power): (&Interval, &u16)| match interval.radius() {
            0.0 => 1.0,
            radius => (2.4 + 4.0 * interval.centre().abs() / radius).powi(power.into()),
        };
        self.domains[function / self.width()]
            .iter()
            .zip(&self.powers[function % self.width()])
            .map(factor)
            .product()
    }

    /// The guard with these coefficients, one for each function.
    pub fn guard(&self, coefficients: &[f64]) -> Guard<Reals> {
        let pieces = coefficients.chunks_exact(self.width()).zip(&self.domains);
        let mut expanded =
            pieces.map(|(coefficients, domain)| self.in_powers(coefficients, domain));
        match self.alphabet {
            Alphabet::Finite(_) => Guard::table(&Reals, (0..).zip(coefficients.iter().copied())),
            Alphabet::Vector(_) => Guard::terms(&Reals, expanded.next().expect("one piece")),
            _ => {
                let firsts = [i64::MIN].into_iter().chain(self.borders.iter().copied());
                let polynomials = expanded.map(|terms| terms.into_values().collect());
                Guard::pieces(&self.alphabet, Pieces::new(&Reals, firsts.zip(polynomials)))
            }
        }
    }

    fn in_powers(&self, coefficients: &[f64], domain: &[Interval]) -> BTreeMap<Box<[u16]>, f64> {
        let mut terms: BTreeMap<_, _> =
            self.powers.iter().cloned().zip(coefficients.iter().copied()).collect();
        for (channel, &interval) in domain.iter().enumerate() {
            let polynomials = chebyshev_in_powers(interval, self.degree);
            for (powers, coefficient) in std::mem::take(&mut terms) {
                for (power, factor) in (0..).zip(&polynomials[usize::from(powers[channel])]) {
                    let mut powers = powers.clone();
                    powers[channel] = power;
                    *terms.entry(powers).or_default() += coefficient * factor;
                }
            }
        }
        terms
    }
}

/// The coefficients of each Chebyshev polynomial of the interval, lowest power first.
fn chebyshev_in_powers(interval: Interval, degree: usize) -> Vec<Vec<f64>> {
    let slope = if interval.radius() > 0.0 { interval.radius().recip() } else { 0.0 };
    let offset = -interval.centre() * slope;
    let mut polynomials = vec![vec![1.0], vec![offset, slope]];
    for k in 2..=degree {
        let mut next = vec![0.0; k + 1];
        add_multiple(&mut next, 2.0 * offset, &polynomials[k - 1]);
        add_multiple(&mut next[1..], 2.0 * slope, &polynomials[k - 1]);
        add_multiple(&mut next, -1.0, &polynomials[k - 2]);
        polynomials.push(next);
    }
    polynomials
}
