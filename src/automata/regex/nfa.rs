//! From a regex to a DFA, by Thompson's construction and then subsets.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::{CharSet, Regex};
use crate::automata::{Alphabet, Budget, Machine, OperationError};

type Result<T> = std::result::Result<T, OperationError>;

/// The steps that either construction may take.
const WORK: Budget = Budget(1 << 24);

/// What a state costs beside its transitions.
const STATE_COST: usize = 64;

const START: usize = 0;
const END: usize = 1;

pub(super) struct Nfa {
    sets: IndexSet<CharSet, RandomState>,
    /// For each state: a place in `sets` or nothing to read, and a target.
    edges: Vec<Vec<(Option<usize>, usize)>>,
    pub budget: Budget,
}

impl Regex {
    /// The minimal DFA. One that would explode is refused.
    pub fn to_dfa(&self) -> Result<Machine> {
        let mut nfa = Nfa::new(0);
        nfa.connect(START, self, END)
            .and_then(|()| nfa.determinized())
            .map(|dfa| dfa.with_regex(self.clone()))
    }
}

impl Nfa {
    /// With `states` more than the start and the end, which have the first two numbers.
    fn new(states: usize) -> Self {
        Self { sets: IndexSet::default(), edges: vec![Vec::new(); 2 + states], budget: WORK }
    }

    /// Accepts the strings of a DFA backward.
    pub fn reversal(dfa: &Machine) -> Self {
        let mut nfa = Self::new(dfa.states());
        nfa.edges[2 + dfa.initial()].push((None, END));
        for state in 0..dfa.states() {
            nfa.edges[START].extend(dfa.accepts(state).then_some((None, 2 + state)));
            for (target, set) in dfa.char_edges(state) {
                let set = nfa.sets.insert_full(set).0;
                nfa.edges[2 + target].push((Some(set), 2 + state));
            }
        }
        nfa
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.budget.spend(steps).map_err(|_| OperationError::RegexExplodes)
    }

    fn add_state(&mut self) -> Result<usize> {
        self.spend(STATE_COST)?;
        self.edges.push(Vec::new());
        Ok(self.edges.len() - 1)
    }

    /// Adds no edge into `from`, and none out of `to`.
    fn connect(&mut self, mut from: usize, regex: &Regex, to: usize) -> Result<()> {
        self.spend(1)?;
        match regex {
            Regex::Set(set) => {
                self.spend(set.borders().len())?;
                let set = self.sets.insert_full(set.clone()).0;
                self.edges[from].push((Some(set), to));
                return Ok(());
            }
            Regex::Choice(options) => {
                return options.iter().try_for_each(|option| self.connect(from, option, to));
            }
            Regex::Sequence(items) => {
                for item in items.iter() {
                    from = self.append(from, item)?;
                }
            }
            Regex::Repeat(base, (least, most)) => {
                for count in 0..most.unwrap_or(*least) {
                    self.edges[from].extend((count >= *least).then_some((None, to)));
                    from = self.append(from, base)?;
                }
                if most.is_none() {
                    from = self.append(from, &Regex::empty())?;
                    let again = self.append(from, base)?;
                    self.edges[again].push((None, from));
                }
            }
        }
        self.edges[from].push((None, to));
        Ok(())
    }

    fn append(&mut self, from: usize, regex: &Regex) -> Result<usize> {
        let to = self.add_state()?;
        self.connect(from, regex, to).map(|()| to)
    }

    pub fn determinized(mut self) -> Result<Machine> {
        let mut starts: Vec<u32> =
            self.sets.iter().flat_map(CharSet::borders).copied().chain([0]).collect();
        starts.retain(|&start| start <= u32::from(char::MAX));
        starts.sort_unstable();
        starts.dedup();
        let column = |border: &u32| starts.partition_point(|start| start < border);
        let columns: Vec<Vec<usize>> =
            self.sets.iter().map(|set| set.borders().iter().map(column).collect()).collect();

        let mut visits = (vec![0; self.edges.len()], 0);
        let mut subsets =
            IndexSet::<_, RandomState>::from_iter([self.closure(&[START], &mut visits)?]);
        let (mut targets, mut moves) = (Vec::new(), vec![Vec::new(); starts.len()]);
        while let Some(subset) = subsets.get_index(targets.len() / starts.len()) {
            let mut steps = STATE_COST + starts.len();
            for &(set, target) in subset.iter().flat_map(|&state| &self.edges[state]) {
                for range in set.iter().flat_map(|&set| columns[set].chunks(2)) {
                    moves[range[0]..range[1]].iter_mut().for_each(|list| list.push(target));
                    steps += range[1] - range[0];
                }
                if steps > self.budget.0 {
                    break;
                }
            }
            self.spend(steps)?;
            let mut known = foldhash::HashMap::default();
            for list in &moves {
                if !known.contains_key(list) {
                    known.insert(
                        list,
                        subsets.insert_full(self.closure(list, &mut visits)?).0 as u32,
                    );
                }
                targets.push(known[list]);
            }
            moves.iter_mut().for_each(Vec::clear);
        }
        let accepting = subsets.iter().map(|subset| subset.contains(&END));
        let starts = starts.into_iter().map(i64::from).collect();
        Ok(Machine::symbolic(Alphabet::Text, starts, 0, targets, accepting).minimized())
    }

    /// The states that read something, and the end, among those that `states` reach for nothing.
    fn closure(
        &mut self,
        states: &[usize],
        (visits, visit): &mut (Vec<usize>, usize),
    ) -> Result<Vec<usize>> {
        *visit += 1;
        let (mut stack, mut closure) = (states.to_vec(), Vec::new());
        while let Some(state) = stack.pop() {
            if std::mem::replace(&mut visits[state], *visit) != *visit {
                self.spend(1 + self.edges[state].len())?;
                let edges = self.edges[state].iter();
                closure.extend(
                    (state == END || edges.clone().any(|edge| edge.0.is_some())).then_some(state),
                );
                stack.extend(edges.filter(|edge| edge.0.is_none()).map(|edge| edge.1));
            }
        }
        closure.sort_unstable();
        Ok(closure)
    }
}
