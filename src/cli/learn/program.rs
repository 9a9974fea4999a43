//! Gets the values of words from a black box: a word to a line, or step by step.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tokio::time::timeout;

use super::link::{Link, MAX_LINE_BYTES, Origin};
use crate::automata::{MachineKind, ModelType, Value, Word};
use crate::formats::excerpt;
use crate::formats::json::{Spec, ValueReader, WordJson};

/// How long to listen after the first answer for a second line, as from a banner or a debug print.
const FIRST_PAUSE: Duration = Duration::from_millis(50);

/// The same, where a reply to the reset line would pass for the output of a slow first step.
const FIRST_STEP_PAUSE: Duration = Duration::from_secs(1);

/// The longest that a program is listened to before its answers are handed in.
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Step by step")]
pub struct Steps {
    /// Send this line before each word, and then one input per line, reading one line for each
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    reset: Option<String>,
    /// The system replies to the reset line. Always so for moore and dfa, with its initial output
    #[arg(long, requires = "reset")]
    reset_reply: bool,
}

impl Steps {
    /// A word has many steps, but few of them take nearly as long as one may.
    pub fn word_timeout(&self, timeout: Duration) -> Duration {
        if self.reset.is_some() {
            timeout.max((4 * timeout).min(Duration::from_hours(12)))
        } else {
            timeout
        }
    }

    /// Refuses a session that cannot be taught this way.
    pub fn check(&self, spec: &Spec) -> Result<()> {
        let Some(reset) = &self.reset else { return Ok(()) };
        ensure!(
            matches!(spec.model_type, ModelType::Machine(_)),
            "--reset needs --kind mealy, moore, transducer or dfa"
        );
        ensure!(
            spec.alphabet.position_of(reset).is_none(),
            "the reset line {reset:?} is also an input"
        );
        let mut lines =
            (0..spec.alphabet.names() as i64).map(|x| spec.alphabet.name_of(x)).chain([&**reset]);
        match lines.find(|line| line.contains(['\n', '\r'])) {
            Some(name) => bail!("{:?} cannot be sent as one line", excerpt(name)),
            None => Ok(()),
        }
    }
}

/// The program has printed more lines than it was asked for, so its answers are out of step.
#[derive(Debug, thiserror::Error)]
#[error(
    "the program printed more than one line for {asked}, at or before {word} ({line:?} is left over); {advice}"
)]
pub struct OutOfStep {
    asked: &'static str,
    word: String,
    line: String,
    advice: &'static str,
    /// The program is too slow for the answers already handed in to have been checked.
    pub may_have_spread: bool,
}

pub struct Program<'a> {
    link: Link,
    origin: Origin<'a>,
    /// After a failure, nobody knows what the link will bring next.
    has_failed: bool,
    spec: &'a Spec,
    steps: &'a Steps,
    patience: Duration,
    reader: ValueReader,
    last_word: Option<WordJson>,
    /// The longest that a recent line took, apart from the very first. It fades with each check.
    slowest: Option<Duration>,
    has_unchecked_answers: bool,
}

