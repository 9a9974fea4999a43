//! A file of labelled words (CSV, JSON Lines, Abbadingo) or a plain list, after one byte for the
//! alphabet and one for the kind of machine.

#![no_main]

use swfa::automata::ModelType;
use swfa::formats::data::{Dataset, Rows};
use swfa::formats::json::{ValueJson, ValueReader};
use swfa_fuzz::{alphabet, assert_word_reads_back, machine_kind, split};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(([a, kind], text)) = split(input) else { return };
    let mut rows = Rows::default();
    let added = rows.add_labelled("file", text).or_else(|_| rows.add_list("list", text, true));
    let dataset = added.and_then(|()| rows.finish(machine_kind(kind), alphabet(a)));
    let Ok(Dataset { kind, alphabet, examples }) = dataset else { return };
    let mut values = ValueReader::new(ModelType::Machine(kind));
    for (word, value) in examples {
        assert_word_reads_back(&alphabet, &word);
        assert_eq!(values.read(&ValueJson::new(&value), word.len()), Ok(value));
    }
});
