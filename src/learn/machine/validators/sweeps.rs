//! The tests that go through every state.

use std::collections::BTreeSet;

use super::chart::Chart;
use crate::automata::Span;
use crate::learn::Effort;

/// Where programs and libraries disagree about blanks, digits, letters and case.
const BEYOND_ASCII: &str = "\u{80}\u{85}\u{A0}éßİſЖ٣\u{2028}\u{212A}中\u{FEFF}１😀\u{10FFFF}";

/// How many endings follow a symbol that is seldom singled out.
const FEW_ENDINGS: usize = 3;

/// An interval with more symbols than this is tested at its ends.
const SMALL: usize = 10;

/// The most symbols, and classes, that are paired in one state.
const MOST_PAIRED: usize = 24;

/// Each class in each state: with every ending, and followed by each class.
pub fn classes<'a>(chart: &'a Chart) -> impl Iterator<Item = Vec<i64>> + 'a {
    // What follows a class in one state may follow it in another.
    let usual = |&symbol: &i64| -> Vec<&[i64]> {
        let targets = chart
            .live
            .iter()
            .map(|&state| chart.target(state, symbol))
            .filter(|&target| !chart.dfa.is_dead(target));
        let mut endings = Vec::from_iter(BTreeSet::from_iter(
            targets.map(|target| &chart.completions[target][..]),
        ));
        endings.sort_by_key(|ending| ending.len());
        endings.into_iter().take(FEW_ENDINGS).collect()
    };
    let usual: Vec<_> = chart.classes.iter().map(usual).collect();
    let singly = chart.live.iter().flat_map(move |&state| {
        let endings = chart.endings(state);
        let tests = chart.classes.iter().zip(&usual).flat_map(|(&symbol, usual)| {
            tests_of(chart, state, symbol, &[&endings[..], usual].concat())
        });
        tests.collect::<Vec<_>>()
    });

    let steps = chart.live.iter().flat_map(move |&state| {
        chart.classes.iter().map(move |&symbol| (state, symbol, chart.target(state, symbol)))
    });
    // A step off the access words may lead to a look-alike of its target.
    let onward =
        steps.filter(|step| !chart.dfa.is_dead(step.2)).flat_map(move |(state, symbol, target)| {
            let tests = chart.classes.iter().take(MOST_PAIRED).flat_map(|&next| {
                let endings = [&chart.completions[target][..], &[]];
                let known = chart.access[target].len();
                let tests = tests_of(chart, target, next, &endings).into_iter();
                tests
                    .map(move |test| [&chart.access[state][..], &[symbol], &test[known..]].concat())
            });
            tests.collect::<Vec<_>>()
        });

    singly.chain(onward)
}

/// A symbol that is accepted needs one test, and one that is not needs every ending.
fn tests_of(chart: &Chart, state: usize, symbol: i64, endings: &[&[i64]]) -> Vec<Vec<i64>> {
    let target = chart.target(state, symbol);
    let own = [&chart.completions[target][..]];
    let endings = if chart.dfa.is_dead(target) { endings } else { &own };
    endings.iter().map(|ending| [&chart.access[state][..], &[symbol], ending].concat()).collect()
}

/// Changes to a whole word at once, since a validator may want one separator or case throughout.
pub fn substitutions<'a>(chart: &'a Chart) -> impl Iterator<Item = Vec<i64>> + 'a {
    let [likely, _] = worth_trying(chart);
    let words = chart
        .examples
        .iter()
        .take(SMALL)
        .chain([&chart.completions[0]])
        .filter(|_| chart.is_text());
    words.flat_map(move |word| {
        let byte = |symbol: &i64| u8::try_from(*symbol).ok();
        let is_mark = |symbol: &i64| byte(symbol).is_some_and(|byte| !byte.is_ascii_alphanumeric());
        let mut seen = BTreeSet::new();
        let repeated = word.iter().filter(|&mark| is_mark(mark) && !seen.insert(*mark));
        let mut tests: Vec<Vec<i64>> = Vec::new();
        for &mark in BTreeSet::from_iter(repeated).into_iter().take(SMALL) {
            let others = likely.iter().copied().filter(is_mark).map(Some).chain([None]);
            tests.extend(others.map(|other| {
                word.iter()
                    .filter_map(|&symbol| if symbol == mark { other } else { Some(symbol) })
                    .collect()
            }));
        }
        for change in [u8::to_ascii_lowercase, u8::to_ascii_uppercase] {
            tests.push(
                word.iter()
                    .map(|symbol| byte(symbol).map_or(*symbol, |byte| change(&byte).into()))
                    .collect(),
            );
        }
        tests
    })
}

