//! Random targets, and a reference for their values that shares no code with the learner's.

#![allow(dead_code, reason = "each test crate uses a part")]

pub mod flaky;
pub mod machines;
pub mod real;
pub mod text;

use rand::RngExt;
use swfa::algebra::{Field, PrimeField, Random, Rational, Rationals, Semiring, random_stream};
use swfa::automata::{
    Alphabet, Budget, Guard, GuardAlgebra, GuardClass, Pieces, Swfa, Symbol, Transition, Word,
};

pub const SHORT: Alphabet = Alphabet::Integer { min: -32768, max: 32767 };

pub fn seeded(seed: u64) -> Random {
    random_stream(seed, &[])
}

pub fn fraction(text: &str) -> Rational {
    text.parse().unwrap()
}

/// How to draw an automaton.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub alphabet: Alphabet,
    pub class: GuardClass,
    pub states: usize,
    pub degree: usize,
    /// The chance that a transition exists.
    pub density: f64,
    /// Numbers are drawn from minus this to this.
    pub magnitude: i64,
}

impl Recipe {
    pub fn dense(alphabet: Alphabet, class: GuardClass, states: usize, degree: usize) -> Self {
        Self { alphabet, class, states, degree, density: 1.0, magnitude: 100 }
    }

    pub fn draw<S: Semiring>(&self, semiring: S, random: &mut Random) -> Swfa<S> {
        let pairs = (0..self.states).flat_map(|from| (0..self.states).map(move |to| (from, to)));
        let transitions = pairs
            .filter_map(|(from, to)| {
                let guard = self.guard(&semiring, random);
                random.random_bool(self.density).then_some(Transition { from, to, guard })
            })
            .collect();
        let [initial, finals] = [(); 2].map(|()| self.numbers(&semiring, self.states, random));
        Swfa { semiring, alphabet: self.alphabet.clone(), initial, finals, transitions }
    }

    fn numbers<S: Semiring>(
        &self,
        semiring: &S,
        count: usize,
        random: &mut Random,
    ) -> Vec<S::Weight> {
        (0..count)
            .map(|_| semiring.integer(random.random_range(-self.magnitude..=self.magnitude)))
            .collect()
    }

    fn guard<S: Semiring>(&self, semiring: &S, random: &mut Random) -> Guard<S> {
        if let Alphabet::Word(inner) = &self.alphabet {
            let inner = Self {
                alphabet: Alphabet::clone(inner),
                class: inner.guard_classes()[0],
                states: random.random_range(1..=2),
                ..*self
            };
            let class = if inner.class == GuardClass::Piecewise {
                GuardClass::Polynomial
            } else {
                inner.class
            };
            return Guard::Swfa(Self { class, ..inner }.draw(semiring.clone(), random).into());
        }
        let span = self.alphabet.span();
        let starts = match self.class {
            GuardClass::Table => {
                return Guard::Table(
                    (0..).zip(self.numbers(semiring, span.size(), random)).collect(),
                );
            }
            GuardClass::Polynomial => vec![span.first],
            _ => vec![span.first, span.between(span.first, i64::MAX).unwrap_or(span).draw(random)],
        };
        let terms = if self.class == GuardClass::Intervals || !semiring.has_integer(span.first) {
            1
        } else {
            self.degree + 1
        };
        Guard::Pieces(Pieces::new(
            semiring,
            starts.into_iter().map(|first| (first, self.numbers(semiring, terms, random))),
        ))
    }
}

pub fn random_word(alphabet: &Alphabet, longest: usize, random: &mut Random) -> Word {
    let length = random.random_range(0..=longest);
    let symbol = |_| match alphabet {
        Alphabet::Word(inner) => Symbol::from(random_word(inner, 2, random)),
        _ => alphabet.span().draw(random).into(),
    };
    (0..length).map(symbol).collect()
}

/// Degree + 1 symbols from each interval of either automaton, which span all the others.
fn spanning_symbols<S: Semiring>(a: &Swfa<S>, b: &Swfa<S>) -> Vec<Symbol> {
    let (mut borders, mut count) = (std::collections::BTreeSet::new(), 1);
    for transition in a.transitions.iter().chain(&b.transitions) {
        match &transition.guard {
            Guard::Pieces(pieces) => {
                borders.extend(&pieces.borders);
                count = count.max(pieces.degree() + 1);
            }
            _ => count = usize::MAX,
        }
    }
    let parts = a.alphabet.span().split(borders);
    parts.into_iter().flat_map(|part| part.simplest().take(count)).map(Symbol::from).collect()
}

