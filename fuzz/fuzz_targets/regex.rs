//! A regex to import.

#![no_main]

use swfa::formats::regex::{compile, write};
use swfa_fuzz::{assert_equivalent, is_small, through_json};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let dfa = str::from_utf8(input).ok().and_then(|pattern| compile(pattern).ok());
    let Some(model) = dfa.map(Into::into).filter(is_small) else { return };
    through_json(&model);
    if let Ok(written) = write(&model) {
        assert_equivalent(&model, &compile(&written).expect(&written).into(), &written);
    }
});
