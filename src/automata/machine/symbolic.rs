//! DFAs over text and integers. Their inputs are intervals, whose symbols no state tells apart.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::{Input, Machine, MachineKind};
use crate::automata::{Alphabet, OperationError, Regex, Span, Value, Word};

/// A regex that is said to match the same strings. It is no part of what a machine is.
#[derive(Clone, Debug, Default, Eq)]
pub(super) struct Hint(Option<Regex>);

impl PartialEq for Hint {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Machine {
    /// A DFA over text or integers. `starts` are the first symbols of its intervals, from the
    /// alphabet's first one up, and `targets` runs through them state by state.
    ///
    /// # Panics
    /// If the parts do not make such a machine.
    pub fn symbolic(
        alphabet: Alphabet,
        starts: Vec<i64>,
        initial: usize,
        targets: Vec<u32>,
        accepting: impl IntoIterator<Item = bool>,
    ) -> Self {
        let mut distinct = IndexSet::<_, RandomState>::default();
        let labels =
            accepting.into_iter().map(|accepts| distinct.insert_full(accepts).0 as u32).collect();
        let distinct = distinct.into_iter().map(Value::Boolean).collect();
        Self::numbered(MachineKind::Dfa, (alphabet, starts), initial, targets, (labels, distinct))
    }

    /// Whether its inputs are intervals, and not the symbols of a finite alphabet.
    pub fn is_symbolic(&self) -> bool {
        !self.starts.is_empty()
    }

    pub(crate) fn input_of(&self, symbol: i64) -> Input {
        match self.is_symbolic() {
            true => self.starts.partition_point(|&start| start <= symbol) as Input - 1,
            false => symbol as Input,
        }
    }

    /// The symbols of an input.
    pub(crate) fn span_of(&self, input: Input) -> Span {
        let (first, last) = match self.starts.get(input as usize..) {
            Some([start, next, ..]) => (*start, next - 1),
            Some([start]) => (*start, i64::MAX),
            _ => (input.into(), input.into()),
        };
        self.alphabet.span().within(first, last).expect("an input has symbols")
    }

    /// The symbols that lead from a state to each of its targets, in ascending order.
    pub fn spans_by_target(&self, state: usize) -> IndexMap<usize, Vec<Span>> {
        let mut edges = IndexMap::<_, Vec<Span>>::new();
        for input in self.inputs() {
            let (target, span) = (self.target(state, input), self.span_of(input));
            let spans = edges.entry(target).or_default();
            match spans.last_mut().filter(|_| self.target(state, input - 1) == target) {
                Some(before) => before.last = span.last,
                None => spans.push(span),
            }
        }
        edges
    }

    /// For a DFA.
    pub fn accepts(&self, state: usize) -> bool {
        self.state_label(state) == Some(&Value::Boolean(true))
    }

    /// A sink that does not accept.
    pub fn is_dead(&self, state: usize) -> bool {
        !self.accepts(state) && self.is_sink(state)
    }

    /// The regex that it was made from. [`to_regex`](Self::to_regex) checks it before use.
    #[doc(hidden)]
    pub fn regex(&self) -> Option<&Regex> {
        self.hint.0.as_ref()
    }

    pub(crate) fn with_regex(self, regex: Regex) -> Self {
        Self { hint: Hint(Some(regex)), ..self }
    }

    /// Forgets the regex that it was made from, so that an export finds one from the automaton alone.
    pub fn without_regex(self) -> Self {
        Self { hint: Hint(None), ..self }
    }

