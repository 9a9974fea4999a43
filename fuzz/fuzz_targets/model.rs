//! A model in JSON. The same text is also read as an exact number.

#![no_main]

use swfa::algebra::Rational;
use swfa::formats::json::read_model;
use swfa_fuzz::{is_small, through_json};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some(model) = read_model(input).ok().filter(is_small) {
        through_json(&model);
    }
    if let Some(number) = str::from_utf8(input).ok().and_then(|text| text.parse::<Rational>().ok())
    {
        assert_eq!(number.to_string().parse(), Ok(number));
    }
});
