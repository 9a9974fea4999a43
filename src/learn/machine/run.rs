//! One whole run: hypotheses and counterexamples in turn, and what is left after a halt.

use super::draft::Draft;
use super::l_sharp::Basis;
use super::l_star::Table;
use super::observer::Observer;
use super::testing::{Map, Tests};
use crate::automata::{Input, Machine, MachineKind, Value, Word, inputs_of};
use crate::learn::diagnosis::explain_machine;
use crate::learn::oracle::FactId;
use crate::learn::trial::{Setback, Trial};
use crate::learn::{Algorithm, Event, Outcome, Settings, Stop, Tally, Teacher};

/// Learns the minimal machine of this kind, over a finite alphabet.
///
/// The run depends on the settings and the teacher's replies alone.
///
/// ```
/// use swfa::automata::{Alphabet, MachineKind, Value, Word};
/// use swfa::learn::{BlackBox, Settings, block_on, learn_machine};
///
/// let settings = Settings::for_machine(Alphabet::finite(["0", "1"]));
/// let mut multiples_of_five = BlackBox::new(|word: &Word| {
///     Value::Boolean(word.numbers().fold(0, |rest, bit| (2 * rest + bit) % 5) == 0)
/// });
/// let outcome = block_on(learn_machine(MachineKind::Dfa, &settings, &mut multiples_of_five));
/// assert_eq!(outcome.model.unwrap().states(), 5);
/// ```
pub async fn learn_machine<T>(
    kind: MachineKind,
    settings: &Settings,
    teacher: &mut T,
) -> Outcome<Machine>
where
    T: Teacher<Value = Value, Model = Machine>,
{
    let mut run = Run {
        observer: Observer::new(kind, settings, teacher),
        learner: match settings.algorithm {
            Algorithm::LStar => Learner::LStar(Table::default()),
            _ => Learner::LSharp(Basis::default()),
        },
        search_cost: 0,
        latest: None,
    };
    match run.attempt().await {
        Ok(()) => {
            let (model, tests) = run.latest.expect("a hypothesis was accepted");
            let facts = run.observer.oracle.len();
            Outcome { model: Some(model), halt: None, tests, facts, disagreements: 0 }
        }
        Err(stop) => run.salvage(stop),
    }
}

enum Learner {
    LSharp(Basis),
    LStar(Table),
}

impl Learner {
    fn counterexamples(&self) -> &[Vec<Input>] {
        match self {
            Self::LSharp(basis) => &basis.counterexamples,
            Self::LStar(table) => &table.counterexamples,
        }
    }
}

struct Run<'a, T: Teacher> {
    observer: Observer<'a, T>,
    learner: Learner,
    /// What the tests of the refuted hypotheses have cost.
    search_cost: usize,
    latest: Option<(Machine, Tally)>,
}

impl<T: Teacher<Value = Value, Model = Machine>> Run<'_, T> {
    async fn attempt(&mut self) -> Result<(), Stop> {
        let settings = self.observer.settings;
        self.observer.take(&settings.examples).await?;
        let mut refuted: Option<(Draft, Vec<Input>)> = None;
        loop {
            let draft = match &mut self.learner {
                Learner::LSharp(basis) => basis.draft(&mut self.observer, refuted).await?,

                Learner::LStar(table) => {
                    table.draft(&mut self.observer, refuted.map(|(_, word)| word)).await?
                }
            };

            let machine = draft.machine(&self.observer.tree, &settings.alphabet);
            let (machine, tests) = self.latest.insert((machine, Tally::default()));
            let mut challenge =
                Challenge { observer: &mut self.observer, machine, tests, unseen_checked: 0 };
            let cost_before = challenge.observer.cost;
            match challenge.run(self.learner.counterexamples(), self.search_cost).await {
                Ok(()) => return Ok(()),
                Err(Setback::Stop(stop)) => return Err(stop),
                Err(Setback::Counterexample(word)) => {
                    self.observer.oracle.teacher.notify(Event::Refuted);
                    self.search_cost += self.observer.cost - cost_before;
                    self.observer.take(std::slice::from_ref(&word)).await?;
                    let word = Vec::from_iter(inputs_of(&word));
                    let wrong = draft
                        .wrong_prefix(&self.observer.tree, &word)
                        .expect("it refutes the draft");
                    refuted = Some((draft, wrong.to_vec()));
                }
            }
        }
    }

    /// The last hypothesis or the unfinished next one, whichever agrees with more facts.
    fn salvage(mut self, stop: Stop) -> Outcome<Machine> {
        let Observer { oracle, tree, settings, .. } = &mut self.observer;
        oracle.recall();
        let unfinished = match &self.learner {
            Learner::LSharp(basis) => basis.best_guess(),
            Learner::LStar(table) => table.unfinished.clone(),
        };
        let unfinished = unfinished
            .cut_short()
            .map(|draft| (draft.machine(tree, &settings.alphabet).minimized(), Tally::default()));
        let kept = self.latest.into_iter().chain(unfinished).filter(|_| stop != Stop::Abandoned);
        let scored = kept.map(|(machine, tests)| {
            let is_wrong = |&id: &FactId| machine.value(oracle.fact(id).0) != *oracle.fact(id).1;
            let disagreements = (0..oracle.len()).filter(is_wrong).count();
            (Some(machine), tests, disagreements)
        });
        let (model, tests, disagreements) = scored.min_by_key(|kept| kept.2).unwrap_or_default();
        let halt = Some(explain_machine(stop, settings));
        Outcome { model, halt, tests, facts: oracle.len(), disagreements }
    }
}

