//! A file of measurements or draws (CSV, JSON Lines, PAutomaC), after one byte for the alphabet
//! and one whose low bits say which columns are named.

#![no_main]

use swfa::automata::Value;
use swfa::formats::data::real::{Columns, Rows, is_real};
use swfa::formats::json::ValueJson;
use swfa_fuzz::{alphabet, assert_word_reads_back, split};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(([a, named], text)) = split(input) else { return };
    is_real(text);
    let has = |bit: u8| named & bit != 0;
    let columns = Columns {
        inputs: if has(1) { vec!["a".into(), "b".into()] } else { Vec::new() },
        output: has(2).then(|| "c".into()),
        trace: has(4).then(|| "d".into()),
        is_output_optional: has(8),
    };
    let mut rows = Rows::default();
    let Ok(data) = rows.add("file", text, &columns).and_then(|()| rows.finish(alphabet(a))) else {
        return;
    };
    let runs = data.runs();
    for word in runs.iter().map(|run| &run.word).chain(&data.sample) {
        assert_word_reads_back(&data.alphabet, word);
    }
    for &value in runs.iter().flat_map(|run| &run.values) {
        assert_eq!(ValueJson::new(&Value::Real(value)).real(), Ok(value));
    }
});
