//! `swfa backup` and `swfa health`

use std::net::{Ipv4Addr, Ipv6Addr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::serve::{DEFAULT_DATABASE, DEFAULT_LISTEN, open};
use crate::store::Database;

#[derive(clap::Args)]
pub struct Backup {
    /// The copy. It must not exist yet
    #[arg(value_name = "FILE")]
    copy: PathBuf,
    /// The SQLite file to copy
    #[arg(long, env = "SWFA_DATABASE", hide_env_values = true, value_name = "FILE", default_value = DEFAULT_DATABASE)]
    database: Database,
}

impl Backup {
    pub async fn run(self) -> Result<()> {
        let Database::Sqlite(file) = &self.database else {
            bail!("back up PostgreSQL with pg_dump")
        };
        ensure!(file.exists(), "there is no database {}", self.database);
        ensure!(!self.copy.exists(), "{} exists already", self.copy.display());
        // An absolute path cannot be mistaken for a `file:` URI.
        let copy = std::path::absolute(&self.copy)?;
        let name = copy.to_str().context("the name of the copy is not UTF-8")?;
        open(&self.database)
            .await?
            .back_up(name)
            .await
            .with_context(|| format!("cannot write {name}"))?;
        // SQLite does not sync it.
        Ok(std::fs::File::options().write(true).open(&copy)?.sync_all()?)
    }
}

#[derive(clap::Args)]
pub struct Health {
    /// What the service listens on
    #[arg(long, env = "SWFA_LISTEN", value_name = "ADDRESS:PORT", default_value = DEFAULT_LISTEN)]
    listen: String,
}

impl Health {
    pub async fn run(self) -> ExitCode {
        self.check().await.map_or_else(
            |error| {
                eprintln!("swfa: not ready: {error:#}");
                ExitCode::FAILURE
            },
            |()| ExitCode::SUCCESS,
        )
    }

    async fn check(&self) -> Result<()> {
        let mut address = tokio::net::lookup_host(&self.listen)
            .await?
            .next()
            .context("there is no such address")?;
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        let http = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .timeout(Duration::from_secs(8))
            .build()?;
        http.get(format!("http://{address}/readyz")).send().await?.error_for_status()?;
        Ok(())
    }
}