/// Searches for a word on which a hypothesis is wrong. It agrees with the facts that were seen.
struct Challenge<'a, 't, T: Teacher> {
    observer: &'a mut Observer<'t, T>,
    machine: &'a Machine,
    tests: &'a mut Tally,
    unseen_checked: FactId,
}

impl<T: Teacher<Value = Value, Model = Machine>> Challenge<'_, '_, T> {
    async fn run(&mut self, earlier: &[Vec<Input>], search_cost: usize) -> Result<(), Setback> {
        self.try_offers().await?;
        match self.observer.settings.effort {
            Some(effort) => {
                let map = Map::new(self.machine);
                self.test(Tests::new(self.observer, &map, effort, earlier, search_cost)).await?
            }
            None => self.ask_for_verdict().await?,
        }
        self.present().map(drop)
    }

    async fn test(&mut self, mut tests: Tests<'_>) -> Result<(), Setback> {
        let mut is_shown = false;
        while let Some(words) = tests.next_batch(self.observer.oracle.queries_left())? {
            self.try_offers().await?;
            let batch = self.observer.needed(words);
            // A resumed run knows the answers that refuted its earlier hypotheses.
            if !is_shown && !self.observer.oracle.knows(&batch) {
                let (machine, teacher) = self.present()?;
                teacher.notify(Event::Testing(machine));
                is_shown = true;
            }
            self.try_words(&batch).await?;
            batch.iter().for_each(|word| self.tests.count(word.len()));
        }
        Ok(())
    }

    fn check(&self, facts: Vec<FactId>) -> Result<(), Setback> {
        let facts = facts.into_iter().map(|id| self.observer.oracle.fact(id));
        let wrong = facts.filter(|(word, value)| self.machine.value(word) != **value);
        let shortest = wrong.map(|(word, _)| word).min_by_key(|word| word.len());
        shortest.map_or(Ok(()), |word| Err(Setback::Counterexample(word.clone())))
    }
}

impl<T: Teacher<Value = Value, Model = Machine>> Trial<T> for Challenge<'_, '_, T> {
    fn teacher(&mut self) -> &mut T {
        self.observer.oracle.teacher
    }

    async fn try_words(&mut self, words: &[Word]) -> Result<(), Setback> {
        let is_new =
            |word: &&Word| self.observer.tree.known(&Vec::from_iter(inputs_of(word))).is_none();
        let words: Vec<Word> = words.iter().filter(is_new).cloned().collect();
        let facts = self.observer.take(&words).await?;
        self.check(facts)
    }

    fn present(&mut self) -> Result<(&Machine, &mut T), Setback> {
        let oracle = &mut self.observer.oracle;
        oracle.recall();
        let unseen = oracle.unseen_from(std::mem::replace(&mut self.unseen_checked, oracle.len()));
        if let Err(Setback::Counterexample(word)) = self.check(unseen) {
            self.teacher().notify(Event::Adopted(&word));
            return Err(Setback::Counterexample(word));
        }
        Ok((self.machine, self.observer.oracle.teacher))
    }
}
