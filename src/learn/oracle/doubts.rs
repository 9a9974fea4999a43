//! Asks again where an answer is in doubt, and settles it by vote.
//!
//! While no answer has been wrong, only *suspects* are repeated: counterexamples, and the few facts
//! that a learner names. From the first wrong answer on, so is everything that the learner *relies*
//! on. A test that a hypothesis passes is repeated only if the learner names it. If a fact falls that
//! the learner has seen, it gets [`Stop::Revised`], and starts over.

use foldhash::{HashMap, HashSet};

use super::{FactId, Oracle};
use crate::automata::Word;
use crate::learn::{Ballot, Limit, Stop, Teacher};

/// How sure a vote must be.
#[derive(Clone, Copy)]
struct Standard {
    /// The chance of a wrong value that may remain.
    risk: f64,
    /// The bounds on the equal answers that this takes.
    least: usize,
    most: usize,
    /// How many it takes while no answer has been wrong.
    trusting: usize,
}

const ROUTINE: Standard = Standard { risk: 1e-3, least: 2, most: 4, trusting: 1 };
const SUSPECT: Standard = Standard { risk: 1e-7, least: 3, most: 8, trusting: 2 };

/// A fault may outlast a repeat that follows at once, so suspects get another look later.
const LASTING: Standard = Standard { trusting: 3, ..SUSPECT };

/// Frequent wrong answers feed a learner new states without end, so that it never tests anything.
/// Each time that its facts double from this many, the square root of their number are repeated.
const FIRST_SPOT_CHECK: usize = 2048;

/// The most facts that are repeated before a limit is blamed on a black box that was never wrong.
const MOST_BEFORE_HALT: usize = 1000;

pub struct Doubts<V> {
    pub may_repeat: bool,
    /// For each fact with more than one answer.
    ballots: HashMap<FactId, Ballot<V>>,
    /// Facts whose answers have come to differ, and that may not be settled.
    contested: Vec<FactId>,
    pub repeats: usize,
    pub outvoted: usize,
    /// In order. Those before `checked` have had their routine repeats.
    relied: Vec<FactId>,
    is_relied: Vec<bool>,
    checked: usize,
    /// Those of this run so far, and the lead that all of them have.
    suspects: HashSet<FactId>,
    suspects_lead: usize,
    is_revised: bool,
}

impl<V> Doubts<V> {
    pub fn new(may_repeat: bool) -> Self {
        let (ballots, contested, repeats, outvoted, relied, is_relied, checked, is_revised) =
            Default::default();
        Self {
            may_repeat,
            ballots,
            contested,
            repeats,
            outvoted,
            relied,
            is_relied,
            checked,
            suspects: HashSet::default(),
            suspects_lead: SUSPECT.trusting,
            is_revised,
        }
    }
}

