//! L# (Vaandrager, Garhewal, Rot and Wißmann, 2022), in batches and with its choices made by cost.
//!
//! The states are nodes of the tree that are pairwise apart. A transition leads to the one state
//! that its node is not apart from, and its node is a new state if there is none.

use foldhash::HashMap;

use super::candidates::{Candidates, Sieve, States, address};
use super::counterexample::narrowed;
use super::draft::Draft;
use super::hunch::favourites;

use super::observer::Observer;
use super::separator::{Planner, Witnesses};
use super::tree::{Node, ROOT, Tree};
use crate::automata::{Input, Value, Word, word_of};
use crate::learn::{Event, Stop, TableReport, Teacher};

const LARGEST_BATCH: usize = 16_384;

/// What a query costs beyond the way to its transition: a reset, and a typical separator.
const QUERY_OVERHEAD: usize = 4;

/// How many disagreements with the tree are looked into before the next draft.
const ERRORS_AT_ONCE: usize = 64;

/// How many transitions are worked on between two looks at whether the run is cancelled.
const STRETCH: usize = 256;

#[derive(Clone, Default)]
pub struct Edge {
    /// `None` until its label is known.
    pub node: Option<Node>,
    pub candidates: Candidates,
    /// The last state that was its only candidate.
    pub last_target: Option<u32>,
}

#[derive(Default)]
pub struct Basis {
    inputs: usize,
    pub states: Vec<Node>,

    access: Vec<Word>,
    /// State by state, one for each input.
    pub edges: Vec<Edge>,
    /// The edges before this one have been asked for.
    first_fresh: usize,
    /// Edges with several candidates.
    open: Vec<usize>,
    /// How many states all edges have been compared with.
    compared: usize,
    /// For each input, how many separators have started with it.
    openings: Vec<usize>,
    witnesses: Witnesses,
    /// Counterexamples, each cut down to an access word, a transition and what exposed it.
    pub counterexamples: Vec<Vec<Input>>,
}

impl Basis {
    pub fn edge(&self, state: usize, input: Input) -> usize {
        state * self.inputs + input as usize
    }

    pub fn source_and_input(&self, edge: usize) -> (usize, Input) {
        (edge / self.inputs, (edge % self.inputs) as Input)
    }

    /// A hypothesis that agrees with the whole tree, after the last one and a word that refutes it.
    pub async fn draft<T: Teacher<Value = Value>>(
        &mut self,
        observer: &mut Observer<'_, T>,
        refuted: Option<(Draft, Vec<Input>)>,
    ) -> Result<Draft, Stop> {
        match refuted {
            Some((draft, word)) => self.correct(observer, &draft, vec![word]).await?,
            None => {
                self.inputs = observer.inputs();
                self.openings = vec![0; self.inputs];
                observer.ask(vec![Vec::new()]).await?;
                observer.check_room(0)?;
                self.add_state(&observer.tree, ROOT);
            }
        }
        loop {
            self.identify(observer).await?;
            let draft = self.best_guess();
            let errors = draft.errors(&observer.tree, ERRORS_AT_ONCE);
            if errors.is_empty() {
                return Ok(draft);
            }
            self.correct(observer, &draft, errors).await?;
        }
    }

    /// Takes a transition away from its target, given words on which the draft is wrong.
    async fn correct<T: Teacher<Value = Value>>(
        &mut self,
        observer: &mut Observer<'_, T>,
        draft: &Draft,
        mut errors: Vec<Vec<Input>>,
    ) -> Result<(), Stop> {
        let exits = errors.iter().flat_map(|word| draft.exit(word)).map(|(edge, _)| edge);
        let is_corrected = self.sift(observer, exits, true)?;
        let mut word = errors.swap_remove(0);
        if !is_corrected {
            word = narrowed(observer, draft, word).await?;
            self.sift(observer, draft.exit(&word).map(|(edge, _)| edge), true)?;
        }
        self.counterexamples.push(word);
        Ok(())
    }

    /// As far as the transitions have been seen. It may disagree with the tree.
    pub fn best_guess(&self) -> Draft {
        let transition = |edge: &Edge| {
            let target = edge.last_target.or(edge.candidates.states.first().copied());
            Some((edge.node?, target.unwrap_or(u32::MAX)))
        };
        let mut transitions = Vec::with_capacity(self.edges.len());
        transitions.extend(self.edges.iter().map_while(transition));
        Draft { inputs: self.inputs, states: self.states.clone(), transitions }
    }

    pub fn report(&self) -> TableReport {
        TableReport { prefixes: self.access.clone(), ..TableReport::default() }
    }

    fn add_state(&mut self, tree: &Tree, node: Node) {
        self.states.push(node);

        self.access.push(word_of(&tree.path(ROOT, node)));
        self.edges.resize(self.states.len() * self.inputs, Edge::default());
    }

