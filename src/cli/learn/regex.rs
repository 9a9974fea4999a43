//! `swfa regex`: the regex of a validator, or of valid and invalid strings.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::data::Data;
use super::learned::Learned;
use super::lesson::{Lesson, Subject};
use super::spec::Search;
use crate::automata::{Alphabet, Model, Value};
use crate::cli::print;
use crate::formats::json::{ExampleJson, Kind, WordJson};
use crate::formats::regex;

/// How many strings of the other regex are asked about.
const MOST_HINTS: usize = 500;

#[derive(clap::Args)]
#[command(after_help = "\
The program reads one JSON string per line, and prints true or false for it.
Only the regex goes to standard output. It is meant for a full match.

Exit status: 0 found, 1 halted or different from --compare, 2 trouble, 130 interrupted.")]
pub struct Regex {
    /// Also compare the result with this regex, and show a string on which they differ
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    compare: Option<String>,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    lesson: Lesson,
    #[command(flatten)]
    data: Data,
}

impl Regex {
    pub async fn run(self) -> Result<ExitCode> {
        let Self { compare, search, lesson, data } = self;
        let has_source = lesson.has_black_box()
            || lesson.interactive
            || data.is_given()
            || search.has_examples();
        ensure!(has_source, "give --valid FILE, or --example STRING and a program after --");
        let other = compare.as_deref().map(regex::compile).transpose().context("--compare")?;
        let data = data.read(Some(Kind::Dfa), Some(Alphabet::Text))?;
        let mut subject = search.subject(
            json!({}),
            Kind::Dfa,
            Some(Alphabet::Text),
            data,
            lesson.has_black_box(),
        )?;
        if let (Some(other), Subject::New(spec), true) =
            (&other, &mut subject, lesson.has_black_box())
        {
            // What the regex matches is worth asking about, or a part that no example has would go unseen.
            let words = other.covering_words(MOST_HINTS).into_iter();
            spec.examples.extend(words.map(|word| ExampleJson {
                word: WordJson::new(&Alphabet::Text, &word),
                value: None,
            }));
        }
        let client = lesson.keeping.location.connect().await?;
        let result = lesson.run(&client, subject).await;
        client.close().await?;
        result?.map_or_else(Ok, |learned| report(&learned, other.map(Model::from)))
    }
}

fn report(learned: &Learned, other: Option<Model>) -> Result<ExitCode> {
    eprint!("{}", learned.footer());
    if !learned.is_done {
        return Ok(learned.status());
    }
    match (regex::write(&learned.model), &other) {
        (Ok(text), _) => print(&format!("{text}\n"))?,
        (Err(invalid), Some(_)) => eprintln!("swfa: {invalid}"),
        (Err(invalid), None) => return Err(invalid.into()),
    }
    let Some(other) = other else { return Ok(ExitCode::SUCCESS) };
    let Some(word) = learned.model.difference(&other)? else {
        eprintln!("It matches the same strings as the given regex.");
        return Ok(ExitCode::SUCCESS);
    };
    let verdict = match other.values(std::slice::from_ref(&word))?[0] {
        Value::Boolean(true) => "matches the given regex only",
        _ => "matches the learned regex only",
    };
    eprintln!("They differ: {} {verdict}.", WordJson::new(&Alphabet::Text, &word));
    Ok(ExitCode::FAILURE)
}