    /// Accepted words that together take each edge of a DFA that can lead to acceptance, nearest first.
    pub fn covering_words(&self, most: usize) -> Vec<Word> {
        let steps = |state| {
            self.spans_by_target(state)
                .into_iter()
                .map(|(target, spans)| (target, Span::plainest(&spans)))
        };
        let mut entering = vec![Vec::new(); self.states()];
        (0..self.states()).for_each(|state| {
            steps(state).for_each(|(target, symbol)| entering[target].push((state, symbol)))
        });
        // For each state that is reached, the state and the symbol that it was reached by.
        let search = |starts: Vec<usize>, next: &dyn Fn(usize) -> Vec<(usize, i64)>| {
            let mut ways: IndexMap<usize, Option<(usize, i64)>> =
                starts.into_iter().map(|state| (state, None)).collect();
            let mut place = 0;
            while let Some((&state, _)) = ways.get_index(place) {
                next(state).into_iter().for_each(|(other, symbol)| {
                    _ = ways.entry(other).or_insert(Some((state, symbol)))
                });
                place += 1;
            }
            ways
        };
        let forward = search(vec![self.initial], &|state| steps(state).collect());
        let backward =
            search((0..self.states()).filter(|&state| self.accepts(state)).collect(), &|state| {
                entering[state].clone()
            });
        let trail = |ways: &IndexMap<usize, Option<(usize, i64)>>, state: usize| -> Vec<i64> {
            std::iter::successors(ways[&state], |(state, _)| ways[state])
                .map(|step| step.1)
                .collect()
        };
        let edges = forward.keys().flat_map(|&state| steps(state).map(move |step| (state, step)));
        let live = edges.filter(|(_, (target, _))| backward.contains_key(target)).take(most);
        live.map(|(state, (target, symbol))| {
            trail(&forward, state)
                .into_iter()
                .rev()
                .chain([symbol])
                .chain(trail(&backward, target))
                .collect()
        })
        .collect()
    }

    /// The DFA that disagrees with this one on just the words that `exceptions` accepts.
    pub(crate) fn flipped_on(&self, exceptions: &Self) -> Result<Self, OperationError> {
        let [ours, theirs] = self.aligned_with(exceptions)?;
        let (mut pairs, mut targets) =
            (IndexSet::<_, RandomState>::from_iter([(ours.initial, theirs.initial)]), Vec::new());
        while let Some(&(p, q)) = pairs.get_index(targets.len() / ours.inputs) {
            Self::check_size(pairs.len(), ours.inputs)?;
            targets.extend(
                ours.inputs()
                    .map(|x| pairs.insert_full((ours.target(p, x), theirs.target(q, x))).0 as u32),
            );
        }
        let accepting = pairs.iter().map(|&(p, q)| ours.accepts(p) != theirs.accepts(q));
        Ok(Self::symbolic(self.alphabet.clone(), ours.starts.clone(), 0, targets, accepting)
            .minimized())
    }

    /// Both machines with the same inputs.
    pub(super) fn aligned_with(&self, other: &Self) -> Result<[Self; 2], OperationError> {
        let other = other.over(&self.alphabet)?;
        if !self.is_symbolic() {
            return Ok([self.clone(), other]);
        }
        let mut starts = [&self.starts[..], &other.starts].concat();
        starts.sort_unstable();
        starts.dedup();
        Self::check_size(self.states().max(other.states()), starts.len())?;
        Ok([self, &other].map(|machine| machine.cut_at(starts.clone())))
    }

    /// Without the borders that no state needs.
    pub(super) fn coarsened(self) -> Self {
        let is_border = |&input: &Input| {
            input == 0
                || (0..self.states()).any(|q| self.target(q, input) != self.target(q, input - 1))
        };
        match self.is_symbolic() {
            true => self.cut_at(
                self.inputs().filter(is_border).map(|input| self.starts[input as usize]).collect(),
            ),
            false => self,
        }
    }

    fn cut_at(&self, starts: Vec<i64>) -> Self {
        let inputs: Vec<Input> = starts.iter().map(|&start| self.input_of(start)).collect();
        Self {
            starts,
            ..self
                .rebuilt(&self.alphabet, &inputs, &Vec::from_iter(0..self.states()), |state| state)
        }
    }
}
