//! Machines: values, equivalence, minimization, and the way through JSON and DOT.

use proptest::prelude::*;
use rand::RngExt;
use swfa::automata::{Alphabet, Machine, MachineKind, Model, Value, Word};
use swfa::formats::json::{read_model, write_model};
use swfa::formats::{Format, Hide, Look, dot};

use crate::cases;
use crate::common::machines::{KINDS, inputs, lock, random_machine, shortest_difference};
use crate::common::seeded;

/// The same machine, seen from another state or with other names.
fn remade(
    machine: &Machine,
    initial: usize,
    alphabet: Alphabet,
    output: impl Fn(&str) -> String,
) -> Machine {
    let rename = |label: &Value| match label {
        Value::Outputs(names) => Value::from_outputs(names.iter().map(|name| output(name))),
        _ => label.clone(),
    };
    let labels: Vec<Value> = match machine.kind().labels_states() {
        true => (0..machine.states()).flat_map(|q| machine.state_label(q)).map(rename).collect(),
        false => machine.transitions().map(|(q, x)| rename(machine.label(q, x))).collect(),
    };
    let targets = machine.transitions().map(|(q, x)| machine.target(q, x) as u32).collect();
    Machine::new(machine.kind(), alphabet, initial, targets, labels)
}

fn from_state(machine: &Machine, state: usize) -> Machine {
    remade(machine, state, machine.alphabet().clone(), str::to_owned)
}

fn odd_name() -> impl Strategy<Value = String> {
    let parts = [
        "/",
        " / ",
        "\"",
        "\\",
        "|",
        "<",
        ">",
        " ",
        "7",
        "é",
        "語",
        "\n",
        "\\n",
        "&",
        "&amp;",
        "&#47;",
        ";",
        ",",
        "{",
        "}",
        "->",
        "ε",
        "''",
        "\t",
        "\u{A0}",
        "\0",
        "]",
        "a",
        "&epsilon;",
    ];
    prop::collection::vec(prop::sample::select(parts.to_vec()), 0..4)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn a_difference_is_real_and_shortest(seed: u64, kind in 0..4usize, states in 1..12usize, width in 1..4usize) {
        let random = &mut seeded(seed);
        let a = random_machine(KINDS[kind], [states, width, 1 + seed as usize % 2], random);
        let b = from_state(&a, random.random_range(0..states));
        let word = a.difference(&b).unwrap();
        prop_assert_eq!(word.as_ref().map(|word| word.len()), shortest_difference(&a, &b).map(|word| word.len()));
        prop_assert!(word.is_none_or(|word| a.value(&word) != b.value(&word)));
    }

    #[test]
    fn a_minimal_machine_is_equivalent_and_has_no_state_to_spare(seed: u64, kind in 0..4usize, states in 1..16usize, width in 1..3usize) {
        let machine = random_machine(KINDS[kind], [states, width, 1 + seed as usize % 2], &mut seeded(seed));
        let minimal = machine.minimized();
        prop_assert_eq!(shortest_difference(&machine, &minimal), None);
        for (p, q) in (0..minimal.states()).flat_map(|p| (0..p).map(move |q| (p, q))) {
            prop_assert!(shortest_difference(&from_state(&minimal, p), &from_state(&minimal, q)).is_some());
        }
        prop_assert_eq!(minimal.minimized(), minimal);
    }

    #[test]
    fn any_name_survives_json_and_dot(
        seed: u64,
        kind in 0..4usize,
        symbols in prop::collection::btree_set(odd_name(), 1..4),
        outputs in prop::collection::vec(odd_name(), 3),
    ) {
        let plain = random_machine(KINDS[kind], [4, symbols.len(), 3], &mut seeded(seed));
        let output = |name: &str| outputs[name[1..].parse::<usize>().unwrap()].clone();
        let machine = remade(&plain, seed as usize % 4, Alphabet::finite(symbols), output);
        prop_assert_eq!(&dot::read(&dot::write(&machine), None).unwrap(), &machine);
        let model = Model::from(machine);
        prop_assert_eq!(read_model(write_model(&model).text().as_bytes()).unwrap(), model);
    }
}

