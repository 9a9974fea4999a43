//! Lines of text to and from a black box: a running program, or a TCP connection.

use std::ffi::OsString;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::FutureExt;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::algebra::MAX_DIGITS;

/// Room for the longest fraction.
pub const MAX_LINE_BYTES: usize = 2 * MAX_DIGITS + 64;

/// Where a link leads.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Program(&'a [OsString]),
    Address(&'a str),
}

impl Origin<'_> {
    pub async fn open(self, patience: Duration) -> Result<Link> {
        match self {
            Self::Program(arguments) => Link::start(arguments),
            Self::Address(address) => Link::connect(address, patience).await,
        }
    }
}

pub struct Link {
    input: Box<dyn AsyncWrite + Unpin>,
    output: BufReader<Box<dyn AsyncRead + Unpin>>,
    process: Option<(Group, Child)>,
}

impl Link {
    fn start(arguments: &[OsString]) -> Result<Self> {
        let mut command = Command::new(&arguments[0]);
        command
            .args(&arguments[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true);
        // Python holds back what it prints to a pipe, and may not read it as UTF-8.
        command.env("PYTHONUNBUFFERED", "1").env("PYTHONUTF8", "1");
        // Ctrl-C must reach swfa alone: what an interrupted program prints is no answer.
        #[cfg(unix)]
        command.process_group(0);
        let mut child =
            command.spawn().with_context(|| format!("cannot start {}", arguments[0].display()))?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).context("the program has no pipes")?;
        let process = Some((Group(child.id()), child));
        Ok(Self { input: Box::new(input), output: BufReader::new(Box::new(output)), process })
    }

    async fn connect(address: &str, patience: Duration) -> Result<Self> {
        let stream = async {
            let stream = timeout(patience, TcpStream::connect(address)).await??;
            stream.set_nodelay(true).map(|()| stream)
        };
        let (output, input) =
            stream.await.with_context(|| format!("cannot connect to {address}"))?.into_split();
        Ok(Self { input: Box::new(input), output: BufReader::new(Box::new(output)), process: None })
    }

    pub async fn send(&mut self, line: &str) -> io::Result<()> {
        self.input.write_all(format!("{line}\n").as_bytes()).await?;
        self.input.flush().await
    }

    /// With its line end, unless the output ends first or the line is too long.
    pub async fn receive(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        (&mut self.output).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line).await?;
        Ok(line)
    }

    /// What arrives within `pause`, though nothing was asked.
    pub async fn leftover(&mut self, pause: Duration) -> Option<String> {
        let more = self.output.fill_buf();
        let more =
            if pause.is_zero() { more.now_or_never() } else { timeout(pause, more).await.ok() };
        let text = more?.ok().filter(|text| !text.is_empty())?;
        Some(String::from_utf8_lossy(text).trim_end().to_owned())
    }

    /// Why the lines have stopped, as what the program did.
    pub async fn explain_end(&mut self) -> String {
        let Some((_, child)) = &mut self.process else { return "closed the connection".into() };
        match timeout(Duration::from_secs(1), child.wait()).await {
            Ok(Ok(status)) if status.success() => {
                "ended, though it must read lines until its input ends,".into()
            }
            Ok(Ok(status)) => format!("crashed ({status})"),
            _ => "closed its input or output".into(),
        }
    }

    /// At once, since a port or a device may take only one at a time.
    pub fn close(&mut self) {
        *self = Self {
            input: Box::new(tokio::io::sink()),
            output: BufReader::new(Box::new(tokio::io::empty())),
            process: None,
        };
    }

    /// Ends a program's input, and gives it a moment to tidy up before it is killed.
    pub async fn finish(self) {
        drop(self.input);
        if let Some((_group, mut child)) = self.process {
            let _ = timeout(Duration::from_secs(1), child.wait()).await;
        }
    }
}

/// Kills whatever the program has started, when dropped.
struct Group(Option<u32>);

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(group) = self.0.and_then(|id| rustix::process::Pid::from_raw(id.cast_signed()))
        {
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
    }
}
