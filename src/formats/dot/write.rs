//! Writes a machine with one statement to a line and one edge to a transition, as AALpy needs it.

use std::fmt::Write;

use super::dialect::KINDS;
use super::label::{EMPTY_OUTPUT, NO_OUTPUT, escaped};
use crate::automata::{Machine, MachineKind, Value};

/// # Panics
/// Unless the alphabet is finite.
pub fn write(machine: &Machine) -> String {
    let kind = machine.kind();
    let (name, _) = KINDS.into_iter().find(|&(_, known)| known == kind).expect("all are listed");
    let mut text = format!("digraph machine {{\n  kind={name};\n  rankdir=LR;\n");
    for state in 0..machine.states() {
        let attributes = match machine.state_label(state) {
            Some(Value::Outputs(output)) => {
                format!(
                    "label=\"q{state}|{}\", shape=record, style=rounded",
                    escaped(&output[0], "|{}<>")
                )
            }
            Some(Value::Boolean(true)) => format!("label=\"q{state}\", shape=doublecircle"),
            _ => format!("label=\"q{state}\", shape=circle"),
        };
        let _ = writeln!(text, "  q{state} [{attributes}];");
    }
    let reserved = if kind.labels_states() { "" } else { "/" };
    let inputs: Vec<String> =
        machine.inputs().map(|x| escaped(machine.alphabet().name_of(x.into()), reserved)).collect();
    for (state, input) in machine.transitions() {
        let outputs = machine.label(state, input).outputs();
        let output = match kind {
            MachineKind::Dfa | MachineKind::Moore => String::new(),
            MachineKind::Mealy => format!("/{}", escaped(&outputs[0], "")),
            MachineKind::Transducer if outputs.is_empty() => format!("/{NO_OUTPUT}"),
            MachineKind::Transducer => {
                format!(
                    "/{}",
                    Vec::from_iter(outputs.iter().map(|output| one_of_many(output))).join(" ")
                )
            }
        };
        let (target, input) = (machine.target(state, input), &inputs[input as usize]);
        let _ = writeln!(text, "  q{state} -> q{target} [label=\"{input}{output}\"];");
    }
    let initial = machine.initial();
    text + &format!("  __start0 [label=\"\", shape=none];\n  __start0 -> q{initial};\n}}\n")
}

fn one_of_many(output: &str) -> String {
    match output {
        "" => EMPTY_OUTPUT.into(),
        NO_OUTPUT | EMPTY_OUTPUT => escaped(output, output),
        _ => escaped(output, " "),
    }
}
