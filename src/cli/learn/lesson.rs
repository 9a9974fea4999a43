//! Runs a session to its end, with answers from programs, connections or a person.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use futures_util::future::join_all;
use tokio::sync::watch;

use super::learned::Learned;
use super::link::Origin;
use super::person::interview;
use super::program::{OutOfStep, Program, Steps};
use super::progress::{interruption_or_hangup, show_progress};
use super::resume::has_failed;
use super::worker::Crew;
use crate::cli::client::{Client, Location};
use crate::formats::json::{SessionView, SpecJson, Status, TeacherJson};

const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
pub struct Lesson {
    /// You answer the questions that would settle the most, until you stop
    #[arg(long, short, conflicts_with_all = ["program", "connect"])]
    pub interactive: bool,
    /// How many copies of the program answer at once
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Talk to a system that listens here, and start no program. Repeat it for several copies
    #[arg(long, value_name = "HOST:PORT", conflicts_with_all = ["program", "jobs"])]
    pub connect: Vec<String>,
    /// How long one answer may take, such as 500ms or 2min
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    timeout: Duration,
    #[command(flatten)]
    pub keeping: Keeping,
    #[command(flatten)]
    pub steps: Steps,
    /// The program and its arguments
    #[arg(last = true, help_heading = "Arguments")]
    pub program: Vec<OsString>,
}

#[derive(clap::Args)]
pub struct Keeping {
    /// Also write the model to this file, as JSON
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Start a new session, even if this command has an unfinished one
    #[arg(long)]
    pub fresh: bool,
    #[command(flatten)]
    pub location: Location,
}

pub enum Subject {
    Session(String),
    New(Box<SpecJson>),
}

/// A bare number counts seconds.
fn duration(text: &str) -> Result<Duration> {
    let duration = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds)?,
        Err(_) => humantime::parse_duration(text)?,
    };
    ensure!(
        !duration.is_zero() && duration <= Duration::from_hours(12),
        "it must be above 0 and at most 12 hours"
    );
    Ok(duration)
}

impl Lesson {
    /// For a session that needs no answers.
    pub fn unattended(keeping: Keeping) -> Self {
        let (interactive, connect, timeout, steps, program) = Default::default();
        Self { interactive, jobs: NonZeroUsize::MIN, connect, timeout, keeping, steps, program }
    }

    pub fn has_black_box(&self) -> bool {
        !self.program.is_empty() || !self.connect.is_empty()
    }

    /// `Err` inside is the exit status of a run that leaves no model.
    pub async fn run(
        &self,
        client: &Client,
        subject: Subject,
    ) -> Result<Result<Learned, ExitCode>> {
        if self.interactive {
            let session = self.session(client, subject).await?;
            return self.collect(client, interview(client, session).await?).await;
        }
        let interruption = interruption_or_hangup()?;
        let copies = if self.program.is_empty() { 0 } else { self.jobs.get() };
        let programs = std::iter::repeat_n(Origin::Program(&self.program), copies);
        let mut links = Vec::new();
        for origin in programs.chain(self.connect.iter().map(|address| Origin::Address(address))) {
            links.push((origin, origin.open(self.timeout).await?));
        }

        let session = self.session(client, subject).await?;
        let (spec, _) = session.spec.read(0, None)?;
        let needs_answers = spec.teacher != TeacherJson::None && spec.teacher_model.is_none();
        ensure!(
            !needs_answers || spec.teacher == TeacherJson::Membership,
            "session {} needs a teacher that gives verdicts",
            session.id
        );
        ensure!(
            !needs_answers || self.has_black_box(),
            "session {} needs a program after --, or --connect",
            session.id
        );

        self.steps.check(&spec)?;
        let programs: Vec<_> = links
            .into_iter()
            .map(|link| Program::new(link, &spec, &self.steps, self.timeout))
            .collect();

        let path = format!("/v1/sessions/{}", session.id);
        let crew = Crew {
            client,
            path: &path,
            timeout: self.steps.word_timeout(self.timeout),
            stop: watch::Sender::new(false),
        };

        let mut work = std::pin::pin!(async {
            if programs.is_empty() {
                vec![crew.watch().await]
            } else {
                join_all(programs.into_iter().map(|program| crew.work(program))).await
            }
        });

        let resume = format!(
            "The answers so far are kept. To go on, run the command again, or give swfa learn --session {}",
            session.id
        );
        let results = tokio::select! {
            results = &mut work => results,
            never = show_progress(client, &path) => match never {},
            () = interruption => {
                crew.stop.send_replace(true);
                tokio::select! {
                    _ = work => eprintln!("Interrupted. {resume}"),
                    () = crate::cli::interruption()? => {}
                }
                return Ok(Err(ExitCode::from(INTERRUPTED)));
            }
        };
        let errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
        if let Some(error) = errors
            .iter()
            .find(|error| error.downcast_ref().is_some_and(|e: &OutOfStep| e.may_have_spread))
        {
            client.post::<SessionView>(&format!("{path}/cancel"), &()).await?;
            bail!(
                "{error:#}\nEarlier answers may be shifted too, so session {} is cancelled.",
                session.id
            );
        }
        if let Some(error) = errors.first() {
            bail!("{error:#}\n{resume}");
        }

        let session: SessionView = client.get(&path).await?;
        if has_failed(&session) && needs_answers {
            bail!("{}\n{resume}", session.detail.unwrap_or_default());
        }
        if session.status == Status::Halted && needs_answers {
            eprintln!(
                "Session {} has halted. `swfa session continue` lets it go on from its answers.",
                session.id
            );
        }
        self.collect(client, session).await
    }
}
