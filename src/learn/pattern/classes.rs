//! The classes of characters that a person would name.

use std::collections::BTreeSet;

use crate::automata::CharSet;

/// What naming things costs, in bits.
const FAMILY: f32 = 4.0;
pub const PUNCTUATION: f32 = 6.0;
const HEX: f32 = 6.0;
const ANYTHING: f32 = 30.0;

/// Punctuation between letters or digits mostly separates fields, and is seldom part of one.
const MIXING: f32 = 14.0;

/// A class that is only what happened to come, and each character in it.
const AD_HOC: f32 = 16.0;
const AD_HOC_MEMBER: f32 = 7.0;

/// How often its characters must have come, on average.
const AD_HOC_EVIDENCE: usize = 4;

/// The digits, the letters of one case or script, or else the character alone.
pub fn family(character: char) -> (char, char) {
    const RANGES: [(char, char); 7] = [
        ('0', '9'),
        ('a', 'z'),
        ('A', 'Z'),
        ('а', 'я'),
        ('А', 'Я'),
        ('一', '\u{9FFF}'),
        ('가', '힣'),
    ];
    if is_accented(character) {
        return if character.is_uppercase() { ('A', 'Z') } else { ('a', 'z') };
    }

    let listed = RANGES.into_iter().find(|&(first, last)| (first..=last).contains(&character));
    let block = || {
        let [first, last] = [0, 0x7F].map(|end| char::from_u32(u32::from(character) & !0x7F | end));
        first.zip(last).filter(|_| character > 'ÿ' && character.is_alphanumeric())
    };
    listed.or_else(block).unwrap_or((character, character))
}

fn is_accented(character: char) -> bool {
    ('À'..='ž').contains(&character) && character.is_alphabetic()
}

/// With the accented Latin letters of each case that it has. Past Latin-1 the cases alternate.
fn with_accents(class: CharSet) -> CharSet {
    let cases =
        [('z', [('ß', 'ö'), ('ø', 'ÿ'), ('Ā', 'ž')]), ('Z', [('À', 'Ö'), ('Ø', 'Þ'), ('Ā', 'ž')])];
    let accents = cases.into_iter().filter(|case| class.contains(case.0)).flat_map(|case| case.1);
    class.union(&CharSet::from_ranges(accents))
}

/// The families of a string's runs.
pub fn shape(text: &[char]) -> Vec<char> {
    let mut shape: Vec<char> = text.iter().map(|&character| family(character).0).collect();
    shape.dedup();
    shape
}

/// The classes that hold all that is `seen` among so many `characters`, each with its bits.
pub fn covering(seen: &BTreeSet<char>, characters: usize) -> Vec<(CharSet, f32)> {
    let families: BTreeSet<(char, char)> =
        seen.iter().map(|&character| family(character)).collect();
    let (marks, kinds): (Vec<_>, Vec<_>) =
        families.iter().copied().partition(|(first, last)| first == last);
    let mixing =
        if marks.iter().all(|mark| mark.0 == '_') || kinds.is_empty() { 0.0 } else { MIXING };
    // Apart from signs, one place seldom has a choice of marks.
    let is_choice = marks.len() > 1 && marks != [('+', '+'), ('-', '-')];
    let mixing = mixing + if is_choice { PUNCTUATION } else { 0.0 };
    let has_accents = seen.iter().copied().any(is_accented);
    let with_marks = |ranges: &[(char, char)], bits: f32| {
        let class = CharSet::from_ranges([ranges, &marks].concat());
        (
            if has_accents { with_accents(class) } else { class },
            bits + mixing + PUNCTUATION * marks.len() as f32,
        )
    };

    let mut classes = vec![with_marks(&kinds, FAMILY * kinds.len() as f32)];
    let named = [
        (&[('0', '9'), ('a', 'f')][..], HEX),
        (&[('0', '9'), ('A', 'F')], HEX),
        (&[('0', '9'), ('A', 'F'), ('a', 'f')], HEX + 2.0),
        (&[('A', 'Z'), ('a', 'z')], FAMILY + 2.0),
        (&[('0', '9'), ('A', 'Z'), ('a', 'z')], FAMILY + 5.0),
    ];
    let has_letter = seen.iter().any(char::is_ascii_alphabetic);
    for (ranges, bits) in named.into_iter().filter(|_| has_letter) {
        let is_hex = ranges.iter().any(|range| range.1.eq_ignore_ascii_case(&'f'));
        let letters = seen.iter().filter(|character| character.is_ascii_alphabetic()).count();
        if !is_hex || (letters > 1 && seen.iter().any(char::is_ascii_digit)) {
            classes.push(with_marks(ranges, bits));
        }
    }
    if marks.len() > 2 || (kinds.len() > 2 && seen.iter().any(|character| !character.is_ascii())) {
        classes.push((CharSet::from_ranges([(' ', '~')]), ANYTHING));
        classes.push((CharSet::from_iter(['\n']).complement(), ANYTHING));
    }
    if !kinds.is_empty() && seen.len() > 1 && characters >= AD_HOC_EVIDENCE * seen.len() {
        classes.push((seen.iter().copied().collect(), AD_HOC + AD_HOC_MEMBER * seen.len() as f32));
    }
    if let ([('0', '9')], [], Some(&last)) = (&kinds[..], &marks[..], seen.last()) {
        classes.push(with_marks(&[('1', '9')], AD_HOC));
        classes.push(with_marks(&[('0', last)], AD_HOC + AD_HOC_MEMBER));
    }

    classes.retain(|(class, _)| seen.iter().all(|&character| class.contains(character)));
    classes
}

/// The classes whose runs are worth cutting off, where strings start or end with `ends`.
pub fn for_cuts(ends: &BTreeSet<char>) -> Vec<CharSet> {
    let families: BTreeSet<_> = ends.iter().map(|&character| family(character)).collect();
    let mut classes: Vec<CharSet> =
        families.iter().take(4).map(|&family| CharSet::from_ranges([family])).collect();
    classes.push(ends.iter().copied().filter(|character| !character.is_alphanumeric()).collect());
    let wide = [
        &[('A', 'Z'), ('a', 'z')][..],
        &[('0', '9'), ('A', 'F'), ('a', 'f')],
        &[('0', '9'), ('A', 'Z'), ('a', 'z')],
    ];
    classes.extend(wide.map(|ranges| CharSet::from_ranges(ranges.iter().copied())));
    classes = classes.into_iter().map(with_accents).collect();
    classes.retain(|class| ends.iter().any(|&character| class.contains(character)));
    classes
}
