//! Infers a machine from examples alone.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::merging::Merger;
use super::observer::Observer;
use super::tree::{Node, ROOT, Tree};
use crate::automata::{Alphabet, Machine, MachineKind, Value, Word};
use crate::learn::diagnosis::explain_inference;
use crate::learn::{Limit, Outcome, Settings, Stop, Teacher, block_on, pattern};

/// The output of a Mealy machine's transition that no example takes.
pub const UNKNOWN_OUTPUT: &str = "?";

/// With fewer, state merging finds rules in noise.
const EXAMPLES_PER_STATE: usize = 16;

pub(in crate::learn) const QUESTIONS: usize = 5;

/// A machine that agrees with every example, and the words that would best settle what is open.
/// Over text it follows the shortest regex that is found. Otherwise states are merged.
///
/// `proceed` is called now and then, and can end the work.
///
/// # Panics
/// For a transducer.
///
/// ```
/// use swfa::automata::{Alphabet, MachineKind, Value, Word};
/// use swfa::learn::{Settings, infer_machine};
///
/// let valid = ["AB-12", "XY-90", "QR-47"].map(|text| (Word::from_text(text), Value::Boolean(true)));
/// let settings = Settings::for_machine(Alphabet::Text);
/// let outcome = infer_machine(MachineKind::Dfa, &settings, valid.into(), || Ok(()));
/// let regex = swfa::formats::regex::write(&outcome.model.unwrap().into());
/// assert_eq!(regex.unwrap(), "[A-Z]{2}-[0-9]{2}");
/// ```
pub fn infer_machine(
    kind: MachineKind,
    settings: &Settings,
    examples: Vec<(Word, Value)>,
    proceed: impl Fn() -> Result<(), Stop> + Send,
) -> Outcome<Machine> {
    assert_ne!(kind, MachineKind::Transducer, "a transducer's examples do not show its steps");
    let (facts, settings) =
        (examples.len(), &Settings { given_facts: examples.len(), ..settings.clone() });
    let mut teacher = Given { examples: examples.clone(), proceed };
    let mut observer = Observer::new(kind, settings, &mut teacher);
    let (model, questions, halt) = match infer(&mut observer, &examples) {
        Ok((model, questions)) => (Some(model), questions, None),
        Err(stop) => (None, Vec::new(), Some(explain_inference(stop, settings))),
    };
    Outcome { questions, facts, ..observer.oracle.outcome(model, halt) }
}

fn infer<T: Teacher<Value = Value>>(
    observer: &mut Observer<'_, T>,
    examples: &[(Word, Value)],
) -> Result<(Machine, Vec<Word>), Stop> {
    let facts =
        block_on(observer.take(&Vec::from_iter(examples.iter().map(|(word, _)| word.clone()))))?;
    if let Some(place) =
        facts.iter().zip(examples).position(|(&id, (_, value))| observer.oracle.fact(id).1 != value)
    {
        return Err(Stop::Contradiction(format!(
            "The word of example {place} comes again with another value."
        )));
    }
    if examples.iter().all(|(_, value)| *value == Value::Boolean(false)) {
        return Err(Stop::NeedsExample);
    }
    let (settings, teacher) = (observer.settings, &observer.oracle.teacher);
    let fits = |states: usize| match states <= settings.limits.max_states {
        true => teacher.proceed(),
        false => Err(Stop::Limit(Limit::States)),
    };
    let described = match settings.alphabet {
        Alphabet::Text => pattern::describe(examples, &|| teacher.proceed())?,
        _ => None,
    };
    let described = described.filter(|found| fits(found.dfa.states()).is_ok());
    // A regex that needs exceptions is no format, and merging may find a simpler rule.
    let most = match &described {
        Some(found) if !found.has_exceptions => 0,
        Some(found) => (found.dfa.states() / 2).min(examples.len() / EXAMPLES_PER_STATE),
        None => usize::MAX,
    };
    let mut merger = Merger::new(&observer.tree);
    let merged = merger
        .run(|states| if states > most { Err(Stop::Limit(Limit::States)) } else { fits(states) });
    match (merged, described) {
        (Err(Stop::Limit(_)), Some(found)) => Ok((found.dfa, found.questions)),
        (merged, _) => {
            let (machine, questions) =
                merged.and_then(|()| machine(&merger, &observer.tree, &settings.alphabet))?;
            fits(machine.states()).map(|()| (machine, questions))
        }
    }
}

