//! A person as the teacher of a session that is inferred from examples.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::automata::{Alphabet, MachineKind, ModelType, Value};
use crate::cli::client::Client;
use crate::cli::shape::word_argument;
use crate::cli::source::Stored;
use crate::formats::json::{
    AnswerJson, ExchangeJson, SessionView, Spec, SpecJson, TeacherJson, ValueJson, WordJson,
    read_model,
};
use crate::formats::regex;

#[derive(Deserialize)]
struct Reply {
    #[serde(rename = "type")]
    kind: String,
    model_id: Option<String>,
    #[serde(default)]
    questions: Vec<WordJson>,
}

enum Response {
    Answer(AnswerJson),
    Skip,
    Stop,
}

/// A new session, with what the person has told an `earlier` one, unless the examples now say otherwise.
pub async fn continued(
    client: &Client,
    spec: &SpecJson,
    earlier: Option<SessionView>,
) -> Result<SessionView> {
    #[derive(Deserialize)]
    struct Page {
        answers: Vec<AnswerJson>,
        total: usize,
    }
    let mut answers = Vec::new();
    if let Some(SessionView { id, progress, .. }) = earlier {
        let Page { total, .. } = client.get(&format!("/v1/sessions/{id}/answers?limit=1")).await?;
        let examples = total - progress.membership_queries;
        answers = client
            .get::<Page>(&format!("/v1/sessions/{id}/answers?limit=10000&after={examples}"))
            .await?
            .answers;
        let given: HashSet<String> =
            spec.examples.iter().map(|example| example.word.to_string()).collect();
        answers.retain(|answer| !given.contains(&answer.word.to_string()));
    }
    let session: SessionView = client.post("/v1/sessions", spec).await?;
    if !answers.is_empty() {
        eprintln!("Going on from {} answers.", answers.len());
        let request = ExchangeJson { answers, limit: Some(0), ..ExchangeJson::default() };
        client.post::<Reply>(&format!("/v1/sessions/{}/exchange", session.id), &request).await?;
    }
    Ok(session)
}

/// Asks until the person stops, or the input ends. Each answer is stored at once.
pub async fn interview(client: &Client, session: SessionView) -> Result<SessionView> {
    let (spec, path) = (session.spec.read(0, None)?.0, format!("/v1/sessions/{}", session.id));
    ensure!(spec.teacher == TeacherJson::None, "session {} has a teacher of its own", session.id);
    eprintln!(
        "{}",
        match spec.model_type == ModelType::Machine(MachineKind::Dfa) {
            true =>
                "Answer y or n, or press Enter to skip. +WORD adds a valid word, -WORD an invalid one, and q stops.",
            false =>
                "Answer with the outputs, with blanks between them, or press Enter to skip. q stops.",
        }
    );
    let (exchange, mut skipped, mut shown) =
        (format!("{path}/exchange"), Vec::new(), String::new());
    loop {
        let reply: Reply = client.post_patiently(&exchange, &ExchangeJson::default()).await?;
        if reply.kind == "wait" {
            continue;
        }
        let guess = guess(client, reply.model_id).await?;
        if std::mem::replace(&mut shown, guess) != shown {
            eprintln!("So far: {shown}");
        }
        let question =
            reply.questions.into_iter().find(|word| !skipped.contains(&word.to_string()));
        match respond(&spec, question.as_ref()).await? {
            Response::Answer(answer) => {
                let request = ExchangeJson {
                    answers: vec![answer],
                    limit: Some(0),
                    ..ExchangeJson::default()
                };
                if let Err(refusal) = client.post_patiently::<Reply>(&exchange, &request).await {
                    eprintln!("{refusal:#}");
                }
            }
            Response::Skip => skipped.extend(question.map(|word| word.to_string())),
            Response::Stop => return client.get(&path).await,
        }
    }
}

async fn guess(client: &Client, model_id: Option<String>) -> Result<String> {
    let Some(id) = model_id else { return Ok("no model".into()) };
    let Stored { model, .. } = client.get(&format!("/v1/models/{id}")).await?;
    let model = read_model(model.as_ref().map_or("", |json| json.get()).as_bytes())?;
    Ok(regex::write(&model).unwrap_or_else(|_| format!("{} states", model.states())))
}

async fn respond(spec: &Spec, question: Option<&WordJson>) -> Result<Response> {
    let is_dfa = spec.model_type == ModelType::Machine(MachineKind::Dfa);
    loop {
        match question {
            Some(word) if is_dfa => eprint!("Is {word} valid? "),
            Some(word) => eprint!("What does {word} give? "),
            None => eprint!("No question is left. Press Enter to finish. "),
        }
        std::io::stderr().flush()?;
        let Some(line) =
            tokio::task::spawn_blocking(|| std::io::stdin().lines().next().transpose()).await??
        else {
            eprintln!();
            return Ok(Response::Stop);
        };
        let answer = |word: &WordJson, value| {
            Ok(Response::Answer(AnswerJson { word: word.clone(), value: ValueJson::new(&value) }))
        };
        match (&*line.trim().to_lowercase(), question) {
            ("q", _) | ("", None) => return Ok(Response::Stop),
            ("", _) => return Ok(Response::Skip),
            (_, Some(word)) if !is_dfa => {
                return answer(word, Value::from_outputs(line.split_whitespace()));
            }
            (reply @ ("y" | "yes" | "n" | "no"), Some(word)) => {
                return answer(word, Value::Boolean(reply.starts_with('y')));
            }
            _ if is_dfa && line.starts_with(['+', '-']) => {
                match word_argument(&line[1..], spec.alphabet == Alphabet::Text) {
                    Ok(word) => return answer(&word, Value::Boolean(line.starts_with('+'))),
                    Err(error) => eprintln!("{error:#}"),
                }
            }
            _ => eprintln!("That is none of the answers."),
        }
    }
}
