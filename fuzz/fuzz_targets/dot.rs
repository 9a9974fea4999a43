//! DOT, after one byte for the kind of machine.

#![no_main]

use swfa::formats::dot::{is_dot, read, write};
use swfa_fuzz::{assert_equivalent, machine_kind, split, through_json};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(([kind], text)) = split(input) else { return };
    let is_recognized = is_dot(text);
    let Ok(machine) = read(text, machine_kind(kind)) else { return };
    assert!(is_recognized);
    let written = write(&machine);
    let (model, again) = (machine.into(), read(&written, None).expect(&written).into());
    assert_equivalent(&model, &again, &written);
    through_json(&model);
});
