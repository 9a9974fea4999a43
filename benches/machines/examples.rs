//! Learning over text, and inference from examples.

use std::time::Instant;

use swfa::automata::{Alphabet, Machine, MachineKind, Value, Word};
use swfa::formats::json::{WordJson, to_text};
use swfa::formats::regex::{compile, write};
use swfa::learn::{Effort, Settings, infer_machine};

use crate::common::machines::{Keeper, random_machine};
use crate::common::text::{VALIDATORS, accepted_string};
use crate::common::{random_word, seeded};
use crate::peer::python;
use crate::server::{Server, swfa};

fn infer(kind: MachineKind, alphabet: &Alphabet, examples: &[(Word, Value)]) -> (Machine, f64) {
    let (settings, examples, started) =
        (Settings::for_machine(alphabet.clone()), examples.to_vec(), Instant::now());
    (
        infer_machine(kind, &settings, examples, || Ok(())).model.unwrap(),
        started.elapsed().as_secs_f64(),
    )
}

pub fn validators(seed: u64) {
    println!(
        "\n| validator | states | with a teacher: MQ, EQ | black box: MQ | exact | CPU ms |\n|---|---|---|---|---|---|"
    );
    for (pattern, examples) in VALIDATORS {
        let target = compile(pattern).unwrap();
        let (mut taught, mut tested) = (Keeper::new(&target), Keeper::new(&target));
        taught.teach(&taught.settings(None, seed));
        let settings = Settings {
            examples: examples.map(Word::from_text).into(),
            ..tested.settings(Some(Effort::Standard), seed)
        };
        let started = Instant::now();
        let is_exact = tested.teach(&settings).model.unwrap().minimized() == target;
        println!(
            "| `{}` | {} | {}, {} | {} | {} | {} |",
            pattern.replace('|', "\\|"),
            target.states(),
            taught.queries,
            taught.verdicts,
            tested.queries,
            if is_exact { "yes" } else { "no" },
            started.elapsed().as_millis()
        );
    }
}

pub fn merging(seed: u64) {
    println!(
        "\n| 20,000 words of a random | states found | exact | CPU ms | ÷ AALpy RPNI | RPNI's states |\n|---|---|---|---|---|---|"
    );
    let sizes = [
        (MachineKind::Dfa, [32, 2, 2]),
        (MachineKind::Dfa, [128, 2, 2]),
        (MachineKind::Dfa, [20, 5, 2]),
        (MachineKind::Mealy, [50, 5, 4]),
    ];
    for (kind, size) in sizes {
        let random = &mut seeded(seed);
        let target = random_machine(kind, size, random).minimized();
        let words: indexmap::IndexSet<Word> =
            std::iter::repeat_with(|| random_word(target.alphabet(), 20, random))
                .take(60_000)
                .collect();
        let examples: Vec<_> = words
            .into_iter()
            .take(20_000)
            .map(|word| (word.clone(), target.value(&word)))
            .collect();
        let (model, seconds) = infer(kind, target.alphabet(), &examples);
        let (file, rows) = (
            tempfile::NamedTempFile::new().unwrap(),
            examples.iter().map(|(word, value)| {
                (WordJson::new(target.alphabet(), word), swfa::formats::json::ValueJson::new(value))
            }),
        );
        std::fs::write(&file, to_text(&Vec::from_iter(rows))).unwrap();
        let (theirs, states): (f64, usize) = python(include_str!("rpni_peer.py"), file.path(), &[]);
        println!(
            "| {kind}, {} × {} | {} | {} | {:.0} | {:.3} | {states} |",
            target.states(),
            size[1],
            model.states(),
            if model == target { "yes" } else { "no" },
            1000.0 * seconds,
            seconds / theirs
        );
    }
}

pub fn regexes(seed: u64) {
    println!(
        "\n| regex found from 2,000 | 200: ms | 2,000: ms | ratio | REST ms | command ms |\n|---|---|---|---|---|---|"
    );
    let (server, folder) = (Server::start(&[]), tempfile::tempdir().unwrap());
    for pattern in [
        "[A-Z]{3}-[0-9]{4}(/[0-9]{2})?",
        r"[a-z]+(\.[a-z]+)?@[a-z]+\.(com|org)",
        "[0-9a-f]{8}(-[0-9a-f]{4}){3}",
    ] {
        let (target, random) = (compile(pattern).unwrap(), &mut seeded(seed));
        let strings: Vec<String> = (0..2000).map(|_| accepted_string(&target, random)).collect();
        let examples: Vec<_> =
            strings.iter().map(|text| (Word::from_text(text), Value::Boolean(true))).collect();
        let [(_, few), (model, many)] =
            [200, 2000].map(|count| infer(MachineKind::Dfa, &Alphabet::Text, &examples[..count]));

        let examples = Vec::from_iter(
            strings.iter().map(|text| serde_json::json!({"word": text, "value": true})),
        );
        let spec = serde_json::json!({"kind": "dfa", "alphabet": {"type": "text"}, "teacher": "none", "examples": examples});
        let started = Instant::now();
        assert_eq!(server.exchange(&server.open(&spec), &serde_json::json!({}))["type"], "done");
        let rest = started.elapsed().as_millis();
        std::fs::write(folder.path().join("valid"), strings.join("\n")).unwrap();
        let started = Instant::now();
        assert!(
            swfa()
                .current_dir(&folder)
                .args(["regex", "--valid", "valid"])
                .output()
                .unwrap()
                .status
                .success()
        );
        println!(
            "| `{}` | {:.0} | {:.0} | {:.1} | {rest} | {} |",
            write(&model.into()).unwrap().replace('|', "\\|"),
            1000.0 * few,
            1000.0 * many,
            many / few,
            started.elapsed().as_millis()
        );
    }
}
