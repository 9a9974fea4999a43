//! Asks what the tree does not know yet, and puts the answers into it.

use super::tree::{Clash, ROOT, Tree};
use crate::automata::{Alphabet, Input, Machine, MachineKind, Value, Word};
use crate::learn::oracle::{FactId, Oracle};
use crate::learn::{Effort, Limit, Limits, Settings, Stop, Teacher};

/// Under the default limit on queries, learning goes on only while it has taken no more than so
/// much, and so much more for each transition. A counter needs ever more for each.
const FAIR_OWN_COST: (usize, usize) = (2_000_000, 400);
const FAIR_QUERIES: (usize, usize) = (50_000, 150);

/// The mean number of words below which batches count as small.
const SMALL_BATCH: usize = 5;

/// A longer trace is quoted with parts left out.
const QUOTED: usize = 24;

pub struct Observer<'a, T: Teacher> {
    pub oracle: Oracle<'a, T>,
    pub tree: Tree,
    /// For each fact, whether it is in the tree.
    is_planted: Vec<bool>,
    pub settings: &'a Settings,

    /// The resets and inputs that the learner has asked for, as against examples and tests.
    own_cost: usize,
    /// The words that the learner has asked for or been refuted by, and the round trips for those.
    own_words: usize,
    own_trips: usize,
    /// How many the learner has so far.
    pub transitions: usize,
}

impl<'a, T: Teacher<Value = Value>> Observer<'a, T> {
    pub fn new(kind: MachineKind, settings: &'a Settings, teacher: &'a mut T) -> Self {
        let tree = Tree::new(kind, &settings.alphabet);
        Self {
            oracle: Oracle::new(teacher, settings),
            tree,
            is_planted: Vec::new(),
            settings,
            own_cost: 0,
            own_words: 0,
            own_trips: 0,
            transitions: 0,
        }
    }

    pub fn start_over(&mut self) {
        self.oracle.start_over();
        self.is_planted.clear();
        (self.tree, self.own_cost, self.transitions) =
            (Tree::new(self.tree.kind, &self.settings.alphabet), 0, 0);
        (self.own_words, self.own_trips) = (0, 0);
    }

    pub fn inputs(&self) -> usize {
        self.settings.alphabet.names()
    }

    /// Refuses one more state beside the `states` that there are.
    pub fn check_room(&self, states: usize) -> Result<(), Stop> {
        let Settings { limits, state_bound, .. } = self.settings;
        let limit = if state_bound.is_some_and(|bound| states >= bound) {
            Limit::StateBound
        } else if states >= limits.max_states {
            Limit::States
        } else if Machine::check_size(states + 1, self.inputs()).is_err() {
            Limit::ModelSize
        } else {
            return Ok(());
        };
        Err(Stop::Limit(limit))
    }

    /// The fewest of `words` whose answers make all of them known.
    pub fn needed(&self, mut words: Vec<Vec<Input>>) -> Vec<Word> {
        words.retain(|word| self.tree.known(word).is_none());
        words.sort_unstable_by(|a, b| b.cmp(a));
        let answers_prefixes = self.tree.kind.answers_prefixes();
        words.dedup_by(
            |word, kept| if answers_prefixes { kept.starts_with(word) } else { kept == word },
        );
        words.iter().rev().map(|word| self.tree.word(word)).collect()
    }

    /// Afterwards the tree knows every word.
    pub async fn ask(&mut self, words: Vec<Vec<Input>>) -> Result<(), Stop> {
        let words = self.needed(words);
        self.own_cost += words.iter().map(|word| 1 + word.len()).sum::<usize>();
        self.own_words += words.len();
        self.own_trips += usize::from(!words.is_empty());
        if !self.is_fair() {
            return Err(Stop::Limit(Limit::Cost));
        }

        self.take(&words).await.map(drop)
    }

    /// Takes the verdict and the answer to its word into account.
    pub fn count_counterexample(&mut self) {
        (self.own_words, self.own_trips) = (self.own_words + 1, self.own_trips + 2);
    }

    /// Whether round trips have come to matter more than a few queries. A black box's tests
    /// outweigh both.
    pub fn has_small_batches(&self) -> bool {
        self.settings.effort.is_none() && self.own_words < SMALL_BATCH * self.own_trips
    }

