//! The DOT dialects of other tools, and broken files.

use proptest::prelude::*;
use swfa::automata::{Machine, MachineKind, Word};
use swfa::formats::dot::read;
use swfa::formats::json::ValueJson;

use crate::cases;

/// A turnstile that starts locked, which is not its first state.
const TURNSTILE: &str = r#"digraph g {
__start0 [label="" shape="none"];
open [shape="circle" label="open"];
locked [shape="circle" label="locked"];
locked -> open [label="coin / thanks"];
locked -> locked [label="push / stop"];
open -> locked [label="push / go"];
open -> open [label="coin / thanks"];
__start0 -> locked;
}"#;

fn value(machine: &Machine, word: &[&str]) -> String {
    let word: Word =
        word.iter().map(|name| machine.alphabet().position_of(name).unwrap()).collect();
    ValueJson::new(&machine.value(&word)).to_string()
}

#[test]
fn every_dialect_gives_the_same_machine() {
    let expected = read(TURNSTILE, None).unwrap();
    assert_eq!(value(&expected, &["push", "coin", "push"]), r#"["stop","thanks","go"]"#);
    let dialects = [
        TURNSTILE.replace('\n', "\r\n").replace(" / ", "/").replace(';', ""),
        format!("\u{FEFF}/* a\n -> b */ # made by hand\n{}", TURNSTILE.replace(";\n", " // \"\n").replace("digraph", "STRICT DiGraph")),
        r#"digraph G { label=""
           1 0 [color="red"] 1 0
           0 -> 1[label="coin/thanks"] 0 -> 0[label="push/stop"]
           1 -> 0[label="push/go"] 1 -> 1[label="coin/thanks"] 1 -> 1[label="coin/thanks"] }"#.into(),
        r#"digraph "a/b.dot" { s7 -> s7 [label="push/stop"]; s7 -> s0 -> s0 [label="coin/thanks"]
           s0:e -> s7:w:n [color=blue][label="push" + "/g\
o"] }"#.into(),
        r#"digraph { a; b; __start0 -> b [label=<coin<br />thanks>];
           b -> a [label=<coin<br />thanks>]; b -> b [label=<push<BR/>stop>]; a -> a [label=<<b>coin</b>/thanks>];
           a -> b [label=<<table border="0"><tr><td>push</td><td>/</td><td>go</td></tr></table>>] }"#.into(),
        r#"digraph { node [shape=point]; start; node [shape=circle]; start -> l;
           subgraph cluster { edge [label="coin/thanks"]; {l o} -> o } l -> l [label="push/stop"]; o -> l [label="push/go"] }"#.into(),
    ];
    for text in dialects {
        let machine = read(&text, None).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(machine.difference(&expected), Ok(None), "{text}");
    }
}

