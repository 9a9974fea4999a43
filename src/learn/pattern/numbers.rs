//! A field of digits as a range of numbers, such as 01 to 31.

use super::candidate::{Sample, Shortlist};
use crate::automata::{CharSet, Regex};

/// The upper bounds of months, hours, days, minutes, angles, bytes and ports.
const USUAL_BOUNDS: [u32; 13] = [12, 23, 24, 31, 59, 60, 100, 127, 180, 255, 359, 366, 65_535];

const LONGEST: usize = 6;

/// What a range costs beyond plain digits. It never earns that back, so only an invalid string
/// brings it in.
const USUAL: f32 = 10.0;
const UNUSUAL: f32 = 26.0;

fn value(piece: &[char]) -> Option<u32> {
    let digits = (1..=LONGEST).contains(&piece.len()).then_some(piece)?;
    digits.iter().try_fold(0, |value, digit| Some(10 * value + digit.to_digit(10)?))
}

pub fn offer(sample: &Sample, list: &mut Shortlist) {
    let Some(values) = sample.valid.iter().map(|piece| value(piece)).collect::<Option<Vec<u32>>>()
    else {
        return;
    };
    let (Some(&least), Some(&most)) = (values.iter().min(), values.iter().max()) else { return };
    let lengths: Vec<usize> = sample.valid.iter().map(|piece| piece.len()).collect();
    let Some(width @ 2..) = lengths.iter().copied().max() else { return };
    // How many digits a short number has: the full width, no more than it needs, or either.
    let is_padded = |piece: &&[char]| piece.len() > 1 && piece[0] == '0';
    let paddings =
        match (lengths.iter().all(|&length| length == width), sample.valid.iter().any(is_padded)) {
            (true, _) => width..=width,
            (false, false) => 1..=1,
            (false, true) => 1..=width,
        };
    let counts = super::fields::counts_for(&lengths).into_iter().map(|(_, bits)| bits);
    let plain =
        counts.fold(f32::INFINITY, f32::min) + lengths.iter().sum::<usize>() as f32 * 10f32.log2();

    let widest = 10u32.pow(width as u32) - 1;
    let usual = USUAL_BOUNDS.into_iter().filter(|&bound| {
        bound >= most && bound <= 10 * widest + 9 && (bound <= widest || *paddings.start() == 1)
    });
    let mut highs: Vec<(u32, f32)> = usual.take(2).zip([USUAL, USUAL + 1.0]).collect();
    highs.extend([(widest, USUAL + 2.0), (most, UNUSUAL)]);
    for (high, high_bits) in highs {
        // Days and months count from 1, and the rest from 0.
        let from_one = f32::from([12, 31, 366].contains(&high));
        let lows = [(0, from_one), (1, 12.0 * (1.0 - from_one)), (least, UNUSUAL)];
        for (low, low_bits) in lows.into_iter().filter(|&(low, _)| low <= least) {
            let allowed = |piece: &[char]| {
                value(piece).is_some_and(|number| (low..=high).contains(&number))
                    && if is_padded(&piece) {
                        paddings.contains(&piece.len())
                    } else {
                        piece.len() >= *paddings.start()
                    }
            };
            let build = || Regex::choice(paddings.clone().map(|padding| range(low, high, padding)));
            list.offer(plain + high_bits + low_bits, sample.rejected(allowed), false, build);
        }
    }
}

/// The numbers from `low` to `high`, with zeros in front up to `padding` digits.
fn range(low: u32, high: u32, padding: usize) -> Regex {
    let of_length = |length: usize| {
        let first = if length == padding { low } else { low.max(10u32.pow(length as u32 - 1)) };
        digits(first, high.min(10u32.pow(length as u32) - 1), length)
    };
    Regex::choice((padding..=LONGEST).map(of_length))
}

fn digits(low: u32, high: u32, length: usize) -> Regex {
    let Some(rest) = length.checked_sub(1).filter(|_| low <= high) else {
        return if low <= high { Regex::empty() } else { Regex::nothing() };
    };
    let unit = 10u32.pow(rest as u32);
    let digit = |number: u32| char::from(b'0' + number as u8);
    let ends =
        |first: u32| (low.max(first * unit) % unit, high.min(first * unit + unit - 1) % unit);
    let firsts: Vec<u32> = (low / unit..=high / unit).collect();
    Regex::choice(firsts.chunk_by(|&a, &b| ends(a) == ends(b)).map(|alike| {
        let (class, (low, high)) =
            (CharSet::from_iter(alike.iter().copied().map(digit)), ends(alike[0]));
        Regex::sequence([Regex::Set(class), digits(low, high, rest)])
    }))
}
