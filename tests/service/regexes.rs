//! Regexes and inference from examples, over HTTP and on the command line.

use serde_json::{Value, json};
use swfa::automata::Model;
use swfa::formats::regex::{compile, write};

use crate::common::seeded;
use crate::common::text::{AWKWARD, accepts, probes, random_pattern};
use crate::machine_sessions::{machine_of, teach};
use crate::server::{Server, swfa};
use crate::shell::Shell;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

fn exported(server: &Server, reply: &Value) -> String {
    server
        .get(&format!("/v1/models/{}/export?format=regex", reply["model_id"].as_str().unwrap()))
        .text
}

#[test]
fn a_validator_is_learned_through_a_crash_and_compared_with_a_regex() {
    let (mut server, target) = (Server::start(&[]), compile("[A-C]-[0-9]{1,2}é?").unwrap());
    let session = server.open(&json!({"kind": "dfa", "alphabet": {"type": "text"}, "effort": "quick", "examples": [{"word": "A-1"}]}));
    let mut count = 0;
    let (reply, asked) = teach(&target, |message| {
        count += 1;
        if count == 50 {
            server.crash();
        }
        server.exchange(&session, message)
    });
    assert_eq!(std::collections::HashSet::<_>::from_iter(&asked).len(), asked.len());
    assert_eq!(exported(&server, &reply), "[A-C]-[0-9]{1,2}é?\n");
    let other = server.post("/v1/models", json!({"regex": r"[A-C]-\d+é?"})).ok()["model"].clone();
    let path = format!("/v1/models/{}/equivalence", reply["model_id"].as_str().unwrap());
    assert_eq!(server.post(&path, json!({"hypothesis": other})).ok()["counterexample"], "A-111");
    server.post("/v1/models", json!({"regex": r"(a)\1"})).refused(
        422,
        "invalid_input",
        &["regex", "backreferences"],
    );
}

#[test]
fn a_black_box_that_accepts_nothing_asks_for_an_example() {
    let server = Server::start(&[]);
    let session =
        server.open(&json!({"kind": "dfa", "alphabet": {"type": "text"}, "effort": "quick"}));
    let (reply, _) =
        teach(&compile("open sesame").unwrap(), |message| server.exchange(&session, message));
    assert_eq!((&reply["type"], &reply["code"]), (&json!("halted"), &json!("needs_example")));
    assert_eq!(server.model_of(&reply)["evidence"]["verification"], "unverified");
}

#[test]
fn an_answer_continues_a_session_without_a_teacher() {
    let mut server = Server::start(&[]);
    let examples = ["03/27", "11/99"].map(|word| json!({"word": word, "value": true}));
    let session = server.open(&json!({"kind": "dfa", "alphabet": {"type": "text"}, "teacher": "none", "examples": examples}));
    let first = server.exchange(&session, &json!({}));
    assert_eq!(exported(&server, &first), "[0-9]{2}/[0-9]{2}\n");
    assert!(first["questions"][0].is_string());
    assert_eq!(server.model_of(&first)["evidence"]["verification"], "inferred");
    server.crash();
    assert_eq!(server.exchange(&session, &json!({})), first);
    let answer = json!({"answers": [{"word": "13/27", "value": false}]});
    let second = server.exchange(&session, &answer);
    assert_eq!(exported(&server, &second), "(0[1-9]|1[0-2])/[0-9]{2}\n");
    server.crash();
    assert_eq!(server.exchange(&session, &answer), second);
    assert_eq!(server.get(&session).ok()["model_id"], second["model_id"]);
}

#[test]
fn traces_are_examples() {
    let server = Server::start(&[]);
    let spec = |kind: &str, values: Value| json!({"kind": kind, "alphabet": {"type": "finite", "symbols": ["a", "b"]}, "teacher": "none", "traces": [{"word": ["a", "a", "a"], "values": values}]});
    let learned = |spec: Value| server.model_of(&server.exchange(&server.open(&spec), &json!({})));
    for values in [json!(["x", "y", "x"]), json!([["x"], ["x", "y"], ["x", "y", "x"]])] {
        let stored = learned(spec("mealy", values));
        assert_eq!(stored["states"], 2);
        assert!(
            stored["evidence"]["summary"]
                .as_str()
                .unwrap()
                .contains("No example takes 2 of its transitions")
        );
    }
    let odd = machine_of(&learned(spec("dfa", json!([true, false, true])))["model"]);
    assert_eq!(odd.value(&[0; 7].map(Into::into)), swfa::automata::Value::Boolean(true));
    server.post("/v1/sessions", spec("dfa", json!([true]))).refused(
        422,
        "invalid_input",
        &["traces[0].values", "length 1", "length 3"],
    );
    server.post("/v1/sessions", spec("transducer", json!([]))).refused(
        422,
        "invalid_input",
        &["none does not apply to a transducer"],
    );
}

#[test]
fn ranges_are_checked() {
    let server = Server::start(&[]);
    let dfa = |ranges: Value| json!({"kind": "dfa", "alphabet": {"type": "text"}, "initial": 0, "accepting": [true], "transitions": [{"from": 0, "to": 0, "ranges": ranges}], "regex": "wrong"});
    let model = server.store(&dfa(json!([[0xD000, 0xDFFF], [0xE000, 0x7FFF_FFFF]])));
    assert_eq!(server.get(&format!("{model}/export?format=regex")).text, "[^\\x00-\u{CFFF}]*\n");
    for (ranges, mention) in [
        (json!([[9, 1]]), "ranges[0]: 9 is above 1"),
        (json!([[1, 5], [5, 6]]), "already has a transition on 5"),
    ] {
        server.post("/v1/models", json!({"model": dfa(ranges)})).refused(
            422,
            "invalid_input",
            &[mention],
        );
    }
}

