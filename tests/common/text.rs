//! Random regexes and strings, and validators as people write them.

use rand::RngExt;
use rand::seq::IndexedRandom;
use swfa::algebra::Random;
use swfa::automata::{Machine, Value, Word};

/// Where engines differ, and what a class or a pattern must escape.
pub const AWKWARD: &str = "ab0-]^\\[.&~|/ \n\t\0é\u{85}٣\u{2028}\u{D7FF}\u{E000}😀\u{10FFFF}";

/// Each with three strings that it accepts.
pub const VALIDATORS: [(&str, [&str; 3]); 7] = [
    (
        "P([0-9]+Y)?([0-9]+M)?([0-9]+D)?(T[0-9]+H([0-9]+M)?|T[0-9]+[MS])?",
        ["P1Y2M3D", "PT5M", "P1DT2H3M"],
    ),
    ("([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?", ["09:30", "23:59", "12:00"]),
    (r"\$?[0-9]{1,3}(,[0-9]{3})*(\.[0-9]{2})?", ["$1,234.50", "12", "$5"]),
    ("[a-z][a-z0-9_]{2,15}", ["bob", "alice_99", "root"]),
    ("0[xX][0-9a-fA-F]+|0[bB][01]+|0[0-7]*|[1-9][0-9]*", ["0x1F", "42", "0"]),
    (
        "[0-9A-F]{2}(:[0-9A-F]{2}){3}|[0-9A-F]{2}(-[0-9A-F]{2}){3}",
        ["00:1A:2B:3C", "FF:FF:FF:FF", "01:23:45:67"],
    ),
    (
        r"https?://[a-z0-9-]+(\.[a-z0-9-]+)+(:[0-9]{1,5})?(/[!-~]*)?",
        ["http://a.com", "https://x.y.org/p?q=1", "http://h.io/"],
    ),
];

pub fn accepts(dfa: &Machine, text: &str) -> bool {
    dfa.value(&Word::from_text(text)) == Value::Boolean(true)
}

/// In Rust's syntax, over these characters.
pub fn random_pattern(characters: &[char], depth: usize, random: &mut Random) -> String {
    let character = |random: &mut Random| u32::from(*characters.choose(random).unwrap());
    let part = |random: &mut Random| random_pattern(characters, depth - 1, random);
    match random.random_range(0..if depth == 0 { 3 } else { 9 }) {
        0 | 1 => format!(r"\x{{{:x}}}", character(random)),
        2 => {
            let [a, b, c] = [(); 3].map(|()| character(random));
            format!(
                r"[{}\x{{{:x}}}-\x{{{:x}}}\x{{{c:x}}}]",
                ["", "^"].choose(random).unwrap(),
                a.min(b),
                a.max(b)
            )
        }
        3..6 => (0..random.random_range(0..4)).map(|_| part(random)).collect(),
        6 => format!("({}|{})", part(random), part(random)),
        _ => format!(
            "({}){}",
            part(random),
            ["?", "*", "+", "{2}", "{1,3}", "{2,}"].choose(random).unwrap()
        ),
    }
}

/// Words that the DFA accepts, changes of those, and short random ones.
pub fn probes(dfa: &Machine, characters: &[char], random: &mut Random) -> Vec<String> {
    let accepted = dfa.covering_words(20).into_iter().map(|word| word.characters().collect());
    let mut words: Vec<Vec<char>> = accepted.chain([Vec::new()]).collect();
    for _ in 0..100 {
        let mut word = words.choose(random).unwrap().clone();
        let at = random.random_range(0..=word.len());
        let end = word.len().min(at + random.random_range(0..2));
        let count = random.random_range(0..2);
        word.splice(at..end, (0..count).map(|_| *characters.choose(random).unwrap()));
        words.push(word);
    }
    words.into_iter().map(String::from_iter).collect()
}

/// A random walk to an accepting state, over ASCII.
pub fn accepted_string(dfa: &Machine, random: &mut Random) -> String {
    let (mut state, mut text) = (dfa.initial(), String::new());
    loop {
        let edges: Vec<_> =
            dfa.spans_by_target(state).into_iter().filter(|edge| !dfa.is_dead(edge.0)).collect();
        if dfa.accepts(state) && (edges.is_empty() || random.random_ratio(1, 3)) {
            return text;
        }
        let (target, spans) = edges.choose(random).unwrap();
        let members: Vec<i64> =
            spans.iter().flat_map(|span| span.first..=span.last.min(126)).collect();
        text.push(char::from(*members.choose(random).unwrap() as u8));
        state = *target;
    }
}
