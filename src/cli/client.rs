//! Calls the API: over HTTP, or on the same routes inside this process.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use axum::Router;
use axum::body::{Body, Bytes};
use axum::http::header::{CONTENT_TYPE, HOST};
use axum::http::{Method, Request, StatusCode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tower::ServiceExt;

use super::serve::{DEFAULT_DATABASE, open};
use crate::formats::excerpt;
use crate::formats::json::{parse, to_text};
use crate::http::{Access, DEFAULT_IDLE_SECONDS, Service, is_loopback};
use crate::session::Residence;
use crate::store::{Database, Store};

/// How long a call that is safe to repeat outlasts a server that is down.
const PATIENCE: Duration = Duration::from_secs(30);

/// Where sessions and models live.
#[derive(clap::Args)]
#[command(next_help_heading = "Service")]
pub struct Location {
    /// The URL of a running service. Without it, the database is used directly
    #[arg(long, value_name = "URL")]
    server: Option<reqwest::Url>,
    /// The server's bearer token
    #[arg(long, env = "SWFA_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// An SQLite file, created if it is missing, or a postgres:// URL
    #[arg(long, value_name = "FILE|URL", default_value = DEFAULT_DATABASE, conflicts_with = "server")]
    database: Database,
}

pub enum Client {
    Local { router: Router, store: Store },
    Remote { http: reqwest::Client, base: String, token: Option<String> },
}

impl Location {
    /// For reading, where a new and empty database would be no use.
    pub async fn connect_to_existing(&self) -> Result<Client> {
        let database = &self.database;
        ensure!(
            self.server.is_some() || !matches!(database, Database::Sqlite(file) if !file.exists()),
            "there is no database {database}; give --database or --server"
        );
        self.connect().await
    }

    pub async fn connect(&self) -> Result<Client> {
        let Some(url) = &self.server else {
            let store = open(&self.database).await?;
            let service = Service::new(
                store.clone(),
                Residence { most: usize::MAX, idle: Duration::from_secs(DEFAULT_IDLE_SECONDS) },
                usize::MAX,
            );
            return Ok(Client::Local { router: service.router(Access::default()), store });
        };
        ensure!(
            ["http", "https"].contains(&url.scheme()),
            "--server must start with http:// or https://"
        );
        let mut http = reqwest::Client::builder()
            .connect_timeout(Duration::from_secs(10))
            .read_timeout(Duration::from_secs(300));
        if url.host_str().is_some_and(is_loopback) {
            http = http.no_proxy();
        }
        if url.scheme() == "http" {
            // Plain HTTP must work on a machine without root certificates.
            http = http.tls_certs_only([]);
        }
        let base = url.as_str().trim_end_matches('/').to_owned();
        Ok(Client::Remote { http: http.build()?, base, token: self.token.clone() })
    }
}

impl Client {
    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        read(self.send(Method::GET, path, Bytes::new()).await?)
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T> {
        read(self.send(Method::POST, path, to_text(body).into()).await?)
    }

    /// For a request that is safe to repeat: rides out a restart or a failing database.
    pub async fn post_patiently<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        let body = Bytes::from(to_text(body));
        let mut first_failure = None;
        loop {
            let result = self.send(Method::POST, path, body.clone()).await;
            let is_passing = !result
                .as_ref()
                .is_ok_and(|(status, _)| !matches!(status.as_u16(), 429 | 502..=504));
            if !is_passing || first_failure.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                return read(result?);
            }
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    }

    pub async fn close(&self) -> Result<()> {
        if let Self::Local { store, .. } = self {
            store.checkpoint().await?;
        }
        Ok(())
    }

    async fn send(&self, method: Method, path: &str, body: Bytes) -> Result<(StatusCode, Bytes)> {
        match self {
            Self::Local { router, .. } => {
                let request = Request::builder().method(method).uri(path).header(HOST, "localhost");
                let response = router.clone().oneshot(request.body(Body::from(body))?).await?;
                Ok((
                    response.status(),
                    axum::body::to_bytes(response.into_body(), usize::MAX).await?,
                ))
            }
            Self::Remote { http, base, token } => {
                let request = http
                    .request(method, format!("{base}{path}"))
                    .header(CONTENT_TYPE, "application/json");
                let request =
                    token.iter().fold(request.body(body), reqwest::RequestBuilder::bearer_auth);
                let response = request.send().await.context("cannot reach the server")?;
                Ok((response.status(), response.bytes().await?))
            }
        }
    }
}

/// Text as one part of a path or a query.
pub fn escaped(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
}

fn read<T: DeserializeOwned>((status, body): (StatusCode, Bytes)) -> Result<T> {
    #[derive(Deserialize)]
    struct Refusal {
        detail: String,
    }
    if status.is_success() {
        return parse(&body).context("the server's reply is not what this API sends");
    }
    match parse::<Refusal>(&body) {
        Ok(refusal) => bail!("{}", refusal.detail),
        Err(_) => {
            bail!("the server replied {status}: {:?}", excerpt(String::from_utf8_lossy(&body)))
        }
    }
}
