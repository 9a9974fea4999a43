//! Validators, learned with a teacher and as black boxes.

use std::time::Instant;

use swfa::automata::Word;
use swfa::formats::regex::compile;
use swfa::learn::{Effort, Settings};

use crate::common::machines::Keeper;
use crate::common::text::VALIDATORS;
use crate::heading;

pub fn measure(seed: u64) {
    heading("validator | states | with a teacher: MQ, EQ | black box: MQ | exact | CPU ms");
    for (pattern, examples) in VALIDATORS {
        let target = compile(pattern).unwrap();
        let (mut taught, mut tested) = (Keeper::new(&target), Keeper::new(&target));
        taught.teach(&taught.settings(None, seed));
        let settings = Settings {
            examples: examples.map(Word::from_text).into(),
            ..tested.settings(Some(Effort::Standard), seed)
        };
        let started = Instant::now();
        let is_exact = tested.teach(&settings).model.unwrap().minimized() == target;
        println!(
            "| `{}` | {} | {}, {} | {} | {} | {} |",
            pattern.replace('|', "\\|"),
            target.states(),
            taught.queries,
            taught.verdicts,
            tested.queries,
            if is_exact { "yes" } else { "no" },
            started.elapsed().as_millis()
        );
    }
}
