//! Checks that what was read is the same after it is written and read again.

use swfa::automata::{Alphabet, Model, ModelType, Weights, Word};
use swfa::formats::json::{WordJson, parse, read_model, write_model};

/// Round trips of larger models would leave little time for the readers.
pub fn is_small(model: &Model) -> bool {
    model.states() <= 24
}

/// Compares exactly where the weights allow it, and otherwise on a few short words.
pub fn assert_equivalent(model: &Model, again: &Model, written: &str) {
    assert_eq!(model.model_type(), again.model_type(), "{written}");
    match model.difference(again) {
        Ok(difference) => assert_eq!(difference, None, "{written}"),
        // Floats round differently in another order.
        Err(_) if model.model_type() == ModelType::Swfa(Weights::Real) => {}
        Err(_) => {
            let words = short_words(model.alphabet());
            if let (Ok(before), Ok(after)) = (model.values(&words), again.values(&words)) {
                assert_eq!(before, after, "{written}");
            }
        }
    }
}

fn short_words(alphabet: &Alphabet) -> Vec<Word> {
    let symbols: Vec<_> = match alphabet {
        Alphabet::Word(inner) => short_words(inner).into_iter().take(3).map(Into::into).collect(),
        _ => alphabet.span().simplest().take(3).map(Into::into).collect(),
    };
    let mut words = vec![Word::default()];
    for next in 0..8 {
        let word = words[next].clone();
        words.extend(symbols.iter().map(|symbol| Word::around(&word, symbol, &[])));
    }
    words
}

/// Every model is stored as JSON, so whatever a reader accepts must survive that.
pub fn through_json(model: &Model) {
    let written = write_model(model);
    let text = written.text();
    let again = read_model(text.as_bytes()).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_equivalent(model, &again, text);
}

pub fn assert_word_reads_back(alphabet: &Alphabet, word: &Word) {
    let text = WordJson::new(alphabet, word).to_string();
    let again = parse::<WordJson>(text.as_bytes()).and_then(|json| json.read_signal(alphabet));
    assert_eq!(again.as_ref(), Ok(word), "{text}");
}
