//! Descriptions without parts: a run of one class, a few words, or a range of numbers.

use super::candidate::{Sample, Shortlist};
use super::classes::{PUNCTUATION, covering};
use super::{decimals, numbers};
use crate::automata::{Counts, Regex};

/// What one character of a word costs. A number that is the same in a few examples is still a number.
const LETTER: f32 = 9.0;
const LETTER_OF_A_LIST: f32 = 6.0;
const DIGIT_OF_A_NUMBER: f32 = 24.0;

const WIDE_RANGE: f32 = 0.5;
const OPTION: f32 = 8.0;
const ONE_DIGIT: f32 = 7.0;
const RARE_NAME: f32 = 3.0;
const RARE_WORD: f32 = 40.0;
const MOST_WORDS: usize = 32;

/// For a sample without an empty valid string.
pub fn offer(sample: &Sample, list: &mut Shortlist) {
    numbers::offer(sample, list);
    decimals::offer(sample, list);
    let lengths: Vec<usize> = sample.valid.iter().map(|piece| piece.len()).collect();
    let characters = lengths.iter().sum::<usize>() as f32;
    let classes = covering(
        &sample.valid.iter().flat_map(|piece| piece.iter().copied()).collect(),
        characters as usize,
    );
    for (class, class_bits) in classes
        .into_iter()
        .filter(|(class, _)| class.size() > 1 || lengths.iter().any(|&length| length > 1))
    {
        let foreign =
            sample.rejected(|piece| piece.iter().all(|&character| class.contains(character)));
        for (counts, count_bits) in counts_for(&lengths) {
            // Small numbers are common, so a few of them do not show that there is just one digit.
            let is_one_digit = counts == (1, Some(1)) && class.size() == 10 && class.contains('0');
            let bits = class_bits
                + count_bits
                + characters * (class.size() as f32).log2()
                + if is_one_digit { ONE_DIGIT } else { 0.0 };
            let rejects = foreign | sample.rejected(|piece| allows(counts, piece.len()));
            list.offer(bits, rejects, false, || Regex::Set(class.clone()).repeat(counts));
        }
    }
    words(sample, list);
}

fn words(sample: &Sample, list: &mut Shortlist) {
    let groups: Vec<&[&[char]]> = sample.valid.chunk_by(PartialEq::eq).collect();
    if groups.len() > MOST_WORDS {
        return;
    }
    let spelling = |word: &[char]| {
        let digit = if word.iter().any(|character| character.is_alphabetic()) {
            LETTER
        } else {
            DIGIT_OF_A_NUMBER
        };
        let bits = |character: &char| match character {
            '0'..='9' => digit,
            _ if character.is_alphabetic() && word.len() == 1 => 2.0 * LETTER,
            _ if character.is_alphabetic() && groups.len() > 1 => LETTER_OF_A_LIST,
            _ if character.is_alphabetic() => LETTER,
            _ => PUNCTUATION,
        };
        word.iter().map(bits).sum::<f32>()
    };
    let choosing = OPTION * (groups.len() - 1) as f32
        + sample.valid.len() as f32 * (groups.len() as f32).log2();
    let rare = groups
        .iter()
        .filter(|group| groups.len() > 1 && group.len() < 3 && group[0].len() > 1)
        .count();
    let bits = choosing + groups.iter().map(|group| spelling(group[0])).sum::<f32>();
    // A word that came only once or twice suggests more, unless an invalid string says otherwise.
    let are_names =
        sample.valid.iter().all(|word| word.iter().all(|character| character.is_alphabetic()));
    let each = if are_names { RARE_NAME } else { RARE_WORD };
    let bits = if rare > 0 { bits.max(list.shortest()) + each * rare as f32 } else { bits };

    let is_a_list = rare > 2;

    let options = || groups.iter().map(|group| Regex::literal(group[0].iter().copied()));
    list.offer(bits, sample.rejected(|_| false), is_a_list, || match &groups[..] {
        [only] => Regex::literal(only[0].iter().copied()),
        _ if groups.iter().all(|group| group[0].len() == 1) => Regex::choice(options()),
        _ => Regex::Choice(options().collect()),
    });
}

pub fn allows((least, most): Counts, count: usize) -> bool {
    count >= least as usize && most.is_none_or(|most| count <= most as usize)
}

/// The bounds that these counts keep to. The bits are for naming them, and for each count.
pub fn counts_for(counts: &[usize]) -> Vec<(Counts, f32)> {
    let [least, most] = [counts.iter().min(), counts.iter().max()]
        .map(|count| count.map_or(0, |&count| count as u32));
    let (examples, total) = (counts.len() as f32, counts.iter().sum::<usize>() as f32);
    let number = |count: u32| 1.0 + (1.0 + count as f32).log2();
    // Each further one comes with the same chance, which is at least a half.
    let open = |from: u32| {
        let further = total - from as f32 * examples;
        let chance = (further / (further + examples)).max(0.5);
        -further * chance.log2() - examples * (1.0 - chance).log2()
    };
    // A wide range is more often chance than a rule.
    let closed = |from: u32| {
        let width = (most - from + 1) as f32;
        8.0 + number(from) + number(most) + (examples + WIDE_RANGE * width.min(8.0)) * width.log2()
    };
    let lowest = least.min(1);
    let mut options = vec![((lowest, None), 1.0 + open(lowest))];
    options.push(match (least, most) {
        (0 | 1, 1) => ((least, Some(1)), (1 - least) as f32 * examples),
        _ if least == most => ((least, Some(most)), number(most)),
        _ => ((least, Some(most)), closed(least) + if least > 1 { 8.0 } else { 0.0 }),
    });
    if least > 1 {
        options.extend([
            ((least, None), 12.0 + number(least) + open(least)),
            ((1, Some(most)), closed(1)),
        ]);
    }
    options
}
