//! Flaky black boxes as clients, and the killing of the services that they teach.

#![allow(dead_code, reason = "each test crate uses a part")]

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use swfa::automata::Word;
use swfa::formats::json::{AlphabetJson, Kind, ValueJson, WordJson, parse, read_model};

use crate::common::flaky::Flaky;
use crate::common::seeded;
use crate::server::{Server, client};

impl Flaky {
    pub fn spec(&self, seed: u64) -> Value {
        let alphabet = self.target.alphabet();
        let examples = Vec::from_iter(
            self.examples.iter().map(|word| json!({"word": WordJson::new(alphabet, word)})),
        );
        let kind = Kind::from(self.target.model_type());
        json!({"kind": kind, "alphabet": AlphabetJson::from(alphabet), "examples": examples, "seed": seed})
    }

    /// The next message, or `None` at the end. It takes no notice of whether words are repeats.
    pub fn respond(&mut self, reply: &Value) -> Option<Value> {
        let alphabet = self.target.alphabet().clone();
        Some(match reply["type"].as_str().unwrap() {
            "membership" => {
                let words = reply["words"].as_array().unwrap();
                let read = |word: &Value| {
                    parse::<WordJson>(word.to_string().as_bytes()).unwrap().read(&alphabet).unwrap()
                };
                let values = self.values(&words.iter().map(read).collect::<Vec<Word>>());
                let answers = words
                    .iter()
                    .zip(&values)
                    .map(|(word, value)| json!({"word": word, "value": ValueJson::new(value)}));
                json!({"answers": Vec::from_iter(answers)})
            }
            "equivalence" => {
                let word = self
                    .difference(&reply["hypothesis"])
                    .map(|word| WordJson::new(&alphabet, &word));
                json!({"verdict": {"hypothesis_id": reply["hypothesis_id"], "equivalent": word.is_none(), "counterexample": word}})
            }
            "done" | "halted" => return None,
            "wait" => json!({}),
            // The answer to the counterexample was wrong.
            _ if reply["detail"]
                .as_str()
                .is_some_and(|detail| detail.ends_with("exchange again")) =>
            {
                json!({})
            }
            _ => panic!("unexpected: {reply}"),
        })
    }

    pub fn difference(&self, model: &Value) -> Option<Word> {
        self.target.difference(&read_model(model.to_string().as_bytes()).unwrap()).unwrap()
    }

    /// Returns the last reply.
    pub fn teach(&mut self, mut exchange: impl FnMut(&Value) -> Value) -> Value {
        let mut reply = exchange(&json!({}));
        while let Some(message) = self.respond(&reply) {
            reply = exchange(&message);
        }
        reply
    }

    /// Teaches over a WebSocket, checks the model, and returns its evidence.
    pub fn finish(&mut self, server: &Server, session: &str) -> Value {
        let mut socket = server.socket(session);
        let reply = self.teach(|message| socket.exchange(message));
        assert_eq!(reply["type"], "done", "{reply}");
        let mut stored = server.model_of(&reply);
        assert_eq!(self.difference(&stored["model"]), None);
        stored["evidence"].take()
    }
}

#[derive(Debug, Default)]
pub struct Survival {
    pub sessions: usize,
    pub acknowledged: usize,
    /// The requests that got no reply, or a 503, and were sent again.
    pub interrupted: usize,
}

/// Four clients teach one session after another, each request through any of the `servers`, while
/// these are killed at random moments. Checks every model, and that no acknowledged answer is lost.
pub fn survive(servers: &mut [Server], kills: usize, seed: u64) -> Survival {
    let (urls, is_over) =
        (Vec::from_iter(servers.iter().map(|server| server.url(""))), AtomicBool::new(false));
    let tallies: Vec<Survival> = std::thread::scope(|scope| {
        let (urls, is_over) = (&urls, &is_over);
        let clients = [1, 2, 3, 4]
            .map(|number| scope.spawn(move || persist(urls, is_over, seed + 1000 * number)));
        let mut random = seeded(seed);
        for _ in 0..kills {
            std::thread::sleep(Duration::from_micros(random.random_range(0..400_000)));
            servers[random.random_range(0..urls.len())].crash();
        }
        is_over.store(true, Relaxed);
        clients.map(|client| client.join().unwrap()).into()
    });
    tallies.into_iter().fold(Survival::default(), |sum, tally| Survival {
        sessions: sum.sessions + tally.sessions,
        acknowledged: sum.acknowledged + tally.acknowledged,
        interrupted: sum.interrupted + tally.interrupted,
    })
}

fn persist(urls: &[String], is_over: &AtomicBool, seed: u64) -> Survival {
    let (http, mut random, mut tally) = (client(), seeded(seed), Survival::default());
    let mut call = |path: &str, body: Option<&Value>| loop {
        let url = format!("{}{path}", urls.choose(&mut random).unwrap());
        let request =
            body.map_or_else(|| http.get(&url), |body| http.post(&url).body(body.to_string()));
        match request.send().and_then(|response| Ok((response.status().as_u16(), response.text()?)))
        {
            Ok((200 | 201, text)) => break text.parse::<Value>().unwrap(),
            Ok((503, _)) => tally.interrupted += 1,
            Ok(refusal) => panic!("{path}: {refusal:?}"),
            Err(error) => tally.interrupted += usize::from(!error.is_connect()),
        }
        std::thread::sleep(Duration::from_millis(5));
    };
    while !is_over.load(Relaxed) {
        let seed = seed + tally.sessions as u64;
        let (mut black_box, mut acknowledged) = (Flaky::swfa(3, 0.01, seed), HashSet::new());
        let session = format!(
            "/v1/sessions/{}",
            call("/v1/sessions", Some(&black_box.spec(seed)))["id"].as_str().unwrap()
        );
        let pair = |answer: &Value| (answer["word"].to_string(), answer["value"].to_string());
        let mut answered = HashSet::new();
        let end = black_box.teach(|message| {
            let mut message = message.clone();
            message["limit"] = json!(8);
            let reply = call(&format!("{session}/exchange"), Some(&message));
            for (word, value) in message["answers"].as_array().into_iter().flatten().map(pair) {
                answered.insert(word.clone());
                acknowledged.insert((word, value));
            }
            let mut words = reply["words"].as_array().into_iter().flatten();
            assert!(
                reply["repeat"] == true || words.all(|word| !answered.contains(&word.to_string()))
            );
            reply
        });
        assert_eq!(end["type"], "done", "{end}");
        let model = call(&format!("/v1/models/{}", end["model_id"].as_str().unwrap()), None);
        assert_eq!(black_box.difference(&model["model"]), None);
        let facts = call(&format!("{session}/facts"), None);
        let stored = HashSet::from_iter(facts["answers"].as_array().unwrap().iter().map(pair));
        assert_eq!(acknowledged.difference(&stored).next(), None, "lost");
        (tally.sessions, tally.acknowledged) =
            (tally.sessions + 1, tally.acknowledged + acknowledged.len());
    }
    tally
}
