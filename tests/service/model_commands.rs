//! The commands that work on models, and what other programs make of their exports.

use crate::server::{Server, swfa};
use crate::shell::Shell;

#[test]
fn equiv_exits_like_diff() {
    let shell = Shell::new();
    shell.compile("sum.json", ".* [x] .*");
    shell.compile("same.json", ".* [2x] .* - .* [x] .*");
    shell.compile("capped.json", ".* [x < 9: x, else: 8] .*");
    assert_eq!(shell.run(&["equiv", "sum.json", "same.json"]), (0, String::new()));
    let report = "The models differ on [9]\n  sum.json: 9\n  capped.json: 8\n";
    assert_eq!(shell.run(&["equiv", "sum.json", "capped.json"]), (1, report.into()));
    shell.ok(&["compile", ".*", "--text", "-o", "text.json"]);
    for (other, mention) in [
        ("text.json", "alphabets differ"),
        ("missing.json", "cannot read missing.json"),
        ("-", "it is empty"),
    ] {
        let (status, text) = shell.run(&["equiv", "sum.json", other]);
        assert!(status == 2 && text.contains(mention), "{text}");
    }
}

#[test]
fn models_flow_through_files_pipes_and_the_database() {
    let shell = Shell::new();
    shell.compile("sum.json", ".* [x] .*");
    let square = shell.ok(&["combine", "hadamard", "sum.json", "sum.json"]);
    let (_, id) = shell.pipe(swfa(), &["minimize", "-", "--store"], &square);
    assert!(shell.ok(&["export", id.trim(), "--format", "text"]).starts_with("3 states"));
    shell.ok(&["combine", "scale", id.trim(), "-1/2", "-o", "half.json"]);
    assert_eq!(shell.ok(&["eval", "half.json", "[1,2]", "[]"]), "-9/2\n0\n");
    assert_eq!(
        shell.pipe(swfa(), &["eval", "half.json"], "\u{FEFF}[2]\r\n\n[4]"),
        (0, "-2\n-8\n".into())
    );
    let (status, text) = shell.pipe(swfa(), &["eval", "half.json"], "[2]\n[40]\n");
    assert!(
        status == 2 && text.starts_with("-2\n") && text.contains("line 2") && text.contains("40"),
        "{text}"
    );
    assert!(shell.ok(&["learn", "--teacher", id.trim()]).contains("Confirmed by the teacher"));
}

#[test]
fn a_model_is_a_black_box_with_nested_words() {
    let (shell, server) = (Shell::new(), Server::start(&[]));
    let (url, alphabet) = (server.url(""), ["--symbols", "a,b", "--nested"]);
    let id = shell.ok(&[
        &["compile", r#".* [.* "a" "b" .*] [2 .*]*"#, "--store", "--server", &url],
        &alphabet[..],
    ]
    .concat());
    let program = ["--", env!("CARGO_BIN_EXE_swfa"), "eval", id.trim(), "--server", &url];
    shell
        .ok(&[&["learn", "--effort", "quick", "-o", "learned.json"], &alphabet[..], &program]
            .concat());
    shell.ok(&["equiv", "learned.json", id.trim(), "--server", &url]);
}

#[test]
fn att_text_needs_its_weights_named_once() {
    let shell = Shell::new();
    shell.ok(&["compile", r#"2 "b" "a"* + 3"#, "--symbols", "a,b,c", "-o", "m.json"]);
    shell.ok(&["export", "m.json", "-f", "att", "-o", "m.att"]);
    shell.ok(&["equiv", "m.json", "m.att"]);
    shell.ok(&["equiv", "m.att", "m.json"]);
    shell.ok(&["compile", r#""c""#, "--symbols", "c", "-f", "att", "-o", "c.att"]);
    let report = "The models differ on []\n  c.att: 0\n  m.att: 3\n";
    assert_eq!(
        shell.run(&["equiv", "c.att", "m.att", "--weights", "rational"]),
        (1, report.into())
    );
    assert!(
        shell
            .run(&["eval", "m.json", "--modulus", "7", "[]"])
            .1
            .contains("the options contradict it")
    );
    let (status, text) = shell.run(&["eval", "m.att", "[]"]);
    assert!(status == 2 && text.contains("--weights"), "{text}");
    assert_eq!(shell.ok(&["eval", "m.att", "--weights", "natural", r#"["b","a"]"#]), "2\n");
}

#[test]
#[ignore = "needs OpenFst"]
fn openfst_agrees_on_a_tropical_model() {
    let shell = Shell::new();
    shell.ok(&[
        "compile",
        r#"2 ["a": 1.5, "b": 4]* "b" + 9 .*"#,
        "--symbols",
        "a,b",
        "--weights",
        "tropical",
        "-o",
        "m.json",
    ]);
    shell.ok(&["export", "m.json", "-f", "att", "-o", "m.att"]);
    shell.ok(&["export", "m.json", "-f", "att-symbols", "-o", "m.syms"]);
    let tables = ["--isymbols=m.syms", "--osymbols=m.syms"];
    shell.tool("fstcompile", &[&tables[..], &["m.att", "m.fst"]].concat());
    assert!(shell.tool("fstshortestdistance", &["--reverse", "m.fst"]).starts_with("0\t2\n"));
    shell.tool("fstprint", &[&tables[..], &["m.fst", "back.att"]].concat());
    for file in ["m.json", "back.att"] {
        let values = shell.ok(&[
            "eval",
            file,
            "--weights",
            "tropical",
            r#"["a","b"]"#,
            r#"["b","b","b"]"#,
            "[]",
        ]);
        assert_eq!(values, "7/2\n9\n9\n");
    }
}

#[test]
#[ignore = "needs Graphviz and Python"]
fn names_stay_text_in_drawings() {
    let (shell, names) = (Shell::new(), [r#"a"];\N"#, "<script>&lt;", "é\u{1B}\u{FFFF}"]);
    let expression = names.map(|name| serde_json::to_string(name).unwrap()).join(" ");
    shell.ok(&["compile", &expression, "--symbols", &names.join(","), "-o", "m.json"]);
    shell.ok(&["export", "m.json", "-f", "svg", "-o", "own.svg"]);
    shell.ok(&["export", "m.json", "-f", "dot", "-o", "m.dot"]);
    shell.tool("dot", &["-Tsvg", "m.dot", "-o", "graphviz.svg"]);
    let texts =
        "import sys, xml.etree.ElementTree as x; print(*x.parse(sys.argv[1]).getroot().itertext())";
    for file in ["own.svg", "graphviz.svg"] {
        let shown = shell.tool("python3", &["-X", "utf8", "-c", texts, file]);
        for label in [r#""a\"];\\N""#, r#""<script>&lt;""#, r#""é\u001b\uffff""#] {
            assert!(shown.contains(label), "{label} is not in {file}: {shown}");
        }
    }
}
