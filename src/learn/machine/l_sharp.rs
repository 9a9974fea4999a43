//! L# (Vaandrager, Garhewal, Rot and Wißmann, 2022), in batches and with its choices made by cost.
//!
//! The states are nodes of the tree that are pairwise apart. A transition leads to the one state
//! that its node is not apart from, and its node is a new state if there is none.

use std::cell::LazyCell;

use foldhash::HashMap;

use super::basis::{Basis, LARGEST_BATCH, STRETCH};
use super::borders::split;
use super::candidates::{States, address};
use super::counterexample::narrowed;
use super::draft::Draft;
use super::hunch::favourites;
use super::observer::Observer;
use super::separator::{Planner, Witnesses};
use super::tree::ROOT;
use crate::automata::{Alphabet, Input, Value};
use crate::learn::{Event, Stop, Teacher};

/// From here on, round trips are many enough to be worth a few more queries.
const MANY_STATES: usize = 16;

/// What a query costs beyond the way to its transition: a reset, and a typical separator.
const QUERY_OVERHEAD: usize = 4;

/// How many disagreements with the tree are looked into before the next draft.
const ERRORS_AT_ONCE: usize = 64;

pub struct LSharp {
    pub basis: Basis,
    /// The edges before this one have been asked for.
    first_fresh: usize,
    /// How many states all edges have been compared with.
    compared: usize,
    /// For each input of a finite alphabet, how many separators have started with it.
    openings: Vec<usize>,
    witnesses: Witnesses,
    /// Counterexamples, each cut down to an access word, a transition and what exposed it.
    pub counterexamples: Vec<Vec<Input>>,
}

impl LSharp {
    pub fn new(alphabet: &Alphabet) -> Self {
        let (first_fresh, compared, witnesses, counterexamples) = Default::default();
        let (basis, openings) = (Basis::new(alphabet.clone()), vec![0; alphabet.names()]);
        Self { basis, first_fresh, compared, openings, witnesses, counterexamples }
    }

    /// A hypothesis that agrees with the whole tree, after the last one and a word that refutes it.
    pub async fn draft<T: Teacher<Value = Value>>(
        &mut self,
        observer: &mut Observer<'_, T>,
        refuted: Option<(Draft, Vec<Input>)>,
    ) -> Result<Draft, Stop> {
        match refuted {
            Some((draft, word)) => {
                observer.count_counterexample();
                self.correct(observer, &draft, vec![word]).await?
            }
            None => {
                observer.ask(vec![Vec::new()]).await?;
                observer.check_room(0)?;
                self.basis.add_state(&observer.tree, ROOT);
            }
        }
        loop {
            self.identify(observer).await?;
            let draft = self.basis.best_guess(&observer.tree);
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
        let exit = |basis: &Basis, observer: &Observer<'_, T>, word: &[Input]| {
            let (state, inside) = draft.exit(&observer.tree, word);
            (basis.edge(state, observer.tree.codes.symbol(word[inside])), inside)
        };
        let exits: Vec<usize> =
            errors.iter().map(|word| exit(&self.basis, observer, word).0).collect();
        let mut word = errors.swap_remove(0);
        if !self.basis.sift(observer, exits, true)? {
            word = narrowed(observer, draft, word).await?;
            let (edge, inside) = exit(&self.basis, observer, &word);
            // In a wide alphabet the fault may be the edge's, or this symbol's alone.
            let mut typical = word.clone();
            typical[inside] = self.basis.edges[edge].input;
            observer.ask(vec![typical]).await?;
            if !self.basis.sift(observer, [edge], true)? {
                split(&mut self.basis, observer, draft, edge, &word, inside).await?;
            }
        }
        self.counterexamples.push(word);
        Ok(())
    }

    /// Asks until every transition has one candidate. New states go first: they may show more
    /// states, and then one query tells an old transition from several. But where that makes
    /// batches small, old and new go together.
    async fn identify<T: Teacher<Value = Value>>(
        &mut self,
        observer: &mut Observer<'_, T>,
    ) -> Result<(), Stop> {
        let mut reported = 0;
        loop {
            let basis = &mut self.basis;
            let (states, edges) = (basis.states.len(), basis.edges.len());
            if std::mem::replace(&mut reported, states) < states {
                observer.oracle.teacher.notify(Event::Table(basis.report()));
            }
            let is_fresh = self.first_fresh < edges;
            let mut batch: Vec<usize> = if is_fresh {
                let end = edges.min(self.first_fresh + LARGEST_BATCH);
                (std::mem::replace(&mut self.first_fresh, end)..end).collect()
            } else if std::mem::replace(&mut self.compared, states) < states {
                basis.sift(observer, 0..edges, false)?;
                continue;
            } else if basis.open.is_empty() {
                return Ok(());
            } else {
                basis.take_open()
            };
            let is_large = observer.tree.kind.answers_prefixes() && states >= MANY_STATES;
            if is_fresh && is_large && observer.has_small_batches() {
                self.compared = states;
                basis.sift(observer, 0..batch[0], false)?;
                batch.splice(..0, basis.take_open());
            }
            // Answers to other questions may have settled some.
            basis.sift(observer, batch.iter().copied(), true)?;
            if !is_fresh && basis.states.len() > states {
                continue;
            }
            let words = self.questions(observer, &batch)?;
            observer.transitions = edges;
            observer.ask(words).await?;
            // All of them, since a limit may end the sifting.
            batch.iter().for_each(|&edge| _ = self.basis.observed(&observer.tree, edge));
            self.basis.sift(observer, batch, true)?;
        }
    }

    /// A word for each of these edges that is not settled.
    fn questions<T: Teacher<Value = Value>>(
        &mut self,
        observer: &Observer<'_, T>,
        edges: &[usize],
    ) -> Result<Vec<Vec<Input>>, Stop> {
        let (tree, Self { basis, openings, witnesses, .. }) = (&observer.tree, self);
        // A state that nothing is known about yet cannot be told from any other.
        let has_children =
            |&state: &u32| tree.children(basis.states[state as usize]).next().is_some();
        let all = LazyCell::new(|| {
            (0..basis.states.len() as u32).filter(has_children).collect::<States>()
        });
        let habit = (0..openings.len())
            .max_by_key(|&input| openings[input])
            .map_or(Input::MAX, |input| input as Input);
        let (mut planner, mut plans) = (Planner::new(tree, habit, witnesses), HashMap::default());
        let mut words = Vec::new();
        for (count, edge) in edges.iter().map(|&place| &basis.edges[place]).enumerate() {
            if count % STRETCH == 0 {
                observer.oracle.teacher.proceed()?;
            }
            let candidates = match edge.node {
                Some(_) if edge.candidates.states.len() == 1 => continue,
                Some(_) => &edge.candidates.states,
                None if tree.kind.answers_prefixes() => &all,
                None => &States::default(),
            };
            let mut word = tree.path(ROOT, basis.states[edge.source]);
            word.push(edge.input);
            if candidates.len() > 1 {
                let price = (word.len() + QUERY_OVERHEAD) as f32;
                let key = match candidates[..] {
                    [first, second] => (0, vec![(first, 0), (second, 0)], 0),
                    _ => (address(candidates), favourites(basis, tree, edge), word.len()),
                };
                let plan = plans.entry(key).or_insert_with_key(|(_, favourites, _)| {
                    planner.separator(&basis.states, candidates, favourites, price)
                });
                word.extend(&*plan);
                if let Some(count) =
                    plan.first().and_then(|&input| openings.get_mut(input as usize))
                {
                    *count += 1;
                }
            }
            words.push(word);
        }
        Ok(words)
    }
}
