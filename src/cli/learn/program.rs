//! A running program that answers one word per line.

use std::ffi::OsString;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use futures_util::FutureExt;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

use crate::algebra::{MAX_DIGITS, Rational};
use crate::automata::Weights;
use crate::formats::excerpt;
use crate::formats::json::WordJson;

/// Room for the longest fraction.
const MAX_LINE_BYTES: usize = 2 * MAX_DIGITS + 64;

/// How long to listen after the first answer for a second line, as from a banner or a debug print.
const FIRST_PAUSE: Duration = Duration::from_millis(50);

/// The longest that a program is listened to before its answers are handed in.
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

/// The program has printed more lines than it was given words, so its answers are out of step.
#[derive(Debug, thiserror::Error)]
#[error(
    "the program printed more than one line for a word, at or before {word} ({line:?} is left over); print anything else to standard error"
)]
pub struct OutOfStep {
    word: String,
    line: String,
    /// The program is too slow for the answers already handed in to have been checked.
    pub may_have_spread: bool,
}

pub struct Program {
    group: Group,
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    patience: Duration,
    last_word: Option<WordJson>,
    /// The longest that a recent answer took, apart from the very first. It fades with each check.
    slowest: Duration,
    has_unchecked_answers: bool,
}

impl Program {
    pub fn start(arguments: &[OsString], patience: Duration) -> Result<Self> {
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
        Ok(Self {
            group: Group(child.id()),
            child,
            input,
            output: BufReader::new(output),
            patience,
            last_word: None,
            slowest: Duration::ZERO,
            has_unchecked_answers: false,
        })
    }

    pub async fn answer(&mut self, word: &WordJson, weights: Weights) -> Result<Rational> {
        self.check_silence(Duration::ZERO).await?;
        let started = Instant::now();
        let line = match timeout(self.patience, self.converse(word)).await {
            Ok(Ok(line)) if line.ends_with(b"\n") || line.len() == MAX_LINE_BYTES => line,
            Ok(_) => return Err(self.explain_end(word).await),
            Err(_) => bail!(
                "the program gave no answer to {} within {}. It must flush its output after each line; \
                 if it is just slow, raise --timeout",
                excerpt(word),
                humantime::format_duration(self.patience)
            ),
        };
        let value = weights.parse_answer(String::from_utf8_lossy(&line).trim().trim_matches('"'));
        let value = value.map_err(|invalid| {
            anyhow!("the program's answer to {} is unusable: {invalid}", excerpt(word))
        })?;
        match self.last_word.replace(word.clone()) {
            Some(_) => self.slowest = self.slowest.max(started.elapsed()),
            None => self.check_silence(FIRST_PAUSE).await?,
        }
        Ok(value)
    }

    /// After one stray line each answer is taken for the next word's, and the true last answer is
    /// still to come. This waits long enough for it.
    pub async fn check_in_step(&mut self) -> Result<(), OutOfStep> {
        let needed = 2 * self.slowest + Duration::from_millis(1);
        self.slowest = self.slowest * 7 / 8;
        self.check_silence(needed.min(LONGEST_PAUSE)).await?;
        self.has_unchecked_answers = needed > LONGEST_PAUSE;
        Ok(())
    }

    async fn converse(&mut self, word: &WordJson) -> std::io::Result<Vec<u8>> {
        // JSON leaves these as they are, but some readers end a line at them.
        let escape =
            |text: String, end: char| text.replace(end, &format!("\\u{:04x}", u32::from(end)));
        let line = ['\u{85}', '\u{2028}', '\u{2029}'].into_iter().fold(format!("{word}\n"), escape);
        self.input.write_all(line.as_bytes()).await?;
        self.input.flush().await?;
        let mut line = Vec::new();
        (&mut self.output).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line).await?;
        Ok(line)
    }

    async fn check_silence(&mut self, pause: Duration) -> Result<(), OutOfStep> {
        let more = self.output.fill_buf();
        let more =
            if pause.is_zero() { more.now_or_never() } else { timeout(pause, more).await.ok() };
        match more {
            Some(Ok(text)) if !text.is_empty() => Err(OutOfStep {
                word: self.last_word.as_ref().map_or("the start".into(), excerpt),
                line: excerpt(String::from_utf8_lossy(text).trim_end()),
                may_have_spread: self.has_unchecked_answers,
            }),
            _ => Ok(()),
        }
    }

    async fn explain_end(&mut self, word: &WordJson) -> anyhow::Error {
        let how = match timeout(Duration::from_secs(1), self.child.wait()).await {
            Ok(Ok(status)) if status.success() => {
                "ended, though it must read words until its input ends,".into()
            }
            Ok(Ok(status)) => format!("crashed ({status})"),
            _ => "closed its input or output".into(),
        };
        anyhow!("the program {how} on the word {}", excerpt(word))
    }

    /// Ends its input, and gives it a moment to tidy up before it is killed.
    pub async fn finish(self) {
        let Self { mut child, input, group, .. } = self;
        drop(input);
        let _ = timeout(Duration::from_secs(1), child.wait()).await;
        drop(group);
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
