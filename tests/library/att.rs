use proptest::prelude::*;
use swfa::automata::{Alphabet, Model, Weights};
use swfa::formats::att::{read, write, write_symbols};
use swfa::formats::expression::compile;

use crate::cases;

fn letters() -> Alphabet {
    Alphabet::finite(["a", "b"])
}

fn model(text: &str) -> Model {
    compile(text, &letters(), Weights::Rational).unwrap()
}

#[test]
fn each_way_to_write_one_automaton_reads_the_same() {
    let expected = model(r#"3/2 "a" "b"* 2"#);
    let files = [
        "0\t1\ta\ta\t1.5\n1\t1\tb\tb\n1\t2\n",
        "0 1 a 1.5\n1 1 b\n1 2",
        "\r\n  7  3  a  1.5  \r\n\r\n3 3 b 1\r\n3 2e0\r\n",
        "0 1 a 1\n0 1 a 1/2\n1 2\n1 1 b 1\n",
    ];
    for file in files {
        assert_eq!(
            read(file, None, Weights::Rational).unwrap().difference(&expected),
            Ok(None),
            "{file:?}"
        );
    }
}

#[test]
fn a_file_that_is_wrong_or_ambiguous_gets_its_line_and_the_cause() {
    let cases = [
        ("My model\n0 1 a\n", "line 1: \"My\" is not a state number"),
        ("0 1 a\n\n0 1 b x\n", "line 3: \"x\" is not a number"),
        ("0 1 a b 1\n", "line 1: its two labels differ"),
        ("0 1 a\n1 2 <eps>\n", "line 2: arcs on epsilon"),
        ("0 1 0\n", "line 1: the label 0 may be a symbol or"),
        ("0 1 2 2\n", "line 1: the fourth field may be a weight or the label"),
        ("0 1 a a 1 1\n", "line 1: there are 6 fields"),
        ("0 1 a\n1\n1 2\n", "line 3: state 1 is made final twice"),
    ];
    for (file, mention) in cases {
        let error = read(file, None, Weights::Rational).unwrap_err().to_string();
        assert!(error.contains(mention), "{file:?}: {error}");
    }
    assert!(
        read("0 1 c\n", Some(&letters()), Weights::Rational)
            .unwrap_err()
            .to_string()
            .contains("\"c\" is not among")
    );
}

#[test]
fn weights_are_exact_decimals_unless_rounding_is_asked_for() {
    assert_eq!(
        write(&model(r#"["a": -1/80, "b": 20]"#), false).unwrap(),
        "0\t1\ta\ta\t-0.0125\n0\t1\tb\tb\t20\n1\t1\n"
    );
    let third = model(r#"["a": 2/3]"#);
    assert!(write(&third, false).unwrap_err().to_string().contains("2/3"));
    assert!(write(&third, true).unwrap().contains("\t0.666666666666666667\n"));
    assert_eq!(write_symbols(&letters()).unwrap(), "<eps>\t0\na\t1\nb\t2\n");
    assert!(
        write_symbols(&Alphabet::finite(["two words"])).is_err()
            && write_symbols(&Alphabet::Text).is_err()
    );
}

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn any_text_is_a_model_that_reads_back_or_an_error(text in "([012] [012]( [ab0]){0,2}( [-2x])?\n){0,4}") {
        if let Ok(model) = read(&text, None, Weights::Rational) {
            let again = read(&write(&model, false).unwrap(), Some(model.alphabet()), Weights::Rational).unwrap();
            prop_assert_eq!(model.difference(&again), Ok(None));
        }
    }
}