#[test]
fn one_command_turns_examples_into_a_regex() {
    let (shell, [valid, invalid]) =
        (Shell::new(), ["valid", "invalid"].map(|name| format!("{EXAMPLES}/dates/{name}.txt")));
    let text = shell.ok(&["regex", "--valid", &valid, "--invalid", &invalid, "-o", "m.json"]);
    assert!(
        text.starts_with("(0[1-9]|[12][0-9]|3[01])/(0[1-9]|1[0-2])/[0-9]{4}\nInferred, not tested"),
        "{text}"
    );
    shell.ok(&["compile", "--regex", r"\d\d/\d\d/\d{4}", "-o", "other.json"]);
    assert!(shell.run(&["equiv", "m.json", "other.json"]).1.contains("differ on \""));

    shell.write("bad.txt", "x\r\n\r\n18/10/1985\r\n");
    let (status, text) = shell.run(&["regex", "--valid", &valid, "--invalid", "bad.txt"]);
    assert!(
        status == 2 && text.contains("bad.txt: line 3") && text.contains("valid on line 2 of"),
        "{text}"
    );
    let (status, text) = shell.run(&["regex", "--invalid", "bad.txt"]);
    assert!(status == 1 && text.contains("Give a valid one"), "{text}");
}

#[test]
fn a_person_can_be_the_teacher_and_go_on_later() {
    let shell = Shell::new();
    let command = ["learn", "--interactive", "--valid", "valid.txt", "--example", "03/27"];
    shell.write("valid.txt", "11/99");
    let (status, text) = shell.pipe(swfa(), &command, "what\n\n-13/27\n-03/27\n+1/27\nq\n");
    assert!(
        status == 0
            && text.contains("\" valid? That is none")
            && text.contains("already has the value true"),
        "{text}"
    );
    shell.write("valid.txt", "11/99\n07/04");
    let (status, text) = shell.pipe(swfa(), &command, "");
    assert!(
        status == 0
            && text.contains("from 2 answers")
            && text.contains("regex      (1[0-2]|0?[1-9])/[0-9]{2}"),
        "{text}"
    );
}

#[test]
fn a_file_of_traces_is_fitted() {
    let shell = Shell::new();
    let steps = "push,stop\ncoin,ok\npush,go\npush,stop\npush,stop\ncoin,ok\ncoin,ok\npush,go\ncoin,ok\npush,go\npush,stop\n";
    shell.write("log.csv", &format!("input,output\n{steps}"));
    assert!(shell.ok(&["fit", "log.csv", "-o", "m.json"]).contains("A Mealy machine of 2 states"));
    assert_eq!(
        shell.ok(&["eval", "m.json", r#"["push","coin","push"]"#]),
        "[\"stop\",\"ok\",\"go\"]\n"
    );
}

#[test]
#[ignore = "needs Python"]
fn the_regex_of_ipaddress_is_learned_and_compared() {
    let (shell, program) = (Shell::new(), format!("{EXAMPLES}/ipv4.py"));
    let (status, text) = shell.run(&[
        "regex",
        "--example",
        "10.0.0.1",
        "--compare",
        r"\d{1,3}(\.\d{1,3}){3}",
        "--",
        "python3",
        &program,
    ]);
    let byte = "([1-9]?[0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-5])";
    assert!(text.starts_with(&format!("({byte}\\.){{3}}{byte}\n")), "{text}");
    assert!(status == 1 && text.contains("matches the given regex only"), "{text}");
}

#[test]
#[ignore = "needs Python and Node"]
fn a_regex_means_the_same_in_python_javascript_and_rust() {
    let (shell, random, characters) =
        (Shell::new(), &mut seeded(1), Vec::from_iter(AWKWARD.chars()));
    let (mut jobs, mut expected) = (Vec::new(), Vec::new());
    while jobs.len() < 600 {
        let dfa = compile(&random_pattern(&characters, 3, random)).unwrap();
        let (words, is_small) = (probes(&dfa, &characters, random), dfa.states() < 8);
        let words: Vec<String> =
            words.into_iter().filter(|word| word.chars().count() < 12).collect();
        let verdicts: Vec<bool> = words.iter().map(|word| accepts(&dfa, word)).collect();
        let pattern =
            write(&Model::from(if is_small { dfa.without_regex() } else { dfa })).unwrap();
        let rust = regex::Regex::new(&format!("^(?:{pattern})$")).unwrap();
        assert_eq!(
            Vec::from_iter(words.iter().map(|word| rust.is_match(word))),
            verdicts,
            "{pattern}"
        );
        jobs.push((pattern, words));
        expected.push(verdicts);
    }
    shell.write("jobs.json", &json!(jobs).to_string());
    let python = "import json, pathlib, re; jobs = json.loads(pathlib.Path('jobs.json').read_bytes())\n\
        print(json.dumps([[bool(re.fullmatch(p, w)) for w in words] for p, words in jobs]))";
    let node = "console.log(JSON.stringify(require('./jobs.json').map(\
        ([p, words]) => words.map((w) => new RegExp(`^(?:${p})$`, 'u').test(w)))))";
    for printed in
        [shell.tool("python3", &["-W", "error", "-c", python]), shell.tool("node", &["-e", node])]
    {
        let verdicts: Vec<Vec<bool>> = serde_json::from_str(&printed).unwrap();
        assert_eq!(verdicts.len(), jobs.len());
        jobs.iter()
            .zip(verdicts.iter().zip(&expected))
            .for_each(|(job, (theirs, ours))| assert_eq!(theirs, ours, "{}", job.0));
    }
}
