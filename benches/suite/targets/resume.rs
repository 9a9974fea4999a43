//! A restart with a million answers, beside learning from them and reading them.

use serde::Deserialize;
use swfa::automata::{Alphabet, MachineKind, ModelType};
use swfa::formats::json::{ValueJson, ValueReader, WordJson, parse};

use crate::common::machines::random_machine;
use crate::common::seeded;
use crate::features::{Job, Lesson};
use crate::heading;
use crate::meter::{Figures, peak_megabytes, wall_seconds};

pub fn measure(seed: u64) {
    let target = random_machine(MachineKind::Mealy, [4000, 110, 10], &mut seeded(seed)).minimized();
    let lesson = Lesson::taught(target);
    let (mut server, session) = lesson.unfinished();
    let (mut least, mut peak, mut answers) = ([f64::INFINITY; 3], 0.0, 0);
    // In turns, so that a slow spell of the machine does not fall on one side.
    for _ in 0..3 {
        server.kill();
        let resuming = wall_seconds(|| {
            server.crash();
            let reply = server.post(&format!("{session}/exchange"), r#"{"wait_ms": 100000}"#);
            assert!(reply.text.starts_with(r#"{"type":"equivalence""#));
        });
        peak = peak_megabytes(server.process.id());
        server.kill();
        let database = rusqlite::Connection::open(server.database()).unwrap();
        let (reading, Figures { cpu, counts, .. }) =
            (read(&database, lesson.target.alphabet()), lesson.library());
        answers = counts.unwrap().0;
        least
            .iter_mut()
            .zip([resuming, cpu, reading])
            .for_each(|(least, time)| *least = time.min(*least));
    }
    let [resuming, cpu, reading] = least;
    heading("answers | resuming, wall s | peak MB | learner's CPU s | reading s | ratio");
    println!(
        "| {answers} | {resuming:.1} | {peak:.0} | {cpu:.1} | {reading:.1} | {:.2} |",
        resuming / (cpu + reading)
    );
}

/// The seconds in which one thread turns the stored answers into a list of words and values.
fn read(database: &rusqlite::Connection, alphabet: &Alphabet) -> f64 {
    #[derive(Deserialize)]
    struct Entry {
        #[serde(default)]
        answers: Vec<Answer>,
    }
    #[derive(Deserialize)]
    struct Answer {
        word: WordJson,
        value: ValueJson,
    }
    let (mut values, mut facts) =
        (ValueReader::new(ModelType::Machine(MachineKind::Mealy)), Vec::new());
    wall_seconds(|| {
        let mut query = database.prepare("SELECT entry FROM facts").unwrap();
        for row in query.query_map([], |row| row.get::<_, String>(0)).unwrap() {
            let entries: Vec<Entry> = parse(row.unwrap().as_bytes()).unwrap();
            for Answer { word, value } in entries.into_iter().flat_map(|entry| entry.answers) {
                let word = word.read(alphabet).unwrap();
                facts.push((values.read(&value, word.len()).unwrap(), word));
            }
        }
    })
}
