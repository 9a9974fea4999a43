//! The questions of one run and their answers, in the order in which they were asked.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use rand::RngExt;

use crate::algebra::{Random, random_stream};
use crate::automata::{Symbol, Word};
use crate::learn::oracle::Oracle;
use crate::learn::real::Tuning;
use crate::learn::real::basis::{Basis, draw_symbol};
use crate::learn::real::data::{ALWAYS_FITTED, Run, Scaling};
use crate::learn::real::spectral::Mask;
use crate::learn::{Event, GuardReport, Limit, Settings, Stop, TableReport, Teacher};

/// Random words have up to this many symbols, or more for a model with many states.
const LONGEST: usize = 12;

/// Over one or two symbols, short words run out. None is drawn longer than this.
const LONGEST_EVER: usize = 64;

/// One random word in so many is held out.
const HELD_OUT_EVERY: usize = 4;

pub struct Inquiry<'a, T: Teacher> {
    pub settings: &'a Settings,
    pub tuning: &'a Tuning,
    pub oracle: Oracle<'a, T>,
    pub random: Random,

    recorded: &'a [Run],
    /// Each with whether it is held out.
    asked: IndexMap<Word, (Option<f64>, bool), RandomState>,

    drawn: usize,
    longest: usize,
}

impl<'a, T: Teacher<Value = Option<f64>>> Inquiry<'a, T> {
    pub fn new(
        settings: &'a Settings,
        tuning: &'a Tuning,
        recorded: &'a [Run],
        teacher: &'a mut T,
    ) -> Self {
        let (mut oracle, random) =
            (Oracle::new(teacher, settings), random_stream(settings.seed, &[]));
        // Noise is for the fit to deal with.
        oracle.stop_repeating();
        Self {
            settings,
            tuning,
            oracle,
            random,
            recorded,
            asked: IndexMap::default(),

            drawn: 0,
            longest: LONGEST,
        }
    }

    /// The examples, the empty word, and a few random words that show how large values get.
    pub async fn begin(&mut self) -> Result<(), Stop> {
        self.ask(&self.settings.examples).await?;
        self.explore((self.oracle_budget() / 4).clamp(1, 40)).await?;
        if self.oracle_budget() > 0 {
            self.ask(&[Word::default()]).await?;
        }
        Ok(())
    }

    /// Counts only what this run has asked, so that a resumed run plans as the first did.
    pub fn oracle_budget(&self) -> usize {
        let planned = self
            .settings
            .limits
            .max_queries
            .saturating_sub(self.asked.len().saturating_sub(self.settings.given_facts));
        // Answers that nobody asked for count against the limit too.
        planned.min(self.oracle.queries_left() + self.oracle.len() - self.asked.len())
    }

    pub async fn values(&mut self, words: &[Word]) -> Result<Vec<Option<f64>>, Stop> {
        let ids = self.oracle.ask(words).await?;
        let values = Vec::from_iter(ids.into_iter().map(|id| *self.oracle.fact(id).1));
        for (word, &value) in words.iter().zip(&values) {
            self.asked.entry(word.clone()).or_insert((value, false));
        }

        Ok(values)
    }

    /// Leaves out what is unknown.
    pub async fn ask(&mut self, words: &[Word]) -> Result<Vec<Run>, Stop> {
        let values = self.values(words).await?;
        Ok(words
            .iter()
            .zip(values)
            .filter_map(|(word, value)| Some(Run::single(word.clone(), value?)))
            .collect())
    }

    /// How many facts this run has looked at.
    pub fn facts(&self) -> usize {
        self.asked.len()
    }

    pub fn has_asked(&self, word: &Word) -> bool {
        self.asked.contains_key(word)
    }

    /// Asks up to `count` random words that are new.
    pub async fn explore(&mut self, count: usize) -> Result<Vec<Run>, Stop> {
        let mut words = IndexSet::<Word, RandomState>::default();
        for _ in 0..count {
            let shortest = self.random.random_range(1..=self.longest);
            let word =
                self.draw_word(LONGEST_EVER.min(
                    shortest + if self.settings.alphabet.has_reals() { 0 } else { LONGEST_EVER },
                ));
            let mut prefixes = (shortest..=word.len()).map(|length| Word::from(&word[..length]));
            words.extend(
                prefixes.find(|word| !self.asked.contains_key(word) && !words.contains(word)),
            );
        }
        let mut words = Vec::from_iter(words);
        while words.len() > self.oracle.queries_left() && !self.oracle.affords(&words) {
            words.pop();
        }
        let runs = self.ask(&words).await?;
        for run in &runs {
            self.asked[&run.word].1 = self.drawn.is_multiple_of(HELD_OUT_EVERY);
            self.drawn += 1;
        }
        Ok(runs)
    }

