use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use crate::server::{Server, eventually, swfa};

/// A shell program that logs each word, runs `before`, and prints the word's sum.
fn summer(before: &str) -> String {
    format!(
        r#"IFS='[],'; while read -r word; do echo "$word" >> asked; {before}
        sum=0; for x in $word; do sum=$((sum + ${{x:-0}})); done; echo $sum; done"#
    )
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn learn(&self, flags: &[&str], script: &str) -> Child {
        let mut command = swfa();
        command
            .current_dir(&self.0)
            .args(["learn", "--integers", "-5..5", "--effort", "quick", "--no-repeats"])
            .args(flags);
        command
            .args(["--", "sh", "-c", script])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap_or_default()
    }

    fn asked(&self) -> usize {
        self.read("asked").lines().count()
    }

    fn asked_twice(&self) -> usize {
        self.asked() - self.read("asked").lines().collect::<std::collections::HashSet<_>>().len()
    }
}

/// Checks the exit status, and that the output has every mention.
#[track_caller]
fn ends(command: Child, status: i32, mentions: &[&str]) -> String {
    let Output { status: actual, stdout, stderr } = command.wait_with_output().unwrap();
    let text = String::from_utf8([stdout, stderr].concat()).unwrap();
    assert_eq!(actual.code(), Some(status), "{text}");
    assert!(mentions.iter().all(|mention| text.contains(mention)), "{text}");
    text
}

#[test]
fn a_program_is_learned_on_the_local_database() {
    let folder = Folder::new();
    let flags = ["--jobs", "3", "--output", "sum.json", "--database", "odd name?#%41.db"];
    ends(folder.learn(&flags, &summer("")), 0, &["2 states", "q0 -> q1   x", "Tested, not proven"]);
    assert_eq!(folder.asked_twice(), 0);
    assert!(folder.0.path().join("odd name?#%41.db").exists());
    assert_eq!(serde_json::from_str::<Value>(&folder.read("sum.json")).unwrap()["final"][1], "1");
}

#[test]
fn a_program_is_learned_on_a_server_that_restarts() {
    let (folder, mut server) = (Folder::new(), Server::start(&["--token", "s3cret"]));
    let url = server.url("/");
    ends(folder.learn(&["--server", &url], &summer("")), 2, &["Bearer"]);
    let script = summer("while [ ! -e go ]; do sleep 0.01; done");
    let command = folder.learn(&["--server", &url, "--token", "s3cret"], &script);
    eventually("a word is asked", || (folder.asked() > 0).then_some(()));
    server.kill();
    std::fs::write(folder.0.path().join("go"), "").unwrap();
    server.crash();
    ends(command, 0, &["2 states"]);
    assert_eq!(folder.asked_twice(), 0);
}

#[test]
fn ctrl_c_loses_no_answer_and_the_same_command_resumes() {
    let folder = Folder::new();
    let script =
        summer("n=$((n + 1)); if [ $n = 40 ] && mkdir stuck 2>/dev/null; then sleep 600; fi");
    let command = folder.learn(&[], &script);
    eventually("the program is stuck", || folder.0.path().join("stuck").exists().then_some(()));
    kill_process(Pid::from_child(&command), Signal::INT).unwrap();
    // The pipes close only if `sleep` has been killed too.
    ends(command, 130, &["Interrupted", "--session"]);
    ends(folder.learn(&[], &script), 0, &["Resuming session", "from 39 answers", "2 states"]);
    assert_eq!(folder.asked_twice(), 1);
}

const FAILURES: [(&str, &[&str]); 5] = [
    ("exit 3", &["crashed", "status: 3"]),
    ("printf 1; kill -9 $$", &["crashed", "signal: 9"]),
    ("exit 0", &["ended"]),
    ("sleep 600", &["no answer", "2s", "flush"]),
    ("echo oops; continue", &["\"oops\" is not a number"]),
];

#[test]
fn a_program_that_fails_once_is_started_again() {
    for (failure, mentions) in FAILURES {
        let script = summer(&format!(
            "n=$((n + 1)); if [ $n = 20 ] && mkdir once 2>/dev/null; then {failure}; fi"
        ));
        ends(
            Folder::new().learn(&["--timeout", "2"], &script),
            0,
            &[mentions, &["tried again", "2 states", "q0 -> q1   x"]].concat(),
        );
    }
}

