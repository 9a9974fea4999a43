//! The real binary on a real database, and a client that teaches it.

#![allow(dead_code, reason = "each test crate uses a part")]

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};
use swfa::algebra::Rationals;
use swfa::automata::{Model, Swfa, Word};
use swfa::formats::json::{AlphabetJson, WordJson, parse, read_model, write_model};
use tempfile::TempDir;
use tungstenite::{Message, WebSocket};

use crate::common::{difference, reduced};

pub fn swfa() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_swfa"));
    command.env_remove("SWFA_TOKEN").env_remove("RUST_LOG").env_remove("RUST_BACKTRACE");
    command
}

/// Polls until `look` finds something.
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The URL of a PostgreSQL server, on which each service then gets a database of its own.
fn postgres() -> Option<reqwest::Url> {
    Some(std::env::var("SWFA_TEST_POSTGRES").ok()?.parse().unwrap())
}

pub fn psql(url: &(impl AsRef<OsStr> + ?Sized), sql: &str) {
    let output = Command::new("psql").arg(url).args(["--command", sql]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// A database that lasts as long as its services.
enum Home {
    Sqlite(TempDir),
    Postgres(reqwest::Url, String),
}

impl Home {
    fn location(&self) -> PathBuf {
        match self {
            Self::Sqlite(folder) => folder.path().join("swfa.db"),
            Self::Postgres(server, name) => server.join(name).unwrap().as_str().into(),
        }
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        if let Self::Postgres(server, name) = self {
            psql(server.as_str(), &format!("DROP DATABASE {name} WITH (FORCE)"));
        }
    }
}

pub struct Server {
    pub process: Child,
    pub address: String,
    home: Arc<Home>,
    flags: Vec<String>,
    http: Client,
}

pub struct Response {
    pub status: u16,
    pub content_type: String,
    pub text: String,
}

impl Response {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {}", self.text))
    }

    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{} {}", self.status, self.text);
        self.json()
    }

    /// Checks that this is a problem with that status and code, whose detail has every mention.
    #[track_caller]
    pub fn refused(&self, status: u16, code: &str, mentions: &[&str]) {
        let problem = self.json();
        assert_eq!((self.status, problem["code"].as_str()), (status, Some(code)), "{problem}");
        assert_eq!(
            (self.content_type.as_str(), &problem["status"]),
            ("application/problem+json", &json!(status))
        );
        let detail = problem["detail"].as_str().unwrap();
        assert!(
            detail.len() < 1000 && mentions.iter().all(|mention| detail.contains(mention)),
            "{detail}"
        );
    }
}

fn launch(address: &str, database: PathBuf, flags: &[String]) -> (Child, String) {
    let mut command = swfa();
    command.args(["serve", "--listen", address, "--database"]).arg(database).args(flags);
    let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
    let line = log.find(|line| line.contains("listening on")).expect("the service starts");
    std::thread::spawn(move || {
        log.filter(|line| !line.contains("INFO")).for_each(|line| eprintln!("{line}"))
    });
    let address = line.split("http://").nth(1).unwrap().split(' ').next().unwrap().to_owned();
    (process, address)
}

impl Server {
    pub fn start(flags: &[&str]) -> Self {
        let Some(server) = postgres() else { return Self::on_sqlite(flags) };
        let name = format!("swfa_test_{:x}", rand::random::<u64>());
        psql(server.as_str(), &format!("CREATE DATABASE {name}"));
        Self::at(Home::Postgres(server, name), flags)
    }

    pub fn on_sqlite(flags: &[&str]) -> Self {
        Self::at(Home::Sqlite(TempDir::new().unwrap()), flags)
    }

    /// On a copy of this file.
    pub fn on_copy(database: &std::path::Path) -> Self {
        let home = Home::Sqlite(TempDir::new().unwrap());
        std::fs::copy(database, home.location()).unwrap();
        Self::at(home, &[])
    }

    fn at(home: Home, flags: &[&str]) -> Self {
        let flags = Vec::from_iter(flags.iter().map(|&flag| flag.to_owned()));
        let (process, address) = launch("127.0.0.1:0", home.location(), &flags);
        Self { process, address, home: home.into(), flags, http: client() }
    }

    /// Another process on the same database.
    pub fn twin(&self) -> Self {
        let (process, address) = launch("127.0.0.1:0", self.database(), &self.flags);
        Self {
            process,
            address,
            home: Arc::clone(&self.home),
            flags: self.flags.clone(),
            http: client(),
        }
    }

    pub fn database(&self) -> PathBuf {
        self.home.location()
    }

    pub fn is_on_postgres(&self) -> bool {
        matches!(*self.home, Home::Postgres(..))
    }

    pub fn kill(&mut self) {
        let _ = self.process.kill();
        self.process.wait().unwrap();
    }

    /// `kill -9`, and a new start on the same database and port.
    pub fn crash(&mut self) {
        self.kill();
        (self.process, self.address) = launch(&self.address, self.database(), &self.flags);
        self.http = client();
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        self.http.request(method.parse().unwrap(), self.url(path))
    }

    pub fn get(&self, path: &str) -> Response {
        send(self.request("GET", path))
    }

    pub fn delete(&self, path: &str) -> Response {
        send(self.request("DELETE", path))
    }

    pub fn post(&self, path: &str, body: impl ToString) -> Response {
        send(self.request("POST", path).body(body.to_string()))
    }

    /// Returns the session's path.
    pub fn open(&self, spec: &Value) -> String {
        format!("/v1/sessions/{}", self.post("/v1/sessions", spec).ok()["id"].as_str().unwrap())
    }