impl<'a> Program<'a> {
    pub fn new(
        (origin, link): (Origin<'a>, Link),
        spec: &'a Spec,
        steps: &'a Steps,
        patience: Duration,
    ) -> Self {
        let reader = ValueReader::new(spec.model_type);
        Self {
            link,
            origin,
            has_failed: false,
            spec,
            steps,
            patience,
            reader,
            last_word: None,
            slowest: None,
            has_unchecked_answers: false,
        }
    }

    /// After a failure, it starts the program or connects anew.
    pub async fn answer(&mut self, json: &WordJson) -> Result<Value> {
        if self.has_failed {
            self.link.close();
            self.link = self.origin.open(self.patience).await?;
            (self.last_word, self.slowest, self.has_failed) = (None, None, false);
        }
        self.ask(json).await.inspect_err(|_| self.has_failed = true)
    }

    async fn ask(&mut self, json: &WordJson) -> Result<Value> {
        self.check_silence(Duration::ZERO).await?;
        let (word, steps) = (json.read(&self.spec.alphabet)?, self.steps);
        let (value, first_pause) = match (&steps.reset, self.spec.model_type) {
            (Some(reset), ModelType::Machine(kind)) => {
                let pause = if self.replies_to_reset() { FIRST_PAUSE } else { FIRST_STEP_PAUSE };
                (self.step_through(kind, reset, &word, json).await?, pause)
            }
            _ => (self.ask_at_once(word.len(), json).await?, FIRST_PAUSE),
        };
        if self.last_word.replace(json.clone()).is_none() {
            self.check_silence(first_pause).await?;
        }
        Ok(value)
    }

    fn replies_to_reset(&self) -> bool {
        self.steps.reset_reply
            || matches!(self.spec.model_type, ModelType::Machine(kind) if kind.labels_states())
    }

    async fn ask_at_once(&mut self, length: usize, json: &WordJson) -> Result<Value> {
        // JSON leaves these as they are, but some readers end a line at them.
        let escape =
            |text: String, end: char| text.replace(end, &format!("\\u{:04x}", u32::from(end)));
        let line = ['\u{85}', '\u{2028}', '\u{2029}'].into_iter().fold(json.to_string(), escape);
        let reply = self.converse(&line, true, json).await?;
        self.read(&reply, length, json)
    }

    async fn step_through(
        &mut self,
        kind: MachineKind,
        reset: &str,
        word: &Word,
        json: &WordJson,
    ) -> Result<Value> {
        let initial = self.converse(reset, self.replies_to_reset(), json).await?;
        let mut lines = Vec::from_iter(kind.labels_states().then_some(initial));
        for input in word.numbers() {
            lines.push(self.converse(self.spec.alphabet.name_of(input), true, json).await?);
        }
        Ok(match kind {
            MachineKind::Dfa => self.read(&lines[word.len()], word.len(), json)?,
            MachineKind::Transducer => {
                Value::from_outputs(lines.iter().flat_map(|line| line.split_whitespace()))
            }
            MachineKind::Moore | MachineKind::Mealy => Value::from_outputs(lines),
        })
    }

    fn read(&mut self, line: &str, length: usize, word: &WordJson) -> Result<Value> {
        let value = self.reader.read_text(line.trim_matches('"'), length);
        value.with_context(|| format!("the program's answer to {} is unusable", excerpt(word)))
    }

    /// Sends one line for `word`, and returns the reply without the blanks around it.
    async fn converse(&mut self, line: &str, has_reply: bool, word: &WordJson) -> Result<String> {
        let started = Instant::now();
        let exchange = async {
            self.link.send(line).await?;
            if has_reply { self.link.receive().await } else { Ok(b"\n".into()) }
        };
        let step = || match self.steps.reset {
            Some(_) => format!("{:?} in ", excerpt(line)),
            None => String::new(),
        };
        let reply = match timeout(self.patience, exchange).await {
            Ok(Ok(reply)) if reply.ends_with(b"\n") => reply,
            Ok(Ok(reply)) if reply.len() == MAX_LINE_BYTES => {
                bail!(
                    "the program's answer to {}{} is longer than {MAX_LINE_BYTES} bytes",
                    step(),
                    excerpt(word)
                )
            }
            Ok(_) => bail!(
                "the program {} on {}the word {}",
                self.link.explain_end().await,
                step(),
                excerpt(word)
            ),
            Err(_) if self.steps.reset.as_deref() == Some(line) => bail!(
                "the program gave no reply to the reset line within {}. {}",
                humantime::format_duration(self.patience),
                if self.steps.reset_reply {
                    "If it never does, leave out --reset-reply"
                } else {
                    "For this kind it must reply with its initial output"
                }
            ),
            Err(_) => bail!(
                "the program gave no answer to {}{} within {}. It must flush its output after each line; \
                 if it is just slow, raise --timeout",
                step(),
                excerpt(word),
                humantime::format_duration(self.patience)
            ),
        };
        if has_reply {
            self.slowest =
                Some(self.slowest.map_or(Duration::ZERO, |slowest| slowest.max(started.elapsed())));
        }
        let reply = String::from_utf8(reply);
        let reply = reply.with_context(|| {
            format!("the program's answer to {}{} is not UTF-8", step(), excerpt(word))
        })?;
        Ok(reply.trim().to_owned())
    }

    /// After one stray line each answer is taken for the next word's, and the true last answer is
    /// still to come. This waits long enough for it.
    pub async fn check_in_step(&mut self) -> Result<(), OutOfStep> {
        if self.has_failed {
            return Ok(());
        }
        let needed = 2 * self.slowest.unwrap_or_default() + Duration::from_millis(1);
        self.slowest = self.slowest.map(|slowest| slowest * 7 / 8);
        self.check_silence(needed.min(LONGEST_PAUSE)).await?;
        self.has_unchecked_answers = needed > LONGEST_PAUSE;
        Ok(())
    }

    async fn check_silence(&mut self, pause: Duration) -> Result<(), OutOfStep> {
        let Some(line) = self.link.leftover(pause).await else { return Ok(()) };
        Err(OutOfStep {
            asked: if self.steps.reset.is_some() { "an input" } else { "a word" },
            word: self.last_word.as_ref().map_or("the start".into(), excerpt),
            line: excerpt(line),
            advice: match self.steps.reset.is_some() && !self.replies_to_reset() {
                true => "if it replies to the reset line, add --reset-reply",
                false => "print anything else to standard error",
            },
            may_have_spread: self.has_unchecked_answers,
        })
    }

    pub async fn finish(self) {
        self.link.finish().await;
    }
}
