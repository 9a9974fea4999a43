//! The `swfa` command.

mod client;
mod destination;
mod learn;
mod measurements;
mod models;
mod serve;
mod session;
mod shape;
mod source;
mod upkeep;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use tokio::runtime::{Builder, Runtime};
use tracing_subscriber::EnvFilter;

/// The status for trouble of any kind. 1 is kept for a result that is merely negative.
const TROUBLE: u8 = 2;

/// Learns weighted automata and state machines from black boxes. Without a command, runs the service.
#[derive(Parser)]
#[command(name = "swfa", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service
    Serve(serve::Serve),
    /// Learn the automaton of a program
    Learn(Box<learn::Learn>),
    /// Find the regex of a validator, or of valid and invalid strings
    Regex(Box<learn::Regex>),
    /// Fit a model to files of measurements, of draws or of labelled words
    Fit(Box<learn::Fit>),
    #[command(flatten)]
    Model(Box<models::ModelCommand>),
    /// Show, continue, copy, export or import a session
    #[command(subcommand)]
    Session(Box<session::SessionCommand>),
    /// Copy an SQLite database, even while the service runs
    Backup(upkeep::Backup),
    /// Exit with 0 if the service on this machine is ready, and otherwise with 1
    Health(upkeep::Health),
    /// Print the OpenAPI description of the service
    Openapi,
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let command = arguments.command.unwrap_or(Command::Serve(arguments.serve));
    let level = if matches!(command, Command::Serve(_)) { "warn,swfa=info" } else { "error" };
    let is_json =
        matches!(&command, Command::Serve(serve) if serve.log_format == serve::LogFormat::Json);
    let log = tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::try_from_default_env().unwrap_or_else(|_| level.into()))
        .with_ansi(std::io::stderr().is_terminal() && !is_json)
        .with_writer(std::io::stderr);
    match is_json {
        true => log.json().flatten_event(true).with_span_list(false).init(),
        false => log.init(),
    }
    run(command).unwrap_or_else(|error| {
        match is_json {
            true => tracing::error!("{error:#}"),
            false => eprintln!("swfa: {error:#}"),
        }
        ExitCode::from(TROUBLE)
    })
}

fn run(command: Command) -> Result<ExitCode> {
    // On one thread, a black box's every line wakes no other.
    let runtime = match command {
        Command::Serve(_) => Runtime::new()?,
        _ => Builder::new_current_thread().enable_all().build()?,
    };
    let result = runtime.block_on(async {
        match command {
            Command::Serve(serve) => serve.run().await.map(|()| ExitCode::SUCCESS),
            Command::Backup(backup) => backup.run().await.map(|()| ExitCode::SUCCESS),
            Command::Health(health) => Ok(health.run().await),
            Command::Session(command) => command.run().await.map(|()| ExitCode::SUCCESS),
            Command::Learn(learn) => learn.run().await,
            Command::Regex(regex) => regex.run().await,
            Command::Fit(fit) => fit.run().await,
            Command::Model(command) => command.run().await,
            Command::Openapi => print(crate::http::openapi_yaml()).map(|()| ExitCode::SUCCESS),
        }
    });
    // All that was acknowledged is on disk, so a learner that still computes need not finish.
    runtime.shutdown_background();
    result
}

/// Writes to standard output. A reader that has left, as `head` does, is no error.
fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()).and_then(|()| std::io::stdout().flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Listens for Ctrl-C, and on Unix for SIGTERM, from the moment of this call.
fn interruption() -> Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let mut signals = [tokio::signal::windows::ctrl_c()?];
    Ok(async move {
        futures_util::future::select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv())))
            .await;
    })
}
