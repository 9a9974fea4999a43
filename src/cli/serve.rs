//! `swfa serve`

use std::net::SocketAddr;
use std::num::NonZeroUsize;

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use axum::http::HeaderValue;

use tokio::net::TcpListener;

use crate::http::{
    Access, Connections, DEFAULT_IDLE_SECONDS, DEFAULT_MAX_BODY_MIB, Service, read_origin,
};
use crate::session::Residence;
use crate::store::{Database, Store};

pub const DEFAULT_LISTEN: &str = "127.0.0.1:8080";
pub const DEFAULT_DATABASE: &str = "swfa.db";

#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on. Any but a loopback address needs a token
    #[arg(
        long,
        env = "SWFA_LISTEN",
        value_name = "ADDRESS:PORT", default_value = DEFAULT_LISTEN
    )]
    listen: String,
    /// An SQLite file, created if it is missing, or a postgres:// URL
    #[arg(long, env = "SWFA_DATABASE", hide_env_values = true, value_name = "FILE|URL", default_value = DEFAULT_DATABASE)]
    database: Database,
    /// The bearer token that clients must send
    #[arg(long, env = "SWFA_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Let pages from this origin use the service, such as http://localhost:5173. May be repeated
    #[arg(long, env = "SWFA_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = read_origin)]
    allow_origin: Vec<HeaderValue>,
    /// Stop when standard input closes, so as not to outlive the program that started it
    #[arg(long, env = "SWFA_UNTIL_INPUT_ENDS")]
    until_input_ends: bool,
    /// The size limit of a request body or WebSocket message
    #[arg(long, env = "SWFA_MAX_BODY_MIB", value_name = "MIB", default_value_t = DEFAULT_MAX_BODY_MIB)]
    max_body_mib: usize,
    /// How long an unused session stays in memory
    #[arg(long, env = "SWFA_IDLE_SECONDS", value_name = "SECONDS", default_value_t = DEFAULT_IDLE_SECONDS,
        value_parser = clap::value_parser!(u64).range(..=u64::from(u32::MAX)))]
    idle_seconds: u64,
    /// The most sessions in memory. Idle ones make room for others
    #[arg(long, env = "SWFA_MAX_SESSIONS", value_name = "N", default_value = "10000")]
    max_sessions: NonZeroUsize,
    /// The most open connections, with WebSockets and event streams
    #[arg(long, env = "SWFA_MAX_CONNECTIONS", value_name = "N", default_value_t = 10_000,
        value_parser = clap::value_parser!(u32).range(1..=1 << 24))]
    max_connections: u32,
    /// How long a client may take over its headers, pause in a body, or leave a reply unread
    #[arg(long, env = "SWFA_CLIENT_TIMEOUT_SECONDS", value_name = "SECONDS", default_value_t = 120,
        value_parser = clap::value_parser!(u64).range(1..=30_000))]
    client_timeout_seconds: u64,
    /// `json` writes one object on each line
    #[arg(long, env = "SWFA_LOG_FORMAT", value_enum, default_value_t = LogFormat::Text)]
    pub log_format: LogFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

/// The usual soft limit of 1,024 open files is far below the limit on connections.
fn allow_many_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
}

impl Serve {
    pub async fn run(self) -> Result<()> {
        let cannot_listen = || format!("cannot listen on {}", self.listen);
        let addresses: Vec<SocketAddr> =
            tokio::net::lookup_host(&self.listen).await.with_context(cannot_listen)?.collect();
        let token = match self.token {
            Some(token) => {
                let is_sendable =
                    !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
                ensure!(
                    is_sendable,
                    "the token must be printable ASCII without blanks, and not empty"
                );
                Some(token)
            }
            None if addresses.iter().all(|address| address.ip().is_loopback()) => None,
            None => bail!(
                "{} is not a loopback address, so a token is needed: set SWFA_TOKEN or --token",
                self.listen
            ),
        };
        let access = Access { token, origins: self.allow_origin };
        let interrupted = super::interruption()?;
        let listener = TcpListener::bind(&addresses[..]).await.with_context(cannot_listen)?;
        let store = open(&self.database).await?;
        let residence = Residence {
            most: self.max_sessions.get(),
            idle: Duration::from_secs(self.idle_seconds),
        };
        let service = Service::new(store.clone(), residence, self.max_body_mib);
        let sessions = service.sessions.clone();
        tokio::spawn(async move { sessions.resume_unattended().await });

        let url = format!("http://{}", listener.local_addr()?);
        tracing::info!("listening on {url} with {}; open that address in a browser", self.database);
        let input_ends =
            async { tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await };
        let stop = async {
            tokio::select! { () = interrupted => {}, _ = input_ends, if self.until_input_ends => {} }
        };
        allow_many_files();
        // With a handler, a limit on the size of files fails a write, and does not kill the process.
        #[cfg(unix)]
        let _too_large =
            tokio::signal::unix::signal(rustix::process::Signal::XFSZ.as_raw().into())?;
        let connections = Connections {
            most: self.max_connections,
            timeout: Duration::from_secs(self.client_timeout_seconds),
        };
        let sessions = service.sessions.clone();
        connections.serve(listener, service.router(access), sessions, stop).await;

        Ok(store.checkpoint().await?)
    }
}

pub async fn open(database: &Database) -> Result<Store> {
    Store::open(database).await.with_context(|| format!("cannot open the database {database}"))
}
