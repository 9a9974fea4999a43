//! Runs a session to its end, with answers from programs, connections or a person.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::join_all;
use sha2::{Digest, Sha256};
use tokio::sync::watch;

use super::link::Origin;
use super::person::{continued, interview};
use super::program::{OutOfStep, Program, Steps};
use super::progress::{interruption_or_hangup, show_progress};
use super::worker::Crew;
use crate::automata::Model;
use crate::cli::client::{Client, Location, escaped};
use crate::cli::source::Stored;
use crate::formats::json::{
    ContinueJson, Evidence, SessionPage, SessionView, SpecJson, Status, StopReason, TeacherJson,
    read_model, to_text,
};

use crate::formats::rounded;

const INTERRUPTED: u8 = 130;

const SHOWN_SINGULAR_VALUES: usize = 8;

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
    connect: Vec<String>,
    /// How long one answer may take, such as 500ms or 2min
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    timeout: Duration,
    #[command(flatten)]
    pub keeping: Keeping,
    #[command(flatten)]
    steps: Steps,
    /// The program and its arguments
    #[arg(last = true, help_heading = "Arguments")]
    program: Vec<OsString>,
}

#[derive(clap::Args)]
pub struct Keeping {
    /// Also write the model to this file, as JSON
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Start a new session, even if this command has an unfinished one
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    pub location: Location,
}

pub enum Subject {
    Session(String),
    New(Box<SpecJson>),
}

/// The model of a session that has ended.
pub struct Learned {
    pub id: String,
    pub model: Model,
    pub evidence: Evidence,
    pub is_done: bool,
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

fn has_failed(session: &SessionView) -> bool {
    session.stop_reason == Some(StopReason::TeacherFailed)
}

/// A black box that has failed may have been mended.
async fn resumed(client: &Client, session: SessionView) -> Result<SessionView> {
    match has_failed(&session) {
        true => {
            client
                .post(&format!("/v1/sessions/{}/continue", session.id), &ContinueJson::default())
                .await
        }
        false => Ok(session),
    }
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

    /// The session that was asked for, this command's unfinished one, or a new one.
    async fn session(&self, client: &Client, subject: Subject) -> Result<SessionView> {
        let mut spec = match subject {
            Subject::Session(id) => {
                return resumed(
                    client,
                    client.get(&format!("/v1/sessions/{}", escaped(&id))).await?,
                )
                .await;
            }
            Subject::New(spec) => spec,
        };
        if self.has_black_box() {
            self.steps.check(&spec.read(0, None)?.0)?;
        }
        let name = self.name(&spec)?;
        let name = spec.name.insert(name);
        let mut latest: SessionPage =
            client.get(&format!("/v1/sessions?limit=1&name={}", escaped(name))).await?;
        let latest = latest.sessions.pop().filter(|_| !self.keeping.fresh);
        if self.interactive {
            return continued(client, &spec, latest).await;
        }
        match latest.filter(|session| session.status == Status::Running || has_failed(session)) {
            Some(session) => {
                eprintln!(
                    "Resuming session {} from {} answers.",
                    session.id, session.progress.membership_queries
                );
                resumed(client, session).await
            }
            None => client.post("/v1/sessions", &spec).await,
        }
    }

    /// The program's file name and a hash of all that its answers may depend on. Editing a file that
    /// the command names changes the hash, so old answers are never mixed with a new program's.
    /// The arguments themselves stay out, since they may hold secrets.
    fn name(&self, spec: &SpecJson) -> Result<String> {
        let Self { program, connect, steps, .. } = self;
        let executable = program.first().map_or(Path::new("swfa"), Path::new);
        let search_path =
            std::env::var_os("PATH").filter(|_| !program.is_empty()).unwrap_or_default();
        let on_path = std::env::split_paths(&search_path)
            .map(|folder| folder.join(executable))
            .find(|file| file.is_file());
        let files: Vec<_> = (program.iter().map(Path::new).chain(on_path.as_deref()))
            .map(|argument| std::fs::metadata(argument).ok().filter(|file| file.is_file()))
            .map(|file| file.map(|file| (file.len(), file.modified().ok())))
            .collect();
        // A person's answers still hold when the files of examples change.
        let spec = if self.interactive {
            format!(
                "{:?}",
                std::env::args_os().filter(|argument| argument != "--fresh").collect::<Vec<_>>()
            )
        } else {
            to_text(spec)
        };
        let identity =
            format!("{spec}{:?}", (std::env::current_dir()?, program, connect, steps, files));
        let hash: String =
            Sha256::digest(identity)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        let file_name = executable.file_name().unwrap_or_default().to_string_lossy();
        let label: String = file_name.chars().filter(|c| !c.is_control()).take(40).collect();
        Ok(format!("{label} {hash}"))
    }

    async fn collect(
        &self,
        client: &Client,
        session: SessionView,
    ) -> Result<Result<Learned, ExitCode>> {
        let Some(id) = session.model_id else {
            eprintln!("Halted without a model. {}", session.detail.unwrap_or_default());
            return Ok(Err(ExitCode::FAILURE));
        };
        let Stored { evidence, model } = client.get(&format!("/v1/models/{id}")).await?;
        let (evidence, json) = evidence.zip(model).context("the server sent no model")?;
        let is_done = session.status == Status::Done;
        match &self.keeping.output {
            Some(file) if is_done => {
                std::fs::write(file, format!("{json}\n")).with_context(|| {
                    format!("cannot write {}; the model is stored as {id}", file.display())
                })?
            }
            // A file carries no evidence, so it would pass for a finished model.
            Some(file) => {
                eprintln!("{} was not written, because the model is unfinished.", file.display())
            }
            None => {}
        }
        Ok(Ok(Learned { id, model: read_model(json.get().as_bytes())?, evidence, is_done }))
    }
}

impl Learned {
    /// The evidence, and where the model is.
    pub fn footer(&self) -> String {
        let Self { id, evidence, .. } = self;
        let queries = match evidence.membership_queries + evidence.repeats {
            0 => String::new(),
            count => format!(", after {count} queries"),
        };
        let values =
            evidence.fit.iter().flat_map(|fit| &fit.singular_values).take(SHOWN_SINGULAR_VALUES);
        let values = Vec::from_iter(values.map(|&value| rounded(value))).join(", ");
        let spectrum = if values.is_empty() {
            values
        } else {
            format!("Its largest singular values are {values}.\n")
        };
        format!("{}\n{spectrum}Stored as model {id}{queries}.\n", evidence.summary)
    }

    pub fn status(&self) -> ExitCode {
        if self.is_done { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
