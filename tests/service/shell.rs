//! Runs commands in a folder of their own.

use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::server::swfa;

pub struct Shell(pub TempDir);

impl Shell {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// The exit status, and the output followed by the errors.
    pub fn pipe(&self, mut command: Command, arguments: &[&str], input: &str) -> (i32, String) {
        command
            .current_dir(&self.0)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    pub fn run(&self, arguments: &[&str]) -> (i32, String) {
        self.pipe(swfa(), arguments, "")
    }

    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let (status, text) = self.run(arguments);
        assert_eq!(status, 0, "{text}");
        text
    }

    #[track_caller]
    pub fn tool(&self, program: &str, arguments: &[&str]) -> String {
        let (status, text) = self.pipe(Command::new(program), arguments, "");
        assert_eq!(status, 0, "{text}");
        text
    }

    pub fn write(&self, file: &str, text: &str) {
        std::fs::write(self.0.path().join(file), text).unwrap();
    }

    pub fn compile(&self, file: &str, expression: &str) {
        self.ok(&["compile", expression, "--integers", "-9..9", "-o", file]);
    }
}
