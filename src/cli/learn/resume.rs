//! Finds the session that a command has left unfinished, or starts one.

use std::path::Path;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::lesson::{Lesson, Subject};
use super::person::continued;
use crate::cli::client::{Client, escaped};
use crate::formats::json::{
    ContinueJson, SessionPage, SessionView, SpecJson, Status, StopReason, to_text,
};

pub fn has_failed(session: &SessionView) -> bool {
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
    /// The session that was asked for, this command's unfinished one, or a new one.
    pub(super) async fn session(&self, client: &Client, subject: Subject) -> Result<SessionView> {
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
}
