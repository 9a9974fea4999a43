use proptest::prelude::*;
use serde_json::{Value, json};
use swfa::algebra::{PrimeField, Rationals};
use swfa::automata::{Alphabet, GuardClass, Model, Weights};
use swfa::formats::Format;
use swfa::formats::expression::compile;
use swfa::formats::json::{WordJson, parse, read_model, write_model};

use crate::cases;
use crate::common::{Recipe, SHORT, difference, random_word, seeded};

fn shapes() -> impl Strategy<Value = (Alphabet, GuardClass)> {
    proptest::sample::select(vec![
        (Alphabet::finite(["a", "", "\"\\\n", "é"]), GuardClass::Table),
        (SHORT, GuardClass::Polynomial),
        (Alphabet::Integer { min: i64::MIN, max: i64::MAX }, GuardClass::Intervals),
        (Alphabet::Text, GuardClass::Piecewise),
    ])
}

/// Replaces the `index`th value of a document, counting depth first.
fn replace(json: &mut Value, index: &mut usize, with: &Value) {
    if *index == 0 {
        *json = with.clone();
    }
    *index = index.wrapping_sub(1);
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| replace(item, index, with)),
        Value::Object(fields) => fields.values_mut().for_each(|field| replace(field, index, with)),
        _ => {}
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn a_model_reads_back_as_written((alphabet, class) in shapes(), states in 0..4usize, seed: u64) {
        let recipe = Recipe { magnitude: 2, ..Recipe::dense(alphabet, class, states, 2) };
        let swfa = recipe.draw(PrimeField::new(7).unwrap(), &mut seeded(seed));
        let written = write_model(&swfa.clone().into());
        let read = read_model(written.text().as_bytes()).unwrap();
        prop_assert_eq!(write_model(&read).text().to_owned(), written.text());
        let Model::Modular(read) = read else { panic!("the weights changed") };
        prop_assert_eq!(difference(&swfa, &read), None);
    }

    #[test]
    fn a_word_reads_back_as_written((alphabet, _) in shapes(), seed: u64) {
        let word = random_word(&alphabet, 6, &mut seeded(seed));
        let text = WordJson::new(&alphabet, &word).to_string();
        prop_assert_eq!(parse::<WordJson>(text.as_bytes()).unwrap().read(&alphabet), Ok(word));
    }

    #[test]
    fn a_damaged_model_is_refused_or_usable((alphabet, class) in shapes(), mut index in 1..70usize, junk in 0..8usize, seed: u64) {
        let model = Recipe::dense(alphabet, class, 2, 1).draw(Rationals, &mut seeded(seed)).into();
        let mut json: Value = serde_json::from_str(write_model(&model).text()).unwrap();
        replace(&mut json, &mut index, &json!([null, -1, 2, 0.5, "x", "table", [], {}])[junk]);
        match read_model(json.to_string().as_bytes()) {
            Ok(model) => prop_assert!(model.values(&[random_word(model.alphabet(), 3, &mut seeded(seed))]).is_ok()),
            Err(invalid) => prop_assert!(!invalid.field.is_empty(), "{invalid} names no field"),
        }
    }
}

#[test]
fn symbols_cannot_write_to_the_terminal() {
    let alphabet = Alphabet::finite(["\u{1B}[2J", "two\nlines"]);
    let page = Format::Text
        .write(
            &Recipe::dense(alphabet, GuardClass::Table, 1, 0)
                .draw(Rationals, &mut seeded(1))
                .into(),
        )
        .unwrap();
    assert_eq!(page.lines().count(), 4);
    assert!(!page.contains('\u{1B}'), "{page}");
}

#[test]
fn a_graph_with_very_many_paths_is_drawn() {
    let dense =
        Recipe::dense(SHORT, GuardClass::Polynomial, 16, 1).draw(Rationals, &mut seeded(1)).into();
    let diamonds = compile("([x] [x] + [x^2] [x^2]){22}", &SHORT, Weights::Tropical).unwrap();
    for (model, arrows) in [(dense, 16 * 16), (diamonds, 4 * 22)] {
        assert!(Format::Svg.write(&model).unwrap().matches("url(#head)").count() > arrows);
    }
}
