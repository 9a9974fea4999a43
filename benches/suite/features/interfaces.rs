//! The ways to reach the service and the command line.

use std::fs::File;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::itself;
use crate::meter::{Figures, least, metered, output_of};
use crate::peers::python;
use crate::server::Server;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interface {
    Rest,
    WebSocket,
    Python,
}

impl Interface {
    /// Takes the text of a request, and gives that of the reply.
    pub fn exchanges<'a>(
        self,
        server: &'a Server,
        session: &str,
    ) -> impl FnMut(String) -> String + use<'a> {
        let mut socket = (self == Self::WebSocket).then(|| server.socket(session));
        let path = format!("{session}/exchange");
        move |message| match &mut socket {
            Some(socket) => socket.exchange_text(message),
            None => server.post(&path, message).text,
        }
    }

    /// A GET, or with a body a POST.
    pub fn call(self, server: &Server, path: &str, body: Option<&Value>) -> Option<Figures> {
        let text = body.map(Value::to_string);
        let send = || {
            let response =
                text.as_ref().map_or_else(|| server.get(path), |body| server.post(path, body));
            assert!(response.status < 300, "{path}: {}", response.text);
        };
        match self {
            Self::Rest => Some(least(|| metered(server.process.id(), send).1)),
            Self::Python => Some(least(|| in_python(server, &json!({"path": path, "body": body})))),
            Self::WebSocket => None,
        }
    }
}

/// The CPU is that of the service and the client together, and the memory the service's.
pub fn in_python(server: &Server, job: &Value) -> Figures {
    let folder = folder_with(&[("job", &job.to_string())]);
    let mut client = python("benches/suite/features/client.py");
    client.arg(server.url("")).arg(folder.path().join("job"));
    let (own, service): (f64, _) = metered(server.process.id(), || output_of(&mut client));
    Figures { cpu: own + service.cpu, ..service }
}

pub fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Runs `swfa` in the folder, whose file `input` is its standard input if there is one.
pub fn on_command_line(folder: &Path, arguments: &[impl AsRef<str>]) -> Figures {
    least(|| {
        let mut launcher = itself("--launch");
        launcher.arg(env!("CARGO_BIN_EXE_swfa")).args(arguments.iter().map(AsRef::as_ref));
        if let Ok(input) = File::open(folder.join("input")) {
            launcher.stdin(input);
        }
        output_of(launcher.current_dir(folder))
    })
}
