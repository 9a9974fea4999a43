//! AT&T text, after one byte for the alphabet and one for the weights.

#![no_main]

use swfa::formats::att::{read, write};
use swfa_fuzz::{alphabet, assert_equivalent, is_small, split, through_json, weights};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(([a, w], text)) = split(input) else { return };
    let Some(model) = read(text, alphabet(a).as_ref(), weights(w)).ok().filter(is_small) else {
        return;
    };
    through_json(&model);
    // A fraction without a finite decimal is refused.
    if let Ok(written) = write(&model, false) {
        let again = read(&written, Some(model.alphabet()), weights(w));
        assert_equivalent(&model, &again.expect(&written), &written);
    }
});
