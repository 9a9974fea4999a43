//! Regexes to DFAs and back.

use proptest::prelude::*;
use swfa::automata::{Alphabet, Machine, Model};
use swfa::formats::json::{read_model, write_model};
use swfa::formats::regex::{compile, write};

use crate::cases;
use crate::common::seeded;
use crate::common::text::{AWKWARD, accepts, probes, random_pattern};

/// The regex that is found from the automaton alone.
fn rewritten(dfa: &Machine) -> String {
    write(&dfa.clone().without_regex().into()).unwrap()
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn a_dfa_and_its_regexes_match_what_rust_matches(seed: u64, is_awkward: bool) {
        let (random, characters) = (&mut seeded(seed), Vec::from_iter(if is_awkward { AWKWARD } else { "abc" }.chars()));
        let pattern = random_pattern(&characters, 3, random);
        let dfa = compile(&pattern).unwrap();
        prop_assume!(dfa.states() < 12);
        let patterns = [pattern.clone(), write(&dfa.clone().into()).unwrap(), rewritten(&dfa)];
        for pattern in &patterns {
            let engine = regex::Regex::new(&format!("^(?:{pattern})$")).unwrap();
            for text in probes(&dfa, &characters, random) {
                prop_assert_eq!(accepts(&dfa, &text), engine.is_match(&text), "{} on {:?}", pattern, text);
            }
            prop_assert_eq!(&compile(pattern).unwrap(), &dfa);
        }
        prop_assert_eq!(dfa.regex().unwrap().tidied().to_dfa().unwrap(), dfa.clone());
        let model = Model::from(dfa);
        prop_assert_eq!(read_model(write_model(&model).text().as_bytes()).unwrap(), model);
    }

    #[test]
    fn a_difference_between_regexes_is_real(seed: u64) {
        let random = &mut seeded(seed);
        let [a, b] = [(); 2].map(|()| compile(&random_pattern(&['a', 'c', '\u{E000}'], 2, random)).unwrap());
        match a.difference(&b).unwrap() {
            Some(word) => prop_assert_ne!(a.value(&word), b.value(&word)),
            None => prop_assert_eq!(a, b),
        }
    }
}

#[test]
fn a_regex_from_an_automaton_reads_as_a_person_writes_it() {
    let patterns = [
        r"(([1-9]?[0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-5])\.){3}([1-9]?[0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-5])",
        r"[+-]?(0|[1-9][0-9]*)(\.[0-9]+)?([Ee][+-]?[0-9]+)?",
        "[0-9]{4}( [0-9]:[0-5][0-9])?",
        "[0-9a-f]{8}(-[0-9a-f]{4}){3}",
        "[a-z][0-9a-z_]{2,300}",
        r"https?://[^\n/]+",
        r"[\s\S]*",
        r"[^\s\S]",
        "()",
    ];
    for pattern in patterns {
        assert_eq!(rewritten(&compile(pattern).unwrap()), pattern);
    }
}

#[test]
fn classes_and_anchors_have_one_meaning() {
    let same = [
        (r"^\d\w[\s,]\D$", r"[0-9][0-9A-Za-z_][\t-\r ,][^0-9]"),
        (r"\A(?P<x>a.)+?\Z|^b{,2}", r"(a[^\n])+|b?b?"),
        (r"(?i)a[\<\>]\/", "[Aa][<>]/"),
    ];
    for (pattern, plain) in same {
        assert_eq!(compile(pattern).unwrap(), compile(plain).unwrap(), "{pattern}");
    }
    assert!(accepts(&compile(r"(?u)\d").unwrap(), "٣") && !accepts(&compile(r"\d").unwrap(), "٣"));
}

#[test]
fn what_is_not_regular_is_refused_by_name() {
    let cases = [
        (r"(a)\1", "at character 4 (\\1): backreferences"),
        (r"(?P<x>a)(?P=x)", "backreferences"),
        (r"(?<x>a)\k<x>", "backreferences"),
        ("a(?=b)", "look-ahead"),
        ("(?<!a)b", "look-behind"),
        ("(?>a)", "atomic groups"),
        ("a*+", "possessive"),
        (r"\bword", "word boundaries"),
        ("a^b", "anchors"),
        ("(a$)*", "anchors"),
        ("[a&&b]", "engines differ"),
        ("(?x)[a b]", "a blank in a class"),
        ("a{2, 3}", "a blank in a count"),
        ("é(", "at character 2 ((): unclosed group"),
        ("[ab]*a[ab]{40}", "explodes"),
        ("((a{999}){999}){999}", "explodes"),
        ("(){4000000000}a{4000000000}", "explodes"),
        (&"(".repeat(9999), "unclosed"),
    ];
    for (pattern, cause) in cases {
        let error = compile(pattern).unwrap_err().to_string();
        assert!(error.contains(cause), "{pattern}: {error}");
    }
}

#[test]
fn a_dfa_whose_regex_explodes_is_refused_unless_it_has_its_own() {
    let targets = (0..97)
        .flat_map(|rest| [97, 2 * rest % 97, (2 * rest + 1) % 97, 97])
        .chain([97; 4])
        .collect();
    let multiples = Machine::symbolic(
        Alphabet::Text,
        vec![0, 48, 49, 50],
        0,
        targets,
        (0..98).map(|rest| rest == 0),
    );
    assert!(write(&multiples.into()).unwrap_err().cause.contains("size budget"));
    let stored = write_model(&compile("[ab]*a[ab]{6}b[ab]*").unwrap().into());
    assert_eq!(
        write(&read_model(stored.text().as_bytes()).unwrap()).unwrap(),
        "[ab]*a[ab]{6}b[ab]*"
    );
}
