//! Learning machines, with a teacher and as black boxes.

use std::collections::HashSet;

use proptest::prelude::*;
use rand::RngExt;
use swfa::algebra::Random;
use swfa::automata::{Alphabet, Machine, MachineKind, Value, Word};
use swfa::learn::{
    Algorithm, Effort, Event, Settings, Stop, Teacher, Verdict, block_on, learn_machine,
};

use crate::cases;
use crate::common::machines::{KINDS, Keeper, lock, protocol, random_machine, shortest_difference};
use crate::common::{random_word, seeded};

/// Gives long counterexamples, and minds every word and hypothesis that it is shown.
struct Examiner {
    target: Machine,
    random: Random,
    asked: Vec<Word>,
    /// With their prefixes, where an answer gives those away.
    known: HashSet<Word>,
    verdicts: usize,
}

impl Teacher for Examiner {
    type Value = Value;
    type Model = Machine;

    async fn answer(&mut self, words: &[Word]) -> Result<Vec<Value>, Stop> {
        let mut words_by_length = Vec::from_iter(words);
        words_by_length.sort_by_key(|word| std::cmp::Reverse(word.len()));
        for word in words_by_length {
            assert!(!self.known.contains(word), "{word:?} is known");
            let shortest = if self.target.kind().answers_prefixes() { 0 } else { word.len() };
            self.known.extend((shortest..=word.len()).map(|end| Word::from(&word[..end])));
        }
        self.asked.extend_from_slice(words);
        Ok(words.iter().map(|word| self.target.value(word)).collect())
    }

    async fn repeat(&mut self, words: &[Word]) -> Result<Vec<(Word, Value)>, Stop> {
        Ok(words.iter().map(|word| (word.clone(), self.target.value(word))).collect())
    }

    async fn judge(&mut self, hypothesis: &Machine, _: Option<&Word>) -> Result<Verdict, Stop> {
        self.verdicts += 1;
        let is_wrong = |word: &Word| hypothesis.value(word) != self.target.value(word);
        assert!(!self.asked.iter().any(is_wrong), "a known answer refutes the hypothesis");
        assert_eq!(hypothesis.minimized().states(), hypothesis.states());
        let long = (0..5)
            .map(|_| random_word(self.target.alphabet(), 60, &mut self.random))
            .find(is_wrong);
        let word = long.or_else(|| shortest_difference(&self.target, hypothesis));
        Ok(word.map_or(Verdict::Equivalent, Verdict::Counterexample))
    }
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn with_a_teacher_the_minimal_machine_is_learned(
        seed: u64, kind in 0..4usize, states in 1..40usize, width in 1..5usize, outputs in 1..4usize, is_reference: bool,
    ) {
        let target = random_machine(KINDS[kind], [states, width, outputs], &mut seeded(seed));
        let algorithm = if is_reference { Algorithm::LStar } else { Algorithm::Default };
        let examples = (0..seed % 2).map(|_| random_word(target.alphabet(), 9, &mut seeded(!seed))).collect();
        let settings = Settings { effort: None, algorithm, examples, ..Settings::for_machine(target.alphabet().clone()) };
        let minimal = target.minimized();
        let (asked, known, verdicts) = Default::default();
        let mut teacher = Examiner { target, random: seeded(seed), asked, known, verdicts };
        let outcome = block_on(learn_machine(KINDS[kind], &settings, &mut teacher));
        let model = outcome.model.unwrap();
        prop_assert_eq!((outcome.halt, model.states()), (None, minimal.states()));
        prop_assert!(teacher.verdicts <= minimal.states());
        prop_assert_eq!(model.minimized(), minimal);
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_black_box_is_learned(seed: u64, kind in 0..4usize, states in 1..25usize, width in 1..4usize, is_reference: bool) {
        let target = random_machine(KINDS[kind], [states, width, 2], &mut seeded(seed));
        prop_assume!(kind > 0 || target.minimized().states() > 1);
        let mut keeper = Keeper::new(&target);
        let algorithm = if is_reference { Algorithm::LStar } else { Algorithm::Default };
        let outcome = keeper.teach(&Settings { algorithm, ..keeper.settings(Some(Effort::Quick), seed) });
        prop_assert_eq!((outcome.halt, outcome.model.unwrap().minimized()), (None, target.minimized()));
    }
}

proptest! {
    #![proptest_config(cases(300))]

    /// Only one word of some length is odd.
    #[test]
    fn the_complete_suite_finds_every_state_within_the_bound(seed: u64, kind in 0..4usize, states in 2..7usize, spare in 0..2usize) {
        let (random, kind, width) = (&mut seeded(seed), KINDS[kind], 3);
        let code: Vec<u32> = (1..states).map(|_| random.random_range(0..3)).collect();
        let steps = || (0..states).flat_map(|state| (0..3).map(move |input| (state, input)));
        let targets = steps().map(|(q, x)| if code.get(q) == Some(&x) { q as u32 + 1 } else { 0 }).collect();
        let label = |is_odd| match kind {
            MachineKind::Dfa => Value::Boolean(is_odd),
            _ => Value::from_outputs([if is_odd { "odd" } else { "plain" }]),
        };
        let labels: Vec<Value> = match kind.labels_states() {
            true => (0..states).map(|q| label(q + 1 == states)).collect(),
            false => steps().map(|step| label(step == (states - 1, 1))).collect(),
        };
        let target = Machine::new(kind, crate::common::machines::inputs(width), 0, targets, labels);
        let mut keeper = Keeper::new(&target);
        let settings = Settings { state_bound: Some(states + spare), ..keeper.settings(Some(Effort::Quick), seed) };
        let outcome = keeper.teach(&settings);
        prop_assert_eq!((outcome.halt, outcome.model.unwrap().minimized()), (None, target.minimized()));
    }
}

#[test]
fn a_lock_that_guided_tests_miss_is_opened_by_a_bound_or_an_example() {
    let code = [3, 1, 4, 1, 0, 2, 4];
    let target = lock(&code, 5);
    let quick = Keeper::new(&target).settings(Some(Effort::Quick), 1);
    let states = |settings: &Settings| Keeper::new(&target).teach(settings).model.unwrap().states();
    assert_eq!(states(&quick), 1);
    assert_eq!(states(&Settings { state_bound: Some(7), ..quick.clone() }), 7);
    assert_eq!(
        states(&Settings { examples: vec![code.into_iter().map(i64::from).collect()], ..quick }),
        7
    );
}

#[test]
fn protocols_are_learned_for_far_less_than_l_star_needs() {
    let targets =
        (0..).map(|seed| protocol(&mut seeded(seed))).filter(|target| target.states() < 25);
    let mut costs = [0, 0];
    for target in targets.take(8) {
        let mut keeper = Keeper::new(&target);
        assert_eq!(
            keeper.teach(&keeper.settings(Some(Effort::Standard), 1)).model.unwrap().minimized(),
            target
        );
        assert!(keeper.batches * 4 < keeper.queries);
        for (cost, algorithm) in costs.iter_mut().zip([Algorithm::Default, Algorithm::LStar]) {
            let mut keeper = Keeper::new(&target);
            keeper.teach(&Settings { algorithm, ..keeper.settings(None, 1) });
            *cost += keeper.cost;
        }
    }
    assert!(4 * costs[0] < costs[1], "{costs:?}");
}

/// Notes each table as text, and has its counterexamples ready.
struct Lecturer {
    counterexamples: Vec<Word>,
    notes: Vec<String>,
}

fn letters(word: &Word) -> String {
    word.numbers().map(|letter| ['a', 'b'][letter as usize]).collect()
}

impl Teacher for Lecturer {
    type Value = Value;
    type Model = Machine;