    fn is_fair(&self) -> bool {
        let Settings { limits, effort, state_bound, examples, .. } = self.settings;
        let fair = |(base, each): (usize, usize)| base + each * self.transitions;
        let patience = if *effort == Some(Effort::Thorough) { 10 } else { 1 };
        let queries = self.oracle.seen().len().saturating_sub(examples.len());
        limits.max_queries != Limits::MACHINE.max_queries
            || (self.own_cost <= fair(FAIR_OWN_COST)
                && (state_bound.is_some() || queries <= patience * fair(FAIR_QUERIES)))
    }

    /// Asks for exactly these words, unless they are facts already.
    pub async fn take(&mut self, words: &[Word]) -> Result<Vec<FactId>, Stop> {
        let facts = self.oracle.ask(words).await?;
        self.plant(&facts).await.map(|()| facts)
    }

    /// The facts that were seen, but that the learner knows nothing of.
    pub fn set_aside(&self) -> Vec<FactId> {
        self.oracle
            .seen()
            .iter()
            .copied()
            .filter(|&id| self.is_planted.get(id) != Some(&true))
            .collect()
    }

    /// Puts facts into the tree.
    pub async fn plant(&mut self, facts: &[FactId]) -> Result<(), Stop> {
        self.oracle.admit(facts);
        self.is_planted.resize(self.oracle.len(), false);
        let mut inputs = Vec::new();
        for &id in facts {
            if std::mem::replace(&mut self.is_planted[id], true) {
                continue;
            }
            let (word, value) = self.oracle.fact(id);
            inputs.clear();
            inputs.extend(word.numbers().map(|symbol| self.tree.codes.input(symbol)));
            self.tree.kind.check_value(word.len(), value).map_err(|cause| {
                let word = spelled(&self.settings.alphabet, word, 0);
                Stop::TeacherFailed(format!("The answer to {word} {cause}."))
            })?;
            if let Err(clash) = self.tree.insert(&inputs, value) {
                let (earlier, detail) = self.contradiction(clash, word, value);
                self.oracle.confirm(&[earlier, id]).await?;
                return Err(self.oracle.conflict(&[earlier, id], detail));
            }
        }
        Ok(())
    }

    /// The earlier fact, and how the two differ.
    fn contradiction(&self, Clash(node): Clash, word: &Word, value: &Value) -> (FactId, String) {
        let (kind, path) = (self.tree.kind, self.tree.word(&self.tree.path(ROOT, node)));
        let gave_label = |other: &Word| {
            if kind.answers_prefixes() { other.starts_with(&path) } else { *other == path }
        };
        let id = self.oracle.seen().iter().copied().find(|&id| {
            self.is_planted.get(id) == Some(&true) && gave_label(self.oracle.fact(id).0)
        });
        let id = id.expect("every label comes from an answer");
        let earlier = self.oracle.fact(id);
        let same =
            earlier.1.outputs().iter().zip(value.outputs()).take_while(|(a, b)| a == b).count();
        let trace = |(word, value): (&Word, &Value)| {
            let outputs = quoted(value.outputs().iter().map(|output| &**output), same);
            format!("{} gave {outputs}", spelled(&self.settings.alphabet, word, path.len()))
        };
        let cause = match kind {
            MachineKind::Transducer => {
                "A word's output must extend the output of its prefix".into()
            }
            _ => {
                format!("They differ in output {}, though the inputs so far are the same", same + 1)
            }
        };
        let detail = format!(
            "Two answers cannot both be true: {}, but {}. {cause}. Likely cause: the black box is \
             not fully reset before each word, or its answers depend on timing.",
            trace(earlier),
            trace((word, value))
        );
        (id, detail)
    }
}

fn spelled(alphabet: &Alphabet, word: &Word, focus: usize) -> String {
    match alphabet {
        Alphabet::Finite(_) => quoted(word.numbers().map(|input| alphabet.name_of(input)), focus),
        _ => format!("a word of {} symbols", word.len()),
    }
}

/// The names around the place `focus`.
fn quoted<'a>(names: impl Iterator<Item = &'a str>, focus: usize) -> String {
    let names: Vec<&str> = names.collect();
    let end = names.len().min(QUOTED.max(focus + 2));
    let start = end.saturating_sub(QUOTED);
    let left_out = |count: usize| (count > 0).then(|| format!("… {count} more …"));
    let shown = names[start..end]
        .iter()
        .map(|name| format!("{:?}", &name[..name.floor_char_boundary(200)]));
    let parts: Vec<String> =
        left_out(start).into_iter().chain(shown).chain(left_out(names.len() - end)).collect();
    format!("[{}]", parts.join(","))
}
