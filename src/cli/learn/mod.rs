//! The commands that learn: `swfa learn`, `swfa fit` and `swfa regex`.

mod data;
mod fit;
mod learned;
mod lesson;
mod link;
mod person;
mod program;
mod progress;
mod regex;
mod resume;
mod spec;
mod tuning;
mod worker;

use std::process::ExitCode;

use anyhow::{Result, ensure};
pub use fit::Fit;
use lesson::{Lesson, Subject};
pub use regex::Regex;

use super::client::Client;
use crate::automata::Model;
use crate::formats::readable;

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

impl Learn {
    pub async fn run(self) -> Result<ExitCode> {
        let Self { lesson, target } = self;
        let has_source = lesson.has_black_box() || lesson.interactive || target.is_given();
        ensure!(
            has_source,
            "give a program after --, or --connect, --teacher, --interactive or examples"
        );
        let data = target.data()?;
        let client = lesson.keeping.location.connect().await?;
        let subject = target.subject(&client, data, lesson.has_black_box()).await?;
        report(&lesson, &client, subject, |_| Ok(())).await
    }
}

async fn report(
    lesson: &Lesson,
    client: &Client,
    subject: Subject,
    after: impl FnOnce(&Model) -> Result<()>,
) -> Result<ExitCode> {
    let result = lesson.run(client, subject).await;
    client.close().await?;
    result?.map_or_else(Ok, |learned| {
        super::print(&format!("{}\n{}", readable(&learned.model), learned.footer()))?;
        after(&learned.model).map(|()| learned.status())
    })
}
