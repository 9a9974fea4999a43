//! Real and vector alphabets in models, and files of measurements.

use proptest::prelude::*;
use serde_json::json;
use swfa::automata::{Combination, Model, Symbol, Value, Weights, Word};
use swfa::formats::data::real::{Columns, Measurements, Rows, is_real};
use swfa::formats::json::{read_model, write_model};
use swfa::formats::{Format, expression, plot};

use crate::cases;
use crate::common::real::{UNIT, random_system, signal};
use crate::common::seeded;

fn value(model: &Model, word: &Word) -> f64 {
    let Value::Real(value) = model.values(std::slice::from_ref(word)).unwrap()[0] else { panic!() };
    value
}

fn read(text: &str, inputs: &[&str], output: Option<&str>) -> Result<Measurements, String> {
    let columns = Columns {
        inputs: inputs.iter().map(|&name| name.into()).collect(),
        output: output.map(Into::into),
        ..Columns::default()
    };
    let mut rows = Rows::default();
    rows.add("f", text, &columns)
        .and_then(|()| rows.finish(None))
        .map_err(|invalid| invalid.to_string())
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn real_symbols_keep_their_value_and_order(a: f64, b: f64) {
        prop_assert_eq!(Symbol::from_real(a).real(), a);
        prop_assert_eq!(Some(Symbol::from_real(a).cmp(&Symbol::from_real(b))), a.partial_cmp(&b));
    }

    #[test]
    fn real_models_are_written_read_and_combined(seed: u64, states in 1..4usize) {
        let mut random = seeded(seed);
        let (swfa, word) = (random_system(&UNIT, states, 2, &mut random), signal(&UNIT, 4, &mut random));
        let (plain, model) = (swfa.value(&word), Model::from(swfa));
        prop_assert_eq!(&read_model(write_model(&model).text().as_bytes()).unwrap(), &model);
        let compiled = expression::compile(&expression::write(&model).unwrap(), &UNIT, Weights::Real).unwrap();
        let square = model.combine(Combination::Hadamard, &model).unwrap();
        for (own, expected) in [(value(&model, &word), plain), (model.simulate(&word).unwrap()[3], plain), (value(&compiled, &word), plain), (value(&square, &word), plain * plain)] {
            prop_assert!((own - expected).abs() < 1e-9 * (1.0 + expected.abs()));
        }
    }

    #[test]
    fn no_text_panics_a_reader(text in "(u,y\n|2 3\n|word;value\n|)[-0-9.,;e \"\\[\\]{}:wnauy\n\t]{0,40}") {
        let verdict = (is_real(&text), read(&text, &[], None));
        prop_assert!(verdict.1.err().is_none_or(|error| !error.is_empty()));
    }
}

#[test]
fn borders_of_reals_are_floats() {
    let model =
        expression::compile("[x <= -0.5: 1, 0.25 <= x < 0.5: x]", &UNIT, Weights::Real).unwrap();
    let again =
        expression::compile(&expression::write(&model).unwrap(), &UNIT, Weights::Real).unwrap();
    for model in [read_model(write_model(&model).text().as_bytes()).unwrap(), again] {
        let values =
            [-0.5, (-0.5f64).next_up(), 0.25, 0.5].map(|x| value(&model, &Word::from_reals([x])));
        assert_eq!(values, [1.0, 0.0, 0.25, 0.0]);
    }
    assert!(
        expression::compile("[x]", &UNIT, Weights::Rational)
            .unwrap_err()
            .cause
            .contains("needs real weights")
    );
}

#[test]
fn guards_over_vectors_are_sums_of_terms() {
    let model = |powers| {
        let terms =
            json!([{"powers": powers, "coefficient": 0.5}, {"powers": [0, 0], "coefficient": 1}]);
        let model = json!({"kind": "swfa", "alphabet": {"type": "vector", "min": [0, 0], "max": [5, 5]}, "weights": {"type": "real"},
            "initial": [1], "final": [1], "transitions": [{"from": 0, "to": 0, "guard": {"type": "multivariate", "terms": terms}}]});
        read_model(model.to_string().as_bytes())
    };
    let (one, word) =
        (model(json!([1, 2])).unwrap(), Word::from_iter([Symbol::from_reals([2.0, 3.0])]));
    let [sum, square] = [Combination::Sum, Combination::Hadamard]
        .map(|operation| one.combine(operation, &one).unwrap());
    assert_eq!([&one, &sum, &square].map(|model| value(model, &word)), [10.0, 20.0, 100.0]);
    assert_eq!(read_model(write_model(&square).text().as_bytes()).unwrap(), square);
    assert!(Format::Text.write(&one).unwrap().contains("1 + 0.5*x1*x2^2"));
    assert_eq!(model(json!([1])).unwrap_err().field, "transitions[0].guard.terms[0].powers");
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = read("time,Flow,level\n0,0.5,1.25\n1,-2,3e-1\n", &["flow"], Some("level")).unwrap();
    assert_eq!(
        (clean.traces[0].word.reals().collect(), &clean.traces[0].values),
        (vec![0.5, -2.0], &vec![1.25, 0.3])
    );
    for text in [
        "\u{FEFF}Pump test\r\n\r\ntime;FLOW;Level;\r\n0;0,5;1,25;\r\n;;;\r\n1;-2;0,3;\r\n",
        "time\tflow\tlevel\n0\t0,5\t1,25\n\n1\t-2\t0,3\n2\t\t\n",
        "\"time\", \"flow\", \"level\"\r0, 0.5, 1.25\r1, -2.0, .3",
        "time,flow,level\n0,\"0,5\",\"1,25\"\ntime,flow,level\n1,-2,\"0,3\"\n",
    ] {
        assert_eq!(read(text, &["flow"], Some("level")).unwrap().traces, clean.traces, "{text}");
    }
}

