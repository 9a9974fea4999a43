//! An expression, after one byte for the alphabet and one for the weights.

#![no_main]

use swfa::formats::expression::{compile, write};
use swfa_fuzz::{alphabet, assert_equivalent, is_small, split, through_json, weights};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(([a, w], text)) = split(input) else { return };
    let Some(alphabet) = alphabet(a) else { return };
    let Some(model) = compile(text, &alphabet, weights(w)).ok().filter(is_small) else { return };
    through_json(&model);
    // An expression can be far longer than its model.
    if let Some(written) = write(&model).ok().filter(|written| written.len() <= 2000) {
        let again = compile(&written, &alphabet, weights(w));
        assert_equivalent(&model, &again.expect(&written), &written);
    }
});
