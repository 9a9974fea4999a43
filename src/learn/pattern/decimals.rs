//! Numbers such as `-2.5e-3`, whose parts a person knows without being shown each combination.

use super::candidate::{Sample, Shortlist};
use crate::automata::{CharSet, Regex};

const NAMING: f32 = 30.0;

/// What each string spends on its length and on which parts it has.
const SHAPE: f32 = 3.0;

#[derive(Clone, Copy, Default)]
struct Parts {
    minus: bool,
    plus: bool,
    fraction: bool,
    exponent: bool,
}

fn unsigned(text: &[char]) -> &[char] {
    if let ['+' | '-', rest @ ..] = text { rest } else { text }
}

impl Parts {
    fn of(text: &[char]) -> Option<Self> {
        let is_digits = |part: &[char]| !part.is_empty() && part.iter().all(char::is_ascii_digit);
        let mut halves = unsigned(text).splitn(2, |character| "eE".contains(*character));
        let (mantissa, exponent) = (halves.next()?, halves.next());
        let is_number = mantissa
            .splitn(2, |&character| character == '.')
            .chain(exponent.map(unsigned))
            .all(is_digits);
        is_number.then(|| Self {
            minus: text[0] == '-',
            plus: text[0] == '+',
            fraction: mantissa.contains(&'.'),
            exponent: exponent.is_some(),
        })
    }
}

/// Where some numbers have a fraction and some an exponent. Cuts find the simpler forms.
pub fn offer(sample: &Sample, list: &mut Shortlist) {
    let Some(all) = sample.valid.iter().map(|text| Parts::of(text)).collect::<Option<Vec<_>>>()
    else {
        return;
    };
    let any = |part: fn(&Parts) -> bool| all.iter().any(part);
    if !any(|parts| parts.fraction) || !any(|parts| parts.exponent) {
        return;
    }
    let (minus, plus) = (any(|parts| parts.minus), any(|parts| parts.plus));
    let allowed = |text: &[char]| {
        Parts::of(text).is_some_and(|parts| (minus || !parts.minus) && (plus || !parts.plus))
    };
    let digits = sample
        .valid
        .iter()
        .flat_map(|text| text.iter())
        .filter(|character| character.is_ascii_digit())
        .count();
    let bits = NAMING + SHAPE * all.len() as f32 + digits as f32 * 10f32.log2();
    list.offer(bits, sample.rejected(allowed), false, || {
        let one_of = |characters: &str| Regex::Set(characters.chars().collect());
        let optional = |parts: &[Regex]| Regex::sequence(parts.to_vec()).repeat((0, Some(1)));
        let digits = Regex::Set(CharSet::from_ranges([('0', '9')])).repeat((1, None));
        let signs = [minus.then_some('-'), plus.then_some('+')].into_iter().flatten().collect();
        Regex::sequence([
            optional(&[Regex::Set(signs)]),
            digits.clone(),
            optional(&[one_of("."), digits.clone()]),
            optional(&[one_of("eE"), optional(&[one_of("+-")]), digits]),
        ])
    });
}
