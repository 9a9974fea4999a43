//! `swfa serve`

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use axum::http::HeaderValue;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;

use crate::http::{Access, DEFAULT_IDLE_SECONDS, DEFAULT_MAX_BODY_MIB, Service, read_origin};
use crate::store::Store;

pub const DEFAULT_DATABASE: &str = "swfa.db";

#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on. Any but a loopback address needs a token
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The SQLite file, created if it is missing
    #[arg(long, value_name = "FILE", default_value = DEFAULT_DATABASE)]
    database: PathBuf,
    /// The bearer token that clients must send
    #[arg(long, env = "SWFA_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Let pages from this origin use the service, such as http://localhost:5173. May be repeated
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', value_parser = read_origin)]
    allow_origin: Vec<HeaderValue>,
    /// Stop when standard input closes, so as not to outlive the program that started it
    #[arg(long)]
    until_input_ends: bool,
    /// The size limit of a request body or WebSocket message
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_MAX_BODY_MIB)]
    max_body_mib: usize,
    /// How long an unused session stays in memory
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_IDLE_SECONDS,
        value_parser = clap::value_parser!(u64).range(..=u64::from(u32::MAX)))]
    idle_seconds: u64,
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
        let service =
            Service::new(store.clone(), Duration::from_secs(self.idle_seconds), self.max_body_mib);
        let sessions = service.sessions.clone();
        tokio::spawn(async move {
            if let Err(error) = sessions.resume_all().await {
                tracing::warn!(%error, "sessions will resume on their next request");
            }
        });

        let url = format!("http://{}", listener.local_addr()?);
        tracing::info!(
            "listening on {url} with {}; open that address in a browser",
            self.database.display()
        );
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        tokio::select! {
                    result = axum::serve(listener, service.router(access)) => result?,
                    () = interrupted => {}
        _ = async { tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await }, if self.until_input_ends => {}
                }
        Ok(store.checkpoint().await?)
    }
}

pub async fn open(database: &Path) -> Result<Store> {
    Store::open(database)
        .await
        .with_context(|| format!("cannot open the database {}", database.display()))
}
