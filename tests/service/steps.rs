//! `swfa learn` on machines: a word to a line, step by step, and over TCP.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use swfa::automata::{Machine, MachineKind};

use crate::common::machines::{KINDS, random_machine};
use crate::common::seeded;
use crate::machine_sessions::machine_of;
use crate::shell::Shell;

/// A mapper for one connection. Returns its address.
fn mapper(machine: &Machine, reset_reply: Option<&'static str>) -> String {
    let (listener, machine) = (TcpListener::bind("127.0.0.1:0").unwrap(), machine.clone());
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        let (mut stream, mut state) = (listener.accept().unwrap().0, 0);
        let spelled = |label: &swfa::automata::Value| match machine.kind() {
            MachineKind::Dfa => label.to_string(),
            _ => label.outputs().join(" "),
        };
        for line in BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok) {
            let reply = match machine.alphabet().position_of(&line) {
                Some(input) => {
                    let label = spelled(machine.label(state, input as u32));
                    state = machine.target(state, input as u32);
                    Some(label)
                }
                None => {
                    state = machine.initial();
                    machine.state_label(state).map(spelled).or(reset_reply.map(String::from))
                }
            };
            let _ =
                stream.write_all(reply.map_or(String::new(), |reply| reply + "\r\n").as_bytes());
        }
    });
    address
}

fn learn(shell: &Shell, kind: &str, more: &[&str]) -> (i32, String) {
    shell.write("inputs.txt", "\u{FEFF}i0\r\n\r\ni1\r\n");
    let common = [
        "learn",
        "--kind",
        kind,
        "--symbols-file",
        "inputs.txt",
        "--effort",
        "quick",
        "-o",
        "m.json",
    ];
    shell.run(&[&common, more].concat())
}

fn learned(shell: &Shell) -> Machine {
    let text = std::fs::read_to_string(shell.0.path().join("m.json")).unwrap();
    machine_of(&serde_json::from_str(&text).unwrap()).minimized()
}

#[test]
fn each_kind_is_driven_over_tcp() {
    for (kind, name) in KINDS.into_iter().zip(["dfa", "moore", "mealy", "transducer"]) {
        let (shell, target) =
            (Shell::new(), random_machine(kind, [6, 2, 3], &mut seeded(5)).minimized());
        let [first, second] = [(); 2].map(|()| mapper(&target, None));
        let (status, text) =
            learn(&shell, name, &["--reset", "RESET", "--connect", &first, "--connect", &second]);
        assert_eq!((status, learned(&shell)), (0, target), "{text}");
    }
}

#[test]
fn a_reply_to_the_reset_is_noticed_before_anything_is_stored() {
    let (shell, target) =
        (Shell::new(), random_machine(MachineKind::Mealy, [4, 2, 3], &mut seeded(5)).minimized());
    let (status, text) =
        learn(&shell, "mealy", &["--reset", "reset", "--connect", &mapper(&target, Some("done"))]);
    assert!(status == 2 && text.contains("add --reset-reply"), "{text}");
    let session = text.rsplit(' ').next().unwrap().trim();
    let address = mapper(&target, Some("done"));
    shell.ok(&[
        "learn",
        "--session",
        session,
        "--reset",
        "reset",
        "--reset-reply",
        "--connect",
        &address,
        "-o",
        "m.json",
    ]);
    assert_eq!(learned(&shell), target);
}

#[test]
fn a_program_answers_steps_or_whole_words() {
    let shell = Shell::new();
    let toggle = "while read -r x; do case $x in R) s=0;; i0) echo s$s;; *) s=$((1 - s)); echo ok;; esac; done";
    let (status, text) =
        learn(&shell, "mealy", &["--reset", "R", "--state-bound", "3", "--", "sh", "-c", toggle]);
    assert!(
        status == 0 && text.contains("q1 -> q1   i0 / s1") && text.contains("at most 3 states"),
        "{text}"
    );
    let ends_in_one =
        r#"while read -r word; do case $word in *'1"]') echo True;; *) echo False;; esac; done"#;
    let (status, text) = learn(&shell, "dfa", &["--", "sh", "-c", ends_in_one]);
    assert!(
        status == 0 && text.contains("A DFA of 2 states") && text.contains("q1         accepts"),
        "{text}"
    );
}

#[test]
fn a_system_that_fails_is_named_with_the_step() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let cases: [(&str, &[&str], &str); 7] = [
        (
            "mealy",
            &["--reset", "R", "--reset-reply", "--timeout", "200ms", "--", "sleep", "9"],
            "leave out --reset-reply",
        ),
        (
            "mealy",
            &["--reset", "R", "--timeout", "200ms", "--", "sleep", "9"],
            r#"no answer to "i0" in ["i0"]"#,
        ),
        (
            "mealy",
            &["--reset", "R", "--", "sh", "-c", "read a; read b; exit 3"],
            r#"crashed (exit status: 3) on "i0""#,
        ),
        (
            "mealy",
            &["--", "sh", "-c", "while read a; do echo []; done"],
            "has length 0, but the word has length 1",
        ),
        ("mealy", &["--reset", "i1", "--", "cat"], "also an input"),
        ("swfa", &["--reset", "R", "--", "cat"], "--reset needs --kind"),
        ("mealy", &["--connect", &closed], "cannot connect to 127.0.0.1"),
    ];
    for (kind, more, mention) in cases {
        let (status, text) = learn(&Shell::new(), kind, more);
        assert!(status == 2 && text.contains(mention), "{text}");
    }
}

#[test]
#[ignore = "needs Python"]
fn the_transactions_of_sqlite_are_learned() {
    let (shell, example) =
        (Shell::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/sqlite_transactions.py"));
    let symbols = "BEGIN, COMMIT,ROLLBACK,INSERT,DELETE,SELECT";
    let text = shell.ok(&[
        "learn",
        "--kind",
        "mealy",
        "--symbols",
        symbols,
        "--reset",
        "RESET",
        "-o",
        "m.json",
        "--",
        "python3",
        example,
    ]);
    assert!(text.contains("A Mealy machine of 6 states"), "{text}");
    let value = shell.ok(&[
        "eval",
        "m.json",
        r#"["INSERT","BEGIN","DELETE","SELECT","ROLLBACK","SELECT"]"#,
    ]);
    assert_eq!(value.trim(), r#"["ok","ok","ok","count 0","ok","count 1"]"#);
}