    /// Asks until every transition has one candidate. New states go first: they may show more
    /// states, and then one query tells an old transition from several.
    async fn identify<T: Teacher<Value = Value>>(
        &mut self,
        observer: &mut Observer<'_, T>,
    ) -> Result<(), Stop> {
        let mut reported = 0;
        loop {
            let states = self.states.len();
            if std::mem::replace(&mut reported, states) < states {
                observer.oracle.teacher.notify(Event::Table(self.report()));
            }
            let is_fresh = self.first_fresh < self.edges.len();
            let batch: Vec<usize> = if is_fresh {
                let end = self.edges.len().min(self.first_fresh + LARGEST_BATCH);
                (std::mem::replace(&mut self.first_fresh, end)..end).collect()
            } else if std::mem::replace(&mut self.compared, states) < states {
                self.sift(observer, 0..self.edges.len(), false)?;
                continue;
            } else if self.open.is_empty() {
                return Ok(());
            } else {
                self.open.sort_unstable();
                self.open.dedup();
                self.open.drain(..self.open.len().min(LARGEST_BATCH)).collect()
            };
            // Answers to other questions may have settled some.
            self.sift(observer, batch.iter().copied(), true)?;
            if !is_fresh && self.states.len() > states {
                continue;
            }

            let words = self.questions(observer, &batch)?;
            observer.transitions = self.edges.len();
            observer.ask(words).await?;
            // All of them, since a limit may end the sifting.
            batch.iter().for_each(|&edge| _ = self.observed(&observer.tree, edge));
            self.sift(observer, batch, true)?;
        }
    }

    /// A word for each of these edges that is not settled.
    fn questions<T: Teacher<Value = Value>>(
        &mut self,
        observer: &Observer<'_, T>,
        edges: &[usize],
    ) -> Result<Vec<Vec<Input>>, Stop> {
        let tree = &observer.tree;
        // A state that nothing is known about yet cannot be told from any other.
        let has_children =
            |&state: &u32| tree.children(self.states[state as usize]).next().is_some();
        let all = std::cell::LazyCell::new(|| {
            (0..self.states.len() as u32).filter(has_children).collect::<States>()
        });

        let habit =
            (0..self.inputs).max_by_key(|&input| self.openings[input]).unwrap_or(0) as Input;
        let mut witnesses = std::mem::take(&mut self.witnesses);
        let (mut planner, mut plans) =
            (Planner::new(tree, habit, &mut witnesses), HashMap::default());
        let mut words = Vec::new();
        for (count, &place) in edges.iter().enumerate() {
            if count % STRETCH == 0 {
                observer.oracle.teacher.proceed()?;
            }
            let (edge, (source, input)) = (&self.edges[place], self.source_and_input(place));
            let mut word = tree.path(ROOT, self.states[source]);
            word.push(input);
            let candidates = match edge.node {
                Some(_) if edge.candidates.states.len() == 1 => continue,
                Some(_) => &edge.candidates.states,
                None if tree.kind.answers_prefixes() => &all,
                None => &States::default(),
            };
            if candidates.len() > 1 {
                let price = (word.len() + QUERY_OVERHEAD) as f32;
                let key = match candidates[..] {
                    [first, second] => (0, vec![(first, 0), (second, 0)], 0),
                    _ => (address(candidates), favourites(self, tree, place), word.len()),
                };
                let plan = plans.entry(key).or_insert_with_key(|(_, favourites, _)| {
                    planner.separator(&self.states, candidates, favourites, price)
                });
                word.extend(&*plan);
                plan.first().into_iter().for_each(|&input| self.openings[input as usize] += 1);
            }
            words.push(word);
        }
        self.witnesses = witnesses;
        Ok(words)
    }

    /// Brings the candidates of these edges up to date, and makes a state of each that has none.
    /// Returns whether any has lost the target that it had.
    fn sift<T: Teacher<Value = Value>>(
        &mut self,
        observer: &Observer<'_, T>,
        edges: impl IntoIterator<Item = usize>,
        is_stale: bool,
    ) -> Result<bool, Stop> {
        let (tree, mut sieve, mut has_changed) =
            (&observer.tree, Sieve::new(&observer.tree, self.states.len()), false);
        for (count, place) in edges.into_iter().enumerate() {
            if count % STRETCH == 0 {
                observer.oracle.teacher.proceed()?;
            }
            let Some(node) = self.observed(tree, place) else { continue };
            let edge = &mut self.edges[place];
            // A state is apart from all others, now and later.
            if edge.last_target.is_some_and(|target| self.states[target as usize] == node) {
                continue;
            }
            sieve.update(&self.states, node, &mut edge.candidates, is_stale);
            has_changed |=
                edge.last_target.is_some_and(|t| edge.candidates.states.binary_search(&t).is_err());
            match edge.candidates.states[..] {
                [only] => edge.last_target = Some(only),
                [_, _, ..] => self.open.push(place),
                [] => {
                    let state = self.states.len() as u32;
                    observer.check_room(self.states.len())?;
                    self.add_state(tree, node);

                    let edge = &mut self.edges[place];
                    (edge.candidates.states, edge.last_target) = ([state].into(), Some(state));
                }
            }
        }
        Ok(has_changed)
    }

    fn observed(&mut self, tree: &Tree, edge: usize) -> Option<Node> {
        let (source, input) = self.source_and_input(edge);
        let known =
            || tree.child(self.states[source], input).filter(|&node| tree.label(node).is_some());
        self.edges[edge].node = self.edges[edge].node.or_else(known);
        self.edges[edge].node
    }
}
