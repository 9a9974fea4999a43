use proptest::prelude::*;
use swfa::algebra::Rationals;
use swfa::automata::{Alphabet, GuardClass, Weights};
use swfa::formats::expression::{compile, write};
use swfa::formats::json::{WordJson, parse};

use crate::cases;
use crate::common::{Recipe, SHORT, seeded};

#[track_caller]
fn check(text: &str, alphabet: &Alphabet, weights: Weights, values: &[(&str, &str)]) {
    let model = compile(text, alphabet, weights).unwrap();
    let again = compile(&write(&model).unwrap(), alphabet, weights).unwrap();
    for (word, value) in values {
        let words = [parse::<WordJson>(word.as_bytes()).unwrap().read(alphabet).unwrap()];
        assert_eq!(
            [&model, &again].map(|model| model.values(&words).unwrap()[0].to_string()),
            [*value; 2],
            "{text} on {word}"
        );
    }
}

#[test]
fn expressions_mean_what_the_manual_says() {
    let rational = |text, values| check(text, &SHORT, Weights::Rational, values);
    rational(".* [x²] .*", &[("[3, -4]", "25"), ("[]", "0")]);
    rational(".* [x] [10]*", &[("[1, 2, 3]", "123")]);
    rational("1/2 .* - 3 () + [x]{2}", &[("[]", "-5/2"), ("[2, 5]", "21/2")]);
    rational("-[x] + -2", &[("[3]", "-3"), ("[]", "-2")]);
    rational(
        ".{2,3} + .{5,} + [x]?",
        &[("[]", "1"), ("[7]", "7"), ("[0,0,0]", "1"), ("[0,0,0,0]", "0"), ("[0,0,0,0,0,0]", "1")],
    );
    rational("(.* [x] .*) & (.* . .*)", &[("[1, 2, 3]", "18")]);
    rational(
        "[x < 0: -x, 0 <= x < 5: 2x, x != 9: (x - 1)^2/4]",
        &[("[-3]", "3"), ("[4]", "8"), ("[7]", "9"), ("[9]", "0")],
    );
    rational("[-2^2 + 12/2/3 - 3/2^2 + 1e-1]", &[("[0]", "-53/20")]);
    rational("[-5 > x, x ≥ 5]", &[("[-6]", "1"), ("[-5]", "0"), ("[5]", "1")]);
    let digit = "['0' <= x <= '9'";
    check(
        &format!("{digit}]* {digit}: x - '0'] {digit}: 10]*"),
        &Alphabet::Text,
        Weights::Rational,
        &[(r#""407""#, "407"), (r#""4x""#, "0")],
    );
    check(r#".* "a\n" .*"#, &Alphabet::Text, Weights::Natural, &[(r#""a\na\n""#, "2")]);
    check(
        r#"("ab" + 'c')*"#,
        &Alphabet::Text,
        Weights::Boolean,
        &[(r#""abcab""#, "true"), (r#""ac""#, "false")],
    );
    check(".* [x] .*", &SHORT, Weights::Tropical, &[("[4, -2, 9]", "-2"), ("[]", "inf")]);
    check("-3/2 [x]* + 7 .*", &SHORT, Weights::Tropical, &[("[1, 2]", "3/2"), ("[9]", "7")]);
    check("[0.5]* [x/4]", &SHORT, Weights::Real, &[("[0, 3]", "0.375")]);
    let names = Alphabet::finite(["up", "down", "stay"]);
    check(
        r#".* ["up": 1, "down": -1] .*"#,
        &names,
        Weights::Rational,
        &[(r#"["up", "up", "stay", "down"]"#, "1")],
    );
    check(
        r#"[x != "up"]* "up""#,
        &names,
        Weights::Boolean,
        &[(r#"["stay", "up"]"#, "true"), (r#"["up", "up"]"#, "false")],
    );
    check(
        "[.* [x] .*]*",
        &Alphabet::words_of(SHORT),
        Weights::Rational,
        &[("[[1, 2], [4]]", "12"), ("[[]]", "0")],
    );
}

#[test]
fn an_error_points_at_its_column() {
    let error = |text: &str, weights| compile(text, &SHORT, weights).unwrap_err().to_string();
    let cases = [
        ("", "column 1: expected a weight"),
        (".* x", "column 4: expected an operator"),
        ("x", "as in `[x]`"),
        ("(. + .", "column 7: expected `)`, but found the end"),
        ("[x² + ]", "column 7: expected a number"),
        ("[x / x]", "column 6: only a nonzero number can divide"),
        ("[1/2x]", "column 5: expected `]`"),
        ("2 * [x]", "column 3: the star needs a proper series"),
        (".5", "column 1: write a number with its zero"),
        (".{3,2}", "column 5: 2 is less than 3"),
        ("\"a\"", "column 1: \"a\" is not among the integers"),
        ("[1, 2, 3]", "column 5: an earlier case covers"),
        ("[x = 1: 2, x = 1: 3]", "column 12: an earlier case covers"),
        ("[0-9]", "column 2: this subtracts"),
        ("['a'-'z']", "column 2: this subtracts"),
        ("[x < 2.5]", "column 7: a bound must be an integer"),
        ("1/0", "column 1: \"1/0\" divides by zero"),
        (".*\n  [x^9999]", "line 2, column 4: the exponent"),
        (".{4000000000}", "column 2: the result is past the size budget"),
        ("[((9^999)^999)^999]", "more than 100000 digits"),
    ];
    for (text, mention) in cases {
        assert!(
            error(text, Weights::Rational).contains(mention),
            "{text}: {}",
            error(text, Weights::Rational)
        );
    }
    assert!(error(&"(".repeat(100_000), Weights::Rational).contains("nested more than 100"));
    assert!(
        error(". - .", Weights::Natural).contains("column 3: natural weights have no subtraction")
    );
    assert!(error("[x]", Weights::Natural).contains("-32768 is no natural weight"));
}

#[test]
fn a_simple_model_prints_as_one_would_write_it() {
    for text in [".* [x^2] .*", "[x]{7}", ".* [x < 80] [x >= 80] .*", "0", "3", "[x]*"] {
        assert_eq!(write(&compile(text, &SHORT, Weights::Rational).unwrap()).unwrap(), text);
    }
    assert_eq!(
        write(&compile("[x] + 2 [x] + . - .", &SHORT, Weights::Rational).unwrap()).unwrap(),
        "3 [x]"
    );
}

#[test]
fn a_long_bounded_repetition_compiles_and_prints() {
    for (most, lengths) in [
        (6, [0, 1, 2, 5, 6, 7]),
        (101, [1, 2, 64, 100, 101, 102]),
        (1500, [1, 2, 777, 1499, 1500, 1501]),
    ] {
        let words = lengths.map(|length| {
            (format!("{:?}", vec![1; length]), if (2..=most).contains(&length) { "1" } else { "0" })
        });
        check(
            &format!("[x]{{2,{most}}}"),
            &Alphabet::Integer { min: 0, max: 1 },
            Weights::Natural,
            &words.each_ref().map(|(word, value)| (word.as_str(), *value)),
        );
    }
}

#[test]
fn a_long_chain_prints_and_a_dense_model_is_refused() {
    let chain = compile("([x] [x^2]){3000}", &SHORT, Weights::Tropical).unwrap();
    assert_eq!(write(&chain).unwrap(), ["[x] [x^2]"; 3000].join(" "));
    let dense = Recipe::dense(SHORT, GuardClass::Polynomial, 30, 1).draw(Rationals, &mut seeded(1));
    assert!(write(&dense.into()).unwrap_err().to_string().contains("size budget"));
}

#[test]
fn dots_over_a_large_alphabet_are_refused_before_all_are_built() {
    let alphabet = Alphabet::finite((0..60_000).map(|name| name.to_string()));
    // The stray bracket is the error if the parser gets that far.
    let error = compile(&(".".repeat(200) + "["), &alphabet, Weights::Boolean).err().unwrap();
    assert!(error.cause.contains("size budget"), "{error}");
}

proptest! {
    #![proptest_config(cases(3000))]

    #[test]
    fn any_text_is_a_model_or_an_error_with_a_column(
        tokens in prop::collection::vec(prop::sample::select(Vec::from_iter(r#"[ [ ] ] x x . * ? ( ) + - & / ^ ² 0 2 -3 1/2 , : < <= = != else {2} {0,1} "a" 'a' ' " é inf"#.split(' '))), 0..9),
        weights in prop::sample::select(vec![Weights::Rational, Weights::Boolean, Weights::Tropical]),
        alphabet in prop::sample::select(vec![SHORT, Alphabet::Text, Alphabet::finite(["a", "b"]), Alphabet::words_of(Alphabet::Text)]),
    ) {
        for text in [tokens.concat(), format!("[{}]", tokens.concat())] {
            match compile(&text, &alphabet, weights) {
                Ok(model) => prop_assert!(compile(&write(&model).unwrap(), &alphabet, weights).is_ok(), "{text}"),
                Err(error) => prop_assert!(error.cause.starts_with("column "), "{text}: {error}"),
            }
        }
    }
}
