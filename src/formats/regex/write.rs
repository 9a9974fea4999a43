//! Writes only what Python, JavaScript and Rust all read alike: no `.`, `\d` or `\w`, whose
//! meanings differ, and no needless escape, which JavaScript's `u` flag refuses.

use std::fmt::Write;

use crate::automata::{CharSet, Regex};

pub fn spell(regex: &Regex) -> String {
    let mut text = String::new();
    write_options(regex, &mut text);
    if text.is_empty() { "()".into() } else { text }
}

fn write_options(regex: &Regex, text: &mut String) {
    let Regex::Choice(options) = regex else {
        return regex.items().iter().for_each(|item| write_item(item, text));
    };
    for (place, option) in options.iter().enumerate() {
        text.extend((place > 0).then_some('|'));
        write_options(option, text);
    }
}

fn write_item(item: &Regex, text: &mut String) {
    let Regex::Repeat(base, counts) = item else { return write_atom(item, text) };
    let start = text.len();
    write_atom(base, text);
    let _ = match *counts {
        (0, Some(1)) => write!(text, "?"),
        (0, None) => write!(text, "*"),
        (1, None) => write!(text, "+"),
        (least, None) => write!(text, "{{{least},}}"),
        // A person writes `http` and `www`, not `ht{2}p` and `w{3}`.
        (count @ (2 | 3), Some(most))
            if count == most && matches!(&**base, Regex::Set(set) if set.size() == 1) =>
        {
            let again = text[start..].repeat(count as usize - 1);
            write!(text, "{again}")
        }
        (least, Some(most)) if least == most => write!(text, "{{{least}}}"),
        (least, Some(most)) => write!(text, "{{{least},{most}}}"),
    };
}

fn write_atom(atom: &Regex, text: &mut String) {
    let Regex::Set(set) = atom else {
        text.push('(');
        write_options(atom, text);
        return text.push(')');
    };
    let others = set.complement();
    match (set.ranges().next(), set.size(), others.size()) {
        (Some((only, _)), 1, _) => write_character(only, r"\^$.|?*+()[]{}", text),
        (_, 0, _) => text.push_str(r"[^\s\S]"),
        (_, _, 0) => text.push_str(r"[\s\S]"),
        // V8 gets a negated class wrong that reaches the last character but one.
        _ if set.contains(char::MAX)
            && set.contains('\u{10FFFE}')
            && others.size() < set.size() =>
        {
            write_class("[^", &others, text)
        }
        _ => write_class("[", set, text),
    }
}

fn write_class(opening: &str, set: &CharSet, text: &mut String) {
    const SPECIAL: &str = r"\[]^-";
    text.push_str(opening);
    let mut ranges: Vec<(char, char)> = set.ranges().flat_map(cut_for_reading).collect();
    ranges.sort_by_key(|&(first, last)| (!first.is_alphanumeric(), last == '-'));
    // Last, a hyphen needs no escape.
    let hyphen = ranges.pop_if(|range| *range == ('-', '-')).map(|_| '-');

    for (first, last) in ranges {
        write_character(first, SPECIAL, text);
        text.extend((u32::from(last) > u32::from(first) + 1).then_some('-'));
        if last != first {
            write_character(last, SPECIAL, text);
        }
    }
    text.extend(hyphen);
    text.push(']');
}

/// Takes stray punctuation off a short range, so that `/-9` becomes `/` and `0-9`.
fn cut_for_reading((first, last): (char, char)) -> Vec<(char, char)> {
    let marks = (first..=last).take(128).filter(char::is_ascii_punctuation).count();
    if !last.is_ascii() || !(1..=4).contains(&marks) {
        return vec![(first, last)];
    }
    let characters = Vec::from_iter(first..=last);
    let runs = characters.chunk_by(|a, b| !a.is_ascii_punctuation() && !b.is_ascii_punctuation());
    runs.map(|run| (run[0], run[run.len() - 1])).collect()
}

fn write_character(character: char, special: &str, text: &mut String) {
    let code = u32::from(character);
    let _ = match character {
        '\t' | '\n' | '\r' => write!(text, "{}", character.escape_default()),
        _ if special.contains(character) => write!(text, "\\{character}"),
        // No escape of a character past U+FFFF is common to the three.
        _ if character == ' ' || character.is_ascii_graphic() || code > 0xFFFF => {
            write!(text, "{character}")
        }
        _ if character.is_alphanumeric() && character.escape_debug().len() == 1 => {
            write!(text, "{character}")
        }
        _ if code <= 0xFF => write!(text, "\\x{code:02x}"),
        _ => write!(text, "\\u{code:04x}"),
    };
}