    /// Takes in the answers that were sent unasked, and the words that were offered.
    pub async fn take_unasked(&mut self) -> Result<Vec<Run>, Stop> {
        self.oracle.recall();
        let mut words = Vec::from_iter(
            self.oracle.unseen_from(0).into_iter().map(|id| self.oracle.fact(id).0.clone()),
        );
        if self.settings.effort.is_some() {
            words.extend(std::iter::from_fn(|| self.oracle.teacher.offered()));
        }
        self.ask(&words).await
    }

    /// Lengthens the random words, so that they can tell this many states apart.
    pub fn reach(&mut self, states: usize) {
        self.longest = self.longest.max(states + 2).min(LONGEST_EVER);
    }

    pub fn draw_word(&mut self, length: usize) -> Word {
        (0..length).map(|_| draw_symbol(&self.settings.alphabet, &mut self.random)).collect()
    }

    /// Distinct ones, if the alphabet has that many.
    pub fn draw_symbols(&mut self, count: usize) -> Vec<Symbol> {
        IndexSet::<Symbol>::from_iter(self.draw_word(8 * count).iter().cloned())
            .into_iter()
            .take(count)
            .collect()
    }

    /// One side of a mask: the empty word, and others of up to `longest` symbols if there are enough.
    pub fn draw_side(&mut self, size: usize, longest: usize) -> Vec<Word> {
        let mut words = IndexSet::from([Word::default()]);
        self.extend_side(&mut words, size, longest);
        words.into_iter().collect()
    }

    pub fn extend_side(&mut self, words: &mut IndexSet<Word>, size: usize, longest: usize) {
        let mut repeats = 0;
        while words.len() < size && repeats < 8 * LONGEST_EVER {
            let length = self.random.random_range(1..=longest.min(words.len()) + repeats / 8);
            repeats += usize::from(!words.insert(self.draw_word(length)));
        }
    }

    pub fn answers(&self) -> usize {
        self.recorded.iter().map(|run| run.values.len()).sum::<usize>() + self.known().count()
    }

    fn known(&self) -> impl Iterator<Item = (&Word, f64, bool)> {
        self.asked
            .iter()
            .filter_map(|(word, &(value, is_held_out))| Some((word, value?, is_held_out)))
    }

    pub fn runs(&self) -> Vec<Run> {
        self.recorded
            .iter()
            .cloned()
            .chain(self.known().map(|(word, value, _)| Run::single(word.clone(), value)))
            .collect()
    }

    /// For each value of the runs: part 0 is held out.
    pub fn parts(&self) -> Vec<u8> {
        let recorded = self.recorded.iter().flat_map(|run| &run.values).map(|_| ALWAYS_FITTED);
        recorded
            .chain(
                self.known().map(|(_, _, is_held_out)| if is_held_out { 0 } else { ALWAYS_FITTED }),
            )
            .collect()
    }

    pub fn scaling(&self, runs: &[Run]) -> Scaling {
        Scaling::of(runs, self.tuning.tolerance.is_none() && self.recorded.is_empty())
    }

    /// Why there is no value to hold out.
    pub fn shortage(&self) -> Stop {
        match self.asked.values().any(|(value, _)| value.is_none()) {
            true => Stop::TeacherFailed(
                "The teacher knew the value of no random word, so nothing can be fitted.".into(),
            ),
            false => Stop::Limit(Limit::Queries),
        }
    }

    /// The mask's H(P, S) must have been asked.
    pub fn show(&mut self, mask: &Mask, basis: &Basis) {
        let guards = GuardReport {
            samples: mask.symbols.clone(),
            degree: basis.reported_degree(),
            borders: basis.reported_borders(),
        };
        let table = TableReport {
            prefixes: mask.prefixes.clone(),
            suffixes: mask.suffixes.clone(),
            rows: Vec::new(),
            guards,
        };
        self.oracle.teacher.notify(Event::Table(table));
    }
}
