//! The arguments that a reader takes beside its text. Each is chosen by one byte, and the digits
//! count from the first choice, so that a seed is plain text.

use swfa::algebra::PrimeField;
use swfa::automata::{Alphabet, Interval, MachineKind, Weights};

/// The first `N` bytes, and the text after them.
pub fn split<const N: usize>(input: &[u8]) -> Option<([u8; N], &str)> {
    let (options, text) = input.split_first_chunk()?;
    Some((*options, str::from_utf8(text).ok()?))
}

fn choose<T: Clone>(byte: u8, choices: &[T]) -> T {
    choices[usize::from(byte.wrapping_sub(b'0')) % choices.len()].clone()
}

pub fn alphabet(byte: u8) -> Option<Alphabet> {
    let (digits, unit) = (Alphabet::Integer { min: 0, max: 9 }, Interval { min: -1.0, max: 1.0 });
    let choices = [
        None,
        Some(Alphabet::finite(["a", "b", "0", "1"])),
        Some(digits.clone()),
        Some(Alphabet::Integer { min: i64::MIN, max: i64::MAX }),
        Some(Alphabet::Text),
        Some(Alphabet::Real(unit)),
        Some(Alphabet::Vector([unit; 2].into())),
        Some(Alphabet::words_of(digits)),
    ];
    choose(byte, &choices)
}

pub fn weights(byte: u8) -> Weights {
    let modulo = |prime| Weights::Modular(PrimeField::new(prime).expect("it is a prime"));
    let choices = [
        Weights::Rational,
        modulo(7),
        modulo(u64::MAX - 58),
        Weights::Boolean,
        Weights::Natural,
        Weights::Tropical,
        Weights::Real,
    ];
    choose(byte, &choices)
}

pub fn machine_kind(byte: u8) -> Option<MachineKind> {
    use MachineKind::{Dfa, Mealy, Moore, Transducer};
    choose(byte, &[None, Some(Dfa), Some(Moore), Some(Mealy), Some(Transducer)])
}
