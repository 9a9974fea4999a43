//! Learning DFAs over text and integers.

use proptest::prelude::*;
use rand::RngExt;
use swfa::algebra::Random;
use swfa::automata::{Alphabet, Machine, Word};
use swfa::formats::regex::compile;
use swfa::learn::{Effort, Settings, Stop};

use crate::cases;
use crate::common::machines::Keeper;
use crate::common::seeded;
use crate::common::text::{AWKWARD, VALIDATORS, random_pattern};

/// Its borders are at the same shares of any range.
fn thresholds(min: i64, max: i64, states: usize, random: &mut Random) -> Machine {
    let at = |share: f64| (min as f64 + share * (max as f64 - min as f64)) as i64;
    let mut starts: Vec<i64> =
        (0..4).map(|_| at(random.random()).clamp(min, max)).chain([min]).collect();
    starts.sort_unstable();
    starts.dedup();
    let targets =
        (0..states * starts.len()).map(|_| random.random_range(0..states as u32)).collect();
    Machine::symbolic(
        Alphabet::Integer { min, max },
        starts,
        0,
        targets,
        (0..states).map(|state| state % 2 == 1),
    )
    .minimized()
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn any_regex_is_learned_from_a_teacher(seed: u64) {
        let target = compile(&random_pattern(&Vec::from_iter(AWKWARD.chars()), 3, &mut seeded(seed))).unwrap();
        prop_assume!(target.states() < 40);
        let mut keeper = Keeper::new(&target);
        prop_assert_eq!(keeper.teach(&keeper.settings(None, seed)).model.unwrap().minimized(), target.clone());
    }

    #[test]
    fn borders_are_found_in_any_range(seed: u64, range in 0..4usize, states in 1..8usize) {
        let (min, max) = [(5, 5), (-3, 9), (1000, 1 << 40), (i64::MIN, i64::MAX)][range];
        let target = thresholds(min, max, states, &mut seeded(seed));
        let mut keeper = Keeper::new(&target);
        prop_assert_eq!(keeper.teach(&keeper.settings(None, seed)).model.unwrap().minimized(), target.clone());
    }
}

#[test]
fn a_wide_alphabet_costs_one_search_for_each_border() {
    for effort in [None, Some(Effort::Quick)] {
        let [narrow, wide] = [1 << 12, 1 << 60].map(|max| {
            let target = thresholds(0, max, 12, &mut seeded(1));
            let mut keeper = Keeper::new(&target);
            assert_eq!(
                keeper.teach(&keeper.settings(effort, 1)).model.unwrap().minimized(),
                target
            );
            keeper.queries
        });
        assert!(wide < 2 * narrow + 400, "{narrow} {wide}");
    }
}

#[test]
fn validators_are_learned_exactly_from_three_examples() {
    for (pattern, examples) in VALIDATORS {
        let target = compile(pattern).unwrap();
        let mut keeper = Keeper::new(&target);
        let settings = Settings {
            examples: examples.map(Word::from_text).into(),
            ..keeper.settings(Some(Effort::Standard), 1)
        };
        assert_eq!(keeper.teach(&settings).model.unwrap().minimized(), target, "{pattern}");
        assert!(keeper.queries < 1000 * target.states().max(8));
    }
}

#[test]
fn without_an_accepted_word_there_is_no_success() {
    let halt = |pattern| {
        let target = compile(pattern).unwrap();
        let mut keeper = Keeper::new(&target);
        keeper.teach(&keeper.settings(Some(Effort::Standard), 1)).halt
    };
    let halted = halt("[0-9]{4}-[0-9]{2}-[0-9]{2}T").unwrap();
    assert!(halted.stop == Stop::NeedsExample && halted.detail.contains("example"));
    assert_eq!(halt("[0-9]{5}"), None);
}
