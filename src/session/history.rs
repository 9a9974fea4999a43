//! The hypotheses of a session, for a person to step through.

use serde::{Deserialize, Serialize};

use crate::formats::json::{WordJson, Written};

/// Past this much JSON, only a hypothesis's size and counterexample are kept.
const MOST_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub states: usize,
    /// `None` if there was no room, and for the model that the session ended with.
    pub json: Option<Written>,
    pub counterexample: Option<WordJson>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct History {
    steps: Vec<Step>,
    #[serde(skip)]
    bytes: usize,
}

impl History {
    pub fn has_room(&self) -> bool {
        self.bytes < MOST_BYTES
    }

    pub fn add(&mut self, states: usize, json: Option<Written>) {
        self.bytes += json.as_ref().map_or(0, |json| json.text().len());
        self.steps.push(Step {
            states,
            json: json.filter(|_| self.has_room()),
            counterexample: None,
        });
    }

    pub fn refute(&mut self, counterexample: WordJson) {
        if let Some(last) = self.steps.last_mut() {
            last.counterexample = Some(counterexample);
        }
    }

    /// The model is stored by itself. It may be the last hypothesis already.
    pub fn end_with(&mut self, states: usize, is_last: bool) {
        self.steps.pop_if(|_| is_last);
        self.add(states, None);
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// They are numbered from 1.
    pub fn get(&self, number: usize) -> Option<&Step> {
        self.steps.get(number.checked_sub(1)?)
    }
}
