use std::convert::Infallible;

use dashu_int::IBig;
use proptest::prelude::*;
use swfa::algebra::{
    ExactField, Field, Interpolant, LiftBudget, MAX_DIGITS, Matrix, NumberError, PrimeField,
    Rational, Rationals, Semiring, interpolate,
};

use crate::cases;
use crate::common::{Echelon, fraction, seeded};

fn fields() -> impl Strategy<Value = PrimeField> {
    let primes = vec![2, 3, 7, 65_521, (1 << 61) - 1, u64::MAX - 58];
    proptest::sample::select(primes).prop_map(|prime| PrimeField::new(prime).unwrap())
}

fn rationals() -> impl Strategy<Value = Rational> {
    (any::<i64>(), 0..6usize, 1..=u64::MAX, 0..4usize).prop_map(|(above, up, below, down)| {
        Rational::new(IBig::from(above).pow(up), IBig::from(below % 1000 + 1).pow(down * 7))
            .unwrap()
    })
}

fn lift(entries: &[Rational], budget: LiftBudget, seed: u64) -> Option<Vec<Rational>> {
    let image = |field| Ok::<_, Infallible>(Rationals.reduce(entries, field));
    Rationals.lift(budget, &mut seeded(seed), image).unwrap()
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn residues_compute_like_integers(field in fields(), pairs in prop::collection::vec(any::<(u64, u64)>(), 1..40)) {
        let (a, b): (Vec<u64>, Vec<u64>) = pairs.iter().map(|(a, b)| (a % field.modulus(), b % field.modulus())).unzip();
        let modulus = IBig::from(field.modulus());
        let exact = |integer: IBig| u64::try_from((integer % &modulus + &modulus) % &modulus).unwrap();

let (x, y) = (IBig::from(a[0]), IBig::from(b[0]));
        prop_assert_eq!(field.add(&a[0], &b[0]), exact(&x + &y));
        prop_assert_eq!(field.sub(&a[0], &b[0]), exact(&x - &y));
        prop_assert_eq!(field.mul(&a[0], &b[0]), exact(&x * &y));
        prop_assert_eq!(field.residue(&-x.pow(5)), exact(-x.pow(5)));
        prop_assert_eq!(field.integer(pairs[0].0 as i64), exact((pairs[0].0 as i64).into()));
        prop_assert_eq!(field.dot(&a, &b), exact(a.iter().zip(&b).map(|(&a, &b)| IBig::from(a) * b).sum()));
        prop_assert_eq!(field.inverse(&a[0]).map(|inverse| field.mul(&inverse, &a[0])), (a[0] != 0).then_some(1));
    }

    #[test]
    fn a_polynomial_is_reduced_late_but_rightly(field in fields(), terms in 0..6usize, bits in 0..64u32, is_negative: bool, below: u8) {
        let x = (i64::MAX >> bits) * if is_negative { -1 } else { 1 };
        let coefficients = vec![field.integer(-1 - i64::from(below % 2)); terms];
        let exact = coefficients.iter().fold(IBig::ZERO, |value, &coefficient| value * x + coefficient);
        prop_assert_eq!(field.polynomial(&coefficients, x), field.residue(&exact));
    }

    #[test]
    fn fractions_obey_the_field_laws(a in rationals(), b in rationals(), c in rationals()) {
        let q = Rationals;
        prop_assert_eq!(q.mul(&a, &q.add(&b, &c)), q.add(&q.mul(&a, &b), &q.mul(&c, &a)));
        prop_assert_eq!(q.sub(&q.add(&a, &b), &b), a.clone());
        prop_assert_eq!(q.div(&q.mul(&a, &b), &b), (b != Rational::ZERO).then_some(a));
    }

    #[test]
    fn a_fraction_reads_back_as_written(a in rationals()) {
        prop_assert_eq!(a.to_string().parse(), Ok(a));
    }

    #[test]
    fn a_decimal_is_read_exactly(digits in any::<i32>(), places in 1..9usize, exponent in -30..30i32) {
        let padded = format!("{:010}", digits.unsigned_abs());
        let (whole, part) = padded.split_at(10 - places);
        let text = format!("{}{whole}.{part}e{exponent}", if digits < 0 { "-" } else { "" });
        let ten = |power: i32| IBig::from(10).pow(power.max(0) as usize);
        let expected = Rational::new(ten(exponent) * digits, ten(-exponent) * ten(places as i32));
        prop_assert_eq!(text.parse().ok(), expected);
    }

    #[test]
    fn any_text_is_a_number_that_reads_back_or_an_error(text in "[-+0-9./eE_x ]{0,7}") {
        if let Ok(number) = text.parse::<Rational>() {
            prop_assert!(!text.contains(['_', 'x', ' ']));
            prop_assert_eq!(number.to_string().parse(), Ok(number));
        }
    }

    #[test]
    fn lifting_recovers_any_vector(entries in prop::collection::vec(rationals(), 0..40), seed: u64) {
        prop_assert_eq!(lift(&entries, LiftBudget::MODEL, seed), Some(entries));
    }

    #[test]
    fn lifting_recovers_small_denominators(pairs in prop::collection::vec((-9..9, 1..9), 1..6), seed: u64) {
        let entries: Vec<Rational> = pairs.iter().map(|(above, below)| fraction(&format!("{above}/{below}"))).collect();
        prop_assert_eq!(lift(&entries, LiftBudget::MODEL, seed), Some(entries));
    }

    #[test]
    fn a_matrix_has_an_inverse_just_at_full_rank(field in fields(), size in 0..6usize, raw: [[u64; 6]; 6]) {
        let matrix = Matrix::from_fn(size, |i, j| raw[i][j] % field.modulus() * u64::from(raw[j][i] % 3 != 0));
        let mut rows = Echelon::<PrimeField>(Vec::new());
        let is_regular = (0..size).all(|i| rows.insert(&field, matrix.row(i).to_vec()));
        let product = matrix.clone().inverse(field).map(|inverse| matrix.times_transposed(field, &inverse.transposed()));
        prop_assert_eq!(product, is_regular.then(|| Matrix::from_fn(size, |i, j| u64::from(i == j))));
    }

    #[test]
    fn interpolation_finds_the_polynomial(coefficients in prop::collection::vec(1..65_521u64, 1..8), start in -99..99i64) {
        let field = PrimeField::new(65_521).unwrap();
        let value = |x| field.polynomial(&coefficients, x);
        let mut interpolant = Interpolant::new(field, 9);
        prop_assert!((start..start + 20).all(|x| interpolant.push(x, value(x))));
        prop_assert_eq!(interpolant.degree(), coefficients.len() - 1);
        prop_assert!(!interpolant.push(500, field.add(&value(500), &1)));

        let nodes: Vec<i64> = (start..).take(coefficients.len()).collect();
        let values: Vec<_> = nodes.iter().map(|&x| Matrix::from_fn(1, |_, _| value(x))).collect();
        let fitted = interpolate(field, &nodes, &values).unwrap();
        prop_assert_eq!(fitted.iter().map(|matrix| matrix[(0, 0)]).collect::<Vec<_>>(), coefficients);
    }
}

