//! A machine's transitions, grouped for a person to read.

use indexmap::IndexMap;

use super::{Drawing, State, wrapped};
use crate::automata::{Alphabet, Machine, Regex, Span, Value};
use crate::formats::excerpt;
use crate::formats::regex::spell;

/// A longer label would hide the picture.
const MAX_LABEL_LINES: usize = 12;

/// For each target of a state, lines such as `a, b / out`.
pub fn grouped(machine: &Machine, state: usize) -> Vec<(usize, Vec<String>)> {
    if machine.is_symbolic() {
        return ranges(machine, state);
    }
    let mut groups = IndexMap::<_, IndexMap<_, Vec<String>>>::new();
    for input in machine.inputs() {
        let labels = groups.entry(machine.target(state, input)).or_default();
        let name = visible(machine.alphabet().name_of(input.into()));
        labels.entry(machine.label(state, input)).or_default().push(name);
    }
    let line = |(label, inputs): (&Value, Vec<String>)| match machine.kind().labels_states() {
        true => excerpt(inputs.join(", ")),
        false => format!("{} / {}", excerpt(inputs.join(", ")), outputs(label)),
    };
    groups
        .into_iter()
        .map(|(target, labels)| (target, labels.into_iter().map(line).collect()))
        .collect()
}

/// Characters as a regex's class, and numbers as `1..9, 12`.
fn ranges(dfa: &Machine, state: usize) -> Vec<(usize, Vec<String>)> {
    let labels: Vec<(usize, String)> = if *dfa.alphabet() == Alphabet::Text {
        dfa.char_edges(state)
            .map(|(target, set)| (target, visible(&spell(&Regex::Set(set)))))
            .collect()
    } else {
        let range = |span: &Span| {
            if span.size() == 1 {
                span.first.to_string()
            } else {
                format!("{}..{}", span.first, span.last)
            }
        };
        let edges = dfa.spans_by_target(state).into_iter();
        edges
            .map(|(target, spans)| (target, Vec::from_iter(spans.iter().map(range)).join(", ")))
            .collect()
    };
    labels.into_iter().map(|(target, label)| (target, vec![excerpt(label)])).collect()
}

pub fn outputs(label: &Value) -> String {
    match label.outputs() {
        [] => "ε".into(),
        outputs => excerpt(Vec::from_iter(outputs.iter().map(|output| visible(output))).join(" ")),
    }
}

/// A name that could not be seen, or would upset a terminal or an SVG, is quoted with escapes.
fn visible(name: &str) -> String {
    let is_odd =
        |character: char| character.is_control() || matches!(character, '\u{FFFE}' | '\u{FFFF}');
    if name.is_empty() || name.trim() != name || name.contains(is_odd) {
        format!("{name:?}")
    } else {
        name.into()
    }
}

impl Drawing {
    /// With a `centre`, only the states next to it get their edges.
    pub(super) fn of_machine(machine: &Machine, hides_sink: bool, centre: Option<usize>) -> Self {
        let is_hidden = |state| {
            hides_sink
                && state != machine.initial()
                && Some(state) != centre
                && machine.is_dead(state)
        };
        let is_near = |source| {
            centre.is_none_or(|centre| {
                source == centre
                    || machine.inputs().any(|input| machine.target(source, input) == centre)
            })
        };
        let shown: indexmap::IndexSet<usize> =
            (0..machine.states()).filter(|&state| !is_hidden(state)).collect();
        let state = |&state: &usize| State {
            name: format!("q{state}"),
            note: match machine.state_label(state) {
                Some(label @ Value::Outputs(_)) => wrapped(&outputs(label)),
                _ => String::new(),
            },
            initial: (state == machine.initial()).then(String::new),
            is_final: machine.accepts(state),
        };
        let mut edges = Vec::new();
        for (from, &source) in shown.iter().enumerate().filter(|&(_, &source)| is_near(source)) {
            for (target, mut lines) in grouped(machine, source) {
                if lines.len() > MAX_LABEL_LINES {
                    let more = format!("… and {} more", lines.len() - MAX_LABEL_LINES);
                    lines.splice(MAX_LABEL_LINES.., [more]);
                }
                let label = Vec::from_iter(lines.iter().map(|line| wrapped(line))).join("\n");
                edges.extend(shown.get_index_of(&target).map(|to| (from, to, label)));
            }
        }
        Self { states: shown.iter().map(state).collect(), edges, is_ordered: false }
    }
}
