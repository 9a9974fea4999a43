//! Files of examples, as tools and spreadsheets save them.

use swfa::automata::{Alphabet, MachineKind};
use swfa::formats::data::{Dataset, Rows};
use swfa::formats::json::{ValueJson, WordJson};

fn read(text: &str, alphabet: Option<Alphabet>) -> Result<(MachineKind, String), String> {
    let mut rows = Rows::default();
    let dataset = rows.add_labelled("file", text).and_then(|()| rows.finish(None, alphabet));
    let Dataset { kind, alphabet, examples } = dataset.map_err(|error| error.to_string())?;
    let examples = examples.iter().map(|(word, value)| {
        format!("{} {}", WordJson::new(&alphabet, word), ValueJson::new(value))
    });
    Ok((kind, Vec::from_iter(examples).join("; ")))
}

#[test]
fn labelled_strings_are_the_same_in_every_form() {
    let files = [
        "word,label\n\"a,b\",true\n c,false\n",
        "\u{FEFF}My examples\r\n\r\nValid;Note; String \r\nYES;x;a,b\r\n;;\r\n0;; c\r\n1;again;a,b\r\n",
        "label; word\ntrue; a,b\nfalse;  c",
        "text\tclass\ra,b\tvalid\r c\tinvalid",
        "{\"word\":\"a,b\",\"value\":true}\n\n{\"label\":0,\"string\":\" c\",\"id\":7}",
    ];
    for text in files {
        assert_eq!(
            read(text, None),
            Ok((MachineKind::Dfa, r#""a,b" true; " c" false"#.into())),
            "{text}"
        );
    }
}

#[test]
fn words_of_symbols_are_the_same_in_every_form() {
    let expected = Ok((MachineKind::Dfa, r#"["1","0"] true; [] false"#.into()));
    assert_eq!(read("3 2\r\n1 2 1 0\r\n-1 1 1\r\n0 0\r\n\r\n", None), expected);
    assert_eq!(
        read("{\"word\":[\"1\",\"0\"],\"value\":true}\n{\"word\":[],\"value\":false}", None),
        expected
    );
    for text in ["word,label\n1 0,1\n,0", "word,label\n10,1\n,0"] {
        assert_eq!(read(text, Some(Alphabet::finite(["0", "1"]))), expected);
    }
}

#[test]
fn traces_are_the_same_in_every_form() {
    let files = [
        "trace,input,output\n1,coin,ok\n2,push,no\n1,push,go\n",
        "Inputs;Outputs\ncoin push;ok go\npush;no",
        "{\"word\":[\"coin\",\"push\"],\"value\":[\"ok\",\"go\"]}\n{\"inputs\":[\"push\"],\"outputs\":[\"no\"]}",
    ];
    for text in files {
        assert_eq!(
            read(text, None),
            Ok((MachineKind::Mealy, r#"["coin","push"] ["ok","go"]; ["push"] ["no"]"#.into()))
        );
    }
}

#[test]
fn a_broken_file_gets_the_line_and_the_cause() {
    let cases = [
        (
            "word,label\n\nx,1\r\n\r\n\"y\ny\",1\nx,0",
            r#"file: line 7: "x" is invalid here, but valid on line 3 of file"#,
        ),
        ("word,label\nx,maybe", "line 2: the label \"maybe\""),
        ("word,label\nx,y,1", "line 2: it has 3 cells, but the header has 2"),
        ("x\ny", "no header"),
        ("[\n{\"word\":\"a\",\"value\":true}\n]", "one object on each line"),
        ("word,value,valid\nab,1,false", r#"["value", "valid"] could each be meant"#),
        ("test,input,output\n1,a,x\n2,a,x\n2,b,y", "line 4: the column \"test\" repeats"),
        ("input,output\na,x\n\na,x", "line 4: there is a gap"),
        (
            "inputs,outputs\na b,x y\na,z",
            r#"line 2: output 1 is "x", but after the same inputs it is "z" in the trace on line 3"#,
        ),
        ("w\0o\0", "UTF-16"),
        ("word,label", "no examples"),
        (" \n", "it is empty"),
        ("inputs,outputs\na,x\na b,x", "line 3: the value has length 1, but the word has length 2"),
        ("2 2\n1 1 0", "line 1: the header announces 2 words, but 1 follow"),
        ("1 2\n1 3 0 1", "line 2: the length is \"3\", but 2 symbols follow"),
        ("{\"word\":\"a\",\"value\":true}\n{\"word\":\"b\"}", "line 2: missing field `value`"),
        (
            "{\"word\":\"a\",\"value\":true}\n{\"word\":[\"b\"],\"value\":true}",
            "line 2: this is no word over text",
        ),
    ];
    for (text, expected) in cases {
        let error = read(text, None).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
