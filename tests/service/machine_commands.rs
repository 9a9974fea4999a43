//! The commands on machines, and what other programs make of their DOT.

use serde_json::{Value, json};
use swfa::automata::{Alphabet, Machine, Model};
use swfa::formats::json::WordJson;

use crate::common::machines::{KINDS, random_machine};
use crate::common::{random_word, seeded};
use crate::machine_sessions::machine_of;
use crate::server::to_json;
use crate::shell::Shell;

const DOOR: &str = r#"digraph { shut -> open [label="pull/creak"]; shut -> shut [label="push/thud"];
    open -> open [label="pull/thud"]; open -> shut [label="push/click"] }"#;

#[test]
fn dot_files_are_models() {
    let shell = Shell::new();
    shell.write("door.dot", DOOR);
    shell.write("other", &DOOR.replace("click", "slam"));
    assert_eq!(shell.ok(&["eval", "door.dot", r#"["pull","push"]"#]), "[\"creak\",\"click\"]\n");
    let report = "The models differ on [\"pull\",\"push\"]\n  door.dot: [\"creak\",\"click\"]\n  other: [\"creak\",\"slam\"]\n";
    assert_eq!(shell.run(&["equiv", "door.dot", "other"]), (1, report.into()));
    let id = shell.ok(&["minimize", "door.dot", "--store"]);
    assert!(
        shell
            .ok(&["learn", "--teacher", id.trim(), "-o", "learned.json"])
            .contains("A Mealy machine of 2 states")
    );
    shell.ok(&["equiv", "learned.json", "door.dot"]);
    assert!(
        !shell.ok(&["export", "door.dot", "-f", "svg", "--hide", "self-loops"]).contains("thud")
    );

    shell.write("broken.dot", &DOOR.replace("open -> shut", "open - shut"));
    let (status, error) = shell.run(&["eval", "broken.dot"]);
    assert!(status == 2 && error.contains("broken.dot: line 2"), "{error}");
    let (status, error) = shell.run(&["eval", "learned.json", "--kind", "dfa"]);
    assert!(status == 2 && error.contains("it is a Mealy machine"), "{error}");
}

/// The machine, with these names for its three inputs and three outputs.
fn renamed(machine: Machine, inputs: [&str; 3], outputs: [&str; 3]) -> Value {
    let mut text = to_json(machine).to_string();
    for place in 0..3 {
        text = text.replace(&format!("\"i{place}\""), &json!(inputs[place]).to_string());
        text = text.replace(&format!("\"o{place}\""), &json!(outputs[place]).to_string());
    }
    serde_json::from_str(&text).unwrap()
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_odd_names_and_hands_them_back() {
    let (shell, names) = (Shell::new(), [r#"a/"b" \n|<"#, " 7 ", "é&lt;{語}"]);
    for kind in KINDS {
        shell.write(
            "m.json",
            &renamed(random_machine(kind, [5, 3, 3], &mut seeded(1)), names, names).to_string(),
        );
        shell.ok(&["export", "m.json", "-f", "dot", "-o", "m.dot"]);
        let picture = shell.tool("dot", &["-Tsvg", "m.dot"]);
        assert!(
            picture.contains(r"a/&quot;b&quot; \n|&lt;") && picture.contains("é&amp;lt;{語}"),
            "{picture}"
        );
        assert!(!picture.contains("Warning"), "{picture}");
        shell.tool("dot", &["-Tcanon", "m.dot", "-o", "canon.dot"]);
        shell.ok(&["equiv", "m.json", "canon.dot"]);
    }
}

#[test]
#[ignore = "needs AALpy"]
fn aalpy_loads_the_same_machine_and_writes_it_back() {
    let script = r#"
import html, json, sys
from aalpy import load_automaton_from_file, save_automaton_to_file
machine = load_automaton_from_file("m.dot", sys.argv[1])
symbols = {html.unescape(str(symbol)): symbol for symbol in machine.get_input_alphabet()}
machine.reset_to_initial()
print(json.dumps([html.unescape(str(machine.step(symbols[name]))) for name in json.loads(sys.argv[2])]))
save_automaton_to_file(machine, "back")
"#;
    let (shell, inputs, outputs) =
        (Shell::new(), ["a/\"b\" |<", "7", "é ü"], ["x/y", "200", "語 ->"]);
    let word = random_word(&Alphabet::finite(inputs), 40, &mut seeded(2));
    for (kind, name) in KINDS.into_iter().zip(["dfa", "moore", "mealy"]) {
        let model = renamed(random_machine(kind, [5, 3, 3], &mut seeded(1)), inputs, outputs);
        shell.write("m.json", &model.to_string());
        shell.ok(&["export", "m.json", "-f", "dot", "-o", "m.dot"]);
        let spelled = WordJson::new(&Alphabet::finite(inputs), &word).to_string();
        let printed = shell.tool("python3", &["-c", script, name, &spelled]);
        let steps: Vec<String> = serde_json::from_str(printed.lines().next().unwrap()).unwrap();
        let value =
            Model::from(machine_of(&model)).values(std::slice::from_ref(&word)).unwrap().remove(0);
        match name {
            "dfa" => assert_eq!(steps.last().unwrap().to_lowercase(), value.to_string()),
            _ => assert!(
                steps.iter().rev().zip(value.outputs().iter().rev()).all(|(a, b)| **a == **b),
                "{printed}"
            ),
        }
        assert!(steps.len() == word.len() && word.len() > 5);
        shell.ok(&["equiv", "m.json", "back.dot"]);
    }
}
