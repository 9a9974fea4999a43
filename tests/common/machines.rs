//! Machines to learn, some random and some like network protocols, and a teacher of them.

use std::time::{Duration, Instant};

use indexmap::IndexSet;
use rand::RngExt;
use swfa::algebra::Random;
use swfa::automata::{Alphabet, Machine, MachineKind, Value, Word};
use swfa::learn::{
    Effort, Event, Outcome, Settings, Stop, Teacher, Verdict, block_on, learn_machine,
};

pub const KINDS: [MachineKind; 4] =
    [MachineKind::Dfa, MachineKind::Moore, MachineKind::Mealy, MachineKind::Transducer];

pub fn inputs(count: usize) -> Alphabet {
    Alphabet::finite((0..count).map(|input| format!("i{input}")))
}

/// It need not be minimal.
pub fn random_machine(
    kind: MachineKind,
    [states, width, outputs]: [usize; 3],
    random: &mut Random,
) -> Machine {
    let targets = (0..states * width).map(|_| random.random_range(0..states as u32)).collect();
    let label = |_| {
        let length = match kind {
            MachineKind::Dfa => return Value::Boolean(random.random()),
            MachineKind::Transducer => random.random_range(0..3),
            _ => 1,
        };
        Value::from_outputs((0..length).map(|_| format!("o{}", random.random_range(0..outputs))))
    };
    let labels = if kind.labels_states() { states } else { states * width };
    Machine::new(kind, inputs(width), 0, targets, (0..labels).map(label))
}

/// The next phase, where `None` closes the connection, and the reply.
type Reaction = (Option<usize>, String);

/// A bit of memory that shows in few places: an option, a buffered message, a skipped step.
struct Flag {
    set_by: Vec<(usize, usize)>,
    cleared_by: Vec<(usize, usize)>,
    changes: Vec<((usize, usize), Reaction)>,
}

/// A minimal Mealy machine: phases that expect certain messages, and flags that bend them.
pub fn protocol(random: &mut Random) -> Machine {
    let (phases, width) = (random.random_range(3..=8), random.random_range(7..=16));
    let table = reactions(phases, width, random);
    let flags: Vec<Flag> = (0..random.random_range(1..=4)).map(|_| flag(&table, random)).collect();

    let mut states = IndexSet::from([Some((0, 0u32))]);
    let (mut targets, mut labels) = (Vec::new(), Vec::new());
    while let Some(&state) = states.get_index(targets.len() / width) {
        for input in 0..width {
            let (next, reply) = state.map_or((None, "closed".into()), |(phase, mut bits)| {
                let place = (phase, input);
                let mut reaction = &table[place.0][place.1];
                for (bit, flag) in flags.iter().enumerate() {
                    let change = flag.changes.iter().find(|change| change.0 == place);
                    reaction = change.filter(|_| bits >> bit & 1 == 1).map_or(reaction, |c| &c.1);
                    bits &= !(u32::from(flag.cleared_by.contains(&place)) << bit);
                    bits |= u32::from(flag.set_by.contains(&place)) << bit;
                }
                (reaction.0.map(|phase| (phase, bits)), reaction.1.clone())
            });
            targets.push(states.insert_full(next).0 as u32);
            labels.push(Value::from_outputs([reply]));
        }
    }
    Machine::new(MachineKind::Mealy, inputs(width), 0, targets, labels).minimized()
}

fn reactions(phases: usize, width: usize, random: &mut Random) -> Vec<Vec<Reaction>> {
    let [strictness, silence] = [(); 2].map(|()| random.random::<f64>());
    let on_error = random.random_bool(0.3).then_some(0);
    let habits: Vec<f64> = (0..width).map(|_| random.random()).collect();
    let row = |phase: usize| {
        let mut row: Vec<Reaction> = (0..width)
            .map(|input| {
                match if random.random_bool(0.8) { habits[input] } else { random.random() } {
                    habit if habit < 0.9 * strictness => (on_error, format!("alert{}", input % 2)),
                    habit if habit < 0.9 => (Some(phase), "none".into()),
                    _ => (Some(phase), format!("echo{input}")),
                }
            })
            .collect();
        let detours = (0..random.random_range(0..3)).map(|_| random.random_range(0..phases));
        for next in Vec::from_iter(detours.chain([(phases - 1).min(phase + 1)])) {
            let is_silent = random.random_bool(0.6 * silence);
            let reply = if is_silent { "none".into() } else { format!("ok{next}") };
            row[random.random_range(0..width)] = (Some(next), reply);
        }
        row
    };
    (0..phases).map(row).collect()
}

