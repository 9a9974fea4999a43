//! Names a database, and connects to it.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::{AnyConnection, Connection};

use super::Result;

/// `FULL` syncs the log at every commit, which is what survives a power cut. macOS needs
/// `fullfsync` for the same.
pub(super) const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; \
    PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;";

/// Any setting but `off` has a commit on disk when it returns.
const POSTGRES_SETTINGS: &str = "SET lock_timeout = '10s'; \
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';";

#[derive(Clone)]
pub enum Database {
    Sqlite(PathBuf),
    /// Its URL.
    Postgres(String),
}

impl From<OsString> for Database {
    fn from(name: OsString) -> Self {
        let is_url =
            |name: &&str| name.starts_with("postgres://") || name.starts_with("postgresql://");
        name.to_str()
            .filter(is_url)
            .map_or_else(|| Self::Sqlite(name.clone().into()), |url| Self::Postgres(url.into()))
    }
}

/// Leaves out every part of a URL that may hold a password.
impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(url) => match url
                .parse::<sqlx::any::AnyConnectOptions>()
                .map(|options| options.database_url)
            {
                Ok(url) if !url.path().contains('@') && url.fragment().is_none() => {
                    write!(f, "postgres://{}{}", url.host_str().unwrap_or_default(), url.path())
                }
                _ => f.write_str("postgres://…"),
            },
        }
    }
}

impl Database {
    pub(super) fn url(&self) -> Result<String> {
        match self {
            Self::Postgres(url) => Ok(url.clone()),
            Self::Sqlite(path) => {
                // An absolute path cannot be mistaken for `:memory:` or a `file:` URI.
                let path = std::path::absolute(path).map_err(sqlx::Error::Io)?;
                let path = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
                Ok(format!("sqlite:{path}?mode=rwc"))
            }
        }
    }

    pub(super) async fn connect_to_write(&self) -> Result<AnyConnection> {
        let mut connection = AnyConnection::connect(&self.url()?).await?;
        let settings = if let Self::Sqlite(_) = self { SQLITE_SETTINGS } else { POSTGRES_SETTINGS };
        sqlx::raw_sql(settings).execute(&mut connection).await?;
        Ok(connection)
    }
}
