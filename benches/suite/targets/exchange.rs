//! The exchange, beside a handler that does nothing but commit the request to SQLite.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use serde_json::json;

use super::median;
use crate::meter::{metered, wall_seconds};
use crate::server::Server;
use crate::{heading, itself};

const ROUNDS: usize = 15;
const EXCHANGES: usize = 500;
const BATCHES: usize = 200;
const BATCH: usize = 1000;

fn durable(file: impl AsRef<std::path::Path>) -> rusqlite::Connection {
    let database = rusqlite::Connection::open(file).unwrap();
    let sql =
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE answers (answer TEXT)";
    database.execute_batch(sql).unwrap();
    database
}

fn insert(database: &rusqlite::Connection, answer: &str) {
    database.prepare_cached("INSERT INTO answers VALUES (?)").unwrap().execute([answer]).unwrap();
}

/// axum as it comes, with the commit made on the handler's own thread. Prints its address.
pub fn serve_floor(file: &str) {
    let database = Arc::new(Mutex::new(durable(file)));
    let commit = move |body: String| async move { insert(&database.lock().unwrap(), &body) };
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        println!("{}", listener.local_addr().unwrap());
        axum::serve(listener, axum::Router::new().route("/", axum::routing::post(commit)))
            .await
            .unwrap();
    });
}

/// Posts over one connection. A real client would add the same time to both sides of a ratio.
fn poster(address: &str, path: String) -> impl FnMut(String) -> String + use<> {
    let mut stream = BufReader::new(TcpStream::connect(address).unwrap());
    stream.get_ref().set_nodelay(true).unwrap();
    move |body| {
        let request = format!(
            "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.get_mut().write_all(request.as_bytes()).unwrap();
        let head = Vec::from_iter(
            (&mut stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()),
        );
        assert!(head[0].contains("200"), "{head:?}");
        let length =
            head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        std::io::read_to_string((&mut stream).take(length.unwrap())).unwrap()
    }
}

pub fn measure(_: u64) {
    one_by_one();
    in_batches();
}

/// Each request answers the word of the last reply, and takes the next.
fn one_by_one() {
    let server = Server::start(&[]);
    let mut floor = itself("--floor")
        .arg(server.database().with_extension("floor"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let address = BufReader::new(floor.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    // A machine's first batch has a word for each input.
    let symbols = Vec::from_iter((0..=ROUNDS * EXCHANGES).map(|input| input.to_string()));
    let [first, second] = [(); 2].map(|()| {
        server.open(&json!({"kind": "mealy", "alphabet": {"type": "finite", "symbols": symbols}}))
    });
    let (mut bare, mut rest) =
        (poster(&address, "/".into()), poster(&server.address, format!("{first}/exchange")));
    let mut socket = server.socket(&second);
    let mut ways: [&mut dyn FnMut(String) -> String; 3] =
        [&mut |message| bare(message) + r#"[["0"]]"#, &mut rest, &mut |message| {
            socket.exchange_text(message)
        }];
    let mut replies = ways.each_mut().map(|exchange| exchange(r#"{"limit":1}"#.into()));
    let mut times = [const { Vec::new() }; 3];
    for way in (0..3).cycle().take(3 * ROUNDS) {
        times[way].push(wall_seconds(|| {
            for _ in 0..EXCHANGES {
                let word = replies[way].split('[').nth(2).unwrap().split(']').next().unwrap();
                replies[way] = ways[way](format!(
                    r#"{{"answers":[{{"word":[{word}],"value":["ok"]}}],"limit":1}}"#
                ));
            }
        }));
    }
    floor.kill().unwrap();
    floor.wait().unwrap();
    let times = times.map(|times| median(times) * 1e6 / EXCHANGES as f64);
    heading("exchange of one answer | µs | ÷ floor");
    for (name, time) in ["floor", "REST", "WebSocket"].into_iter().zip(times) {
        println!("| {name} | {time:.0} | {:.2} |", time / times[0]);
    }
}

fn in_batches() {
    let answer = |x: usize| format!(r#"{{"word":[1,2,3,{x}],"value":"{x}"}}"#);
    let answers = Vec::from_iter((0..BATCHES * BATCH).map(answer));
    let row = |name: &str, process, job: &mut dyn FnMut(&[String])| {
        let (wall, figures) =
            metered(process, || wall_seconds(|| answers.chunks(BATCH).for_each(job)));
        let [wall, cpu] =
            [wall, figures.cpu].map(|seconds| answers.len() as f64 / seconds / 1000.0);
        println!("| {name} | {wall:.0} | {cpu:.0} |");
    };
    heading("batches of 1,000 | thousand answers a second | for each second of CPU");
    let server = Server::start(&[]);
    let mut database = durable(server.database().with_extension("floor"));
    row("bare SQLite inserts", std::process::id(), &mut |batch| {
        let transaction = database.transaction().unwrap();
        batch.iter().for_each(|answer| insert(&transaction, answer));
        transaction.commit().unwrap();
    });
    let spec = json!({"kind": "swfa", "alphabet": {"type": "integer"}, "limits": {"max_queries": 10_000_000}});
    let message = |batch: &[String]| format!(r#"{{"answers":[{}],"limit":0}}"#, batch.join(","));
    let mut rest = poster(&server.address, format!("{}/exchange", server.open(&spec)));
    row("REST", server.process.id(), &mut |batch| drop(rest(message(batch))));
    let mut socket = server.socket(&server.open(&spec));
    row("WebSocket", server.process.id(), &mut |batch| {
        assert_eq!(socket.exchange(message(batch))["type"], "wait")
    });
}