fn flag(table: &[Vec<Reaction>], random: &mut Random) -> Flag {
    let (phases, width) = (table.len(), table[0].len());
    // One message in some phases. It is more often an expected one than not.
    let places = |random: &mut Random| {
        let is_expected = random.random_bool(0.5);
        let draws =
            (0..20).map(|_| (random.random_range(0..phases), random.random_range(0..width)));
        let draws: Vec<_> = draws.collect();
        let goes_on = |&&(phase, input): &&(usize, usize)| {
            table[phase][input].0.is_some_and(|next| !is_expected || next != phase)
        };
        let (first, input) = *draws.iter().find(goes_on).unwrap_or(&draws[0]);
        let spread = if random.random_bool(0.5) { 0.0 } else { 0.7 };
        let chosen = (0..phases).filter(|&phase| phase == first || random.random_bool(spread));
        chosen.map(|phase| (phase, input)).collect::<Vec<_>>()
    };
    let (set_by, read_by) = (places(random), places(random));
    let mut cleared_by = places(random);
    let fragility = [0.0, 0.0, 0.3, 0.8][random.random_range(0..4)];
    let everywhere = (0..phases).flat_map(|phase| (0..width).map(move |input| (phase, input)));
    cleared_by.extend(everywhere.filter(|_| random.random_bool(fragility)));
    let effect = random.random_range(0..3);
    let change = |(phase, input): (usize, usize)| {
        let (next, reply) = table[phase][input].clone();
        let reaction = match effect {
            0 => (None, "alert0".into()),
            1 => (next, "late".into()),
            _ => (Some((phase + 2) % phases), reply),
        };
        ((phase, input), reaction)
    };
    Flag { set_by, cleared_by, changes: read_by.into_iter().map(change).collect() }
}

/// A shortest word on which the two differ, by a plain search over pairs of states.
pub fn shortest_difference(a: &Machine, b: &Machine) -> Option<Word> {
    assert!(!a.is_symbolic());
    let (mut pairs, mut words) = (IndexSet::from([(a.initial(), b.initial())]), vec![Vec::new()]);
    for place in 0.. {
        let &(p, q) = pairs.get_index(place)?;
        if a.state_label(p) != b.state_label(q) {
            return Some(words.swap_remove(place).into_iter().collect());
        }
        for input in a.inputs() {
            let word = [&words[place][..], &[i64::from(input)]].concat();
            if a.label(p, input) != b.label(q, input) {
                return Some(word.into_iter().collect());
            }
            words.extend(pairs.insert((a.target(p, input), b.target(q, input))).then_some(word));
        }
    }
    unreachable!()
}

/// It gives `open` once the inputs of `code` have come in a row, and starts over on any other.
pub fn lock(code: &[u32], width: usize) -> Machine {
    let steps =
        (0..code.len()).flat_map(|state| (0..width as u32).map(move |input| (state, input)));
    let target = |(state, input): (usize, u32)| {
        if input == code[state] { (state + 1) % code.len() } else { 0 }
    };
    let output = |(state, input): (usize, u32)| {
        let opens = state + 1 == code.len() && input == code[state];
        Value::from_outputs([if opens { "open" } else { "shut" }])
    };
    let targets = steps.clone().map(|step| target(step) as u32).collect();
    Machine::new(MachineKind::Mealy, inputs(width), 0, targets, steps.map(output))
}

/// Knows the target, and counts what it is asked.
pub struct Keeper<'a> {
    pub target: &'a Machine,
    pub queries: usize,
    /// Resets and inputs.
    pub cost: usize,
    pub batches: usize,
    pub verdicts: usize,
    /// The cost when a right hypothesis was first put to the test.
    pub right_after: Option<usize>,
    /// The time that the verdicts took.
    pub judging: Duration,
}

impl<'a> Keeper<'a> {
    pub fn new(target: &'a Machine) -> Self {
        let (queries, cost, batches, verdicts, right_after, judging) = Default::default();
        Self { target, queries, cost, batches, verdicts, right_after, judging }
    }

    /// Without an effort, it gives verdicts.
    pub fn settings(&self, effort: Option<Effort>, seed: u64) -> Settings {
        Settings { effort, seed, ..Settings::for_machine(self.target.alphabet().clone()) }
    }

    pub fn teach(&mut self, settings: &Settings) -> Outcome<Machine> {
        block_on(learn_machine(self.target.kind(), settings, self))
    }
}

impl Teacher for Keeper<'_> {
    type Value = Value;
    type Model = Machine;

    async fn answer(&mut self, words: &[Word]) -> Result<Vec<Value>, Stop> {
        (self.queries, self.batches) = (self.queries + words.len(), self.batches + 1);
        self.cost += words.iter().map(|word| 1 + word.len()).sum::<usize>();
        Ok(words.iter().map(|word| self.target.value(word)).collect())
    }

    async fn judge(&mut self, hypothesis: &Machine, _: Option<&Word>) -> Result<Verdict, Stop> {
        let started = Instant::now();
        let word = self.target.difference(hypothesis).unwrap();
        (self.verdicts, self.judging) = (self.verdicts + 1, self.judging + started.elapsed());
        Ok(word.map_or(Verdict::Equivalent, Verdict::Counterexample))
    }

    fn notify(&mut self, event: Event<'_, Machine>) {
        if matches!(event, Event::Testing(shown) if self.target.difference(shown) == Ok(None)) {
            self.right_after.get_or_insert(self.cost);
        }
    }
}
