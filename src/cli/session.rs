//! `swfa session`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::client::{Client, Location, escaped};
use super::print;
use super::shape::{Shape, read_text, word_argument};
use crate::automata::Alphabet;
use crate::formats::excerpt;
use crate::formats::json::{
    AlphabetJson, AnswerJson, ContinueJson, DisputePage, SessionPage, SessionView, ValueJson,
    ValueReader, Written, parse, to_text,
};

#[derive(clap::Subcommand)]
pub enum SessionCommand {
    /// List the latest hundred sessions
    List(Location),
    /// Show where a session stands, and the words whose answers differ
    Show(Named),
    /// Change a session and let it go on. Then answer for it with swfa learn --session
    Continue(Continue),
    /// Copy a session with its facts, and print the copy's id
    Fork(Fork),
    /// Print a session's spec with all its facts, as JSON
    Export(Named),
    /// Start a session from an export, and print its id
    Import {
        file: PathBuf,
        #[command(flatten)]
        location: Location,
    },
}

#[derive(clap::Args)]
pub struct Named {
    /// The session
    id: String,
    #[command(flatten)]
    location: Location,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Changes")]
struct Bounds {
    /// How hard the model is tested
    #[arg(long, value_parser = ["quick", "standard", "thorough"])]
    effort: Option<String>,
    /// The most states that the machine can have
    #[arg(long, value_name = "N")]
    state_bound: Option<usize>,
    /// Halt rather than pass this many states
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// Halt rather than pass this many queries
    #[arg(long, value_name = "N")]
    max_queries: Option<usize>,
}

#[derive(clap::Args)]
pub struct Continue {
    #[command(flatten)]
    session: Named,
    #[command(flatten)]
    bounds: Bounds,
    /// Withdraw the answers to this word: the string itself for text, otherwise a JSON array
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    retract: Vec<String>,
    /// Give a word's true value, as a program would print it
    #[arg(long, num_args = 2, value_names = ["WORD", "VALUE"], allow_hyphen_values = true)]
    correct: Vec<String>,
    /// A word on which the model is wrong
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    counterexample: Vec<String>,
}

#[derive(clap::Args)]
pub struct Fork {
    #[command(flatten)]
    session: Named,
    #[command(flatten)]
    bounds: Bounds,
    /// The algorithm of the copy
    #[arg(long, value_parser = ["default", "thesis", "lstar"])]
    algorithm: Option<String>,
    /// Its guard class
    #[arg(long, value_name = "CLASS", value_parser = ["table", "polynomial", "intervals", "piecewise", "swfa"])]
    guards: Option<String>,
    #[command(flatten)]
    shape: Shape,
}

impl Named {
    async fn connect(&self) -> Result<(Client, String)> {
        Ok((
            self.location.connect_to_existing().await?,
            format!("/v1/sessions/{}", escaped(&self.id)),
        ))
    }
}

impl Bounds {
    fn json(&self) -> serde_json::Value {
        let limits = json!({"max_states": self.max_states, "max_queries": self.max_queries});
        json!({"effort": self.effort, "state_bound": self.state_bound, "limits": limits})
    }
}

impl SessionCommand {
    pub async fn run(self) -> Result<()> {
        let (text, client) = match self {
            Self::List(location) => {
                let client = location.connect_to_existing().await?;
                (
                    client
                        .get::<SessionPage>("/v1/sessions")
                        .await?
                        .sessions
                        .iter()
                        .map(headline)
                        .collect(),
                    client,
                )
            }
            Self::Show(session) => {
                let (client, path) = session.connect().await?;
                (show(&client, &path).await?, client)
            }
            Self::Continue(changes) => {
                let (client, path) = changes.session.connect().await?;
                let request = changes.request(&client.get(&path).await?)?;
                (headline(&client.post(&format!("{path}/continue"), &request).await?), client)
            }
            Self::Fork(fork) => {
                let (client, path) = fork.session.connect().await?;
                (
                    client.post::<SessionView>(&format!("{path}/fork"), &fork.request()?).await?.id
                        + "\n",
                    client,
                )
            }
            Self::Export(session) => {
                let (client, path) = session.connect().await?;
                (
                    to_text(
                        &client
                            .get::<Box<serde_json::value::RawValue>>(&format!("{path}/facts"))
                            .await?,
                    ) + "\n",
                    client,
                )
            }
            Self::Import { file, location } => {
                let spec = Written::from_text(read_text(&file)?)
                    .with_context(|| format!("{} is not JSON", file.display()))?;
                let client = location.connect().await?;
                (client.post::<SessionView>("/v1/sessions", &spec).await?.id + "\n", client)
            }
        };
        client.close().await?;
        print(&text)
    }
}

impl Continue {
    fn request(&self, session: &SessionView) -> Result<ContinueJson> {
        let (spec, _) = session.spec.read(0, None)?;
        let word = |argument: &String| word_argument(argument, spec.alphabet == Alphabet::Text);
        let mut reader = ValueReader::new(spec.model_type);
        let correction = |pair: &[String]| {
            let word = word(&pair[0])?;
            let value = reader.read_text(&pair[1], word.read(&spec.alphabet)?.len())?;
            Ok(AnswerJson { word, value: ValueJson::new(&value) })
        };
        Ok(ContinueJson {
            retract: self.retract.iter().map(word).collect::<Result<_>>()?,
            correct: self.correct.chunks(2).map(correction).collect::<Result<_>>()?,
            counterexamples: self.counterexample.iter().map(word).collect::<Result<_>>()?,
            ..parse(self.bounds.json().to_string().as_bytes())?
        })
    }
}

impl Fork {
    fn request(&self) -> Result<serde_json::Value> {
        anyhow::ensure!(
            self.shape.kind.is_none() && self.shape.weights()?.is_none(),
            "a copy keeps the kind and the weights"
        );
        let mut request = self.bounds.json();
        request["algorithm"] = json!(self.algorithm);
        request["guards"] = json!(self.guards.as_ref().map(|class| json!({"type": class})));
        request["alphabet"] = json!(self.shape.alphabet()?.as_ref().map(AlphabetJson::from));
        Ok(request)
    }
}

fn headline(SessionView { id, status, progress, spec, .. }: &SessionView) -> String {
    let status = status.name();
    let (states, queries) = (progress.states, progress.membership_queries + progress.repeats);
    let line = format!(
        "{id}  {status}, {states} states, {queries} queries  {}",
        spec.name.as_deref().unwrap_or_default()
    );
    format!("{}\n", line.trim_end())
}

async fn show(client: &Client, path: &str) -> Result<String> {
    let session: SessionView = client.get(path).await?;
    let mut text = headline(&session);
    text.extend(session.model_id.map(|id| format!("Its model is {id}.\n")));
    text.extend(session.detail.map(|detail| detail + "\n"));
    let DisputePage { disputes, total, .. } =
        client.get(&format!("{path}/disputes?limit=20")).await?;
    if total > 0 {
        writeln!(text, "Words whose answers differ: {total}")?;
    }
    for dispute in disputes {
        writeln!(
            text,
            "  {} stands at {}",
            excerpt(&dispute.word),
            excerpt(to_text(&dispute.value))
        )?;
        for answer in dispute.answers {
            let worker = answer.worker.map(|worker| format!(" from worker {worker:?}"));
            let at = answer.at.map(|at| format!(" at {at}"));
            writeln!(
                text,
                "    {}{}{}",
                excerpt(to_text(&answer.value)),
                worker.unwrap_or_default(),
                at.unwrap_or_default()
            )?;
        }
    }
    Ok(text)
}