#[test]
fn each_kind_has_its_own_values() {
    let outputs = |names: &[&str]| Value::from_outputs(names.iter().copied());
    let toggle = |kind, labels: [Value; 2]| Machine::new(kind, inputs(1), 0, vec![1, 0], labels);
    let word = Word::from_iter([0, 0, 0]);
    let xy = || [outputs(&["x"]), outputs(&["y"])];
    assert_eq!(
        toggle(MachineKind::Dfa, [false, true].map(Value::Boolean)).value(&word),
        Value::Boolean(true)
    );
    assert_eq!(toggle(MachineKind::Moore, xy()).value(&word), outputs(&["x", "y", "x", "y"]));
    assert_eq!(toggle(MachineKind::Mealy, xy()).value(&word), outputs(&["x", "y", "x"]));
    let transducer = toggle(MachineKind::Transducer, [outputs(&["x", "x"]), outputs(&[])]);
    assert_eq!(transducer.value(&word), outputs(&["x"; 4]));
}

#[test]
fn the_order_of_the_symbols_does_not_matter() {
    let machine = random_machine(MachineKind::Mealy, [9, 3, 2], &mut seeded(1));
    let reordered = machine.over(&Alphabet::finite(["i2", "i0", "i1"])).unwrap();
    assert_eq!(machine.difference(&reordered), Ok(None));
    assert_eq!(
        reordered.value(&Word::from_iter([0, 1, 0])),
        machine.value(&Word::from_iter([2, 0, 2]))
    );
}

#[test]
fn a_long_chain_is_minimized_and_compared() {
    let [long, longer] = [200_000, 200_001].map(|length| lock(&vec![1; length], 2));
    assert_eq!(long.minimized().states(), 200_000);
    assert_eq!(long.difference(&longer).unwrap().unwrap().len(), 200_000);
}

#[test]
fn a_drawing_can_hide_the_sink_and_the_self_loops() {
    let text = r#"digraph { a -> a [label="x/loop"]; a -> b [label="y/on"]; b -> a [label="x/back"];
        b -> c [label="y/fatal"]; c -> c [label="x/dead"]; c -> c [label="y/dead"] }"#;
    let model = Model::from(dot::read(text, None).unwrap());
    for format in [Format::Dot, Format::Svg] {
        let shown = |hidden: &[Hide]| {
            let text = format
                .write_as(&model, &Look { hidden: hidden.to_vec(), ..Look::default() })
                .unwrap();
            ["loop", "back", "fatal", "dead"].map(|output| text.contains(output))
        };
        assert_eq!(shown(&[]), [true; 4]);
        assert_eq!(shown(&[Hide::Sink]), [true, true, false, false]);
        assert_eq!(shown(&[Hide::SelfLoops]), [false, true, true, false]);
    }
    let partial = Format::Dot
        .write_as(&model, &Look { hidden: vec![Hide::SelfLoops], ..Look::default() })
        .unwrap();
    assert!(dot::read(&partial, None).unwrap_err().cause.contains("is a drawing"));
}

#[test]
fn a_short_dfa_cannot_stand_for_gigabytes_of_missing_transitions() {
    let names = Vec::from_iter((0..100).map(|name| format!("{name:x<1000}")));
    let json = serde_json::json!({"kind": "dfa", "alphabet": {"type": "finite", "symbols": names},
        "initial": 0, "accepting": vec![true; 3000], "transitions": []});
    let chain = Vec::from_iter((0..3000).map(|state| state.to_string())).join(" -> ");
    let graph =
        format!("digraph {{ {chain} -> 0 [label=a]; 0 -> 0 [label=\"{}\"] }}", names.join(","));
    let errors = [
        read_model(json.to_string().as_bytes()).err(),
        dot::read(&graph, Some(MachineKind::Dfa)).err(),
    ];
    for error in errors {
        assert!(error.is_some_and(|error| error.cause.contains("that are left out")));
    }
}