#[test]
fn each_layout_is_recognized() {
    let shape = |text: &str| {
        let Measurements { alphabet, pairs, traces, sample, .. } = read(text, &[], None).unwrap();
        assert!(is_real(text), "{text}");
        (alphabet.to_string(), [pairs.len(), traces.len(), sample.len()])
    };
    assert_eq!(
        shape("run,u,y\na,0,1\nb,10,2\na,5,3\n"),
        ("the reals from -1 to 11".into(), [0, 2, 0])
    );
    assert_eq!(
        shape("input,output\non,0.5\noff,2\n"),
        (r#"the symbols "off", "on""#.into(), [0, 1, 0])
    );
    assert_eq!(shape("word,value\n,2\n0 10,3\n"), ("the reals from -1 to 11".into(), [2, 0, 0]));
    assert_eq!(
        shape("{\"word\":[],\"value\":2}\n{\"word\":[[0,0],[10,20]],\"values\":[1,2]}").1,
        [1, 1, 0]
    );
    assert_eq!(
        shape(r#"{"word":["-2.5","7.5"],"value":2}"#),
        ("the reals from -3.5 to 8.5".into(), [1, 0, 0])
    );
    assert_eq!(shape("3 3\n0\n2 0 1\n1 0\n"), (r#"the symbols "0", "1", "2""#.into(), [0, 0, 3]));
    assert_eq!(shape("\"ab\"\n{\"word\":\"\"}\n"), ("text".into(), [0, 0, 2]));
    for machine in [
        "2 2\n1 2 0 1\n0 0\n",
        "input,output\na,1\nb,2\n",
        "word,value\na,1\nb,0.0\n",
        "{\"word\":[1],\"value\":1}",
    ] {
        assert!(!is_real(machine), "{machine}");
    }
}

#[test]
fn a_bad_cell_is_named_by_line_and_column() {
    for (text, mention) in [
        ("u,y\n1,2\n\n3,NaN\n", "line 4: column \"y\": \"NaN\" is not a finite number"),
        ("u,y\n1,2\n-inf,1\n", "line 3: column \"u\": \"-inf\""),
        ("u,y\n1e999,2\n", "line 2: column \"u\""),
        ("u,y\n1,\n2,3\n", "line 2: column \"y\": the cell is empty"),
        ("u,y,t\n1,2,0\n3,4\n", "line 3: column \"t\": the row has 2 cells"),
        ("u,y\n1,2,5\n", "line 2: column 3: the row has 3 cells"),
        ("u\ty\n1\t1,250\n", "line 2: column \"y\": the comma"),
        ("u,y,Y\n1,2,3\n", "line 1: column \"y\": this name is used twice"),
        ("a,b\n1,2\n", "line 1: say which of the columns [\"a\", \"b\"]"),
        ("{\"word\":[1],\"value\":null}", "line 1: value: \"null\" is not a finite number"),
        ("{\"word\":[1],\"values\":[1,2]}", "line 1: there are 2 values for 1 inputs"),
        ("{\"word\":[[1,2],[3]],\"value\":2}", "line 1: [3.0] is not among"),
        ("{\"word\":[1],\"vlaue\":2}", "line 1: there are other fields"),
        ("2 2\n1 0\n2 1 7\n", "line 3: column 3: \"7\" is not one of the 2 symbols"),
        ("3 2\n1 0\n", "announces 3 words"),
        ("{\"word\":[1],\"value\":NaN}", "NaN and infinity are refused"),
        ("[\n{\"word\":[1],\"value\":2}\n]", "one object on each line"),
    ] {
        let error = read(text, &[], None).err().unwrap_or_default();
        assert!(error.contains(mention), "{text}: {error}");
    }
    assert!(
        read("Title\nu,y\n1,2\n", &["u"], Some("z"))
            .err()
            .unwrap()
            .contains("line 2: there is no column \"z\" among [\"u\", \"y\"]")
    );
}

#[test]
fn a_chart_is_small_and_keeps_a_name_as_text() {
    let values = Vec::from_iter((0..200_000).map(f64::from));
    for svg in [plot::over_time, plot::against_each_other]
        .map(|draw| draw("<b>&\u{1}", &values, &values).unwrap())
    {
        assert!(
            svg.contains("&lt;b&gt;&amp;")
                && !svg.contains("<b>")
                && !svg.contains('\u{1}')
                && svg.len() < 400_000
        );
    }
    assert!(plot::over_time("flat", &[2.0], &[2.0]).unwrap().contains("simulated"));
}