/// Goes round a shortest cycle of each state, since a loop may really be a count.
pub fn laps<'a>(chart: &'a Chart, most: usize) -> impl Iterator<Item = Vec<i64>> + 'a {
    let cycles: Vec<(usize, Vec<i64>)> =
        chart.live.iter().filter_map(|&state| Some((state, cycle(chart, state)?))).collect();
    let counts = std::iter::successors(Some(1), move |&count| {
        (count < most).then(|| most.min(count + 1 + count / 8))
    });
    counts.flat_map(move |count| {
        let short =
            cycles.iter().filter(|(_, cycle)| count <= 2 || count * cycle.len() <= 4 * most);
        short
            .map(|(state, cycle)| {
                [&chart.access[*state][..], &cycle.repeat(count), &chart.completions[*state]]
                    .concat()
            })
            .collect::<Vec<_>>()
    })
}

fn cycle(chart: &Chart, start: usize) -> Option<Vec<i64>> {
    let mut ways = indexmap::IndexMap::from([(start, Vec::new())]);
    for place in 0..MOST_PAIRED {
        let (state, way) = ways.get_index(place).map(|(&state, way)| (state, way.clone()))?;
        for (target, spans) in &chart.edges[state] {
            let way = [&way[..], &[Span::plainest(spans)]].concat();
            if *target == start {
                return Some(way);
            }
            ways.entry(*target).or_insert(way);
        }
    }
    None
}

/// Each likely symbol in each state. Bisection cannot find one that stands alone.
pub fn symbols<'a>(chart: &'a Chart, effort: Effort) -> impl Iterator<Item = Vec<i64>> + 'a {
    let [likely, unlikely] = worth_trying(chart);
    let few = if effort == Effort::Thorough { usize::MAX } else { FEW_ENDINGS };
    let rounds = [(likely, usize::MAX), (unlikely, if effort == Effort::Quick { 1 } else { few })];
    rounds.into_iter().flat_map(move |(symbols, most)| {
        chart.live.iter().flat_map(move |&state| {
            let mut endings = chart.endings(state);
            if chart.edges[state].is_empty() && state == 0 {
                endings.extend(chart.classes.chunks(1));
            }
            endings.truncate(most.max(chart.edges[state].len()));
            symbols
                .iter()
                .flat_map(|&symbol| tests_of(chart, state, symbol, &endings))
                .collect::<Vec<_>>()
        })
    })
}

/// The symbols that programs often single out, and those that they sometimes do.
pub fn worth_trying(chart: &Chart) -> [Vec<i64>; 2] {
    let span = chart.dfa.alphabet().span();
    let borders = chart
        .dfa
        .inputs()
        .take(256)
        .map(|input| chart.dfa.span_of(input))
        .flat_map(|span| [span.first, span.last]);
    let mut likely: BTreeSet<i64> =
        borders.chain(chart.examples.iter().flatten().copied().take(256)).collect();
    let mut unlikely: BTreeSet<i64> = (0..128).collect();
    if chart.is_text() {
        likely.extend(
            (0..128u8)
                .filter(|byte| byte.is_ascii_punctuation() || b" \t\n\r".contains(byte))
                .map(i64::from),
        );
        unlikely.extend(BEYOND_ASCII.chars().map(|character| i64::from(u32::from(character))));
    } else {
        likely.extend(span.simplest().take(21));
        unlikely.extend(crate::learn::testing::round_numbers());
    }
    [likely.iter().collect::<Vec<_>>(), unlikely.difference(&likely).collect()].map(|symbols| {
        symbols.into_iter().copied().filter(|&symbol| span.contains(symbol)).collect()
    })
}

/// Each accepted symbol before the ends of the next state's intervals: after 2, only 5 limits
/// the digit that follows in a byte.
pub fn pairs<'a>(chart: &'a Chart) -> impl Iterator<Item = Vec<i64>> + 'a {
    let ends = |span: &Span| [span.first, span.last];
    let members = move |span: &Span| match span.size() <= SMALL {
        true => span.simplest().collect(),
        false => ends(span).to_vec(),
    };
    let edges = chart
        .live
        .iter()
        .flat_map(|&state| chart.edges[state].iter().map(move |edge| (state, edge)));
    edges.flat_map(move |(state, &(target, ref spans))| {
        let nexts = chart.edges[target]
            .iter()
            .flat_map(|edge| edge.1.iter().flat_map(ends))
            .take(MOST_PAIRED);
        let nexts: BTreeSet<i64> = nexts.collect();
        let pairs = spans
            .iter()
            .flat_map(members)
            .take(MOST_PAIRED)
            .flat_map(|symbol| nexts.iter().map(move |&next| [symbol, next]));
        let tests = pairs.map(|pair| {
            [&chart.access[state][..], &pair, &chart.completions[chart.target(target, pair[1])]]
                .concat()
        });
        tests.collect::<Vec<_>>()
    })
}