#[test]
fn a_word_that_always_fails_is_named_and_the_same_command_resumes() {
    let folder = Folder::new();
    let script = summer(r#"if [ "$word" = "[1,1]" ] && [ ! -e mended ]; then exit 3; fi"#);
    ends(folder.learn(&[], &script), 2, &["[1,1] has failed 5 times", "status: 3", "--session"]);
    std::fs::write(folder.0.path().join("mended"), "").unwrap();
    ends(folder.learn(&[], &script), 0, &["Resuming", "2 states"]);
}

#[test]
fn a_program_that_never_answers_or_is_out_of_step_ends_the_command() {
    let stray = ("[ $n = 20 ] && printf '7\\n8\\n' && continue", &["more than one line"][..]);
    for (failure, mentions) in [FAILURES[0], stray] {
        let folder = Folder::new();
        let text =
            ends(folder.learn(&[], &summer(&format!("n=$((n + 1)); {failure}"))), 2, mentions);
        let (session, mut resumed) = (text.split("--session ").nth(1).unwrap().trim(), swfa());
        resumed.current_dir(&folder.0).args([
            "learn",
            "--session",
            session,
            "--",
            "sh",
            "-c",
            &summer(""),
        ]);
        ends(resumed.stdout(Stdio::piped()).spawn().unwrap(), 0, &["2 states", "q0 -> q1   x"]);
    }
}

#[test]
fn a_stray_line_before_a_slow_answer_never_poisons_a_later_run() {
    let folder = Folder::new();
    let script = summer(
        "n=$((n + 1)); if mkdir done 2>/dev/null; then first=1; fi
        if [ $first ] && [ $n = 20 ]; then echo 7; fi; if [ $first ]; then sleep 0.03; fi",
    );
    ends(folder.learn(&[], &script), 2, &["more than one line", "at or before ["]);
    ends(folder.learn(&[], &script), 0, &["2 states", "q0 -> q1   x"]);
}

#[test]
fn an_edited_program_does_not_resume_the_old_ones_session() {
    let folder = Folder::new();
    let run = |program: &[&str], script: String| {
        let file = folder.0.path().join("bin/box");
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, format!("#!/bin/sh\n{script}")).unwrap();
        std::fs::set_permissions(&file, PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = swfa();
        command
            .current_dir(&folder.0)
            .env("PATH", format!("bin:{}", std::env::var("PATH").unwrap()));
        command.args(["learn", "--integers", "-5..5", "--effort", "quick", "--"]).args(program);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for program in [&["sh", "bin/box"][..], &["box"]] {
        ends(
            run(program, " read -r word; echo 41; read -r word; printf '1\\n2\\n'; cat".into()),
            2,
            &["more than one line"],
        );
        assert!(!ends(run(program, summer("")), 0, &["2 states"]).contains("Resuming"));
    }
}

#[test]
fn a_word_never_holds_what_some_readers_take_for_a_line_end() {
    let (folder, mut command) = (Folder::new(), swfa());
    command.current_dir(&folder.0).args([
        "learn",
        "--text",
        "--max-queries",
        "2",
        "--example",
        "\u{85}\u{2028}\u{2029}",
    ]);
    command.args([
        "--",
        "sh",
        "-c",
        "while read -r word; do printf '%s\\n' \"$word\" >> asked; echo 0; done",
    ]);
    ends(command.stdout(Stdio::piped()).spawn().unwrap(), 1, &[]);
    assert!(folder.read("asked").contains(r#""\u0085\u2028\u2029""#), "{}", folder.read("asked"));
}

#[test]
fn a_halt_is_explained_and_writes_no_file() {
    let folder = Folder::new();
    let command = folder.learn(&["--max-states", "1", "--output", "sum.json"], &summer(""));
    ends(command, 1, &["Unfinished", "limit of 1", "sum.json was not written"]);
    assert_eq!(folder.read("sum.json"), "");
    ends(folder.learn(&["--modulus", "6"], &summer("")), 2, &["6 is not a prime"]);
}

#[test]
#[ignore = "needs Python"]
fn the_examples_learn_what_they_say() {
    let (folder, examples) =
        (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("examples"));
    for (file, result) in [
        ("adler32.py", "3 states with weights modulo 65521"),
        ("utf8_length.py", "x < 65536: 3, else: 4"),
    ] {
        let source = std::fs::read_to_string(examples.join(file)).unwrap();
        let documented = source
            .lines()
            .find_map(|line| line.strip_prefix("swfa ")?.split_once(" examples/"))
            .unwrap()
            .0;
        let mut command = swfa();
        command.current_dir(&folder.0).args(documented.split(' ')).arg(examples.join(file));
        ends(command.stdout(Stdio::piped()).spawn().unwrap(), 0, &[result]);
    }
    let server = Server::start(&[]);
    let mut teacher = Command::new("python3");
    teacher.arg(examples.join("teacher.py")).arg(server.url("")).env("no_proxy", "127.0.0.1");
    ends(
        teacher.stdout(Stdio::piped()).spawn().unwrap(),
        0,
        &[r#""borders": [0], "pieces": [["0"], ["0", "1"]]"#],
    );
}
