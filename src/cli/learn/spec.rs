//! Turns the options of `swfa learn` into a session's spec.

use anyhow::Result;
use serde_json::json;

use super::data::Data;
use super::lesson::Subject;
use super::tuning::Tuning;
use crate::automata::{Alphabet, ModelType};
use crate::cli::client::{Client, escaped};
use crate::cli::shape::{Shape, word_argument};
use crate::formats::data::Dataset;
use crate::formats::json::{
    AlphabetJson, ExampleJson, Kind, ModelSummary, SpecJson, TeacherJson, ValueJson, parse,
};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "How to learn")]
pub struct Target {
    /// Answer for this existing session, whose spec stands
    #[arg(long, value_name = "ID", group = "alphabet", conflicts_with_all = [
        "fresh", "valid", "invalid", "data", "kind", "state_bound", "nested", "modulus", "weights", "guards", "algorithm", "effort", "example", "max_states", "max_queries", "no_repeats", "seed", "tuning",
    ])]
    pub session: Option<String>,
    /// Learn from this stored model, not from a program
    #[arg(long, value_name = "ID", group = "alphabet", conflicts_with_all = ["program", "connect", "reset", "interactive", "nested", "example", "valid", "invalid", "data"])]
    teacher: Option<String>,
    /// The slow references are `thesis` for swfa, and `lstar` for the other kinds [default: default]
    #[arg(long, value_parser = ["default", "thesis", "lstar"])]
    algorithm: Option<String>,

    /// The guard class [default: table for --symbols, swfa for --nested, polynomial for --reals, otherwise piecewise]
    #[arg(long, value_name = "CLASS", value_parser = ["table", "polynomial", "intervals", "piecewise", "swfa"])]
    guards: Option<String>,

    /// The most states that the machine can have. The tests are then complete for that many
    #[arg(long, value_name = "N")]
    state_bound: Option<usize>,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    shape: Shape,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Search {
    /// How hard the model is tested [default: standard]
    #[arg(long, value_parser = ["quick", "standard", "thorough"])]
    effort: Option<String>,
    /// A word worth asking about: the string itself for text, otherwise a JSON array
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    example: Vec<String>,
    /// Halt rather than pass this many states [default: 128 for swfa, otherwise 4096]
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// Halt rather than pass this many queries [default: 100000 for swfa, 5000 with real weights, otherwise 2000000]
    #[arg(long, value_name = "N")]
    max_queries: Option<usize>,
    /// Trust every answer, and never ask a word twice
    #[arg(long)]
    no_repeats: bool,
    /// Makes the run repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Target {
    pub fn data(&self) -> Result<Option<Dataset>> {
        self.data.read(self.shape.kind, self.shape.alphabet()?)
    }

    /// `is_asked` says whether a black box answers.
    pub async fn subject(
        &self,
        client: &Client,
        data: Option<Dataset>,
        is_asked: bool,
    ) -> Result<Subject> {
        if let Some(id) = &self.session {
            return Ok(Subject::Session(id.clone()));
        }
        let alphabet = self.shape.alphabet()?;

        let kind = match (self.shape.kind, &self.teacher, &data) {
            (Some(kind), ..) => kind,
            (_, Some(id), _) => {
                client.get::<ModelSummary>(&format!("/v1/models/{}", escaped(id))).await?.kind
            }
            (.., Some(data)) => ModelType::Machine(data.kind).into(),
            _ => {
                if is_asked {
                    Kind::Swfa
                } else {
                    Kind::Dfa
                }
            }
        };
        let alphabet = alphabet.or(data.as_ref().map(|data| data.alphabet.clone()));
        anyhow::ensure!(
            alphabet.is_some() || self.teacher.is_some(),
            "give the alphabet, with --symbols, --integers, --reals or --text"
        );
        let options = json!({
            "weights": self.tuning.weights(self.shape.weights()?)?,
        "fit": self.tuning.overrides(),
            "teacher_model": self.teacher,
            "algorithm": self.algorithm,
            "guards": self.guards.as_ref().map(|class| json!({"type": class})),
            "state_bound": self.state_bound,
        });
        self.search.subject(options, kind, alphabet, data, is_asked || self.teacher.is_some())
    }

    pub fn is_given(&self) -> bool {
        self.session.is_some()
            || self.teacher.is_some()
            || self.data.is_given()
            || self.search.has_examples()
    }
}

impl Search {
    /// Without anybody to ask, an example is a valid word.
    pub fn subject(
        &self,
        mut spec: serde_json::Value,
        kind: Kind,
        alphabet: Option<Alphabet>,
        data: Option<Dataset>,
        is_asked: bool,
    ) -> Result<Subject> {
        spec["kind"] = json!(kind);
        spec["alphabet"] = json!(alphabet.as_ref().map(AlphabetJson::from));
        spec["teacher"] = json!((!is_asked).then_some(TeacherJson::None));
        spec["effort"] = json!(self.effort);
        spec["limits"] = json!({"max_states": self.max_states, "max_queries": self.max_queries});
        spec["repeats"] = json!(self.no_repeats.then_some(false));
        spec["seed"] = json!(self.seed);
        let mut spec: SpecJson = parse(spec.to_string().as_bytes())?;
        spec.examples.extend(data.iter().flat_map(|data| SpecJson::from(data).examples));
        for example in &self.example {
            let word = word_argument(example, alphabet == Some(Alphabet::Text))?;
            let value = (!is_asked && kind == Kind::Dfa)
                .then(|| ValueJson::new(&crate::automata::Value::Boolean(true)));
            spec.examples.push(ExampleJson { word, value });
        }
        Ok(Subject::New(spec.into()))
    }

    pub fn has_examples(&self) -> bool {
        !self.example.is_empty()
    }
}