#[test]
fn only_primes_make_a_field() {
    for number in 0..5000u64 {
        let is_prime = number >= 2 && (2..number).all(|divisor| number % divisor != 0);
        assert_eq!(PrimeField::new(number).is_some(), is_prime, "{number}");
    }
    // The least strong pseudoprimes to the first four and the first nine prime bases.
    assert!(PrimeField::new(3_215_031_751).is_none());
    assert!(PrimeField::new(3_825_123_056_546_413_051).is_none());
}

#[test]
fn bad_numbers_say_what_is_wrong() {
    let error = |text: &str| text.parse::<Rational>().unwrap_err();
    for text in ["", "-", ".", "NaN", "inf", "1/-2", "1.5/2", "--1", "0x10", "1e", "1 000", "١"] {
        assert_eq!(error(text), NumberError::Malformed, "{text:?}");
    }
    assert_eq!(error("1/0"), NumberError::ZeroDenominator);
    assert_eq!(error("1e999999999"), NumberError::Exponent);
    assert_eq!(error(&"9".repeat(MAX_DIGITS + 1)), NumberError::TooLong);
}

#[test]
fn long_fractions_compare_without_deep_recursion() {
    let (mut small, mut large) = (IBig::ONE, IBig::ONE);
    for _ in 0..60_000 {
        (small, large) = (large.clone(), small + large);
    }
    let golden = Rational::new(large.clone(), small.clone()).unwrap();
    assert_eq!(golden, golden.clone());
    assert!(golden > Rational::new(&large + &small, large).unwrap().min(Rational::ONE));
}

#[test]
fn a_lift_gives_up_at_its_budget() {
    let long = [Rational::from(IBig::from(3).pow(5000))];
    assert_eq!(lift(&long, LiftBudget(20), 0), None);
    assert_eq!(lift(&long, LiftBudget(200), 0), Some(long.to_vec()));
}