#[test]
fn one_edge_can_hold_several_transitions() {
    let labels = [r#"<a | b<br/>x / y &amp; z>"#, r#""a / x / y & z\nb / x / y & z""#];
    for label in labels {
        let machine = read(&format!("digraph {{ s -> s [label={label}] }}"), None).unwrap();
        assert_eq!(value(&machine, &["a", "b"]), r#"["x / y & z","x / y & z"]"#);
    }
    let listed = r#"digraph { node [shape=doublecircle] even; node [shape=circle]
        even -> odd [label="0, f(1,2)"]; odd -> even [label=0]; odd -> odd [label="f(1,2)"] }"#;
    assert_eq!(value(&read(listed, None).unwrap(), &["f(1,2)", "f(1,2)", "0"]), "true");
}

#[test]
fn files_drawn_by_hand_mean_what_they_show() {
    let odd = read("digraph { __start0 -> e; o [shape=doublecircle]; e -> o -> e [label=a]; e -> o -> e [label=b] }", None).unwrap();
    let drawn = [
        r#"i [shape=point]; o [shape=doublecircle]; i -> e [label="start"]; e -> o -> e [label="a,b"]"#,
        r#"legend [shape=note]; e; o [peripheries=2]; e -> o [label="a, b", dir=both]"#,
        r#"o [shape=doublecircle]; e -> Start [dir=back]; o -> e -> o [label="a\nb"]"#,
    ];
    for text in drawn {
        assert_eq!(
            read(&format!("digraph {{ {text} }}"), None).unwrap().difference(&odd),
            Ok(None),
            "{text}"
        );
    }
    for label in [r#""a/0, b/1""#, "<a/0<br/>b/1>"] {
        let machine = read(&format!("digraph {{ s -> s [label={label}] }}"), None).unwrap();
        assert_eq!(value(&machine, &["b", "a"]), r#"["1","0"]"#);
    }
    let ports = read(
        r#"digraph { s [shape=record, label="{ <f0> s | <f1> 1 }"]; s -> s [label=x] }"#,
        None,
    );
    assert_eq!(value(&ports.unwrap(), &[]), r#"["1"]"#);
}

#[test]
fn slashes_bars_and_commas_can_be_part_of_a_name() {
    let machine = read(
        r#"digraph { s -> s [label="GET /a,b / |200|OK|"]; s -> s [label="PUT / no"] }"#,
        None,
    )
    .unwrap();
    assert_eq!(value(&machine, &["GET /a,b"]), r#"["|200|OK|"]"#);
}

#[test]
fn the_kind_is_told_from_the_graph() {
    let partial = read("digraph { a -> b [label=1]; b [shape=doublecircle] }", None).unwrap();
    assert_eq!(
        (value(&partial, &["1"]), value(&partial, &["1", "1"])),
        ("true".into(), "false".into())
    );
    let moore = r#"digraph { a [label="{a|low}"]; b [label="b|high", shape=record]; a -> b -> a [label=flip] }"#;
    assert_eq!(value(&read(moore, None).unwrap(), &["flip"]), r#"["low","high"]"#);
    let doubling = read(
        r#"digraph { a -> a [label="x/x x"]; a -> a [label="y/"] }"#,
        Some(MachineKind::Transducer),
    );
    assert_eq!(value(&doubling.unwrap(), &["y", "x"]), r#"["x","x"]"#);
}

#[test]
fn a_broken_file_gets_the_line_and_the_cause() {
    let broken = |from: &str, to: &str| TURNSTILE.replacen(from, to, 1);
    let cases = [
        (broken("push / go\"", "push / go"), "Is a label left open on line 7"),
        (broken("stop\"]", "stop\""), "line 7: expected `=` after \"open\""),
        (
            broken("locked -> open", "locked -- open"),
            "line 5: expected a statement or `}`, but found `--`",
        ),
        (broken("locked -> open", "locked -> "), "line 5: expected a state after `->`"),
        (broken("}", ""), "line 9: expected a statement or `}`, but found the end"),
        (broken("digraph", "graph"), "line 1: expected `digraph`"),
        (broken("push / go", "push"), "line 7: the label \"push\" has no `/`"),
        (broken("[label=\"push / go\"]", ""), "line 7: the transition has no label"),
        (
            broken("push / go", "coin / go"),
            "line 8: state open already has another transition on \"coin\", on line 7",
        ),
        (broken("open -> locked", "//"), "line 3: state open has no transition on \"push\""),
        (broken("}", "__start0 -> open }"), "line 10: a second state is marked as initial"),
        (broken("\"circle\"", "doublecircle"), "line 3: this state accepts as in a DFA"),
        (broken("\"push / go\"", "<push<br/>go"), "Is a label left open on line 7"),
        (broken("open [", "/* ["), "line 3: this comment never ends"),
        (format!("{TURNSTILE}\n{TURNSTILE}"), "line 11: expected nothing after"),
        ("digraph { a -> a [label=x] }".into(), "line 1: the label \"x\" has no output"),
        ("digraph { a }".into(), "no transitions"),
        (
            "digraph { p -> q; q -> q [label=a]; q [shape=doublecircle] }".into(),
            "line 1: the transition has no label",
        ),
        (
            "digraph { q [shape=doublecircle]; p -> q [label=a] }".into(),
            "the first one, q, does not reach p",
        ),
        ("digraph { p -> q [label=ε]; q [shape=doublecircle] }".into(), "no ε-transition"),
        (format!("digraph {}", "{".repeat(100_000)), "nested more than 64 deep"),
    ];
    for (text, expected) in cases {
        let error = read(&text, None).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_label_counts_toward_the_limit_wherever_it_is_shared() {
    let (long, names) = ("x".repeat(100_000), Vec::from_iter((0..3000).map(|n| n.to_string())));
    let graphs = [
        format!("node [label=\"q|{long}\"]; {} -> 0 [label=a]", names.join(" -> ")),
        format!("edge [label=\"a/{long}\"]; {} -> 0", names.join(" -> ")),
        format!("p -> p [label=\"{}/{long}\"]", names.join(",")),
        format!("p -> p [label=<{}<br/>{long}>]", names.join(" | ")),
    ];
    for graph in graphs {
        let error = read(&format!("digraph {{ {graph} }}"), None).err();
        assert!(error.is_some_and(|error| error.cause.contains("labels are past the limit")));
    }
}

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn damage_ends_in_a_machine_or_an_error(
        edits in prop::collection::vec((0..TURNSTILE.len(), 0..12usize, "[\"<>\\[\\]{}/\\\\,;:=é&#\n-]{0,2}"), 1..4),
    ) {
        let mut text: Vec<char> = TURNSTILE.chars().collect();
        for (start, length, new) in edits {
            text.splice(start.min(text.len())..(start + length).min(text.len()), new.chars());
        }
        match read(&String::from_iter(text), None) {
            Ok(machine) => prop_assert_eq!(read(&swfa::formats::dot::write(&machine), None).unwrap(), machine),
            Err(error) => prop_assert!(error.cause.starts_with("line ") || error.cause.contains("no transitions"), "{}", error),
        }
    }
}