    async fn answer(&mut self, words: &[Word]) -> Result<Vec<Value>, Stop> {
        let with_c = |word: &Word| {
            let letters: Vec<char> = letters(word).chars().collect();
            let outputs =
                letters.chunks(2).flat_map(|pair| pair.iter().chain(pair.get(1).map(|_| &'c')));
            Value::from_outputs(outputs.map(char::to_string))
        };
        Ok(words.iter().map(with_c).collect())
    }

    async fn judge(&mut self, hypothesis: &Machine, _: Option<&Word>) -> Result<Verdict, Stop> {
        let step = |(q, x)| {
            format!("{q}>{} {}", hypothesis.target(q, x), hypothesis.label(q, x).outputs().concat())
        };
        self.notes.push(format!(
            "hypothesis {}",
            Vec::from_iter(hypothesis.transitions().map(step)).join(", ")
        ));
        Ok(self.counterexamples.pop().map_or(Verdict::Equivalent, Verdict::Counterexample))
    }

    fn notify(&mut self, event: Event<'_, Machine>) {
        let Event::Table(table) = event else { return };
        let [prefixes, suffixes] = [&table.prefixes, &table.suffixes]
            .map(|words| Vec::from_iter(words.iter().map(letters)));
        let rows: Vec<Vec<String>> = table
            .rows
            .iter()
            .map(|row| row.iter().map(|cell| cell.outputs().concat()).collect())
            .collect();
        self.notes.push(format!("S {prefixes:?} T {suffixes:?} {rows:?}"));
        self.notes.dedup();
    }
}

#[test]
fn l_star_learns_a_c_after_every_second_letter_table_by_table() {
    let settings = Settings {
        algorithm: Algorithm::LStar,
        effort: None,
        ..Settings::for_machine(Alphabet::finite(["a", "b"]))
    };
    let mut teacher =
        Lecturer { counterexamples: vec![Word::from_iter([0, 1])], notes: Vec::new() };
    block_on(learn_machine(MachineKind::Transducer, &settings, &mut teacher));
    let expected = [
        r#"S [""] T [""] [[""]]"#,
        "hypothesis 0>0 a, 0>0 b",
        r#"S [""] T ["", "b", "ab"] [["", "b", "abc"]]"#,
        r#"S ["", "a"] T ["", "b", "ab"] [["", "b", "abc"], ["", "bc", "acb"]]"#,
        "hypothesis 0>1 a, 0>1 b, 1>0 ac, 1>0 bc",
    ];
    assert_eq!(teacher.notes, expected);
}

#[test]
fn large_protocols_take_few_round_trips() {
    let mut random = seeded(7);
    let targets = std::iter::repeat_with(|| protocol(&mut random))
        .filter(|target| (30..=60).contains(&target.states()));
    let is_chatty = |target: &Machine| {
        let mut keeper = Keeper::new(target);
        assert_eq!(keeper.teach(&keeper.settings(None, 0)).halt, None);
        4 * (keeper.batches + keeper.verdicts) > keeper.queries
    };
    assert!(targets.take(200).filter(is_chatty).count() <= 1);
}