/// Keeps the vectors that are independent of those before them.
pub struct Echelon<S: Semiring>(pub Vec<Vec<S::Weight>>);

impl<S: Field> Echelon<S> {
    pub fn insert(&mut self, field: &S, mut vector: Vec<S::Weight>) -> bool {
        for row in &self.0 {
            let pivot = row.iter().position(|weight| !field.is_zero(weight)).unwrap();
            let factor = field.div(&vector[pivot], &row[pivot]).unwrap();
            vector =
                vector.iter().zip(row).map(|(v, r)| field.sub(v, &field.mul(&factor, r))).collect();
        }
        let is_new = vector.iter().any(|weight| !field.is_zero(weight));
        self.0.extend(is_new.then_some(vector));
        is_new
    }
}

/// A shortest word on which the two differ, by a search of their joint state space.
pub fn difference<S: Field>(a: &Swfa<S>, b: &Swfa<S>) -> Option<Word> {
    let (field, symbols) = (&a.semiring, spanning_symbols(a, b));
    let mut basis = Echelon::<S>(Vec::new());
    let mut queue =
        std::collections::VecDeque::from([(Word::default(), a.initial.clone(), b.initial.clone())]);
    while let Some((word, left, right)) = queue.pop_front() {
        if field.dot(&left, &a.finals) != field.dot(&right, &b.finals) {
            return Some(word);
        }
        if basis.insert(field, [&left[..], &right[..]].concat()) {
            queue.extend(
                symbols
                    .iter()
                    .map(|x| (Word::around(&word, x, &[]), a.step(&left, x), b.step(&right, x))),
            );
        }
    }
    None
}

/// The same automaton modulo a large prime, where a search is quick.
pub fn reduced(swfa: &Swfa<Rationals>) -> Swfa<PrimeField> {
    let field = PrimeField::new((1 << 61) - 1).unwrap();
    swfa.map(field, &mut |weight| weight.residue(field).unwrap())
}

/// The rank of the Hankel matrix, from all words over the alphabet that are short enough to reach it.
pub fn hankel_rank<S: Field>(target: &Swfa<S>) -> usize {
    let (mut words, span) = (vec![Word::default()], target.alphabet.span());
    let mut next = 0;
    while let Some(word) = words.get(next).filter(|word| word.len() + 1 < target.states()).cloned()
    {
        words.extend(span.simplest().map(|x| Word::around(&word, &x.into(), &[])));
        next += 1;
    }
    let mut rows = Echelon::<S>(Vec::new());
    let row = |prefix: &Word| {
        words.iter().map(|suffix| target.value(&Word::join(prefix, suffix))).collect()
    };
    words.iter().filter(|prefix| rows.insert(&target.semiring, row(prefix))).count()
}

/// The same series in a basis that mixes all states, with weights that are still integers.
pub fn scrambled(swfa: &Swfa<Rationals>, random: &mut Random) -> Swfa<Rationals> {
    let (states, q, budget) = (swfa.states(), &Rationals, &mut Budget(usize::MAX));
    let mut guards = vec![vec![Guard::any(q, &swfa.alphabet).scaled(q, &q.zero()); states]; states];
    swfa.transitions.iter().for_each(|t| guards[t.from][t.to] = t.guard.clone());
    let (mut initial, mut finals) = (swfa.initial.clone(), swfa.finals.clone());
    for changed in (0..states).cycle().take(4 * states) {
        let other = (changed + random.random_range(1..states)) % states;
        let [plus, minus] =
            [1, -1].map(|sign| q.integer(sign * if changed % 2 == 0 { 1 } else { -1 }));
        finals[changed] = q.add(&finals[changed], &q.mul(&plus, &finals[other]));
        initial[other] = q.add(&initial[other], &q.mul(&minus, &initial[changed]));
        let added: Vec<_> = guards[other].iter().map(|guard| guard.scaled(q, &plus)).collect();
        for (guard, added) in guards[changed].iter_mut().zip(added) {
            *guard = guard.plus(q, &added, budget).unwrap();
        }
        for row in &mut guards {
            row[other] = row[other].plus(q, &row[changed].scaled(q, &minus), budget).unwrap();
        }
    }
    let rows = guards.into_iter().enumerate();
    let transitions = rows.flat_map(|(from, row)| {
        row.into_iter().enumerate().map(move |(to, guard)| Transition { from, to, guard })
    });
    Swfa { initial, finals, transitions: transitions.collect(), ..swfa.clone() }
}