impl<T: Teacher> Oracle<'_, T> {
    /// Forgets what the learner has seen, but no answer.
    pub fn start_over(&mut self) {
        let doubts = &mut self.doubts;
        (doubts.relied, doubts.is_relied, doubts.checked, doubts.is_revised) = Default::default();
        doubts.suspects.clear();
        (self.seen, self.is_seen) = Default::default();
        self.teacher.notify(crate::learn::Event::StartedOver);
    }

    /// The facts that the learner has built on, as against the tests that it has passed.
    pub fn relied(&self) -> Vec<FactId> {
        self.doubts.relied.clone()
    }

    /// The share of answers that are known to be wrong.
    pub fn error_rate(&self) -> f64 {
        self.doubts.outvoted as f64 / self.queries().max(1) as f64
    }

    /// How many equal answers meet the standard, if wrong answers tend to be equal too.
    fn lead(&self, Standard { risk, least, most, trusting }: Standard) -> usize {
        let rate = self.error_rate();
        if rate == 0.0 { trusting } else { (risk.log(rate).ceil() as usize).clamp(least, most) }
    }

    /// Makes sure of suspects.
    pub async fn confirm(&mut self, facts: &[FactId]) -> Result<(), Stop> {
        self.doubts.suspects.extend(facts);
        self.vote(facts.to_vec(), SUSPECT).await?;
        let lead = self.lead(SUSPECT);
        if lead > self.doubts.suspects_lead {
            self.doubts.suspects_lead = lead;
            self.reconfirm().await?;
        }
        Ok(())
    }

    /// Makes sure of an answer that a verdict contradicts. One of the two is wrong, and if that is
    /// the answer, nothing else will show it.
    pub async fn confirm_against_verdict(&mut self, word: &Word) -> Result<(), Stop> {
        let fact = Vec::from_iter(self.facts.get_index_of(word));
        self.confirm(&fact).await?;
        self.vote(fact, LASTING).await
    }

    /// Makes sure of all earlier suspects.
    pub async fn reconfirm(&mut self) -> Result<(), Stop> {
        let suspects = self.doubts.suspects.iter().copied().collect();
        self.vote(suspects, LASTING).await
    }

    /// Makes sure of those of the words that are facts.
    pub async fn confirm_words(&mut self, words: &[Word]) -> Result<(), Stop> {
        let facts: Vec<FactId> =
            words.iter().filter_map(|word| self.facts.get_index_of(word)).collect();
        self.confirm(&facts).await
    }

    /// Must come before the learner builds on these facts.
    pub async fn rely_on(&mut self, facts: &[FactId]) -> Result<(), Stop> {
        let Doubts { relied, is_relied, .. } = &mut self.doubts;
        let before = relied.len();
        is_relied.resize(self.facts.len(), false);
        relied.extend(facts.iter().filter(|&&id| !std::mem::replace(&mut is_relied[id], true)));
        let count = relied.len();
        if self.doubts.outvoted == 0
            && count >= FIRST_SPOT_CHECK
            && count.ilog2() > before.max(1).ilog2()
        {
            self.spot_check(count.isqrt()).await?;
        }
        if self.doubts.outvoted > 0 {
            let unchecked = self.doubts.relied[self.doubts.checked..].to_vec();
            self.vote(unchecked, ROUTINE).await?;
            self.doubts.checked = count;
        }
        Ok(())
    }

    async fn spot_check(&mut self, most: usize) -> Result<(), Stop> {
        let (relied, most) = (&self.doubts.relied, most.min(self.queries_left()));
        let step = relied.len().div_ceil(most.max(1)).max(1);
        let spread: Vec<FactId> = relied.iter().rev().step_by(step).take(most).copied().collect();
        self.vote(spread, SUSPECT).await?;
        self.reconfirm().await
    }

    /// Of the facts that a hypothesis gets `wrong`, the shortest that stands.
    pub async fn counterexample(
        &mut self,
        mut wrong: Vec<FactId>,
        mut is_wrong: impl FnMut(&Word, &T::Value) -> bool,
    ) -> Result<Option<Word>, Stop> {
        wrong.sort_by_key(|&id| self.fact(id).0.len());
        let (mut rest, mut count) = (&wrong[..], 1);
        while let Some(some @ [_, ..]) = rest.split_off(..count.min(rest.len())) {
            self.confirm(some).await?;
            let mut facts = some.iter().map(|&id| self.fact(id));
            if let Some((word, _)) = facts.find(|(word, value)| is_wrong(word, value)) {
                return Ok(Some(word.clone()));
            }
            count *= 2;
        }
        Ok(None)
    }

    /// A wrong answer can make any target look too large. Returns what the stop turns out to be.
    pub async fn review(&mut self, stop: Stop) -> Stop {
        if !matches!(stop, Stop::Limit(limit) if !matches!(limit, Limit::Queries | Limit::CompleteSuite(_)))
        {
            return stop;
        }
        let checked = match self.doubts.outvoted {
            0 => self.spot_check(MOST_BEFORE_HALT).await,
            _ => self.rely_on(&[]).await,
        };
        match checked {
            Ok(()) | Err(Stop::Limit(_)) => stop,
            Err(other) => other,
        }
    }

    /// Takes in the answers that came unasked, or in an earlier run.
    pub async fn settle(&mut self) -> Result<(), Stop> {
        self.confirm(&[]).await
    }

    async fn vote(&mut self, mut open: Vec<FactId>, standard: Standard) -> Result<(), Stop> {
        let mut repeats = self.teacher.recall_repeats();
        loop {
            self.count(repeats);
            open.append(&mut self.doubts.contested);
            if !open.is_empty() {
                open = self.unsettled(open, self.lead(standard))?;
            }
            if open.is_empty() {
                let is_revised = std::mem::take(&mut self.doubts.is_revised);
                return if is_revised { Err(Stop::Revised) } else { Ok(()) };
            }
            if open.len() > self.queries_left() {
                return Err(Stop::Limit(Limit::Queries));
            }
            let words = Vec::from_iter(open.iter().map(|&id| self.fact(id).0.clone()));
            repeats = self.teacher.repeat(&words).await?;
        }
    }

    fn unsettled(&mut self, mut facts: Vec<FactId>, lead: usize) -> Result<Vec<FactId>, Stop> {
        let (Doubts { ballots, may_repeat, .. }, suspect_lead) = (&self.doubts, self.lead(SUSPECT));
        let is_settled = |ballot: &Ballot<T::Value>| {
            ballot.is_settled(if ballot.losing() > 0 { suspect_lead } else { lead })
        };
        facts.retain(|id| {
            *may_repeat && *id >= self.given && !ballots.get(id).map_or(lead <= 1, is_settled)
        });
        facts.sort_unstable();
        facts.dedup();
        match facts.iter().find(|id| ballots.get(id).is_some_and(Ballot::is_hopeless)) {
            None => Ok(facts),
            Some(&id) => Err(self.conflict(
                &[id],
                "The answers to one word keep changing. Likely cause: the black box is not fully reset \
                 before each word, or its answers depend on timing, chance or rounding."
                    .into(),
            )),
        }
    }

    fn count(&mut self, repeats: Vec<(Word, T::Value)>) {
        self.recall();
        for (word, value) in repeats {
            let Some((id, _, stored)) = self.facts.get_full_mut(&word) else { continue };
            let doubts = &mut self.doubts;
            doubts.repeats += 1;
            // An example stands, whatever is answered.
            if id < self.given {
                continue;
            }
            let ballot = doubts.ballots.entry(id).or_insert_with(|| Ballot::new(stored.clone()));
            let losing = ballot.losing();
            ballot.add(value);
            doubts.outvoted += ballot.losing() - losing;
            doubts.contested.extend((ballot.losing() > 0).then_some(id));
            if ballot.leader() != stored {
                *stored = ballot.leader().clone();
                doubts.is_revised |= self.is_seen.get(id) == Some(&true);
            }
        }
    }
}
