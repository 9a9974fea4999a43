//! One whole run: hypotheses and counterexamples in turn, and what is left after a halt.

use super::challenge::Challenge;
use super::draft::Draft;
use super::l_sharp::LSharp;
use super::l_star::Table;
use super::observer::Observer;
use crate::automata::{Input, Machine, MachineKind, Value};
use crate::learn::diagnosis::explain_machine;
use crate::learn::oracle::FactId;
use crate::learn::trial::Setback;
use crate::learn::{Algorithm, Event, Outcome, Settings, Stop, Tally, Teacher};

/// Learns the minimal machine of this kind. The alphabet is finite or, for a DFA, text or integers.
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
    let learner = || match settings.algorithm {
        Algorithm::LStar if settings.alphabet.names() > 0 => Learner::LStar(Table::default()),
        _ => Learner::LSharp(LSharp::new(&settings.alphabet)),
    };
    let mut observer = Observer::new(kind, settings, teacher);
    loop {
        let mut run = Run { observer, learner: learner(), search: Tally::default(), latest: None };
        let Err(stop) = run.attempt().await else {
            let (model, tests) = run.latest.expect("a hypothesis was accepted");
            return Outcome { tests, ..run.observer.oracle.outcome(Some(model), None) };
        };
        match run.observer.oracle.review(stop).await {
            Stop::Revised => observer = run.observer,
            stop => return run.salvage(stop),
        }
        observer.start_over();
    }
}

enum Learner {
    LSharp(LSharp),
    LStar(Table),
}

impl Learner {
    fn counterexamples(&self) -> &[Vec<Input>] {
        match self {
            Self::LSharp(learner) => &learner.counterexamples,
            Self::LStar(table) => &table.counterexamples,
        }
    }
}

struct Run<'a, T: Teacher> {
    observer: Observer<'a, T>,
    learner: Learner,
    /// The tests of the refuted hypotheses.
    search: Tally,
    latest: Option<(Machine, Tally)>,
}

impl<T: Teacher<Value = Value, Model = Machine>> Run<'_, T> {
    async fn attempt(&mut self) -> Result<(), Stop> {
        let settings = self.observer.settings;
        self.observer.take(&settings.examples).await?;
        let mut refuted: Option<(Draft, Vec<Input>)> = None;
        loop {
            let draft = match &mut self.learner {
                Learner::LSharp(learner) => learner.draft(&mut self.observer, refuted).await?,
                Learner::LStar(table) => {
                    table.draft(&mut self.observer, refuted.map(|(_, word)| word)).await?
                }
            };

            let machine = draft.machine(&self.observer.tree, &settings.alphabet);
            let (machine, tests) = self.latest.insert((machine, Tally::default()));
            let mut challenge =
                Challenge { observer: &mut self.observer, machine, tests, unseen_checked: 0 };
            match challenge.run(&draft, self.learner.counterexamples(), self.search).await {
                Ok(()) => {
                    let is_blind = settings.effort.is_some() && settings.state_bound.is_none();
                    let accepts_nothing = machine.state_label(0) == Some(&Value::Boolean(false))
                        && machine.states() == 1;
                    return if is_blind && accepts_nothing {
                        Err(Stop::NeedsExample)
                    } else {
                        Ok(())
                    };
                }
                Err(Setback::Stop(stop)) => return Err(stop),
                Err(Setback::Counterexample(word)) => {
                    self.observer
                        .oracle
                        .teacher
                        .notify(Event::Refuted { on: Some(&word), hypothesis: Some(machine) });
                    self.search.words += tests.words;
                    self.search.symbols += tests.symbols;
                    self.observer.take(std::slice::from_ref(&word)).await?;
                    let word = self.observer.tree.codes.inputs(word.numbers());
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
            Learner::LSharp(learner) => learner.basis.best_guess(tree),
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
        Outcome { tests, disagreements, ..oracle.outcome(model, halt) }
    }
}
