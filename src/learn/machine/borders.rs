//! Splits an edge over a wide alphabet, once one of its symbols has turned out to differ.
//!
//! The counterexample's suffix tells that symbol from the edge's own, so one query says which
//! side any other is on. Borders and classes that other states have are tried first.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::basis::Basis;
use super::draft::Draft;
use super::observer::Observer;
use crate::automata::{Alphabet, Input, Span, Value};
use crate::learn::{Stop, Teacher};

/// Where ASCII's digits, letters and printable characters start and end.
const TEXT_BORDERS: [u8; 9] = *b" 0:A[a{\x7F\x80";

/// How many known borders are tried on one side, and how many classes.
const MOST_HINTS: usize = 24;
const MOST_CLASSES: usize = 32;

/// Of a class with more intervals than this, such as Unicode's letters, one speaks for all.
const MOST_PROBED_INTERVALS: usize = 16;

/// `word` takes `old` after `inside` inputs, on a symbol that differs from the edge's own.
pub async fn split<T: Teacher<Value = Value>>(
    basis: &mut Basis,
    observer: &mut Observer<'_, T>,
    draft: &Draft,
    old: usize,
    word: &[Input],
    inside: usize,
) -> Result<(), Stop> {
    let (alphabet, state) = (&observer.settings.alphabet, basis.edges[old].source);
    let [odd, typical] =
        [word[inside], basis.edges[old].input].map(|input| observer.tree.codes.symbol(input));
    let is_text = *alphabet == Alphabet::Text;
    let mut borders = [
        &draft.starts[1..],
        &Vec::from_iter(TEXT_BORDERS.map(i64::from).into_iter().filter(|_| is_text)),
    ]
    .concat();
    borders.sort_unstable();
    borders.dedup();
    let new = basis.add_edge(state, word[inside]);
    let mut splitter =
        Splitter { basis, observer, word, inside, state, old, new, typical, borders };
    let run = splitter.move_run(odd).await?;

    // One letter of a keyword says nothing about classes, but it may come in both cases.
    let letter = u8::try_from(odd)
        .ok()
        .filter(|odd| is_text && run.size() == 1 && odd.is_ascii_alphanumeric());
    let mut classes = splitter.classes(draft, odd, letter.is_none());
    let other_case = letter.filter(u8::is_ascii_alphabetic).map(|letter| i64::from(letter ^ 0x20));
    classes.extend(
        other_case.and_then(|letter| alphabet.span().within(letter, letter)).map(|span| vec![span]),
    );
    splitter.move_classes(classes).await
}

struct Splitter<'a, 't, T: Teacher> {
    basis: &'a mut Basis,
    observer: &'a mut Observer<'t, T>,
    word: &'a [Input],
    inside: usize,
    state: usize,
    old: usize,
    new: usize,
    typical: i64,
    borders: Vec<i64>,
}

fn sample(span: &Span) -> i64 {
    span.clamp(span.centre())
}

impl<T: Teacher<Value = Value>> Splitter<'_, '_, T> {
    fn is_unmoved(&self, symbol: i64) -> bool {
        self.basis.edge(self.state, symbol) == self.old
    }

    /// Whether each symbol acts as the odd one does.
    async fn are_odd(&mut self, symbols: &[i64]) -> Result<Vec<bool>, Stop> {
        let inputs = self.observer.tree.codes.inputs(symbols.iter().copied());
        let with =
            |input| [&self.word[..self.inside], &[input], &self.word[self.inside + 1..]].concat();
        let words: Vec<Vec<Input>> = inputs.into_iter().map(with).collect();
        self.observer.ask(words.clone()).await?;
        let label = |word: &[Input]| {
            self.observer.tree.known(word).map(|node| self.observer.tree.label(node))
        };
        Ok(words.iter().map(|word| label(word) == label(self.word)).collect())
    }

    /// Moves the interval around an odd symbol to the new edge.
    async fn move_run(&mut self, odd: i64) -> Result<Span, Stop> {
        let (piece, _) = self.basis.pieces[self.state][self.basis.piece(self.state, odd)];
        let mut sides =
            [-1, 1].map(|direction| Side::new(piece, odd, direction, self.typical, &self.borders));
        loop {
            let probes: Vec<(usize, i64)> =
                (0..2).filter_map(|side| Some((side, sides[side].next()?))).collect();
            if probes.is_empty() {
                let run =
                    piece.within(sides[0].odd, sides[1].odd).expect("it holds the odd symbol");
                self.basis.assign(self.state, run, self.new);
                return Ok(run);
            }
            let answers = self.are_odd(&Vec::from_iter(probes.iter().map(|probe| probe.1))).await?;
            probes
                .into_iter()
                .zip(answers)
                .for_each(|((side, symbol), is_odd)| sides[side].record(symbol, is_odd));
        }
    }

