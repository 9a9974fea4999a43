//! `swfa learn`: teaches a session from a program.

mod link;
mod program;
mod spec;
mod worker;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::join_all;
use indicatif::{ProgressBar, ProgressStyle};
use tokio::sync::watch;

use super::client::{Client, Location, escaped};
use super::source::Stored;
use crate::formats::json::{Phase, SessionPage, SessionView, Status, TeacherJson, read_model};
use crate::formats::readable;
use link::Link;
use program::{OutOfStep, Program, Steps};
use worker::Crew;

const HALTED: u8 = 1;
const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
#[command(mut_group("alphabet", |group| group.required(true)), after_help = "\
The program reads one JSON word per line, and prints that word's value on one line.
With --reset it reads one input per line instead, and prints that step's output.
Run the same command again to resume after Ctrl-C or a failure.

Exit status: 0 learned, 1 halted without an accepted model, 2 trouble, 130 interrupted.")]
pub struct Learn {
    /// How many copies of the program answer at once
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Talk to a system that listens here, and start no program. Repeat it for several copies
    #[arg(long, value_name = "HOST:PORT", conflicts_with_all = ["program", "teacher", "jobs"])]
    connect: Vec<String>,
    /// How long one answer may take, such as 500ms or 2min
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    timeout: Duration,
    /// Also write the model to this file, as JSON
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Start a new session, even if this command has an unfinished one
    #[arg(long, conflicts_with = "session")]
    fresh: bool,
    #[command(flatten)]
    target: spec::Target,
    #[command(flatten)]
    steps: Steps,
    #[command(flatten)]
    location: Location,
    /// The program and its arguments
    #[arg(last = true, required_unless_present_any = ["teacher", "connect"], help_heading = "Arguments")]
    program: Vec<OsString>,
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

impl Learn {
    pub async fn run(self) -> Result<ExitCode> {
        let client = self.location.connect().await?;
        let result = self.teach(&client).await;
        client.close().await?;
        result
    }

    async fn teach(&self, client: &Client) -> Result<ExitCode> {
        let interruption = interruption_or_hangup()?;
        let copies = if self.program.is_empty() { 0 } else { self.jobs.get() };
        let mut links: Vec<_> =
            (0..copies).map(|_| Link::start(&self.program)).collect::<Result<_>>()?;
        for address in &self.connect {
            links.push(Link::connect(address, self.timeout).await?);
        }

        let session = self.session(client).await?;
        let (spec, _) = session.spec.read(0, None)?;
        ensure!(
            spec.teacher == TeacherJson::Membership || spec.teacher_model.is_some(),
            "session {} needs a teacher that gives verdicts",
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
            "The answers so far are kept. To go on, run the command again, or use --session {}",
            session.id
        );
        let results = tokio::select! {
            results = &mut work => results,
            never = show_progress(client, &path) => match never {},
            () = interruption => {
                crew.stop.send_replace(true);
                tokio::select! {
                    _ = work => eprintln!("Interrupted. {resume}"),
                    () = super::interruption()? => {}
                }
                return Ok(ExitCode::from(INTERRUPTED));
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

        self.report(client, client.get(&path).await?).await
    }

    /// The session that was asked for, this command's unfinished one, or a new one.
    async fn session(&self, client: &Client) -> Result<SessionView> {
        if let Some(id) = &self.target.session {
            return client.get(&format!("/v1/sessions/{}", escaped(id))).await;
        }
        let dialogue = format!("{:?}", (&self.connect, &self.steps));
        let spec = self.target.spec(client, &self.program, &dialogue).await?;
        if spec.teacher_model.is_none() {
            self.steps.check(&spec.read(0, None)?.0)?;
        }
        let name = escaped(spec.name.as_deref().unwrap_or_default());
        let mut latest: SessionPage =
            client.get(&format!("/v1/sessions?limit=1&name={name}")).await?;
        match latest
            .sessions
            .pop()
            .filter(|session| session.status == Status::Running && !self.fresh)
        {
            Some(session) => {
                eprintln!(
                    "Resuming session {} from {} answers.",
                    session.id, session.progress.membership_queries
                );
                Ok(session)
            }
            None => client.post("/v1/sessions", &spec).await,
        }
    }

    async fn report(&self, client: &Client, session: SessionView) -> Result<ExitCode> {
        let status =
            if session.status == Status::Done { ExitCode::SUCCESS } else { ExitCode::from(HALTED) };
        let Some(id) = session.model_id else {
            eprintln!("Halted without a model. {}", session.detail.unwrap_or_default());
            return Ok(status);
        };
        let Stored { evidence, model } = client.get(&format!("/v1/models/{id}")).await?;
        let (evidence, model) = evidence.zip(model).context("the server sent no model")?;
        let (page, queries) =
            (readable(&read_model(model.get().as_bytes())?), evidence.membership_queries);
        super::print(&format!(
            "{page}\n{}\nStored as model {id}, after {queries} queries.\n",
            evidence.summary
        ))?;
        match &self.output {
            Some(file) if session.status == Status::Done => {
                std::fs::write(file, format!("{model}\n"))
                    .with_context(|| format!("cannot write {}", file.display()))?;
            }
            // A file carries no evidence, so it would pass for a finished model.
            Some(file) => {
                eprintln!("{} was not written, because the model is unfinished.", file.display())
            }
            None => {}
        }
        Ok(status)
    }
}

/// The programs are in groups of their own, so they would outlive a closed terminal.
fn interruption_or_hangup() -> Result<impl Future<Output = ()>> {
    let interruption = super::interruption()?;
    #[cfg(unix)]
    let interruption = {
        let mut hangup = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
        // Under `nohup` or in a pipeline there is no terminal to close.
        let has_terminal = std::io::IsTerminal::is_terminal(&std::io::stderr());
        async move {
            tokio::select! { () = interruption => {}, _ = hangup.recv(), if has_terminal => {} }
        }
    };
    Ok(interruption)
}

/// Draws on a terminal only. The bar is the current batch, since nobody knows the total.
async fn show_progress(client: &Client, path: &str) -> std::convert::Infallible {
    let style = ProgressStyle::with_template("{spinner} {elapsed} [{bar:20}] {msg}")
        .expect("a valid template");
    let bar = ProgressBar::new(1).with_style(style.progress_chars("=> "));
    let mut batch = 0;
    while !bar.is_hidden() {
        if let Ok(SessionView { phase, progress, pending, .. }) = client.get(path).await {
            batch = if pending as u64 > batch - bar.position().min(batch) {
                pending as u64
            } else {
                batch
            };
            bar.set_length(batch);
            bar.set_position(batch - pending as u64);
            let doing = if phase == Phase::Testing { "testing" } else { "learning" };
            bar.set_message(format!(
                "{doing}: {} states, {} queries",
                progress.states, progress.membership_queries
            ));
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    std::future::pending().await
}