    pub fn exchange(&self, session: &str, message: &Value) -> Value {
        self.post(&format!("{session}/exchange"), message).ok()
    }

    /// Returns the model's path.
    pub fn store(&self, model: &Value) -> String {
        format!(
            "/v1/models/{}",
            self.post("/v1/models", json!({"model": model})).ok()["id"].as_str().unwrap()
        )
    }

    /// The stored model that a reply names.
    pub fn model_of(&self, reply: &Value) -> Value {
        self.get(&format!(
            "/v1/models/{}",
            reply["model_id"].as_str().expect("the reply names a model")
        ))
        .ok()
    }

    pub fn socket(&self, session: &str) -> Socket {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let config = tungstenite::protocol::WebSocketConfig::default()
            .max_message_size(None)
            .max_frame_size(None);
        let url = format!("ws://{}{session}/ws", self.address);
        Socket(tungstenite::client::client_with_config(url, stream, Some(config)).unwrap().0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

pub fn client() -> Client {
    Client::builder()
        .no_proxy()
        .tls_certs_only([])
        .timeout(Duration::from_secs(120))
        .build()
        .unwrap()
}

pub fn send(request: RequestBuilder) -> Response {
    let response = request.send().unwrap();
    let content_type =
        response.headers().get("content-type").map_or("", |kind| kind.to_str().unwrap()).to_owned();
    Response { status: response.status().as_u16(), content_type, text: response.text().unwrap() }
}

pub struct Socket(pub WebSocket<TcpStream>);

impl Socket {
    pub fn exchange(&mut self, message: impl ToString) -> Value {
        serde_json::from_str(&self.exchange_text(message.to_string())).unwrap()
    }

    pub fn exchange_text(&mut self, message: String) -> String {
        self.0.send(Message::text(message)).unwrap();
        self.0.read().unwrap().to_text().unwrap().to_owned()
    }

    pub fn receive(&mut self) -> Value {
        serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap()
    }
}

pub fn to_json(model: impl Into<Model>) -> Value {
    serde_json::from_str(write_model(&model.into()).text()).unwrap()
}

pub fn from_json(model: &Value) -> Swfa<Rationals> {
    let Model::Rational(swfa) = read_model(model.to_string().as_bytes()).unwrap() else {
        panic!("not rational")
    };
    swfa
}

/// Answers for a target, and insists that an acknowledged word comes back only as a repeat.
pub struct Tutor {
    pub target: Swfa<Rationals>,
    pub acknowledged: HashSet<String>,
}

impl Tutor {
    pub fn new(target: Swfa<Rationals>) -> Self {
        Self { target, acknowledged: HashSet::new() }
    }

    pub fn spec(&self, teacher: &str) -> Value {
        json!({"kind": "swfa", "alphabet": AlphabetJson::from(&self.target.alphabet), "teacher": teacher, "seed": 1})
    }

    pub fn answers(&self, words: &[Value]) -> Vec<Value> {
        let read = |word: &Value| {
            parse::<WordJson>(word.to_string().as_bytes())
                .unwrap()
                .read(&self.target.alphabet)
                .unwrap()
        };
        let values = self.target.values(&words.iter().map(read).collect::<Vec<Word>>()).unwrap();
        words
            .iter()
            .zip(values)
            .map(|(word, value)| json!({"word": word, "value": value.to_string()}))
            .collect()
    }

    pub fn answer(&self, word: &Value) -> Value {
        self.answers(std::slice::from_ref(word)).remove(0)
    }

    pub fn counterexample(&self, hypothesis: &Value) -> Option<WordJson> {
        let word = difference(&reduced(&self.target), &reduced(&from_json(hypothesis)))?;
        Some(WordJson::new(&self.target.alphabet, &word))
    }

    /// The next message, given the reply to the last one.
    pub fn respond(&mut self, sent: &Value, reply: &Value) -> Value {
        let answers = sent["answers"].as_array().into_iter().flatten();
        self.acknowledged.extend(answers.map(|answer| answer["word"].to_string()));
        match reply["type"].as_str().unwrap() {
            "membership" => {
                let words = reply["words"].as_array().unwrap();
                assert!(
                    reply["repeat"] == true
                        || words.iter().all(|word| !self.acknowledged.contains(&word.to_string())),
                    "asked again: {reply}"
                );
                json!({"answers": self.answers(words)})
            }
            "equivalence" => {
                let word = self.counterexample(&reply["hypothesis"]);
                json!({"verdict": {"hypothesis_id": reply["hypothesis_id"], "equivalent": word.is_none(), "counterexample": word}})
            }
            "wait" | "done" | "halted" => json!({}),
            _ => panic!("unexpected: {reply}"),
        }
    }

    /// Exchanges until a reply of this type comes, and returns it.
    pub fn until(&mut self, kind: &str, mut exchange: impl FnMut(&Value) -> Value) -> Value {
        let mut message = json!({});
        loop {
            let reply = exchange(&message);
            message = self.respond(&message, &reply);
            if reply["type"] == kind {
                return reply;
            }
            assert!(reply["type"] != "done" && reply["type"] != "halted", "ended early: {reply}");
        }
    }

    /// Teaches to the end, checks the stored model, and returns it with its evidence.
    pub fn finish(&mut self, server: &Server, session: &str) -> Value {
        let stored =
            server.model_of(&self.until("done", |message| server.exchange(session, message)));
        assert!(self.counterexample(&stored["model"]).is_none(), "the stored model is wrong");
        stored
    }
}
