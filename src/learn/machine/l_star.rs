//! L* (Angluin, 1987), with every suffix of a counterexample as a new column (Maler and Pnueli,
//! 1995), and for outputs as Vilar (1996) extends it. It is the reference, and asks far more.
//!
//! The cell of a prefix s and a suffix t is what t adds to the value of s. The rows of the
//! prefixes all differ, and grow until each s·a has the row of one of them.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::draft::Draft;
use super::observer::Observer;
use super::tree::{Node, ROOT, Tree};
use crate::automata::{Input, Value};
use crate::learn::{Event, Stop, TableReport, Teacher};

pub struct Table {
    prefixes: Vec<Vec<Input>>,
    suffixes: IndexSet<Vec<Input>, RandomState>,
    pub counterexamples: Vec<Vec<Input>>,
    /// As far as the table has been completed.
    pub unfinished: Draft,
}

impl Default for Table {
    fn default() -> Self {
        let (prefixes, suffixes) = (vec![Vec::new()], IndexSet::from_iter([Vec::new()]));
        Self { prefixes, suffixes, counterexamples: Vec::new(), unfinished: Draft::default() }
    }
}

impl Table {
    /// A hypothesis that agrees with the whole tree. `counterexample` refutes the last one.
    pub async fn draft<T: Teacher<Value = Value>>(
        &mut self,
        observer: &mut Observer<'_, T>,
        mut counterexample: Option<Vec<Input>>,
    ) -> Result<Draft, Stop> {
        loop {
            if let Some(word) = counterexample {
                self.suffixes.extend((0..word.len()).rev().map(|start| word[start..].to_vec()));
                self.counterexamples.push(word);
            }

            let draft = self.complete(observer).await?;
            counterexample = draft.errors(&observer.tree, 1).pop();
            if counterexample.is_none() {
                return Ok(draft);
            }
        }
    }

    async fn complete<T: Teacher<Value = Value>>(
        &mut self,
        observer: &mut Observer<'_, T>,
    ) -> Result<Draft, Stop> {
        let inputs = observer.inputs();
        let mut draft = Draft::new(&observer.tree, Vec::new(), Vec::new(), Vec::new());
        let mut rows = IndexSet::<_, RandomState>::default();
        while draft.transitions.len() < self.prefixes.len() * inputs {
            let unextended = &self.prefixes[draft.transitions.len() / inputs..];
            let extend =
                |prefix| (0..inputs as Input).map(move |input| [prefix, &[input][..]].concat());
            let extensions: Vec<Vec<Input>> =
                unextended.iter().flat_map(|prefix| extend(prefix)).collect();
            let cells = (unextended.iter().chain(&extensions)).flat_map(|prefix| {
                self.suffixes.iter().map(move |suffix| [&prefix[..], suffix].concat())
            });
            // The reference is allowed ten times the cost.
            observer.transitions = 10 * self.prefixes.len() * inputs;
            observer.ask(cells.collect()).await?;

            for prefix in &self.prefixes[rows.len()..] {
                let node = node_of(&observer.tree, prefix);
                observer.check_room(draft.states.len())?;
                draft.states.push(node);
                rows.insert(self.row(&observer.tree, node));
            }
            self.report(observer, &rows);
            let known = rows.len();
            for extension in extensions {
                observer.oracle.teacher.proceed()?;
                let node = node_of(&observer.tree, &extension);
                let (target, is_new) = rows.insert_full(self.row(&observer.tree, node));
                draft.transitions.push((node, target as u32));
                draft.states.extend(is_new.then_some(node));
                self.prefixes.extend(is_new.then_some(extension));
            }
            self.unfinished = draft.clone();
            (known..rows.len()).try_for_each(|state| observer.check_room(state))?;
            if rows.len() > known {
                self.report(observer, &rows);
            }
        }
        Ok(draft)
    }

    fn row(&self, tree: &Tree, node: Node) -> Arc<[Value]> {
        let cell = |suffix: &Vec<Input>| {
            tree.value(node, tree.follow(node, suffix).expect("it was asked"))
        };
        self.suffixes.iter().map(cell).collect()
    }

    fn report<T: Teacher>(
        &self,
        observer: &mut Observer<'_, T>,
        rows: &IndexSet<Arc<[Value]>, RandomState>,
    ) {
        observer.oracle.teacher.notify(Event::Table(TableReport {
            prefixes: self.prefixes.iter().map(|word| observer.tree.word(word)).collect(),
            suffixes: self.suffixes.iter().map(|word| observer.tree.word(word)).collect(),
            rows: rows.iter().cloned().collect(),
            ..TableReport::default()
        }));
    }
}

fn node_of(tree: &Tree, word: &[Input]) -> Node {
    tree.follow(ROOT, word).expect("it was asked")
}