    /// The old edge's intervals that every state has treated alike so far. Those like the odd
    /// symbol each stand alone, and come first.
    fn classes(&self, draft: &Draft, odd: i64, wants_others: bool) -> Vec<Vec<Span>> {
        let alphabet = &self.observer.settings.alphabet;
        let behaviour = |symbol: i64| -> Vec<u32> {
            draft.transitions[draft.column(symbol)..]
                .iter()
                .step_by(draft.inputs)
                .map(|step| step.1)
                .collect()
        };
        let mut classes = IndexMap::<_, Vec<Span>, RandomState>::default();
        for span in alphabet.span().split(self.borders.iter().copied()) {
            let is_named = *alphabet == Alphabet::Text
                && u8::try_from(span.first).is_ok_and(|first| first.is_ascii_alphanumeric());
            let key = (behaviour(span.first), is_named.then_some(span.first >> 5));
            classes.entry(key).or_default().extend(self.is_unmoved(sample(&span)).then_some(span));
        }
        let (own, typical) = (behaviour(odd), behaviour(self.typical));
        let (mut alike, mut others) = (Vec::new(), Vec::new());
        for ((behaviour, name), spans) in classes.into_iter().filter(|class| !class.1.is_empty()) {
            if behaviour == own && own != typical && spans.len() <= MOST_PROBED_INTERVALS {
                alike.extend(spans.into_iter().map(|span| vec![span]));
            } else if wants_others && (behaviour != typical || name.is_some()) {
                others.push(spans);
            }
        }
        others.sort_by_key(|spans| std::cmp::Reverse(spans.len()));
        alike.into_iter().chain(others).take(MOST_CLASSES).collect()
    }

    /// Tries one interval of each class, and the rest of those that are odd.
    async fn move_classes(&mut self, mut classes: Vec<Vec<Span>>) -> Result<(), Stop> {
        classes.retain(|spans| self.is_unmoved(sample(&spans[0])));
        let answers =
            self.are_odd(&Vec::from_iter(classes.iter().map(|spans| sample(&spans[0])))).await?;
        for (spans, _) in classes.into_iter().zip(answers).filter(|class| class.1) {
            let symbols: Vec<i64> = spans.iter().map(sample).collect();
            if spans.len() > MOST_PROBED_INTERVALS {
                for (span, symbol) in spans.into_iter().zip(symbols) {
                    let (piece, edge) =
                        self.basis.pieces[self.state][self.basis.piece(self.state, symbol)];
                    let part = piece
                        .within(span.first, span.last)
                        .filter(|part| edge == self.old && !part.contains(self.typical));
                    part.into_iter().for_each(|part| self.basis.assign(self.state, part, self.new));
                }
                continue;
            }
            for (is_odd, symbol) in self.are_odd(&symbols).await?.into_iter().zip(symbols) {
                if is_odd && self.is_unmoved(symbol) {
                    self.move_run(symbol).await?;
                }
            }
        }
        Ok(())
    }
}

/// The search for one end of a run: the neighbour, known borders, a gallop, and then bisection.
struct Side {
    /// The farthest symbol that is taken to be odd, and those beyond it that may be.
    odd: i64,
    unknown: Option<Span>,
    direction: i64,
    /// Nearest last.
    hints: Vec<i64>,
    /// 0 once the gallop has overshot.
    stride: u64,
}

impl Side {
    fn new(piece: Span, odd: i64, direction: i64, typical: i64, borders: &[i64]) -> Self {
        let mut side = Self { odd, unknown: Some(piece), direction, hints: Vec::new(), stride: 1 };
        side.record(odd, true);
        if side.unknown.is_some_and(|unknown| unknown.contains(typical)) {
            side.record(typical, false);
        }
        let Some(unknown) = side.unknown else { return side };
        let mut hints: Vec<i64> = borders
            .iter()
            .flat_map(|&border| [border - 1, border])
            .filter(|&hint| unknown.contains(hint))
            .collect();
        hints.sort_unstable_by_key(|hint| hint.abs_diff(odd));
        hints.truncate(MOST_HINTS);
        let [near, far] = if direction > 0 {
            [unknown.first, unknown.last]
        } else {
            [unknown.last, unknown.first]
        };
        side.hints = [far].into_iter().chain(hints.into_iter().rev()).chain([near]).collect();
        side
    }

    fn next(&mut self) -> Option<i64> {
        let unknown = self.unknown?;
        if let Some(hint) =
            std::iter::from_fn(|| self.hints.pop()).find(|&hint| unknown.contains(hint))
        {
            return Some(hint);
        }
        let half = unknown.first.abs_diff(unknown.last) / 2;
        let step = if self.stride == 0 { half } else { half.min(self.stride) };
        self.stride = self.stride.saturating_mul(4);
        Some(unknown.clamp(match self.direction > 0 {
            true => unknown.first.saturating_add_unsigned(step),
            false => unknown.last.saturating_sub_unsigned(step),
        }))
    }

    fn record(&mut self, symbol: i64, is_odd: bool) {
        if is_odd {
            self.odd = symbol;
        } else if self.stride > 1 {
            self.stride = 0;
        }
        self.unknown = self.unknown.and_then(|unknown| match is_odd == (self.direction > 0) {
            true => unknown.within(symbol.checked_add(1)?, i64::MAX),
            false => unknown.within(i64::MIN, symbol.checked_sub(1)?),
        });
    }
}