/// A transition that no example takes rejects, or else is a self-loop, and is asked about.
fn machine(
    merger: &Merger,
    tree: &Tree,
    alphabet: &Alphabet,
) -> Result<(Machine, Vec<Word>), Stop> {
    let numbers: HashMap<Node, u32> = merger.reds.iter().copied().zip(0..).collect();
    let seen: foldhash::HashSet<i64> =
        (1..tree.len() as Node).map(|node| tree.codes.symbol(tree.input(node))).collect();
    let symbols: Vec<i64> = match alphabet {
        Alphabet::Finite(names) => (0..names.len() as i64).collect(),
        _ => {
            let next =
                |symbol: i64| Some(alphabet.span().within(symbol.checked_add(1)?, i64::MAX)?.first);
            let starts = seen.iter().flat_map(|&symbol| [Some(symbol), next(symbol)]).flatten();
            BTreeSet::from_iter(starts.chain([alphabet.span().first])).into_iter().collect()
        }
    };
    let (sink, is_dfa) = (merger.reds.len() as u32, tree.kind == MachineKind::Dfa);
    Machine::check_size(merger.reds.len() + 1, symbols.len())
        .map_err(|_| Stop::Limit(Limit::ModelSize))?;

    let (mut targets, mut labels, mut questions) = (Vec::new(), Vec::new(), Vec::new());
    for (&red, state) in merger.reds.iter().zip(0..) {
        let mut ask = |symbol: Option<i64>| {
            let access =
                || tree.word(&tree.path(ROOT, red)).numbers().chain(symbol).collect::<Word>();
            questions.extend((questions.len() < QUESTIONS).then(access));
        };
        if tree.kind.labels_states() {
            let label = merger.labelled(red).map(|node| tree.value(node, node));
            labels.push(label.unwrap_or_else(|| {
                ask(None);
                Value::Boolean(false)
            }));
        }
        let edges: HashMap<i64, Node> =
            merger.edges(red).map(|edge| (tree.codes.symbol(tree.input(edge)), edge)).collect();
        for &symbol in &symbols {
            let edge = edges.get(&symbol).copied();
            targets.push(
                edge.map_or(if is_dfa { sink } else { state }, |edge| {
                    numbers[&merger.target(edge)]
                }),
            );
            if tree.kind == MachineKind::Mealy {
                labels.push(edge.map_or(Value::from_outputs([UNKNOWN_OUTPUT]), |edge| {
                    tree.value(tree.parent(edge), edge)
                }));
            }
            if edge.is_none() && (seen.contains(&symbol) || alphabet.names() > 0) {
                ask(Some(symbol));
            }
        }
        if matches!(alphabet, Alphabet::Integer { .. }) {
            fill_gaps(&mut targets[state as usize * symbols.len()..], sink);
        }
    }
    if is_dfa {
        targets.resize(targets.len() + symbols.len(), sink);
        labels.push(Value::Boolean(false));
    }
    let machine = match alphabet {
        Alphabet::Finite(_) => Machine::new(tree.kind, alphabet.clone(), 0, targets, labels),
        _ => Machine::symbolic(
            alphabet.clone(),
            symbols,
            0,
            targets,
            labels.iter().map(|label| *label == Value::Boolean(true)),
        ),
    };
    Ok((machine.minimized(), questions))
}

/// The numbers between two that lead to the same state lead there too.
fn fill_gaps(row: &mut [u32], sink: u32) {
    let known: Vec<usize> = (0..row.len()).filter(|&place| row[place] != sink).collect();
    for pair in known.windows(2) {
        let target = row[pair[0]];
        if row[pair[1]] == target {
            row[pair[0]..pair[1]].fill(target);
        }
    }
}

struct Given<P> {
    examples: Vec<(Word, Value)>,
    proceed: P,
}

impl<P: Fn() -> Result<(), Stop> + Send> Teacher for Given<P> {
    type Value = Value;
    type Model = Machine;

    async fn answer(&mut self, _: &[Word]) -> Result<Vec<Value>, Stop> {
        Err(Stop::TeacherFailed("There is nobody to ask.".into()))
    }

    fn recall(&mut self) -> Vec<(Word, Value)> {
        std::mem::take(&mut self.examples)
    }

    fn proceed(&self) -> Result<(), Stop> {
        (self.proceed)()
    }
}
