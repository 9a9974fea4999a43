//! The commands that learn: `swfa learn`, `swfa fit` and `swfa regex`.

mod data;
mod lesson;
mod link;
mod person;
mod program;
mod progress;
mod regex;
mod spec;
mod worker;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
pub use regex::Regex;
use serde_json::json;

use super::client::Client;
use super::shape::Shape;
use crate::automata::ModelType;
use crate::formats::json::{AlphabetJson, Kind, SpecJson, parse};
use crate::formats::readable;
use lesson::{Keeping, Lesson, Subject};

#[derive(clap::Args)]
#[command(after_help = "\
The program reads one JSON word per line, and prints that word's value on one line.
With --reset it reads one input per line instead, and prints that step's output.
Run the same command again to resume after Ctrl-C or a failure.

Exit status: 0 learned, 1 halted without an accepted model, 2 trouble, 130 interrupted.")]
pub struct Learn {
    #[command(flatten)]
    lesson: Lesson,
    #[command(flatten)]
    target: spec::Target,
}

#[derive(clap::Args)]
pub struct Fit {
    /// The same as --data
    #[arg(value_name = "FILE")]
    files: Vec<std::path::PathBuf>,
    /// Halt rather than pass this many states [default: 4096]
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    data: data::Data,
    #[command(flatten)]
    shape: Shape,
}

impl Learn {
    pub async fn run(self) -> Result<ExitCode> {
        let Self { lesson, target } = self;
        let has_source = lesson.has_black_box() || lesson.interactive || target.is_given();
        ensure!(
            has_source,
            "give a program after --, or --connect, --teacher, --interactive or examples"
        );
        let client = lesson.keeping.location.connect().await?;
        let subject = target.subject(&client, lesson.has_black_box()).await?;
        report(&lesson, &client, subject).await
    }
}

impl Fit {
    pub async fn run(mut self) -> Result<ExitCode> {
        self.data.data.append(&mut self.files);
        ensure!(self.shape.weights()?.is_none(), "a machine has no weights");
        let data = self
            .data
            .read(self.shape.kind, self.shape.alphabet()?)?
            .context("give a file of examples")?;
        let spec = json!({
            "kind": Kind::from(ModelType::Machine(data.kind)),
            "alphabet": AlphabetJson::from(&data.alphabet),
            "teacher": "none",
            "limits": {"max_states": self.max_states},
        });
        let spec = SpecJson {
            examples: spec::examples(&data).collect(),
            ..parse(spec.to_string().as_bytes())?
        };
        let client = self.keeping.location.connect().await?;
        report(&Lesson::unattended(self.keeping), &client, Subject::New(spec.into())).await
    }
}

async fn report(lesson: &Lesson, client: &Client, subject: Subject) -> Result<ExitCode> {
    let result = lesson.run(client, subject).await;
    client.close().await?;
    result?.map_or_else(Ok, |learned| {
        super::print(&format!("{}\n{}", readable(&learned.model), learned.footer()))
            .map(|()| learned.status())
    })
}
